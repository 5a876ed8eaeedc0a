/* Which cells a picture shows, and how large. */
#ifndef LIFED_RENDER_FRAMING_H
#define LIFED_RENDER_FRAMING_H

#include <stdbool.h>
#include <stdint.h>

#include "lifed/grid.h"
#include "lifed/picture.h"

struct picture_plan {
    struct box box;  /* The cells to read and label. */
    unsigned zoom;   /* Of the bitmap to read them into. */
    int32_t cell_px; /* The side of one of its bits. */
};

/* Choose how to show `*box`; or, if that is NULL, a board with these `bounds` (which may be empty)
 * on this grid. Errors: as picture_of_board(). */
bool framing_plan(const struct box *box, struct box bounds, const struct grid *grid,
                  const struct picture_style *style, struct picture_plan *plan, struct error *err);

/* Errors: ERR_INVALID (the box is empty). */
bool framing_check_box(struct box box, struct error *err);

/* Live cells within `bounds` with a margin, or the whole of a grid that is not much larger. */
struct box framing_box(struct box bounds, const struct grid *grid, int64_t least_margin);

/* The closest look at `box` that fits the room. Both sides are at least 2. */
struct picture_plan framing_fit(struct box box, int64_t width_px, int64_t height_px,
                                int64_t cell_max_px);

/* Whether a picture of this style has names and a legend. */
bool framing_is_lettered(const struct picture_style *style);

#endif
