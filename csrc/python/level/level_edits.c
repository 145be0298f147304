/* Level.draw and Level.erase, and the copy-on-write step that comes before every edit. */
#include "python/level/level_type.h"

#include "python/common/arguments.h"
#include "python/common/interrupts.h"

/* Makes sure that nothing else refers to the level's snapshot. Its layers stay shared. */
static bool own_level(LevelObject *level)
{
    level_snapshot *shared = level->snapshot;
    if (shared->references == 1)
        return true;
    level_snapshot *copy = new_level_snapshot(shared->layers, shared->core.walls);
    if (!copy)
        return false;
    level->snapshot = copy;
    release_level_snapshot(shared);
    return true;
}

/* Puts `layer` in a level that own_level has prepared, and takes over the caller's reference. */
static void replace_layer(LevelObject *level, int index, layer_snapshot *layer)
{
    release_layer_snapshot(level->snapshot->layers[index]);
    level->snapshot->layers[index] = layer;
}

/* Makes sure that nothing else refers to the solid layer. Its copy gets the fields that the level
 * is likely to want. */
static bool own_solid_layer(LevelObject *level)
{
    layer_snapshot *shared = solid_layer(level);
    if (shared->references == 1)
        return true;
    layer_snapshot *copy = copy_layer_snapshot(shared);
    bool ok = copy && copy_recent_fields(&copy->fields, &shared->fields, &copy->core);
    EACH_ENTRY(live_field, field, &level->fields)
        ok = ok && copy_field(&copy->fields, &shared->fields, field->cached, &copy->core);
    if (!ok) {
        release_layer_snapshot(copy);
        return false;
    }
    EACH_ENTRY(live_field, field, &level->fields) {
        stop_using(&shared->fields, field->cached);
        field->cached = find_entry(&copy->fields.table, field->entry.collider);
        start_using(&copy->fields, field->cached);
    }
    replace_layer(level, SOLID_LAYER, copy);
    refresh_level_snapshot(level->snapshot);
    return true;
}

bool begin_edit(LevelObject *level, bool grows, pc_editor *editor)
{
    return (own_level(level) && own_solid_layer(level) &&
            cache_editor(&solid_layer(level)->fields, &solid_layer(level)->core, grows, editor)) ||
           no_memory();
}

void end_edit(LevelObject *level, const pc_editor *editor, pc_rect changed)
{
    note_edit(&solid_layer(level)->fields, editor, changed);
    refresh_level_snapshot(level->snapshot);
    level->edits++;
}

/* The arguments and the result of one draw or erase. */
typedef struct {
    LevelObject *level;
    pc_mask brush;
    bool solid;
    int layer; /* an index into the snapshot's layers */
    pc_rect changed;
} paint_job;

/* Raises ValueError unless `what`, which is stored like `layer`, may grow to cover `box`. */
static bool check_growth(const char *what, const pc_layer *layer, pc_rect box)
{
    if (pc_may_cover(layer, box))
        return true;
    PyErr_Format(PyExc_ValueError,
                 "to draw there, the %s would have to reach from (%d, %d) to (%d, %d), which is "
                 "past the limit of %s; to keep a level from growing, make its outside solid",
                 what, (int)box.x0, (int)box.y0, (int)box.x1, (int)box.y1,
                 pc_is_tile_layer(layer) ? "2^28 cells, 2^29 pixels a side and an origin of 2^29"
                                         : "2^32 pixels, 2^20 a side and an origin of 2^29");
    return false;
}

/* Returns a new reference to a snapshot that has the pixels of the job's one-way or sensor layer,
 * and that no other level shares. It is made of tiles if `grid` is. */
static layer_snapshot *layer_to_paint(const paint_job *job, const pc_layer *grid)
{
    layer_snapshot *layer = job->level->snapshot->layers[job->layer];
    pc_level core = {0};
    if (!layer)
        return new_layer_snapshot(
            !pc_is_tile_layer(grid) || pc_level_on_grid(&core, &(pc_mask){0}, grid), &core);
    if (pc_is_tile_layer(grid) && !pc_is_tile_layer(&layer->core.solid)) {
        const pc_mask bitmap = layer->core.solid.bitmap;
        return new_layer_snapshot(pc_level_on_grid(&core, &bitmap, grid), &core);
    }
    if (layer->references > 1)
        return copy_layer_snapshot(layer);
    clear_field_cache(&layer->fields); /* It has some if it was once a level's solid layer. */
    layer->references++;
    return layer;
}

