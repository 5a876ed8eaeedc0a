#include "recognizer/matcher.h"

#include "recognizer/patch.h"
#include "recognizer/presence.h"

/* Anchors do not touch, so a square of four cells has at most one. */
enum { ANCHORS_MAX = TILE_SIDE * TILE_SIDE / 4, ANCHORS_UNASKED = 3, LEXICONS_MAX = 3 };

struct sighting {
    uint64_t glimpse, key;
    int column, row; /* Of its anchor, in the frame. */
};

struct scan {
    struct sheet *sheet;
    const struct tile *tile;
    const struct vocabulary *vocabulary;
    const struct lexicon *lexicons[LEXICONS_MAX]; /* Those of the vocabulary that have shapes. */
    size_t lexicon_count;
    struct figure cells; /* About the tile. The rows within a spot of an anchor are open. */
    struct point anchor;
    int column, row; /* Of the anchor, in the frame. */
    uint64_t far_sighted;
};

static void look_far(struct scan *scan)
{
    int spot =
        (scan->row - TILE_INSET) / SPOT_SIDE * SPOT_SIDE + (scan->column - TILE_INSET) / SPOT_SIDE;
    scan->far_sighted |= UINT64_C(1) << spot;
}

static bool probe_far(struct scan *scan, struct offset offset)
{
    look_far(scan);
    struct point cell = sheet_wrap(
        scan->sheet, (struct point){scan->anchor.x + offset.x, scan->anchor.y + offset.y});
    return sheet_has(scan->sheet, cell);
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

/* Check a shape against the scan's own cells. False if cells further off have a say. */
static bool settle_nearby(const struct scan *scan, const struct structure *placed,
                          enum presence *presence)
{
    struct box near = box_grown((struct box){scan->anchor.x, scan->anchor.y, 1, 1}, SPOT_SIDE);
    if (!box_contains(near, box_grown(structure_box(placed), BOND_REACH))) {
        return false;
    }
    struct figure figure;
    struct figure others;
    figure_start(&figure, scan->cells.x, scan->cells.y);
    figure_draw(&figure, placed);
    enum bond bond = figure_contains(&scan->cells, &figure)
                         ? law_bonds(scan->vocabulary->law, &figure, &scan->cells, &others)
                         : BOND_FIRM;
    *presence = bond == BOND_NONE ? PRESENCE_FREE : PRESENCE_NONE;
    return bond != BOND_HINDERS;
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
    struct structure placed = shape_at(shape, scan->anchor.x, scan->anchor.y);
    enum presence presence = PRESENCE_NONE;
    if (settle_nearby(scan, &placed, &presence)) {
        return presence;
    }
    look_far(scan);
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
                        uint64_t glimpse, struct error *err)
{
    for (; shape != NULL; shape = lexicon_next(lexicon, shape->next_alike)) {
        enum presence presence =
            (shape->glimpse & ~glimpse) != 0 ? PRESENCE_NONE : presence_of_shape(scan, shape);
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

static bool match_sighting(struct scan *scan, const struct lexicon *lexicon,
                           const struct sighting *sighting, const struct shape *group,
                           struct error *err)
{
    scan->column = sighting->column;
    scan->row = sighting->row;
    scan->anchor = (struct point){scan->cells.x + scan->column, scan->cells.y + scan->row};
    for (; group != NULL; group = lexicon_next(lexicon, group->next_group)) {
        if (probe(scan, group->probes[0]) &&
            !match_group(scan, lexicon, group, sighting->glimpse, err)) {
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
    for (int i = 0; (sheet->wraps || sheet->twists) && i < PATCH_SIDE; i++) {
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

/* Fill in the places of the anchors that lie in these spots, and return their number. A row seldom
 * has many, so a few places are written without asking whether there are that many. */
static size_t find_anchors(const struct scan *scan, uint64_t spots, struct sighting *sightings)
{
    const row_bits *rows = scan->cells.rows + TILE_INSET;
    const uint64_t *own = sheet_layer(scan->sheet, scan->tile)->rows;
    size_t count = 0;
    for (int band = 0; spots != 0; band += SPOT_SIDE, spots >>= PATCH_SIDE) {
        uint64_t columns = columns_of(spots);
        for (int row = band; columns != 0 && row < band + SPOT_SIDE; row++) {
            uint64_t anchors = own[row] & columns;
            if (anchors == 0) {
                continue;
            }
            anchors &= (uint64_t)(lexicon_anchors(rows[row - 1], rows[row]) >> TILE_INSET);
            do {
#pragma GCC unroll 4
                for (int i = 0; i < ANCHORS_UNASKED; i++) {
                    sightings[count].column =
                        TILE_INSET + __builtin_ctzll(anchors | UINT64_C(1) << 63);
                    sightings[count].row = TILE_INSET + row;
                    count += anchors != 0;
                    anchors &= anchors - 1;
                }
            } while (anchors != 0);
        }
    }
    return count;
}

/* The catalogue is larger than the processor's cache. So each step is taken for all the sightings
 * before the next, and fetches what that will need. */
static bool match_sightings(struct scan *scan, const struct lexicon *lexicon,
                            const struct sighting *sightings, size_t count, struct error *err)
{
    uint16_t hopeful[ANCHORS_MAX];
    const struct shape *groups[ANCHORS_MAX];
    size_t hopes = 0;
    for (size_t i = 0; i < count; i++) {
        hopeful[hopes] = (uint16_t)i;
        hopes += lexicon_may_have(lexicon, sightings[i].key) ? 1 : 0;
    }
    for (size_t i = 0; i < hopes; i++) {
        __builtin_prefetch(&lexicon->slots[lexicon_home(lexicon, sightings[hopeful[i]].key)]);
    }
    for (size_t i = 0; i < hopes; i++) {
        groups[i] = lexicon_first(lexicon, sightings[hopeful[i]].key);
        __builtin_prefetch(groups[i]);
    }
    for (size_t i = 0; i < hopes; i++) {
        if (!match_sighting(scan, lexicon, &sightings[hopeful[i]], groups[i], err)) {
            return false;
        }
    }
    return true;
}

static bool scan_spots(struct scan *scan, uint64_t spots, struct error *err)
{
    struct sighting sightings[ANCHORS_MAX + 1];
    size_t count = find_anchors(scan, spots, sightings);
    for (struct sighting *it = sightings; it < sightings + count; it++) {
        it->glimpse = lexicon_glimpse(&scan->cells, it->column, it->row);
        it->key = lexicon_key(it->glimpse);
    }
    for (size_t i = 0; i < scan->lexicon_count; i++) {
        if (!match_sightings(scan, scan->lexicons[i], sightings, count, err)) {
            return false;
        }
    }
    return true;
}

static void choose_lexicons(struct scan *scan, const struct vocabulary *vocabulary)
{
    const struct lexicon *all[LEXICONS_MAX] = {vocabulary->named, vocabulary->learnt,
                                               vocabulary->constellations};
    scan->vocabulary = vocabulary;
    scan->lexicon_count = 0;
    for (size_t i = 0; i < LEXICONS_MAX; i++) {
        if (all[i] != NULL && all[i]->count > 0) {
            scan->lexicons[scan->lexicon_count++] = all[i];
        }
    }
}

bool matcher_scan(struct sheet *sheet, const struct tile *tile, uint64_t spots,
                  const struct vocabulary *vocabulary, uint64_t *far_sighted, struct error *err)
{
    struct scan scan;
    scan.sheet = sheet;
    scan.tile = tile;
    scan.far_sighted = seam_spots(sheet, tile) & spots;
    choose_lexicons(&scan, vocabulary);

    uint64_t any_row = spots | spots >> 32;
    any_row |= any_row >> 16;
    uint64_t columns = columns_of(any_row | any_row >> 8);
    int left = __builtin_ctzll(columns);
    int top = __builtin_ctzll(spots) / PATCH_SIDE * SPOT_SIDE;
    int bottom = TILE_SIDE - __builtin_clzll(spots) / PATCH_SIDE * SPOT_SIDE;
    struct box box = {tile->at.x + left, tile->at.y + top,
                      TILE_SIDE - __builtin_clzll(columns) - left, bottom - top};
    figure_start(&scan.cells, tile->at.x - TILE_INSET, tile->at.y - TILE_INSET);
    sheet_read(sheet, box_grown(box_intersection(box, sheet->bounds), SPOT_SIDE), &scan.cells);
    figure_open(&scan.cells, TILE_INSET + top - SPOT_SIDE, TILE_INSET + bottom + SPOT_SIDE);

    if (scan.lexicon_count > 0 && !scan_spots(&scan, spots, err)) {
        return false;
    }
    *far_sighted = scan.far_sighted;
    return true;
}
