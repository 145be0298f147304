/* The Trees type, and the calls from a walk back to Python. */
#include "python/search/reach_trees_type.h"

#include "python/common/arguments.h"

typedef struct TreesObject {
    PyObject_HEAD
    pc_trees core;
} TreesObject;

enum { LAST_MOVE = PC_FROM_START + PC_MAX_TRACED_MOVES };

static PyObject *malformed(void)
{
    return PyErr_Format(PyExc_ValueError, "a traced controller's tree is malformed");
}

PyObject *trees_new(PyTypeObject *type, PyObject *inputs)
{
    int32_t input_count;
    if (!parse_integer(inputs, "input_count", 1, 1 << 24, &input_count))
        return NULL;
    TreesObject *self = (TreesObject *)type->tp_alloc(type, 0);
    if (self)
        self->core.input_count = (uint32_t)input_count;
    return (PyObject *)self;
}

void trees_dealloc(TreesObject *self)
{
    pc_trees_free(&self->core);
    Py_TYPE(self)->tp_free(self);
}

PyObject *trees_add_question(TreesObject *self, PyObject *kind, PyObject *operand, PyObject *move,
                             pc_point offset, PyObject *from_x, PyObject *from_y)
{
    struct {
        int32_t kind, operand, move, from_x, from_y;
    } read;
    if (!parse_integer(kind, "kind", 0, PC_QUESTION_KINDS - 1, &read.kind) ||
        !parse_integer(operand, "operand", 0, read.kind == PC_READ ? PC_READ_DY : INT32_MAX,
                       &read.operand) ||
        !parse_integer(move, "move", 0, LAST_MOVE, &read.move) ||
        !parse_integer(from_x, "from_x", 0, LAST_MOVE, &read.from_x) ||
        !parse_integer(from_y, "from_y", 0, LAST_MOVE, &read.from_y))
        return NULL;
    const pc_question q = {(uint8_t)read.kind, (uint8_t)read.from_x,   (uint8_t)read.from_y,
                           (uint8_t)read.move, (uint32_t)read.operand, offset};
    uint32_t number = pc_trees_add_question(&self->core, q);
    return number ? PyLong_FromUnsignedLong(number) : PyErr_NoMemory();
}

/* Whether the path has one result, at its end, and uses only moves that it has already made. */
static bool is_valid_path(const pc_trees *trees, const int32_t *path, size_t length)
{
    int last_move = PC_FROM_START;
    for (size_t i = 0; i < length; i++) {
        if (path[2 * i] < 1 || (size_t)path[2 * i] >= trees->questions.count)
            return false;
        const pc_question *q = &trees->questions.items[path[2 * i]];
        if (q->from_x > last_move || q->from_y > last_move ||
            (q->kind == PC_RESULT) != (i == length - 1) ||
            (q->kind == PC_READ && (q->move <= PC_FROM_START || q->move > last_move)) ||
            (q->kind == PC_MOVE && (q->move != ++last_move || last_move > LAST_MOVE)))
            return false;
    }
    return length && path[2 * length - 1] >= 0 && path[2 * length - 1] < PC_MAX_MODES;
}

PyObject *trees_add_paths(TreesObject *self, PyObject *argument)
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

PyTypeObject Trees_Type = {
    SLOTS_OF_Trees,
    .tp_name = "pixcol._core.Trees",
    .tp_flags = Py_TPFLAGS_DEFAULT,
};

enum { TREES, LEARN, PROBES, VALUES, NAMES, PARTS }; /* the items of python_walker.parts */

/* `learn` returns None if it has added a path, or else the next position and mode. */
static bool call_learn(void *context, const pc_gap *gap, pc_transition *answer)
{
    PyObject *learn = PyTuple_GET_ITEM(((python_walker *)context)->parts, LEARN);
    PyObject *result = PyObject_CallFunction(learn, "IINIi", gap->mode, gap->input,
                                             new_point(gap->position), gap->answered, gap->waiting);
    bool done = result != NULL;
    if (result && result != Py_None) {
        PyObject *const *pair = tuple_items(result, "an answer", 2);
        pc_point position;
        int32_t mode;
        done = pair && parse_point(pair[0], "a state's position", WHOLE, &position) &&
               parse_integer(pair[1], "mode", 0, PC_MAX_MODES - 1, &mode);
        if (done)
            *answer = (pc_transition){1, pc_subtract(position, gap->position), (uint32_t)mode};
    }
    Py_XDECREF(result);
    return done;
}

/* Reads a Move's end and flags, and returns its `touched`. */
static PyObject *parse_move(PyObject *move, PyObject *names, pc_point start,
                            pc_probe_outcome *outcome)
{
    PyObject *end = PyObject_GetAttr(move, PyTuple_GET_ITEM(names, PC_READ_VALUE + 1));
    pc_point position;
    bool done = end && parse_point(end, "position", WHOLE, &position);
    Py_XDECREF(end);
    for (int bit = 0; done && bit < PC_READ_VALUE; bit++) {
        PyObject *flag = PyObject_GetAttr(move, PyTuple_GET_ITEM(names, bit));
        outcome->flags |= (uint32_t)(flag == Py_True) << bit;
        done = flag;
        Py_XDECREF(flag);
    }
    if (!done)
        return NULL;
    outcome->moved = pc_subtract(position, start);
    return PyObject_GetAttr(move, PyTuple_GET_ITEM(names, PC_READ_VALUE));
}

static bool call_probe(void *context, const pc_question *question, pc_point position,
                       pc_probe_outcome *outcome)
{
    PyObject *parts = ((python_walker *)context)->parts;
    PyObject *probe =
        PyObject_CallFunction(PyTuple_GET_ITEM(parts, PROBES), "I", question->operand);
    PyObject *point = probe ? new_point(position) : NULL;
    PyObject *answer = point ? PyObject_CallOneArg(probe, point) : NULL;
    if (answer && question->kind == PC_MOVE)
        Py_SETREF(answer, parse_move(answer, PyTuple_GET_ITEM(parts, NAMES), position, outcome));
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
    walker->parts = PyObject_CallMethod(learner, "parts", NULL);
    PyObject *const *parts = walker->parts ? tuple_items(walker->parts, "parts", PARTS) : NULL;
    if (!parts || !check_type(parts[TREES], "trees", &Trees_Type) ||
        !tuple_items(parts[NAMES], "names", PC_READ_VALUE + 2))
        return false;
    walker->core = (pc_walker){.trees = &((TreesObject *)parts[TREES])->core,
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
