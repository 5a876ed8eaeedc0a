/* The bits to flip, in blocks of 32x16, each of 8 strips of 32x2, each of 8 patches of 4x2. A strip
 * is half a word of two rows, so neither side has to transpose anything. */
#include "stream/binary.h"

#include "base/macros.h"

enum { BLOCK_COLUMNS = 32, BLOCK_ROWS = 16, STRIPS = 8, PATCHES = 8 };

/* The lowest bit of each nibble that is not zero. */
static uint64_t used_nibbles(uint64_t bits)
{
    bits |= bits >> 2;
    return (bits | bits >> 1) & UINT64_C(0x1111111111111111);
}

size_t binary_count_patches(const struct bitmap *bitmap, const struct bitmap *reference)
{
    size_t count = 0;
    for (int64_t row = 0; row < bitmap->height; row += 2) {
        size_t upper = (size_t)row * bitmap->stride;
        size_t lower = (size_t)MIN(row + 1, bitmap->height - 1) * bitmap->stride;
        for (size_t word = 0; word < bitmap->stride; word++) {
            uint64_t used =
                used_nibbles((bitmap->words[upper + word] ^ reference->words[upper + word]) |
                             (bitmap->words[lower + word] ^ reference->words[lower + word]));
            uint64_t pairs = (used + (used >> 4)) & UINT64_C(0x0F0F0F0F0F0F0F0F);
            count += (size_t)(pairs * UINT64_C(0x0101010101010101) >> 56);
        }
    }
    return count;
}

/* Write the block that is bits `shift` and up of `flips`. */
static void write_block(struct buffer *out, const uint64_t flips[BLOCK_ROWS], unsigned shift)
{
    uint8_t bytes[1 + STRIPS * (1 + PATCHES)];
    size_t length = 1;
    unsigned strips = 0;
    for (size_t strip = 0; strip < STRIPS; strip++) {
        uint32_t upper = (uint32_t)(flips[2 * strip] >> shift);
        uint32_t lower = (uint32_t)(flips[2 * strip + 1] >> shift);
        uint64_t used = used_nibbles(upper | lower);
        if (used == 0) {
            continue;
        }
        strips |= 1U << strip;
        size_t mask_at = length++;
        unsigned patches = 0;
        for (; used != 0; used &= used - 1) {
            int column = __builtin_ctzll(used);
            patches |= 1U << column / 4;
            bytes[length++] = (uint8_t)((upper >> column & 15) | (lower >> column & 15) << 4);
        }
        bytes[mask_at] = (uint8_t)patches;
    }
    bytes[0] = (uint8_t)strips;
    buffer_add(out, bytes, length);
}

/* Fill `flips` with one word of each row from `top`, and return them all ORed together. */
static uint64_t gather(const struct bitmap *bitmap, const struct bitmap *reference, int64_t top,
                       size_t word, uint64_t flips[BLOCK_ROWS])
{
    uint64_t any = 0;
    for (int64_t i = 0; i < BLOCK_ROWS; i++) {
        flips[i] = 0;
        if (top + i < bitmap->height) {
            size_t at = (size_t)(top + i) * bitmap->stride + word;
            flips[i] = bitmap->words[at] ^ (reference == NULL ? 0 : reference->words[at]);
        }
        any |= flips[i];
    }
    return any;
}

void binary_write_cells(struct buffer *out, const struct bitmap *bitmap,
                        const struct bitmap *reference)
{
    size_t across = (size_t)(bitmap->width + BLOCK_COLUMNS - 1) / BLOCK_COLUMNS;
    size_t passed = 0; /* Blocks up to the last one that was written. */
    for (int64_t top = 0; top < bitmap->height; top += BLOCK_ROWS) {
        for (size_t word = 0; word < bitmap->stride; word++) {
            uint64_t flips[BLOCK_ROWS];
            uint64_t any = gather(bitmap, reference, top, word, flips);
            for (unsigned half = 0; half < 2; half++, any >>= BLOCK_COLUMNS) {
                if ((uint32_t)any != 0) {
                    size_t block = (size_t)(top / BLOCK_ROWS) * across + 2 * word + half;
                    buffer_add_varint(out, block + 1 - passed);
                    passed = block + 1;
                    write_block(out, flips, half * BLOCK_COLUMNS);
                }
            }
        }
    }
    buffer_add_varint(out, 0);
}
