/* World.move_many, and the batch of bodies that World.steer shares with it. */
#include "python/world/world_batch.h"

#include <math.h>

#include "python/world/motion.h"

enum { ROWS_PER_SIGNAL_CHECK = 256 };

bool check_body_in_row(const body_batch *batch, Py_ssize_t row, const WorldObject *world)
{
    PyObject *item = PyTuple_GET_ITEM(batch->bodies, row);
    if (!is_body(item))
        PyErr_Format(PyExc_TypeError, "bodies[%zd] must be a Body, not %.80s", row,
                     Py_TYPE(item)->tp_name);
    else if (((MemberObject *)item)->world != world)
        PyErr_Format(PyExc_ValueError, "bodies[%zd], %R, is not in this world", row, item);
    else
        return true;
    return false;
}

/* Adds a column of objects, each of which is `blank`, and returns its items. */
static PyObject **add_object_column(batch *rows, const char *name, PyObject *blank)
{
    npy_intp count = rows->count;
    PyObject *key = PyUnicode_InternFromString(name);
    PyObject *column = key ? PyArray_SimpleNew(1, &count, NPY_OBJECT) : NULL; /* full of NULL */
    PyObject **items = column ? column_data(column) : NULL;
    for (npy_intp row = 0; items && row < count; row++)
        items[row] = Py_NewRef(blank);
    const bool done = batch_set_column(rows, key, column);
    Py_XDECREF(key);
    return done ? items : NULL;
}

bool start_body_batch(body_batch *batch, WorldObject *world, PyObject *bodies)
{
    *batch = (body_batch){0};
    if (!Py_TYPE(bodies)->tp_iter && !PySequence_Check(bodies)) {
        PyErr_Format(PyExc_TypeError, "bodies must be a list of bodies, not %.80s",
                     Py_TYPE(bodies)->tp_name);
        return false;
    }
    if (!check_world(world) || !(batch->bodies = PySequence_Tuple(bodies)))
        return false;
    batch->rows.count = PyTuple_GET_SIZE(batch->bodies);
    for (Py_ssize_t row = 0; row < batch->rows.count; row++)
        if (!check_body_in_row(batch, row, world))
            return false;
    PyObject *nothing = PyTuple_New(0);
    const bool done = nothing && new_moves(&batch->rows, &batch->columns, world->level) &&
                      (batch->hits = add_object_column(&batch->rows, "hits", nothing)) &&
                      (batch->ground = add_object_column(&batch->rows, "ground", Py_None)) &&
                      (batch->entered = add_object_column(&batch->rows, "entered", nothing)) &&
                      (batch->exited = add_object_column(&batch->rows, "exited", nothing));
    Py_XDECREF(nothing);
    return done;
}

/* Steals `value`. NULL leaves the blank. */
static void set_item(PyObject **item, PyObject *value)
{
    if (value)
        Py_SETREF(*item, value);
}

/* Adds a move to its body's log, if it keeps one, as Body.move does. */
static bool log_move(BodyObject *body, pc_move move, const contacts *met)
{
    if (!body->log || !PyList_Check(body->log))
        return true;
    PyObject *result = logged(body, new_move(move, body->field->level, met));
    Py_XDECREF(result);
    return result != NULL;
}

bool move_row(body_batch *batch, Py_ssize_t row, pc_velocity velocity, PyObject *drop)
{
    BodyObject *body = body_in_row(batch, row);
    const pc_motion walk = {.kind = PC_WALK, .velocity = velocity};
    pc_move move;
    contacts met = {0};
    if ((row % ROWS_PER_SIGNAL_CHECK == ROWS_PER_SIGNAL_CHECK - 1 && PyErr_CheckSignals() < 0) ||
        !move_body(body, &walk, drop, &move, &met) || !log_move(body, move, &met)) {
        clear_contacts(&met);
        return false;
    }
    store_moves(&batch->columns, row, &move, 1);
    set_item(&batch->hits[row], met.hits);
    set_item(&batch->ground[row], met.ground);
    set_item(&batch->entered[row], met.entered);
    set_item(&batch->exited[row], met.exited);
    return true;
}

PyObject *finish_body_batch(body_batch *batch, bool done)
{
    PyObject *result = done ? Py_NewRef(batch->rows.result) : NULL;
    batch_free(&batch->rows);
    Py_XDECREF(batch->bodies);
    return result;
}

