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

PyObject *stand_in_field(PyObject *field, PyObject *position, PyObject *delta)
{
    if (!Py_IS_TYPE(field, &Field_Type))
        return stands_in(field, "_call_rule") ? Py_NewRef(field) : NULL;
    PyObject *coordinate = stand_in_within(position);
    coordinate = coordinate ? coordinate : stand_in_within(delta);
    return coordinate ? PyObject_CallMethod(coordinate, "_field_for", "(O)", field) : NULL;
}
