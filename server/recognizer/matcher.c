#include "recognizer/matcher.h"

#include "recognizer/patch.h"
#include "recognizer/presence.h"

/* The tile lies in the middle of the frame. */
enum { INSET = (FIGURE_SIDE - TILE_SIDE) / 2 };

struct scan {
    struct sheet *sheet;
    const struct tile *tile;
    const struct vocabulary *vocabulary;
    struct figure cells; /* Within a spot of every anchor. All those rows are open. */
    struct point anchor;
    int column, row; /* Of the anchor, in the frame. */
    uint64_t far_sighted;
};

static void look_far(struct scan *scan)
{
    int spot = (scan->row - INSET) / SPOT_SIDE * SPOT_SIDE + (scan->column - INSET) / SPOT_SIDE;
    scan->far_sighted |= UINT64_C(1) << spot;
}

static bool probe_far(struct scan *scan, struct offset offset)
{
    look_far(scan);
    struct point cell = sheet_wrap(
        scan->sheet, (struct point){scan->anchor.x + offset.x, scan->anchor.y + offset.y});
    const struct tile *tile = sheet_tile(scan->sheet, cell);
    return tile != NULL &&
           (sheet_layer(scan->sheet, tile)->rows[cell.y - tile->at.y] >> (cell.x - tile->at.x) & 1);
}

/* Whether the cell at this offset from the anchor is alive. */
static inline bool probe(struct scan *scan, struct offset offset)
{
    if (((unsigned)(offset.x + SPOT_SIDE) | (unsigned)(offset.y + SPOT_SIDE)) >= 2 * SPOT_SIDE) {
        return probe_far(scan, offset);
    }
    return row_octet(&scan->cells.rows[scan->row + offset.y], (unsigned)(scan->column + offset.x)) &
           1;
}

/* Probe one cell of each row of a shape, since drawing all of it takes long. */
static bool probe_rows(struct scan *scan, const struct shape *shape)
{
    const struct bitmap *bitmap = &shape->object->phases[shape->phase].bitmap;
    struct box turned =
        box_oriented((struct box){0, 0, bitmap->width, bitmap->height}, shape->orientation);
    for (int64_t row = 0; row < bitmap->height; row++) {
        uint64_t bits = *bitmap_row(bitmap, row);
        if (bits == 0) {
            continue;
        }
        int column = row % 2 == 0 ? row_first(bits) : row_last(bits);
        struct point cell = point_oriented((struct point){column, row}, shape->orientation);
        if (!probe(scan, (struct offset){(int8_t)(shape->corner.x + cell.x - turned.x),
                                         (int8_t)(shape->corner.y + cell.y - turned.y)})) {
            return false;
        }
    }
    return true;
}

/* As law_bonds(), for a part that has SHAPE_MARGIN cells all round it in a patch. */
static enum bond patch_bond(const struct law *law, uint64_t part, uint64_t rest)
{
    uint64_t halo = patch_halo(part);
    if ((halo & rest) != 0) {
        return BOND_FIRM;
    }
    enum bond closest = BOND_NONE;
    for (uint64_t shared = halo & patch_halo(rest); shared != 0; shared &= shared - 1) {
        int bit = __builtin_ctzll(shared);
        enum bond bond = law_bond(law, patch_square(part, bit), patch_square(rest, bit));
        closest = MAX(closest, bond);
    }
    return closest;
}

/* The shape's first probe is alive. */
static enum presence presence_of_shape(struct scan *scan, const struct shape *shape)
{
    const struct law *law = scan->vocabulary->law;
    if (shape->patch != 0) {
        uint64_t cells = patch_at(&scan->cells, scan->column + shape->corner.x - SHAPE_MARGIN,
                                  scan->row + shape->corner.y - SHAPE_MARGIN);
        enum bond bond = (shape->patch & ~cells) != 0
                             ? BOND_FIRM
                             : patch_bond(law, shape->patch, cells & ~shape->patch);
        if (bond != BOND_HINDERS) {
            return bond == BOND_NONE ? PRESENCE_FREE : PRESENCE_NONE;
        }
    }
    for (size_t i = 1; i < SHAPE_PROBES; i++) {
        if (!probe(scan, shape->probes[i])) {
            return PRESENCE_NONE;
        }
    }
    if (!probe_rows(scan, shape)) {
        return PRESENCE_NONE;
    }
    look_far(scan);
    struct structure placed = shape_at(shape, scan->anchor.x, scan->anchor.y);
    struct figure figure;
    figure_of_structure(&figure, &placed);
    return presence_of(scan->sheet, law, &figure);
}

static enum origin origin_of(const struct vocabulary *vocabulary, const struct lexicon *lexicon,
                             const struct shape *shape, enum presence presence)
{
    if (lexicon == vocabulary->constellations) {
        return ORIGIN_CONSTELLATION;
    }
    /* A free island is a cluster, and running it alone always finds the same object. */
    bool plain = !shape->compound && presence == PRESENCE_FREE;
    return lexicon == vocabulary->named || plain ? ORIGIN_LEXICON : ORIGIN_MEMORY;
}

