/* Random cells from a seed. */
#ifndef LIFED_SOUP_H
#define LIFED_SOUP_H

#include <stdint.h>

#include "lifed/budget.h"
#include "lifed/cells.h"
#include "lifed/error.h"
#include "lifed/geometry.h"

/* Fill `box` with cells, each alive with probability `density`, rounded to a multiple of 2^-16.
 *
 * Journals store seeds, so the result never changes: it depends on the box's size, the density
 * and the seed alone. At density 0.5 each row takes the next words of splitmix64, one for 64
 * cells, the lowest bit leftmost. A box that cannot fit the budget is refused at once.
 * Errors: ERR_INVALID (a density outside 0 to 1), ERR_COORDINATE_LIMIT. */
struct cells *soup_cells(struct box box, double density, uint64_t seed, struct budget *budget,
                         struct error *err);

#endif
