#include "lab/forecast.h"

#include <stdlib.h>

#include "base/macros.h"

/* Every calm period is a multiple of this, so the commonest structures need no thought. */
enum { CALM_PERIOD_MIN = 2 };

static size_t words_across(int64_t width)
{
    return (size_t)(width + 63) / 64;
}

static bool make_room(struct forecast *forecast, struct error *err)
{
    int64_t population = 1;
    int64_t side = 1;
    for (size_t i = 0; i < forecast->structures.count; i++) {
        const struct object *object = forecast->structures.items[i].object;
        for (const struct phase *phase = object->phases; phase < object->phases + object->period;
             phase++) {
            int64_t longer = MAX(phase->bitmap.width, phase->bitmap.height);
            population = MAX(population, phase->population);
            side = MAX(side, longer);
        }
    }
    struct budget *budget = forecast->budget;
    forecast->cells = budget_alloc(budget, (size_t)population, sizeof *forecast->cells, err);
    if (forecast->cells != NULL) {
        forecast->words =
            budget_alloc(budget, (size_t)side * words_across(side), sizeof *forecast->words, err);
    }
    return forecast->words != NULL;
}

bool forecast_init(struct forecast *forecast, struct structures *structures, int64_t generation,
                   const struct grid *grid, struct budget *budget, struct error *err)
{
    *forecast = (struct forecast){.budget = budget,
                                  .grid = *grid,
                                  .generation = generation,
                                  .structures = *structures,
                                  .period = 1,
                                  .one_velocity = true,
                                  .calm_period = CALM_PERIOD_MIN};
    *structures = (struct structures){0};
    size_t count = forecast->structures.count;
    struct course *courses = forecast->courses = budget_alloc(budget, count, sizeof *courses, err);
    if (courses == NULL) {
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        courses[i] = course_of(&forecast->structures.items[i]);
        forecast->period = least_common_multiple(forecast->period, courses[i].period);
        forecast->one_velocity &= course_same_velocity(&courses[0], &courses[i]);
    }
    return make_room(forecast, err);
}

void forecast_free(struct forecast *forecast)
{
    structures_free(&forecast->structures);
    budget_release(forecast->courses);
    budget_release(forecast->windows);
    budget_release(forecast->cells);
    budget_release(forecast->words);
    *forecast = (struct forecast){0};
}

static bool moves(const struct course *course)
{
    return course->axes[0].travel != 0 || course->axes[1].travel != 0;
}

/* The time that a structure takes to come round a torus to where it was. */
static int64_t lap(const struct course *course, const struct grid *grid)
{
    int64_t across = grid->width / greatest_common_divisor(grid->width, course->axes[0].travel);
    int64_t down = grid->height / greatest_common_divisor(grid->height, course->axes[1].travel);
    int64_t periods = least_common_multiple(across, down);
    return periods > GENERATION_MAX / course->period ? NEVER : periods * course->period;
}

static int64_t calm_period_on_grid(const struct forecast *forecast)
{
    int64_t period = least_common_multiple(forecast->period, CALM_PERIOD_MIN);
    for (size_t i = 0; i < forecast->structures.count; i++) {
        const struct course *course = &forecast->courses[i];
        if (moves(course) && !grid_is_plain_torus(&forecast->grid)) {
            return NEVER;
        }
        if (moves(course) && !forecast->one_velocity) {
            period = least_common_multiple(period, lap(course, &forecast->grid));
        }
    }
    return period;
}

static bool add_window(struct forecast *forecast, struct window window, struct error *err)
{
    struct window *windows =
        budget_grow(forecast->budget, forecast->windows, &forecast->window_capacity,
                    forecast->window_count + 1, sizeof *windows, err);
    if (windows != NULL) {
        forecast->windows = windows;
        windows[forecast->window_count++] =
            (struct window){forecast->generation + window.from, forecast->generation + window.to};
    }
    return windows != NULL;
}

/* Only a structure with a close companion adds its period to the calm one: a hundred oscillators
 * of a hundred periods need no time at all if they stand apart. */
static bool plot_one(struct forecast *forecast, const struct course *course, struct error *err)
{
    for (size_t i = 0; i < forecast->structures.count; i++) {
        const struct course *other = &forecast->courses[i];
        struct window window;
        if (other == course || !course_meeting(course, other, &window)) {
            continue;
        }
        if (course_same_velocity(course, other)) {
            forecast->calm_period = least_common_multiple(forecast->calm_period, course->period);
        } else if (moves(course) && (!moves(other) || course < other) &&
                   window.to >= -forecast->generation && !add_window(forecast, window, err)) {
            return false;
        }
    }
    return true;
}

static int compare_windows(const void *left, const void *right)
{
    const struct window *a = left;
    const struct window *b = right;
    return (a->from > b->from) - (a->from < b->from);
}

