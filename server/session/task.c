#include "session/task.h"

#include "base/clock.h"
#include "session/registry.h"

bool hub_has_time(const struct hub *hub, uint64_t spent_ns, struct error *err)
{
    int64_t limit_ms = hub->options.limits.request_cpu_ms;
    return spent_ns <= (uint64_t)limit_ms * NS_PER_MS ||
           FAIL(err, ERR_TIME_LIMIT,
                "this needs more than the %g s of CPU time that a request may take "
                "(--max-request-time); ask for less at once",
                (double)limit_ms / 1000);
}

static uint64_t run_task(struct job *job, const struct slice *slice)
{
    struct task *task = CONTAINER_OF(job, struct task, job);
    struct error err = {0};
    enum progress progress = PROGRESS_FAILED;
    if (task->hub->stopping) {
        (void)fail_stopping(&err);
    } else if (task->abandoned) {
        (void)fail_abandoned(&err);
    } else if (hub_has_time(task->hub, task->spent_ns, &err)) {
        uint64_t started_ns = clock_thread_ns();
        progress = task->run(task, slice, &err);
        task->spent_ns += clock_thread_ns() - started_ns;
    }
    task->error = progress == PROGRESS_FAILED ? err : (struct error){0};
    return progress == PROGRESS_MORE ? JOB_AGAIN : JOB_RETIRE;
}

static void retire_task(struct job *job)
{
    struct task *task = CONTAINER_OF(job, struct task, job);
    struct hub *hub = task->hub;
    task->done(task);
    hub_job_retired(hub);
}

void hub_run(struct hub *hub, struct task *task)
{
    task->job = (struct job){.run = run_task, .retire = retire_task, .heavy = task->heavy};
    task->hub = hub;
    pthread_mutex_lock(&hub->lock);
    bool accepted = !hub->stopping;
    if (accepted) {
        hub->jobs++;
        pool_wake(hub->pool, &task->job);
    }
    pthread_mutex_unlock(&hub->lock);
    if (!accepted) {
        (void)fail_stopping(&task->error);
        task->done(task);
    }
}
