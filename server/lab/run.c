#include "lab/run.h"

#include <string.h>

enum progress run_to(struct run *run, int64_t generation, const struct slice *slice,
                     struct error *err)
{
    int64_t left = generation - run->generation;
    enum progress progress = left == 0 ? PROGRESS_DONE : board_step(run->board, &left, slice, err);
    run->generation = generation - left;
    return progress;
}

bool run_load(struct run *run, const struct snapshot *snapshot, struct error *err)
{
    run->generation = snapshot->generation;
    return board_load(run->board, snapshot->cells, err);
}

bool run_save(struct run *run, struct snapshot *snapshot, struct budget *budget, struct error *err)
{
    struct cells *cells = board_save(run->board, BOX_EVERYWHERE, budget, err);
    if (cells == NULL) {
        return false;
    }
    cells_unref(snapshot->cells);
    *snapshot = (struct snapshot){cells, run->generation};
    return true;
}

bool run_may_repeat(struct run *run, cell_count population, struct box bounds)
{
    if (board_population(run->board) != population) {
        return false;
    }
    struct box now = board_bounds(run->board);
    if (board_rule(run->board)->grid.topology == TOPOLOGY_UNBOUNDED) {
        return now.width == bounds.width && now.height == bounds.height;
    }
    return box_equal(now, bounds);
}

struct comparison {
    const struct cells *cells;
    struct point shift;
};

static bool block_is_same(void *context, const struct block *block, struct error *err)
{
    (void)err;
    const struct comparison *comparison = context;
    uint64_t rows[BLOCK_SIDE];
    struct bitmap before = {.x = block->x - comparison->shift.x,
                            .y = block->y - comparison->shift.y,
                            .width = BLOCK_SIDE,
                            .height = BLOCK_SIDE,
                            .stride = 1,
                            .words = rows};
    cells_read(comparison->cells, &before);
    return memcmp(rows, block->rows, sizeof rows) == 0;
}

bool run_repeats(struct run *run, const struct cells *cells, struct point *shift)
{
    struct box before = cells_bounds(cells);
    if (!run_may_repeat(run, cells_population(cells), before)) {
        return false;
    }
    struct box now = board_bounds(run->board);
    struct comparison comparison = {cells, {now.x - before.x, now.y - before.y}};
    struct error unused;
    *shift = comparison.shift;
    return board_each_block(run->board, now, block_is_same, &comparison, &unused);
}

void snapshot_set(struct snapshot *to, const struct snapshot *from)
{
    struct snapshot copy = {0};
    if (from != NULL) {
        copy = (struct snapshot){cells_ref(from->cells), from->generation};
    }
    cells_unref(to->cells);
    *to = copy;
}
