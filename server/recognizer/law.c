#include "recognizer/law.h"

#include "base/macros.h"

enum { LIFE_LIKE_COST = 2, TABLE_COST = 6, ALL_SYMMETRIES = (1 << ORIENTATIONS) - 1 };

static unsigned square_oriented(unsigned square, unsigned orientation)
{
    unsigned turned = 0;
    for (int bit = 0; bit < 9; bit++) {
        struct point to = point_oriented((struct point){bit % 3 - 1, bit / 3 - 1}, orientation);
        turned |= (square >> bit & 1) << (3 * (to.y + 1) + to.x + 1);
    }
    return turned;
}

static unsigned symmetries_of(const struct law *law)
{
    unsigned symmetries = ALL_SYMMETRIES;
    for (unsigned orientation = 1; orientation < ORIENTATIONS; orientation++) {
        for (unsigned square = 0; square < SQUARES; square++) {
            if (law->next[square] != law->next[square_oriented(square, orientation)]) {
                symmetries &= ~(1U << orientation);
                break;
            }
        }
    }
    return symmetries;
}

void law_init(struct law *law, const struct rule *rule)
{
    static const uint8_t neighbours[9] = {NEIGHBOUR_NW, NEIGHBOUR_N,  NEIGHBOUR_NE, NEIGHBOUR_W, 0,
                                          NEIGHBOUR_E,  NEIGHBOUR_SW, NEIGHBOUR_S,  NEIGHBOUR_SE};
    uint8_t neighbourhoods[SQUARES] = {0};
    for (unsigned square = 0; square < SQUARES; square++) {
        if (square != 0) {
            neighbourhoods[square] =
                neighbourhoods[square & (square - 1)] | neighbours[__builtin_ctz(square)];
        }
        law->next[square] = rule_next(rule, square & SQUARE_CENTRE, neighbourhoods[square]);
    }
    law->is_life = rule_is_life(rule);
    law->is_life_like = rule_to_counts(rule, &law->birth, &law->survival);
    law->symmetries = law->is_life_like ? ALL_SYMMETRIES : symmetries_of(law);
    law->row_cost = law->is_life ? 1 : law->is_life_like ? LIFE_LIKE_COST : TABLE_COST;
}

/* A row, and for each cell the two bits of the number of live ones among it and those beside it. */
struct sums {
    row_bits cells, low, high;
};

static inline struct sums sums_of(row_bits cells)
{
    row_bits left = cells << 1;
    row_bits right = cells >> 1;
    return (struct sums){cells, left ^ right ^ cells, (left & right) | ((left ^ right) & cells)};
}

static inline row_bits next_by_life(struct sums a, struct sums b, struct sums c)
{
    row_bits p = b.low ^ c.low;
    row_bits q = b.high ^ c.high;
    row_bits r = q ^ (p | c.low);
    row_bits s = q | (c.high ^ r);
    row_bits t = p ^ a.low;
    return (s ^ (~r & a.high)) & ~(a.high ^ r ^ (t & a.low)) & (b.cells | t);
}

static row_bits next_by_counts(const struct law *law, struct sums a, struct sums b, struct sums c)
{
    /* The bits of the number of live cells in the square, its centre included. */
    row_bits ones = a.low ^ b.low ^ c.low;
    row_bits carry = (a.low & b.low) | ((a.low ^ b.low) & c.low);
    row_bits pairs = a.high ^ b.high ^ c.high;
    row_bits quads = (a.high & b.high) | ((a.high ^ b.high) & c.high);
    row_bits twos = pairs ^ carry;
    row_bits fours = quads ^ (pairs & carry);
    row_bits eights = quads & pairs & carry;
    row_bits next = 0;
    for (unsigned counts = law->birth | law->survival << 1; counts != 0; counts &= counts - 1) {
        int count = __builtin_ctz(counts);
        row_bits living = (law->birth >> count & 1 ? ~b.cells : 0) |
                          (law->survival << 1 >> count & 1 ? b.cells : 0);
        next |= living & (count & 1 ? ones : ~ones) & (count & 2 ? twos : ~twos) &
                (count & 4 ? fours : ~fours) & (count & 8 ? eights : ~eights);
    }
    return next;
}

