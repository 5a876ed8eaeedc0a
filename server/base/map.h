/* A hash map from bytes to pointers. It borrows both keys and values. Not thread-safe. */
#ifndef LIFED_BASE_MAP_H
#define LIFED_BASE_MAP_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "lifed/budget.h"
#include "lifed/error.h"

/* Start from `{0}`. Give a random `seed` to a map whose keys clients choose. */
struct map {
    struct map_slot *slots;
    size_t count, capacity;
    struct budget *budget;
    uint64_t seed;
};

void map_free(struct map *map);

/* The key's value, or NULL. */
void *map_get(const struct map *map, const void *key, size_t key_length);

/* Set the key's value, which must not be NULL. The key must stay valid while it is in the map. */
bool map_put(struct map *map, const void *key, size_t key_length, void *value, struct error *err);

/* Take the key out and return its value, or NULL. */
void *map_remove(struct map *map, const void *key, size_t key_length);

/* The next value in no particular order, or NULL at the end. Start `*position` at 0, and do not
 * change the map meanwhile. */
void *map_next(const struct map *map, size_t *position);

#endif
