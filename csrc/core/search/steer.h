/* Moves a crowd of bodies along a flow, so that they neither overlap nor jam.
 *
 * A frame is a number of turns for each body, and in a turn a body moves by at most one pixel. The
 * body that is nearer to its goal has the right of way. So one body, the leader, need never wait,
 * and when it has arrived, the next is the leader. A body does the first of these that it can (see
 * steer_turn.c):
 *
 *     walk       take a step that brings it nearer to the goal
 *     push       have the bodies that are further from the goal make way     steer_push.c
 *     wait       for a body that is nearer to the goal, and now and then try to overtake it
 *     go round   what stands still, to a place that is nearer to the goal    steer_detour.c
 *     rest       against the goal, an obstacle, or a body that rests nearer to the goal
 *
 * A leader that is wedged, and can do none of these, lets another lead. If that is of no use, all
 * the bodies of the jam retreat for a while, and come again in a new order (steer_detour.c).
 *
 * A crowd therefore settles from the inside out. A resting body is not pushed, so once all rest,
 * nothing moves. Each rests on something nearer to the goal, so if that leaves, they all wake.
 *
 * The bodies of other crowds take part too. They can be pushed, by as much of their speed as they
 * have not used. Any other member of the world is a fixed obstacle.
 */
#ifndef PC_STEER_H
#define PC_STEER_H

#include "core/motion/update.h"
#include "core/search/flow_search.h"

/* A fixed member that is in the way of the body in a row of the crowd. */
typedef struct {
    int32_t row, slot;
} pc_hit;

typedef PC_LIST(pc_hit) pc_hits;

/* Moves the bodies in `slots`, which must all differ, by one frame. `speed` is in 16.16 pixels, up
 * to PC_MAX_DELTA. It reports the areas crossed, and adds to `hits`, with those of one body side by
 * side. Returns false on a failure, after which the caller must call pc_undo. */
bool pc_steer(pc_update *update, const int32_t *slots, int32_t count, const pc_flow *flow,
              int64_t speed, pc_hits *hits);

#endif
