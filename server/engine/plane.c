/* The unbounded plane: tiles or HashLife, whichever is quicker now.
 *
 * One of them has the cells, and they are moved when the ledger says so or when they fit only the
 * other. Tiles exist only while they have the cells. HashLife is made when it is first tried, and
 * while idle it keeps what it has learnt, until that is found useless or the memory is needed. */
#include "engine/plane.h"

#include "base/macros.h"
#include "engine/cells_layout.h"
#include "engine/hashlife.h"
#include "engine/ledger.h"

/* Tiles run in chunks of about this cost, so that the ledger is consulted even without a slice. */
#define CHUNK_NS 400e3
/* Less work than this is not worth reading the clock for. */
#define TIMED_NS 20e3

enum {
    FIRST_CHUNK = 8,
    TILE_BYTES_PER_LEAF = 64, /* Tiles take at least this. */
    /* A set goes straight to HashLife if it is this large and repeats its squares this often. */
    LARGE_LEAVES = 4096,
    MUCH_SHARING = 8,
    /* What tiles refuse goes to HashLife if it repeats its squares this often. */
    SOME_SHARING = 2,
};

struct plane {
    struct backend backend;
    const struct circuit *circuit;
    struct budget *budget;
    struct backend *active; /* `hashlife`, or tiles. */
    struct backend *hashlife;
    bool hashlife_has_paid;
    bool cornered; /* The cells have moved for lack of memory, and no generation has followed. */
    struct ledger ledger;
    uint64_t age; /* Generations since the last load. */
    int64_t chunk;
};

static struct plane *plane_of(struct backend *backend)
{
    return CONTAINER_OF(backend, struct plane, backend);
}

static bool on_tiles(const struct plane *plane)
{
    return plane->active != plane->hashlife;
}

bool plane_uses_hashlife(const struct backend *backend)
{
    return !on_tiles((const struct plane *)backend);
}

static bool shares(const struct cells *cells, uint64_t times)
{
    return cells_leaf_count(cells) > times * cells->tree.root.id;
}

static bool suits_hashlife(const struct cells *cells)
{
    return cells_leaf_count(cells) >= LARGE_LEAVES && shares(cells, MUCH_SHARING);
}

/* Free HashLife if it is idle, and say whether that gave any memory back. */
static bool drop_idle_hashlife(struct plane *plane)
{
    if (plane->hashlife == NULL || !on_tiles(plane)) {
        return false;
    }
    plane->hashlife->ops->free(plane->hashlife);
    plane->hashlife = NULL;
    return true;
}

/* After a failure, whether the call may be made again because memory has been given back. */
static bool relieve(struct plane *plane, const struct error *err)
{
    return err->code == ERR_MEMORY_LIMIT && drop_idle_hashlife(plane);
}

/* Give HashLife `cells`, with `coat` painted on unless it is NULL, and make it the active one. */
static bool load_hashlife(struct plane *plane, struct cells *cells, struct cells *coat,
                          enum paint how, struct error *err)
{
    if (plane->hashlife == NULL) {
        plane->hashlife = hashlife_new(plane->circuit, plane->budget, err);
    }
    struct backend *life = plane->hashlife;
    if (life == NULL || !life->ops->load(life, cells, err) ||
        (coat != NULL && !life->ops->paint(life, coat, how, err))) {
        (void)drop_idle_hashlife(plane);
        return false;
    }
    if (on_tiles(plane)) {
        plane->active->ops->free(plane->active);
        plane->active = life;
    }
    return true;
}

static bool load_tiles(struct plane *plane, struct cells *cells, struct error *err)
{
    plane->chunk = FIRST_CHUNK;
    struct backend *active = plane->active;
    if (on_tiles(plane)) {
        return active->ops->load(active, cells, err) ||
               (relieve(plane, err) && active->ops->load(active, cells, err));
    }
    if (cells_leaf_count(cells) > budget_room(plane->budget) / (4 * (size_t)TILE_BYTES_PER_LEAF)) {
        active->ops->shrink(active);
    }
    struct backend *tiles = tiles_new(plane->circuit, plane->budget, err);
    if (tiles == NULL) {
        return false;
    }
    if (!tiles->ops->load(tiles, cells, err)) {
        tiles->ops->free(tiles);
        return false;
    }
    hashlife_empty(active);
    plane->active = tiles;
    return true;
}

static struct cells *save(struct backend *backend, struct box box, struct budget *budget,
                          struct error *err)
{
    struct plane *plane = plane_of(backend);
    struct backend *active = plane->active;
    struct cells *cells = active->ops->save(active, box, budget, err);
    return cells == NULL && relieve(plane, err) ? active->ops->save(active, box, budget, err)
                                                : cells;
}

