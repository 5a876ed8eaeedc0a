#include "lab/encounters.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/macros.h"
#include "lifed/apgcode.h"
#include "lifed/identify.h"

enum {
    /* Generations before contact: enough for both objects to be seen for what they are. */
    LEAD = 2,
    NEAR_SIDE_MAX = OBJECT_SIDE_MAX + 2,
    /* A square is a neighbourhood and, above it, the cell itself. */
    CENTRE = NEIGHBOURHOODS,
};

static const uint16_t square_bits[3][3] = {{NEIGHBOUR_NW, NEIGHBOUR_N, NEIGHBOUR_NE},
                                           {NEIGHBOUR_W, CENTRE, NEIGHBOUR_E},
                                           {NEIGHBOUR_SW, NEIGHBOUR_S, NEIGHBOUR_SE}};

static bool next_state(const struct rule *rule, unsigned square)
{
    return rule_next(rule, square >= CENTRE, square % CENTRE);
}

static bool is_symmetry(const struct rule *rule, unsigned orientation)
{
    for (unsigned square = 0; square < 2 * CENTRE; square++) {
        unsigned turned = 0;
        for (int i = 0; i < 9; i++) {
            struct point to = point_oriented((struct point){i % 3 - 1, i / 3 - 1}, orientation);
            turned |= square & square_bits[i / 3][i % 3] ? square_bits[to.y + 1][to.x + 1] : 0;
        }
        if (next_state(rule, square) != next_state(rule, turned)) {
            return false;
        }
    }
    return true;
}

static size_t largest_population(const struct object *object)
{
    int64_t most = 0;
    for (int32_t phase = 0; phase < object->period; phase++) {
        most = MAX(most, object->phases[phase].population);
    }
    return (size_t)most;
}

bool encounters_init(struct encounters *encounters, const struct structure pair[2],
                     const struct rule *rule, struct budget *budget, struct error *err)
{
    *encounters = (struct encounters){
        .budget = budget, .rule = *rule, .pair = {pair[0], pair[1]}, .seen.budget = budget};
    for (unsigned orientation = 0; orientation < ORIENTATIONS; orientation++) {
        encounters->symmetries |= (unsigned)is_symmetry(rule, orientation) << orientation;
    }
    encounters->cells = budget_alloc(
        budget, largest_population(pair[0].object) + largest_population(pair[1].object),
        sizeof *encounters->cells, err);
    if (encounters->cells != NULL) {
        encounters->squares = budget_alloc(budget, (size_t)2 * NEAR_SIDE_MAX * NEAR_SIDE_MAX,
                                           sizeof *encounters->squares, err);
    }
    return encounters->squares != NULL;
}

void encounters_free(struct encounters *encounters)
{
    size_t position = 0;
    for (void *key; (key = map_next(&encounters->seen, &position)) != NULL;) {
        budget_release(key);
    }
    map_free(&encounters->seen);
    budget_release(encounters->items);
    budget_release(encounters->cells);
    budget_release(encounters->squares);
    *encounters = (struct encounters){0};
}

/* Write what the structure puts in the square of each cell of `near`. */
static void mark_squares(const struct structure *structure, struct box near, struct point *cells,
                         uint16_t *squares)
{
    memset(squares, 0, (size_t)(near.width * near.height) * sizeof *squares);
    structure_cells(structure, cells);
    for (int64_t k = structure_population(structure); k-- > 0;) {
        int64_t left = cells[k].x - near.x + 1;
        int64_t top = cells[k].y - near.y + 1;
        for (int64_t y = MAX(top - 2, 0); y <= top && y < near.height; y++) {
            for (int64_t x = MAX(left - 2, 0); x <= left && x < near.width; x++) {
                squares[y * near.width + x] |= square_bits[top - y][left - x];
            }
        }
    }
}

