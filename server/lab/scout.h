/* Tests a law of growth against the far future.
 *
 * A gun may be firing at something far away, so a law that has held so far proves little. But what
 * moves in a pattern of period p moves a whole number of cells each period, so two things within d
 * cells that will ever meet do so within about d * p generations. The scout jumps to 64 times
 * that, which for a regular pattern is cheap, and compares the population with the law's there and
 * wherever the jump pauses. It asks for the whole jump at once, so that the board picks HashLife.
 */
#ifndef LIFED_LAB_SCOUT_H
#define LIFED_LAB_SCOUT_H

#include <stdbool.h>
#include <stdint.h>

#include "lab/record.h"
#include "lab/run.h"

struct scout {
    struct law law;
    int64_t start, horizon;
    int64_t held_until; /* The last generation at which the law was seen to hold. */
    bool broken;
};

/* The run is at the record's last generation. */
struct scout scout_for(struct law law, struct run *run);

enum progress scout_work(struct scout *scout, const struct record *record, struct run *run,
                         const struct slice *slice, struct error *err);

#endif
