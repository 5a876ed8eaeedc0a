/* Random things done to a session and to its model alike. */
#ifndef LIFED_SUPPORT_STORY_H
#define LIFED_SUPPORT_STORY_H

#include "support/rig.h"

struct story {
    uint64_t random;
    char session[SESSION_NAME_SIZE];
    struct model model;

    bool has_bookmark;
    struct model bookmarked; /* As it was then. */
};

/* The next deed: the command for it, and the story as it is if the session accepts. */
struct deed {
    struct command command;
    bool acceptable;
    struct story after;
};

/* Create the story's session. */
void story_begin(struct story *story, struct rig *rig, uint64_t seed);

/* An edit, load, rule change, seek, undo, redo, bookmark or fork. */
void story_next(struct story *story, struct deed *deed);

/* Fail the test unless the session is as the model says, now and at some other generation. */
void story_expect(struct story *story, struct rig *rig);

#endif
