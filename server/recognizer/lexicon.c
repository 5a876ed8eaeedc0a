#include "recognizer/lexicon.h"

#include <assert.h>
#include <stdlib.h>

#include "base/macros.h"

enum {
    SMALL_SIDE = PATCH_SIDE - 2 * SHAPE_MARGIN,
    SMALL_AREA = SMALL_SIDE * SMALL_SIDE,
    RARE_ENOUGH = 14,
    OBJECT_COMMONNESS = 4, /* An object is as common as other islands with this many cells fewer. */
    COMMON_MAX = 5,        /* The rarity of the islands that any reaction is full of. */
    SLOTS_MIN = 64
};

void lexicon_free(struct lexicon *lexicon)
{
    budget_release(lexicon->shapes);
    budget_release(lexicon->slots);
    *lexicon = (struct lexicon){.budget = lexicon->budget};
}

void lexicon_clear(struct lexicon *lexicon)
{
    for (size_t i = 0; i < lexicon->slot_count; i++) {
        lexicon->slots[i] = (struct lexicon_slot){0};
        lexicon->homes[i / 64] = 0;
    }
    lexicon->count = 0;
}

size_t lexicon_cost(const struct species *species)
{
    return (size_t)species->object.period * (size_t)__builtin_popcount(species->orientations);
}

static struct lexicon_slot *take_slot(struct lexicon *lexicon, uint64_t key)
{
    size_t home = lexicon_home(lexicon, key);
    struct lexicon_slot *slot = lexicon_slot(lexicon, key);
    lexicon->homes[home / 64] |= UINT64_C(1) << home % 64;
    slot->key = key;
    return slot;
}

bool lexicon_reserve(struct lexicon *lexicon, size_t shapes, struct error *err)
{
    size_t needed = lexicon->count + shapes;
    struct shape *room = budget_grow(lexicon->budget, lexicon->shapes, &lexicon->capacity, needed,
                                     sizeof *room, err);
    if (room == NULL) {
        return false;
    }
    lexicon->shapes = room;
    struct lexicon grown = *lexicon;
    while (grown.slot_count < needed + needed / 2 + 1) {
        grown.slot_count = MAX(2 * grown.slot_count, SLOTS_MIN);
    }
    if (grown.slot_count == lexicon->slot_count) {
        return true;
    }
    grown.slots = budget_alloc(lexicon->budget, grown.slot_count / 64,
                               64 * sizeof *grown.slots + sizeof *grown.homes, err);
    if (grown.slots == NULL) {
        return false;
    }
    grown.homes = (uint64_t *)(grown.slots + grown.slot_count);
    for (size_t i = 0; i < lexicon->slot_count; i++) {
        if (lexicon->slots[i].key != 0) {
            *take_slot(&grown, lexicon->slots[i].key) = lexicon->slots[i];
        }
    }
    budget_release(lexicon->slots);
    *lexicon = grown;
    return true;
}

/* What the shapes of one phase have in common. It lies with the top-left of its bounds at 0, 0. */
struct portrait {
    struct figure island;     /* The one under which it is filed. */
    struct figure transposed; /* The same with x and y swapped. */
    bool compound, is_common;
    struct point probes[SHAPE_PROBES];
};

/* Probe the two cells of `others` that are nearest to the island, and their last. */
static void choose_probes(struct portrait *portrait, const struct figure *others)
{
    struct box bounds = figure_bounds(&portrait->island);
    struct point middle = {bounds.x + bounds.width / 2, bounds.y + bounds.height / 2};
    int64_t nearest[2] = {INT64_MAX, INT64_MAX};
    for (int row = others->top; row < others->bottom; row++) {
        int64_t y = others->y + row;
        row_bits bits = llabs(y - middle.y) < nearest[1] ? others->rows[row] : 0;
        for (; bits != 0; bits &= bits - 1) {
            struct point cell = {others->x + row_first(bits), y};
            int64_t away = MAX(llabs(cell.x - middle.x), llabs(y - middle.y));
            if (away < nearest[0]) {
                portrait->probes[1] = nearest[0] == INT64_MAX ? cell : portrait->probes[0];
                portrait->probes[0] = cell;
                nearest[1] = nearest[0];
                nearest[0] = away;
            } else if (away < nearest[1]) {
                portrait->probes[1] = cell;
                nearest[1] = away;
            }
        }
    }
    portrait->probes[2] = (struct point){others->x + row_last(others->rows[others->bottom - 1]),
                                         others->y + others->bottom - 1};
}

