/* The functions of move_columns.h. */
#include "python/field/move_columns.h"

/* Adds Moves.touched, which is a dict with a column for each sensor. */
static bool add_touched_columns(batch *rows, move_columns *columns, const LevelObject *level)
{
    PyObject *touched = PyDict_New();
    bool done = batch_set_column(rows, column_names.touched, touched);
    for (int i = 0; done && i < columns->sensor_count; i++) {
        PyObject *column = new_column(rows, FLAG_COLUMN);
        done = column &&
               PyDict_SetItem(touched, PyTuple_GET_ITEM(level->sensor_names, i), column) == 0;
        if (done)
            columns->touched[i] = column_data(column);
        Py_XDECREF(column);
    }
    return done;
}

bool new_moves(batch *rows, move_columns *columns, const LevelObject *level)
{
    columns->sensor_count = (int)PyTuple_GET_SIZE(level->sensor_names);
    return batch_new_result(rows, registered.moves_class) &&
           ADD_COLUMN(rows, columns->plain, position) &&
           ADD_COLUMN(rows, columns->plain, start_blocked) &&
           ADD_COLUMN(rows, columns->plain, blocked_x) &&
           ADD_COLUMN(rows, columns->plain, blocked_y) &&
           ADD_COLUMN(rows, columns->plain, on_ground) &&
           ADD_COLUMN(rows, columns->plain, on_ceiling) &&
           ADD_COLUMN(rows, columns->plain, on_wall_left) &&
           ADD_COLUMN(rows, columns->plain, on_wall_right) &&
           add_touched_columns(rows, columns, level);
}

void store_moves(const move_columns *columns, Py_ssize_t start, const pc_move *moves, int count)
{
    /* The copy tells the compiler that writing to a column cannot change the pointers. */
    const plain_columns to = columns->plain;
    for (Py_ssize_t i = 0, row = start; i < count; i++, row++) {
        to.position[row] = moves[i].position;
        to.start_blocked[row] = moves[i].start_blocked;
        to.blocked_x[row] = moves[i].blocked_x;
        to.blocked_y[row] = moves[i].blocked_y;
        to.on_ground[row] = moves[i].on_ground;
        to.on_ceiling[row] = moves[i].on_ceiling;
        to.on_wall_left[row] = moves[i].on_wall_left;
        to.on_wall_right[row] = moves[i].on_wall_right;
    }
    for (int sensor = 0; sensor < columns->sensor_count; sensor++)
        for (int i = 0; i < count; i++)
            columns->touched[sensor][start + i] = moves[i].touched >> sensor & 1;
}
