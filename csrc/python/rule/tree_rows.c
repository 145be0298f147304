/* Turns the rows of a decision tree into the core's nodes and terms. */
#include "python/rule/tree_rows.h"

#include "python/common/arguments.h"

/* pc_evaluate recurses, so an expression may have only this many terms. */
enum { MAX_TERMS = 1000 };

static bool require(bool valid)
{
    if (!valid)
        PyErr_SetString(PyExc_ValueError, "a compiled rule's tree is malformed");
    return valid;
}

static bool is_named(PyObject *object, const char *name)
{
    return PyUnicode_Check(object) && PyUnicode_CompareWithASCIIString(object, name) == 0;
}

/* Appends an expression's terms, with the whole of it last. `room` counts down the terms allowed.
 */
static bool parse_expression(PyObject *expression, tree_parts *parts, int *room)
{
    static const char *const names[PC_TERM_KINDS] = {
        [PC_TERM_X] = "x",      [PC_TERM_Y] = "y",        [PC_TERM_DX] = "dx",
        [PC_TERM_DY] = "dy",    [PC_TERM_NUMBER] = "",    [PC_TERM_ADD] = "+",
        [PC_TERM_MODULO] = "%", [PC_TERM_MULTIPLY] = "*", [PC_TERM_FLOOR_DIVIDE] = "//"};
    pc_term term = {PC_TERM_NUMBER, 0, 0};
    PyObject *const *items = NULL;
    if (!require(--*room >= 0))
        return false;
    if (PyLong_Check(expression))
        return parse_int64(expression, "a number", &term.left) &&
               (PC_APPEND(parts->terms, term) || no_memory());
    if (PyTuple_Check(expression)) {
        if (!(items = tuple_items(expression, "an expression", 3)) ||
            !parse_expression(items[1], parts, room))
            return false;
        term.left = (int64_t)parts->terms.count - 1;
        if (!parse_expression(items[2], parts, room))
            return false;
        term.right = (int64_t)parts->terms.count - 1;
    }
    term.kind = 0;
    while (term.kind < PC_TERM_KINDS && !is_named(items ? items[0] : expression, names[term.kind]))
        term.kind++;
    bool valid = items ? term.kind > PC_TERM_NUMBER && term.kind < PC_TERM_KINDS
                       : term.kind < PC_TERM_NUMBER;
    if (valid && term.kind >= PC_TERM_FLOOR_DIVIDE)
        valid = PyLong_Check(items[2]) && parts->terms.items[term.right].left > 0;
    return require(valid) && (PC_APPEND(parts->terms, term) || no_memory());
}

static bool parse_place(PyObject *object, pc_place *place)
{
    PyObject *const *items = tuple_items(object, "a place", 4);
    int32_t offset[2];
    bool fixed[2] = {false, false};
    for (int axis = 0; axis < 2; axis++) {
        if (!items || !parse_flag(items[2 + axis], &fixed[axis]))
            return false;
        /* An offset is added to a position, so it gets a lower limit than a fixed coordinate. */
        const int32_t limit = fixed[axis] ? PC_MAX_COORDINATE + 1 : PC_MAX_DELTA;
        if (!parse_integer(items[axis], "a coordinate", -limit, limit, &offset[axis]))
            return false;
    }
    *place = (pc_place){{offset[0], offset[1]}, {fixed[0] - 1, fixed[1] - 1}};
    return true;
}

/* Reads the index of one of the first `count` nodes. */
static bool parse_link(PyObject *object, const pc_rule_node *nodes, Py_ssize_t count,
                       const pc_rule_node **node)
{
    int32_t index;
    if (!parse_integer(object, "the index of a row", 0, (int32_t)count - 1, &index))
        return false;
    *node = &nodes[index];
    return true;
}

/* Finds the index of a "touches" row's set of sensors, which is added if it is new. */
static bool find_sensor_set(PyObject *row, PyObject *sets, int32_t *index)
{
    PyObject *set = PyTuple_GetSlice(row, 2, 4);
    int known = set ? PySequence_Contains(sets, set) : -1;
    bool done = known > 0 || (known == 0 && PyList_Append(sets, set) == 0);
    done = done && (*index = (int32_t)PySequence_Index(sets, set)) >= 0;
    Py_XDECREF(set);
    return done && require(*index < PC_MAX_SENSORS);
}

