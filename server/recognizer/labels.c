/* A match gets the id of the label that, left alone since the last look, would now be that match.
 *
 * A match remembers its label. For a still life or an oscillator of period 2 that is proof enough,
 * as long as the label has lasted: it has been seen in every look, and is the same in all
 * generations of the match's parity. The other matches are strangers. They are put in a hash table,
 * in which the labels that nobody has claimed seek themselves. */
#include "recognizer/labels.h"

#include <string.h>

#include "base/macros.h"
#include "recognizer/rivals.h"

enum label_state { LABEL_HOLE, LABEL_UNCLAIMED, LABEL_CLAIMED };

enum { HOLES_TOLERATED = 64 };

struct stranger {
    struct match *match;
    const struct tile *tile;
};

struct update {
    struct labels *labels;
    const struct sheet *sheet;
    struct stranger *strangers;
    size_t count;
    uint32_t *slots; /* One more than a stranger's index, or 0. */
    size_t slot_mask;
};

void labels_clear(struct labels *labels)
{
    for (size_t i = 0; i < labels->count; i++) {
        object_unref(labels->items[i].object);
    }
    budget_release(labels->items);
    budget_release(labels->states);
    *labels = (struct labels){.budget = labels->budget, .last_id = labels->last_id};
}

static bool resize(struct labels *labels, size_t capacity, struct error *err)
{
    labels->capacity = MIN(labels->capacity, capacity);
    struct structure *items =
        budget_resize(labels->budget, labels->items, capacity, sizeof *items, err);
    if (items == NULL) {
        return false;
    }
    labels->items = items;
    uint8_t *states = budget_resize(labels->budget, labels->states, capacity, 1, err);
    if (states == NULL) {
        return false;
    }
    labels->states = states;
    labels->capacity = capacity;
    return true;
}

/* Close the holes. The matches then no longer know their labels. */
static void compact(struct labels *labels, const struct sheet *sheet)
{
    size_t kept = 0;
    for (size_t i = 0; i < labels->count; i++) {
        if (labels->states[i] != LABEL_HOLE) {
            labels->items[kept] = labels->items[i];
            labels->states[kept++] = LABEL_UNCLAIMED;
        }
    }
    labels->count = kept;
    labels->holes = 0;
    for (size_t t = 0; t < 2 * sheet->count; t++) {
        struct layer *layer = sheet->tiles[t / 2]->layers[t % 2];
        for (size_t i = 0; layer != NULL && i < layer->count; i++) {
            layer->matches[i].label = 0;
        }
    }
}

static void claim_or_enlist(struct update *update, const struct tile *tile, struct match *match)
{
    struct labels *labels = update->labels;
    const struct object *object = match->object;
    if (match->label == 0 || labels->states[match->label - 1] == LABEL_HOLE || object->period > 2 ||
        object->kind == KIND_SPACESHIP) {
        match->label = 0;
        update->strangers[update->count++] = (struct stranger){match, tile};
        return;
    }
    labels->states[match->label - 1] = LABEL_CLAIMED;
    if (object->period == 2) {
        struct structure *label = &labels->items[match->label - 1];
        struct structure now = sheet_place(update->sheet, tile, match);
        label->x = now.x;
        label->y = now.y;
        label->phase = now.phase;
    }
}

static struct structure place_of(const struct update *update, size_t stranger)
{
    const struct stranger *it = &update->strangers[stranger];
    return sheet_place(update->sheet, it->tile, it->match);
}

static size_t first_slot(const struct update *update, const struct structure *structure)
{
    uint64_t place = (uint64_t)structure->x * UINT64_C(0x9E3779B97F4A7C15) +
                     (uint64_t)structure->y * UINT64_C(0xC2B2AE3D27D4EB4F);
    return ((place ^ place >> 32) * UINT64_C(0xBF58476D1CE4E5B9) >> 32) & update->slot_mask;
}

