/* Field's method table, and its methods that answer one query. See also field_batch.c. */
#include "python/field/field_type.h"

#include <math.h>

#include "core/query/nearby.h"
#include "docstrings.h"
#include "python/common/arguments.h"
#include "python/field/results.h"
#include "python/rule/rules_type.h"
#include "python/rule/stand_ins.h"
#include "python/world/body_type.h"
#include "python/world/motion.h"

/* Runs `statement` with the field pinned. The statement reads the field as `core`. */
#define WITH_FIELD(field, statement)     \
    do {                                 \
        field_use use;                   \
        begin_use(&use, field, 0);       \
        const pc_field *core = use.core; \
        statement;                       \
        end_use(&use);                   \
    } while (0)

/* Unpacks the arguments of a method that accepts a stand-in, or returns from that method.
 * If the position holds a stand-in, it returns that object's answer. */
#define UNPACK_OR_FORWARD(wanted, found)                                                        \
    do {                                                                                        \
        if (!unpack(&wanted, args, nargs, kwnames, found))                                      \
            return NULL;                                                                        \
        if (stand_in_within(found[0]))                                                          \
            return forward_field_call((PyObject *)self, wanted.function, found[0], args, nargs, \
                                      kwnames);                                                 \
    } while (0)

/* Parses a position and an optional distance in pixels. `distance` comes in holding its default. */
static bool parse_position_and_distance(const signature *wanted, FAST_ARGS, int32_t minimum,
                                        int32_t maximum, pc_point *position, int32_t *distance)
{
    PyObject *found[2] = {0};
    return unpack(wanted, args, nargs, kwnames, found) &&
           parse_point(found[0], "position", POSITION, position) &&
           (!found[1] || parse_integer(found[1], wanted->names[1], minimum, maximum, distance));
}

static PyObject *field_blocked(FieldObject *self, FAST_ARGS)
{
    static const signature wanted = {"blocked", 1, 1, {"position"}};
    PyObject *found[1] = {0};
    pc_point position;
    bool blocked;
    UNPACK_OR_FORWARD(wanted, found);
    if (!parse_point(found[0], "position", POSITION, &position))
        return NULL;
    if (!self->base) /* This runs no Python code, so it needs no pin. */
        return PyBool_FromLong(pc_field_blocked(field_core(self), position));
    WITH_FIELD(self, blocked = pc_field_blocked(core, position));
    return PyBool_FromLong(blocked);
}

static PyObject *field_contact(FieldObject *self, FAST_ARGS)
{
    static const signature wanted = {"contact", 1, 1, {"position"}};
    PyObject *found[1] = {0};
    pc_point position, contact;
    bool blocked, done;
    if (!unpack(&wanted, args, nargs, kwnames, found) ||
        !parse_point(found[0], "position", POSITION, &position))
        return NULL;
    WITH_FIELD(self, blocked = pc_field_blocked(core, position);
               done = !blocked || pc_field_contact(core, position, &contact));
    if (!done)
        return PyErr_NoMemory();
    if (!blocked)
        Py_RETURN_NONE;
    return check_result(contact, "the contact") ? new_point(contact) : NULL;
}

static PyObject *field_touching(FieldObject *self, FAST_ARGS)
{
    static const signature wanted = {"touching", 1, 1, {"position"}};
    PyObject *found[1] = {0};
    pc_point position;
    UNPACK_OR_FORWARD(wanted, found);
    if (!parse_point(found[0], "position", POSITION, &position))
        return NULL;
    return sensor_set(self->level, pc_field_touching(field_core(self), position));
}

static PyObject *field_can_step(FieldObject *self, FAST_ARGS)
{
    static const signature wanted = {"can_step", 2, 2, {"position", "direction"}};
    PyObject *found[2] = {0};
    pc_point position, direction;
    bool allowed;
    UNPACK_OR_FORWARD(wanted, found);
    if (!parse_point(found[0], "position", POSITION, &position) ||
        !parse_direction(found[1], &direction))
        return NULL;
    if (!self->base)
        return PyBool_FromLong(pc_field_can_step(field_core(self), position, direction));
    WITH_FIELD(self, allowed = pc_field_can_step(core, position, direction));
    return PyBool_FromLong(allowed);
}

