/* Immutable types that are nothing but their attributes: shown, compared and hashed by them. */
#ifndef PIXCOL_VALUES_H
#define PIXCOL_VALUES_H

#include "binding.h"

/* Getters, for a member at the offset that is their closure. */
PyObject *get_point(PyObject *self, void *offset);
PyObject *get_flag(PyObject *self, void *offset);
PyObject *get_int32(PyObject *self, void *offset);
PyObject *get_int64(PyObject *self, void *offset);

#define ATTRIBUTE(Object, member, get, doc) \
    {#member, get, NULL, doc, (void *)offsetof(Object, core.member)}

PyObject *value_repr(PyObject *self);
PyObject *value_compare(PyObject *self, PyObject *other, int op);
Py_hash_t value_hash(PyObject *self);

#endif
