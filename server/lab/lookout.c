#include "lab/lookout.h"

#include <math.h>
#include <string.h>

#include "base/macros.h"
#include "lifed/fate.h"

enum {
    GLANCE_STRIDE = 60, /* A multiple of the common periods. */
    /* Hardly any small soup gets so many cells, but what grows fast soon does. */
    GLANCED_POPULATION_MAX = 8000,
    SNAPSHOT_GAP_MIN = 4 * GLANCE_STRIDE,
    FIRST_REVIEW = 32,
    /* A pattern has exploded when it has this many cells, and this many times its first. It would
     * take hours to reach the default limit, so it is given up once it has cost as much as
     * WORK_PER_GENERATION cells in each generation up to that limit or a larger one. */
    EXPLODED_POPULATION = 100000,
    EXPLODED_FACTOR = 8,
    WORK_PER_GENERATION = 500000,
    CELLS_PER_LIVE_CELL = 32,
};

bool lookout_init(struct lookout *lookout, const struct rule *rule, struct budget *budget,
                  struct error *err)
{
    *lookout = (struct lookout){.budget = budget, .record.budget = budget};
    lookout->run.board = board_new(rule, budget, err);
    return lookout->run.board != NULL;
}

static void drop_snapshots(struct lookout *lookout)
{
    snapshot_set(&lookout->start, NULL);
    snapshot_set(&lookout->reference, NULL);
    for (size_t i = 0; i < LOOKOUT_SNAPSHOTS; i++) {
        snapshot_set(&lookout->snapshots[i], NULL);
    }
}

void lookout_free(struct lookout *lookout)
{
    drop_snapshots(lookout);
    record_free(&lookout->record);
    board_free(lookout->run.board);
    *lookout = (struct lookout){0};
}

static void watch_closely_from(struct lookout *lookout, int64_t generation)
{
    lookout->close_from = generation;
    lookout->review_in = FIRST_REVIEW;
    lookout->reference_span = FIRST_REVIEW;
    record_restart(&lookout->record, generation, 1);
    snapshot_set(&lookout->reference, NULL);
}

bool lookout_start(struct lookout *lookout, struct cells *pattern, int64_t limit, struct error *err)
{
    drop_snapshots(lookout);
    *lookout = (struct lookout){
        .budget = lookout->budget,
        .run = lookout->run,
        .record = lookout->record,
        .limit = limit,
        .work_left = (double)WORK_PER_GENERATION * (double)MAX(limit, FATE_LIMIT_DEFAULT),
        .close_from = limit / (limit < FATE_LIMIT_DEFAULT ? 8 : 2),
        .review_in = FIRST_REVIEW,
        .glances = {-1, -2, -3},
        .start = {cells_ref(pattern), 0},
    };
    record_restart(&lookout->record, 0, GLANCE_STRIDE);
    return run_load(&lookout->run, &lookout->start, err);
}

void lookout_skip(struct lookout *lookout, int64_t generation)
{
    if (generation > lookout->run.generation && lookout->run.generation < lookout->limit) {
        watch_closely_from(lookout, MIN(generation, lookout->limit));
    }
}

const struct snapshot *lookout_snapshot(const struct lookout *lookout, int64_t generation)
{
    for (size_t i = 0; i < LOOKOUT_SNAPSHOTS && lookout->snapshots[i].cells != NULL; i++) {
        if (lookout->snapshots[i].generation <= generation) {
            return &lookout->snapshots[i];
        }
    }
    return &lookout->start;
}

static bool is_unbounded(const struct lookout *lookout)
{
    return board_rule(lookout->run.board)->grid.topology == TOPOLOGY_UNBOUNDED;
}

/* On a bounded grid an explosion ends, and may settle. */
static bool has_exploded(const struct lookout *lookout)
{
    cell_count population = board_population(lookout->run.board);
    return population > EXPLODED_POPULATION && is_unbounded(lookout) &&
           population > EXPLODED_FACTOR * cells_population(lookout->start.cells);
}

static bool keep_snapshot(struct lookout *lookout, struct error *err)
{
    struct snapshot *snapshots = lookout->snapshots;
    int64_t last = snapshots[0].generation;
    if (lookout->run.generation < last + MAX(last / 4, SNAPSHOT_GAP_MIN)) {
        return true;
    }
    struct snapshot oldest = snapshots[LOOKOUT_SNAPSHOTS - 1];
    memmove(snapshots + 1, snapshots, (LOOKOUT_SNAPSHOTS - 1) * sizeof *snapshots);
    snapshots[0] = oldest;
    return run_save(&lookout->run, &snapshots[0], lookout->budget, err);
}

