#include "research/math/ternary/trinomial/block.h"

#include "research/math/ternary/trits.h"

#define EACH_BYTE(byte) ((byte) * 0x01010101U)

#ifdef KERNELS_PORTABLE
/* The other chips take this from card/research/gen/ternary/kernels.py. */
void block_convolve(block_work *work)
{
    for (int k = 7; k >= 0; k--) {
        uint64_t column = BLOCK_BIAS;
        for (int word = 0; word < 2 * BLOCK_WORDS; word++) {
            column += (uint64_t)BLOCK_BIAS << 32;
            for (int w = 0; w < BLOCK_WORDS; w++) {
                if (word - w < 0 || word - w >= BLOCK_WORDS) {
                    continue;
                }
                for (int i = 0; i < 8; i++) {
                    column += (uint64_t)((int64_t)work->a[i][w] * work->b[7 + k - i][word - w]);
                }
            }
            work->sum[k][word] = (uint32_t)column;
            column >>= 32;
        }
        for (int w = 0; w < BLOCK_WORDS; w++) {
            work->a[k][w] *= 16;
        }
    }
}
#endif

INLINE int32_t class_of(trits word, int i)
{
    return (int32_t)((word.plus >> i & EACH_BYTE(1)) - (word.minus >> i & EACH_BYTE(1)));
}

/*
 * Each byte modulo 3, in its top two bits, where 3 stands for 0. Folding leaves an x below 30. Of
 * 85x = 256x/3 - x/3, a byte then holds (x mod 3) * 85.3 to within 10, carry included.
 */
INLINE uint32_t residues(uint32_t bytes)
{
    uint32_t x = (bytes & EACH_BYTE(15)) + (bytes >> 4 & EACH_BYTE(15));
    x = opaque(x + (x << 2)); /* or the compiler might multiply */
    return (x + (x << 4)) & EACH_BYTE(0xc0);
}

void block_product(trits r[2 * BLOCK_WORDS], const trits a[BLOCK_WORDS], const trits b[BLOCK_WORDS])
{
    block_work work;
    ROLLED
    for (int w = 0; w < BLOCK_WORDS; w++) {
        trits a_word = a[w], b_word = b[w];
        UNROLLED
        for (int i = 0; i < 8; i++) {
            work.a[i][w] = class_of(a_word, i);
            work.b[7 + i][w] = class_of(b_word, i);
            if (i > 0) {
                work.b[i - 1][w] = 16 * class_of(b_word, i);
            }
        }
    }
    block_convolve(&work);
    ROLLED
    for (int w = 0; w < 2 * BLOCK_WORDS; w++) {
        uint32_t even = 0, odd = 0; /* the two bits of each class, side by side */
        UNROLLED
        for (int i = 0; i < 8; i += 2) {
            even = even >> 2 | residues(work.sum[i][w]);
            odd = odd >> 2 | residues(work.sum[i + 1][w]);
        }
        uint32_t swapped = (even >> 1 ^ odd) & EACH_BYTE(0x55);
        uint32_t low = even ^ swapped << 1, high = odd ^ swapped;
        r[w] = (trits){low & ~high, high & ~low};
    }
}
