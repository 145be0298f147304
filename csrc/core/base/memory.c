/* See memory.h. */
#include "core/base/memory.h"

#include <stdlib.h>

void (*pc_make_resident)(void *block, size_t bytes);
void *(*pc_reserve_pages)(size_t bytes);
void (*pc_release_pages)(void *block, size_t bytes);
void (*pc_join_pages)(void *start);

void *pc_allocate_resident(size_t bytes)
{
    void *block = malloc(bytes);
    if (block && pc_make_resident)
        pc_make_resident(block, bytes);
    return block;
}
