/* Reference-counted, copy-on-write levels. They make a copy of a level cheap, and let threads
 * share a level without locks.
 *
 *     Level --> level_snapshot --> solid:    layer_snapshot --> cached_field --> ...
 *                                  one-way:  layer_snapshot         ^
 *                                  sensors:  layer_snapshot, ...    |
 *     Field --------------------------------------------------------+
 *
 * Copies of a Level refer to the same level_snapshot. So does a call that releases the GIL or runs
 * Python code, which first pins the snapshots that it reads: it takes another reference to them.
 *
 * An edit holds the GIL throughout. It changes a snapshot only if nothing else refers to it, and
 * otherwise first replaces it with a copy (see level_edits.c). So shared pixels never change, and
 * editing one layer copies no other. Whoever releases a snapshot's last reference frees it.
 *
 * A field depends only on the solid pixels and the collider. So it is kept with those pixels, where
 * it serves every level that shares them, whichever of them built it.
 *
 * The GIL guards the reference counts, so hold it for every function here. None of them raises.
 */
#ifndef PIXCOL_SNAPSHOTS_H
#define PIXCOL_SNAPSHOTS_H

#include "python/level/field_cache.h"

/* The pixels of one layer. They are held as a level without walls, since edits need its slots. */
typedef struct {
    Py_ssize_t references;
    pc_level core;
    field_cache fields;
} layer_snapshot;

/* Indices into a level's `layers`. Sensor i is layer FIRST_SENSOR + i. */
enum { SOLID_LAYER, ONE_WAY_LAYER, FIRST_SENSOR, MAX_LAYERS = FIRST_SENSOR + PC_MAX_SENSORS };

typedef struct {
    Py_ssize_t references;
    pc_level core;                           /* It owns nothing, but points into the layers. */
    layer_snapshot *layers[MAX_LAYERS];      /* NULL where the level has no such layer */
    const pc_layer *sensors[PC_MAX_SENSORS]; /* the array that core.sensors points to */
    uint64_t version; /* No other snapshot has it, nor has this one in another state. */
} level_snapshot;

/* Each of these returns a snapshot that has one reference, or NULL if memory ran out. Where one
 * takes a `core`, it owns or frees it, and `made` is the result of the call that initialised it. */
layer_snapshot *new_layer_snapshot(bool made, pc_level *core);
/* Copies the pixels, but not their fields. */
layer_snapshot *copy_layer_snapshot(const layer_snapshot *original);
/* Shares `layers`, an array of MAX_LAYERS in which the sensors leave no gap. */
level_snapshot *new_level_snapshot(layer_snapshot *const *layers, unsigned walls);

/* Brings `level->core` up to date after a layer was edited or replaced. */
void refresh_level_snapshot(level_snapshot *level);

/* Each releases one reference, and frees the snapshot if that was the last. NULL is allowed. */
void release_layer_snapshot(layer_snapshot *snapshot);
void release_level_snapshot(level_snapshot *snapshot);

typedef struct {
    level_snapshot *level;
    cached_field *field; /* may be NULL */
} pinned_snapshots;

/* Keeps a level, and the field of one of its Fields or NULL, alive and unchanged until
 * unpin_snapshots. */
static inline pinned_snapshots pin_snapshots(level_snapshot *level, cached_field *field)
{
    level->references++;
    if (field)
        field->users++, field->pins++;
    return (pinned_snapshots){level, field};
}

/* Releases what pin_snapshots returned. A struct of all zeros is allowed. */
void unpin_snapshots(pinned_snapshots pinned);

#endif
