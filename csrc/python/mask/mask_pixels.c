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

PyObject *mask_check_size(PyObject *Py_UNUSED(none), FAST_ARGS)
{
    static const signature wanted = {"_check_size", 3, 3, {"width", "height", "what"}};
    PyObject *found[3] = {0};
    int64_t width, height;
    const char *what;
    if (!unpack(&wanted, args, nargs, kwnames, found) || !parse_int64(found[0], "width", &width) ||
        !parse_int64(found[1], "height", &height) || !parse_text(found[2], "what", &what) ||
        !check_mask_size(width, height, what))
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

PyObject *mask_from_bytes(PyObject *Py_UNUSED(none), FAST_ARGS)
{
    static const signature wanted = {"_from_bytes", 3, 3, {"pixels", "threshold", "origin"}};
    PyObject *found[3] = {0};
    int32_t threshold;
    if (!unpack(&wanted, args, nargs, kwnames, found) ||
        !parse_integer(found[1], "threshold", 0, 255, &threshold))
        return NULL;
    return mask_from_buffer(found[0], 1, (uint8_t)threshold, found[2]);
}

/* Reads Mask()'s options if they are at most `origin` and a whole `threshold`. Never raises. */
static bool read_simple_options(PyObject *options, PyObject **origin, long *threshold)
{
    int overflow;
    PyObject *name, *value;
    for (Py_ssize_t at = 0; options && PyDict_Next(options, &at, &name, &value);) {
        if (PyLong_Check(value) && PyUnicode_CompareWithASCIIString(name, "threshold") == 0)
            *threshold = PyLong_AsLongAndOverflow(value, &overflow);
        else if (PyUnicode_CompareWithASCIIString(name, "origin") == 0)
            *origin = value;
        else
            return false;
    }
    return *threshold >= 0 && *threshold <= 255;
}

/* A game may convert a surface or a pygame.Mask in every frame, so the usual cases of those are
 * handled in C. Every other call goes to Mask._from_pixels in Python. */
PyObject *mask_new(PyTypeObject *type, PyObject *args, PyObject *options)
{
    PyObject *origin = Py_None, *mask = NULL;
    long threshold = 127;
    if (PyTuple_GET_SIZE(args) == 1 && read_simple_options(options, &origin, &threshold)) {
        PyObject *pixels = PyTuple_GET_ITEM(args, 0);
        if (is_surface(pixels))
            mask = mask_from_surface(pixels, (uint8_t)threshold, origin);
        else if (is_pygame_mask(pixels) && threshold < 255)
            mask = mask_from_pygame_mask(pixels, origin);
        if (mask || PyErr_Occurred())
            return mask;
    }
    PyObject *from_pixels = PyObject_GetAttrString((PyObject *)type, "_from_pixels");
    mask = from_pixels ? PyObject_Call(from_pixels, args, options) : NULL;
    Py_XDECREF(from_pixels);
    return mask;
}

PyObject *mask_box(PyObject *Py_UNUSED(none), FAST_ARGS)
{
    static const signature wanted = {"box", 2, 2, {"width", "height", "origin"}};
    PyObject *found[3] = {0};
    int32_t width, height;
    pc_rect box;
    pc_mask core;
    if (!unpack(&wanted, args, nargs, kwnames, found) ||
        !parse_integer(found[0], "width", 0, PC_MAX_SIDE, &width) ||
        !parse_integer(found[1], "height", 0, PC_MAX_SIDE, &height) ||
        !parse_box(width, height, found[2] ? found[2] : Py_None, &box))
        return NULL;
    return adopt_mask(pc_mask_new_solid(&core, box), &core);
}

PyObject *mask_disc(PyObject *Py_UNUSED(none), FAST_ARGS)
{
    static const signature wanted = {"disc", 1, 1, {"d", "origin"}};
    PyObject *found[2] = {0};
    int32_t d;
    pc_rect box;
    pc_mask core;
    if (!unpack(&wanted, args, nargs, kwnames, found) ||
        !parse_integer(found[0], "d", 0, 65536, &d) ||
        !parse_box(d, d, found[1] ? found[1] : Py_None, &box))
        return NULL;
    bool made = pc_mask_new(&core, box);
    if (made)
        pc_mask_fill_disc(&core);
    return adopt_mask(made, &core);
}

/* Reads a tuple of points into `corners`. */
static bool parse_corners(PyObject *points, pc_corner *corners)
{
    for (Py_ssize_t i = 0; i < PyTuple_GET_SIZE(points); i++) {
        double pair[2];
        if (!parse_real_pair(PyTuple_GET_ITEM(points, i), "each of points", -PC_MAX_COORDINATE,
                             PC_MAX_COORDINATE, pair))
            return false;
        corners[i] = (pc_corner){pair[0], pair[1]};
    }
    return true;
}

PyObject *mask_polygon(PyObject *Py_UNUSED(none), PyObject *points)
{
    PyObject *result = NULL;
    if (!check_type(points, "points", &PyTuple_Type))
        return NULL;
    const size_t count = (size_t)PyTuple_GET_SIZE(points);
    pc_corner *corners = PyMem_New(pc_corner, count);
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

PyObject *mask_from_stream(PyObject *Py_UNUSED(none), FAST_ARGS)
{
    static const signature wanted = {"_from_stream", 4, 4, {"width", "height", "origin", "stream"}};
    PyObject *found[4] = {0};
    int64_t width, height;
    pc_rect box;
    pc_mask core;
    if (!unpack(&wanted, args, nargs, kwnames, found) || !parse_int64(found[0], "width", &width) ||
        !parse_int64(found[1], "height", &height) || !parse_box(width, height, found[2], &box) ||
        !check_type(found[3], "stream", &PyBytes_Type))
        return NULL;
    PyObject *stream = found[3];
    if (PyBytes_GET_SIZE(stream) != pc_stream_size(box))
        return PyErr_Format(PyExc_ValueError, "a stored %lldx%lld mask needs %lld bytes, not %zd",
                            (long long)width, (long long)height, (long long)pc_stream_size(box),
                            PyBytes_GET_SIZE(stream));
    bool made = pc_mask_new(&core, box);
    if (made)
        pc_read_stream(&core, (const uint8_t *)PyBytes_AS_STRING(stream));
    return adopt_mask(made, &core);
}

PyObject *mask_to_stream(MaskObject *self, PyObject *Py_UNUSED(none))
{
    PyObject *stream = PyBytes_FromStringAndSize(NULL, (Py_ssize_t)pc_stream_size(self->core.box));
    if (stream)
        pc_write_stream(&self->core, (uint8_t *)PyBytes_AS_STRING(stream));
    return stream;
}

PyObject *mask_to_array(MaskObject *self, PyObject *Py_UNUSED(none))
{
    npy_intp shape[2] = {pc_height(self->core.box), pc_width(self->core.box)};
    PyObject *array = PyArray_SimpleNew(2, shape, NPY_BOOL);
    if (array)
        pc_unpack_bytes(&self->core, PyArray_DATA((PyArrayObject *)array));
    return array;
}

PyObject *mask_to_pixels(MaskObject *self, PyObject *color)
{
    if (!PyBytes_Check(color) || PyBytes_GET_SIZE(color) != 4)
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
