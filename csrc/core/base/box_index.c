/* The hashed grids of box_index.h. */
#include "core/base/box_index.h"

#include <stdlib.h>
#include <string.h>

#define EACH_LISTED(slot, index)                                       \
    for (int grid = 0; grid < PC_CATEGORIES * PC_SIZE_CLASSES; grid++) \
        for (int32_t slot = (index)->grids[grid].first; slot;          \
             slot = (index)->boxes[slot].in_grid.next)

/* The side of a cell in a size class, as a power of two. The last class holds any mask. */
static int cell_shift(const pc_box_index *index, int size_class)
{
    return size_class == 7 ? pc_lowest_bit(PC_MAX_SIDE) : 5 - index->halvings + 2 * size_class;
}

static int class_of_side(const pc_box_index *index, int32_t side)
{
    int size_class = 0;
    while (side > 1 << cell_shift(index, size_class))
        size_class++;
    return size_class;
}

static pc_point cell_at(const pc_box_grid *grid, int32_t x, int32_t y)
{
    return (pc_point){x >> grid->cell_shift.x, y >> grid->cell_shift.y};
}

static pc_point cell_of(const pc_box_index *index, const pc_indexed_box *entry)
{
    return cell_at(&index->grids[entry->grid], entry->box.x0, entry->box.y0);
}

static uint32_t bucket_of(const pc_box_index *index, int32_t grid, pc_point cell)
{
    return ((uint32_t)cell.x * 0xC13FA9A9u + (uint32_t)cell.y * 0x91E10DA5u +
            (uint32_t)grid * 0x9E3779B1u) >>
           index->hash_shift;
}

static size_t bucket_bytes(const pc_box_index *index)
{
    return sizeof *index->buckets << (32 - index->hash_shift);
}

static int32_t next_run(const pc_box_index *index, int32_t head)
{
    return index->boxes[index->grouped[head].other_end].in_bucket.next;
}

/* Finds the run that a slot belongs in. Returns its first box, which the slot is to follow, or 0 if
 * the slot starts a run. */
static int32_t join_run(pc_box_index *index, int32_t slot, int32_t head)
{
    pc_grouped_box *grouped = index->grouped;
    while (head && !pc_same_groups(grouped[head].groups, grouped[slot].groups))
        head = next_run(index, head);
    grouped[slot].other_end = head ? 0 : slot;
    if (head && grouped[head].other_end == head)
        grouped[head].other_end = slot, grouped[slot].other_end = head;
    return head;
}

static void leave_run(pc_box_index *index, int32_t slot)
{
    pc_grouped_box *grouped = index->grouped;
    const int32_t other_end = grouped[slot].other_end;
    if (!other_end || other_end == slot)
        return;
    const pc_links links = index->boxes[slot].in_bucket;
    const bool is_first =
        links.next && pc_same_groups(grouped[links.next].groups, grouped[slot].groups);
    const int32_t heir = is_first ? links.next : links.previous;
    grouped[heir].other_end = other_end;
    grouped[other_end].other_end = heir;
}

static void add_to_bucket(pc_box_index *index, int32_t slot)
{
    pc_indexed_box *entry = &index->boxes[slot];
    entry->bucket = bucket_of(index, entry->grid, cell_of(index, entry));
    int32_t *link = &index->buckets[entry->bucket];
    const int32_t previous = index->has_runs ? join_run(index, slot, *link) : 0;
    if (previous)
        link = &index->boxes[previous].in_bucket.next;
    entry->in_bucket = (pc_links){*link, previous};
    index->boxes[*link].in_bucket.previous = slot; /* Slot 0 takes the writes for "none". */
    *link = slot;
}

static void remove_from_bucket(pc_box_index *index, int32_t slot)
{
    if (index->has_runs)
        leave_run(index, slot);
    const pc_links links = index->boxes[slot].in_bucket;
    index->boxes[links.next].in_bucket.previous = links.previous;
    if (links.previous)
        index->boxes[links.previous].in_bucket.next = links.next;
    else
        index->buckets[index->boxes[slot].bucket] = links.next;
}