static bool match_group(struct scan *scan, const struct lexicon *lexicon, const struct shape *shape,
                        struct error *err)
{
    for (; shape != NULL; shape = lexicon_next(lexicon, shape->next_alike)) {
        enum presence presence = presence_of_shape(scan, shape);
        if (presence == PRESENCE_NONE) {
            continue;
        }
        struct structure placed = shape_at(shape, scan->anchor.x, scan->anchor.y);
        if (sheet_admits(scan->sheet, &placed) &&
            !sheet_add_match(scan->sheet, scan->tile, &placed, scan->anchor,
                             origin_of(scan->vocabulary, lexicon, shape, presence), shape->compound,
                             err)) {
            return false;
        }
    }
    return true;
}

static inline bool match_key(struct scan *scan, const struct lexicon *lexicon, uint64_t key,
                             struct error *err)
{
    const struct shape *group = lexicon == NULL ? NULL : lexicon_first(lexicon, key);
    for (; group != NULL; group = lexicon_next(lexicon, group->next_group)) {
        if (probe(scan, group->probes[0]) && !match_group(scan, lexicon, group, err)) {
            return false;
        }
    }
    return true;
}

/* The columns of a tile that lie under a row of spots. */
static uint64_t columns_of(uint64_t spots)
{
    uint64_t own_bits = (spots & UINT8_MAX) * PATCH_LEFT_COLUMN & UINT64_C(0x8040201008040201);
    return ((own_bits + ~PATCH_RIGHT_COLUMN) >> 7 & PATCH_LEFT_COLUMN) * UINT8_MAX;
}

/* The spots that are next to a seam. */
static uint64_t seam_spots(const struct sheet *sheet, const struct tile *tile)
{
    struct box inland = box_grown(sheet->bounds, -SPOT_SIDE);
    uint64_t spots = 0;
    for (int i = 0; sheet->wraps && i < PATCH_SIDE; i++) {
        struct point at = {tile->at.x + (int64_t)i * SPOT_SIDE,
                           tile->at.y + (int64_t)i * SPOT_SIDE};
        if (at.x < inland.x || at.x + SPOT_SIDE > inland.x + inland.width) {
            spots |= PATCH_LEFT_COLUMN << i;
        }
        if (at.y < inland.y || at.y + SPOT_SIDE > inland.y + inland.height) {
            spots |= (uint64_t)UINT8_MAX << i * PATCH_SIDE;
        }
    }
    return spots;
}

static bool scan_band(struct scan *scan, int band, uint64_t columns, struct error *err)
{
    const struct vocabulary *vocabulary = scan->vocabulary;
    const uint64_t *own = sheet_layer(scan->sheet, scan->tile)->rows;
    for (int row = band; row < band + SPOT_SIDE; row++) {
        if ((own[row] & columns) == 0) {
            continue;
        }
        scan->row = INSET + row;
        row_bits all =
            lexicon_anchors(scan->cells.rows[scan->row - 1], scan->cells.rows[scan->row]);
        uint64_t anchors = (uint64_t)(all >> INSET) & own[row] & columns;
        for (; anchors != 0; anchors &= anchors - 1) {
            scan->column = INSET + __builtin_ctzll(anchors);
            scan->anchor = (struct point){scan->cells.x + scan->column, scan->cells.y + scan->row};
            uint64_t key = lexicon_key(&scan->cells, scan->column, scan->row);
            if (!match_key(scan, vocabulary->named, key, err) ||
                !match_key(scan, vocabulary->learnt, key, err) ||
                !match_key(scan, vocabulary->constellations, key, err)) {
                return false;
            }
        }
    }
    return true;
}

bool matcher_scan(struct sheet *sheet, const struct tile *tile, uint64_t spots,
                  const struct vocabulary *vocabulary, uint64_t *far_sighted, struct error *err)
{
    struct scan scan;
    scan.sheet = sheet;
    scan.tile = tile;
    scan.vocabulary = vocabulary;
    scan.far_sighted = seam_spots(sheet, tile) & spots;

    uint64_t any_row = spots | spots >> 32;
    any_row |= any_row >> 16;
    uint64_t columns = columns_of(any_row | any_row >> 8);
    int left = __builtin_ctzll(columns);
    int top = __builtin_ctzll(spots) / PATCH_SIDE * SPOT_SIDE;
    int bottom = TILE_SIDE - __builtin_clzll(spots) / PATCH_SIDE * SPOT_SIDE;
    struct box box = {tile->at.x + left, tile->at.y + top,
                      TILE_SIDE - __builtin_clzll(columns) - left, bottom - top};
    figure_start(&scan.cells, tile->at.x - INSET, tile->at.y - INSET);
    sheet_read(sheet, box_grown(box_intersection(box, sheet->bounds), SPOT_SIDE), &scan.cells);
    figure_open(&scan.cells, INSET + top - SPOT_SIDE, INSET + bottom + SPOT_SIDE);

    for (int band = top; band < bottom; band += SPOT_SIDE) {
        if ((uint8_t)(spots >> band) != 0 &&
            !scan_band(&scan, band, columns_of(spots >> band), err)) {
            return false;
        }
    }
    *far_sighted = scan.far_sighted;
    return true;
}