/* How seldom boards should show the island: larger ones are rarer, but ash is everywhere. */
static int64_t rarity(const struct lexicon *lexicon, const struct figure *island,
                      int64_t population)
{
    if (population > SMALL_AREA) {
        return population;
    }
    uint64_t key =
        lexicon_key(lexicon_glimpse(island, row_first(island->rows[island->top]), island->top));
    return lexicon_slot(lexicon, key)->is_object ? population - OBJECT_COMMONNESS : population;
}

static void portray(struct portrait *portrait, const struct lexicon *lexicon,
                    const struct object *object, int32_t phase)
{
    struct figure cells;
    struct figure rest;
    struct figure island;
    figure_of_structure(&cells, &(struct structure){.object = object, .phase = phase});
    figure_copy(&rest, &cells);
    figure_start(&portrait->island, cells.x, cells.y);
    int64_t rarest = INT64_MIN;
    for (int64_t left = object->phases[phase].population;
         left > MAX(rarest, 0) && rarest < RARE_ENOUGH;) {
        figure_island(&island, &rest, figure_first(&rest));
        figure_remove(&rest, &island);
        int64_t population = figure_population(&island);
        left -= population;
        int64_t score = population > rarest ? rarity(lexicon, &island, population) : rarest;
        if (score > rarest) {
            rarest = score;
            figure_copy(&portrait->island, &island);
        }
    }
    portrait->is_common = rarest <= COMMON_MAX;
    figure_transpose(&portrait->transposed, &portrait->island);
    portrait->compound = !figure_contains(&portrait->island, &cells);
    if (portrait->compound) {
        figure_remove(&cells, &portrait->island);
    }
    choose_probes(portrait, &cells);
}

/* The key of the island after a turn, and its anchor. */
static uint64_t turned_key(const struct portrait *portrait, unsigned orientation,
                           struct point *anchor)
{
    const struct figure *island =
        orientation & ORIENT_SWAP ? &portrait->transposed : &portrait->island;
    bool flip_x = orientation & ORIENT_FLIP_X;
    bool flip_y = orientation & ORIENT_FLIP_Y;
    int row = flip_y ? island->bottom - 1 : island->top;
    int column = flip_x ? row_last(island->rows[row]) : row_first(island->rows[row]);
    *anchor = point_oriented((struct point){island->x + column, island->y + row},
                             orientation & ~(unsigned)ORIENT_SWAP);
    uint64_t patch =
        patch_at(island, column - (flip_x ? PATCH_SIDE - 1 - KEY_ANCHOR_COLUMN : KEY_ANCHOR_COLUMN),
                 flip_y ? row - (PATCH_SIDE - 1) : row);
    patch = flip_y ? __builtin_bswap64(patch) : patch;
    return lexicon_key(flip_x ? patch_mirrored(patch) : patch);
}

static struct offset offset_from(struct point anchor, struct point to)
{
    return (struct offset){(int8_t)(to.x - anchor.x), (int8_t)(to.y - anchor.y)};
}

static void file_last_shape(struct lexicon *lexicon, uint64_t key)
{
    struct lexicon_slot *slot = take_slot(lexicon, key);
    struct shape *shape = &lexicon->shapes[lexicon->count - 1];
    slot->is_object |= !shape->compound;
    uint32_t *link = &slot->first;
    while (*link != 0) {
        struct shape *first = &lexicon->shapes[*link - 1];
        if (first->probes[0].x == shape->probes[0].x && first->probes[0].y == shape->probes[0].y) {
            shape->next_alike = first->next_alike;
            link = &first->next_alike;
            break;
        }
        link = &first->next_group;
    }
    *link = (uint32_t)lexicon->count;
}

static void add_shape(struct lexicon *lexicon, const struct portrait *portrait,
                      const struct structure *pose)
{
    const struct bitmap *bitmap = &pose->object->phases[pose->phase].bitmap;
    struct box turned =
        box_oriented((struct box){0, 0, bitmap->width, bitmap->height}, pose->orientation);
    struct point anchor;
    uint64_t key = turned_key(portrait, pose->orientation, &anchor);
    struct shape *shape = &lexicon->shapes[lexicon->count++];
    *shape = (struct shape){.object = pose->object,
                            .glimpse = key,
                            .phase = (uint16_t)pose->phase,
                            .orientation = pose->orientation,
                            .compound = portrait->compound,
                            .corner = offset_from(anchor, (struct point){turned.x, turned.y})};
    for (size_t i = 0; i < SHAPE_PROBES; i++) {
        shape->probes[i] =
            offset_from(anchor, point_oriented(portrait->probes[i], pose->orientation));
    }
    struct figure cells;
    if (portrait->compound && portrait->is_common) {
        figure_start(&cells, -shape->corner.x - KEY_ANCHOR_COLUMN, -shape->corner.y);
        figure_draw(&cells, pose);
        shape->glimpse = lexicon_glimpse(&cells, KEY_ANCHOR_COLUMN, 0);
    }
    if (MAX(turned.width, turned.height) <= SMALL_SIDE) {
        figure_start(&cells, -SHAPE_MARGIN, -SHAPE_MARGIN);
        figure_draw(&cells, pose);
        shape->patch = patch_at(&cells, 0, 0);
    }
    file_last_shape(lexicon, key);
}

