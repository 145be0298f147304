/* Looks up, computes and evicts a level's fields. See field_cache.h. */
#include "python/level/field_cache.h"

enum {
    /* The limit on a layer's unused fields. The most recent one is kept, whatever its size. */
    MAX_UNUSED_BYTES = 64 << 20,
    MIN_FIELD_BYTES = 64 << 10, /* Every edit visits each field, so none counts for less. */
    /* Address space that a lazy field has not written counts for this much less than memory. */
    RESERVED_DIVISOR = sizeof(void *) < 8 ? 2 : 32,
    /* This many unused fields are worth copying, or recomputing in part, for an edit. */
    RECENT_FIELDS = 32,
};

static layer_snapshot *solid_layer(const LevelObject *level)
{
    return level->snapshot->layers[SOLID_LAYER];
}

static field_snapshot *find_snapshot(const layer_snapshot *layer, const field_entry *key)
{
    return (field_snapshot *)find_entry(&layer->fields, key);
}

/* The bytes that a field counts for, towards MAX_UNUSED_BYTES. */
static size_t cost_of(const field_snapshot *field)
{
    const pc_layer *layer = &field->core.difference;
    const size_t memory = pc_layer_bytes(layer) + pc_flat_copy_bytes(&field->flat) +
                          pc_path_cache_bytes(field->path_caches);
    const size_t reserved = layer->lazy ? 8 * pc_word_count(layer->bitmap.box) : 0;
    return Py_MAX(Py_MAX(memory, reserved / RESERVED_DIVISOR), (size_t)MIN_FIELD_BYTES);
}

static void link_unused(unused_fields *list, field_snapshot *field)
{
    field->newer = NULL;
    field->older = list->newest;
    *(list->newest ? &list->newest->newer : &list->oldest) = field;
    list->newest = field;
    list->count++;
    list->cost += field->cost = cost_of(field);
}

static void unlink_unused(unused_fields *list, field_snapshot *field)
{
    *(field->newer ? &field->newer->older : &list->newest) = field->older;
    *(field->older ? &field->older->newer : &list->oldest) = field->newer;
    list->count--;
    list->cost -= field->cost;
    field->cost = 0;
}

static void evict_oldest(layer_snapshot *layer)
{
    field_snapshot *field = layer->unused.oldest;
    unlink_unused(&layer->unused, field);
    remove_entry(&layer->fields, &field->entry);
    layer->cores.count = 0;
    release_field_snapshot(field);
}

static void evict_past_limit(layer_snapshot *layer)
{
    while (layer->unused.count > 1 && layer->unused.cost > MAX_UNUSED_BYTES)
        evict_oldest(layer);
}

static void start_using(layer_snapshot *layer, field_snapshot *field)
{
    if (field->users++ == 0 && field->cost) /* A new field is not in the list. */
        unlink_unused(&layer->unused, field);
}

static void stop_using(layer_snapshot *layer, field_snapshot *field)
{
    if (--field->users > 0)
        return;
    link_unused(&layer->unused, field);
    evict_past_limit(layer);
}

/* Gives `core` to the layer, as the field of the collider of `key`. `made` is the result of the
 * call that initialised it. Returns NULL, without raising, if memory ran out. */
static field_snapshot *add_snapshot(layer_snapshot *layer, const field_entry *key, bool made,
                                    pc_field *core)
{
    field_snapshot *field = new_field_snapshot(made, core, key);
    layer->cores.count = 0;
    if (field && add_entry(&layer->fields, &field->entry))
        return field;
    release_field_snapshot(field);
    return NULL;
}

/* Makes a field of the level's current pixels, without the GIL if that may take long. */
static bool build_field(pc_field *core, LevelObject *level, const pc_mask *collider)
{
    bool made;
    layer_snapshot *pinned = solid_layer(level);
    pinned->references++;
    const pc_layer *solid = &pinned->core.solid;
    WITHOUT_GIL_IF((pc_is_tile_layer(solid) || !pc_suits_blocks(collider)) &&
                       (pc_layer_bytes(solid) >= RELEASE_GIL_BYTES || is_large(collider->box)),
                   made = pc_field_new(core, &pinned->core, collider, true));
    if (made && solid_layer(level) != pinned) {
        /* Another thread edited the level meanwhile. Start again, and keep the GIL this time. */
        pc_field_free(core);
        made = pc_field_new(core, &solid_layer(level)->core, collider, true);
    }
    release_layer_snapshot(pinned);
    return made;
}

