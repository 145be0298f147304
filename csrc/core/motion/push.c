/* Chains of pushed bodies, and their riders. See push.h. */
#include "core/motion/push.h"

/* A rider is left behind by a carrier that jumps further than this in one step. */
enum { MAX_CARRY = 2 * PC_MAX_STEP };

static bool is_solid_body(const pc_member *member)
{
    return member->category == PC_SOLID_BODIES;
}

static bool has_moved(const pc_update *update, const pc_member *member)
{
    return member->marks.moved == update->round;
}

static bool overlap_at(const pc_member *a, pc_point at_a, const pc_member *b, pc_point at_b)
{
    const pc_mask first = pc_member_at(a, at_a), second = pc_member_at(b, at_b);
    return pc_rects_meet(first.box, second.box) && pc_overlaps(&first, &second);
}

static pc_point at_start_of_round(const pc_update *update, const pc_member *member)
{
    const pc_member *mover = member->leader ? pc_member_in(update, member->leader) : member;
    return has_moved(update, mover)
               ? pc_add(member->position, pc_subtract(mover->marks.from, mover->position))
               : member->position;
}

/* Whether two members overlap, although they did not at the start of the round. */
static bool newly_overlap(const pc_update *update, const pc_member *a, const pc_member *b)
{
    return overlap_at(a, a->position, b, b->position) &&
           !overlap_at(a, at_start_of_round(update, a), b, at_start_of_round(update, b));
}

void pc_crush(pc_update *update, int32_t slot, int32_t crusher)
{
    pc_member *body = pc_member_in(update, slot);
    if (!pc_is_crushed(update, body)) {
        body->marks.crushed = update->stamp;
        body->marks.crusher = crusher;
        update->has_crushed = true;
    }
}

void pc_crush_squeezed(pc_update *update, int32_t crusher)
{
    for (size_t i = 0; i < update->squeezed.count; i++)
        pc_crush(update, update->squeezed.items[i], crusher);
}

void pc_begin_round(pc_update *update)
{
    update->round = ++update->members->clock;
    update->riders.count = update->moved.count = 0;
}

void pc_displace(pc_update *update, int32_t slot, pc_point to)
{
    pc_member *member = pc_member_in(update, slot);
    if (pc_longer_side(to) > PC_MAX_COORDINATE)
        pc_fail(update, PC_OUT_OF_RANGE, slot);
    if (update->failure || !pc_save(update, slot))
        return;
    if (!has_moved(update, member) && PC_UPDATE_APPEND(update, moved, slot)) {
        member->marks.moved = update->round;
        member->marks.from = member->position;
    }
    pc_cache_place(update->cache, update->members, slot, to);
}

pc_point pc_displacement(const pc_update *update, int32_t slot)
{
    const pc_member *member = pc_member_in(update, slot);
    return has_moved(update, member) ? pc_subtract(member->position, member->marks.from)
                                     : (pc_point){0, 0};
}

int32_t pc_carrying_body(const pc_field *field, pc_point position)
{
    if (!pc_field_has_down(field))
        return 0;
    const pc_point down = field->down;
    const bool held_up = pc_field_level_refuses(field, position, down) ||
                         pc_field_first_to_refuse(field, position, down, PC_SOLIDS);
    return held_up ? 0 : pc_field_first_to_refuse(field, position, down, PC_SOLID_BODIES);
}

static int32_t carrier_of(const pc_update *update, int32_t slot)
{
    const pc_field field = pc_body_field(update, slot);
    return pc_carrying_body(&field, pc_member_in(update, slot)->position);
}

void pc_pass_yielding(pc_field *field, pc_point position, pc_point direction)
{
    /* A body stands on a crate, and does not push it down, or along with its feet. */
    const bool downwards = pc_same(direction, field->down);
    field->viewer.carrier = downwards ? 0 : pc_carrying_body(field, position);
    field->viewer.passes = downwards ? PC_PASS_RIDERS : PC_PASS_RIDERS | PC_PASS_PUSHABLE;
}

typedef struct {
    int64_t stamp;
    pc_point direction;
    pc_pusher by;
    int32_t farthest; /* how far any planned body goes along either axis */
    int32_t reach;    /* the greatest of the rules that were asked; UNKNOWN_REACH if one has none */
} push_plan;

