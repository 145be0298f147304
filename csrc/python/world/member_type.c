/* MemberBase: where a member's state is kept, and the attributes that every member has. */
#include "python/world/member_type.h"

#include "python/common/arguments.h"
#include "python/common/free_threading.h"
#include "python/world/body_type.h"

MemberObject *new_member(PyTypeObject *type)
{
    pc_member *own = PyMem_Calloc(1, sizeof *own);
    MemberObject *member = own ? (MemberObject *)type->tp_alloc(type, 0) : NULL;
    if (member) {
        member->own = own;
    } else {
        PyMem_Free(own);
        no_memory();
    }
    return member;
}

bool check_member(const MemberObject *member)
{
    if (!member->mask)
        PyErr_Format(PyExc_TypeError, "the %.80s has no mask, as its base's __init__ has not run",
                     Py_TYPE(member)->tp_name);
    return member->mask != NULL;
}

bool await_member(MemberObject *member)
{
    bool done = secure_world(member->world);
    for (WorldObject *world; done && (world = member->world) && world->frozen_by &&
                             world->frozen_by != PyThreadState_Get();) {
        Py_INCREF(world);
        done = await_world(world);
        Py_DECREF(world);
    }
    return done;
}

inline pc_member *change_state(MemberObject *member)
{
    if (member->world && member->world->frozen_by && !await_member(member))
        return NULL;
    if (!member->world)
        return member->own;
    pc_members *members = change_world(member->world);
    return members ? &members->slots[member->slot] : NULL;
}

bool store_state(MemberObject *member, const pc_member *state)
{
    if (!member->world) {
        *member->own = *state;
        return true;
    }
    pc_members *members = change_world(member->world);
    if (members)
        pc_members_replace(members, member->slot, state);
    return members != NULL;
}

inline pc_member *place_member(MemberObject *member, pc_body place)
{
    pc_member *state = change_state(member);
    if (!state)
        return NULL;
    if (member->world) {
        pc_members_place(&member->world->snapshot->core, member->slot, place.position);
    } else {
        state->mask = pc_member_at(state, place.position);
        state->position = place.position;
    }
    state->remainder = place.remainder;
    return state;
}

/* Adds a member's state to a world's table, and returns its slot, or 0. */
static int32_t add_state(MemberObject *member, WorldObject *world, pc_member state)
{
    pc_members *members = change_world(world);
    if (!members)
        return 0;
    if (members->count == PC_MAX_MEMBERS) {
        PyErr_Format(PyExc_ValueError, "a world holds at most 2^%d members",
                     EXPONENT_OF(PC_MAX_MEMBERS));
        return 0;
    }
    state.owner = member;
    const int32_t slot = pc_members_add(members, &state);
    if (slot && member->follows)
        pc_members_follow(members, slot, member->follows->slot);
    return slot ? slot : no_memory();
}

bool set_world(MemberObject *member, WorldObject *world, pc_member state)
{
    WorldObject *old = member->world;
    if (world == old)
        return store_state(member, &state);
    if (world && !member_groups(world, member->group, member->ignores, &state.groups))
        return false;
    if (member->world != old) {
        PyErr_SetString(PyExc_RuntimeError, "a finaliser moved the member to another world");
        return false;
    }
    if (member->follows) {
        state.mask = pc_member_at(&state, position_of(member));
        state.position = position_of(member);
    }
    int32_t slot = 0;
    pc_member *own = NULL;
    if ((old && !change_world(old)) || !(world ? (slot = add_state(member, world, state)) != 0
                                               : (own = PyMem_Malloc(sizeof state)) || no_memory()))
        return false;
    if (old) {
        pc_members_remove(&old->snapshot->core, member->slot);
        old->steps_to_tidy = 2;
    }
    if (!member->slot)
        PyMem_Free(member->own);
    member->own = own;
    member->slot = slot;
    member->world = world;
    if (world) {
        member->settled_in = world->frame;
        world->steps_to_tidy = member->contacts.crossed.count ? 2 : world->steps_to_tidy;
        Py_INCREF(member);
        if (world->kept_by_members)
            Py_INCREF(world);
    } else {
        *member->own = state;
    }
    if (old) {
        const bool had_reference = old->kept_by_members;
        if (state.kind == PC_AREA) {
            clear_members(&member->contacts.inside);
            clear_members(&member->contacts.crossed);
        }
        Py_DECREF(member);
        if (had_reference)
            Py_DECREF(old);
    }
    return true;
}

PyObject *member_get_world(MemberObject *self)
{
    return secure_world(self->world) ? Py_NewRef(self->world ? (PyObject *)self->world : Py_None)
                                     : NULL;
}

PyObject *member_get_position(MemberObject *self)
{
    return new_point(position_of(self));
}

bool member_set_position(MemberObject *self, pc_point position)
{
    const pc_point before = member_state(self)->position;
    pc_point offset = {0, 0};
    if ((self->follows && !offset_from(self->follows, position, &offset)) ||
        !place_member(self, (pc_body){.position = position}))
        return false;
    if (self->follows)
        ((MoverObject *)self)->offset = offset;
    if (!self->log)
        return true;
    PyObject *ends =
        logged((BodyObject *)self, Py_BuildValue("NN", new_point(before), new_point(position)));
    Py_XDECREF(ends);
    return ends != NULL;
}

