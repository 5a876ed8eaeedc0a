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

/* A line ends with LF, CR or both. */
static struct span take_row(struct span *rest)
{
    struct span row = {rest->start, rest->start};
    while (row.end < rest->end && *row.end != '\n' && *row.end != '\r') {
        row.end++;
    }
    rest->start = row.end;
    rest->start += span_first(*rest) == '\r';
    rest->start += span_first(*rest) == '\n';
    return row;
}

/* Spreadsheets may put a field in quotes. */
static struct span unquoted(struct span field)
{
    bool quoted = span_length(field) >= 2 && field.start[0] == '"' && field.end[-1] == '"';
    return quoted ? (struct span){field.start + 1, field.end - 1} : field;
}

bool tsv_next(struct tsv *table, struct span *fields, size_t count)
{
    while (!span_is_empty(table->rest)) {
        struct span row = take_row(&table->rest);
        table->line++;
        (void)span_take(&row, "\xEF\xBB\xBF");
        if (span_is_empty(span_trimmed(row)) || span_first(row) == '#') {
            continue;
        }
        for (size_t i = 0; i < count; i++) {
            fields[i] = unquoted(span_trimmed(span_take_until(&row, '\t')));
        }
        return true;
    }
    return false;
}
