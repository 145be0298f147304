#include "mask_type.h"

#include "../core/pack.h"
#include "arguments.h"
#include "pose.h"

bool check_mask_size(int64_t width, int64_t height, const char *what)
{
    if (width >= 0 && height >= 0 && width <= PC_MAX_SIDE && height <= PC_MAX_SIDE &&
        width * height <= PC_MAX_PIXELS)
        return true;
    PyErr_Format(PyExc_ValueError,
                 "%s is %lldx%lld, but a mask is limited to 2^20 (1048576) a side and 2^32 pixels",
                 what, (long long)width, (long long)height);
    return false;
}

static pc_point origin_of(pc_rect box)
{
    return (pc_point){-box.x0, -box.y0};
}

bool check_mask_box(pc_rect box, const char *what)
{
    return check_mask_size(pc_width(box), pc_height(box), what) &&
           check_result(origin_of(box), "the resulting origin");
}

PyObject *adopt_mask(bool made, pc_mask *core)
{
    if (!made) {
        no_memory();
        return NULL;
    }
    PyTypeObject *type = (PyTypeObject *)lent.mask_class;
    MaskObject *mask = (MaskObject *)type->tp_alloc(type, 0);
    if (!mask) {
        pc_mask_free(core);
        return NULL;
    }
    mask->core = *core;
    mask->hash = -1;
    return (PyObject *)mask;
}

MaskObject *as_collider(PyObject *object)
{
    MaskObject *collider = as_mask(object, "collider");
    if (collider && !pc_mask_any(&collider->core, collider->core.box)) {
        PyErr_SetString(PyExc_ValueError, "collider must have a solid pixel, but has none");
        Py_CLEAR(collider);
    }
    return collider;
}

static void mask_dealloc(MaskObject *self)
{
    pc_mask_free(&self->core);
    Py_TYPE(self)->tp_free(self);
}

/* The box of a mask of that size and origin, which may be None. */
static bool parse_box(int64_t width, int64_t height, PyObject *origin, pc_rect *box)
{
    pc_point at;
    if (!check_mask_size(width, height, "the size") ||
        !parse_origin(origin, (pc_point){(int32_t)width, (int32_t)height}, &at))
        return false;
    *box = pc_rect_at((pc_point){-at.x, -at.y}, (pc_point){(int32_t)width, (int32_t)height});
    return true;
}

static PyObject *mask_check_size(PyObject *Py_UNUSED(none), PyObject *args)
{
    long long width, height;
    const char *what;
    if (!PyArg_ParseTuple(args, "LLs", &width, &height, &what) ||
        !check_mask_size(width, height, what))
        return NULL;
    Py_RETURN_NONE;
}

/* `across` is the axis of `pixels`, a 2-D buffer of bytes, along which x runs. */
static PyObject *pack(PyObject *pixels, int across, uint8_t threshold, PyObject *origin)
{
    PyObject *result = NULL;
    Py_buffer view;
    if (PyObject_GetBuffer(pixels, &view, PyBUF_STRIDES) < 0)
        return NULL;
    pc_rect box;
    if (view.ndim != 2 || view.itemsize != 1) {
        PyErr_SetString(PyExc_TypeError, "pixels must be a 2-D array of bytes");
    } else if (parse_box(view.shape[across], view.shape[!across], origin, &box)) {
        pc_mask core;
        bool made = pc_mask_new(&core, box);
        if (made)
            WITHOUT_GIL_IF(is_slow(box), pc_pack_bytes(&core, view.buf, view.strides[!across],
                                                       view.strides[across], threshold));
        result = adopt_mask(made, &core);
    }
    PyBuffer_Release(&view);
    return result;
}

static PyObject *mask_from_bytes(PyObject *Py_UNUSED(none), PyObject *args)
{
    PyObject *pixels, *origin;
    unsigned char threshold;
    if (!PyArg_ParseTuple(args, "ObO", &pixels, &threshold, &origin))
        return NULL;
    return pack(pixels, 1, threshold, origin);
}

/* The alpha bytes of a pygame.Surface that has those and no colour key. Else NULL, and no error. */
static PyObject *alpha_view(PyObject *surface)
{
    static PyObject *get_colorkey, *get_view, *alpha;
    if (strcmp(Py_TYPE(surface)->tp_name, "pygame.surface.Surface") != 0)
        return NULL;
    if (!alpha && (get_colorkey = PyUnicode_InternFromString("get_colorkey")) &&
        (get_view = PyUnicode_InternFromString("get_view")))
        alpha = PyUnicode_InternFromString("a");
    PyObject *key = alpha ? PyObject_CallMethodNoArgs(surface, get_colorkey) : NULL;
    PyObject *view = key == Py_None ? PyObject_CallMethodOneArg(surface, get_view, alpha) : NULL;
    Py_XDECREF(key);
    PyErr_Clear();
    return view;
}

