/* The daemon's log: a line an event on standard error, as text or JSON. Thread-safe. The core
 * never logs. */
#ifndef LIFED_BASE_LOG_H
#define LIFED_BASE_LOG_H

#include <stdbool.h>
#include <stddef.h>

enum log_level { LOG_LEVEL_DEBUG, LOG_LEVEL_INFO, LOG_LEVEL_WARN, LOG_LEVEL_ERROR, LOG_LEVEL_NONE };
enum log_format { LOG_FORMAT_TEXT, LOG_FORMAT_JSON };

/* A field is its `text`, or its `number` where that is NULL. Text may be anything that a client
 * sent: it is cut, cleaned and quoted. */
struct log_field {
    const char *name;
    const char *text;
    double number;
};

/* Call before any thread starts. Until then, warnings and errors are written as text. */
void log_configure(enum log_level lowest, enum log_format format);

bool log_enabled(enum log_level level);

void log_write(enum log_level level, const char *message, const struct log_field *fields,
               size_t count);

/* LOG(LOG_LEVEL_INFO, "expired", {"session", name, 0}, {"idle_s", NULL, 90}); */
#define LOG(level, message, ...)                                       \
    log_write(level, message, (const struct log_field[]){__VA_ARGS__}, \
              sizeof((const struct log_field[]){__VA_ARGS__}) / sizeof(struct log_field))

#endif
