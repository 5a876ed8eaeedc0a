/* The thread goes in rounds: it looks at the viewers that were summoned, has libwebsockets poll and
 * serve the sockets, and rests.
 *
 * poll() costs by the sockets that are open, not by those that are ready. So the rest is in
 * proportion to them: what comes meanwhile shares the next round, and the cost of polling stays a
 * fixed part of the time. A loop with few viewers does not rest at all. */
#include "stream/loop.h"

#include <time.h>

#include "base/clock.h"
#include "stream/viewer.h"

enum {
    ROUND_NS_A_VIEWER = 16000,
    ROUND_NS_LEAST = 500000,
    ROUND_NS_MOST = 15000000, /* Within a frame's time at the highest rate. */
    STOP_GRACE_MS = 1000,
    RECEIVE_BYTES = 512,
};

static void wake(struct loop *loop)
{
    if (loop->wake_wanted) {
        loop->wake_wanted = false;
        lws_cancel_service(loop->context);
    }
}

void loop_summon(struct loop *loop, struct viewer *viewer)
{
    if (list_is_empty(&viewer->ready_link)) {
        list_append(&loop->ready, &viewer->ready_link);
        wake(loop);
    }
}

bool loop_add(struct loop *loop, struct viewer *viewer, struct error *err)
{
    pthread_mutex_lock(&loop->lock);
    bool stopping = loop->stopping;
    if (!stopping) {
        loop->viewer_count++;
        loop_summon(loop, viewer);
    }
    pthread_mutex_unlock(&loop->lock);
    return !stopping || FAIL(err, ERR_SHUTTING_DOWN, "the daemon is stopping; try again shortly");
}

void loop_stop(struct loop *loop)
{
    pthread_mutex_lock(&loop->lock);
    loop->stopping = true;
    wake(loop);
    pthread_mutex_unlock(&loop->lock);
}

static void each_connected(struct loop *loop, void (*visit)(struct viewer *viewer))
{
    LIST_EACH (link, &loop->connected) {
        visit(CONTAINER_OF(link, struct viewer, connected_link));
    }
}

/* One timer for all, since libwebsockets sorts its own into a list, at a cost by their number. */
static void on_ping_timer(lws_sorted_usec_list_t *timer)
{
    struct loop *loop = CONTAINER_OF(timer, struct loop, ping_timer);
    each_connected(loop, viewer_ping);
    lws_sul_schedule(loop->context, 0, timer, on_ping_timer,
                     loop->options->ping_s * LWS_US_PER_SEC);
}

static void on_presence_timer(lws_sorted_usec_list_t *timer);

static void watch_presence(struct loop *loop)
{
    if (presence_has_changed(&loop->presence) && loop->presence_timer.list.owner == NULL) {
        lws_sul_schedule(loop->context, 0, &loop->presence_timer, on_presence_timer,
                         PRESENCE_TICK_MS * LWS_US_PER_MS);
    }
}

static void on_presence_timer(lws_sorted_usec_list_t *timer)
{
    struct loop *loop = CONTAINER_OF(timer, struct loop, presence_timer);
    presence_tell(&loop->presence, clock_now_ns(), viewer_notify);
    watch_presence(loop);
}

static void on_stop_timer(lws_sorted_usec_list_t *timer)
{
    each_connected(CONTAINER_OF(timer, struct loop, stop_timer), viewer_cut_off);
}

static void attend(struct loop *loop)
{
    struct list ready;
    list_init(&ready);
    pthread_mutex_lock(&loop->lock);
    list_move_all(&ready, &loop->ready);
    loop->wake_wanted = true;
    bool stopping = loop->stopping;
    for (struct list *link; (link = list_take(&ready)) != NULL;) {
        struct viewer *viewer = CONTAINER_OF(link, struct viewer, ready_link);
        struct standing standing = viewer->standing;
        pthread_mutex_unlock(&loop->lock);
        viewer_attend(viewer, standing);
        pthread_mutex_lock(&loop->lock);
    }
    pthread_mutex_unlock(&loop->lock);

    if (stopping && !loop->dismissed) {
        loop->dismissed = true;
        each_connected(loop, viewer_dismiss);
        lws_sul_schedule(loop->context, 0, &loop->stop_timer, on_stop_timer,
                         STOP_GRACE_MS * LWS_US_PER_MS);
    }
    watch_presence(loop);
}

