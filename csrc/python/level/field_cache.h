/* The fields that a level has computed, one for each collider.
 *
 * An edit to the level updates every field in this cache. A field stays for as long as its Field
 * object lives. After that it is unused, and the most recent unused fields are kept too, so that
 * calling level.field(collider) each frame does not compute the field again.
 */
#ifndef PIXCOL_FIELD_CACHE_H
#define PIXCOL_FIELD_CACHE_H

#include "python/level/level_type.h"

/* A node of the linked list LevelObject.fields, which starts with the most recently requested. */
typedef struct cached_field {
    struct cached_field *next;
    Py_hash_t hash; /* of the collider */
    pc_mask collider;
    field_snapshot *snapshot;
    PyObject *object; /* a borrowed reference to the Field; NULL while the field is unused */
} cached_field;

/* Returns the collider's field, computing it if it is not in the cache. That may release the GIL.
 * Set the field's `object` before any Python code runs, or the field may be evicted. */
cached_field *find_field(LevelObject *level, MaskObject *collider);
/* Evicts the oldest unused fields, until the rest are within the cache's limits. */
void trim_field_cache(LevelObject *level);
/* Removes every field. Call it only when the level is being freed. */
void clear_field_cache(LevelObject *level);

#endif
