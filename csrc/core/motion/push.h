/* One round of an update: pushing the bodies that are in the way, then carrying the riders.
 *
 * A push is planned in full before anything moves. If one body of the chain cannot go, the plan is
 * dropped, so two solid bodies never come to overlap. Nothing here is recursive, so a chain or a
 * stack may be of any length.
 *
 *     pc_begin_round, then pc_plan_push and pc_commit_push any number of times, then pc_end_round
 */
#ifndef PC_PUSH_H
#define PC_PUSH_H

#include "core/motion/update.h"

/* Who is pushing. A body moves only pushable bodies, but a solid moves any body. */
typedef enum { PC_BY_BODY, PC_BY_SOLID } pc_pusher;

void pc_begin_round(pc_update *update);
/* Carries the riders. Then, unless `trial` is true, it notes the sensors and reports the areas that
 * the round has brought bodies into. */
void pc_end_round(pc_update *update, bool trial);

/* Moves a member, as a part of the round. */
void pc_displace(pc_update *update, int32_t slot, pc_point to);
/* How far a member has moved in this round. */
pc_point pc_displacement(const pc_update *update, int32_t slot);

/* Plans to take a body to `to`, and the bodies in its way along `direction`. Returns whether they
 * can all go. Nothing moves, so this may be called outside a round. It asks the bodies' rules, so
 * any pointer to a member or a field is invalid afterwards. */
bool pc_plan_push(pc_update *update, int32_t slot, pc_point to, pc_point direction, pc_pusher by);
/* Carries out the plan that has just been made. */
void pc_commit_push(pc_update *update);

/* Pushes a body by one pixel on behalf of a solid, with any bodies in its way. If the step is
 * blocked and `may_climb` is true, the body's rule gets to try, so it can go up a slope. The body
 * passes through the solid `reshaped`, which may be 0. Returns whether it moved. If other
 * bodies stopped it, `squeezed` lists those that had nowhere to go, and those in between. */
bool pc_push_by_solid(pc_update *update, int32_t slot, pc_point step, bool may_climb,
                      int32_t reshaped);

/* Marks a body as crushed by `crusher` for the rest of the step, unless it already is. */
void pc_crush(pc_update *update, int32_t slot, int32_t crusher);
void pc_crush_squeezed(pc_update *update, int32_t crusher);

static inline bool pc_is_crushed(const pc_update *update, const pc_member *body)
{
    return update->stamp && body->marks.crushed == update->stamp;
}

/* Has `carrier` carry a body at the end of the round, unless the body moves before then. */
void pc_add_rider(pc_update *update, int32_t slot, int32_t carrier);
/* Adds the bodies that ride on the riders from index `first` on, those that ride on them, and so
 * on. Call it before their carriers move. */
void pc_add_riders_of_riders(pc_update *update, size_t first);

/* The solid body that carries the body whose field this is, or 0. It is the first that the body
 * stands on, provided that nothing but bodies holds it up. */
int32_t pc_carrying_body(const pc_field *field, pc_point position);

/* Changes a body's field so that the bodies that might make way for a step do not block it. */
void pc_pass_yielding(pc_field *field, pc_point position, pc_point direction);

/* From jams.c. */

/* Whether a plan for the move of `first` is sure to fail, now that it has to shove `body`. */
bool pc_is_jammed(const pc_update *update, int32_t first, int32_t body, pc_point direction);

/* Call this when a plan of shoves fails because `body`, whose marks lead back along the row, is
 * jammed or cannot get out of the way. `reach` is the greatest of the rules that the plan asked. */
void pc_note_jam(pc_update *update, int32_t body, pc_point direction, int32_t reach);

#endif
