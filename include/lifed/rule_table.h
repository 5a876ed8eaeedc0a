/* What a rule does with each neighbourhood. */
#ifndef LIFED_RULE_TABLE_H
#define LIFED_RULE_TABLE_H

#include <stdint.h>

#include "lifed/rule.h"

/* The middle cell's next state: dead or alive whatever it was, the same as it was, or flipped. */
enum outcome { OUTCOME_DEAD, OUTCOME_ALIVE, OUTCOME_SAME, OUTCOME_FLIP, OUTCOMES };

enum { RULE_TABLE_CLASSES = 51 };

struct rule_table_row {
    uint8_t weight;      /* Live neighbours. */
    uint8_t class_index; /* Into `classes`. */
    enum outcome next;
};

/* Neighbourhoods that are turns or mirror images of each other. */
struct rule_table_class {
    char name[3]; /* Hensel's: "0", "2a", "3i". */
    uint8_t member_count;
    uint8_t members[ORIENTATIONS]; /* Rising. */
};

struct rule_table {
    struct rule_table_row rows[NEIGHBOURHOODS];
    struct rule_table_class classes[RULE_TABLE_CLASSES]; /* By weight, then by letter. */
    unsigned totals[OUTCOMES];
};

void rule_table_fill(const struct rule *rule, struct rule_table *table);

/* "dead", "alive", "same" or "flip". */
const char *outcome_name(enum outcome outcome);

#endif
