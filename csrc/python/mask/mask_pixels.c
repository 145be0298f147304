/* Makes Masks from arrays, shapes and pickled bits, and converts them back. */
#include "python/mask/mask_type.h"

#include "core/mask/pack.h"
#include "python/common/arguments.h"
#include "python/mask/mask_pygame.h"

bool parse_box(int64_t width, int64_t height, PyObject *origin, pc_rect *box)
{
    pc_point at;
    if (!check_mask_size(width, height, "the size") ||
        !parse_origin(origin, (pc_point){(int32_t)width, (int32_t)height}, &at))
        return false;
    *box = pc_rect_at((pc_point){-at.x, -at.y}, (pc_point){(int32_t)width, (int32_t)height});
    return true;
}

PyObject *mask_check_size(PyObject *width, PyObject *height, PyObject *what)
{
    int64_t columns, rows;
    const char *text;
    if (!parse_int64(width, "width", &columns) || !parse_int64(height, "height", &rows) ||
        !parse_text(what, "what", &text) || !check_mask_size(columns, rows, text))
        return NULL;
    Py_RETURN_NONE;
}

PyObject *mask_from_buffer(PyObject *pixels, int x_axis, uint8_t threshold, PyObject *origin)
{
    PyObject *result = NULL;
    Py_buffer view;
    if (PyObject_GetBuffer(pixels, &view, PyBUF_STRIDES) < 0)
        return NULL;
    pc_rect box;
    if (view.ndim != 2 || view.itemsize != 1) {
        PyErr_SetString(PyExc_TypeError, "pixels must be a 2-D array of bytes");
    } else if (parse_box(view.shape[x_axis], view.shape[!x_axis], origin, &box)) {
        pc_mask core;
        bool made = pc_mask_new(&core, box);
        if (made)
            WITHOUT_GIL_IF(is_large(box), pc_pack_bytes(&core, view.buf, view.strides[!x_axis],
                                                        view.strides[x_axis], threshold));
        result = adopt_mask(made, &core);
    }
    PyBuffer_Release(&view);
    return result;
}

PyObject *mask_from_bytes(PyObject *pixels, PyObject *threshold, PyObject *origin)
{
    int32_t highest;
    if (!parse_integer(threshold, "threshold", 0, 255, &highest))
        return NULL;
    return mask_from_buffer(pixels, 1, (uint8_t)highest, origin);
}

/* A game may convert a surface or a pygame.Mask in every frame, so the usual cases of those are
 * handled in C. Every other call goes to Mask._from_pixels in Python. */
PyObject *mask_new(PyTypeObject *type, PyObject *pixels, PyObject *origin, PyObject *threshold,
                   PyObject *key)
{
    int overflow;
    const long highest = !threshold                ? 127
                         : PyLong_Check(threshold) ? PyLong_AsLongAndOverflow(threshold, &overflow)
                                                   : -1;
    if (key == Py_None && highest >= 0 && highest < 255) {
        PyObject *mask = is_surface(pixels) ? mask_from_surface(pixels, (uint8_t)highest, origin)
                         : is_pygame_mask(pixels) ? mask_from_pygame_mask(pixels, origin)
                                                  : NULL;
        if (mask || PyErr_Occurred())
            return mask;
    }
    return PyObject_CallMethod((PyObject *)type, "_from_pixels", "OONO", pixels, origin,
                               threshold ? Py_NewRef(threshold) : PyLong_FromLong(highest), key);
}

PyObject *mask_box(PyObject *width, PyObject *height, PyObject *origin)
{
    pc_point size;
    pc_rect box;
    pc_mask core;
    if (!parse_integer(width, "width", 0, PC_MAX_SIDE, &size.x) ||
        !parse_integer(height, "height", 0, PC_MAX_SIDE, &size.y) ||
        !parse_box(size.x, size.y, origin, &box))
        return NULL;
    return adopt_mask(pc_mask_new_solid(&core, box), &core);
}

PyObject *mask_disc(PyObject *d, PyObject *origin)
{
    int32_t side;
    pc_rect box;
    pc_mask core;
    if (!parse_integer(d, "d", 0, 65536, &side) || !parse_box(side, side, origin, &box))
        return NULL;
    bool made = pc_mask_new(&core, box);
    if (made)
        pc_mask_fill_disc(&core);
    return adopt_mask(made, &core);
}

