/* WorldBase: its table of members, adding and removing them, and its method table. */
#include "python/world/world_type.h"

#include <structmember.h>

#include "docstrings.h"
#include "python/common/arguments.h"
#include "python/world/motion.h"

members_snapshot *pin_members(WorldObject *world)
{
    world->snapshot->references++;
    return world->snapshot;
}

void unpin_members(members_snapshot *snapshot)
{
    if (!snapshot || --snapshot->references > 0)
        return;
    pc_members_free(&snapshot->core);
    for (PyObject **kept = snapshot->kept; kept && *kept; kept++)
        Py_DECREF(*kept);
    PyMem_Free(snapshot->kept);
    PyMem_Free(snapshot);
}

/* Gives the world a copy of its table, and leaves the original to those who have pinned it. */
static bool replace_with_copy(WorldObject *world)
{
    members_snapshot *old = world->snapshot, *copy = PyMem_Calloc(1, sizeof *copy);
    PyObject **kept = PyMem_Calloc(2 * (size_t)old->core.count + 1, sizeof *kept);
    if (!copy || !kept || !pc_members_copy(&copy->core, &old->core)) {
        PyMem_Free(copy);
        PyMem_Free(kept);
        return no_memory();
    }
    old->kept = kept;
    PC_EACH_MEMBER(slot, &old->core) {
        MemberObject *member = old->core.slots[slot].owner;
        *kept++ = Py_NewRef(member);
        *kept++ = Py_NewRef(member->mask);
    }
    old->references--;
    copy->references = 1;
    world->snapshot = copy;
    return true;
}

bool await_world(WorldObject *world)
{
    bool done = true;
    while (done && world && world->frozen_by && world->frozen_by != PyThreadState_Get()) {
        PyObject *time = PyImport_ImportModule("time");
        PyObject *slept = time ? PyObject_CallMethod(time, "sleep", "d", 1e-4) : NULL;
        done = slept != NULL;
        Py_XDECREF(slept);
        Py_XDECREF(time);
    }
    return done;
}

bool prepare_change(WorldObject *world)
{
    if (!secure_world(world) || !await_world(world))
        return false;
    if (world->frozen_by)
        PyErr_SetString(PyExc_RuntimeError, "a world cannot be changed during its own step, or by "
                                            "the rule of a body that is being pushed");
    return !world->frozen_by && (world->snapshot->references == 1 || replace_with_copy(world));
}

bool check_world(WorldObject *world)
{
    if (!world->level)
        PyErr_SetString(PyExc_TypeError, "the world has no level, as World.__init__ has not run");
    return world->level && secure_world(world);
}

/* Whether `object` is a member that is fit to be added. */
static bool check_new_member(const WorldObject *world, PyObject *object)
{
    const MemberObject *member = (MemberObject *)object;
    if (!is_member(object))
        PyErr_Format(PyExc_TypeError, "member must be a Body, a Solid or an Area, not %.80s",
                     Py_TYPE(object)->tp_name);
    else if (!check_member(member))
        return false;
    else if (member->world && member->world != world)
        PyErr_Format(PyExc_ValueError, "%R is in another world; remove it from that first", object);
    else if (is_body(object) && ((BodyObject *)object)->field->level != world->level)
        PyErr_Format(PyExc_ValueError, "%R has a field of another level than this world's", object);
    else if (member->follows && member->follows->world != world)
        PyErr_Format(PyExc_ValueError,
                     "%R follows a body that is not in this world; add that first", object);
    else
        return true;
    return false;
}

static PyObject *world_add(WorldObject *self, FAST_ARGS)
{
    static const signature wanted = {"add", 1, 1, {"member"}};
    PyObject *found[1] = {0};
    if (!unpack(&wanted, args, nargs, kwnames, found) || !check_world(self) || !await_world(self) ||
        !check_new_member(self, found[0]))
        return NULL;
    MemberObject *member = (MemberObject *)found[0];
    if (member->world == self)
        return Py_NewRef(member);
    if (is_body(found[0]))
        return move_body_to_world((BodyObject *)member, self) ? Py_NewRef(member) : NULL;
    if (has_track_function((MoverObject *)member)) {
        if (!start_track_function((MoverObject *)member, self) || !check_new_member(self, found[0]))
            return NULL;
        self->has_track_functions = true;
    }
    return set_world(member, self, *member_state(member)) ? Py_NewRef(member) : NULL;
}

static PyObject *world_remove(WorldObject *self, FAST_ARGS)
{
    static const signature wanted = {"remove", 1, 1, {"member"}};
    PyObject *found[1] = {0};
    if (!unpack(&wanted, args, nargs, kwnames, found) || !await_world(self))
        return NULL;
    MemberObject *member = (MemberObject *)found[0];
    if (is_member(found[0]) && member->follows && !member->world && !member->follows->world)
        Py_RETURN_NONE; /* It has left with its body. */
    if (!is_member(found[0]) || member->world != self)
        return PyErr_Format(PyExc_ValueError, "%.80R is not in this world", found[0]);
    bool done = is_body(found[0]) ? move_body_to_world((BodyObject *)member, NULL)
                                  : set_world(member, NULL, *member_state(member));
    return done ? Py_NewRef(Py_None) : NULL;
}

