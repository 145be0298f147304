/* Reads the blocks of a path search on demand, and keeps them until it ends. */
#include <string.h>

#include "core/base/cancel.h"
#include "core/search/path_search.h"

enum { MAX_BLOCKS = PC_MAX_PATH_POSITIONS / (PC_INTERIOR * PC_INTERIOR) };

bool pc_search_goes_on(pc_search *search, int64_t cost_ns)
{
    return search->status == PC_SEARCH_OK && (pc_poll_cancel(&search->elapsed_ns, cost_ns) ||
                                              pc_stop_search(search, PC_SEARCH_FAILED));
}

/* Along one axis, the corner of the block that has `coordinate`. `start` is in a block's middle. */
static int32_t block_corner(int32_t coordinate, int32_t start)
{
    int32_t inside = (coordinate - start + PC_INTERIOR / 2) % PC_INTERIOR;
    return coordinate - 1 - (inside < 0 ? inside + PC_INTERIOR : inside);
}

static bool add_block(pc_search *search, pc_point corner)
{
    if (search->blocks.count == MAX_BLOCKS)
        return pc_stop_search(search, PC_SEARCH_TOO_LARGE);
    pc_block *block = PC_RESERVE(search->blocks) ? malloc(sizeof *block) : NULL;
    if (!block)
        return false;
    memset(block, 0, offsetof(pc_block, columns));
    block->corner = corner;
    block->number = (uint32_t)search->blocks.count;
    search->blocks.items[search->blocks.count++] = block;
    return pc_read_square(&block->rows, search->field, search->region, corner, &search->elapsed_ns);
}

pc_block *pc_block_at(pc_search *search, pc_point position)
{
    if (search->status != PC_SEARCH_OK)
        return NULL;
    pc_point corner = {block_corner(position.x, search->start.x),
                       block_corner(position.y, search->start.y)};
    uint32_t *number = pc_table_entry(&search->block_numbers, corner);
    if (number && !*number && add_block(search, corner))
        *number = (uint32_t)search->blocks.count;
    if (number && *number)
        return search->blocks.items[*number - 1];
    pc_stop_search(search, PC_SEARCH_FAILED);
    return NULL;
}

void pc_free_blocks(pc_search *search)
{
    for (size_t i = 0; i < search->blocks.count; i++)
        free(search->blocks.items[i]);
    free(search->blocks.items);
    free(search->block_numbers.slots);
}
