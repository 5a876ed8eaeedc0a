/* What the readers of all formats share. Each takes a decoded text, in which every line ends with
 * LF, and fills in the pattern. */
#ifndef LIFED_FORMATS_READING_H
#define LIFED_FORMATS_READING_H

#include <stdbool.h>
#include <stdint.h>

#include "base/span.h"
#include "lifed/pattern.h"

struct reading {
    const char *origin; /* The start of the whole text, from which lines are counted. */
    const struct pattern_options *options;
    struct pattern *pattern;
    struct cells_builder *builder; /* Becomes the pattern's cells, unless a reader sets those. */
    struct warnings *warnings;
    bool has_history; /* The file's rule is LifeHistory or one like it: odd states are alive. */
    int rule_count;
    struct error *err;
};

#define DATA_BINARY_HINT "curl -d strips line ends, so send a file with --data-binary"

/* Add the line and column of `at` to the error that has been set. Returns false. */
bool reading_locate(const struct reading *reading, const char *at);

/* Refuse the file for what stands at `at`. It is false, like FAIL(). */
#define REFUSE_AT(reading, at, ...) \
    (error_set((reading)->err, ERR_BAD_PATTERN, __VA_ARGS__), reading_locate(reading, at))

/* Refuse the character at the start of `rest`, and say what belongs there. */
bool reading_unexpected(const struct reading *reading, struct span rest, const char *expected);

/* Take the next line that is neither blank nor a comment, and obey the `#` comments on the way.
 * `line` is empty at the end of the text. */
bool reading_next_data(struct reading *reading, struct span *rest, struct span *line);

/* Obey one `#` line: what it means depends on the pattern's format. */
bool reading_comment(struct reading *reading, struct span line);

bool reading_set_rule(struct reading *reading, struct span text);
bool reading_take_generation(struct reading *reading, struct span *rest);

/* Take `x y` or `x,y`. */
bool reading_take_point(struct span *rest, struct point *point);

/* Each tells its format by the first line that is not a comment. */
bool rle_is_header(struct span line);
bool rle_is_runs(struct span line);
bool picture_is_row(struct span line);
bool life106_is_cell(struct span line);

/* Where a header starts in a line that has lost its line ends; or NULL. */
const char *rle_find_header(struct span line);

/* `comments` is what comes before the header, or before the runs if there is none. */
bool rle_read(struct reading *reading, struct span comments, struct span text);
bool plaintext_read(struct reading *reading, struct span text);
bool life105_read(struct reading *reading, struct span text);
bool life106_read(struct reading *reading, struct span text);
bool macrocell_read(struct reading *reading, struct span text);
bool json_board_read(struct reading *reading, struct span text);

/* Draw the body of an RLE file with its top-left at `corner`, and give the size that it spans, dead
 * cells included. With no builder it is only measured. */
bool runs_read(struct reading *reading, struct span text, struct point corner, struct point *size);

#endif
