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
    for (size_t i = 0; i < cache->blocks.size; i++)
        free(cache->blocks.slots[i]);
    free(cache->blocks.slots);
    free(cache->nodes.items);
    free(cache->costs.items);
    free(cache->pages.items);
    free(cache->scans.items);
    free(cache);
}

#define LIST_BYTES(list) ((list).capacity * sizeof *(list).items)

size_t pc_path_cache_bytes(const pc_path_cache *cache)
{
    if (!cache)
        return 0;
    return cache->blocks.count * sizeof(pc_block) + LIST_BYTES(cache->nodes) +
           LIST_BYTES(cache->costs) + LIST_BYTES(cache->pages) + LIST_BYTES(cache->scans);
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

/* The slot of a table that has the block with this corner, or else an empty one for it. */
static pc_block **slot_for(const pc_block_table *table, pc_point corner)
{
    const uint64_t hash =
        (uint32_t)corner.x * 0x9e3779b97f4a7c15u + (uint32_t)corner.y * 0xc2b2ae3d27d4eb4fu;
    for (size_t i = (size_t)(hash >> 32);; i++) {
        pc_block **slot = &table->slots[i & (table->size - 1)];
        if (!*slot || pc_same((*slot)->corner, corner))
            return slot;
    }
}

/* Makes sure that a table has room for another block. Returns false if memory ran out. */
static bool make_room(pc_block_table *table)
{
    if (4 * table->count < table->size)
        return true;
    pc_block_table larger = {NULL, table->size ? 2 * table->size : 256, table->count};
    if (!(larger.slots = calloc(larger.size, sizeof *larger.slots)))
        return false;
    for (size_t i = 0; i < table->size; i++)
        if (table->slots[i])
            *slot_for(&larger, table->slots[i]->corner) = table->slots[i];
    free(table->slots);
    *table = larger;
    return true;
}

pc_block *pc_block_at(pc_search *search, pc_point position)
{
    pc_block_table *table = &search->cache->blocks;
    if (search->status != PC_SEARCH_OK || !make_room(table)) {
        pc_stop_search(search, PC_SEARCH_FAILED);
        return NULL;
    }
    const pc_point corner = corner_for(search->cache, position);
    pc_block **slot = slot_for(table, corner);
    if (!*slot) {
        if (table->count == MAX_BLOCKS || !(*slot = malloc(sizeof **slot))) {
            pc_stop_search(search,
                           table->count == MAX_BLOCKS ? PC_SEARCH_TOO_LARGE : PC_SEARCH_FAILED);
            return NULL;
        }
        memset(*slot, 0, offsetof(pc_block, rows));
        (*slot)->corner = corner;
        table->count++;
    }
    return pc_up_to_date(search, *slot);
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
            pc_block *block = *slot_for(&cache->blocks, corner);
            /* Nothing depends on a block that was never read. */
            if (block && (!pc_up_to_date(search, block) || changed_near(block, positions, time)))
                return false;
        }
    return true;
}
