/* pixcol.Rules, and the adapter that lets the core's move loop call a rule written in Python. */
#ifndef PIXCOL_RULES_TYPE_H
#define PIXCOL_RULES_TYPE_H

#include "python/rule/compiled_rule_type.h"

#include "core/motion/update.h"

/* A rule and a pinned field, ready for pc_field_move. It points into itself, so do not copy it. */
typedef struct {
    pc_rule core;
    pc_rule_tree tree; /* what `core` follows, if the rule is a compiled one */
    field_use use;
    unsigned flags;     /* those of begin_use */
    pc_update *update;  /* that of a single move in a world, or NULL */
    FieldObject *field; /* the Field that is passed to a Python rule */
    PyObject *object;   /* the rule as it was given; NULL for the default rule */
    bool in_python;     /* whether the rule is a Python callable, which needs the GIL */
    bool allow_blocked; /* whether a Python rule may return a blocked position without an error */
    Py_ssize_t row;     /* the batch row to name in error messages; -1 outside a batch */
} bound_rule;

/* Checks a move's `rule`, which is NULL if it was omitted, and pins the field. `flags` are passed
 * to begin_use. If this succeeds, call unbind_rule. */
bool bind_rule(bound_rule *rule, PyObject *argument, FieldObject *field, unsigned flags);
/* Call this when a move fails. A compiled rule fails without raising, as it may not hold the GIL.
 * For such a rule, this returns true, and has it called as a Python rule from now on. Repeating the
 * move then raises the same error as the rule's source would. */
bool retry_in_python(bound_rule *rule);
/* Python code may edit the level or the world in the middle of a move. Call the first of these
 * before it runs, and the second afterwards, so that the rest of the move sees the edits. The
 * field must be `use.view`. It is pinned again even if refresh_field fails. */
void release_field(bound_rule *rule);
bool refresh_field(bound_rule *rule);
/* Releases the references and the pin that bind_rule took. */
void unbind_rule(bound_rule *rule);

/* The tp_call of a Rules and of a compiled rule: one step, for a Python rule that builds on it. */
PyObject *call_rule(PyObject *rule, PyObject *args, PyObject *kwargs);

/* Raises TypeError unless `rule` is callable. The class Rules itself is refused too. */
bool check_rule(PyObject *rule);
/* Returns the core's rule for a Rules object, which must outlive the result. For any other object,
 * or NULL, it returns the rule of Rules(). */
pc_rule built_in_rule(PyObject *rule);

#endif
