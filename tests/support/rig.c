#include "support/rig.h"

#include <fcntl.h>
#include <semaphore.h>
#include <stdio.h>
#include <string.h>
#include <sys/sendfile.h>
#include <unistd.h>

#include "base/text.h"
#include "store/sqlite_store.h"
#include "support/samples.h"
#include "support/testing.h"

static const char *const files[] = {"lifed.db", "lifed.db-wal", "lifed.db-shm"};

void rig_init(struct rig *rig)
{
    struct error err;
    /* In memory: these tests sync thousands of times, and never cut the power. */
    *rig =
        (struct rig){.folder = "/dev/shm/lifed-test-XXXXXX",
                     .options = {.memory = budget_new(NULL, "max-memory", GIB, &err),
                                 .limits = {100, 100, 100, 100, 256 * MIB, 64 * MIB, 32768, 60000},
                                 .workers = 2,
                                 .unload_idle_ms = 60000}};
    assert_non_null(mkdtemp(rig->folder));
}

void rig_start(struct rig *rig)
{
    struct error err;
    rig->options.store = sqlite_store_open(rig->folder, (int64_t)GIB, &err);
    REQUIRE(rig->options.store != NULL, &err);
    rig->hub = hub_new(&rig->options, &err);
    REQUIRE(rig->hub != NULL, &err);
}

void rig_stop(struct rig *rig)
{
    if (rig->hub != NULL) {
        hub_free(rig->hub);
        rig->options.store->close(rig->options.store);
        rig->hub = NULL;
    }
}

static int open_in(const struct rig *rig, const char *name, int flags)
{
    char path[2 * RIG_FOLDER_SIZE];
    (void)snprintf(path, sizeof path, "%s/%s", rig->folder, name);
    return open(path, flags | O_CLOEXEC, S_IRUSR | S_IWUSR);
}

void rig_free(struct rig *rig)
{
    rig_stop(rig);
    int folder = open_in(rig, ".", O_DIRECTORY);
    for (size_t i = 0; i < ARRAY_LEN(files); i++) {
        (void)unlinkat(folder, files[i], 0);
    }
    (void)close(folder);
    assert_int_equal(rmdir(rig->folder), 0);
    assert_int_equal(budget_used(rig->options.memory), 0);
    budget_free(rig->options.memory);
}

void rig_copy(const struct rig *rig, struct rig *copy)
{
    rig_init(copy);
    for (size_t i = 0; i < 2; i++) {
        int from = open_in(rig, files[i], O_RDONLY);
        int to = open_in(copy, files[i], O_WRONLY | O_CREAT);
        assert_true(sendfile(to, from, NULL, GIB) >= 0);
        (void)close(from);
        (void)close(to);
    }
}

struct command rig_command(enum command_kind kind, const char *session, const char *author)
{
    struct command command;
    memset(&command, 0, sizeof command);
    command.kind = kind;
    text_copy(command.session, sizeof command.session, session);
    text_copy(command.caller.author, sizeof command.caller.author, author);
    return command;
}

struct command rig_command_for(const struct model_entry *entry, const char *session)
{
    static const enum edit_op ops[] = {
        [PAINT_SET] = EDIT_SET, [PAINT_CLEAR] = EDIT_CLEAR, [PAINT_FLIP] = EDIT_FLIP};
    struct command command = rig_command(COMMAND_CONFIGURE, session, entry->author);
    if (entry->kind == ENTRY_RULE) {
        command.configure.given = SETTING_RULE;
        command.configure.rule = sample_rule(entry->rule);
        return command;
    }
    struct error err;
    struct cells *cells = cells_from_points(entry->cells, entry->cell_count, NULL, &err);
    REQUIRE(cells != NULL, &err);
    if (entry->kind == ENTRY_LOAD) {
        command.kind = COMMAND_LOAD;
        command.load.pattern = (struct pattern){.cells = cells,
                                                .has_position = true,
                                                .has_rule = true,
                                                .rule = sample_rule(entry->rule),
                                                .generation = entry->start};
        return command;
    }
    struct edit *edit = budget_alloc(NULL, 1, sizeof *edit, &err);
    REQUIRE(edit != NULL, &err);
    *edit = (struct edit){.op = ops[entry->paint], .cells = cells};
    command.kind = COMMAND_EDIT;
    command.edit.edits = (struct edits){edit, 1};
    return command;
}

static sem_t finished;

static void on_done(struct command *command)
{
    (void)command;
    (void)sem_post(&finished);
}

enum error_code rig_wait(struct rig *rig, struct command *command)
{
    (void)sem_init(&finished, 0, 0);
    command->done = on_done;
    hub_submit(rig->hub, command);
    assert_int_equal(sem_wait(&finished), 0);
    (void)sem_destroy(&finished);
    return command->result.error.code;
}

enum error_code rig_do(struct rig *rig, struct command command)
{
    enum error_code code = rig_wait(rig, &command);
    command_clear(&command);
    return code;
}

static void expect_state(const struct session_state *state, const struct model *model)
{
    struct naive *board = model_board(model, model->generation);
    struct rule rule = model_rule(model, model->generation);
    assert_int_equal(state->generation, model->generation);
    assert_int_equal(state->revision, model->revision);
    assert_int_equal(state->oldest, model_oldest(model));
    assert_int_equal(state->newest, model->newest);
    assert_true(rule_equal(&state->rule, &rule));
    assert_int_equal((uint64_t)state->population, naive_population(board));
    assert_true(box_equal(state->bounds, naive_bounds(board)));
    naive_free(board);
}

void rig_expect(struct rig *rig, const char *session, const struct model *model, int64_t generation)
{
    struct command read = rig_command(COMMAND_CELLS, session, "");
    read.read.generation = (struct optional){true, generation};
    read.read.filter.box = BOX_EVERYWHERE;
    REQUIRE(rig_wait(rig, &read) == ERR_NONE, &read.result.error);
    expect_state(&read.result.state, model);
    struct naive *board = model_board(model, generation);
    assert_true(naive_matches_cells(board, read.result.cells));
    naive_free(board);
    command_clear(&read);

    struct command history = rig_command(COMMAND_HISTORY, session, "");
    history.history.limit = MODEL_MAX_ENTRIES;
    REQUIRE(rig_wait(rig, &history) == ERR_NONE, &history.result.error);
    assert_int_equal(history.result.count, model->count);
    for (size_t i = 0; i < model->count; i++) {
        const struct entry_info *entry = &history.result.entries[model->count - 1 - i];
        assert_int_equal(entry->revision, model->entries[i].revision);
        assert_int_equal(entry->generation, model->entries[i].generation);
        assert_int_equal(entry->status, model_status(model, i));
        assert_string_equal(entry->by.author, model->entries[i].author);
    }
    command_clear(&history);
}
