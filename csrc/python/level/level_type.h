/* LevelBase, the C base class of pixcol.Level. */
#ifndef PIXCOL_LEVEL_TYPE_H
#define PIXCOL_LEVEL_TYPE_H

#include "python/level/snapshots.h"

typedef struct LevelObject {
    PyObject_HEAD
    level_snapshot *snapshot; /* An edit may replace it: see snapshots.h. */
    field_table fields;       /* of live_field */
    unsigned long long edits; /* how many edits it has had; it tells when results are stale */
    PyObject *sensor_names;   /* a tuple of strings, in the order of the snapshot's sensors */
} LevelObject;

/* The part of a Field object that ties it to one Level, so that it follows that level's edits and
 * no copy's. */
typedef struct {
    field_entry entry;
    cached_field *cached; /* one of the fields of the level's solid layer, which this uses */
    pc_field core;        /* that field in this level; it owns nothing. Read it with field_core. */
    uint64_t version;     /* that of the level's snapshot when `core` was set */
} live_field;

static inline layer_snapshot *solid_layer(const LevelObject *level)
{
    return level->snapshot->layers[SOLID_LAYER];
}

/* Returns an instance of `type` whose only layer owns `core`. `made` is the result of the call that
 * initialised `core`; if it is false, this raises MemoryError. */
PyObject *new_level(PyTypeObject *type, bool made, pc_level *core);

/* Reads the argument `layer`: "solid", "one_way" or the name of one of the level's sensors. */
bool parse_layer(const LevelObject *level, PyObject *name, int *index);

/* From level_edits.c. */

/* Prepares the solid layer and its fields for an edit, copying them first if they are shared.
 * If this succeeds, call end_edit, and neither run Python code nor release the GIL in between. */
bool begin_edit(LevelObject *level, bool grows, pc_editor *editor);
/* Lets the level's Fields see the edit. Even a failed one may have moved memory. `changed` bounds
 * the solid pixels that it changed. */
void end_edit(LevelObject *level, const pc_editor *editor, pc_rect changed);

#endif
