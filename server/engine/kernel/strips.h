/* Tiles under a table. A table costs many times what B3/S23 does, and in a settled pattern most
 * rows of a tile that is awake are as they were two generations ago. So a tile is cut into strips
 * of four rows, and only those near a changed row are computed. They wait in a queue, whatever
 * tiles they come from, until there are as many as fill a tile. */
#ifndef LIFED_ENGINE_KERNEL_STRIPS_H
#define LIFED_ENGINE_KERNEL_STRIPS_H

#include "engine/kernel/table.h"
#include "engine/tiles/chunk.h"

enum { STRIP_ROWS = 4, TILE_STRIPS = TILE_SIDE / STRIP_ROWS };

#define FIRST_ROWS_OF_STRIPS 0x11111111U

typedef uint32_t strip __attribute__((vector_size(STRIP_ROWS * sizeof(uint32_t)), may_alias));

union strips {
    uint32_t rows[TILE_SIDE];
    strip strips[TILE_STRIPS];
    vector vectors[TILE_VECTORS];
};

struct strip_queue {
    /* The rows above, level with and below each strip's, in its own tile and the one beside. */
    union strips own[3], beside[3];
    union strips old; /* What it will overwrite. */
    struct tile *tiles[TILE_STRIPS];
    unsigned rows[TILE_STRIPS];
    size_t count;
};

INLINE strip *strip_at(struct tile *tile, unsigned parity, unsigned row)
{
    return (strip *)&tile->rows[parity][row % TILE_SIDE];
}

/* The rows that a tile reads and that changed, its own or those of the tile beside it. */
INLINE uint64_t rows_stirred(unsigned parity, struct tile *const *slot)
{
    return slot[0]->changed_rows[parity].any |
           slot[parity == 0 ? 1 : -1]->changed_rows[parity].side;
}

/* A bit at the first row of each strip that reads a changed row. */
INLINE uint32_t strips_due(unsigned parity, struct tile *const *slot)
{
    /* The strip at row r reads six of these, from the rth on. */
    uint64_t rows =
        parity == 0
            ? rows_stirred(0, slot) | rows_stirred(0, slot + SLOT_STRIDE) << TILE_SIDE
            : rows_stirred(1, slot) << 2 | rows_stirred(1, slot - SLOT_STRIDE) >> (TILE_SIDE - 2);
    rows |= rows >> 1;
    return (uint32_t)(rows | rows >> 2 | rows >> 4) & FIRST_ROWS_OF_STRIPS;
}

/* Moving a strip takes time too, so a tile with most of them due is quicker done whole. */
INLINE bool are_few(uint32_t strips)
{
    unsigned count = strips * FIRST_ROWS_OF_STRIPS >> (TILE_SIDE - STRIP_ROWS);
    return count <= TILE_STRIPS / 2;
}

/* Copy the rows that the strip at `row` reads from one column of tiles. */
INLINE void gather(unsigned parity, struct tile *const *slot, unsigned row, union strips three[3],
                   size_t place)
{
    strip own = *strip_at(slot[0], parity, row);
    if (parity == 0) {
        unsigned after = row + STRIP_ROWS;
        strip next = *strip_at(slot[(size_t)(after / TILE_SIDE) * SLOT_STRIDE], parity, after);
        three[0].strips[place] = own;
        three[1].strips[place] = __builtin_shufflevector(own, next, 1, 2, 3, 4);
        three[2].strips[place] = __builtin_shufflevector(own, next, 2, 3, 4, 5);
    } else {
        strip last =
            *strip_at(slot[(ptrdiff_t)(row == 0) * -SLOT_STRIDE], parity, row - STRIP_ROWS);
        three[0].strips[place] = __builtin_shufflevector(last, own, 2, 3, 4, 5);
        three[1].strips[place] = __builtin_shufflevector(last, own, 3, 4, 5, 6);
        three[2].strips[place] = own;
    }
}

INLINE void read_queue(const struct strip_queue *queue, unsigned parity,
                       struct square squares[TILE_VECTORS])
{
    UNROLLED
    for (int i = 0; i < TILE_VECTORS; i++) {
        struct trio rows[3];
        UNROLLED
        for (int row = 0; row < 3; row++) {
            rows[row] = staggered_trio(CIRCUIT_TABLE, parity, queue->own[row].vectors[i],
                                       queue->beside[row].vectors[i]);
        }
        squares[i] = (struct square){rows[0], rows[1], rows[2]};
    }
}

/* How the rows of a tile's worth of cells of `parity` differ from those at `old`. */
INLINE struct changed_rows compare_rows(unsigned parity, const vector next[TILE_VECTORS],
                                        const uint32_t *old)
{
    struct changed_rows rows = {0};
    UNROLLED
    for (size_t i = 0; i < TILE_VECTORS; i++) {
        vector change = next[i] ^ load(&old[i * LANES]);
        rows.any |= lanes_set(change) << i * LANES;
        rows.side |= lanes_set(change & shared_columns(parity)) << i * LANES;
    }
    return rows;
}

/* Compute the strips in the queue, and put each in its tile. */
OUTLINE void flush(const struct table_circuit *table, struct strip_queue *queue, unsigned parity)
{
    struct square squares[TILE_VECTORS];
    if (parity == 0) {
        read_queue(queue, 0, squares);
    } else {
        read_queue(queue, 1, squares);
    }
    union strips next;
    next_table(table, squares, next.vectors);
    unsigned written = parity ^ 1;
    struct changed_rows changed = compare_rows(written, next.vectors, queue->old.rows);
    for (size_t place = 0; place < queue->count; place++) {
        struct tile *tile = queue->tiles[place];
        unsigned row = queue->rows[place];
        *strip_at(tile, written, row) = next.strips[place];
        tile->changed_rows[written].any |= changed.any % (1 << STRIP_ROWS) << row;
        tile->changed_rows[written].side |= changed.side % (1 << STRIP_ROWS) << row;
        changed.any >>= STRIP_ROWS;
        changed.side >>= STRIP_ROWS;
    }
    queue->count = 0;
}

/* Add strips of a tile to the queue, which is flushed whenever it is full. */
INLINE void enqueue(const struct table_circuit *table, struct strip_queue *queue, unsigned parity,
                    struct tile *const *slot, uint32_t strips)
{
    slot[0]->changed_rows[parity ^ 1] = (struct changed_rows){0};
    for (; strips != 0; strips &= strips - 1) {
        unsigned row = (unsigned)__builtin_ctz(strips);
        size_t place = queue->count++;
        gather(parity, slot, row, queue->own, place);
        gather(parity, parity == 0 ? slot + 1 : slot - 1, row, queue->beside, place);
        queue->old.strips[place] = *strip_at(slot[0], parity ^ 1, row);
        queue->tiles[place] = slot[0];
        queue->rows[place] = row;
        if (place == TILE_STRIPS - 1) {
            flush(table, queue, parity);
        }
    }
}

#endif
