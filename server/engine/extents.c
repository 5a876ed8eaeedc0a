#include "engine/extents.h"

void extents_free(struct extents *extents)
{
    budget_release(extents->nodes);
    *extents = (struct extents){0};
}

bool extents_reserve(struct extents *extents, size_t count, struct budget *budget,
                     struct error *err)
{
    if (count <= extents->capacity) {
        return true;
    }
    size_t capacity = 1;
    while (capacity < count) {
        capacity *= 2;
    }
    struct extent *nodes = budget_alloc(budget, 2 * capacity, sizeof *nodes, err);
    if (nodes == NULL) {
        return false;
    }
    for (size_t part = 0; part < capacity; part++) {
        nodes[capacity + part] =
            part < extents->capacity ? extents_get(extents, part) : EXTENT_EMPTY;
    }
    for (size_t node = capacity - 1; node > 0; node--) {
        nodes[node] = extent_union(nodes[2 * node], nodes[2 * node + 1]);
    }
    budget_release(extents->nodes);
    *extents = (struct extents){nodes, capacity};
    return true;
}

static bool extent_equal(struct extent a, struct extent b)
{
    return ((a.left ^ b.left) | (a.top ^ b.top) | (a.right ^ b.right) | (a.bottom ^ b.bottom)) == 0;
}

void extents_set(struct extents *extents, size_t part, struct extent extent)
{
    struct extent *nodes = extents->nodes;
    for (size_t node = extents->capacity + part; node > 0 && !extent_equal(nodes[node], extent);
         node /= 2) {
        nodes[node] = extent;
        extent = extent_union(extent, nodes[node ^ 1]);
    }
}
