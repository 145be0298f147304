/* Lists of cells, and sets of states. */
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
            if (cell.bits && !PC_APPEND(*list, cell))
                return false;
        }
    }
    return true;
}