void lexicon_add(struct lexicon *lexicon, const struct species *species)
{
    assert(lexicon->count + lexicon_cost(species) <= lexicon->capacity);
    struct structure pose = {.object = &species->object};
    struct portrait portrait = {0};
    for (; pose.phase < species->object.period; pose.phase++) {
        portray(&portrait, lexicon, pose.object, pose.phase);
        for (unsigned rest = species->orientations; rest != 0; rest &= rest - 1) {
            pose.orientation = (uint8_t)__builtin_ctz(rest);
            add_shape(lexicon, &portrait, &pose);
        }
    }
}

/* Copy a chain of shapes to the end of `packed`, and return the new link to it. */
static uint32_t pack_chain(struct lexicon *packed, const struct lexicon *lexicon, uint32_t link,
                           bool of_groups)
{
    uint32_t first = link == 0 ? 0 : (uint32_t)packed->count + 1;
    while (link != 0) {
        struct shape *shape = &packed->shapes[packed->count++];
        *shape = lexicon->shapes[link - 1];
        uint32_t *next = of_groups ? &shape->next_group : &shape->next_alike;
        link = *next;
        *next = link == 0 ? 0 : (uint32_t)packed->count + 1;
    }
    return first;
}

bool lexicon_pack(struct lexicon *lexicon, struct error *err)
{
    struct lexicon packed = *lexicon;
    packed.count = 0;
    packed.capacity = lexicon->count;
    packed.shapes = budget_resize(packed.budget, NULL, packed.capacity, sizeof *packed.shapes, err);
    if (packed.shapes == NULL) {
        return false;
    }
    for (size_t i = 0; i < packed.slot_count; i++) {
        size_t group = packed.count;
        packed.slots[i].first = pack_chain(&packed, lexicon, packed.slots[i].first, true);
        for (size_t end = packed.count; group < end; group++) {
            uint32_t *alike = &packed.shapes[group].next_alike;
            *alike = pack_chain(&packed, lexicon, *alike, false);
        }
    }
    budget_release(lexicon->shapes);
    *lexicon = packed;
    return true;
}

/* Whether one of a group of shapes, anchored at `anchor`, is the figure. */
static bool find_in_group(const struct lexicon *lexicon, const struct shape *shape,
                          struct point anchor, const struct figure *figure, struct structure *found)
{
    if (!figure_has(figure, anchor.x + shape->probes[0].x, anchor.y + shape->probes[0].y)) {
        return false;
    }
    struct box bounds = figure_bounds(figure);
    struct figure cells;
    for (; shape != NULL; shape = lexicon_next(lexicon, shape->next_alike)) {
        struct structure placed = shape_at(shape, anchor.x, anchor.y);
        if (box_equal(structure_box(&placed), bounds)) {
            figure_of_structure(&cells, &placed);
            if (figure_same_shape(&cells, figure)) {
                *found = placed;
                return true;
            }
        }
    }
    return false;
}

bool lexicon_find(const struct lexicon *lexicon, const struct figure *figure,
                  struct structure *found)
{
    for (int row = figure->top; row < figure->bottom; row++) {
        row_bits anchors = lexicon_anchors(figure_row(figure, row - 1), figure->rows[row]);
        for (; anchors != 0; anchors &= anchors - 1) {
            int column = row_first(anchors);
            struct point anchor = {figure->x + column, figure->y + row};
            uint64_t key = lexicon_key(lexicon_glimpse(figure, column, row));
            const struct shape *group = lexicon_first(lexicon, key);
            for (; group != NULL; group = lexicon_next(lexicon, group->next_group)) {
                if (find_in_group(lexicon, group, anchor, figure, found)) {
                    return true;
                }
            }
        }
    }
    return false;
}
