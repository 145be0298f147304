/* One move among the members of a world. It reports what the collider hit, stood on and crossed.
 * If the collider is a body's, it also shoves the pushable bodies in its way, and carries its
 * riders.
 *
 * This wraps a rule, so the one loop in move.c serves these moves too. pc_run_motion_in_world
 * starts and ends a move. The functions here are for a motion of several parts, such as a bounce.
 */
#ifndef PC_WORLD_MOVE_H
#define PC_WORLD_MOVE_H

#include "core/motion/update.h"

typedef struct {
    pc_update *update;
    /* The field to move in, which is changed during the move. If the rule or the host's `poll`
     * changes the world, the caller must bring the field up to date, and clear its `cache`. */
    pc_field *field;
    int32_t body;     /* the slot of the body that moves. With 0, the members are only read. */
    int64_t order;    /* tells whether that slot still holds the body */
    bool leads;       /* whether any area follows the body */
    bool shoves;      /* whether the body pushes others */
    pc_point heading; /* the signs of the velocity */

    pc_rule rule;
    pc_member_cache cache;
    unsigned in_reach; /* While the field has the cache: the categories that the move may meet. */
} pc_world_move;

/* Starts a move of at most `steps` steps from `position`, by a rule that reaches no further than
 * `rule` does. The field then knows only the members within that reach. `move` may be NULL, for a
 * move in no world. Returns false on a failure. */
bool pc_world_move_begin(pc_world_move *move, pc_point position, int64_t steps, pc_rule rule);
/* Gives the field back all of its members. Call this before beginning again. */
void pc_world_move_look_everywhere(pc_world_move *move);
/* Returns the rule to move by, in place of `rule`. `move` may be NULL. */
pc_rule pc_world_move_rule(pc_world_move *move, pc_rule rule);

#endif
