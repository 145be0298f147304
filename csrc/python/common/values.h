/* Shared slots for value types: Sweep, Move and Rules. They are immutable, and are printed,
 * compared and hashed by the attributes in their tp_getset table. */
#ifndef PIXCOL_VALUES_H
#define PIXCOL_VALUES_H

#include "python/common/binding.h"

/* Getters for a struct member of each type. The getter's closure is the member's byte offset. */
PyObject *get_point(PyObject *self, void *offset);
PyObject *get_flag(PyObject *self, void *offset);
PyObject *get_int32(PyObject *self, void *offset);
PyObject *get_int64(PyObject *self, void *offset);
/* For a tuple of a world's members, where NULL stands for an empty one. Such attributes come last
 * in the table, and are not printed, compared or hashed. */
PyObject *get_members_tuple(PyObject *self, void *offset);

/* A row of tp_getset for a read-only attribute that is the member `core.member` of `Object`. */
#define ATTRIBUTE(Object, member, get, doc) \
    {#member, get, NULL, doc, (void *)offsetof(Object, core.member)}

/* The tp_repr, tp_richcompare and tp_hash slots. Only == and != are supported. */
PyObject *value_repr(PyObject *self);
PyObject *value_compare(PyObject *self, PyObject *other, int op);
Py_hash_t value_hash(PyObject *self);

#endif
