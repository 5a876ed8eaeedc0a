/* The formats that draw a row of cells on each line: plaintext and Life 1.05. */
#include <string.h>

#include "base/ascii.h"
#include "base/macros.h"
#include "formats/reading.h"
#include "formats/source.h"

enum { WORD_BITS = 64, SHORT_ROW = 3 };

bool picture_is_row(struct span line)
{
    line.end = line.start + MIN(span_length(line), LINE_SAMPLE);
    return span_has_only(line, ".Oo* \t");
}

/* Draw a row from `start`, and give its number of cells. */
static bool read_row(struct reading *reading, struct span row, struct point start, int64_t *length)
{
    uint64_t word = 0;
    int64_t x = 0;
    for (; !span_is_empty(row); row.start++) {
        char c = *row.start;
        bool alive = (c == 'O') | (c == '*') | (c == 'o');
        if (alive | (c == '.')) {
            word |= (uint64_t)alive << x++ % WORD_BITS;
        } else if (!ascii_is_space(c)) {
            return reading_unexpected(reading, row,
                                      "a row has '.' if dead and 'O' or '*' if alive");
        }
        if ((x % WORD_BITS == 0 || row.start + 1 == row.end) && word != 0) {
            if (!cells_builder_add_bits(reading->builder, start.x + (x - 1) / WORD_BITS * WORD_BITS,
                                        start.y, word, reading->err)) {
                return reading_locate(reading, row.start);
            }
            word = 0;
        }
    }
    *length = x;
    return true;
}

/* Spaces are ignored as indentation. In a picture that has no dots, they may be its dead cells. */
static bool check_spaces(const struct reading *reading, struct span text)
{
    const char *suspect = NULL;
    ptrdiff_t first_indent = -1;
    while (!span_is_empty(text)) {
        struct span line = span_take_until(&text, '\n');
        struct span row = span_trimmed(line);
        if (span_is_empty(row) || *row.start == '!' || *row.start == '#') {
            continue;
        }
        if (memchr(row.start, '.', span_length(row)) != NULL) {
            return true;
        }
        first_indent = first_indent < 0 ? row.start - line.start : first_indent;
        if (suspect == NULL && (row.start - line.start != first_indent ||
                                memchr(row.start, ' ', span_length(row)) != NULL)) {
            suspect = row.start;
        }
    }
    return suspect == NULL ||
           REFUSE_AT(reading, suspect, "spaces seem to stand for dead cells; write those as '.'");
}

/* A picture that has lost its line ends looks like one long row. A real one has no dead margin. */
static bool check_line_ends(const struct reading *reading, struct span text)
{
    struct span row = span_trimmed(text);
    if (memchr(text.start, '\n', span_length(text)) != NULL || span_length(row) <= SHORT_ROW) {
        return true;
    }
    warnings_add(reading->warnings, "single_row",
                 "the picture was read as one row; if it had more: " DATA_BINARY_HINT);
    return (*row.start != '.' && row.end[-1] != '.') ||
           REFUSE_AT(
               reading, row.start,
               "the picture has no line end, so its rows cannot be told apart; " DATA_BINARY_HINT);
}

bool plaintext_read(struct reading *reading, struct span text)
{
    struct pattern *pattern = reading->pattern;
    if (!check_spaces(reading, text) || !check_line_ends(reading, text)) {
        return false;
    }
    text = span_trimmed(text);
    for (int64_t y = 0; !span_is_empty(text);) {
        struct span line = span_trimmed(span_take_until(&text, '\n'));
        int64_t length = 0;
        if (span_take(&line, "!")) {
            if (span_take(&line, "Name:") && pattern->name[0] == '\0') {
                source_copy_line(pattern->name, sizeof pattern->name, span_trimmed(line));
            }
        } else if (span_first(line) == '#'
                       ? !reading_comment(reading, line)
                       : !read_row(reading, line, (struct point){0, y++}, &length)) {
            return false;
        }
        pattern->width = MAX(pattern->width, length);
        pattern->height = length > 0 ? y : pattern->height;
    }
    return true;
}

/* The rest of a `#P` line. Without numbers, the block goes on below the last. */
static bool read_block_start(struct reading *reading, struct span line, struct point *start)
{
    if (span_is_empty(line)) {
        return true;
    }
    reading->pattern->has_position = true;
    return reading_take_point(&line, start) ||
           reading_unexpected(reading, span_trimmed(line), "a block starts like #P -3 2");
}

bool life105_read(struct reading *reading, struct span text)
{
    struct point start = {0};
    for (struct span line; span_take_line(&text, &line);) {
        struct span after = line;
        int64_t length = 0;
        bool ok = true;
        if (span_take(&after, "#P") && !ascii_is_letter(span_first(after))) {
            ok = read_block_start(reading, after, &start);
        } else if (span_first(line) == '#') {
            ok = reading_comment(reading, line);
        } else {
            ok = read_row(reading, line, start, &length);
            start.y++;
        }
        if (!ok) {
            return false;
        }
    }
    return true;
}
