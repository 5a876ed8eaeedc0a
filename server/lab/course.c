#include "lab/course.h"

#include <math.h>
#include <stdlib.h>

/* Cells this far apart share a neighbour. The fraction covers rounding. */
#define REACH 2.01
/* Far more than a double's relative error over the few operations below. */
#define SLACK 1e-14
#define TIME_MAX (2.0 * (double)GENERATION_MAX)

static void widen(struct course_axis *axis, int64_t start, int64_t length, double share_of_period)
{
    double low = (double)(start - axis->origin) - (double)axis->travel * share_of_period;
    axis->low = fmin(axis->low, low);
    axis->high = fmax(axis->high, low + (double)(length - 1));
}

struct course course_of(const struct structure *structure)
{
    struct point travel = structure_travel(structure);
    struct course course = {structure->object->period,
                            {{structure->x, travel.x, 0, 0}, {structure->y, travel.y, 0, 0}}};
    for (int64_t time = 0; time < course.period; time++) {
        struct structure later = structure_after(structure, time);
        struct box box = structure_box(&later);
        widen(&course.axes[0], box.x, box.width, (double)time / (double)course.period);
        widen(&course.axes[1], box.y, box.height, (double)time / (double)course.period);
    }
    return course;
}

/* How far b gains on a in the product of their periods. */
static int64_t gain(const struct course *a, const struct course *b, int axis)
{
    return b->axes[axis].travel * a->period - a->axes[axis].travel * b->period;
}

bool course_same_velocity(const struct course *a, const struct course *b)
{
    return gain(a, b, 0) == 0 && gain(a, b, 1) == 0;
}

bool course_meeting(const struct course *a, const struct course *b, struct window *window)
{
    double from = -INFINITY;
    double to = INFINITY;
    for (int axis = 0; axis < 2; axis++) {
        /* They are close on this axis while b's gain is from `least` to `most`. */
        double apart = (double)(a->axes[axis].origin - b->axes[axis].origin);
        double reach = REACH + fabs(apart) * SLACK;
        double least = apart + a->axes[axis].low - b->axes[axis].high - reach;
        double most = apart + a->axes[axis].high - b->axes[axis].low + reach;
        if (gain(a, b, axis) != 0) {
            double pace = (double)(a->period * b->period) / (double)gain(a, b, axis);
            from = fmax(from, (pace > 0 ? least : most) * pace);
            to = fmin(to, (pace > 0 ? most : least) * pace);
        } else if (least > 0 || most < 0) {
            return false;
        }
    }
    *window = (struct window){(int64_t)fmax(fmin(ceil(from), TIME_MAX), -TIME_MAX),
                              (int64_t)fmax(fmin(floor(to), TIME_MAX), -TIME_MAX)};
    return ceil(from) <= floor(to);
}

int64_t greatest_common_divisor(int64_t a, int64_t b)
{
    while (b != 0) {
        int64_t rest = a % b;
        a = b;
        b = rest;
    }
    return llabs(a);
}

int64_t least_common_multiple(int64_t a, int64_t b)
{
    if (a > GENERATION_MAX || b > GENERATION_MAX) {
        return NEVER;
    }
    int64_t factor = a / greatest_common_divisor(a, b);
    return factor > GENERATION_MAX / b ? NEVER : factor * b;
}
