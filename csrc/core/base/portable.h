/* Macros and bit operations that hide the differences between compilers and processors. */
#ifndef PC_PORTABLE_H
#define PC_PORTABLE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#if defined(__x86_64__) || (defined(_M_X64) && !defined(_M_ARM64EC))
#define PC_X86_64 1
#elif defined(__aarch64__) || defined(_M_ARM64)
#define PC_ARM64 1
#endif

/* A fused multiply-add rounds once where the source rounds twice, so results would depend on the
 * processor. gcc has no such pragma, but does not fuse under -std=c11. */
#if defined(__clang__)
#pragma STDC FP_CONTRACT OFF
#elif defined(_MSC_VER)
#pragma fp_contract(off)
#endif

/* Let one function use AVX2 or AVX-512, although the build as a whole targets processors without
 * them. The AVX-512 extensions are those of Intel's Ice Lake and AMD's Zen 4. */
#if defined(__GNUC__) || defined(__clang__)
#define PC_TARGET_AVX2 __attribute__((target("avx2,popcnt")))
#define PC_TARGET_AVX512                                                                      \
    __attribute__((target("avx2,popcnt,bmi,bmi2,avx512f,avx512dq,avx512cd,avx512bw,avx512vl," \
                          "avx512vbmi2,avx512vpopcntdq")))
#define PC_ALWAYS_INLINE __attribute__((always_inline))
#define PC_RARELY(condition) __builtin_expect(condition, 0)
#else /* MSVC allows any intrinsic in any function. */
#define PC_TARGET_AVX2
#define PC_TARGET_AVX512
#define PC_ALWAYS_INLINE
#define PC_RARELY(condition) (condition)
#endif

#ifdef _MSC_VER
#define PC_THREAD_LOCAL __declspec(thread)
#else
#define PC_THREAD_LOCAL _Thread_local
#endif

/* The number of set bits. */
static inline int pc_popcount(uint64_t word)
{
    word -= (word >> 1) & 0x5555555555555555u;
    word = (word & 0x3333333333333333u) + ((word >> 2) & 0x3333333333333333u);
    word = (word + (word >> 4)) & 0x0f0f0f0f0f0f0f0fu;
    return (int)((word * 0x0101010101010101u) >> 56);
}

/* The index of the lowest set bit of a word that is not 0. */
static inline int pc_lowest_bit(uint64_t word)
{
#ifdef __GNUC__
    return __builtin_ctzll(word);
#else
    return pc_popcount(~word & (word - 1));
#endif
}

/* The index of the highest set bit of a word that is not 0. */
static inline int pc_highest_bit(uint64_t word)
{
#ifdef __GNUC__
    return 63 - __builtin_clzll(word);
#else
    for (int by = 1; by < 64; by *= 2)
        word |= word >> by;
    return pc_popcount(word) - 1;
#endif
}

/* Hints that `address` will soon be read, so that the processor can start loading it. */
static inline void pc_prefetch(const void *address)
{
#ifdef __GNUC__
    __builtin_prefetch(address);
#else
    (void)address;
#endif
}

/* Runs a statement for each set bit of `word`, lowest first, with its position in `index`. */
#define PC_EACH_BIT(index, word)                                                     \
    for (uint64_t index, rest_ = (word); rest_ && (index = pc_lowest_bit(rest_), 1); \
         rest_ &= rest_ - 1)

/* The C standard leaves a right shift of a negative number to the compiler. */
_Static_assert(-3 >> 1 == -2, "a right shift must round a negative number down");

/* a / b, where neither is negative. Uses a 32-bit division when both fit, since many processors do
 * that three times as fast as a 64-bit one. */
static inline int64_t pc_divide(int64_t a, int64_t b)
{
    return (a | b) >> 32 ? a / b : (uint32_t)a / (uint32_t)b;
}

/* `<<` and `>>` for a count from 0 to 64. In C a shift by 64 is undefined; these return 0, as SIMD
 * shifts do. */
static inline uint64_t pc_shl(uint64_t word, int by)
{
    return by < 64 ? word << by : 0;
}

static inline uint64_t pc_shr(uint64_t word, int by)
{
    return by < 64 ? word >> by : 0;
}

#endif