static PyObject *field_nearest_free(FieldObject *self, FAST_ARGS)
{
    static const signature wanted = {"nearest_free", 1, 1, {"position", "within"}};
    pc_point position, found;
    int32_t within = 32;
    pc_outcome outcome;
    if (!parse_position_and_distance(&wanted, args, nargs, kwnames, 0, PC_MAX_WITHIN, &position,
                                     &within))
        return NULL;
    WITH_FIELD(self, SEARCH_WITHIN(within, radius, outcome,
                                   pc_nearest_free(core, position, radius, NULL, &found)));
    if (outcome != PC_FOUND)
        return outcome == PC_CANCELLED ? NULL : Py_NewRef(Py_None);
    return check_result(found, "the nearest free position") ? new_point(found) : NULL;
}

static PyObject *field_surface_normal(FieldObject *self, FAST_ARGS)
{
    static const signature wanted = {"surface_normal", 1, 1, {"position", "radius"}};
    pc_point position;
    int32_t radius = 4;
    pc_direction normal;
    if (!parse_position_and_distance(&wanted, args, nargs, kwnames, 1, PC_MAX_RADIUS, &position,
                                     &radius))
        return NULL;
    WITH_FIELD(self, normal = pc_surface_normal(core, position, radius));
    if (!normal.x && !normal.y)
        Py_RETURN_NONE;
    /* The sum is an exact integer, and IEEE 754 specifies how square roots and divisions round, so
     * every platform gives the same bits. */
    double length = sqrt((double)(normal.x * normal.x + normal.y * normal.y));
    return Py_BuildValue("(dd)", (double)normal.x / length, (double)normal.y / length);
}

static PyObject *field_sweep(FieldObject *self, FAST_ARGS)
{
    static const signature wanted = {"sweep", 2, 2, {"start", "end"}};
    PyObject *found[2] = {0};
    pc_point start, end;
    PyObject *result;
    UNPACK_OR_FORWARD(wanted, found);
    if (!parse_point(found[0], "start", POSITION, &start) ||
        !parse_point(found[1], "end", POSITION, &end))
        return NULL;
    WITH_FIELD(self, result = new_sweep(pc_field_sweep(core, start, end), core->members));
    return result;
}

static PyObject *field_move(FieldObject *self, FAST_ARGS)
{
    static const signature wanted = {"move", 2, 2, {"position", "delta", "rule", "drop"}};
    PyObject *found[4] = {0};
    pc_point position, delta;
    UNPACK_OR_FORWARD(wanted, found);
    if (!parse_point(found[0], "position", POSITION, &position) ||
        !parse_point(found[1], "delta", DELTA, &delta))
        return NULL;
    return move_collider(self, position, delta, found[2], found[3]);
}

/* _in_world(world, body, ignores=None): a view that also collides with a world's members. If `body`
 * is not None, it sees them as that body does, for as long as the body is in the world. */
static PyObject *field_in_world(FieldObject *self, FAST_ARGS)
{
    static const signature wanted = {"_in_world", 2, 3, {"world", "body", "ignores"}};
    PyObject *found[3] = {0};
    if (!unpack(&wanted, args, nargs, kwnames, found) ||
        !check_type(found[0], "world", &WorldBase_Type) ||
        (found[1] != Py_None && !check_type(found[1], "body", &BodyBase_Type)))
        return NULL;
    PyObject *world = found[0], *body = found[1];
    FieldObject *view = new_view(self);
    if (view) {
        Py_XSETREF(view->world, (WorldObject *)Py_NewRef(world));
        Py_XSETREF(view->viewer, body == Py_None ? NULL : (MemberObject *)Py_NewRef(body));
        clear_choice(&view->ignored);
        PyObject *ignores = found[2] == Py_None ? NULL : found[2];
        if (!parse_choice(&view->ignored, view->world, ignores, "ignores", true))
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
            const unsigned category = pc_category(member) & categories;
            const bool is_own_hitbox = member->leader && member->leader == core->viewer.self;
            if (done && pc_field_meets(core, slot) &&
                ((category == PC_AREAS && !is_own_hitbox) ||
                 (category & PC_BLOCKERS && !pc_field_passes_through(core, slot))))
                done = add_member(&list, member->owner);
        }
    end_use(&use);
    return finish_tuple(&list, done);
}

