/* Remembers rows of pushable bodies that are stuck, such as a queue that is walking into a wall.
 *
 * Each body of the row would otherwise plan a push of all those in front of it, in every frame.
 * What is remembered never changes a result. It holds until the level is edited, a body's rule
 * changes, or a solid or a solid body changes near a row (see level/members.c).
 */
#ifndef PC_JAMS_H
#define PC_JAMS_H

#include "core/motion/update.h"

/* Whether a plan for the move of `first` is sure to fail, now that it has to shove `body`. */
bool pc_is_jammed(const pc_update *update, int32_t first, int32_t body, pc_point direction);

/* Call this when a plan of shoves fails because `body`, whose marks lead back along the row, is
 * jammed or cannot get out of the way. `reach` is the greatest of the rules that the plan asked. */
void pc_note_jam(pc_update *update, int32_t body, pc_point direction, int32_t reach);

#endif
