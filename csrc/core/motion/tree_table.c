/* Reads from a rule's decision tree what lets a move skip steps. See step_table.h and leap.c. */
#include "core/motion/tree_rule.h"

#include <stdlib.h>

typedef struct {
    const pc_rule_tree *tree;
    pc_point down; /* the field's */
    pc_point direction;
    pc_variables variables; /* Only the delta is known. */
    pc_step_table table;
} table_builder;

static bool reads_position(const pc_term *terms, int64_t index)
{
    const pc_term *term = &terms[index];
    if (term->kind <= PC_TERM_NUMBER)
        return term->kind == PC_TERM_X || term->kind == PC_TERM_Y;
    return reads_position(terms, term->left) || reads_position(terms, term->right);
}

/* The position that a node asks about or gives as its result, relative to the step's start. */
static pc_point offset_of(const pc_rule_node *node, pc_point down)
{
    return node->kind == PC_NODE_CAN_STEP_DOWN ? pc_add(node->place.offset, down)
                                               : node->place.offset;
}

/* Sets `blocked` to the cases in which the position at `offset` is blocked. Returns false if it is
 * neither one of the cells nor the start, which is free. */
static bool find_cell(const table_builder *b, pc_point offset, uint64_t *blocked)
{
    const pc_point down = pc_table_down(b->down);
    const int32_t depth = pc_along(offset, down);
    const pc_point across = {offset.x - depth * down.x, offset.y - depth * down.y};
    if (pc_same(across, (pc_point){0, 0}) && abs(depth) <= 1)
        *blocked = depth ? pc_cases_with(depth < 0 ? PC_ABOVE : PC_BELOW) : 0;
    else if (pc_same(across, b->direction) && depth >= -1 && depth <= 2)
        *blocked = pc_cases_with(PC_AHEAD + depth);
    else
        return false;
    return true;
}

/* Records that in `cases` the step leads to `offset`, if a table can express that. */
static void add_result(table_builder *b, pc_point offset, uint64_t cases)
{
    const pc_point down = pc_table_down(b->down), aside = pc_subtract(offset, b->direction);
    const bool horizontal = !pc_along(b->direction, down);
    if (horizontal && pc_same(aside, down))
        b->table.falls |= cases;
    else if (horizontal && pc_same(aside, pc_negate(down)))
        b->table.rises |= cases;
    else if (!pc_same(offset, b->direction))
        cases = pc_same(offset, (pc_point){0, 0}) ? cases : 0;
    b->table.known |= cases;
    b->table.advances |= pc_same(offset, (pc_point){0, 0}) ? 0 : cases;
}

/* Follows the tree from `node` for all of `cases` at once, splitting them at each question. Those
 * that meet a question which the cells cannot answer stay unknown. */
static void add_cases(table_builder *b, const pc_rule_node *node, uint64_t cases)
{
    for (;;) {
        if (node->kind == PC_NODE_AT_LEAST) {
            if (reads_position(b->tree->terms, node->operand))
                return;
            bool yes = pc_evaluate(b->tree->terms, node->operand, b->variables) >= node->value;
            node = yes ? node->yes : node->no;
            continue;
        }
        uint64_t blocked;
        if (node->kind == PC_NODE_RAISES || !pc_place_is_relative(node->place) ||
            !find_cell(b, offset_of(node, b->down), &blocked))
            return;
        if (node->kind == PC_NODE_FREE_RESULT || node->kind == PC_NODE_RESULT) {
            add_result(b, node->place.offset, cases & ~blocked);
            return;
        }
        const uint64_t yes = cases & (node->kind == PC_NODE_BLOCKED         ? blocked
                                      : node->kind == PC_NODE_CAN_STEP_DOWN ? ~blocked
                                                                            : 0);
        if (yes && yes != cases) {
            add_cases(b, node->yes, yes);
            cases &= ~yes;
        }
        node = yes == cases ? node->yes : node->no;
    }
}

