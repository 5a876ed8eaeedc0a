#include "lab/scout.h"

#include <math.h>

#include "base/macros.h"

enum { HORIZON_FACTOR = 64, HORIZON_MIN = 1 << 20, READS_PER_PAUSE = 64 };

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

/* A clock that stands still, and jumps to 1 when it has been read often enough. */
static uint64_t count_down(void *context)
{
    int *reads_left = context;
    return --*reads_left <= 0;
}

enum progress scout_work(struct scout *scout, const struct record *record, struct run *run,
                         const struct slice *slice, struct error *err)
{
    do {
        /* The jump must pause even if the caller need not: past a break it may be endless. */
        int reads_left = READS_PER_PAUSE;
        struct slice pause = {.now_ns = count_down, .context = &reads_left, .deadline_ns = 1};
        if (run_to(run, scout->horizon, slice != NULL ? slice : &pause, err) == PROGRESS_FAILED) {
            return PROGRESS_FAILED;
        }
        scout->broken =
            board_population(run->board) != record_predict(record, scout->law, run->generation);
        if (scout->broken || run->generation == scout->horizon) {
            return PROGRESS_DONE;
        }
        scout->held_until = run->generation;
    } while (slice == NULL);
    return PROGRESS_MORE;
}
