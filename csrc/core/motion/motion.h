/* Where Body.move, Body.bounce and Field.move enter the core. From here, a Body.move goes through:
 *
 *     world_move.c   in a world only: wraps the rule, to shove, carry and report what was met
 *     body.c         turns the velocity into whole pixels, and keeps the fraction
 *     move.c         splits those into unit steps, and asks the rule about each. A short move in
 *                    the open air skips that, if the rule is known to go straight there.
 *     leap.c         for four or more steps, reads the rule's table instead, if it has one
 *
 * The rule asks the field whether a step is free. It is one of:
 *
 *     rules.c                    the built-in Rules
 *     tree_rule.c                a Python function that was compiled to a decision tree
 *     python/rule/rules_type.c   any other Python function, which is called for every step
 *
 * Most walks in a game seen from above skip all of these: see world_move_from_above.c.
 */
#ifndef PC_MOTION_H
#define PC_MOTION_H

#include "core/motion/bounce.h"

typedef struct {
    enum { PC_SHIFT, PC_WALK, PC_BOUNCE } kind;
    pc_point delta;       /* for PC_SHIFT, which moves no member, and has no fractions */
    pc_velocity velocity; /* for PC_WALK */
    pc_bounce *bounce;    /* for PC_BOUNCE, which does not use the rule */
} pc_motion;

/* Moves `body` in no world, and describes the result in `move`. Returns false if the rule failed.
 */
static inline bool pc_run_motion(const pc_motion *motion, const pc_field *field, pc_rule rule,
                                 pc_body *body, pc_move *move)
{
    if (motion->kind == PC_WALK)
        return pc_body_move(field, body, motion->velocity, rule, move);
    if (motion->kind == PC_BOUNCE)
        return pc_body_bounce(field, body, motion->bounce, NULL, move);
    return pc_field_move(field, body->position, motion->delta, motion->delta, rule, move);
}

/* The same in a world, whose member `slot` is the body; 0 for PC_SHIFT. world_move.h says how the
 * field is changed. The caller stores `body` in the table afterwards, or on a failure, undoes the
 * update. */
bool pc_run_motion_in_world(const pc_motion *motion, pc_update *update, int32_t slot,
                            pc_field *field, pc_rule rule, pc_body *body, pc_move *result);

/* From world_move_from_above.c. Does a whole walk in a world, if it is simple enough. Otherwise it
 * does nothing, and returns false. The body in `slot` must be enabled, and have no down and a
 * built-in rule with no `diagonal_slide`. */
bool pc_walk_from_above(pc_update *update, int32_t slot, pc_body *body, pc_velocity velocity,
                        pc_move *move);

#endif
