/* The Trees type, and the calls from a walk back to Python. */
#include "python/search/reach_trees_type.h"

#include "docstrings.h"
#include "python/common/arguments.h"

typedef struct {
    PyObject_HEAD
    pc_trees core;
} TreesObject;

enum { LAST_MOVE = PC_FROM_START + PC_MAX_TRACED_MOVES };

static PyObject *malformed(void)
{
    return PyErr_Format(PyExc_ValueError, "a traced controller's tree is malformed");
}

static PyObject *trees_new(PyTypeObject *type, PyObject *args, PyObject *Py_UNUSED(kwargs))
{
    int input_count;
    if (!PyArg_ParseTuple(args, "i", &input_count))
        return NULL;
    TreesObject *self = input_count > 0 ? (TreesObject *)type->tp_alloc(type, 0) : NULL;
    if (self)
        self->core.input_count = (uint32_t)input_count;
    return input_count > 0 ? (PyObject *)self : malformed();
}

static void trees_dealloc(TreesObject *self)
{
    pc_trees_free(&self->core);
    Py_TYPE(self)->tp_free(self);
}

static PyObject *trees_add_question(TreesObject *self, PyObject *args)
{
    pc_question q;
    int operand;
    if (!PyArg_ParseTuple(args, "bib(iibb)", &q.kind, &operand, &q.move, &q.offset.x, &q.offset.y,
                          &q.from_x, &q.from_y))
        return NULL;
    if (q.kind >= PC_QUESTION_KINDS || operand < 0 || !in_range(q.offset) ||
        (q.kind == PC_READ && operand >= PC_ATTRIBUTE_COUNT))
        return malformed();
    q.operand = (uint32_t)operand;
    uint32_t number = pc_trees_add_question(&self->core, q);
    return number ? PyLong_FromUnsignedLong(number) : PyErr_NoMemory();
}

/* Whether the path has one result, at its end, and uses only moves that it has already made. */
static bool is_valid_path(const pc_trees *trees, const int32_t *path, size_t length)
{
    int last_move = PC_FROM_START;
    for (size_t i = 0; i < length; i++) {
        if (path[2 * i] < 1 || (size_t)path[2 * i] > trees->question_count)
            return false;
        const pc_question *q = &trees->questions[path[2 * i]];
        if (q->from_x > last_move || q->from_y > last_move ||
            (q->kind == PC_RESULT) != (i == length - 1) ||
            (q->kind == PC_READ && (q->move <= PC_FROM_START || q->move > last_move)) ||
            (q->kind == PC_MOVE && (q->move != ++last_move || last_move > LAST_MOVE)))
            return false;
    }
    return length && path[2 * length - 1] >= 0 && path[2 * length - 1] < PC_MAX_MODES;
}

static PyObject *trees_add_paths(TreesObject *self, PyObject *argument)
{
    Py_buffer buffer;
    if (PyObject_GetBuffer(argument, &buffer, PyBUF_SIMPLE) < 0)
        return NULL;
    const int32_t *row = buffer.buf;
    size_t left = (size_t)buffer.len / sizeof *row;
    pc_path_status status = PC_PATH_ADDED;
    while (status == PC_PATH_ADDED && left >= 3 && (uint32_t)row[0] < PC_MAX_MODES &&
           (uint32_t)row[1] < self->core.input_count && (uint32_t)row[2] <= (left - 3) / 2 &&
           is_valid_path(&self->core, row + 3, (size_t)row[2])) {
        status = pc_trees_add_path(&self->core, (uint32_t)row[0], (uint32_t)row[1], row + 3,
                                   (size_t)row[2]);
        left -= 3 + 2 * (size_t)row[2];
        row += 3 + 2 * (size_t)row[2];
    }
    PyBuffer_Release(&buffer);
    if (status == PC_PATH_NO_MEMORY)
        return PyErr_NoMemory();
    return status == PC_PATH_ADDED && left ? malformed() : PyBool_FromLong(status == PC_PATH_ADDED);
}

