/* The surface that a board lies on: Golly's bounded grids, cell for cell, or the endless plane. */
#ifndef LIFED_GRID_H
#define LIFED_GRID_H

#include <stdbool.h>
#include <stdint.h>

#include "lifed/geometry.h"

enum topology {
    TOPOLOGY_UNBOUNDED,
    TOPOLOGY_PLANE,
    TOPOLOGY_TORUS,
    TOPOLOGY_KLEIN,
    TOPOLOGY_CROSS,
    TOPOLOGY_SPHERE,
};

/* All zero is the unbounded plane. */
struct grid {
    enum topology topology;
    int64_t width, height;
    int64_t shift_x, shift_y; /* What follows the width and the height in `T30+5,20`. */
    bool twist_x, twist_y;    /* Which of them has the `*` in `K30*,20`. */
};

/* The cells of the grid: its top-left is (-width/2, -height/2). BOX_EVERYWHERE if unbounded. */
struct box grid_box(const struct grid *grid);

bool grid_equal(const struct grid *a, const struct grid *b);

/* Whether this is a torus without a shift, on which edits wrap. */
bool grid_is_plain_torus(const struct grid *grid);

/* Move `*cell`, which is in the grid or in the ring of cells just outside it, to the cell of the
 * grid that it stands for. False if it is always dead. */
bool grid_resolve(const struct grid *grid, struct point *cell);

/* "plane", "torus", "klein", "cross" or "sphere"; NULL if unbounded. */
const char *grid_topology_name(const struct grid *grid);

#endif
