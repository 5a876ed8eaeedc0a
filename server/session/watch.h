/* Watching a session: frames for viewers, events for subscribers. */
#ifndef LIFED_SESSION_WATCH_H
#define LIFED_SESSION_WATCH_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

#include "base/list.h"
#include "lifed/bitmap.h"
#include "lifed/entry.h"
#include "lifed/structure.h"
#include "session/access.h"
#include "session/state.h"

struct hub;
struct watcher;

enum { FRAME_MAX_STRUCTURES = 20000 };

/* The sender checks its size, and that the box lies within BOX_EVERYWHERE. */
struct view {
    struct box box; /* In cells. */
    unsigned zoom;  /* The scale is 2 to this power. */
    unsigned fps;   /* 1 to 60. */
    bool labels;
    bool in_past; /* Show `generation`, privately, in place of the present. */
    int64_t generation;
};

/* A view of a board at one moment. Immutable, counted and thread-safe. */
struct frame {
    uint64_t serial; /* Rises by one from frame to frame of a feed. */
    struct view view;
    struct grid grid;
    int64_t generation, revision;
    cell_count population; /* Of the whole board. */
    struct bitmap bitmap;
    /* False if the view wants no labels, or holds too many structures or cells to label. */
    bool labelled;
    struct structures structures;
    atomic_int references;
};

struct frame *frame_ref(struct frame *frame);
/* NULL is allowed. */
void frame_unref(struct frame *frame);

/* Viewers of one session with equal views share a feed: they are given the same frames, one after
 * another, with the same slot. It is there for whatever lets them encode a frame once. It starts
 * all zero, is touched only in `frame` calls, and is released when the feed's last viewer leaves.
 */
struct feed_slot {
    void *data;
    void (*release)(void *data);
};

enum event_type {
    EVENT_STATE,
    EVENT_EDIT,
    EVENT_APPEARED,
    EVENT_VANISHED,
    EVENT_SETTLED,
    EVENT_SKIPPED,
};

struct event {
    enum event_type type;
    int64_t generation, revision;
    const struct session_state *state; /* EVENT_STATE */
    enum role role;                    /* EVENT_STATE: the watcher's */
    const struct entry_info *entry;    /* EVENT_EDIT */
    const struct structure *structure; /* EVENT_APPEARED, EVENT_VANISHED */
    int64_t period;                    /* EVENT_SETTLED */
    int64_t from, to;                  /* EVENT_SKIPPED */
};

/* A watcher's calls come one at a time, on any thread, and borrow their arguments. They must not
 * block or call the hub. */
struct watcher_calls {
    /* EVENT_STATE comes first, and again when a setting, the work, the error, the watcher's role or
     * the span of the history changes otherwise than by play. */
    void (*event)(struct watcher *watcher, const struct event *event);
    /* NULL for a subscriber. `fresh` marks the first frame of a view, which may be one that others
     * were given already. */
    void (*frame)(struct watcher *watcher, struct frame *frame, bool fresh, struct feed_slot *slot);
    /* The view cannot be shown, and gives no frames until the board or the view changes. */
    void (*refused)(struct watcher *watcher, const struct error *why);
    /* The last call, made exactly once: after hub_unwatch() with ERR_CANCELLED; or ERR_NOT_FOUND
     * (deleted), ERR_UNAUTHORIZED or ERR_FORBIDDEN (the right is gone), ERR_OVERLOADED (too many
     * viewers), ERR_SHUTTING_DOWN, or why the session cannot be opened. */
    void (*closed)(struct watcher *watcher, const struct error *why);
};

/* Start from all zero. Its owner may free it once `closed` was called and none of the calls below
 * is under way; until then they are harmless. */
struct watcher {
    const struct watcher_calls *calls;
    struct caller caller;
    unsigned events; /* A bit for each event_type that is wanted besides EVENT_STATE. */

    /* The hub's own: under its lock, then the session's. */
    struct session *session;
    struct list request_link;
    struct view wanted;
    bool view_changed, leaving;
    struct list session_link, feed_link;
    struct feed *feed;
    bool fresh, joined;
};

/* Start watching, which needs ROLE_VIEWER. `view` is NULL for a subscriber. A refusal comes as
 * `closed`, perhaps inside this call. */
void hub_watch(struct hub *hub, struct watcher *watcher, const char *session,
               const struct view *view);

/* Change a viewer's view. Of several in quick succession only the last may be shown. Frames of the
 * old view can still come, until a `fresh` one. */
void hub_set_view(struct hub *hub, struct watcher *watcher, const struct view *view);

void hub_unwatch(struct hub *hub, struct watcher *watcher);

#endif
