/* Runs a pattern, and calls out when it may have reached its fate. It proves nothing but cycles.
 *
 * Counting cells costs as much as stepping them, so at first it only glances at the population
 * every 60 generations. Once that is large or regular, or the limit draws near, it records every
 * generation, which shows growth and odd periods, and compares each with a reference that it renews
 * at doubling intervals (Brent's method), which shows any cycle. */
#ifndef LIFED_LAB_LOOKOUT_H
#define LIFED_LAB_LOOKOUT_H

#include <stdbool.h>
#include <stdint.h>

#include "lab/record.h"
#include "lab/run.h"

enum sighting {
    SIGHTING_NONE,
    SIGHTING_CALM,   /* The population repeats, or this is the last chance to look. */
    SIGHTING_GROWTH, /* The population keeps to `law`. */
    SIGHTING_CYCLE,  /* The board is as it was `cycle_period` ago, moved by `cycle_shift`. */
    SIGHTING_END,    /* The limit has come. */
};

enum { LOOKOUT_SNAPSHOTS = 3 };

struct lookout {
    struct budget *budget;
    struct run run;
    struct record record;

    struct law law;
    int64_t cycle_period;
    struct point cycle_shift;
    int64_t calm_from; /* The owner may raise it: no calm is called before this generation. */

    int64_t limit;
    double work_left;   /* In cells, of which each generation takes about as many as it covers. */
    int64_t close_from; /* Where glancing ends. */
    size_t review_in;   /* The entries to record before looking for a law again. */
    int64_t glances[3]; /* The latest populations at multiples of 60, the newest first. */
    bool last_growth_called, last_calm_called;                      /* At the limit. */
    struct snapshot start, reference, snapshots[LOOKOUT_SNAPSHOTS]; /* The newest first. */
    int64_t reference_span;
};

bool lookout_init(struct lookout *lookout, const struct rule *rule, struct budget *budget,
                  struct error *err);

/* One that is all zero, or whose making failed, may be freed too. */
void lookout_free(struct lookout *lookout);

bool lookout_start(struct lookout *lookout, struct cells *pattern, int64_t limit,
                   struct error *err);

/* Run on to the next sighting. */
enum progress lookout_work(struct lookout *lookout, enum sighting *sighting,
                           const struct slice *slice, struct error *err);

/* Nothing will happen before this generation: jump there, or to the limit. */
void lookout_skip(struct lookout *lookout, int64_t generation);

/* The latest snapshot that is not after this generation. */
const struct snapshot *lookout_snapshot(const struct lookout *lookout, int64_t generation);

#endif
