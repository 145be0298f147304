/* Mask's method table, and its methods that compare, combine or measure masks. */
#include "python/mask/mask_type.h"

#include "core/mask/analysis.h"
#include "core/mask/overlap.h"
#include "docstrings.h"
#include "python/common/batch.h"
#include "python/common/free_threading.h"
#include "python/mask/mask_poses.h"
#include "python/mask/mask_pygame.h"

/* Parses (other, offset), and returns `other` as a Mask. `placed` becomes that mask moved by the
 * offset. It shares the Mask's pixels, so it is valid only while the returned reference is held. */
static inline MaskObject *parse_other(const signature *wanted, FAST_ARGS, pc_mask *placed)
{
    PyObject *found[2] = {0};
    pc_point offset = {0, 0};
    if (!unpack(wanted, args, nargs, kwnames, found) ||
        (found[1] && !parse_point(found[1], "offset", POSITION, &offset)))
        return NULL;
    MaskObject *other = as_mask(found[0], "other");
    if (other)
        *placed = pc_mask_moved(&other->core, offset);
    return other;
}

static PyObject *mask_overlaps(MaskObject *self, FAST_ARGS)
{
    static const signature wanted = {"overlaps", 1, 2, {"other", "offset"}};
    pc_mask placed;
    MaskObject *other = parse_other(&wanted, args, nargs, kwnames, &placed);
    if (!other)
        return NULL;
    bool overlaps = pc_overlaps(&self->core, &placed);
    Py_DECREF(other);
    return Py_NewRef(overlaps ? Py_True : Py_False);
}

static PyObject *mask_overlap_area(MaskObject *self, FAST_ARGS)
{
    static const signature wanted = {"overlap_area", 1, 2, {"other", "offset"}};
    pc_mask placed;
    MaskObject *other = parse_other(&wanted, args, nargs, kwnames, &placed);
    if (!other)
        return NULL;
    int64_t area = pc_overlap_area(&self->core, &placed);
    Py_DECREF(other);
    return PyLong_FromLongLong(area);
}

static PyObject *mask_overlap_point(MaskObject *self, FAST_ARGS)
{
    static const signature wanted = {"overlap_point", 1, 2, {"other", "offset"}};
    pc_mask placed;
    MaskObject *other = parse_other(&wanted, args, nargs, kwnames, &placed);
    if (!other)
        return NULL;
    pc_point point;
    bool found = pc_overlap_point(&self->core, &placed, &point);
    Py_DECREF(other);
    if (!found)
        Py_RETURN_NONE;
    return check_result(point, "the overlap point") ? new_point(point) : NULL;
}

