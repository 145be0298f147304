/* Mask's methods that describe its shape: bounds, centroid, orientation, outline and components. */
#include "python/mask/mask_type.h"

#include "core/mask/analysis.h"
#include "python/common/arguments.h"

PyObject *mask_bounds(MaskObject *self, PyObject *Py_UNUSED(none))
{
    pc_rect bounds = pc_mask_bounds(&self->core);
    return pc_rect_empty(bounds) ? Py_NewRef(Py_None) : new_rect(bounds);
}

PyObject *mask_centroid(MaskObject *self, PyObject *Py_UNUSED(none))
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

PyObject *mask_orientation(MaskObject *self, PyObject *Py_UNUSED(none))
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

PyObject *mask_outline(MaskObject *self, PyObject *Py_UNUSED(none))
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

PyObject *mask_components(MaskObject *self, FAST_ARGS)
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
