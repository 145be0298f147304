/* Finds a shortest path of moves by jump point search (Harabor and Grastien), on packed bits.
 *
 * This is A* that follows only one of each set of equally short paths: the one that makes its
 * diagonal moves first. A diagonal move is followed by the same move or by one of its two straight
 * parts. A straight move is followed by the same move, unless it has just passed a corner:
 *
 *     # # # a b        After the moves from s to n, the search also turns to a and b,
 *     s . . n .        because the wall prevented a diagonal move to them.
 *
 * Only such positions become nodes. A straight run looks for them a word at a time, in a block's
 * rows or in its transposed copy. This file differs from the published method in two ways:
 *
 * - The rules above assume that moves can be reversed. So a position beside a one-way platform is
 *   always a node, and all of its moves are tried.
 * - A long run ends with a node at a block's edge, from which it goes on if A* finds that
 *   worthwhile. Otherwise a short path in a large empty level would scan all of it.
 */
#include <string.h>

#include "core/search/path_search.h"

/* The costs of moves. Their ratio is a convergent of the square root of 2, close enough that it
 * orders all paths within PC_MAX_PATH_POSITIONS exactly as their true lengths do. */
#define STRAIGHT_COST UINT64_C(1311738121)
#define DIAGONAL_COST UINT64_C(1855077841)

/* A position, as a column and row in a block's interior. */
typedef struct {
    pc_block *block;
    pc_point at;
} place;

/* The way from a node's parent to it is a diagonal run and then a straight one. */
typedef struct {
    uint64_t cost; /* of the shortest way from the start that is known so far */
    uint32_t parent, block;
    uint8_t x, y, last_move;
    bool expanded;
} node;

typedef struct {
    pc_search *search;
    pc_point goal;
    place goal_place;
    PC_LIST(node) nodes;
    pc_table node_numbers; /* from a position to its node's index plus 1 */
    pc_queue open;
    uint32_t parent;    /* the node that is being expanded */
    int64_t run_length; /* how far its straight runs go before they may end at a block's edge */
} jumper;

static void transpose(uint64_t *columns, const uint64_t *rows)
{
    memcpy(columns, rows, 64 * sizeof *rows);
    /* Swap the two off-diagonal quarters of every square of side 2 * half. */
    uint64_t low = UINT32_MAX;
    for (int half = 32; half; half /= 2, low ^= low << half)
        for (int first = 0; first < 64; first += 2 * half)
            for (int i = first; i < first + half; i++) {
                uint64_t swapped = (columns[i] >> half ^ columns[i + half]) & low;
                columns[i] ^= swapped << half;
                columns[i + half] ^= swapped;
            }
}

/* Fills in the members of a block that this file uses. `block` may be NULL. */
static inline pc_block *prepared(pc_block *block)
{
    if (block && !block->has_columns) {
        uint64_t barred = 0;
        for (int y = 0; y < 64; y++)
            barred |= block->rows.barred[y];
        block->has_columns = true;
        block->has_barred = barred != 0;
        transpose(block->columns.blocked, block->rows.blocked);
        if (barred)
            transpose(block->columns.barred, block->rows.barred);
    }
    return block;
}

static place place_of(pc_search *search, pc_point position)
{
    pc_block *block = prepared(pc_block_at(search, position));
    return (place){block, block ? pc_subtract(position, block->corner) : position};
}

static inline unsigned bits_around(const uint64_t *rows, pc_point at)
{
    const int shift = at.x - 1;
    return (unsigned)((rows[at.y - 1] >> shift & 7) | (rows[at.y] >> shift & 7) << 3 |
                      (rows[at.y + 1] >> shift & 7) << 6);
}

static inline pc_neighbours neighbours_of(place p)
{
    return (pc_neighbours){bits_around(p.block->rows.blocked, p.at),
                           p.block->has_barred ? bits_around(p.block->rows.barred, p.at) : 0};
}

/* The cost of the shortest path between two positions if nothing is in the way. */
static uint64_t open_cost(pc_point a, pc_point b)
{
    int32_t dx = abs(a.x - b.x), dy = abs(a.y - b.y);
    return (uint64_t)pc_min(dx, dy) * DIAGONAL_COST + (uint64_t)abs(dx - dy) * STRAIGHT_COST;
}

