/* Finds the object of which a seed is only a part, such as one bee of a shuttle.
 *
 * The surround, a frame of the board's cells about the seed, is run as it is. Beside it runs the
 * group, which starts as the seed. Whenever the group forms a bond with other cells of the
 * surround, those are traced back to the cells from which they came, which join the group, and the
 * group starts again. So it grows into just what the seed depends on, whatever else is going on
 * nearby. The last cycle that it falls into, and that is present on the board, is the outcome.
 *
 * The seeds of one reaction soon grow into the same group. After the first few generations the
 * surround is therefore laid afresh about the group, and the outcome looked up by both. */
#include "recognizer/trial.h"

#include <stdlib.h>

#include "base/macros.h"
#include "recognizer/presence.h"

enum {
    EARLY_GENERATIONS = 8,
    GROUP_SIDE_MAX = 88,
    DRIFT_MAX = 16,     /* How far the group's middle may be from the surround's. */
    WORK_MAX = 1200000, /* A loop of period 256 through twenty catalysts takes half of this. */
    BOND_WORK = 2,      /* For each row of the group. */
};

enum run_end { RUN_OVER, RUN_GREW, RUN_LASTED, RUN_FAILED };

struct search {
    struct trials *trials;
    const struct law *law;
    struct figure group;
    struct box room; /* For the group. */
    int generations; /* Of the surround, so far. */
    int64_t work_limit;
    bool has_best;
    struct cycle best;
    uint64_t hash;       /* Of the surround and the group, when it was last laid. */
    struct point corner; /* Of its frame. */
};

void trials_rest(struct trials *trials)
{
    budget_release(trials->surround);
    trials->surround = NULL;
    trials->surround_capacity = 0;
}

/* The surround at a generation that is at most one past those it has. NULL on failure. */
static const struct figure *surround_at(struct search *search, int generation, struct error *err)
{
    struct trials *trials = search->trials;
    if (generation == search->generations) {
        size_t needed = generation <= EARLY_GENERATIONS ? EARLY_GENERATIONS + 1 : CYCLE_HORIZON + 1;
        struct figure *surround =
            budget_grow(trials->identifier->budget, trials->surround, &trials->surround_capacity,
                        needed, sizeof *surround, err);
        if (surround == NULL) {
            return NULL;
        }
        trials->surround = surround;
        if (generation == 0) {
            figure_start(surround, search->group.x, search->group.y);
            sheet_read(trials->sheet, figure_frame(surround), surround);
            trials->work += FIGURE_SIDE;
        } else {
            trials->work += law_step(search->law, &surround[generation - 1], &surround[generation]);
        }
        search->generations++;
    }
    return &trials->surround[generation];
}

/* Add to the group the cells from which `others` came. */
static void trace_back(struct search *search, struct figure *others, int generation)
{
    const struct figure *surround = search->trials->surround;
    struct figure parents;
    figure_flood(others, &surround[generation]);
    while (generation-- > 0) {
        figure_near(&parents, others, &surround[generation]);
        figure_flood(&parents, &surround[generation]);
        figure_copy(others, &parents);
        search->trials->work += others->bottom - others->top;
    }
    figure_add(&search->group, others);
    search->trials->gathering += law_cluster(search->law, &search->group, surround, search->room);
}

static void consider(struct search *search, const struct cycle *cycle)
{
    if (presence_of(search->trials->sheet, search->law, &cycle->figure) != PRESENCE_NONE) {
        search->has_best = true;
        search->best.period = cycle->period;
        figure_copy(&search->best.figure, &cycle->figure);
    }
}

/* Whether the group has come back with more of the cells that the board had at the start, such as
 * a glider on its way to an eater. With those it repeats at once; without, it might take two
 * periods, which for a long one is past the horizon. */
static bool is_back_with_more(const struct search *search, const struct figure *now, int generation)
{
    return generation > CYCLE_HORIZON / 2 && figure_contains(now, &search->group) &&
           !figure_contains(&search->group, now) && figure_contains(search->trials->surround, now);
}

