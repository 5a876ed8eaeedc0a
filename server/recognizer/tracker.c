/* A look goes through these steps. Each file opens with its method.
 *
 *   sheet_copy.c   copies the cells, and notes the spots that have changed
 *   matcher.c      looks there for the shapes of the catalogue, and those that have been learnt
 *   survey.c       runs what is left over, and what may be part of something larger
 *   rivals.c       keeps the largest of the matches that share a cell
 *   labels.c       gives each the id that it had */
#include "recognizer/tracker_layout.h"

#include <string.h>

#include "base/macros.h"

enum { TILES_BETWEEN_CLOCK_READS = 16 };

#define ORIGINS_TRIED (ORIGIN_BIT(ORIGIN_ALONE) | ORIGIN_BIT(ORIGIN_TOGETHER))

static void adopt_rule(struct tracker *tracker, const struct rule *rule)
{
    if (memcmp(rule->table, tracker->rule.table, sizeof rule->table) != 0) {
        identifier_reset(&tracker->identifier, tracker->catalogue, rule, tracker->budget);
    }
    tracker->rule = *rule;
    sheet_reset(&tracker->sheet, &rule->grid);
    labels_clear(&tracker->labels);
}

struct tracker *tracker_new(const struct catalogue *catalogue, struct budget *budget,
                            struct error *err)
{
    struct tracker *tracker = budget_alloc(budget, 1, sizeof *tracker, err);
    if (tracker != NULL) {
        tracker->catalogue = catalogue;
        tracker->budget = budget;
        tracker->sheet = (struct sheet){.budget = budget};
        tracker->labels.budget = budget;
        survey_init(&tracker->survey, &tracker->sheet, &tracker->identifier);
        struct rule life = rule_life();
        adopt_rule(tracker, &life);
    }
    return tracker;
}

void tracker_free(struct tracker *tracker)
{
    if (tracker != NULL) {
        trials_rest(&tracker->survey.trials);
        labels_clear(&tracker->labels);
        sheet_reset(&tracker->sheet, &tracker->rule.grid);
        identifier_free(&tracker->identifier);
        budget_release(tracker);
    }
}

bool tracker_look(struct tracker *tracker, struct board *board, int64_t generation,
                  const struct box *boxes, size_t box_count, struct error *err)
{
    if (!rule_equal(board_rule(board), &tracker->rule)) {
        adopt_rule(tracker, board_rule(board));
    }
    if (identifier_trim(&tracker->identifier)) {
        sheet_forget_matches(&tracker->sheet);
    }
    tracker->generation = generation;
    tracker->stage = STAGE_LOOKED;
    return sheet_copy(&tracker->sheet, board, generation, boxes, box_count, err);
}

static void drop_tried_matches(struct tracker *tracker)
{
    struct sheet *sheet = &tracker->sheet;
    for (size_t i = 0; tracker->tried[sheet->parity] && i < sheet->count; i++) {
        layer_drop_matches(sheet_layer(sheet, sheet->tiles[i]), ORIGINS_TRIED, UINT64_MAX);
    }
    tracker->tried[sheet->parity] = false;
}

/* Trials and far-sighted matches read cells that are too far off to keep track of, so any change
 * at all undoes them. */
static void start_matching(struct tracker *tracker)
{
    struct sheet *sheet = &tracker->sheet;
    if (sheet->changed[sheet->parity]) {
        for (size_t i = 0; i < sheet->count; i++) {
            struct layer *layer = sheet_layer(sheet, sheet->tiles[i]);
            layer->surveyed = layer->stale == 0 ? layer->surveyed : 0;
            layer->stale |= layer->far_sighted;
        }
        drop_tried_matches(tracker);
        tracker->exact[sheet->parity] = !law_has_objects(&tracker->identifier.law);
        sheet->changed[sheet->parity] = false;
    }
    tracker->next_tile = 0;
    tracker->stage = STAGE_MATCHING;
}

static enum progress match(struct tracker *tracker, const struct slice *slice, struct error *err)
{
    struct sheet *sheet = &tracker->sheet;
    while (tracker->next_tile < sheet->count) {
        if (!identifier_match(&tracker->identifier, sheet, sheet->tiles[tracker->next_tile], err)) {
            return PROGRESS_FAILED;
        }
        if (++tracker->next_tile % TILES_BETWEEN_CLOCK_READS == 0 && slice_over(slice)) {
            return PROGRESS_MORE;
        }
    }
    return PROGRESS_DONE;
}

static bool relies_on_memory(const struct sheet *sheet)
{
    for (size_t i = 0; i < sheet->count; i++) {
        const struct layer *layer = sheet_layer(sheet, sheet->tiles[i]);
        for (size_t m = 0; m < layer->count; m++) {
            if (layer->matches[m].origin == ORIGIN_MEMORY) {
                return true;
            }
        }
    }
    return false;
}