/* Records a way to `p`, unless one as short is known. */
static void add_node(jumper *jump, place p, uint64_t cost, int last_move)
{
    const pc_point position = pc_add(p.block->corner, p.at);
    uint32_t *number = pc_table_entry(&jump->node_numbers, position);
    if (number && *number && jump->nodes.items[*number - 1].cost <= cost)
        return;
    if (!number || !PC_RESERVE(jump->nodes)) {
        pc_stop_search(jump->search, PC_SEARCH_FAILED);
        return;
    }
    if (!*number)
        *number = (uint32_t)++jump->nodes.count;
    jump->nodes.items[*number - 1] = (node){
        cost, jump->parent, p.block->number, (uint8_t)p.at.x, (uint8_t)p.at.y, (uint8_t)last_move,
        false};
    /* Among nodes that promise equally short paths, the one nearest to the goal comes first. */
    uint64_t rest = open_cost(position, jump->goal);
    if (!pc_queue_push(&jump->open, (pc_queued){cost + rest, (uint32_t)(rest >> 30), *number - 1}))
        pc_stop_search(jump->search, PC_SEARCH_FAILED);
    if (jump->nodes.count == PC_MAX_PATH_NODES)
        pc_stop_search(jump->search, PC_SEARCH_TOO_LARGE);
}

/* Runs along a row, or a column if `vertical`, in the direction `sign`, until it finds a node or a
 * blocked position. No platform may refuse the first step. */
static inline void run_straight(jumper *jump, place from, uint64_t cost, bool vertical, int sign)
{
    const int move = pc_move_number(vertical ? (pc_point){0, sign} : (pc_point){sign, 0});
    const int line = vertical ? from.at.x : from.at.y, last = sign > 0 ? PC_INTERIOR : 1;
    const pc_point goal = jump->goal_place.at;
    int along = vertical ? from.at.y : from.at.x;
    int64_t steps = 0;
    for (pc_block *block = from.block; block;) {
        const pc_square *square = vertical ? &block->columns : &block->rows;
        const uint64_t blocked = square->blocked[line];
        const uint64_t before = square->blocked[line - 1], after = square->blocked[line + 1];
        uint64_t stops = blocked | (sign > 0 ? (before << 1 & ~before) | (after << 1 & ~after)
                                             : (before >> 1 & ~before) | (after >> 1 & ~after));
        if (block->has_barred)
            stops |= pc_near_barred(square->barred, line);
        if (block == jump->goal_place.block && line == (vertical ? goal.x : goal.y))
            stops |= (uint64_t)1 << (vertical ? goal.y : goal.x);
        stops &= PC_INTERIOR_BITS & (sign > 0 ? ~UINT64_C(1) << along : ~(UINT64_MAX << along));

        int end = !stops ? last : sign > 0 ? pc_lowest_bit(stops) : pc_highest_bit(stops);
        steps += sign * (end - along);
        if (blocked >> (stops ? end : end + sign) & 1)
            return;
        if (stops || steps >= jump->run_length) {
            place to = {block, vertical ? (pc_point){line, end} : (pc_point){end, line}};
            add_node(jump, to, cost + (uint64_t)steps * STRAIGHT_COST, move);
            return;
        }
        block = prepared(pc_next_block(jump->search, block, move));
        along = last - sign * PC_INTERIOR;
    }
}

static void run_across(jumper *jump, place from, uint64_t cost, int sign)
{
    if (sign > 0)
        run_straight(jump, from, cost, false, 1);
    else
        run_straight(jump, from, cost, false, -1);
}

static void run_up_or_down(jumper *jump, place from, uint64_t cost, int sign)
{
    if (sign > 0)
        run_straight(jump, from, cost, true, 1);
    else
        run_straight(jump, from, cost, true, -1);
}

/* Runs diagonally, with two straight runs from each position. The first move must be allowed. */
static void run_diagonal(jumper *jump, place p, uint64_t cost, int move)
{
    const pc_point offset = pc_move_offset(move);
    for (;;) {
        p.at = pc_add(p.at, offset);
        cost += DIAGONAL_COST;
        bool left_block = !pc_rect_has((pc_rect){1, 1, 1 + PC_INTERIOR, 1 + PC_INTERIOR}, p.at);
        if (left_block && !(p = place_of(jump->search, pc_add(p.block->corner, p.at))).block)
            return;
        pc_neighbours around = neighbours_of(p);
        if (left_block || around.barred || pc_same(pc_add(p.block->corner, p.at), jump->goal)) {
            add_node(jump, p, cost, move);
            return;
        }
        run_across(jump, p, cost, offset.x);
        run_up_or_down(jump, p, cost, offset.y);
        if (!(pc_unblocked_moves(around.blocked) >> move & 1))
            return;
    }
}