/* Whether their next generation is other than each one's alone. */
static bool interact(const struct encounters *encounters, const struct encounter *now)
{
    struct box near = box_intersection(box_grown(structure_box(&now->pair[0]), 1),
                                       box_grown(structure_box(&now->pair[1]), 1));
    int64_t area = near.width * near.height;
    if (area == 0) {
        return false;
    }
    uint16_t *a = encounters->squares;
    uint16_t *b = a + area;
    mark_squares(&now->pair[0], near, encounters->cells, a);
    mark_squares(&now->pair[1], near, encounters->cells, b);
    const struct rule *rule = &encounters->rule;
    for (int64_t i = 0; i < area; i++) {
        if (next_state(rule, a[i] | b[i]) != next_state(rule, a[i]) + next_state(rule, b[i])) {
            return true;
        }
    }
    return false;
}

static struct encounter after(const struct encounter *encounter, int64_t generations)
{
    return (struct encounter){{structure_after(&encounter->pair[0], generations),
                               structure_after(&encounter->pair[1], generations)}};
}

/* Put the cells of both in `encounters->cells`, moved so that their bounds start at (0, 0). */
static struct box gather(struct encounters *encounters, const struct encounter *encounter,
                         size_t *count)
{
    const struct structure *pair = encounter->pair;
    struct box bounds = box_union(structure_box(&pair[0]), structure_box(&pair[1]));
    *count = 0;
    for (size_t i = 0; i < 2; i++) {
        struct structure moved = pair[i];
        moved.x -= bounds.x;
        moved.y -= bounds.y;
        structure_cells(&moved, encounters->cells + *count);
        *count += (size_t)structure_population(&moved);
    }
    return (struct box){0, 0, bounds.width, bounds.height};
}

/* The first of the apgcode bodies of its cells, over the rule's symmetries. */
static bool write_key(struct encounters *encounters, const struct encounter *encounter,
                      struct buffer *key, struct error *err)
{
    size_t count = 0;
    struct bitmap bitmap;
    if (!bitmap_init(&bitmap, gather(encounters, encounter, &count), 0, encounters->budget, err)) {
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        bitmap_set(&bitmap, encounters->cells[i].x, encounters->cells[i].y);
    }
    struct buffer other = {.budget = encounters->budget};
    apgcode_encode(&bitmap, 0, key);
    for (unsigned orientation = 1; orientation < ORIENTATIONS; orientation++) {
        if (encounters->symmetries >> orientation & 1) {
            buffer_truncate(&other, 0);
            apgcode_encode(&bitmap, orientation, &other);
            if (buffer_ok(key, err) && buffer_ok(&other, err) &&
                strcmp(other.data, key->data) < 0) {
                buffer_truncate(key, 0);
                buffer_add(key, other.data, other.length);
            }
        }
    }
    bool ok = buffer_ok(key, err) && buffer_ok(&other, err);
    buffer_free(&other);
    bitmap_free(&bitmap);
    return ok;
}

static bool make_room(struct encounters *encounters, struct error *err)
{
    if (encounters->count == ENCOUNTERS_MAX) {
        return FAIL(err, ERR_TOO_LARGE,
                    "these objects can meet in more than %d ways: choose smaller ones, or ones of "
                    "lower period",
                    ENCOUNTERS_MAX);
    }
    struct encounter *items =
        budget_grow(encounters->budget, encounters->items, &encounters->capacity,
                    encounters->count + 1, sizeof *items, err);
    encounters->items = items != NULL ? items : encounters->items;
    return items != NULL;
}

static bool add_if_new(struct encounters *encounters, const struct encounter *contact,
                       struct error *err)
{
    struct buffer key = {.budget = encounters->budget};
    bool ok = write_key(encounters, contact, &key, err);
    if (ok && map_get(&encounters->seen, key.data, key.length) == NULL) {
        ok = make_room(encounters, err) &&
             map_put(&encounters->seen, key.data, key.length, key.data, err);
        if (ok) {
            encounters->items[encounters->count++] = after(contact, -LEAD);
            return true; /* The map has the key now. */
        }
    }
    buffer_free(&key);
    return ok;
}

