/* Equality of sets of cells, however large and however their trees are aligned. */
#ifndef LIFED_SUPPORT_SAME_CELLS_H
#define LIFED_SUPPORT_SAME_CELLS_H

#include <stdbool.h>

#include "lifed/cells.h"

/* It allocates, so call it while no fault is armed. */
bool same_cells(const struct cells *a, const struct cells *b);

#endif
