/* Timing and reporting for the benchmarks. */
#ifndef LIFED_SUPPORT_BENCH_H
#define LIFED_SUPPORT_BENCH_H

#include <stdbool.h>

#include "lifed/error.h"
#include "lifed/slice.h"

/* The CPU time that this process has used, and a monotonic clock. */
double bench_cpu_seconds(void);
double bench_wall_seconds(void);

/* A slice on the monotonic clock that is over after `ms`, as a worker would give. */
struct slice bench_slice(unsigned ms);

struct bench_result {
    const char *workload;
    const char *unit; /* Of both figures: "ms", "MB/s". */
    double ours;
    const char *peer_name; /* The peer or the floor. */
    double peer;
    bool more_is_better; /* A rate, not a time. */
    double target;       /* The least that the ratio should be, or 0 for no target. */
};

/* Print one line: both figures, how many times better ours is, and whether that meets the
 * target. A miss is reported, and does not fail the program. */
void bench_report(struct bench_result result);

/* Unless `ok`, print the message and end the program: a wrong answer has no speed. */
#define BENCH_REQUIRE(ok, err) ((ok) ? (void)0 : bench_fail((err)->message))
_Noreturn void bench_fail(const char *message);

#endif