enum { UNKNOWN_REACH = INT32_MAX };

/* Where a body's rule takes it for one step. It raises `reach` to that of the rule. */
static pc_point ask_rule(pc_update *update, const pc_field *field, pc_point direction,
                         int32_t *reach)
{
    const pc_member *body = pc_member_in(update, field->viewer.self);
    const pc_point from = body->position;
    const pc_rule rule = update->host->rule_of(update->context, body);
    pc_point to = from;
    *reach = pc_max(*reach, rule.reach ? rule.reach : UNKNOWN_REACH);
    update->elapsed_ns += 10 * (int64_t)rule.reach;
    if (!update->failure && rule.step(rule.context, field, &to, direction, direction))
        return to;
    pc_fail(update, PC_RULE_FAILED, field->viewer.self);
    return from;
}

/* Where a body goes when another body shoves it. */
static pc_point shoved_to(pc_update *update, push_plan *plan, int32_t slot)
{
    pc_field field = pc_body_field(update, slot);
    const pc_point from = pc_member_in(update, slot)->position;
    if (!pc_field_can_step(&field, from, plan->direction))
        pc_pass_yielding(&field, from, plan->direction);
    return ask_rule(update, &field, plan->direction, &plan->reach);
}

/* Where a body goes when a solid pushes it, directly or through other bodies. */
static pc_point pushed_to(pc_update *update, int32_t slot, pc_point step, bool may_climb,
                          int32_t reshaped)
{
    pc_field field = pc_body_field(update, slot);
    const pc_point from = pc_member_in(update, slot)->position;
    if (!pc_same(step, field.down) && pc_box_index_has(&field.members->index, PC_SOLID_BODIES))
        field.viewer.carrier = pc_carrying_body(&field, from);
    field.viewer.reshaped = reshaped;
    field.viewer.passes = PC_PASS_OVERLAPPING | PC_PASS_BODIES;
    if (pc_field_can_step(&field, from, step))
        return pc_add(from, step);
    return may_climb ? ask_rule(update, &field, step, &(int32_t){0}) : from;
}

static pc_point slide(const pc_field *field, pc_point at, pc_point by)
{
    const pc_point step = {pc_sign(by.x), pc_sign(by.y)};
    for (int32_t left = pc_longer_side(by); left > 0 && pc_field_can_step(field, at, step); left--)
        at = pc_add(at, step);
    return at;
}

/* Where a rider goes when its carrier moves by `by`: as far as the level and the solids allow.
 * Like a body that climbs or descends a ledge, it rises first, and sinks last. */
static pc_point followed_to(const pc_update *update, int32_t slot, pc_point by, unsigned passes)
{
    pc_field field = pc_body_field(update, slot);
    const pc_point from = pc_member_in(update, slot)->position;
    if (pc_longer_side(by) > MAX_CARRY)
        return from;
    field.viewer.passes = passes;
    const pc_point vertical = field.down.x ? (pc_point){by.x, 0} : (pc_point){0, by.y};
    const pc_point first = pc_along(by, field.down) < 0 ? vertical : pc_subtract(by, vertical);
    return slide(&field, slide(&field, from, first), pc_subtract(by, first));
}

/* Whether the body in `slot` goes along with the planned body `mover`, because it stands on it. */
static bool rides_on(const pc_update *update, int32_t slot, int32_t mover)
{
    const pc_member *pusher = pc_member_in(update, mover), *body = pc_member_in(update, slot);
    return is_solid_body(pusher) && !pc_is_crushed(update, body) &&
           pc_member_rests_on(body, pusher) &&
           (pc_along(pc_subtract(pusher->marks.to, pusher->position), body->down) < 0 ||
            carrier_of(update, slot) == mover);
}

static pc_point ridden_to(const pc_update *update, const push_plan *plan, int32_t slot,
                          int32_t mover)
{
    const pc_member *pusher = pc_member_in(update, mover);
    pc_point by = pc_subtract(pusher->marks.to, pusher->position);
    /* A tall solid may already have pushed the rider along in this round. */
    if (plan->by == PC_BY_SOLID && !pc_along(plan->direction, pc_member_in(update, slot)->down) &&
        pc_along(pc_displacement(update, slot), plan->direction) > 0)
        by = pc_subtract(by, plan->direction);
    return followed_to(update, slot, by, PC_PASS_BODIES | PC_PASS_OVERLAPPING);
}

