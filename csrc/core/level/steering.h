/* What a body of a crowd remembers from one frame to the next. See motion/steer.h. */
#ifndef PC_STEERING_H
#define PC_STEERING_H

#include "core/base/geometry.h"

/* All zeros is a body that has never been steered. */
typedef struct {
    int32_t credit; /* the distance that it may still walk, in the units of a flow */
} pc_steering;

#endif
