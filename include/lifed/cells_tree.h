/* A set of cells as a macrocell file has it: a list of squares, numbered from 1, in which each
 * is an 8x8 leaf or names four earlier squares of half its side. Nothing here expands the set.
 *
 * A square of level n has a side of 2^n. Bit 8 * row + column of a leaf is its cell. Quarters come
 * in the order NW, NE, SW, SE, and the number 0 is an empty one. The last square is the root. */
#ifndef LIFED_CELLS_TREE_H
#define LIFED_CELLS_TREE_H

#include <stdbool.h>
#include <stdint.h>

#include "lifed/budget.h"
#include "lifed/cells.h"
#include "lifed/error.h"
#include "lifed/geometry.h"

enum { CELLS_TREE_LEAF_LEVEL = 3, CELLS_TREE_MAX_LEVEL = 62 };

/* Where a macrocell file has the top-left cell of its root's south-east quarter. */
#define MACROCELL_CENTRE ((struct point){0, 1})

/* Collects squares. After a failed call it can only be freed. One owner at a time. */
struct cells_tree;

struct cells_tree *cells_tree_new(struct budget *budget, struct error *err);
/* NULL is allowed. */
void cells_tree_free(struct cells_tree *tree);
bool cells_tree_add_leaf(struct cells_tree *tree, uint64_t bits, struct error *err);
/* Errors: ERR_BAD_PATTERN (a level below 4, or a quarter that is not an earlier square of the
 * level below), ERR_COORDINATE_LIMIT (a level above CELLS_TREE_MAX_LEVEL). */
bool cells_tree_add_node(struct cells_tree *tree, uint64_t level, const uint64_t quarters[4],
                         struct error *err);
/* Make the set, with the top-left cell of the root's south-east quarter at `centre`, which is in
 * BOX_EVERYWHERE. With no squares the set is empty. The tree must still be freed. */
struct cells *cells_tree_finish(struct cells_tree *tree, struct point centre, struct error *err);

struct cells_tree_visitor {
    void (*leaf)(void *context, uint64_t bits);
    void (*node)(void *context, unsigned level, const uint64_t quarters[4]);
    void *context;
};

/* Give each distinct square that has live cells once, in the order of their numbers. The root is a
 * node centred on MACROCELL_CENTRE; an empty set has no squares. `budget` lends working memory. */
bool cells_tree_walk(const struct cells *cells, const struct cells_tree_visitor *visitor,
                     struct budget *budget, struct error *err);

#endif
