/* Blocks come in any order, so they are gathered and sorted first. Of each only the rows that have
 * cells are kept, which makes a lone cell cost 40 bytes and not 528. */
#include "formats/scan.h"

#include <stdlib.h>

struct kept_block {
    int64_t x, y;
    uint64_t rows;    /* Bit n says that row n has cells. */
    size_t next_word; /* Where the first of them that has not been scanned is. */
};

struct scan {
    struct budget *budget;
    struct kept_block *blocks;
    size_t block_count, block_capacity;
    uint64_t *words;
    size_t word_count, word_capacity;
    struct run run; /* It may yet go on in the next word. */
    run_visitor *visit;
    void *context;
};

static bool keep_block(void *context, const struct block *block, struct error *err)
{
    struct scan *scan = context;
    struct kept_block *blocks = budget_grow(scan->budget, scan->blocks, &scan->block_capacity,
                                            scan->block_count + 1, sizeof *blocks, err);
    if (blocks == NULL) {
        return false;
    }
    scan->blocks = blocks;
    uint64_t *words = budget_grow(scan->budget, scan->words, &scan->word_capacity,
                                  scan->word_count + BLOCK_SIDE, sizeof *words, err);
    if (words == NULL) {
        return false;
    }
    scan->words = words;
    struct kept_block kept = {.x = block->x, .y = block->y, .next_word = scan->word_count};
    for (unsigned row = 0; row < BLOCK_SIDE; row++) {
        if (block->rows[row] != 0) {
            kept.rows |= UINT64_C(1) << row;
            words[scan->word_count++] = block->rows[row];
        }
    }
    blocks[scan->block_count++] = kept;
    return true;
}

static int compare_blocks(const void *first, const void *second)
{
    const struct kept_block *a = first;
    const struct kept_block *b = second;
    return a->y != b->y ? (a->y > b->y) - (a->y < b->y) : (a->x > b->x) - (a->x < b->x);
}

static void end_run(struct scan *scan)
{
    if (scan->run.length > 0) {
        scan->visit(scan->context, scan->run);
    }
}

static void scan_word(struct scan *scan, int64_t x, int64_t y, uint64_t word)
{
    while (word != 0) {
        /* Adding the lowest bit carries through the lowest run, and stops just past it. */
        uint64_t carried = word + (word & -word);
        int start = __builtin_ctzll(word);
        int end = carried != 0 ? __builtin_ctzll(carried) : BLOCK_SIDE;
        if (scan->run.y != y || scan->run.x + scan->run.length != x + start) {
            end_run(scan);
            scan->run = (struct run){x + start, y, 0};
        }
        scan->run.length += end - start;
        word &= carried;
    }
}

/* Scan the blocks that lie level with `first`, and return the one after them. */
static size_t scan_band(struct scan *scan, size_t first)
{
    size_t end = first;
    uint64_t rows = 0;
    for (; end < scan->block_count && scan->blocks[end].y == scan->blocks[first].y; end++) {
        rows |= scan->blocks[end].rows;
    }
    for (; rows != 0; rows &= rows - 1) {
        int row = __builtin_ctzll(rows);
        for (struct kept_block *block = &scan->blocks[first]; block < &scan->blocks[end]; block++) {
            if (block->rows >> row & 1) {
                scan_word(scan, block->x, block->y + row, scan->words[block->next_word++]);
            }
        }
    }
    return end;
}

bool scan_runs(const struct cells *cells, run_visitor *visit, void *context, struct budget *budget,
               struct error *err)
{
    struct scan scan = {.budget = budget, .visit = visit, .context = context};
    bool ok = cells_each_block(cells, BOX_EVERYWHERE, keep_block, &scan, err);
    if (ok && scan.block_count > 0) {
        qsort(scan.blocks, scan.block_count, sizeof *scan.blocks, compare_blocks);
        for (size_t first = 0; first < scan.block_count;) {
            first = scan_band(&scan, first);
        }
        end_run(&scan);
    }
    budget_release(scan.blocks);
    budget_release(scan.words);
    return ok;
}
