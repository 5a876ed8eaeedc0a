/* A generation has two phases: turn the changes of the last one into due tiles, then compute
 * those. Each works through a list of chunks in batches, between which the step can yield. Work
 * is counted in tiles of B3/S23, each of which takes some tens of nanoseconds. */
#include "engine/tiles/tiles.h"

enum {
    BATCH_CHUNKS = 512,
    BATCH_WORK = 8192,
    SPREAD_WORK = 6144, /* Less is not worth waking another worker for. */
    SPREAD_PARTS = 4,
    WORK_PER_CLOCK_READ = 2048,
    GENERATION_WORK = 2,
};

/* Built once for each parity, which makes its lists and fields constants. */
#define BY_PARITY static inline __attribute__((always_inline))

static inline void make_due(struct tiles *tiles, struct chunk *chunk, uint64_t set)
{
    if (set != 0) {
        chunk->due |= set;
        enlist(tiles, LIST_DUE, chunk);
    }
}

/* Make tiles due in the chunk that lies (dx, dy) chunks from `chunk`. */
static inline bool wake(struct tiles *tiles, struct chunk *chunk, int64_t dx, int64_t dy,
                        uint64_t set, struct error *err)
{
    struct chunk *target = chunk->around[1 + dy][1 + dx];
    if (set != 0 && target == NULL) {
        struct point origin = {chunk->origin.x + dx * CHUNK_SIDE,
                               chunk->origin.y + dy * CHUNK_SIDE};
        target = chunk_add(tiles, origin, err);
        if (target == NULL) {
            return false;
        }
    }
    make_due(tiles, target, set);
    return true;
}

/* Even cells are read from the west and the north. A change in a corner wakes the tile above the
 * one beside, so it moves sideways first and then joins those that move up. Most changes stay
 * inside their chunk. */
BY_PARITY bool wake_from_even(struct tiles *tiles, struct chunk *chunk, struct error *err)
{
    struct changes changed = chunk->changed[0];
    uint64_t up = changed.end | (changed.corner & ~LEFT_TILES) >> 1;
    make_due(tiles, chunk, changed.any | (changed.side & ~LEFT_TILES) >> 1 | up >> 8);
    if (((changed.side & LEFT_TILES) | (changed.end & TOP_TILES)) == 0) {
        return true;
    }
    uint64_t west_up = (changed.corner & LEFT_TILES) << 7;
    uint64_t west = (changed.side & LEFT_TILES) << 7 | west_up >> 8;
    return wake(tiles, chunk, -1, 0, west, err) && wake(tiles, chunk, 0, -1, up << 56, err) &&
           wake(tiles, chunk, -1, -1, west_up << 56, err);
}

/* The mirror image: odd cells are read from the east and the south. */
BY_PARITY bool wake_from_odd(struct tiles *tiles, struct chunk *chunk, struct error *err)
{
    struct changes changed = chunk->changed[1];
    uint64_t down = changed.end | (changed.corner & ~RIGHT_TILES) << 1;
    make_due(tiles, chunk, changed.any | (changed.side & ~RIGHT_TILES) << 1 | down << 8);
    if (((changed.side & RIGHT_TILES) | (changed.end & BOTTOM_TILES)) == 0) {
        return true;
    }
    uint64_t east_down = (changed.corner & RIGHT_TILES) >> 7;
    uint64_t east = (changed.side & RIGHT_TILES) >> 7 | east_down << 8;
    return wake(tiles, chunk, 1, 0, east, err) && wake(tiles, chunk, 0, 1, down >> 56, err) &&
           wake(tiles, chunk, 1, 1, east_down >> 56, err);
}

BY_PARITY bool wake_batch(struct tiles *tiles, unsigned parity, size_t *work, struct error *err)
{
    enum chunk_list list = list_of_changes(parity);
    size_t count = 0;
    for (; count < BATCH_CHUNKS && tiles->lists[list] != NULL; count++) {
        struct chunk *chunk = tiles->lists[list];
        if (!(parity == 0 ? wake_from_even(tiles, chunk, err) : wake_from_odd(tiles, chunk, err))) {
            return false;
        }
        chunk->changed[parity] = (struct changes){0};
        (void)delist(tiles, list);
        if (chunk->present == 0) {
            enlist(tiles, LIST_HOLLOW, chunk);
        }
    }
    *work += count;
    return true;
}

struct batch {
    const struct circuit *circuit;
    unsigned parity;
    bool every_strip;
    size_t count;
    struct chunk *chunks[BATCH_CHUNKS];
};

