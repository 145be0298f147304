/* Checks a rule's results by trying the two L-shaped paths to each. */
#include "core/motion/checked_rule.h"

/* Whether every step of a horizontal or vertical path can be taken. */
static bool can_go_straight(const pc_field *field, pc_point from, pc_point to)
{
    pc_point step = pc_direction_between(from, to);
    for (; !pc_same(from, to); from = pc_add(from, step))
        if (!pc_field_can_step(field, from, step))
            return false;
    return true;
}

static bool can_go_via(const pc_field *field, pc_point from, pc_point corner, pc_point to)
{
    return can_go_straight(field, from, corner) && can_go_straight(field, corner, to);
}

static bool step(const void *context, const pc_field *field, pc_point *position, pc_point direction,
                 pc_point delta)
{
    pc_checked_rule *checked = (pc_checked_rule *)context;
    pc_point from = *position, to = from;
    if (!checked->rule.step(checked->rule.context, field, &to, direction, delta))
        return false;
    pc_rect span = pc_rect_between(from, to);
    checked->invalid_step |= pc_max(pc_width(span), pc_height(span)) > 2 * PC_MAX_STEP ||
                             (!can_go_via(field, from, (pc_point){to.x, from.y}, to) &&
                              !can_go_via(field, from, (pc_point){from.x, to.y}, to));
    if (!checked->invalid_step || !pc_field_blocked(field, to))
        *position = to;
    if (checked->steps_left-- > 0) {
        int32_t gain = pc_along(pc_subtract(*position, from), direction);
        checked->stalled |= gain < 0 || (gain == 0 && pc_field_can_step(field, from, direction));
    }
    return true;
}

pc_rule pc_rule_checked(pc_checked_rule *checked)
{
    return (pc_rule){.step = step, .context = checked, .reach = checked->rule.reach};
}
