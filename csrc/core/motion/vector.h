/* Floating point, for bounces and tracks, which are the only motions that use it.
 *
 * They add, multiply, divide, and take remainders and square roots, each of which IEEE 754 rounds
 * in the same way on every processor.
 */
#ifndef PC_VECTOR_H
#define PC_VECTOR_H

#include <math.h>

#include "core/motion/body.h"

static inline double pc_dot(pc_vector a, pc_vector b)
{
    return a.x * b.x + a.y * b.y;
}

/* a + factor * b */
static inline pc_vector pc_plus(pc_vector a, double factor, pc_vector b)
{
    return (pc_vector){a.x + factor * b.x, a.y + factor * b.y};
}

/* llround, without the call. Adding the double just below a half rounds ties away from zero. */
static inline int64_t pc_round(double number)
{
    return (int64_t)(number + copysign(0.49999999999999994, number));
}

/* Rounds a velocity in pixels to fixed point. */
static inline pc_velocity pc_to_fixed(pc_vector velocity)
{
    return (pc_velocity){pc_round(velocity.x * PC_ONE), pc_round(velocity.y * PC_ONE)};
}

static inline pc_vector pc_from_fixed(pc_velocity velocity)
{
    return (pc_vector){(double)velocity.x / PC_ONE, (double)velocity.y / PC_ONE};
}

#endif
