#include "lifed/buffer.h"

#include <assert.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "base/macros.h"

void buffer_free(struct buffer *buffer)
{
    budget_release(buffer->data);
    *buffer = (struct buffer){.budget = buffer->budget};
}

char *buffer_extend(struct buffer *buffer, size_t length)
{
    if (buffer->failure.code != ERR_NONE) {
        return NULL;
    }
    if (length >= buffer->capacity - buffer->length) {
        size_t needed = buffer->length + MIN(length, SIZE_MAX / 2) + 1;
        char *grown = budget_grow(buffer->budget, buffer->data, &buffer->capacity, MAX(needed, 64),
                                  1, &buffer->failure);
        if (grown == NULL) {
            return NULL;
        }
        buffer->data = grown;
    }
    char *room = buffer->data + buffer->length;
    buffer->length += length;
    room[length] = '\0';
    return room;
}

void buffer_truncate(struct buffer *buffer, size_t length)
{
    if (length < buffer->length) {
        buffer->length = length;
        buffer->data[length] = '\0';
    }
}

void buffer_add(struct buffer *buffer, const void *bytes, size_t length)
{
    char *room = buffer_extend(buffer, length);
    if (room != NULL && length > 0) {
        memcpy(room, bytes, length);
    }
}

void buffer_add_byte(struct buffer *buffer, uint8_t byte)
{
    buffer_add(buffer, &byte, 1);
}

void buffer_add_text(struct buffer *buffer, const char *text)
{
    buffer_add(buffer, text, strlen(text));
}

void buffer_add_decimal(struct buffer *buffer, int64_t number)
{
    char digits[20];
    size_t start = sizeof digits;
    uint64_t rest = number < 0 ? -(uint64_t)number : (uint64_t)number;
    do {
        digits[--start] = (char)('0' + rest % 10);
        rest /= 10;
    } while (rest > 0);
    if (number < 0) {
        digits[--start] = '-';
    }
    buffer_add(buffer, digits + start, sizeof digits - start);
}

void buffer_format(struct buffer *buffer, const char *format, ...)
{
    char line[256];
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    assert(length >= 0);
    if ((size_t)length < sizeof line) {
        buffer_add(buffer, line, (size_t)length);
        return;
    }
    char *room = buffer_extend(buffer, (size_t)length);
    if (room != NULL) {
        va_start(arguments, format);
        (void)vsnprintf(room, (size_t)length + 1, format, arguments);
        va_end(arguments);
    }
}

void buffer_add_varint(struct buffer *buffer, uint64_t number)
{
    uint8_t bytes[10];
    size_t length = 0;
    for (; number >= 0x80; number >>= 7) {
        bytes[length++] = (uint8_t)(number | 0x80);
    }
    bytes[length++] = (uint8_t)number;
    buffer_add(buffer, bytes, length);
}

void buffer_add_signed(struct buffer *buffer, int64_t number)
{
    uint64_t doubled = (uint64_t)number << 1;
    buffer_add_varint(buffer, number < 0 ? ~doubled : doubled);
}

bool buffer_ok(const struct buffer *buffer, struct error *err)
{
    if (buffer->failure.code != ERR_NONE) {
        *err = buffer->failure;
        return false;
    }
    return true;
}

const uint8_t *reader_take(struct reader *reader, size_t length)
{
    if (reader->failed || length > reader->left) {
        reader->failed = true;
        return NULL;
    }
    const uint8_t *bytes = reader->at;
    reader->at += length;
    reader->left -= length;
    return bytes;
}

uint64_t reader_varint(struct reader *reader)
{
    uint64_t number = 0;
    for (unsigned shift = 0; shift < 64; shift += 7) {
        const uint8_t *byte = reader_take(reader, 1);
        if (byte == NULL) {
            break;
        }
        number |= (uint64_t)(*byte & 0x7FU) << shift;
        if (*byte < 0x80) {
            return number;
        }
    }
    reader->failed = true;
    return 0;
}

int64_t reader_signed(struct reader *reader)
{
    uint64_t number = reader_varint(reader);
    return (int64_t)(number >> 1 ^ -(number & 1));
}
