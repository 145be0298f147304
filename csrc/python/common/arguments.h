/* Converts Python arguments to C values, and points and rectangles back to tuples.
 *
 * Each parse_ function raises TypeError for an object of the wrong type, and ValueError for a value
 * that is out of range. Its message calls the argument `name`. Ranges include both ends.
 */
#ifndef PIXCOL_ARGUMENTS_H
#define PIXCOL_ARGUMENTS_H

#include "python/common/binding.h"

enum { MAX_ARGUMENTS = 13 };

/* The parameters of a METH_FASTCALL function. Those after the positional ones are keyword-only. */
typedef struct {
    const char *function;
    int required, positional;             /* how many must be given, and may be given by position */
    const char *names[MAX_ARGUMENTS + 1]; /* ends with NULL */
} signature;

/* The slow path of `unpack`, for keywords or a wrong number of arguments. */
bool unpack_general(const signature *wanted, FAST_ARGS, PyObject **found);

/* Matches a call's arguments to `wanted`. found[i] becomes a borrowed reference to the argument
 * called names[i], or stays NULL if that was omitted. The caller fills `found` with NULL. */
static inline bool unpack(const signature *wanted, FAST_ARGS, PyObject **found)
{
    if (kwnames || nargs < wanted->required || nargs > wanted->positional)
        return unpack_general(wanted, args, nargs, kwnames, found);
    for (int i = 0; i < wanted->positional; i++)
        found[i] = i < nargs ? args[i] : NULL;
    return true;
}

/* `unpack`, for tp_new and tp_call, which get a tuple and a dict that may be NULL. */
bool unpack_tuple(const signature *wanted, PyObject *args, PyObject *keywords, PyObject **found);

/* The kind of a point sets its limit, and whether it may have a fraction. */
typedef enum {
    POSITION, /* Fractions are rounded down. The limit is PC_MAX_COORDINATE. */
    DELTA,    /* Fractions are an error. The limit is PC_MAX_DELTA. */
    WHOLE,    /* Fractions are an error. The limit is PC_MAX_COORDINATE. */
    VELOCITY, /* Only for a batch, whose rows are then read by parse_velocity. */
} point_kind;

/* The largest absolute value that a coordinate of this kind may have. */
static inline int32_t limit_of(point_kind kind)
{
    return kind == DELTA ? PC_MAX_DELTA : PC_MAX_COORDINATE;
}

/* Converts one coordinate. If the number is not valid for `kind`, returns false without raising. */
bool coordinate_from_double(double number, point_kind kind, int32_t *coordinate);

/* Reads any sequence of two real numbers, such as a tuple, an array or a pygame.Vector2. */
bool parse_point(PyObject *object, const char *name, point_kind kind, pc_point *point);
/* Reads a tuple of two ints of 32 bits, for a corner that may be past the limit on positions. */
bool parse_corner(PyObject *object, pc_point *corner);
/* Reads one real number. */
bool parse_real(PyObject *object, const char *name, double minimum, double maximum, double *number);
/* Reads a sequence of two real numbers into pair[0] and pair[1]. */
bool parse_real_pair(PyObject *object, const char *name, double minimum, double maximum,
                     double *pair);
/* Reads a velocity in pixels, which is within PC_MAX_DELTA. */
bool parse_velocity(PyObject *object, const char *name, pc_vector *velocity);
/* Reads a mask's origin: a point, None for (0, 0), or the name of a point on a rectangle of that
 * `size`, such as "center". */
bool parse_origin(PyObject *object, pc_point size, pc_point *origin);
/* Reads a unit step: (1, 0), (-1, 0), (0, 1) or (0, -1). */
bool parse_direction(PyObject *object, pc_point *direction);
/* Reads a field's down: a unit step, or None, which becomes (0, 0). */
bool parse_down(PyObject *object, pc_point *down);
/* Reads an int, or any object with __index__. */
bool parse_integer(PyObject *object, const char *name, int32_t minimum, int32_t maximum,
                   int32_t *value);
/* Like parse_integer, for any value of 64 bits. */
bool parse_int64(PyObject *object, const char *name, int64_t *value);
/* Reads any object as true or false. */
bool parse_flag(PyObject *object, bool *flag);
/* Reads a str as UTF-8, which lasts as long as the object does. */
bool parse_text(PyObject *object, const char *name, const char **text);
/* Raises AttributeError for NULL, which Python passes to a setter for `del object.attribute`. */
bool check_not_deleted(PyObject *value, const char *name);
/* Checks that the object is an instance of `type`. */
bool check_type(PyObject *object, const char *name, PyTypeObject *type);
/* Checks that the object is a tuple of `count` items, and returns its items, or NULL. */
PyObject *const *tuple_items(PyObject *object, const char *name, Py_ssize_t count);
/* Reads an argument called `region`: a sequence (x, y, width, height) of ints. */
bool parse_rect(PyObject *object, pc_rect *rect);

/* Whether both coordinates are within the limit. It never raises. */
static inline bool in_range(pc_point p)
{
    int32_t maximum = PC_MAX_COORDINATE;
    return pc_rect_has((pc_rect){-maximum, -maximum, maximum + 1, maximum + 1}, p);
}

/* Error messages give a large limit as a power of two. This is the n in 2^n. */
#define EXPONENT_OF(limit) pc_lowest_bit((uint64_t)(limit))

#define IS_POWER_OF_TWO(limit) (((limit) & ((limit) - 1)) == 0)
_Static_assert(IS_POWER_OF_TWO(PC_MAX_COORDINATE) && IS_POWER_OF_TWO(PC_MAX_SIDE) &&
                   IS_POWER_OF_TWO(PC_MAX_PIXELS),
               "error messages write these limits as 2^n");

/* Raises ValueError if a computed point is beyond the coordinate limit. `what` names the point. */
bool check_result(pc_point p, const char *what);

/* Returns the tuple (x, y). */
PyObject *new_point(pc_point p);
/* Returns a field's down as a tuple, or None for (0, 0). */
PyObject *new_down(pc_point down);
/* Returns the tuple (x, y, width, height). */
PyObject *new_rect(pc_rect rect);

#endif
