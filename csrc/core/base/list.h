/* A growable array of any type. One that is all zeros is empty. Free its `items` when done. */
#ifndef PC_LIST_H
#define PC_LIST_H

#include <stdint.h>
#include <stdlib.h>

#include "core/base/portable.h"

#define PC_LIST(type)           \
    struct {                    \
        type *items;            \
        size_t count, capacity; \
    }

/* Returns `items` with room for `needed`. If memory runs out, it returns `items` as it was, and
 * leaves `capacity` alone. */
static inline void *pc_list_grown(void *items, size_t *capacity, size_t needed, size_t item_size)
{
    size_t larger = needed > 2 * *capacity + 8 ? needed : 2 * *capacity + 8;
    void *grown = larger <= SIZE_MAX / 4 / item_size ? realloc(items, larger * item_size) : NULL;
    if (grown)
        *capacity = larger;
    return grown ? grown : items;
}

/* Makes room for `needed` items in all. The expression is false if memory ran out. */
#define PC_RESERVE_TOTAL(list, needed)                                                            \
    ((size_t)(needed) <= (list).capacity ||                                                       \
     ((list).items = pc_list_grown((list).items, &(list).capacity, needed, sizeof *(list).items), \
      (size_t)(needed) <= (list).capacity))

/* The memory that a list has taken. */
#define PC_LIST_BYTES(list) ((list).capacity * sizeof *(list).items)

/* Makes room for one more item. */
#define PC_RESERVE(list) PC_RESERVE_TOTAL(list, (list).count + 1)

/* Adds an item at the end. The expression is false if memory ran out. */
#define PC_APPEND(list, ...) \
    (PC_RESERVE(list) ? ((list).items[(list).count++] = __VA_ARGS__, true) : false)

#endif