/* Reads one velocity as Body.move does. A `row` of -1 stands for all rows. */
static bool parse_velocity_in(PyObject *object, Py_ssize_t row, pc_velocity *velocity)
{
    double pair[2];
    if (parse_real_pair(object, "velocities", -PC_MAX_DELTA, PC_MAX_DELTA, pair)) {
        *velocity = pc_to_fixed((pc_vector){pair[0], pair[1]});
        return true;
    }
    if (row >= 0 &&
        (PyErr_ExceptionMatches(PyExc_TypeError) || PyErr_ExceptionMatches(PyExc_ValueError))) {
        /* Parse it again to name the row in the error. Naming every row would be slow. */
        char name[64];
        PyOS_snprintf(name, sizeof name, "velocities row %zd", row);
        PyErr_Clear();
        if (parse_real_pair(object, name, -PC_MAX_DELTA, PC_MAX_DELTA, pair))
            PyErr_Format(PyExc_RuntimeError, "%s changed while it was read", name);
    }
    return false;
}

/* The fast path for an (N, 2) array of numbers. It converts rows up to the first that is invalid,
 * and returns how many it converted, or -1 on an error. */
static Py_ssize_t convert_velocities(PyObject *object, pc_velocity *velocities, Py_ssize_t count)
{
    PyArrayObject *given = (PyArrayObject *)object;
    if (!PyArray_CheckExact(object) || !(PyArray_ISINTEGER(given) || PyArray_ISFLOAT(given)) ||
        PyArray_NDIM(given) != 2 || PyArray_DIM(given, 0) != count || PyArray_DIM(given, 1) != 2)
        return 0;
    PyObject *array =
        PyArray_FROM_OTF(object, NPY_DOUBLE, NPY_ARRAY_IN_ARRAY | NPY_ARRAY_FORCECAST);
    if (!array)
        return -1;
    const double *numbers = column_data(array);
    Py_ssize_t row = 0;
    for (; row < count; row++) {
        const pc_vector velocity = {numbers[2 * row], numbers[2 * row + 1]};
        if (!(fabs(velocity.x) <= PC_MAX_DELTA && fabs(velocity.y) <= PC_MAX_DELTA))
            break;
        velocities[row] = pc_to_fixed(velocity);
    }
    Py_DECREF(array);
    return row;
}

/* Reads a velocity for each of `count` rows, or one for all of them. */
static bool parse_velocities(PyObject *object, pc_velocity *velocities, Py_ssize_t count)
{
    const Py_ssize_t given = PySequence_Check(object) ? PySequence_Size(object) : -1;
    if (given < 0) {
        PyErr_Format(PyExc_TypeError,
                     "velocities must be an (N, 2) array or a list of pairs, not %.80s",
                     Py_TYPE(object)->tp_name);
        return false;
    }
    PyObject *first = given ? PySequence_GetItem(object, 0) : Py_NewRef(Py_None);
    if (!first)
        return false;
    const bool single = PyNumber_Check(first) && !PySequence_Check(first);
    Py_DECREF(first);
    if (single) {
        pc_velocity velocity;
        const bool valid = parse_velocity_in(object, -1, &velocity);
        for (Py_ssize_t row = 0; valid && row < count; row++)
            velocities[row] = velocity;
        return valid;
    }
    if (given != count) {
        PyErr_Format(
            PyExc_ValueError,
            "velocities must be one pair, or have a row for each of the %zd bodies, not %zd", count,
            given);
        return false;
    }
    Py_ssize_t row = convert_velocities(object, velocities, count);
    bool valid = row >= 0;
    for (; valid && row < count; row++) {
        PyObject *item = PySequence_GetItem(object, row);
        valid = item && parse_velocity_in(item, row, &velocities[row]);
        Py_XDECREF(item);
    }
    return valid;
}

PyObject *world_move_many(WorldObject *self, FAST_ARGS)
{
    static const signature wanted = {"move_many", 2, 2, {"bodies", "velocities", "drop"}};
    PyObject *found[3] = {0};
    bool drop = false;
    if (!unpack(&wanted, args, nargs, kwnames, found) || !parse_flag(found[2], &drop))
        return NULL;
    body_batch batch;
    pc_velocity *velocities = NULL;
    bool done = start_body_batch(&batch, self, found[0]) &&
                ((velocities = PyMem_New(pc_velocity, (size_t)batch.rows.count)) || no_memory()) &&
                parse_velocities(found[1], velocities, batch.rows.count);
    for (Py_ssize_t row = 0; done && row < batch.rows.count; row++)
        done = move_row(&batch, row, velocities[row], drop ? Py_True : NULL);
    PyMem_Free(velocities);
    return finish_body_batch(&batch, done);
}
