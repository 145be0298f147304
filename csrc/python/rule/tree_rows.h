/* Reads a rule's decision trees from rows of plain values, which are also their stored form.
 *
 * A tree is (rows, roots), with a root for each of right, left, down and up. A row is one of:
 *
 *     ("blocked", place, yes, no)                  ("result", place, known_free)
 *     ("down", place, yes, no)                     ("raises", message)
 *     ("touches", place, names, others, yes, no)
 *     ("at least", expression, value, yes, no)
 *
 * `yes` and `no` are the indices of earlier rows, and a place is (x, y, fixed_x, fixed_y). An
 * expression is a number, a variable's name, or (operator, left, right).
 */
#ifndef PIXCOL_TREE_ROWS_H
#define PIXCOL_TREE_ROWS_H

#include "python/common/binding.h"

#include "core/base/list.h"
#include "core/motion/tree_rule.h"

/* What the pointers of a pc_rule_tree lead into. It starts as all zeros. */
typedef struct {
    pc_rule_node *nodes;
    Py_ssize_t node_count;
    PC_LIST(pc_term) terms;
    PyObject *sensor_sets; /* a list of (names, whether the set is all the others) */
} tree_parts;

/* Reads a tuple with a tree for each value of down, into the `roots` and `terms` of `tree`. The
 * rows may come from a damaged pickle, so all are checked. Call free_tree_parts even if this fails.
 */
bool parse_trees(PyObject *trees, pc_rule_tree *tree, tree_parts *parts);
void free_tree_parts(tree_parts *parts);

#endif
