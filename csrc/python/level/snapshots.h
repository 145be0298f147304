/* Reference-counted, copy-on-write levels and fields, which let threads share them without locks.
 *
 * A Level holds one reference to its current snapshot, and one to the snapshot of each of its
 * fields. A call that releases the GIL, or runs Python code, first pins the snapshots that it
 * reads: it takes another reference to them.
 *
 * An edit holds the GIL throughout. If the level is pinned, the edit first replaces the level's and
 * the fields' snapshots with copies, and changes those (see begin_edit in level_edits.c). So a
 * pinned snapshot's pixels never change, and whoever releases the last reference frees it.
 *
 * A level's snapshot owns its one-way and sensor layers. Each layer is a level_snapshot too, which
 * copies of the level share until one of them edits it. So pinning a level pins all of its layers.
 *
 * The GIL guards the reference counts, so hold it for every function here. None of them raises.
 */
#ifndef PIXCOL_SNAPSHOTS_H
#define PIXCOL_SNAPSHOTS_H

#include "python/common/binding.h"

#include "core/level/field.h"
#include "core/level/flat_copy.h"

/* Indices into a snapshot's `layers`. Sensor i is layer FIRST_SENSOR + i. */
enum { ONE_WAY_LAYER, FIRST_SENSOR, MAX_LAYERS = FIRST_SENSOR + PC_MAX_SENSORS };

typedef struct level_snapshot {
    Py_ssize_t references;
    pc_level core;
    struct level_snapshot *layers[MAX_LAYERS]; /* NULL where the level has no such layer */
    const pc_layer *sensors[PC_MAX_SENSORS];   /* the array that core.sensors points to */
} level_snapshot;

/* Its core points into a level_snapshot, so it is only ever pinned together with that. */
typedef struct {
    Py_ssize_t references;
    pc_field core;
    pc_flat_copy flat; /* of core.difference; it speeds up batches on a tile level */
} field_snapshot;

/* Each returns a snapshot that owns `core` and has one reference. `made` is the result of the call
 * that initialised `core`. They return NULL if that is false, or if memory runs out here, in which
 * case they free `core`. */
level_snapshot *new_level_snapshot(bool made, pc_level *core);
field_snapshot *new_field_snapshot(bool made, pc_field *core);

/* Returns a copy, with one reference, that shares the original's layers. NULL if memory runs out.
 */
level_snapshot *copy_level_snapshot(const level_snapshot *original);
/* Makes `layer` one of the layers of `level`, which must not be pinned. This takes over the
 * caller's reference to `layer`. Add the sensors in order. */
void set_layer(level_snapshot *level, int index, level_snapshot *layer);

/* Each releases one reference, and frees the snapshot if that was the last. NULL is allowed. */
void release_level_snapshot(level_snapshot *snapshot);
void release_field_snapshot(field_snapshot *snapshot);

typedef struct {
    level_snapshot *level;
    field_snapshot *field; /* may be NULL */
} pinned_snapshots;

/* Keeps a level, and one of its fields or NULL, alive and unchanged until unpin_snapshots. */
pinned_snapshots pin_snapshots(level_snapshot *level, field_snapshot *field);
/* Releases what pin_snapshots returned. A struct of all zeros is allowed. */
void unpin_snapshots(pinned_snapshots pinned);

#endif
