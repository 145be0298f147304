/* Field's batch methods: blocked_many, sweep_many and move_many. batch.h has what they share. */
#include "python/field/field_type.h"

#include "core/motion/checked_rule.h"
#include "core/motion/move.h"
#include "core/query/sweep.h"
#include "python/field/move_columns.h"
#include "python/rule/rules_type.h"

/* On a tile level, switches `use` to a flat copy of the field if that is worthwhile. `saving_ns` is
 * the time that a flat copy saves on each row. */
static void prefer_flat_copy(field_use *use, const batch *rows, int64_t saving_ns)
{
    cached_field *field = use->pinned.field;
    if (pc_flat_copy_for_batch(&field->flat, &field->core.difference, saving_ns * rows->count))
        use->view.difference = (pc_layer){.bitmap = field->flat.bitmap};
}

/* What the threads of blocked_many or sweep_many read, and the columns that they write. */
typedef struct {
    const pc_field *field;
    bool *blocked;
    pc_sweeps sweeps;
    pc_point *blocked_at;
} query_job;

/* Runs `work` on a snapshot of the field, so that other threads may edit the level meanwhile. */
static bool run_queries(FieldObject *self, const batch *rows, batch_work work, query_job *job,
                        int64_t saving_ns)
{
    field_use use;
    begin_use(&use, self, WITHOUT_GIL);
    prefer_flat_copy(&use, rows, saving_ns);
    job->field = use.core;
    bool done = batch_run(rows, work, job);
    end_use(&use);
    return done;
}

static void blocked_rows(const void *context, const batch *rows, Py_ssize_t start, Py_ssize_t end)
{
    const query_job *job = context;
    const pc_field field = *job->field; /* Writing a result cannot change this copy. */
    /* The terrain's answers are stored without a branch, which would be mispredicted. */
    for (Py_ssize_t row = start; row < end; row++)
        job->blocked[row] = pc_field_in_terrain(&field, point_in_row(&rows->first, row));
    for (Py_ssize_t row = start; field.members && row < end; row++)
        job->blocked[row] =
            job->blocked[row] || pc_field_blocked(job->field, point_in_row(&rows->first, row));
}

PyObject *field_blocked_many(FieldObject *self, PyObject *positions, PyObject *threads)
{
    PyObject *blocked = NULL;
    batch rows;
    if (batch_start(&rows, (batch_input){positions, "positions", POSITION}, NO_INPUT, threads) &&
        (blocked = new_column(&rows, FLAG_COLUMN))) {
        query_job job = {.blocked = column_data(blocked)};
        if (!run_queries(self, &rows, blocked_rows, &job, PC_FLAT_POINT_SAVING_NS))
            Py_CLEAR(blocked);
    }
    batch_free(&rows);
    return blocked;
}

static void sweep_rows(const void *context, const batch *rows, Py_ssize_t start, Py_ssize_t end)
{
    const query_job *job = context;
    pc_point starts[PC_SWEEP_BATCH_SIZE], ends[PC_SWEEP_BATCH_SIZE];
    for (Py_ssize_t row = start; row < end; row += PC_SWEEP_BATCH_SIZE) {
        int count = (int)Py_MIN(PC_SWEEP_BATCH_SIZE, end - row);
        pc_sweeps sweeps = {.position = job->sweeps.position + row,
                            .hit = job->sweeps.hit + row,
                            .normal = job->sweeps.normal + row,
                            .steps = job->sweeps.steps + row,
                            .start_blocked = job->sweeps.start_blocked + row};
        pc_field_sweep_batch(job->field, points_in_rows(&rows->first, row, count, starts),
                             points_in_rows(&rows->second, row, count, ends), count, &sweeps);
        for (int i = 0; i < count; i++)
            job->blocked_at[row + i] = pc_subtract(sweeps.position[i], sweeps.normal[i]);
    }
}

static bool add_sweep_columns(batch *rows, query_job *job)
{
    return ADD_COLUMN(rows, job->sweeps, position) && ADD_COLUMN(rows, job->sweeps, hit) &&
           ADD_COLUMN(rows, job->sweeps, normal) && ADD_COLUMN(rows, *job, blocked_at) &&
           ADD_COLUMN(rows, job->sweeps, steps) && ADD_COLUMN(rows, job->sweeps, start_blocked);
}

PyObject *field_sweep_many(FieldObject *self, PyObject *starts, PyObject *ends, PyObject *threads)
{
    PyObject *result = NULL;
    batch rows;
    query_job job = {0};
    if (batch_start(&rows, (batch_input){starts, "starts", POSITION},
                    (batch_input){ends, "ends", POSITION}, threads) &&
        batch_new_result(&rows, registered.sweeps_class) && add_sweep_columns(&rows, &job) &&
        run_queries(self, &rows, sweep_rows, &job, PC_FLAT_SWEEP_SAVING_NS))
        result = Py_NewRef(rows.result);
    batch_free(&rows);
    return result;
}

/* What the threads of move_many read, and the columns that they write. */
typedef struct {
    bound_rule rule;
    move_columns columns;
    bool *invalid_step, *stalled; /* NULL unless the steps are checked: see checked_rule.h */
} move_job;

