/* The fields that have been computed for a level's solid pixels, one for each collider.
 *
 * An edit to those pixels updates every such field, or marks it stale. A field stays for as long as
 * a Field object uses it, in any level that shares the pixels. The most recent unused fields are
 * kept too, so that calling level.field(collider) each frame does not compute the field again.
 */
#ifndef PIXCOL_FIELD_CACHE_H
#define PIXCOL_FIELD_CACHE_H

#include "python/level/level_type.h"

/* Ties one Field object to one Level, so that it follows that level's edits and no copy's. These
 * are the entries of LevelObject.fields. */
typedef struct {
    field_entry entry;
    PyObject *object;         /* a borrowed reference to the Field */
    field_snapshot *snapshot; /* one of the fields of the level's solid layer */
    pc_field core;            /* that field with the level's walls and layers; it owns nothing */
} live_field;

/* Returns the level's live field for the collider, or a new one whose `object` is NULL. Set that
 * before any Python code runs. This computes the field if need be, which may release the GIL. */
live_field *find_live_field(LevelObject *level, MaskObject *collider);
/* Frees a live field. That may evict the oldest unused fields. */
void remove_live_field(LevelObject *level, live_field *field);

/* Returns a copy of the level's solid layer and of the fields that the level may want, and moves
 * its live fields there. The caller puts the copy in the level. NULL, without raising, if memory
 * ran out. */
layer_snapshot *move_fields_to_copy(LevelObject *level);
/* Call this for each edit. If there are many unused fields, and edits must recompute part of the
 * oldest, it evicts that one. */
void trim_unused_fields(LevelObject *level);
/* After an edit that moved or resized the fields, brings each live field's `core` up to date, and
 * measures the unused ones again. */
void refresh_fields(LevelObject *level);

#endif
