/* MoverBase, the C base class of Solid and Area: the members that World.step moves. */
#include "python/world/member_type.h"

#include <structmember.h>

#include "core/motion/vector.h"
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
    if (!mask || !await_member(&self->member)) {
        Py_XDECREF(mask);
        return -1;
    }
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
    const pc_vector velocity = self->track ? pc_from_fixed(member_state(&self->member)->velocity)
                                           : (pc_vector){self->velocity[0], self->velocity[1]};
    return Py_BuildValue("(dd)", velocity.x, velocity.y);
}

bool check_not_following(const MoverObject *mover, const char *what)
{
    if (mover->member.follows)
        PyErr_Format(
            PyExc_ValueError,
            "an area that follows a body cannot have %s too; set its position to change its offset",
            what);
    return !mover->member.follows;
}

static int set_velocity(MoverObject *self, PyObject *value, void *Py_UNUSED(closure))
{
    double pair[2];
    if (!check_not_deleted(value) ||
        !parse_real_pair(value, "velocity", -PC_MAX_DELTA, PC_MAX_DELTA, pair))
        return -1;
    if (self->track) {
        PyErr_SetString(PyExc_ValueError,
                        "a member's track sets its velocity; set its track to None first");
        return -1;
    }
    const bool moving = pair[0] != 0 || pair[1] != 0;
    pc_member *state =
        !moving || check_not_following(self, "a velocity") ? change_state(&self->member) : NULL;
    if (!state)
        return -1;
    state->velocity = pc_to_fixed((pc_vector){pair[0], pair[1]});
    state->moving = moving;
    memcpy(self->velocity, pair, sizeof pair);
    return 0;
}

/* _set_kind(is_area, flag): for __init__. The flag is a solid's `one_way`, or an area's `carries`.
 */
static PyObject *mover_set_kind(MoverObject *self, FAST_ARGS)
{
    static const signature wanted = {"_set_kind", 2, 2, {"is_area", "flag"}};
    PyObject *found[2] = {0};
    bool is_area = false, flag = false;
    if (!unpack(&wanted, args, nargs, kwnames, found) || !parse_flag(found[0], &is_area) ||
        !parse_flag(found[1], &flag) || !await_member(&self->member))
        return NULL;
    pc_member state = *member_state(&self->member);
    state.kind = is_area ? PC_AREA : PC_SOLID;
    state.one_way = !is_area && flag;
    state.carries = is_area && flag;
    return store_state(&self->member, &state) ? Py_NewRef(Py_None) : NULL;
}

static PyObject *mover_new(PyTypeObject *type, PyObject *Py_UNUSED(args),
                           PyObject *Py_UNUSED(kwargs))
{
    return (PyObject *)new_member(type);
}

static PyObject *get_follows(MoverObject *self, void *Py_UNUSED(closure))
{
    return Py_NewRef(self->member.follows ? (PyObject *)self->member.follows : Py_None);
}

static PyObject *get_track_time(MoverObject *self, void *Py_UNUSED(closure))
{
    return PyLong_FromLongLong(member_state(&self->member)->track_time);
}

static int mover_traverse(MoverObject *self, visitproc visit, void *arg)
{
    Py_VISIT(self->name);
    Py_VISIT(self->track);
    return member_traverse(&self->member, visit, arg);
}

static int mover_clear(MoverObject *self)
{
    Py_CLEAR(self->name);
    Py_CLEAR(self->track);
    return member_clear(&self->member);
}

static void mover_dealloc(MoverObject *self)
{
    PyObject_GC_UnTrack(self);
    mover_clear(self);
    Py_XDECREF(self->stops);
    Py_XDECREF(self->next_mask);
    member_dealloc(&self->member);
}

static PyGetSetDef mover_attributes[] = {
    {"mask", (getter)get_mask, (setter)set_mask, DOC_MoverBase_mask, NULL},
    {"_next_mask", (getter)get_mask, (setter)set_mask, NULL, "wait"},
    {"velocity", (getter)get_velocity, (setter)set_velocity, DOC_MoverBase_velocity, NULL},
    {"_follows", (getter)get_follows, (setter)set_follows, NULL, NULL},
    {"_track_time", (getter)get_track_time, NULL, NULL, NULL},
    STATE_FLAG("_one_way", one_way, NULL, NULL),
    STATE_FLAG("_carries", carries, NULL, NULL),
    {0},
};

static PyMemberDef mover_fields[] = {
    {"name", T_OBJECT_EX, offsetof(MoverObject, name), 0, DOC_MoverBase_name},
    {"_track", T_OBJECT, offsetof(MoverObject, track), READONLY, NULL},
    {0},
};

static PyMethodDef mover_methods[] = {
    FAST_METHOD("_set_kind", mover_set_kind, NULL),
    FAST_METHOD("_set_track", mover_set_track, NULL),
    FAST_METHOD_WITH("_track_position", mover_track_position, METH_STATIC, NULL),
    METHOD("_bodies_met", area_bodies_met, METH_NOARGS, NULL),
    {0},
};

PyTypeObject MoverBase_Type = {
    .ob_base = TYPE_HEAD,
    .tp_name = "pixcol._core.MoverBase",
    .tp_doc = DOC_MoverBase,
    .tp_basicsize = sizeof(MoverObject),
    .tp_flags = Py_TPFLAGS_DEFAULT | Py_TPFLAGS_BASETYPE | Py_TPFLAGS_HAVE_GC,
    .tp_base = &MemberBase_Type,
    .tp_new = mover_new,
    .tp_dealloc = (destructor)mover_dealloc,
    .tp_traverse = (traverseproc)mover_traverse,
    .tp_clear = (inquiry)mover_clear,
    .tp_methods = mover_methods,
    .tp_members = mover_fields,
    .tp_getset = mover_attributes,
};
