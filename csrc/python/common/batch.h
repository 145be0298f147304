/* The parts that all batch calls, such as Field.sweep_many, have in common.
 *
 * A batch has one or two input arrays of points, with a row for each query. Each attribute of its
 * result is a column: a NumPy array with an item for each row. A batch call goes like this:
 *
 *     batch_start, batch_new_result, ADD_COLUMN for each column, batch_run, and batch_free.
 */
#ifndef PIXCOL_BATCH_H
#define PIXCOL_BATCH_H

#include "python/common/arguments.h"

/* One of a batch's inputs, converted and checked. */
typedef struct {
    union { /* a private copy, so that no other thread can change it after the check */
        pc_point *points;
        pc_vector *velocities; /* for the kind VELOCITY */
    };
    Py_ssize_t count;
    bool single; /* There is one point, which is used for every row. */
} point_rows;

typedef struct {
    point_rows first, second;
    Py_ssize_t count; /* the number of rows */
    int threads;      /* 0 lets batch_run choose */
    PyObject *result; /* NULL until batch_new_result */
} batch;

/* An argument that holds a point for each row, or one point for all rows. */
typedef struct {
    PyObject *object;
    const char *name; /* for error messages */
    point_kind kind;
} batch_input;

/* The second input of a call that has only one. */
#define NO_INPUT ((batch_input){0})

/* Converts and checks the inputs. `threads` is the call's argument of that name, or NULL.
 * Call batch_free afterwards, even if this fails. */
bool batch_start(batch *rows, batch_input first, batch_input second, PyObject *threads);
/* Frees the inputs, and releases the batch's reference to its result. */
void batch_free(batch *rows);

/* The point that `input` holds for a row. */
static inline pc_point point_in_row(const point_rows *input, Py_ssize_t row)
{
    return input->points[input->single ? 0 : row];
}

/* The points of `count` rows from `row` on, as an array. A single point is repeated in `space`. */
static inline const pc_point *points_in_rows(const point_rows *input, Py_ssize_t row, int count,
                                             pc_point *space)
{
    for (int i = 0; input->single && i < count; i++)
        space[i] = input->points[0];
    return input->single ? space : input->points + row;
}

typedef enum {
    POINT_COLUMN,   /* pc_point in C; an (N, 2) int32 array in Python */
    FLAG_COLUMN,    /* bool */
    INTEGER_COLUMN, /* int64_t */
    REAL_COLUMN,    /* double */
    OBJECT_COLUMN,  /* PyObject *, which starts as NULL */
} column_type;

_Static_assert(sizeof(bool) == sizeof(npy_bool), "C writes bools into NumPy's bool arrays");

/* Returns a new, uninitialised array with an item for each row. */
PyObject *new_column(const batch *rows, column_type type);

/* The items of an array from new_column. */
static inline void *column_data(PyObject *column)
{
    return PyArray_DATA((PyArrayObject *)column);
}

/* The name of each column, as an interned string. Making them anew would slow a small batch. */
typedef struct {
    PyObject *blocked_at, *blocked_x, *blocked_y, *contact, *hit, *member, *normal, *on_ceiling,
        *on_ground, *on_wall_left, *on_wall_right, *position, *start_blocked, *steps, *target,
        *touched, *hits, *ground, *entered, *exited;
} interned_column_names;

extern interned_column_names column_names;

/* Fills in column_names. Call it once, when the module is made. */
bool intern_column_names(void);

/* Makes rows->result, an instance of `result_class`, such as Sweeps, with no attributes yet. It
 * skips __init__, since that of a frozen dataclass would take most of the time of a small batch. */
bool batch_new_result(batch *rows, PyTypeObject *result_class);
/* Sets an attribute of rows->result. It steals `column`, which may be NULL after an error. */
bool batch_set_column(batch *rows, PyObject *name, PyObject *column);
/* Adds a new column to rows->result, and returns its items. */
void *batch_add_column(batch *rows, PyObject *name, column_type type);

/* Adds a column that has the name and the type of the struct member `pointers.name`, and points
 * that member at its items. The expression is NULL if this fails. */
#define ADD_COLUMN(rows, pointers, name)                              \
    ((pointers).name = batch_add_column(rows, column_names.name,      \
                                        _Generic((pointers).name,     \
                                            pc_point *: POINT_COLUMN, \
                                            bool *: FLAG_COLUMN,      \
                                            int64_t *: INTEGER_COLUMN)))

/* Computes the rows from `start` up to, but not including, `end`. It runs without the GIL, and
 * other threads may run it on other rows at the same time. */
typedef void (*batch_work)(const void *context, const batch *rows, Py_ssize_t start,
                           Py_ssize_t end);

/* Runs `work` on every row. It fails if a signal handler raises, as on Ctrl-C. See threads.c. */
bool batch_run(const batch *rows, batch_work work, const void *context);

#endif
