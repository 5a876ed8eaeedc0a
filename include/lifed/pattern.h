/* Pattern files, read and written. Every call is thread-safe. docs/formats.md describes them. */
#ifndef LIFED_PATTERN_H
#define LIFED_PATTERN_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "lifed/budget.h"
#include "lifed/buffer.h"
#include "lifed/cells.h"
#include "lifed/error.h"
#include "lifed/grid.h"
#include "lifed/rule.h"

enum pattern_format {
    FORMAT_RLE,
    FORMAT_PLAINTEXT,
    FORMAT_LIFE106,
    FORMAT_MACROCELL,
    FORMAT_JSON,
    /* These are read, never written. */
    FORMAT_LIFE105,
    FORMAT_APGCODE,
};

enum { PATTERN_NAME_SIZE = 128 };

/* What a file holds. */
struct pattern {
    struct cells *cells; /* If there is no position, the file's top-left is (0, 0). */
    bool has_position;
    bool has_rule;    /* The file states a rule, or the options override it. */
    struct rule rule; /* Otherwise B3/S23. */
    /* The size that is centred on a bounded grid: the header's, or else that of the rows. */
    int64_t width, height;
    int64_t generation;
    char name[PATTERN_NAME_SIZE]; /* Valid UTF-8 without control characters. May be empty. */
    enum pattern_format format;
};

/* All zero is allowed: no limits, the file's own rule, no warnings. */
struct pattern_options {
    struct budget *budget;
    size_t max_unzipped_bytes;
    const struct rule *rule; /* Replaces the file's rule, which then need not be a known one. */
    struct warnings *warnings;
};

/* Read a file in any format, gzipped or not. The caller releases it with pattern_free().
 * Errors, with a line and column where there is one: ERR_BAD_PATTERN, ERR_BAD_RULE,
 * ERR_UNSUPPORTED_RULE, ERR_BAD_GENERATION, ERR_COORDINATE_LIMIT,
 * ERR_BODY_TOO_LARGE (past `max_unzipped_bytes`). */
bool pattern_read(const void *bytes, size_t length, const struct pattern_options *options,
                  struct pattern *pattern, struct error *err);

/* Drop the pattern's reference to its cells. A pattern that is all zero may be freed too. */
void pattern_free(struct pattern *pattern);

/* The pattern's cells where a load puts them on this grid: at their position if they have one,
 * else centred on a bounded grid and at (0, 0) on the plane. The caller owns one reference.
 * Errors: ERR_OUTSIDE_GRID. */
struct cells *pattern_settle(const struct pattern *pattern, const struct grid *grid,
                             struct budget *budget, struct error *err);

/* The format that is written under this name: "rle", "cells", "life106", "mc" or "json". */
bool pattern_format_named(const char *name, enum pattern_format *format);

/* Append a file to `out`, working in its budget. Only `cells`, `has_position`, `rule`,
 * `generation` and `name` are looked at; RLE has a `#CXRLE` line if there is a position.
 * Errors: ERR_TOO_LARGE (too many cells to list; found out quickly). */
bool pattern_write(const struct pattern *pattern, enum pattern_format format, struct buffer *out,
                   struct error *err);

#endif
