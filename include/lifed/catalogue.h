/* The named objects of B3/S23. Immutable once made, and shared by every thread. */
#ifndef LIFED_CATALOGUE_H
#define LIFED_CATALOGUE_H

#include <stddef.h>

#include "lifed/error.h"

struct catalogue;

/* The built-in catalogue, plus the rows of an operator's file if `extra` is not NULL.
 * Errors: ERR_BAD_PATTERN, with the line. */
struct catalogue *catalogue_new(const char *extra, size_t extra_length, struct error *err);

/* NULL is allowed. */
void catalogue_free(struct catalogue *catalogue);

#endif
