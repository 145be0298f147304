/* A motion in a world, and the rule that wraps the collider's own rule there. See world_move.h. */
#include "core/motion/motion.h"

#include "core/motion/push.h"

/* Whether there may be a member of `categories` within reach. */
static bool may_meet(const pc_world_move *move, unsigned categories)
{
    const pc_field *field = move->field;
    if (field->cache)
        return move->in_reach & categories;
    return field->members && pc_box_index_has(&field->members->index, categories);
}

/* The categories of the bodies that this move could push or carry. */
static unsigned movable_bodies(const pc_world_move *move)
{
    const pc_field *field = move->field;
    if (!move->body || !field->members || !field->viewer.self)
        return 0;
    return pc_field_member(field, field->viewer.self)->category == PC_SOLID_BODIES
               ? PC_BODIES
               : PC_SOLID_BODIES;
}

bool pc_world_move_begin(pc_world_move *move, pc_point position, int64_t steps, pc_rule rule)
{
    if (!move)
        return true;
    pc_field *field = move->field;
    if (field->members && rule.reach) {
        const unsigned categories = PC_BLOCKERS | PC_AREAS | movable_bodies(move);
        const pc_rect reach = pc_move_reach(field, position, steps + 1, rule);
        move->in_reach = pc_field_use_cache(field, &move->cache, categories, reach);
        move->update->cache = field->cache ? &move->cache : NULL;
        if (!move->in_reach)
            field->members = NULL;
    }
    if (may_meet(move, PC_AREAS))
        pc_report_areas(move->update, PC_WAS_INSIDE, field, position, NULL);
    if (move->leads)
        PC_EACH_FOLLOWER(area, move->update->members, move->body)
            pc_report_bodies(move->update, PC_WAS_INSIDE, area);
    return !move->update->failure;
}

void pc_world_move_look_everywhere(pc_world_move *move)
{
    if (move->field->cache)
        move->field->members = move->update->members;
    move->field->cache = move->update->cache = NULL;
}

static bool has_riders(const pc_field *field)
{
    const pc_member *self = pc_field_member(field, field->viewer.self);
    if (self->category == PC_SOLID_BODIES)
        PC_EACH_IN(slot, field, PC_BODIES, pc_rect_grown(self->mask.box, 1))
            if (pc_member_rests_on(pc_field_member(field, slot), self))
                return true;
    return false;
}

/* Takes the body to `to`, with the bodies in its way and its riders, if they can go. A `probe` only
 * finds out whether they can. */
static bool push_to(pc_world_move *move, pc_point to, pc_point direction, bool probe)
{
    pc_update *update = move->update;
    pc_field *field = move->field;
    if (!pc_plan_push(update, field->viewer.self, to, direction, PC_BY_BODY))
        return false;
    if (!probe) {
        pc_begin_round(update);
        pc_commit_push(update);
        pc_end_round(update, false);
        move->in_reach |= movable_bodies(move); /* Others may have come within reach. */
    }
    return true;
}

/* Moves the body in the table, if areas follow it, so that they report the bodies that they reach.
 */
static void lead_areas(pc_world_move *move, pc_point to)
{
    pc_update *update = move->update;
    const pc_member *body = pc_member_in(update, move->body);
    if (body->order != move->order || pc_same(body->position, to))
        return;
    pc_begin_round(update);
    pc_displace(update, move->body, to);
    pc_end_round(update, false);
}

/* Takes the body to a position that its rule has found to be free. */
static void go_to(pc_world_move *move, pc_point to, pc_point direction)
{
    const pc_field *field = move->field;
    if (pc_longer_side(to) > PC_MAX_COORDINATE)
        pc_fail(move->update, PC_OUT_OF_RANGE, field->viewer.self);
    else if (!(has_riders(field) && push_to(move, to, direction, false)) && !move->leads &&
             pc_save(move->update, field->viewer.self))
        pc_cache_place(move->update->cache, move->update->members, field->viewer.self, to);
}

/* Decides a step of a body that may have to move others. */
static bool step_among_bodies(pc_world_move *move, pc_point *position, pc_point direction,
                              pc_point delta, bool probe)
{
    pc_field *field = move->field;
    const pc_rule rule = move->rule;
    const pc_point from = *position;
    if (move->shoves && !pc_field_can_step(field, from, direction)) {
        /* Ask the rule where it would go if the others made way, and then see whether they can. */
        pc_pass_yielding(field, from, direction);
        const bool done = rule.step(rule.context, field, position, direction, delta);
        field->viewer.passes = 0;
        if (!done)
            return false;
        if (pc_same(*position, from) || !field->viewer.self ||
            push_to(move, *position, direction, probe) || move->update->failure)
            return !move->update->failure;
        *position = from;
    }
    if (!(probe ? pc_probe_of(rule) : rule.step)(rule.context, field, position, direction, delta))
        return false;
    if (!probe && field->viewer.self && !pc_same(*position, from))
        go_to(move, *position, direction);
    return !move->update->failure;
}

static void report_hits(const pc_world_move *move, pc_point position, pc_point direction)
{
    pc_update *update = move->update;
    const pc_field *field = move->field;
    const pc_rect ahead = pc_rect_moved(field->collider.box, pc_add(position, direction));
    PC_EACH_MET(slot, update, field, PC_BLOCKERS, ahead)
        if (pc_field_member_refuses(field, position, direction, slot))
            pc_report(update, PC_HIT, field->viewer.self, slot);
}

