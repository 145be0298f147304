/* The move loop that every kind of level, rule and body goes through. */
#include "core/motion/move.h"

#include <stdlib.h>

#include "core/base/line.h"
#include "core/motion/leap.h"

/* For fewer steps, asking the rule is quicker than making its tables. */
enum { MIN_LEAP_STEPS = 4 };

/* Whether a move is short, and has no obstacle or sensor within a pixel of its bounding box. */
static bool is_in_the_open(const pc_field *field, pc_point position, pc_point delta)
{
    if (!pc_is_short_move(delta) || field->watch)
        return false;
    /* Many moves start on the ground, which one lookup shows. */
    if (pc_field_in_terrain(field, pc_add(position, field->down)))
        return false;
    const pc_rect around = pc_rect_grown(pc_rect_between(position, pc_add(position, delta)), 1);
    return pc_field_all_free(field, around) && pc_clear_of_sensors_and_limits(field, around);
}

/* Asks the rule about every step. leap.h gets the same result faster. */
static bool ask_every_step(const pc_field *field, pc_point delta, pc_point intent, pc_rule rule,
                           pc_move *move)
{
    for (pc_line line = pc_line_between((pc_point){0, 0}, delta); line.remaining > 0;) {
        pc_point step = pc_line_step(&line);
        if (!pc_try_step(field, rule, &move->position, step, intent,
                         step.x ? &move->blocked_x : &move->blocked_y))
            return false;
        if (field->level->sensor_count)
            move->touched |= pc_field_touching(field, move->position);
    }
    return true;
}

bool pc_move_start(const pc_field *field, pc_point position, pc_point delta, const pc_rule *rule,
                   pc_move *move)
{
    if (rule->plain_in_the_open && is_in_the_open(field, position, delta)) {
        *move = (pc_move){.position = pc_add(position, delta)};
        return false;
    }
    *move = (pc_move){.position = position, .start_blocked = pc_field_blocked(field, position)};
    if (field->level->sensor_count)
        move->touched = pc_field_touching(field, position);
    return !move->start_blocked;
}

bool pc_move_find_contacts(const pc_field *field, const pc_rule *rule, pc_move *move)
{
    const pc_point position = move->position;
    if (pc_field_has_down(field)) {
        move->on_ground = !pc_field_can_step(field, position, field->down);
        move->on_ceiling = !pc_field_can_step(field, position, pc_negate(field->down));
    }
    const pc_point right = pc_field_right(field), left = pc_negate(right);
    return pc_probe_step(field, *rule, position, left, &move->on_wall_left) &&
           pc_probe_step(field, *rule, position, right, &move->on_wall_right);
}

static bool take_steps(const pc_field *field, pc_point position, pc_point delta, pc_point intent,
                       const pc_rule *rule, pc_move *move)
{
    if (!pc_move_start(field, position, delta, rule, move))
        return true;
    if (!rule->table || field->watch || abs(delta.x) + abs(delta.y) < MIN_LEAP_STEPS)
        return ask_every_step(field, delta, intent, *rule, move) &&
               pc_move_find_contacts(field, rule, move);
    pc_stepper stepper;
    pc_stepper_start(&stepper, field, delta, intent, rule, move);
    return pc_stepper_finish(&stepper) && pc_move_find_contacts(field, rule, move);
}

pc_rect pc_move_reach(const pc_field *field, pc_point position, int64_t steps, pc_rule rule)
{
    if (steps > PC_MAX_COORDINATE / rule.reach)
        return (pc_rect){INT32_MIN, INT32_MIN, INT32_MAX, INT32_MAX};
    return pc_rect_grown(pc_rect_moved(field->collider.box, position), (int32_t)steps * rule.reach);
}

bool pc_field_move(const pc_field *field, pc_point position, pc_point delta, pc_point intent,
                   pc_rule rule, pc_move *move)
{
    if (!field->members || field->cache || !rule.reach)
        return take_steps(field, position, delta, intent, &rule, move);

    /* Find the members in reach once, so that each step has only those to test. */
    pc_rect reach = pc_move_reach(field, position, abs(delta.x) + abs(delta.y) + 1, rule);
    pc_member_cache cache;
    pc_field local = *field;
    if (!pc_field_use_cache(&local, &cache, PC_BLOCKERS, reach))
        local.members = NULL;
    return take_steps(&local, position, delta, intent, &rule, move);
}
