/* Rules, cells and boards for tests. Each call fails the running test if it cannot deliver. */
#ifndef LIFED_SUPPORT_SAMPLES_H
#define LIFED_SUPPORT_SAMPLES_H

#include "lifed/board.h"

struct rule sample_rule(const char *text);

/* A random Life-like rule or, with `any_table`, any table at all. Neither has B0. */
struct rule sample_random_rule(uint64_t *random, bool any_table);

/* The spelling of a random bounded grid of this topology, such as ":K30*+1,20". */
enum { SAMPLE_GRID_SIZE = 64 };
void sample_random_grid(uint64_t *random, enum topology topology, int64_t width, int64_t height,
                        char text[SAMPLE_GRID_SIZE]);

struct cells *sample_soup(struct box box, double density, uint64_t seed);

/* Cells from rows of '.' and 'o' parted by '/', with their top-left at (x, y). */
struct cells *sample_picture(const char *picture, int64_t x, int64_t y);

/* These two give up the reference to `cells`. */
struct board *sample_board(const char *rule, struct cells *cells, struct budget *budget);
void sample_paint(struct board *board, struct cells *cells, enum paint paint);

void sample_step(struct board *board, int64_t generations);

#endif
