/* Stepping the due tiles of chunks. In a tile, a lane is a row, so the cells beside a cell are a
 * shift away and those above and below it a slide of lanes. */
#ifndef LIFED_ENGINE_KERNEL_CHUNKS_H
#define LIFED_ENGINE_KERNEL_CHUNKS_H

#include "engine/kernel/evolve.h"
#include "engine/kernel/strips.h"
#include "engine/tiles/chunk.h"

#define SLIDE_TRIO(first, second, n)                                                               \
    ((struct trio){SLIDE((first).low, (second).low, n), SLIDE((first).centre, (second).centre, n), \
                   SLIDE((first).high, (second).high, n)})

/* The squares of a vector of rows, from its trios and those of the vector next to it: the one
 * after it if `parity` is even, else the one before. */
INLINE struct square square_from(unsigned parity, struct trio upper, struct trio lower)
{
    if (parity == 0) {
        return (struct square){upper, SLIDE_TRIO(upper, lower, 1), SLIDE_TRIO(upper, lower, 2)};
    }
    return (struct square){SLIDE_TRIO(upper, lower, LANES - 2), SLIDE_TRIO(upper, lower, LANES - 1),
                           lower};
}

INLINE vector tile_vector(const struct tile *tile, unsigned parity, size_t index)
{
    return load(&tile->rows[parity][index * LANES]);
}

/* The trios of the `nth` vector of rows that a tile reads. There is one more than it has: the
 * last is in the tile below if `parity` is even, else the first is in the tile above. */
INLINE struct trio tile_trio(enum circuit_kind kind, unsigned parity, struct tile *const *slot,
                             size_t nth)
{
    ptrdiff_t toward = parity == 0 ? 1 : -1;
    size_t index = nth - parity;
    slot += index < TILE_VECTORS ? 0 : toward * SLOT_STRIDE;
    return staggered_trio(kind, parity, tile_vector(slot[0], parity, index % TILE_VECTORS),
                          tile_vector(slot[toward], parity, index % TILE_VECTORS));
}

/* The next cells of a tile. Each group of vectors is finished before the next is read, since few
 * CPUs have the registers for a whole tile. */
INLINE void next_tile(const struct evolver *evolver, enum circuit_kind kind, unsigned parity,
                      struct tile *const *slot, vector next[TILE_VECTORS])
{
    size_t group = kind == CIRCUIT_TABLE ? TILE_VECTORS : 1;
    struct square squares[TILE_VECTORS];
    struct trio upper = tile_trio(kind, parity, slot, 0);
    UNROLLED
    for (size_t i = 0; i < TILE_VECTORS; i++) {
        struct trio lower = tile_trio(kind, parity, slot, i + 1);
        squares[i % group] = square_from(parity, upper, lower);
        upper = lower;
        if ((i + 1) % group == 0) {
            evolve(evolver, kind, (int)group, squares, &next[i + 1 - group]);
        }
    }
}

/* Store a tile's cells of `parity`, and note how they changed as bit `index` of `changes`. */
INLINE void write_tile(unsigned parity, struct tile *tile, const vector next[TILE_VECTORS],
                       unsigned index, struct changes *changes)
{
    size_t end = parity == 0 ? 0 : TILE_VECTORS - 1;
    vector end_change = next[end] ^ tile_vector(tile, parity, end);
    vector change = end_change;
    UNROLLED
    for (size_t i = 0; i < TILE_VECTORS; i++) {
        change = i == end ? change : or_xor(change, next[i], tile_vector(tile, parity, i));
        store(&tile->rows[parity][i * LANES], next[i]);
    }
    vector side = splat(shared_columns(parity));
    vector ends = {0};
    ends[parity == 0 ? 0 : LANES - 1] = ends[parity == 0 ? 1 : LANES - 2] = UINT32_MAX;
    changes->any |= (uint64_t)meets(change, change) << index;
    changes->side |= (uint64_t)meets(change, side) << index;
    changes->end |= (uint64_t)meets(end_change, ends) << index;
    changes->corner |= (uint64_t)meets(end_change, ends & side) << index;
}

