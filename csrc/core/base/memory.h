/* Allocating large blocks: one that will be written at once, and one that may never be. */
#ifndef PC_MEMORY_H
#define PC_MEMORY_H

#include <stddef.h>

/* Asks the operating system to supply all of a new block's pages now. Supplying each page when it
 * is first written can take longer than computing what goes in it. Set this once, before using the
 * core, or leave it NULL. */
extern void (*pc_make_resident)(void *block, size_t bytes);

/* Allocate and free a block whose pages take no memory until they are written. The first returns
 * NULL if it fails. Set both once, before using the core, or leave them NULL. */
extern void *(*pc_reserve_pages)(size_t bytes);
extern void (*pc_release_pages)(void *block, size_t bytes);

#endif
