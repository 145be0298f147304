/* A sparse table with one slot for each row and each block of 8x8 points. Zero is an empty table.
 *
 * Slots are made on demand, in pages of 4x4 blocks, and never move. Each row is a hash table of its
 * own, because the search for reachable states works through one mode at a time.
 */
#ifndef PC_BLOCK_TABLE_H
#define PC_BLOCK_TABLE_H

#include "core/base/geometry.h"
#include "core/base/list.h"

typedef union {
    uint64_t bits;
    void *pointer;
} pc_slot;

enum { PC_PAGE_SLOTS = 16 };

typedef struct {
    pc_point place; /* the page's top left position, divided by 32 */
    pc_slot *slots; /* NULL if the entry is unused */
} pc_page;

typedef struct {
    pc_page *pages;
    uint32_t capacity, count; /* `capacity` is 0 or a power of two. */
} pc_table_row;

typedef struct {
    PC_LIST(pc_table_row) rows;
    size_t bytes;
} pc_block_table;

/* The entry that holds the page at `place`, or else the unused one in which that belongs. */
static inline pc_page *pc_page_entry(const pc_table_row *row, pc_point place)
{
    uint32_t hash = ((uint32_t)place.x * 0x9e3779b1u + (uint32_t)place.y * 0x85ebca6bu) >> 8;
    for (;; hash++) {
        pc_page *page = &row->pages[hash & (row->capacity - 1)];
        if (!page->slots || pc_same(page->place, place))
            return page;
    }
}

/* The slot for the block that contains `p`, or NULL if it has not been made. */
static inline pc_slot *pc_find_slot(const pc_block_table *table, uint32_t row, pc_point p)
{
    if (row >= table->rows.count || !table->rows.items[row].count)
        return NULL;
    pc_slot *slots = pc_page_entry(&table->rows.items[row], (pc_point){p.x >> 5, p.y >> 5})->slots;
    return slots ? slots + (p.y >> 3 & 3) * 4 + (p.x >> 3 & 3) : NULL;
}

/* The slow path of pc_make_slot. Returns false if memory ran out. */
bool pc_add_page(pc_block_table *table, uint32_t row, pc_point p);

/* Like pc_find_slot, but makes a missing slot, which starts as zero. NULL means no memory. */
static inline pc_slot *pc_make_slot(pc_block_table *table, uint32_t row, pc_point p)
{
    pc_slot *slot = pc_find_slot(table, row, p);
    return slot || !pc_add_page(table, row, p) ? slot : pc_find_slot(table, row, p);
}

/* Frees the table, and leaves it empty. With `owns_pointers`, it frees each slot's pointer too. */
void pc_block_table_free(pc_block_table *table, bool owns_pointers);

#endif
