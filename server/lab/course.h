/* Where a structure goes if nothing disturbs it: a box that holds every phase and slides at the
 * structure's mean velocity. */
#ifndef LIFED_LAB_COURSE_H
#define LIFED_LAB_COURSE_H

#include <stdbool.h>
#include <stdint.h>

#include "lifed/structure.h"

/* Later than any generation. */
#define NEVER INT64_MAX

struct course {
    int64_t period;
    struct course_axis {
        int64_t origin, travel;
        double low, high; /* The box at time 0, from the origin. */
    } axes[2];
};

/* Generations, both ends included. */
struct window {
    int64_t from, to;
};

struct course course_of(const struct structure *structure);

bool course_same_velocity(const struct course *a, const struct course *b);

/* Whether the two are ever close enough for one cell to have a neighbour in each. If so, they are
 * not outside `window`, which counts from their time 0 and is cut off at ±2 GENERATION_MAX. */
bool course_meeting(const struct course *a, const struct course *b, struct window *window);

int64_t greatest_common_divisor(int64_t a, int64_t b);

/* Of two positive numbers. NEVER if it is past GENERATION_MAX, or if either is. */
int64_t least_common_multiple(int64_t a, int64_t b);

#endif
