/* The Rules type, and calls from the core's move loop to rules written in Python. */
#include "python/rule/rules_type.h"

#include "core/motion/rules.h"
#include "python/common/arguments.h"
#include "python/common/free_threading.h"
#include "python/common/values.h"
#include "python/rule/stand_ins.h"

typedef struct RulesObject {
    PyObject_HEAD
    pc_rules core;
} RulesObject;

static const pc_rules default_rules = {.step_up = 1, .step_down = 1};

void release_field(bound_rule *rule)
{
    end_use(&rule->use);
}

/* Pins the field as it is now. */
static bool pin_field(bound_rule *rule)
{
    WorldObject *world = rule->field->world;
    const bool ready = !world || !(rule->flags & CHANGES_WORLD) || change_world(world);
    begin_use(&rule->use, rule->field, rule->flags);
    return ready;
}

bool refresh_field(bound_rule *rule)
{
    const pc_viewer before = rule->use.view.viewer;
    const bool ready = pin_field(rule);
    rule->use.view.viewer.passes = before.passes;
    rule->use.view.viewer.carrier = before.carrier;
    if (rule->update)
        rule->update->members = &rule->field->world->snapshot->core;
    return ready;
}

/* Returns the Field to pass to a Python rule: one that answers as the core's field does. */
static FieldObject *field_for_rule(const bound_rule *rule)
{
    const pc_viewer *viewer = &rule->use.view.viewer;
    if (viewer->passes == rule->field->passes)
        return (FieldObject *)Py_NewRef(rule->field);
    FieldObject *view = new_view(rule->field);
    if (view) {
        view->passes = viewer->passes;
        view->carrier = viewer->carrier;
    }
    return view;
}

/* The pc_rule.step of a Python rule. `context` is its bound_rule, and `field` is its `use.view`. */
static bool call_python_rule(const void *context, const pc_field *field, pc_point *position,
                             pc_point direction, pc_point delta)
{
    bound_rule *rule = (bound_rule *)context;
    char name[64] = "the rule's answer";
    if (rule->row >= 0)
        PyOS_snprintf(name, sizeof name, "the rule's answer in row %zd", rule->row);
    release_field(rule);
    PyObject *args[] = {(PyObject *)field_for_rule(rule), new_point(*position),
                        new_point(direction), new_point(delta)};
    PyObject *answer = args[0] && args[1] && args[2] && args[3]
                           ? PyObject_Vectorcall(rule->object, args, 4, NULL)
                           : NULL;
    for (int i = 0; i < 4; i++)
        Py_XDECREF(args[i]);
    const pc_point from = *position;
    const bool valid = answer && parse_point(answer, name, WHOLE, position);
    Py_XDECREF(answer);
    if (!refresh_field(rule) || !valid)
        return false;
    /* A rule that has drawn over the collider can still refuse the step. */
    if (rule->allow_blocked || pc_same(*position, from) || !pc_field_blocked(field, *position))
        return true;
    PyErr_Format(PyExc_ValueError,
                 "%s must be a free position, but (%d, %d) is blocked; "
                 "to refuse a step, return the position that was given",
                 name, (int)position->x, (int)position->y);
    return false;
}

bool check_rule(PyObject *rule)
{
    if (PyCallable_Check(rule) && rule != (PyObject *)&Rules_Type)
        return true;
    PyErr_Format(PyExc_TypeError,
                 "rule must be Rules(...) or a callable (field, position, direction, delta), "
                 "not %.80R",
                 rule);
    return false;
}

pc_rule built_in_rule(PyObject *rule)
{
    bool built_in = rule && Py_IS_TYPE(rule, &Rules_Type);
    return pc_rule_from(built_in ? &((RulesObject *)rule)->core : &default_rules);
}

bool bind_rule(bound_rule *rule, PyObject *argument, FieldObject *field, unsigned flags)
{
    const bool built_in = !argument || Py_IS_TYPE(argument, &Rules_Type);
    /* An explanation's log needs the calls that only Python makes. */
    const bool compiled = !built_in && !field->log && is_compiled_rule(argument);
    rule->in_python = !built_in && !compiled;
    rule->object = Py_XNewRef(argument);
    rule->field = (FieldObject *)Py_NewRef(field);
    if (flags & DROP_THROUGH && !built_in) {
        /* A Python rule makes its own queries, and those must fall through platforms too. */
        Py_SETREF(rule->field, new_view(field));
        if (rule->field)
            rule->field->drop = true;
    }
    if (!rule->field || (rule->in_python && !check_rule(argument)) ||
        (compiled && !prepare_tree(&rule->tree, argument, field->level))) {
        Py_XDECREF(rule->object);
        Py_XDECREF(rule->field);
        return false;
    }
    if (rule->in_python)
        rule->core = (pc_rule){.step = call_python_rule, .context = rule};
    else
        rule->core = compiled ? pc_rule_from_tree(&rule->tree) : built_in_rule(argument);
    rule->allow_blocked = false;
    rule->row = -1;
    rule->update = NULL;
    rule->flags = flags;
    if (!pin_field(rule)) {
        unbind_rule(rule);
        return false;
    }
    return true;
}

bool retry_in_python(bound_rule *rule)
{
    if (rule->core.context != &rule->tree)
        return false;
    rule->core = (pc_rule){.step = call_python_rule, .context = rule};
    rule->in_python = true;
    release_field(rule);
    return refresh_field(rule);
}

