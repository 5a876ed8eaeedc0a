/* Where quadtrees are made: a growing array of squares in which no two are equal.
 *
 * The index is a table with linear probes, at most half full. The low bits of an entry are an id;
 * the rest say whether it is a leaf and repeat some of its hash, so that a probe seldom visits a
 * slot in vain.
 *
 * Failure is sticky, as in a buffer: once an allocation has failed, calls soon return meaningless
 * ids, and the caller asks forest_ok() at its end. Any call that makes squares may move the
 * arrays. Not thread-safe. */
#ifndef LIFED_ENGINE_FOREST_H
#define LIFED_ENGINE_FOREST_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "engine/quadtree.h"
#include "lifed/budget.h"
#include "lifed/error.h"

struct forest {
    union slot *slots;
    uint8_t *levels;
    uint32_t count, capacity; /* Slot 0 counts. */
    uint32_t *index;
    uint32_t index_mask;
    struct summary *summaries;
    size_t summary_count, summary_capacity;
    struct budget *budget;
    struct error failure;
};

/* On failure there is nothing to free. */
bool forest_init(struct forest *forest, size_t capacity, struct budget *budget, struct error *err);

void forest_free(struct forest *forest);

/* Make room for `capacity` squares in all, which is no less than there are. */
bool forest_resize(struct forest *forest, size_t capacity, struct error *err);

static inline bool forest_failed(const struct forest *forest)
{
    return forest->failure.code != ERR_NONE;
}

/* Whether every call since the last check succeeded. If not, fill `err`. Either way the squares
 * made before the failure are sound, and the forest can be used again. */
bool forest_ok(struct forest *forest, struct error *err);

/* The id of the square with these cells, or these quarters. Neither may point into the forest. */
uint32_t forest_leaf(struct forest *forest, const union leaf *leaf);
uint32_t forest_node(struct forest *forest, unsigned level, const uint32_t quarters[QUARTERS]);

/* Give summaries to `root` and its nodes. Return a view that lasts until squares are next made, or
 * an empty one on failure. */
struct quadtree forest_view(struct forest *forest, struct square root);

/* The calls below (forest_edit.c) take a time that follows the number of distinct squares. */

/* The square that has the cells of `source` which lie in `frame`, whatever their alignment. */
struct square forest_place(struct forest *forest, struct square source, struct square frame);

enum combination { COMBINE_OR, COMBINE_AND, COMBINE_AND_NOT, COMBINE_XOR };

/* Combine two squares of one level, cell by cell. */
uint32_t forest_combine(struct forest *forest, unsigned level, uint32_t a, uint32_t b,
                        enum combination how);

/* The square at `frame` whose live cells are those in `box`. */
uint32_t forest_box(struct forest *forest, struct square frame, struct box box);

/* The cells of `source` in one of the eight orientations, turned about (0, 0). */
struct square forest_orient(struct forest *forest, struct square source, unsigned orientation);

#endif
