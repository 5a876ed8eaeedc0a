/* After a failure the thread probes: it writes a filler and takes it out again, until that works.
 * The first probe comes before the failure is reported. A commit that failed only at its sync is
 * whole in the log, where recovery after a crash would find it, and the probe overwrites it. */
#include "store/committer.h"

#include <pthread.h>
#include <stdio.h>

#include "base/clock.h"
#include "base/log.h"
#include "store/rows.h"

#define PROBE_INTERVAL_NS (250 * NS_PER_MS)

struct committer {
    sqlite3 *db;
    struct row_writer rows;
    sqlite3_stmt *begin, *commit;
    size_t probe_bytes, probe_max_bytes;
    pthread_t thread;

    pthread_mutex_t lock;
    pthread_cond_t changed;
    struct list queue;
    bool stopping;
    struct error trouble; /* Only the thread writes it. */
    struct store_stats stats;
};

static bool conclude(struct committer *committer, bool ok, struct error *err)
{
    ok = ok && database_finish(committer->commit, err);
    if (!ok && sqlite3_get_autocommit(committer->db) == 0) {
        (void)sqlite3_exec(committer->db, "ROLLBACK", NULL, NULL, NULL);
    }
    pthread_mutex_lock(&committer->lock);
    committer->stats.commits += ok;
    pthread_mutex_unlock(&committer->lock);
    return ok;
}

static void set_trouble(struct committer *committer, const struct error *trouble)
{
    if (trouble->code != committer->trouble.code) {
        bool well = trouble->code == ERR_NONE;
        LOG(well ? LOG_LEVEL_INFO : LOG_LEVEL_ERROR,
            well ? "storage works again" : "cannot write to storage",
            {"cause", (well ? &committer->trouble : trouble)->message, 0});
    }
    pthread_mutex_lock(&committer->lock);
    committer->trouble = *trouble;
    pthread_mutex_unlock(&committer->lock);
}

static bool write_filler(struct committer *committer, size_t bytes, struct error *err)
{
    char sql[64];
    (void)snprintf(sql, sizeof sql, "INSERT INTO probe VALUES (zeroblob(%zu))", bytes);
    return database_run(committer->db, sql, err) &&
           database_run(committer->db, "DELETE FROM probe", err);
}

static void probe(struct committer *committer)
{
    /* An emptied log is written from its start, in room that the disk has already given. */
    (void)sqlite3_wal_checkpoint_v2(committer->db, NULL, SQLITE_CHECKPOINT_PASSIVE, NULL, NULL);
    struct error trouble = {0};
    (void)write_filler(committer, committer->probe_bytes, &trouble);
    set_trouble(committer, &trouble);
}

static void note_failure(struct committer *committer, const struct store_write *write)
{
    size_t bytes = 64 * KIB;
    for (size_t i = 0; i < write->count; i++) {
        bytes += write->ops[i].length;
    }
    committer->probe_bytes = MIN(bytes, committer->probe_max_bytes);
    set_trouble(committer, &write->error);
    probe(committer);
}

/* Commit the writes from `first` up to `end` together. */
static bool transact(struct committer *committer, struct list *first, const struct list *end,
                     struct error *err)
{
    bool ok = database_finish(committer->begin, err);
    bool erased = false;
    for (struct list *link = first; ok && link != end; link = link->next) {
        const struct store_write *write = CONTAINER_OF(link, struct store_write, link);
        ok = rows_write(&committer->rows, write, err);
        erased |= write->erase_session && write->count == 0;
    }
    if (ok && erased) { /* A bounded share, so that a large deletion does not hold up others. */
        ok = database_run(committer->db, "PRAGMA incremental_vacuum(4096)", err);
    }
    return conclude(committer, ok, err);
}