static unsigned three_at(row_bits bits, int column)
{
    return (unsigned)(column == 0 ? bits << 1 : bits >> (column - 1)) & 7;
}

static unsigned square_at(row_bits above, row_bits level, row_bits below, int column)
{
    return three_at(above, column) | three_at(level, column) << 3 | three_at(below, column) << 6;
}

unsigned figure_square(const struct figure *figure, int column, int row)
{
    return square_at(figure_row(figure, row - 1), figure_row(figure, row),
                     figure_row(figure, row + 1), column);
}

static row_bits next_by_table(const struct law *law, row_bits above, row_bits level, row_bits below)
{
    row_bits next = 0;
    for (row_bits near = row_spread(above | level | below); near != 0; near &= near - 1) {
        int column = row_first(near);
        next |= (row_bits)law->next[square_at(above, level, below, column)] << column;
    }
    return next;
}

int64_t law_step(const struct law *law, const struct figure *from, struct figure *to)
{
    int top = MAX(from->top - 1, 0);
    int bottom = MIN(from->bottom + 1, FIGURE_SIDE);
    struct sums above = {0};
    struct sums level = sums_of(figure_row(from, top));
    for (int row = top; row < bottom; row++) {
        struct sums below = sums_of(figure_row(from, row + 1));
        if (law->is_life) {
            to->rows[row] = next_by_life(above, level, below);
        } else if (law->is_life_like) {
            to->rows[row] = next_by_counts(law, above, level, below);
        } else {
            to->rows[row] = next_by_table(law, above.cells, level.cells, below.cells);
        }
        above = level;
        level = below;
    }
    figure_start(to, from->x, from->y);
    to->top = top;
    to->bottom = bottom;
    figure_trim(to);
    return (int64_t)(bottom - top) * law->row_cost;
}

/* Add to `others` the cells of `rest` in these columns of a row. */
static void involve(struct figure *others, const struct figure *rest, int row, row_bits columns)
{
    row_bits cells = figure_row(rest, row) & columns;
    if (cells != 0) {
        figure_open(others, row, row + 1);
        others->rows[row] |= cells;
    }
}

enum bond law_bonds(const struct law *law, const struct figure *part, const struct figure *whole,
                    struct figure *others)
{
    struct figure rest;
    figure_start(&rest, whole->x, whole->y);
    figure_start(others, whole->x, whole->y);
    rest.top = MAX(part->top - 2, 0);
    rest.bottom = MIN(part->bottom + 2, FIGURE_SIDE);
    for (int row = rest.top; row < rest.bottom; row++) {
        rest.rows[row] = figure_row(whole, row) & ~figure_row(part, row);
    }
    enum bond closest = BOND_NONE;
    for (int row = MAX(part->top - 1, 0); row < MIN(part->bottom + 1, FIGURE_SIDE); row++) {
        row_bits shared = figure_halo(part, row) & figure_halo(&rest, row);
        if ((shared & rest.rows[row]) != 0) {
            involve(others, &rest, row, shared);
            closest = BOND_FIRM;
        }
        for (shared &= ~figure_row(whole, row); shared != 0; shared &= shared - 1) {
            int column = row_first(shared);
            enum bond bond =
                law_bond(law, figure_square(part, column, row), figure_square(&rest, column, row));
            for (int near = row - 1; bond != BOND_NONE && near <= row + 1; near++) {
                involve(others, &rest, near, row_spread((row_bits)1 << column));
            }
            closest = MAX(closest, bond);
        }
    }
    return closest;
}

void law_cluster(const struct law *law, struct figure *part, const struct figure *whole)
{
    struct figure others;
    figure_flood(part, whole);
    while (law_bonds(law, part, whole, &others) != BOND_NONE) {
        figure_flood(&others, whole);
        figure_add(part, &others);
    }
}
