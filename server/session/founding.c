#include "session/founding.h"

#include <inttypes.h>

#include "session/changes.h"
#include "session/commit.h"
#include "session/records.h"

bool founding_begin(struct session *session, struct command *founder, struct error *err)
{
    struct hub *hub = session->hub;
    int64_t limit = hub->options.limits.sessions;
    if ((int64_t)hub->session_count >= limit &&
        registry_find(hub, session->head.state.name) == NULL) {
        return FAIL(err, ERR_OVERLOADED,
                    "the server has its %" PRId64 " sessions (--max-sessions); delete one first",
                    limit);
    }
    if (!registry_add(hub, session, err)) {
        return false;
    }
    session->nascent = true;
    session->founder = founder;
    session_post(session, founder);
    return true;
}

static void come_to_life(struct session *session, struct commit *commit, bool durable)
{
    (void)commit;
    if (!durable) {
        session_end(session);
        return;
    }
    pthread_mutex_lock(&session->hub->lock);
    session->published = session->head.state;
    session->nascent = false;
    pthread_mutex_unlock(&session->hub->lock);
}

/* Finish the first commit of a session. */
static bool establish(struct call *call, struct error *err)
{
    struct commit *commit = call->session->commit;
    if (!records_put_base(&commit->write, &call->session->loaded->journal->base, err) ||
        !keys_issue(call, ROLE_OWNER, "", err)) {
        return false;
    }
    commit->write.erase_session = true; /* A damaged session of this name may have left records. */
    commit->sequel = come_to_life;
    call->command->result.created = true;
    return true;
}

static bool begin_journal(struct session *session, const struct rule *rule, struct error *err)
{
    if (!check_grid_side(session, rule, err) || !session_furnish(session, err)) {
        return false;
    }
    session->head.state.rule = *rule;
    session->loaded->journal = journal_new(rule, session->loaded->memory, err);
    return session->loaded->journal != NULL;
}

enum progress handle_create(struct call *call, struct error *err)
{
    struct session *session = call->session;
    struct command *command = call->command;
    struct rule rule = rule_life();
    session->used_ns = slice_now_ns(call->slice);
    if (command->kind == COMMAND_LOAD) {
        return progress_of(begin_journal(session, &rule, err) &&
                           handle_load(call, err) == PROGRESS_DONE && establish(call, err));
    }
    const struct settings_change *change = &command->create.change;
    rule = change->given & SETTING_RULE ? change->rule : rule;
    if (!begin_journal(session, &rule, err)) {
        return PROGRESS_FAILED;
    }
    change_settings(session, change);
    return progress_of(reseed_fits(&session->head.state.settings.reseed, &rule.grid, err) &&
                       change_cells(call, &command->create.edit, err) && establish(call, err));
}

/* Give the fork the parent's nearest checkpoint, so that it need not replay from the start. */
static void hand_down_checkpoint(const struct loaded *parent, struct loaded *fork,
                                 int64_t generation)
{
    const struct checkpoint *nearest =
        checkpoints_best(parent->checkpoints, fork->journal, -GENERATION_MAX, generation);
    if (nearest != NULL) {
        checkpoints_offer(fork->checkpoints, fork->journal, nearest, NS_PER_S);
    }
}

static bool inherit(struct session *parent, const struct command *command, struct session *fork,
                    struct error *err)
{
    const struct session_state *from = &parent->head.state;
    struct optional wanted = command->fork.generation;
    int64_t generation = wanted.given ? wanted.value : from->generation;
    const struct kept_bookmark *bookmark = NULL;
    if (command->fork.bookmark[0] != '\0') {
        bookmark = bookmarks_require(&parent->loaded->bookmarks, command->fork.bookmark, err);
        if (bookmark == NULL) {
            return false;
        }
        generation = bookmark->shown.generation;
    } else if (!session_has_generation(parent, generation, err)) {
        return false;
    }
    if (!session_furnish(fork, err)) {
        return false;
    }
    struct journal *journal = journal_copy(parent->loaded->journal, fork->loaded->memory, err);
    fork->loaded->journal = journal;
    if (journal == NULL || (bookmark != NULL && !bookmark_recall(bookmark, journal, err)) ||
        !journal_flatten(journal, generation, err)) {
        return false;
    }
    hand_down_checkpoint(parent->loaded, fork->loaded, generation);

    struct session_state *state = &fork->head.state;
    state->settings = from->settings;
    state->settings.running = false;
    state->settings.reverse = false;
    state->settings.reseed = (struct reseed){0};
    if (command->fork.guest.given) {
        state->settings.guest = (enum role)command->fork.guest.value;
    }
    state->generation = generation;
    state->newest = generation;
    state->revision = journal->revision;
    fork->head.last_key_id = parent->head.last_key_id; /* Entries name the parent's keys. */
    return true;
}

enum progress handle_fork(struct call *call, struct error *err)
{
    struct hub *hub = call->session->hub;
    struct session *fork = session_new(hub, call->command->fork.name, err);
    bool ok = fork != NULL && inherit(call->session, call->command, fork, err);
    if (ok) {
        pthread_mutex_lock(&hub->lock);
        ok = founding_begin(fork, call->command, err);
        pthread_mutex_unlock(&hub->lock);
    }
    if (!ok) {
        session_free(fork);
        return PROGRESS_FAILED;
    }
    call->session->pending--;
    return PROGRESS_MORE;
}

enum progress handle_adopt_fork(struct call *call, struct error *err)
{
    session_arrive(call->session);
    return progress_of(establish(call, err));
}

static void vanish(struct session *session, struct commit *commit, bool durable)
{
    (void)commit;
    if (durable) {
        session_end(session);
    }
}

void founding_dissolve(struct session *session)
{
    session->commit->deletes = true;
    session->commit->sequel = vanish;
}

enum progress handle_delete(struct call *call, struct error *err)
{
    (void)err;
    founding_dissolve(call->session);
    return PROGRESS_DONE;
}
