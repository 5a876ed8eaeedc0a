#include "session/command.h"

#include <sodium.h>

/* About ten milliseconds of work. */
enum { HEAVY_LEAVES = 8192, LEAF_CELLS = 256 };

static bool edits_are_heavy(const struct edits *edits)
{
    cell_count leaves = edits->count;
    for (size_t i = 0; i < edits->count && leaves <= HEAVY_LEAVES; i++) {
        const struct edit *edit = &edits->items[i];
        leaves += edit->cells != NULL ? cells_leaf_count(edit->cells) : 0;
        leaves += edit->op == EDIT_SOUP ? box_area(edit->box) / LEAF_CELLS : 0;
    }
    return leaves > HEAVY_LEAVES;
}

bool command_is_heavy(const struct command *command)
{
    if (command->kind == COMMAND_LOAD) {
        return cells_leaf_count(command->load.pattern.cells) > HEAVY_LEAVES;
    }
    return (command->kind == COMMAND_EDIT && edits_are_heavy(&command->edit.edits)) ||
           (command->kind == COMMAND_CREATE && edits_are_heavy(&command->create.edit.edits));
}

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