static field_snapshot *find_or_build(LevelObject *level, const field_entry *key)
{
    field_snapshot *field = find_snapshot(solid_layer(level), key);
    pc_field core;
    if (field || !build_field(&core, level, key->collider))
        return field;
    /* Another thread may have added the same field while the GIL was released. */
    if (!(field = find_snapshot(solid_layer(level), key)))
        return add_snapshot(solid_layer(level), key, true, &core);
    pc_field_free(&core);
    return field;
}

static void refresh(live_field *field, const LevelObject *level)
{
    pc_field_in_level(&field->core, &field->snapshot->core, &level->snapshot->core);
}

live_field *find_live_field(LevelObject *level, MaskObject *collider)
{
    const field_entry key = {.collider = &collider->core, .hash = mask_hash(collider)};
    live_field *field = (live_field *)find_entry(&level->fields, &key);
    if (field)
        return field;
    field_snapshot *snapshot = find_or_build(level, &key);
    if (snapshot) {
        if ((field = (live_field *)find_entry(&level->fields, &key)))
            return field; /* Another thread made it meanwhile. */
        start_using(solid_layer(level), snapshot);
        if ((field = PyMem_New(live_field, 1))) {
            field->entry = snapshot->entry;
            field->object = NULL;
            field->snapshot = snapshot;
            refresh(field, level);
            if (add_entry(&level->fields, &field->entry))
                return field;
        }
        PyMem_Free(field);
        stop_using(solid_layer(level), snapshot);
    }
    no_memory();
    return NULL;
}

void remove_live_field(LevelObject *level, live_field *field)
{
    remove_entry(&level->fields, &field->entry);
    stop_using(solid_layer(level), field->snapshot);
    PyMem_Free(field);
}

static field_snapshot *copy_into(layer_snapshot *layer, const field_snapshot *field)
{
    pc_field core;
    return add_snapshot(layer, &field->entry, pc_field_copy(&core, &field->core, &layer->core),
                        &core);
}

layer_snapshot *move_fields_to_copy(LevelObject *level)
{
    layer_snapshot *original = solid_layer(level), *copy = copy_layer_snapshot(original);
    if (!copy)
        return NULL;
    bool ok = true;
    field_snapshot *recent = original->unused.newest, *copied;
    for (int count = 1; count < RECENT_FIELDS && recent && recent->older; count++)
        recent = recent->older;
    for (; ok && recent; recent = recent->newer)
        if ((ok = (copied = copy_into(copy, recent)) != NULL))
            link_unused(&copy->unused, copied);
    EACH_ENTRY(live_field, field, &level->fields)
        ok = ok && copy_into(copy, field->snapshot);
    if (!ok) {
        release_layer_snapshot(copy);
        return NULL;
    }
    EACH_ENTRY(live_field, field, &level->fields) {
        field_snapshot *old = field->snapshot;
        field->snapshot = find_snapshot(copy, &old->entry);
        field->entry.collider = field->snapshot->entry.collider;
        field->snapshot->path_caches = old->path_caches; /* A cache checks itself after an edit. */
        old->path_caches = NULL;
        start_using(copy, field->snapshot);
        stop_using(original, old);
    }
    return copy;
}

void trim_unused_fields(LevelObject *level)
{
    layer_snapshot *layer = solid_layer(level);
    unused_fields *list = &layer->unused;
    if (list->count > RECENT_FIELDS && !list->oldest->core.difference.lazy)
        evict_oldest(layer);
}

void refresh_fields(LevelObject *level)
{
    EACH_ENTRY(live_field, field, &level->fields)
        refresh(field, level);
    layer_snapshot *layer = solid_layer(level);
    layer->unused.cost = 0;
    for (field_snapshot *field = layer->unused.newest; field; field = field->older)
        layer->unused.cost += field->cost = cost_of(field);
    evict_past_limit(layer);
}
