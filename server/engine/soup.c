/* A density is a binary fraction, and each of its digits takes one random word: from the last
 * digit to the first, a 1 ORs the word in and a 0 ANDs it, which turns a probability p into
 * (1 + p) / 2 or p / 2. Zeros after the last 1 take no word, so a half takes exactly one. */
#include "lifed/soup.h"

#include "base/random.h"

enum { DENSITY_DIGITS = 16, CERTAIN = 1 << DENSITY_DIGITS };

static uint64_t next_word(uint64_t *state, unsigned chance)
{
    if (chance == CERTAIN) {
        return UINT64_MAX;
    }
    uint64_t word = 0;
    for (int digit = __builtin_ctz(chance); digit < DENSITY_DIGITS; digit++) {
        word = chance >> digit & 1 ? word | random_next(state) : word & random_next(state);
    }
    return word;
}

static void fill(struct bitmap *bitmap, unsigned chance, uint64_t seed)
{
    uint64_t last_word_mask = UINT64_MAX >> (-bitmap->width & 63);
    for (int64_t y = 0; y < bitmap->height; y++) {
        uint64_t *row = bitmap_row(bitmap, y);
        for (size_t i = 0; i < bitmap->stride; i++) {
            row[i] = next_word(&seed, chance);
        }
        row[bitmap->stride - 1] &= last_word_mask;
    }
}

struct cells *soup_cells(struct box box, double density, uint64_t seed, struct budget *budget,
                         struct error *err)
{
    if (!(density >= 0 && density <= 1)) {
        error_set(err, ERR_INVALID, "density must be from 0 to 1, got %g", density);
        return NULL;
    }
    if (!box_contains(BOX_EVERYWHERE, box)) {
        error_set(err, ERR_COORDINATE_LIMIT, "the soup reaches past coordinates of 2^53 - 1");
        return NULL;
    }
    unsigned chance = (unsigned)(density * 2 * CERTAIN + 1) / 2;
    if (chance == 0 || box_is_empty(box)) {
        return cells_from_points(NULL, 0, budget, err);
    }
    struct bitmap bitmap;
    if (!bitmap_init(&bitmap, box, 0, budget, err)) {
        return NULL;
    }
    fill(&bitmap, chance, seed);
    struct cells *cells = cells_from_bitmap(&bitmap, budget, err);
    bitmap_free(&bitmap);
    return cells;
}
