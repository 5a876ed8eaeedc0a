/* Places on a board: x grows right and y down. */
#ifndef LIFED_GEOMETRY_H
#define LIFED_GEOMETRY_H

#include <stdbool.h>
#include <stdint.h>

/* Coordinates and generations lie within plus or minus this, so that JSON carries them exactly. */
#define COORDINATE_MAX INT64_C(9007199254740991)
#define GENERATION_MAX COORDINATE_MAX

/* A number of cells. The plane holds 2^108. */
__extension__ typedef unsigned __int128 cell_count;

struct point {
    int64_t x, y;
};

/* Empty if a side is 0. */
struct box {
    int64_t x, y, width, height;
};

#define BOX_EVERYWHERE \
    ((struct box){-COORDINATE_MAX, -COORDINATE_MAX, 2 * COORDINATE_MAX + 1, 2 * COORDINATE_MAX + 1})

bool box_is_empty(struct box box);
bool box_equal(struct box a, struct box b);
bool box_has(struct box box, int64_t x, int64_t y);
/* Whether every cell of `inner` is in `outer`. True if `inner` is empty. */
bool box_contains(struct box outer, struct box inner);
bool box_overlaps(struct box a, struct box b);
/* All zero if they do not overlap. */
struct box box_intersection(struct box a, struct box b);
/* The smallest box that holds both. An empty box adds nothing. */
struct box box_union(struct box a, struct box b);
/* The box with `margin` more cells on each side. */
struct box box_grown(struct box box, int64_t margin);
cell_count box_area(struct box box);

/* An orientation is a number below 8: first swap x and y if ORIENT_SWAP is set, then negate
 * those that the other bits name. A quarter turn clockwise is ORIENT_SWAP | ORIENT_FLIP_X. */
enum { ORIENT_FLIP_X = 1, ORIENT_FLIP_Y = 2, ORIENT_SWAP = 4, ORIENTATIONS = 8 };

struct point point_oriented(struct point point, unsigned orientation);
/* The box of the oriented cells of `box`. */
struct box box_oriented(struct box box, unsigned orientation);
/* The orientation that does `first` and then `second`. */
unsigned orientation_then(unsigned first, unsigned second);

/* Division that rounds down, and its remainder. `divisor` is positive. */
static inline int64_t floor_mod(int64_t number, int64_t divisor)
{
    int64_t rest = number % divisor;
    return rest < 0 ? rest + divisor : rest;
}

static inline int64_t floor_div(int64_t number, int64_t divisor)
{
    return (number - floor_mod(number, divisor)) / divisor;
}

#endif