/* A game may make a mask of a surface every frame, so the usual case of that stays in C. */
static PyObject *mask_new(PyTypeObject *type, PyObject *args, PyObject *options)
{
    PyObject *origin = options ? PyDict_GetItemString(options, "origin") : NULL;
    bool usual = PyTuple_GET_SIZE(args) == 1 && (!options || PyDict_GET_SIZE(options) == !!origin);
    PyObject *view = usual ? alpha_view(PyTuple_GET_ITEM(args, 0)) : NULL;
    PyObject *maker = view ? NULL : PyObject_GetAttrString((PyObject *)type, "_from_pixels");
    PyObject *mask = view    ? pack(view, 0, 127, origin ? origin : Py_None)
                     : maker ? PyObject_Call(maker, args, options)
                             : NULL;
    Py_XDECREF(view);
    Py_XDECREF(maker);
    return mask;
}

static PyObject *mask_shape(PyObject *Py_UNUSED(none), PyObject *args)
{
    PyObject *width_object, *height_object, *origin;
    int round;
    int32_t width, height;
    pc_rect box;
    pc_mask core;
    if (!PyArg_ParseTuple(args, "OOpO", &width_object, &height_object, &round, &origin) ||
        !parse_integer(width_object, round ? "d" : "width", 0, PC_MAX_SIDE, &width) ||
        !parse_integer(height_object, "height", 0, PC_MAX_SIDE, &height) ||
        !parse_box(width, height, origin, &box))
        return NULL;
    bool made = pc_mask_new(&core, box);
    if (made && round)
        pc_mask_fill_disc(&core);
    else if (made)
        pc_mask_fill(&core, box, true);
    return adopt_mask(made, &core);
}

static PyObject *mask_from_stream(PyObject *Py_UNUSED(none), PyObject *args)
{
    long long width, height;
    PyObject *origin, *stream;
    pc_rect box;
    pc_mask core;
    if (!PyArg_ParseTuple(args, "LLOS", &width, &height, &origin, &stream) ||
        !parse_box(width, height, origin, &box))
        return NULL;
    if (PyBytes_GET_SIZE(stream) != pc_stream_size(box))
        return PyErr_Format(PyExc_ValueError, "a stored %lldx%lld mask needs %lld bytes, not %zd",
                            width, height, (long long)pc_stream_size(box),
                            PyBytes_GET_SIZE(stream));
    bool made = pc_mask_new(&core, box);
    if (made)
        pc_read_stream(&core, (const uint8_t *)PyBytes_AS_STRING(stream));
    return adopt_mask(made, &core);
}

static PyObject *mask_to_stream(MaskObject *self, PyObject *Py_UNUSED(none))
{
    PyObject *stream = PyBytes_FromStringAndSize(NULL, (Py_ssize_t)pc_stream_size(self->core.box));
    if (stream)
        pc_write_stream(&self->core, (uint8_t *)PyBytes_AS_STRING(stream));
    return stream;
}

static PyObject *mask_to_array(MaskObject *self, PyObject *Py_UNUSED(none))
{
    npy_intp shape[2] = {pc_height(self->core.box), pc_width(self->core.box)};
    PyObject *array = PyArray_SimpleNew(2, shape, NPY_BOOL);
    if (array)
        pc_unpack_bytes(&self->core, PyArray_DATA((PyArrayObject *)array));
    return array;
}

static PyObject *mask_with_origin(MaskObject *self, PyObject *origin)
{
    pc_mask moved = self->core, copy;
    if (!parse_box(pc_width(moved.box), pc_height(moved.box), origin, &moved.box))
        return NULL;
    return adopt_mask(pc_mask_copy(&copy, &moved), &copy);
}

static PyObject *mask_bounds(MaskObject *self, PyObject *Py_UNUSED(none))
{
    return new_rect(pc_mask_bounds(&self->core));
}

static PyObject *mask_count(MaskObject *self, PyObject *Py_UNUSED(none))
{
    return PyLong_FromLongLong(pc_mask_count(&self->core));
}

static int mask_contains(MaskObject *self, PyObject *object)
{
    pc_point point;
    return parse_point(object, "point", POSITION, &point) ? pc_mask_has(&self->core, point) : -1;
}

Py_hash_t mask_hash(MaskObject *self)
{
    if (self->hash == -1)
        self->hash = (Py_hash_t)((size_t)pc_mask_hash(&self->core) >> 1);
    return self->hash;
}

static PyObject *mask_compare(MaskObject *self, PyObject *other, int op)
{
    if (!is_equality(op) || !PyObject_TypeCheck(other, &MaskBase_Type))
        Py_RETURN_NOTIMPLEMENTED;
    return equality_result(pc_mask_equal(&self->core, &((MaskObject *)other)->core), op);
}

