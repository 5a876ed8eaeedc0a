/* Counts a tracker's labels, and the constellations that they form. */
#include "recognizer/tracker_layout.h"

#include <stdlib.h>
#include <string.h>

#include "base/macros.h"
#include "base/map.h"
#include "recognizer/catalogue_layout.h"
#include "recognizer/matcher.h"
#include "recognizer/rivals.h"

/* Counts objects by their address. */
struct tally {
    struct budget *budget;
    struct map counts; /* To a census_object, by its own `object`. */
    struct census_object *latest;
};

static bool tally_add(struct tally *tally, const struct object *object, struct error *err)
{
    struct census_object *row = tally->latest;
    if (row == NULL || row->object != object) {
        row = map_get(&tally->counts, &object, sizeof(struct object *));
    }
    if (row == NULL) {
        row = budget_alloc(tally->budget, 1, sizeof *row, err);
        if (row == NULL) {
            return false;
        }
        row->object = object;
        if (!map_put(&tally->counts, &row->object, sizeof(struct object *), row, err)) {
            budget_release(row);
            return false;
        }
    }
    row->count++;
    tally->latest = row;
    return true;
}

static void tally_free(struct tally *tally)
{
    size_t position = 0;
    for (void *row; (row = map_next(&tally->counts, &position)) != NULL;) {
        budget_release(row);
    }
    map_free(&tally->counts);
}

typedef const char *title_getter(const struct object *object);

static const char *code_or_name(const struct object *object)
{
    return object->apgcode != NULL ? object->apgcode : object->name;
}

static const char *name_only(const struct object *object)
{
    return object->name;
}

struct titled_count {
    const char *title;
    struct census_object row;
};

static int by_title(const void *a, const void *b)
{
    return strcmp(((const struct titled_count *)a)->title, ((const struct titled_count *)b)->title);
}

static int by_count(const void *a, const void *b)
{
    int64_t ours = ((const struct titled_count *)a)->row.count;
    int64_t theirs = ((const struct titled_count *)b)->row.count;
    return ours == theirs ? by_title(a, b) : ours > theirs ? -1 : 1;
}

/* The tally with one row for each title, from the commonest down. The caller releases it. */
static struct titled_count *rank(const struct tally *tally, title_getter *title_of, size_t *count,
                                 struct error *err)
{
    struct titled_count *rows = budget_alloc(tally->budget, tally->counts.count, sizeof *rows, err);
    if (rows == NULL) {
        return NULL;
    }
    size_t position = 0;
    for (size_t i = 0; i < tally->counts.count; i++) {
        const struct census_object *row = map_next(&tally->counts, &position);
        rows[i] = (struct titled_count){title_of(row->object), *row};
    }
    qsort(rows, tally->counts.count, sizeof *rows, by_title);
    *count = 0;
    for (size_t i = 0; i < tally->counts.count; i++) {
        if (*count > 0 && by_title(&rows[*count - 1], &rows[i]) == 0) {
            rows[*count - 1].row.count += rows[i].row.count;
        } else {
            rows[(*count)++] = rows[i];
        }
    }
    qsort(rows, *count, sizeof *rows, by_count);
    return rows;
}

static int64_t population_in(const struct sheet *sheet, struct box box)
{
    int64_t population = 0;
    for (size_t i = 0; i < sheet->count; i++) {
        const struct tile *tile = sheet->tiles[i];
        const uint64_t *rows = sheet_layer(sheet, tile)->rows;
        struct box part =
            box_intersection(box, (struct box){tile->at.x, tile->at.y, TILE_SIDE, TILE_SIDE});
        for (int64_t y = part.y; y < part.y + part.height; y++) {
            uint64_t bits = rows[y - tile->at.y] >> (part.x - tile->at.x) << (64 - part.width);
            population += bits == 0 ? 0 : __builtin_popcountll(bits);
        }
    }
    return population;
}

static int64_t cells_in(const struct sheet *sheet, const struct structure *structure,
                        struct box box)
{
    struct box bounds = structure_box(structure);
    if (box_contains(box, bounds)) {
        return structure_population(structure);
    }
    int64_t count = 0;
    for (int64_t y = bounds.y; y < bounds.y + bounds.height; y++) {
        for (int64_t x = bounds.x; x < bounds.x + bounds.width; x++) {
            struct point cell = sheet_wrap(sheet, (struct point){x, y});
            count += box_has(box, cell.x, cell.y) && structure_has(structure, x, y);
        }
    }
    return count;
}

