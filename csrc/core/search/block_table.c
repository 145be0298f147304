/* Grows and frees the tables of block_table.h. */
#include "core/search/block_table.h"

/* Doubles a row's hash table. */
static bool grow_row(pc_block_table *table, pc_table_row *row)
{
    pc_table_row grown = {.capacity = row->capacity ? 2 * row->capacity : 4, .count = row->count};
    if (!grown.capacity || !(grown.pages = calloc(grown.capacity, sizeof(pc_page))))
        return false;
    for (uint32_t i = 0; i < row->capacity; i++)
        if (row->pages[i].slots)
            *pc_page_entry(&grown, row->pages[i].place) = row->pages[i];
    table->bytes += (grown.capacity - row->capacity) * sizeof(pc_page);
    free(row->pages);
    *row = grown;
    return true;
}

bool pc_add_page(pc_block_table *table, uint32_t index, pc_point p)
{
    while (table->rows.count <= index)
        if (!PC_APPEND(table->rows, (pc_table_row){0}))
            return false;
    pc_table_row *row = &table->rows.items[index];
    if (row->count >= row->capacity / 2 && !grow_row(table, row))
        return false;
    pc_page page = {{p.x >> 5, p.y >> 5}, calloc(PC_PAGE_SLOTS, sizeof(pc_slot))};
    if (!page.slots)
        return false;
    *pc_page_entry(row, page.place) = page;
    row->count++;
    table->bytes += (PC_PAGE_SLOTS + 2) * sizeof(pc_slot); /* with the allocator's own words */
    return true;
}

void pc_block_table_free(pc_block_table *table, bool owns_pointers)
{
    for (size_t index = 0; index < table->rows.count; index++) {
        pc_table_row *row = &table->rows.items[index];
        for (uint32_t i = 0; i < row->capacity; i++) {
            for (int slot = 0; owns_pointers && row->pages[i].slots && slot < PC_PAGE_SLOTS; slot++)
                free(row->pages[i].slots[slot].pointer);
            free(row->pages[i].slots);
        }
        free(row->pages);
    }
    free(table->rows.items);
    *table = (pc_block_table){0};
}
