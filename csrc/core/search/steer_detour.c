/* Going round an obstacle that the flow does not know of, such as the rest of the crowd.
 *
 * A body walks along the obstacle's outline until it is nearer to the goal than it was. It first
 * tries both ways in thought, and sets out only if one of them gets there, so it never wanders.
 */
#include "core/search/steer_crowd.h"

/* The longest detours, in lengths of the body, and in pixels beyond that. */
enum { ROUND_LENGTHS = 16, ROUND_PIXELS = 64, OVERTAKING_LENGTHS = 3 };
enum { FAILURES_BEFORE_RETREAT = 2 };

/* Whether getting from the distance `from` to `to` is worth a detour. It takes half a length of the
 * body, and more after each detour that has failed, so that a crowd is sure to come to rest. */
static bool is_worth_it(const pc_walker *walker, uint32_t from, uint32_t to)
{
    const int64_t eighths = 4 + walker->state.failures, gain = (int64_t)from - to;
    return gain > 0 && (!to || 8 * gain >= eighths * walker->size * PC_FLOW_STRAIGHT);
}

/* Chooses the next step along an outline, and returns what is in its way. That is PC_FIXED if there
 * is no step, or the obstacle is no longer there. A body that is going round keeps the other bodies
 * as walls, apart from those on detours, so it never ploughs through the crowd. */
static pc_obstacle turn(pc_lookout *view, pc_point from, pc_outline_walk *walk, int mode)
{
    const pc_obstacle wall = mode == PC_OVERTAKING ? PC_GIVES_WAY : PC_RESTS;
    const int inwards = walk->left_handed ? 3 : 1;
    for (int turns = 0; turns < 4; turns++) {
        const int heading = (walk->heading + inwards - turns * inwards) & 3;
        const pc_obstacle obstacle = pc_look(view, from, heading);
        if (obstacle >= wall || view->saw_walking)
            continue;
        if (!turns && walk->turned)
            break;
        walk->heading = (uint8_t)heading;
        walk->turned = !turns;
        return obstacle;
    }
    return PC_FIXED;
}

/* The start of a walk along the obstacle that blocks a step. */
static pc_outline_walk outset(int heading, bool left_handed)
{
    return (pc_outline_walk){(heading + (left_handed ? 1 : 3)) & 3, left_handed, true};
}

static void set_out(pc_lookout *view, pc_steering_mode mode, pc_outline_walk walk, int32_t steps)
{
    pc_walker *walker = view->walker;
    walker->state.mode = (uint8_t)mode;
    walker->state.rank = walker->state.distance;
    walker->state.outline = walk;
    /* The outline may grow on the way. */
    walker->state.steps_left = (uint16_t)(steps + pc_min(steps, 2 * walker->size));
    walker->state.waited = 0;
    /* Those that it has shut in may be able to follow. */
    const pc_rect box = pc_body_of(view->crowd, walker)->mask.box;
    PC_EACH_IN(slot, &view->field, PC_SOLID_BODIES, pc_rect_grown(box, 1 + walker->size / 2)) {
        pc_walker *other = pc_walker_of(view->crowd, slot);
        if (other && other->state.mode == PC_RESTING)
            pc_look_again_soon(other);
    }
}

bool pc_start_detour(pc_lookout *view, int heading, pc_steering_mode mode)
{
    pc_crowd *crowd = view->crowd;
    pc_walker *walker = view->walker;
    const pc_point start = pc_body_of(crowd, walker)->position;
    const int32_t longest =
        pc_min(UINT16_MAX / 2, mode == PC_OVERTAKING ? OVERTAKING_LENGTHS * walker->size
                                                     : ROUND_LENGTHS * walker->size + ROUND_PIXELS);
    const pc_outline_walk outsets[2] = {outset(heading, true), outset(heading, false)};
    pc_outline_walk walks[2] = {outsets[0], outsets[1]};
    int64_t *effort = walker->state.mode == PC_RESTING ? &crowd->effort_at_rest : &crowd->effort;
    pc_point at[2] = {start, start};
    pc_lookout other_view; /* Each way keeps its own list of the members that are near. */
    pc_look_from(&other_view, crowd, walker);
    for (int32_t steps = 1; steps <= longest; steps++) {
        for (int way = 0; way < 2; way++) {
            --*effort;
            const pc_obstacle next = turn(way ? &other_view : view, at[way], &walks[way], mode);
            view->saw_moving |= other_view.saw_moving;
            if (next == PC_FIXED)
                return false;
            at[way] = pc_add(at[way], pc_step_of(walks[way].heading));
            if (is_worth_it(walker, walker->state.distance, pc_way_from(crowd, at[way]))) {
                set_out(view, mode, outsets[way], steps);
                return true;
            }
        }
        if (steps > 2 && pc_same(at[0], start) && pc_same(at[1], start))
            return false; /* The body is shut in, and both have been all the way round. */
    }
    return false;
}

