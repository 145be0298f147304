/* Lets Python objects stand in for a field, or for a coordinate, and answer calls themselves.
 *
 * - An object that stands in for a field has `_call_rule(rule, position, direction, delta)`.
 *   A Rules or a compiled rule that is given it returns what that method does.
 * - An object that stands in for a coordinate has `_field_for(field)`. A real field that is given
 *   it passes the call on to the object that this method returns. FORWARDED in
 *   write_entry_points.py lists the methods that do so.
 */
#ifndef PIXCOL_STAND_INS_H
#define PIXCOL_STAND_INS_H

#include "python/common/binding.h"

/* Whether the object's class has this method. For a number, or a Field, this tests only a flag. */
static inline bool stands_in(PyObject *object, const char *method)
{
    return PyType_HasFeature(Py_TYPE(object), Py_TPFLAGS_HEAPTYPE) &&
           PyObject_HasAttrString((PyObject *)Py_TYPE(object), method);
}

/* Returns a borrowed reference to a coordinate of `point` that is a stand-in. If it has none, this
 * returns NULL without raising. */
static inline PyObject *stand_in_within(PyObject *point)
{
    if (PyTuple_CheckExact(point) && PyTuple_GET_SIZE(point) == 2)
        for (int axis = 0; axis < 2; axis++)
            if (stands_in(PyTuple_GET_ITEM(point, axis), "_field_for"))
                return PyTuple_GET_ITEM(point, axis);
    return NULL;
}

/* The slow path of the next function. */
PyObject *forward_field_call(PyObject *field, const char *method, PyObject *position, FAST_ARGS);

/* If `position` holds a stand-in, passes on this call of a Field's method, and sets `result`. */
static inline bool forwarded(PyObject **result, PyObject *field, const char *method,
                             PyObject *position, FAST_ARGS)
{
    if (!stand_in_within(position))
        return false;
    *result = forward_field_call(field, method, position, args, nargs, kwnames);
    return true;
}

/* Returns the object that answers a rule's call with these arguments. NULL without an error means
 * that none of them is a stand-in. */
PyObject *stand_in_field(PyObject *field, PyObject *position, PyObject *delta);

#endif
