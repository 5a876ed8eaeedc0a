/* What one isolated set of cells is. For a whole board, see tracker.h. */
#ifndef LIFED_IDENTIFY_H
#define LIFED_IDENTIFY_H

#include <stdbool.h>
#include <stdint.h>

#include "lifed/bitmap.h"
#include "lifed/budget.h"
#include "lifed/catalogue.h"
#include "lifed/error.h"
#include "lifed/rule.h"
#include "lifed/structure.h"

/* No phase of an object that the recognizer knows or finds is wider or taller. */
enum { OBJECT_SIDE_MAX = 120 };

/* Run the cells (zoom 0) alone on the unbounded plane, whatever the rule's grid, until they come
 * back. They are not split: a bi-block is one object here. `catalogue` may be NULL.
 *
 * `found` gets the object in the cells' own phase, orientation and place, and the caller owns a
 * reference to it. The object is NULL if the cells are empty, grow past OBJECT_SIDE_MAX or do not
 * come back within `period_max` generations. */
bool identify(const struct catalogue *catalogue, const struct rule *rule,
              const struct bitmap *cells, int32_t period_max, struct budget *budget,
              struct structure *found, struct error *err);

#endif
