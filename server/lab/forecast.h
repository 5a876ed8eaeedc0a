/* The claim that a board's structures are all that it holds, and go their ways undisturbed; and
 * the means to prove it.
 *
 * Structures of different velocities can affect each other only in a few windows of time, which
 * their courses give. Outside those, each group of one velocity evolves alone, and is periodic if
 * it keeps to the forecast for one whole period. So the board is compared with the forecast, cell
 * for cell, through one such calm period and through every window, and may jump over the rest. On
 * a torus ships come round again, so the calm period lasts until all have, and there are no
 * windows. */
#ifndef LIFED_LAB_FORECAST_H
#define LIFED_LAB_FORECAST_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "lab/course.h"
#include "lab/run.h"
#include "lifed/structure.h"

struct forecast {
    struct budget *budget;
    struct grid grid;
    int64_t generation; /* That of the structures, which is their courses' time 0. */
    struct structures structures;
    struct course *courses;
    int64_t period;    /* The least that all share, or NEVER. */
    bool one_velocity; /* Of all structures. */

    /* These are ready once forecast_plot() is done. */
    int64_t calm_period;    /* NEVER if there can be no proof. */
    struct window *windows; /* In generations, by their starts. */
    size_t window_count, window_capacity;
    size_t plotted;

    /* Room to compare one structure. */
    struct point *cells;
    uint64_t *words;
};

/* It takes over the structures, whether or not it succeeds. None is a gun. */
bool forecast_init(struct forecast *forecast, struct structures *structures, int64_t generation,
                   const struct grid *grid, struct budget *budget, struct error *err);

/* One that is all zero, or whose making failed, may be freed too. */
void forecast_free(struct forecast *forecast);

enum progress forecast_plot(struct forecast *forecast, const struct slice *slice,
                            struct error *err);

int64_t forecast_population(const struct forecast *forecast, int64_t generation);

/* Follows a run, comparing it with the forecast wherever they could part. */
struct audit {
    int64_t next;       /* The generation to compare next. */
    int64_t until;      /* Nothing need be compared past this. */
    int64_t calm_left;  /* The generations of a calm period that have yet to be compared. */
    int64_t last_fault; /* The last generation that differed, or -1. */
    size_t window;
};

/* To prove the forecast from its own generation on. The audit ends at the first fault. */
struct audit audit_of_future(const struct forecast *forecast);

/* To find the last fault, from `from` up to the generation of a forecast that has been proved. */
struct audit audit_of_past(const struct forecast *forecast, int64_t from);

/* The run is not past `audit->next`. */
enum progress audit_work(struct audit *audit, const struct forecast *forecast, struct run *run,
                         const struct slice *slice, struct error *err);

#endif
