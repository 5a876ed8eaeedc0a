#include "recognizer/visit.h"

#include "base/macros.h"
#include "lifed/identify.h"
#include "recognizer/doubt.h"
#include "recognizer/presence.h"

enum { VISIT_WORK = 30, SEED_WORK = 15, NEAR_REACH = 14 };

static bool find_seeds(struct visit *visit, const struct layer *layer)
{
    for (int row = 0; row < TILE_SIDE; row++) {
        visit->seeds[row] =
            (uint64_t)lexicon_anchors(row == 0 ? 0 : layer->rows[row - 1], layer->rows[row]);
    }
    for (size_t i = 0; i < layer->count; i++) {
        const struct match *match = &layer->matches[i];
        if (visit->origins & ORIGIN_BIT(match->origin)) {
            visit->seeds[match->row] &= ~(UINT64_C(1) << match->column);
        }
    }
    uint64_t any = 0;
    for (int row = 0; row < TILE_SIDE; row++) {
        any |= visit->seeds[row];
    }
    return any != 0;
}

/* Drop the seeds whose islands, two generations later, have changed or have something new touching
 * them. To step the whole tile costs less than one trial. */
static void keep_resting_seeds(struct visit *visit, struct trials *trials)
{
    const struct law *law = &trials->identifier->law;
    struct box box =
        box_intersection((struct box){visit->tile->at.x, visit->tile->at.y, TILE_SIDE, TILE_SIDE},
                         trials->sheet->bounds);
    struct figure now;
    struct figure changed;
    struct figure restless;
    figure_start(&now, visit->tile->at.x - TILE_INSET, visit->tile->at.y - TILE_INSET);
    sheet_read(trials->sheet, box_grown(box, SPOT_SIDE), &now);
    trials->work += 2 * law_step(law, &now, &changed);
    trials->work += 2 * law_step(law, &changed, &changed);
    figure_open(&changed, now.top, now.bottom);
    for (int row = now.top; row < now.bottom; row++) {
        changed.rows[row] ^= now.rows[row];
    }
    figure_near(&restless, &changed, &now);
    figure_flood(&restless, &now);
    for (int row = 0; row < TILE_SIDE; row++) {
        visit->seeds[row] &= ~(uint64_t)(figure_row(&restless, TILE_INSET + row) >> TILE_INSET);
    }
}

bool visit_start(struct visit *visit, struct trials *trials, struct error *err)
{
    const struct layer *layer = sheet_layer(trials->sheet, visit->tile);
    /* Looking up what has just been learnt is quicker than trying it again. */
    if (visit->pass <= PASS_ALONE &&
        !identifier_match(trials->identifier, trials->sheet, visit->tile, err)) {
        return false;
    }
    trials->work += VISIT_WORK;
    visit->at = 0;
    visit->course_known = false;
    visit->met_seed = false;
    visit->met_sprawl = false;
    visit->begun = false;
    if (visit->pass == PASS_DOUBTS) {
        visit->end = layer->count;
        return true;
    }
    visit->end = find_seeds(visit, layer) ? TILE_SIDE : 0;
    if (visit->pass == PASS_RESTING && visit->end != 0) {
        keep_resting_seeds(visit, trials);
    }
    return true;
}

/* Whether a match of more than `population` cells has this one. */
static bool is_explained(const struct visit *visit, const struct sheet *sheet, struct point cell,
                         int64_t population)
{
    struct match_walk walk =
        match_walk_start(sheet, (struct box){cell.x, cell.y, 1, 1}, visit->origins);
    struct structure other;
    while (match_walk_next(&walk, &other) != NULL) {
        if (structure_population(&other) > population && structure_has(&other, cell.x, cell.y)) {
            return true;
        }
    }
    return false;
}

/* Read the cluster that has this cell. False if it is larger than any object. */
static bool read_cluster(struct trials *trials, struct point cell, struct figure *cluster)
{
    struct figure whole;
    struct box room = sheet_room(trials->sheet, OBJECT_SIDE_MAX);
    struct box seen = box_grown((struct box){cell.x, cell.y, 1, 1}, NEAR_REACH);
    for (;;) {
        figure_start_around(&whole, seen);
        sheet_read(trials->sheet, seen, &whole);
        figure_island(cluster, &whole, cell);
        trials->gathering += law_cluster(&trials->identifier->law, cluster, &whole, room);
        struct box bounds = figure_bounds(cluster);
        trials->work += seen.height + BOND_REACH * bounds.height;
        if (!bounds_fit(bounds, room)) {
            return false;
        }
        if (box_contains(seen, box_grown(bounds, BOND_REACH))) {
            return true;
        }
        figure_start_around(&whole, bounds);
        struct box wider = box_intersection(figure_frame(&whole),
                                            box_grown(bounds, MAX(NEAR_REACH, bounds.height / 2)));
        if (box_equal(seen, wider)) {
            return false;
        }
        seen = wider;
    }
}

