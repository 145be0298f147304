#include "field_type.h"

#include <structmember.h>

#include "arguments.h"
#include "results.h"
#include "rules_type.h"

PyObject *field_of(LevelObject *level, MaskObject *collider)
{
    /* Allocated first: that can run the garbage collector, and so any Python code. */
    FieldObject *field = PyObject_GC_New(FieldObject, &Field_Type);
    if (!field)
        return NULL;
    live_field *live = find_field(level, collider);
    if (!live || live->object) {
        PyObject_GC_Del(field);
        return live ? Py_NewRef(live->object) : NULL;
    }
    field->level = (LevelObject *)Py_NewRef(level);
    field->collider = (MaskObject *)Py_NewRef(collider);
    field->live = live;
    PyObject_GC_Track(field);
    return live->object = (PyObject *)field;
}

static int field_traverse(FieldObject *self, visitproc visit, void *arg)
{
    Py_VISIT(self->level);
    Py_VISIT(self->collider);
    return 0;
}

static void field_dealloc(FieldObject *self)
{
    PyObject_GC_UnTrack(self);
    self->live->object = NULL;
    trim_cache(self->level);
    Py_DECREF(self->level);
    Py_DECREF(self->collider);
    Py_TYPE(self)->tp_free(self);
}

static PyObject *field_repr(FieldObject *self)
{
    return PyUnicode_FromFormat("<Field of %R in %R>", self->collider, self->level);
}

static bool parse_position(const char *function, FAST_ARGS, pc_point *position)
{
    const signature wanted = {function, 1, 1, {"position"}};
    PyObject *found[1] = {0};
    return unpack(&wanted, args, nargs, kwnames, found) &&
           parse_point(found[0], "position", POSITION, position);
}

static PyObject *field_blocked(FieldObject *self, FAST_ARGS)
{
    pc_point position;
    if (!parse_position("blocked", args, nargs, kwnames, &position))
        return NULL;
    return PyBool_FromLong(pc_field_blocked(field_core(self), position));
}

static PyObject *field_contact(FieldObject *self, FAST_ARGS)
{
    pc_point position, contact;
    if (!parse_position("contact", args, nargs, kwnames, &position))
        return NULL;
    if (!pc_field_blocked(field_core(self), position))
        Py_RETURN_NONE;
    if (!pc_field_contact(field_core(self), position, &contact))
        return PyErr_NoMemory();
    return check_result(contact, "the contact") ? new_point(contact) : NULL;
}

static PyObject *field_can_step(FieldObject *self, FAST_ARGS)
{
    static const signature wanted = {"can_step", 2, 2, {"position", "direction"}};
    PyObject *found[2] = {0};
    pc_point position, direction;
    if (!unpack(&wanted, args, nargs, kwnames, found) ||
        !parse_point(found[0], "position", POSITION, &position) ||
        !parse_direction(found[1], &direction))
        return NULL;
    return PyBool_FromLong(pc_field_can_step(field_core(self), position, direction));
}

static PyObject *field_sweep(FieldObject *self, FAST_ARGS)
{
    static const signature wanted = {"sweep", 2, 2, {"start", "end"}};
    PyObject *found[2] = {0};
    pc_point start, end;
    if (!unpack(&wanted, args, nargs, kwnames, found) ||
        !parse_point(found[0], "start", POSITION, &start) ||
        !parse_point(found[1], "end", POSITION, &end))
        return NULL;
    return new_sweep(pc_field_sweep(field_core(self), start, end));
}

static PyObject *field_move(FieldObject *self, FAST_ARGS)
{
    static const signature wanted = {"move", 2, 2, {"position", "delta", "rule"}};
    PyObject *found[3] = {0};
    pc_point position, delta;
    bound_rule rule;
    if (!unpack(&wanted, args, nargs, kwnames, found) ||
        !parse_point(found[0], "position", POSITION, &position) ||
        !parse_point(found[1], "delta", DELTA, &delta) || !bind_rule(&rule, found[2], self))
        return NULL;
    pc_move move;
    pin held = pin_field(self);
    bool done = pc_field_move(&held.field->core, position, delta, rule.core, &move);
    unpin(held);
    return done && check_result(move.position, "the position after the move") ? new_move(move)
                                                                              : NULL;
}

static PyMethodDef field_methods[] = {
    FAST_METHOD("blocked", field_blocked,
                "blocked($self, /, position)\n--\n\n"
                "Whether the collider overlaps something solid at `position`."),
    FAST_METHOD("can_step", field_can_step,
                "can_step($self, /, position, direction)\n--\n\n"
                "Whether the collider may take the unit step `direction` from `position`."),
    FAST_METHOD("contact", field_contact,
                "contact($self, /, position)\n--\n\n"
                "The topmost, then leftmost solid pixel overlapped at `position`, or None."),
    FAST_METHOD("sweep", field_sweep,
                "sweep($self, /, start, end)\n--\n\n"
                "Follow line(start, end) up to the first step that cannot be taken."),
    FAST_METHOD("move", field_move,
                "move($self, /, position, delta, *, rule=...)\n--\n\n"
                "Hand each unit step of `delta` to `rule`, by default Rules(), and so slide."),
    FAST_METHOD("blocked_many", field_blocked_many,
                "blocked_many($self, /, positions, *, threads=None)\n--\n\n"
                "`blocked` for each row of an (N, 2) array, as a bool array."),
    FAST_METHOD("sweep_many", field_sweep_many,
                "sweep_many($self, /, starts, ends, *, threads=None)\n--\n\n"
                "`sweep` for each row of two (N, 2) arrays. A single point serves every row."),
    FAST_METHOD("move_many", field_move_many,
                "move_many($self, /, positions, deltas, *, rule=..., threads=None)\n--\n\n"
                "`move` for each row of two (N, 2) arrays. A single point serves every row."),
    REDUCE_METHOD,
    {0},
};

static PyMemberDef field_members[] = {
    {"level", T_OBJECT_EX, offsetof(FieldObject, level), READONLY, "The Level that it follows."},
    {"collider", T_OBJECT_EX, offsetof(FieldObject, collider), READONLY, "The collider's Mask."},
    {0},
};

PyTypeObject Field_Type = {
    .ob_base = TYPE_HEAD,
    .tp_name = "pixcol.Field",
    .tp_doc =
        "Where one collider fits in one level: their Minkowski difference, kept up to date.\n\n"
        "Get one from Level.field(collider).",
    .tp_basicsize = sizeof(FieldObject),
    .tp_flags = Py_TPFLAGS_DEFAULT | Py_TPFLAGS_HAVE_GC,
    .tp_dealloc = (destructor)field_dealloc,
    .tp_traverse = (traverseproc)field_traverse,
    .tp_repr = (reprfunc)field_repr,
    .tp_methods = field_methods,
    .tp_members = field_members,
};