/* Reads a tuple of points into `corners`. */
static bool parse_corners(PyObject *points, pc_vector *corners)
{
    for (Py_ssize_t i = 0; i < PyTuple_GET_SIZE(points); i++) {
        double pair[2];
        if (!parse_real_pair(PyTuple_GET_ITEM(points, i), "each of points", -PC_MAX_COORDINATE,
                             PC_MAX_COORDINATE, pair))
            return false;
        corners[i] = (pc_vector){pair[0], pair[1]};
    }
    return true;
}

PyObject *mask_polygon(PyObject *points)
{
    PyObject *result = NULL;
    const size_t count = (size_t)PyTuple_GET_SIZE(points);
    pc_vector *corners = PyMem_New(pc_vector, count);
    if ((corners || no_memory()) && parse_corners(points, corners) &&
        check_mask_box(pc_polygon_box(corners, count), "the polygon")) {
        pc_mask core;
        bool made;
        WITHOUT_GIL_IF(count > 256 || is_large(pc_polygon_box(corners, count)),
                       made = pc_mask_polygon(&core, corners, count));
        result = adopt_mask(made, &core);
    }
    PyMem_Free(corners);
    return result;
}

PyObject *mask_from_stream(PyObject *width, PyObject *height, PyObject *origin, PyObject *stream)
{
    int64_t columns, rows;
    pc_rect box;
    pc_mask core;
    if (!parse_int64(width, "width", &columns) || !parse_int64(height, "height", &rows) ||
        !parse_box(columns, rows, origin, &box))
        return NULL;
    if (PyBytes_GET_SIZE(stream) != pc_stream_size(box))
        return PyErr_Format(PyExc_ValueError, "a stored %dx%d mask needs %lld bytes, not %zd",
                            pc_width(box), pc_height(box), (long long)pc_stream_size(box),
                            PyBytes_GET_SIZE(stream));
    bool made = pc_mask_new(&core, box);
    if (made)
        pc_read_stream(&core, (const uint8_t *)PyBytes_AS_STRING(stream));
    return adopt_mask(made, &core);
}

PyObject *mask_to_stream(MaskObject *self)
{
    PyObject *stream = PyBytes_FromStringAndSize(NULL, (Py_ssize_t)pc_stream_size(self->core.box));
    if (stream)
        pc_write_stream(&self->core, (uint8_t *)PyBytes_AS_STRING(stream));
    return stream;
}

PyObject *mask_to_array(MaskObject *self)
{
    npy_intp shape[2] = {pc_height(self->core.box), pc_width(self->core.box)};
    PyObject *array = PyArray_SimpleNew(2, shape, NPY_BOOL);
    if (array)
        pc_unpack_bytes(&self->core, PyArray_DATA((PyArrayObject *)array));
    return array;
}

PyObject *mask_to_pixels(MaskObject *self, PyObject *color)
{
    if (PyBytes_GET_SIZE(color) != 4)
        return PyErr_Format(PyExc_TypeError, "color must be four bytes");
    const int64_t size = 4 * (int64_t)pc_width(self->core.box) * pc_height(self->core.box);
    PyObject *pixels =
        size <= PY_SSIZE_T_MAX ? PyByteArray_FromStringAndSize(NULL, 0) : PyErr_NoMemory();
    if (!pixels || PyByteArray_Resize(pixels, (Py_ssize_t)size) < 0) {
        Py_XDECREF(pixels);
        return NULL;
    }
    uint32_t pixel;
    memcpy(&pixel, PyBytes_AS_STRING(color), 4);
    WITHOUT_GIL_IF(is_large(self->core.box),
                   pc_unpack_color(&self->core, pixel, PyByteArray_AS_STRING(pixels)));
    return pixels;
}

PyObject *mask_with_origin(MaskObject *self, PyObject *origin)
{
    pc_mask moved = self->core, copy;
    if (!parse_box(pc_width(moved.box), pc_height(moved.box), origin, &moved.box))
        return NULL;
    return adopt_mask(pc_mask_copy(&copy, &moved), &copy);
}
