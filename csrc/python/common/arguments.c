/* Converts and checks the arguments of single calls. batch.c does the same for arrays of points. */
#include "python/common/arguments.h"

#include "python/common/free_threading.h"

#include <math.h>

/* The coordinate limit as error messages give it: a piece of a format, and its arguments. */
#define COORDINATE_LIMIT_FORMAT "+-2^%d (%d)"
#define COORDINATE_LIMIT_ARGUMENTS EXPONENT_OF(PC_MAX_COORDINATE), PC_MAX_COORDINATE

static bool store_keyword(const signature *wanted, PyObject *name, PyObject *value,
                          PyObject **found)
{
    for (int i = 0; wanted->names[i]; i++) {
        if (PyUnicode_CompareWithASCIIString(name, wanted->names[i]) != 0)
            continue;
        if (found[i]) {
            PyErr_Format(PyExc_TypeError, "%s() got two values for %R", wanted->function, name);
            return false;
        }
        found[i] = value;
        return true;
    }
    PyErr_Format(PyExc_TypeError, "%s() got an unexpected keyword argument %R", wanted->function,
                 name);
    return false;
}

static bool store_positional(const signature *wanted, PyObject *const *args, Py_ssize_t nargs,
                             PyObject **found)
{
    if (nargs > wanted->positional) {
        PyErr_Format(PyExc_TypeError, "%s() takes at most %d positional argument%s (%zd given)",
                     wanted->function, wanted->positional, wanted->positional == 1 ? "" : "s",
                     nargs);
        return false;
    }
    for (Py_ssize_t i = 0; i < nargs; i++)
        found[i] = args[i];
    return true;
}

static bool check_required(const signature *wanted, PyObject *const *found)
{
    for (int i = 0; i < wanted->required; i++)
        if (!found[i]) {
            PyErr_Format(PyExc_TypeError, "%s() is missing the argument '%s'", wanted->function,
                         wanted->names[i]);
            return false;
        }
    return true;
}

bool unpack_general(const signature *wanted, FAST_ARGS, PyObject **found)
{
    bool valid = store_positional(wanted, args, nargs, found);
    for (Py_ssize_t i = 0; valid && kwnames && i < PyTuple_GET_SIZE(kwnames); i++)
        valid = store_keyword(wanted, PyTuple_GET_ITEM(kwnames, i), args[nargs + i], found);
    return valid && check_required(wanted, found);
}

bool unpack_tuple(const signature *wanted, PyObject *args, PyObject *keywords, PyObject **found)
{
    bool valid = store_positional(wanted, PySequence_Fast_ITEMS(args), Py_SIZE(args), found) &&
                 (!keywords || PyArg_ValidateKeywordArguments(keywords));
    PyObject *name, *value;
    for (Py_ssize_t at = 0; valid && keywords && PyDict_Next(keywords, &at, &name, &value);)
        valid = store_keyword(wanted, name, value, found);
    return valid && check_required(wanted, found);
}

bool coordinate_from_double(double number, point_kind kind, int32_t *coordinate)
{
    if (!(number >= -limit_of(kind) && number < limit_of(kind) + 1))
        return false;
    int32_t whole = (int32_t)number;
    *coordinate = whole - (whole > number); /* rounds down, also below zero */
    return kind == POSITION || whole == number;
}

/* Reads any real number. Returns 1 on success, 0 without raising if `item` is not a real number,
 * and -1 if its __float__ raised. An int too large for a double is read as 1e300, which then fails
 * the caller's range check. */
static int read_number(PyObject *item, double *number)
{
    bool built_in = PyFloat_CheckExact(item) || PyLong_CheckExact(item);
    if (!built_in && (PyComplex_Check(item) || PyArray_IsScalar(item, ComplexFloating) ||
                      (PyArray_Check(item) && PyArray_NDIM((PyArrayObject *)item) > 0) ||
                      PyArray_IsScalar(item, Flexible)))
        return 0;
    *number = PyFloat_AsDouble(item);
    if (*number != -1 || !PyErr_Occurred())
        return 1;
    bool overflowed = PyErr_ExceptionMatches(PyExc_OverflowError);
    if (!overflowed && !PyErr_ExceptionMatches(PyExc_TypeError))
        return -1;
    PyErr_Clear();
    *number = 1e300;
    return overflowed;
}

