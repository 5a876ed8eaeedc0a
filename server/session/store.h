/* What sessions need of storage. Thread-safe.
 *
 * A store knows nothing of Life. For each session it keeps records, which are bytes under a kind
 * and a number, and gives them back whole or says that they are damaged. */
#ifndef LIFED_SESSION_STORE_H
#define LIFED_SESSION_STORE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "base/list.h"
#include "lifed/budget.h"
#include "lifed/buffer.h"
#include "lifed/error.h"
#include "lifed/slice.h"

/* These numbers are stored. records.h says what each holds. */
enum record_kind {
    RECORD_HEAD = 0,
    RECORD_KEY = 1,
    RECORD_BOOKMARK = 2,
    RECORD_BASE = 3,
    RECORD_JOURNAL = 4,
    RECORD_SNAPSHOT = 5,
};

enum { RECORD_KINDS = RECORD_SNAPSHOT + 1 };

struct record {
    const char *session;
    enum record_kind kind;
    int64_t number;
    const uint8_t *bytes; /* NULL if the record is damaged. */
    size_t length;
};

/* Return false, with `err` filled, to fail the read. The record is valid during the call. */
typedef bool record_visitor(void *context, const struct record *record, struct error *err);

struct store_op {
    enum { STORE_PUT, STORE_ERASE } action;
    enum record_kind kind;
    int64_t number, last; /* STORE_ERASE takes the records from `number` to `last`. */
    char *bytes;          /* STORE_PUT; from budget_alloc(). */
    size_t length;
};

/* Changes to one session that reach the disk all or none. Writes land in the order given. */
struct store_write {
    const char *session;
    bool erase_session; /* First take away every record that it has. */
    struct store_op *ops;
    size_t count, capacity;
    /* Called once, on the store's thread, when the write is durable or has failed. */
    void (*done)(struct store_write *write);
    struct error error; /* ERR_NONE, ERR_DISK_FULL, ERR_STORAGE or ERR_NO_MEMORY. */
    struct list link;   /* The store's own. */
};

struct store_stats {
    int64_t bytes;
    uint64_t writes, commits, failures; /* Since the start. */
};

/* A consistent copy of a store, being made. One owner at a time. */
struct backup {
    /* When it is done, `*file` is a descriptor of `*bytes` bytes for the caller to close. */
    enum progress (*work)(struct backup *backup, const struct slice *slice, int *file,
                          int64_t *bytes, struct error *err);
    void (*free)(struct backup *backup);
};

struct store {
    /* Whether nothing was ever written to it. */
    bool is_new;
    /* Visit every session's records of one kind. */
    bool (*read_kind)(struct store *store, enum record_kind kind, record_visitor *visit,
                      void *context, struct error *err);
    /* Visit one session's records, by kind and then number. */
    bool (*read_session)(struct store *store, const char *session, record_visitor *visit,
                         void *context, struct error *err);
    /* Queue the write, which must stay valid until its `done`. */
    void (*write)(struct store *store, struct store_write *write);
    /* False from a failed write until writing works again, which the store finds out by itself. */
    bool (*is_writable)(struct store *store, struct error *err);
    struct store_stats (*stats)(struct store *store);
    /* Errors: ERR_BUSY (one is being made), ERR_DISK_FULL, ERR_STORAGE. */
    struct backup *(*backup)(struct store *store, struct error *err);
    /* Finish the queued writes and release the store. */
    void (*close)(struct store *store);
};

#endif
