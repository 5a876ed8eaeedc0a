/* apgcodes: the names, such as xq4_153, by which Catagolue and LifeWiki know objects.
 *
 * After the prefix comes the body: the cells in strips of five rows, one base-32 digit for each
 * column with the top cell as its lowest bit. `z` starts the next strip; `w` and `x` are 2 and 3
 * empty columns, `y0` to `yz` are 4 to 39. Empty columns at the end of a strip are dropped. */
#ifndef LIFED_APGCODE_H
#define LIFED_APGCODE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "lifed/bitmap.h"
#include "lifed/budget.h"
#include "lifed/buffer.h"
#include "lifed/error.h"

/* Whether the text starts as an apgcode does: xs, xp or xq, a number and an underscore. */
bool apgcode_has_prefix(const char *text, size_t length);

/* Make a bitmap of the code's cells: their bounding box, with its top-left at (0, 0). The caller
 * frees it. Errors: ERR_BAD_PATTERN, with the column. */
bool apgcode_decode(const char *text, size_t length, struct bitmap *bitmap, struct budget *budget,
                    struct error *err);

/* Append the body for a bitmap turned to `orientation`. The bitmap is its cells' bounding box. */
void apgcode_encode(const struct bitmap *bitmap, unsigned orientation, struct buffer *out);

/* Finds an object's canonical code: the shortest body, then the first in ASCII order, over all its
 * phases and orientations. Start from `{0}` or `{.budget = budget}`, and add each phase. */
struct apgcode_choice {
    struct budget *budget;
    int64_t phase_count;
    /* The best so far: which of the phases added, how it was turned, and its number of cells. */
    int64_t phase;
    unsigned orientation;
    int64_t population;
    struct buffer body, trial;
};

/* Consider one more phase, whose bitmap is its bounding box. After a failure the choice can only
 * be freed. */
bool apgcode_choice_add(struct apgcode_choice *choice, const struct bitmap *phase,
                        struct error *err);

/* Append the whole code. The period is the number of phases that were added. */
void apgcode_choice_write(const struct apgcode_choice *choice, bool moves, struct buffer *out);

void apgcode_choice_free(struct apgcode_choice *choice);

#endif
