/* All the sessions of a daemon, and the workers that serve them. Thread-safe. Apart from hub_new(),
 * hub_stop() and hub_free(), no call here computes or waits on a session. */
#ifndef LIFED_SESSION_HUB_H
#define LIFED_SESSION_HUB_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "lifed/budget.h"
#include "lifed/catalogue.h"
#include "lifed/error.h"
#include "session/command.h"
#include "session/limits.h"
#include "session/state.h"
#include "session/store.h"

struct hub;

/* The store, the catalogue and the budget must outlive the hub. */
struct hub_options {
    struct store *store;
    const struct catalogue *catalogue;
    struct budget *memory; /* Of the whole daemon. Each session's is its child. */
    struct session_limits limits;
    size_t workers;
    bool demo;              /* Create `demo` if the store is new. */
    int64_t unload_idle_ms; /* A paused session that nobody uses leaves memory after this. */
    int64_t expire_idle_ms; /* One that nobody touches is deleted after this; 0 for never. */
};

/* List the stored sessions, and resume those that were playing. */
struct hub *hub_new(const struct hub_options *options, struct error *err);

/* Finish or refuse every command and task, close every watcher, save the sessions, and return when
 * all that is done. Whatever comes later is refused at once with ERR_SHUTTING_DOWN. */
void hub_stop(struct hub *hub);

/* Stops the hub if that was not done. NULL is allowed. */
void hub_free(struct hub *hub);

/* See command.h. Any command can fail with the errors of hub_authorize(), ERR_OVERLOADED,
 * ERR_SHUTTING_DOWN or ERR_DAMAGED. */
void hub_submit(struct hub *hub, struct command *command);

/* Whether the caller has this role now, so that a refusal need not wait for a body. With a NULL
 * `session`, only check that its key is known. `state`, unless NULL, gets the session's state as
 * hub_list() gives it, and `role` the caller's role.
 * Errors: ERR_UNAUTHORIZED (an unknown key; or no key, and a guest may not), ERR_FORBIDDEN,
 * ERR_NOT_FOUND. */
bool hub_authorize(struct hub *hub, const char *session, const struct caller *caller,
                   enum role needs, struct session_state *state, enum role *role,
                   struct error *err);

struct session_list {
    struct session_state *items; /* For budget_release(). */
    size_t count;
    bool more;
};

/* The sessions that the caller may watch, by name, from the first after `after` (which may be ""),
 * waking none. A playing session's figures may be a moment old. Errors: ERR_UNAUTHORIZED. */
bool hub_list(struct hub *hub, const struct caller *caller, const char *after, size_t limit,
              struct session_list *list, struct error *err);

/* Totals only: they name no session. */
struct hub_stats {
    int64_t sessions, sessions_loaded, sessions_playing, watchers;
    uint64_t commands, generations, frames; /* Since the start. */
};

struct hub_stats hub_stats(struct hub *hub);

/* `watchers` alone, in constant time. */
int64_t hub_watcher_count(struct hub *hub);

/* Whether changes can be made. Errors: ERR_DISK_FULL, ERR_STORAGE, ERR_SHUTTING_DOWN. */
bool hub_is_ready(struct hub *hub, struct error *err);

#endif
