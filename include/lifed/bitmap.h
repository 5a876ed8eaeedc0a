/* Cells as bits, the lowest bit of a word leftmost. */
#ifndef LIFED_BITMAP_H
#define LIFED_BITMAP_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "lifed/budget.h"
#include "lifed/error.h"
#include "lifed/geometry.h"

/* A rectangle of a board. Bit (column, row) stands for the 2^zoom by 2^zoom cells whose top-left
 * is (x + column * 2^zoom, y + row * 2^zoom), and is set if any of them is alive. `x` and `y` are
 * multiples of 2^zoom. The bits of a row past `width` are zero. */
struct bitmap {
    int64_t x, y;
    int64_t width, height; /* In bits. */
    unsigned zoom;
    size_t stride; /* Words in a row. */
    uint64_t *words;
};

/* Make the smallest empty bitmap that covers `box` at this zoom. */
bool bitmap_init(struct bitmap *bitmap, struct box box, unsigned zoom, struct budget *budget,
                 struct error *err);

/* A bitmap that is all zero may be freed too. */
void bitmap_free(struct bitmap *bitmap);

/* The cells that the bitmap covers. */
struct box bitmap_box(const struct bitmap *bitmap);

/* The bits that are set. */
int64_t bitmap_population(const struct bitmap *bitmap);

static inline uint64_t *bitmap_row(const struct bitmap *bitmap, int64_t row)
{
    return bitmap->words + (size_t)row * bitmap->stride;
}

static inline bool bitmap_get(const struct bitmap *bitmap, int64_t column, int64_t row)
{
    return bitmap_row(bitmap, row)[column / 64] >> column % 64 & 1;
}

static inline void bitmap_set(struct bitmap *bitmap, int64_t column, int64_t row)
{
    bitmap_row(bitmap, row)[column / 64] |= UINT64_C(1) << column % 64;
}

enum { BLOCK_SIDE = 64 };

/* The unit in which sparse cells are walked. `x` and `y` are multiples of BLOCK_SIDE. */
struct block {
    int64_t x, y;
    uint64_t rows[BLOCK_SIDE];
};

/* Return false, with `err` filled, to fail the walk. The block is valid during the call. */
typedef bool block_visitor(void *context, const struct block *block, struct error *err);

#endif
