#include "base/log.h"

#include <stdio.h>
#include <string.h>

#include "base/clock.h"
#include "base/text.h"
#include "lifed/buffer.h"

enum { FIELD_SIZE = 512 };

static enum log_level lowest_level = LOG_LEVEL_WARN;
static enum log_format line_format = LOG_FORMAT_TEXT;

void log_configure(enum log_level lowest, enum log_format format)
{
    lowest_level = lowest;
    line_format = format;
}

bool log_enabled(enum log_level level)
{
    return level >= lowest_level;
}

/* Clean text has no control characters, so these two escapes make it a JSON string too. */
static void add_value(struct buffer *line, const char *raw)
{
    char text[FIELD_SIZE];
    text_copy(text, sizeof text, raw);
    text_clean(text);
    if (line_format == LOG_FORMAT_TEXT && text[0] != '\0' && strpbrk(text, " \"\\=") == NULL) {
        buffer_add_text(line, text);
        return;
    }
    buffer_add_byte(line, '"');
    for (const char *at = text; *at != '\0'; at++) {
        if (*at == '"' || *at == '\\') {
            buffer_add_byte(line, '\\');
        }
        buffer_add(line, at, 1);
    }
    buffer_add_byte(line, '"');
}

static void add_field(struct buffer *line, struct log_field field)
{
    bool first = line->length == 0;
    if (line_format == LOG_FORMAT_JSON) {
        buffer_format(line, "%c\"%s\":", first ? '{' : ',', field.name);
    } else {
        buffer_format(line, "%s%s=", first ? "" : " ", field.name);
    }
    if (field.text != NULL) {
        add_value(line, field.text);
    } else {
        buffer_format(line, "%.15g", field.number);
    }
}

void log_write(enum log_level level, const char *message, const struct log_field *fields,
               size_t count)
{
    static const char *const level_names[] = {"debug", "info", "warn", "error"};
    if (!log_enabled(level)) {
        return;
    }
    char time[TEXT_TIME_SIZE];
    text_time(clock_wall_ms(), time);

    struct buffer line = {0};
    add_field(&line, (struct log_field){.name = "time", .text = time});
    add_field(&line, (struct log_field){.name = "level", .text = level_names[level]});
    add_field(&line, (struct log_field){.name = "message", .text = message});
    for (size_t i = 0; i < count; i++) {
        add_field(&line, fields[i]);
    }
    buffer_add_text(&line, line_format == LOG_FORMAT_JSON ? "}\n" : "\n");
    if (line.failure.code == ERR_NONE) {
        (void)fwrite(line.data, 1, line.length, stderr);
    }
    buffer_free(&line);
}
