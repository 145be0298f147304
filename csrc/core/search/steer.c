/* A frame of a crowd: who takes part, and the order of their turns. See steer.h. */
#include <string.h>

#include "core/search/steer_crowd.h"

enum {
    ROUNDS_PER_SORT = 4,  /* In a round, each body has one turn. */
    MAX_IDLE_ROUNDS = 64, /* A frame ends when no body has moved for this long. */
    /* Searches may try this many steps in each round. Those that come too late wait for the next.
     */
    EFFORT = 200,
    EFFORT_PER_BODY = 2,
    EFFORT_NS = 100, /* a rough time for one such step */
};

/* Hints that the rows of the flow just above and below a position will soon be read. */
static inline PC_ALWAYS_INLINE void prefetch_flow(const pc_flow *flow, pc_point position)
{
    if (pc_rect_has(pc_rect_grown(flow->region, -2), position))
        for (int row = -2; row <= 2; row++)
            pc_prefetch(&flow->cells[pc_flow_index(flow, position) + row * flow->stride]);
}

/* Makes the walker of one of the crowd's own bodies, and brings its state up to date. */
static void join(pc_crowd *crowd, int32_t slot, int64_t speed)
{
    pc_member *body = pc_member_in(crowd->update, slot);
    if (body->steering.mode == PC_NOT_STEERED)
        body->steering.mode = PC_WALKING;
    body->steering.absences = 0;
    pc_walker *walker = pc_walker_of(crowd, slot);
    pc_steering *state = &walker->state;
    walker->own = true;
    walker->sits_out = state->held == PC_HELD_FOR_A_FRAME;
    state->claim = walker->sits_out ? state->claim : 0;
    state->credit = (state->credit < PC_ONE ? state->credit : PC_ONE - 1) + speed;

    prefetch_flow(crowd->flow, body->position);
    const uint32_t distance = pc_way_from(crowd, body->position);
    if (distance == state->distance)
        return;
    /* Unless another crowd has pushed it, the flow has changed, or the game has moved the body. */
    if (!walker->sits_out) {
        state->arrival = 0;
        /* A body that may be wedged keeps count, or a moving goal would keep it from retreating. */
        if (state->mode == PC_RESTING || state->mode == PC_GOING_ROUND ||
            state->failures >= PC_MAX_FAILURES_TO_BACK_OFF)
            state->failures = 0;
    }
    if (state->mode == PC_RESTING || distance == PC_NO_WAY) {
        state->mode = PC_WALKING;
        state->waited = state->steps_left = 0;
    }
    /* A detour goes on, or a flow that changed in every frame would keep it from ending. */
    const int64_t rank = (int64_t)state->rank + distance - state->distance;
    state->rank = pc_on_detour(walker) && rank > 0 && rank < PC_NO_WAY ? (uint32_t)rank : distance;
    state->distance = distance;
}

/* A radix sort of the walkers' indices by rank, to within half a pixel.  */
static void sort_by_rank(const pc_crowd *crowd, int32_t *order, int32_t *spare, int32_t count)
{
    for (int shift = 8; shift < 32; shift += 8) {
        int32_t starts[257] = {0};
        for (int32_t i = 0; i < count; i++)
            starts[(crowd->walkers[i].state.rank >> shift & 255) + 1]++;
        for (int digit = 1; digit < 256; digit++)
            starts[digit] += starts[digit - 1];
        for (int32_t i = 0; i < count; i++)
            spare[starts[crowd->walkers[order[i]].state.rank >> shift & 255]++] = order[i];
        memcpy(order, spare, (size_t)count * sizeof *order);
    }
}

static void take_turns(pc_crowd *crowd, int32_t *order, int32_t count, int64_t rounds)
{
    bool busy = true;
    for (int64_t round = 0, idle = 0; busy && round < rounds && idle < MAX_IDLE_ROUNDS; round++) {
        if (round % ROUNDS_PER_SORT == 0 && count > 1)
            sort_by_rank(crowd, order, order + count, count);
        const int64_t moves = crowd->moves;
        crowd->effort = crowd->effort_at_rest = EFFORT + EFFORT_PER_BODY * (int64_t)count;
        busy = false;
        for (int32_t i = 0; i < count; i++) {
            const int64_t effort = crowd->effort + crowd->effort_at_rest;
            pc_walker *walker = &crowd->walkers[order[i]];
            if (round % ROUNDS_PER_SORT && walker->state.mode == PC_RESTING)
                busy |= walker->state.waited > 0; /* It looks up only now and then. */
            else
                busy |= pc_take_turn(crowd, walker);
            crowd->update->elapsed_ns +=
                (effort - crowd->effort - crowd->effort_at_rest) * EFFORT_NS;
            if (!pc_update_poll(crowd->update))
                return;
        }
        idle = crowd->moves == moves ? idle + 1 : 0;
    }
}

bool pc_steer(pc_update *update, const int32_t *slots, int32_t count, const pc_flow *flow,
              int64_t speed, pc_hits *hits)
{
    pc_crowd crowd = {.update = update,
                      .flow = flow,
                      .hits = hits,
                      .walkers = malloc(((size_t)update->members->count + 1) * sizeof(pc_walker))};
    int32_t *order = malloc((2 * (size_t)count + 1) * sizeof *order);
    if (crowd.walkers && order) {
        for (int32_t i = 0; i < count; i++) {
            join(&crowd, slots[i], speed);
            order[i] = i;
        }
        take_turns(&crowd, order, count, (speed + PC_ONE - 1) / PC_ONE);
    } else {
        pc_fail(update, PC_HOST_FAILED, 0);
    }
    for (int32_t i = 0; !update->failure && i < crowd.count; i++) {
        crowd.walkers[i].state.absences += crowd.walkers[i].met;
        pc_body_of(&crowd, &crowd.walkers[i])->steering = crowd.walkers[i].state;
    }
    free(crowd.walkers);
    free(crowd.plan.items);
    free(order);
    return !update->failure;
}
