/* A rule, in the form in which the recognizer applies it to figures. */
#ifndef LIFED_RECOGNIZER_LAW_H
#define LIFED_RECOGNIZER_LAW_H

#include <stdbool.h>
#include <stdint.h>

#include "lifed/rule.h"
#include "recognizer/figure.h"

/* A square is three by three cells: bit 3 * row + column. */
enum { SQUARES = 512, SQUARE_CENTRE = 16, SQUARE_RIGHT_COLUMN = 0444 };

struct law {
    bool next[SQUARES];  /* The next state of a square's centre. */
    unsigned symmetries; /* A bit for each orientation in which patterns behave the same. */
    bool is_life, is_life_like;
    unsigned birth, survival; /* If it is Life-like. */
    int row_cost;             /* The work of stepping a row. B3/S23's, 1, is the unit of work. */
};

void law_init(struct law *law, const struct rule *rule);

/* False for B0 rules: where empty space comes alive, nothing can be run alone. */
static inline bool law_has_objects(const struct law *law)
{
    return !law->next[0];
}

/* Write the next generation, which may replace `from`, and return the work that it took. Cells
 * outside the frame are dead. */
int64_t law_step(const struct law *law, const struct figure *from, struct figure *to);

/* Cells that are further apart have no bond. */
enum { BOND_REACH = 2 };

/* How a part of a board stands to the rest. Greater is closer. */
enum bond {
    BOND_NONE,
    /* The part keeps dead a cell to which the rest, taken as one, would give birth. */
    BOND_HINDERS,
    /* They touch, give a birth together, or the part alone would give one that the rest stops. */
    BOND_FIRM,
};

/* The bond at a dead cell with these squares of neighbours in the part and in the rest. */
static inline enum bond law_bond(const struct law *law, unsigned part, unsigned rest)
{
    bool ours = law->next[part];
    bool theirs = law->next[rest];
    bool together = law->next[part | rest];
    if (ours == together && !theirs) {
        return BOND_NONE;
    }
    if (!ours && theirs) {
        return together ? BOND_NONE : BOND_HINDERS;
    }
    return BOND_FIRM;
}

/* The closest bond of `part` with the other cells of `whole`. `others` gets those involved. */
enum bond law_bonds(const struct law *law, const struct figure *part, const struct figure *whole,
                    struct figure *others);

/* Grow `part` into a cluster: add islands of `whole` until it has no bond with the rest, or is
 * wider or taller than `room`. Return the work that it took. */
int64_t law_cluster(const struct law *law, struct figure *part, const struct figure *whole,
                    struct box room);

/* The square about a cell of the frame. */
unsigned figure_square(const struct figure *figure, int column, int row);

#endif