static PyObject *field_blockers(FieldObject *self, PyObject *Py_UNUSED(none))
{
    return members_met(self, PC_BLOCKERS);
}

static PyObject *field_areas(FieldObject *self, PyObject *Py_UNUSED(none))
{
    return members_met(self, PC_AREAS);
}

/* _logging(log): a view that appends (position, direction, allowed) to `log` for each step test. */
static PyObject *field_logging(FieldObject *self, PyObject *log)
{
    if (!check_type(log, "log", &PyList_Type))
        return NULL;
    FieldObject *view = new_view(self);
    if (view)
        Py_XSETREF(view->log, Py_NewRef(log));
    return (PyObject *)view;
}

/* _dropping(): a view in which the collider falls through one-way platforms. */
static PyObject *field_dropping(FieldObject *self, PyObject *Py_UNUSED(none))
{
    FieldObject *view = new_view(self);
    if (view)
        view->drop = true;
    return (PyObject *)view;
}

static PyObject *field_repr_png(PyObject *self, PyObject *Py_UNUSED(none))
{
    return PyObject_CallOneArg(registered.to_png, self);
}

PyMethodDef field_methods[] = {
    FAST_METHOD("blocked", field_blocked, "blocked($self, /, position)\n--\n\n" DOC_Field_blocked),
    FAST_METHOD("can_step", field_can_step,
                "can_step($self, /, position, direction)\n--\n\n" DOC_Field_can_step),
    FAST_METHOD("contact", field_contact, "contact($self, /, position)\n--\n\n" DOC_Field_contact),
    FAST_METHOD("touching", field_touching,
                "touching($self, /, position)\n--\n\n" DOC_Field_touching),
    FAST_METHOD("nearest_free", field_nearest_free,
                "nearest_free($self, /, position, *, within=32)\n--\n\n" DOC_Field_nearest_free),
    FAST_METHOD("surface_normal", field_surface_normal,
                "surface_normal($self, /, position, *, radius=4)\n--\n\n" DOC_Field_surface_normal),
    FAST_METHOD("sweep", field_sweep, "sweep($self, /, start, end)\n--\n\n" DOC_Field_sweep),
    FAST_METHOD("move", field_move,
                "move($self, /, position, delta, *, rule=..., drop=False)\n--\n\n" DOC_Field_move),
    FAST_METHOD(
        "blocked_many", field_blocked_many,
        "blocked_many($self, /, positions, *, threads=None)\n--\n\n" DOC_Field_blocked_many),
    FAST_METHOD("sweep_many", field_sweep_many,
                "sweep_many($self, /, starts, ends, *, threads=None)\n--\n\n" DOC_Field_sweep_many),
    FAST_METHOD("move_many", field_move_many,
                "move_many($self, /, positions, deltas, *, rule=..., drop=False, "
                "threads=None)\n--\n\n" DOC_Field_move_many),
    FAST_METHOD("to_mask", field_to_mask,
                "to_mask($self, /, *, region=None)\n--\n\n" DOC_Field_to_mask),
    FAST_METHOD(
        "path", field_path,
        "path($self, /, start, goal, *, nearest=False, region=None)\n--\n\n" DOC_Field_path),
    FAST_METHOD("flow", field_flow,
                "flow($self, /, goal, *, within=None, region=None)\n--\n\n" DOC_Field_flow),
    FAST_METHOD("_move_many_checked", field_move_many_checked, NULL),
    FAST_METHOD("_in_world", field_in_world, NULL),
    METHOD("_blockers", field_blockers, METH_NOARGS, NULL),
    METHOD("_areas", field_areas, METH_NOARGS, NULL),
    METHOD("_logging", field_logging, METH_O, NULL),
    METHOD("_dropping", field_dropping, METH_NOARGS, NULL),
    METHOD("_repr_png_", field_repr_png, METH_NOARGS, NULL),
    METHOD("__deepcopy__", field_deepcopy, METH_O, NULL),
    {0},
};
