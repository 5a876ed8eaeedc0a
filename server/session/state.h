/* What clients are told of a session. Plain values. */
#ifndef LIFED_SESSION_STATE_H
#define LIFED_SESSION_STATE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "lifed/error.h"
#include "lifed/geometry.h"
#include "lifed/rule.h"
#include "session/access.h"

enum { SESSION_NAME_SIZE = 65, TITLE_SIZE = 401, BOOKMARK_LABEL_SIZE = 129 };

/* Check a session's name and fold it to lower case. Errors: ERR_INVALID. */
bool session_name_parse(const char *text, size_t length, char name[SESSION_NAME_SIZE],
                        struct error *err);

struct reseed {
    bool enabled;
    double after_s;
    double max_age_s; /* 0 for none. */
    double density;   /* 0 to 1; RESEED_DENSITY unless the user said. */
    struct box box;   /* Empty for the default. */
};

#define RESEED_DENSITY 0.35

struct settings {
    char title[TITLE_SIZE]; /* Clean text. */
    bool running;
    bool reverse;
    double speed;    /* Generations a second, 0.01 to 1e9, or INFINITY for "max". */
    enum role guest; /* At most ROLE_EDITOR. */
    struct reseed reseed;
};

struct session_state {
    int64_t id; /* Never shared by two sessions in one run, as a name may be. */
    char name[SESSION_NAME_SIZE];
    struct settings settings;
    struct rule rule;
    int64_t generation, revision;
    cell_count population;
    struct box bounds;
    int64_t oldest, newest;
    const char *work;   /* NULL, "step", "seek", "undo" or "redo". */
    double progress;    /* Of the work, 0 to 1. */
    struct error error; /* Why play or background work stopped; ERR_NONE if it did not. */
    int64_t viewers;
};

struct bookmark {
    char label[BOOKMARK_LABEL_SIZE]; /* Clean text, not empty. */
    int64_t generation, revision;
};

#endif