static void compute_part(void *argument, size_t part)
{
    const struct batch *batch = argument;
    size_t first = batch->count * part / SPREAD_PARTS;
    size_t end = batch->count * (part + 1) / SPREAD_PARTS;
    batch->circuit->kernel->step_chunks(batch->circuit, batch->chunks + first, end - first,
                                        batch->parity, batch->every_strip);
}

/* Without the instruction, the compiler's own is a call. */
static size_t tiles_in(uint64_t set)
{
    set -= set >> 1 & 0x5555555555555555;
    set = (set & 0x3333333333333333) + (set >> 2 & 0x3333333333333333);
    return ((set + (set >> 4)) & 0x0F0F0F0F0F0F0F0F) * LEFT_TILES >> 56;
}

BY_PARITY bool compute_batch(struct tiles *tiles, unsigned parity, const struct slice *slice,
                             size_t *work, struct error *err)
{
    const struct circuit *circuit = tiles->circuit;
    unsigned written = parity ^ 1;
    size_t cost = circuit->cost;
    struct batch batch;
    size_t count = 0;
    size_t due = 0;
    bool ok = true;
    while (count < BATCH_CHUNKS && due * cost < BATCH_WORK && tiles->lists[LIST_DUE] != NULL) {
        struct chunk *chunk = tiles->lists[LIST_DUE];
        if ((chunk->due & ~chunk->present) != 0) {
            *work += tiles_in(chunk->due & ~chunk->present) * 8;
            ok = chunk_add_tiles(tiles, chunk, chunk->due, err);
            if (!ok) {
                break;
            }
        }
        batch.chunks[count++] = delist(tiles, LIST_DUE);
        due += tiles_in(chunk->due);
        chunk->stale[written] |= chunk->due;
        enlist(tiles, LIST_STALE, chunk);
        enlist(tiles, list_of_changes(written), chunk);
    }
    if (due * cost >= SPREAD_WORK) {
        batch.circuit = circuit;
        batch.parity = parity;
        batch.every_strip = tiles->unsure > 0;
        batch.count = count;
        slice_spread(slice, compute_part, &batch, SPREAD_PARTS);
    } else if (count > 0) {
        circuit->kernel->step_chunks(circuit, batch.chunks, count, parity, tiles->unsure > 0);
    }
    tiles->computed += due;
    *work += due * cost;
    return ok;
}

/* Make the cells just computed the present ones. */
static bool finish_generation(struct tiles *tiles, int64_t *generations, struct error *err)
{
    unsigned written = tiles->parity ^ 1;
    if (tiles->rim_count > 0) {
        tiles_census(tiles);
        if (!box_contains(BOX_EVERYWHERE, extents_bounds(&tiles->extents[written]))) {
            return FAIL(err, ERR_COORDINATE_LIMIT,
                        "the next generation would have cells past coordinates of 2^53 - 1");
        }
    }
    if (tiles->lists[list_of_changes(written)] == NULL) {
        /* Every tile sleeps, so the two parities alternate for ever. */
        tiles->parity ^= (unsigned)(*generations & 1);
        *generations = 0;
        tiles_sweep(tiles);
        return true;
    }
    tiles->parity = written;
    tiles->unswept++;
    tiles->unsure -= tiles->unsure > 0;
    --*generations;
    return true;
}

/* Do the next small part of a generation. */
BY_PARITY bool advance(struct tiles *tiles, unsigned parity, int64_t *generations,
                       const struct slice *slice, size_t *work, struct error *err)
{
    if (tiles->unswept >= SWEEP_INTERVAL) {
        *work += tiles_sweep_some(tiles);
        return true;
    }
    if (tiles->lists[list_of_changes(parity)] != NULL) {
        return wake_batch(tiles, parity, work, err);
    }
    if (tiles->lists[LIST_DUE] != NULL) {
        return compute_batch(tiles, parity, slice, work, err);
    }
    *work += tiles->rim_count > 0 ? tiles->tile_count : GENERATION_WORK;
    return finish_generation(tiles, generations, err);
}

enum progress tiles_step(struct backend *backend, int64_t *generations, const struct slice *slice,
                         struct error *err)
{
    struct tiles *tiles = tiles_of(backend);
    size_t work = 0;
    while (*generations > 0) {
        if (work >= WORK_PER_CLOCK_READ) {
            if (slice_over(slice)) {
                return PROGRESS_MORE;
            }
            work = 0;
        }
        bool ok = tiles->parity == 0 ? advance(tiles, 0, generations, slice, &work, err)
                                     : advance(tiles, 1, generations, slice, &work, err);
        if (!ok) {
            tiles_shrink(backend);
            return PROGRESS_FAILED;
        }
    }
    return PROGRESS_DONE;
}
