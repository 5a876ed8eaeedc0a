#include "recognizer/sheet.h"

#include "base/macros.h"

struct tile_walk tile_walk_start(const struct sheet *sheet, struct box box)
{
    return (struct tile_walk){.sheet = sheet, .box = box, .piece = {box.x, box.y, 0, 0}};
}

const struct tile *tile_walk_next(struct tile_walk *walk)
{
    const struct sheet *sheet = walk->sheet;
    struct box *piece = &walk->piece;
    struct point end = {walk->box.x + walk->box.width, walk->box.y + walk->box.height};
    for (;;) {
        piece->x += piece->width;
        if (piece->x >= end.x) {
            piece->x = walk->box.x;
            piece->y += piece->height;
        }
        if (piece->y >= end.y || walk->box.width <= 0) {
            return NULL;
        }
        struct point cell = sheet_wrap(sheet, (struct point){piece->x, piece->y});
        struct point corner = sheet_corner(sheet, cell);
        struct point stop = {corner.x + TILE_SIDE, corner.y + TILE_SIDE};
        if (sheet->wraps) {
            stop.x = MIN(stop.x, sheet->bounds.x + sheet->bounds.width);
            stop.y = MIN(stop.y, sheet->bounds.y + sheet->bounds.height);
        }
        piece->width = MIN(end.x - piece->x, stop.x - cell.x);
        piece->height = MIN(end.y - piece->y, stop.y - cell.y);
        const struct tile *tile = sheet_tile(sheet, corner);
        if (tile != NULL) {
            walk->corner =
                (struct point){piece->x + corner.x - cell.x, piece->y + corner.y - cell.y};
            return tile;
        }
    }
}

/* Add some columns of a tile's rows, moved right by `shift` or left if it is negative. */
static void add_rows(row_bits *to, const uint64_t *from, int count, uint64_t columns, int shift)
{
    if (shift < 0) {
        for (int i = 0; i < count; i++) {
            to[i] |= (from[i] & columns) >> -shift;
        }
    } else if (shift < 64) {
        uint64_t factor = UINT64_C(1) << shift;
        for (int i = 0; i < count; i++) {
            to[i] |= (row_bits)(from[i] & columns) * factor;
        }
    } else {
        for (int i = 0; i < count; i++) {
            to[i] |= (row_bits)((from[i] & columns) << (shift - 64)) << 64;
        }
    }
}

void sheet_read(const struct sheet *sheet, struct box box, struct figure *figure)
{
    box = box_intersection(box, figure_frame(figure));
    figure_start(figure, figure->x, figure->y);
    struct tile_walk walk = tile_walk_start(sheet, box);
    for (const struct tile *tile; (tile = tile_walk_next(&walk)) != NULL;) {
        const uint64_t *rows = sheet_layer(sheet, tile)->rows + (walk.piece.y - walk.corner.y);
        int top = (int)(walk.piece.y - figure->y);
        uint64_t columns = UINT64_MAX >> (TILE_SIDE - walk.piece.width)
                                             << (walk.piece.x - walk.corner.x);
        figure_open(figure, top, top + (int)walk.piece.height);
        add_rows(figure->rows + top, rows, (int)walk.piece.height, columns,
                 (int)(walk.corner.x - figure->x));
    }
    figure_trim(figure);
}

struct match_walk match_walk_start(const struct sheet *sheet, struct box box, unsigned origins)
{
    return (struct match_walk){.tiles = tile_walk_start(sheet, box_grown(box, sheet->widest)),
                               .box = box,
                               .origins = origins};
}

struct match *match_walk_next(struct match_walk *walk, struct structure *placed)
{
    for (;;) {
        int64_t left = walk->box.x - walk->tiles.corner.x;
        int64_t top = walk->box.y - walk->tiles.corner.y;
        for (struct match *match = walk->next; match != walk->end; match++) {
            if ((match->x + match->width > left) & (match->x < left + walk->box.width) &
                    (match->y + match->height > top) & (match->y < top + walk->box.height) &&
                (walk->origins & ORIGIN_BIT(match->origin))) {
                walk->next = match + 1;
                *placed = match_structure(match, walk->tiles.corner);
                return match;
            }
        }
        const struct tile *tile = tile_walk_next(&walk->tiles);
        if (tile == NULL) {
            return NULL;
        }
        const struct layer *layer = sheet_layer(walk->tiles.sheet, tile);
        walk->next = layer->matches;
        walk->end = layer->count == 0 ? layer->matches : layer->matches + layer->count;
    }
}

/* Whether the structure stays in `room` for its next period. */
static bool runs_within(struct box room, const struct structure *structure)
{
    if (structure->object->kind != KIND_SPACESHIP) {
        return box_contains(room, structure_envelope(structure));
    }
    for (int32_t ahead = 0; ahead <= structure->object->period; ahead++) {
        struct structure then = structure_after(structure, ahead);
        if (!box_contains(room, structure_box(&then))) {
            return false;
        }
    }
    return true;
}

