/* The Sweep and Move types. values.c supplies their repr, comparison and hash.
 *
 * Those leave out the attributes that hold members of a world, so that a world and its copy give
 * equal results. Only a result that holds a member can be part of a reference cycle, so only such a
 * result is tracked by the garbage collector. The member's tp_clear breaks the cycle.
 */
#include "python/field/results.h"

#include <structmember.h>

#include "docstrings.h"
#include "python/common/arguments.h"
#include "python/common/values.h"
#include "python/field/field_type.h"

typedef struct {
    PyObject_HEAD
    pc_sweep core;
    PyObject *member; /* NULL for None */
} SweepObject;

typedef struct {
    PyObject_HEAD
    pc_move core;
    PyObject *touched;
    contacts met;
} MoveObject;

/* `member` may be None. */
static PyObject *make_sweep(pc_sweep sweep, PyObject *member)
{
    SweepObject *self = PyObject_GC_New(SweepObject, &Sweep_Type);
    if (!self)
        return NULL;
    self->core = sweep;
    self->member = member == Py_None ? NULL : Py_NewRef(member);
    if (self->member)
        PyObject_GC_Track(self);
    return (PyObject *)self;
}

PyObject *new_sweep(pc_sweep sweep, const pc_members *members)
{
    return make_sweep(sweep, member_in_slot(members, sweep.member));
}

static int sweep_traverse(SweepObject *self, visitproc visit, void *arg)
{
    Py_VISIT(self->member);
    return 0;
}

static void sweep_dealloc(SweepObject *self)
{
    if (self->member) {
        PyObject_GC_UnTrack(self);
        Py_DECREF(self->member);
    }
    PyObject_GC_Del(self);
}

/* _restore(position, hit, normal, steps, start_blocked[, member]): rebuilds a pickled Sweep. */
static PyObject *sweep_restore(PyObject *Py_UNUSED(none), FAST_ARGS)
{
    static const signature wanted = {
        "_restore", 5, 6, {"position", "hit", "normal", "steps", "start_blocked", "member"}};
    PyObject *found[6] = {0};
    pc_sweep sweep = {0};
    if (!unpack(&wanted, args, nargs, kwnames, found) ||
        !parse_point(found[0], "position", WHOLE, &sweep.position) ||
        !parse_flag(found[1], &sweep.hit) ||
        !parse_point(found[2], "normal", WHOLE, &sweep.normal) ||
        !parse_int64(found[3], "steps", &sweep.steps) ||
        !parse_flag(found[4], &sweep.start_blocked))
        return NULL;
    return make_sweep(sweep, found[5] ? found[5] : Py_None);
}

static PyObject *sweep_deepcopy(SweepObject *self, PyObject *memo)
{
    if (!self->member)
        return Py_NewRef(self);
    PyObject *member = deep_copy(self->member, memo, Py_TYPE(self->member));
    PyObject *copy = member ? make_sweep(self->core, member) : NULL;
    Py_XDECREF(member);
    return copy;
}

static PyObject *sweep_blocked_at(SweepObject *self, void *Py_UNUSED(closure))
{
    return new_point(pc_subtract(self->core.position, self->core.normal));
}

static int sweep_bool(SweepObject *self)
{
    return self->core.hit;
}

static PyGetSetDef sweep_attributes[] = {
    ATTRIBUTE(SweepObject, position, get_point, DOC_Sweep_position),
    ATTRIBUTE(SweepObject, hit, get_flag, DOC_Sweep_hit),
    ATTRIBUTE(SweepObject, normal, get_point, DOC_Sweep_normal),
    {"blocked_at", (getter)sweep_blocked_at, NULL, DOC_Sweep_blocked_at, NULL},
    ATTRIBUTE(SweepObject, steps, get_int64, DOC_Sweep_steps),
    ATTRIBUTE(SweepObject, start_blocked, get_flag, DOC_Sweep_start_blocked),
    {0},
};

static PyMemberDef sweep_members[] = {
    {"member", T_OBJECT, offsetof(SweepObject, member), READONLY, DOC_Sweep_member},
    {0},
};

static PyMethodDef sweep_methods[] = {
    FAST_METHOD_WITH("_restore", sweep_restore, METH_STATIC, NULL),
    METHOD("__deepcopy__", sweep_deepcopy, METH_O, NULL),
    {0},
};

static PyNumberMethods sweep_as_number = {.nb_bool = (inquiry)sweep_bool};

