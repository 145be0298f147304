/* CompiledRuleBase: holds the core's decision tree for a rule, and calls it. */
#include "python/rule/compiled_rule_type.h"

#include "python/common/arguments.h"
#include "python/rule/rules_type.h"
#include "python/rule/tree_rows.h"

typedef struct CompiledRuleObject {
    PyObject_HEAD
    pc_rule_tree tree; /* Its sensor_sets are those of the level whose names are `sensor_names`. */
    tree_parts parts;
    pc_short_tables *short_tables;
    PyObject *sensor_names; /* NULL until the first use */
} CompiledRuleObject;

/* tree_rows.h describes `trees`. */
PyObject *compiled_rule_make(PyTypeObject *type, PyObject *trees)
{
    CompiledRuleObject *self = (CompiledRuleObject *)type->tp_alloc(type, 0);
    if (self && parse_trees(trees, &self->tree, &self->parts) &&
        ((self->short_tables = PyMem_New(pc_short_tables, 1)) || no_memory()))
        pc_tree_finish(&self->tree, self->parts.nodes, (size_t)self->parts.node_count,
                       self->short_tables);
    else
        Py_CLEAR(self);
    return (PyObject *)self;
}

void compiled_rule_dealloc(CompiledRuleObject *self)
{
    free_tree_parts(&self->parts);
    PyMem_Free(self->short_tables);
    Py_XDECREF(self->sensor_names);
    Py_TYPE(self)->tp_free(self);
}

/* Finds the bits that each of the rule's sets of sensors has among a level's `names`. */
static bool find_sensor_bits(PyObject *sets, PyObject *names, uint32_t *bits)
{
    for (Py_ssize_t i = 0; i < PyList_GET_SIZE(sets); i++) {
        PyObject *set = PyList_GET_ITEM(sets, i), *wanted = PyTuple_GET_ITEM(set, 0);
        const bool others = PyTuple_GET_ITEM(set, 1) == Py_True;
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
    if (!find_sensor_bits(self->parts.sensor_sets, level->sensor_names, tree->sensor_sets))
        return false;
    self->tree = *tree;
    Py_XSETREF(self->sensor_names, Py_NewRef(level->sensor_names));
    return true;
}

PyTypeObject CompiledRuleBase_Type = {
    SLOTS_OF_CompiledRuleBase,
    .tp_name = "pixcol._core.CompiledRuleBase",
    .tp_flags = Py_TPFLAGS_DEFAULT | Py_TPFLAGS_BASETYPE,
    .tp_call = call_rule,
};
