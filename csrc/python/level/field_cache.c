/* Looks up, copies and evicts the fields of a layer. See field_cache.h. */
#include "python/level/field_cache.h"

enum {
    /* The limit on a layer's unused fields. The most recent one is kept, whatever its size. */
    MAX_UNUSED_BYTES = 64 << 20,
    MIN_FIELD_BYTES = 64 << 10, /* Each field slows edits a little, so none counts for less. */
    /* Address space that a lazy field has not written counts for this much less than memory. */
    RESERVED_DIVISOR = sizeof(void *) < 8 ? 2 : 32,
    /* This many unused fields are worth copying, or recomputing in part, for an edit. */
    RECENT_FIELDS = 32,
    MAX_NOTED_EDITS = 256, /* After this many, every field catches up. */
};

static field_entry **bucket_of(const field_table *table, MaskObject *collider)
{
    return &table->buckets[(size_t)mask_hash(collider) & (table->size - 1)];
}

void *find_entry(const field_table *table, MaskObject *collider)
{
    field_entry *entry = table->count ? *bucket_of(table, collider) : NULL;
    while (entry && entry->collider != collider &&
           !(entry->collider->hash == collider->hash &&
             pc_mask_equal(&entry->collider->core, &collider->core)))
        entry = entry->next;
    return entry;
}

bool add_entry(field_table *table, field_entry *entry)
{
    if (table->count == table->size) {
        field_table larger = {.size = table->size ? 2 * table->size : 2};
        if (!(larger.buckets = PyMem_Calloc(larger.size, sizeof *larger.buckets)))
            return false;
        EACH_ENTRY(field_entry, old, table)
            add_entry(&larger, old);
        PyMem_Free(table->buckets);
        *table = larger;
    }
    field_entry **bucket = bucket_of(table, entry->collider);
    entry->next = *bucket;
    *bucket = entry;
    table->count++;
    return true;
}

void remove_entry(field_table *table, field_entry *entry)
{
    field_entry **link = bucket_of(table, entry->collider);
    while (*link != entry)
        link = &(*link)->next;
    *link = entry->next;
    table->count--;
}

/* The bytes that a field counts for, towards MAX_UNUSED_BYTES. */
static size_t cost_of(const cached_field *field)
{
    const pc_layer *layer = &field->core.difference;
    const size_t flat = field->flat.bitmap.words ? 8 * pc_word_count(layer->bitmap.box) : 0;
    const size_t paths = field->path_cache ? pc_path_cache_bytes(field->path_cache) : 0;
    const size_t memory = pc_layer_bytes(layer) + flat + paths;
    const size_t reserved = layer->lazy ? 8 * pc_word_count(layer->bitmap.box) : 0;
    return Py_MAX(Py_MAX(memory, reserved / RESERVED_DIVISOR), (size_t)MIN_FIELD_BYTES);
}

static void link_unused(field_cache *cache, cached_field *field)
{
    field->newer = NULL;
    field->older = cache->newest;
    *(cache->newest ? &cache->newest->newer : &cache->oldest) = field;
    cache->newest = field;
    cache->unused_count++;
    cache->unused_cost += field->cost = cost_of(field);
}

static void unlink_unused(field_cache *cache, cached_field *field)
{
    *(field->newer ? &field->newer->older : &cache->newest) = field->older;
    *(field->older ? &field->older->newer : &cache->oldest) = field->newer;
    cache->unused_count--;
    cache->unused_cost -= field->cost;
}

static void free_field(cached_field *field)
{
    pc_field_free(&field->core);
    pc_flat_copy_reset(&field->flat);
    pc_path_cache_free(field->path_cache);
    Py_DECREF(field->entry.collider); /* Freeing a Mask runs no Python code. */
    PyMem_Free(field);
}

static void evict_oldest(field_cache *cache)
{
    cached_field *field = cache->oldest;
    unlink_unused(cache, field);
    remove_entry(&cache->table, &field->entry);
    free_field(field);
}

