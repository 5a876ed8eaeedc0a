/* The structures of the last look, and who they were in the look before. */
#ifndef LIFED_RECOGNIZER_LABELS_H
#define LIFED_RECOGNIZER_LABELS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "recognizer/sheet.h"

/* Start from `{.budget = budget}`. */
struct labels {
    struct budget *budget;
    /* In rising order of id, each with a reference to its object. A NULL object is a hole. */
    struct structure *items;
    uint8_t *states; /* For each item. */
    size_t count, holes, capacity;
    int64_t generation, last_id;
};

/* Drop all labels. Their ids are not used again. */
void labels_clear(struct labels *labels);

/* Make the labels the matches of these origins that no larger one hides. */
bool labels_update(struct labels *labels, struct sheet *sheet, unsigned origins, int64_t generation,
                   struct error *err);

#endif
