/* The kernels for x86-64 with AVX2 and POPCNT. */
#include "core/simd/kernels.h"

#ifdef PC_X86_64
#include <immintrin.h>

/* The vector operations that kernels.h lists. They may be used only in a function marked KERNEL or
 * PC_TARGET_AVX2, since no other is compiled for AVX2. */
#define KERNEL static inline PC_TARGET_AVX2
typedef __m256i vector;
enum { LANES = 4 };

#define load(words) _mm256_loadu_si256((const __m256i *)(words))
#define store(words, v) _mm256_storeu_si256((__m256i *)(words), v)
#define splat(word) _mm256_set1_epi64x((long long)(word))
#define splat32 _mm256_set1_epi32
#ifdef __GNUC__
/* The intrinsic converts to another vector type and back. gcc then keeps a loop's running ORs in
 * both types, and runs out of registers. */
#define vec_or(a, b) ((a) | (b))
#else
#define vec_or _mm256_or_si256
#endif
#define vec_xor _mm256_xor_si256
#define vec_and _mm256_and_si256
#define any_set(v) (!_mm256_testz_si256(v, splat(-1)))
#define any_clear(v) (!_mm256_testc_si256(v, splat(-1)))
#define vec_shl _mm256_sllv_epi64
#define vec_shr _mm256_srlv_epi64
#define popcount_word(word) ((int)_mm_popcnt_u64(word))

/* These are for kernels_moves.h. */
#define vec_add _mm256_add_epi64
#define vec_subtract _mm256_sub_epi64
#define vec_unless _mm256_andnot_si256
#define vec_negative(v) _mm256_cmpgt_epi64(splat(0), v)
#define negative_lanes(v) ((uint64_t)_mm256_movemask_pd(_mm256_castsi256_pd(v)))

/* Looks up each nibble's popcount in a table, then sums the bytes of each lane. */
KERNEL vector add_popcounts(vector totals, vector v)
{
    const vector bits = _mm256_setr_epi8(0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4, /* twice */
                                         0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4);
    const vector nibble = _mm256_set1_epi8(15);
    vector low = _mm256_shuffle_epi8(bits, vec_and(v, nibble));
    vector high = _mm256_shuffle_epi8(bits, vec_and(_mm256_srli_epi16(v, 4), nibble));
    return _mm256_add_epi64(totals, _mm256_sad_epu8(_mm256_add_epi8(low, high), splat(0)));
}

KERNEL uint64_t pack(const uint8_t *pixels, uint8_t threshold)
{
    uint64_t empty = 0;
    for (int x = 0; x < 64; x += 32) {
        vector excess = _mm256_subs_epu8(load(pixels + x), _mm256_set1_epi8((char)threshold));
        empty |= (uint64_t)(uint32_t)_mm256_movemask_epi8(_mm256_cmpeq_epi8(excess, splat(0))) << x;
    }
    return ~empty;
}

/* Tests eight pixels at a time, each in a 32-bit lane. The first eight are loaded with their byte
 * lowest in the lane, and later ones with it highest. So no load reads before the first pixel's
 * byte or after the last one's. */
PC_TARGET_AVX2 uint64_t pc_pack_stride4_avx2(const uint8_t *pixels, int count, uint8_t threshold)
{
    if (count <= 8)
        return pc_pack_stride4(pixels, count, threshold);
    const vector limit = _mm256_set1_epi32(threshold);
    vector first = vec_and(load(pixels), _mm256_set1_epi32(0xff));
    uint64_t bits =
        (uint64_t)_mm256_movemask_ps(_mm256_castsi256_ps(_mm256_cmpgt_epi32(first, limit)));
    for (int next = 8; next < count; next += 8) {
        int x = pc_min(next, count - 8);
        vector above = _mm256_cmpgt_epi32(_mm256_srli_epi32(load(pixels + 4 * x - 3), 24), limit);
        bits |= (uint64_t)_mm256_movemask_ps(_mm256_castsi256_ps(above)) << x;
    }
    return bits;
}

#include "core/simd/kernels_minkowski.h"
#include "core/simd/kernels_moves.h"
#include "core/simd/kernels_overlap.h"

/* Moves each row's byte to its place in the window, and then ORs the rows together. */
KERNEL void read_window(uint64_t *window, const uint64_t *left, const uint64_t *right, int shift)
{
    vector rows = splat(0);
    for (int row = 0; row < 8; row += LANES) {
        vector bits = vec_or(vec_shr(load(left + row), splat(shift)),
                             vec_shl(load(right + row), splat(64 - shift)));
        vector place = vec_add(_mm256_setr_epi64x(0, 8, 16, 24), splat(8 * row));
        rows = vec_or(rows, vec_shl(vec_and(bits, splat(0xff)), place));
    }
    __m128i pair = _mm_or_si128(_mm256_castsi256_si128(rows), _mm256_extracti128_si256(rows, 1));
    _mm_storel_epi64((__m128i *)window, _mm_or_si128(pair, _mm_unpackhi_epi64(pair, pair)));
}

