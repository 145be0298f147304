/* One step of a world: its solids and areas move, and push, carry and crush the bodies. */
#ifndef PC_WORLD_STEP_H
#define PC_WORLD_STEP_H

#include "core/motion/update.h"

/* Moves each solid and area by its velocity, or along its track. Returns false on a failure, after
 * which the caller undoes the update. PC_CRUSHED is reported once for each crushed body, in the
 * bodies' order. */
bool pc_world_step(pc_update *update);

/* The first part of a step, from reshape.c: gives a solid its `next_shape`, and moves the bodies
 * out of its way where it can. */
void pc_reshape(pc_update *update, int32_t slot);

#endif
