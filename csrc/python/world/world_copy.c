/* Copies a world and all of its members in one pass, for rollback and for searches. The Python
 * layer then copies the game's own objects that they hold. */
#include "python/common/arguments.h"
#include "python/rule/rules_type.h"
#include "python/world/body_type.h"

/* Gives `twin` a reference to each attribute of `member`, but for its contacts and `follows`. */
static void share_attributes(MemberObject *twin, const MemberObject *member, pc_member_kind kind)
{
    twin->mask = (MaskObject *)Py_XNewRef(member->mask);
    twin->group = Py_XNewRef(member->group);
    twin->ignores = Py_XNewRef(member->ignores);
    twin->data = Py_XNewRef(member->data);
    twin->settled_in = member->settled_in;
    if (kind == PC_BODY) {
        BodyObject *to = (BodyObject *)twin;
        const BodyObject *from = (const BodyObject *)member;
        to->field = (FieldObject *)Py_NewRef(from->field);
        to->rule = Py_XNewRef(from->rule);
        to->flight = from->flight;
    } else {
        MoverObject *to = (MoverObject *)twin;
        const MoverObject *from = (const MoverObject *)member;
        to->next_mask = (MaskObject *)Py_XNewRef(from->next_mask);
        to->name = Py_XNewRef(from->name);
        to->track = Py_XNewRef(from->track);
        to->stops = Py_XNewRef(from->stops);
        to->offset = from->offset;
        to->velocity = from->velocity;
    }
}

PyObject *member_clone(MemberObject *self)
{
    MemberObject *clone = secure_world(self->world) ? new_member(Py_TYPE(self)) : NULL;
    if (clone) {
        *clone->own = *member_state(self);
        share_attributes(clone, self, clone->own->kind);
        clone->follows = (MemberObject *)Py_XNewRef(self->follows);
    }
    return (PyObject *)clone;
}

typedef struct {
    WorldObject *world, *twin;
    PyObject *memo;          /* that of copy.deepcopy, or NULL */
    PyObject *plain_classes; /* a tuple of the classes that add no attributes */
    PyObject *unfinished;    /* a list of (member, its twin), for the Python layer */
    FieldObject *last_field; /* the twin of the latest body's field; a borrowed reference */
} copying;

/* Makes the twin's table, and an object for each member in it. No Python code may run. */
static bool copy_table(WorldObject *twin, const WorldObject *world)
{
    pc_members *members = &twin->snapshot->core;
    if (!pc_members_copy(members, world_members(world))) {
        *members = (pc_members){0};
        return no_memory();
    }
    members->jams.stamp = 0;
    PC_EACH_MEMBER(slot, members) {
        pc_member *state = &members->slots[slot];
        const MemberObject *member = state->owner;
        MemberObject *copy = (MemberObject *)Py_TYPE(member)->tp_alloc(Py_TYPE(member), 0);
        if (!copy) {
            /* Leave the twin only the members that it owns. */
            for (int32_t last = 0; last != slot;)
                pc_members_remove(members, last = members->last);
            return false;
        }
        share_attributes(copy, member, state->kind);
        copy->world = twin->kept_by_members ? (WorldObject *)Py_NewRef(twin) : twin;
        copy->slot = slot;
        state->owner = copy;
    }
    return true;
}

/* A member that has left the world has no twin, and stands for itself. */
static MemberObject *twin_of(const copying *copy, MemberObject *member)
{
    return member->world == copy->world ? world_members(copy->twin)->slots[member->slot].owner
                                        : member;
}

/* Sets `shares` if the list has a member that has left the world. */
static bool copy_contacts(const copying *copy, member_list *to, const member_list *from,
                          bool *shares)
{
    bool done = PC_RESERVE_TOTAL(*to, from->count) || no_memory();
    for (size_t i = 0; done && i < from->count; i++) {
        MemberObject *twin = twin_of(copy, from->items[i]);
        *shares |= twin == from->items[i];
        done = add_member(to, twin);
    }
    return done;
}

/* Whether copy.deepcopy returns the object itself. It may say false of any. NULL is allowed. */
static bool is_constant(PyObject *object)
{
    return !object || object == Py_None || Py_IS_TYPE(object, &Rules_Type) ||
           PyUnicode_CheckExact(object) || PyLong_CheckExact(object) ||
           PyFloat_CheckExact(object) || PyBool_Check(object) || PyFunction_Check(object) ||
           is_compiled_rule(object);
}