/* Where the body in `slot` goes to make way for the planned body `mover`. */
static pc_point way_made(pc_update *update, push_plan *plan, int32_t mover, int32_t slot)
{
    const pc_member *body = pc_member_in(update, slot);
    if (pc_is_crushed(update, body))
        return body->position;
    if (rides_on(update, slot, mover))
        return ridden_to(update, plan, slot, mover);
    if (plan->by == PC_BY_SOLID)
        return pushed_to(update, slot, plan->direction, true, 0);
    return body->pushable && !pc_same(plan->direction, pc_member_in(update, mover)->down)
               ? shoved_to(update, plan, slot)
               : body->position;
}

static bool add_to_plan(pc_update *update, push_plan *plan, int32_t slot, pc_point to)
{
    pc_member *body = pc_member_in(update, slot);
    body->marks.planned = plan->stamp;
    body->marks.to = to;
    const int32_t distance =
        pc_min(pc_longer_side(pc_subtract(to, body->position)), PC_MAX_COORDINATE);
    plan->farthest = pc_max(plan->farthest, distance);
    return PC_UPDATE_APPEND(update, plan, slot);
}

/* Whether the plan so far takes the body `mover` into the solid body in `slot`. */
static bool runs_into(const pc_update *update, const push_plan *plan, int32_t mover, int32_t slot)
{
    const pc_member *pusher = pc_member_in(update, mover), *body = pc_member_in(update, slot);
    return overlap_at(pusher, pusher->marks.to, body,
                      body->marks.planned == plan->stamp ? body->marks.to : body->position) &&
           (is_solid_body(pusher) || !overlap_at(pusher, pusher->position, body, body->position));
}

/* Something tall pushes each body of a stack. If a lower one then climbs, it lifts the one on top,
 * which is planned again. That is only ever upwards, so it comes to an end. */
static bool lift_planned_rider(pc_update *update, push_plan *plan, int32_t mover, int32_t slot)
{
    const int32_t first = update->plan.items[0];
    if (slot == first || !rides_on(update, slot, mover))
        return false;
    const pc_member *body = pc_member_in(update, slot);
    const pc_point to = ridden_to(update, plan, slot, mover);
    return pc_along(pc_subtract(to, body->marks.to), body->down) < 0 &&
           add_to_plan(update, plan, slot, to) && !runs_into(update, plan, mover, slot) &&
           !(pc_groups_meet(pc_member_in(update, first)->groups, body->groups) &&
             runs_into(update, plan, first, slot));
}

/* Plans for a body to get out of the way of the planned body `mover`. Returns whether it can. */
static bool make_way(pc_update *update, push_plan *plan, int32_t mover, int32_t slot)
{
    if (pc_member_in(update, slot)->marks.planned == plan->stamp)
        return rides_on(update, slot, mover) ? lift_planned_rider(update, plan, mover, slot)
                                             : lift_planned_rider(update, plan, slot, mover);
    pc_member_in(update, slot)->marks.pusher = mover;
    const bool shoving = plan->by == PC_BY_BODY && !update->stamp;
    if (!(shoving && pc_is_jammed(update, update->plan.items[0], slot, plan->direction)) &&
        add_to_plan(update, plan, slot, way_made(update, plan, mover, slot)) &&
        !runs_into(update, plan, mover, slot))
        return true;
    if (shoving && plan->reach != UNKNOWN_REACH && !update->failure)
        pc_note_jam(update, slot, plan->direction, plan->reach);
    return false;
}

/* Adds a planned body to `squeezed`, with those that pushed it. */
static void note_squeezed(pc_update *update, const push_plan *plan, int32_t slot)
{
    for (; slot; slot = pc_member_in(update, slot)->marks.pusher) {
        pc_marks *marks = &pc_member_in(update, slot)->marks;
        if (marks->checked == plan->stamp || !PC_UPDATE_APPEND(update, squeezed, slot))
            return;
        marks->checked = plan->stamp;
    }
}