static bool step(const void *context, const pc_field *field, pc_point *position, pc_point direction,
                 pc_point delta)
{
    pc_world_move *move = (pc_world_move *)context;
    const pc_point from = *position;
    if (!(may_meet(move, movable_bodies(move))
              ? step_among_bodies(move, position, direction, delta, false)
              : move->rule.step(move->rule.context, field, position, direction, delta)))
        return false;
    if (move->leads)
        lead_areas(move, *position);
    if (pc_along(pc_subtract(*position, from), direction) <= 0 && may_meet(move, PC_BLOCKERS))
        report_hits(move, from, direction);
    if (!pc_same(*position, from) && may_meet(move, PC_AREAS))
        pc_report_areas(move->update, PC_CROSSED, field, *position, &from);
    return pc_update_poll(move->update);
}

/* A body that can be shoved is no wall. That is tried only in the direction of travel, or each body
 * of a long row would plan to push the whole row both ways in every frame. */
static bool probe(const void *context, const pc_field *field, pc_point *position,
                  pc_point direction, pc_point delta)
{
    pc_world_move *move = (pc_world_move *)context;
    if (pc_along(move->heading, direction) > 0 && may_meet(move, movable_bodies(move)))
        return step_among_bodies(move, position, direction, delta, true);
    return pc_probe_of(move->rule)(move->rule.context, field, position, direction, delta);
}

pc_rule pc_world_move_rule(pc_world_move *move, pc_rule rule)
{
    if (!move || (move->field->cache && !move->in_reach && !move->leads))
        return rule;
    move->rule = rule;
    return (pc_rule){.step = step, .context = move, .probe = probe};
}

/* Does pc_body_move. It also reports the members that stop the body on an axis where it is too slow
 * to take a whole step in this frame. */
static bool walk(pc_world_move *move, pc_body *body, pc_velocity velocity, pc_rule rule,
                 pc_move *result)
{
    pc_point fraction = body->remainder;
    if (!pc_world_move_begin(move, body->position, pc_most_steps(velocity), rule) ||
        !pc_body_move(move->field, body, velocity, pc_world_move_rule(move, rule), result))
        return false;
    if (result->start_blocked || !may_meet(move, PC_BLOCKERS))
        return true;
    /* An obstacle clears the fraction, so a slow body never has a whole step for it to refuse. */
    const pc_point delta = pc_advance(&fraction, velocity);
    if (!delta.x && !body->remainder.x && fraction.x * move->heading.x > 0)
        report_hits(move, body->position, (pc_point){move->heading.x, 0});
    if (!delta.y && !body->remainder.y && fraction.y * move->heading.y > 0)
        report_hits(move, body->position, (pc_point){0, move->heading.y});
    return true;
}

/* Whether a body that cannot step up would be able to, by lifting what is above it. */
static bool can_lift(pc_world_move *move, pc_point position)
{
    pc_field *field = move->field;
    const pc_point up = pc_negate(field->down);
    pc_pass_yielding(field, position, up);
    const bool only_bodies = pc_field_can_step(field, position, up);
    field->viewer.passes = 0;
    return only_bodies && push_to(move, pc_add(position, up), up, true);
}

/* Completes the `result`, and reports the ground and the areas where the move ended. */
static bool finish(pc_world_move *move, pc_move *result)
{
    pc_update *update = move->update;
    const pc_field *field = move->field;
    const pc_point position = result->position;
    if (result->on_ceiling && move->shoves && pc_along(move->heading, field->down) < 0 &&
        may_meet(move, movable_bodies(move)))
        result->on_ceiling = !can_lift(move, position);
    if (result->on_ground && may_meet(move, PC_BLOCKERS)) {
        const int32_t ground = pc_field_first_to_refuse(field, position, field->down, PC_BLOCKERS);
        if (ground)
            pc_report(update, PC_GROUND, field->viewer.self, ground);
    }
    if (may_meet(move, PC_AREAS))
        pc_report_areas(update, PC_IS_INSIDE, field, position, NULL);
    return !update->failure;
}

bool pc_run_motion_in_world(const pc_motion *motion, pc_update *update, int32_t slot,
                            pc_field *field, pc_rule rule, pc_body *body, pc_move *result)
{
    pc_world_move move; /* An initialiser would clear the whole cache. */
    move.update = update;
    move.field = field;
    move.body = slot;
    move.order = slot ? pc_member_in(update, slot)->order : 0;
    move.leads = slot && pc_member_in(update, slot)->last_follower;
    move.shoves = motion->kind != PC_BOUNCE;
    move.heading = (pc_point){pc_sign(motion->velocity.x), pc_sign(motion->velocity.y)};
    const int32_t steps = abs(motion->delta.x) + abs(motion->delta.y);
    bool done;
    if (motion->kind == PC_WALK)
        done = walk(&move, body, motion->velocity, rule, result);
    else if (motion->kind == PC_BOUNCE)
        done = pc_body_bounce(field, body, motion->bounce, &move, result);
    else
        done = pc_world_move_begin(&move, body->position, steps, rule) &&
               pc_run_motion(motion, field, pc_world_move_rule(&move, rule), body, result);
    done = done && finish(&move, result);
    field->cache = update->cache = NULL;
    return done;
}