static pc_step_table build_table(const pc_rule_tree *tree, pc_point down, pc_point direction,
                                 pc_point delta)
{
    table_builder b = {tree, down, direction, {0, 0, delta.x, delta.y}, {0}};
    add_cases(&b, pc_tree_root(tree, down, direction), UINT64_MAX);
    return b.table;
}

/* The direction of a delta's steps on an axis, which is 0 for x and 1 for y. */
static pc_point step_towards(pc_point delta, int axis)
{
    return axis ? (delta.y < 0 ? PC_UP : PC_DOWN) : (delta.x < 0 ? PC_LEFT : PC_RIGHT);
}

static void fill_short_tables(const pc_rule_tree *tree, pc_short_tables *tables)
{
    for (int32_t y = -PC_SHORT_MOVE; y <= PC_SHORT_MOVE; y++)
        for (int32_t x = -PC_SHORT_MOVE; x <= PC_SHORT_MOVE; x++)
            for (int axis = 0; axis < 2; axis++) {
                const pc_point delta = {x, y};
                tables->at[y + PC_SHORT_MOVE][x + PC_SHORT_MOVE][axis] =
                    build_table(tree, PC_DOWN, step_towards(delta, axis), delta);
            }
}

pc_step_table pc_tree_table(const void *context, const pc_field *field, pc_point direction,
                            pc_point delta)
{
    const pc_rule_tree *tree = context;
    const int axis = !direction.x;
    if (tree->allow_blocked)
        return (pc_step_table){0};
    if (pc_is_short_move(delta) && pc_same(field->down, PC_DOWN) &&
        pc_same(direction, step_towards(delta, axis)))
        return tree->short_tables->at[delta.y + PC_SHORT_MOVE][delta.x + PC_SHORT_MOVE][axis];
    return build_table(tree, field->down, direction, delta);
}

/* Whether every path from `node` that finds nothing in the way looks only within a pixel of the
 * start, and ends by taking the step. Gives up once it has used up `budget`, in nodes. */
static bool always_takes_step(const pc_rule_node *node, pc_point down, pc_point direction,
                              int *budget)
{
    while (--*budget >= 0 && node->kind != PC_NODE_RAISES) {
        if (node->kind == PC_NODE_AT_LEAST) {
            if (!always_takes_step(node->yes, down, direction, budget))
                return false;
        } else {
            const pc_point offset = offset_of(node, down);
            if (!pc_place_is_relative(node->place) || pc_longer_side(offset) > 1)
                return false;
            if (node->kind == PC_NODE_FREE_RESULT || node->kind == PC_NODE_RESULT)
                return pc_same(offset, direction);
        }
        node = node->kind == PC_NODE_CAN_STEP_DOWN ? node->yes : node->no;
    }
    return false;
}

static bool is_plain_in_the_open(const pc_rule_tree *tree)
{
    const pc_point steps[] = {PC_RIGHT, PC_LEFT, PC_DOWN, PC_UP, {0, 0}};
    for (int down = 0; down < 5; down++)
        for (int direction = 0; direction < 4; direction++) {
            int budget = 500;
            if (!always_takes_step(pc_tree_root(tree, steps[down], steps[direction]), steps[down],
                                   steps[direction], &budget))
                return false;
        }
    return true;
}

/* How far the nodes look from the start of a step; 0 if one looks at a fixed place. */
static int32_t reach_of(const pc_rule_node *nodes, size_t count)
{
    int32_t farthest = 0;
    for (size_t i = 0; i < count; i++) {
        if (!pc_place_is_relative(nodes[i].place))
            return 0;
        farthest = pc_max(farthest, pc_longer_side(nodes[i].place.offset));
    }
    return farthest + 1; /* A step down looks one pixel beyond its place. */
}

void pc_tree_finish(pc_rule_tree *tree, const pc_rule_node *nodes, size_t count,
                    pc_short_tables *tables)
{
    fill_short_tables(tree, tables);
    tree->short_tables = tables;
    tree->reach = reach_of(nodes, count);
    tree->plain_in_the_open = is_plain_in_the_open(tree);
}
