/* Chooses between the three kinds of motion. See motion.h. */
#include "core/motion/motion.h"

bool pc_run_motion(const pc_motion *motion, const pc_field *field, pc_rule rule, pc_body *body,
                   pc_move *move)
{
    if (motion->kind == PC_WALK)
        return pc_body_move(field, body, motion->velocity, rule, move);
    if (motion->kind == PC_BOUNCE)
        return pc_body_bounce(field, body, motion->bounce, NULL, move);
    return pc_field_move(field, body->position, motion->delta, motion->delta, rule, move);
}

bool pc_run_motion_in_world(const pc_motion *motion, pc_update *update, int32_t slot,
                            pc_field *field, pc_rule rule, pc_body *body, pc_move *move)
{
    const pc_point delta = motion->delta;
    pc_world_move in_world;
    pc_world_move_prepare(&in_world, update, slot, field);
    in_world.shoves = motion->kind != PC_BOUNCE;
    in_world.heading = (pc_point){pc_sign(motion->velocity.x), pc_sign(motion->velocity.y)};
    bool done;
    if (motion->kind == PC_WALK)
        done = pc_world_move_walk(&in_world, body, motion->velocity, rule, move);
    else if (motion->kind == PC_BOUNCE)
        done = pc_body_bounce(field, body, motion->bounce, &in_world, move);
    else
        done = pc_world_move_begin(&in_world, body->position, abs(delta.x) + abs(delta.y), rule) &&
               pc_run_motion(motion, field, pc_world_move_rule(&in_world, rule), body, move);
    done = done && pc_world_move_end(&in_world, move);
    update->cache = NULL;
    field->cache = NULL;
    return done;
}