PyTypeObject Sweep_Type = {
    .ob_base = TYPE_HEAD,
    .tp_name = "pixcol.Sweep",
    .tp_doc = DOC_Sweep,
    .tp_basicsize = sizeof(SweepObject),
    .tp_flags = Py_TPFLAGS_DEFAULT | Py_TPFLAGS_HAVE_GC,
    .tp_dealloc = (destructor)sweep_dealloc,
    .tp_traverse = (traverseproc)sweep_traverse,
    .tp_repr = value_repr,
    .tp_hash = value_hash,
    .tp_richcompare = value_compare,
    .tp_as_number = &sweep_as_number,
    .tp_methods = sweep_methods,
    .tp_members = sweep_members,
    .tp_getset = sweep_attributes,
};

static bool has_members(const contacts *met)
{
    return met->hits || met->ground || met->entered || met->exited;
}

/* Steals the reference to `touched`. If that is NULL after an error, this returns NULL too. */
static PyObject *adopt_move(pc_move move, PyObject *touched, const contacts *met)
{
    MoveObject *self = touched ? PyObject_GC_New(MoveObject, &Move_Type) : NULL;
    if (!self) {
        Py_XDECREF(touched);
        return NULL;
    }
    self->core = move;
    self->touched = touched;
    self->met = (contacts){Py_XNewRef(met->hits), Py_XNewRef(met->ground), Py_XNewRef(met->entered),
                           Py_XNewRef(met->exited)};
    if (has_members(met))
        PyObject_GC_Track(self);
    return (PyObject *)self;
}

PyObject *new_move(pc_move move, const LevelObject *level, const contacts *met)
{
    return adopt_move(move, sensor_set(level, move.touched), met);
}

static int move_traverse(MoveObject *self, visitproc visit, void *arg)
{
    Py_VISIT(self->met.hits);
    Py_VISIT(self->met.ground);
    Py_VISIT(self->met.entered);
    Py_VISIT(self->met.exited);
    return 0;
}

static void move_dealloc(MoveObject *self)
{
    if (has_members(&self->met)) {
        PyObject_GC_UnTrack(self);
        clear_contacts(&self->met);
    }
    Py_DECREF(self->touched);
    PyObject_GC_Del(self);
}

/* _restore(position, seven flags, touched[, hits, ground, entered, exited]): rebuilds a pickled
 * Move. The flags are in the order of move_attributes. */
static PyObject *move_restore(PyObject *Py_UNUSED(none), FAST_ARGS)
{
    static const signature wanted = {"_restore",
                                     9,
                                     13,
                                     {"position", "start_blocked", "blocked_x", "blocked_y",
                                      "on_ground", "on_ceiling", "on_wall_left", "on_wall_right",
                                      "touched", "hits", "ground", "entered", "exited"}};
    PyObject *found[13] = {0};
    pc_point position;
    bool f[7];
    bool valid = unpack(&wanted, args, nargs, kwnames, found) &&
                 parse_point(found[0], "position", WHOLE, &position);
    for (int i = 0; i < 7; i++)
        valid = valid && parse_flag(found[1 + i], &f[i]);
    const contacts met = {found[9], found[10], found[11], found[12]};
    if (!valid || (met.hits && !check_type(met.hits, "hits", &PyTuple_Type)) ||
        (met.entered && !check_type(met.entered, "entered", &PyTuple_Type)) ||
        (met.exited && !check_type(met.exited, "exited", &PyTuple_Type)))
        return NULL;
    return adopt_move((pc_move){position, f[0], f[1], f[2], f[3], f[4], f[5], f[6], 0},
                      PyFrozenSet_New(found[8]), &met);
}

/* Sets `copy` to a deep copy of `original`, unless that is NULL. */
static bool copy_if_present(PyObject **copy, PyObject *original, PyObject *memo)
{
    return !original || (*copy = deep_copy(original, memo, Py_TYPE(original)));
}

static PyObject *move_deepcopy(MoveObject *self, PyObject *memo)
{
    if (!has_members(&self->met))
        return Py_NewRef(self);
    contacts met = {0};
    const bool copied = copy_if_present(&met.hits, self->met.hits, memo) &&
                        copy_if_present(&met.ground, self->met.ground, memo) &&
                        copy_if_present(&met.entered, self->met.entered, memo) &&
                        copy_if_present(&met.exited, self->met.exited, memo);
    PyObject *copy = copied ? adopt_move(self->core, Py_NewRef(self->touched), &met) : NULL;
    clear_contacts(&met);
    return copy;
}

