/* Eight rows of eight cells in one word, the top row lowest. Nearly everything on a board fits. */
#ifndef LIFED_RECOGNIZER_PATCH_H
#define LIFED_RECOGNIZER_PATCH_H

#include <stdint.h>
#include <string.h>

#include "base/macros.h"
#include "recognizer/figure.h"

enum { PATCH_SIDE = 8 };

#define PATCH_LEFT_COLUMN UINT64_C(0x0101010101010101)
#define PATCH_RIGHT_COLUMN (PATCH_LEFT_COLUMN << 7)

/* Eight cells of a row. Two bytes are quicker to load than a row is to shift. */
static inline uint64_t row_octet(const row_bits *row, unsigned column)
{
    uint16_t pair = 0;
    size_t first = MIN(column / 8, sizeof *row - sizeof pair);
    size_t at = __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? sizeof *row - sizeof pair - first : first;
    memcpy(&pair, (const uint8_t *)row + at, sizeof pair);
    return (uint8_t)(pair >> (column - 8 * first));
}

/* The patch whose top-left is at this column and row. Its columns all lie in the frame. */
static inline uint64_t patch_at(const struct figure *figure, int column, int row)
{
    uint64_t patch = 0;
    if (row >= figure->top && row + PATCH_SIDE <= figure->bottom) {
#pragma GCC unroll 8
        for (int i = 0; i < PATCH_SIDE; i++) {
            patch |= row_octet(&figure->rows[row + i], (unsigned)column) << i * PATCH_SIDE;
        }
        return patch;
    }
    for (int at = MAX(row, figure->top); at < MIN(row + PATCH_SIDE, figure->bottom); at++) {
        patch |= row_octet(&figure->rows[at], (unsigned)column) << (at - row) * PATCH_SIDE;
    }
    return patch;
}

static inline uint64_t patch_spread_across(uint64_t patch)
{
    return patch | (patch & ~PATCH_RIGHT_COLUMN) << 1 | (patch & ~PATCH_LEFT_COLUMN) >> 1;
}

static inline uint64_t patch_spread_down(uint64_t patch)
{
    return patch | patch << PATCH_SIDE | patch >> PATCH_SIDE;
}

/* The cells and those that touch them. */
static inline uint64_t patch_halo(uint64_t patch)
{
    return patch_spread_down(patch_spread_across(patch));
}

/* With left and right exchanged. */
static inline uint64_t patch_mirrored(uint64_t patch)
{
    patch = (patch & 0x55 * PATCH_LEFT_COLUMN) << 1 | (patch >> 1 & 0x55 * PATCH_LEFT_COLUMN);
    patch = (patch & 0x33 * PATCH_LEFT_COLUMN) << 2 | (patch >> 2 & 0x33 * PATCH_LEFT_COLUMN);
    return (patch & 0x0F * PATCH_LEFT_COLUMN) << 4 | (patch >> 4 & 0x0F * PATCH_LEFT_COLUMN);
}

/* The three by three cells about a bit that is not on the patch's edge, as law.h numbers them. */
static inline unsigned patch_square(uint64_t patch, int bit)
{
    uint64_t corner = patch >> (bit - PATCH_SIDE - 1);
    return (unsigned)((corner & 7) | (corner >> 8 & 7) << 3 | (corner >> 16 & 7) << 6);
}

#endif
