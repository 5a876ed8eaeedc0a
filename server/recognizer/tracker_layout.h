/* What a tracker holds, for the files that implement it. */
#ifndef LIFED_RECOGNIZER_TRACKER_LAYOUT_H
#define LIFED_RECOGNIZER_TRACKER_LAYOUT_H

#include "lifed/tracker.h"
#include "recognizer/identifier.h"
#include "recognizer/labels.h"
#include "recognizer/sheet.h"
#include "recognizer/survey.h"

/* The work on a look, in order. */
enum stage { STAGE_LOOKED, STAGE_MATCHING, STAGE_SURVEYING, STAGE_DONE };

struct tracker {
    const struct catalogue *catalogue;
    struct budget *budget;
    struct rule rule;
    int64_t generation;
    struct sheet sheet;
    struct identifier identifier;
    struct survey survey;
    struct labels labels;
    enum stage stage;
    size_t next_tile; /* To be matched. */
    /* By parity: whether the sheet has all the matches that EFFORT_EXACT would give it, and whether
     * it has any from trials. */
    bool exact[2], tried[2];
};

/* The origins of the matches that count. */
unsigned tracker_origins(const struct tracker *tracker);

/* Whether the structure's bounds touch `box`, which lies in the grid, on either side of a seam. */
bool tracker_touches(const struct tracker *tracker, const struct structure *structure,
                     struct box box);

#endif
