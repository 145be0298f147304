/* pixcol.Rules, and rules written in Python. */
#ifndef PIXCOL_RULES_TYPE_H
#define PIXCOL_RULES_TYPE_H

#include "field_type.h"

extern PyTypeObject Rules_Type;

/* A rule and a field, held for a move. It points into itself, so it must not be copied. */
typedef struct {
    pc_rule core;
    field_use use;
    FieldObject *field; /* as a rule written in Python is to see it */
    PyObject *object;
    bool in_python; /* If not, it needs no GIL. */
    bool unchecked; /* Blocked answers are let through. */
    Py_ssize_t row; /* of a batch, for messages; -1 outside one */
} bound_rule;

/* `argument` and `drop` are NULL if they were left out, and `how` is for begin_use. */
bool bind_rule(bound_rule *rule, PyObject *argument, FieldObject *field, PyObject *drop,
               unsigned how);
void unbind_rule(bound_rule *rule);

bool check_rule(PyObject *rule);
bool check_field(PyObject *field);
/* The rule itself if it is a Rules, and else the default one. */
pc_rule built_in_rule(PyObject *rule);

#endif
