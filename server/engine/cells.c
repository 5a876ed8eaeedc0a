#include "lifed/cells.h"

#include <inttypes.h>
#include <string.h>

#include "engine/cells_layout.h"
#include "engine/memo.h"

bool cells_refuse_coordinates(struct error *err)
{
    return FAIL(err, ERR_COORDINATE_LIMIT,
                "cells would lie past the edge of the plane, %" PRId64 " from its centre",
                COORDINATE_MAX);
}

struct cells *cells_ref(struct cells *cells)
{
    atomic_fetch_add(&cells->references, 1);
    return cells;
}

void cells_unref(struct cells *cells)
{
    while (cells != NULL && atomic_fetch_sub(&cells->references, 1) == 1) {
        struct cells *lender = cells->lender;
        budget_release(cells);
        cells = lender;
    }
}

cell_count cells_population(const struct cells *cells)
{
    return quadtree_summary(&cells->tree).population;
}

struct box cells_bounds(const struct cells *cells)
{
    return quadtree_summary(&cells->tree).bounds;
}

size_t cells_bytes(const struct cells *cells)
{
    return cells->bytes;
}

uint64_t cells_leaf_count(const struct cells *cells)
{
    return quadtree_summary(&cells->tree).leaves;
}

void cells_read(const struct cells *cells, struct bitmap *bitmap)
{
    quadtree_read(&cells->tree, bitmap);
}

bool cells_each_block(const struct cells *cells, struct box box, block_visitor *visit,
                      void *context, struct error *err)
{
    return quadtree_each_block(&cells->tree, box, visit, context, err);
}

struct square cells_plant(const struct cells *cells, struct forest *forest)
{
    struct square root = cells->tree.root;
    uint32_t last = root.id;
    root.id = 0;
    uint32_t *ids = budget_alloc(forest->budget, (size_t)last + 1, sizeof *ids, &forest->failure);
    for (uint32_t i = 1; ids != NULL && i <= last && !forest_failed(forest); i++) {
        const union slot *slot = &cells->tree.slots[i];
        if (cells->levels[i] == LEAF_LEVEL) {
            ids[i] = forest_leaf(forest, &slot->leaf);
        } else {
            const uint32_t *old = slot->node.quarters;
            uint32_t quarters[] = {ids[old[NW]], ids[old[NE]], ids[old[SW]], ids[old[SE]]};
            ids[i] = forest_node(forest, cells->levels[i], quarters);
        }
    }
    if (ids != NULL) {
        root.id = ids[last];
    }
    budget_release(ids);
    return root;
}

/* The squares of one tree, numbered from 1 with quarters before their nodes. */
struct harvest {
    const struct forest *forest;
    struct memo numbers;
    struct pick {
        uint32_t id;
        uint32_t quarters[QUARTERS];
    } * picks;
    size_t count, capacity;
    size_t summary_count;
};

/* NOLINTNEXTLINE(misc-no-recursion): one call deep for each level of the tree. */
static bool pick(struct harvest *harvest, uint32_t id, uint32_t *number, struct error *err)
{
    uint32_t key[4] = {id};
    *number = 0;
    if (id == 0 || memo_get(&harvest->numbers, key, number)) {
        return true;
    }
    struct pick picked = {.id = id};
    unsigned level = harvest->forest->levels[id] & LEVEL_MASK;
    for (unsigned q = 0; level > LEAF_LEVEL && q < QUARTERS; q++) {
        if (!pick(harvest, harvest->forest->slots[id].node.quarters[q], &picked.quarters[q], err)) {
            return false;
        }
    }
    struct pick *picks = budget_grow(harvest->numbers.budget, harvest->picks, &harvest->capacity,
                                     harvest->count + 1, sizeof *picks, err);
    if (picks == NULL) {
        return false;
    }
    harvest->picks = picks;
    picks[harvest->count++] = picked;
    harvest->summary_count += level >= SUMMARY_LEVEL;
    *number = (uint32_t)harvest->count;
    return memo_put(&harvest->numbers, key, *number, err);
}

