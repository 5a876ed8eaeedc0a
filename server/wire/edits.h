/* Edits from JSON. Library ids, files and orientations end here: what comes out is cells. */
#ifndef LIFED_WIRE_EDITS_H
#define LIFED_WIRE_EDITS_H

#include <jansson.h>
#include <stdbool.h>

#include "lifed/library.h"
#include "lifed/pattern.h"
#include "lifed/slice.h"
#include "session/command.h"

/* Whether reading them takes time in proportion to their text, as a pattern need not. */
bool edits_are_quick(json_t *edits);

/* Read one edit, or a list, into `request`, which starts all zero and is the caller's to free
 * whatever happens. `options` gives the budget, takes warnings, and is for the files in `text`.
 * Errors: ERR_INVALID, ERR_UNKNOWN_FIELD, ERR_COORDINATE_LIMIT, and those of pattern_read(). */
enum progress edits_read(json_t *edits, const struct library *library,
                         const struct pattern_options *options, struct edit_request *request,
                         const struct slice *slice, struct error *err);

/* library_read() for a pattern that a body names: an unknown one is ERR_BAD_PATTERN. */
bool edits_read_named(const struct library *library, const char *key, struct budget *budget,
                      struct pattern *pattern, struct error *err);

#endif