void pc_box_index_add(pc_box_index *index, int32_t slot, int category, pc_rect box)
{
    const int across = class_of_side(index, pc_width(box)),
              down = class_of_side(index, pc_height(box));
    const int size_class = across + 8 * down;
    const int32_t number = category * PC_SIZE_CLASSES + size_class;
    pc_box_grid *grid = &index->grids[number];
    index->boxes[slot] = (pc_indexed_box){.box = box, .in_grid.next = grid->first, .grid = number};
    index->boxes[grid->first].in_grid.previous = slot;
    grid->first = slot;
    grid->count++;
    grid->cell_shift = (pc_point){cell_shift(index, across), cell_shift(index, down)};
    grid->largest.x = pc_max(grid->largest.x, pc_width(box));
    grid->largest.y = pc_max(grid->largest.y, pc_height(box));
    index->occupied[category] |= (uint64_t)1 << size_class;
    index->categories |= 1u << category;
    add_to_bucket(index, slot);
}

void pc_box_index_add_grouped(pc_box_index *index, int32_t slot, int category, pc_rect box,
                              pc_groups groups)
{
    index->grouped[slot].groups = groups;
    if (groups.ignored && !index->has_runs) {
        index->has_runs = true;
        memset(index->buckets, 0, bucket_bytes(index));
        EACH_LISTED(other, index)
            add_to_bucket(index, other);
    }
    pc_box_index_add(index, slot, category, box);
}

void pc_box_index_remove(pc_box_index *index, int32_t slot)
{
    remove_from_bucket(index, slot);
    const int32_t number = index->boxes[slot].grid;
    const pc_links links = index->boxes[slot].in_grid;
    pc_box_grid *grid = &index->grids[number];
    index->boxes[links.next].in_grid.previous = links.previous;
    if (links.previous)
        index->boxes[links.previous].in_grid.next = links.next;
    else
        grid->first = links.next;
    if (--grid->count == 0) {
        *grid = (pc_box_grid){0};
        const int category = number / PC_SIZE_CLASSES;
        if (!(index->occupied[category] &= ~((uint64_t)1 << number % PC_SIZE_CLASSES)))
            index->categories &= ~(1u << category);
    }
}

void pc_box_index_shift(pc_box_index *index, int32_t slot, pc_point by)
{
    pc_indexed_box *entry = &index->boxes[slot];
    const pc_point before = cell_of(index, entry);
    entry->box = pc_rect_moved(entry->box, by);
    if (!pc_same(before, cell_of(index, entry))) {
        remove_from_bucket(index, slot);
        add_to_bucket(index, slot);
    }
}

/* More buckets make a search read fewer boxes of other cells, but take longer to clear. */
static bool allocate(pc_box_index *index, int32_t capacity, int buckets_per_slot, int halvings)
{
    const size_t buckets = (size_t)capacity * (size_t)buckets_per_slot;
    *index = (pc_box_index){.boxes = calloc((size_t)capacity, sizeof *index->boxes),
                            .buckets = calloc(buckets, sizeof *index->buckets),
                            .capacity = capacity,
                            .hash_shift = 32 - pc_lowest_bit(buckets),
                            .halvings = halvings};
    if (index->boxes && index->buckets)
        return true;
    pc_box_index_free(index);
    return false;
}

bool pc_box_index_new(pc_box_index *index, int32_t count, int32_t side)
{
    /* Cells that are twice as wide as a search balance the cells read against the boxes tested. */
    int halvings = 0;
    while (halvings < 3 && side <= 8 >> halvings)
        halvings++;
    return allocate(index, 2 << pc_highest_bit((uint64_t)count | 1), 4, halvings);
}

static void *duplicate(const void *items, size_t size)
{
    void *copy = malloc(size);
    return copy ? memcpy(copy, items, size) : NULL;
}

