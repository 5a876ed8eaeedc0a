/* The structures of the last look, and who they were in the look before. */
#ifndef LIFED_RECOGNIZER_LABELS_H
#define LIFED_RECOGNIZER_LABELS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "recognizer/sheet.h"

struct label_note {
    uint8_t state;
    /* An oscillator of period 2 is kept as it is in even generations. This makes it the other. */
    uint8_t phase_flip;
    int8_t dx, dy;
};

/* Start from `{.budget = budget}`. */
struct labels {
    struct budget *budget;
    /* In rising order of id, each with a reference to its object. A NULL object is a hole. */
    struct structure *items;
    struct label_note *notes; /* For each item. */
    size_t count, holes, capacity;
    int64_t generation, last_id;
};

/* Copy a label as of the last update, or a hole. */
static inline void labels_get(const struct labels *labels, const struct sheet *sheet, size_t index,
                              struct structure *label)
{
    const struct structure *item = &labels->items[index];
    struct label_note note = labels->generation & 1 ? labels->notes[index] : (struct label_note){0};
    struct point corner = sheet_wrap(sheet, (struct point){item->x + note.dx, item->y + note.dy});
    int32_t phase = item->phase ^ note.phase_flip;
    *label = *item;
    label->x = corner.x;
    label->y = corner.y;
    label->phase = phase;
}

/* Drop all labels. Their ids are not used again. */
void labels_clear(struct labels *labels);

/* Make the labels the matches of these origins that no larger one hides. */
bool labels_update(struct labels *labels, struct sheet *sheet, unsigned origins, int64_t generation,
                   struct error *err);

#endif
