#include "recognizer/lexicon.h"

#include <assert.h>
#include <stdlib.h>

#include "base/macros.h"

enum { SMALL_SIDE = PATCH_SIDE - 2 * SHAPE_MARGIN, SLOTS_MIN = 64 };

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
    }
    lexicon->count = 0;
}

size_t lexicon_cost(const struct species *species)
{
    return (size_t)species->object.period * (size_t)__builtin_popcount(species->orientations);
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
    grown.slots = budget_alloc(lexicon->budget, grown.slot_count, sizeof *grown.slots, err);
    if (grown.slots == NULL) {
        return false;
    }
    for (size_t i = 0; i < lexicon->slot_count; i++) {
        if (lexicon->slots[i].key != 0) {
            *lexicon_slot(&grown, lexicon->slots[i].key) = lexicon->slots[i];
        }
    }
    budget_release(lexicon->slots);
    *lexicon = grown;
    return true;
}

/* What the shapes of one phase have in common. It lies with the top-left of its bounds at 0, 0. */
struct portrait {
    struct figure island; /* The one under which it is filed. */
    struct box island_bounds;
    bool compound;
    struct point probes[SHAPE_PROBES];
};

static int64_t distance(struct point a, struct point b)
{
    return MAX(llabs(a.x - b.x), llabs(a.y - b.y));
}

/* Probe the two cells of the other islands that are nearest to ours, and their last. */
static void choose_probes(struct portrait *portrait, const struct figure *others)
{
    struct box bounds = portrait->island_bounds;
    struct point middle = {bounds.x + bounds.width / 2, bounds.y + bounds.height / 2};
    int64_t nearest[2] = {INT64_MAX, INT64_MAX};
    for (int row = others->top; row < others->bottom; row++) {
        for (row_bits bits = others->rows[row]; bits != 0; bits &= bits - 1) {
            struct point cell = {others->x + row_first(bits), others->y + row};
            int64_t away = distance(cell, middle);
            if (away < nearest[0]) {
                portrait->probes[1] = nearest[0] == INT64_MAX ? cell : portrait->probes[0];
                portrait->probes[0] = cell;
                nearest[1] = nearest[0];
                nearest[0] = away;
            } else if (away < nearest[1]) {
                portrait->probes[1] = cell;
                nearest[1] = away;
            }
            portrait->probes[2] = cell;
        }
    }
}

static void portray(struct portrait *portrait, const struct object *object, int32_t phase)
{
    struct figure cells;
    struct figure rest;
    struct figure island;
    figure_of_structure(&cells, &(struct structure){.object = object, .phase = phase});
    figure_copy(&rest, &cells);
    figure_start(&portrait->island, cells.x, cells.y);
    int64_t largest = 0;
    for (int64_t left = object->phases[phase].population; left > largest;) {
        figure_island(&island, &rest, figure_first(&rest));
        figure_remove(&rest, &island);
        int64_t population = figure_population(&island);
        left -= population;
        if (population > largest) {
            largest = population;
            figure_copy(&portrait->island, &island);
        }
    }
    portrait->island_bounds = figure_bounds(&portrait->island);
    portrait->compound = largest < object->phases[phase].population;
    if (portrait->compound) {
        figure_remove(&cells, &portrait->island);
    }
    choose_probes(portrait, &cells);
}

/* The island's cells in the patch about the first of them, after a turn; and that cell. */
static uint64_t turned_key(const struct figure *island, unsigned orientation, struct point *anchor)
{
    uint64_t patch = 0;
    *anchor = (struct point){INT64_MAX, INT64_MAX};
    for (int pass = 0; pass < 2; pass++) {
        for (int row = island->top; row < island->bottom; row++) {
            for (row_bits bits = island->rows[row]; bits != 0; bits &= bits - 1) {
                struct point cell = point_oriented(
                    (struct point){island->x + row_first(bits), island->y + row}, orientation);
                if (cell.y < anchor->y || (cell.y == anchor->y && cell.x < anchor->x)) {
                    *anchor = cell;
                }
                uint64_t column = (uint64_t)(cell.x - anchor->x + KEY_ANCHOR_COLUMN);
                uint64_t down = (uint64_t)(cell.y - anchor->y);
                if (pass == 1 && column < PATCH_SIDE && down < PATCH_SIDE) {
                    patch |= UINT64_C(1) << (down * PATCH_SIDE + column);
                }
            }
        }
    }
    return patch_flood(1U << KEY_ANCHOR_COLUMN, patch);
}

static struct offset offset_from(struct point anchor, struct point to)
{
    return (struct offset){(int8_t)(to.x - anchor.x), (int8_t)(to.y - anchor.y)};
}

static void add_shape(struct lexicon *lexicon, const struct portrait *portrait,
                      const struct structure *pose)
{
    const struct bitmap *bitmap = &pose->object->phases[pose->phase].bitmap;
    struct box turned =
        box_oriented((struct box){0, 0, bitmap->width, bitmap->height}, pose->orientation);
    struct point anchor;
    uint64_t key = turned_key(&portrait->island, pose->orientation, &anchor);
    struct lexicon_slot *slot = lexicon_slot(lexicon, key);
    struct shape *shape = &lexicon->shapes[lexicon->count++];
    *shape = (struct shape){.object = pose->object,
                            .next = slot->first,
                            .phase = (uint16_t)pose->phase,
                            .orientation = pose->orientation,
                            .compound = portrait->compound,
                            .corner = offset_from(anchor, (struct point){turned.x, turned.y})};
    *slot = (struct lexicon_slot){key, (uint32_t)lexicon->count};
    for (size_t i = 0; i < SHAPE_PROBES; i++) {
        shape->probes[i] =
            offset_from(anchor, point_oriented(portrait->probes[i], pose->orientation));
    }
    if (MAX(turned.width, turned.height) <= SMALL_SIDE) {
        struct figure cells;
        figure_start(&cells, -SHAPE_MARGIN, -SHAPE_MARGIN);
        figure_draw(&cells, pose);
        shape->patch = patch_at(&cells, 0, 0);
    }
}

void lexicon_add(struct lexicon *lexicon, const struct species *species)
{
    assert(lexicon->count + lexicon_cost(species) <= lexicon->capacity);
    struct structure pose = {.object = &species->object};
    for (; pose.phase < species->object.period; pose.phase++) {
        struct portrait portrait;
        portray(&portrait, pose.object, pose.phase);
        for (unsigned rest = species->orientations; rest != 0; rest &= rest - 1) {
            pose.orientation = (uint8_t)__builtin_ctz(rest);
            add_shape(lexicon, &portrait, &pose);
        }
    }
}

bool lexicon_find(const struct lexicon *lexicon, const struct figure *figure,
                  struct structure *found)
{
    struct box bounds = figure_bounds(figure);
    struct figure cells;
    for (int row = figure->top; row < figure->bottom; row++) {
        row_bits anchors = lexicon_anchors(figure_row(figure, row - 1), figure->rows[row]);
        for (; anchors != 0; anchors &= anchors - 1) {
            int column = row_first(anchors);
            const struct shape *shape = lexicon_first(lexicon, lexicon_key(figure, column, row));
            for (; shape != NULL; shape = lexicon_next(lexicon, shape->next)) {
                struct structure placed = shape_at(shape, figure->x + column, figure->y + row);
                if (!box_equal(structure_box(&placed), bounds)) {
                    continue;
                }
                figure_of_structure(&cells, &placed);
                if (figure_same_shape(&cells, figure)) {
                    *found = placed;
                    return true;
                }
            }
        }
    }
    return false;
}
