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

/* A node may compare a whole-number expression, such as `(x + 3) % 16`, with a number. Each is a
 * few rows of a table of terms. Whoever builds the tree checks that no value can overflow 64 bits.
 */
typedef enum {
    PC_TERM_X, /* The four variables come first, in the order of pc_variables. */
    PC_TERM_Y,
    PC_TERM_DX,
    PC_TERM_DY,
    PC_TERM_NUMBER,
    PC_TERM_ADD,
    PC_TERM_MULTIPLY,
    PC_TERM_FLOOR_DIVIDE, /* These two round down, as Python does. The divisor is positive. */
    PC_TERM_MODULO,
    PC_TERM_KINDS
} pc_term_kind;

typedef struct {
    pc_term_kind kind;
    /* A number's value is `left`. An operator's operands are the rows with these indices. */
    int64_t left, right;
} pc_term;

typedef int32_t pc_variables[4]; /* x, y, dx, dy */

/* pc_evaluate for a term that is not a variable. */
int64_t pc_evaluate_operator(const pc_term *terms, int64_t index, const pc_variables variables);

/* Returns the value of the term in row `index`. */
static inline int64_t pc_evaluate(const pc_term *terms, int64_t index, const pc_variables variables)
{
    return terms[index].kind < PC_TERM_NUMBER ? variables[terms[index].kind]
                                              : pc_evaluate_operator(terms, index, variables);
}

/* A position that a decision tree names. On each axis it is either an offset from the position
 * at which the step started, or a fixed coordinate. */
typedef struct {
    pc_point offset;
    pc_point follows; /* all bits set on an axis that follows the start, and 0 on a fixed one */
} pc_place;

static inline pc_point pc_place_from(pc_place place, pc_point start)
{
    return (pc_point){(start.x & place.follows.x) + place.offset.x,
                      (start.y & place.follows.y) + place.offset.y};
}

static inline bool pc_place_is_relative(pc_place place)
{
    return place.follows.x && place.follows.y;
}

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
