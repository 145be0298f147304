/* Runs a batch of moves through the SIMD kernel of simd/kernels_moves.h, if there is one.
 *
 * Each move has a stepper of leap.h. It gets one of the kernel's lanes for its steps near walls,
 * and leaves the lane to leap over open space, or where its rule must be asked. When it ends, the
 * next move of the batch takes over its lane.
 */
#include "core/motion/leap.h"

enum {
    LANE_STEPS = 64,    /* After this many steps in a lane, a move tries to leap again. */
    LEAP_STEPS = 16,    /* A move with fewer steps left does not try. */
    MIN_LANE_STEPS = 8, /* A move with room for fewer steps than this takes them without a lane. */
    PREFETCH_MOVES = 4,
};

typedef struct {
    pc_move_lanes lanes;
    pc_stepper steppers[PC_MOVE_LANES];
    int32_t steps_given[PC_MOVE_LANES];
    uint64_t active; /* a bit for each lane that has a move */
    pc_rect room;    /* the positions at which a window lies within the bitmap and the walls */
} batch;

static bool can_use_kernel(const pc_field *field, const pc_rule *rule, int count)
{
    return pc_simd->follow_tables && count >= PC_MOVE_LANES && rule->table && field->precomputed &&
           !pc_is_tile_layer(&field->difference) && !field->watch && !field->members &&
           pc_same(pc_table_down(field->down), PC_DOWN);
}

/* How many of a stepper's next steps a lane can take. It may be 0. */
static int32_t steps_for_lane(const batch *b, const pc_stepper *stepper)
{
    const pc_point at = stepper->move->position;
    if (!pc_rect_has(b->room, at))
        return 0;
    const int32_t room = pc_min(pc_min(at.x - b->room.x0, b->room.x1 - 1 - at.x),
                                pc_min(at.y - b->room.y0, b->room.y1 - 1 - at.y));
    const int32_t wanted = pc_min((int32_t)stepper->line.remaining, LANE_STEPS);
    const int32_t steps = pc_min(wanted, room);
    const pc_rect reach = pc_rect_grown(pc_rect_between(at, at), steps + PC_WINDOW_REACH);
    return steps >= pc_min(wanted, MIN_LANE_STEPS) && pc_tables_hold(stepper->field, reach) ? steps
                                                                                            : 0;
}

static void enter_lane(batch *b, uint64_t lane, int32_t steps)
{
    const pc_stepper *stepper = &b->steppers[lane];
    const pc_rect box = stepper->field->difference.bitmap.box;
    pc_move_lanes *lanes = &b->lanes;
    lanes->x[lane] = (uint64_t)(stepper->move->position.x - box.x0);
    lanes->y[lane] = (uint64_t)(stepper->move->position.y - box.y0);
    lanes->steps[lane] = (uint64_t)(b->steps_given[lane] = steps);
    lanes->sign_x[lane] = (uint64_t)stepper->line.sign.x;
    lanes->sign_y[lane] = (uint64_t)stepper->line.sign.y;
    lanes->error[lane] = (uint64_t)stepper->line.error;
    lanes->by_x[lane] = (uint64_t)(-2 * stepper->line.ny);
    lanes->by_y[lane] = (uint64_t)(2 * stepper->line.nx);
    lanes->known_x[lane] = stepper->tables[0].known;
    lanes->advances_x[lane] = stepper->tables[0].advances;
    lanes->rises[lane] = stepper->tables[0].rises;
    lanes->falls[lane] = stepper->tables[0].falls;
    lanes->known_y[lane] = stepper->tables[1].known;
    lanes->advances_y[lane] = stepper->tables[1].advances;
    lanes->unused[lane] = stepper->unused;
    lanes->refused[lane] = stepper->refused;
    lanes->blocked[lane] = stepper->blocked;
    b->active |= (uint64_t)1 << lane;
}

