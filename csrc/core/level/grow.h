/* Growing a level and its fields, so that they hold what is drawn outside them.
 *
 * A layer that outgrows its memory takes some spare room on that side (see pc_level). So a level
 * that grows a little in every frame, as in an endless runner, is rarely copied.
 *
 * A one-way or sensor layer grows in the same way, when it is held in a pc_level of its own.
 */
#ifndef PC_GROW_H
#define PC_GROW_H

#include "core/level/edit.h"

/* Sets `box` to the level's box, extended to hold each point of `brush` that is not beyond a wall.
 * Returns false if memory ran out. */
bool pc_box_to_hold(pc_rect *box, const pc_level *level, const pc_mask *brush);
/* Whether a level would be within its limits if it were stored like `layer`, and covered `box`. */
bool pc_may_cover(const pc_layer *layer, pc_rect box);

/* Makes the level cover `box`, in whole cells if it has tiles. `box` must cover the level and pass
 * pc_may_cover. If memory runs out, returns false with the level and its fields unchanged. */
bool pc_grow(const pc_editor *editor, pc_rect box);
/* Undoes pc_grow, if nothing was drawn in the new area. `box` is the level's earlier box. */
void pc_shrink_back(pc_level *level, pc_rect box);

/* Makes a tile level of the points of `bitmap`, whose cells line up with those of `tiles`. The box
 * of `bitmap` must pass pc_may_cover. Returns false if memory ran out or the call was cancelled. */
bool pc_level_on_grid(pc_level *level, const pc_mask *bitmap, const pc_layer *tiles);

#endif
