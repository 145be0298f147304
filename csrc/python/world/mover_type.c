/* MoverBase, the C base class of Solid and Area: the members that World.step moves. */
#include "python/world/member_type.h"

#include <structmember.h>

#include "core/motion/bounce.h"
#include "docstrings.h"
#include "python/common/arguments.h"

MaskObject *adopt_next_mask(MoverObject *solid)
{
    MaskObject *old = solid->member.mask;
    solid->member.mask = solid->next_mask;
    solid->next_mask = NULL;
    return old;
}

static PyObject *get_mask(MoverObject *self, void *Py_UNUSED(closure))
{
    if (!check_member(&self->member))
        return NULL;
    return Py_NewRef(self->next_mask ? self->next_mask : self->member.mask);
}

/* The closure is not NULL for _next_mask, which waits for a step even outside a world. */
static int set_mask(MoverObject *self, PyObject *value, void *wait)
{
    MaskObject *mask = check_not_deleted(value) ? as_mask(value, "mask") : NULL;
    if (!mask)
        return -1;
    pc_member state = *member_state(&self->member);
    /* A solid in a world keeps its shape until the next step, which makes room for the new one. */
    const bool later =
        state.kind == PC_SOLID && (self->member.world || (wait && self->member.mask));
    state.reshaping = later && mask != self->member.mask;
    state.next_shape = mask->core;
    if (!later)
        state.mask = pc_mask_moved(&mask->core, state.position);
    const bool done = store_state(&self->member, &state);
    if (done)
        Py_XSETREF(self->next_mask, state.reshaping ? (MaskObject *)Py_NewRef(mask) : NULL);
    if (done && !later)
        Py_XSETREF(self->member.mask, (MaskObject *)Py_NewRef(mask));
    Py_DECREF(mask);
    return done ? 0 : -1;
}

static PyObject *get_velocity(MoverObject *self, void *Py_UNUSED(closure))
{
    return Py_BuildValue("(dd)", self->velocity[0], self->velocity[1]);
}

static int set_velocity(MoverObject *self, PyObject *value, void *Py_UNUSED(closure))
{
    double pair[2];
    if (!check_not_deleted(value) ||
        !parse_real_pair(value, "velocity", -PC_MAX_DELTA, PC_MAX_DELTA, pair))
        return -1;
    pc_member state = *member_state(&self->member);
    state.velocity = pc_to_fixed((pc_vector){pair[0], pair[1]});
    state.moving = pair[0] != 0 || pair[1] != 0;
    if (!store_state(&self->member, &state))
        return -1;
    memcpy(self->velocity, pair, sizeof pair);
    return 0;
}

/* _set_kind(is_area, flag): for __init__. The flag is a solid's `one_way`, or an area's `carries`.
 */
static PyObject *mover_set_kind(MoverObject *self, PyObject *args)
{
    int is_area, flag;
    if (!PyArg_ParseTuple(args, "pp", &is_area, &flag))
        return NULL;
    pc_member state = *member_state(&self->member);
    state.kind = is_area ? PC_AREA : PC_SOLID;
    state.one_way = !is_area && flag;
    state.carries = is_area && flag;
    return store_state(&self->member, &state) ? Py_NewRef(Py_None) : NULL;
}

static PyObject *mover_clone(MoverObject *self, PyObject *Py_UNUSED(none))
{
    MoverObject *clone = (MoverObject *)clone_member(&self->member);
    if (clone) {
        clone->next_mask = (MaskObject *)Py_XNewRef(self->next_mask);
        clone->name = Py_XNewRef(self->name);
        memcpy(clone->velocity, self->velocity, sizeof clone->velocity);
    }
    return (PyObject *)clone;
}

static int mover_traverse(MoverObject *self, visitproc visit, void *arg)
{
    Py_VISIT(self->name);
    return member_traverse(&self->member, visit, arg);
}

static int mover_clear(MoverObject *self)
{
    Py_CLEAR(self->name);
    return member_clear(&self->member);
}

static void mover_dealloc(MoverObject *self)
{
    PyObject_GC_UnTrack(self);
    Py_CLEAR(self->name);
    Py_XDECREF(self->next_mask);
    member_dealloc(&self->member);
}

static PyGetSetDef mover_attributes[] = {
    {"mask", (getter)get_mask, (setter)set_mask, DOC_MoverBase_mask, NULL},
    {"_next_mask", (getter)get_mask, (setter)set_mask, NULL, "wait"},
    {"velocity", (getter)get_velocity, (setter)set_velocity, DOC_MoverBase_velocity, NULL},
    STATE_FLAG("_one_way", one_way, NULL, NULL),
    STATE_FLAG("_carries", carries, NULL, NULL),
    {0},
};

static PyMemberDef mover_fields[] = {
    {"name", T_OBJECT_EX, offsetof(MoverObject, name), 0, DOC_MoverBase_name},
    {0},
};

static PyMethodDef mover_methods[] = {
    METHOD("_set_kind", mover_set_kind, METH_VARARGS, NULL),
    METHOD("_clone", mover_clone, METH_NOARGS, NULL),
    {0},
};

PyTypeObject MoverBase_Type = {
    .ob_base = TYPE_HEAD,
    .tp_name = "pixcol._core.MoverBase",
    .tp_doc = DOC_MoverBase,
    .tp_basicsize = sizeof(MoverObject),
    .tp_flags = Py_TPFLAGS_DEFAULT | Py_TPFLAGS_BASETYPE | Py_TPFLAGS_HAVE_GC,
    .tp_base = &MemberBase_Type,
    .tp_new = PyType_GenericNew,
    .tp_dealloc = (destructor)mover_dealloc,
    .tp_traverse = (traverseproc)mover_traverse,
    .tp_clear = (inquiry)mover_clear,
    .tp_methods = mover_methods,
    .tp_members = mover_fields,
    .tp_getset = mover_attributes,
};