bool pc_box_index_copy(pc_box_index *copy, const pc_box_index *index, int32_t capacity)
{
    const size_t slots = (size_t)capacity;
    const bool alike = capacity == index->capacity;
    if (alike) {
        *copy = *index;
        copy->boxes = duplicate(index->boxes, slots * sizeof *index->boxes);
        copy->buckets = duplicate(index->buckets, bucket_bytes(index));
        copy->grouped = duplicate(index->grouped, slots * sizeof *index->grouped);
    } else if (allocate(copy, capacity, 8, 0)) {
        copy->grouped = calloc(slots, sizeof *copy->grouped);
    } else {
        return false;
    }
    if (!copy->boxes || !copy->buckets || !copy->grouped) {
        pc_box_index_free(copy);
        return false;
    }
    if (!alike)
        EACH_LISTED(slot, index)
            pc_box_index_add_grouped(copy, slot, grid / PC_SIZE_CLASSES, index->boxes[slot].box,
                                     index->grouped[slot].groups);
    return true;
}

void pc_box_index_free(pc_box_index *index)
{
    free(index->grouped);
    free(index->boxes);
    free(index->buckets);
}

pc_box_search *pc_search_boxes(pc_box_search *search, const pc_box_index *index,
                               const pc_groups *groups, unsigned categories, pc_rect rect)
{
    search->index = index;
    search->groups = index->has_runs ? groups : NULL;
    /* Leave room to subtract a box's side. No box lies that far out. */
    search->rect = (pc_rect){pc_max(rect.x0, -3 * PC_MAX_COORDINATE),
                             pc_max(rect.y0, -3 * PC_MAX_COORDINATE), rect.x1, rect.y1};
    search->categories = pc_rect_empty(rect) ? 0 : categories & index->categories;
    search->size_classes = 0;
    search->by_cell = false;
    search->next = 0;
    return search;
}

/* Starts on the next grid. Returns false if there is none. */
static bool next_grid(pc_box_search *search)
{
    const pc_box_index *index = search->index;
    if (!search->size_classes) {
        if (!search->categories)
            return false;
        search->category = pc_lowest_bit(search->categories);
        search->categories &= search->categories - 1;
        search->size_classes = index->occupied[search->category];
    }
    search->grid = search->category * PC_SIZE_CLASSES + pc_lowest_bit(search->size_classes);
    search->size_classes &= search->size_classes - 1;

    const pc_box_grid *grid = &index->grids[search->grid];
    const pc_rect rect = search->rect;
    const pc_point first =
        cell_at(grid, rect.x0 - grid->largest.x + 1, rect.y0 - grid->largest.y + 1);
    const pc_point last = cell_at(grid, rect.x1 - 1, rect.y1 - 1);
    search->first_column = first.x;
    search->cell = first;
    search->last = last;
    search->by_cell = (int64_t)(last.x - first.x + 1) * (last.y - first.y + 1) < grid->count;
    search->next =
        search->by_cell ? index->buckets[bucket_of(index, search->grid, first)] : grid->first;
    return true;
}

static int32_t next_in_list(pc_box_search *search)
{
    const pc_indexed_box *boxes = search->index->boxes;
    for (int32_t slot = search->next; slot; slot = boxes[slot].in_grid.next)
        if (pc_boxes_meet(boxes[slot].box, search->rect)) {
            search->next = boxes[slot].in_grid.next;
            return slot;
        }
    return 0;
}

/* Other cells may share a bucket, so each box's own cell is checked too. */
static int32_t next_in_cells(pc_box_search *search)
{
    const pc_box_index *index = search->index;
    pc_point cell = search->cell;
    for (int32_t slot = search->next;;
         slot = index->buckets[bucket_of(index, search->grid, cell)]) {
        for (; slot; slot = index->boxes[slot].in_bucket.next) {
            const pc_indexed_box *entry = &index->boxes[slot];
            if (search->groups && !pc_groups_meet(*search->groups, index->grouped[slot].groups)) {
                slot = index->grouped[slot].other_end;
            } else if (pc_boxes_meet(entry->box, search->rect) && entry->grid == search->grid &&
                       pc_same(cell_of(index, entry), cell)) {
                search->cell = cell;
                search->next = entry->in_bucket.next;
                return slot;
            }
        }
        if (cell.x < search->last.x)
            cell.x++;
        else if (cell.y < search->last.y)
            cell = (pc_point){search->first_column, cell.y + 1};
        else
            return 0;
    }
}

int32_t pc_next_box(pc_box_search *search)
{
    int32_t slot;
    do
        slot = search->by_cell ? next_in_cells(search) : next_in_list(search);
    while (!slot && next_grid(search));
    return slot;
}
