#include "support/bench.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "base/macros.h"

static uint64_t read_ns(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return (uint64_t)now.tv_sec * NS_PER_S + (uint64_t)now.tv_nsec;
}

double bench_cpu_seconds(void)
{
    return (double)read_ns(CLOCK_PROCESS_CPUTIME_ID) / NS_PER_S;
}

double bench_wall_seconds(void)
{
    return (double)read_ns(CLOCK_MONOTONIC) / NS_PER_S;
}

static uint64_t now_ns(void *context)
{
    (void)context;
    return read_ns(CLOCK_MONOTONIC);
}

struct slice bench_slice(unsigned ms)
{
    return (struct slice){.now_ns = now_ns, .deadline_ns = now_ns(NULL) + ms * NS_PER_MS};
}

void bench_report(struct bench_result result)
{
    double ratio = result.more_is_better ? result.ours / result.peer : result.peer / result.ours;
    printf("%-48s %9.4g %-9s %-16s %9.4g %8.2fx", result.workload, result.ours, result.unit,
           result.peer_name, result.peer, ratio);
    if (result.target > 0) {
        printf("  target %gx: %s", result.target, ratio >= result.target ? "met" : "MISSED");
    }
    putchar('\n');
    (void)fflush(stdout);
}

void bench_fail(const char *message)
{
    (void)fprintf(stderr, "benchmark failed: %s\n", message);
    _Exit(EXIT_FAILURE);
}
