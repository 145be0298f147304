/* Asks the operating system for a large result's memory pages. See core/base/memory.h. */
#ifndef PIXCOL_PAGES_H
#define PIXCOL_PAGES_H

#include <stddef.h>

/* The function for pc_make_resident. It may be called without the GIL. */
void make_resident(void *block, size_t bytes);

#endif
