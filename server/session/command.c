#include "session/command.h"

#include <sodium.h>

void command_clear(struct command *command)
{
    if (command->kind == COMMAND_CREATE) {
        edits_free(&command->create.edit.edits);
    } else if (command->kind == COMMAND_EDIT) {
        edits_free(&command->edit.edits);
    } else if (command->kind == COMMAND_LOAD) {
        pattern_free(&command->load.pattern);
    }
    struct command_result *result = &command->result;
    cells_unref(result->cells);
    structures_free(&result->structures);
    census_free(&result->census);
    budget_release(result->entries);
    budget_release(result->bookmarks);
    budget_release(result->keys);
    sodium_memzero(result, sizeof *result);
}
