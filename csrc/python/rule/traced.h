/* What the binding shares with the tracer in pixcol/_trace: the tables in which the tracer
 * describes expressions and places, and the way back to it from a call with stand-in arguments. */
#ifndef PIXCOL_TRACED_H
#define PIXCOL_TRACED_H

#include "python/common/binding.h"

#include "core/motion/terms.h"

/* Returns the index of `name` among `count` strings, or raises ValueError and returns -1. */
int parse_kind(const char *name, const char *const *names, int count);

/* Reads TermTable.rows, and checks that every operand is valid. Free the result with PyMem_Free. */
pc_term *parse_terms(PyObject *rows);

/* A converter for "O&" that reads a Place into a pc_place. */
int parse_place(PyObject *object, void *place);

/* Whether a point is a tuple that holds a stand-in coordinate. */
static inline bool is_traced_point(PyObject *point)
{
    return PyTuple_CheckExact(point) && PyTuple_GET_SIZE(point) == 2 &&
           (Py_IS_TYPE(PyTuple_GET_ITEM(point, 0), registered.symbol_class) ||
            Py_IS_TYPE(PyTuple_GET_ITEM(point, 1), registered.symbol_class));
}

/* Whether a rule has been called with a stand-in for its field, or for its position. */
static inline bool is_traced_call(PyObject *field, PyObject *position)
{
    return is_traced_point(position) ||
           PyObject_TypeCheck(field, (PyTypeObject *)registered.stand_in_class);
}

/* Has the tracer answer `rule(field, position, direction, delta)`. */
PyObject *trace_rule_call(PyObject *rule, PyObject *const arguments[4]);

/* Has the tracer answer a method of a real Field, whose `position` is a traced point. */
PyObject *trace_field_call(PyObject *field, const char *method, PyObject *position, FAST_ARGS);

#endif
