/* What a body of a crowd decides to do in one turn. steer.h lists its choices. */
#include "core/motion/leap.h"
#include "core/search/steer_crowd.h"

enum {
    /* What the second half of a diagonal move costs. */
    DIAGONAL_EXTRA = (PC_FLOW_DIAGONAL - PC_FLOW_STRAIGHT) * PC_ONE / PC_FLOW_STRAIGHT,
    MOVES_PER_STRIDE = 3,
    TURNS_PER_SEARCH = 16, /* A blocked body looks for a detour this often. */
};

/* The steps that bring a body nearer to the goal, and what is in the way of each. */
typedef struct {
    int count;
    int headings[4];
    pc_obstacle obstacles[4];
    bool head_on; /* The first step is blocked by another crowd. */
} choices;

static int heading_of(pc_point step)
{
    return step.x ? 1 - step.x : 2 - step.y;
}

/* Takes the flow's own move. Returns false if that is not free. */
static bool follow_flow(pc_lookout *view, pc_point from)
{
    const pc_point move = pc_flow_direction(view->crowd->flow, from);
    if (!move.x && !move.y)
        return false;
    const int first = heading_of(move), second = heading_of((pc_point){0, move.y});
    const bool diagonal = move.x && move.y;
    if (pc_look(view, from, first) != PC_NOTHING ||
        (diagonal && pc_look(view, pc_add(from, pc_step_of(first)), second) != PC_NOTHING))
        return false;
    pc_take_step(view->crowd, view->walker, first, PC_ONE);
    if (diagonal)
        pc_take_step(view->crowd, view->walker, second, DIAGONAL_EXTRA);
    return true;
}

/* Takes the next few of the flow's moves at once, if there is nothing at all on the way. It only
 * saves time. Returns false if there is something. */
static bool stride(pc_lookout *view, pc_point from)
{
    pc_crowd *crowd = view->crowd;
    pc_steering *state = &view->walker->state;
    pc_field *field = &view->field;
    if (state->waited || pc_body_of(crowd, view->walker)->last_follower ||
        (field->level->one_way && pc_field_has_down(field)))
        return false;
    pc_point to = from;
    pc_rect way = pc_rect_between(from, from);
    int64_t credit = state->credit;
    for (int moves = 0; moves < MOVES_PER_STRIDE && credit >= PC_ONE; moves++) {
        const pc_point move = pc_flow_direction(crowd->flow, to);
        if (!move.x && !move.y)
            break;
        to = pc_add(to, move);
        if (pc_field_in_terrain(field, to) ||
            (move.x && move.y && pc_field_in_terrain(field, (pc_point){to.x, to.y - move.y})))
            return false;
        way = pc_rect_join(way, pc_rect_between(to, to));
        credit -= move.x && move.y ? PC_ONE + DIAGONAL_EXTRA : PC_ONE;
    }
    if (pc_same(to, from) || !pc_clear_of_sensors_and_limits(field, way))
        return false;
    /* If something is in the way, the rest of the turn looks at what this has found. */
    const pc_rect covered = pc_rect_sum(way, field->collider.box);
    if ((pc_field_use_cache(field, &view->nearby, PC_BLOCKERS | PC_AREAS,
                            pc_rect_grown(covered, 1)) &&
         pc_field_any_in(field, PC_BLOCKERS | PC_AREAS, covered)) ||
        !pc_save(crowd->update, view->walker->slot))
        return false;
    pc_members_place(crowd->update->members, view->walker->slot, to);
    crowd->moves++;
    state->credit = credit;
    state->rank = state->distance = pc_way_from(crowd, to);
    return true;
}

/* Lists the choices, the steepest first. */
static choices look_ahead(pc_lookout *view, pc_point from)
{
    choices ahead = {0};
    uint32_t distances[4];
    for (int heading = 0; heading < 4; heading++) {
        const uint32_t distance = pc_way_from(view->crowd, pc_add(from, pc_step_of(heading)));
        if (distance >= view->walker->state.distance)
            continue;
        int at = ahead.count++;
        for (; at && distances[at - 1] > distance; at--) {
            distances[at] = distances[at - 1];
            ahead.headings[at] = ahead.headings[at - 1];
        }
        distances[at] = distance;
        ahead.headings[at] = heading;
    }
    for (int i = 0; i < ahead.count; i++)
        ahead.obstacles[i] = pc_look(view, from, ahead.headings[i]);
    return ahead;
}

