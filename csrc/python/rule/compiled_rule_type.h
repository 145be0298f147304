/* The C half of what pixcol.compile_rule returns: a decision tree for tree_rule.h. */
#ifndef PIXCOL_COMPILED_RULE_TYPE_H
#define PIXCOL_COMPILED_RULE_TYPE_H

#include "python/field/field_type.h"

#include "core/motion/tree_rule.h"

static inline bool is_compiled_rule(PyObject *rule)
{
    return PyObject_TypeCheck(rule, &CompiledRuleBase_Type);
}

/* Fills in `tree` for a compiled rule in `level`. It points into `rule`, which must outlive it. */
bool prepare_tree(pc_rule_tree *tree, PyObject *rule, const LevelObject *level);

#endif