/* Brings a lane's stepper up to date. Returns whether it had steps left that it could not take. */
static bool leave_lane(batch *b, uint64_t lane)
{
    pc_stepper *stepper = &b->steppers[lane];
    const pc_rect box = stepper->field->difference.bitmap.box;
    pc_move_lanes *lanes = &b->lanes;
    const int32_t left = (int32_t)lanes->steps[lane], taken = b->steps_given[lane] - left;
    stepper->move->position =
        (pc_point){box.x0 + (int32_t)lanes->x[lane], box.y0 + (int32_t)lanes->y[lane]};
    if (taken)
        stepper->line = pc_line_after(stepper->line, taken);
    stepper->refused = (unsigned)lanes->refused[lane];
    stepper->blocked = (unsigned)lanes->blocked[lane];
    lanes->steps[lane] = 0;
    b->active &= ~((uint64_t)1 << lane);
    return left > 0;
}

/* Takes a stepper's steps until it ends or enters its lane. Returns false if the rule failed. */
static bool resume(batch *b, uint64_t lane)
{
    pc_stepper *stepper = &b->steppers[lane];
    while (!pc_stepper_is_over(stepper)) {
        if (stepper->line.remaining > LEAP_STEPS && pc_stepper_leap(stepper))
            continue;
        const int32_t steps = steps_for_lane(b, stepper);
        if (steps) {
            enter_lane(b, lane, steps);
            return true;
        }
        if (!pc_stepper_segment(stepper))
            return false;
    }
    return pc_stepper_finish(stepper) &&
           pc_move_find_contacts(stepper->field, stepper->rule, stepper->move);
}

/* Runs the kernel until a lane is free. Returns false if the rule failed. */
static bool run_lanes(batch *b, const pc_field *field)
{
    pc_lazy_bitmap storage;
    const uint64_t stopped = pc_simd->follow_tables(
        pc_layer_for_kernel(&field->difference, &storage), &b->lanes, b->active);
    PC_EACH_BIT(lane, stopped) {
        pc_stepper *stepper = &b->steppers[lane];
        const bool needs_rule = leave_lane(b, lane) && !pc_stepper_is_over(stepper);
        if ((needs_rule && !pc_stepper_segment(stepper)) || !resume(b, lane))
            return false;
    }
    return true;
}

static bool move_in_lanes(const pc_field *field, const pc_point *starts, const pc_point *deltas,
                          int count, const pc_rule *rule, pc_move *moves)
{
    const uint64_t all_lanes = ((uint64_t)1 << PC_MOVE_LANES) - 1;
    const pc_rect inside = pc_rect_clip(field->difference.bitmap.box, field->allowed_bounds);
    batch b;
    b.lanes = (pc_move_lanes){0};
    b.active = 0;
    b.room = pc_rect_grown(inside, -PC_WINDOW_REACH);
    for (int i = 0; i < count; i++) {
        if (i + PREFETCH_MOVES < count)
            pc_field_prefetch(field, starts[i + PREFETCH_MOVES]);
        if (!pc_move_start(field, starts[i], deltas[i], rule, &moves[i]))
            continue;
        while (b.active == all_lanes)
            if (!run_lanes(&b, field))
                return false;
        const uint64_t lane = (uint64_t)pc_lowest_bit(~b.active);
        pc_stepper_start(&b.steppers[lane], field, deltas[i], deltas[i], rule, &moves[i]);
        if (!resume(&b, lane))
            return false;
    }
    while (b.active)
        if (!run_lanes(&b, field))
            return false;
    return true;
}

bool pc_field_move_batch(const pc_field *field, const pc_point *starts, const pc_point *deltas,
                         int count, const pc_rule *rule, pc_move *moves)
{
    if (can_use_kernel(field, rule, count))
        return move_in_lanes(field, starts, deltas, count, rule, moves);
    for (int i = 0; i < count; i++) {
        if (i + PREFETCH_MOVES < count)
            pc_field_prefetch(field, starts[i + PREFETCH_MOVES]);
        if (!pc_field_move(field, starts[i], deltas[i], deltas[i], *rule, &moves[i]))
            return false;
    }
    return true;
}