/* The first heading that has this obstacle, or -1. */
static int first_with(const choices *ahead, pc_obstacle obstacle)
{
    for (int i = 0; i < ahead->count; i++)
        if (ahead->obstacles[i] == obstacle)
            return ahead->headings[i];
    return -1;
}

/* Whether a body within `reach` pixels rests nearer to the goal. */
static bool rests_nearer(const pc_lookout *view, int32_t reach)
{
    const pc_rect box = pc_body_of(view->crowd, view->walker)->mask.box;
    PC_EACH_IN(slot, &view->field, PC_SOLID_BODIES, pc_rect_grown(box, reach)) {
        const pc_walker *other = pc_walker_of(view->crowd, slot);
        if (other && other->state.mode == PC_RESTING &&
            other->state.distance < view->walker->state.distance &&
            !pc_are_strangers(view->walker, other))
            return true;
    }
    return false;
}

/* Whether a blocked body has a reason to stay where it is. The first search is the quicker. */
static bool is_supported(pc_lookout *view, const choices *ahead)
{
    return first_with(ahead, PC_FIXED) >= 0 || rests_nearer(view, 1) ||
           rests_nearer(view, 1 + view->walker->size / 2);
}

static void report_hits(pc_lookout *view, pc_point from, const choices *ahead)
{
    pc_crowd *crowd = view->crowd;
    pc_update *update = crowd->update;
    if (view->walker->has_reported || first_with(ahead, PC_FIXED) < 0)
        return;
    const pc_rect around = pc_rect_grown(pc_rect_moved(view->field.collider.box, from), 1);
    PC_EACH_MET(slot, update, &view->field, PC_BLOCKERS, around) {
        bool hit = false;
        for (int k = 0; k < ahead->count; k++)
            hit |=
                pc_field_member_refuses(&view->field, from, pc_step_of(ahead->headings[k]), slot);
        if (hit && !pc_walker_of(crowd, slot)) {
            if (!PC_APPEND(*crowd->hits, (pc_hit){(int32_t)(view->walker - crowd->walkers), slot}))
                pc_fail(update, PC_HOST_FAILED, 0);
            view->walker->has_reported = true;
        }
    }
}

static bool push_any(pc_lookout *view, const choices *ahead, pc_obstacle obstacle, bool insist)
{
    for (int i = 0; i < ahead->count; i++)
        if (ahead->obstacles[i] == obstacle && pc_push_through(view, ahead->headings[i], insist))
            return true;
    return false;
}

static void rest(pc_steering *state)
{
    state->mode = PC_RESTING;
    state->passing = 0;
    state->rank = state->distance;
    state->arrival = state->distance + 1;
    state->waited = 0;
}

/* A body that has the right of way but cannot use it goes to the back of the line, so that another
 * can try, and it makes room for that. If it was there already, it goes to the front. */
static void change_places(pc_lookout *view, const choices *ahead)
{
    pc_steering *state = &view->walker->state;
    state->arrival = state->arrival ? 0 : state->distance + 1;
    state->waited = 0;
    pc_back_off(view, ahead->headings[0]);
}

/* The turn of a body that must let another go first. */
static void give_way(pc_lookout *view, const choices *ahead, bool searches)
{
    const int heading = ahead->headings[0];
    view->walker->state.waited %= TURNS_PER_SEARCH;
    if (ahead->head_on && pc_keep_right(view, heading))
        return;
    if (searches)
        pc_start_detour(view, heading, PC_OVERTAKING);
}

