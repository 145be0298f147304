/* Converts a batch's inputs to arrays of points, and makes its result columns. See batch.h. */
#include "python/common/batch.h"

#include "python/common/free_threading.h"

static bool allocate_rows(point_rows *rows, batch_input input, Py_ssize_t count)
{
    rows->count = count;
    rows->points = input.kind == VELOCITY ? (void *)PyMem_New(pc_vector, (size_t)count)
                                          : (void *)PyMem_New(pc_point, (size_t)count);
    return rows->points || no_memory();
}

static bool parse_item(point_rows *rows, Py_ssize_t row, PyObject *item, const char *name,
                       point_kind kind)
{
    return kind == VELOCITY ? parse_velocity(item, name, &rows->velocities[row])
                            : parse_point(item, name, kind, &rows->points[row]);
}

/* Reads one row as a single call would, so that a batch accepts the same, and gives the same
 * errors. */
static bool parse_row(point_rows *rows, batch_input input, Py_ssize_t row)
{
    PyObject *item = !FREE_THREADED && PyList_CheckExact(input.object)
                         ? Py_XNewRef(PyList_GetItem(input.object, row))
                         : PySequence_GetItem(input.object, row);
    if (item && !PyTuple_CheckExact(item) && PyArray_Check(item))
        Py_SETREF(item, PyArray_ToList((PyArrayObject *)item));
    if (!item)
        return false;
    bool valid = parse_item(rows, row, item, input.name, input.kind);
    if (!valid &&
        (PyErr_ExceptionMatches(PyExc_TypeError) || PyErr_ExceptionMatches(PyExc_ValueError))) {
        /* Parse it again to name the row in the error. Naming every row would be slow. */
        char name[64];
        PyOS_snprintf(name, sizeof name, "%s row %zd", input.name, row);
        PyErr_Clear();
        valid = parse_item(rows, row, item, name, input.kind);
    }
    Py_DECREF(item);
    return valid;
}

/* Converts `count` coordinates, stopping at the first invalid one. Returns the number of complete
 * rows that it converted. */
static Py_ssize_t convert_floats(const double *numbers, npy_intp count, point_kind kind, void *out)
{
    npy_intp i = 0;
    if (kind == VELOCITY)
        for (; i < count && fabs(numbers[i]) <= PC_MAX_DELTA; i++)
            ((double *)out)[i] = numbers[i];
    else
        while (i < count && coordinate_from_double(numbers[i], kind, (int32_t *)out + i))
            i++;
    return i / 2;
}

/* Like convert_floats, for 32-bit or 64-bit integers. The first loop has no branch, so that the
 * compiler can vectorise it. The second runs only to find the first invalid coordinate. */
static inline Py_ssize_t convert_integers(const void *numbers, bool is_int64, npy_intp count,
                                          uint64_t limit, int32_t *out)
{
#define NUMBER(i) \
    (uint64_t)(is_int64 ? ((const int64_t *)numbers)[i] : ((const int32_t *)numbers)[i])
    uint64_t out_of_range = 0;
    for (npy_intp i = 0; i < count; i++) {
        uint64_t number = NUMBER(i);
        /* If the number is out of range, one term is negative and sets the top bit. */
        out_of_range |= (number + limit) | (limit - number);
        out[i] = (int32_t)number;
    }
    if (!(out_of_range >> 63))
        return count / 2;
    npy_intp i = 0;
    while (i < count && NUMBER(i) + limit <= 2 * limit)
        out[i] = (int32_t)NUMBER(i), i++;
    return i / 2;
}

static Py_ssize_t convert_numbers(PyArrayObject *array, point_kind kind, pc_point *points)
{
    const void *numbers = PyArray_DATA(array);
    int32_t *out = (int32_t *)points;
    if (PyArray_ISFLOAT(array))
        return convert_floats(numbers, PyArray_SIZE(array), kind, out);
    return convert_integers(numbers, PyArray_ITEMSIZE(array) == 8, PyArray_SIZE(array),
                            (uint64_t)limit_of(kind), out);
}

/* The fast path for an (N, 2) array. It converts rows up to the first that is invalid, and returns
 * how many it converted, or -1 on an error. parse_row handles the remaining rows. */
static Py_ssize_t convert_array(PyArrayObject *array, point_kind kind, pc_point *points)
{
    int from = PyArray_TYPE(array);
    if (!PyArray_ISINTEGER(array) && !PyArray_ISFLOAT(array))
        return 0;
    int to = kind == VELOCITY                         ? NPY_DOUBLE
             : PyArray_CanCastSafely(from, NPY_INT32) ? NPY_INT32
             : PyArray_CanCastSafely(from, NPY_INT64) ? NPY_INT64
                                                      : NPY_DOUBLE;
    PyObject *contiguous =
        PyArray_FROM_OTF((PyObject *)array, to, NPY_ARRAY_IN_ARRAY | NPY_ARRAY_FORCECAST);
    if (!contiguous)
        return -1;
    Py_ssize_t done = convert_numbers((PyArrayObject *)contiguous, kind, points);
    Py_DECREF(contiguous);
    return done;
}

static bool parse_rows_from(point_rows *rows, batch_input input, Py_ssize_t row)
{
    while (row >= 0 && row < rows->count && parse_row(rows, input, row))
        row++;
    return row == rows->count;
}

