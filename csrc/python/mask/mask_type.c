/* MaskBase: its size checks, attributes, hashing, comparison and method table. */
#include "python/mask/mask_type.h"

#include <structmember.h>

#include "docstrings.h"
#include "python/common/arguments.h"
#include "python/common/free_threading.h"
#include "python/mask/mask_poses.h"
#include "python/mask/mask_pygame.h"

bool check_mask_size(int64_t width, int64_t height, const char *what)
{
    if (width >= 0 && height >= 0 && width <= PC_MAX_SIDE && height <= PC_MAX_SIDE &&
        width * height <= PC_MAX_PIXELS)
        return true;
    PyErr_Format(PyExc_ValueError,
                 "%s is %lldx%lld, but a mask is limited to 2^%d (%d) a side and 2^%d pixels", what,
                 (long long)width, (long long)height, EXPONENT_OF(PC_MAX_SIDE), PC_MAX_SIDE,
                 EXPONENT_OF(PC_MAX_PIXELS));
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
    PyTypeObject *type = (PyTypeObject *)registered.mask_class;
    MaskObject *mask = (MaskObject *)type->tp_alloc(type, 0);
    if (!mask) {
        pc_mask_free(core);
        return NULL;
    }
    mask->core = *core;
    mask->hash = -1;
    if (!(mask->width = PyLong_FromLong(pc_width(core->box))) ||
        !(mask->height = PyLong_FromLong(pc_height(core->box))))
        Py_CLEAR(mask);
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
    Py_XDECREF(self->width);
    Py_XDECREF(self->height);
    Py_TYPE(self)->tp_free(self);
}

static PyObject *mask_bounds_or_zeros(MaskObject *self, PyObject *Py_UNUSED(none))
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

static PyObject *mask_origin(MaskObject *self, void *Py_UNUSED(closure))
{
    return new_point(origin_of(self->core.box));
}

static PyObject *mask_init_subclass(PyObject *subclass, PyObject *Py_UNUSED(none))
{
    if (registered.mask_class)
        Py_RETURN_NONE;
    registered.mask_class = Py_NewRef(subclass);
    /* CPython's fastest call of a C method applies only if the object's exact type defines it.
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

static PyMemberDef mask_members[] = {
    {"width", T_OBJECT_EX, offsetof(MaskObject, width), READONLY, DOC_MaskBase_width},
    {"height", T_OBJECT_EX, offsetof(MaskObject, height), READONLY, DOC_MaskBase_height},
    {0},
};

static PyGetSetDef mask_attributes[] = {
    {"origin", (getter)mask_origin, NULL, DOC_MaskBase_origin, NULL},
    {0},
};

static PyMethodDef mask_methods[] = {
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
    FAST_METHOD_WITH("_disc", mask_disc, METH_STATIC, NULL),
    METHOD("_polygon", mask_polygon, METH_O | METH_STATIC, NULL),
    METHOD("_to_pixels", mask_to_pixels, METH_O, NULL),
    METHOD("_to_stream", mask_to_stream, METH_NOARGS, NULL),
    METHOD("_to_array", mask_to_array, METH_NOARGS, NULL),
    METHOD("_with_origin", mask_with_origin, METH_O, NULL),
    FAST_METHOD("_crop", mask_crop, NULL),
    FAST_METHOD("_flip_scale_rotate", mask_flip_scale_rotate, NULL),
    METHOD("_transform", mask_transform, METH_O, NULL),
    METHOD("__init_subclass__", mask_init_subclass, METH_NOARGS | METH_CLASS, NULL),
    METHOD("_bounds", mask_bounds_or_zeros, METH_NOARGS, NULL),
    {0},
};

static PySequenceMethods mask_as_sequence = {.sq_contains = (objobjproc)mask_contains};

PyTypeObject MaskBase_Type = {
    .ob_base = TYPE_HEAD,
    .tp_name = "pixcol._core.MaskBase",
    .tp_basicsize = sizeof(MaskObject),
    .tp_flags = Py_TPFLAGS_DEFAULT | Py_TPFLAGS_BASETYPE,
    .tp_doc = "MaskBase(pixels, *, origin=None, threshold=127, key=None)\n--\n\n" DOC_MaskBase,
    .tp_new = mask_new,
    .tp_dealloc = (destructor)mask_dealloc,
    .tp_hash = (hashfunc)mask_hash,
    .tp_richcompare = (richcmpfunc)mask_compare,
    .tp_as_sequence = &mask_as_sequence,
    .tp_methods = mask_methods,
    .tp_members = mask_members,
    .tp_getset = mask_attributes,
};
