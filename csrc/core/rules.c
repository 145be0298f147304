#include "rules.h"

static bool grounded(const pc_field *field, pc_point position)
{
    return !pc_field_can_step(field, position, PC_DOWN);
}

/* Goes up as little as it must, at most `height`, and then across; or stays. */
static pc_point climb(const pc_field *field, pc_point from, pc_point across, int32_t height)
{
    for (pc_point at = from; height > 0 && pc_field_can_step(field, at, PC_UP); height--) {
        at.y--;
        if (pc_field_can_step(field, at, across))
            return pc_add(at, across);
    }
    return from;
}

/* Goes down to the ground if that is within `depth`; or stays. */
static pc_point follow_ground(const pc_field *field, pc_point from, int32_t depth)
{
    for (pc_point at = from; at.y - from.y <= depth; at.y++)
        if (grounded(field, at))
            return at;
    return from;
}

static pc_point step_across(const pc_rules *rules, const pc_field *field, pc_point from,
                            pc_point across, pc_point delta)
{
    if (!pc_field_can_step(field, from, across))
        return climb(field, from, across,
                     grounded(field, from) ? rules->step_up : pc_min(rules->step_up, 1));
    pc_point to = pc_add(from, across);
    if (rules->step_down > 0 && delta.y >= 0 && grounded(field, from))
        return follow_ground(field, to, rules->step_down);
    return to;
}

static bool step(const void *rules, const pc_field *field, pc_point *position, pc_point direction,
                 pc_point delta)
{
    if (direction.x)
        *position = step_across(rules, field, *position, direction, delta);
    else if (pc_field_can_step(field, *position, direction))
        position->y += direction.y;
    return true;
}

pc_rule pc_rule_from(const pc_rules *rules)
{
    return (pc_rule){step, rules};
}
