/* The stored forms of small values, on top of buffer.h. A value that is out of range fails the
 * reader, and is then harmless to use. */
#ifndef LIFED_CODEC_H
#define LIFED_CODEC_H

#include <stddef.h>

#include "lifed/buffer.h"
#include "lifed/geometry.h"
#include "lifed/rule.h"

/* Text is followed by its NUL, so that it can be used where it lies. */
void encode_text(struct buffer *out, const char *text);
/* Clean text that fits in `size` bytes. It points into the reader's bytes. */
const char *decode_text(struct reader *reader, size_t size);

/* The bits of the double, as a varint. */
void encode_real(struct buffer *out, double real);
double decode_real(struct reader *reader);

/* A varint of at most `largest`. */
int64_t decode_up_to(struct reader *reader, int64_t largest);

/* A signed varint within plus or minus COORDINATE_MAX. */
int64_t decode_coordinate(struct reader *reader);

void encode_box(struct buffer *out, struct box box);
struct box decode_box(struct reader *reader);

/* Its canonical spelling. */
void encode_rule(struct buffer *out, const struct rule *rule);
struct rule decode_rule(struct reader *reader);

/* Whether the reader has not failed. Errors: ERR_DAMAGED, naming `what` was being read. */
bool decode_ok(const struct reader *reader, const char *what, struct error *err);

#endif
