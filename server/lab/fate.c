#include "lifed/fate.h"

#include <inttypes.h>

#include "lab/finder.h"

/* Every generation of a pattern is looked at, so it must be one that can be laid out in full. */
enum { PATTERN_LEAVES_MAX = 1 << 18 };

const char *fate_kind_name(enum fate_kind kind)
{
    static const char *const names[] = {
        [FATE_UNKNOWN] = "unknown",
        [FATE_STILL_LIFE] = "still_life",
        [FATE_OSCILLATOR] = "oscillator",
        [FATE_SPACESHIP] = "spaceship",
        [FATE_DIES] = "dies",
        [FATE_SETTLES] = "settles",
        [FATE_GROWS] = "grows",
    };
    return names[kind];
}

const char *growth_name(enum growth growth)
{
    static const char *const names[] = {
        [GROWTH_NONE] = NULL, [GROWTH_LINEAR] = "linear", [GROWTH_QUADRATIC] = "quadratic"};
    return names[growth];
}

void fate_free(struct fate *fate)
{
    census_free(&fate->census);
    object_unref(fate->object);
    *fate = (struct fate){.lifespan = -1};
}

struct fate_finder *fate_finder_new(const struct rule *rule, const struct catalogue *catalogue,
                                    struct budget *budget, struct error *err)
{
    struct fate_finder *finder = budget_alloc(budget, 1, sizeof *finder, err);
    if (finder == NULL) {
        return NULL;
    }
    *finder = (struct fate_finder){.budget = budget, .catalogue = catalogue, .rule = *rule};
    finder->tracker = tracker_new(catalogue, budget, err);
    finder->trial.board = finder->tracker == NULL ? NULL : board_new(rule, budget, err);
    if (finder->trial.board == NULL || !lookout_init(&finder->lookout, rule, budget, err)) {
        fate_finder_free(finder);
        return NULL;
    }
    return finder;
}

static void forget_pattern(struct fate_finder *finder)
{
    fate_free(&finder->fate);
    forecast_free(&finder->forecast);
    rhythm_free(&finder->rhythm);
    snapshot_set(&finder->sighted, NULL);
    finder->stage = NULL;
}

void fate_finder_free(struct fate_finder *finder)
{
    if (finder == NULL) {
        return;
    }
    forget_pattern(finder);
    lookout_free(&finder->lookout);
    board_free(finder->trial.board);
    tracker_free(finder->tracker);
    budget_release(finder);
}

bool fate_finder_start(struct fate_finder *finder, struct cells *pattern, int64_t limit,
                       struct error *err)
{
    if (limit < 1 || limit > FATE_LIMIT_MAX) {
        return FAIL(err, ERR_INVALID, "limit must be 1 to %d generations, got %" PRId64,
                    FATE_LIMIT_MAX, limit);
    }
    if (cells_leaf_count(pattern) > PATTERN_LEAVES_MAX) {
        return FAIL(err, ERR_TOO_LARGE,
                    "the lab takes patterns of up to %d squares of 16x16 with live cells: load a "
                    "larger one into a session and step it there",
                    PATTERN_LEAVES_MAX);
    }
    forget_pattern(finder);
    if (!lookout_start(&finder->lookout, pattern, limit, err)) {
        return false;
    }
    finder->stage = finder_look_out;
    return true;
}

static enum progress time_growth(struct fate_finder *finder, const struct slice *slice,
                                 struct error *err)
{
    enum progress progress = rhythm_work(&finder->rhythm, &finder->lookout.run, slice, err);
    if (progress == PROGRESS_DONE) {
        finder->fate.growth_period = finder->rhythm.period;
        finder->stage = NULL;
    }
    return progress;
}

static enum progress scout_growth(struct fate_finder *finder, const struct slice *slice,
                                  struct error *err)
{
    struct scout *scout = &finder->scout;
    enum progress progress = scout_work(scout, &finder->lookout.record, &finder->trial, slice, err);
    if (progress != PROGRESS_DONE) {
        return progress;
    }
    board_shrink(finder->trial.board);
    if (scout->broken) {
        lookout_skip(&finder->lookout, scout->held_until);
        finder->stage = scout->held_until < finder->lookout.limit ? finder_look_out : NULL;
        finder->fate.generations = finder->lookout.limit;
        return PROGRESS_DONE;
    }
    struct law law = scout->law;
    finder->fate.kind = FATE_GROWS;
    finder->fate.growth = law.degree == 1 ? GROWTH_LINEAR : GROWTH_QUADRATIC;
    finder->fate.growth_period = law.period;
    finder->stage = law.degree == 1 ? time_growth : NULL;
    if (law.degree == 1 &&
        !rhythm_init(&finder->rhythm, scout->start, record_beat(&finder->lookout.record, law),
                     finder->budget, err)) {
        return PROGRESS_FAILED;
    }
    return PROGRESS_DONE;
}

static bool begin_growth(struct fate_finder *finder, struct error *err)
{
    finder->scout = scout_for(finder->lookout.law, &finder->lookout.run);
    finder->stage = scout_growth;
    return run_save(&finder->lookout.run, &finder->sighted, finder->budget, err) &&
           run_load(&finder->trial, &finder->sighted, err);
}

enum progress finder_look_out(struct fate_finder *finder, const struct slice *slice,
                              struct error *err)
{
    enum sighting sighting = SIGHTING_NONE;
    enum progress progress = lookout_work(&finder->lookout, &sighting, slice, err);
    if (progress != PROGRESS_DONE) {
        return progress;
    }
    finder->fate.generations = finder->lookout.run.generation;
    finder->stage = NULL;
    bool ok = true;
    if (sighting == SIGHTING_CALM) {
        ok = settling_begin_calm(finder, err);
    } else if (sighting == SIGHTING_CYCLE) {
        ok = settling_begin_cycle(finder, err);
    } else if (sighting == SIGHTING_GROWTH) {
        ok = begin_growth(finder, err);
    }
    return ok ? PROGRESS_DONE : PROGRESS_FAILED;
}

enum progress fate_finder_work(struct fate_finder *finder, const struct slice *slice,
                               struct error *err)
{
    while (finder->stage != NULL) {
        enum progress progress = finder->stage(finder, slice, err);
        if (progress != PROGRESS_DONE) {
            return progress;
        }
        if (finder->stage != NULL && slice_over(slice)) {
            return PROGRESS_MORE;
        }
    }
    return PROGRESS_DONE;
}

const struct fate *fate_finder_result(const struct fate_finder *finder)
{
    return &finder->fate;
}

struct fate fate_finder_take(struct fate_finder *finder)
{
    struct fate fate = finder->fate;
    finder->fate = (struct fate){.lifespan = -1};
    return fate;
}
