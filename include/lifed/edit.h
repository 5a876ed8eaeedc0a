/* One change to a board's cells, as the journal keeps it: cells or a seed, never a library id. */
#ifndef LIFED_EDIT_H
#define LIFED_EDIT_H

#include <stddef.h>
#include <stdint.h>

#include "lifed/cells.h"
#include "lifed/geometry.h"

/* These numbers are stored. */
enum edit_op {
    EDIT_SET = 0,       /* `cells` */
    EDIT_CLEAR = 1,     /* `cells` */
    EDIT_FLIP = 2,      /* `cells` */
    EDIT_COPY = 3,      /* Clear `box`, then set `cells`. */
    EDIT_CLEAR_BOX = 4, /* `box` */
    EDIT_CLEAR_ALL = 5,
    EDIT_SOUP = 6, /* Replace `box` by the soup of `density` and `seed`. */
};

/* What its op does not use is zero. Boxes lie within BOX_EVERYWHERE. */
struct edit {
    enum edit_op op;
    struct cells *cells; /* The edit holds a reference. */
    struct box box;
    double density;
    uint64_t seed;
};

/* Edits that are applied in order, all or none. `items` comes from budget_alloc(). */
struct edits {
    struct edit *items;
    size_t count;
};

/* A list that is all zero may be freed too. */
void edits_free(struct edits *edits);

#endif
