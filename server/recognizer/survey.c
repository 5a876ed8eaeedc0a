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
 * It pays for growing clusters too, since in a fresh soup they span the board and cost the most.
 *
 * On a boiling board nearly every trial fails, so wages fall while they are spent in vain. Most
 * new objects are still found soon, since PASS_RESTING picks its trials well. */
#include "recognizer/survey.h"

#include "base/macros.h"
#include "base/random.h"

enum {
    /* Enough for still lifes and the commonest oscillators and ships. */
    QUICK_HORIZON = 8,
    /* A sheet of so few tiles is always gone over whole, so that it can be known to be exact. */
    SMALL_SHEET_TILES = 16,
    /* With each vain look the wage halves, and with every few that for a tile falls to a half, a
     * third and so on. */
    HALVINGS_MAX = 5,
    VAIN_LOOKS_A_CUT = 4,
    /* Without a catalogue there is far more to learn. */
    LEARNERS_RAISE = 6,
    /* Debt that would take longer to pay off is forgiven, so that no pass stops for good. */
    DEBT_LOOKS_MAX = 512,
    WORK_BETWEEN_CLOCK_READS = 2000,
};

static const struct terms {
    int64_t allowance;             /* Of EFFORT_EXACT. */
    int64_t wage, wage_for_a_tile; /* Of EFFORT_QUICK, for each look. */
    int64_t savings_max;
    int64_t sprawl_debt; /* A sprawl shows that the board boils, so the pass stands down. */
    int cuts_max;
} terms[PASSES] = {
    [PASS_RESTING] = {0, 300, 3, 0, 0, 7},
    [PASS_ALONE] = {100000000, 200, 6, 5000, 0, 3},
    [PASS_TOGETHER] = {200000000, 200, 3, 30000, 2000, 7},
    [PASS_DOUBTS] = {60000000, 200, 3, 10000, 0, 7},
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

static int64_t wage_of_pass(const struct survey *survey)
{
    const struct sheet *sheet = survey->trials.sheet;
    const struct terms *pay = &terms[survey->visit.pass];
    int vain_looks = survey->vain_looks[survey->visit.pass];
    int64_t raise = survey->trials.identifier->catalogue == NULL ? LEARNERS_RAISE : 1;
    int64_t for_tiles = 0;
    for (size_t i = 0; i < sheet->count; i++) {
        for_tiles += awaits_pass(survey, sheet->tiles[i]) ? pay->wage_for_a_tile : 0;
    }
    return (raise * pay->wage >> MIN(vain_looks, HALVINGS_MAX)) +
           for_tiles / (1 + vain_looks / VAIN_LOOKS_A_CUT);
}

static void start_pass(struct survey *survey, enum pass pass)
{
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
    int64_t wage = wage_of_pass(survey);
    survey->allowance =
        MAX(MIN(survey->credits[pass], terms[pass].savings_max), -DEBT_LOOKS_MAX * wage) + wage;
}

void survey_start(struct survey *survey, enum effort effort)
{
    bool exact = effort == EFFORT_EXACT;
    survey->effort = effort;
    survey->complete = exact || survey->trials.sheet->count <= SMALL_SHEET_TILES;
    start_pass(survey, exact ? PASS_ALONE : PASS_RESTING);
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
    visit->origins = exact ? ~ORIGIN_BIT(ORIGIN_MEMORY) : ~0U;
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
        bool vain = (survey->allowance <= 0 || pass == PASS_RESTING) &&
                    survey->trials.found == survey->found_before_pass;
        survey->credits[pass] = survey->allowance;
        survey->vain_looks[pass] =
            vain ? MIN(survey->vain_looks[pass] + 1, terms[pass].cuts_max * VAIN_LOOKS_A_CUT) : 0;
        /* Where clusters cannot all be run alone, the dearer passes would waste their savings. */
        for (size_t later = pass + 1; vain && pass == PASS_ALONE && later < PASSES; later++) {
            survey->credits[later] = MIN(survey->credits[later], 0);
        }
    }
    start_pass(survey, survey->visit.pass + 1);
}

/* Do one small thing. */
static bool advance(struct survey *survey, struct error *err)
{
    /* Even when its allowance is spent, EFFORT_EXACT identifies what is quick to. */
    bool exact = survey->effort == EFFORT_EXACT;
    bool owed_a_trial = survey->visiting && !survey->visit.begun;
    if (survey->allowance <= 0 && !owed_a_trial && !(exact && survey->visit.pass == PASS_ALONE)) {
        survey->complete &= exact || survey->visit.pass == PASS_RESTING;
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
    if (!exact) {
        survey->allowance -= survey->trials.gathering - gathering_before;
        if (survey->visit.met_sprawl) {
            survey->allowance = MIN(survey->allowance, -terms[survey->visit.pass].sprawl_debt);
        }
    }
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