enum progress forecast_plot(struct forecast *forecast, const struct slice *slice, struct error *err)
{
    if (forecast->grid.topology != TOPOLOGY_UNBOUNDED) {
        forecast->calm_period = calm_period_on_grid(forecast);
        return PROGRESS_DONE;
    }
    while (forecast->plotted < forecast->structures.count) {
        const struct course *course = &forecast->courses[forecast->plotted++];
        if (!moves(course) && CALM_PERIOD_MIN % course->period == 0) {
            continue;
        }
        if (!plot_one(forecast, course, err)) {
            return PROGRESS_FAILED;
        }
        if (slice_over(slice)) {
            return PROGRESS_MORE;
        }
    }
    if (forecast->window_count > 0) {
        qsort(forecast->windows, forecast->window_count, sizeof(struct window), compare_windows);
    }
    return PROGRESS_DONE;
}

int64_t forecast_population(const struct forecast *forecast, int64_t generation)
{
    int64_t population = 0;
    for (size_t i = 0; i < forecast->structures.count; i++) {
        const struct structure *structure = &forecast->structures.items[i];
        const struct object *object = structure->object;
        int64_t phase = structure->phase + generation - forecast->generation;
        population +=
            object->phases[object->period == 1 ? 0 : floor_mod(phase, object->period)].population;
    }
    return population;
}

static bool is_alive_on_torus(struct board *board, struct box torus, struct point cell)
{
    uint64_t word = 0;
    struct bitmap one = {.x = torus.x + floor_mod(cell.x - torus.x, torus.width),
                         .y = torus.y + floor_mod(cell.y - torus.y, torus.height),
                         .width = 1,
                         .height = 1,
                         .stride = 1,
                         .words = &word};
    board_read(board, &one);
    return word != 0;
}

static bool is_present(const struct forecast *forecast, const struct structure *structure,
                       struct board *board)
{
    struct box box = structure_box(structure);
    struct box grid = grid_box(&forecast->grid);
    struct bitmap near = {box.x,          box.y, box.width, box.height, 0, words_across(box.width),
                          forecast->words};
    bool inside = box_contains(grid, box);
    if (inside) {
        board_read(board, &near);
    } else if (!grid_is_plain_torus(&forecast->grid)) {
        return false;
    }
    structure_cells(structure, forecast->cells);
    for (int64_t i = structure_population(structure); i-- > 0;) {
        struct point cell = forecast->cells[i];
        if (inside ? !bitmap_get(&near, cell.x - box.x, cell.y - box.y)
                   : !is_alive_on_torus(board, grid, cell)) {
            return false;
        }
    }
    return true;
}

static bool comes_true(const struct forecast *forecast, struct run *run)
{
    if (board_population(run->board) !=
        (cell_count)forecast_population(forecast, run->generation)) {
        return false;
    }
    for (size_t i = 0; i < forecast->structures.count; i++) {
        struct structure then =
            structure_after(&forecast->structures.items[i], run->generation - forecast->generation);
        if (!is_present(forecast, &then, run->board)) {
            return false;
        }
    }
    return true;
}

struct audit audit_of_future(const struct forecast *forecast)
{
    return (struct audit){.next = forecast->generation,
                          .until = NEVER,
                          .calm_left = forecast->calm_period + 1,
                          .last_fault = -1};
}

struct audit audit_of_past(const struct forecast *forecast, int64_t from)
{
    return (struct audit){.next = from, .until = forecast->generation, .last_fault = from - 1};
}

/* The first generation, from the audit's, that lies in a window. */
static int64_t next_contact(struct audit *audit, const struct forecast *forecast)
{
    for (; audit->window < forecast->window_count; audit->window++) {
        struct window window = forecast->windows[audit->window];
        if (window.to >= audit->next) {
            return MAX(window.from, audit->next);
        }
    }
    return NEVER;
}

/* Move on from a generation that agreed with the forecast. */
static void pass(struct audit *audit, const struct forecast *forecast)
{
    int64_t contact = next_contact(audit, forecast);
    if (audit->calm_left > 0) {
        audit->calm_left =
            contact == audit->next ? forecast->calm_period + 1 : audit->calm_left - 1;
    }
    audit->next = audit->calm_left > 0 ? audit->next + 1 : MAX(contact, audit->next + 1);
}

enum progress audit_work(struct audit *audit, const struct forecast *forecast, struct run *run,
                         const struct slice *slice, struct error *err)
{
    while (audit->next < audit->until) {
        /* A meeting that no board can reach cannot be shown to be harmless. */
        bool reachable = audit->next <= GENERATION_MAX / 2;
        enum progress progress = reachable ? run_to(run, audit->next, slice, err) : PROGRESS_DONE;
        if (progress != PROGRESS_DONE) {
            return progress;
        }
        if (reachable && comes_true(forecast, run)) {
            pass(audit, forecast);
        } else {
            audit->last_fault = audit->next++;
            if (audit->until == NEVER) {
                break;
            }
        }
        if (slice_over(slice) && audit->next < audit->until) {
            return PROGRESS_MORE;
        }
    }
    return PROGRESS_DONE;
}
