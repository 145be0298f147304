/* Field's `_many` methods. Their columns are in the order of the fields of Sweeps and Moves. */
#include "field_type.h"

#include "../core/sweep.h"
#include "batch.h"
#include "rules_type.h"

static bool run_pinned(FieldObject *self, const batch *rows, batch_work work)
{
    pin held = pin_field(self);
    bool done = batch_run(rows, work, &held.field->core);
    unpin(held);
    return done;
}

static void test_rows(const void *field, const batch *rows, Py_ssize_t start, Py_ssize_t end)
{
    for (Py_ssize_t row = start; row < end; row++)
        COLUMN(npy_bool, rows, 0)[row] = pc_field_blocked(field, batch_point(rows, 0, row));
}

PyObject *field_blocked_many(FieldObject *self, FAST_ARGS)
{
    static const signature wanted = {"blocked_many", 1, 1, {"positions", "threads"}};
    PyObject *found[2] = {0};
    if (!unpack(&wanted, args, nargs, kwnames, found))
        return NULL;
    batch rows;
    bool done = batch_start(&rows, (batch_input){found[0], "positions", POSITION}, (batch_input){0},
                            found[1], "b") &&
                run_pinned(self, &rows, test_rows);
    return batch_finish(&rows, done, NULL);
}

static void sweep_rows(const void *field, const batch *rows, Py_ssize_t start, Py_ssize_t end)
{
    for (Py_ssize_t row = start; row < end; row++) {
        pc_sweep sweep =
            pc_field_sweep(field, batch_point(rows, 0, row), batch_point(rows, 1, row));
        COLUMN(pc_point, rows, 0)[row] = sweep.position;
        COLUMN(npy_bool, rows, 1)[row] = sweep.hit;
        COLUMN(pc_point, rows, 2)[row] = sweep.normal;
        COLUMN(pc_point, rows, 3)[row] = pc_subtract(sweep.position, sweep.normal);
        COLUMN(int64_t, rows, 4)[row] = sweep.steps;
        COLUMN(npy_bool, rows, 5)[row] = sweep.start_blocked;
    }
}

PyObject *field_sweep_many(FieldObject *self, FAST_ARGS)
{
    static const signature wanted = {"sweep_many", 2, 2, {"starts", "ends", "threads"}};
    PyObject *found[3] = {0};
    if (!unpack(&wanted, args, nargs, kwnames, found))
        return NULL;
    batch rows;
    bool done = batch_start(&rows, (batch_input){found[0], "starts", POSITION},
                            (batch_input){found[1], "ends", POSITION}, found[2], "pbppib") &&
                run_pinned(self, &rows, sweep_rows);
    return batch_finish(&rows, done, lent.sweeps_class);
}

typedef struct {
    const pc_field *field;
    pc_rule rule;
} mover;

/* Stops early only if a rule written in Python raises. */
static void move_rows(const void *context, const batch *rows, Py_ssize_t start, Py_ssize_t end)
{
    const mover *with = context;
    for (Py_ssize_t row = start; row < end; row++) {
        pc_move move;
        if (!pc_field_move(with->field, batch_point(rows, 0, row), batch_point(rows, 1, row),
                           with->rule, &move))
            return;
        COLUMN(pc_point, rows, 0)[row] = move.position;
        const bool flags[] = {move.start_blocked, move.blocked_x,  move.blocked_y,
                              move.on_ground,     move.on_ceiling, move.on_wall_left,
                              move.on_wall_right};
        for (int i = 0; i < 7; i++)
            COLUMN(npy_bool, rows, i + 1)[row] = flags[i];
    }
}

static bool run_moves(FieldObject *self, const batch *rows, bound_rule *rule)
{
    pin held = pin_field(self);
    mover with = {&held.field->core, rule->core};
    bool done = true;
    if (!rule->callable)
        done = batch_run(rows, move_rows, &with);
    for (rule->row = 0; rule->callable && done && rule->row < rows->count; rule->row++) {
        move_rows(&with, rows, rule->row, rule->row + 1);
        done = !PyErr_Occurred();
    }
    unpin(held);

    for (Py_ssize_t row = 0; done && row < rows->count; row++) {
        pc_point position = COLUMN(pc_point, rows, 0)[row];
        if (!in_range(position)) {
            char what[64];
            PyOS_snprintf(what, sizeof what, "the position after the move in row %zd", row);
            return check_result(position, what);
        }
    }
    return done;
}

PyObject *field_move_many(FieldObject *self, FAST_ARGS)
{
    static const signature wanted = {"move_many", 2, 2, {"positions", "deltas", "rule", "threads"}};
    PyObject *found[4] = {0};
    bound_rule rule;
    if (!unpack(&wanted, args, nargs, kwnames, found) || !bind_rule(&rule, found[2], self))
        return NULL;
    batch rows;
    bool done = batch_start(&rows, (batch_input){found[0], "positions", POSITION},
                            (batch_input){found[1], "deltas", DELTA}, found[3], "pbbbbbbb") &&
                run_moves(self, &rows, &rule);
    return batch_finish(&rows, done, lent.moves_class);
}
