#include "support/naive.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/macros.h"

enum { GROWTH_MARGIN = 8 };

struct naive {
    struct rule rule;
    struct box box; /* The grid, or on the unbounded plane some box that holds every live cell. */
    bool *cells;
};

static void insist(bool ok)
{
    if (!ok) {
        (void)fputs("naive: out of memory\n", stderr);
        abort();
    }
}

static bool *new_cells(struct box box)
{
    bool *cells = calloc((size_t)box_area(box) + 1, sizeof *cells);
    insist(cells != NULL);
    return cells;
}

static size_t index_in(struct box box, int64_t x, int64_t y)
{
    return (size_t)((y - box.y) * box.width + x - box.x);
}

static bool is_bounded(const struct naive *naive)
{
    return naive->rule.grid.topology != TOPOLOGY_UNBOUNDED;
}

/* A copy of the cells in `box`. With `resolve`, those just outside the grid are what they stand
 * for. */
static bool *copy_cells(const struct naive *naive, struct box box, bool resolve)
{
    bool *cells = new_cells(box);
    for (int64_t y = box.y; y < box.y + box.height; y++) {
        for (int64_t x = box.x; x < box.x + box.width; x++) {
            struct point cell = {x, y};
            if (!resolve || grid_resolve(&naive->rule.grid, &cell)) {
                cells[index_in(box, x, y)] = naive_get(naive, cell.x, cell.y);
            }
        }
    }
    return cells;
}

static void replace_cells(struct naive *naive, struct box box, bool *cells)
{
    free(naive->cells);
    naive->box = box;
    naive->cells = cells;
}

struct naive *naive_new(const struct rule *rule)
{
    struct naive *naive = calloc(1, sizeof *naive);
    insist(naive != NULL);
    naive->rule = *rule;
    naive->box = is_bounded(naive) ? grid_box(&rule->grid) : (struct box){0};
    naive->cells = new_cells(naive->box);
    return naive;
}

void naive_free(struct naive *naive)
{
    free(naive->cells);
    free(naive);
}

bool naive_get(const struct naive *naive, int64_t x, int64_t y)
{
    return box_has(naive->box, x, y) && naive->cells[index_in(naive->box, x, y)];
}

void naive_set(struct naive *naive, int64_t x, int64_t y, bool alive)
{
    if (!box_has(naive->box, x, y)) {
        if (!alive || is_bounded(naive)) {
            return;
        }
        struct box box = box_union(naive->box, box_grown((struct box){x, y, 1, 1}, GROWTH_MARGIN));
        replace_cells(naive, box, copy_cells(naive, box, false));
    }
    naive->cells[index_in(naive->box, x, y)] = alive;
}

struct painting {
    struct naive *naive;
    enum paint paint;
};

static bool paint_block(void *context, const struct block *block, struct error *err)
{
    (void)err;
    const struct painting *painting = context;
    for (int row = 0; row < BLOCK_SIDE; row++) {
        for (uint64_t bits = block->rows[row]; bits != 0; bits &= bits - 1) {
            int64_t x = block->x + __builtin_ctzll(bits);
            int64_t y = block->y + row;
            bool alive = painting->paint == PAINT_FLIP ? !naive_get(painting->naive, x, y)
                                                       : painting->paint == PAINT_SET;
            naive_set(painting->naive, x, y, alive);
        }
    }
    return true;
}

void naive_paint(struct naive *naive, const struct cells *cells, enum paint paint)
{
    struct error err;
    struct painting painting = {naive, paint};
    insist(cells_each_block(cells, BOX_EVERYWHERE, paint_block, &painting, &err));
}

void naive_clear(struct naive *naive, struct box box)
{
    box = box_intersection(box, naive->box);
    for (int64_t y = box.y; y < box.y + box.height; y++) {
        for (int64_t x = box.x; x < box.x + box.width; x++) {
            naive_set(naive, x, y, false);
        }
    }
}

static bool next_state(const struct rule *rule, const bool *cell, int64_t stride)
{
    int neighbourhood = cell[-stride - 1] * NEIGHBOUR_NW + cell[-stride] * NEIGHBOUR_N +
                        cell[-stride + 1] * NEIGHBOUR_NE + cell[-1] * NEIGHBOUR_W +
                        cell[1] * NEIGHBOUR_E + cell[stride - 1] * NEIGHBOUR_SW +
                        cell[stride] * NEIGHBOUR_S + cell[stride + 1] * NEIGHBOUR_SE;
    return rule_next(rule, *cell, (unsigned)neighbourhood);
}

