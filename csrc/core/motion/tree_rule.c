/* Follows a rule's decision tree from its root to a leaf, once for each step. */
#include "core/motion/tree_rule.h"

#include <stdlib.h>

int64_t pc_evaluate_operator(const pc_term *terms, int64_t index, const pc_variables variables)
{
    const pc_term *term = &terms[index];
    if (term->kind == PC_TERM_NUMBER)
        return term->left;
    int64_t left = pc_evaluate(terms, term->left, variables);
    int64_t right = pc_evaluate(terms, term->right, variables);
    /* Unsigned arithmetic wraps, so even a table from a damaged pickle has a defined result. */
    if (term->kind == PC_TERM_ADD)
        return (int64_t)((uint64_t)left + (uint64_t)right);
    if (term->kind == PC_TERM_MULTIPLY)
        return (int64_t)((uint64_t)left * (uint64_t)right);
    int64_t remainder = left % right; /* In C, this has the sign of `left`. */
    if (term->kind == PC_TERM_MODULO)
        return remainder < 0 ? remainder + right : remainder;
    return left / right - (remainder < 0);
}

static bool step(const void *context, const pc_field *field, pc_point *position, pc_point direction,
                 pc_point delta)
{
    const pc_rule_tree *tree = context;
    const pc_variables variables = {position->x, position->y, delta.x, delta.y};
    const pc_point start = *position;
    const pc_rule_node *node = pc_tree_root(tree, field->down, direction);
    for (;;) {
        /* A rule that depends on speed starts each step with several of these, which are cheap. */
        while (node->kind == PC_NODE_AT_LEAST) {
            if (pc_evaluate(tree->terms, node->operand, variables) >= node->value)
                node = node->yes;
            else
                node = node->no;
        }
        pc_point at = pc_place_from(node->place, start);
        bool yes;
        if (node->kind == PC_NODE_BLOCKED)
            yes = pc_field_blocked(field, at);
        else if (node->kind == PC_NODE_CAN_STEP_DOWN)
            yes = pc_field_can_step(field, at, field->down);
        else if (node->kind == PC_NODE_TOUCHES)
            yes = pc_field_touches(field, at, tree->sensor_sets[node->operand]);
        else {
            *position = at;
            if (pc_longer_side(at) > PC_MAX_COORDINATE || node->kind == PC_NODE_RAISES)
                return false;
            return node->kind == PC_NODE_FREE_RESULT || tree->allow_blocked ||
                   !pc_field_blocked(field, at);
        }
        node = yes ? node->yes : node->no;
    }
}

pc_rule pc_rule_from_tree(const pc_rule_tree *tree)
{
    return (pc_rule){.step = step,
                     .context = tree,
                     .reach = tree->reach,
                     .table = pc_tree_table,
                     .plain_in_the_open = tree->plain_in_the_open};
}
