#include "formats/tsv.h"

#include <assert.h>
#include <string.h>

#include "base/embedded.h"

extern const struct embedded_file pattern_files[];

struct tsv tsv_builtin(const char *name)
{
    const struct embedded_file *file = pattern_files;
    while (file->name != NULL && strcmp(file->name, name) != 0) {
        file++;
    }
    assert(file->name != NULL);
    struct tsv table = {.rest = {file->start, file->end}};
    (void)tsv_next(&table, NULL, 0);
    return table;
}

/* The quote that closes a field which opens with one, or NULL if it is not such a field. */
static const char *closing_quote(struct span rest, char separator)
{
    if (span_first(rest) != '"') {
        return NULL;
    }
    for (const char *at = rest.start + 1; at < rest.end; at++) {
        if (*at != '"') {
            continue;
        }
        const char *next = at + 1;
        if (next < rest.end && *next == '"') {
            at++;
            continue;
        }
        while (next < rest.end && *next == ' ') {
            next++;
        }
        return next == rest.end || *next == separator || *next == '\n' ? at : NULL;
    }
    return NULL;
}

/* Take a field and what ends it. `*last` is set if that ends the row too. */
static struct span take_field(struct tsv *table, char separator, bool *last)
{
    struct span *rest = &table->rest;
    while (span_first(*rest) == ' ') {
        rest->start++;
    }
    const char *quote = closing_quote(*rest, separator);
    const char *start = rest->start;
    for (; quote != NULL && rest->start < quote; rest->start++) {
        table->lines_read += *rest->start == '\n';
    }
    while (rest->start < rest->end && *rest->start != separator && *rest->start != '\n') {
        rest->start++;
    }
    struct span field =
        quote != NULL ? (struct span){start + 1, quote} : (struct span){start, rest->start};
    *last = span_is_empty(*rest) || *rest->start++ == '\n';
    return span_trimmed(field);
}

bool tsv_next(struct tsv *table, struct span *fields, size_t count)
{
    char separator = (char)(table->separator == 0 ? '\t' : table->separator);
    bool blank = true;
    while (blank && !span_is_empty(table->rest)) {
        table->line = ++table->lines_read;
        if (span_first(table->rest) == '#') {
            (void)span_take_until(&table->rest, '\n');
            continue;
        }
        bool last = false;
        for (size_t i = 0; !last || i < count; i++) {
            struct span field = {table->rest.start, table->rest.start};
            field = last ? field : take_field(table, separator, &last);
            blank &= span_is_empty(field);
            if (i < count) {
                fields[i] = field;
            }
        }
    }
    return !blank;
}

size_t tsv_copy_field(char *to, size_t size, struct span field)
{
    size_t length = 0;
    for (const char *at = field.start; at < field.end && length < size; at++) {
        at += *at == '"' && at + 1 < field.end && at[1] == '"';
        to[length++] = *at;
    }
    return length;
}
