/* A board as it was at one place on a timeline. */
#ifndef LIFED_CHECKPOINT_H
#define LIFED_CHECKPOINT_H

#include <stdbool.h>
#include <stdint.h>

#include "lifed/buffer.h"
#include "lifed/cells.h"
#include "lifed/rule.h"

/* A place on a timeline. Two boards at equal positions are equal, whichever journal they came
 * from, and a position stays good for as long as a journal's timeline passes through it. */
struct position {
    int64_t generation;
    int64_t revision; /* Of the last entry that was applied, or 0. */
    uint64_t lineage; /* A hash of all the entries that were applied, since the last load. */
};

static inline bool position_equal(struct position a, struct position b)
{
    return a.generation == b.generation && a.revision == b.revision && a.lineage == b.lineage;
}

/* Holds a reference to its cells. */
struct checkpoint {
    struct position position;
    struct rule rule;
    struct cells *cells;
};

/* The stored form. Errors: ERR_DAMAGED. */
void checkpoint_encode(const struct checkpoint *checkpoint, struct buffer *out);
bool checkpoint_decode(struct reader *reader, struct checkpoint *checkpoint, struct budget *budget,
                       struct error *err);

#endif
