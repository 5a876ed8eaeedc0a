/* How a forest finds a square by its content. It is inline because HashLife does little else.
 *
 * The index is a table with linear probes, at most half full. The low bits of an entry are an id;
 * the rest are a tag, which says whether it is a leaf and repeats some of its hash, so that a probe
 * seldom visits a slot in vain. A search has two steps, so that several can wait for memory at
 * once: probe_*() starts to fetch the entry, and intern_*() reads it. */
#ifndef LIFED_ENGINE_FOREST_INDEX_H
#define LIFED_ENGINE_FOREST_INDEX_H

#include <string.h>

#include "engine/forest.h"
#include "engine/memo.h"

#define LEAF_TAG UINT32_C(0x80000000)

/* The quarters of a node, each western one in the low half of a word. */
struct node_key {
    uint64_t north, south;
};

struct probe {
    uint32_t at, tag;
};

static inline struct node_key node_key(uint32_t nw, uint32_t ne, uint32_t sw, uint32_t se)
{
    return (struct node_key){nw | (uint64_t)ne << 32, sw | (uint64_t)se << 32};
}

static inline struct node_key node_key_of(const uint32_t quarters[QUARTERS])
{
    return node_key(quarters[NW], quarters[NE], quarters[SW], quarters[SE]);
}

static inline bool node_key_is_empty(struct node_key key)
{
    return (key.north | key.south) == 0;
}

static inline void index_clear(struct forest *forest)
{
    memset(forest->index, 0, ((size_t)forest->index_mask + 1) * sizeof *forest->index);
    forest->unindexed = forest->count - 1;
}

static inline struct probe probe_hash(const struct forest *forest, uint64_t hash, uint32_t kind)
{
    struct probe probe = {(uint32_t)hash & forest->index_mask,
                          ((uint32_t)(hash >> 33) & ~forest->index_mask) | kind};
    __builtin_prefetch(&forest->index[probe.at]);
    return probe;
}

static inline struct probe probe_node(const struct forest *forest, struct node_key key)
{
    return probe_hash(forest, hash_pair(key.north, key.south, (uintptr_t)forest->index), 0);
}

static inline struct probe probe_leaf(const struct forest *forest, const union leaf *leaf)
{
    uint64_t seed = (uintptr_t)forest->index;
    uint64_t hash = hash_pair(hash_pair(leaf->words[0], leaf->words[1], seed),
                              hash_pair(leaf->words[2], leaf->words[3], seed), seed);
    return probe_hash(forest, hash, LEAF_TAG);
}

/* Take the next slot for a square that the probe, now at a free entry, did not find. */
static inline uint32_t index_claim(struct forest *forest, unsigned level, struct probe probe)
{
    uint32_t id = forest->count++;
    forest->levels[id] = (uint8_t)level;
    forest->index[probe.at] = probe.tag | id;
    return id;
}

/* Find or add a square that is not empty. The index must be complete, and a slot free. */
static inline uint32_t intern_node(struct forest *forest, unsigned level, struct node_key key,
                                   struct probe probe)
{
    for (; forest->index[probe.at] != 0; probe.at = (probe.at + 1) & forest->index_mask) {
        uint32_t id = forest->index[probe.at] ^ probe.tag;
        if (id <= forest->index_mask) {
            struct node_key found = node_key_of(forest->slots[id].node.quarters);
            if (found.north == key.north && found.south == key.south) {
                return id;
            }
        }
    }
    uint32_t id = index_claim(forest, level, probe);
    forest->slots[id].node =
        (struct node){.quarters = {(uint32_t)key.north, (uint32_t)(key.north >> 32),
                                   (uint32_t)key.south, (uint32_t)(key.south >> 32)}};
    return id;
}

static inline uint32_t intern_leaf(struct forest *forest, const union leaf *leaf, struct probe probe)
{
    for (; forest->index[probe.at] != 0; probe.at = (probe.at + 1) & forest->index_mask) {
        uint32_t id = forest->index[probe.at] ^ probe.tag;
        if (id <= forest->index_mask &&
            memcmp(forest->slots[id].leaf.words, leaf->words, sizeof leaf->words) == 0) {
            return id;
        }
    }
    uint32_t id = index_claim(forest, LEAF_LEVEL, probe);
    forest->slots[id].leaf = *leaf;
    return id;
}

#endif
