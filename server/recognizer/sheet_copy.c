/* Brings a sheet up to date with a board, and notes what has changed. */
#include "recognizer/sheet.h"

#include <stdlib.h>
#include <string.h>

#include "base/macros.h"
#include "recognizer/patch.h"

enum {
    /* Unknown objects are sought this far from a box, and cells are copied this far. */
    WANTED_MARGIN = TILE_SIDE,
    COPIED_MARGIN = 2 * TILE_SIDE,
    TILES_MAX = 400000,
    CELLS_MAX = 1 << 26,
};

static void tile_free(struct tile *tile)
{
    for (size_t i = 0; i < ARRAY_LEN(tile->layers); i++) {
        if (tile->layers[i] != NULL) {
            budget_release(tile->layers[i]->matches);
            budget_release(tile->layers[i]);
        }
    }
    budget_release(tile);
}

void sheet_reset(struct sheet *sheet, const struct grid *grid)
{
    for (size_t i = 0; i < sheet->count; i++) {
        tile_free(sheet->tiles[i]);
    }
    budget_release(sheet->tiles);
    budget_release(sheet->buckets);
    *sheet = (struct sheet){.budget = sheet->budget,
                            .grid = *grid,
                            .bounds = grid_box(grid),
                            .wraps = grid_is_plain_torus(grid),
                            .changed = {true, true}};
    sheet->twists =
        !sheet->wraps && grid->topology != TOPOLOGY_UNBOUNDED && grid->topology != TOPOLOGY_PLANE;
    if (MAX(sheet->bounds.width, sheet->bounds.height) <= TILE_SIDE) {
        sheet->is_one_tile = true;
        sheet->origin = (struct point){sheet->bounds.x, sheet->bounds.y};
    }
}

void sheet_forget_matches(struct sheet *sheet)
{
    for (size_t i = 0; i < 2 * sheet->count; i++) {
        struct layer *layer = sheet->tiles[i / 2]->layers[i % 2];
        if (layer != NULL) {
            layer->count = 0;
            layer->stale = UINT64_MAX;
        }
    }
    sheet->changed[0] = sheet->changed[1] = true;
    sheet->widest = 0;
}

/* The spots in which two tiles' rows differ. */
static uint64_t differing_spots(const uint64_t *a, const uint64_t *b)
{
    uint64_t spots = 0;
    for (int band = 0; band < TILE_SIDE; band += SPOT_SIDE) {
        uint64_t columns = 0;
        for (int row = band; row < band + SPOT_SIDE; row++) {
            columns |= a[row] ^ b[row];
        }
        /* One bit for each byte that has any. */
        uint64_t any = (((columns & ~PATCH_RIGHT_COLUMN) + ~PATCH_RIGHT_COLUMN) | columns) >> 7;
        spots |= (any & PATCH_LEFT_COLUMN) * UINT64_C(0x0102040810204080) >> 56 << band;
    }
    return spots;
}

/* Make stale the spots that have changed in a tile and those next to them, in other tiles too. */
static void note_change(struct sheet *sheet, struct tile *tile, unsigned parity, uint64_t spots)
{
    uint64_t across[3] = {(spots & PATCH_LEFT_COLUMN) << 7, patch_spread_across(spots),
                          (spots & PATCH_RIGHT_COLUMN) >> 7};
    sheet->changed[parity] = true;
    if (sheet->is_one_tile) {
        tile->layers[parity]->stale |= patch_halo(spots);
        return;
    }
    for (int64_t x = 0; x < 3; x++) {
        uint64_t down[3] = {across[x] << 56, patch_spread_down(across[x]), across[x] >> 56};
        for (int64_t y = 0; y < 3; y++) {
            struct point at = {tile->at.x + (x - 1) * TILE_SIDE, tile->at.y + (y - 1) * TILE_SIDE};
            struct tile *near = down[y] == 0       ? NULL
                                : x == 1 && y == 1 ? tile
                                                   : sheet_tile(sheet, at);
            if (near != NULL && near->layers[parity] != NULL) {
                near->layers[parity]->stale |= down[y];
            }
        }
    }
}

static bool too_large(struct error *err)
{
    return FAIL(err, ERR_TOO_LARGE,
                "there are too many cells to label at once; ask for a smaller box with x, y, width "
                "and height");
}

