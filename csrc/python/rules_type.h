/* pixcol.Rules, and rules written in Python. */
#ifndef PIXCOL_RULES_TYPE_H
#define PIXCOL_RULES_TYPE_H

#include "field_type.h"

extern PyTypeObject Rules_Type;

/* A `rule=` argument as the core wants it. It points into itself, so it must not be copied. */
typedef struct {
    pc_rule core;
    PyObject *callable; /* borrowed; NULL if the rule runs in C and needs no GIL */
    FieldObject *field;
    Py_ssize_t row; /* of a batch, for messages; -1 outside one */
} bound_rule;

/* `argument` is NULL if it was left out. */
bool bind_rule(bound_rule *rule, PyObject *argument, FieldObject *field);

#endif
