/* Turns the rows of a decision tree into the core's nodes and terms. */
#include "python/rule/tree_rows.h"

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
    PyObject *name = expression, *left = NULL, *right = NULL;
    if (!require(--*room >= 0))
        return false;
    if (PyLong_Check(expression)) {
        term.left = PyLong_AsLongLong(expression);
        return !PyErr_Occurred() && (PC_APPEND(parts->terms, term) || no_memory());
    }
    if (PyTuple_Check(expression)) {
        if (!PyArg_UnpackTuple(expression, "expression", 3, 3, &name, &left, &right) ||
            !parse_expression(left, parts, room))
            return false;
        term.left = (int64_t)parts->terms.count - 1;
        if (!parse_expression(right, parts, room))
            return false;
        term.right = (int64_t)parts->terms.count - 1;
    }
    term.kind = 0;
    while (term.kind < PC_TERM_KINDS && !is_named(name, names[term.kind]))
        term.kind++;
    bool valid =
        left ? term.kind > PC_TERM_NUMBER && term.kind < PC_TERM_KINDS : term.kind < PC_TERM_NUMBER;
    if (valid && term.kind >= PC_TERM_FLOOR_DIVIDE)
        valid = PyLong_Check(right) && parts->terms.items[term.right].left > 0;
    return require(valid) && (PC_APPEND(parts->terms, term) || no_memory());
}

/* A converter for "O&" that fills in a pc_place. */
static int parse_place(PyObject *object, void *place)
{
    int x, y, fixed_x, fixed_y;
    if (!PyArg_Parse(object, "(iipp)", &x, &y, &fixed_x, &fixed_y))
        return false;
    *(pc_place *)place = (pc_place){{x, y}, {fixed_x - 1, fixed_y - 1}};
    /* An offset is added to a position, so it gets a lower limit than a fixed coordinate. */
    return require(llabs(x) <= (fixed_x ? PC_MAX_COORDINATE + 1 : PC_MAX_DELTA) &&
                   llabs(y) <= (fixed_y ? PC_MAX_COORDINATE + 1 : PC_MAX_DELTA));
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
    pc_rule_node *node = &nodes[index];
    *node = (pc_rule_node){.kind = PC_NODE_RAISES, .place.follows = {-1, -1}};
    PyObject *kind = PyTuple_GetItem(row, 0), *detail;
    int yes, no, known_free, room = MAX_TERMS;
    long long value;
    if (!kind || is_named(kind, "raises"))
        return kind != NULL;
    if (is_named(kind, "result")) {
        if (!PyArg_ParseTuple(row, "OO&p", &kind, parse_place, &node->place, &known_free))
            return false;
        node->kind = known_free ? PC_NODE_FREE_RESULT : PC_NODE_RESULT;
        return true;
    }
    if (is_named(kind, "at least")) {
        if (!PyArg_ParseTuple(row, "OOLii", &kind, &detail, &value, &yes, &no) ||
            !parse_expression(detail, parts, &room))
            return false;
        node->kind = PC_NODE_AT_LEAST;
        node->operand = (int32_t)parts->terms.count - 1;
        node->value = value;
    } else if (is_named(kind, "touches")) {
        if (!PyArg_ParseTuple(row, "OO&OOii", &kind, parse_place, &node->place, &detail, &detail,
                              &yes, &no) ||
            !find_sensor_set(row, parts->sensor_sets, &node->operand))
            return false;
        node->kind = PC_NODE_TOUCHES;
    } else {
        if (!require(is_named(kind, "blocked") || is_named(kind, "down")) ||
            !PyArg_ParseTuple(row, "OO&ii", &kind, parse_place, &node->place, &yes, &no))
            return false;
        node->kind = is_named(kind, "down") ? PC_NODE_CAN_STEP_DOWN : PC_NODE_BLOCKED;
    }
    /* Children come first, so that every walk ends. */
    if (!require(yes >= 0 && yes < index && no >= 0 && no < index))
        return false;
    node->yes = &nodes[yes];
    node->no = &nodes[no];
    return true;
}

bool parse_trees(PyObject *trees, pc_rule_tree *tree, tree_parts *parts)
{
    enum { DOWNS = sizeof tree->roots / sizeof tree->roots[0] };
    PyObject *rows[DOWNS];
    int roots[DOWNS][4];
    for (int down = 0; down < DOWNS; down++) {
        PyObject *one = PyTuple_GetItem(trees, down);
        int *root = roots[down];
        if (!one || !require(PyTuple_Check(one)) ||
            !PyArg_ParseTuple(one, "O!(iiii)", &PyTuple_Type, &rows[down], root, root + 1, root + 2,
                              root + 3))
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
        for (int step = 0; step < 4; step++) {
            if (!require(roots[down][step] >= 0 && roots[down][step] < count))
                return false;
            tree->roots[down][step] = &nodes[roots[down][step]];
        }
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
