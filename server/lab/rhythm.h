/* The period of a pattern that grows linearly, given that of its population.
 *
 * The two differ when the engine comes back turned or mirrored half way through, as the switch
 * engine does. So the pattern is reduced to the set of 5x5 squares round its live cells, to which
 * more of the same output adds nothing, and its period is the first multiple of the population's
 * at which it has no new square. The set is taken over four generations, so that a stray glider or
 * blinker does not count. */
#ifndef LIFED_LAB_RHYTHM_H
#define LIFED_LAB_RHYTHM_H

#include <stdbool.h>
#include <stdint.h>

#include "lab/run.h"

struct rhythm {
    struct budget *budget;
    int64_t start, beat; /* The first generation, and the population's period. */
    int64_t looks;
    uint64_t *squares; /* A bit for each. */
    int64_t period;    /* The result. */
};

bool rhythm_init(struct rhythm *rhythm, int64_t start, int64_t beat, struct budget *budget,
                 struct error *err);

/* One that is all zero may be freed too. */
void rhythm_free(struct rhythm *rhythm);

/* The run is at the start on the first call. */
enum progress rhythm_work(struct rhythm *rhythm, struct run *run, const struct slice *slice,
                          struct error *err);

#endif
