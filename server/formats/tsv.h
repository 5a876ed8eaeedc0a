/* Tables of tab-separated text, and the built-in ones of patterns/. */
#ifndef LIFED_FORMATS_TSV_H
#define LIFED_FORMATS_TSV_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "base/span.h"

/* Start from `{.rest = text}`. It borrows the text. */
struct tsv {
    struct span rest;
    int64_t line; /* Of the row last read, from 1. */
};

/* A file of patterns/, such as "objects.tsv", past its row of headings. The text is static. */
struct tsv tsv_builtin(const char *name);

/* Read the first `count` fields of the next row, trimmed; those that it lacks are empty. Blank
 * lines, lines that start with `#` and a byte-order mark are skipped. False at the end. */
bool tsv_next(struct tsv *table, struct span *fields, size_t count);

#endif
