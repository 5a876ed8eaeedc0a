/* The body of an RLE file: runs of dead cells, live cells and row ends, each with an optional
 * count.
 *
 * Most runs are a cell or two, so they are gathered in a word and given to the builder 64 cells at
 * a time. The loop that does so treats digits and cells alike, by table, because in a soup no
 * processor can guess which comes next. All else is left to read_other(). */
#include <inttypes.h>

#include "base/ascii.h"
#include "base/macros.h"
#include "formats/reading.h"

/* A count may pass this only if the header's size does, so that a slip is not taken for a gap. */
#define PLAIN_COUNT_MAX INT64_C(2147483647)

enum { WORD_BITS = 64, LETTER_STATES = 24 /* A to X */ };

struct pen {
    struct reading *reading;
    struct span rest;
    struct point corner;
    struct point at; /* Of the word's lowest bit, counted from the corner. */
    uint64_t word;
    int64_t used;  /* The cells in the word, fewer than WORD_BITS. */
    int64_t count; /* What has been read of the next run's count. */
    struct point size;
    bool has_cells;
};

/* What a character does in the quick loop. Those that it cannot take are all zero. */
struct token {
    uint8_t times, plus;      /* The next count is the last times this, plus that. */
    int8_t is_cell, is_alive; /* Masks: 0 or -1. */
};

#define DIGIT(value) ['0' + (value)] = {.times = 10, .plus = (value)}

static const struct token tokens[UINT8_MAX + 1] = {
    DIGIT(1),
    DIGIT(2),
    DIGIT(3),
    DIGIT(4),
    DIGIT(5),
    DIGIT(6),
    DIGIT(7),
    DIGIT(8),
    DIGIT(9),
    ['b'] = {.is_cell = -1},
    ['.'] = {.is_cell = -1},
    ['o'] = {.is_cell = -1, .is_alive = -1},
    ['A'] = {.is_cell = -1, .is_alive = -1},
};

/* Read for as long as there are only small counts and the commonest cells, and they fit the word.
 */
static void read_quickly(struct pen *pen)
{
    const char *at = pen->rest.start;
    uint64_t word = pen->word;
    int64_t used = pen->used;
    int64_t count = pen->count;
    for (; at < pen->rest.end; at++) {
        struct token token = tokens[(uint8_t)*at];
        int64_t length = count + (count == 0);
        if (((token.times | token.is_cell) == 0) | (used + length >= WORD_BITS)) {
            break;
        }
        word |= (((UINT64_C(1) << length) - 1) & (uint64_t)token.is_alive) << used;
        used += length & token.is_cell;
        count = count * token.times + token.plus;
    }
    pen->rest.start = at;
    pen->word = word;
    pen->used = used;
    pen->count = count;
}

/* Give the builder the word, and then a run that did not fit it. */
static bool draw(struct pen *pen, int64_t length, bool alive)
{
    struct reading *reading = pen->reading;
    int64_t x = pen->corner.x + pen->at.x;
    int64_t y = pen->corner.y + pen->at.y;
    if (reading->builder != NULL &&
        (!cells_builder_add_bits(reading->builder, x, y, pen->word, reading->err) ||
         (alive &&
          !cells_builder_add_run(reading->builder, x + pen->used, y, length, reading->err)))) {
        return reading_locate(reading, pen->rest.start - 1);
    }
    pen->has_cells |= pen->word != 0 || alive;
    pen->at.x = MIN(pen->at.x + pen->used + length, SPAN_NUMBER_MAX);
    pen->word = 0;
    pen->used = 0;
    if (pen->at.x > 0) {
        pen->size = (struct point){MAX(pen->size.x, pen->at.x), pen->at.y + 1};
    }
    return true;
}

static bool read_digit(struct pen *pen, int digit)
{
    const struct pattern *pattern = pen->reading->pattern;
    const char *at = pen->rest.start++;
    int64_t most = MAX(PLAIN_COUNT_MAX, MAX(pattern->width, pattern->height));
    pen->count = pen->count * 10 + digit;
    if (pen->count > most) {
        return REFUSE_AT(pen->reading, at, "run count too large: the most is %" PRId64, most);
    }
    if (pen->count == 0 && !ascii_is_digit(span_first(pen->rest))) {
        return REFUSE_AT(pen->reading, at, "a run count cannot be 0");
    }
    return true;
}

/* Take a cell's letter or letters and return its state, or -1 if there is no cell. */
static int take_state(struct span *rest, bool has_history)
{
    char c = span_first(*rest);
    char next = span_first((struct span){rest->start + 1, rest->end});
    int state = -1;
    if (c == 'b' || c == '.' || (c == 'B' && !has_history)) {
        state = 0;
    } else if (c >= 'p' && c <= 'y' && next >= 'A' && next <= 'X') {
        state = (c - 'p' + 1) * LETTER_STATES + next - 'A' + 1;
        rest->start++;
    } else if ((c >= 'o' && c <= 'y') || c == 'O') {
        state = 1;
    } else if (c >= 'A' && c <= 'X') {
        state = c - 'A' + 1;
    }
    rest->start += state >= 0;
    return state;
}

/* Read one token that the quick loop would not. */
static bool read_other(struct pen *pen)
{
    struct reading *reading = pen->reading;
    struct span *rest = &pen->rest;
    const char *start = rest->start;
    if (ascii_is_digit(*start)) {
        return read_digit(pen, *start - '0');
    }
    if (ascii_is_space(*start)) {
        rest->start++;
        if (*start == '\n' && span_take(rest, "#")) {
            rest->start = span_take_until(&(struct span){rest->start, rest->end}, '\n').end;
        }
        return true;
    }
    int64_t length = MAX(pen->count, 1);
    pen->count = 0;
    if (*start == '$') {
        rest->start++;
        bool ok = draw(pen, 0, false);
        pen->at = (struct point){0, MIN(pen->at.y + length, SPAN_NUMBER_MAX)};
        return ok;
    }
    int state = take_state(rest, reading->has_history);
    if (state < 0) {
        return reading_unexpected(reading, *rest, "RLE is made of counts, b, o, $ and a final !");
    }
    if (state > 1 && !reading->has_history) {
        return REFUSE_AT(reading, start,
                         "'%.*s' is state %d of a multi-state rule, and cells have two states",
                         (int)(rest->start - start), start, state);
    }
    return draw(pen, length, state % 2 == 1);
}

bool runs_read(struct reading *reading, struct span text, struct point corner, struct point *size)
{
    struct pen pen = {.reading = reading, .rest = text, .corner = corner};
    for (read_quickly(&pen); !span_is_empty(pen.rest) && *pen.rest.start != '!';
         read_quickly(&pen)) {
        if (!read_other(&pen)) {
            return false;
        }
    }
    if (!draw(&pen, 0, false)) {
        return false;
    }
    *size = pen.size;
    if (span_is_empty(pen.rest) && !pen.has_cells) {
        return REFUSE_AT(reading, text.end,
                         "the file ends before any live cell or '!'; was it cut short?");
    }
    if (span_is_empty(pen.rest)) {
        warnings_add(reading->warnings, "missing_end",
                     "the RLE does not end with '!', so it may have been cut short");
    }
    return true;
}