static PyObject *move_touched(MoveObject *self, void *Py_UNUSED(closure))
{
    return Py_NewRef(self->touched);
}

static PyGetSetDef move_attributes[] = {
    ATTRIBUTE(MoveObject, position, get_point, DOC_Move_position),
    ATTRIBUTE(MoveObject, start_blocked, get_flag, DOC_Move_start_blocked),
    ATTRIBUTE(MoveObject, blocked_x, get_flag, DOC_Move_blocked_x),
    ATTRIBUTE(MoveObject, blocked_y, get_flag, DOC_Move_blocked_y),
    ATTRIBUTE(MoveObject, on_ground, get_flag, DOC_Move_on_ground),
    ATTRIBUTE(MoveObject, on_ceiling, get_flag, DOC_Move_on_ceiling),
    ATTRIBUTE(MoveObject, on_wall_left, get_flag, DOC_Move_on_wall_left),
    ATTRIBUTE(MoveObject, on_wall_right, get_flag, DOC_Move_on_wall_right),
    {"touched", (getter)move_touched, NULL, DOC_Move_touched, NULL},
    {"hits", get_members_tuple, NULL, DOC_Move_hits, (void *)offsetof(MoveObject, met.hits)},
    {"entered", get_members_tuple, NULL, DOC_Move_entered,
     (void *)offsetof(MoveObject, met.entered)},
    {"exited", get_members_tuple, NULL, DOC_Move_exited, (void *)offsetof(MoveObject, met.exited)},
    {0},
};

static PyMemberDef move_members[] = {
    {"ground", T_OBJECT, offsetof(MoveObject, met.ground), READONLY, DOC_Move_ground},
    {0},
};

static PyMethodDef move_methods[] = {
    FAST_METHOD_WITH("_restore", move_restore, METH_STATIC, NULL),
    METHOD("__deepcopy__", move_deepcopy, METH_O, NULL),
    {0},
};

PyTypeObject Move_Type = {
    .ob_base = TYPE_HEAD,
    .tp_name = "pixcol.Move",
    .tp_doc = DOC_Move,
    .tp_basicsize = sizeof(MoveObject),
    .tp_dealloc = (destructor)move_dealloc,
    .tp_flags = Py_TPFLAGS_DEFAULT | Py_TPFLAGS_HAVE_GC,
    .tp_traverse = (traverseproc)move_traverse,
    .tp_repr = value_repr,
    .tp_hash = value_hash,
    .tp_richcompare = value_compare,
    .tp_methods = move_methods,
    .tp_members = move_members,
    .tp_getset = move_attributes,
};

static PyObject *new_vector(pc_vector vector)
{
    PyObject *x = PyFloat_FromDouble(vector.x), *y = PyFloat_FromDouble(vector.y);
    PyObject *pair = x && y ? PyTuple_Pack(2, x, y) : NULL;
    Py_XDECREF(x);
    Py_XDECREF(y);
    return pair;
}

/* Bounce is a frozen dataclass, whose __init__ would take longer than the bounce. So its attributes
 * are set directly. One that is left out takes its default from the class. */
PyObject *new_bounce(const pc_bounce *bounce, pc_move move, const LevelObject *level,
                     const contacts *met)
{
    enum { COUNT = 6, REQUIRED = 3 };
    static const char *const texts[COUNT] = {"velocity", "normal",  "touched",
                                             "hits",     "entered", "exited"};
    static PyObject *names[COUNT];
    PyObject *values[COUNT] = {new_vector(bounce->velocity),
                               bounce->hit ? new_vector(bounce->normal) : Py_NewRef(Py_None),
                               sensor_set(level, move.touched),
                               met->hits,
                               met->entered,
                               met->exited};
    PyObject *empty = PyTuple_New(0);
    PyObject *self = values[0] && values[1] && values[2] && empty
                         ? PyBaseObject_Type.tp_new(registered.bounce_class, empty, NULL)
                         : NULL;
    for (int i = 0; self && i < COUNT; i++)
        if (values[i] && (!(names[i] || (names[i] = PyUnicode_InternFromString(texts[i]))) ||
                          PyObject_GenericSetAttr(self, names[i], values[i]) < 0))
            Py_CLEAR(self);
    for (int i = 0; i < REQUIRED; i++)
        Py_XDECREF(values[i]);
    Py_XDECREF(empty);
    return self;
}