static void commit_batch(struct committer *committer, struct list *batch)
{
    struct error shared;
    bool together = batch->next->next != batch && transact(committer, batch->next, batch, &shared);
    LIST_EACH (link, batch) {
        struct store_write *write = CONTAINER_OF(link, struct store_write, link);
        /* One write that cannot be made must not fail the others. */
        bool ok = together || transact(committer, link, link->next, &write->error);
        if (!ok) {
            note_failure(committer, write);
        }
        pthread_mutex_lock(&committer->lock);
        committer->stats.writes += ok;
        committer->stats.failures += !ok;
        pthread_mutex_unlock(&committer->lock);
        list_remove(link);
        write->done(write);
    }
}

static void *run(void *argument)
{
    struct committer *committer = argument;
    uint64_t probe_ns = 0;
    pthread_mutex_lock(&committer->lock);
    while (!committer->stopping || !list_is_empty(&committer->queue)) {
        bool troubled = committer->trouble.code != ERR_NONE;
        bool probe_due = troubled && clock_now_ns() >= probe_ns;
        if (list_is_empty(&committer->queue) && !probe_due) {
            clock_wait(&committer->changed, &committer->lock, troubled ? probe_ns : UINT64_MAX);
            continue;
        }
        struct list batch;
        list_init(&batch);
        list_move_all(&batch, &committer->queue);
        pthread_mutex_unlock(&committer->lock);
        if (probe_due) {
            probe(committer);
            probe_ns = clock_now_ns() + PROBE_INTERVAL_NS;
        }
        commit_batch(committer, &batch);
        pthread_mutex_lock(&committer->lock);
    }
    pthread_mutex_unlock(&committer->lock);
    return NULL;
}

static void release(struct committer *committer)
{
    row_writer_close(&committer->rows);
    (void)sqlite3_finalize(committer->begin);
    (void)sqlite3_finalize(committer->commit);
    pthread_cond_destroy(&committer->changed);
    pthread_mutex_destroy(&committer->lock);
    budget_release(committer);
}

struct committer *committer_new(sqlite3 *db, int64_t max_bytes, struct error *err)
{
    struct committer *committer = budget_alloc(NULL, 1, sizeof *committer, err);
    if (committer == NULL) {
        return NULL;
    }
    committer->db = db;
    committer->probe_max_bytes = MIN(MIB, (size_t)max_bytes / 4);
    pthread_mutex_init(&committer->lock, NULL);
    clock_condition_init(&committer->changed);
    list_init(&committer->queue);
    if (!row_writer_open(&committer->rows, db, err) ||
        !database_prepare(db, "BEGIN IMMEDIATE", &committer->begin, err) ||
        !database_prepare(db, "COMMIT", &committer->commit, err) ||
        !(pthread_create(&committer->thread, NULL, run, committer) == 0 ||
          FAIL(err, ERR_NO_MEMORY, "cannot start a thread"))) {
        release(committer);
        return NULL;
    }
    (void)pthread_setname_np(committer->thread, "lifed-store");
    return committer;
}

void committer_free(struct committer *committer)
{
    if (committer != NULL) {
        pthread_mutex_lock(&committer->lock);
        committer->stopping = true;
        pthread_cond_signal(&committer->changed);
        pthread_mutex_unlock(&committer->lock);
        pthread_join(committer->thread, NULL);
        release(committer);
    }
}

void committer_write(struct committer *committer, struct store_write *write)
{
    write->error.code = ERR_NONE;
    pthread_mutex_lock(&committer->lock);
    list_append(&committer->queue, &write->link);
    pthread_mutex_unlock(&committer->lock);
    pthread_cond_signal(&committer->changed);
}

bool committer_is_writable(struct committer *committer, struct error *err)
{
    pthread_mutex_lock(&committer->lock);
    bool writable = committer->trouble.code == ERR_NONE;
    if (!writable) {
        *err = committer->trouble;
    }
    pthread_mutex_unlock(&committer->lock);
    return writable;
}

struct store_stats committer_stats(struct committer *committer)
{
    pthread_mutex_lock(&committer->lock);
    struct store_stats stats = committer->stats;
    pthread_mutex_unlock(&committer->lock);
    return stats;
}