/* The two in one pair of orientations and phases, and the places to try for the second. */
struct approach {
    struct encounter start;
    struct course courses[2];
    struct box places;
};

static double extent(const struct course courses[2], int axis)
{
    enum { REACH_AND_SPARE = 4 };
    return courses[0].axes[axis].high - courses[0].axes[axis].low + courses[1].axes[axis].high -
           courses[1].axes[axis].low + REACH_AND_SPARE;
}

static struct approach approach_of(const struct encounters *encounters)
{
    unsigned turn = (unsigned)(encounters->approach % ORIENTATIONS);
    const struct structure *pair = encounters->pair;
    struct approach approach = {
        .start = {{
            {.object = pair[0].object, .orientation = pair[0].orientation},
            {.object = pair[1].object,
             .phase = (int32_t)(encounters->approach / ORIENTATIONS),
             .orientation = (uint8_t)orientation_then(pair[1].orientation, turn)},
        }}};
    const struct course *a = &approach.courses[0];
    const struct course *b = &approach.courses[1];
    approach.courses[0] = course_of(&approach.start.pair[0]);
    approach.courses[1] = course_of(&approach.start.pair[1]);
    if (course_same_velocity(a, b) || !(encounters->symmetries >> turn & 1)) {
        return approach;
    }
    int64_t period = least_common_multiple(a->period, b->period);
    int64_t step[2];
    for (int axis = 0; axis < 2; axis++) {
        step[axis] = llabs(b->axes[axis].travel * (period / b->period) -
                           a->axes[axis].travel * (period / a->period));
    }
    /* Along the longer axis of the step, one step; across it, every lane that comes close. */
    int along = step[1] > step[0];
    double slope = (double)step[!along] / (double)step[along];
    int64_t lanes = (int64_t)ceil(extent(approach.courses, !along) +
                                  (extent(approach.courses, along) + (double)step[along]) * slope);
    approach.places = along == 0 ? (struct box){0, -lanes, step[0], 2 * lanes + 1}
                                 : (struct box){-lanes, 0, 2 * lanes + 1, step[1]};
    return approach;
}

static bool try_place(struct encounters *encounters, struct approach *approach, struct error *err)
{
    struct box places = approach->places;
    struct structure *second = &approach->start.pair[1];
    approach->courses[1].axes[0].origin = second->x = places.x + encounters->place % places.width;
    approach->courses[1].axes[1].origin = second->y = places.y + encounters->place / places.width;
    struct window window;
    if (!course_meeting(&approach->courses[0], &approach->courses[1], &window)) {
        return true;
    }
    for (int64_t time = window.from; time <= window.to; time++) {
        struct encounter now = after(&approach->start, time);
        if (interact(encounters, &now)) {
            return add_if_new(encounters, &now, err);
        }
    }
    return true;
}

enum progress encounters_work(struct encounters *encounters, const struct slice *slice,
                              struct error *err)
{
    int64_t phases = greatest_common_divisor(encounters->pair[0].object->period,
                                             encounters->pair[1].object->period);
    for (; encounters->approach < phases * ORIENTATIONS; encounters->approach++) {
        struct approach approach = approach_of(encounters);
        while (approach.places.width > 0 &&
               encounters->place / approach.places.width < approach.places.height) {
            if (!try_place(encounters, &approach, err)) {
                return PROGRESS_FAILED;
            }
            encounters->place++;
            if (slice_over(slice)) {
                return PROGRESS_MORE;
            }
        }
        encounters->place = 0;
    }
    return PROGRESS_DONE;
}

struct cells *encounters_cells(struct encounters *encounters, size_t index, struct error *err)
{
    size_t count = 0;
    gather(encounters, &encounters->items[index], &count);
    return cells_from_points(encounters->cells, count, encounters->budget, err);
}
