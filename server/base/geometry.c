#include "lifed/geometry.h"

#include "base/macros.h"

bool box_is_empty(struct box box)
{
    return box.width <= 0 || box.height <= 0;
}

bool box_equal(struct box a, struct box b)
{
    return a.x == b.x && a.y == b.y && a.width == b.width && a.height == b.height;
}

bool box_has(struct box box, int64_t x, int64_t y)
{
    return x >= box.x && y >= box.y && x < box.x + box.width && y < box.y + box.height;
}

bool box_contains(struct box outer, struct box inner)
{
    return box_is_empty(inner) || box_equal(box_intersection(outer, inner), inner);
}

bool box_overlaps(struct box a, struct box b)
{
    return !box_is_empty(box_intersection(a, b));
}

struct box box_intersection(struct box a, struct box b)
{
    struct box both = {.x = MAX(a.x, b.x), .y = MAX(a.y, b.y)};
    both.width = MIN(a.x + a.width, b.x + b.width) - both.x;
    both.height = MIN(a.y + a.height, b.y + b.height) - both.y;
    return box_is_empty(both) ? (struct box){0} : both;
}

struct box box_union(struct box a, struct box b)
{
    if (box_is_empty(a) || box_is_empty(b)) {
        return box_is_empty(a) ? b : a;
    }
    struct box either = {.x = MIN(a.x, b.x), .y = MIN(a.y, b.y)};
    either.width = MAX(a.x + a.width, b.x + b.width) - either.x;
    either.height = MAX(a.y + a.height, b.y + b.height) - either.y;
    return either;
}

struct box box_grown(struct box box, int64_t margin)
{
    return (struct box){box.x - margin, box.y - margin, box.width + 2 * margin,
                        box.height + 2 * margin};
}

cell_count box_area(struct box box)
{
    return box_is_empty(box) ? 0 : (cell_count)box.width * (cell_count)box.height;
}

struct point point_oriented(struct point point, unsigned orientation)
{
    if (orientation & ORIENT_SWAP) {
        point = (struct point){point.y, point.x};
    }
    return (struct point){orientation & ORIENT_FLIP_X ? -point.x : point.x,
                          orientation & ORIENT_FLIP_Y ? -point.y : point.y};
}

struct box box_oriented(struct box box, unsigned orientation)
{
    if (orientation & ORIENT_SWAP) {
        box = (struct box){box.y, box.x, box.height, box.width};
    }
    if (orientation & ORIENT_FLIP_X) {
        box.x = 1 - box.x - box.width;
    }
    if (orientation & ORIENT_FLIP_Y) {
        box.y = 1 - box.y - box.height;
    }
    return box;
}

unsigned orientation_then(unsigned first, unsigned second)
{
    if (second & ORIENT_SWAP) { /* The swap exchanges the flips that came before it. */
        first = (first & ORIENT_SWAP) | (first & ORIENT_FLIP_X) << 1 | (first & ORIENT_FLIP_Y) >> 1;
    }
    return first ^ second;
}
