/* Flags and counters that several threads use at once. MSVC has no <stdatomic.h> by default.
 *
 * A thread that reads a flag also sees whatever was written before that flag was set.
 */
#ifndef PC_ATOMIC_H
#define PC_ATOMIC_H

#include "core/base/portable.h"

#if defined(_MSC_VER) && !defined(__clang__)
#include <intrin.h>

static inline unsigned pc_read_flags(const uint8_t *flags)
{
#if defined(_M_ARM64) || defined(_M_ARM64EC)
    return __ldar8((volatile uint8_t *)flags);
#else
    const unsigned read = *(const volatile uint8_t *)flags;
    _ReadWriteBarrier();
    return read;
#endif
}

static inline unsigned pc_set_flags(uint8_t *flags, unsigned bits)
{
    return (uint8_t)_InterlockedOr8((volatile char *)flags, (char)bits);
}

static inline long pc_read_count(const long *count)
{
    return *(const volatile long *)count;
}

static inline void pc_add_to_count(long *count, long more)
{
    _InterlockedExchangeAdd(count, more);
}
#else
static inline unsigned pc_read_flags(const uint8_t *flags)
{
    return __atomic_load_n(flags, __ATOMIC_ACQUIRE);
}

/* Returns the flags as they were before. */
static inline unsigned pc_set_flags(uint8_t *flags, unsigned bits)
{
    return __atomic_fetch_or(flags, (uint8_t)bits, __ATOMIC_ACQ_REL);
}

static inline long pc_read_count(const long *count)
{
    return __atomic_load_n(count, __ATOMIC_RELAXED);
}

static inline void pc_add_to_count(long *count, long more)
{
    __atomic_fetch_add(count, more, __ATOMIC_RELAXED);
}
#endif

#endif