void naive_step(struct naive *naive, int64_t generations)
{
    for (; generations > 0; generations--) {
        struct box box = is_bounded(naive) ? naive->box : naive_bounds(naive);
        if (box_is_empty(box)) {
            return;
        }
        box = box_grown(box, is_bounded(naive) ? 0 : 1);
        struct box ringed = box_grown(box, 1);
        bool *before = copy_cells(naive, ringed, is_bounded(naive));
        bool *after = new_cells(box);
        for (int64_t y = box.y; y < box.y + box.height; y++) {
            for (int64_t x = box.x; x < box.x + box.width; x++) {
                after[index_in(box, x, y)] =
                    next_state(&naive->rule, &before[index_in(ringed, x, y)], ringed.width);
            }
        }
        free(before);
        replace_cells(naive, box, after);
    }
}

uint64_t naive_population(const struct naive *naive)
{
    uint64_t population = 0;
    for (size_t i = 0, area = (size_t)box_area(naive->box); i < area; i++) {
        population += naive->cells[i];
    }
    return population;
}

struct box naive_bounds(const struct naive *naive)
{
    struct box box = naive->box;
    struct point low = {INT64_MAX, INT64_MAX};
    struct point high = {INT64_MIN, INT64_MIN};
    for (int64_t y = box.y; y < box.y + box.height; y++) {
        for (int64_t x = box.x; x < box.x + box.width; x++) {
            if (naive->cells[index_in(box, x, y)]) {
                low = (struct point){MIN(low.x, x), MIN(low.y, y)};
                high = (struct point){MAX(high.x, x), MAX(high.y, y)};
            }
        }
    }
    return low.x > high.x ? (struct box){0}
                          : (struct box){low.x, low.y, high.x - low.x + 1, high.y - low.y + 1};
}

struct cells *naive_save(const struct naive *naive)
{
    struct error err;
    struct bitmap bitmap;
    insist(bitmap_init(&bitmap, naive_bounds(naive), 0, NULL, &err));
    for (int64_t row = 0; row < bitmap.height; row++) {
        for (int64_t column = 0; column < bitmap.width; column++) {
            if (naive_get(naive, bitmap.x + column, bitmap.y + row)) {
                bitmap_set(&bitmap, column, row);
            }
        }
    }
    struct cells *cells = cells_from_bitmap(&bitmap, NULL, &err);
    insist(cells != NULL);
    bitmap_free(&bitmap);
    return cells;
}

static bool matches_summary(const struct naive *naive, cell_count population, struct box bounds)
{
    struct box right = naive_bounds(naive);
    if (population != naive_population(naive)) {
        (void)fprintf(stderr, "population %" PRIu64 " should be %" PRIu64 "\n",
                      (uint64_t)population, naive_population(naive));
        return false;
    }
    if (!box_equal(bounds, right)) {
        (void)fprintf(stderr,
                      "bounds %" PRId64 "x%" PRId64 " at (%" PRId64 ", %" PRId64
                      ") should be %" PRId64 "x%" PRId64 " at (%" PRId64 ", %" PRId64 ")\n",
                      bounds.width, bounds.height, bounds.x, bounds.y, right.width, right.height,
                      right.x, right.y);
        return false;
    }
    return true;
}

static bool matches_bitmap(const struct naive *naive, const struct bitmap *bitmap)
{
    for (int64_t y = bitmap->y; y < bitmap->y + bitmap->height; y++) {
        for (int64_t x = bitmap->x; x < bitmap->x + bitmap->width; x++) {
            if (naive_get(naive, x, y) != bitmap_get(bitmap, x - bitmap->x, y - bitmap->y)) {
                (void)fprintf(stderr, "cell (%" PRId64 ", %" PRId64 ") should be %s\n", x, y,
                              naive_get(naive, x, y) ? "alive" : "dead");
                return false;
            }
        }
    }
    return true;
}

bool naive_matches_cells(const struct naive *naive, const struct cells *cells)
{
    struct error err;
    struct bitmap bitmap;
    insist(bitmap_init(&bitmap, naive_bounds(naive), 0, NULL, &err));
    cells_read(cells, &bitmap);
    bool same = matches_summary(naive, cells_population(cells), cells_bounds(cells)) &&
                matches_bitmap(naive, &bitmap);
    bitmap_free(&bitmap);
    return same;
}

bool naive_matches_board(const struct naive *naive, struct board *board)
{
    struct error err;
    struct bitmap bitmap;
    insist(bitmap_init(&bitmap, naive_bounds(naive), 0, NULL, &err));
    board_read(board, &bitmap);
    bool same = matches_summary(naive, board_population(board), board_bounds(board)) &&
                matches_bitmap(naive, &bitmap);
    bitmap_free(&bitmap);
    return same;
}