void unbind_rule(bound_rule *rule)
{
    end_use(&rule->use);
    Py_XDECREF(rule->object);
    Py_DECREF(rule->field);
}

static bool parse_option(PyObject *option, const char *name, int32_t *pixels)
{
    return !option || parse_integer(option, name, 0, PC_MAX_STEP, pixels);
}

PyObject *rules_new(PyTypeObject *type, PyObject *step_up, PyObject *step_down,
                    PyObject *corner_correction, PyObject *ceiling_slide, PyObject *diagonal_slide,
                    bool one_way_slopes)
{
    pc_rules core = default_rules;
    core.one_way_slopes = one_way_slopes;
    if (!parse_option(step_up, "step_up", &core.step_up) ||
        !parse_option(step_down == Py_None ? step_up : step_down, "step_down", &core.step_down) ||
        !parse_option(corner_correction, "corner_correction", &core.corner_correction) ||
        !parse_option(ceiling_slide, "ceiling_slide", &core.ceiling_slide) ||
        !parse_option(diagonal_slide, "diagonal_slide", &core.diagonal_slide))
        return NULL;
    RulesObject *self = PyObject_New(RulesObject, type);
    if (self)
        self->core = core;
    return (PyObject *)self;
}

void rules_dealloc(RulesObject *self)
{
    PyObject_Free(self);
}

static PyObject *take_step(PyObject *rule, PyObject *args, PyObject *kwargs)
{
    const bool built_in = Py_IS_TYPE(rule, &Rules_Type);
    const signature wanted = {
        built_in ? "Rules.__call__" : "rule", 4, 4, {"field", "position", "direction", "delta"}};
    PyObject *found[4] = {0};
    if (!unpack_tuple(&wanted, args, kwargs, found))
        return NULL;
    PyObject *stand_in = stand_in_field(found[0], found[1], found[3]);
    if (stand_in)
        Py_SETREF(stand_in, PyObject_CallMethod(stand_in, "_call_rule", "OOOO", rule, found[1],
                                                found[2], found[3]));
    if (stand_in || PyErr_Occurred())
        return stand_in;
    FieldObject *field = (FieldObject *)found[0];
    pc_point position, direction, delta;
    pc_rule_tree tree;
    if (!check_field(found[0]) || !parse_point(found[1], "position", POSITION, &position) ||
        !parse_direction(found[2], &direction) || !parse_point(found[3], "delta", DELTA, &delta) ||
        (!built_in && !prepare_tree(&tree, rule, field->level)))
        return NULL;
    tree.allow_blocked = true;
    if (built_in || !field->log) {
        const pc_rule core = built_in ? built_in_rule(rule) : pc_rule_from_tree(&tree);
        pc_point to = position;
        field_use use;
        begin_use(&use, field, 0);
        const bool done = core.step(core.context, use.core, &to, direction, delta);
        end_use(&use);
        if (done)
            return check_result(to, "the position after the step") ? new_point(to) : NULL;
    }
    /* Python follows the same tree when the step is being explained, or to word its error. */
    return PyObject_CallMethod(rule, "_call_in_python", "OONNN", field,
                               field->log ? field->log : Py_None, new_point(position),
                               new_point(direction), new_point(delta));
}

PyObject *call_rule(PyObject *rule, PyObject *args, PyObject *kwargs)
{
    PyObject *position;
    BEGIN_LOCK();
    position = take_step(rule, args, kwargs);
    END_LOCK();
    return position;
}

/* A pc_field.watch that lets a Python function answer. After an error, it refuses every step. */
static bool ask_python(void *can_step, pc_point position, pc_point direction, bool Py_UNUSED(real))
{
    if (PyErr_Occurred())
        return false;
    PyObject *answer =
        PyObject_CallFunction(can_step, "NN", new_point(position), new_point(direction));
    bool allowed = answer == Py_True;
    Py_XDECREF(answer);
    return allowed;
}

/* Takes one step from (0, 0), in a level that only `can_step` knows. */
PyObject *rules_step_asking(RulesObject *self, PyObject *can_step, pc_point direction,
                            pc_point delta, pc_point down)
{
    static const pc_level no_level;
    const pc_field field = {
        .level = &no_level, .down = down, .watch = ask_python, .watcher = can_step};
    pc_point position = {0, 0};
    pc_rule rule = pc_rule_from(&self->core);
    rule.step(rule.context, &field, &position, direction, delta);
    return PyErr_Occurred() ? NULL : new_point(position);
}

static PyGetSetDef rules_attributes[] = {
    ATTRIBUTE(RulesObject, step_up, get_int32, DOC_Rules_step_up),
    ATTRIBUTE(RulesObject, step_down, get_int32, DOC_Rules_step_down),
    ATTRIBUTE(RulesObject, corner_correction, get_int32, DOC_Rules_corner_correction),
    ATTRIBUTE(RulesObject, ceiling_slide, get_int32, DOC_Rules_ceiling_slide),
    ATTRIBUTE(RulesObject, diagonal_slide, get_int32, DOC_Rules_diagonal_slide),
    ATTRIBUTE(RulesObject, one_way_slopes, get_flag, DOC_Rules_one_way_slopes),
    {0},
};

PyTypeObject Rules_Type = {
    SLOTS_OF_Rules,
    .tp_name = "pixcol.Rules",
    .tp_flags = Py_TPFLAGS_DEFAULT,
    .tp_call = call_rule,
    .tp_repr = value_repr,
    .tp_hash = value_hash,
    .tp_richcompare = value_compare,
    .tp_getset = rules_attributes,
};
