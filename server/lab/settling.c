/* The stages that show that a pattern settles, dies or is periodic already. */
#include "base/macros.h"
#include "lab/finder.h"
#include "lifed/identify.h"

enum { NAMED_PERIOD_MAX = 4096 };

static enum progress go_to(struct fate_finder *finder, finder_stage *stage)
{
    finder->stage = stage;
    return PROGRESS_DONE;
}

/* Labelling is dear, so a failed attempt is not repeated at once. */
static enum progress give_up_until(struct fate_finder *finder, int64_t generation)
{
    int64_t now = finder->lookout.run.generation;
    finder->lookout.calm_from = MAX(generation, now + now / 8);
    census_free(&finder->fate.census);
    return go_to(finder, finder_look_out);
}

/* False with `*too_large` set is not a failure. */
static bool look(struct fate_finder *finder, struct run *run, bool *too_large, struct error *err)
{
    struct box all = grid_box(&finder->rule.grid);
    struct error refusal = {0};
    bool ok = tracker_look(finder->tracker, run->board, run->generation, &all, 1, &refusal);
    *too_large = !ok && refusal.code == ERR_TOO_LARGE;
    if (!ok && !*too_large) {
        *err = refusal;
    }
    return ok;
}

static enum progress take_census(struct fate_finder *finder, const struct slice *slice,
                                 struct error *err)
{
    enum progress progress = tracker_work(finder->tracker, EFFORT_EXACT, slice, err);
    census_free(&finder->fate.census);
    return progress != PROGRESS_DONE ||
                   tracker_census(finder->tracker, grid_box(&finder->rule.grid), finder->budget,
                                  &finder->fate.census, err)
               ? progress
               : PROGRESS_FAILED;
}

static const struct object *lone_object(const struct census *census)
{
    bool lone =
        census->unlabelled == 0 && census->object_count == 1 && census->objects[0].count == 1;
    return lone ? census->objects[0].object : NULL;
}

bool identify_cells(const struct catalogue *catalogue, const struct rule *rule,
                    const struct cells *cells, int32_t period_max, struct budget *budget,
                    struct structure *found, struct error *err)
{
    *found = (struct structure){0};
    struct box bounds = cells_bounds(cells);
    if (MAX(bounds.width, bounds.height) > OBJECT_SIDE_MAX) {
        return true;
    }
    struct bitmap bitmap;
    if (!bitmap_init(&bitmap, bounds, 0, budget, err)) {
        return false;
    }
    cells_read(cells, &bitmap);
    bool ok = identify(catalogue, rule, &bitmap, period_max, budget, found, err);
    bitmap_free(&bitmap);
    return ok;
}

/* Several structures may have one apgcode and name together, as the traffic light has. */
static bool name_periodic(struct fate_finder *finder, struct error *err)
{
    struct fate *fate = &finder->fate;
    const struct object *lone = lone_object(&fate->census);
    struct structure whole = {.object = lone == NULL ? NULL : object_ref(lone)};
    if (lone == NULL &&
        !identify_cells(finder->catalogue, &finder->rule, finder->lookout.start.cells,
                        (int32_t)MIN(fate->period, NAMED_PERIOD_MAX), finder->budget, &whole,
                        err)) {
        return false;
    }
    /* Against the edge of a grid, cells may do what they would not do on the plane. */
    if (whole.object != NULL && whole.object->period != fate->period) {
        object_unref(whole.object);
    } else if (whole.object != NULL) {
        fate->object = whole.object;
        fate->apgcode = whole.object->apgcode;
        fate->name = whole.object->name;
    }
    return true;
}

/* From `lifespan` on the board is periodic in its parts; and as a whole, if it has a `travel`. */
static enum progress conclude(struct fate_finder *finder, int64_t lifespan, int64_t population,
                              int64_t period, const struct point *travel, struct error *err)
{
    struct fate *fate = &finder->fate;
    fate->lifespan = lifespan;
    fate->population = fate->census.population = population;
    finder->stage = NULL;
    if (population == 0 && period == 1) {
        fate->kind = FATE_DIES;
        return PROGRESS_DONE;
    }
    if (lifespan > 0 || travel == NULL) {
        fate->kind = FATE_SETTLES;
        fate->final_period = period == NEVER ? 0 : period;
        return PROGRESS_DONE;
    }
    fate->period = period;
    fate->dx = travel->x;
    fate->dy = travel->y;
    fate->kind = period == 1 ? FATE_STILL_LIFE : FATE_OSCILLATOR;
    fate->kind = travel->x != 0 || travel->y != 0 ? FATE_SPACESHIP : fate->kind;
    return name_periodic(finder, err) ? PROGRESS_DONE : PROGRESS_FAILED;
}

static enum progress date(struct fate_finder *finder, const struct slice *slice, struct error *err)
{
    const struct forecast *forecast = &finder->forecast;
    enum progress progress = audit_work(&finder->audit, forecast, &finder->trial, slice, err);
    if (progress != PROGRESS_DONE) {
        return progress;
    }
    bool whole = forecast->one_velocity && forecast->period != NEVER;
    struct point travel = {0, 0};
    if (whole && forecast->structures.count > 0) {
        const struct course *course = &forecast->courses[0];
        int64_t periods = forecast->period / course->period;
        travel = (struct point){course->axes[0].travel * periods, course->axes[1].travel * periods};
    }
    int64_t lifespan = finder->audit.last_fault + 1;
    return conclude(finder, lifespan, forecast_population(forecast, lifespan), forecast->period,
                    whole ? &travel : NULL, err);
}

/* The generation after the last whose population is on record as differing from the forecast's. */
static int64_t earliest_lifespan(const struct record *record, const struct forecast *forecast)
{
    for (size_t i = record->count; i-- > 0;) {
        int64_t generation = record->first + (int64_t)i * record->stride;
        if (record->populations[i] != forecast_population(forecast, generation)) {
            return generation + 1;
        }
    }
    return 0;
}

