/* Creates, copies and frees snapshots. snapshots.h explains what they are for. */
#include "python/level/snapshots.h"

layer_snapshot *new_layer_snapshot(bool made, pc_level *core)
{
    layer_snapshot *snapshot = made ? PyMem_New(layer_snapshot, 1) : NULL;
    if (snapshot)
        *snapshot = (layer_snapshot){.references = 1, .core = *core};
    else if (made)
        pc_level_free(core);
    return snapshot;
}

layer_snapshot *copy_layer_snapshot(const layer_snapshot *original)
{
    pc_level pixels;
    return new_layer_snapshot(pc_level_copy(&pixels, &original->core), &pixels);
}

level_snapshot *new_level_snapshot(layer_snapshot *const *layers, unsigned walls)
{
    level_snapshot *level = PyMem_New(level_snapshot, 1);
    if (!level)
        return NULL;
    *level = (level_snapshot){.references = 1, .core.walls = walls};
    for (int i = 0; i < MAX_LAYERS; i++)
        if ((level->layers[i] = layers[i]))
            layers[i]->references++;
    refresh_level_snapshot(level);
    return level;
}

void refresh_level_snapshot(level_snapshot *level)
{
    static uint64_t versions;
    level->version = ++versions;
    pc_level core = level->layers[SOLID_LAYER]->core;
    core.walls = level->core.walls;
    if (level->layers[ONE_WAY_LAYER]) {
        core.one_way = &level->layers[ONE_WAY_LAYER]->core.solid;
        core.one_way_box = pc_level_box(&level->layers[ONE_WAY_LAYER]->core);
    }
    core.sensors = level->sensors;
    for (int i = FIRST_SENSOR; i < MAX_LAYERS && level->layers[i]; i++)
        level->sensors[core.sensor_count++] = &level->layers[i]->core.solid;
    level->core = core;
}

void release_layer_snapshot(layer_snapshot *snapshot)
{
    if (snapshot && --snapshot->references == 0) {
        clear_field_cache(&snapshot->fields);
        pc_level_free(&snapshot->core);
        PyMem_Free(snapshot);
    }
}

void release_level_snapshot(level_snapshot *snapshot)
{
    if (snapshot && --snapshot->references == 0) {
        for (int i = 0; i < MAX_LAYERS; i++)
            release_layer_snapshot(snapshot->layers[i]);
        PyMem_Free(snapshot);
    }
}

void unpin_snapshots(pinned_snapshots pinned)
{
    if (pinned.field) {
        pinned.field->pins--;
        stop_using(&pinned.level->layers[SOLID_LAYER]->fields, pinned.field);
    }
    release_level_snapshot(pinned.level);
}
