/* The vector operations that kernels.h lists, defined for AVX-512. They may be used only in a
 * function marked KERNEL or PC_TARGET_AVX512, since no other is compiled for AVX-512. */
#ifndef PC_VECTOR_AVX512_H
#define PC_VECTOR_AVX512_H

#include "core/base/portable.h"

#include <immintrin.h>

#define KERNEL static inline PC_TARGET_AVX512
typedef __m512i vector;
enum { LANES = 8 };

#define load(words) _mm512_loadu_si512(words)
#define store(words, v) _mm512_storeu_si512(words, v)
#define splat(word) _mm512_set1_epi64((long long)(word))
#define splat32 _mm512_set1_epi32
#ifdef __GNUC__
#define vec_or(a, b) ((a) | (b)) /* vector_avx2.h says why. */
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

#endif
