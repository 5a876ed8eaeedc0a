#include "recognizer/doubt.h"

#include <math.h>

#include "base/macros.h"

enum {
    GLIDER_SIDE = 4,
    SWELL_MAX = 6,
    SHIP_PERIOD = 4,
    COURSE_CELLS = 64,
    COURSE_GENERATIONS = 256,
    LOOK_WORK = 30,
};

/* Whether the structure, whose cells these are, forms a bond within its period. */
static bool is_disturbed(struct trials *trials, struct figure *cells, int32_t period)
{
    const struct law *law = &trials->identifier->law;
    struct figure whole;
    struct figure others;
    figure_start(&whole, cells->x, cells->y);
    sheet_read(trials->sheet, box_grown(figure_bounds(cells), BOND_REACH + 2 * (period - 1)),
               &whole);
    for (int32_t generation = 1; generation < period; generation++) {
        trials->work += law_step(law, cells, cells) + law_step(law, &whole, &whole) + LOOK_WORK;
        if (law_bonds(law, cells, &whole, &others) != BOND_NONE) {
            return true;
        }
    }
    return false;
}

/* How far an object's cells may get from where they are now, its travel apart. Of two neighbours,
 * the one that swells more looks far enough for both. */
static int64_t swell_of(const struct object *object)
{
    return species_of(object)->side <= GLIDER_SIDE ? 1 : MIN(object->period - 1, SWELL_MAX);
}

bool doubt_neighbours(struct trials *trials, const struct structure *structure)
{
    int32_t period = structure->object->period;
    struct figure cells;
    struct figure near;
    figure_of_structure(&cells, structure);
    figure_start(&near, cells.x, cells.y);
    sheet_read(trials->sheet,
               box_grown(structure_envelope(structure), BOND_REACH + swell_of(structure->object)),
               &near);
    trials->work += LOOK_WORK;
    if (figure_contains(&cells, &near)) {
        return false;
    }
    /* Oscillators of different periods may first meet after both have passed. */
    int32_t telling_period = structure->object->kind == KIND_SPACESHIP ? SHIP_PERIOD : 2;
    return period > telling_period || is_disturbed(trials, &cells, period);
}

struct velocity {
    double x, y;
};

static struct velocity velocity_of(const struct structure *structure)
{
    struct point travel = structure_travel(structure);
    double period = structure->object->period;
    return (struct velocity){(double)travel.x / period, (double)travel.y / period};
}

static bool keeps_pace(struct velocity ours, const struct structure *other)
{
    struct velocity theirs = velocity_of(other);
    return ours.x == theirs.x && ours.y == theirs.y;
}

bool doubt_all_abreast(struct trials *trials, const struct tile *tile, const struct structure *ship)
{
    struct box box = {tile->at.x, tile->at.y, TILE_SIDE, TILE_SIDE};
    struct tile_walk walk = tile_walk_start(trials->sheet, box_grown(box, COURSE_CELLS));
    struct velocity ours = velocity_of(ship);
    trials->work += LOOK_WORK;
    for (const struct tile *near; (near = tile_walk_next(&walk)) != NULL;) {
        const struct layer *layer = sheet_layer(trials->sheet, near);
        for (size_t i = 0; i < layer->count; i++) {
            struct structure other = match_structure(&layer->matches[i], near->at);
            if ((ORIGINS_SURE & ORIGIN_BIT(layer->matches[i].origin)) &&
                !keeps_pace(ours, &other)) {
                return false;
            }
        }
    }
    return true;
}

/* Narrow `times` to those at which a gap along one axis, closing at `speed`, lies between `from`
 * and `to`. */
static void narrow(double times[2], int64_t from, int64_t to, double speed)
{
    if (speed != 0) {
        times[0] = fmax(times[0], (double)(speed > 0 ? from : to) / speed);
        times[1] = fmin(times[1], (double)(speed > 0 ? to : from) / speed);
    } else if (from > 0 || to < 0) {
        times[1] = -1;
    }
}

/* The bounds within which a structure stays, about a point that moves evenly with it. */
static struct box swept_box(const struct structure *structure)
{
    return box_grown(structure_envelope(structure), 1);
}

bool doubt_course(struct trials *trials, const struct structure *ship)
{
    struct velocity ours = velocity_of(ship);
    struct box a = swept_box(ship);
    double horizon = fmin(COURSE_GENERATIONS, COURSE_CELLS / fmax(fabs(ours.x), fabs(ours.y)));
    struct match_walk walk =
        match_walk_start(trials->sheet, box_grown(a, COURSE_CELLS), ORIGINS_SURE);
    struct structure other;
    while (match_walk_next(&walk, &other) != NULL) {
        if (keeps_pace(ours, &other)) {
            continue;
        }
        struct velocity theirs = velocity_of(&other);
        struct box b = swept_box(&other);
        double times[2] = {0, horizon};
        narrow(times, b.x - a.x - a.width, b.x + b.width - a.x, ours.x - theirs.x);
        narrow(times, b.y - a.y - a.height, b.y + b.height - a.y, ours.y - theirs.y);
        trials->work++;
        if (times[0] <= times[1]) {
            return true;
        }
    }
    return false;
}
