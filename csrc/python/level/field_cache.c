/* Looks up, computes and evicts a level's fields. See field_cache.h. */
#include "python/level/field_cache.h"

/* Limits on a layer's unused fields. The most recent one is kept, whatever its size. */
enum { MAX_UNUSED_FIELDS = 32, MAX_UNUSED_BYTES = 64 << 20 };

static layer_snapshot *solid_layer(const LevelObject *level)
{
    return level->snapshot->layers[SOLID_LAYER];
}

static field_snapshot *find_snapshot(const layer_snapshot *layer, const field_entry *key)
{
    return (field_snapshot *)find_entry(&layer->fields, key);
}

/* Puts a field first among the layer's unused ones, and evicts those that are past the limits. */
static void mark_unused(layer_snapshot *layer, field_snapshot *field)
{
    field->next_unused = layer->unused;
    layer->unused = field;
    size_t count = 0, bytes = 0;
    for (field_snapshot **link = &layer->unused; (field = *link);) {
        bytes += pc_layer_bytes(&field->core.difference) + pc_flat_copy_bytes(&field->flat) +
                 pc_path_cache_bytes(field->path_caches);
        if (++count > MAX_UNUSED_FIELDS || (count > 1 && bytes > MAX_UNUSED_BYTES)) {
            *link = field->next_unused;
            remove_entry(&layer->fields, &field->entry);
            release_field_snapshot(field);
        } else {
            link = &field->next_unused;
        }
    }
}

static void start_using(layer_snapshot *layer, field_snapshot *field)
{
    if (field->users++ > 0)
        return;
    field_snapshot **link = &layer->unused;
    while (*link && *link != field)
        link = &(*link)->next_unused;
    if (*link) /* A new field is not in the list. */
        *link = field->next_unused;
}

static void stop_using(layer_snapshot *layer, field_snapshot *field)
{
    if (--field->users == 0)
        mark_unused(layer, field);
}

/* Gives `core` to the layer, as the field of the collider of `key`. `made` is the result of the
 * call that initialised it. Returns NULL, without raising, if memory ran out. */
static field_snapshot *add_snapshot(layer_snapshot *layer, const field_entry *key, bool made,
                                    pc_field *core)
{
    field_snapshot *field = new_field_snapshot(made, core, key);
    if (field && add_entry(&layer->fields, &field->entry))
        return field;
    release_field_snapshot(field);
    return NULL;
}

/* Computes a field of the level's current pixels. A large one is computed without the GIL. */
static bool build_field(pc_field *core, LevelObject *level, const pc_mask *collider)
{
    bool made;
    layer_snapshot *pinned = solid_layer(level);
    pinned->references++;
    WITHOUT_GIL_IF(pc_layer_bytes(&pinned->core.solid) >= RELEASE_GIL_BYTES ||
                       is_large(collider->box),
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
    field->core = pc_field_in_level(&field->snapshot->core, &level->snapshot->core);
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
    field_snapshot **end = &copy->unused;
    for (field_snapshot *field = original->unused; ok && field; field = field->next_unused)
        if ((ok = (*end = copy_into(copy, field)) != NULL))
            end = &(*end)->next_unused;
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
        start_using(copy, field->snapshot);
        stop_using(original, old);
    }
    return copy;
}

void refresh_live_fields(LevelObject *level)
{
    EACH_ENTRY(live_field, field, &level->fields)
        refresh(field, level);
}
