/* Looks up, computes and evicts a level's fields. See field_cache.h. */
#include "python/level/field_cache.h"

/* Limits on a level's unused fields. The most recent one is kept, whatever its size. */
enum { MAX_UNUSED_FIELDS = 32, MAX_UNUSED_BYTES = 64 << 20 };

static void remove_field(cached_field **link)
{
    cached_field *field = *link;
    *link = field->next;
    release_field_snapshot(field->snapshot);
    pc_mask_free(&field->collider);
    PyMem_Free(field);
}

void clear_field_cache(LevelObject *level)
{
    while (level->fields)
        remove_field(&level->fields);
}

void trim_field_cache(LevelObject *level)
{
    size_t count = 0, bytes = 0;
    for (cached_field **link = &level->fields; *link;) {
        if (!(*link)->object) {
            count++;
            const field_snapshot *snapshot = (*link)->snapshot;
            bytes += pc_layer_bytes(&snapshot->core.difference);
            bytes += pc_flat_copy_bytes(&snapshot->flat);
            if (count > MAX_UNUSED_FIELDS || (count > 1 && bytes > MAX_UNUSED_BYTES)) {
                remove_field(link);
                continue;
            }
        }
        link = &(*link)->next;
    }
}

/* Returns the collider's field, and moves it to the front of the list. NULL if there is none. */
static cached_field *look_up_field(LevelObject *level, MaskObject *collider)
{
    Py_hash_t hash = mask_hash(collider);
    for (cached_field **link = &level->fields; *link; link = &(*link)->next) {
        cached_field *field = *link;
        if (field->hash == hash && pc_mask_equal(&field->collider, &collider->core)) {
            *link = field->next;
            field->next = level->fields;
            return level->fields = field;
        }
    }
    return NULL;
}

/* Computes a field for the level's current snapshot. A large one is computed without the GIL. */
static field_snapshot *build_field(LevelObject *level, const pc_mask *collider)
{
    pc_field core;
    bool made;
    pinned_snapshots pinned = pin_snapshots(level->snapshot, NULL);
    WITHOUT_GIL_IF(pc_layer_bytes(&pinned.level->core.solid) >= RELEASE_GIL_BYTES ||
                       is_large(collider->box),
                   made = pc_field_new(&core, &pinned.level->core, collider, true));
    if (made && level->snapshot != pinned.level) {
        /* Another thread edited the level meanwhile. Start again, and keep the GIL this time. */
        pc_field_free(&core);
        made = pc_field_new(&core, &level->snapshot->core, collider, true);
    }
    unpin_snapshots(pinned);
    return new_field_snapshot(made, &core);
}

cached_field *find_field(LevelObject *level, MaskObject *collider)
{
    cached_field *field = look_up_field(level, collider);
    if (field)
        return field;
    field_snapshot *snapshot = build_field(level, &collider->core);
    /* Another thread may have added the same field while the GIL was released. */
    if (snapshot && (field = look_up_field(level, collider))) {
        release_field_snapshot(snapshot);
        return field;
    }
    field = snapshot ? PyMem_Calloc(1, sizeof *field) : NULL;
    if (!field || !pc_mask_copy(&field->collider, &collider->core)) {
        release_field_snapshot(snapshot);
        PyMem_Free(field);
        no_memory();
        return NULL;
    }
    field->hash = mask_hash(collider);
    field->snapshot = snapshot;
    field->next = level->fields;
    return level->fields = field;
}
