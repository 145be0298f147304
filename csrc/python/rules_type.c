#include "rules_type.h"

#include "../core/rules.h"
#include "arguments.h"
#include "values.h"

typedef struct {
    PyObject_HEAD
    pc_rules core;
} RulesObject;

static const pc_rules default_rules = {.step_up = 1, .step_down = 1};

static bool check_answer(const bound_rule *rule, const pc_field *field, PyObject *answer,
                         pc_point *position)
{
    char name[64] = "the rule's answer";
    if (rule->row >= 0)
        PyOS_snprintf(name, sizeof name, "the rule's answer in row %zd", rule->row);
    if (!parse_point(answer, name, WHOLE, position))
        return false;
    if (!pc_field_blocked(field, *position))
        return true;
    PyErr_Format(PyExc_ValueError,
                 "%s must be a free position, but (%d, %d) is blocked; "
                 "to refuse a step, return the position that was given",
                 name, (int)position->x, (int)position->y);
    return false;
}

static bool call_python(const void *context, const pc_field *field, pc_point *position,
                        pc_point direction, pc_point delta)
{
    const bound_rule *rule = context;
    PyObject *args[] = {(PyObject *)rule->field, new_point(*position), new_point(direction),
                        new_point(delta)};
    PyObject *answer =
        args[1] && args[2] && args[3] ? PyObject_Vectorcall(rule->callable, args, 4, NULL) : NULL;
    for (int i = 1; i < 4; i++)
        Py_XDECREF(args[i]);
    bool good = answer && check_answer(rule, field, answer, position);
    Py_XDECREF(answer);
    return good;
}

bool bind_rule(bound_rule *rule, PyObject *argument, FieldObject *field)
{
    *rule = (bound_rule){.field = field, .row = -1};
    if (!argument || Py_IS_TYPE(argument, &Rules_Type)) {
        rule->core = pc_rule_from(argument ? &((RulesObject *)argument)->core : &default_rules);
        return true;
    }
    if (!PyCallable_Check(argument) || argument == (PyObject *)&Rules_Type) {
        PyErr_Format(PyExc_TypeError,
                     "rule must be Rules(...) or a callable (field, position, direction, delta), "
                     "not %.80R",
                     argument);
        return false;
    }
    rule->core = (pc_rule){call_python, rule};
    rule->callable = argument;
    return true;
}

static PyObject *rules_new(PyTypeObject *type, PyObject *args, PyObject *kwargs)
{
    static char *names[] = {"step_up", "step_down", NULL};
    PyObject *up = NULL, *down = Py_None;
    pc_rules core = default_rules;
    if (!PyArg_ParseTupleAndKeywords(args, kwargs, "|$OO:Rules", names, &up, &down) ||
        (up && !parse_integer(up, "step_up", 0, PC_MAX_STEP, &core.step_up)))
        return NULL;
    core.step_down = core.step_up;
    if (down != Py_None && !parse_integer(down, "step_down", 0, PC_MAX_STEP, &core.step_down))
        return NULL;
    RulesObject *self = PyObject_New(RulesObject, type);
    if (self)
        self->core = core;
    return (PyObject *)self;
}

static PyObject *rules_call(RulesObject *self, PyObject *args, PyObject *kwargs)
{
    static char *names[] = {"field", "position", "direction", "delta", NULL};
    PyObject *field, *objects[3];
    pc_point position, direction, delta;
    if (!PyArg_ParseTupleAndKeywords(args, kwargs, "OOOO:Rules.__call__", names, &field, objects,
                                     objects + 1, objects + 2))
        return NULL;
    if (!Py_IS_TYPE(field, &Field_Type))
        return PyErr_Format(PyExc_TypeError, "field must be a Field, not %.80s",
                            Py_TYPE(field)->tp_name);
    if (!parse_point(objects[0], "position", POSITION, &position) ||
        !parse_direction(objects[1], &direction) ||
        !parse_point(objects[2], "delta", DELTA, &delta))
        return NULL;
    pc_rule rule = pc_rule_from(&self->core);
    rule.step(rule.context, field_core((FieldObject *)field), &position, direction, delta);
    return check_result(position, "the position after the step") ? new_point(position) : NULL;
}

static PyGetSetDef rules_attributes[] = {
    ATTRIBUTE(RulesObject, step_up, get_int32, "The highest ledge that it walks up."),
    ATTRIBUTE(RulesObject, step_down, get_int32, "The deepest drop that it follows."),
    {0},
};

static PyMethodDef rules_methods[] = {REDUCE_METHOD, {0}};

PyTypeObject Rules_Type = {
    .ob_base = TYPE_HEAD,
    .tp_name = "pixcol.Rules",
    .tp_doc =
        "Rules(*, step_up=1, step_down=None)\n--\n\n"
        "The built-in rule: slide along walls, climb ledges and follow the ground down.\n\n"
        "`step_down` defaults to `step_up`. Rules(step_up=0) is plain sliding. A rule of your\n"
        "own can call it: rules(field, position, direction, delta) is the next position.",
    .tp_basicsize = sizeof(RulesObject),
    .tp_flags = Py_TPFLAGS_DEFAULT,
    .tp_new = rules_new,
    .tp_call = (ternaryfunc)rules_call,
    .tp_repr = value_repr,
    .tp_hash = value_hash,
    .tp_richcompare = value_compare,
    .tp_methods = rules_methods,
    .tp_getset = rules_attributes,
};