static bool glance(struct lookout *lookout, int64_t population, enum sighting *sighting,
                   struct error *err)
{
    int64_t *glances = lookout->glances;
    glances[2] = glances[1];
    glances[1] = glances[0];
    glances[0] = population;
    if ((population == 0 || (population == glances[1] && population == glances[2])) &&
        lookout->run.generation >= lookout->calm_from) {
        *sighting = SIGHTING_CALM;
        return true;
    }
    if (has_exploded(lookout)) {
        double area = (double)box_area(board_bounds(lookout->run.board));
        lookout->work_left -= fmin((double)population * CELLS_PER_LIVE_CELL, area) * GLANCE_STRIDE;
        lookout->limit = lookout->work_left < 0 ? lookout->run.generation : lookout->limit;
        return true;
    }
    /* While the population stands still, an earlier snapshot is the one that will be wanted. */
    return population == glances[1] || keep_snapshot(lookout, err);
}

static bool look_for_cycle(struct lookout *lookout, enum sighting *sighting, struct error *err)
{
    struct snapshot *reference = &lookout->reference;
    int64_t age = lookout->run.generation - reference->generation;
    if (reference->cells != NULL &&
        run_repeats(&lookout->run, reference->cells, &lookout->cycle_shift)) {
        lookout->cycle_period = age;
        *sighting = SIGHTING_CYCLE;
    } else if ((reference->cells == NULL || age >= lookout->reference_span) &&
               !has_exploded(lookout)) {
        lookout->reference_span *= reference->cells == NULL ? 1 : 2;
        return run_save(&lookout->run, reference, lookout->budget, err);
    }
    return true;
}

/* Look for a law in the record, at intervals that grow with it. */
static bool review(struct lookout *lookout)
{
    if (--lookout->review_in > 0) {
        return false;
    }
    lookout->review_in = lookout->record.count / 4;
    return record_find_law(&lookout->record, &lookout->law);
}

static enum sighting sighting_of_law(const struct lookout *lookout)
{
    if (lookout->law.degree == 0) {
        return lookout->run.generation >= lookout->calm_from ? SIGHTING_CALM : SIGHTING_NONE;
    }
    return is_unbounded(lookout) ? SIGHTING_GROWTH : SIGHTING_NONE;
}

static bool observe(struct lookout *lookout, enum sighting *sighting, struct error *err)
{
    struct record *record = &lookout->record;
    int64_t generation = lookout->run.generation;
    int64_t population = (int64_t)board_population(lookout->run.board);
    if (record->stride > 1 && (generation + GLANCE_STRIDE > lookout->close_from ||
                               population > GLANCED_POPULATION_MAX || review(lookout))) {
        watch_closely_from(lookout, generation);
    }
    if (!record_add(record, population, err) ||
        (generation % GLANCE_STRIDE == 0 && !glance(lookout, population, sighting, err))) {
        return false;
    }
    if (record->stride > 1) {
        return true;
    }
    if (*sighting == SIGHTING_NONE && review(lookout)) {
        *sighting = sighting_of_law(lookout);
    }
    return look_for_cycle(lookout, sighting, err);
}

static enum sighting last_call(struct lookout *lookout)
{
    if (!lookout->last_growth_called) {
        lookout->last_growth_called = true;
        if (record_find_law(&lookout->record, &lookout->law) &&
            sighting_of_law(lookout) == SIGHTING_GROWTH) {
            return SIGHTING_GROWTH;
        }
    }
    bool worth_a_look = !lookout->last_calm_called && lookout->work_left >= 0;
    lookout->last_calm_called = true;
    return worth_a_look ? SIGHTING_CALM : SIGHTING_END;
}

enum progress lookout_work(struct lookout *lookout, enum sighting *sighting,
                           const struct slice *slice, struct error *err)
{
    *sighting = SIGHTING_NONE;
    while (record_next(&lookout->record) <= lookout->limit) {
        enum progress progress = run_to(&lookout->run, record_next(&lookout->record), slice, err);
        if (progress != PROGRESS_DONE) {
            return progress;
        }
        if (!observe(lookout, sighting, err)) {
            return PROGRESS_FAILED;
        }
        if (*sighting != SIGHTING_NONE) {
            return PROGRESS_DONE;
        }
        if (slice_over(slice)) {
            return PROGRESS_MORE;
        }
    }
    *sighting = last_call(lookout);
    return PROGRESS_DONE;
}
