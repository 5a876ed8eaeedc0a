/* Work is counted, not timed, so that labels never depend on the machine. The unit is a row of
 * cells stepped once, which takes 10 to 20 ns.
 *
 * EFFORT_EXACT makes each pass over every wanted tile. Its allowances are met only by millions of
 * cells in turmoil.
 *
 * EFFORT_QUICK lives on credit. With each look a pass earns a little, and a little more for each
 * tile that waits for it. It goes round those tiles, from where it stopped last, until the credit
 * is spent; a trial may overdraw it, and is paid off by later looks. A quiet board saves up, so
 * that an object that is put on it is identified at once. What is learnt is looked up from then on.
 * It pays for growing clusters too, since in a fresh soup they span the board and cost the most. */
#include "recognizer/survey.h"

#include "base/macros.h"
#include "base/random.h"

enum {
    /* Enough for still lifes and the commonest oscillators and ships. */
    QUICK_HORIZON = 8,
    /* A sheet of so few tiles is always gone over whole, so that it can be known to be exact. */
    SMALL_SHEET_TILES = 16,
    /* Wages fall to a half, a third and so on while they are spent in vain. */
    VAIN_LOOKS_A_CUT = 4,
    WORK_BETWEEN_CLOCK_READS = 2000,
};

static const struct terms {
    int64_t allowance;             /* Of EFFORT_EXACT. */
    int64_t wage, wage_for_a_tile; /* Of EFFORT_QUICK, for each look. */
    int64_t savings_max;
    int cuts_max;
} terms[PASSES] = {
    [PASS_ALONE] = {100000000, 400, 8, 10000, 3},
    [PASS_TOGETHER] = {200000000, 200, 3, 30000, 7},
    [PASS_DOUBTS] = {60000000, 400, 3, 10000, 7},
};

void survey_init(struct survey *survey, struct sheet *sheet, struct identifier *identifier)
{
    *survey = (struct survey){.trials = {.sheet = sheet, .identifier = identifier}};
    for (size_t pass = 0; pass < PASSES; pass++) {
        survey->credits[pass] = terms[pass].savings_max;
    }
}

static bool awaits_pass(const struct survey *survey, const struct tile *tile)
{
    const struct sheet *sheet = survey->trials.sheet;
    const struct layer *layer = sheet_layer(sheet, tile);
    if (survey->effort == EFFORT_EXACT) {
        return tile->wanted && (survey->visit.pass != PASS_TOGETHER || layer->had_seeds);
    }
    return tile->wanted &&
           (sheet->count <= SMALL_SHEET_TILES || !(layer->surveyed >> survey->visit.pass & 1));
}

static void start_pass(struct survey *survey, enum pass pass)
{
    const struct sheet *sheet = survey->trials.sheet;
    survey->visit.pass = pass;
    survey->visiting = false;
    survey->tiles_done = 0;
    survey->found_before_pass = survey->trials.found;
    if (pass == PASSES) {
        return;
    }
    if (survey->effort == EFFORT_EXACT) {
        survey->allowance = terms[pass].allowance;
        return;
    }
    int64_t wage = terms[pass].wage;
    for (size_t i = 0; i < sheet->count; i++) {
        wage += awaits_pass(survey, sheet->tiles[i]) ? terms[pass].wage_for_a_tile : 0;
    }
    wage /= 1 + survey->vain_looks[pass] / VAIN_LOOKS_A_CUT;
    survey->allowance = MIN(survey->credits[pass], terms[pass].savings_max) + wage;
}

void survey_start(struct survey *survey, enum effort effort)
{
    bool exact = effort == EFFORT_EXACT;
    survey->effort = effort;
    survey->complete = exact || survey->trials.sheet->count <= SMALL_SHEET_TILES;
    start_pass(survey, PASS_ALONE);
}