static bool parse_single(point_rows *rows, batch_input input)
{
    rows->single = true;
    return allocate_rows(rows, input, 1) &&
           parse_item(rows, 0, input.object, input.name, input.kind);
}

static bool parse_array(point_rows *rows, batch_input input)
{
    PyArrayObject *array = (PyArrayObject *)input.object;
    int dimensions = PyArray_NDIM(array);
    if (dimensions == 1 && PyArray_SIZE(array) == 2)
        return parse_single(rows, input);
    if (dimensions == 1 && PyArray_SIZE(array) == 0)
        return allocate_rows(rows, input, 0);
    if (dimensions == 2 && PyArray_DIM(array, 1) == 2)
        return allocate_rows(rows, input, PyArray_DIM(array, 0)) &&
               parse_rows_from(rows, input, convert_array(array, input.kind, rows->points));
    PyObject *shape = PyArray_IntTupleFromIntp(dimensions, PyArray_DIMS(array));
    if (shape)
        PyErr_Format(PyExc_ValueError, "%s must have the shape (N, 2) or be one point, not %R",
                     input.name, shape);
    Py_XDECREF(shape);
    return false;
}

/* Reads an array, an object that converts to one, a sequence of points, or a single point. */
static bool parse_rows(point_rows *rows, batch_input input)
{
    PyObject *object = input.object;
    if (PyArray_Check(object))
        return parse_array(rows, input);
    if (!PyList_Check(object) && !PyTuple_Check(object) &&
        PyObject_HasAttrString(object, "__array__")) {
        input.object = PyArray_FROM_O(object);
        bool valid = input.object && parse_array(rows, input);
        Py_XDECREF(input.object);
        return valid;
    }
    if (!PySequence_Check(object) || PyUnicode_Check(object) || PyBytes_Check(object)) {
        PyErr_Format(PyExc_TypeError, "%s must be an (N, 2) array or a list of points, not %.80s",
                     input.name, Py_TYPE(object)->tp_name);
        return false;
    }
    Py_ssize_t count = PySequence_Size(object);
    if (count <= 0)
        return count == 0 && allocate_rows(rows, input, 0);
    PyObject *first = PySequence_GetItem(object, 0);
    if (!first)
        return false;
    bool single = PyNumber_Check(first) && !PySequence_Check(first);
    Py_DECREF(first);
    return single ? parse_single(rows, input)
                  : allocate_rows(rows, input, count) && parse_rows_from(rows, input, 0);
}

bool batch_start(batch *rows, batch_input first, batch_input second, PyObject *threads)
{
    *rows = (batch){.second.single = !second.object};
    int32_t thread_count = 0;
    if (threads && threads != Py_None &&
        !parse_integer(threads, "threads", 1, INT32_MAX, &thread_count))
        return false;
    rows->threads = thread_count;

    point_rows *a = &rows->first, *b = &rows->second;
    if (!parse_rows(a, first) || (second.object && !parse_rows(b, second)))
        return false;
    if (second.object && a->count != b->count) { /* A (1, 2) array broadcasts, as in NumPy. */
        a->single = a->count == 1;
        b->single = b->count == 1;
        if (!a->single && !b->single) {
            PyErr_Format(PyExc_ValueError,
                         "%s and %s must be equally long, or one point, not %zd and %zd rows",
                         first.name, second.name, a->count, b->count);
            return false;
        }
    }
    rows->count = a->single && second.object ? b->count : a->count;
    return true;
}

void batch_free(batch *rows)
{
    PyMem_Free(rows->first.points);
    PyMem_Free(rows->second.points);
    Py_XDECREF(rows->result);
}

PyObject *new_column(const batch *rows, column_type type)
{
    static const int dtypes[] = {[POINT_COLUMN] = NPY_INT32,
                                 [FLAG_COLUMN] = NPY_BOOL,
                                 [INTEGER_COLUMN] = NPY_INT64,
                                 [REAL_COLUMN] = NPY_DOUBLE,
                                 [OBJECT_COLUMN] = NPY_OBJECT};
    npy_intp shape[2] = {rows->count, 2};
    return PyArray_SimpleNew(type == POINT_COLUMN ? 2 : 1, shape, dtypes[type]);
}

interned_column_names column_names;

bool intern_column_names(void)
{
#define INTERN(name) (column_names.name = PyUnicode_InternFromString(#name))
    return INTERN(blocked_at) && INTERN(blocked_x) && INTERN(blocked_y) && INTERN(contact) &&
           INTERN(hit) && INTERN(member) && INTERN(normal) && INTERN(on_ceiling) &&
           INTERN(on_ground) && INTERN(on_wall_left) && INTERN(on_wall_right) && INTERN(position) &&
           INTERN(start_blocked) && INTERN(steps) && INTERN(target) && INTERN(touched) &&
           INTERN(hits) && INTERN(ground) && INTERN(entered) && INTERN(exited);
#undef INTERN
}

bool batch_new_result(batch *rows, PyTypeObject *result_class)
{
    rows->result = PyType_GenericAlloc(result_class, 0);
    return rows->result != NULL;
}

bool batch_set_column(batch *rows, PyObject *name, PyObject *column)
{
    const bool done = column && PyObject_GenericSetAttr(rows->result, name, column) == 0;
    Py_XDECREF(column);
    return done;
}

void *batch_add_column(batch *rows, PyObject *name, column_type type)
{
    PyObject *column = new_column(rows, type);
    return batch_set_column(rows, name, column) ? column_data(column) : NULL;
}
