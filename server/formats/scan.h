/* Goes through a set of cells as one reads a page, in runs of live cells. */
#ifndef LIFED_FORMATS_SCAN_H
#define LIFED_FORMATS_SCAN_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "lifed/cells.h"

struct run {
    int64_t x, y, length;
};

/* Runs are as long as they can be. */
typedef void run_visitor(void *context, struct run run);

/* The time and the memory that this takes follow cells_leaf_count(). */
bool scan_runs(const struct cells *cells, run_visitor *visit, void *context, struct budget *budget,
               struct error *err);

#endif
