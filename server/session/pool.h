/* A fixed set of workers that give jobs one slice at a time. Thread-safe.
 *
 * A job runs on one worker at a time. Jobs that were woken or whose time has come go before those
 * that used up their last slice, so a small board keeps its pace beside runaway ones. */
#ifndef LIFED_SESSION_POOL_H
#define LIFED_SESSION_POOL_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "base/list.h"
#include "lifed/error.h"
#include "lifed/slice.h"

struct pool;

/* What a job returns, unless it is the time on clock_now_ns() at which to run it next. */
#define JOB_AGAIN UINT64_C(0)
#define JOB_WAIT UINT64_MAX
/* The pool forgets the job, which nobody may wake any more, and then calls its `retire`. */
#define JOB_RETIRE (UINT64_MAX - 1)

/* Start from all zero, with `run` and `retire`. */
struct job {
    uint64_t (*run)(struct job *job, const struct slice *slice);
    void (*retire)(struct job *job);

    /* The pool's own. */
    enum { JOB_WAITING, JOB_TIMED, JOB_READY, JOB_HUNGRY, JOB_RUNNING, JOB_RUNNING_WOKEN } place;
    struct list link;
    uint64_t due_ns;
};

struct pool *pool_new(size_t workers, struct error *err);

/* Let the jobs that are ready run until none is, and stop the workers. NULL is allowed. */
void pool_free(struct pool *pool);

/* Run the job soon, or once more if it is running. Never fails. */
void pool_wake(struct pool *pool, struct job *job);

#endif
