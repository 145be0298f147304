/* A movement rule that is a decision tree. This is how a rule written in Python runs in C.
 *
 * Each inner node asks the field one question, and each leaf gives the step's result:
 *
 *     blocked at (x + 1, y)? -- no --> go to (x + 1, y)
 *         | yes
 *     blocked at (x, y - 1)? -- yes --> stay at (x, y)
 *         | no
 *        ...
 */
#ifndef PC_TREE_RULE_H
#define PC_TREE_RULE_H

#include "core/motion/move.h"
#include "core/motion/terms.h"

typedef enum {
    PC_NODE_BLOCKED,       /* Is `place` blocked? */
    PC_NODE_CAN_STEP_DOWN, /* Can the collider step from `place` along the field's down? */
    PC_NODE_TOUCHES,       /* At `place`, does it overlap a sensor of the set `operand`? */
    PC_NODE_AT_LEAST,      /* Is the term `operand` at least `value`? */
    PC_NODE_FREE_RESULT,   /* The result is `place`, which the answers have shown to be free. */
    PC_NODE_RESULT,        /* The result is `place`, which may be blocked. */
    PC_NODE_RAISES,        /* The Python function raises an exception here. */
} pc_node_kind;

typedef struct pc_rule_node {
    pc_node_kind kind;
    int32_t operand;
    pc_place place;
    int64_t value;
    const struct pc_rule_node *yes, *no;
} pc_rule_node;

/* A tree's step tables for every short move in a field whose down is PC_DOWN. Reading a table from
 * the tree would otherwise be a large part of such a move's time. */
typedef struct {
    pc_step_table at[2 * PC_SHORT_MOVE + 1][2 * PC_SHORT_MOVE + 1][2]; /* by dy, dx and axis */
} pc_short_tables;

/* A tree, made ready for one level. */
typedef struct {
    /* For a field whose down is right, left, down, up or none: the root for a step right, left,
     * down and up. */
    const pc_rule_node *roots[5][4];
    const pc_term *terms;
    const pc_short_tables *short_tables;
    int32_t reach; /* as in pc_rule */
    /* For each set of sensors that the tree asks about, the bits that they have in this level. */
    uint32_t sensor_sets[PC_MAX_SENSORS];
    bool allow_blocked;     /* If false, a blocked result makes the step fail. */
    bool plain_in_the_open; /* as in pc_rule */
} pc_rule_tree;

/* The place of a unit step in the order right, left, down, up. (0, 0) comes after those. */
static inline int pc_step_index(pc_point direction)
{
    return direction.x ? direction.x < 0 : direction.y ? 2 + (direction.y < 0) : 4;
}

static inline const pc_rule_node *pc_tree_root(const pc_rule_tree *tree, pc_point down,
                                               pc_point direction)
{
    return tree->roots[pc_step_index(down)][pc_step_index(direction)];
}

/* Given a tree's `roots` and `terms`, works out what lets a move skip steps. `nodes` are all those
 * of the tree. This fills in `tables`, which must outlive the tree. */
void pc_tree_finish(pc_rule_tree *tree, const pc_rule_node *nodes, size_t count,
                    pc_short_tables *tables);

/* The `table` of a tree's pc_rule. */
pc_step_table pc_tree_table(const void *tree, const pc_field *field, pc_point direction,
                            pc_point delta);

/* Returns the rule that follows `tree`, which must outlive it. A step fails if it reaches a
 * PC_NODE_RAISES, or if its result is blocked or beyond PC_MAX_COORDINATE. */
pc_rule pc_rule_from_tree(const pc_rule_tree *tree);

#endif
