#include "recognizer/trial.h"

#include "recognizer/presence.h"
#include "recognizer/split.h"

/* Splitting and naming a cycle, for each of its cells in each generation. */
enum { CONCLUSION_WORK = 8 };

/* Whether the structure is matched already, or holds a gun: with its eater, a gun is still a gun.
 */
static bool is_unwanted(const struct sheet *sheet, const struct figure *cells, unsigned origins)
{
    struct box bounds = figure_bounds(cells);
    struct match_walk walk = match_walk_start(sheet, bounds, origins);
    struct structure other;
    struct figure theirs;
    while (match_walk_next(&walk, &other) != NULL) {
        bool is_gun = other.object->kind == KIND_GUN;
        if (!is_gun && !box_equal(structure_box(&other), bounds)) {
            continue;
        }
        figure_start(&theirs, cells->x, cells->y);
        figure_draw(&theirs, &other);
        if (figure_contains(cells, &theirs) && (is_gun || figure_contains(&theirs, cells))) {
            return true;
        }
    }
    return false;
}

static bool add_match(struct trials *trials, const struct structure *found,
                      const struct figure *cells, enum origin origin, struct error *err)
{
    struct point first = figure_first(cells);
    struct point anchor = sheet_wrap(trials->sheet, first);
    struct structure placed = *found;
    placed.x += anchor.x - first.x;
    placed.y += anchor.y - first.y;
    if (!sheet_admits(trials->sheet, &placed)) {
        return true;
    }
    trials->found++;
    return sheet_add_match(trials->sheet, sheet_tile(trials->sheet, anchor), &placed, anchor,
                           origin, true, err);
}

bool trial_conclude(struct trials *trials, const struct cycle *cycle, enum origin origin,
                    struct findings *findings, struct error *err)
{
    struct identifier *identifier = trials->identifier;
    struct split split;
    *findings = (struct findings){0};
    trials->work += CONCLUSION_WORK * figure_population(&cycle->figure) * cycle->period;
    if (!split_figure(&split, &identifier->law, &cycle->figure, cycle->period, identifier->budget,
                      err)) {
        return false;
    }
    bool ok = true;
    for (uint32_t i = 0; ok && i < split.count; i++) {
        struct figure part;
        split_part(&split, &cycle->figure, i, &part);
        if (is_unwanted(trials->sheet, &part, ORIGINS_SURE)) {
            findings->passed_over = true;
            continue;
        }
        findings->count++;
        ok = identifier_name(identifier, &part, cycle->period, &findings->last, err) &&
             (findings->last.object == NULL ||
              add_match(trials, &findings->last, &part, origin, err));
    }
    split_free(&split);
    return ok;
}

bool trial_repeat(struct trials *trials, const struct structure *found, enum origin origin,
                  struct error *err)
{
    if (found->object == NULL) {
        return true;
    }
    struct figure cells;
    figure_of_structure(&cells, found);
    return presence_of(trials->sheet, &trials->identifier->law, &cells) == PRESENCE_NONE ||
           is_unwanted(trials->sheet, &cells, ORIGINS_SURE) ||
           add_match(trials, found, &cells, origin, err);
}

bool trial_alone(struct trials *trials, const struct figure *cluster, int horizon,
                 struct error *err)
{
    struct identifier *identifier = trials->identifier;
    struct box bounds = figure_bounds(cluster);
    struct point corner = {bounds.x, bounds.y};
    uint64_t hash = figure_hash(cluster, bounds);
    struct findings findings = {0};
    if (identifier_recall(identifier, hash, corner, &findings.last)) {
        return trial_repeat(trials, &findings.last, ORIGIN_ALONE, err);
    }
    /* Only what follows from the cluster's own shape is remembered. */
    struct cycle cycle;
    struct figure within;
    bool repeats = cycle_find(&identifier->law, cluster, horizon, &cycle, &trials->work);
    if (repeats && box_contains(figure_frame(&cycle.figure), bounds)) {
        figure_copy(&within, cluster);
        figure_reframe(&within, cycle.figure.x, cycle.figure.y);
        if (figure_contains(&cycle.figure, &within)) {
            if (presence_of(trials->sheet, &identifier->law, &cycle.figure) == PRESENCE_NONE) {
                return true;
            }
            return trial_conclude(trials, &cycle, ORIGIN_ALONE, &findings, err) &&
                   (findings.count > 1 || findings.passed_over ||
                    identifier_remember(identifier, hash, corner, &findings.last, err));
        }
    }
    return horizon < CYCLE_HORIZON ||
           identifier_remember(identifier, hash, corner, &(struct structure){0}, err);
}
