/* Pattern files and spellings of rules for tests. What cannot be read fails the test. */
#ifndef LIFED_SUPPORT_PATTERNS_H
#define LIFED_SUPPORT_PATTERNS_H

#include <stdint.h>

#include "lifed/buffer.h"
#include "lifed/pattern.h"

/* The caller frees each of these results. */
struct pattern pattern_of(const char *text);
struct buffer file_contents(const char *path);

/* The cells in reading order as `x,y x,y`, counted from `origin`. */
struct buffer cells_listed(const struct cells *cells, struct point origin);

/* Write a rule in one of the notations, without B0, on one of the grids or on none. */
void random_rule_spelling(uint64_t *seed, struct buffer *out);

#endif