static void file_strangers(struct update *update)
{
    while (update->slot_mask < 2 * update->count) {
        update->slot_mask = 2 * update->slot_mask + 1;
    }
    memset(update->slots, 0, (update->slot_mask + 1) * sizeof *update->slots);
    for (size_t i = 0; i < update->count; i++) {
        struct structure place = place_of(update, i);
        size_t slot = first_slot(update, &place);
        while (update->slots[slot] != 0) {
            slot = (slot + 1) & update->slot_mask;
        }
        update->slots[slot] = (uint32_t)i + 1;
    }
}

/* Move a label on to the stranger that it has become, or drop it. */
static void follow(struct update *update, size_t index, int64_t generations)
{
    struct labels *labels = update->labels;
    struct structure *label = &labels->items[index];
    *label = sheet_wrapped(update->sheet, structure_after(label, generations));
    size_t slot = first_slot(update, label);
    for (; update->slots[slot] != 0; slot = (slot + 1) & update->slot_mask) {
        struct structure place = place_of(update, update->slots[slot] - 1);
        if (structure_same_place(&place, label)) {
            update->strangers[update->slots[slot] - 1].match->label = (uint32_t)index + 1;
            return;
        }
    }
    object_unref(label->object);
    label->object = NULL;
    labels->states[index] = LABEL_HOLE;
    labels->holes++;
}

static void label_the_new(struct update *update, int64_t generation)
{
    struct labels *labels = update->labels;
    for (size_t i = 0; i < update->count; i++) {
        struct match *match = update->strangers[i].match;
        if (match->label == 0) {
            struct structure label = place_of(update, i);
            label.id = ++labels->last_id;
            label.since = generation;
            (void)object_ref(label.object);
            labels->items[labels->count] = label;
            labels->states[labels->count++] = LABEL_UNCLAIMED;
            match->label = (uint32_t)labels->count;
        }
    }
}

static void assign(struct update *update, unsigned origins, int64_t generation)
{
    struct labels *labels = update->labels;
    const struct sheet *sheet = update->sheet;
    for (size_t t = 0; t < sheet->count; t++) {
        struct layer *layer = sheet_layer(sheet, sheet->tiles[t]);
        for (size_t i = 0; i < layer->count; i++) {
            struct match *match = &layer->matches[i];
            if (match->hidden) {
                match->hidden = false;
            } else if (origins & ORIGIN_BIT(match->origin)) {
                claim_or_enlist(update, sheet->tiles[t], match);
            }
        }
    }
    file_strangers(update);
    for (size_t i = 0; i < labels->count; i++) {
        if (labels->states[i] == LABEL_UNCLAIMED) {
            follow(update, i, generation - labels->generation);
        }
        labels->states[i] = labels->states[i] == LABEL_HOLE ? LABEL_HOLE : LABEL_UNCLAIMED;
    }
    label_the_new(update, generation);
    labels->generation = generation;
}

bool labels_update(struct labels *labels, struct sheet *sheet, unsigned origins, int64_t generation,
                   struct error *err)
{
    if (labels->holes > HOLES_TOLERATED && labels->holes > labels->count / 2) {
        compact(labels, sheet);
    }
    size_t matches = 0;
    for (size_t t = 0; t < sheet->count; t++) {
        matches += sheet_layer(sheet, sheet->tiles[t])->count;
    }
    size_t needed = labels->count + matches + 1;
    if ((needed > labels->capacity || needed < labels->capacity / 8) &&
        !resize(labels, needed + needed / 4, err)) {
        return false;
    }
    /* The table has at most four slots for each stranger. */
    struct update update = {.labels = labels, .sheet = sheet};
    update.strangers = budget_resize(labels->budget, NULL, matches + 1,
                                     sizeof *update.strangers + 4 * sizeof *update.slots, err);
    if (update.strangers == NULL) {
        return false;
    }
    update.slots = (uint32_t *)(update.strangers + matches + 1);
    rivals_hide(sheet, origins);
    assign(&update, origins, generation);
    budget_release(update.strangers);
    return true;
}