static enum progress survey(struct tracker *tracker, enum effort effort, const struct slice *slice,
                            struct error *err)
{
    struct survey *survey = &tracker->survey;
    unsigned parity = tracker->sheet.parity;
    if (tracker->exact[parity]) {
        return PROGRESS_DONE;
    }
    if (tracker->stage != STAGE_SURVEYING || (effort == EFFORT_EXACT && survey->effort != effort)) {
        if (effort == EFFORT_EXACT) {
            drop_tried_matches(tracker);
        }
        survey_start(survey, effort);
        tracker->stage = STAGE_SURVEYING;
    }
    size_t found_before = survey->trials.found;
    enum progress progress = survey_work(survey, slice, err);
    tracker->tried[parity] |= survey->trials.found != found_before;
    if (progress == PROGRESS_DONE && survey->complete) {
        tracker->exact[parity] = survey->effort == EFFORT_EXACT ||
                                 (!tracker->tried[parity] && !relies_on_memory(&tracker->sheet));
    }
    return progress;
}

unsigned tracker_origins(const struct tracker *tracker)
{
    return tracker->exact[tracker->sheet.parity] ? ~ORIGIN_BIT(ORIGIN_MEMORY) : ~0U;
}

enum progress tracker_work(struct tracker *tracker, enum effort effort, const struct slice *slice,
                           struct error *err)
{
    if (tracker->stage == STAGE_DONE && (effort == EFFORT_QUICK || tracker_is_exact(tracker))) {
        return PROGRESS_DONE;
    }
    if (tracker->stage == STAGE_LOOKED) {
        start_matching(tracker);
    }
    enum progress progress = match(tracker, slice, err);
    if (progress == PROGRESS_DONE) {
        progress = survey(tracker, effort, slice, err);
    }
    if (progress != PROGRESS_DONE) {
        return progress;
    }
    if (!labels_update(&tracker->labels, &tracker->sheet, tracker_origins(tracker),
                       tracker->generation, err)) {
        return PROGRESS_FAILED;
    }
    tracker->stage = STAGE_DONE;
    return PROGRESS_DONE;
}

bool tracker_is_exact(const struct tracker *tracker)
{
    return tracker->stage == STAGE_DONE && tracker->exact[tracker->sheet.parity];
}

bool tracker_touches(const struct tracker *tracker, const struct structure *structure,
                     struct box box)
{
    struct box bounds = structure_box(structure);
    struct box grid = tracker->sheet.bounds;
    for (int64_t i = 0; i < (tracker->sheet.wraps ? 4 : 1); i++) {
        int64_t x = bounds.x - i % 2 * grid.width;
        int64_t y = bounds.y - i / 2 * grid.height;
        if (x < box.x + box.width && x + bounds.width > box.x && y < box.y + box.height &&
            y + bounds.height > box.y) {
            return !box_is_empty(box);
        }
    }
    return false;
}

static bool is_wanted(const struct object *object, const struct structure_filter *filter)
{
    return (filter->kinds == 0 || (filter->kinds >> object->kind & 1)) &&
           (filter->apgcode == NULL ||
            (object->apgcode != NULL && strcmp(object->apgcode, filter->apgcode) == 0));
}

/* Copy up to `room` labels, with references. */
static struct structures gather(const struct tracker *tracker,
                                const struct structure_filter *filter, struct structure *items,
                                size_t room)
{
    const struct labels *labels = &tracker->labels;
    struct box box = box_intersection(filter->box, tracker->sheet.bounds);
    /* Whatever touches the box starts in here. */
    struct box near = tracker->sheet.wraps ? box_grown(tracker->sheet.bounds, FIGURE_SIDE)
                                           : box_grown(box, tracker->sheet.widest);
    bool wants_all = filter->kinds == 0 && filter->apgcode == NULL;
    bool uncounted = true;
    struct structure *label = items;
    for (size_t i = 0; i < labels->count && label < items + room;) {
        labels_get(labels, i++, label);
        *label = sheet_wrapped(&tracker->sheet, *label);
        if (label->object != NULL && is_wanted(label->object, filter) &&
            tracker_touches(tracker, label, box)) {
            uncounted &= object_ref(label++->object)->counted == NULL;
        }
        if (wants_all) {
            label = labels_copy_plain(labels, &i, box, near, label, items + room);
        }
    }
    return (struct structures){
        .items = items, .count = (size_t)(label - items), .uncounted = uncounted};
}

bool tracker_list(struct tracker *tracker, const struct structure_filter *filter,
                  struct budget *budget, struct structures *structures, struct error *err)
{
    /* One past the limit shows that there are more. */
    size_t room = MIN(filter->limit, tracker->labels.count - tracker->labels.holes) + 1;
    struct structure *items = budget_resize(budget, NULL, room, sizeof *items, err);
    if (items == NULL) {
        return false;
    }
    struct structures list = gather(tracker, filter, items, room);
    if (list.count == room) {
        list.truncated = true;
        object_unref(items[--list.count].object);
    }
    /* A small view of a large look should not hold the room for all of it. */
    if (list.count < room / 2) {
        items = budget_resize(budget, list.items, list.count, sizeof *items, err);
        if (items == NULL) {
            structures_free(&list);
            return false;
        }
        list.items = items;
    }
    *structures = list;
    return true;
}
