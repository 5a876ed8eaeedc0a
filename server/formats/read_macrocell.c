/* Golly's macrocell format: a quadtree, one square a line, each made of earlier ones.
 *
 * Two-state files start from 8x8 leaves, drawn as `.*$..*$***$`. Files of Golly's multi-state
 * algorithms start from 2x2 squares of states; those are put together here until they are leaves.
 */
#include <inttypes.h>
#include <string.h>

#include "formats/reading.h"
#include "lifed/cells_tree.h"

enum { LEAF_SIDE = 8, QUARTERS = 4 };

/* What a number of the file stands for. */
struct square {
    int32_t level;
    bool used;       /* As a quarter of a later square. */
    uint64_t bits;   /* Of a square smaller than a leaf, in a leaf's top-left corner. */
    uint64_t number; /* Of any other, in the tree. */
};

struct macrocell {
    struct reading *reading;
    struct cells_tree *tree;
    uint64_t tree_count;
    struct square *squares; /* Square n of the file is at n - 1. */
    size_t count, capacity;
    size_t used_count;
};

static bool keep(struct macrocell *file, int64_t level, uint64_t bits)
{
    struct reading *reading = file->reading;
    struct square *squares = budget_grow(reading->options->budget, file->squares, &file->capacity,
                                         file->count + 1, sizeof *squares, reading->err);
    if (squares == NULL) {
        return false;
    }
    file->squares = squares;
    file->tree_count += level >= CELLS_TREE_LEAF_LEVEL;
    squares[file->count++] = (struct square){(int32_t)level, false, bits, file->tree_count};
    return level != CELLS_TREE_LEAF_LEVEL || cells_tree_add_leaf(file->tree, bits, reading->err);
}

static bool read_leaf(struct macrocell *file, struct span line)
{
    uint64_t bits = 0;
    int64_t x = 0;
    int64_t y = 0;
    for (; !span_is_empty(line); line.start++) {
        char c = *line.start;
        if (c == '$') {
            x = 0;
            y++;
        } else if (c != '.' && c != '*') {
            return reading_unexpected(file->reading, line, "a leaf is made of '.', '*' and '$'");
        } else if (c == '*' && (x >= LEAF_SIDE || y >= LEAF_SIDE)) {
            return REFUSE_AT(file->reading, line.start, "a leaf has only 8 by 8 cells");
        } else {
            bits |= c == '*' ? UINT64_C(1) << (y * LEAF_SIDE + x) : 0;
            x++;
        }
    }
    return keep(file, CELLS_TREE_LEAF_LEVEL, bits);
}

/* Take one quarter of a node of this level: a cell's state at level 1, else an earlier square. */
static bool take_quarter(struct macrocell *file, struct span *rest, int64_t level,
                         struct square *quarter)
{
    struct reading *reading = file->reading;
    *rest = span_trimmed(*rest);
    const char *start = rest->start;
    int64_t number = 0;
    if (!span_take_number(rest, &number) || number < 0) {
        return reading_unexpected(reading, (struct span){start, rest->end},
                                  "a node is its level and four earlier nodes, like 4 0 0 0 1");
    }
    if (level == 1) {
        quarter->bits = (uint64_t)number % 2;
        return number < 2 || reading->has_history ||
               REFUSE_AT(reading, start, "state %" PRId64 " belongs to a multi-state rule", number);
    }
    if ((uint64_t)number > file->count) {
        return REFUSE_AT(reading, start, "node %" PRId64 " is not defined before this line",
                         number);
    }
    if (number == 0) {
        return true;
    }
    *quarter = file->squares[number - 1];
    file->used_count += !quarter->used;
    file->squares[number - 1].used = true;
    return quarter->level == level - 1 ||
           REFUSE_AT(reading, start, "node %" PRId64 " has level %" PRId32 ", not %" PRId64, number,
                     quarter->level, level - 1);
}

static bool read_node(struct macrocell *file, struct span line)
{
    struct reading *reading = file->reading;
    struct span whole = line;
    int64_t level = 0;
    if (!span_take_number(&line, &level) || level < 1) {
        return reading_unexpected(reading, whole, "a node starts with its level, from 1 up");
    }
    uint64_t numbers[QUARTERS];
    uint64_t bits = 0;
    for (int i = 0; i < QUARTERS; i++) {
        struct square quarter = {0};
        if (!take_quarter(file, &line, level, &quarter)) {
            return false;
        }
        numbers[i] = quarter.number;
        if (level <= CELLS_TREE_LEAF_LEVEL) {
            bits |= quarter.bits << ((i / 2 * LEAF_SIDE + i % 2) << (level - 1));
        }
    }
    if (!span_is_empty(line)) {
        return reading_unexpected(reading, span_trimmed(line), "a node has five numbers");
    }
    if (level > CELLS_TREE_LEAF_LEVEL &&
        !cells_tree_add_node(file->tree, (uint64_t)level, numbers, reading->err)) {
        return reading_locate(reading, whole.start);
    }
    return keep(file, level, bits);
}

static bool read_squares(struct macrocell *file, struct span text)
{
    for (struct span line; reading_next_data(file->reading, &text, &line);) {
        if (span_is_empty(line)) {
            if (file->used_count + 1 < file->count) {
                warnings_add(file->reading->warnings, "unused_nodes",
                             "the last node was loaded, but some others are no part of it, so the "
                             "file may have been cut short");
            }
            return true;
        }
        bool leaf = *line.start == '.' || *line.start == '*' || *line.start == '$';
        if (!(leaf ? read_leaf(file, line) : read_node(file, line))) {
            return false;
        }
    }
    return false;
}

/* Make a root that is smaller than a leaf into one, about the same centre. */
static bool widen_root(struct macrocell *file)
{
    if (file->count == 0 || file->squares[file->count - 1].level >= CELLS_TREE_LEAF_LEVEL) {
        return true;
    }
    struct square root = file->squares[file->count - 1];
    int margin = (LEAF_SIDE - (1 << root.level)) / 2;
    return keep(file, CELLS_TREE_LEAF_LEVEL, root.bits << (margin * LEAF_SIDE + margin));
}

bool macrocell_read(struct reading *reading, struct span text)
{
    struct span title;
    (void)span_take_line(&text, &title);
    if (title.end == text.end || memchr(title.start, '$', span_length(title)) != NULL) {
        return REFUSE_AT(reading, title.start,
                         "the macrocell file is all on one line; " DATA_BINARY_HINT);
    }
    struct macrocell file = {.reading = reading,
                             .tree = cells_tree_new(reading->options->budget, reading->err)};
    struct pattern *pattern = reading->pattern;
    pattern->has_position = true;
    if (file.tree != NULL && read_squares(&file, text) && widen_root(&file)) {
        pattern->cells = cells_tree_finish(file.tree, MACROCELL_CENTRE, reading->err);
    }
    cells_tree_free(file.tree);
    budget_release(file.squares);
    return pattern->cells != NULL;
}
