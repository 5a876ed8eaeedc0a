#include "lifed/rule_table.h"

#include "base/text.h"

_Static_assert((int)RULE_TABLE_CLASSES == (int)SYMMETRY_CLASSES, "a row for each class");

static enum outcome outcome_of(const struct rule *rule, unsigned neighbourhood)
{
    bool born = rule_next(rule, false, neighbourhood);
    bool survives = rule_next(rule, true, neighbourhood);
    if (born == survives) {
        return born ? OUTCOME_ALIVE : OUTCOME_DEAD;
    }
    return survives ? OUTCOME_SAME : OUTCOME_FLIP;
}

void rule_table_fill(const struct rule *rule, struct rule_table *table)
{
    *table = (struct rule_table){0};
    for (unsigned neighbourhood = 0; neighbourhood < NEIGHBOURHOODS; neighbourhood++) {
        struct rule_table_row row = {
            .weight = (uint8_t)__builtin_popcount(neighbourhood),
            .class_index = (uint8_t)symmetry_class_of(neighbourhood),
            .next = outcome_of(rule, neighbourhood),
        };
        table->rows[neighbourhood] = row;
        table->totals[row.next]++;
        struct rule_table_class *class = &table->classes[row.class_index];
        text_copy(class->name, sizeof class->name, symmetry_class_name(row.class_index));
        class->members[class->member_count++] = (uint8_t)neighbourhood;
    }
}

const char *outcome_name(enum outcome outcome)
{
    static const char *const names[] = {[OUTCOME_DEAD] = "dead",
                                        [OUTCOME_ALIVE] = "alive",
                                        [OUTCOME_SAME] = "same",
                                        [OUTCOME_FLIP] = "flip"};
    return names[outcome];
}
