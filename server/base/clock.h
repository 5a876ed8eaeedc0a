/* The machine's clocks. The core never reads them: it is handed a slice. */
#ifndef LIFED_BASE_CLOCK_H
#define LIFED_BASE_CLOCK_H

#include <stdint.h>
#include <time.h>

#include "base/macros.h"

static inline uint64_t clock_read_ns(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return (uint64_t)now.tv_sec * NS_PER_S + (uint64_t)now.tv_nsec;
}

static inline uint64_t clock_now_ns(void)
{
    return clock_read_ns(CLOCK_MONOTONIC);
}

/* Since 1970, UTC. */
static inline int64_t clock_wall_ms(void)
{
    return (int64_t)(clock_read_ns(CLOCK_REALTIME) / NS_PER_MS);
}

#endif
