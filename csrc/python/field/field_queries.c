/* Field's methods that answer one query. See also field_batch.c, and for `move`, world/motion.c. */
#include "python/field/field_type.h"

#include <math.h>

#include "core/query/nearby.h"
#include "python/common/arguments.h"
#include "python/field/results.h"
#include "python/world/body_type.h"

/* Runs `statement` with the field pinned. The statement reads the field as `core`. */
#define WITH_FIELD(field, statement)     \
    do {                                 \
        field_use use;                   \
        begin_use(&use, field, 0);       \
        const pc_field *core = use.core; \
        statement;                       \
        end_use(&use);                   \
    } while (0)

PyObject *field_blocked(FieldObject *self, pc_point position)
{
    bool blocked;
    if (!self->base) /* This runs no Python code, so it needs no pin. */
        return PyBool_FromLong(pc_field_blocked(field_core(self), position));
    WITH_FIELD(self, blocked = pc_field_blocked(core, position));
    return PyBool_FromLong(blocked);
}

PyObject *field_contact(FieldObject *self, pc_point position)
{
    pc_point contact;
    bool blocked, done;
    WITH_FIELD(self, blocked = pc_field_blocked(core, position);
               done = !blocked || pc_field_contact(core, position, &contact));
    if (!done)
        return PyErr_NoMemory();
    if (!blocked)
        Py_RETURN_NONE;
    return check_result(contact, "the contact") ? new_point(contact) : NULL;
}

PyObject *field_touching(FieldObject *self, pc_point position)
{
    return sensor_set(self->level, pc_field_touching(field_core(self), position));
}

PyObject *field_can_step(FieldObject *self, pc_point position, pc_point direction)
{
    bool allowed;
    if (!self->base)
        return PyBool_FromLong(pc_field_can_step(field_core(self), position, direction));
    WITH_FIELD(self, allowed = pc_field_can_step(core, position, direction));
    return PyBool_FromLong(allowed);
}

PyObject *field_nearest_free(FieldObject *self, pc_point position, PyObject *within)
{
    pc_point found;
    int32_t farthest = 32;
    pc_outcome outcome;
    if (within && !parse_integer(within, "within", 0, PC_MAX_WITHIN, &farthest))
        return NULL;
    WITH_FIELD(self, SEARCH_WITHIN(farthest, radius, outcome,
                                   pc_nearest_free(core, position, radius, NULL, &found)));
    if (outcome != PC_FOUND)
        return outcome == PC_CANCELLED ? NULL : Py_NewRef(Py_None);
    return check_result(found, "the nearest free position") ? new_point(found) : NULL;
}

PyObject *field_surface_normal(FieldObject *self, pc_point position, PyObject *radius)
{
    int32_t pixels = 4;
    pc_direction normal;
    if (radius && !parse_integer(radius, "radius", 1, PC_MAX_RADIUS, &pixels))
        return NULL;
    WITH_FIELD(self, normal = pc_surface_normal(core, position, pixels));
    if (!normal.x && !normal.y)
        Py_RETURN_NONE;
    /* The sum is an exact integer, and IEEE 754 specifies how square roots and divisions round, so
     * every platform gives the same bits. */
    double length = sqrt((double)(normal.x * normal.x + normal.y * normal.y));
    return Py_BuildValue("(dd)", (double)normal.x / length, (double)normal.y / length);
}

PyObject *field_sweep(FieldObject *self, pc_point start, pc_point end)
{
    PyObject *result;
    WITH_FIELD(self, result = new_sweep(pc_field_sweep(core, start, end), core->members));
    return result;
}

PyObject *field_in_world(FieldObject *self, WorldObject *world, PyObject *body, PyObject *ignores)
{
    if (body != Py_None && !check_type(body, "body", &BodyBase_Type))
        return NULL;
    FieldObject *view = new_view(self);
    if (view) {
        Py_XSETREF(view->world, (WorldObject *)Py_NewRef(world));
        Py_XSETREF(view->viewer, body == Py_None ? NULL : (MemberObject *)Py_NewRef(body));
        clear_choice(&view->ignored);
        if (!parse_choice(&view->ignored, world, ignores == Py_None ? NULL : ignores, "ignores",
                          true))
            Py_CLEAR(view);
    }
    return (PyObject *)view;
}

/* A tuple of the members of `categories` that the field meets, in order. */
static PyObject *members_met(FieldObject *self, unsigned categories)
{
    member_list list = {0};
    bool done = true;
    field_use use;
    begin_use(&use, self, ALL_MEMBERS);
    const pc_field *core = use.core;
    if (core->members)
        PC_EACH_MEMBER(slot, core->members) {
            const pc_member *member = pc_field_member(core, slot);
            const unsigned category = member->category & categories;
            const bool is_own_hitbox = member->leader && member->leader == core->viewer.self;
            if (done && pc_field_meets(core, slot) &&
                ((category == PC_AREAS && !is_own_hitbox) ||
                 (category & PC_BLOCKERS && !pc_field_passes_through(core, slot))))
                done = add_member(&list, member->owner);
        }
    end_use(&use);
    return finish_tuple(&list, done);
}

PyObject *field_blockers(FieldObject *self)
{
    return members_met(self, PC_BLOCKERS);
}

PyObject *field_areas(FieldObject *self)
{
    return members_met(self, PC_AREAS);
}

/* A view that appends (position, direction, allowed) to `log` for each step test. */
PyObject *field_logging(FieldObject *self, PyObject *log)
{
    FieldObject *view = new_view(self);
    if (view)
        Py_XSETREF(view->log, Py_NewRef(log));
    return (PyObject *)view;
}

/* A view in which the collider falls through one-way platforms. */
PyObject *field_dropping(FieldObject *self)
{
    FieldObject *view = new_view(self);
    if (view)
        view->drop = true;
    return (PyObject *)view;
}

PyObject *field_repr_png(FieldObject *self)
{
    return PyObject_CallOneArg(registered.to_png, (PyObject *)self);
}