/* Run the group from the start, until it meets something or `horizon` generations have passed. */
static enum run_end run_group(struct search *search, int horizon, struct error *err)
{
    struct trials *trials = search->trials;
    struct box inside = box_grown(figure_frame(&search->group), -1);
    struct cycle_watch watch;
    struct cycle cycle;
    struct figure now;
    struct figure others;
    bool repeats = false;
    cycle_watch_start(&watch);
    figure_copy(&now, &search->group);
    for (int generation = 0; generation <= horizon; generation++) {
        struct box bounds = figure_bounds(&now);
        if (box_is_empty(bounds) || trials->work > search->work_limit) {
            return RUN_OVER;
        }
        if (!box_contains(inside, bounds)) { /* A fast ship may outrun the surround. */
            if (!repeats &&
                cycle_find(search->law, &search->group, CYCLE_HORIZON, &cycle, &trials->work)) {
                consider(search, &cycle);
            }
            return RUN_OVER;
        }
        const struct figure *surround = surround_at(search, generation, err);
        if (surround == NULL) {
            return RUN_FAILED;
        }
        if (law_bonds(search->law, &now, surround, &others) != BOND_NONE) {
            trace_back(search, &others, generation);
            return RUN_GREW;
        }
        if (!repeats && is_back_with_more(search, &now, generation)) {
            figure_copy(&search->group, &now);
            return RUN_GREW;
        }
        if (!repeats && cycle_watch_add(&watch, search->law, &now, bounds, &cycle)) {
            repeats = true;
            consider(search, &cycle);
            if (cycle.period <= 2 && cycle.travel.x == 0 && cycle.travel.y == 0) {
                return RUN_OVER; /* Whatever comes to it later has a trial of its own. */
            }
        }
        trials->work += law_step(search->law, &now, &now) + BOND_WORK * bounds.height;
    }
    return RUN_LASTED;
}

/* Put the group in the middle of its frame, if it is more than `slack` from there. */
static bool centre_group(struct search *search, int64_t slack)
{
    struct figure centred;
    figure_start_around(&centred, figure_bounds(&search->group));
    if (MAX(llabs(centred.x - search->group.x), llabs(centred.y - search->group.y)) <= slack) {
        return false;
    }
    figure_reframe(&search->group, centred.x, centred.y);
    search->generations = 0;
    return true;
}

/* Run the group until it stops growing. Give RUN_GREW if it has moved to a new surround. */
static enum run_end grow_group(struct search *search, int horizon, struct error *err)
{
    for (;;) {
        if (!bounds_fit(figure_bounds(&search->group), search->room)) {
            return RUN_OVER;
        }
        if (centre_group(search, DRIFT_MAX)) {
            return RUN_GREW;
        }
        enum run_end end = run_group(search, horizon, err);
        if (end != RUN_GREW) {
            return end;
        }
    }
}

/* Hash the group and its surround, with where they lie in their frame. */
static bool describe(struct search *search, struct error *err)
{
    const struct figure *surround = surround_at(search, 0, err);
    if (surround == NULL) {
        return false;
    }
    struct box frame = figure_frame(surround);
    uint64_t place = (uint64_t)surround->top * FIGURE_SIDE + (uint64_t)search->group.top;
    search->hash = figure_hash(surround, frame) * 3 + figure_hash(&search->group, frame) + place;
    search->corner = (struct point){frame.x, frame.y};
    return true;
}

static bool conclude(struct search *search, struct findings *findings, struct error *err)
{
    return !search->has_best ||
           trial_conclude(search->trials, &search->best, ORIGIN_TOGETHER, findings, err);
}

/* Run the group to the full horizon, unless the outcome is remembered. */
static bool finish(struct search *search, struct error *err)
{
    struct identifier *identifier = search->trials->identifier;
    struct findings findings = {0};
    (void)centre_group(search, 0);
    enum run_end end = RUN_GREW;
    while (end == RUN_GREW) {
        /* What is remembered under a hash must follow from the cells that were hashed. */
        if (!conclude(search, &findings, err) || !describe(search, err)) {
            return false;
        }
        search->has_best = false;
        if (identifier_recall(identifier, search->hash, search->corner, &findings.last)) {
            return trial_repeat(search->trials, &findings.last, ORIGIN_TOGETHER, err);
        }
        search->work_limit = search->trials->work + WORK_MAX;
        end = grow_group(search, CYCLE_HORIZON, err);
    }
    findings = (struct findings){0};
    return end != RUN_FAILED && conclude(search, &findings, err) &&
           (findings.count > 1 ||
            identifier_remember(identifier, search->hash, search->corner, &findings.last, err));
}

bool trial_together(struct trials *trials, const struct figure *seed, struct error *err)
{
    struct search search;
    search.trials = trials;
    search.law = &trials->identifier->law;
    search.room = sheet_room(trials->sheet, GROUP_SIDE_MAX);
    search.generations = 0;
    search.work_limit = trials->work + WORK_MAX;
    search.has_best = false;
    figure_copy(&search.group, seed);
    enum run_end end = RUN_GREW;
    while (end == RUN_GREW) {
        end = grow_group(&search, EARLY_GENERATIONS, err);
    }
    if (end == RUN_LASTED) {
        return finish(&search, err);
    }
    return end != RUN_FAILED && conclude(&search, &(struct findings){0}, err);
}
