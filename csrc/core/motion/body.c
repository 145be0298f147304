/* Sub-pixel movement on top of pc_field_move. */
#include "core/motion/body.h"

bool pc_body_move(const pc_field *field, pc_body *body, pc_velocity velocity, pc_rule rule,
                  pc_move *move)
{
    pc_point remainder = body->remainder, delta = pc_advance(&remainder, velocity);
    /* Tell the rule the direction even if no whole pixel is moved. Otherwise a slow jump would look
     * like walking, and the rule would snap the body down a slope. */
    pc_point intent = {delta.x ? delta.x : pc_sign(velocity.x),
                       delta.y ? delta.y : pc_sign(velocity.y)};
    if (!pc_field_move(field, body->position, delta, intent, rule, move))
        return false;
    if (move->start_blocked)
        return true;

    /* Clear an axis's remainder when the body is blocked in that direction. Every jump from rest
     * then starts from the same state, and so reaches the same height. */
    const bool sideways = field->down.x != 0;
    int32_t *horizontal = sideways ? &remainder.y : &remainder.x;
    int32_t *vertical = sideways ? &remainder.x : &remainder.y;
    if (*horizontal < 0 ? move->on_wall_left : move->on_wall_right)
        *horizontal = 0;
    const pc_point step = {sideways ? pc_sign(*vertical) : 0, sideways ? 0 : pc_sign(*vertical)};
    const bool touching = pc_same(step, field->down) ? move->on_ground : move->on_ceiling;
    if (*vertical && (touching || !pc_field_has_down(field))) {
        /* Touching is not enough: the rule may slide the body along a diagonal surface. */
        bool blocked = false;
        if (!pc_probe_step(field, rule, move->position, step, &blocked))
            return false;
        *vertical = blocked ? 0 : *vertical;
    }
    *body = (pc_body){move->position, remainder};
    return true;
}
