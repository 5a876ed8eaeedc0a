#include "engine/forest.h"

#include <string.h>

#include "base/macros.h"
#include "engine/memo.h"

#define LEAF_FLAG UINT32_C(0x80000000)
#define MAX_CAPACITY ((size_t)1 << 30)

static uint64_t hash_leaf(const struct forest *forest, const union leaf *leaf)
{
    uint64_t seed = (uintptr_t)forest->index;
    return hash_pair(hash_pair(leaf->words[0], leaf->words[1], seed),
                     hash_pair(leaf->words[2], leaf->words[3], seed), seed);
}

static uint32_t tag_of(const struct forest *forest, uint64_t hash, bool leaf)
{
    return ((uint32_t)(hash >> 33) & ~forest->index_mask) | (leaf ? LEAF_FLAG : 0);
}

static void enter(struct forest *forest, uint32_t id)
{
    const union slot *slot = &forest->slots[id];
    bool leaf = forest->levels[id] == LEAF_LEVEL;
    uint64_t hash = leaf ? hash_leaf(forest, &slot->leaf)
                         : hash_four(slot->node.quarters, (uintptr_t)forest->index);
    uint64_t at = hash;
    while (forest->index[at & forest->index_mask] != 0) {
        at++;
    }
    forest->index[at & forest->index_mask] = tag_of(forest, hash, leaf) | id;
}

bool forest_resize(struct forest *forest, size_t capacity, struct error *err)
{
    if (capacity > MAX_CAPACITY) {
        return FAIL(err, ERR_MEMORY_LIMIT, "this pattern has too many distinct parts");
    }
    union slot *slots = budget_resize(forest->budget, forest->slots, capacity, sizeof *slots, err);
    if (slots == NULL) {
        return false;
    }
    forest->slots = slots;
    uint8_t *levels = budget_resize(forest->budget, forest->levels, capacity, 1, err);
    if (levels == NULL) {
        return false;
    }
    forest->levels = levels;
    size_t entries = 2;
    while (entries < 2 * capacity) {
        entries *= 2;
    }
    uint32_t *index = budget_alloc(forest->budget, entries, sizeof *index, err);
    if (index == NULL) {
        return false;
    }
    budget_release(forest->index);
    forest->index = index;
    forest->index_mask = (uint32_t)(entries - 1);
    forest->capacity = (uint32_t)capacity;
    for (uint32_t id = 1; id < forest->count; id++) {
        enter(forest, id);
    }
    return true;
}

bool forest_init(struct forest *forest, size_t capacity, struct budget *budget, struct error *err)
{
    *forest = (struct forest){.budget = budget, .count = 1, .summary_count = 1};
    if (!forest_resize(forest, capacity + 1, err)) {
        forest_free(forest);
        return false;
    }
    forest->slots[0] = (union slot){0};
    forest->levels[0] = 0;
    return true;
}

void forest_free(struct forest *forest)
{
    budget_release(forest->slots);
    budget_release(forest->levels);
    budget_release(forest->index);
    budget_release(forest->summaries);
    *forest = (struct forest){0};
}

bool forest_ok(struct forest *forest, struct error *err)
{
    if (!forest_failed(forest)) {
        return true;
    }
    *err = forest->failure;
    forest->failure.code = ERR_NONE;
    return false;
}

static uint32_t append(struct forest *forest, unsigned level, const union slot *slot)
{
    if (forest_failed(forest) ||
        (forest->count == forest->capacity &&
         !forest_resize(forest, 2 * (size_t)forest->capacity, &forest->failure))) {
        return 0;
    }
    uint32_t id = forest->count++;
    forest->slots[id] = *slot;
    forest->levels[id] = (uint8_t)level;
    enter(forest, id);
    return id;
}

/* The id of the square whose slot starts with these bytes, or 0. */
static inline uint32_t find(const struct forest *forest, uint64_t hash, const void *key, bool leaf)
{
    uint32_t tag = tag_of(forest, hash, leaf);
    size_t size = leaf ? sizeof(union leaf) : QUARTERS * sizeof(uint32_t);
    for (uint64_t at = hash;; at++) {
        uint32_t entry = forest->index[at & forest->index_mask];
        if (entry == 0) {
            return 0;
        }
        uint32_t id = entry ^ tag;
        if (id <= forest->index_mask && memcmp(&forest->slots[id], key, size) == 0) {
            return id;
        }
    }
}

uint32_t forest_leaf(struct forest *forest, const union leaf *leaf)
{
    if (leaf_is_empty(leaf)) {
        return 0;
    }
    uint32_t id = find(forest, hash_leaf(forest, leaf), leaf, true);
    return id != 0 ? id : append(forest, LEAF_LEVEL, &(union slot){.leaf = *leaf});
}

uint32_t forest_node(struct forest *forest, unsigned level, const uint32_t quarters[QUARTERS])
{
    if ((quarters[NW] | quarters[NE] | quarters[SW] | quarters[SE]) == 0) {
        return 0;
    }
    uint32_t id = find(forest, hash_four(quarters, (uintptr_t)forest->index), quarters, false);
    if (id != 0) {
        return id;
    }
    union slot slot = {0};
    memcpy(slot.node.quarters, quarters, sizeof slot.node.quarters);
    return append(forest, level, &slot);
}

static bool measure(struct forest *forest, uint32_t id, unsigned level)
{
    struct node *node = &forest->slots[id].node;
    if (id == 0 || level < SUMMARY_LEVEL || node->summary != 0) {
        return true;
    }
    for (unsigned q = 0; q < QUARTERS; q++) {
        if (!measure(forest, node->quarters[q], level - 1)) {
            return false;
        }
    }
    struct summary *summaries =
        budget_grow(forest->budget, forest->summaries, &forest->summary_capacity,
                    forest->summary_count + 1, sizeof *summaries, &forest->failure);
    if (summaries == NULL) {
        return false;
    }
    forest->summaries = summaries;
    summaries[forest->summary_count] = summary_compute(forest->slots, summaries, id, level);
    node->summary = (uint32_t)forest->summary_count++;
    return true;
}

struct quadtree forest_view(struct forest *forest, struct square root)
{
    if (forest_failed(forest) || !measure(forest, root.id, root.level)) {
        root.id = 0;
    }
    return (struct quadtree){forest->slots, forest->summaries, root};
}