/* Move the cells from tiles to HashLife, unless they repeat their squares less than `sharing`. */
static bool move_to_hashlife(struct plane *plane, uint64_t sharing, struct error *err)
{
    struct cells *cells = save(&plane->backend, BOX_EVERYWHERE, plane->budget, err);
    bool moved = cells != NULL && (sharing == 0 || shares(cells, sharing)) &&
                 load_hashlife(plane, cells, NULL, PAINT_SET, err);
    cells_unref(cells);
    if (moved) {
        hashlife_set_age(plane->hashlife, plane->age);
    }
    return moved;
}

static bool move_to_tiles(struct plane *plane, int64_t generations_left, struct error *err)
{
    uint64_t leaves = hashlife_leaf_count(plane->hashlife);
    struct cells *cells = save(&plane->backend, BOX_EVERYWHERE, plane->budget, err);
    bool moved = cells != NULL && load_tiles(plane, cells, err);
    cells_unref(cells);
    if (moved) {
        ledger_end_trial(&plane->ledger, leaves, generations_left);
        if (!plane->hashlife_has_paid) {
            (void)drop_idle_hashlife(plane);
        }
        plane->hashlife_has_paid = false;
    }
    return moved;
}

/* Whether tiles could hold the cells that HashLife has, given all the memory that it holds. */
static bool tiles_might_fit(const struct plane *plane)
{
    size_t room = MIN(budget_room(plane->budget), SIZE_MAX / 2) + hashlife_bytes(plane->hashlife);
    return hashlife_leaf_count(plane->hashlife) <= room / TILE_BYTES_PER_LEAF;
}

static bool run_chunk(struct plane *plane, int64_t *generations, const struct slice *slice,
                      struct error *err)
{
    struct backend *tiles = plane->active;
    int64_t chunk = MIN(*generations, plane->chunk);
    int64_t left = chunk;
    const struct slice *clock =
        plane->ledger.generation_cost * (double)chunk < TIMED_NS ? NULL : slice;
    uint64_t work = tiles_work(tiles);
    uint64_t start = slice_now_ns(clock);
    enum progress progress = tiles->ops->step(tiles, &left, slice, err);
    ledger_add_tiles(&plane->ledger, (struct effort){chunk - left, tiles_work(tiles) - work,
                                                     slice_now_ns(clock) - start});
    *generations -= chunk - left;
    plane->age += (uint64_t)(chunk - left);
    double most = MIN(8 * (double)MAX(chunk, FIRST_CHUNK), (double)(INT64_MAX / 2));
    double cost = plane->ledger.generation_cost;
    plane->chunk = (int64_t)(cost * most > CHUNK_NS ? MAX(CHUNK_NS / cost, 2) : most);
    return progress != PROGRESS_FAILED;
}

static bool step_tiles(struct plane *plane, int64_t *generations, const struct slice *slice,
                       struct error *err)
{
    if (ledger_wants_trial(&plane->ledger, tiles_count(plane->active), *generations)) {
        if (move_to_hashlife(plane, 0, err)) {
            ledger_begin_trial(&plane->ledger, hashlife_leaf_count(plane->hashlife));
            return true;
        }
        if (err->code != ERR_MEMORY_LIMIT) {
            return false;
        }
        ledger_end_trial(&plane->ledger, tiles_count(plane->active), *generations);
    }
    if (run_chunk(plane, generations, slice, err) || relieve(plane, err)) {
        return true;
    }
    if (err->code != ERR_MEMORY_LIMIT || plane->cornered ||
        !move_to_hashlife(plane, SOME_SHARING, err)) {
        return false;
    }
    plane->cornered = true;
    ledger_trust(&plane->ledger);
    return true;
}

static bool step_hashlife(struct plane *plane, int64_t *generations, const struct slice *slice,
                          struct error *err)
{
    struct backend *life = plane->hashlife;
    uint64_t work = ledger_hashlife_work(&plane->ledger, hashlife_leaf_count(life), *generations);
    if (work == 0) {
        if (tiles_might_fit(plane) &&
            (move_to_tiles(plane, *generations, err) || err->code != ERR_MEMORY_LIMIT)) {
            return on_tiles(plane);
        }
        ledger_trust(&plane->ledger);
    }
    int64_t before = *generations;
    uint64_t done = hashlife_work(life);
    uint64_t start = slice_now_ns(slice);
    enum progress progress = hashlife_stride(life, generations, work, slice, err);
    struct effort effort = {before - *generations, hashlife_work(life) - done,
                            slice_now_ns(slice) - start};
    ledger_add_hashlife(&plane->ledger, effort, hashlife_leaf_count(life));
    plane->age += (uint64_t)effort.generations;
    plane->hashlife_has_paid |= ledger_is_flush(&plane->ledger);
    if (progress != PROGRESS_FAILED) {
        return true;
    }
    if (err->code != ERR_MEMORY_LIMIT || plane->cornered || !tiles_might_fit(plane)) {
        return false;
    }
    plane->cornered = true;
    return move_to_tiles(plane, *generations, err);
}

