#include "lifed/grid.h"

#include <stddef.h>

struct box grid_box(const struct grid *grid)
{
    if (grid->topology == TOPOLOGY_UNBOUNDED) {
        return BOX_EVERYWHERE;
    }
    return (struct box){-(grid->width / 2), -(grid->height / 2), grid->width, grid->height};
}

bool grid_equal(const struct grid *a, const struct grid *b)
{
    return a->topology == b->topology && a->width == b->width && a->height == b->height &&
           a->shift_x == b->shift_x && a->shift_y == b->shift_y && a->twist_x == b->twist_x &&
           a->twist_y == b->twist_y;
}

bool grid_is_plain_torus(const struct grid *grid)
{
    return grid->topology == TOPOLOGY_TORUS && grid->shift_x == 0 && grid->shift_y == 0;
}

/* Where a cell comes out along an edge of `length` cells that it has crossed: `crossing` is -1 for
 * the top or left edge, 1 for the opposite one and 0 for neither. */
static int64_t along_edge(int64_t place, int64_t length, int crossing, bool twist, int64_t shift)
{
    if (crossing != 0) {
        place = twist ? length - 1 - place - shift : place + crossing * shift;
    }
    return floor_mod(place, length);
}

/* As grid_resolve(), for a cell outside a grid with joined edges, counted from its top-left. */
static struct point joined_cell(const struct grid *grid, struct point cell)
{
    int crossing_x = (cell.x >= grid->width) - (cell.x < 0);
    int crossing_y = (cell.y >= grid->height) - (cell.y < 0);
    struct point nearest = {cell.x - crossing_x, cell.y - crossing_y};
    bool cross = grid->topology == TOPOLOGY_CROSS;
    bool sphere = grid->topology == TOPOLOGY_SPHERE;
    if ((cross || sphere) && crossing_x != 0 && crossing_y != 0) {
        return nearest; /* A corner of these surfaces is its own neighbour. */
    }
    if (sphere) {
        return (struct point){nearest.y, nearest.x};
    }
    return (struct point){
        along_edge(cell.x, grid->width, crossing_y, cross || grid->twist_x, grid->shift_x),
        along_edge(cell.y, grid->height, crossing_x, cross || grid->twist_y, grid->shift_y),
    };
}

bool grid_resolve(const struct grid *grid, struct point *cell)
{
    struct box box = grid_box(grid);
    if (box_has(box, cell->x, cell->y)) {
        return true;
    }
    if (grid->topology == TOPOLOGY_UNBOUNDED || grid->topology == TOPOLOGY_PLANE) {
        return false;
    }
    struct point joined = joined_cell(grid, (struct point){cell->x - box.x, cell->y - box.y});
    *cell = (struct point){joined.x + box.x, joined.y + box.y};
    return true;
}

const char *grid_topology_name(const struct grid *grid)
{
    static const char *const names[] = {
        [TOPOLOGY_UNBOUNDED] = NULL, [TOPOLOGY_PLANE] = "plane", [TOPOLOGY_TORUS] = "torus",
        [TOPOLOGY_KLEIN] = "klein",  [TOPOLOGY_CROSS] = "cross", [TOPOLOGY_SPHERE] = "sphere",
    };
    return names[grid->topology];
}