/* Raises "<name> must be <wanted>, not <object><remedy>", and returns false. */
static bool raise_must_be(PyObject *type, const char *name, const char *wanted, PyObject *object,
                          const char *remedy)
{
    PyObject *shown = PyObject_Repr(object);
    if (!shown) { /* repr() fails for an int with too many digits. */
        PyErr_Clear();
        shown = PyUnicode_FromString(Py_TYPE(object)->tp_name);
    }
    if (shown)
        PyErr_Format(type, "%s must be %s, not %.80U%s", name, wanted, shown, remedy);
    Py_XDECREF(shown);
    return false;
}

static bool raise_not_a_pair(const char *name, PyObject *object)
{
    return raise_must_be(PyExc_TypeError, name, "a pair of numbers (x, y)", object, "");
}

/* Raises a ValueError that says why coordinate_from_double refused `number`. */
static bool raise_bad_coordinate(double number, const char *name, point_kind kind, PyObject *object)
{
    if (!isfinite(number))
        return raise_must_be(PyExc_ValueError, name, "finite", object, "");
    if (fabs(number) > limit_of(kind)) {
        char wanted[64];
        if (kind == DELTA)
            PyOS_snprintf(wanted, sizeof wanted, "within +-%d on each axis", PC_MAX_DELTA);
        else
            PyOS_snprintf(wanted, sizeof wanted, "within " COORDINATE_LIMIT_FORMAT,
                          COORDINATE_LIMIT_ARGUMENTS);
        return raise_must_be(PyExc_ValueError, name, wanted, object, "");
    }
    return raise_must_be(PyExc_ValueError, name, "whole pixels", object,
                         kind == DELTA ? "; a Body moves by fractions and carries the remainder"
                                       : "");
}

/* The two items of a built-in tuple or list, which need no references, or NULL. */
static inline PyObject **plain_pair(PyObject *object)
{
    const bool plain = PyTuple_CheckExact(object) || (!FREE_THREADED && PyList_CheckExact(object));
    return plain && Py_SIZE(object) == 2 ? PySequence_Fast_ITEMS(object) : NULL;
}

static bool read_pair(PyObject *object, const char *name, double *pair)
{
    PyObject **items = plain_pair(object);
    if (items && PyFloat_CheckExact(items[0]) && PyFloat_CheckExact(items[1])) {
        pair[0] = PyFloat_AS_DOUBLE(items[0]);
        pair[1] = PyFloat_AS_DOUBLE(items[1]);
        return true;
    }
    if (!PySequence_Check(object) || PyBytes_Check(object) || PyByteArray_Check(object) ||
        PySequence_Size(object) != 2) {
        PyErr_Clear();
        return raise_not_a_pair(name, object);
    }
    for (int axis = 0; axis < 2; axis++) {
        PyObject *item = PySequence_GetItem(object, axis);
        int read = item ? read_number(item, &pair[axis]) : -1;
        Py_XDECREF(item);
        if (read <= 0)
            return read == 0 && raise_not_a_pair(name, object);
    }
    return true;
}

static bool check_real(double number, const char *name, double minimum, double maximum,
                       PyObject *object)
{
    if (number >= minimum && number <= maximum)
        return true;
    char wanted[64];
    PyOS_snprintf(wanted, sizeof wanted, "from %.10g to %.10g", minimum, maximum);
    return raise_must_be(PyExc_ValueError, name, isfinite(number) ? wanted : "finite", object, "");
}

bool parse_real(PyObject *object, const char *name, double minimum, double maximum, double *number)
{
    int read = read_number(object, number);
    if (read <= 0)
        return read == 0 && raise_must_be(PyExc_TypeError, name, "a number", object, "");
    return check_real(*number, name, minimum, maximum, object);
}

bool parse_real_pair(PyObject *object, const char *name, double minimum, double maximum,
                     double *pair)
{
    return read_pair(object, name, pair) && check_real(pair[0], name, minimum, maximum, object) &&
           check_real(pair[1], name, minimum, maximum, object);
}

bool parse_velocity(PyObject *object, const char *name, pc_vector *velocity)
{
    double pair[2] = {0};
    const bool valid = parse_real_pair(object, name, -PC_MAX_DELTA, PC_MAX_DELTA, pair);
    *velocity = (pc_vector){pair[0], pair[1]};
    return valid;
}

