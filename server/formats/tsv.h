/* Tables of text with tabs or another separator, and the built-in ones of patterns/. */
#ifndef LIFED_FORMATS_TSV_H
#define LIFED_FORMATS_TSV_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "base/span.h"

/* Start from `{.rest = text}`. It borrows the text, whose lines end with LF. */
struct tsv {
    struct span rest;
    char separator; /* 0 for a tab. */
    int64_t line;   /* On which the row last read starts, from 1. */
    int64_t lines_read;
};

/* A file of patterns/, such as "objects.tsv", past its row of headings. The text is static. */
struct tsv tsv_builtin(const char *name);

/* Read the first `count` fields of the next row, trimmed; those that it lacks are empty. A field in
 * quotes loses them, and may hold separators and line ends. Rows of nothing but separators and
 * lines that start with `#` are skipped. False at the end. */
bool tsv_next(struct tsv *table, struct span *fields, size_t count);

/* Copy up to `size` bytes of a field, with its doubled quotes made single and with no terminator.
 * Return their number. */
size_t tsv_copy_field(char *to, size_t size, struct span field);

#endif
