/* The latest populations of a run, at even intervals, and the law that they keep to. */
#ifndef LIFED_LAB_RECORD_H
#define LIFED_LAB_RECORD_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "lifed/budget.h"
#include "lifed/error.h"
#include "lifed/geometry.h"

/* Start from `{.budget = budget}`. */
struct record {
    struct budget *budget;
    int64_t first, stride; /* Entry i is of generation first + i * stride. */
    int64_t *populations;
    size_t count, capacity;
};

void record_free(struct record *record);

/* Forget all. The next entry is of generation `first`. */
void record_restart(struct record *record, int64_t first, int64_t stride);

/* The generation of the next entry. */
int64_t record_next(const struct record *record);

/* The oldest entries go when there are too many. */
bool record_add(struct record *record, int64_t population, struct error *err);

/* Taken every `period` entries, from any start, the population is a polynomial of this degree:
 * 0 for one that repeats, 1 or 2 for one that rises. */
struct law {
    int degree;
    int64_t period;
};

/* The law of least degree, then of least period, that the later half of the record keeps to for
 * several periods. */
bool record_find_law(const struct record *record, struct law *law);

/* The period of the record's linear law, less what an oscillator in the debris adds to it. */
int64_t record_beat(const struct record *record, struct law law);

/* The population that the law of a record of every generation gives for one below 2^52. */
cell_count record_predict(const struct record *record, struct law law, int64_t generation);

#endif