static PyObject *mask_overlap_mask(MaskObject *self, FAST_ARGS)
{
    static const signature wanted = {"overlap_mask", 1, 2, {"other", "offset"}};
    pc_mask placed, common;
    MaskObject *other = parse_other(&wanted, args, nargs, kwnames, &placed);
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

static PyObject *mask_overlap_area_many(MaskObject *self, FAST_ARGS)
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

static PyObject *mask_invert(MaskObject *self, PyObject *Py_UNUSED(none))
{
    pc_mask inverse;
    return adopt_mask(pc_mask_invert(&inverse, &self->core), &inverse);
}

static PyObject *mask_crop(MaskObject *self, FAST_ARGS)
{
    static const signature wanted = {"crop", 1, 1, {"region"}};
    PyObject *region = NULL;
    pc_rect box;
    pc_mask part;
    if (!unpack(&wanted, args, nargs, kwnames, &region) || !parse_rect(region, &box) ||
        !check_mask_box(box, "region"))
        return NULL;
    return adopt_mask(pc_mask_crop(&part, &self->core, box), &part);
}

/* The result's box: around both boxes for a union, their overlap for an intersection, and `a` for a
 * difference. */
static pc_rect result_box(pc_rect a, pc_rect b, pc_blend blend)
{
    if (blend != PC_KEEP)
        return blend == PC_DRAW ? pc_rect_join(a, b) : a;
    return pc_rects_meet(a, b) ? pc_rect_clip(a, b) : (pc_rect){0, 0, 0, 0};
}

static PyObject *combine(MaskObject *self, const signature *wanted, pc_blend blend, FAST_ARGS)
{
    pc_mask placed, combined;
    MaskObject *other = parse_other(wanted, args, nargs, kwnames, &placed);
    if (!other)
        return NULL;
    PyObject *result = NULL;
    pc_rect box = result_box(self->core.box, placed.box, blend);
    if (blend == PC_ERASE && other == self && pc_rect_covers(box, placed.box)) {
        result = adopt_mask(pc_mask_new(&combined, box), &combined); /* the way to clear a mask */
    } else if (check_mask_box(box, "the result")) {
        const bool made = blend == PC_DRAW ? pc_mask_union(&combined, &self->core, &placed)
                                           : pc_mask_crop(&combined, &self->core, box);
        if (made && blend != PC_DRAW)
            pc_mask_blend(&combined, &placed, blend);
        result = adopt_mask(made, &combined);
    }
    Py_DECREF(other);
    return result;
}

static PyObject *mask_union(MaskObject *self, FAST_ARGS)
{
    static const signature wanted = {"union", 1, 2, {"other", "offset"}};
    return combine(self, &wanted, PC_DRAW, args, nargs, kwnames);
}

static PyObject *mask_intersection(MaskObject *self, FAST_ARGS)
{
    static const signature wanted = {"intersection", 1, 2, {"other", "offset"}};
    return combine(self, &wanted, PC_KEEP, args, nargs, kwnames);
}

static PyObject *mask_difference(MaskObject *self, FAST_ARGS)
{
    static const signature wanted = {"difference", 1, 2, {"other", "offset"}};
    return combine(self, &wanted, PC_ERASE, args, nargs, kwnames);
}

static PyObject *mask_solid_box(MaskObject *self, PyObject *Py_UNUSED(none))
{
    return new_rect(pc_mask_bounds(&self->core));
}

static PyObject *mask_count(MaskObject *self, PyObject *Py_UNUSED(none))
{
    return PyLong_FromLongLong(pc_mask_count(&self->core));
}

static PyObject *mask_bounds(MaskObject *self, PyObject *Py_UNUSED(none))
{
    pc_rect bounds = pc_mask_bounds(&self->core);
    return pc_rect_empty(bounds) ? Py_NewRef(Py_None) : new_rect(bounds);
}

static PyObject *mask_centroid(MaskObject *self, PyObject *Py_UNUSED(none))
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

static PyObject *mask_orientation(MaskObject *self, PyObject *Py_UNUSED(none))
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

static PyObject *mask_outline(MaskObject *self, PyObject *Py_UNUSED(none))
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

static PyObject *mask_components(MaskObject *self, FAST_ARGS)
{
    static const signature wanted = {"components", 0, 0, {"diagonal"}};
    PyObject *found[1] = {0};
    bool diagonal = true;
    if (!unpack(&wanted, args, nargs, kwnames, found) || !parse_flag(found[0], &diagonal))
        return NULL;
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

static PyObject *mask_init_subclass(PyObject *subclass, PyObject *Py_UNUSED(none))
{
    if (registered.mask_class)
        Py_RETURN_NONE;
    registered.mask_class = Py_NewRef(subclass);
    /* CPython's fastest call of a C method applies only if the object's exact type defines it. So
     * Mask gets methods of its own, which takes `overlaps` on small masks from 66 ns to 51 ns.
     * A free-threaded Python must use the inherited methods, which take the lock. */
    for (PyMethodDef *method = MaskBase_Type.tp_methods; !FREE_THREADED && method->ml_name;
         method++) {
        if (method->ml_name[0] == '_' || method->ml_flags & METH_STATIC)
            continue;
        PyObject *own = PyDescr_NewMethod((PyTypeObject *)subclass, method);
        bool done = own && PyObject_SetAttrString(subclass, method->ml_name, own) == 0;
        Py_XDECREF(own);
        if (!done)
            return NULL;
    }
    Py_RETURN_NONE;
}

PyMethodDef mask_methods[] = {
    FAST_METHOD("overlaps", mask_overlaps,
                "overlaps($self, /, other, offset=(0, 0))\n--\n\n" DOC_MaskBase_overlaps),
    FAST_METHOD("overlap_area", mask_overlap_area,
                "overlap_area($self, /, other, offset=(0, 0))\n--\n\n" DOC_MaskBase_overlap_area),
    FAST_METHOD("overlap_point", mask_overlap_point,
                "overlap_point($self, /, other, offset=(0, 0))\n--\n\n" DOC_MaskBase_overlap_point),
    FAST_METHOD("overlap_mask", mask_overlap_mask,
                "overlap_mask($self, /, other, offset=(0, 0))\n--\n\n" DOC_MaskBase_overlap_mask),
    FAST_METHOD("overlap_area_many", mask_overlap_area_many,
                "overlap_area_many($self, /, other, offsets, *, "
                "threads=None)\n--\n\n" DOC_MaskBase_overlap_area_many),
    FAST_METHOD("union", mask_union,
                "union($self, /, other, offset=(0, 0))\n--\n\n" DOC_MaskBase_union),
    FAST_METHOD("intersection", mask_intersection,
                "intersection($self, /, other, offset=(0, 0))\n--\n\n" DOC_MaskBase_intersection),
    FAST_METHOD("difference", mask_difference,
                "difference($self, /, other, offset=(0, 0))\n--\n\n" DOC_MaskBase_difference),
    METHOD("centroid", mask_centroid, METH_NOARGS,
           "centroid($self, /)\n--\n\n" DOC_MaskBase_centroid),
    METHOD("count", mask_count, METH_NOARGS, "count($self, /)\n--\n\n" DOC_MaskBase_count),
    METHOD("invert", mask_invert, METH_NOARGS, "invert($self, /)\n--\n\n" DOC_MaskBase_invert),
    METHOD("bounds", mask_bounds, METH_NOARGS, "bounds($self, /)\n--\n\n" DOC_MaskBase_bounds),
    METHOD("orientation", mask_orientation, METH_NOARGS,
           "orientation($self, /)\n--\n\n" DOC_MaskBase_orientation),
    METHOD("outline", mask_outline, METH_NOARGS, "outline($self, /)\n--\n\n" DOC_MaskBase_outline),
    METHOD("to_pygame", mask_to_pygame, METH_NOARGS,
           "to_pygame($self, /)\n--\n\n" DOC_MaskBase_to_pygame),
    FAST_METHOD("crop", mask_crop, "crop($self, /, region)\n--\n\n" DOC_MaskBase_crop),
    FAST_METHOD("components", mask_components,
                "components($self, /, *, diagonal=True)\n--\n\n" DOC_MaskBase_components),
    FAST_METHOD_WITH("box", mask_box, METH_STATIC,
                     "box(width, height, *, origin=None)\n--\n\n" DOC_MaskBase_box),
    FAST_METHOD_WITH("_check_size", mask_check_size, METH_STATIC, NULL),
    FAST_METHOD_WITH("_from_bytes", mask_from_bytes, METH_STATIC, NULL),
    FAST_METHOD_WITH("_from_stream", mask_from_stream, METH_STATIC, NULL),
    FAST_METHOD_WITH("_from_surface_color", mask_from_surface_color, METH_STATIC, NULL),
    FAST_METHOD_WITH("disc", mask_disc, METH_STATIC,
                     "disc(d, *, origin=None)\n--\n\n" DOC_MaskBase_disc),
    METHOD("_polygon", mask_polygon, METH_O | METH_STATIC, NULL),
    METHOD("_to_pixels", mask_to_pixels, METH_O, NULL),
    METHOD("_to_stream", mask_to_stream, METH_NOARGS, NULL),
    METHOD("_to_array", mask_to_array, METH_NOARGS, NULL),
    METHOD("_with_origin", mask_with_origin, METH_O, NULL),
    FAST_METHOD("_crop", mask_crop, NULL),
    FAST_METHOD("_flip_scale_rotate", mask_flip_scale_rotate, NULL),
    METHOD("_transform", mask_transform, METH_O, NULL),
    METHOD("__init_subclass__", mask_init_subclass, METH_NOARGS | METH_CLASS, NULL),
    METHOD("_solid_box", mask_solid_box, METH_NOARGS, NULL),
    {0},
};
