/* Has bodies make way for one that has the right of way.
 *
 * A body in the way can go on in the direction of the push, or step aside until it is clear:
 *
 *       . . . .            A must go right to get through the door. B cannot go on, because C is
 *       A B C #            against the wall. So B steps up, or C does.
 *     # # . # #
 *
 * Either way, others may have to make way for it in turn. A plan finds steps for all of them, for
 * as many pixels as each must go. But only the first pixel is carried out, and the plan is made
 * again in the next turn, so there is nothing to remember.
 *
 * Where crowds meet head on and neither can step aside, each body keeps to its right, so lanes
 * form.
 */
#include "core/search/steer_crowd.h"

enum {
    MAX_ASIDES = 3,  /* in one chain of bodies */
    MAX_TRIES = 400, /* for one plan. This also limits the depth of the recursion. */
    TURNS_PER_HAND = 64,
    TURNS_BEFORE_PUSHING_BACK = 20,
    DOORWAY_BODIES = 2, /* A doorway has room for no more than this many, side by side. */
};

typedef struct {
    pc_crowd *crowd;
    pc_walker *pusher;
    bool insists;    /* Resting bodies must make way too. */
    int barred;      /* the heading in which another crowd must not be pushed back, or -1 */
    bool was_barred; /* It has come to such a push. */
    bool outranked;  /* It has run into a body that has the right of way, or is making way. */
    int tries_left;
} planner;

static bool can_go(planner *plan, pc_walker *walker, int heading, int32_t length, int asides);

/* A number from 1 up that is lower for a pusher whose plan goes first. */
static int64_t claim_of(const pc_crowd *crowd, const pc_walker *pusher)
{
    return pc_place_in_line(pusher) * PC_MAX_MEMBERS + (pusher - crowd->walkers) + 1;
}

static bool must_make_way(planner *plan, const pc_walker *other)
{
    if (!other || other->asking || (other->state.mode == PC_RESTING && !plan->insists))
        return false;
    const bool gives_way =
        (!other->state.claim || claim_of(plan->crowd, plan->pusher) <= other->state.claim) &&
        pc_has_right_of_way(plan->crowd, plan->pusher, other);
    plan->outranked |= !gives_way;
    return gives_way;
}

static bool may_push_on(planner *plan, const pc_walker *walker, const pc_walker *other, int heading)
{
    const bool barred = walker->own && !other->own && (heading & 3) == plan->barred;
    plan->was_barred |= barred;
    return !barred;
}

/* How far `box` must go in the direction `heading` to be past `other`. */
static int32_t clearance(pc_rect box, pc_rect other, int heading)
{
    const int32_t lengths[4] = {other.x1 - box.x0, other.y1 - box.y0, box.x1 - other.x0,
                                box.y1 - other.y0};
    return lengths[heading & 3];
}

/* Plans for `walker` to leave the rectangle `path`, which a body will cover along `heading`. */
static bool can_step_aside(planner *plan, pc_walker *walker, pc_rect path, int heading, int asides)
{
    const pc_rect box = pc_body_of(plan->crowd, walker)->mask.box;
    const int32_t left = clearance(box, path, heading + 3),
                  right = clearance(box, path, heading + 1);
    /* The shorter way comes first. If that has led nowhere for long, the other does. */
    const bool to_left =
        (left <= right) != (plan->pusher->state.waited / (TURNS_PER_HAND + 4 * walker->size) & 1);
    return can_go(plan, walker, heading + (to_left ? 3 : 1), to_left ? left : right, asides) ||
           can_go(plan, walker, heading + (to_left ? 1 : 3), to_left ? right : left, asides);
}

/* The number of steps that a walker can take before a member is in its way, up to `length`. */
static int32_t steps_before(const pc_lookout *view, pc_point from, int heading, int32_t length,
                            int32_t slot)
{
    const pc_point step = pc_step_of(heading);
    int32_t steps = 0;
    for (; steps < length && !pc_field_member_refuses(&view->field, from, step, slot); steps++)
        from = pc_add(from, step);
    return steps;
}

static void drop_steps(pc_crowd *crowd, size_t kept)
{
    while (crowd->plan.count > kept)
        crowd->plan.items[--crowd->plan.count].walker->planned = false;
}

/* Plans for `walker` to go `length` pixels. Its step follows those of the bodies in its way. At
 * most `asides` bodies of each chain step aside. */
static bool can_go(planner *plan, pc_walker *walker, int heading, int32_t length, int asides)
{
    pc_crowd *crowd = plan->crowd;
    pc_update *update = crowd->update;
    if (--plan->tries_left < 0)
        return false;
    crowd->effort -= 1 + length / 16;
    pc_lookout view;
    pc_look_from(&view, crowd, walker);
    const pc_member *body = pc_body_of(crowd, walker);
    const pc_point from = body->position, step = pc_step_of(heading);
    pc_point end = from;
    for (int32_t i = 0; i < length; i++, end = pc_add(end, step))
        if (!pc_terrain_allows(&view, end, heading))
            return false;

    const pc_rect path =
        pc_rect_sum(pc_rect_between(pc_add(from, step), end), view.field.collider.box);
    const size_t kept = crowd->plan.count;
    bool possible = true;
    walker->asking = true;
    PC_EACH_MET(slot, update, &view.field, PC_BLOCKERS, path) {
        const int32_t needed = length - steps_before(&view, from, heading, length, slot);
        if (!needed || pc_field_overlaps_member(&view.field, from, slot))
            continue;
        pc_walker *other = pc_walker_of(crowd, slot);
        possible =
            must_make_way(plan, other) &&
            (other->planned || (asides && can_step_aside(plan, other, path, heading, asides - 1)) ||
             (may_push_on(plan, walker, other, heading) &&
              can_go(plan, other, heading, needed, asides)));
        if (!possible)
            break;
    }
    walker->asking = false;
    walker->planned = possible && PC_APPEND(crowd->plan, (pc_planned_step){walker, heading & 3});
    if (possible && !walker->planned)
        pc_fail(update, PC_HOST_FAILED, 0);
    if (!walker->planned)
        drop_steps(crowd, kept);
    return walker->planned;
}

