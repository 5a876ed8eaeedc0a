/* One pass of trials over one tile, a trial at a time. */
#ifndef LIFED_RECOGNIZER_VISIT_H
#define LIFED_RECOGNIZER_VISIT_H

#include <stdbool.h>
#include <stdint.h>

#include "lifed/slice.h"
#include "recognizer/trial.h"

enum pass {
    PASS_RESTING,  /* As PASS_ALONE, for the few that are the same two generations later. */
    PASS_ALONE,    /* Each cluster that has cells which no match explains is run alone. */
    PASS_TOGETHER, /* Those that remain are run among their neighbours. */
    PASS_DOUBTS,   /* So are the structures that could be part of something larger. */
    PASSES,
};

struct visit {
    const struct tile *tile;
    enum pass pass;
    unsigned origins;      /* Of the matches that explain their cells. */
    int horizon;           /* Of clusters that are run alone. */
    size_t first, at, end; /* Rows, or matches in PASS_DOUBTS: from `first`, all the way round. */
    bool course_known, all_abreast;
    bool met_seed;             /* It has met cells that no match explains. */
    bool met_sprawl;           /* And a cluster that is larger than any object. */
    bool begun;                /* visit_next() has been called. */
    uint64_t seeds[TILE_SIDE]; /* The anchors that are still to be looked at. */
};

/* Fill in `tile`, `pass`, `origins`, `horizon` and any `first`, then start. */
bool visit_start(struct visit *visit, struct trials *trials, struct error *err);

/* Do the next trial, if there is one. */
enum progress visit_next(struct visit *visit, struct trials *trials, struct error *err);

#endif
