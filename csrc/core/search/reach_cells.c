/* Lists of cells, and sparse tables of blocks. */
#include "core/search/reach_cells.h"

#include <stdlib.h>

enum { DIGIT_BITS = 10, DIGIT_VALUES = 1 << DIGIT_BITS, FEW_CELLS = 48 };

static void insertion_sort(pc_state_cell *cells, size_t count)
{
    for (size_t next = 1; next < count; next++) {
        pc_state_cell cell = cells[next];
        size_t i = next;
        for (; i && cells[i - 1].key > cell.key; i--)
            cells[i] = cells[i - 1];
        cells[i] = cell;
    }
}

/* Sorts by the lowest digit first, and skips the digits in which all keys agree. Each pass copies
 * from one array to the other. Returns the one that holds the result. */
static pc_state_cell *radix_sort(pc_state_cell *cells, pc_state_cell *spare, size_t count)
{
    uint64_t varying = 0;
    for (size_t i = 0; i < count; i++)
        varying |= cells[i].key ^ cells[0].key;
    for (int shift = 0; shift < 64; shift += DIGIT_BITS) {
        if (!(varying >> shift & (DIGIT_VALUES - 1)))
            continue;
        size_t starts[DIGIT_VALUES + 1] = {0};
        for (size_t i = 0; i < count; i++)
            starts[(cells[i].key >> shift & (DIGIT_VALUES - 1)) + 1]++;
        for (int digit = 0; digit < DIGIT_VALUES; digit++)
            starts[digit + 1] += starts[digit];
        for (size_t i = 0; i < count; i++)
            spare[starts[cells[i].key >> shift & (DIGIT_VALUES - 1)]++] = cells[i];
        pc_state_cell *sorted = spare;
        spare = cells;
        cells = sorted;
    }
    return cells;
}

bool pc_cells_merge(pc_cells *list)
{
    const size_t count = list->count;
    if (count > FEW_CELLS && !PC_RESERVE_TOTAL(*list, 2 * count))
        return false;
    pc_state_cell *sorted = list->items;
    if (count > FEW_CELLS)
        sorted = radix_sort(list->items, list->items + count, count);
    else
        insertion_sort(list->items, count);
    list->count = 0;
    for (size_t i = 0; i < count; i++) {
        if (list->count && list->items[list->count - 1].key == sorted[i].key)
            list->items[list->count - 1].bits |= sorted[i].bits;
        else
            list->items[list->count++] = sorted[i];
    }
    return true;
}

void pc_cells_free(pc_cells *list)
{
    free(list->items);
    *list = (pc_cells){0};
}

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

bool pc_add_states(pc_state_set *set, const pc_state_cell *cells, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        pc_slot *slot = pc_make_slot(set, pc_cell_mode(cells[i]), pc_cell_corner(cells[i]));
        if (!slot)
            return false;
        slot->bits |= cells[i].bits;
    }
    return true;
}

void pc_remove_states(pc_state_set *set, pc_state_cell cell)
{
    pc_slot *slot = pc_find_slot(set, pc_cell_mode(cell), pc_cell_corner(cell));
    if (slot)
        slot->bits &= ~cell.bits;
}

bool pc_list_states(pc_cells *list, const pc_state_set *set, uint32_t mode)
{
    for (uint32_t i = 0; mode < set->rows.count && i < set->rows.items[mode].capacity; i++) {
        const pc_page *page = &set->rows.items[mode].pages[i];
        for (int slot = 0; page->slots && slot < PC_PAGE_SLOTS; slot++) {
            pc_point corner = {page->place.x * 32 + slot % 4 * 8,
                               page->place.y * 32 + slot / 4 * 8};
            pc_state_cell cell = {pc_cell_key(mode, corner), page->slots[slot].bits};
            if (cell.bits && !pc_cells_add(list, cell))
                return false;
        }
    }
    return true;
}
