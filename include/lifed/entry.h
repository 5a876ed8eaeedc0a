/* What a journal entry says of itself, apart from the change that it holds. */
#ifndef LIFED_ENTRY_H
#define LIFED_ENTRY_H

#include <stdbool.h>
#include <stdint.h>

enum { AUTHOR_SIZE = 129, SUMMARY_SIZE = 128 };

enum entry_status { ENTRY_LIVE, ENTRY_UNDONE, ENTRY_SUPERSEDED };

/* Who made or undid an entry. */
struct signature {
    int64_t key_id; /* KEY_ID_NONE, KEY_ID_ADMIN, or a key of the session, from 1. */
    char author[AUTHOR_SIZE];
};

enum { KEY_ID_NONE = 0, KEY_ID_ADMIN = -1 };

struct entry_info {
    int64_t revision, generation;
    int64_t time_ms; /* Since 1970, UTC. */
    struct signature by;
    char summary[SUMMARY_SIZE];
    enum entry_status status;
};

#endif