static bool count_objects(const struct tracker *tracker, struct box box, struct tally *tally,
                          struct census *census, struct error *err)
{
    census->population = population_in(&tracker->sheet, box);
    census->unlabelled = census->population;
    for (size_t i = 0; i < tracker->labels.count; i++) {
        struct structure label;
        labels_get(&tracker->labels, i, &label);
        label = sheet_wrapped(&tracker->sheet, label);
        if (label.object != NULL && tracker_touches(tracker, &label, box)) {
            census->unlabelled -= cells_in(&tracker->sheet, &label, box);
            if (!tally_add(tally, label.object, err)) {
                return false;
            }
        }
    }
    size_t count = 0;
    struct titled_count *rows = rank(tally, code_or_name, &count, err);
    if (rows != NULL) {
        census->objects = budget_alloc(tally->budget, count, sizeof *census->objects, err);
    }
    for (size_t i = 0; census->objects != NULL && i < count; i++) {
        census->objects[census->object_count++] = rows[i].row;
        (void)object_ref(rows[i].row.object);
    }
    budget_release(rows);
    return census->objects != NULL;
}

/* Constellations are matched and vie as objects do, and are then taken off the sheet again. */
static bool tally_constellations(struct tracker *tracker, struct box box, struct tally *tally,
                                 struct error *err)
{
    struct sheet *sheet = &tracker->sheet;
    struct vocabulary vocabulary = {.law = &tracker->identifier.law,
                                    .constellations = &tracker->catalogue->constellations};
    int widest = sheet->widest;
    size_t added = 0;
    bool ok = true;
    for (size_t t = 0; ok && t < sheet->count; t++) {
        const struct layer *layer = sheet_layer(sheet, sheet->tiles[t]);
        size_t before = layer->count;
        ok = matcher_scan(sheet, sheet->tiles[t], UINT64_MAX, &vocabulary, &(uint64_t){0}, err);
        added += layer->count - before;
    }
    if (added == 0) {
        return ok;
    }
    rivals_hide(sheet, tracker_origins(tracker));
    for (size_t t = 0; t < sheet->count; t++) {
        struct layer *layer = sheet_layer(sheet, sheet->tiles[t]);
        for (size_t i = 0; i < layer->count; i++) {
            struct match *match = &layer->matches[i];
            if (ok && match->origin == ORIGIN_CONSTELLATION && !match->hidden) {
                struct structure placed = sheet_place(sheet, sheet->tiles[t], match);
                ok =
                    !tracker_touches(tracker, &placed, box) || tally_add(tally, match->object, err);
            }
            match->hidden = false;
        }
        layer_drop_matches(layer, ORIGIN_BIT(ORIGIN_CONSTELLATION), UINT64_MAX);
    }
    sheet->widest = widest;
    return ok;
}

static bool count_constellations(struct tracker *tracker, struct box box, struct tally *tally,
                                 struct census *census, struct error *err)
{
    if (tracker->identifier.catalogue != NULL && !tally_constellations(tracker, box, tally, err)) {
        return false;
    }
    size_t count = 0;
    struct titled_count *rows = rank(tally, name_only, &count, err);
    if (rows != NULL) {
        census->constellations =
            budget_alloc(tally->budget, count, sizeof *census->constellations, err);
    }
    for (size_t i = 0; census->constellations != NULL && i < count; i++) {
        census->constellations[census->constellation_count++] =
            (struct census_constellation){rows[i].title, rows[i].row.count};
    }
    budget_release(rows);
    return census->constellations != NULL;
}

bool tracker_census(struct tracker *tracker, struct box box, struct budget *budget,
                    struct census *census, struct error *err)
{
    struct census made = {0};
    struct tally objects = {.budget = budget, .counts.budget = budget};
    struct tally constellations = objects;
    box = box_intersection(box, tracker->sheet.bounds);
    bool ok = count_objects(tracker, box, &objects, &made, err) &&
              count_constellations(tracker, box, &constellations, &made, err);
    tally_free(&objects);
    tally_free(&constellations);
    if (!ok) {
        census_free(&made);
        return false;
    }
    *census = made;
    return true;
}

void census_free(struct census *census)
{
    for (size_t i = 0; i < census->object_count; i++) {
        object_unref(census->objects[i].object);
    }
    budget_release(census->objects);
    budget_release(census->constellations);
    *census = (struct census){0};
}