static bool grow_tables(struct sheet *sheet, struct error *err)
{
    size_t capacity = MAX(2 * sheet->capacity, 8);
    struct tile **tiles =
        budget_resize(sheet->budget, sheet->tiles, capacity, sizeof(struct tile *), err);
    if (tiles == NULL) {
        return false;
    }
    sheet->tiles = tiles;
    struct tile **buckets = budget_alloc(sheet->budget, capacity, sizeof(struct tile *), err);
    if (buckets == NULL) {
        return false;
    }
    budget_release(sheet->buckets);
    sheet->buckets = buckets;
    sheet->capacity = capacity;
    for (size_t i = 0; i < sheet->count; i++) {
        tiles[i]->next = NULL;
        *sheet_link(sheet, tiles[i]->at) = tiles[i];
    }
    return true;
}

static struct tile *add_tile(struct sheet *sheet, struct point at, struct error *err)
{
    if ((sheet->count == TILES_MAX && !too_large(err)) ||
        (2 * sheet->count == sheet->capacity && !grow_tables(sheet, err))) {
        return NULL;
    }
    struct tile *tile = budget_alloc(sheet->budget, 1, sizeof *tile, err);
    if (tile != NULL) {
        tile->at = at;
        sheet->tiles[sheet->count++] = tile;
        *sheet_link(sheet, at) = tile;
    }
    return tile;
}

/* A part of the grid, such as a box in the pieces into which the seams of a torus cut it. */
struct area {
    size_t count;
    struct box pieces[4];
};

static struct area area_about(const struct sheet *sheet, struct box box, int64_t margin)
{
    struct box grid = sheet->bounds;
    struct area area = {0};
    box = box_grown(box, margin);
    if (sheet->wraps) {
        struct point corner = sheet_wrap(sheet, (struct point){box.x, box.y});
        box = (struct box){box.width < grid.width ? corner.x : grid.x,
                           box.height < grid.height ? corner.y : grid.y, MIN(box.width, grid.width),
                           MIN(box.height, grid.height)};
    }
    for (int64_t i = 0; i < (sheet->wraps ? 4 : 1); i++) {
        struct box image = {box.x - i % 2 * grid.width, box.y - i / 2 * grid.height, box.width,
                            box.height};
        area.pieces[area.count] = box_intersection(image, grid);
        area.count += !box_is_empty(area.pieces[area.count]);
    }
    return area;
}

struct copying {
    struct sheet *sheet;
    struct area wanted;
};

static bool copy_block(void *context, const struct block *block, struct error *err)
{
    struct copying *copying = context;
    struct sheet *sheet = copying->sheet;
    struct point at = {block->x, block->y};
    struct tile *tile = sheet_tile(sheet, at);
    if (tile == NULL && (tile = add_tile(sheet, at, err)) == NULL) {
        return false;
    }
    struct layer **layer = &tile->layers[sheet->parity];
    if (*layer == NULL && (*layer = budget_alloc(sheet->budget, 1, sizeof **layer, err)) == NULL) {
        return false;
    }
    for (size_t i = 0; i < copying->wanted.count && !tile->wanted; i++) {
        if (box_overlaps(copying->wanted.pieces[i],
                         (struct box){at.x, at.y, TILE_SIDE, TILE_SIDE})) {
            tile->wanted = sheet->changed[0] = sheet->changed[1] = true;
        }
    }
    tile->look = sheet->look;
    if (memcmp((*layer)->rows, block->rows, sizeof block->rows) != 0) {
        note_change(sheet, tile, sheet->parity, differing_spots((*layer)->rows, block->rows));
        memcpy((*layer)->rows, block->rows, sizeof block->rows);
    }
    return true;
}

static bool copy_only_tile(struct sheet *sheet, struct board *board, struct error *err)
{
    struct copying copying = {sheet, {1, {sheet->bounds}}};
    struct block block = {.x = sheet->origin.x, .y = sheet->origin.y};
    board_read(board, &(struct bitmap){block.x, block.y, sheet->bounds.width, sheet->bounds.height,
                                       .stride = 1, .words = block.rows});
    return copy_block(&copying, &block, err);
}

/* Copy all the tiles that the area touches. */
static bool copy_area(struct copying *copying, struct board *board, struct area area,
                      struct error *err)
{
    for (size_t i = 0; i < area.count; i++) {
        struct box piece = area.pieces[i];
        struct box tiles = {.x = piece.x & -TILE_SIDE, .y = piece.y & -TILE_SIDE};
        tiles.width = (piece.x + piece.width - tiles.x + TILE_SIDE - 1) & -TILE_SIDE;
        tiles.height = (piece.y + piece.height - tiles.y + TILE_SIDE - 1) & -TILE_SIDE;
        if (!board_each_block(board, box_intersection(tiles, copying->sheet->bounds), copy_block,
                              copying, err)) {
            return false;
        }
    }
    return true;
}

