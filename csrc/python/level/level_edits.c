/* Level.draw and Level.erase, and the copy-on-write step that comes before every edit. */
#include "python/level/level_type.h"

#include "core/level/enlarge.h"
#include "python/common/arguments.h"
#include "python/common/interrupts.h"
#include "python/level/field_cache.h"

/* Replaces the snapshots of the level and of its `count` fields with copies, which are not pinned.
 * If memory runs out, it replaces none of them. */
static bool copy_snapshots(LevelObject *level, size_t count)
{
    level_snapshot *level_copy = copy_level_snapshot(level->snapshot);
    field_snapshot **copies = PyMem_Calloc(count + 1, sizeof *copies);
    bool done = level_copy && copies;
    size_t i = 0;
    for (cached_field *field = level->fields; done && field; field = field->next) {
        pc_field core;
        copies[i] = new_field_snapshot(
            pc_field_copy(&core, &field->snapshot->core, &level_copy->core), &core);
        done = copies[i++] != NULL;
    }
    /* Release the originals if every copy was made, and otherwise release the copies. */
    i = 0;
    for (cached_field *field = level->fields; copies && field; field = field->next, i++) {
        release_field_snapshot(done ? field->snapshot : copies[i]);
        if (done)
            field->snapshot = copies[i];
    }
    release_level_snapshot(done ? level->snapshot : level_copy);
    if (done)
        level->snapshot = level_copy;
    PyMem_Free(copies);
    return done || no_memory();
}

static size_t count_fields(const LevelObject *level)
{
    size_t count = 0;
    for (cached_field *field = level->fields; field; field = field->next)
        count++;
    return count;
}

/* Makes sure that nothing else refers to the snapshots of the level and its fields. */
static bool copy_if_shared(LevelObject *level)
{
    return level->snapshot->references == 1 || copy_snapshots(level, count_fields(level));
}

bool begin_edit(LevelObject *level, pc_editor *editor)
{
    size_t count = count_fields(level);
    if (!copy_if_shared(level))
        return false;
    pc_field **fields = PyMem_New(pc_field *, count);
    if (!fields)
        return no_memory();
    level->edits++;
    *editor = (pc_editor){&level->snapshot->core, fields, count};
    for (cached_field *field = level->fields; field; field = field->next) {
        *fields++ = &field->snapshot->core;
        pc_flat_copy_reset(&field->snapshot->flat);
    }
    return true;
}

void end_edit(pc_editor *editor)
{
    PyMem_Free((void *)editor->fields);
}

/* The arguments and the result of one draw or erase. */
typedef struct {
    LevelObject *level;
    pc_mask brush;
    bool solid;
    int layer; /* an index into the snapshot's layers, or SOLID_LAYER */
    pc_rect changed;
} paint_job;

static bool paint_solid_layer(void *context)
{
    paint_job *job = context;
    pc_editor editor;
    if (!begin_edit(job->level, &editor))
        return false;
    bool done = pc_paint(&editor, &job->brush, job->solid, &job->changed);
    end_edit(&editor);
    return done;
}

/* Returns a snapshot, with one new reference, that holds the job's layer and may be painted on. */
static level_snapshot *layer_to_paint(const paint_job *job)
{
    static const pc_level no_platforms;
    const pc_level *level = &job->level->snapshot->core;
    level_snapshot *layer = job->level->snapshot->layers[job->layer];
    const pc_level *pixels = layer ? &layer->core : &no_platforms;
    if (job->solid && pc_needs_enlarging(pixels, level, &job->brush)) {
        pc_level larger;
        if (pc_can_enlarge(pixels, level))
            return new_level_snapshot(pc_enlarge(&larger, pixels, level), &larger);
        PyErr_SetString(PyExc_ValueError, "to draw there, the layer must grow to cover the level, "
                                          "but it would then exceed a level's size limit");
        return NULL;
    }
    if (layer->references > 1)
        return copy_level_snapshot(layer);
    layer->references++;
    return layer;
}

/* Paints on the one-way layer or a sensor. No field stores anything about those. */
static bool paint_other_layer(void *context)
{
    paint_job *job = context;
    const level_snapshot *before = job->level->snapshot;
    if (!before->layers[job->layer] &&
        !(job->solid && pc_mask_any(&job->brush, before->core.solid.bitmap.box)))
        return true;
    level_snapshot *layer = copy_if_shared(job->level) ? layer_to_paint(job) : NULL;
    if (!layer ||
        !pc_paint(&(pc_editor){.level = &layer->core}, &job->brush, job->solid, &job->changed)) {
        release_level_snapshot(layer);
        return false;
    }
    set_layer(job->level->snapshot, job->layer, layer);
    job->level->edits++;
    return true;
}

/* Warns if the brush has solid pixels, but none inside the level. The message leaves out where the
 * brush is, so that Python shows it once for each line of the game, and not in every frame. */
static bool warn_if_outside(const LevelObject *level, const pc_mask *brush)
{
    const pc_rect box = level->snapshot->core.solid.bitmap.box;
    if (pc_rect_covers(box, brush->box) || pc_mask_any(brush, box) ||
        !pc_mask_any(brush, brush->box))
        return true;
    return PyErr_WarnFormat(PyExc_UserWarning, 1,
                            "nothing was drawn: the mask is wholly outside the level, whose "
                            "(x, y, width, height) is (%d, %d, %d, %d); a level never grows, so "
                            "make it from a mask that covers all of the playing area",
                            (int)box.x0, (int)box.y0, (int)pc_width(box), (int)pc_height(box)) == 0;
}

static PyObject *paint(LevelObject *self, const char *function, bool solid, FAST_ARGS)
{
    const signature wanted = {function, 1, 2, {"mask", "position", "layer"}};
    PyObject *found[3] = {0};
    int layer = SOLID_LAYER;
    pc_point position = {0, 0};
    MaskObject *mask;
    if (!unpack(&wanted, args, nargs, kwnames, found) ||
        (found[1] && !parse_point(found[1], "position", POSITION, &position)) ||
        (found[2] && !parse_layer(self, found[2], &layer)) || !(mask = as_mask(found[0], "mask")))
        return NULL;
    paint_job job = {self, pc_mask_moved(&mask->core, position), solid, layer, .changed = {0}};
    bool done = (!solid || warn_if_outside(self, &job.brush)) &&
                run_atomically(layer == SOLID_LAYER ? paint_solid_layer : paint_other_layer, &job);
    Py_DECREF(mask);
    if (!done)
        return NULL;
    return pc_rect_empty(job.changed) ? Py_NewRef(Py_None) : new_rect(job.changed);
}

PyObject *level_draw(LevelObject *self, FAST_ARGS)
{
    return paint(self, "draw", true, args, nargs, kwnames);
}

PyObject *level_erase(LevelObject *self, FAST_ARGS)
{
    return paint(self, "erase", false, args, nargs, kwnames);
}
