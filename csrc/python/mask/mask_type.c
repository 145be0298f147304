/* MaskBase: its size checks, attributes, hashing and comparison. */
#include "python/mask/mask_type.h"

#include <structmember.h>

#include "docstrings.h"
#include "python/common/arguments.h"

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
    for (size_t i = 0; collider && i < pc_word_count(collider->core.box); i++)
        if (collider->core.words[i])
            return collider;
    if (collider)
        PyErr_SetString(PyExc_ValueError, "collider must have a solid pixel, but has none");
    Py_XDECREF(collider);
    return NULL;
}

static void mask_dealloc(MaskObject *self)
{
    pc_mask_free(&self->core);
    Py_XDECREF(self->width);
    Py_XDECREF(self->height);
    Py_TYPE(self)->tp_free(self);
}

static int mask_contains(MaskObject *self, PyObject *object)
{
    pc_point point;
    return parse_point(object, "point", POSITION, &point) ? pc_mask_has(&self->core, point) : -1;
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

static PyMemberDef mask_members[] = {
    {"width", T_OBJECT_EX, offsetof(MaskObject, width), READONLY, DOC_MaskBase_width},
    {"height", T_OBJECT_EX, offsetof(MaskObject, height), READONLY, DOC_MaskBase_height},
    {0},
};

static PyGetSetDef mask_attributes[] = {
    {"origin", (getter)mask_origin, NULL, DOC_MaskBase_origin, NULL},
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
