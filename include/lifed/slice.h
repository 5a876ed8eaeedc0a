/* A turn on a worker. It is all that the core knows of clocks and threads.
 *
 * A long call takes a slice and returns PROGRESS_MORE soon after the slice is over; called again,
 * it carries on, and it gets somewhere on every call. A NULL slice is never over. */
#ifndef LIFED_SLICE_H
#define LIFED_SLICE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum progress { PROGRESS_DONE, PROGRESS_MORE, PROGRESS_FAILED };

static inline enum progress progress_of(bool ok)
{
    return ok ? PROGRESS_DONE : PROGRESS_FAILED;
}

typedef void slice_part(void *argument, size_t index);

struct slice {
    /* A monotonic clock. Reading it costs about 30 ns. */
    uint64_t (*now_ns)(void *context);
    /* Run part(argument, 0..count-1) on this thread and any idle workers, and return when all
     * have. Worth it for 100 microseconds of work or more. NULL if there is one thread. */
    void (*spread)(void *context, slice_part *part, void *argument, size_t count);
    void *context;
    uint64_t deadline_ns;
};

/* The slice's clock, or 0 without a slice. */
static inline uint64_t slice_now_ns(const struct slice *slice)
{
    return slice == NULL ? 0 : slice->now_ns(slice->context);
}

static inline bool slice_over(const struct slice *slice)
{
    return slice != NULL && slice->now_ns(slice->context) >= slice->deadline_ns;
}

static inline void slice_spread(const struct slice *slice, slice_part *part, void *argument,
                                size_t count)
{
    if (slice != NULL && slice->spread != NULL) {
        slice->spread(slice->context, part, argument, count);
        return;
    }
    for (size_t i = 0; i < count; i++) {
        part(argument, i);
    }
}

#endif