/* Whatever lies within reach across a turned or shifted seam is in here. */
static struct area rim_of(struct box grid)
{
    return (struct area){4,
                         {{grid.x, grid.y, grid.width, BOND_REACH},
                          {grid.x, grid.y, BOND_REACH, grid.height},
                          {grid.x, grid.y + grid.height - BOND_REACH, grid.width, BOND_REACH},
                          {grid.x + grid.width - BOND_REACH, grid.y, BOND_REACH, grid.height}}};
}

static bool copy_box(struct sheet *sheet, struct board *board, struct box box, struct error *err)
{
    box = box_intersection(box, sheet->bounds);
    if (box_is_empty(box)) {
        return true;
    }
    if (sheet->is_one_tile) {
        return copy_only_tile(sheet, board, err);
    }
    if (board_population(board) > CELLS_MAX && box_contains(box, board_bounds(board))) {
        return too_large(err);
    }
    struct copying copying = {sheet, area_about(sheet, box, WANTED_MARGIN)};
    struct area copied = area_about(sheet, box, COPIED_MARGIN);
    bool needs_rim = sheet->twists && !box_contains(sheet->bounds, box_grown(box, COPIED_MARGIN)) &&
                     !box_equal(copied.pieces[0], sheet->bounds);
    return copy_area(&copying, board, copied, err) &&
           (!needs_rim || copy_area(&copying, board, rim_of(sheet->bounds), err));
}

static void drop_unseen_tiles(struct sheet *sheet)
{
    static const uint64_t empty[TILE_SIDE];
    size_t kept = 0;
    for (size_t i = 0; i < sheet->count; i++) {
        struct tile *tile = sheet->tiles[i];
        if (tile->look == sheet->look) {
            sheet->tiles[kept++] = tile;
            continue;
        }
        for (unsigned parity = 0; parity < 2; parity++) {
            if (tile->layers[parity] != NULL) {
                note_change(sheet, tile, parity,
                            differing_spots(tile->layers[parity]->rows, empty));
            }
        }
        *sheet_link(sheet, tile->at) = tile->next;
        tile_free(tile);
    }
    sheet->count = kept;
}

struct placed_tile {
    struct point at;
    struct tile *tile;
};

static int by_place(const void *a, const void *b)
{
    struct point ours = ((const struct placed_tile *)a)->at;
    struct point theirs = ((const struct placed_tile *)b)->at;
    int64_t lead = ours.y != theirs.y ? ours.y - theirs.y : ours.x - theirs.x;
    return (lead > 0) - (lead < 0);
}

/* In reading order a tile's neighbours are still in the processor's cache, and ids run as a reader
 * expects. */
static bool sort_tiles(struct sheet *sheet, struct error *err)
{
    struct placed_tile *places = budget_alloc(sheet->budget, sheet->count, sizeof *places, err);
    if (places == NULL) {
        return false;
    }
    for (size_t i = 0; i < sheet->count; i++) {
        places[i] = (struct placed_tile){sheet->tiles[i]->at, sheet->tiles[i]};
    }
    qsort(places, sheet->count, sizeof *places, by_place);
    for (size_t i = 0; i < sheet->count; i++) {
        sheet->tiles[i] = places[i].tile;
    }
    budget_release(places);
    return true;
}

bool sheet_copy(struct sheet *sheet, struct board *board, int64_t generation,
                const struct box *boxes, size_t box_count, struct error *err)
{
    size_t count_before = sheet->count;
    bool ok = true;
    sheet->look++;
    sheet->parity = (unsigned)(generation & 1);
    for (size_t i = 0; ok && i < box_count; i++) {
        size_t earlier = 0;
        while (earlier < i && !box_contains(boxes[earlier], boxes[i])) {
            earlier++;
        }
        ok = earlier < i || copy_box(sheet, board, boxes[i], err);
    }
    if (!ok || (sheet->count > count_before + count_before / 4 && !sort_tiles(sheet, err))) {
        sheet_reset(sheet, &board_rule(board)->grid);
        return false;
    }
    drop_unseen_tiles(sheet);
    return true;
}
