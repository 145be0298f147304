/* The binding's side of core/motion/update.h.
 *
 * While the core works, what it reports is only written down. No Python object changes until the
 * update has succeeded, so undoing the core's table undoes everything.
 */
#ifndef PIXCOL_WORLD_UPDATE_H
#define PIXCOL_WORLD_UPDATE_H

#include "python/rule/rules_type.h"
#include "python/world/body_type.h"

#include "core/motion/update.h"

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

/* Brings the members' objects up to date with an update that has succeeded: their contacts, and the
 * masks of reshaped solids. No Python code runs. */
bool keep_events(const world_update *update);

#endif
