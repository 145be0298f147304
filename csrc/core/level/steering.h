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
    int64_t claim;     /* stands for the body that it is making way for, or is 0 */
    uint32_t distance; /* from its position to the goal */
    /* The lower rank has the right of way. It is `distance`, or on a detour, the distance at which
     * that began. */
    uint32_t rank;
    uint32_t arrival; /* 1 + the distance at which it came to rest or gave up on this flow, or 0 */
    /* The turns for which it has been blocked. If it is resting: the turns until it looks for a
     * detour again, or 0 for never. */
    uint16_t waited;
    uint16_t steps_left; /* of a detour, or if it is walking, of a retreat from a jam */
    uint16_t passing;    /* the turns for which it keeps to its lane, having met another crowd */
    pc_outline_walk outline;
    uint8_t mode;     /* a pc_steering_mode */
    uint8_t failures; /* the detours that have led nowhere */
    uint8_t absences; /* the calls for other crowds that have met it since its own */
    uint8_t held;     /* It is making way, and sits out: 1 its next turn, 2 its next frame. */
} pc_steering;

#endif