bool parse_origin(PyObject *object, pc_point size, pc_point *origin)
{
    static const char *const names[] = {"topleft",    "midtop",    "topright",
                                        "midleft",    "center",    "midright",
                                        "bottomleft", "midbottom", "bottomright"};
    *origin = (pc_point){0, 0};
    if (!PyUnicode_Check(object))
        return object == Py_None || parse_point(object, "origin", POSITION, origin);
    for (int i = 0; i < 9; i++)
        if (PyUnicode_CompareWithASCIIString(object, names[i]) == 0) {
            *origin = (pc_point){i % 3 * size.x / 2, i / 3 * size.y / 2};
            return true;
        }
    return raise_must_be(PyExc_ValueError, "origin",
                         "a point, or a name as on a pygame.Rect such as 'center' or 'midbottom'",
                         object, "");
}

/* Reads an int straight from CPython's representation, if it fits one 30-bit digit. */
static inline bool small_int(PyLongObject *number, Py_ssize_t *value)
{
#if PY_VERSION_HEX >= 0x030c0000
    if (!PyUnstable_Long_IsCompact(number))
        return false;
    *value = PyUnstable_Long_CompactValue(number);
#else
    if ((size_t)(Py_SIZE(number) + 1) > 2)
        return false;
    *value = Py_SIZE(number) ? Py_SIZE(number) * (Py_ssize_t)number->ob_digit[0] : 0;
#endif
    return true;
}

/* The fast path, for a built-in int or float that is valid. It returns false, without raising, for
 * anything else. */
static inline bool read_builtin_coordinate(PyObject *item, point_kind kind, int32_t *coordinate)
{
    if (!PyLong_CheckExact(item))
        return PyFloat_CheckExact(item) &&
               coordinate_from_double(PyFloat_AS_DOUBLE(item), kind, coordinate);
    Py_ssize_t value;
    if (!small_int((PyLongObject *)item, &value))
        return false;
    *coordinate = (int32_t)value;
    return value >= -limit_of(kind) && value <= limit_of(kind);
}

bool parse_point(PyObject *object, const char *name, point_kind kind, pc_point *point)
{
    PyObject **items = plain_pair(object);
    int32_t x, y;
    if (items && read_builtin_coordinate(items[0], kind, &x) &&
        read_builtin_coordinate(items[1], kind, &y)) {
        /* The caller will load both at once, which stalls the processor after two stores. */
        const uint64_t both = (uint32_t)(PY_LITTLE_ENDIAN ? x : y) |
                              (uint64_t)(uint32_t)(PY_LITTLE_ENDIAN ? y : x) << 32;
        memcpy(point, &both, sizeof both);
        return true;
    }
    double pair[2];
    if (!read_pair(object, name, pair))
        return false;
    for (int axis = 0; axis < 2; axis++)
        if (!coordinate_from_double(pair[axis], kind, axis ? &point->y : &point->x))
            return raise_bad_coordinate(pair[axis], name, kind, object);
    return true;
}

bool parse_corner(PyObject *object, pc_point *corner)
{
    PyObject *const *xy = tuple_items(object, "corner", 2);
    return xy && parse_integer(xy[0], "x", INT32_MIN, INT32_MAX, &corner->x) &&
           parse_integer(xy[1], "y", INT32_MIN, INT32_MAX, &corner->y);
}

bool parse_direction(PyObject *object, pc_point *direction)
{
    return parse_point(object, "direction", WHOLE, direction) &&
           (abs(direction->x) + abs(direction->y) == 1 ||
            raise_must_be(PyExc_ValueError, "direction",
                          "a unit step: (1, 0), (-1, 0), (0, 1) or (0, -1)", object, ""));
}

bool parse_down(PyObject *object, pc_point *down)
{
    *down = (pc_point){0, 0};
    return object == Py_None ||
           (parse_point(object, "down", WHOLE, down) &&
            (abs(down->x) + abs(down->y) == 1 ||
             raise_must_be(PyExc_ValueError, "down",
                           "(0, 1), (0, -1), (1, 0), (-1, 0), or None for a game seen from above",
                           object, "")));
}

bool parse_integer(PyObject *object, const char *name, int32_t minimum, int32_t maximum,
                   int32_t *value)
{
    Py_ssize_t number = PyNumber_AsSsize_t(object, NULL);
    if (number == -1 && PyErr_Occurred()) {
        if (!PyErr_ExceptionMatches(PyExc_TypeError))
            return false;
        PyErr_Clear();
        return raise_must_be(PyExc_TypeError, name, "an integer", object, "");
    }
    if (number < minimum || number > maximum) {
        char wanted[40];
        PyOS_snprintf(wanted, sizeof wanted, "from %d to %d", (int)minimum, (int)maximum);
        return raise_must_be(PyExc_ValueError, name, wanted, object, "");
    }
    *value = (int32_t)number;
    return true;
}

