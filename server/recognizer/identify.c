#include "lifed/identify.h"

#include "recognizer/catalogue_layout.h"
#include "recognizer/species.h"

static bool look_up(const struct catalogue *catalogue, const struct figure *figure,
                    struct structure *found)
{
    return (lexicon_find(&catalogue->objects, figure, found) && found->object->kind != KIND_GUN) ||
           lexicon_find(&catalogue->constellations, figure, found);
}

bool identify(const struct catalogue *catalogue, const struct rule *rule,
              const struct bitmap *cells, int32_t period_max, struct budget *budget,
              struct structure *found, struct error *err)
{
    struct figure figure;
    struct structure known;
    *found = (struct structure){0};
    if (!figure_of_bitmap(&figure, cells)) {
        return true;
    }
    if (catalogue != NULL && rule_is_life(rule) && look_up(catalogue, &figure, &known)) {
        if (known.object->period <= period_max) {
            *found = known;
        }
        return true;
    }
    struct law law;
    struct species *species = NULL;
    law_init(&law, rule);
    if (law_has_objects(&law) &&
        !species_from_figure(&law, &figure, period_max, span_of(""), budget, &species, err)) {
        return false;
    }
    if (species != NULL) {
        *found = species_at(species, &figure);
    }
    return true;
}
