/* Reads the blocks of a path search on demand, and keeps them for later searches.
 *
 * A cache holds the blocks of the field that were read, the jumps that were found in them, and a
 * set of positions that are known to be joined.
 *
 * Nothing tells a cache what an edit changed. Instead, whenever the field may be different, a
 * search reads each block again as it first needs it, and compares. It finds again only the jumps
 * that pass near what did change. That one check covers edits to any layer, the members of a
 * world, and another region or direction of down.
 */
#include "core/search/path_search.h"

enum {
    MAX_BLOCKS = PC_MAX_PATH_POSITIONS / (PC_INTERIOR * PC_INTERIOR),
    TOLERATED_WASTE = 1 << 20
};

void pc_path_cache_free(pc_path_cache *cache)
{
    if (!cache)
        return;
    pc_block_table_free(&cache->blocks, true);
    free(cache->nodes.items);
    free(cache->costs.items);
    free(cache->pages.items);
    free(cache->scans.items);
    free(cache);
}

size_t pc_path_cache_bytes(const pc_path_cache *cache)
{
    if (!cache)
        return 0;
    return cache->block_count * sizeof(pc_block) + PC_LIST_BYTES(cache->nodes) +
           PC_LIST_BYTES(cache->costs) + PC_LIST_BYTES(cache->pages) + PC_LIST_BYTES(cache->scans);
}

bool pc_begin_search(pc_search *search, pc_path_cache **kept, uint64_t version)
{
    pc_path_cache *cache = *kept;
    const pc_field *field = search->field;
    const pc_rect level = pc_level_box(field->level), shape = field->collider.box;
    const pc_point origin = {level.x0 - shape.x0, level.y0 - shape.y0};
    if (!cache || !pc_same(origin, cache->origin) || cache->now == UINT32_MAX ||
        cache->wasted_bytes > cache->scans.count / 2 + TOLERATED_WASTE) {
        pc_path_cache_free(cache);
        if (!(cache = *kept = calloc(1, sizeof *cache)))
            return pc_stop_search(search, PC_SEARCH_FAILED);
    }
    const bool turned = !pc_same(field->down, cache->down);
    if (!cache->now++ || version != cache->version || field->members || cache->had_members ||
        turned || field->drop != cache->drop ||
        memcmp(&search->region, &cache->region, sizeof cache->region)) {
        cache->since = cache->now;
        cache->joined_blocks = 0;
    }
    if (turned)
        cache->turned = cache->now;
    cache->version = version;
    cache->origin = origin;
    cache->region = search->region;
    cache->down = field->down;
    cache->drop = field->drop;
    cache->had_members = field->members != NULL;
    search->cache = cache;
    return true;
}

/* The column and the row of the block whose interior has `position`. */
static pc_point block_with(const pc_path_cache *cache, pc_point position)
{
    const pc_point offset = pc_subtract(position, cache->origin);
    return (pc_point){pc_divide_down(offset.x, PC_INTERIOR), pc_divide_down(offset.y, PC_INTERIOR)};
}

/* The point that stands for such a block in the cache's table, which has a slot for 8x8 points. */
static pc_point in_table(pc_point block)
{
    return (pc_point){8 * block.x, 8 * block.y};
}

/* Records where `rows` differ from the block's, and returns whether they do. */
static bool note_changes(const pc_path_cache *cache, pc_block *block, const pc_square *rows)
{
    /* With another down, the same barred positions refuse other moves. */
    const bool turned = block->has_barred && block->read < cache->turned;
    if (!turned && !memcmp(rows, &block->rows, sizeof *rows))
        return false;
    for (int y = 0; y < 64; y++) {
        const uint64_t differing = (rows->blocked[y] ^ block->rows.blocked[y]) |
                                   (rows->barred[y] ^ block->rows.barred[y]) |
                                   (turned ? rows->barred[y] : 0);
        for (int x = 0; x < 64 && differing >> x; x += 8)
            if (differing >> x & 0xff)
                block->cells_changed[y / 8][x / 8] = cache->now;
    }
    block->changed = cache->now;
    return true;
}

pc_block *pc_read_block(pc_search *search, pc_block *block)
{
    const pc_path_cache *cache = search->cache;
    pc_square rows;
    if (search->status != PC_SEARCH_OK ||
        !pc_read_square(&rows, search->field, search->region, block->corner, &search->elapsed_ns)) {
        pc_stop_search(search, PC_SEARCH_FAILED);
        return NULL;
    }
    if (!block->read || note_changes(cache, block, &rows)) {
        uint64_t barred = 0;
        for (int y = 0; y < 64; y++)
            barred |= rows.barred[y];
        block->rows = rows;
        block->has_barred = barred != 0;
        block->has_columns = false;
    }
    block->read = cache->now;
    return block;
}

pc_block *pc_block_at(pc_search *search, pc_point position)
{
    pc_path_cache *cache = search->cache;
    const pc_point at = block_with(cache, position);
    pc_slot *slot =
        search->status == PC_SEARCH_OK ? pc_make_slot(&cache->blocks, 0, in_table(at)) : NULL;
    if (slot && slot->pointer)
        return pc_up_to_date(search, slot->pointer);
    const bool is_full = cache->block_count == MAX_BLOCKS;
    pc_block *block = slot && !is_full ? malloc(sizeof *block) : NULL;
    if (!block) {
        pc_stop_search(search, is_full ? PC_SEARCH_TOO_LARGE : PC_SEARCH_FAILED);
        return NULL;
    }
    memset(block, 0, offsetof(pc_block, rows));
    block->corner =
        pc_add(cache->origin, (pc_point){PC_INTERIOR * at.x - 1, PC_INTERIOR * at.y - 1});
    slot->pointer = block;
    cache->block_count++;
    return pc_read_block(search, block);
}

static bool changed_near(const pc_block *block, pc_rect positions, uint32_t time)
{
    if (block->changed <= time)
        return false;
    const pc_rect read =
        pc_rect_clip(pc_rect_moved(pc_rect_grown(positions, 1), pc_negate(block->corner)),
                     (pc_rect){0, 0, 64, 64});
    const pc_rect cells = {read.x0 / 8, read.y0 / 8, (read.x1 + 7) / 8, (read.y1 + 7) / 8};
    PC_EACH_CELL(cell, cells)
        if (block->cells_changed[cell.y][cell.x] > time)
            return true;
    return false;
}

bool pc_unchanged_since(pc_search *search, pc_rect positions, uint32_t time)
{
    const pc_path_cache *cache = search->cache;
    const pc_point first = block_with(cache, (pc_point){positions.x0, positions.y0});
    const pc_point end = pc_subtract((pc_point){positions.x1, positions.y1}, cache->origin);
    for (pc_point at = first; at.y * PC_INTERIOR < end.y; at.y++)
        for (at.x = first.x; at.x * PC_INTERIOR < end.x; at.x++) {
            const pc_slot *slot = pc_find_slot(&cache->blocks, 0, in_table(at));
            pc_block *block = slot ? slot->pointer : NULL;
            /* Nothing depends on a block that was never read. */
            if (block && (!pc_up_to_date(search, block) || changed_near(block, positions, time)))
                return false;
        }
    return true;
}
