/* Reads a flow. Directions are not stored: each is found from the distances around a position. */
#include "core/search/flow_search.h"

/* The moves from `at`, or with `backwards` those to it, that go out from `inside`. */
static unsigned outward_moves(pc_rect inside, pc_point at, bool backwards)
{
    enum { LEFT = 0111, RIGHT = 0444, UP = 0007, DOWN = 0700 }; /* Octal digits are rows. */
    if (backwards)
        return (at.x < inside.x0 ? RIGHT : 0) | (at.x >= inside.x1 ? LEFT : 0) |
               (at.y < inside.y0 ? DOWN : 0) | (at.y >= inside.y1 ? UP : 0);
    return (at.x <= inside.x0 ? LEFT : 0) | (at.x >= inside.x1 - 1 ? RIGHT : 0) |
           (at.y <= inside.y0 ? UP : 0) | (at.y >= inside.y1 - 1 ? DOWN : 0);
}

static pc_point position_at(const pc_flow *flow, ptrdiff_t index)
{
    const int32_t row = (int32_t)pc_divide(index, flow->stride);
    return (pc_point){flow->region.x0 - 1 + (int32_t)(index - row * flow->stride),
                      flow->region.y0 - 1 + row};
}

static unsigned moves_at(const pc_flow *flow, ptrdiff_t index, bool backwards)
{
    pc_neighbours around = {0, 0};
    for (int move = 0; move < 9; move++) {
        ptrdiff_t neighbour = index + pc_flow_offset(flow, move);
        around.blocked |= (unsigned)(flow->cells[neighbour] == PC_FLOW_BLOCKED) << move;
        if (flow->barred)
            around.barred |= (unsigned)pc_flow_bit(flow->barred, neighbour) << move;
    }
    return pc_allowed_moves(around, flow->barred_direction, backwards);
}

unsigned pc_flow_moves(const pc_flow *flow, ptrdiff_t index, bool backwards)
{
    const unsigned moves = moves_at(flow, index, backwards);
    if (pc_rect_covers(flow->inside, flow->region))
        return moves;
    return moves & ~outward_moves(flow->inside, position_at(flow, index), backwards);
}

int64_t pc_flow_distance(const pc_flow *flow, pc_point position)
{
    if (!pc_rect_has(flow->region, position))
        return -1;
    uint32_t cell = flow->cells[pc_flow_index(flow, position)];
    return cell == PC_FLOW_BLOCKED || cell >= PC_FLOW_UNREACHED ? -1 : (int64_t)cell - PC_FLOW_GOAL;
}

pc_point pc_flow_direction(const pc_flow *flow, pc_point position)
{
    if (pc_flow_distance(flow, position) <= 0)
        return (pc_point){0, 0};
    const ptrdiff_t index = pc_flow_index(flow, position);
    const uint32_t *cell = &flow->cells[index];
    /* The few moves that lead the right way are found without a branch. */
    unsigned blocked = 0, nearer = 0;
    for (int move = 8; move >= 0; move--) {
        const uint64_t next = cell[pc_flow_offset(flow, move)];
        blocked = 2 * blocked + (next == PC_FLOW_BLOCKED);
        nearer = 2 * nearer + (next + pc_flow_length(move) == *cell);
    }
    nearer &= flow->barred ? moves_at(flow, index, false) : pc_unblocked_moves(blocked);
    if (!pc_rect_has(pc_rect_grown(flow->inside, -1), position))
        nearer &= ~outward_moves(flow->inside, position, false);
    return pc_move_offset(nearer ? pc_lowest_bit(nearer) : PC_NO_MOVE);
}
