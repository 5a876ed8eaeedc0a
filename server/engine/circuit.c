#include "engine/circuit.h"

#include <string.h>

#include "base/macros.h"

enum { SQUARES = 1 << SQUARE_CELLS, CENTRE_CELL = 4, GATES_PER_COST = 12 };

static uint32_t all_bits(unsigned bit)
{
    return bit & 1 ? UINT32_MAX : 0;
}

static struct polynomial polynomial_of(unsigned birth, unsigned survival)
{
    struct polynomial made = {.crowded_birth = all_bits(birth ^ birth >> 8),
                              .crowded_survival = all_bits(survival ^ survival >> 8)};
    for (unsigned total = 0; total < 8; total++) {
        /* A live cell is part of its total, so a total of 0 can only stand for 8. */
        made.terms[(size_t)2 * total] = all_bits(birth >> total);
        made.terms[(size_t)2 * total + 1] = all_bits(survival >> (total + 7) % 8);
    }
    /* The Moebius transform turns a truth table into coefficients. */
    for (unsigned bit = 1; bit < POLYNOMIAL_TERMS; bit *= 2) {
        for (unsigned i = 0; i < POLYNOMIAL_TERMS; i++) {
            made.terms[i] ^= i & bit ? made.terms[i ^ bit] : 0;
        }
    }
    return made;
}

/* The rule's table as diagram values. Bit k of an index is the cell `order[k]`. */
static void tabulate(const struct rule *rule, const uint8_t order[SQUARE_CELLS],
                     uint8_t values[SQUARES])
{
    static const uint16_t weights[SQUARE_CELLS] = {
        NEIGHBOUR_NW, NEIGHBOUR_N,  NEIGHBOUR_NE, NEIGHBOUR_W,  NEIGHBOURHOODS,
        NEIGHBOUR_E,  NEIGHBOUR_SW, NEIGHBOUR_S,  NEIGHBOUR_SE,
    };
    uint16_t squares[SQUARES] = {0};
    for (unsigned i = 0; i < SQUARES; i++) {
        squares[i] = i == 0 ? 0 : squares[i & (i - 1)] | weights[order[__builtin_ctz(i)]];
        values[i] = rule_next(rule, squares[i] >= NEIGHBOURHOODS, squares[i] % NEIGHBOURHOODS);
    }
}

/* The value that chooses as `gate` does: one of its inputs, a gate of the level or a new gate. */
static uint8_t add_gate(struct diagram *diagram, struct level *level, uint8_t first,
                        struct gate gate)
{
    if (gate.if_dead == gate.if_alive) {
        return gate.if_dead;
    }
    uint8_t index = first;
    while (index < level->end && memcmp(&diagram->gates[index], &gate, sizeof gate) != 0) {
        index++;
    }
    if (index == level->end) {
        diagram->gates[level->end++] = gate;
    }
    return DIAGRAM_CONSTANTS + index;
}

/* Each level halves the table, by joining the entries that differ only in its cell. */
static struct diagram diagram_in_order(const struct rule *rule, const uint8_t order[SQUARE_CELLS])
{
    struct diagram diagram = {0};
    uint8_t values[SQUARES];
    tabulate(rule, order, values);
    uint8_t first = 0;
    for (int depth = 0; depth < SQUARE_CELLS; depth++) {
        struct level *level = &diagram.levels[depth];
        *level = (struct level){.cell = order[depth], .end = first};
        for (size_t i = 0; i < (size_t)SQUARES / 2 >> depth; i++) {
            values[i] =
                add_gate(&diagram, level, first, (struct gate){values[2 * i], values[2 * i + 1]});
        }
        first = level->end;
    }
    diagram.result = values[0];
    return diagram;
}

static unsigned gate_count(const struct diagram *diagram)
{
    return diagram->levels[SQUARE_CELLS - 1].end;
}

/* The order of the cells decides a diagram's size. These suit rules with symmetry. */
static struct diagram smallest_diagram(const struct rule *rule)
{
    static const uint8_t orders[][SQUARE_CELLS] = {
        {0, 2, 6, 8, 1, 3, 5, 7, CENTRE_CELL},
        {1, 3, 5, 7, 0, 2, 6, 8, CENTRE_CELL},
        {0, 1, 2, 5, 8, 7, 6, 3, CENTRE_CELL},
        {CENTRE_CELL, 0, 2, 6, 8, 1, 3, 5, 7},
    };
    struct diagram best = diagram_in_order(rule, orders[0]);
    for (size_t i = 1; i < ARRAY_LEN(orders); i++) {
        struct diagram diagram = diagram_in_order(rule, orders[i]);
        best = gate_count(&diagram) < gate_count(&best) ? diagram : best;
    }
    return best;
}

void circuit_compile(struct circuit *circuit, const struct rule *rule, const struct kernel *kernel)
{
    *circuit = (struct circuit){.kernel = kernel, .fills_void = rule_next(rule, false, 0)};
    unsigned birth = 0;
    unsigned survival = 0;
    if (rule_is_life(rule)) {
        circuit->kind = CIRCUIT_LIFE;
        circuit->cost = 1;
    } else if (rule_to_counts(rule, &birth, &survival)) {
        circuit->kind = CIRCUIT_COUNTS;
        circuit->polynomial = polynomial_of(birth, survival);
        circuit->cost = 2;
    } else {
        circuit->kind = CIRCUIT_DIAGRAM;
        circuit->diagram = smallest_diagram(rule);
        circuit->cost = 2 + gate_count(&circuit->diagram) / GATES_PER_COST;
    }
}
