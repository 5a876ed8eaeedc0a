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

bool tsv_next(struct tsv *table, struct span *fields, size_t count)
{
    while (!span_is_empty(table->rest)) {
        struct span row = span_take_until(&table->rest, '\n');
        table->line++;
        (void)span_take(&row, "\xEF\xBB\xBF");
        if (span_is_empty(span_trimmed(row)) || span_first(row) == '#') {
            continue;
        }
        for (size_t i = 0; i < count; i++) {
            fields[i] = span_trimmed(span_take_until(&row, '\t'));
        }
        return true;
    }
    return false;
}