static struct cells *pack(const struct harvest *harvest, struct square root, struct budget *budget,
                          struct error *err)
{
    const struct forest *forest = harvest->forest;
    size_t slot_count = harvest->count + 1;
    size_t bytes = sizeof(struct cells) + harvest->summary_count * sizeof(struct summary) +
                   slot_count * (sizeof(union slot) + 1);
    struct cells *cells = budget_alloc(budget, 1, bytes, err);
    if (cells == NULL) {
        return NULL;
    }
    struct summary *summaries = (void *)(cells + 1);
    union slot *slots = (void *)(summaries + harvest->summary_count);
    uint8_t *levels = (void *)(slots + slot_count);
    uint32_t summary_count = 0;
    for (size_t i = 1; i < slot_count; i++) {
        const struct pick *picked = &harvest->picks[i - 1];
        const union slot *slot = &forest->slots[picked->id];
        levels[i] = forest->levels[picked->id] & LEVEL_MASK;
        if (levels[i] == LEAF_LEVEL) {
            slots[i] = *slot;
            continue;
        }
        memcpy(slots[i].node.quarters, picked->quarters, sizeof picked->quarters);
        if (levels[i] >= SUMMARY_LEVEL) {
            summaries[summary_count] = forest->summaries[slot->node.summary];
            slots[i].node.summary = summary_count++;
        }
    }
    cells->tree = (struct quadtree){slots, summaries, root};
    cells->levels = levels;
    cells->bytes = bytes;
    atomic_init(&cells->references, 1);
    return cells;
}

struct cells *cells_harvest(struct forest *forest, struct square root, struct budget *budget,
                            struct error *err)
{
    struct quadtree tree = forest_view(forest, root);
    struct box bounds = quadtree_summary(&tree).bounds;
    if (!box_contains(BOX_EVERYWHERE, bounds)) {
        (void)cells_refuse_coordinates(err);
        return NULL;
    }
    struct square tight = {.level = LEAF_LEVEL};
    if (tree.root.id != 0) {
        tight = forest_place(forest, root, square_around((struct point){root.x, root.y}, bounds));
        (void)forest_view(forest, tight);
    }
    struct harvest harvest = {.forest = forest, .numbers.budget = budget};
    struct cells *cells = NULL;
    if (forest_ok(forest, err) && pick(&harvest, tight.id, &tight.id, err)) {
        memo_free(&harvest.numbers);
        cells = pack(&harvest, tight, budget, err);
    }
    memo_free(&harvest.numbers);
    budget_release(harvest.picks);
    return cells;
}

static bool can_move(int64_t start, int64_t length, int64_t by)
{
    return by >= -COORDINATE_MAX - start && by <= COORDINATE_MAX - (start + length - 1);
}

struct cells *cells_moved(struct cells *cells, int64_t dx, int64_t dy, struct budget *budget,
                          struct error *err)
{
    struct box bounds = cells_bounds(cells);
    if (box_is_empty(bounds) || (dx == 0 && dy == 0)) {
        return cells_ref(cells);
    }
    if (!can_move(bounds.x, bounds.width, dx) || !can_move(bounds.y, bounds.height, dy)) {
        (void)cells_refuse_coordinates(err);
        return NULL;
    }
    struct cells *moved = budget_alloc(budget, 1, sizeof *moved, err);
    if (moved == NULL) {
        return NULL;
    }
    moved->tree = cells->tree;
    moved->tree.root.x += dx;
    moved->tree.root.y += dy;
    moved->levels = cells->levels;
    moved->lender = cells_ref(cells->lender != NULL ? cells->lender : cells);
    moved->bytes = sizeof *moved + moved->lender->bytes;
    atomic_init(&moved->references, 1);
    return moved;
}

struct cells *cells_oriented(struct cells *cells, unsigned orientation, struct budget *budget,
                             struct error *err)
{
    struct box before = cells_bounds(cells);
    if (orientation == 0 || box_is_empty(before)) {
        return cells_ref(cells);
    }
    struct forest forest;
    if (!forest_init(&forest, 2 * (size_t)cells->tree.root.id, budget, err)) {
        return NULL;
    }
    struct square root = forest_orient(&forest, cells_plant(cells, &forest), orientation);
    struct box after = box_oriented(before, orientation);
    root.x += before.x - after.x;
    root.y += before.y - after.y;
    struct cells *oriented = cells_harvest(&forest, root, budget, err);
    forest_free(&forest);
    return oriented;
}

struct cells *cells_cropped(struct cells *cells, struct box box, struct budget *budget,
                            struct error *err)
{
    if (box_contains(box, cells_bounds(cells))) {
        return cells_ref(cells);
    }
    struct forest forest;
    if (!forest_init(&forest, cells->tree.root.id, budget, err)) {
        return NULL;
    }
    struct square root = cells_plant(cells, &forest);
    root.id =
        forest_combine(&forest, root.level, root.id, forest_box(&forest, root, box), COMBINE_AND);
    struct cells *cropped = cells_harvest(&forest, root, budget, err);
    forest_free(&forest);
    return cropped;
}
