/* A rule's table, compiled into the form in which a kernel applies it to many cells at once. */
#ifndef LIFED_ENGINE_CIRCUIT_H
#define LIFED_ENGINE_CIRCUIT_H

#include <stdint.h>

#include "lifed/rule.h"

struct kernel;

enum circuit_kind {
    CIRCUIT_LIFE,    /* B3/S23, which the kernels know by heart. */
    CIRCUIT_COUNTS,  /* Any Life-like rule: `polynomial`. */
    CIRCUIT_DIAGRAM, /* Any table: `diagram`. */
    CIRCUIT_KINDS,
};

enum { POLYNOMIAL_TERMS = 16 };

/* The next state as an exclusive-or of products. Each number is all zeros or all ones.
 *
 * Bit 0 of a term's index puts the cell in its product, and bits 1 to 3 the low bits of the total
 * of the 3x3 square. Those cannot tell totals of 8 and 9 from 0 and 1, so two corrections follow:
 * for a dead cell, and for a live cell, with eight neighbours. */
struct polynomial {
    uint32_t terms[POLYNOMIAL_TERMS];
    uint32_t crowded_birth, crowded_survival;
};

enum {
    SQUARE_CELLS = 9,
    DIAGRAM_CONSTANTS = 2,
    /* Level by level from the root, no diagram of nine inputs has more gates than this. */
    DIAGRAM_GATES_MAX = 1 + 2 + 4 + 8 + 16 + 32 + 64 + 12 + 2,
};

/* A reduced binary decision diagram, from the leaves up. Values 0 and 1 are the constants, and
 * gate g makes value DIAGRAM_CONSTANTS + g by choosing between two earlier ones. */
struct diagram {
    struct level {
        uint8_t cell; /* Which cell of the 3x3 square chooses, counted row by row. */
        uint8_t end;  /* The level's gates end before this one. */
    } levels[SQUARE_CELLS];
    struct gate {
        uint8_t if_dead, if_alive;
    } gates[DIAGRAM_GATES_MAX];
    uint8_t result;
};

struct circuit {
    const struct kernel *kernel;
    enum circuit_kind kind;
    bool fills_void; /* Whether a cell with no neighbours is born. */
    unsigned cost;   /* The time that a cell takes, roughly, where B3/S23 takes 1. */
    union {
        struct polynomial polynomial;
        struct diagram diagram;
    };
};

void circuit_compile(struct circuit *circuit, const struct rule *rule, const struct kernel *kernel);

#endif
