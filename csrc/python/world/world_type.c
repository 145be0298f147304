/* WorldBase: its table of members, and adding and removing them. */
#include "python/world/world_type.h"

#include "python/common/arguments.h"
#include "python/common/free_threading.h"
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

PyObject *world_add(WorldObject *self, PyObject *object)
{
    if (!check_world(self) || !await_world(self) || !check_new_member(self, object))
        return NULL;
    MemberObject *member = (MemberObject *)object;
    if (member->world == self)
        return Py_NewRef(member);
    if (is_body(object))
        return move_body_to_world((BodyObject *)member, self) ? Py_NewRef(member) : NULL;
    if (has_track_function((MoverObject *)member)) {
        if (!start_track_function((MoverObject *)member, self) || !check_new_member(self, object))
            return NULL;
        self->has_track_functions = true;
    }
    return set_world(member, self, *member_state(member)) ? Py_NewRef(member) : NULL;
}

PyObject *world_remove(WorldObject *self, PyObject *object)
{
    if (!await_world(self))
        return NULL;
    MemberObject *member = (MemberObject *)object;
    if (is_member(object) && member->follows && !member->world && !member->follows->world)
        Py_RETURN_NONE; /* It has left with its body. */
    if (!is_member(object) || member->world != self)
        return PyErr_Format(PyExc_ValueError, "%.80R is not in this world", object);
    bool done = is_body(object) ? move_body_to_world((BodyObject *)member, NULL)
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

PyObject *world_set_level(WorldObject *self, LevelObject *level)
{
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
    BEGIN_LOCK();
    if (self->watched)
        stop_watching(self);
    release_members(self);
    END_LOCK();
    return 0;
}

void world_dealloc(WorldObject *self)
{
    PyObject_GC_UnTrack(self);
    world_clear(self);
    unpin_members(self->snapshot);
    free_update(self->spare_update);
    Py_XDECREF(self->level);
    Py_XDECREF(self->group_bits);
    Py_TYPE(self)->tp_free(self);
}

PyObject *world_get_level(WorldObject *self)
{
    return check_world(self) ? Py_NewRef(self->level) : NULL;
}

PyObject *world_get_frame(WorldObject *self)
{
    return PyLong_FromLongLong(self->frame);
}

bool world_set_frame(WorldObject *self, PyObject *frame)
{
    return parse_int64(frame, "frame", &self->frame);
}

PyTypeObject WorldBase_Type = {
    SLOTS_OF_WorldBase,
    .tp_name = "pixcol._core.WorldBase",
    .tp_flags = Py_TPFLAGS_DEFAULT | Py_TPFLAGS_BASETYPE | Py_TPFLAGS_HAVE_GC,
    .tp_new = world_new,
    .tp_finalize = (destructor)world_finalize,
    .tp_traverse = (traverseproc)world_traverse,
    .tp_clear = (inquiry)world_clear,
};