static void rest(struct loop *loop, uint64_t started_ns)
{
    uint64_t round_ns = MIN((uint64_t)loop->viewer_count * ROUND_NS_A_VIEWER, ROUND_NS_MOST);
    if (loop->worked && !loop->left_work_due && round_ns >= ROUND_NS_LEAST) {
        uint64_t end_ns = started_ns + round_ns;
        struct timespec end = {(time_t)(end_ns / NS_PER_S), (long)(end_ns % NS_PER_S)};
        clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &end, NULL);
    }
}

static void *run(void *context)
{
    struct loop *loop = context;
    on_ping_timer(&loop->ping_timer);
    for (;;) {
        uint64_t started_ns = clock_now_ns();
        loop->worked = loop->left_work_due = false;
        attend(loop);
        if (loop->dismissed && loop->viewer_count == 0) {
            return NULL;
        }
        lws_service(loop->context, 0);
        rest(loop, started_ns);
    }
}

static int on_socket(struct lws *wsi, enum lws_callback_reasons reason, void *user, void *in,
                     size_t length)
{
    (void)user;
    switch (reason) {
    case LWS_CALLBACK_ESTABLISHED:
        return viewer_connected(((struct loop *)lws_context_user(lws_get_context(wsi)))->adopting,
                                wsi);
    case LWS_CALLBACK_SERVER_WRITEABLE:
        return viewer_write(lws_get_opaque_user_data(wsi));
    case LWS_CALLBACK_RECEIVE:
        return viewer_receive(lws_get_opaque_user_data(wsi), in, length);
    case LWS_CALLBACK_WS_PEER_INITIATED_CLOSE:
        return viewer_receive_close(lws_get_opaque_user_data(wsi), in, length);
    case LWS_CALLBACK_RECEIVE_PONG:
        return viewer_answered(lws_get_opaque_user_data(wsi));
    case LWS_CALLBACK_CLOSED:
        return viewer_disconnected(lws_get_opaque_user_data(wsi));
    default:
        return 0;
    }
}

static bool create_context(struct loop *loop)
{
    /* The first is for a client that offers none. */
    static const struct lws_protocols protocols[] = {
        {SUBPROTOCOL_JSON, on_socket, .rx_buffer_size = RECEIVE_BYTES,
         .tx_packet_size = sizeof loop->fragment},
        {SUBPROTOCOL_BINARY, on_socket, .rx_buffer_size = RECEIVE_BYTES,
         .tx_packet_size = sizeof loop->fragment},
        {0},
    };
    static const lws_retry_bo_t no_pings = {0};
    struct lws_context_creation_info info = {
        .port = CONTEXT_PORT_NO_LISTEN_SERVER,
        .protocols = protocols,
        .options = LWS_SERVER_OPTION_EXPLICIT_VHOSTS,
        .retry_and_idle_policy = &no_pings,
        .gid = -1,
        .uid = -1,
        .user = loop,
    };
    loop->context = lws_create_context(&info);
    loop->vhost = loop->context == NULL ? NULL : lws_create_vhost(loop->context, &info);
    return loop->vhost != NULL;
}

struct loop *loop_new(const struct stream_options *options, struct error *err)
{
    struct loop *loop = budget_alloc(NULL, 1, sizeof *loop, err);
    if (loop == NULL) {
        return NULL;
    }
    loop->options = options;
    pthread_mutex_init(&loop->lock, NULL);
    list_init(&loop->ready);
    list_init(&loop->connected);
    presence_init(&loop->presence, options->memory);
    if (!create_context(loop) || pthread_create(&loop->thread, NULL, run, loop) != 0) {
        error_set(err, ERR_NO_MEMORY, "cannot start a thread for WebSockets");
        loop_free(loop);
        return NULL;
    }
    pthread_setname_np(loop->thread, "lifed-stream");
    return loop;
}

void loop_join(struct loop *loop)
{
    pthread_join(loop->thread, NULL);
}

void loop_free(struct loop *loop)
{
    if (loop->context != NULL) {
        lws_sul_cancel(&loop->ping_timer);
        lws_sul_cancel(&loop->presence_timer);
        lws_sul_cancel(&loop->stop_timer);
        lws_context_destroy(loop->context);
    }
    presence_free(&loop->presence);
    pthread_mutex_destroy(&loop->lock);
    budget_release(loop);
}
