/* What a tracker knows of objects under its rule: the catalogue, the objects that it has learnt,
 * and what came of its latest trials. */
#ifndef LIFED_RECOGNIZER_IDENTIFIER_H
#define LIFED_RECOGNIZER_IDENTIFIER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "lifed/catalogue.h"
#include "recognizer/law.h"
#include "recognizer/lexicon.h"
#include "recognizer/matcher.h"
#include "recognizer/sheet.h"

/* Start from `{0}`, then identifier_reset(). */
struct identifier {
    struct budget *budget;
    struct law law;
    const struct catalogue *catalogue; /* NULL under other rules than B3/S23. */
    struct lexicon lexicon;
    struct species **learnt; /* With a reference to each. */
    size_t count, capacity;
    size_t kept_shapes;       /* After the last identifier_trim(). */
    uint32_t lesson;          /* Rises whenever the lexicon changes. */
    struct verdict *verdicts; /* By hash. A new one replaces whichever is in its place. */
    size_t verdict_slots, verdicts_made;
};

void identifier_free(struct identifier *identifier);

/* Forget everything, and work under this rule from now on. */
void identifier_reset(struct identifier *identifier, const struct catalogue *catalogue,
                      const struct rule *rule, struct budget *budget);

/* If much has been learnt, forget the objects to which nobody holds a reference, and return true.
 */
bool identifier_trim(struct identifier *identifier);

/* Match again the spots of a tile that are stale, or all if something has been learnt since. */
bool identifier_match(const struct identifier *identifier, struct sheet *sheet,
                      const struct tile *tile, struct error *err);

/* Name a figure that comes back within `period` generations and cannot be split, learning it if it
 * is new. `found` borrows its object, which is NULL if the figure does not come back after all. */
bool identifier_name(struct identifier *identifier, const struct figure *figure, int32_t period,
                     struct structure *found, struct error *err);

/* Whether a trial with this hash is remembered. If so `found` gets what it found, placed from
 * `corner`, or a NULL object. */
bool identifier_recall(const struct identifier *identifier, uint64_t hash, struct point corner,
                       struct structure *found);

bool identifier_remember(struct identifier *identifier, uint64_t hash, struct point corner,
                         const struct structure *found, struct error *err);

#endif
