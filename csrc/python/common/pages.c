/* Gives the core the operating system's ways to get memory pages, which it calls without the GIL.
 * Only Linux is given any advice, and a kernel that refuses it does no harm. */
#include "python/common/binding.h" /* first, since Python.h enables madvise and mincore */

#include "core/base/memory.h"

#if defined(__linux__) || defined(__APPLE__)
#include <sys/mman.h>
#include <unistd.h>

/* malloc will not do. It may return pages that were in use, and keeps those that are freed. */
static void *reserve_pages(size_t bytes)
{
    void *block = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANON, -1, 0);
    if (block == MAP_FAILED)
        return NULL;
#ifdef __linux__
    madvise(block, bytes, MADV_NOHUGEPAGE); /* Or one write might take 2 MB. */
#endif
    return block;
}

static void release_pages(void *block, size_t bytes)
{
    munmap(block, bytes);
}
#elif defined(_WIN32)
/* Windows maps each large block by itself, and supplies its pages as they are written. */
static void *reserve_pages(size_t bytes)
{
    return malloc(bytes);
}

static void release_pages(void *block, size_t Py_UNUSED(bytes))
{
    free(block);
}
#endif

#ifdef __linux__
#ifndef MADV_POPULATE_WRITE
#define MADV_POPULATE_WRITE 23 /* Linux 5.14 has it, but a wheel is built with older headers. */
#endif

enum {
    MIN_BYTES = 1 << 17,           /* A smaller block is likely to reuse freed memory. */
    MIN_HUGE_PAGE_BYTES = 1 << 22, /* holds at least one aligned page of 2 MB */
    MAX_POPULATED_BYTES = 1 << 26, /* Populating more would delay Ctrl-C. */
};

static void make_resident(void *start, size_t bytes)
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
#endif

void set_page_hooks(void)
{
#ifdef __linux__
    pc_make_resident = make_resident;
#endif
#if defined(__linux__) || defined(__APPLE__) || defined(_WIN32)
    pc_reserve_pages = reserve_pages;
    pc_release_pages = release_pages;
#endif
}
