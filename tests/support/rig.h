/* A hub on a real store in a temporary folder, driven one command at a time. */
#ifndef LIFED_SUPPORT_RIG_H
#define LIFED_SUPPORT_RIG_H

#include "session/hub.h"
#include "support/model.h"

enum { RIG_FOLDER_SIZE = 64 };

struct rig {
    char folder[RIG_FOLDER_SIZE];
    struct hub_options options;
    struct hub *hub;
};

/* Default options and a new empty folder. Change the options, then start it. */
void rig_init(struct rig *rig);
void rig_start(struct rig *rig);
void rig_stop(struct rig *rig);
/* Stop it if it runs, check that all its memory came back, and remove the folder. */
void rig_free(struct rig *rig);

/* Make `copy` a rig that is not started, on the files as a crash at this moment would leave them.
 */
void rig_copy(const struct rig *rig, struct rig *copy);

/* A guest's command for this session. */
struct command rig_command(enum command_kind kind, const char *session, const char *author);

/* The command that makes the entry. */
struct command rig_command_for(const struct model_entry *entry, const char *session);

/* Submit and wait. The caller clears the command. */
enum error_code rig_wait(struct rig *rig, struct command *command);

/* Submit, wait and clear. */
enum error_code rig_do(struct rig *rig, struct command command);

/* Fail the test unless the session's state, entries and board at `generation` are the model's. */
void rig_expect(struct rig *rig, const char *session, const struct model *model,
                int64_t generation);

#endif
