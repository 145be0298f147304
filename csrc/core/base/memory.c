/* See memory.h. */
#include "core/base/memory.h"

void (*pc_make_resident)(void *block, size_t bytes);
void *(*pc_reserve_pages)(size_t bytes);
void (*pc_release_pages)(void *block, size_t bytes);