static enum progress prove(struct fate_finder *finder, const struct slice *slice, struct error *err)
{
    struct audit *audit = &finder->audit;
    const struct lookout *lookout = &finder->lookout;
    enum progress progress = audit_work(audit, &finder->forecast, &finder->trial, slice, err);
    if (progress != PROGRESS_DONE) {
        return progress;
    }
    if (audit->last_fault > lookout->limit && audit->calm_left == 0) {
        census_free(&finder->fate.census);
        finder->fate.generations = lookout->limit;
        return go_to(finder, NULL);
    }
    if (audit->last_fault >= 0) {
        return give_up_until(finder, audit->last_fault);
    }
    *audit =
        audit_of_past(&finder->forecast, earliest_lifespan(&lookout->record, &finder->forecast));
    return run_load(&finder->trial, lookout_snapshot(lookout, audit->next), err)
               ? go_to(finder, date)
               : PROGRESS_FAILED;
}

static enum progress plot(struct fate_finder *finder, const struct slice *slice, struct error *err)
{
    enum progress progress = forecast_plot(&finder->forecast, slice, err);
    if (progress != PROGRESS_DONE) {
        return progress;
    }
    if (finder->forecast.calm_period > MAX(finder->lookout.limit, FATE_LIMIT_DEFAULT)) {
        return give_up_until(finder, 0);
    }
    finder->audit = audit_of_future(&finder->forecast);
    return run_save(&finder->lookout.run, &finder->sighted, finder->budget, err) &&
                   run_load(&finder->trial, &finder->sighted, err)
               ? go_to(finder, prove)
               : PROGRESS_FAILED;
}

static bool is_all_ash(const struct census *census)
{
    for (size_t i = 0; i < census->object_count; i++) {
        if (census->objects[i].object->kind == KIND_GUN) {
            return false;
        }
    }
    return census->unlabelled == 0;
}

static bool make_forecast(struct fate_finder *finder, struct error *err)
{
    struct structure_filter all = {.box = grid_box(&finder->rule.grid), .limit = SIZE_MAX};
    struct structures structures = {0};
    forecast_free(&finder->forecast);
    return tracker_list(finder->tracker, &all, finder->budget, &structures, err) &&
           forecast_init(&finder->forecast, &structures, finder->lookout.run.generation,
                         &finder->rule.grid, finder->budget, err);
}

static enum progress label_calm(struct fate_finder *finder, const struct slice *slice,
                                struct error *err)
{
    enum progress progress = take_census(finder, slice, err);
    if (progress != PROGRESS_DONE) {
        return progress;
    }
    if (!is_all_ash(&finder->fate.census)) {
        return give_up_until(finder, 0);
    }
    return make_forecast(finder, err) ? go_to(finder, plot) : PROGRESS_FAILED;
}

bool settling_begin_calm(struct fate_finder *finder, struct error *err)
{
    bool too_large = false;
    if (look(finder, &finder->lookout.run, &too_large, err)) {
        finder->stage = label_calm;
        return true;
    }
    give_up_until(finder, 0);
    return too_large;
}

static enum progress conclude_cycle(struct fate_finder *finder, struct error *err)
{
    int64_t period = finder->lookout.cycle_period;
    struct point travel = finder->lookout.cycle_shift;
    /* A ship that comes round a twisted grid is a ship all the same. */
    const struct object *lone = lone_object(&finder->fate.census);
    if (lone != NULL && lone->kind == KIND_SPACESHIP) {
        if (!make_forecast(finder, err)) {
            return PROGRESS_FAILED;
        }
        period = lone->period;
        travel = structure_travel(&finder->forecast.structures.items[0]);
    }
    return conclude(finder, finder->trial.generation,
                    (int64_t)board_population(finder->trial.board), period, &travel, err);
}

static enum progress label_cycle(struct fate_finder *finder, const struct slice *slice,
                                 struct error *err)
{
    enum progress progress = take_census(finder, slice, err);
    return progress == PROGRESS_DONE ? conclude_cycle(finder, err) : progress;
}

/* Two boards run from the start, one a period ahead of the other, until they agree. */
static enum progress find_entry(struct fate_finder *finder, const struct slice *slice,
                                struct error *err)
{
    struct run *behind = &finder->trial;
    struct run *ahead = &finder->lookout.run;
    int64_t period = finder->lookout.cycle_period;
    for (bool first = true; first || !slice_over(slice); first = false) {
        enum progress progress = run_to(behind, finder->entry, slice, err);
        if (progress == PROGRESS_DONE) {
            progress = run_to(ahead, finder->entry + period, slice, err);
        }
        if (progress != PROGRESS_DONE) {
            return progress;
        }
        finder->entry++;
        if (!run_may_repeat(ahead, board_population(behind->board), board_bounds(behind->board))) {
            continue;
        }
        struct point shift;
        bool too_large = false;
        if (!run_save(behind, &finder->sighted, finder->budget, err)) {
            return PROGRESS_FAILED;
        }
        if (!run_repeats(ahead, finder->sighted.cells, &shift)) {
            continue;
        }
        if (look(finder, behind, &too_large, err)) {
            return go_to(finder, label_cycle);
        }
        return too_large ? conclude_cycle(finder, err) : PROGRESS_FAILED;
    }
    return PROGRESS_MORE;
}

bool settling_begin_cycle(struct fate_finder *finder, struct error *err)
{
    finder->stage = find_entry;
    finder->entry = 0;
    return run_load(&finder->trial, &finder->lookout.start, err) &&
           run_load(&finder->lookout.run, &finder->lookout.start, err);
}