/* If the rule fails, this gives the row a position that is out of range, and returns early. */
static void move_each_row(const void *context, const batch *rows, Py_ssize_t start, Py_ssize_t end)
{
    const move_job *job = context;
    const bound_rule *rule = &job->rule;
    for (Py_ssize_t row = start; row < end; row++) {
        pc_point delta = point_in_row(&rows->second, row);
        pc_checked_rule checked = {.rule = rule->core, .steps_left = abs(delta.x) + abs(delta.y)};
        pc_move move;
        if (!pc_field_move(rule->use.core, point_in_row(&rows->first, row), delta, delta,
                           job->invalid_step ? pc_rule_checked(&checked) : rule->core, &move)) {
            job->columns.plain.position[row] = (pc_point){INT32_MAX, INT32_MAX};
            return;
        }
        store_moves(&job->columns, row, &move, 1);
        if (job->invalid_step) {
            job->invalid_step[row] = checked.invalid_step;
            job->stalled[row] = checked.stalled;
        }
    }
}

/* move_each_row, but faster, for a rule in C whose steps are not checked. */
static void move_rows(const void *context, const batch *rows, Py_ssize_t start, Py_ssize_t end)
{
    enum { BLOCK = 512 };
    const move_job *job = context;
    pc_point starts[BLOCK], deltas[BLOCK];
    pc_move moves[BLOCK];
    for (Py_ssize_t row = start; row < end; row += BLOCK) {
        const int count = (int)Py_MIN(BLOCK, end - row);
        if (!pc_field_move_batch(
                job->rule.use.core, points_in_rows(&rows->first, row, count, starts),
                points_in_rows(&rows->second, row, count, deltas), count, &job->rule.core, moves)) {
            move_each_row(job, rows, row, end); /* to find the first row that fails */
            return;
        }
        store_moves(&job->columns, row, moves, count);
    }
}

/* A rule written in Python needs the GIL, so its rows run one by one on the calling thread. */
static bool run_python_moves(const batch *rows, move_job *job, Py_ssize_t row)
{
    for (; row < rows->count; row++) {
        job->rule.row = row;
        move_each_row(job, rows, row, row + 1);
        if (PyErr_Occurred())
            return false;
    }
    return true;
}

/* Raises for the first move whose compiled rule failed, or that ended beyond the coordinate limit.
 */
static bool check_end_positions(const batch *rows, move_job *job)
{
    for (Py_ssize_t row = 0; row < rows->count; row++) {
        if (!in_range(job->columns.plain.position[row]) && retry_in_python(&job->rule) &&
            !run_python_moves(rows, job, row))
            return false;
        if (!in_range(job->columns.plain.position[row])) {
            char what[64];
            PyOS_snprintf(what, sizeof what, "the position after the move in row %zd", row);
            return check_result(job->columns.plain.position[row], what);
        }
    }
    return true;
}

/* Runs the moves of a job whose rule is bound, and returns a Moves. */
static PyObject *run_moves(batch *rows, move_job *job, const LevelObject *level)
{
    if (!job->rule.in_python)
        prefer_flat_copy(&job->rule.use, rows, PC_FLAT_SWEEP_SAVING_NS);
    bool done = new_moves(rows, &job->columns, level) &&
                (job->rule.in_python
                     ? run_python_moves(rows, job, 0)
                     : batch_run(rows, job->invalid_step ? move_each_row : move_rows, job)) &&
                check_end_positions(rows, job);
    return done ? Py_NewRef(rows->result) : NULL;
}

/* Like run_moves, but a bad step is recorded instead of raising. Returns the Moves and two columns.
 */
static PyObject *run_checked_moves(batch *rows, move_job *job, const LevelObject *level)
{
    PyObject *invalid_step = new_column(rows, FLAG_COLUMN);
    PyObject *stalled = invalid_step ? new_column(rows, FLAG_COLUMN) : NULL;
    if (!stalled) {
        Py_XDECREF(invalid_step);
        return NULL;
    }
    job->invalid_step = column_data(invalid_step);
    job->stalled = column_data(stalled);
    job->rule.allow_blocked = job->rule.tree.allow_blocked = true;
    return Py_BuildValue("(NNN)", run_moves(rows, job, level), invalid_step, stalled);
}

static PyObject *move_many(FieldObject *self, PyObject *positions, PyObject *deltas, PyObject *rule,
                           bool drop, PyObject *threads, bool check_steps)
{
    PyObject *result = NULL;
    batch rows;
    move_job job = {0};
    if (batch_start(&rows, (batch_input){positions, "positions", POSITION},
                    (batch_input){deltas, "deltas", DELTA}, threads) &&
        bind_rule(&job.rule, rule, self, drop ? WITHOUT_GIL | DROP_THROUGH : WITHOUT_GIL)) {
        result = check_steps ? run_checked_moves(&rows, &job, self->level)
                             : run_moves(&rows, &job, self->level);
        unbind_rule(&job.rule);
    }
    batch_free(&rows);
    return result;
}

PyObject *field_move_many(FieldObject *self, PyObject *positions, PyObject *deltas, PyObject *rule,
                          bool drop, PyObject *threads)
{
    return move_many(self, positions, deltas, rule, drop, threads, false);
}

PyObject *field_move_many_checked(FieldObject *self, PyObject *positions, PyObject *deltas,
                                  PyObject *rule)
{
    return move_many(self, positions, deltas, rule, false, NULL, true);
}
