/* Creates, pins and frees snapshots. snapshots.h explains what they are for. */
#include "python/level/snapshots.h"

level_snapshot *new_level_snapshot(bool made, pc_level *core)
{
    level_snapshot *snapshot = made ? PyMem_New(level_snapshot, 1) : NULL;
    if (snapshot)
        *snapshot = (level_snapshot){.references = 1, .core = *core};
    else if (made)
        pc_level_free(core);
    return snapshot;
}

field_snapshot *new_field_snapshot(bool made, pc_field *core)
{
    field_snapshot *snapshot = made ? PyMem_New(field_snapshot, 1) : NULL;
    if (snapshot)
        *snapshot = (field_snapshot){.references = 1, .core = *core};
    else if (made)
        pc_field_free(core);
    return snapshot;
}

level_snapshot *copy_level_snapshot(const level_snapshot *original)
{
    pc_level core;
    level_snapshot *copy = new_level_snapshot(pc_level_copy(&core, &original->core), &core);
    for (int i = 0; copy && i < MAX_LAYERS; i++)
        if (original->layers[i]) {
            original->layers[i]->references++;
            set_layer(copy, i, original->layers[i]);
        }
    return copy;
}

void set_layer(level_snapshot *level, int index, level_snapshot *layer)
{
    release_level_snapshot(level->layers[index]);
    level->layers[index] = layer;
    if (index == ONE_WAY_LAYER) {
        level->core.one_way = &layer->core.solid;
        return;
    }
    level->sensors[index - FIRST_SENSOR] = &layer->core.solid;
    level->core.sensors = level->sensors;
    level->core.sensor_count = pc_max(level->core.sensor_count, index - FIRST_SENSOR + 1);
}

void release_level_snapshot(level_snapshot *snapshot)
{
    if (snapshot && --snapshot->references == 0) {
        for (int i = 0; i < MAX_LAYERS; i++)
            release_level_snapshot(snapshot->layers[i]);
        pc_level_free(&snapshot->core);
        PyMem_Free(snapshot);
    }
}

void release_field_snapshot(field_snapshot *snapshot)
{
    if (snapshot && --snapshot->references == 0) {
        pc_field_free(&snapshot->core);
        pc_flat_copy_reset(&snapshot->flat);
        PyMem_Free(snapshot);
    }
}

pinned_snapshots pin_snapshots(level_snapshot *level, field_snapshot *field)
{
    level->references++;
    if (field)
        field->references++;
    return (pinned_snapshots){level, field};
}

void unpin_snapshots(pinned_snapshots pinned)
{
    release_field_snapshot(pinned.field);
    release_level_snapshot(pinned.level);
}
