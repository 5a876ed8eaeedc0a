/* Short strings that came from users. */
#ifndef LIFED_BASE_TEXT_H
#define LIFED_BASE_TEXT_H

#include <stdbool.h>
#include <stddef.h>

/* Whether the bytes are valid UTF-8 without control characters. */
bool text_is_clean(const char *text, size_t length);

/* Replace with '?' each byte that keeps the string from being clean. */
void text_clean(char *text);

/* Copy as many whole characters as fit in `size` bytes, the terminator included. */
void text_copy(char *to, size_t size, const char *from);

#endif
