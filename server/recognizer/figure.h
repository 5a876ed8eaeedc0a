/* Cells in a frame of 128 by 128: the scratch paper on which the recognizer works.
 *
 * Only the rows from `top` to `bottom` hold anything. The others count as empty and are never
 * touched, so a figure costs what its cells span, and needs no clearing. Calls that take two
 * figures expect them to have the same frame, unless they say otherwise. */
#ifndef LIFED_RECOGNIZER_FIGURE_H
#define LIFED_RECOGNIZER_FIGURE_H

#include <stdbool.h>
#include <stdint.h>

#include "lifed/bitmap.h"
#include "lifed/geometry.h"
#include "lifed/structure.h"

enum { FIGURE_SIDE = 128 };

/* The lowest bit is leftmost. */
__extension__ typedef unsigned __int128 row_bits;

struct figure {
    int64_t x, y;    /* The frame's top-left on the board. */
    int top, bottom; /* The first row with cells, and one past the last. Equal if it is empty. */
    row_bits rows[FIGURE_SIDE];
};

static inline row_bits figure_row(const struct figure *figure, int row)
{
    return row >= figure->top && row < figure->bottom ? figure->rows[row] : 0;
}

/* The cells and those beside them. */
static inline row_bits row_spread(row_bits bits)
{
    return bits | bits << 1 | bits >> 1;
}

/* The cells of a row that are, or touch, a cell of the figure. */
static inline row_bits figure_halo(const struct figure *figure, int row)
{
    return row_spread(figure_row(figure, row - 1) | figure_row(figure, row) |
                      figure_row(figure, row + 1));
}

/* The leftmost and the rightmost cell of a row that has one. */
static inline int row_first(row_bits bits)
{
    return (uint64_t)bits != 0 ? __builtin_ctzll((uint64_t)bits)
                               : 64 + __builtin_ctzll((uint64_t)(bits >> 64));
}

static inline int row_last(row_bits bits)
{
    return bits >> 64 != 0 ? 127 - __builtin_clzll((uint64_t)(bits >> 64))
                           : 63 - __builtin_clzll((uint64_t)bits);
}

static inline bool figure_is_empty(const struct figure *figure)
{
    return figure->top == figure->bottom;
}

/* Make the figure empty, in the frame whose top-left is (x, y). */
static inline void figure_start(struct figure *figure, int64_t x, int64_t y)
{
    figure->x = x;
    figure->y = y;
    figure->top = 0;
    figure->bottom = 0;
}

/* Make the figure empty, in the frame that has `box` in its middle. */
void figure_start_around(struct figure *figure, struct box box);

struct box figure_frame(const struct figure *figure);

/* To write rows directly: open them, write, and trim. */
void figure_open(struct figure *figure, int top, int bottom);
void figure_trim(struct figure *figure);

/* The copy has the frame of `from`. */
void figure_copy(struct figure *to, const struct figure *from);

/* Cells are named by their place on the board. */
bool figure_has(const struct figure *figure, int64_t x, int64_t y);
/* Cells outside the frame are dropped. */
void figure_draw(struct figure *figure, const struct structure *structure);

/* Start the figure around a structure, and draw it. */
void figure_of_structure(struct figure *figure, const struct structure *structure);

/* Likewise for a bitmap. False if its cells span more than OBJECT_SIDE_MAX. */
bool figure_of_bitmap(struct figure *figure, const struct bitmap *bitmap);

void figure_add(struct figure *figure, const struct figure *other);
void figure_remove(struct figure *figure, const struct figure *other);
bool figure_contains(const struct figure *whole, const struct figure *part);

/* Whether the bounds are no wider and no taller than `room`, wherever the two lie. */
static inline bool bounds_fit(struct box bounds, struct box room)
{
    return bounds.width <= room.width && bounds.height <= room.height;
}

/* All zero if the figure is empty. */
struct box figure_bounds(const struct figure *figure);
int64_t figure_population(const struct figure *figure);

/* The first cell in reading order of a figure that is not empty. */
struct point figure_first(const struct figure *figure);

/* Move the frame to (x, y), while the cells stay where they are on the board. */
void figure_reframe(struct figure *figure, int64_t x, int64_t y);

/* Swap x and y, of the cells and of the frame. */
void figure_transpose(struct figure *to, const struct figure *from);

/* Move the frame, if need be, so that it has room all round the cells, whose bounds are given.
 * False if they span more than OBJECT_SIDE_MAX. */
bool figure_make_room(struct figure *figure, struct box bounds);

/* These two ignore where the cells are, and take any frames. */
uint64_t figure_hash(const struct figure *figure, struct box bounds);
bool figure_same_shape(const struct figure *a, const struct figure *b);

/* An island is a set of cells joined by sides and corners. Grow `part` into the islands of
 * `whole` that it touches. */
void figure_flood(struct figure *part, const struct figure *whole);

/* Make `island` the island of `whole` that has this cell. */
void figure_island(struct figure *island, const struct figure *whole, struct point cell);

/* Make `near` the cells of `whole` that are, or touch, a cell of `part`. */
void figure_near(struct figure *near, const struct figure *part, const struct figure *whole);

#endif
