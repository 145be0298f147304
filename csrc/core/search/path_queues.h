/* The two priority queues of a path search. A push returns false if memory ran out. */
#ifndef PC_PATH_QUEUES_H
#define PC_PATH_QUEUES_H

#include <string.h>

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

/* The queue for A* orders its items only roughly, but in constant time.
 *
 * Keys are the numbers of buckets. The lowest bucket is emptied first, last in, first out. A window
 * of buckets is kept as linked lists. Items beyond it wait in a heap until the window is empty. */
enum { PC_BUCKETS = 64 * 64 };

typedef struct {
    uint32_t item, next;
} pc_bucket_link;

typedef struct {
    uint64_t first; /* the key of the window's first bucket */
    pc_queue later;
    PC_LIST(pc_bucket_link) links; /* A link's number is its index plus 1, and 0 ends a list. */
    uint32_t spare;                /* the list of unused links */
    uint64_t used_words, used[64]; /* a bit for each word that is not 0, and for each bucket */
    uint32_t heads[PC_BUCKETS];    /* set only for the buckets that are used */
} pc_buckets;

/* Makes an empty queue. No key that is pushed may be less than `first`, or than one popped. */
static inline void pc_buckets_start(pc_buckets *queue, uint64_t first)
{
    memset(queue, 0, offsetof(pc_buckets, heads));
    queue->first = first;
}

static inline void pc_buckets_free(pc_buckets *queue)
{
    free(queue->later.items);
    free(queue->links.items);
}

static inline bool pc_buckets_push(pc_buckets *queue, uint64_t key, uint32_t item)
{
    const uint64_t bucket = key - queue->first, bit = (uint64_t)1 << (bucket & 63);
    if (bucket >= PC_BUCKETS)
        return pc_queue_push(&queue->later, (pc_queued){key, 0, item});
    uint32_t link = queue->spare;
    if (link)
        queue->spare = queue->links.items[link - 1].next;
    else if (PC_RESERVE(queue->links))
        link = (uint32_t)++queue->links.count;
    else
        return false;
    const uint32_t next = queue->used[bucket >> 6] & bit ? queue->heads[bucket] : 0;
    queue->links.items[link - 1] = (pc_bucket_link){item, next};
    queue->heads[bucket] = link;
    queue->used[bucket >> 6] |= bit;
    queue->used_words |= (uint64_t)1 << (bucket >> 6);
    return true;
}

static inline bool pc_buckets_empty(const pc_buckets *queue)
{
    return !queue->used_words && !queue->later.count;
}

/* Removes the next item of a queue that is not empty. Returns false if memory ran out. */
static inline bool pc_buckets_pop(pc_buckets *queue, uint64_t *key, uint32_t *item)
{
    if (!queue->used_words) {
        queue->first = queue->later.items[0].key;
        while (queue->later.count && queue->later.items[0].key - queue->first < PC_BUCKETS) {
            const pc_queued entry = pc_queue_pop(&queue->later);
            if (!pc_buckets_push(queue, entry.key, entry.item))
                return false;
        }
    }
    const int word = pc_lowest_bit(queue->used_words);
    const int bucket = 64 * word + pc_lowest_bit(queue->used[word]);
    const uint32_t link = queue->heads[bucket];
    const pc_bucket_link head = queue->links.items[link - 1];
    queue->links.items[link - 1].next = queue->spare;
    queue->spare = link;
    queue->heads[bucket] = head.next;
    queue->used[word] &= queue->used[word] - !head.next;
    queue->used_words &= queue->used_words - !queue->used[word];
    *key = queue->first + (uint64_t)bucket;
    *item = head.item;
    return true;
}

#endif