/* The turn of a body that is walking, but has no free step. */
static void get_past(pc_lookout *view, const choices *ahead)
{
    pc_walker *walker = view->walker;
    pc_steering *state = &walker->state;
    const bool search_is_due = state->waited % TURNS_PER_SEARCH == PC_SHORT_WAIT;
    const bool searches = search_is_due && view->crowd->effort > 0;
    const bool has_waited_long = pc_has_waited_long(walker);
    if (searches || !search_is_due)
        state->waited++; /* It does no harm if this wraps round. */
    if (searches && has_waited_long && pc_start_detour(view, ahead->headings[0], PC_OVERTAKING))
        return;
    if (!(has_waited_long && is_supported(view, ahead)) &&
        push_any(view, ahead, PC_GIVES_WAY, false))
        return;
    if (first_with(ahead, PC_HAS_WAY) >= 0) {
        give_way(view, ahead, searches);
        return;
    }
    const int resting = first_with(ahead, PC_RESTS);
    /* To rest in a doorway would shut out all those behind. */
    if (searches && resting >= 0 && !has_waited_long && pc_is_in_doorway(view, resting) &&
        pc_push_through(view, resting, true))
        return;
    const int still = pc_max(resting, first_with(ahead, PC_FIXED));
    if (searches && (still >= 0 ? pc_start_detour(view, still, PC_GOING_ROUND)
                                : pc_start_detour(view, ahead->headings[0], PC_OVERTAKING)))
        return;
    if (state->waited <= PC_SHORT_WAIT)
        return;
    if (!is_supported(view, ahead)) {
        if (!push_any(view, ahead, PC_RESTS, true) && !push_any(view, ahead, PC_GIVES_WAY, true) &&
            has_waited_long)
            change_places(view, ahead);
    } else if (searches) {
        rest(state);
        if (view->saw_moving)
            pc_look_again_soon(walker);
    }
}

/* The turn of a body that goes on resting. Returns whether it may have more to do. */
static bool go_on_resting(pc_lookout *view, const choices *ahead)
{
    pc_walker *walker = view->walker;
    if (walker->state.waited > 1) {
        walker->state.waited--;
    } else if (walker->state.waited && view->crowd->effort_at_rest > 0) {
        walker->state.waited = 0;
        if (!pc_start_detour(view, ahead->headings[0], PC_GOING_ROUND) && view->saw_moving)
            pc_look_again_soon(walker);
    }
    return walker->state.waited || pc_on_detour(walker);
}

/* The turn of a body that cannot simply follow the flow. Returns whether it may have more to do. */
static bool choose_step(pc_lookout *view, pc_point from)
{
    pc_walker *walker = view->walker;
    pc_steering *state = &walker->state;
    choices ahead = look_ahead(view, from);
    if (!ahead.count) {
        rest(state);
        return false;
    }
    report_hits(view, from, &ahead);
    if (view->other_crowd[ahead.headings[0]] && ahead.obstacles[0] <= PC_HAS_WAY &&
        !state->arrival) {
        /* Its other steps would only take it back into the middle of the way. */
        pc_keep_lane(walker);
        ahead.head_on = true;
        ahead.count = 1;
    }
    const int free = first_with(&ahead, PC_NOTHING);
    if (state->mode == PC_RESTING) {
        if (free < 0 && is_supported(view, &ahead))
            return go_on_resting(view, &ahead);
        state->mode = PC_WALKING;
        state->waited = 0;
    }
    if (free >= 0)
        pc_take_step(view->crowd, walker, free, PC_ONE);
    else
        get_past(view, &ahead);
    return true;
}

bool pc_take_turn(pc_crowd *crowd, pc_walker *walker)
{
    pc_steering *state = &walker->state;
    const bool held = state->held;
    state->held = 0;
    if (walker->sits_out || state->credit < PC_ONE || state->distance == PC_NO_WAY)
        return false;
    if (held)
        return true;
    pc_lookout view;
    pc_look_from(&view, crowd, walker);
    if (pc_on_detour(walker) && pc_follow_detour(&view))
        return true;
    if (state->mode == PC_WALKING && state->steps_left) {
        pc_retreat(&view);
        return true;
    }
    if (state->passing && !--state->passing)
        pc_update_rank(walker);
    const pc_point from = pc_body_of(crowd, walker)->position;
    const bool walked = state->mode != PC_RESTING && !state->passing &&
                        (stride(&view, from) || follow_flow(&view, from));
    if (!walked && !choose_step(&view, from))
        return false;
    if (!pc_same(pc_body_of(crowd, walker)->position, from)) {
        state->waited = 0;
        if (state->distance + (int64_t)walker->size * PC_FLOW_STRAIGHT < state->arrival)
            state->arrival = state->failures = 0; /* It had only been held up. */
    }
    return true;
}