/* A cluster gathers all that is about a bond, even an island that, by its own account, has none.
 * Take such islands out of it, so that their seeds get their own trials. Otherwise they would be
 * labelled only if their kind had been learnt elsewhere. */
static void release_free_islands(const struct visit *visit, const struct trials *trials,
                                 struct figure *cluster, struct point seed)
{
    struct figure rest;
    struct figure island;
    figure_copy(&rest, cluster);
    figure_island(&island, &rest, seed);
    for (figure_remove(&rest, &island); !figure_is_empty(&rest); figure_remove(&rest, &island)) {
        struct point first = figure_first(&rest);
        figure_island(&island, &rest, first);
        uint64_t column = (uint64_t)(first.x - visit->tile->at.x);
        uint64_t row = (uint64_t)(first.y - visit->tile->at.y);
        if ((column | row) < TILE_SIDE && (visit->seeds[row] >> column & 1) &&
            presence_of(trials->sheet, &trials->identifier->law, &island) == PRESENCE_FREE) {
            figure_remove(cluster, &island);
        }
    }
}

static bool try_seed(struct visit *visit, struct trials *trials, struct point cell,
                     struct error *err)
{
    trials->work += SEED_WORK;
    if (is_explained(visit, trials->sheet, cell, 0)) {
        return true;
    }
    visit->met_seed = true;
    struct figure cluster;
    bool fits = read_cluster(trials, cell, &cluster);
    visit->met_sprawl |= !fits;
    bool ok =
        !fits || (visit->pass <= PASS_ALONE ? trial_alone(trials, &cluster, visit->horizon, err)
                                            : trial_together(trials, &cluster, err));
    if (visit->pass == PASS_ALONE && visit->horizon == CYCLE_HORIZON) {
        release_free_islands(visit, trials, &cluster, cell);
    }
    figure_reframe(&cluster, visit->tile->at.x, visit->tile->at.y);
    for (int row = cluster.top; row < MIN(cluster.bottom, TILE_SIDE); row++) {
        visit->seeds[row] &= ~(uint64_t)cluster.rows[row];
    }
    return ok;
}

static bool is_in_doubt(struct visit *visit, struct trials *trials,
                        const struct structure *structure)
{
    if (doubt_neighbours(trials, structure)) {
        return true;
    }
    if (structure->object->kind != KIND_SPACESHIP) {
        return false;
    }
    if (!visit->course_known) {
        visit->course_known = true;
        visit->all_abreast = doubt_all_abreast(trials, visit->tile, structure);
    }
    return !visit->all_abreast && doubt_course(trials, structure);
}

static bool try_match(struct visit *visit, struct trials *trials, const struct match *match,
                      struct error *err)
{
    struct point at = visit->tile->at;
    struct structure structure = match_structure(match, at);
    struct point anchor = {at.x + match->column, at.y + match->row};
    if (!is_in_doubt(visit, trials, &structure) ||
        is_explained(visit, trials->sheet, anchor, structure_population(&structure))) {
        return true;
    }
    struct figure cells;
    figure_of_structure(&cells, &structure);
    return trial_together(trials, &cells, err);
}

static bool can_be_doubted(const struct match *match)
{
    return (ORIGINS_SURE & ORIGIN_BIT(match->origin)) &&
           (match->object->kind == KIND_OSCILLATOR || match->object->kind == KIND_SPACESHIP);
}

enum progress visit_next(struct visit *visit, struct trials *trials, struct error *err)
{
    const struct layer *layer = sheet_layer(trials->sheet, visit->tile);
    visit->begun = true;
    size_t first = visit->end == 0 ? 0 : visit->first % visit->end;
    for (; visit->at < visit->end; visit->at++) {
        size_t i = first + visit->at - (first + visit->at < visit->end ? 0 : visit->end);
        if (visit->pass == PASS_DOUBTS && can_be_doubted(&layer->matches[i])) {
            visit->at++;
            return try_match(visit, trials, &layer->matches[i], err) ? PROGRESS_MORE
                                                                     : PROGRESS_FAILED;
        }
        if (visit->pass != PASS_DOUBTS && visit->seeds[i] != 0) {
            struct point cell = {visit->tile->at.x + __builtin_ctzll(visit->seeds[i]),
                                 visit->tile->at.y + (int64_t)i};
            visit->seeds[i] &= visit->seeds[i] - 1;
            return try_seed(visit, trials, cell, err) ? PROGRESS_MORE : PROGRESS_FAILED;
        }
    }
    return PROGRESS_DONE;
}
