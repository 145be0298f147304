/* Editing a level while keeping its precomputed fields up to date. */
#ifndef PC_EDIT_H
#define PC_EDIT_H

#include "core/level/field.h"

/* A level with all of its precomputed fields. Unless the level grows, the caller may leave out lazy
 * ones, and call pc_blocks_invalidate before they are next read. */
typedef struct {
    pc_level *level;
    pc_field *const *fields;
    size_t field_count;
} pc_editor;

/* An edit changes the level's solid pixels and each field's blocked positions. Each of those is a
 * pc_layer. Layer 0 is the level's, and layer i + 1 is that of field i. */
static inline size_t pc_edited_layer_count(const pc_editor *editor)
{
    return editor->field_count + 1;
}

static inline pc_layer *pc_edited_layer(const pc_editor *editor, size_t i)
{
    return i == 0 ? &editor->level->solid : &editor->fields[i - 1]->difference;
}

/* Makes the points of `brush` solid, or empty if `solid` is false. Points outside the level are
 * ignored: see pc_grow. Sets `changed` to the bounding box of the points that changed, which may be
 * empty. If memory runs out or the call is cancelled, returns false with the level and fields
 * unchanged. */
bool pc_paint(const pc_editor *editor, const pc_mask *brush, bool solid, pc_rect *changed);
/* True only if each point of `brush` is already as painting would leave it. */
bool pc_paint_changes_nothing(const pc_level *level, const pc_mask *brush, bool solid);
/* Puts `slot`, from 0 to `tile_count`, in a cell of a tile level, discarding anything painted on
 * that cell. The cell must be within the grid. This never allocates, so it cannot fail. */
void pc_set_tile(const pc_editor *editor, pc_point cell, int32_t slot);

/* From grow.c. */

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
