#include "move.h"

#include "line.h"

/* Hands one step to the rule, and sets `stuck` if it made no progress in its direction. */
static bool try_step(const pc_field *field, pc_rule rule, pc_point *position, pc_point direction,
                     pc_point delta, bool *stuck)
{
    pc_point from = *position;
    if (!rule.step(rule.context, field, position, direction, delta))
        return false;
    pc_point gone = pc_subtract(*position, from);
    *stuck |= gone.x * direction.x + gone.y * direction.y <= 0;
    return true;
}

bool pc_field_move(const pc_field *field, pc_point position, pc_point delta, pc_rule rule,
                   pc_move *move)
{
    *move = (pc_move){.position = position, .start_blocked = pc_field_blocked(field, position)};
    if (move->start_blocked)
        return true;

    for (pc_line line = pc_line_between((pc_point){0, 0}, delta); line.remaining > 0;) {
        pc_point step = pc_line_step(&line);
        if (!try_step(field, rule, &position, step, delta,
                      step.x ? &move->blocked_x : &move->blocked_y))
            return false;
    }

    move->position = position;
    move->on_ground = !pc_field_can_step(field, position, PC_DOWN);
    move->on_ceiling = !pc_field_can_step(field, position, PC_UP);
    pc_point left = position, right = position;
    return try_step(field, rule, &left, PC_LEFT, PC_LEFT, &move->on_wall_left) &&
           try_step(field, rule, &right, PC_RIGHT, PC_RIGHT, &move->on_wall_right);
}