void pc_back_off(pc_lookout *view, int heading)
{
    pc_steering *state = &view->walker->state;
    if (state->failures >= PC_MAX_FAILURES_TO_BACK_OFF)
        return;
    const int32_t size = view->walker->size, tries = state->failures++;
    if (tries < FAILURES_BEFORE_RETREAT)
        set_out(view, PC_OVERTAKING, outset(heading, tries & 1), pc_min(size, UINT16_MAX / 2));
    else
        state->steps_left = (uint16_t)pc_min(tries * size, UINT16_MAX / 2);
}

/* Most steps lead away from the goal. The others go any way, which frees shapes that have hooked
 * into each other. They are chosen by a hash of the body's state, so a copy goes on alike. */
void pc_retreat(pc_lookout *view)
{
    pc_walker *walker = view->walker;
    pc_steering *state = &walker->state;
    const pc_member *body = pc_body_of(view->crowd, walker);
    uint32_t dice = (state->distance + state->steps_left--) * 0x9E3779B1u;
    dice = (dice ^ dice >> 15) * 0x9E3779B1u >> 28;
    const bool any_way = dice < 4;
    state->waited = 0;
    for (int turns = 0; turns < 4; turns++) {
        const int heading = ((int)dice + turns) & 3;
        const pc_point to = pc_add(body->position, pc_step_of(heading));
        if ((any_way || pc_way_from(view->crowd, to) > state->distance) &&
            pc_look(view, body->position, heading) == PC_NOTHING) {
            pc_take_step(view->crowd, walker, heading, PC_ONE);
            break;
        }
    }
    if (!view->saw_moving)
        return;
    /* Those that it touches join the retreat. */
    PC_EACH_IN(slot, &view->field, PC_SOLID_BODIES, pc_rect_grown(body->mask.box, 1)) {
        pc_walker *other = pc_walker_of(view->crowd, slot);
        if (other && other->state.mode == PC_WALKING && other->state.distance != PC_NO_WAY &&
            !other->state.steps_left)
            other->state.steps_left = state->steps_left;
    }
}

void pc_end_detour(pc_walker *walker)
{
    pc_steering *state = &walker->state;
    if (state->mode == PC_GOING_ROUND && state->failures < UINT8_MAX &&
        !is_worth_it(walker, state->rank, state->distance))
        state->failures++;
    if (state->mode != PC_WALKING)
        state->waited = 0;
    state->mode = PC_WALKING;
    state->steps_left = 0;
    state->rank = state->distance;
}

bool pc_follow_detour(pc_lookout *view)
{
    pc_crowd *crowd = view->crowd;
    pc_walker *walker = view->walker;
    pc_steering *state = &walker->state;
    const pc_point from = pc_body_of(crowd, walker)->position;
    pc_outline_walk walk = state->outline;
    const bool is_over = is_worth_it(walker, state->rank, state->distance) || !state->steps_left ||
                         pc_has_waited_long(walker);
    const pc_obstacle obstacle = is_over ? PC_FIXED : turn(view, from, &walk, state->mode);
    if (obstacle == PC_FIXED) {
        pc_end_detour(walker);
        return false;
    }
    if (obstacle == PC_NOTHING)
        pc_take_step(crowd, walker, walk.heading, PC_ONE);
    else if (obstacle == PC_GIVES_WAY)
        pc_push_through(view, walk.heading, false);
    if (pc_same(pc_body_of(crowd, walker)->position, from)) {
        state->waited++;
    } else {
        state->outline = walk;
        state->steps_left--;
        state->waited = 0;
    }
    return true;
}
