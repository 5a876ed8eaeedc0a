/* The hub's shared state: which sessions and keys exist. Private to session/.
 *
 * One lock guards it and each session's mailbox. It is held briefly, never across a callback, and
 * is taken before the pool's. */
#ifndef LIFED_SESSION_REGISTRY_H
#define LIFED_SESSION_REGISTRY_H

#include <pthread.h>
#include <stdatomic.h>

#include "base/map.h"
#include "session/hub.h"
#include "session/pool.h"

struct session;

struct key {
    struct key_hash hash;
    struct key_info info;
    struct session *session;
    struct list link; /* In the session's, by id. */
};

struct hub {
    struct hub_options options;
    struct pool *pool;
    atomic_bool stopping; /* Set under the lock. */
    atomic_int_fast64_t loaded_count;
    atomic_uint_fast64_t commands, generations, frames;

    pthread_mutex_t lock;
    pthread_cond_t quiet;      /* `jobs` reached 0. */
    size_t jobs;               /* Sessions and tasks that the pool knows. */
    struct session **sessions; /* By name. */
    size_t session_count, session_capacity;
    struct map keys; /* By hash. */
    int64_t last_session_id, watcher_count;
};

/* A caller as one session knows it. */
struct identity {
    enum role role;
    struct signature signature;
};

/* The caller of these holds the lock. */

struct session *registry_find(struct hub *hub, const char *name);

/* Find a session, one that is still being created too. Errors: ERR_NOT_FOUND, ERR_SHUTTING_DOWN. */
struct session *registry_require(struct hub *hub, const char *name, struct error *err);

/* Give the session its id, and a name if it has none. Errors: ERR_NAME_TAKEN, ERR_SHUTTING_DOWN. */
bool registry_add(struct hub *hub, struct session *session, struct error *err);

/* Take the session and its keys out. */
void registry_remove(struct session *session);

bool registry_add_key(struct session *session, const struct key_hash *hash,
                      const struct key_info *info, struct error *err);
void registry_remove_key(struct key *key);

/* With a NULL session, only check the key. Errors: ERR_UNAUTHORIZED, ERR_FORBIDDEN. */
bool registry_identify(struct hub *hub, const struct session *session, const struct caller *caller,
                       enum role needs, struct identity *identity, struct error *err);

/* These need no lock. */

/* Errors: ERR_UNAUTHORIZED for a caller with no key, else ERR_FORBIDDEN; `what` is the deed. */
bool require_role(const struct caller *caller, enum role has, enum role needs, const char *what,
                  struct error *err);

/* Fill `err` with ERR_SHUTTING_DOWN, or ERR_CANCELLED, and return false. */
bool fail_stopping(struct error *err);
bool fail_abandoned(struct error *err);

/* Whether a request that has had this much CPU time may have more. Errors: ERR_TIME_LIMIT. */
bool hub_has_time(const struct hub *hub, uint64_t spent_ns, struct error *err);

/* A session or a task has left the pool. */
void hub_job_retired(struct hub *hub);

#endif