/* Adds the bodies in a planned body's way to the plan. Returns false if one of them stays there. */
static bool clear_the_way(pc_update *update, push_plan *plan, int32_t mover)
{
    const pc_member *pusher = pc_member_in(update, mover);
    const pc_point to = pusher->marks.to;
    if (pc_same(to, pusher->position))
        return true;
    /* The broad phase has the planned bodies where they are now, so search more widely. */
    const pc_rect around = pc_rect_grown(pc_member_at(pusher, to).box, plan->farthest);
    bool clear = true;
    PC_EACH_NEAR(slot, update, mover, PC_SOLID_BODIES, around) {
        if (!pc_same(to, pc_member_in(update, mover)->marks.to))
            break; /* It has been lifted, and so gets another turn. */
        if (!runs_into(update, plan, mover, slot) || make_way(update, plan, mover, slot))
            continue;
        clear = false;
        if (plan->by == PC_BY_BODY)
            break;
        note_squeezed(update, plan, slot);
        note_squeezed(update, plan, mover);
    }
    return clear;
}

bool pc_plan_push(pc_update *update, int32_t slot, pc_point to, pc_point direction, pc_pusher by)
{
    push_plan plan = {.stamp = ++update->members->clock, .direction = direction, .by = by};
    update->plan.count = 0;
    pc_member_in(update, slot)->marks.pusher = 0;
    bool possible = add_to_plan(update, &plan, slot, to);
    /* A solid's plan goes on after it has failed, to find every body that is squeezed. */
    if (pc_box_index_has(&update->members->index, PC_SOLID_BODIES))
        for (size_t i = 0; (possible || by == PC_BY_SOLID) && i < update->plan.count; i++)
            possible &= clear_the_way(update, &plan, update->plan.items[i]);
    return possible && !update->failure;
}

void pc_add_rider(pc_update *update, int32_t slot, int32_t carrier)
{
    pc_member *body = pc_member_in(update, slot);
    if (PC_UPDATE_APPEND(update, riders, slot)) {
        body->marks.riding = update->round;
        body->marks.carrier = carrier;
    }
}

static void add_riders_of(pc_update *update, int32_t carrier)
{
    const pc_member *below = pc_member_in(update, carrier);
    if (!is_solid_body(below))
        return;
    PC_EACH_NEAR(slot, update, carrier, PC_BODIES, pc_rect_grown(below->mask.box, 1)) {
        const pc_member *body = pc_member_in(update, slot);
        if (body->marks.riding != update->round && !pc_is_crushed(update, body) &&
            pc_member_rests_on(body, below) && carrier_of(update, slot) == carrier)
            pc_add_rider(update, slot, carrier);
    }
}

void pc_add_riders_of_riders(pc_update *update, size_t first)
{
    for (size_t i = first; i < update->riders.count; i++)
        add_riders_of(update, update->riders.items[i]);
}

void pc_commit_push(pc_update *update)
{
    const size_t first = update->riders.count;
    for (size_t i = 0; i < update->plan.count; i++)
        add_riders_of(update, update->plan.items[i]);
    pc_add_riders_of_riders(update, first);
    for (size_t i = 0; i < update->plan.count; i++) {
        const int32_t slot = update->plan.items[i];
        pc_displace(update, slot, pc_member_in(update, slot)->marks.to);
    }
}

bool pc_push_by_solid(pc_update *update, int32_t slot, pc_point step, bool may_climb,
                      int32_t reshaped)
{
    update->squeezed.count = 0;
    const pc_point to = pushed_to(update, slot, step, may_climb, reshaped);
    if (pc_same(to, pc_member_in(update, slot)->position) ||
        !pc_plan_push(update, slot, to, step, PC_BY_SOLID))
        return false;
    pc_commit_push(update);
    return !update->failure;
}

/* Whether a body has come to overlap a solid body in this round. */
static bool ran_into_body(pc_update *update, int32_t slot)
{
    const pc_member *body = pc_member_in(update, slot);
    bool any = false;
    PC_EACH_NEAR(other, update, slot, PC_SOLID_BODIES, body->mask.box)
        any = any || newly_overlap(update, body, pc_member_in(update, other));
    return any;
}