static PyMethodDef trees_methods[] = {
    METHOD("_add_question", trees_add_question, METH_VARARGS, NULL),
    METHOD("_add_paths", trees_add_paths, METH_O, NULL),
    {0},
};

PyTypeObject Trees_Type = {
    .ob_base = TYPE_HEAD,
    .tp_name = "pixcol._core.Trees",
    .tp_doc = DOC_Trees,
    .tp_basicsize = sizeof(TreesObject),
    .tp_flags = Py_TPFLAGS_DEFAULT,
    .tp_new = trees_new,
    .tp_dealloc = (destructor)trees_dealloc,
    .tp_methods = trees_methods,
};

enum { TREES, LEARN, PROBES, VALUES }; /* the items of python_walker.parts */

static bool call_learn(void *context, uint32_t mode, uint32_t input, pc_point position)
{
    PyObject *learn = PyTuple_GET_ITEM(((python_walker *)context)->parts, LEARN);
    PyObject *result = PyObject_CallFunction(learn, "IIN", mode, input, new_point(position));
    Py_XDECREF(result);
    return result;
}

/* Reads a Move, or a pair of a position and a value. Returns the value: a Move's is `touched`. */
static PyObject *parse_move(PyObject *move, pc_point start, pc_probe_outcome *outcome)
{
    static const char *const flags[] = {"start_blocked", "blocked_x",  "blocked_y",
                                        "on_ground",     "on_ceiling", "on_wall_left",
                                        "on_wall_right"};
    const bool is_pair = PyTuple_Check(move);
    PyObject *end =
        is_pair ? PySequence_GetItem(move, 0) : PyObject_GetAttrString(move, "position");
    pc_point position;
    bool done = end && parse_point(end, "position", WHOLE, &position);
    Py_XDECREF(end);
    for (size_t bit = 0; done && !is_pair && bit < Py_ARRAY_LENGTH(flags); bit++) {
        PyObject *flag = PyObject_GetAttrString(move, flags[bit]);
        outcome->flags |= (uint32_t)(flag == Py_True) << bit;
        done = flag;
        Py_XDECREF(flag);
    }
    if (!done)
        return NULL;
    outcome->moved = pc_subtract(position, start);
    return is_pair ? PySequence_GetItem(move, 1) : PyObject_GetAttrString(move, "touched");
}

static bool call_probe(void *context, const pc_question *question, pc_point position,
                       pc_probe_outcome *outcome)
{
    PyObject *parts = ((python_walker *)context)->parts;
    PyObject *probe = PySequence_GetItem(PyTuple_GET_ITEM(parts, PROBES), question->operand);
    PyObject *point = probe ? new_point(position) : NULL;
    PyObject *answer = point ? PyObject_CallOneArg(probe, point) : NULL;
    if (answer && question->kind == PC_MOVE)
        Py_SETREF(answer, parse_move(answer, position, outcome));
    if (answer)
        Py_SETREF(answer, PyObject_GetItem(PyTuple_GET_ITEM(parts, VALUES), answer));
    bool done = answer && parse_integer(answer, "value", 0, INT32_MAX, &outcome->value);
    Py_XDECREF(answer);
    Py_XDECREF(point);
    Py_XDECREF(probe);
    return done;
}

bool start_walker(python_walker *walker, PyObject *learner, pc_point origin)
{
    PyObject *trees, *unused;
    if (!(walker->parts = PyObject_CallMethod(learner, "parts", NULL)) ||
        !PyArg_ParseTuple(walker->parts, "O!OOO", &Trees_Type, &trees, &unused, &unused, &unused))
        return false;
    walker->core = (pc_walker){.trees = &((TreesObject *)trees)->core,
                               .origin = origin,
                               .probe = call_probe,
                               .learn = call_learn,
                               .context = walker};
    return true;
}

void end_walker(python_walker *walker)
{
    pc_walker_free(&walker->core);
    Py_CLEAR(walker->parts);
}