/* The next tile that awaits the pass, or NULL if the pass is over. */
static const struct tile *next_tile(struct survey *survey)
{
    const struct sheet *sheet = survey->trials.sheet;
    size_t *next = &survey->next_tiles[survey->visit.pass];
    while (survey->tiles_done < sheet->count) {
        size_t at = survey->tiles_done++;
        if (survey->effort == EFFORT_QUICK) {
            at = *next < sheet->count ? *next : 0;
            *next = at + 1;
        }
        if (awaits_pass(survey, sheet->tiles[at])) {
            return sheet->tiles[at];
        }
    }
    return NULL;
}

static bool start_visit(struct survey *survey, const struct tile *tile, struct error *err)
{
    struct visit *visit = &survey->visit;
    bool exact = survey->effort == EFFORT_EXACT;
    visit->tile = tile;
    visit->first = exact ? 0 : (uint32_t)random_next(&survey->random);
    visit->horizon = exact && survey->allowance > 0 ? CYCLE_HORIZON : QUICK_HORIZON;
    if (!exact) {
        visit->origins = ~0U;
    } else {
        visit->origins = ~ORIGIN_BIT(ORIGIN_MEMORY);
    }
    survey->visiting = true;
    survey->found_before_visit = survey->trials.found;
    return visit_start(visit, &survey->trials, err);
}

static void end_visit(struct survey *survey)
{
    const struct visit *visit = &survey->visit;
    survey->visiting = false;
    survey->complete &= survey->effort == EFFORT_EXACT || !visit->met_seed;
    struct layer *layer = sheet_layer(survey->trials.sheet, visit->tile);
    layer->had_seeds = visit->met_seed;
    if (survey->trials.found == survey->found_before_visit) {
        layer->surveyed |= (uint8_t)(1U << visit->pass);
    }
}

static void end_pass(struct survey *survey)
{
    if (survey->effort == EFFORT_QUICK) {
        enum pass pass = survey->visit.pass;
        bool vain = survey->allowance <= 0 && survey->trials.found == survey->found_before_pass;
        survey->credits[pass] = survey->allowance;
        survey->vain_looks[pass] =
            vain ? MIN(survey->vain_looks[pass] + 1, terms[pass].cuts_max * VAIN_LOOKS_A_CUT) : 0;
    }
    start_pass(survey, survey->visit.pass + 1);
}

/* Do one small thing. */
static bool advance(struct survey *survey, struct error *err)
{
    /* Even when its allowance is spent, EFFORT_EXACT identifies what is quick to. */
    bool exact = survey->effort == EFFORT_EXACT;
    if (survey->allowance <= 0 && !(exact && survey->visit.pass == PASS_ALONE)) {
        survey->complete &= exact;
        end_pass(survey);
        return true;
    }
    int64_t work_before = survey->trials.work;
    int64_t gathering_before = survey->trials.gathering;
    bool ok = true;
    if (survey->visiting) {
        enum progress progress = visit_next(&survey->visit, &survey->trials, err);
        if (progress == PROGRESS_DONE) {
            end_visit(survey);
        }
        ok = progress != PROGRESS_FAILED;
    } else {
        const struct tile *tile = next_tile(survey);
        if (tile == NULL) {
            end_pass(survey);
            return true;
        }
        ok = start_visit(survey, tile, err);
    }
    survey->allowance -= survey->trials.work - work_before;
    survey->allowance -= exact ? 0 : survey->trials.gathering - gathering_before;
    return ok;
}

enum progress survey_work(struct survey *survey, const struct slice *slice, struct error *err)
{
    int64_t next_read = survey->trials.work + WORK_BETWEEN_CLOCK_READS;
    enum progress progress = PROGRESS_DONE;
    while (survey->visit.pass != PASSES && progress == PROGRESS_DONE) {
        if (!advance(survey, err)) {
            progress = PROGRESS_FAILED;
        } else if (survey->trials.work >= next_read) {
            next_read = survey->trials.work + WORK_BETWEEN_CLOCK_READS;
            progress = slice_over(slice) ? PROGRESS_MORE : PROGRESS_DONE;
        }
    }
    if (progress != PROGRESS_MORE) {
        trials_rest(&survey->trials);
    }
    return progress;
}