/* Takes each step of the plan that is free by now, unless some body has no speed left. Those who
 * make way do nothing else meanwhile. */
static void carry_out(pc_crowd *crowd, const pc_walker *pusher)
{
    bool ready = true;
    for (size_t i = 0; i < crowd->plan.count; i++)
        ready &= crowd->plan.items[i].walker->state.credit >= PC_ONE;
    for (size_t i = 0; i < crowd->plan.count; i++) {
        pc_walker *walker = crowd->plan.items[i].walker;
        const int heading = crowd->plan.items[i].heading;
        if (walker != pusher) {
            walker->state.claim = claim_of(crowd, pusher);
            if (!walker->own)
                pc_keep_lane(walker);
            pc_end_detour(walker);
            walker->state.held = walker->own ? PC_HELD_FOR_A_TURN : PC_HELD_FOR_A_FRAME;
        }
        pc_lookout view;
        pc_look_from(&view, crowd, walker);
        if (ready && pc_look(&view, pc_body_of(crowd, walker)->position, heading) == PC_NOTHING)
            pc_take_step(crowd, walker, heading, PC_ONE);
    }
}

/* Plans the pusher's step with as few asides as it can, and carries out the plan if there is one.
 */
static bool push(planner *plan, int heading, int most_asides)
{
    bool possible = false;
    for (int asides = 0; !possible && asides <= most_asides; asides++) {
        plan->tries_left = MAX_TRIES;
        possible = can_go(plan, plan->pusher, heading, 1, asides);
    }
    carry_out(plan->crowd, plan->pusher);
    drop_steps(plan->crowd, 0);
    return possible;
}

/* Whether the way on is as good a pixel to the right, for two lengths of the body. */
static bool has_lane_to_right(const pc_lookout *view, int heading)
{
    const pc_walker *walker = view->walker;
    pc_point at = pc_add(pc_body_of(view->crowd, walker)->position, pc_step_of(heading + 1));
    uint32_t distance = pc_way_from(view->crowd, at);
    for (int32_t steps = 0; steps < 2 * walker->size; steps++) {
        at = pc_add(at, pc_step_of(heading));
        const uint32_t next = pc_way_from(view->crowd, at);
        if (next >= distance)
            return false;
        distance = next;
    }
    return true;
}

/* Whether the terrain leaves room for `others` more bodies beside one at `place`. */
static bool has_room_for(const pc_lookout *view, int others, pc_point place, int heading)
{
    const int32_t needed = others * view->walker->size;
    int32_t room = 0;
    for (int side = heading + 1; side <= heading + 3; side += 2) {
        pc_point at = place;
        for (; room < needed && pc_terrain_allows(view, at, side); room++)
            at = pc_add(at, pc_step_of(side));
    }
    return room == needed;
}

bool pc_is_in_doorway(const pc_lookout *view, int heading)
{
    pc_point at = pc_body_of(view->crowd, view->walker)->position;
    if (has_room_for(view, DOORWAY_BODIES, at, heading))
        return false;
    const int32_t reach = 2 * view->walker->size;
    for (int32_t steps = 0; steps < reach && pc_terrain_allows(view, at, heading); steps++)
        at = pc_add(at, pc_step_of(heading));
    return has_room_for(view, DOORWAY_BODIES, at, heading);
}

bool pc_keep_right(pc_lookout *view, int heading)
{
    planner plan = {.crowd = view->crowd, .pusher = view->walker, .barred = heading};
    return view->crowd->effort > 0 && has_lane_to_right(view, heading) &&
           push(&plan, heading + 1, MAX_ASIDES - 1);
}

bool pc_push_through(pc_lookout *view, int heading, bool insist)
{
    pc_walker *walker = view->walker;
    planner plan = {.crowd = view->crowd, .pusher = walker, .insists = insist, .barred = heading};
    const bool meets = view->other_crowd[heading];
    if (view->crowd->effort <= 0 || (!meets && walker->state.waited < PC_SHORT_WAIT))
        return push(&plan, heading, 0);
    if (push(&plan, heading, MAX_ASIDES) ||
        (meets && !pc_on_detour(walker) && pc_keep_right(view, heading)))
        return true;
    /* Another crowd is pushed back only as a last resort, or it could be taken a long way. */
    plan.barred = -1;
    return plan.was_barred && !plan.outranked &&
           (walker->state.waited >= TURNS_BEFORE_PUSHING_BACK ||
            !has_room_for(view, 1, pc_body_of(view->crowd, walker)->position, heading)) &&
           push(&plan, heading, MAX_ASIDES);
}
