/* The parts of the batch sweep that use AVX-512. sweep_batch_shared.h has their contracts. */
#include "core/simd/kernels.h"

#ifdef PC_X86_64
#include "core/simd/vector_avx512.h"

#include "core/simd/sweep_batch_shared.h"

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

PC_TARGET_AVX512 uint64_t pc_sweep_batch_avx512(const pc_lazy_bitmap *bitmap,
                                                const pc_point *starts, const pc_point *ends,
                                                const pc_sweeps *sweeps)
{
    return sweep_batch(bitmap, starts, ends, sweeps);
}
#endif