bool parse_int64(PyObject *object, const char *name, int64_t *value)
{
    if (!PyIndex_Check(object))
        return raise_must_be(PyExc_TypeError, name, "an integer", object, "");
    *value = PyLong_AsLongLong(object);
    return *value != -1 || !PyErr_Occurred();
}

bool parse_flag(PyObject *object, bool *flag)
{
    int truth = PyObject_IsTrue(object);
    *flag = truth > 0;
    return truth >= 0;
}

bool parse_text(PyObject *object, const char *name, const char **text)
{
    return check_type(object, name, &PyUnicode_Type) && (*text = PyUnicode_AsUTF8(object));
}

bool check_not_deleted(PyObject *value, const char *name)
{
    if (!value)
        PyErr_Format(PyExc_AttributeError, "the attribute '%s' cannot be deleted", name);
    return value != NULL;
}

bool check_type(PyObject *object, const char *name, PyTypeObject *type)
{
    if (PyObject_TypeCheck(object, type))
        return true;
    /* Users know pixcol._core.LevelBase as Level. */
    const char *dot = strrchr(type->tp_name, '.'), *start = dot ? dot + 1 : type->tp_name;
    const char *end = strstr(start, "Base");
    char wanted[80];
    PyOS_snprintf(wanted, sizeof wanted, "%.*s", end ? (int)(end - start) : INT_MAX, start);
    PyErr_Format(PyExc_TypeError, "%s must be a %s, not %.80s", name, wanted,
                 Py_TYPE(object)->tp_name);
    return false;
}

PyObject *const *tuple_items(PyObject *object, const char *name, Py_ssize_t count)
{
    if (PyTuple_Check(object) && PyTuple_GET_SIZE(object) == count)
        return PySequence_Fast_ITEMS(object);
    char wanted[40];
    PyOS_snprintf(wanted, sizeof wanted, "a tuple of %d items", (int)count);
    raise_must_be(PyExc_TypeError, name, wanted, object, "");
    return NULL;
}

bool parse_rect(PyObject *object, pc_rect *rect)
{
    static const char *const names[] = {"the x of region", "the y of region", "the width of region",
                                        "the height of region"};
    if (!PySequence_Check(object) || PySequence_Size(object) != 4) {
        PyErr_Clear();
        return raise_must_be(PyExc_TypeError, "region", "(x, y, width, height)", object, "");
    }
    int32_t values[4];
    for (int i = 0; i < 4; i++) {
        PyObject *item = PySequence_GetItem(object, i);
        bool valid = item && parse_integer(item, names[i], i < 2 ? -PC_MAX_COORDINATE : 0,
                                           PC_MAX_COORDINATE, &values[i]);
        Py_XDECREF(item);
        if (!valid)
            return false;
    }
    *rect = pc_rect_at((pc_point){values[0], values[1]}, (pc_point){values[2], values[3]});
    return true;
}

bool check_result(pc_point p, const char *what)
{
    if (in_range(p))
        return true;
    PyErr_Format(PyExc_ValueError,
                 "%s would be (%d, %d), but must be within " COORDINATE_LIMIT_FORMAT, what,
                 (int)p.x, (int)p.y, COORDINATE_LIMIT_ARGUMENTS);
    return false;
}

PyObject *new_point(pc_point p)
{
    PyObject *pair = PyTuple_New(2), *x = PyLong_FromLong(p.x), *y = PyLong_FromLong(p.y);
    if (!pair || !x || !y) {
        Py_XDECREF(pair);
        Py_XDECREF(x);
        Py_XDECREF(y);
        return NULL;
    }
    PyTuple_SET_ITEM(pair, 0, x);
    PyTuple_SET_ITEM(pair, 1, y);
    return pair;
}

PyObject *new_down(pc_point down)
{
    return down.x || down.y ? new_point(down) : Py_NewRef(Py_None);
}

PyObject *new_rect(pc_rect rect)
{
    const int32_t values[] = {rect.x0, rect.y0, pc_width(rect), pc_height(rect)};
    PyObject *tuple = PyTuple_New(4);
    for (int i = 0; tuple && i < 4; i++) {
        PyObject *value = PyLong_FromLong(values[i]);
        if (value)
            PyTuple_SET_ITEM(tuple, i, value);
        else
            Py_CLEAR(tuple);
    }
    return tuple;
}
