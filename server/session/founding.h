/* How sessions begin and end. Private to session/. */
#ifndef LIFED_SESSION_FOUNDING_H
#define LIFED_SESSION_FOUNDING_H

#include "session/handlers.h"

/* Register a new session, and give it the command that will put it on disk. The caller holds the
 * hub's lock. Errors: as registry_add(); ERR_OVERLOADED. */
bool founding_begin(struct session *session, struct command *founder, struct error *err);

/* Make the open commit one that deletes the session. */
void founding_dissolve(struct session *session);

/* Make a key, into the open commit and the command's result. In keys.c. */
bool keys_issue(struct call *call, enum role role, const char *name, struct error *err);

#endif
