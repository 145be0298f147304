/* The vector operations that kernels.h lists, defined for AVX2. They may be used only in a
 * function marked KERNEL or PC_TARGET_AVX2, since no other is compiled for AVX2. */
#ifndef PC_VECTOR_AVX2_H
#define PC_VECTOR_AVX2_H

#include "core/base/portable.h"

#include <immintrin.h>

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

#endif
