/* Identifies cells that no lexicon explains, by running them. What is found is split, named and
 * added to the sheet as matches. Outcomes depend on the cells nearby alone, and are remembered. */
#ifndef LIFED_RECOGNIZER_TRIAL_H
#define LIFED_RECOGNIZER_TRIAL_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "recognizer/cycle.h"
#include "recognizer/identifier.h"
#include "recognizer/sheet.h"

/* The matches that explain their cells to any tracker, once clusters have been run alone. */
#define ORIGINS_SURE (ORIGIN_BIT(ORIGIN_LEXICON) | ORIGIN_BIT(ORIGIN_ALONE))

/* Start from `{.sheet = sheet, .identifier = identifier}`. */
struct trials {
    struct sheet *sheet;
    struct identifier *identifier;
    int64_t work;            /* Rises by about one for each row of cells that is stepped. */
    int64_t gathering;       /* The work of growing clusters, which is not in `work`. */
    size_t found;            /* Rises with each match that is added. */
    struct figure *surround; /* Scratch: the cells round a seed, generation by generation. */
    size_t surround_capacity;
};

/* Give the scratch memory back. */
void trials_rest(struct trials *trials);

/* Run a cluster alone, for up to `horizon` generations. */
bool trial_alone(struct trials *trials, const struct figure *cluster, int horizon,
                 struct error *err);

/* Run a seed among its neighbours, with whichever of them it meets. */
bool trial_together(struct trials *trials, const struct figure *seed, struct error *err);

/* For the two kinds of trial: what becomes of their cycles and of remembered outcomes. */

/* What a trial added: `last`, if `count` is 1. */
struct findings {
    size_t count;
    struct structure last;
    bool passed_over; /* Some part was matched already. */
};

/* Split and name a cycle that is present, and add the parts that are not matched already. */
bool trial_conclude(struct trials *trials, const struct cycle *cycle, enum origin origin,
                    struct findings *findings, struct error *err);

/* Add a remembered outcome, if it is something and is present. */
bool trial_repeat(struct trials *trials, const struct structure *found, enum origin origin,
                  struct error *err);

#endif
