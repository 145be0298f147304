/* Reads the blocks of a path search on demand, and keeps them for later searches. */
#include <string.h>

#include "core/search/path_search.h"

enum {
    MAX_BLOCKS = PC_MAX_PATH_POSITIONS / (PC_INTERIOR * PC_INTERIOR),
    TOLERATED_WASTE = 1 << 20
};

void pc_empty_path_cache(pc_path_cache *cache)
{
    for (size_t i = 0; i < cache->blocks.count; i++)
        free(cache->blocks.items[i]);
    free(cache->blocks.items);
    free(cache->block_numbers.slots);
    free(cache->nodes.items);
    free(cache->costs.items);
    free(cache->pages.items);
    free(cache->scans.items);
    *cache = (pc_path_cache){.next = cache->next, .version = cache->version};
}

void pc_free_path_caches(pc_path_cache *list)
{
    while (list) {
        pc_path_cache *next = list->next;
        pc_empty_path_cache(list);
        free(list);
        list = next;
    }
}

#define LIST_BYTES(list) ((list).capacity * sizeof *(list).items)

size_t pc_path_cache_bytes(const pc_path_cache *list)
{
    size_t bytes = 0;
    for (const pc_path_cache *cache = list; cache; cache = cache->next)
        bytes += sizeof *cache + cache->blocks.count * sizeof(pc_block) +
                 LIST_BYTES(cache->blocks) + cache->block_numbers.capacity * sizeof(pc_table_slot) +
                 LIST_BYTES(cache->nodes) + LIST_BYTES(cache->costs) + LIST_BYTES(cache->pages) +
                 LIST_BYTES(cache->scans);
    return bytes;
}

pc_path_cache *pc_take_path_cache(pc_path_cache **list, uint64_t version)
{
    pc_path_cache *cache = *list ? *list : calloc(1, sizeof *cache);
    if (cache) {
        *list = cache->next;
        cache->may_differ |= cache->version != version;
        cache->version = version;
    }
    return cache;
}

void pc_return_path_cache(pc_path_cache **list, pc_path_cache *cache)
{
    if (!cache)
        return;
    cache->next = *list;
    if (pc_path_cache_bytes(cache) <= PC_MAX_PATH_CACHE_BYTES) {
        *list = cache;
    } else {
        cache->next = NULL;
        pc_free_path_caches(cache);
    }
}

void pc_begin_search(pc_search *search)
{
    pc_path_cache *cache = search->cache;
    const pc_field *field = search->field;
    const pc_rect level = pc_level_box(field->level), shape = field->collider.box;
    const pc_point origin = {level.x0 - shape.x0, level.y0 - shape.y0};
    if (!pc_same(origin, cache->origin) || cache->now == UINT32_MAX ||
        cache->wasted_bytes > cache->scans.count / 2 + TOLERATED_WASTE)
        pc_empty_path_cache(cache);
    const bool turned = !pc_same(field->down, cache->down);
    if (!cache->now++ || cache->may_differ || field->members || turned ||
        field->drop != cache->drop ||
        memcmp(&search->region, &cache->region, sizeof cache->region)) {
        cache->since = cache->now;
        cache->joined_blocks = 0;
    }
    if (turned)
        cache->turned = cache->now;
    cache->origin = origin;
    cache->region = search->region;
    cache->down = field->down;
    cache->drop = field->drop;
    cache->may_differ = field->members != NULL;
}

/* Along one axis, the corner of the block that has `coordinate`. */
static int32_t block_corner(int32_t coordinate, int32_t origin)
{
    int32_t inside = (coordinate - origin) % PC_INTERIOR;
    return coordinate - 1 - (inside < 0 ? inside + PC_INTERIOR : inside);
}

static pc_point corner_for(const pc_path_cache *cache, pc_point position)
{
    return (pc_point){block_corner(position.x, cache->origin.x),
                      block_corner(position.y, cache->origin.y)};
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

static bool add_block(pc_search *search, pc_point corner)
{
    pc_path_cache *cache = search->cache;
    if (cache->blocks.count == MAX_BLOCKS)
        return pc_stop_search(search, PC_SEARCH_TOO_LARGE);
    pc_block *block = PC_RESERVE(cache->blocks) ? malloc(sizeof *block) : NULL;
    if (!block)
        return pc_stop_search(search, PC_SEARCH_FAILED);
    memset(block, 0, offsetof(pc_block, rows));
    block->corner = corner;
    cache->blocks.items[cache->blocks.count++] = block;
    return true;
}

pc_block *pc_block_at(pc_search *search, pc_point position)
{
    pc_path_cache *cache = search->cache;
    if (search->status != PC_SEARCH_OK)
        return NULL;
    const pc_point corner = corner_for(cache, position);
    uint32_t *number = pc_table_entry(&cache->block_numbers, corner);
    if (number && !*number && add_block(search, corner))
        *number = (uint32_t)cache->blocks.count;
    if (number && *number)
        return pc_up_to_date(search, cache->blocks.items[*number - 1]);
    pc_stop_search(search, PC_SEARCH_FAILED);
    return NULL;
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
    const pc_point first = corner_for(cache, (pc_point){positions.x0, positions.y0});
    for (pc_point corner = first; corner.y + 1 < positions.y1; corner.y += PC_INTERIOR)
        for (corner.x = first.x; corner.x + 1 < positions.x1; corner.x += PC_INTERIOR) {
            const uint32_t number = pc_table_probe(&cache->block_numbers, corner)->value;
            if (!number)
                continue; /* Nothing depends on a block that was never read. */
            const pc_block *block = pc_up_to_date(search, cache->blocks.items[number - 1]);
            if (!block || changed_near(block, positions, time))
                return false;
        }
    return true;
}
