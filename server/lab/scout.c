#include "lab/scout.h"

#include <math.h>

#include "base/macros.h"

enum { FIRST_JUMP = 64, HORIZON_FACTOR = 64, HORIZON_MIN = 1 << 20 };

#define HORIZON_MAX (INT64_C(1) << 50)

struct scout scout_for(struct law law, struct run *run)
{
    struct box bounds = board_bounds(run->board);
    double span = (double)MAX(bounds.width, bounds.height) * (double)law.period * HORIZON_FACTOR;
    return (struct scout){
        .law = law,
        .start = run->generation,
        .horizon = run->generation + (int64_t)fmax(fmin(span, (double)HORIZON_MAX), HORIZON_MIN),
        .held_until = run->generation,
    };
}

enum progress scout_work(struct scout *scout, const struct record *record, struct run *run,
                         const struct slice *slice, struct error *err)
{
    while (scout->held_until < scout->horizon) {
        int64_t next = scout->held_until + MAX(scout->held_until - scout->start, FIRST_JUMP);
        enum progress progress = run_to(run, next, slice, err);
        if (progress != PROGRESS_DONE) {
            return progress;
        }
        if (board_population(run->board) != record_predict(record, scout->law, next)) {
            scout->broken = true;
            break;
        }
        scout->held_until = next;
    }
    return PROGRESS_DONE;
}