WorldObject *new_world(PyTypeObject *type)
{
    members_snapshot *snapshot = PyMem_Calloc(1, sizeof *snapshot);
    WorldObject *self = snapshot ? (WorldObject *)type->tp_alloc(type, 0) : NULL;
    if (!self) {
        PyMem_Free(snapshot);
        no_memory();
        return NULL;
    }
    snapshot->references = 1;
    self->snapshot = snapshot;
#ifdef Py_GIL_DISABLED
    self->kept_by_members = true;
#else
    self->kept_by_members = type->tp_finalize != WorldBase_Type.tp_finalize;
#endif
    return self;
}

static PyObject *world_new(PyTypeObject *type, PyObject *Py_UNUSED(args),
                           PyObject *Py_UNUSED(kwargs))
{
    WorldObject *self = new_world(type);
    if (self && !(self->group_bits = Py_BuildValue("{si}", DEFAULT_GROUP, 0)))
        Py_CLEAR(self);
    return (PyObject *)self;
}

/* _set_level(level): for World.__init__. */
static PyObject *world_set_level(WorldObject *self, PyObject *level)
{
    if (!PyObject_TypeCheck(level, &LevelBase_Type))
        return PyErr_Format(PyExc_TypeError, "level must be a Level, not %.80s",
                            Py_TYPE(level)->tp_name);
    Py_XSETREF(self->level, (LevelObject *)Py_NewRef(level));
    Py_RETURN_NONE;
}

static int world_traverse(WorldObject *self, visitproc visit, void *arg)
{
    Py_VISIT(self->level);
    if (self->snapshot)
        PC_EACH_MEMBER(slot, world_members(self)) {
            VISIT_MEMBER(self, world_members(self)->slots[slot].owner);
        }
    return 0;
}

static int world_clear(WorldObject *self)
{
    if (self->watched)
        stop_watching(self);
    release_members(self);
    return 0;
}

static void world_dealloc(WorldObject *self)
{
    PyObject_GC_UnTrack(self);
    world_clear(self);
    unpin_members(self->snapshot);
    free_update(self->spare_update);
    Py_XDECREF(self->level);
    Py_XDECREF(self->group_bits);
    Py_TYPE(self)->tp_free(self);
}

static PyObject *get_level(WorldObject *self, void *Py_UNUSED(closure))
{
    return check_world(self) ? Py_NewRef(self->level) : NULL;
}

static PyGetSetDef world_attributes[] = {
    {"level", (getter)get_level, NULL, DOC_WorldBase_level, NULL},
    {"bodies", (getter)get_members, NULL, DOC_WorldBase_bodies, (void *)(1 << PC_BODY)},
    {"solids", (getter)get_members, NULL, DOC_WorldBase_solids, (void *)(1 << PC_SOLID)},
    {"areas", (getter)get_members, NULL, DOC_WorldBase_areas, (void *)(1 << PC_AREA)},
    {"_members", (getter)get_members, NULL, NULL, (void *)0xFF},
    {0},
};

static PyMemberDef world_fields[] = {
    {"frame", T_LONGLONG, offsetof(WorldObject, frame), READONLY, DOC_WorldBase_frame},
    {"_frame", T_LONGLONG, offsetof(WorldObject, frame), 0, NULL},
    {0},
};

static PyMethodDef world_methods[] = {
    FAST_METHOD("add", world_add, "add($self, /, member)\n--\n\n" DOC_WorldBase_add),
    FAST_METHOD("remove", world_remove, "remove($self, /, member)\n--\n\n" DOC_WorldBase_remove),
    METHOD("step", world_step, METH_NOARGS, "step($self, /)\n--\n\n" DOC_WorldBase_step),
    FAST_METHOD(
        "move_many", world_move_many,
        "move_many($self, /, bodies, velocities, *, drop=False)\n--\n\n" DOC_WorldBase_move_many),
    FAST_METHOD("steer", world_steer,
                "steer($self, /, bodies, flow, speed)\n--\n\n" DOC_WorldBase_steer),
    FAST_METHOD("members_at", world_members_at,
                "members_at($self, /, point)\n--\n\n" DOC_WorldBase_members_at),
    FAST_METHOD(
        "members_under", world_members_under,
        "members_under($self, /, mask, position=(0, 0))\n--\n\n" DOC_WorldBase_members_under),
    FAST_METHOD("_copy", world_copy, NULL),
    METHOD("_set_level", world_set_level, METH_O, NULL),
    {0},
};

PyTypeObject WorldBase_Type = {
    .ob_base = TYPE_HEAD,
    .tp_name = "pixcol._core.WorldBase",
    .tp_doc = DOC_WorldBase,
    .tp_basicsize = sizeof(WorldObject),
    .tp_flags = Py_TPFLAGS_DEFAULT | Py_TPFLAGS_BASETYPE | Py_TPFLAGS_HAVE_GC,
    .tp_new = world_new,
    .tp_dealloc = (destructor)world_dealloc,
    .tp_finalize = (destructor)world_finalize,
    .tp_traverse = (traverseproc)world_traverse,
    .tp_clear = (inquiry)world_clear,
    .tp_methods = world_methods,
    .tp_members = world_fields,
    .tp_getset = world_attributes,
};