/* Takes back the carrying of each body in `update->plan`, then that of its riders and of any body
 * that had been carried into its place. Bodies that may be taken back have the mark `carried`. */
static void take_back(pc_update *update, int64_t carried, int32_t farthest)
{
    for (size_t i = 0; i < update->plan.count; i++) {
        const int32_t stuck = update->plan.items[i];
        pc_member *body = pc_member_in(update, stuck);
        if (body->marks.planned != carried)
            continue;
        body->marks.planned = 0;
        pc_cache_place(update->cache, update->members, stuck, body->marks.from);
        if (!is_solid_body(body))
            continue;
        PC_EACH_NEAR(slot, update, stuck, PC_BODIES, pc_rect_grown(body->mask.box, farthest + 1)) {
            const pc_member *other = pc_member_in(update, slot);
            if (other->marks.planned == carried &&
                (other->marks.carrier == stuck || newly_overlap(update, other, body)))
                (void)PC_UPDATE_APPEND(update, plan, slot);
        }
    }
}

/* Moves all of the riders at once, so that those side by side do not block each other. */
static void carry_riders(pc_update *update)
{
    const int64_t carried = ++update->members->clock;
    const size_t first = update->moved.count;
    int32_t farthest = 0;
    for (size_t i = 0; i < update->riders.count; i++) {
        const int32_t slot = update->riders.items[i];
        pc_member *body = pc_member_in(update, slot);
        const pc_point by = pc_displacement(update, body->marks.carrier);
        if (has_moved(update, body) || pc_is_crushed(update, body) || !pc_longer_side(by))
            continue;
        const pc_point to = followed_to(update, slot, by, PC_PASS_BODIES);
        if (pc_same(to, body->position))
            continue;
        farthest = pc_max(farthest, pc_longer_side(by));
        body->marks.planned = carried;
        pc_displace(update, slot, to);
    }
    if (update->failure || !pc_box_index_has(&update->members->index, PC_SOLID_BODIES))
        return;
    update->plan.count = 0;
    for (size_t i = first; i < update->moved.count; i++)
        if (ran_into_body(update, update->moved.items[i]))
            (void)PC_UPDATE_APPEND(update, plan, update->moved.items[i]);
    take_back(update, carried, farthest);
}

/* Reports all of a body's new areas together, so that they come in the order of adding. */
static void report_new_areas(pc_update *update, int32_t slot)
{
    pc_member *body = pc_member_in(update, slot);
    if (body->marks.checked == update->round || !body->category)
        return;
    body->marks.checked = update->round;
    PC_EACH_NEAR(area, update, slot, PC_AREAS, body->mask.box)
        if (newly_overlap(update, body, pc_member_in(update, area)))
            pc_report(update, PC_CROSSED, slot, area);
}

/* Reports the new areas of each body that an area has moved onto. */
static void report_bodies_reached(pc_update *update, int32_t slot)
{
    const pc_member *area = pc_member_in(update, slot);
    if (area->category == PC_AREAS)
        PC_EACH_NEAR(body, update, slot, PC_BODIES, area->mask.box)
            if (newly_overlap(update, pc_member_in(update, body), area))
                report_new_areas(update, body);
}

void pc_end_round(pc_update *update, bool trial)
{
    if (update->riders.count)
        carry_riders(update);
    const bool has_areas = pc_box_index_has(&update->members->index, PC_AREAS);
    /* Only in a step is it safe to poll here, because only then can the host remove no member. */
    for (size_t i = 0;
         !trial && i < update->moved.count && (!update->stamp || pc_update_poll(update)); i++) {
        const int32_t slot = update->moved.items[i];
        pc_member *member = pc_member_in(update, slot);
        if (member->kind == PC_AREA)
            report_bodies_reached(update, slot);
        if (member->kind != PC_BODY || pc_same(member->position, member->marks.from))
            continue;
        const pc_field *field = update->host->field_of(update->context, member);
        member->touched |= pc_field_touching(field, member->position);
        if (has_areas)
            report_new_areas(update, slot);
        PC_EACH_FOLLOWER(area, update->members, slot)
            report_bodies_reached(update, area);
    }
}