/* The moves that may follow `last_move` on a path that makes its diagonal moves first. */
static unsigned moves_after(int last_move, unsigned blocked)
{
    const pc_point last = pc_move_offset(last_move);
    unsigned moves = 1u << last_move;
    if (pc_is_diagonal(last_move))
        return moves | 1u << pc_move_number((pc_point){last.x, 0}) |
               1u << pc_move_number((pc_point){0, last.y});
    for (int sign = -1; sign <= 1; sign += 2) {
        pc_point side = {sign * last.y, sign * last.x};
        if (blocked >> pc_move_number(pc_subtract(side, last)) & 1)
            moves |= 1u << pc_move_number(side) | 1u << pc_move_number(pc_add(side, last));
    }
    return moves;
}

static void expand(jumper *jump, node from)
{
    const place p = {jump->search->blocks.items[from.block], {from.x, from.y}};
    const pc_neighbours around = neighbours_of(p);
    unsigned moves = pc_allowed_moves(around, pc_barred_direction(jump->search->field), false);
    if (from.last_move != PC_NO_MOVE && !around.barred)
        moves &= moves_after(from.last_move, around.blocked);
    PC_EACH_BIT(move, moves) {
        pc_point offset = pc_move_offset((int)move);
        if (!offset.y)
            run_across(jump, p, from.cost, offset.x);
        else if (!offset.x)
            run_up_or_down(jump, p, from.cost, offset.y);
        else
            run_diagonal(jump, p, from.cost, (int)move);
    }
}

static pc_point position_of(const jumper *jump, uint32_t number)
{
    const node *n = &jump->nodes.items[number];
    return pc_add(jump->search->blocks.items[n->block]->corner, (pc_point){n->x, n->y});
}

static pc_point direction_between(pc_point from, pc_point to)
{
    return (pc_point){(to.x > from.x) - (to.x < from.x), (to.y > from.y) - (to.y < from.y)};
}

/* Appends a waypoint, in place of the last one if the path does not turn there. */
static void append(pc_path *path, pc_point point)
{
    pc_point *end = path->points + path->count;
    if (path->count && pc_same(end[-1], point))
        return;
    if (path->count >= 2 &&
        pc_same(direction_between(end[-2], end[-1]), direction_between(end[-1], point)))
        path->count--;
    path->points[path->count++] = point;
}

/* Makes the path to a node by following the parents back to node 0, which is the start. */
static bool trace_back(const jumper *jump, uint32_t last, pc_path *path)
{
    size_t capacity = 1;
    for (uint32_t i = last; i; i = jump->nodes.items[i].parent)
        capacity += 2;
    *path = (pc_path){malloc(capacity * sizeof *path->points), 0};
    if (!path->points)
        return pc_stop_search(jump->search, PC_SEARCH_FAILED);
    for (uint32_t i = last; i; i = jump->nodes.items[i].parent) {
        pc_point to = position_of(jump, i), from = position_of(jump, jump->nodes.items[i].parent);
        pc_point sign = direction_between(from, to);
        int32_t diagonal = pc_min(abs(to.x - from.x), abs(to.y - from.y));
        append(path, to);
        append(path, (pc_point){from.x + sign.x * diagonal, from.y + sign.y * diagonal});
    }
    append(path, jump->search->start);
    for (pc_point *a = path->points, *b = a + path->count - 1; a < b; a++, b--) {
        pc_point swapped = *a;
        *a = *b;
        *b = swapped;
    }
    return true;
}

bool pc_jump_to_goal(pc_search *search, pc_point goal, pc_path *path)
{
    jumper jump = {.search = search, .goal = goal, .goal_place = place_of(search, goal)};
    place start = place_of(search, search->start);
    if (start.block)
        add_node(&jump, start, 0, PC_NO_MOVE);
    bool found = false;
    while (jump.open.count && pc_search_goes_on(search, 1000)) {
        pc_queued first = pc_queue_pop(&jump.open);
        if (jump.nodes.items[first.item].expanded)
            continue;
        if (pc_same(position_of(&jump, first.item), goal)) {
            found = trace_back(&jump, first.item, path);
            break;
        }
        jump.nodes.items[first.item].expanded = true;
        jump.parent = first.item;
        jump.run_length = 1 + (int64_t)(first.key / STRAIGHT_COST);
        if (jump.run_length > 512)
            jump.run_length = 512;
        expand(&jump, jump.nodes.items[first.item]);
    }
    free(jump.nodes.items);
    free(jump.node_numbers.slots);
    free(jump.open.items);
    return found || pc_stop_search(search, PC_SEARCH_NO_PATH);
}
