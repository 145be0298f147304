/* Passes calls on to the objects that stand in for a field. */
#include "python/rule/stand_ins.h"

#include "python/field/field_type.h"

PyObject *forward_field_call(PyObject *field, const char *method, PyObject *position, FAST_ARGS)
{
    PyObject *other = PyObject_CallMethod(stand_in_within(position), "_field_for", "(O)", field);
    PyObject *bound = other ? PyObject_GetAttrString(other, method) : NULL;
    PyObject *result = bound ? PyObject_Vectorcall(bound, args, (size_t)nargs, kwnames) : NULL;
    Py_XDECREF(bound);
    Py_XDECREF(other);
    return result;
}

/* A stand-in within the position or the delta, or NULL. */
static PyObject *coordinate_of(PyObject *const arguments[4])
{
    PyObject *in_position = stand_in_within(arguments[1]);
    return in_position ? in_position : stand_in_within(arguments[3]);
}

bool is_for_stand_in(PyObject *const arguments[4])
{
    return Py_IS_TYPE(arguments[0], &Field_Type) ? coordinate_of(arguments) != NULL
                                                 : stands_in(arguments[0], "_call_rule");
}

PyObject *forward_rule_call(PyObject *rule, PyObject *const arguments[4])
{
    PyObject *field =
        Py_IS_TYPE(arguments[0], &Field_Type)
            ? PyObject_CallMethod(coordinate_of(arguments), "_field_for", "(O)", arguments[0])
            : Py_NewRef(arguments[0]);
    PyObject *result = field ? PyObject_CallMethod(field, "_call_rule", "OOOO", rule, arguments[1],
                                                   arguments[2], arguments[3])
                             : NULL;
    Py_XDECREF(field);
    return result;
}
