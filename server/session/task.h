/* Work for the pool that belongs to no session: the lab, reading a body, writing a large reply. */
#ifndef LIFED_SESSION_TASK_H
#define LIFED_SESSION_TASK_H

#include <stdatomic.h>
#include <stdint.h>

#include "lifed/error.h"
#include "lifed/slice.h"
#include "session/pool.h"

struct hub;

/* Start from all zero. It may be run again once it is done. */
struct task {
    /* Called on a worker with one slice after another, until it stops returning PROGRESS_MORE. */
    enum progress (*run)(struct task *task, const struct slice *slice, struct error *err);
    /* Called once, on any thread, perhaps inside hub_run(). It may submit a command or a task. */
    void (*done)(struct task *task);
    /* Set it when the client has gone. */
    atomic_bool abandoned;
    /* Whether `run` may take far longer than a slice, on a large input that it cannot put down. */
    bool heavy;
    /* ERR_NONE, what `run` failed with, ERR_CANCELLED, ERR_TIME_LIMIT or ERR_SHUTTING_DOWN. */
    struct error error;

    /* The hub's own. */
    struct job job;
    struct hub *hub;
    uint64_t spent_ns;
};

void hub_run(struct hub *hub, struct task *task);

#endif
