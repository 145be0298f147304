/* Mask's methods that test it against another mask at an offset. */
#include "python/mask/mask_type.h"

#include "core/mask/overlap.h"
#include "python/common/batch.h"

/* Parses (other, offset), and returns `other` as a Mask. `placed` becomes that mask moved by the
 * offset. It shares the Mask's pixels, so it is valid only while the returned reference is held. */
static inline MaskObject *parse_other(const char *function, FAST_ARGS, pc_mask *placed)
{
    const signature wanted = {function, 1, 2, {"other", "offset"}};
    PyObject *found[2] = {0};
    pc_point offset = {0, 0};
    if (!unpack(&wanted, args, nargs, kwnames, found) ||
        (found[1] && !parse_point(found[1], "offset", POSITION, &offset)))
        return NULL;
    MaskObject *other = as_mask(found[0], "other");
    if (other)
        *placed = pc_mask_moved(&other->core, offset);
    return other;
}

PyObject *mask_overlaps(MaskObject *self, FAST_ARGS)
{
    pc_mask placed;
    MaskObject *other = parse_other("overlaps", args, nargs, kwnames, &placed);
    if (!other)
        return NULL;
    bool overlaps = pc_overlaps(&self->core, &placed);
    Py_DECREF(other);
    return Py_NewRef(overlaps ? Py_True : Py_False);
}

PyObject *mask_overlap_area(MaskObject *self, FAST_ARGS)
{
    pc_mask placed;
    MaskObject *other = parse_other("overlap_area", args, nargs, kwnames, &placed);
    if (!other)
        return NULL;
    int64_t area = pc_overlap_area(&self->core, &placed);
    Py_DECREF(other);
    return PyLong_FromLongLong(area);
}

PyObject *mask_overlap_point(MaskObject *self, FAST_ARGS)
{
    pc_mask placed;
    MaskObject *other = parse_other("overlap_point", args, nargs, kwnames, &placed);
    if (!other)
        return NULL;
    pc_point point;
    bool found = pc_overlap_point(&self->core, &placed, &point);
    Py_DECREF(other);
    if (!found)
        Py_RETURN_NONE;
    return check_result(point, "the overlap point") ? new_point(point) : NULL;
}

PyObject *mask_overlap_mask(MaskObject *self, FAST_ARGS)
{
    pc_mask placed, common;
    MaskObject *other = parse_other("overlap_mask", args, nargs, kwnames, &placed);
    if (!other)
        return NULL;
    bool made = pc_overlap_mask(&common, &self->core, &placed);
    Py_DECREF(other);
    return adopt_mask(made, &common);
}

/* What the threads of overlap_area_many read, and the column that they write. */
typedef struct {
    const pc_mask *mask, *other;
    int64_t *area;
} area_job;

static void area_rows(const void *context, const batch *rows, Py_ssize_t start, Py_ssize_t end)
{
    const area_job *job = context;
    for (Py_ssize_t row = start; row < end; row++) {
        pc_mask placed = pc_mask_moved(job->other, point_in_row(&rows->first, row));
        job->area[row] = pc_overlap_area(job->mask, &placed);
    }
}

PyObject *mask_overlap_area_many(MaskObject *self, FAST_ARGS)
{
    static const signature wanted = {"overlap_area_many", 2, 2, {"other", "offsets", "threads"}};
    PyObject *found[3] = {0}, *areas = NULL;
    MaskObject *other;
    if (!unpack(&wanted, args, nargs, kwnames, found) || !(other = as_mask(found[0], "other")))
        return NULL;
    batch rows;
    if (batch_start(&rows, (batch_input){found[1], "offsets", POSITION}, NO_INPUT, found[2]) &&
        (areas = new_column(&rows, INTEGER_COLUMN))) {
        area_job job = {&self->core, &other->core, column_data(areas)};
        if (!batch_run(&rows, area_rows, &job))
            Py_CLEAR(areas);
    }
    batch_free(&rows);
    Py_DECREF(other);
    return areas;
}