INLINE void step_chunks_of(enum circuit_kind kind, const struct circuit *circuit,
                           struct chunk *const *chunks, size_t count, unsigned parity)
{
    struct evolver evolver;
    evolver_init(&evolver, kind, circuit);
    for (size_t i = 0; i < count; i++) {
        struct chunk *chunk = chunks[i];
        struct changes changes = chunk->changed[parity ^ 1];
        for (uint64_t due = chunk->due; due != 0; due &= due - 1) {
            unsigned index = (unsigned)__builtin_ctzll(due);
            struct tile *const *slot = &chunk->slots[slot_of(index)];
            vector next[TILE_VECTORS];
            next_tile(&evolver, kind, parity, slot, next);
            write_tile(parity ^ 1, *slot, next, index, &changes);
        }
        chunk->changed[parity ^ 1] = changes;
        chunk->due = 0;
    }
}

/* Turn the changed rows of a chunk's due tiles into its own note of changes. */
INLINE void note_changes(struct chunk *chunk, unsigned written)
{
    uint32_t ends = shared_columns(written); /* A tile is square. */
    struct changes changes = chunk->changed[written];
    for (uint64_t due = chunk->due; due != 0; due &= due - 1) {
        unsigned index = (unsigned)__builtin_ctzll(due);
        struct changed_rows rows = chunk->slots[slot_of(index)]->changed_rows[written];
        changes.any |= (uint64_t)(rows.any != 0) << index;
        changes.side |= (uint64_t)(rows.side != 0) << index;
        changes.end |= (uint64_t)((rows.any & ends) != 0) << index;
        changes.corner |= (uint64_t)((rows.side & ends) != 0) << index;
    }
    chunk->changed[written] = changes;
    chunk->due = 0;
}

INLINE void step_table_tile(const struct evolver *evolver, unsigned parity,
                            struct tile *const *slot)
{
    vector next[TILE_VECTORS];
    next_tile(evolver, CIRCUIT_TABLE, parity, slot, next);
    uint32_t *rows = slot[0]->rows[parity ^ 1];
    slot[0]->changed_rows[parity ^ 1] = compare_rows(parity ^ 1, next, rows);
    UNROLLED
    for (size_t i = 0; i < TILE_VECTORS; i++) {
        store(&rows[i * LANES], next[i]);
    }
}

INLINE void step_table_chunks(const struct circuit *circuit, struct chunk *const *chunks,
                              size_t count, unsigned parity, bool every_row)
{
    struct evolver evolver;
    evolver_init(&evolver, CIRCUIT_TABLE, circuit);
    struct strip_queue queue = {0};
    for (size_t i = 0; i < count; i++) {
        for (uint64_t due = chunks[i]->due; due != 0; due &= due - 1) {
            struct tile *const *slot = &chunks[i]->slots[slot_of((unsigned)__builtin_ctzll(due))];
            uint32_t strips = strips_due(parity, slot);
            if (!every_row && are_few(strips)) {
                enqueue(&circuit->table, &queue, parity, slot, strips);
            } else {
                step_table_tile(&evolver, parity, slot);
            }
        }
    }
    if (queue.count > 0) {
        flush(&circuit->table, &queue, parity);
    }
    for (size_t i = 0; i < count; i++) {
        note_changes(chunks[i], parity ^ 1);
    }
}

INLINE void step_chunks_from(unsigned parity, const struct circuit *circuit,
                             struct chunk *const *chunks, size_t count, bool every_row)
{
    if (circuit->kind == CIRCUIT_LIFE) {
        step_chunks_of(CIRCUIT_LIFE, circuit, chunks, count, parity);
    } else if (circuit->kind == CIRCUIT_COUNTS) {
        step_chunks_of(CIRCUIT_COUNTS, circuit, chunks, count, parity);
    } else {
        step_table_chunks(circuit, chunks, count, parity, every_row);
    }
}

#endif
