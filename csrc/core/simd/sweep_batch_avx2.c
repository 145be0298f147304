/* The parts of the batch sweep that use AVX2. sweep_batch_shared.h has their contracts. */
#include "core/simd/kernels.h"

#ifdef PC_X86_64
#include "core/simd/vector_avx2.h"

#include "core/simd/sweep_batch_shared.h"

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

PC_TARGET_AVX2 uint64_t pc_sweep_batch_avx2(const pc_lazy_bitmap *bitmap, const pc_point *starts,
                                            const pc_point *ends, const pc_sweeps *sweeps)
{
    return sweep_batch(bitmap, starts, ends, sweeps);
}
#endif
