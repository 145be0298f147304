/* The kernels for x86-64 with AVX-512.
 *
 * AVX-512 can load only some lanes of a vector, so its overlap kernels need none of the special
 * cases that kernels_overlap.h has for the last rows of a strip. */
#include "core/simd/kernels.h"

#ifdef PC_X86_64
#include <immintrin.h>

/* The vector operations that kernels.h lists. They may be used only in a function marked KERNEL or
 * PC_TARGET_AVX512, since no other is compiled for AVX-512. */
#define KERNEL static inline PC_TARGET_AVX512
typedef __m512i vector;
enum { LANES = 8 };

#define load(words) _mm512_loadu_si512(words)
#define store(words, v) _mm512_storeu_si512(words, v)
#define splat(word) _mm512_set1_epi64((long long)(word))
#define splat32 _mm512_set1_epi32
#ifdef __GNUC__
#define vec_or(a, b) ((a) | (b)) /* kernels_avx2.c says why. */
#else
#define vec_or _mm512_or_si512
#endif
#define vec_xor _mm512_xor_si512
#define vec_and _mm512_and_si512
#define any_set(v) (_mm512_test_epi64_mask(v, splat(-1)) != 0)
#define any_clear(v) (_mm512_cmpneq_epi64_mask(v, splat(-1)) != 0)
#define vec_shl _mm512_sllv_epi64
#define vec_shr _mm512_srlv_epi64

/* These are for kernels_moves.h. */
#define vec_add _mm512_add_epi64
#define vec_subtract _mm512_sub_epi64
#define vec_unless _mm512_andnot_si512
#define vec_negative(v) _mm512_srai_epi64(v, 63)
#define negative_lanes(v) ((uint64_t)_mm512_movepi64_mask(v))

/* The lanes that hold the first `rows` rows, from 1 to LANES. */
KERNEL __mmask8 first_lanes(int32_t rows)
{
    return (__mmask8)((1u << rows) - 1);
}

/* `strip` AND `window` in the given lanes of the vector at `row`. Other lanes are not read. */
KERNEL vector common_rows(const uint64_t *strip, pc_window window, int32_t row, __mmask8 lanes)
{
    vector left = vec_shr(_mm512_maskz_loadu_epi64(lanes, window.left + row), splat(window.shr));
    vector right = vec_shl(_mm512_maskz_loadu_epi64(lanes, window.right + row), splat(window.shl));
    return vec_and(_mm512_maskz_loadu_epi64(lanes, strip + row), vec_or(left, right));
}

KERNEL bool overlaps(const uint64_t *strip, const pc_window *window, int32_t rows)
{
    int32_t row = 0;
    for (; rows - row > LANES; row += LANES)
        if (any_set(common_rows(strip, *window, row, 0xff)))
            return true;
    return any_set(common_rows(strip, *window, row, first_lanes(rows - row)));
}

KERNEL vector add_popcounts(vector totals, vector v)
{
    return _mm512_add_epi64(totals, _mm512_popcnt_epi64(v));
}

KERNEL int64_t overlap_area(const pc_mask *a, const pc_mask *b, pc_rect rect)
{
    const int32_t rows = pc_height(rect), last = pc_last_strip(a, rect);
    vector totals = splat(0);
    for (int32_t strip = pc_first_strip(a, rect); strip <= last; strip++) {
        pc_window window = pc_mask_window(b, pc_strip_x(a, strip), rect.y0);
        const uint64_t *words = pc_mask_word(a, strip, rect.y0);
        int32_t row = 0;
        for (; rows - row > LANES; row += LANES)
            totals = add_popcounts(totals, common_rows(words, window, row, 0xff));
        totals = add_popcounts(totals, common_rows(words, window, row, first_lanes(rows - row)));
    }
    return _mm512_reduce_add_epi64(totals);
}

KERNEL uint64_t pack(const uint8_t *pixels, uint8_t threshold)
{
    return _mm512_cmpgt_epu8_mask(load(pixels), _mm512_set1_epi8((char)threshold));
}

#include "core/simd/kernels_minkowski.h"
#include "core/simd/kernels_moves.h"

KERNEL void read_window(uint64_t *window, const uint64_t *left, const uint64_t *right, int shift)
{
    _mm_storel_epi64((__m128i *)window, _mm512_cvtepi64_epi8(_mm512_shrdv_epi64(
                                            load(left), load(right), splat(shift))));
}

/* The batch sweep. Its template has the contracts of the functions below. */
#include "core/simd/kernels_sweep.h"

KERNEL uint64_t to_bitmask(const line_flags set)
{
    uint64_t bits = 0;
    for (int n = 0; n < PC_SWEEP_BATCH_SIZE; n += 16)
        bits |= (uint64_t)_mm512_movepi32_mask(load(set + n)) << n;
    return bits;
}

KERNEL int32_t hit_index(int32_t row)
{
    return row;
}

/* Loads one 32-bit half of each of 16 consecutive words. `first_half` is the index of the first,
 * counted in halves. */
KERNEL vector load_halves(const uint64_t *words, int32_t first_half)
{
    const char *first = (const char *)words + 4 * (size_t)first_half;
    const vector halves =
        _mm512_setr_epi32(0, 2, 4, 6, 8, 10, 12, 14, 17, 19, 21, 23, 25, 27, 29, 31);
    return _mm512_permutex2var_epi32(load(first), halves, load(first + 60));
}

/* In each lane, sets the bits from column floor(edge) on. The XOR of two of these is a run. */
KERNEL vector columns_from(vector edge, vector fraction_bits)
{
    vector column = _mm512_max_epi32(_mm512_srav_epi32(edge, fraction_bits), splat(0));
    return _mm512_sllv_epi32(splat(-1), column);
}

KERNEL bool test_patch(batch *b, uint64_t n)
{
    const uint64_t *words = b->words;
    const int32_t left_half = b->patch.left_half[n], right_half = b->patch.right_half[n];
    vector fraction_bits = splat32(b->run.fraction_bits[n]), slope = splat32(b->run.slope[n]);
    vector shift = splat32(b->patch.shift[n]), length = splat32(b->run.length[n]), seen = splat(0);
    vector rows = _mm512_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
    vector edge = _mm512_add_epi32(splat32(b->patch.left_edge[n]), _mm512_mullo_epi32(slope, rows));
    for (int row = 0; row < PATCH; row += 16) {
        vector pixels = _mm512_shrdv_epi32(load_halves(words + row, left_half),
                                           load_halves(words + row, right_half), shift);
        vector runs = vec_xor(columns_from(edge, fraction_bits),
                              columns_from(_mm512_add_epi32(edge, length), fraction_bits));
        store(b->hits[n] + row, vec_and(pixels, runs));
        seen = vec_or(seen, vec_and(pixels, runs));
        edge = _mm512_add_epi32(edge, _mm512_slli_epi32(slope, 4));
    }
    return any_set(seen);
}

KERNEL uint32_t rows_hit(const uint32_t *hits)
{
    return _mm512_test_epi32_mask(load(hits), splat(-1)) |
           (uint32_t)_mm512_test_epi32_mask(load(hits + 16), splat(-1)) << 16;
}

const pc_kernels pc_avx512_kernels = {
    .name = "avx512",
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
