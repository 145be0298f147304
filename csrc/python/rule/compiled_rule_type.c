/* CompiledRuleBase: builds the core's decision tree from the tracer's table, and calls it. */
#include "python/rule/compiled_rule_type.h"

#include "docstrings.h"
#include "python/common/arguments.h"
#include "python/rule/rules_type.h"
#include "python/rule/traced.h"

typedef struct {
    PyObject_HEAD
    pc_rule_tree tree; /* Its sensor_sets are those of the level whose names are `sensor_names`. */
    pc_rule_node *nodes;
    pc_term *terms;
    pc_short_tables *short_tables;
    PyObject *sets;         /* for each set of sensors: (its names, whether it means all others) */
    PyObject *sensor_names; /* NULL until the first use */
} CompiledRuleObject;

/* Reads node `index`. `operands` holds how many terms and how many sets of sensors there are. */
static bool parse_node(PyObject *row, pc_rule_node *nodes, Py_ssize_t index,
                       const Py_ssize_t operands[2])
{
    static const char *const names[PC_NODE_KINDS] = {"blocked",     "down",   "touches", "at least",
                                                     "free result", "result", "raises"};
    pc_rule_node *node = &nodes[index];
    const char *name;
    int kind, operand, yes, no;
    long long value;
    if (!PyArg_Parse(row, "(sO&iLii)", &name, parse_place, &node->place, &operand, &value, &yes,
                     &no) ||
        (kind = parse_kind(name, names, PC_NODE_KINDS)) < 0)
        return false;
    /* Children come first, so that every walk ends. */
    bool valid = kind >= PC_NODE_FREE_RESULT ? !yes && !no
                                             : yes >= 0 && yes < index && no >= 0 && no < index;
    if (kind == PC_NODE_AT_LEAST || kind == PC_NODE_TOUCHES)
        valid = valid && operand >= 0 && operand < operands[kind == PC_NODE_TOUCHES];
    if (valid)
        *node = (pc_rule_node){kind, operand, node->place, value, nodes + yes, nodes + no};
    else
        PyErr_SetString(PyExc_ValueError, "a traced rule's tree is malformed");
    return valid;
}

/* How far the tree looks from the start of a step; 0 if it looks at a fixed place. */
static int32_t reach_of(const pc_rule_node *nodes, Py_ssize_t count)
{
    int32_t farthest = 0;
    for (Py_ssize_t i = 0; i < count; i++) {
        if (!pc_place_is_relative(nodes[i].place))
            return 0;
        pc_point offset = nodes[i].place.offset;
        farthest = pc_max(farthest, pc_max(abs(offset.x), abs(offset.y)));
    }
    return farthest + 1; /* A step down looks one pixel beyond its place. */
}

/* Reads the indices of the roots for one value of down. */
static bool parse_roots(PyObject *row, const pc_rule_node *nodes, Py_ssize_t count,
                        const pc_rule_node *roots[4])
{
    int indices[4];
    if (!PyArg_Parse(row, "(iiii)", indices, indices + 1, indices + 2, indices + 3))
        return false;
    for (int i = 0; i < 4; i++) {
        if (indices[i] < 0 || indices[i] >= count)
            return PyErr_BadArgument();
        roots[i] = &nodes[indices[i]];
    }
    return true;
}

/* _make(nodes, roots, terms, sets): see _row in pixcol/_trace/compiled.py. */
static PyObject *compiled_rule_make(PyTypeObject *type, PyObject *args)
{
    PyObject *rows, *roots, *terms, *sets;
    if (!PyArg_ParseTuple(args, "O!O!O!O!", &PyTuple_Type, &rows, &PyTuple_Type, &roots,
                          &PyTuple_Type, &terms, &PyTuple_Type, &sets))
        return NULL;
    CompiledRuleObject *self = (CompiledRuleObject *)type->tp_alloc(type, 0);
    if (!self)
        return NULL;
    const Py_ssize_t count = PyTuple_GET_SIZE(rows);
    const Py_ssize_t operands[2] = {PyTuple_GET_SIZE(terms),
                                    Py_MIN(PyTuple_GET_SIZE(sets), PC_MAX_SENSORS)};
    self->sets = PyTuple_GetSlice(sets, 0, operands[1]);
    bool done = self->sets && (self->terms = parse_terms(terms)) &&
                ((self->nodes = PyMem_New(pc_rule_node, (size_t)count)) || no_memory()) &&
                ((self->short_tables = PyMem_New(pc_short_tables, 1)) || no_memory());
    for (Py_ssize_t i = 0; done && i < count; i++)
        done = parse_node(PyTuple_GET_ITEM(rows, i), self->nodes, i, operands);
    for (int i = 0; done && i < (int)Py_ARRAY_LENGTH(self->tree.roots); i++) {
        PyObject *row = PyTuple_GetItem(roots, i);
        done = row && parse_roots(row, self->nodes, count, self->tree.roots[i]);
    }
    if (done) {
        self->tree.terms = self->terms;
        pc_tree_fill_short_tables(&self->tree, self->short_tables);
        self->tree.short_tables = self->short_tables;
        self->tree.reach = reach_of(self->nodes, count);
        self->tree.plain_in_the_open = pc_tree_is_plain_in_the_open(&self->tree);
    } else {
        Py_CLEAR(self);
    }
    return (PyObject *)self;
}

