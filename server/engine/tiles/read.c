#include "engine/tiles/tiles.h"

#include "engine/canvas.h"

enum { ZOOM_OF_TILE = 5, BLOCK_TILES = BLOCK_SIDE / TILE_SIDE };

#define EVEN_COLUMNS UINT64_C(0x5555555555555555)
/* The top-left tile of each block of a chunk. */
#define BLOCK_CORNERS UINT64_C(0x0055005500550055)

/* The tiles of a chunk whose cells, from `corner` on, overlap the box. */
static uint64_t tiles_within(struct point corner, struct box box)
{
    uint64_t columns = bits_between((box.x - corner.x) >> ZOOM_OF_TILE,
                                    ((box.x + box.width - 1 - corner.x) >> ZOOM_OF_TILE) + 1);
    uint64_t rows =
        bits_between(((box.y - corner.y) >> ZOOM_OF_TILE) * CHUNK_TILES,
                     (((box.y + box.height - 1 - corner.y) >> ZOOM_OF_TILE) + 1) * CHUNK_TILES);
    return (columns & TOP_TILES) * LEFT_TILES & rows;
}

/* The rows of two tiles side by side. */
static void join_tiles(uint64_t *restrict rows, const uint32_t *restrict left,
                       const uint32_t *restrict right)
{
    for (int row = 0; row < TILE_SIDE; row++) {
        rows[row] = left[row] | (uint64_t)right[row] << TILE_SIDE;
    }
}

struct reading {
    const struct tiles *tiles;
    struct bitmap *bitmap;
};

/* Draw the tiles that come to one bit each, and return the rest. */
static uint64_t draw_dots(struct bitmap *bitmap, const struct chunk *chunk, uint64_t set,
                          unsigned parity)
{
    uint64_t rest = 0;
    for (; set != 0; set &= set - 1) {
        struct point corner = tile_corner(chunk, first_tile(set), parity);
        struct extent place = {corner.x, corner.y, corner.x + TILE_SIDE - 1,
                               corner.y + TILE_SIDE - 1};
        const struct tile *tile = tile_at(chunk, first_tile(set));
        /* The place comes first because it needs no visit to the tile's memory. */
        if (!canvas_add_dot(bitmap, place) &&
            !canvas_add_dot(bitmap, extent_of_survey(tile->surveys[parity], corner.x, corner.y))) {
            rest |= set & -set;
        }
    }
    return rest;
}

static bool draw_chunk(void *context, struct chunk *chunk)
{
    const struct reading *reading = context;
    struct bitmap *bitmap = reading->bitmap;
    unsigned parity = reading->tiles->parity;
    uint64_t set = chunk->occupied[parity];
    if (set == 0 ||
        canvas_add_dot(bitmap, extents_get(&reading->tiles->extents[parity], chunk->number))) {
        return true;
    }
    set &= tiles_within(tile_corner(chunk, 0, parity), bitmap_box(bitmap));
    if (bitmap->zoom >= ZOOM_OF_TILE) {
        set = draw_dots(bitmap, chunk, set, parity);
    }
    for (uint64_t pairs = (set | set >> 1) & EVEN_COLUMNS; pairs != 0; pairs &= pairs - 1) {
        unsigned index = first_tile(pairs);
        uint64_t rows[TILE_SIDE];
        join_tiles(rows, tile_at(chunk, index)->rows[parity],
                   tile_at(chunk, index + 1)->rows[parity]);
        struct point corner = tile_corner(chunk, index, parity);
        canvas_add_rows(bitmap, corner.x, corner.y, rows, TILE_SIDE);
    }
    return true;
}

void tiles_read(struct backend *backend, struct bitmap *bitmap)
{
    struct tiles *tiles = tiles_of(backend);
    tiles_census(tiles);
    canvas_clear(bitmap);
    struct reading reading = {tiles, bitmap};
    (void)tiles_each_chunk(tiles, bitmap_box(bitmap), draw_chunk, &reading);
}

/* Blocks line up with even cells. Odd cells are one cell off, so the last column and row of a
 * chunk belong to blocks of the places east and south of it, where there may be no chunk. */

struct walk {
    const struct tiles *tiles;
    struct box box;
    block_visitor *visit;
    void *context;
    struct error *err;
};

/* A chunk's place, with the chunks whose cells can lie in it: [1][1] is its own, and the others
 * are north and west of it. Any may be NULL. */
struct place {
    struct point origin;
    const struct chunk *chunks[2][2];
};

static uint64_t occupied_odd(const struct chunk *chunk)
{
    return chunk == NULL ? 0 : chunk->occupied[1];
}