/* Paints on the one-way layer or a sensor, in a level that covers `level_box`. */
static bool paint_other_layer(paint_job *job, pc_rect level_box)
{
    static const pc_level no_platforms;
    const layer_snapshot *old = job->level->snapshot->layers[job->layer];
    const pc_level *pixels = old ? &old->core : &no_platforms;
    const pc_layer *grid = &pixels->solid;
    const pc_rect before = pc_level_box(pixels), inside = pc_rect_clip(job->brush.box, level_box);
    pc_rect box = before;
    if (job->solid && !pc_rect_covers(before, inside) && pc_mask_any(&job->brush, inside)) {
        /* On a tile level it becomes tiles too, so that its empty space takes little memory. */
        if (!pc_is_tile_layer(grid))
            grid = &job->level->snapshot->core.solid;
        if (!check_growth("layer", grid, box = pc_rect_join(before, level_box)))
            return false;
    } else if (!old) {
        return true;
    }
    layer_snapshot *layer = layer_to_paint(job, grid);
    if (!layer)
        return false;
    const pc_editor editor = {.level = &layer->core};
    if (pc_grow(&editor, box) && pc_paint(&editor, &job->brush, job->solid, &job->changed)) {
        replace_layer(job->level, job->layer, layer);
        return true;
    }
    pc_shrink_back(&layer->core, before);
    release_layer_snapshot(layer);
    return false;
}

/* Whether the job's layer is shared, and the job would copy it only to leave it as it is. */
static bool would_copy_in_vain(const paint_job *job)
{
    const level_snapshot *level = job->level->snapshot;
    const layer_snapshot *layer = level->layers[job->layer];
    return layer && (level->references > 1 || layer->references > 1) &&
           pc_paint_changes_nothing(&layer->core, &job->brush, job->solid);
}

static bool run_paint_job(void *context)
{
    paint_job *job = context;
    LevelObject *level = job->level;
    const pc_rect before = pc_level_box(&level->snapshot->core);
    pc_rect box = before;
    if (job->solid && !pc_box_to_hold(&box, &level->snapshot->core, &job->brush))
        return false;
    const bool grows = !pc_rect_covers(before, box);
    if (!grows && would_copy_in_vain(job))
        return true;
    if (grows && !check_growth("level", &level->snapshot->core.solid, box))
        return false;

    pc_editor editor = {0};
    if (!(grows || job->layer == SOLID_LAYER ? begin_edit(level, grows, &editor)
                                             : own_level(level)))
        return false;
    bool done = !grows || pc_grow(&editor, box);
    if (grows)
        refresh_level_snapshot(level->snapshot);
    if (done && job->layer == SOLID_LAYER)
        done = pc_paint(&editor, &job->brush, job->solid, &job->changed);
    else if (done)
        done = paint_other_layer(job, pc_level_box(&level->snapshot->core));
    if (grows && !done)
        pc_shrink_back(editor.level, before);
    end_edit(level, &editor, done && job->layer == SOLID_LAYER ? job->changed : (pc_rect){0});
    return done;
}

static PyObject *paint(LevelObject *self, MaskObject *mask, pc_point position, PyObject *layer,
                       bool solid)
{
    paint_job job = {self, pc_mask_moved(&mask->core, position), solid, SOLID_LAYER,
                     .changed = {0}};
    if ((layer && !parse_layer(self, layer, &job.layer)) || !run_atomically(run_paint_job, &job))
        return NULL;
    return pc_rect_empty(job.changed) ? Py_NewRef(Py_None) : new_rect(job.changed);
}

PyObject *level_draw(LevelObject *self, MaskObject *mask, pc_point position, PyObject *layer)
{
    return paint(self, mask, position, layer, true);
}

PyObject *level_erase(LevelObject *self, MaskObject *mask, pc_point position, PyObject *layer)
{
    return paint(self, mask, position, layer, false);
}
