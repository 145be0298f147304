/* Getters, repr, comparison and hash for value types, driven by their attribute tables. */
#include "python/common/values.h"

#include "python/common/arguments.h"

#define MEMBER(type, self, offset) (*(const type *)((const char *)(self) + (size_t)(offset)))

PyObject *get_point(PyObject *self, void *offset)
{
    return new_point(MEMBER(pc_point, self, offset));
}

PyObject *get_flag(PyObject *self, void *offset)
{
    return PyBool_FromLong(MEMBER(bool, self, offset));
}

PyObject *get_int32(PyObject *self, void *offset)
{
    return PyLong_FromLong(MEMBER(int32_t, self, offset));
}

PyObject *get_int64(PyObject *self, void *offset)
{
    return PyLong_FromLongLong(MEMBER(int64_t, self, offset));
}

PyObject *get_members_tuple(PyObject *self, void *offset)
{
    PyObject *tuple = *(PyObject **)((char *)self + (size_t)offset);
    return tuple ? Py_NewRef(tuple) : PyTuple_New(0);
}

/* Returns a tuple of the object's attributes, in the order of its type's tp_getset. */
static PyObject *values_of(PyObject *self)
{
    const PyGetSetDef *attributes = Py_TYPE(self)->tp_getset;
    Py_ssize_t count = 0;
    while (attributes[count].name && attributes[count].get != get_members_tuple)
        count++;
    PyObject *values = PyTuple_New(count);
    for (Py_ssize_t i = 0; values && i < count; i++) {
        PyObject *value = attributes[i].get(self, attributes[i].closure);
        if (value)
            PyTuple_SET_ITEM(values, i, value);
        else
            Py_CLEAR(values);
    }
    return values;
}

PyObject *value_repr(PyObject *self)
{
    PyObject *values = values_of(self);
    if (!values)
        return NULL;
    PyObject *text = PyUnicode_FromString(strrchr(Py_TYPE(self)->tp_name, '.') + 1);
    Py_ssize_t count = PyTuple_GET_SIZE(values);
    for (Py_ssize_t i = 0; text && i < count; i++)
        Py_SETREF(text, PyUnicode_FromFormat(
                            "%U%s%s=%R%s", text, i ? ", " : "(", Py_TYPE(self)->tp_getset[i].name,
                            PyTuple_GET_ITEM(values, i), i + 1 < count ? "" : ")"));
    Py_DECREF(values);
    return text;
}

PyObject *value_compare(PyObject *self, PyObject *other, int op)
{
    if (!is_equality(op) || !Py_IS_TYPE(other, Py_TYPE(self)))
        Py_RETURN_NOTIMPLEMENTED;
    PyObject *mine = values_of(self), *theirs = mine ? values_of(other) : NULL;
    PyObject *result = theirs ? PyObject_RichCompare(mine, theirs, op) : NULL;
    Py_XDECREF(mine);
    Py_XDECREF(theirs);
    return result;
}

Py_hash_t value_hash(PyObject *self)
{
    PyObject *values = values_of(self);
    Py_hash_t hash = values ? PyObject_Hash(values) : -1;
    Py_XDECREF(values);
    return hash;
}
