/* Bytes that are being written, and bytes that are being read.
 *
 * Failure is sticky in both: after the first, further calls do nothing, so a writer or a reader
 * checks once, at its end. */
#ifndef LIFED_BUFFER_H
#define LIFED_BUFFER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "lifed/budget.h"
#include "lifed/error.h"

/* Start from `{0}` or `{.budget = budget}`. `data` is NULL or ends with a NUL past `length`. */
struct buffer {
    char *data;
    size_t length, capacity;
    struct budget *budget;
    struct error failure;
};

/* Release the bytes. The buffer is empty and can be used again. */
void buffer_free(struct buffer *buffer);

/* Lengthen the buffer by `length` bytes for the caller to fill. NULL if it has failed. */
char *buffer_extend(struct buffer *buffer, size_t length);

/* Shorten the buffer to `length` bytes. */
void buffer_truncate(struct buffer *buffer, size_t length);

void buffer_add(struct buffer *buffer, const void *bytes, size_t length);
void buffer_add_byte(struct buffer *buffer, uint8_t byte);
void buffer_add_text(struct buffer *buffer, const char *text);
void buffer_add_decimal(struct buffer *buffer, int64_t number);
void buffer_format(struct buffer *buffer, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* LEB128; signed numbers are zigzagged first. */
void buffer_add_varint(struct buffer *buffer, uint64_t number);
void buffer_add_signed(struct buffer *buffer, int64_t number);

/* Whether every write succeeded. If not, fill `err` with the first failure. */
bool buffer_ok(const struct buffer *buffer, struct error *err);

/* Borrows its bytes. Reading past their end sets `failed` and gives zero or NULL. */
struct reader {
    const uint8_t *at;
    size_t left;
    bool failed;
};

const uint8_t *reader_take(struct reader *reader, size_t length);
uint64_t reader_varint(struct reader *reader);
int64_t reader_signed(struct reader *reader);

#endif
