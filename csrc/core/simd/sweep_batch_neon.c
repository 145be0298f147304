/* The parts of the batch sweep that use NEON. sweep_batch_shared.h has their contracts. */
#include "core/simd/kernels.h"

#ifdef PC_ARM64
#include "core/simd/vector_neon.h"

#include "core/simd/sweep_batch_shared.h"

/* A bit for each of 16 numbers that is not 0. */
KERNEL uint32_t nonzero_bits(const uint32_t *numbers)
{
    uint16x4_t parts[4];
    for (int i = 0; i < 4; i++)
        parts[i] = vqmovn_u32(vld1q_u32(numbers + 4 * i));
    uint8x16_t bytes = vcombine_u8(vqmovn_u16(vcombine_u16(parts[0], parts[1])),
                                   vqmovn_u16(vcombine_u16(parts[2], parts[3])));
    bytes = vandq_u8(vtstq_u8(bytes, bytes), vreinterpretq_u8_u64(splat(0x8040201008040201u)));
    return vaddv_u8(vget_low_u8(bytes)) | (uint32_t)vaddv_u8(vget_high_u8(bytes)) << 8;
}

KERNEL uint64_t to_bitmask(const line_flags set)
{
    uint64_t bits = 0;
    for (int n = 0; n < PC_SWEEP_BATCH_SIZE; n += 16)
        bits |= (uint64_t)nonzero_bits((const uint32_t *)set + n) << n;
    return bits;
}

KERNEL uint32_t rows_hit(const uint32_t *hits)
{
    return nonzero_bits(hits) | nonzero_bits(hits + 16) << 16;
}

/* Loads one 32-bit half of each of four consecutive words. `first_half` is the index of the first,
 * counted in halves. */
KERNEL uint32x4_t load_halves(const uint64_t *words, int32_t first_half)
{
    const uint8_t *first = (const uint8_t *)words + 4 * (size_t)first_half;
    static const uint8_t halves[16] = {0, 1, 2, 3, 8, 9, 10, 11, 20, 21, 22, 23, 28, 29, 30, 31};
    uint8x16x2_t bytes = {{vld1q_u8(first), vld1q_u8(first + 12)}};
    return vreinterpretq_u32_u8(vqtbl2q_u8(bytes, vld1q_u8(halves)));
}

KERNEL int32_t hit_index(int32_t row)
{
    return row;
}

/* In each lane, sets the bits from column floor(edge) on. The XOR of two of these is a run. NEON
 * reads only the lowest byte of a shift count, so the column is clamped at both ends. */
KERNEL uint32x4_t columns_from(int32x4_t edge, int32_t fraction_bits)
{
    int32x4_t column = vshlq_s32(edge, vdupq_n_s32(-fraction_bits));
    column = vminq_s32(vmaxq_s32(column, vdupq_n_s32(0)), vdupq_n_s32(PATCH));
    return vshlq_u32(vdupq_n_u32(UINT32_MAX), column);
}

KERNEL bool test_patch(batch *b, uint64_t n)
{
    static const int32_t rows[4] = {0, 1, 2, 3};
    const uint64_t *words = b->words;
    const int32_t left_half = b->patch.left_half[n], right_half = b->patch.right_half[n];
    const int32_t fraction_bits = b->run.fraction_bits[n], slope = b->run.slope[n];
    int32x4_t shr = vdupq_n_s32(-b->patch.shift[n]), shl = vdupq_n_s32(32 - b->patch.shift[n]);
    int32x4_t edge = vmlaq_n_s32(vdupq_n_s32(b->patch.left_edge[n]), vld1q_s32(rows), slope);
    int32x4_t length = vdupq_n_s32(b->run.length[n]);
    uint32x4_t seen = vdupq_n_u32(0);
    for (int row = 0; row < PATCH; row += 4) {
        uint32x4_t pixels = vorrq_u32(vshlq_u32(load_halves(words + row, left_half), shr),
                                      vshlq_u32(load_halves(words + row, right_half), shl));
        uint32x4_t runs = veorq_u32(columns_from(edge, fraction_bits),
                                    columns_from(vaddq_s32(edge, length), fraction_bits));
        vst1q_u32(b->hits[n] + row, vandq_u32(pixels, runs));
        seen = vorrq_u32(seen, vandq_u32(pixels, runs));
        edge = vaddq_s32(edge, vdupq_n_s32(4 * slope));
    }
    return vmaxvq_u32(seen) != 0;
}

uint64_t pc_sweep_batch_neon(const pc_lazy_bitmap *bitmap, const pc_point *starts,
                             const pc_point *ends, const pc_sweeps *sweeps)
{
    return sweep_batch(bitmap, starts, ends, sweeps);
}
#endif
