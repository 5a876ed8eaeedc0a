#include "recognizer/identifier.h"

#include "recognizer/catalogue_layout.h"

enum { TRIM_SHAPES = 1 << 15, VERDICT_SLOTS_MIN = 64, VERDICT_SLOTS_MAX = 1 << 16 };

struct verdict {
    uint64_t hash; /* 0 in a free slot. */
    const struct object *object;
    int16_t x, y;
    uint16_t phase;
    uint8_t orientation;
};

static void forget_verdicts(struct identifier *identifier)
{
    budget_release(identifier->verdicts);
    identifier->verdicts = NULL;
    identifier->verdict_slots = 0;
    identifier->verdicts_made = 0;
}

void identifier_free(struct identifier *identifier)
{
    for (size_t i = 0; i < identifier->count; i++) {
        object_unref(&identifier->learnt[i]->object);
    }
    budget_release(identifier->learnt);
    lexicon_free(&identifier->lexicon);
    forget_verdicts(identifier);
}

void identifier_reset(struct identifier *identifier, const struct catalogue *catalogue,
                      const struct rule *rule, struct budget *budget)
{
    identifier_free(identifier);
    *identifier = (struct identifier){.budget = budget, .lexicon.budget = budget};
    law_init(&identifier->law, rule);
    identifier->catalogue = identifier->law.is_life ? catalogue : NULL;
}

bool identifier_trim(struct identifier *identifier)
{
    if (identifier->lexicon.count < MAX(TRIM_SHAPES, 2 * identifier->kept_shapes)) {
        return false;
    }
    forget_verdicts(identifier);
    lexicon_clear(&identifier->lexicon);
    size_t kept = 0;
    for (size_t i = 0; i < identifier->count; i++) {
        struct species *species = identifier->learnt[i];
        if (atomic_load(&species->references) > 1) {
            lexicon_add(&identifier->lexicon, species);
            identifier->learnt[kept++] = species;
        } else {
            object_unref(&species->object);
        }
    }
    identifier->count = kept;
    identifier->kept_shapes = identifier->lexicon.count;
    identifier->lesson++;
    return true;
}

bool identifier_match(const struct identifier *identifier, struct sheet *sheet,
                      const struct tile *tile, struct error *err)
{
    struct layer *layer = sheet_layer(sheet, tile);
    uint64_t spots = layer->lesson == identifier->lesson ? layer->stale : UINT64_MAX;
    if (spots == 0) {
        return true;
    }
    struct vocabulary vocabulary = {
        .law = &identifier->law,
        .named = identifier->catalogue == NULL ? NULL : &identifier->catalogue->objects,
        .learnt = identifier->count == 0 ? NULL : &identifier->lexicon};
    uint64_t far_sighted = 0;
    layer->stale = spots;
    layer_drop_matches(layer, ORIGIN_BIT(ORIGIN_LEXICON) | ORIGIN_BIT(ORIGIN_MEMORY), spots);
    if (!matcher_scan(sheet, tile, spots, &vocabulary, &far_sighted, err)) {
        return false;
    }
    layer->far_sighted = (layer->far_sighted & ~spots) | far_sighted;
    layer->stale = 0;
    layer->lesson = identifier->lesson;
    return true;
}

/* The species is the identifier's from now on, even after a failure. */
static bool learn(struct identifier *identifier, struct species *species, struct error *err)
{
    struct species **learnt =
        budget_grow(identifier->budget, identifier->learnt, &identifier->capacity,
                    identifier->count + 1, sizeof(struct species *), err);
    if (learnt != NULL) {
        identifier->learnt = learnt;
    }
    if (learnt == NULL || !lexicon_reserve(&identifier->lexicon, lexicon_cost(species), err)) {
        object_unref(&species->object);
        return false;
    }
    lexicon_add(&identifier->lexicon, species);
    learnt[identifier->count++] = species;
    identifier->lesson++;
    return true;
}

bool identifier_name(struct identifier *identifier, const struct figure *figure, int32_t period,
                     struct structure *found, struct error *err)
{
    const struct catalogue *catalogue = identifier->catalogue;
    if ((catalogue != NULL && lexicon_find(&catalogue->objects, figure, found)) ||
        lexicon_find(&identifier->lexicon, figure, found)) {
        return true;
    }
    struct species *species = NULL;
    *found = (struct structure){0};
    if (!species_from_figure(&identifier->law, figure, period, span_of(""), identifier->budget,
                             &species, err)) {
        return false;
    }
    if (species == NULL) {
        return true;
    }
    *found = species_at(species, figure);
    return learn(identifier, species, err);
}

bool identifier_recall(const struct identifier *identifier, uint64_t hash, struct point corner,
                       struct structure *found)
{
    if (identifier->verdicts == NULL) {
        return false;
    }
    const struct verdict *verdict = &identifier->verdicts[hash % identifier->verdict_slots];
    *found = (struct structure){.object = verdict->object,
                                .x = corner.x + verdict->x,
                                .y = corner.y + verdict->y,
                                .phase = verdict->phase,
                                .orientation = verdict->orientation};
    return verdict->hash == hash && hash != 0;
}

static bool grow_verdicts(struct identifier *identifier, struct error *err)
{
    size_t slots = MAX(VERDICT_SLOTS_MIN, 4 * identifier->verdict_slots);
    struct verdict *verdicts = budget_alloc(identifier->budget, slots, sizeof *verdicts, err);
    if (verdicts == NULL) {
        return false;
    }
    for (size_t i = 0; i < identifier->verdict_slots; i++) {
        if (identifier->verdicts[i].hash != 0) {
            verdicts[identifier->verdicts[i].hash % slots] = identifier->verdicts[i];
        }
    }
    budget_release(identifier->verdicts);
    identifier->verdicts = verdicts;
    identifier->verdict_slots = slots;
    return true;
}

bool identifier_remember(struct identifier *identifier, uint64_t hash, struct point corner,
                         const struct structure *found, struct error *err)
{
    if (identifier->verdicts_made >= identifier->verdict_slots / 2 &&
        identifier->verdict_slots < VERDICT_SLOTS_MAX && !grow_verdicts(identifier, err)) {
        return false;
    }
    identifier->verdicts_made++;
    identifier->verdicts[hash % identifier->verdict_slots] =
        (struct verdict){.hash = hash,
                         .object = found->object,
                         .x = (int16_t)(found->object == NULL ? 0 : found->x - corner.x),
                         .y = (int16_t)(found->object == NULL ? 0 : found->y - corner.y),
                         .phase = (uint16_t)found->phase,
                         .orientation = found->orientation};
    return true;
}
