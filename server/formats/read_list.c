/* The formats that list each cell's coordinates: Life 1.06 and the JSON board. */
#include "base/ascii.h"
#include "formats/reading.h"

static bool add_cell(struct reading *reading, struct point cell, const char *at)
{
    return cells_builder_add_bits(reading->builder, cell.x, cell.y, 1, reading->err) ||
           reading_locate(reading, at);
}

bool life106_is_cell(struct span line)
{
    return reading_take_point(&line, &(struct point){0}) && span_is_empty(line);
}

bool life106_read(struct reading *reading, struct span text)
{
    reading->pattern->has_position = true;
    for (struct span line; reading_next_data(reading, &text, &line);) {
        const char *start = line.start;
        struct point cell;
        if (span_is_empty(line)) {
            return true;
        }
        if (!reading_take_point(&line, &cell) || !span_is_empty(line)) {
            return reading_unexpected(reading, span_trimmed(line),
                                      "a line of Life 1.06 is two whole numbers, x and y");
        }
        if (!add_cell(reading, cell, start)) {
            return false;
        }
    }
    return false;
}

/* The board has one fixed shape and may list millions of cells, so it is read as it streams by: a
 * JSON library's tree would take a hundred bytes for each, outside any budget. */

static const char board_form[] =
    "a JSON board is like {\"generation\": 0, \"rule\": \"B3/S23\", \"cells\": [[0, 1], [1, 1]]}";

static struct span *skip_space(struct span *rest)
{
    while (ascii_is_space(span_first(*rest))) {
        rest->start++;
    }
    return rest;
}

static bool take(struct span *rest, const char *token)
{
    return span_take(skip_space(rest), token);
}

static bool expect(const struct reading *reading, struct span *rest, const char *token)
{
    return take(rest, token) || reading_unexpected(reading, *rest, board_form);
}

static bool take_cells(struct reading *reading, struct span *rest)
{
    if (!expect(reading, rest, "[")) {
        return false;
    }
    if (take(rest, "]")) {
        return true;
    }
    do {
        struct point cell;
        if (!take(rest, "[") || !span_take_number(skip_space(rest), &cell.x) || !take(rest, ",") ||
            !span_take_number(skip_space(rest), &cell.y) || !take(rest, "]")) {
            return reading_unexpected(reading, *rest, board_form);
        }
        if (!add_cell(reading, cell, rest->start - 1)) {
            return false;
        }
    } while (take(rest, ","));
    return expect(reading, rest, "]");
}

static bool take_rule(struct reading *reading, struct span *rest)
{
    return expect(reading, rest, "\"") && reading_set_rule(reading, span_take_until(rest, '"'));
}

static bool take_generation(struct reading *reading, struct span *rest)
{
    struct span digits = {skip_space(rest)->start, rest->start};
    while (ascii_is_digit(span_first(*rest))) {
        digits.end = ++rest->start;
    }
    return reading_take_generation(reading, &digits);
}

bool json_board_read(struct reading *reading, struct span text)
{
    reading->pattern->has_position = true;
    const char *start = skip_space(&text)->start;
    bool has_cells = false;
    bool ok = expect(reading, &text, "{");
    for (bool more = ok; more; more = ok && take(&text, ",")) {
        if (take(&text, "\"cells\"")) {
            has_cells = true;
            ok = expect(reading, &text, ":") && take_cells(reading, &text);
        } else if (take(&text, "\"rule\"")) {
            ok = expect(reading, &text, ":") && take_rule(reading, &text);
        } else {
            ok = expect(reading, &text, "\"generation\"") && expect(reading, &text, ":") &&
                 take_generation(reading, &text);
        }
    }
    return ok && expect(reading, &text, "}") &&
           (span_is_empty(*skip_space(&text)) || reading_unexpected(reading, text, board_form)) &&
           (has_cells || REFUSE_AT(reading, start, "there are no \"cells\"; %s", board_form));
}
