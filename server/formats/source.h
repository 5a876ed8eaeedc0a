/* The front of every reader: from the bytes that arrived to the text of a pattern file. */
#ifndef LIFED_FORMATS_SOURCE_H
#define LIFED_FORMATS_SOURCE_H

#include <stdbool.h>
#include <stddef.h>

#include "base/span.h"
#include "lifed/buffer.h"

/* How much of a line is looked at to tell what it is, so that a long one costs nothing. */
enum { LINE_SAMPLE = 400 };

bool gzip_is_zipped(struct span bytes);

/* Fill the empty buffer `out` with what the bytes unzip to. A `limit` of 0 is none.
 * Errors: ERR_BAD_PATTERN, ERR_BODY_TOO_LARGE. */
bool gzip_unzip(struct span bytes, size_t limit, struct buffer *out, struct error *err);

/* Fill the empty buffer `text` with the file unzipped, in UTF-8 or the 8-bit encoding that it came
 * in, with every line ended by LF and with plain spaces. The caller frees it, even on failure.
 * Errors: as gzip_unzip(). */
bool source_decode(struct span bytes, size_t unzipped_limit, struct buffer *text,
                   struct error *err);

/* Copy a line of a decoded text as clean UTF-8, cut to fit `size` bytes with its terminator. */
void source_copy_line(char *to, size_t size, struct span line);

/* What lies inside the text's forum tags or Markdown fence; or all of it, if it has none. */
struct span markup_unwrapped(struct span text);

#endif