static void compiled_rule_dealloc(CompiledRuleObject *self)
{
    PyMem_Free(self->nodes);
    PyMem_Free(self->terms);
    PyMem_Free(self->short_tables);
    Py_XDECREF(self->sets);
    Py_XDECREF(self->sensor_names);
    Py_TYPE(self)->tp_free(self);
}

/* Finds the bits that each of the rule's sets of sensors has among a level's `names`. */
static bool find_sensor_bits(PyObject *sets, PyObject *names, uint32_t *bits)
{
    for (Py_ssize_t i = 0; i < PyTuple_GET_SIZE(sets); i++) {
        PyObject *wanted;
        int others;
        if (!PyArg_Parse(PyTuple_GET_ITEM(sets, i), "(Op)", &wanted, &others))
            return false;
        bits[i] = 0;
        for (Py_ssize_t bit = 0; bit < PyTuple_GET_SIZE(names); bit++) {
            int named = PySequence_Contains(wanted, PyTuple_GET_ITEM(names, bit));
            if (named < 0)
                return false;
            bits[i] |= (uint32_t)(named != others) << bit;
        }
    }
    return true;
}

bool prepare_tree(pc_rule_tree *tree, PyObject *rule, const LevelObject *level)
{
    CompiledRuleObject *self = (CompiledRuleObject *)rule;
    *tree = self->tree;
    if (self->sensor_names == level->sensor_names)
        return true;
    if (!find_sensor_bits(self->sets, level->sensor_names, tree->sensor_sets))
        return false;
    self->tree = *tree;
    Py_XSETREF(self->sensor_names, Py_NewRef(level->sensor_names));
    return true;
}

/* rule(field, position, direction, delta): one step, for a Python rule that builds on this one. */
static PyObject *compiled_rule_call(PyObject *self, PyObject *args, PyObject *kwargs)
{
    rule_call call;
    if (!unpack_rule_call(&call, "OOOO:rule", args, kwargs))
        return NULL;
    if (is_traced_call(call.arguments[0], call.arguments[1]))
        return trace_rule_call(self, call.arguments);
    pc_rule_tree tree;
    if (!parse_rule_call(&call) || !prepare_tree(&tree, self, call.field->level))
        return NULL;
    if (!call.field->log) {
        tree.allow_blocked = true;
        pc_point position = call.position;
        if (run_rule_call(&call, pc_rule_from_tree(&tree), &position))
            return new_point(position);
    }
    /* Python follows the same tree when the step is being explained, or to word its error. */
    return PyObject_CallMethod(
        self, "_call_in_python", "OONNN", call.field, call.field->log ? call.field->log : Py_None,
        new_point(call.position), new_point(call.direction), new_point(call.delta));
}

static PyMethodDef compiled_rule_methods[] = {
    METHOD("_make", compiled_rule_make, METH_VARARGS | METH_CLASS, NULL),
    {0},
};

PyTypeObject CompiledRuleBase_Type = {
    .ob_base = TYPE_HEAD,
    .tp_name = "pixcol._core.CompiledRuleBase",
    .tp_doc = DOC_CompiledRuleBase,
    .tp_basicsize = sizeof(CompiledRuleObject),
    .tp_flags = Py_TPFLAGS_DEFAULT | Py_TPFLAGS_BASETYPE,
    .tp_dealloc = (destructor)compiled_rule_dealloc,
    .tp_call = compiled_rule_call,
    .tp_methods = compiled_rule_methods,
};
