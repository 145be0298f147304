/* A priority queue and a hash table, for searches.
 *
 * Each starts as all zeros, and is freed by calling `free` on its one pointer. A function that
 * allocates reports that memory ran out by returning false or NULL, and then changes nothing.
 */
#ifndef PC_PATH_CONTAINERS_H
#define PC_PATH_CONTAINERS_H

#include <stdlib.h>

#include "core/base/geometry.h"
#include "core/base/list.h"

/* The queue yields the entry with the lowest `key` first, and among those the lowest `tie`. */
typedef struct {
    uint64_t key;
    uint32_t tie, item;
} pc_queued;

typedef PC_LIST(pc_queued) pc_queue; /* a binary heap */

static inline bool pc_comes_before(pc_queued a, pc_queued b)
{
    return (a.key < b.key) | ((a.key == b.key) & (a.tie < b.tie));
}

/* Stores `entry` at `hole` or, as far as the order requires, above it. */
static inline void pc_sift_up(pc_queued *entries, size_t hole, pc_queued entry)
{
    for (; hole && pc_comes_before(entry, entries[(hole - 1) / 2]); hole = (hole - 1) / 2)
        entries[hole] = entries[(hole - 1) / 2];
    entries[hole] = entry;
}

static inline bool pc_queue_push(pc_queue *queue, pc_queued entry)
{
    if (!PC_RESERVE(*queue))
        return false;
    pc_sift_up(queue->items, queue->count++, entry);
    return true;
}

/* Removes and returns the first entry. The queue must not be empty. */
static inline pc_queued pc_queue_pop(pc_queue *queue)
{
    pc_queued *entries = queue->items, first = entries[0];
    size_t count = --queue->count, hole = 0;
    for (size_t child = 1; child < count; hole = child, child = 2 * child + 1) {
        child += pc_comes_before(entries[child + 1], entries[child]);
        entries[hole] = entries[child];
        if (child == count)
            return first; /* The last entry itself has filled the hole. */
    }
    pc_sift_up(entries, hole, entries[count]);
    return first;
}

/* The table maps points to numbers other than 0. */
typedef struct {
    pc_point key;
    uint32_t value; /* 0 in an unused slot */
} pc_table_slot;

typedef struct {
    pc_table_slot *slots;
    size_t count, capacity; /* The capacity is 0 or a power of two. */
} pc_table;

static inline pc_table_slot *pc_table_probe(const pc_table *table, pc_point key)
{
    uint64_t hash = (uint32_t)key.x * 0x9e3779b97f4a7c15u + (uint32_t)key.y * 0xc2b2ae3d27d4eb4fu;
    for (size_t i = (size_t)(hash >> 32);; i++) {
        pc_table_slot *slot = &table->slots[i & (table->capacity - 1)];
        if (!slot->value || pc_same(slot->key, key))
            return slot;
    }
}

/* The address of the number for `key`. For a new key the number is 0, and the caller sets it. */
static inline uint32_t *pc_table_entry(pc_table *table, pc_point key)
{
    if (2 * table->count >= table->capacity) {
        pc_table larger = {NULL, table->count, table->capacity ? 2 * table->capacity : 64};
        if (!(larger.slots = calloc(larger.capacity, sizeof *larger.slots)))
            return NULL;
        for (size_t i = 0; i < table->capacity; i++)
            if (table->slots[i].value)
                *pc_table_probe(&larger, table->slots[i].key) = table->slots[i];
        free(table->slots);
        *table = larger;
    }
    pc_table_slot *slot = pc_table_probe(table, key);
    table->count += !slot->value;
    slot->key = key;
    return &slot->value;
}

#endif
