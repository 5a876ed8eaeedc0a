#include "lab/rhythm.h"

enum {
    RADIUS = 2,
    SIDE = 2 * RADIUS + 1,
    SQUARES = 1 << SIDE * SIDE,
    LEARNING_LOOKS = 4,
    MULTIPLE_MAX = 8,
    FRAME_SIDE = BLOCK_SIDE + 2 * RADIUS,
};

bool rhythm_init(struct rhythm *rhythm, int64_t start, int64_t beat, struct budget *budget,
                 struct error *err)
{
    *rhythm = (struct rhythm){.budget = budget, .start = start, .beat = beat, .period = beat};
    rhythm->squares = budget_alloc(budget, SQUARES / 64, sizeof *rhythm->squares, err);
    return rhythm->squares != NULL;
}

void rhythm_free(struct rhythm *rhythm)
{
    budget_release(rhythm->squares);
    *rhythm = (struct rhythm){0};
}

struct survey {
    const struct cells *cells;
    uint64_t *squares;
    bool learning, found_new;
};

/* The square whose top-left is at this bit of a frame. */
static uint32_t square_at(const struct bitmap *frame, int column, int row)
{
    uint32_t square = 0;
    for (int i = 0; i < SIDE; i++) {
        const uint64_t *words = bitmap_row(frame, row + i);
        uint64_t bits = words[0] >> column | words[1] << 1 << (63 - column);
        square = square << SIDE | (uint32_t)(bits % (1 << SIDE));
    }
    return square;
}

static bool survey_block(void *context, const struct block *block, struct error *err)
{
    (void)err;
    struct survey *survey = context;
    uint64_t words[FRAME_SIDE * 2];
    struct bitmap frame = {
        block->x - RADIUS, block->y - RADIUS, FRAME_SIDE, FRAME_SIDE, 0, 2, words};
    cells_read(survey->cells, &frame);
    for (int row = 0; row < BLOCK_SIDE; row++) {
        for (uint64_t bits = block->rows[row]; bits != 0; bits &= bits - 1) {
            uint32_t square = square_at(&frame, __builtin_ctzll(bits), row);
            uint64_t bit = UINT64_C(1) << square % 64;
            survey->found_new |= (survey->squares[square / 64] & bit) == 0;
            survey->squares[square / 64] |= survey->learning ? bit : 0;
        }
    }
    return true;
}

enum progress rhythm_work(struct rhythm *rhythm, struct run *run, const struct slice *slice,
                          struct error *err)
{
    /* So short a period cannot be told from its multiples by a set that spans it. */
    while (rhythm->beat >= LEARNING_LOOKS && rhythm->looks < LEARNING_LOOKS + MULTIPLE_MAX) {
        bool learning = rhythm->looks < LEARNING_LOOKS;
        int64_t ahead =
            learning ? rhythm->looks : (rhythm->looks - LEARNING_LOOKS + 1) * rhythm->beat;
        enum progress progress = run_to(run, rhythm->start + ahead, slice, err);
        if (progress != PROGRESS_DONE) {
            return progress;
        }
        struct cells *cells = board_save(run->board, BOX_EVERYWHERE, rhythm->budget, err);
        struct survey survey = {cells, rhythm->squares, learning, false};
        bool ok =
            cells != NULL && cells_each_block(cells, BOX_EVERYWHERE, survey_block, &survey, err);
        cells_unref(cells);
        if (!ok) {
            return PROGRESS_FAILED;
        }
        if (!learning && !survey.found_new) {
            rhythm->period = ahead;
            break;
        }
        rhythm->looks++;
        if (slice_over(slice)) {
            return PROGRESS_MORE;
        }
    }
    return PROGRESS_DONE;
}
