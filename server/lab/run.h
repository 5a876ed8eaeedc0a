/* A board that knows its generation. */
#ifndef LIFED_LAB_RUN_H
#define LIFED_LAB_RUN_H

#include <stdbool.h>
#include <stdint.h>

#include "lifed/board.h"

struct run {
    struct board *board;
    int64_t generation;
};

struct snapshot {
    struct cells *cells; /* NULL if there is none. */
    int64_t generation;
};

/* Advance to `generation`, which is not in the past. */
enum progress run_to(struct run *run, int64_t generation, const struct slice *slice,
                     struct error *err);

bool run_load(struct run *run, const struct snapshot *snapshot, struct error *err);

/* Replace the snapshot with the run's present. */
bool run_save(struct run *run, struct snapshot *snapshot, struct budget *budget, struct error *err);

/* Whether the board has the population of some cells and the size of their bounds; and, on a
 * bounded grid, their place. */
bool run_may_repeat(struct run *run, cell_count population, struct box bounds);

/* Whether the board holds these cells and no others: anywhere on the plane, but only in the same
 * place on a bounded grid. If so, `shift` gets how far they have moved. */
bool run_repeats(struct run *run, const struct cells *cells, struct point *shift);

/* Make `to` another reference to `from`'s cells, or to none if `from` is NULL. */
void snapshot_set(struct snapshot *to, const struct snapshot *from);

#endif
