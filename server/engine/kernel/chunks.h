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

/* The squares of a tile, from trios of one vector more: the extra one last if `parity` is even,
 * else first. */
INLINE void stack_trios(unsigned parity, const struct trio rows[TILE_VECTORS + 1],
                        struct square squares[TILE_VECTORS])
{
    UNROLLED
    for (int i = 0; i < TILE_VECTORS; i++) {
        if (parity == 0) {
            squares[i] = (struct square){rows[i], SLIDE_TRIO(rows[i], rows[i + 1], 1),
                                         SLIDE_TRIO(rows[i], rows[i + 1], 2)};
        } else {
            squares[i] = (struct square){SLIDE_TRIO(rows[i], rows[i + 1], LANES - 2),
                                         SLIDE_TRIO(rows[i], rows[i + 1], LANES - 1), rows[i + 1]};
        }
    }
}

INLINE vector tile_vector(const struct tile *tile, unsigned parity, size_t index)
{
    return load(&tile->rows[parity][index * LANES]);
}

INLINE void read_tile(enum circuit_kind kind, unsigned parity, struct tile *const *slot,
                      struct square squares[TILE_VECTORS])
{
    ptrdiff_t toward = parity == 0 ? 1 : -1;
    struct trio rows[TILE_VECTORS + 1];
    UNROLLED
    for (size_t i = 0; i < TILE_VECTORS; i++) {
        rows[i + parity] = staggered_trio(kind, parity, tile_vector(slot[0], parity, i),
                                          tile_vector(slot[toward], parity, i));
    }
    size_t nearest = parity == 0 ? 0 : TILE_VECTORS - 1;
    rows[parity == 0 ? TILE_VECTORS : 0] =
        staggered_trio(kind, parity, tile_vector(slot[toward * SLOT_STRIDE], parity, nearest),
                       tile_vector(slot[toward * (SLOT_STRIDE + 1)], parity, nearest));
    stack_trios(parity, rows, squares);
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
            struct square squares[TILE_VECTORS];
            vector next[TILE_VECTORS];
            read_tile(kind, parity, slot, squares);
            evolve(&evolver, kind, TILE_VECTORS, squares, next);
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

INLINE void step_table_tile(const struct table_circuit *table, unsigned parity,
                            struct tile *const *slot)
{
    struct square squares[TILE_VECTORS];
    vector next[TILE_VECTORS];
    read_tile(CIRCUIT_TABLE, parity, slot, squares);
    next_table(table, squares, next);
    uint32_t *rows = slot[0]->rows[parity ^ 1];
    slot[0]->changed_rows[parity ^ 1] = compare_rows(parity ^ 1, next, rows);
    UNROLLED
    for (size_t i = 0; i < TILE_VECTORS; i++) {
        store(&rows[i * LANES], next[i]);
    }
}

INLINE void step_table_chunks(const struct table_circuit *table, struct chunk *const *chunks,
                              size_t count, unsigned parity, bool every_row)
{
    struct strip_queue queue = {0};
    for (size_t i = 0; i < count; i++) {
        for (uint64_t due = chunks[i]->due; due != 0; due &= due - 1) {
            struct tile *const *slot = &chunks[i]->slots[slot_of((unsigned)__builtin_ctzll(due))];
            uint32_t strips = strips_due(parity, slot);
            if (!every_row && are_few(strips)) {
                enqueue(table, &queue, parity, slot, strips);
            } else {
                step_table_tile(table, parity, slot);
            }
        }
    }
    if (queue.count > 0) {
        flush(table, &queue, parity);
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
        step_table_chunks(&circuit->table, chunks, count, parity, every_row);
    }
}

#endif
