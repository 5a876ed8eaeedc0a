/* The next state of a vector of cells, a bit a cell, under each kind of circuit. */
#ifndef LIFED_ENGINE_KERNEL_EVOLVE_H
#define LIFED_ENGINE_KERNEL_EVOLVE_H

#include "engine/circuit.h"
#include "engine/kernel/vector.h"

/* The most vectors that evolve() takes at once, and what a table always takes. */
enum { TILE_VECTORS = VALUE_BYTES / VECTOR_BYTES };

/* Three cells side by side, for each bit. A circuit that counts gets the sum of the three, made
 * once for the three rows that need it; a table gets the cells. */
struct trio {
    vector low; /* The low bit of the sum, or the west cell. */
    vector centre;
    vector high; /* The high bit of the sum, or the east cell. */
};

/* The 3x3 square of each bit. */
struct square {
    struct trio above, level, below;
};

INLINE struct trio trio_of(enum circuit_kind kind, vector west, vector centre, vector east)
{
    if (kind == CIRCUIT_TABLE) {
        return (struct trio){west, centre, east};
    }
    struct sum sum = add3(west, east, centre);
    return (struct trio){sum.low, centre, sum.high};
}

/* The total of a square is ones + 2 * (carry + twos) + 4 * fours. */
struct total {
    vector ones, carry, twos, fours;
};

INLINE struct total total_of(struct trio a, struct trio b, struct trio c)
{
    struct sum low = add3(a.low, b.low, c.low);
    struct sum high = add3(a.high, b.high, c.high);
    return (struct total){low.low, low.high, high.low, high.high};
}

/* The next state is alive if the total is 3, or 4 with a live cell. The second form is in
 * gates of two inputs, and its first four lines serve two rows. */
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

/* A counts_circuit with each number spread over a vector. */
struct coefficients {
    vector terms[OUTER_TERMS];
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

INLINE vector value_at(const void *values, uint16_t offset)
{
    return *(const vector *)((const char *)values + offset);
}

/* Four terms whose coefficients are among `values`. */
INLINE vector bilinear_at(const void *values, const uint16_t terms[4], vector x, vector y)
{
    const vector found[4] = {value_at(values, terms[0]), value_at(values, terms[1]),
                             value_at(values, terms[2]), value_at(values, terms[3])};
    return bilinear(found, x, y);
}

INLINE void next_table(const struct table_circuit *table, const struct square squares[TILE_VECTORS],
                       vector next[TILE_VECTORS])
{
    vector values[PAIR_FUNCTIONS + OUTER_TERMS][TILE_VECTORS];
    UNROLLED
    for (int i = 0; i < TILE_VECTORS; i++) {
        UNROLLED
        for (uint32_t terms = 0; terms < PAIR_FUNCTIONS; terms++) {
            vector cell = squares[i].level.centre;
            vector north = squares[i].above.centre;
            values[terms][i] = splat(-(terms & 1)) ^ (cell & -(terms >> 1 & 1)) ^
                               (north & -(terms >> 2 & 1)) ^ (cell & north & -(terms >> 3));
        }
    }
    for (size_t inner = 0; inner < table->inner_count; inner++) {
        const uint16_t *terms = table->inner[inner];
        vector sums[TILE_VECTORS];
        UNROLLED
        for (int i = 0; i < TILE_VECTORS; i++) {
            struct trio level = squares[i].level;
            sums[i] = xor_and(bilinear_at(&values[0][i], terms, level.low, level.high),
                              bilinear_at(&values[0][i], terms + 4, level.low, level.high),
                              squares[i].below.centre);
        }
        UNROLLED
        for (int i = 0; i < TILE_VECTORS; i++) {
            values[PAIR_FUNCTIONS + inner][i] = sums[i];
        }
    }
    vector parts[TILE_VECTORS][4];
    UNROLLED
    for (size_t part = 0; part < 4; part++) {
        UNROLLED
        for (int i = 0; i < TILE_VECTORS; i++) {
            parts[i][part] = bilinear_at(&values[0][i], &table->outer[4 * part],
                                         squares[i].above.low, squares[i].above.high);
        }
    }
    UNROLLED
    for (int i = 0; i < TILE_VECTORS; i++) {
        next[i] = bilinear(parts[i], squares[i].below.low, squares[i].below.high);
    }
}

/* A circuit made ready for a loop. */
struct evolver {
    struct coefficients coefficients;
    const struct table_circuit *table;
};

INLINE void evolver_init(struct evolver *evolver, enum circuit_kind kind,
                         const struct circuit *circuit)
{
    evolver->table = &circuit->table;
    if (kind == CIRCUIT_COUNTS) {
        UNROLLED
        for (int i = 0; i < OUTER_TERMS; i++) {
            evolver->coefficients.terms[i] = splat(circuit->counts.terms[i]);
        }
        evolver->coefficients.crowded_birth = splat(circuit->counts.crowded_birth);
        evolver->coefficients.crowded_survival = splat(circuit->counts.crowded_survival);
    }
}

/* The next state of `count` vectors. */
INLINE void evolve(const struct evolver *evolver, enum circuit_kind kind, int count,
                   const struct square squares[], vector next[])
{
    if (kind == CIRCUIT_TABLE) {
        next_table(evolver->table, squares, next);
        return;
    }
    UNROLLED
    for (int i = 0; i < count; i++) {
        /* Sums commute. In this order, two rows that follow each other start on the same pair. */
        struct square square = squares[i];
        bool turned = i % 2 == 1 && !HAS_LOGIC;
        struct trio a = turned ? square.below : square.above;
        struct trio b = turned ? square.above : square.level;
        struct trio c = turned ? square.level : square.below;
        next[i] = kind == CIRCUIT_LIFE
                      ? next_life(square.level.centre, a, b, c)
                      : next_counts(&evolver->coefficients, square.level.centre, a, b, c);
    }
}

#endif
