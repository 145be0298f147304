/* See pages.h. Only Linux is given any advice, and a kernel that refuses it does no harm. */
#include "python/common/binding.h" /* first, since Python.h enables madvise and mincore */

#include "python/common/pages.h"

#ifdef __linux__
#include <sys/mman.h>
#include <unistd.h>

#ifndef MADV_POPULATE_WRITE
#define MADV_POPULATE_WRITE 23 /* Linux 5.14 has it, but a wheel is built with older headers. */
#endif

enum {
    MIN_BYTES = 1 << 17,           /* A smaller block is likely to reuse freed memory. */
    MIN_HUGE_PAGE_BYTES = 1 << 22, /* holds at least one aligned page of 2 MB */
    MAX_POPULATED_BYTES = 1 << 26, /* Populating more would delay Ctrl-C. */
};

void make_resident(void *start, size_t bytes)
{
    if (bytes < MIN_BYTES)
        return;
    char *block = start;
    const size_t page = (size_t)sysconf(_SC_PAGESIZE);
    char *first = block + (0 - (uintptr_t)block) % page;
    char *end = block + bytes - (uintptr_t)(block + bytes) % page;
    /* If the last page is present, the block is probably reused memory, which needs nothing. */
    unsigned char present = 0;
    if (end <= first || mincore(end - page, page, &present) != 0 || present & 1)
        return;
    if (bytes >= MIN_HUGE_PAGE_BYTES)
        madvise(first, (size_t)(end - first), MADV_HUGEPAGE);
    if (bytes <= MAX_POPULATED_BYTES)
        madvise(first, (size_t)(end - first), MADV_POPULATE_WRITE);
}
#else
void make_resident(void *Py_UNUSED(block), size_t Py_UNUSED(bytes))
{
}
#endif
