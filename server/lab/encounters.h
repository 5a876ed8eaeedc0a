/* Lists the distinct ways in which two objects can meet.
 *
 * The first stands at the origin in its first phase. The second takes each orientation that the
 * rule allows and each phase that waiting cannot bring about. Over their common period it gains a
 * fixed step on the first, so places that differ by that step are one encounter seen earlier or
 * later: only one step's length of each lane is tried. Each trial is followed along its course to
 * the generation at which the two first affect each other, and encounters whose cells are then the
 * same, turned or mirrored, are one. */
#ifndef LIFED_LAB_ENCOUNTERS_H
#define LIFED_LAB_ENCOUNTERS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "base/map.h"
#include "lab/course.h"
#include "lifed/cells.h"
#include "lifed/rule.h"
#include "lifed/slice.h"

enum { ENCOUNTERS_MAX = 50000 };

/* The two, shortly before they first affect each other. */
struct encounter {
    struct structure pair[2];
};

struct encounters {
    struct encounter *items;
    size_t count, capacity;

    struct budget *budget;
    struct rule rule;
    unsigned symmetries;      /* A bit for each orientation that the rule cannot tell from 0. */
    struct structure pair[2]; /* As given: under some rules they work in no other orientation. */
    int64_t approach;         /* Counts through the second object's orientations and phases. */
    int64_t place;            /* Counts through its places in one approach. */
    struct map seen;
    struct point *cells; /* Room for both objects. */
    uint16_t *squares;   /* Room for a 3x3 square of each object round each cell near both. */
};

/* Their objects must outlive the list. Free it whether or not this succeeds. */
bool encounters_init(struct encounters *encounters, const struct structure pair[2],
                     const struct rule *rule, struct budget *budget, struct error *err);

/* A list that is all zero may be freed too. */
void encounters_free(struct encounters *encounters);

/* Errors: ERR_TOO_LARGE (more than ENCOUNTERS_MAX). */
enum progress encounters_work(struct encounters *encounters, const struct slice *slice,
                              struct error *err);

/* The cells of one of them, with their top-left at (0, 0). */
struct cells *encounters_cells(struct encounters *encounters, size_t index, struct error *err);

#endif
