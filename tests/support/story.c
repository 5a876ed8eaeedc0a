#include "support/story.h"

#include <inttypes.h>
#include <stdio.h>

#include "base/random.h"
#include "base/text.h"
#include "support/testing.h"

void story_begin(struct story *story, struct rig *rig, uint64_t seed)
{
    *story = (struct story){.random = seed};
    (void)snprintf(story->session, sizeof story->session, "story-%" PRIu64, seed);
    assert_int_equal(rig_do(rig, rig_command(COMMAND_CREATE, story->session, "")), ERR_NONE);
}

static void plan_undo(struct story *story, struct deed *deed, bool redo)
{
    uint64_t *random = &story->random;
    const char *caller = model_random_entry(random).author;
    const char *author = random_next(random) % 4 == 0 ? model_random_entry(random).author : NULL;
    int64_t revision =
        random_next(random) % 3 == 0 ? random_between(random, 0, story->model.revision) : 0;
    deed->command = rig_command(redo ? COMMAND_REDO : COMMAND_UNDO, story->session, caller);
    deed->command.undo.revision = (struct optional){revision != 0, revision};
    if (revision == 0 && author != NULL) {
        deed->command.undo.by_author = true;
        text_copy(deed->command.undo.author, AUTHOR_SIZE, author);
    }
    deed->acceptable = model_undo(&deed->after.model, redo, caller, revision, author);
}

static void plan_fork(struct story *story, struct deed *deed)
{
    struct story *after = &deed->after;
    deed->command = rig_command(COMMAND_FORK, story->session, "");
    (void)snprintf(after->session, SESSION_NAME_SIZE, "%" PRIx64, random_next(&story->random));
    text_copy(deed->command.fork.name, SESSION_NAME_SIZE, after->session);
    int64_t generation =
        random_between(&story->random, model_oldest(&story->model), story->model.newest);
    if (story->has_bookmark) {
        text_copy(deed->command.fork.bookmark, BOOKMARK_LABEL_SIZE, "mark");
        after->model = story->bookmarked;
        generation = after->model.generation;
    } else {
        deed->command.fork.generation = (struct optional){true, generation};
    }
    model_fork(&after->model, generation);
    after->has_bookmark = false;
}

void story_next(struct story *story, struct deed *deed)
{
    deed->after = *story;
    deed->acceptable = true;
    uint64_t choice = random_next(&story->random) % 50;
    if (choice < 20) {
        struct model_entry entry = model_random_entry(&story->random);
        deed->command = rig_command_for(&entry, story->session);
        deed->acceptable = model_add(&deed->after.model, entry);
    } else if (choice < 33) {
        deed->command = rig_command(COMMAND_STEP, story->session, "");
        deed->command.travel.generation = random_between(&story->random, -9, 12);
        deed->acceptable = model_seek(&deed->after.model,
                                      story->model.generation + deed->command.travel.generation);
    } else if (choice < 48) {
        plan_undo(story, deed, choice >= 41);
    } else if (choice == 48) {
        deed->command = rig_command(COMMAND_PUT_BOOKMARK, story->session, "");
        text_copy(deed->command.bookmark.label, BOOKMARK_LABEL_SIZE, "mark");
        deed->after.has_bookmark = true;
        deed->after.bookmarked = story->model;
    } else {
        plan_fork(story, deed);
    }
    deed->after.random = story->random;
}

void story_expect(struct story *story, struct rig *rig)
{
    const struct model *model = &story->model;
    int64_t other = random_between(&story->random, model_oldest(model), model->newest);
    rig_expect(rig, story->session, model, story->random % 2 == 0 ? model->generation : other);
}