PC_TARGET_AVX2 bool pc_or_window_avx2(uint64_t *out, const uint64_t *under, const pc_window *window,
                                      int32_t rows, uint64_t bits)
{
    return or_window(out, under, window, rows, bits);
}

/* The batch sweep. Its template has the contracts of the functions below. */
#include "core/simd/kernels_sweep.h"

KERNEL uint64_t to_bitmask(const line_flags set)
{
    uint64_t bits = 0;
    for (int n = 0; n < PC_SWEEP_BATCH_SIZE; n += 8)
        bits |= (uint64_t)_mm256_movemask_ps(_mm256_castsi256_ps(load(set + n))) << n;
    return bits;
}

/* Loads one 32-bit half of each of eight consecutive words. `first_half` is the index of the first,
 * counted in halves. The lanes hold the rows in the order 0 4 1 5 2 6 3 7. */
KERNEL vector load_halves(const uint64_t *words, int32_t first_half)
{
    const char *first = (const char *)words + 4 * (size_t)first_half;
    return _mm256_blend_epi32(load(first), load(first + 28), 0xaa);
}

KERNEL int32_t hit_index(int32_t row)
{
    return (row & 24) + 2 * (row & 3) + (row >> 2 & 1);
}

/* In each lane, sets the bits from column floor(edge) on. The XOR of two of these is a run. */
KERNEL vector columns_from(vector edge, vector fraction_bits)
{
    vector column = _mm256_max_epi32(_mm256_srav_epi32(edge, fraction_bits), splat(0));
    return _mm256_sllv_epi32(splat(-1), column);
}

KERNEL bool test_patch(batch *b, uint64_t n)
{
    const uint64_t *words = b->words;
    const int32_t left_half = b->patch.left_half[n], right_half = b->patch.right_half[n];
    vector fraction_bits = splat32(b->run.fraction_bits[n]), slope = splat32(b->run.slope[n]);
    vector shr = splat32(b->patch.shift[n]), shl = _mm256_sub_epi32(splat32(32), shr);
    vector rows = _mm256_setr_epi32(0, 4, 1, 5, 2, 6, 3, 7), seen = splat(0);
    vector left_edge =
        _mm256_add_epi32(splat32(b->patch.left_edge[n]), _mm256_mullo_epi32(slope, rows));
    vector right_edge = _mm256_add_epi32(left_edge, splat32(b->run.length[n]));
    for (int row = 0; row < PATCH; row += 8) {
        vector pixels = vec_or(_mm256_srlv_epi32(load_halves(words + row, left_half), shr),
                               _mm256_sllv_epi32(load_halves(words + row, right_half), shl));
        vector hits = vec_and(pixels, vec_xor(columns_from(left_edge, fraction_bits),
                                              columns_from(right_edge, fraction_bits)));
        store(b->hits[n] + row, hits);
        seen = vec_or(seen, hits);
        left_edge = _mm256_add_epi32(left_edge, _mm256_slli_epi32(slope, 3));
        right_edge = _mm256_add_epi32(right_edge, _mm256_slli_epi32(slope, 3));
    }
    return any_set(seen);
}

/* Packs each row into a byte that is 0 only if the row has no hit. Then undoes the order of
 * load_halves and of the packing, so that byte r is row r. */
KERNEL uint32_t rows_hit(const uint32_t *hits)
{
    const __m128i in_order = _mm_setr_epi8(0, 2, 8, 10, 1, 3, 9, 11, 4, 6, 12, 14, 5, 7, 13, 15);
    vector bytes = _mm256_packs_epi16(_mm256_packs_epi32(load(hits), load(hits + 8)),
                                      _mm256_packs_epi32(load(hits + 16), load(hits + 24)));
    bytes = _mm256_shuffle_epi8(_mm256_permute4x64_epi64(bytes, 0xd8),
                                _mm256_broadcastsi128_si256(in_order));
    return ~(uint32_t)_mm256_movemask_epi8(_mm256_cmpeq_epi8(bytes, splat(0)));
}

const pc_kernels pc_avx2_kernels = {
    .name = "avx2",
    .overlaps = overlaps,
    .overlap_area = overlap_area,
    .or_window = pc_or_window_avx2,
    .pack = pack,
    .pack_stride4 = pc_pack_stride4_avx2,
    .classify_blocks = classify_blocks,
    .or_rows = or_rows,
    .find_thin_runs = find_thin_runs,
    .stamp = stamp,
    .stamp_box = stamp_box,
    .sweep_batch = sweep_batch,
    .follow_tables = follow_tables,
};
#endif
