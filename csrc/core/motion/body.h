/* A body: a whole-pixel position that can move at sub-pixel speeds.
 *
 * The fraction of a pixel that a frame's velocity leaves over is kept in a remainder, and is added
 * to the next frame's. Collision only ever sees whole pixels.
 */
#ifndef PC_BODY_H
#define PC_BODY_H

#include <stdlib.h>

#include "core/motion/move.h"

#define PC_ONE 65536 /* one pixel, in 16.16 fixed point */

typedef struct {
    pc_point position;
    pc_point remainder; /* the fraction of a pixel not yet moved: between -PC_ONE and PC_ONE */
} pc_body;

/* Adds `velocity` to `remainder`, then removes the whole pixels from `remainder` and returns them.
 * Rounding is towards zero, so that moving left mirrors moving right. */
static inline pc_point pc_advance(pc_point *remainder, pc_velocity velocity)
{
    int64_t x = remainder->x + velocity.x, y = remainder->y + velocity.y;
    *remainder = (pc_point){(int32_t)(x % PC_ONE), (int32_t)(y % PC_ONE)};
    return (pc_point){(int32_t)(x / PC_ONE), (int32_t)(y / PC_ONE)};
}

/* The most unit steps that one frame of `velocity` can give, whatever the remainder. */
static inline int64_t pc_most_steps(pc_velocity velocity)
{
    return (llabs(velocity.x) + PC_ONE - 1) / PC_ONE + (llabs(velocity.y) + PC_ONE - 1) / PC_ONE;
}

/* Moves `body` by one frame of `velocity`, and describes the result in `move`. A body that starts
 * blocked is left unchanged. If the rule fails, returns false and leaves the body unchanged. */
bool pc_body_move(const pc_field *field, pc_body *body, pc_velocity velocity, pc_rule rule,
                  pc_move *move);

#endif