/* The tiles of the place whose even squares may hold odd cells. */
static uint64_t reached_by_odd(const struct place *place)
{
    uint64_t spread[2];
    for (int row = 0; row < 2; row++) {
        uint64_t own = occupied_odd(place->chunks[row][1]);
        uint64_t west = occupied_odd(place->chunks[row][0]);
        spread[row] = own | (own & ~RIGHT_TILES) << 1 | (west & RIGHT_TILES) >> 7;
    }
    return spread[1] | spread[1] << 8 | spread[0] >> 56;
}

/* The rows of a tile of the place. The column and the row may be -1. */
static const uint32_t *rows_at(const struct walk *walk, const struct place *place, int column,
                               int row)
{
    const struct chunk *chunk = place->chunks[row >= 0][column >= 0];
    unsigned index = (unsigned)((row & 7) * CHUNK_TILES + (column & 7));
    const struct tile *tile = chunk == NULL ? walk->tiles->blank : tile_at(chunk, index);
    return tile->rows[walk->tiles->parity];
}

static void join_odd_tiles(uint64_t *restrict rows, const uint32_t *restrict west,
                           const uint32_t *restrict left, const uint32_t *restrict right)
{
    for (int row = 0; row < TILE_SIDE; row++) {
        rows[row] = west[row] >> 31 | (uint64_t)left[row] << 1 | (uint64_t)right[row] << 33;
    }
}

static void fill_block(const struct walk *walk, const struct place *place, int column, int row,
                       struct block *block)
{
    if (walk->tiles->parity == 0) {
        for (int i = 0; i < BLOCK_TILES; i++) {
            join_tiles(&block->rows[(size_t)i * TILE_SIDE], rows_at(walk, place, column, row + i),
                       rows_at(walk, place, column + 1, row + i));
        }
        return;
    }
    uint64_t rows[3 * TILE_SIDE];
    for (int i = 0; i < 3; i++) {
        join_odd_tiles(&rows[(size_t)i * TILE_SIDE], rows_at(walk, place, column - 1, row + i - 1),
                       rows_at(walk, place, column, row + i - 1),
                       rows_at(walk, place, column + 1, row + i - 1));
    }
    __builtin_memcpy(block->rows, &rows[TILE_SIDE - 1], sizeof block->rows);
}

static bool visit_place(const struct walk *walk, const struct place *place, uint64_t set)
{
    set &= tiles_within(place->origin, walk->box);
    set |= set >> 1;
    for (set = (set | set >> 8) & BLOCK_CORNERS; set != 0; set &= set - 1) {
        int column = (int)first_tile(set) % CHUNK_TILES;
        int row = (int)first_tile(set) / CHUNK_TILES;
        struct block block;
        block.x = place->origin.x + (int64_t)column * TILE_SIDE;
        block.y = place->origin.y + (int64_t)row * TILE_SIDE;
        fill_block(walk, place, column, row, &block);
        if (canvas_crop_block(&block, walk->box) &&
            !walk->visit(walk->context, &block, walk->err)) {
            return false;
        }
    }
    return true;
}

/* Whether the place falls to `chunk`, which is so if no chunk after it has cells there. */
static bool falls_to(const struct place *place, const struct chunk *chunk)
{
    int i = 3;
    while (i > 0 && place->chunks[i / 2][i % 2] == NULL) {
        i--;
    }
    return place->chunks[i / 2][i % 2] == chunk;
}

static bool walk_chunk(void *context, struct chunk *chunk)
{
    const struct walk *walk = context;
    if (walk->tiles->parity == 0) {
        struct place place = {chunk->origin, {[1][1] = chunk}};
        return visit_place(walk, &place, chunk->occupied[0]);
    }
    for (int64_t dy = 0; dy < 2; dy++) {
        for (int64_t dx = 0; dx < 2; dx++) {
            struct place place = {
                {chunk->origin.x + dx * CHUNK_SIDE, chunk->origin.y + dy * CHUNK_SIDE},
                {{chunk->around[dy][dx], chunk->around[dy][dx + 1]},
                 {chunk->around[dy + 1][dx], chunk->around[dy + 1][dx + 1]}}};
            if (falls_to(&place, chunk) && !visit_place(walk, &place, reached_by_odd(&place))) {
                return false;
            }
        }
    }
    return true;
}

bool tiles_each_block(struct backend *backend, struct box box, block_visitor *visit, void *context,
                      struct error *err)
{
    struct tiles *tiles = tiles_of(backend);
    tiles_census(tiles);
    box = box_intersection(box, extents_bounds(&tiles->extents[tiles->parity]));
    struct walk walk = {tiles, box, visit, context, err};
    /* The margin takes in every chunk that a place in the box can fall to. */
    return box_is_empty(box) ||
           tiles_each_chunk(tiles, box_grown(box, CHUNK_SIDE), walk_chunk, &walk);
}
