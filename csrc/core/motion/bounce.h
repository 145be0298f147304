/* A body that flies in a straight line, and rebounds from the first surface that it hits. */
#ifndef PC_BOUNCE_H
#define PC_BOUNCE_H

#include "core/motion/vector.h"
#include "core/motion/world_move.h"

/* What a body remembers of its latest bounces. A game adds its own gravity between them, and this
 * shows how much, so that a bounce can keep from adding energy. All zeros remembers nothing. */
typedef struct {
    int bounces;            /* how many in a row, up to 2 */
    pc_vector velocity;     /* what the last one returned */
    pc_vector acceleration; /* what the game added before the last one */
} pc_flight;

typedef struct {
    pc_vector velocity; /* in pixels per frame. The bounce replaces it with the next frame's. */
    double restitution, friction;
    pc_flight flight; /* The bounce brings it up to date. */
    bool hit;
    pc_vector normal; /* a unit vector, if something was hit */
} pc_bounce;

/* Moves `body` by one frame. `in_world` is NULL, or a move that has not yet begun; the caller ends
 * it. Of `move`, only `position` and `touched` are meaningful. Returns false on a failure. */
bool pc_body_bounce(const pc_field *field, pc_body *body, pc_bounce *bounce,
                    pc_world_move *in_world, pc_move *move);

#endif
