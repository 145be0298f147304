/* Moves and steps: the binding's side of core/motion/motion.h and update.h.
 *
 * While the core works, what it reports is only written down. No Python object changes until the
 * update has succeeded, so undoing the core's table undoes everything.
 */
#ifndef PIXCOL_MOTION_H
#define PIXCOL_MOTION_H

#include "python/field/results.h"
#include "python/rule/rules_type.h"
#include "python/world/body_type.h"

#include "core/motion/motion.h"

/* Does Body.move or Body.bounce, without making the result. `met` starts as zeros, and the caller
 * clears it. On an error, no body has moved. */
bool move_body(BodyObject *body, const pc_motion *motion, bool drop, pc_move *move, contacts *met);

/* From world_update.c. */

typedef struct {
    pc_event event;
    MemberObject *body; /* may be NULL. Both are owned references. */
    MemberObject *member;
} world_event;

typedef struct world_update {
    pc_update core;
    WorldObject *world; /* an owned reference */
    bound_rule *rule;   /* that of the move; NULL for a step */
    PC_LIST(world_event) events;
    pc_rule_tree tree; /* of the compiled rule by which a body is being pushed */
} world_update;

/* Starts an update. If it will change the world, change_world must just have succeeded. Returns
 * NULL if memory ran out. */
world_update *begin_update(WorldObject *world, bound_rule *rule);
/* Undoes an update, and raises for the core's failure if there was one. */
void undo_update(world_update *update);
/* Ends an update, whether it succeeded or was undone. This may run Python code. */
void end_update(world_update *update);
/* Frees a world's `spare_update`, which may be NULL. */
void free_update(world_update *update);

/* From contacts.c. Each takes an update that has succeeded. */

/* Notes the areas that bodies have crossed. No Python code runs. */
bool note_crossings(const world_update *update);
/* The same for a move, and it fills in `met`. `body` is NULL for Field.move, and `update` in no
 * world. */
bool list_contacts(BodyObject *body, const world_update *update, contacts *met);
/* The same for a step, and it drops the contacts that the game has not asked for in the last frame.
 */
bool update_contacts(const world_update *update);

#endif
