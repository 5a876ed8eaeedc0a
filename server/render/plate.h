/* A bitmap in colour: an ink for each of its bits. */
#ifndef LIFED_RENDER_PLATE_H
#define LIFED_RENDER_PLATE_H

#include <stdbool.h>
#include <stdint.h>

#include "lifed/bitmap.h"
#include "lifed/grid.h"
#include "lifed/structure.h"
#include "render/canvas.h"

/* Smaller cells get no lines between them. */
enum { GRID_CELL_MIN_PX = 5 };

struct plate {
    struct box box; /* The cells that it covers. */
    unsigned zoom;
    int64_t columns, rows;
    uint8_t *inks; /* Row by row. */
};

/* The bits that `length` cells from `start` take at this zoom. */
int64_t bits_across(int64_t start, int64_t length, unsigned zoom);

/* The least zoom at which the box takes at most so many bits each way. Both are at least 2. */
unsigned zoom_to_fit(struct box box, int64_t columns, int64_t rows);

typedef void labelled_bit_visitor(void *context, struct point bit, const struct object *object);

/* Visit the place in the bitmap of each cell of each structure, across the seams of a torus. */
bool each_labelled_bit(const struct bitmap *bitmap, const struct structures *structures,
                       const struct grid *grid, labelled_bit_visitor *visit, void *context,
                       struct budget *budget, struct error *err);

bool plate_init(struct plate *plate, const struct bitmap *bitmap,
                const struct structures *structures, const struct grid *grid, struct budget *budget,
                struct error *err);

/* A plate that is all zero may be freed too. */
void plate_free(struct plate *plate);

/* Where the plate lies when its top-left is at `corner`. */
struct box plate_area(const struct plate *plate, struct point corner, int64_t cell_px);

/* Draw `count` rows from `first`, or as many as there are. */
void plate_draw_rows(const struct plate *plate, struct canvas *canvas, struct point corner,
                     int64_t cell_px, int64_t first, int64_t count);

/* Draw over the rows the lines between cells, if they are large enough, and an outline. */
void plate_draw_lines(const struct plate *plate, struct canvas *canvas, struct point corner,
                      int64_t cell_px);

#endif
