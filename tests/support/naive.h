/* An engine too plain to be wrong: a byte a cell, one cell at a time, on any rule and grid.
 * It is for patterns of a few hundred cells across, and aborts when memory runs out. */
#ifndef LIFED_SUPPORT_NAIVE_H
#define LIFED_SUPPORT_NAIVE_H

#include "lifed/board.h"

struct naive;

struct naive *naive_new(const struct rule *rule);
void naive_free(struct naive *naive);

bool naive_get(const struct naive *naive, int64_t x, int64_t y);
/* Here and below, cells outside the grid are dropped. */
void naive_set(struct naive *naive, int64_t x, int64_t y, bool alive);
void naive_paint(struct naive *naive, const struct cells *cells, enum paint paint);
void naive_clear(struct naive *naive, struct box box);

void naive_step(struct naive *naive, int64_t generations);

uint64_t naive_population(const struct naive *naive);
struct box naive_bounds(const struct naive *naive);
/* The caller owns the result. */
struct cells *naive_save(const struct naive *naive);

/* Whether the cells are the same. If not, print the first difference. */
bool naive_matches_cells(const struct naive *naive, const struct cells *cells);
/* Likewise, by the board's population, its bounds and a read of them. */
bool naive_matches_board(const struct naive *naive, struct board *board);

#endif
