/* Decides which tiles get trials, and how many. */
#ifndef LIFED_RECOGNIZER_SURVEY_H
#define LIFED_RECOGNIZER_SURVEY_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "lifed/slice.h"
#include "lifed/tracker.h"
#include "recognizer/visit.h"

struct survey {
    struct trials trials;
    enum effort effort;
    struct visit visit;
    bool visiting;
    size_t found_before_pass, found_before_visit; /* The trials' counts. */
    size_t tiles_done;                            /* In this pass. */
    int64_t allowance;                            /* The work that this pass may still do. */
    bool complete;                                /* It has done all that EFFORT_EXACT would. */
    /* What EFFORT_QUICK carries from one look to the next, for each pass. */
    int64_t credits[PASSES];
    int vain_looks[PASSES]; /* In a row, in which it spent what it could and found nothing. */
    size_t next_tiles[PASSES];
    uint64_t random;
};

void survey_init(struct survey *survey, struct sheet *sheet, struct identifier *identifier);

/* Start on a sheet whose matches are up to date. */
void survey_start(struct survey *survey, enum effort effort);

enum progress survey_work(struct survey *survey, const struct slice *slice, struct error *err);

#endif
