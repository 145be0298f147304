/* Mask's methods that compare, combine or measure masks. */
#include "python/mask/mask_type.h"

#include "core/mask/analysis.h"
#include "core/mask/minkowski.h"
#include "core/mask/overlap.h"
#include "python/common/batch.h"

PyObject *mask_overlaps(MaskObject *self, MaskObject *other, pc_point offset)
{
    const pc_mask placed = pc_mask_moved(&other->core, offset);
    return Py_NewRef(pc_overlaps(&self->core, &placed) ? Py_True : Py_False);
}

PyObject *mask_overlap_area(MaskObject *self, MaskObject *other, pc_point offset)
{
    const pc_mask placed = pc_mask_moved(&other->core, offset);
    return PyLong_FromLongLong(pc_overlap_area(&self->core, &placed));
}

PyObject *mask_overlap_point(MaskObject *self, MaskObject *other, pc_point offset)
{
    const pc_mask placed = pc_mask_moved(&other->core, offset);
    pc_point point;
    if (!pc_overlap_point(&self->core, &placed, &point))
        Py_RETURN_NONE;
    return check_result(point, "the overlap point") ? new_point(point) : NULL;
}

PyObject *mask_overlap_mask(MaskObject *self, MaskObject *other, pc_point offset)
{
    const pc_mask placed = pc_mask_moved(&other->core, offset);
    pc_mask common;
    return adopt_mask(pc_overlap_mask(&common, &self->core, &placed), &common);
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

PyObject *mask_overlap_area_many(MaskObject *self, MaskObject *other, PyObject *offsets,
                                 PyObject *threads)
{
    PyObject *areas = NULL;
    batch rows;
    if (batch_start(&rows, (batch_input){offsets, "offsets", POSITION}, NO_INPUT, threads) &&
        (areas = new_column(&rows, INTEGER_COLUMN)) &&
        !batch_run(&rows, area_rows, &(area_job){&self->core, &other->core, column_data(areas)}))
        Py_CLEAR(areas);
    batch_free(&rows);
    return areas;
}

PyObject *mask_invert(MaskObject *self)
{
    pc_mask inverse;
    return adopt_mask(pc_mask_invert(&inverse, &self->core), &inverse);
}

PyObject *mask_crop(MaskObject *self, pc_rect region)
{
    pc_mask part;
    if (!check_mask_box(region, "region"))
        return NULL;
    return adopt_mask(pc_mask_crop(&part, &self->core, region), &part);
}

/* The result's box: around both boxes for a union, their overlap for an intersection, and `a` for a
 * difference. */
static pc_rect result_box(pc_rect a, pc_rect b, pc_blend blend)
{
    if (blend != PC_KEEP)
        return blend == PC_DRAW ? pc_rect_join(a, b) : a;
    return pc_rects_meet(a, b) ? pc_rect_clip(a, b) : (pc_rect){0, 0, 0, 0};
}

static PyObject *combine(MaskObject *self, MaskObject *other, pc_point offset, pc_blend blend)
{
    const pc_mask placed = pc_mask_moved(&other->core, offset);
    const pc_rect box = result_box(self->core.box, placed.box, blend);
    pc_mask combined;
    if (blend == PC_ERASE && other == self && pc_rect_covers(box, placed.box))
        return adopt_mask(pc_mask_new(&combined, box), &combined); /* the way to clear a mask */
    if (!check_mask_box(box, "the result"))
        return NULL;
    const bool made = blend == PC_DRAW ? pc_mask_union(&combined, &self->core, &placed)
                                       : pc_mask_crop(&combined, &self->core, box);
    if (made && blend != PC_DRAW)
        pc_mask_blend(&combined, &placed, blend);
    return adopt_mask(made, &combined);
}

PyObject *mask_union(MaskObject *self, MaskObject *other, pc_point offset)
{
    return combine(self, other, offset, PC_DRAW);
}

PyObject *mask_intersection(MaskObject *self, MaskObject *other, pc_point offset)
{
    return combine(self, other, offset, PC_KEEP);
}

PyObject *mask_difference(MaskObject *self, MaskObject *other, pc_point offset)
{
    return combine(self, other, offset, PC_ERASE);
}

static PyObject *minkowski(const pc_mask *a, const pc_mask *b, bool subtract)
{
    pc_rect box = subtract ? pc_rect_difference(a->box, b->box) : pc_rect_sum(a->box, b->box);
    bool empty = pc_rect_empty(a->box) || pc_rect_empty(b->box), made;
    if (!empty && !check_mask_box(box, "the result"))
        return NULL;
    pc_mask result;
    WITHOUT_GIL_IF(!empty && is_large(box),
                   made = (subtract ? pc_minkowski_difference : pc_minkowski_sum)(&result, a, b));
    return adopt_mask(made, &result);
}

PyObject *module_minkowski_sum(MaskObject *a, MaskObject *b)
{
    return minkowski(&a->core, &b->core, false);
}

PyObject *module_minkowski_difference(MaskObject *a, MaskObject *b)
{
    return minkowski(&a->core, &b->core, true);
}

PyObject *mask_solid_box(MaskObject *self)
{
    return new_rect(pc_mask_bounds(&self->core));
}

PyObject *mask_count(MaskObject *self)
{
    return PyLong_FromLongLong(pc_mask_count(&self->core));
}

PyObject *mask_bounds(MaskObject *self)
{
    pc_rect bounds = pc_mask_bounds(&self->core);
    return pc_rect_empty(bounds) ? Py_NewRef(Py_None) : new_rect(bounds);
}

PyObject *mask_centroid(MaskObject *self)
{
    pc_moments sums = pc_mask_moments(&self->core);
    if (!sums.count)
        Py_RETURN_NONE;
    PyObject *x = PyFloat_FromDouble(self->core.box.x0 + (double)sums.columns / (double)sums.count);
    PyObject *y = PyFloat_FromDouble(self->core.box.y0 + (double)sums.rows / (double)sums.count);
    PyObject *pair = x && y ? PyTuple_Pack(2, x, y) : NULL;
    Py_XDECREF(x);
    Py_XDECREF(y);
    return pair;
}

PyObject *mask_orientation(MaskObject *self)
{
    double degrees;
    WITHOUT_GIL_IF(is_large(self->core.box), degrees = pc_mask_orientation(&self->core));
    return PyFloat_FromDouble(degrees);
}

/* Like new_point, but shares an int with `previous`, the tuple for `from`, where they are equal. */
static PyObject *next_point(PyObject *previous, pc_point from, pc_point to)
{
    PyObject *pair = PyTuple_New(2);
    for (int axis = 0; pair && axis < 2; axis++) {
        const int32_t value = axis ? to.y : to.x;
        PyObject *item = previous && value == (axis ? from.y : from.x)
                             ? Py_NewRef(PyTuple_GET_ITEM(previous, axis))
                             : PyLong_FromLong(value);
        if (item)
            PyTuple_SET_ITEM(pair, axis, item);
        else
            Py_CLEAR(pair);
    }
    return pair;
}

PyObject *mask_outline(MaskObject *self)
{
    PyObject *points = PyList_New(0), *point = NULL; /* The list keeps the last point alive. */
    pc_outline outline;
    pc_point from = {0, 0};
    for (bool more = pc_outline_start(&outline, &self->core); points && more;
         more = pc_outline_next(&outline)) {
        point = next_point(point, from, outline.at);
        from = outline.at;
        if (!point || PyList_Append(points, point) < 0 ||
            (PyList_GET_SIZE(points) % 65536 == 0 && PyErr_CheckSignals() < 0))
            Py_CLEAR(points);
        Py_XDECREF(point);
    }
    return points;
}

PyObject *mask_components(MaskObject *self, bool diagonal)
{
    pc_pieces pieces;
    bool made;
    WITHOUT_GIL_IF(is_large(self->core.box), made = pc_mask_pieces(&pieces, &self->core, diagonal));
    if (!made) {
        no_memory();
        return NULL;
    }
    PyObject *list = PyList_New(pieces.count);
    for (int32_t i = 0; i < pieces.count; i++) {
        PyObject *piece = NULL;
        if (list && check_mask_box(pieces.masks[i].box, "a piece"))
            piece = adopt_mask(true, &pieces.masks[i]);
        else
            pc_mask_free(&pieces.masks[i]);
        if (piece)
            PyList_SET_ITEM(list, i, piece);
        else
            Py_CLEAR(list);
    }
    free(pieces.masks);
    return list;
}
