/* Trackers for tests. Each call fails the running test if it cannot deliver. */
#ifndef LIFED_SUPPORT_LABELLING_H
#define LIFED_SUPPORT_LABELLING_H

#include "lifed/buffer.h"
#include "lifed/catalogue.h"
#include "lifed/tracker.h"

/* Whether LIFED_TEST_THOROUGH is set. */
bool labelling_is_thorough(void);

struct tracker *labelling_tracker(const struct catalogue *catalogue);

/* Look at the whole board, and do the work. */
void labelling_run(struct tracker *tracker, struct board *board, int64_t generation,
                   enum effort effort);

/* The caller frees each of these results. */
struct structures labelling_list(struct tracker *tracker, struct box box);
struct census labelling_census(struct tracker *tracker, struct box box);

/* A line for each structure that touches the box, in order of place, without ids. */
struct buffer labelling_text(struct tracker *tracker, struct box box);

/* The structure's cells, wrapped if the grid is a plain torus. */
struct cells *labelling_cells(const struct structure *structure, const struct grid *grid);

/* Assert the whole board's census, as `apgcode:count` pairs in any order. */
void assert_census(struct tracker *tracker, const char *expected, int64_t unlabelled);

#endif