/* Whether a cell just outside the grid, or one next to it on the far side, is alive. Where the grid
 * folds back to `near`, that is taken for granted. */
static bool is_busy_across(const struct sheet *sheet, struct point cell, struct box near,
                           int64_t reach)
{
    (void)grid_resolve(&sheet->grid, &cell);
    bool busy = box_has(box_grown(near, 1), cell.x, cell.y);
    for (int64_t y = cell.y - reach; y <= cell.y + reach; y++) {
        for (int64_t x = cell.x - reach; x <= cell.x + reach; x++) {
            struct point next = {x, y};
            (void)grid_resolve(&sheet->grid, &next);
            busy |= !box_has(near, next.x, next.y) && sheet_has(sheet, next);
        }
    }
    return busy;
}

/* Whether no cell could have a bond with those of `box` across a turned or shifted seam. */
static bool is_clear_across(const struct sheet *sheet, struct box box)
{
    struct box near = box_grown(box, BOND_REACH);
    struct box cells = box_intersection(near, box_grown(sheet->bounds, 1));
    for (int64_t y = cells.y; y < cells.y + cells.height; y++) {
        for (int64_t x = cells.x; x < cells.x + cells.width; x++) {
            if (!box_has(sheet->bounds, x, y) &&
                is_busy_across(sheet, (struct point){x, y}, near,
                               box_has(box_grown(box, 1), x, y) ? 1 : 0)) {
                return false;
            }
        }
    }
    return true;
}

bool sheet_admits(const struct sheet *sheet, const struct structure *structure)
{
    if (sheet->grid.topology == TOPOLOGY_UNBOUNDED) {
        return true;
    }
    if (sheet->grid.topology == TOPOLOGY_PLANE) {
        return runs_within(sheet->bounds, structure);
    }
    if (sheet->wraps) {
        /* It must never meet itself. A still life has been checked against its own images. */
        int64_t gap = structure->object->kind == KIND_STILL_LIFE ? 1 : BOND_REACH;
        struct box size =
            box_oriented(species_of(structure->object)->envelope, structure->orientation);
        return size.width + gap <= sheet->bounds.width && size.height + gap <= sheet->bounds.height;
    }
    /* A structure has one place and one orientation, so it cannot lie across any other seam. */
    struct box box = structure_box(structure);
    bool moves = structure->object->kind == KIND_SPACESHIP;
    return box_contains(box_grown(sheet->bounds, -BOND_REACH),
                        moves ? box : structure_envelope(structure)) ||
           (runs_within(sheet->bounds, structure) && is_clear_across(sheet, box));
}

bool sheet_add_match(struct sheet *sheet, const struct tile *tile,
                     const struct structure *structure, struct point anchor, enum origin origin,
                     bool compound, struct error *err)
{
    struct layer *layer = sheet_layer(sheet, tile);
    if (layer->count == layer->capacity) {
        struct match *matches = budget_grow(sheet->budget, layer->matches, &layer->capacity,
                                            layer->count + 1, sizeof *matches, err);
        if (matches == NULL) {
            return false;
        }
        layer->matches = matches;
    }
    struct box box = structure_box(structure);
    layer->matches[layer->count++] = (struct match){.object = structure->object,
                                                    .phase = (uint16_t)structure->phase,
                                                    .orientation = structure->orientation,
                                                    .origin = (uint8_t)origin,
                                                    .column = (uint8_t)(anchor.x - tile->at.x),
                                                    .row = (uint8_t)(anchor.y - tile->at.y),
                                                    .x = (int8_t)(box.x - tile->at.x),
                                                    .y = (int8_t)(box.y - tile->at.y),
                                                    .width = (uint8_t)box.width,
                                                    .height = (uint8_t)box.height,
                                                    .compound = compound};
    layer->has_compound |= compound;
    sheet->widest = MAX(sheet->widest, (int)MAX(box.width, box.height));
    return true;
}

void layer_drop_matches(struct layer *layer, unsigned origins, uint64_t spots)
{
    size_t kept = 0;
    bool has_compound = false;
    struct match *matches = layer->matches;
    for (size_t i = 0, count = layer->count; i < count; i++) {
        const struct match *match = &matches[i];
        int spot = match->row / SPOT_SIDE * SPOT_SIDE + match->column / SPOT_SIDE;
        bool keep = !(origins >> match->origin & spots >> spot & 1);
        has_compound |= keep & match->compound;
        matches[kept] = *match;
        kept += keep;
    }
    layer->has_compound = has_compound;
    layer->count = kept;
}