static void evict_past_limit(field_cache *cache)
{
    while (cache->unused_count > 1 && cache->unused_cost > MAX_UNUSED_BYTES)
        evict_oldest(cache);
}

cached_field *add_field(field_cache *cache, MaskObject *collider, pc_field *core)
{
    cached_field *field = PyMem_New(cached_field, 1);
    if (field)
        *field = (cached_field){
            .entry.collider = collider, .edits_seen = cache->edits.count, .core = *core};
    if (!field || !add_entry(&cache->table, &field->entry)) {
        pc_field_free(core);
        PyMem_Free(field);
        return NULL;
    }
    Py_INCREF(collider);
    link_unused(cache, field);
    return field;
}

cached_field *copy_field(field_cache *cache, const field_cache *from, cached_field *field,
                         const pc_level *level)
{
    pc_field core;
    if (!pc_field_copy(&core, &field->core, level))
        return NULL;
    catch_up(from, field);
    /* The original is usually a saved game's, which may never be read again. */
    if (core.difference.lazy && !field->pins)
        pc_blocks_swap(core.difference.lazy, field->core.difference.lazy);
    cached_field *copy = add_field(cache, field->entry.collider, &core);
    if (copy) {
        copy->path_cache = field->path_cache; /* It checks itself after an edit. */
        field->path_cache = NULL;
    }
    return copy;
}

bool copy_recent_fields(field_cache *cache, const field_cache *from, const pc_level *level)
{
    cached_field *field = from->newest;
    for (int count = 1; count < RECENT_FIELDS && field && field->older; count++)
        field = field->older;
    while (field && copy_field(cache, from, field, level))
        field = field->newer;
    return !field;
}

void clear_field_cache(field_cache *cache)
{
    EACH_ENTRY(cached_field, field, &cache->table)
        free_field(field);
    PyMem_Free(cache->table.buckets);
    free(cache->edits.items);
    free(cache->cores.items);
    *cache = (field_cache){0};
}

void start_using(field_cache *cache, cached_field *field)
{
    if (field->users++ == 0)
        unlink_unused(cache, field);
}

void stop_using(field_cache *cache, cached_field *field)
{
    if (--field->users > 0)
        return;
    link_unused(cache, field);
    evict_past_limit(cache);
}

void catch_up(const field_cache *cache, cached_field *field)
{
    pc_lazy_bitmap *lazy = field->core.difference.lazy;
    while (lazy && field->edits_seen < cache->edits.count)
        pc_blocks_invalidate(lazy, cache->edits.items[field->edits_seen++]);
}

bool cache_editor(field_cache *cache, pc_level *level, bool grows, pc_editor *editor)
{
    if (cache->unused_count > RECENT_FIELDS && !cache->oldest->core.difference.lazy)
        evict_oldest(cache);
    if (cache->edits.count == MAX_NOTED_EDITS) {
        EACH_ENTRY(cached_field, field, &cache->table) {
            catch_up(cache, field);
            field->edits_seen = 0;
        }
        cache->edits.count = 0;
    }
    if (!PC_RESERVE(cache->edits) || !PC_RESERVE_TOTAL(cache->cores, cache->table.count))
        return false;
    *editor = (pc_editor){level, cache->cores.items, 0};
    EACH_ENTRY(cached_field, field, &cache->table)
        if (grows || !field->core.difference.lazy) {
            cache->cores.items[editor->field_count++] = &field->core;
            pc_flat_copy_reset(&field->flat);
        }
    return true;
}

void note_edit(field_cache *cache, const pc_editor *editor, pc_rect changed)
{
    if (!pc_rect_empty(changed))
        cache->edits.items[cache->edits.count++] = changed;
    if (!editor->field_count)
        return;
    cache->unused_cost = 0; /* The edit may have changed the sizes of those fields. */
    for (cached_field *field = cache->newest; field; field = field->older)
        cache->unused_cost += field->cost = cost_of(field);
    evict_past_limit(cache);
}