static enum progress step(struct backend *backend, int64_t *generations, const struct slice *slice,
                          struct error *err)
{
    struct plane *plane = plane_of(backend);
    while (*generations > 0) {
        int64_t before = *generations;
        bool ok = on_tiles(plane) ? step_tiles(plane, generations, slice, err)
                                  : step_hashlife(plane, generations, slice, err);
        plane->cornered = plane->cornered && ok && *generations == before;
        if (!ok) {
            return PROGRESS_FAILED;
        }
        if (*generations > 0 && slice_over(slice)) {
            return PROGRESS_MORE;
        }
    }
    return PROGRESS_DONE;
}

static bool load(struct backend *backend, struct cells *cells, struct error *err)
{
    struct plane *plane = plane_of(backend);
    bool direct = suits_hashlife(cells);
    if (direct || !load_tiles(plane, cells, err)) {
        bool hopeful = direct || (err->code == ERR_MEMORY_LIMIT && shares(cells, SOME_SHARING));
        if (!hopeful || !load_hashlife(plane, cells, NULL, PAINT_SET, err)) {
            return false;
        }
    }
    plane->age = 0;
    plane->ledger = ledger_open(plane->circuit->cost);
    if (!on_tiles(plane)) {
        ledger_trust(&plane->ledger);
    }
    return true;
}

static bool paint(struct backend *backend, struct cells *coat, enum paint how, struct error *err)
{
    struct plane *plane = plane_of(backend);
    struct backend *active = plane->active;
    if (!on_tiles(plane)) {
        return active->ops->paint(active, coat, how, err);
    }
    plane->chunk = FIRST_CHUNK;
    if (!suits_hashlife(coat) || cells_leaf_count(coat) < tiles_count(active)) {
        if (active->ops->paint(active, coat, how, err) ||
            (relieve(plane, err) && active->ops->paint(active, coat, how, err))) {
            return true;
        }
        if (err->code != ERR_MEMORY_LIMIT || !shares(coat, SOME_SHARING)) {
            return false;
        }
    }
    struct cells *cells = save(backend, BOX_EVERYWHERE, plane->budget, err);
    bool painted = cells != NULL && load_hashlife(plane, cells, coat, how, err);
    cells_unref(cells);
    if (painted) {
        plane->age = 0;
        ledger_trust(&plane->ledger);
    }
    return painted;
}

static bool clear(struct backend *backend, struct box box, struct error *err)
{
    struct plane *plane = plane_of(backend);
    struct backend *active = plane->active;
    plane->chunk = FIRST_CHUNK;
    return active->ops->clear(active, box, err) ||
           (relieve(plane, err) && active->ops->clear(active, box, err));
}

static cell_count population(struct backend *backend)
{
    struct backend *active = plane_of(backend)->active;
    return active->ops->population(active);
}

static struct box bounds(struct backend *backend)
{
    struct backend *active = plane_of(backend)->active;
    return active->ops->bounds(active);
}

static void read_cells(struct backend *backend, struct bitmap *bitmap)
{
    struct backend *active = plane_of(backend)->active;
    active->ops->read(active, bitmap);
}

static bool each_block(struct backend *backend, struct box box, block_visitor *visit, void *context,
                       struct error *err)
{
    struct backend *active = plane_of(backend)->active;
    return active->ops->each_block(active, box, visit, context, err);
}

static void shrink(struct backend *backend)
{
    struct plane *plane = plane_of(backend);
    (void)drop_idle_hashlife(plane);
    plane->active->ops->shrink(plane->active);
}

static void free_plane(struct backend *backend)
{
    struct plane *plane = plane_of(backend);
    (void)drop_idle_hashlife(plane);
    plane->active->ops->free(plane->active);
    budget_release(plane);
}

struct backend *plane_new(const struct circuit *circuit, struct budget *budget, struct error *err)
{
    static const struct backend_ops ops = {
        .free = free_plane,
        .step = step,
        .population = population,
        .bounds = bounds,
        .read = read_cells,
        .each_block = each_block,
        .save = save,
        .load = load,
        .paint = paint,
        .clear = clear,
        .shrink = shrink,
    };
    struct plane *plane = budget_alloc(budget, 1, sizeof *plane, err);
    struct backend *tiles = plane == NULL ? NULL : tiles_new(circuit, budget, err);
    if (tiles == NULL) {
        budget_release(plane);
        return NULL;
    }
    *plane = (struct plane){.backend.ops = &ops,
                            .circuit = circuit,
                            .budget = budget,
                            .active = tiles,
                            .ledger = ledger_open(circuit->cost),
                            .chunk = FIRST_CHUNK};
    return &plane->backend;
}
