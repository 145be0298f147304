/* World.move_many and World.steer, which move many of a world's bodies, and return a Moves. */
#include "python/field/move_columns.h"
#include "python/search/flow_type.h"
#include "python/world/motion.h"

#include "core/search/steer.h"

enum { ROWS_PER_SIGNAL_CHECK = 256 };

/* The argument `bodies`, and the Moves that has a row for each. */
typedef struct {
    PyObject *bodies; /* a tuple */
    batch rows;
    move_columns columns;
    PyObject **hits, **ground, **entered, **exited; /* the items of the columns of objects */
} body_batch;

static BodyObject *body_in_row(const body_batch *batch, Py_ssize_t row)
{
    return (BodyObject *)PyTuple_GET_ITEM(batch->bodies, row);
}

static bool check_body_in_row(const body_batch *batch, Py_ssize_t row, const WorldObject *world)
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
static PyObject **add_object_column(batch *rows, PyObject *name, PyObject *blank)
{
    PyObject **items = batch_add_column(rows, name, OBJECT_COLUMN);
    for (Py_ssize_t row = 0; items && row < rows->count; row++)
        items[row] = Py_NewRef(blank);
    return items;
}

/* Checks `bodies`, and makes the result. Call finish_body_batch afterwards, even if this fails. */
static bool start_body_batch(body_batch *batch, WorldObject *world, PyObject *bodies)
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
    const bool done =
        nothing && new_moves(&batch->rows, &batch->columns, world->level) &&
        (batch->hits = add_object_column(&batch->rows, column_names.hits, nothing)) &&
        (batch->ground = add_object_column(&batch->rows, column_names.ground, Py_None)) &&
        (batch->entered = add_object_column(&batch->rows, column_names.entered, nothing)) &&
        (batch->exited = add_object_column(&batch->rows, column_names.exited, nothing));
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
    if (!body->member.log)
        return true;
    PyObject *result = logged(body, new_move(move, body->field->level, met));
    Py_XDECREF(result);
    return result != NULL;
}

/* Does Body.move for a row, and stores its result there. */
static bool move_row(body_batch *batch, Py_ssize_t row, pc_velocity velocity, bool drop)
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

static PyObject *finish_body_batch(body_batch *batch, bool done)
{
    PyObject *result = done ? Py_NewRef(batch->rows.result) : NULL;
    batch_free(&batch->rows);
    Py_XDECREF(batch->bodies);
    return result;
}

PyObject *world_move_many(WorldObject *self, PyObject *bodies, PyObject *velocities, bool drop)
{
    batch given = {0};
    body_batch batch;
    bool done =
        start_body_batch(&batch, self, bodies) &&
        batch_start(&given, (batch_input){velocities, "velocities", VELOCITY}, NO_INPUT, NULL);
    if (done && !(done = given.first.single || given.count == batch.rows.count))
        PyErr_Format(
            PyExc_ValueError,
            "velocities must be one pair, or have a row for each of the %zd bodies, not %zd",
            batch.rows.count, given.count);
    for (Py_ssize_t row = 0; done && row < batch.rows.count; row++)
        done = move_row(&batch, row,
                        pc_to_fixed(given.first.velocities[given.first.single ? 0 : row]), drop);
    batch_free(&given);
    return finish_body_batch(&batch, done);
}

/* Fills in the slot of each row's body. No Python code runs unless this fails. */
static bool list_slots(const body_batch *batch, WorldObject *world, int32_t *slots)
{
    Py_ssize_t row = 0;
    for (; row < batch->rows.count; row++) {
        MemberObject *body = &body_in_row(batch, row)->member;
        if (body->marked || body->world != world)
            break;
        body->marked = true;
        slots[row] = body->slot;
    }
    for (Py_ssize_t i = 0; i < row; i++)
        body_in_row(batch, i)->member.marked = false;
    if (row < batch->rows.count && check_body_in_row(batch, row, world))
        PyErr_Format(PyExc_ValueError, "bodies[%zd], %R, is in the list twice", row,
                     body_in_row(batch, row));
    return row == batch->rows.count;
}

/* Moves the crowd. `hits` gets what each body has hit, with the hits of one body side by side. */
static bool run_steering(body_batch *batch, WorldObject *world, const pc_flow *flow, int64_t speed,
                         member_list *hits, pc_hits *found)
{
    int32_t *slots = PyMem_New(int32_t, (size_t)batch->rows.count);
    world_update *update =
        (slots || no_memory()) && change_world(world) && list_slots(batch, world, slots)
            ? begin_update(world, NULL)
            : NULL;
    bool done =
        update && pc_steer(&update->core, slots, (int32_t)batch->rows.count, flow, speed, found);
    if (update && !done)
        undo_update(update);
    for (size_t i = 0; done && i < found->count; i++)
        done = add_member(hits, world_members(world)->slots[found->items[i].slot].owner);
    done = done && note_crossings(update);
    if (update)
        end_update(update);
    PyMem_Free(slots);
    return done;
}

static bool store_hits(body_batch *batch, const member_list *hits, const pc_hits *found)
{
    for (size_t first = 0, end = 0; first < found->count; first = end) {
        const int32_t row = found->items[first].row;
        while (end < found->count && found->items[end].row == row)
            end++;
        PyObject *tuple = PyTuple_New((Py_ssize_t)(end - first));
        if (!tuple)
            return false;
        for (size_t i = first; i < end; i++)
            PyTuple_SET_ITEM(tuple, (Py_ssize_t)(i - first), Py_NewRef((PyObject *)hits->items[i]));
        Py_SETREF(batch->hits[row], tuple);
    }
    return true;
}

PyObject *world_steer(WorldObject *self, PyObject *bodies, FlowObject *flow, PyObject *speed)
{
    double pixels;
    if (!parse_real(speed, "speed", 0, PC_MAX_DELTA, &pixels))
        return NULL;
    body_batch batch;
    member_list hits = {0};
    pc_hits hit_rows = {0};
    bool done = start_body_batch(&batch, self, bodies) &&
                run_steering(&batch, self, &flow->core, pc_to_fixed((pc_vector){pixels, 0}).x,
                             &hits, &hit_rows);
    /* A move that goes nowhere tells each body of the areas and sensors that it has crossed. */
    for (Py_ssize_t row = 0; done && row < batch.rows.count; row++)
        done = move_row(&batch, row, (pc_velocity){0, 0}, false);
    done = done && store_hits(&batch, &hits, &hit_rows);
    clear_members(&hits);
    free(hit_rows.items);
    return finish_body_batch(&batch, done);
}
