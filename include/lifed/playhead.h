/* A board that can be moved to any generation of a journal's timeline. Not thread-safe.
 *
 * It remembers only its position, so it may be given a journal that has changed, or another one,
 * and does no more work than the difference calls for. */
#ifndef LIFED_PLAYHEAD_H
#define LIFED_PLAYHEAD_H

#include <stdbool.h>
#include <stdint.h>

#include "lifed/board.h"
#include "lifed/checkpoints.h"
#include "lifed/journal.h"
#include "lifed/slice.h"

struct playhead;

/* It starts nowhere. It takes checkpoints from the cache and adds to it; the cache must outlive
 * it. */
struct playhead *playhead_new(struct checkpoints *checkpoints, struct budget *budget,
                              struct error *err);

/* NULL is allowed. */
void playhead_free(struct playhead *playhead);

/* Go to the generation, which is not before the timeline's oldest. After PROGRESS_MORE or a
 * failure the playhead is somewhere on the way, or nowhere.
 * Errors: ERR_COORDINATE_LIMIT, ERR_TOO_LARGE, ERR_DAMAGED. */
enum progress playhead_seek(struct playhead *playhead, const struct journal *journal,
                            int64_t generation, const struct slice *slice, struct error *err);

/* The board, if the playhead is at this generation of the timeline; otherwise NULL. Read it, but
 * do not change it. */
struct board *playhead_board(const struct playhead *playhead, const struct journal *journal,
                             int64_t generation);

/* Let go of the board and its memory, unless it is the one at this generation of the timeline. */
void playhead_forget(struct playhead *playhead, const struct journal *journal, int64_t generation);

/* Give back the memory that only makes later seeks quicker. */
void playhead_shrink(struct playhead *playhead);

/* Where it is, or last was. */
int64_t playhead_generation(const struct playhead *playhead);

/* Take a checkpoint of where it is, which must be somewhere. */
bool playhead_save(struct playhead *playhead, struct checkpoint *checkpoint, struct error *err);

#endif
