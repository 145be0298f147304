/* The Sweep and Move types. values.c supplies their repr, comparison and hash.
 *
 * Those leave out the attributes that hold members of a world, so that a world and its copy give
 * equal results. Only a result that holds a member can be part of a reference cycle, so only such a
 * result is tracked by the garbage collector. The member's tp_clear breaks the cycle.
 */
#include "python/field/results.h"

#include <structmember.h>

#include "python/common/arguments.h"
#include "python/common/values.h"
#include "python/field/field_type.h"

typedef struct SweepObject {
    PyObject_HEAD
    pc_sweep core;
    PyObject *member; /* NULL for None */
} SweepObject;

typedef struct MoveObject {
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

void sweep_dealloc(SweepObject *self)
{
    if (self->member) {
        PyObject_GC_UnTrack(self);
        Py_DECREF(self->member);
    }
    PyObject_GC_Del(self);
}

PyObject *sweep_restore(pc_point position, bool hit, pc_point normal, PyObject *steps,
                        bool start_blocked, PyObject *member)
{
    pc_sweep sweep = {
        .position = position, .hit = hit, .normal = normal, .start_blocked = start_blocked};
    return parse_int64(steps, "steps", &sweep.steps) ? make_sweep(sweep, member) : NULL;
}

PyObject *sweep_deepcopy(SweepObject *self, PyObject *memo)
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

static PyNumberMethods sweep_as_number = {.nb_bool = (inquiry)sweep_bool};

PyTypeObject Sweep_Type = {
    SLOTS_OF_Sweep,
    .tp_name = "pixcol.Sweep",
    .tp_flags = Py_TPFLAGS_DEFAULT | Py_TPFLAGS_HAVE_GC,
    .tp_traverse = (traverseproc)sweep_traverse,
    .tp_repr = value_repr,
    .tp_hash = value_hash,
    .tp_richcompare = value_compare,
    .tp_as_number = &sweep_as_number,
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

void move_dealloc(MoveObject *self)
{
    if (has_members(&self->met)) {
        PyObject_GC_UnTrack(self);
        clear_contacts(&self->met);
    }
    Py_DECREF(self->touched);
    PyObject_GC_Del(self);
}

PyObject *move_restore(pc_point position, bool start_blocked, bool blocked_x, bool blocked_y,
                       bool on_ground, bool on_ceiling, bool on_wall_left, bool on_wall_right,
                       PyObject *touched, PyObject *hits, PyObject *ground, PyObject *entered,
                       PyObject *exited)
{
    const pc_move move = {position,   start_blocked, blocked_x,     blocked_y, on_ground,
                          on_ceiling, on_wall_left,  on_wall_right, 0};
    return adopt_move(move, PyFrozenSet_New(touched),
                      &(contacts){hits, ground == Py_None ? NULL : ground, entered, exited});
}

/* Sets `copy` to a deep copy of `original`, unless that is NULL. */
static bool copy_if_present(PyObject **copy, PyObject *original, PyObject *memo)
{
    return !original || (*copy = deep_copy(original, memo, Py_TYPE(original)));
}

PyObject *move_deepcopy(MoveObject *self, PyObject *memo)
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

PyTypeObject Move_Type = {
    SLOTS_OF_Move,
    .tp_name = "pixcol.Move",
    .tp_flags = Py_TPFLAGS_DEFAULT | Py_TPFLAGS_HAVE_GC,
    .tp_traverse = (traverseproc)move_traverse,
    .tp_repr = value_repr,
    .tp_hash = value_hash,
    .tp_richcompare = value_compare,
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
