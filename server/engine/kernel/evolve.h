/* The next state of a vector of cells, a bit a cell, under each kind of circuit. */
#ifndef LIFED_ENGINE_KERNEL_EVOLVE_H
#define LIFED_ENGINE_KERNEL_EVOLVE_H

#include "engine/circuit.h"
#include "engine/kernel/vector.h"

/* The most vectors that evolve() takes at once: a tile's worth. */
enum { GROUP_MAX = 32 / LANES };

/* Three cells side by side, for each bit. A circuit that counts gets the sum of the three, made
 * once for the three rows that need it; a diagram gets the cells. */
struct trio {
    vector centre;
    vector low;  /* The low bit of the sum, or the west cell. */
    vector high; /* The high bit of the sum, or the east cell. */
};

/* The 3x3 square of each bit. */
struct square {
    struct trio above, level, below;
};

INLINE struct trio trio_of(enum circuit_kind kind, vector west, vector centre, vector east)
{
    if (kind == CIRCUIT_DIAGRAM) {
        return (struct trio){centre, west, east};
    }
    return (struct trio){centre, xor3(west, centre, east), majority(west, centre, east)};
}

/* The total of a square is ones + 2 * (carry + twos) + 4 * fours. */
struct total {
    vector ones, carry, twos, fours;
};

INLINE struct total total_of(struct trio a, struct trio b, struct trio c)
{
    return (struct total){xor3(a.low, b.low, c.low), majority(a.low, b.low, c.low),
                          xor3(a.high, b.high, c.high), majority(a.high, b.high, c.high)};
}

/* Both circuits were found by search, and lean on a live cell being part of its own total. */
INLINE vector next_life(vector cell, struct trio a, struct trio b, struct trio c)
{
#ifdef LOGIC
    struct total total = total_of(a, b, c);
    vector just_one = LOGIC(0x16, total.twos, total.fours, total.carry);
    vector three_or_four = LOGIC(0x61, just_one, total.fours, total.ones);
    return LOGIC(0xE0, three_or_four, total.ones, cell);
#else
    vector p = b.low ^ c.low;
    vector q = b.high ^ c.high;
    vector r = q ^ (p | c.low);
    vector s = q | (c.high ^ r);
    vector t = p ^ a.low;
    return (s ^ (~r & a.high)) & ~(a.high ^ r ^ (t & a.low)) & (cell | t);
#endif
}

/* A polynomial with each number spread over a vector. */
struct coefficients {
    vector terms[POLYNOMIAL_TERMS];
    vector crowded_birth, crowded_survival;
};

/* Four terms in two variables. */
INLINE vector bilinear(const vector terms[4], vector x, vector y)
{
    return xor_and(xor_and(terms[0], terms[1], x), xor_and(terms[2], terms[3], x), y);
}

INLINE vector next_counts(const struct coefficients *rule, vector cell, struct trio a,
                          struct trio b, struct trio c)
{
    struct total total = total_of(a, b, c);
    vector parts[4];
    UNROLLED
    for (size_t i = 0; i < 4; i++) {
        parts[i] = bilinear(&rule->terms[4 * i], cell, total.ones);
    }
    vector twos = total.carry ^ total.twos;
    vector fours = xor_and(total.fours, total.carry, total.twos);
    vector eights = total.fours & ~fours;
    vector correction = xor_and(rule->crowded_birth & ~cell, rule->crowded_survival, total.ones);
    return xor_and(bilinear(parts, twos, fours), eights, correction);
}

/* The diagram is interpreted, on several vectors at a time to spread the cost of reading it. */
INLINE void next_diagram(const struct diagram *diagram, const struct square squares[GROUP_MAX],
                         vector next[GROUP_MAX])
{
    vector cells[SQUARE_CELLS][GROUP_MAX];
    vector values[DIAGRAM_CONSTANTS + DIAGRAM_GATES_MAX][GROUP_MAX];
    UNROLLED
    for (int i = 0; i < GROUP_MAX; i++) {
        const struct trio rows[3] = {squares[i].above, squares[i].level, squares[i].below};
        UNROLLED
        for (size_t row = 0; row < 3; row++) {
            cells[3 * row][i] = rows[row].low;
            cells[3 * row + 1][i] = rows[row].centre;
            cells[3 * row + 2][i] = rows[row].high;
        }
        values[0][i] = splat(0);
        values[1][i] = splat(UINT32_MAX);
    }
    size_t index = 0;
    for (int level = 0; level < SQUARE_CELLS; level++) {
        vector selector[GROUP_MAX];
        UNROLLED
        for (int i = 0; i < GROUP_MAX; i++) {
            selector[i] = cells[diagram->levels[level].cell][i];
        }
        for (size_t end = diagram->levels[level].end; index < end; index++) {
            struct gate gate = diagram->gates[index];
            UNROLLED
            for (int i = 0; i < GROUP_MAX; i++) {
                values[DIAGRAM_CONSTANTS + index][i] =
                    choose(values[gate.if_dead][i], values[gate.if_alive][i], selector[i]);
            }
        }
    }
    UNROLLED
    for (int i = 0; i < GROUP_MAX; i++) {
        next[i] = values[diagram->result][i];
    }
}

/* A circuit made ready for a loop. */
struct evolver {
    struct coefficients coefficients;
    const struct diagram *diagram;
};

INLINE void evolver_init(struct evolver *evolver, enum circuit_kind kind,
                         const struct circuit *circuit)
{
    evolver->diagram = &circuit->diagram;
    if (kind == CIRCUIT_COUNTS) {
        UNROLLED
        for (int i = 0; i < POLYNOMIAL_TERMS; i++) {
            evolver->coefficients.terms[i] = splat(circuit->polynomial.terms[i]);
        }
        evolver->coefficients.crowded_birth = splat(circuit->polynomial.crowded_birth);
        evolver->coefficients.crowded_survival = splat(circuit->polynomial.crowded_survival);
    }
}

/* The next state of `count` vectors, which for a diagram is GROUP_MAX. */
INLINE void evolve(const struct evolver *evolver, enum circuit_kind kind, int count,
                   const struct square squares[], vector next[])
{
    if (kind == CIRCUIT_DIAGRAM) {
        next_diagram(evolver->diagram, squares, next);
        return;
    }
    UNROLLED
    for (int i = 0; i < count; i++) {
        /* Sums commute. In this order, two rows that follow each other start on the same pair. */
        struct square square = squares[i];
        struct trio a = i % 2 == 0 ? square.above : square.below;
        struct trio b = i % 2 == 0 ? square.level : square.above;
        struct trio c = i % 2 == 0 ? square.below : square.level;
        next[i] = kind == CIRCUIT_LIFE
                      ? next_life(square.level.centre, a, b, c)
                      : next_counts(&evolver->coefficients, square.level.centre, a, b, c);
    }
}

#endif