/* Reads the row with this `index`, in a tree whose first node is `nodes[0]`. */
static bool parse_node(PyObject *row, pc_rule_node *nodes, Py_ssize_t index, tree_parts *parts)
{
    static const struct {
        const char *name;
        int length;
        pc_node_kind kind;
    } forms[] = {{"blocked", 4, PC_NODE_BLOCKED}, {"down", 4, PC_NODE_CAN_STEP_DOWN},
                 {"touches", 6, PC_NODE_TOUCHES}, {"at least", 5, PC_NODE_AT_LEAST},
                 {"result", 3, PC_NODE_RESULT},   {"raises", 2, PC_NODE_RAISES}};
    PyObject *name = PyTuple_GetItem(row, 0);
    size_t form = 0;
    while (name && form < Py_ARRAY_LENGTH(forms) && !is_named(name, forms[form].name))
        form++;
    if (!name || !require(form < Py_ARRAY_LENGTH(forms)))
        return false;
    const int length = forms[form].length;
    PyObject *const *items = tuple_items(row, "a row", length);
    pc_rule_node *node = &nodes[index];
    *node = (pc_rule_node){.kind = forms[form].kind, .place.follows = {-1, -1}};
    if (!items || node->kind == PC_NODE_RAISES)
        return items != NULL;

    if (node->kind == PC_NODE_AT_LEAST) {
        int room = MAX_TERMS;
        if (!parse_expression(items[1], parts, &room) ||
            !parse_int64(items[2], "a value", &node->value))
            return false;
        node->operand = (int32_t)parts->terms.count - 1;
    } else if (!parse_place(items[1], &node->place)) {
        return false;
    }
    if (node->kind == PC_NODE_RESULT) {
        node->kind = items[2] == Py_True ? PC_NODE_FREE_RESULT : PC_NODE_RESULT;
        return true;
    }
    if (node->kind == PC_NODE_TOUCHES && !find_sensor_set(row, parts->sensor_sets, &node->operand))
        return false;
    /* Children come first, so that every walk ends. */
    return parse_link(items[length - 2], nodes, index, &node->yes) &&
           parse_link(items[length - 1], nodes, index, &node->no);
}

bool parse_trees(PyObject *trees, pc_rule_tree *tree, tree_parts *parts)
{
    enum { DOWNS = sizeof tree->roots / sizeof tree->roots[0] };
    PyObject *const *each = tuple_items(trees, "the trees", DOWNS), *const * roots[DOWNS];
    PyObject *rows[DOWNS];
    for (int down = 0; down < DOWNS; down++) {
        PyObject *const *pair = each ? tuple_items(each[down], "a tree", 2) : NULL;
        if (!pair || !check_type(rows[down] = pair[0], "the rows", &PyTuple_Type) ||
            !(roots[down] = tuple_items(pair[1], "the roots", 4)))
            return false;
        parts->node_count += PyTuple_GET_SIZE(rows[down]);
    }
    if (!(parts->sensor_sets = PyList_New(0)) ||
        !(parts->nodes = PyMem_New(pc_rule_node, (size_t)parts->node_count)))
        return no_memory();
    pc_rule_node *nodes = parts->nodes;
    for (int down = 0; down < DOWNS; down++) {
        const Py_ssize_t count = PyTuple_GET_SIZE(rows[down]);
        for (Py_ssize_t i = 0; i < count; i++)
            if (!parse_node(PyTuple_GET_ITEM(rows[down], i), nodes, i, parts))
                return false;
        for (int step = 0; step < 4; step++)
            if (!parse_link(roots[down][step], nodes, count, &tree->roots[down][step]))
                return false;
        nodes += count;
    }
    tree->terms = parts->terms.items;
    return true;
}

void free_tree_parts(tree_parts *parts)
{
    PyMem_Free(parts->nodes);
    free(parts->terms.items);
    Py_XDECREF(parts->sensor_sets);
}
