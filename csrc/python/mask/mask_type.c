/* MaskBase: its size checks, attributes, hashing and comparison. */
#include "python/mask/mask_type.h"

#include <structmember.h>

#include "python/common/arguments.h"
#include "python/common/free_threading.h"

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

void mask_dealloc(MaskObject *self)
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

PyObject *mask_get_origin(MaskObject *self)
{
    return new_point(origin_of(self->core.box));
}

static Py_hash_t hash_slot(MaskObject *self)
{
    Py_hash_t hash;
    BEGIN_LOCK();
    hash = mask_hash(self);
    END_LOCK();
    return hash;
}

/* CPython's fastest call of a C method applies only if the object's exact type defines it. So Mask,
 * the one subclass, gets methods of its own. That takes a quarter off the time of `overlaps`. */
PyObject *mask_init_subclass(PyTypeObject *subclass)
{
    if (registered.mask_class)
        Py_RETURN_NONE;
    registered.mask_class = Py_NewRef(subclass);
    for (PyMethodDef *method = mask_methods; method->ml_name; method++) {
        if (method->ml_name[0] == '_' || method->ml_flags & METH_STATIC)
            continue;
        PyObject *own = PyDescr_NewMethod(subclass, method);
        bool done = own && PyObject_SetAttrString(registered.mask_class, method->ml_name, own) == 0;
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

static PySequenceMethods mask_as_sequence = {.sq_contains = (objobjproc)mask_contains};

PyTypeObject MaskBase_Type = {
    SLOTS_OF_MaskBase,
    .tp_name = "pixcol._core.MaskBase",
    .tp_flags = Py_TPFLAGS_DEFAULT | Py_TPFLAGS_BASETYPE,
    .tp_hash = (hashfunc)hash_slot,
    .tp_richcompare = (richcmpfunc)mask_compare,
    .tp_as_sequence = &mask_as_sequence,
    .tp_members = mask_members,
};