static bool holds_only_constants(const MemberObject *member, pc_member_kind kind)
{
    const MoverObject *mover = (const MoverObject *)member;
    return is_constant(member->data) &&
           (kind == PC_BODY
                ? is_constant(((const BodyObject *)member)->rule)
                : is_constant(mover->name) && (mover->stops || is_constant(mover->track)));
}

static bool is_of_plain_class(const copying *copy, const MemberObject *member)
{
    for (Py_ssize_t i = 0; i < PyTuple_GET_SIZE(copy->plain_classes); i++)
        if (PyTuple_GET_ITEM(copy->plain_classes, i) == (PyObject *)Py_TYPE(member))
            return true;
    return false;
}

static bool add_to_memo(PyObject *memo, void *original, void *twin)
{
    PyObject *id = PyLong_FromVoidPtr(original);
    const bool done = id && PyDict_SetItem(memo, id, twin) == 0;
    Py_XDECREF(id);
    return done;
}

/* Points a member's twin at the other twins. No Python code may run. */
static bool link_member(const copying *copy, const pc_member *state)
{
    MemberObject *member = state->owner, *twin = twin_of(copy, member);
    bool shares = false;
    if (member->follows)
        twin->follows = (MemberObject *)Py_NewRef(twin_of(copy, member->follows));
    if (!copy_contacts(copy, &twin->contacts.inside, &member->contacts.inside, &shares) ||
        !copy_contacts(copy, &twin->contacts.crossed, &member->contacts.crossed, &shares) ||
        (copy->memo && !add_to_memo(copy->memo, member, twin)))
        return false;
    if ((state->kind == PC_BODY || is_of_plain_class(copy, member)) &&
        (!copy->memo || (!shares && holds_only_constants(member, state->kind))))
        return true;
    PyObject *pair = PyTuple_Pack(2, member, twin);
    const bool done = pair && PyList_Append(copy->unfinished, pair) == 0;
    Py_XDECREF(pair);
    return done;
}

/* Gives a body of the twin its field in the twin's level. */
static bool move_to_level(copying *copy, pc_member *state)
{
    BodyObject *body = state->owner;
    const FieldObject *old = body->field;
    FieldObject *field = copy->last_field;
    if (field && field->collider == old->collider && pc_same(field->down, old->down))
        Py_INCREF(field);
    else if (!(field = (FieldObject *)level_field(copy->twin->level, old->collider, old->down)))
        return false;
    Py_SETREF(body->field, copy->last_field = field);
    state->field = base_field(field);
    return true;
}

static bool copy_members(copying *copy)
{
    WorldObject *world = copy->world, *twin = copy->twin;
    twin->frame = world->frame;
    twin->has_track_functions = world->has_track_functions;
    twin->steps_to_tidy = world->steps_to_tidy;
    /* With the collector off, no Python code runs, so the world cannot change meanwhile. */
    const bool was_collecting = PyGC_Disable();
    bool done = (twin->group_bits = PyDict_Copy(world->group_bits)) && copy_table(twin, world);
    PC_EACH_MEMBER(slot, world_members(world)) {
        done = done && link_member(copy, &world_members(world)->slots[slot]);
    }
    if (was_collecting)
        PyGC_Enable();
    if (twin->level != world->level)
        PC_EACH_MEMBER(slot, world_members(twin)) {
            pc_member *state = &world_members(twin)->slots[slot];
            done = done && (state->kind != PC_BODY || move_to_level(copy, state));
        }
    return done && (!copy->memo || add_to_memo(copy->memo, world, twin));
}

PyObject *world_copy(WorldObject *self, LevelObject *level, PyObject *memo, PyObject *plain_classes)
{
    if (!check_world(self) || !await_world(self) ||
        (memo != Py_None && !check_type(memo, "memo", &PyDict_Type)))
        return NULL;
    copying copy = {.world = self,
                    .twin = new_world(Py_TYPE(self)),
                    .memo = memo == Py_None ? NULL : memo,
                    .plain_classes = plain_classes};
    PyObject *result = NULL;
    if (copy.twin && (copy.unfinished = PyList_New(0))) {
        copy.twin->level = (LevelObject *)Py_NewRef(level);
        if (copy_members(&copy))
            result = PyTuple_Pack(2, copy.twin, copy.unfinished);
    }
    Py_XDECREF(copy.unfinished);
    Py_XDECREF(copy.twin);
    return result;
}
