/* What a body of a crowd remembers from one frame to the next. See search/steer.h. */
#ifndef PC_STEERING_H
#define PC_STEERING_H

#include "core/base/geometry.h"

/* Pickles store these numbers, so they must not change. */
typedef enum {
    PC_NOT_STEERED,
    PC_WALKING,     /* It follows the flow. */
    PC_RESTING,     /* It is as near to the goal as it can get. */
    PC_GOING_ROUND, /* It follows the outline of what stands still in its way. */
    PC_OVERTAKING,  /* It follows the outline of whatever is in its way. */
} pc_steering_mode;

/* A walk along the outline of an obstacle, with one hand on it. */
typedef struct {
    uint8_t heading;  /* the last step: 0 to 3 for right, down, left and up */
    bool left_handed; /* whether the obstacle is on the left */
    bool turned;      /* The last step went round a corner of the obstacle. */
} pc_outline_walk;

/* All zeros is a body that has never been steered. Distances are those of its flow. */
typedef struct {
    int64_t credit;    /* how far it may still walk in this frame, in 16.16 pixels */
    uint32_t distance; /* from its position to the goal */
    uint32_t rank;     /* The lower rank has the right of way. On a detour, this is the distance at
                          which the detour began, and otherwise it is `distance`. */
    uint32_t arrival;  /* 1 + the distance at which it came to rest on this flow, or 0 */
    uint16_t waited;   /* roughly, the turns for which it has been blocked */
    uint16_t steps_left; /* of a detour */
    pc_outline_walk outline;
    uint8_t mode;     /* a pc_steering_mode */
    uint8_t failures; /* the detours that it has had to give up on this flow */
    uint8_t absences; /* the calls for other crowds that have met it since its own */
    uint8_t held; /* It is making way, and sits out: 1 for its next turn, 2 for its next frame. */
} pc_steering;

#endif
