/* The kernels for 64-bit ARM, using NEON. */
#include "core/simd/kernels.h"

#ifdef PC_ARM64
#include <arm_neon.h>

/* The vector operations that kernels.h lists. */
#define KERNEL static inline
typedef uint64x2_t vector;
enum { LANES = 2 };

#define load vld1q_u64
#define store vst1q_u64
#define splat vdupq_n_u64
#define vec_or vorrq_u64
#define vec_and vandq_u64
#define vec_xor veorq_u64
#define any_set(v) (vmaxvq_u32(vreinterpretq_u32_u64(v)) != 0)
#define any_clear(v) (vminvq_u32(vreinterpretq_u32_u64(v)) != UINT32_MAX)
#define vec_shl(v, by) vshlq_u64(v, vreinterpretq_s64_u64(by))
#define vec_shr(v, by) vshlq_u64(v, vnegq_s64(vreinterpretq_s64_u64(by)))
#define popcount_word pc_popcount

KERNEL vector add_popcounts(vector totals, vector v)
{
    return vpadalq_u32(totals, vpaddlq_u16(vpaddlq_u8(vcntq_u8(vreinterpretq_u8_u64(v)))));
}

/* Replaces each solid pixel by the value of its bit (1, 2, ... 128). Three rounds of pairwise
 * addition then sum each eight pixels into one byte. */
KERNEL uint64_t pack(const uint8_t *pixels, uint8_t threshold)
{
    uint8x16_t values = vreinterpretq_u8_u64(splat(0x8040201008040201u)), parts[4];
    for (int i = 0; i < 4; i++)
        parts[i] = vandq_u8(vcgtq_u8(vld1q_u8(pixels + 16 * i), vdupq_n_u8(threshold)), values);
    uint8x16_t fours = vpaddq_u8(vpaddq_u8(parts[0], parts[1]), vpaddq_u8(parts[2], parts[3]));
    return vgetq_lane_u64(vreinterpretq_u64_u8(vpaddq_u8(fours, fours)), 0);
}

#include "core/simd/kernels_minkowski.h"
#include "core/simd/kernels_overlap.h"

/* The batch sweep. Its template has the contracts of the functions below. */
#include "core/simd/kernels_sweep.h"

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

const pc_kernels pc_neon_kernels = {
    .name = "neon",
    .overlaps = overlaps,
    .overlap_area = overlap_area,
    .or_window = or_window,
    .pack = pack,
    .pack_stride4 = pc_pack_stride4,
    .classify_blocks = classify_blocks,
    .or_rows = or_rows,
    .find_thin_runs = find_thin_runs,
    .stamp = stamp,
    .stamp_box = stamp_box,
    .sweep_batch = sweep_batch,
};
#endif