bool check_remainder(pc_point remainder)
{
    if (abs(remainder.x) < PC_ONE && abs(remainder.y) < PC_ONE)
        return true;
    PyErr_SetString(PyExc_ValueError, "remainder must be under one pixel");
    return false;
}

PyObject *member_get_remainder(MemberObject *self)
{
    return new_point(member_state(self)->remainder);
}

bool member_set_remainder(MemberObject *self, pc_point remainder)
{
    return check_remainder(remainder) &&
           place_member(self, (pc_body){member_state(self)->position, remainder});
}

bool set_state_flag(MemberObject *member, size_t offset, bool flag)
{
    if (!await_member(member))
        return false;
    /* Change `own` in place. gcc 12 loses a write at a variable offset into a copy of it. */
    pc_member copy = *member_state(member), *state = member->world ? &copy : member->own;
    *(bool *)((char *)state + offset) = flag;
    return !member->world || store_state(member, state);
}

PyObject *member_get_enabled(MemberObject *self)
{
    return PyBool_FromLong(member_state(self)->enabled);
}

bool member_set_enabled(MemberObject *self, bool enabled)
{
    return set_state_flag(self, offsetof(pc_member, enabled), enabled);
}

/* Replaces `group` or `ignores`, which is `*attribute`, with `value`, whose reference it steals. */
static bool set_group_attribute(MemberObject *self, PyObject **attribute, PyObject *value)
{
    pc_groups groups = DEFAULT_GROUPS;
    const bool is_group = attribute == &self->group;
    bool done = value && await_member(self) &&
                (!self->world || member_groups(self->world, is_group ? value : self->group,
                                               is_group ? self->ignores : value, &groups));
    if (done) {
        pc_member state = *member_state(self);
        state.groups = groups;
        done = store_state(self, &state);
    }
    if (done)
        Py_XSETREF(*attribute, value);
    else
        Py_XDECREF(value);
    return done;
}

PyObject *member_get_group(MemberObject *self)
{
    return self->group ? Py_NewRef(self->group) : PyUnicode_FromString(DEFAULT_GROUP);
}

bool member_set_group(MemberObject *self, PyObject *group)
{
    return set_group_attribute(self, &self->group, parse_group_name(group, "group"));
}

PyObject *member_get_ignores(MemberObject *self)
{
    return self->ignores ? Py_NewRef(self->ignores) : PyFrozenSet_New(NULL);
}

bool member_set_ignores(MemberObject *self, PyObject *ignores)
{
    if (!self->ignores && PyTuple_CheckExact(ignores) && !PyTuple_GET_SIZE(ignores))
        return true; /* An empty set for each member would double its memory. */
    return set_group_attribute(self, &self->ignores, parse_ignores(ignores));
}

PyObject *member_get_idle(MemberObject *self)
{
    return PyBool_FromLong(self->world && self->settled_in != self->world->frame);
}

bool member_set_idle(MemberObject *self, bool idle)
{
    self->settled_in = self->world ? self->world->frame - idle : 0;
    return true;
}

PyObject *member_get_data(MemberObject *self)
{
    return Py_NewRef(self->data ? self->data : Py_None);
}

bool member_set_data(MemberObject *self, PyObject *data)
{
    Py_XSETREF(self->data, Py_NewRef(data));
    return true;
}

PyObject *member_get_shape(MemberObject *self)
{
    return check_member(self) ? Py_NewRef(self->mask) : NULL;
}

int member_traverse(MemberObject *self, visitproc visit, void *arg)
{
    if (self->world && self->world->kept_by_members)
        Py_VISIT(self->world);
    Py_VISIT(self->data);
    VISIT_MEMBER(self->world, self->follows);
    for (size_t i = 0; i < self->contacts.inside.count; i++)
        VISIT_MEMBER(self->world, self->contacts.inside.items[i]);
    for (size_t i = 0; i < self->contacts.crossed.count; i++)
        VISIT_MEMBER(self->world, self->contacts.crossed.items[i]);
    return 0;
}

/* The world's tp_clear breaks the cycle between it and its members. */
int member_clear(MemberObject *self)
{
    BEGIN_LOCK();
    Py_CLEAR(self->data);
    Py_CLEAR(self->follows);
    clear_members(&self->contacts.inside);
    clear_members(&self->contacts.crossed);
    END_LOCK();
    return 0;
}

/* A member that is being freed is in no world, since that would hold a reference to it. */
void member_dealloc(MemberObject *self)
{
    PyObject_GC_UnTrack(self);
    member_clear(self);
    if (!self->slot)
        PyMem_Free(self->own);
    Py_XDECREF(self->mask);
    Py_XDECREF(self->group);
    Py_XDECREF(self->ignores);
    Py_TYPE(self)->tp_free(self);
}

PyTypeObject MemberBase_Type = {
    SLOTS_OF_MemberBase,
    .tp_name = "pixcol._core.MemberBase",
    .tp_flags = Py_TPFLAGS_DEFAULT | Py_TPFLAGS_BASETYPE | Py_TPFLAGS_HAVE_GC,
    .tp_finalize = (destructor)member_finalize,
    .tp_traverse = (traverseproc)member_traverse,
    .tp_clear = (inquiry)member_clear,
};