static PyObject *mask_width(MaskObject *self, void *Py_UNUSED(closure))
{
    return PyLong_FromLong(pc_width(self->core.box));
}

static PyObject *mask_height(MaskObject *self, void *Py_UNUSED(closure))
{
    return PyLong_FromLong(pc_height(self->core.box));
}

static PyObject *mask_origin(MaskObject *self, void *Py_UNUSED(closure))
{
    return new_point(origin_of(self->core.box));
}

static PyGetSetDef mask_attributes[] = {
    {"width", (getter)mask_width, NULL, "The number of columns.", NULL},
    {"height", (getter)mask_height, NULL, "The number of rows.", NULL},
    {"origin", (getter)mask_origin, NULL, "The (column, row) that is the point (0, 0).", NULL},
    {0},
};

static PyMethodDef mask_methods[] = {
    FAST_METHOD("overlaps", mask_overlaps,
                "overlaps($self, /, other, offset=(0, 0))\n--\n\n"
                "Whether this mask, at (0, 0), shares a point with `other`, at `offset`."),
    FAST_METHOD("overlap_area", mask_overlap_area,
                "overlap_area($self, /, other, offset=(0, 0))\n--\n\n"
                "How many points this mask shares with `other` at `offset`."),
    FAST_METHOD("overlap_point", mask_overlap_point,
                "overlap_point($self, /, other, offset=(0, 0))\n--\n\n"
                "The topmost, then leftmost point shared with `other` at `offset`, or None."),
    FAST_METHOD("overlap_mask", mask_overlap_mask,
                "overlap_mask($self, /, other, offset=(0, 0))\n--\n\n"
                "The points shared with `other` at `offset`, with this mask's size and origin."),
    FAST_METHOD("overlap_area_many", mask_overlap_area_many,
                "overlap_area_many($self, /, other, offsets, *, threads=None)\n--\n\n"
                "`overlap_area` for each row of an (N, 2) array, as an int64 array."),
    FAST_METHOD("union", mask_union,
                "union($self, /, other, offset=(0, 0))\n--\n\n"
                "The points of this mask or of `other` at `offset`, in a box that holds both."),
    FAST_METHOD("intersection", mask_intersection,
                "intersection($self, /, other, offset=(0, 0))\n--\n\n"
                "The points shared with `other` at `offset`, in the box where theirs meet."),
    FAST_METHOD("difference", mask_difference,
                "difference($self, /, other, offset=(0, 0))\n--\n\n"
                "This mask, without the points of `other` at `offset`."),
    METHOD("centroid", mask_centroid, METH_NOARGS,
           "centroid($self, /)\n--\n\nThe mean of its points; None if it has none."),
    METHOD("count", mask_count, METH_NOARGS, "count($self, /)\n--\n\nThe number of solid pixels."),
    METHOD("_check_size", mask_check_size, METH_VARARGS | METH_STATIC, NULL),
    METHOD("_from_bytes", mask_from_bytes, METH_VARARGS | METH_STATIC, NULL),
    METHOD("_from_stream", mask_from_stream, METH_VARARGS | METH_STATIC, NULL),
    METHOD("_shape", mask_shape, METH_VARARGS | METH_STATIC, NULL),
    METHOD("_to_stream", mask_to_stream, METH_NOARGS, NULL),
    METHOD("_to_array", mask_to_array, METH_NOARGS, NULL),
    METHOD("_with_origin", mask_with_origin, METH_O, NULL),
    METHOD("_crop", mask_crop, METH_O, NULL),
    METHOD("_posed", mask_posed, METH_VARARGS, NULL),
    METHOD("_mapped", mask_mapped, METH_VARARGS, NULL),
    METHOD("_bounds", mask_bounds, METH_NOARGS, NULL),
    REDUCE_METHOD,
    {0},
};

static PySequenceMethods mask_as_sequence = {.sq_contains = (objobjproc)mask_contains};

PyTypeObject MaskBase_Type = {
    .ob_base = TYPE_HEAD,
    .tp_name = "pixcol._core.MaskBase",
    .tp_basicsize = sizeof(MaskObject),
    .tp_flags = Py_TPFLAGS_DEFAULT | Py_TPFLAGS_BASETYPE,
    .tp_doc = "MaskBase(pixels, *, origin=None, threshold=127, key=None)\n--\n\n",
    .tp_new = mask_new,
    .tp_dealloc = (destructor)mask_dealloc,
    .tp_hash = (hashfunc)mask_hash,
    .tp_richcompare = (richcmpfunc)mask_compare,
    .tp_as_sequence = &mask_as_sequence,
    .tp_methods = mask_methods,
    .tp_getset = mask_attributes,
};
