/* Where one collider may stand and step in one level.
 *
 * Sweeps and moves know a level only through the questions here, so they are the same for bitmaps
 * and tiles, precomputed or not.
 */
#ifndef PC_FIELD_H
#define PC_FIELD_H

#include "level.h"

typedef struct {
    const pc_level *level;
    pc_mask collider; /* cropped to its solid pixels */
    pc_rect room;     /* the positions that keep the collider within the level's walls */
    bool precomputed;
    pc_layer difference; /* If not precomputed, only its box is there. */
} pc_field;

/* The collider has a solid pixel, and the level outlives the field. A field that is not precomputed
 * costs nothing to make, and tests the collider against the level each time. */
bool pc_field_new(pc_field *field, const pc_level *level, const pc_mask *collider, bool precompute);
/* Copies a precomputed field for `level`, which is a copy of its own. */
bool pc_field_copy(pc_field *copy, const pc_field *field, const pc_level *level);
void pc_field_free(pc_field *field);

/* Finds the topmost, then leftmost solid point that the collider covers at a blocked position. */
bool pc_field_contact(const pc_field *field, pc_point position, pc_point *contact);

static inline bool pc_field_blocked(const pc_field *field, pc_point position)
{
    if (!pc_rect_has(field->room, position))
        return true;
    if (field->precomputed)
        return pc_layer_has(&field->difference, position);
    pc_mask placed = pc_mask_moved(&field->collider, position);
    return pc_layer_overlaps(&field->level->solid, &placed);
}

static inline bool pc_field_can_step(const pc_field *field, pc_point position, pc_point direction)
{
    return !pc_field_blocked(field, pc_add(position, direction));
}

/* Whether the positions lie off the level altogether, and are free. This takes constant time. */
static inline bool pc_field_beyond(const pc_field *field, pc_rect positions)
{
    pc_rect box = field->difference.bitmap.box;
    return (positions.x1 <= box.x0 || positions.x0 >= box.x1 || positions.y1 <= box.y0 ||
            positions.y0 >= box.y1 || pc_rect_empty(box)) &&
           pc_rect_covers(field->room, positions);
}

/* Whether they are free, and every step among them can be taken. This takes time in proportion to
 * their area, and may miss that they are. */
static inline bool pc_field_open(const pc_field *field, pc_rect positions)
{
    if (!pc_rect_covers(field->room, positions))
        return false;
    if (field->precomputed)
        return !pc_layer_any(&field->difference, positions);
    return !pc_layer_any(&field->level->solid, pc_rect_sum(positions, field->collider.box));
}

/* Marks, as pc_layer_read does, at least those of `positions` that some step cannot enter. */
static inline bool pc_field_suspects(const pc_field *field, pc_rect positions, uint64_t *rows)
{
    if (field->precomputed && pc_rect_covers(field->room, positions))
        return pc_layer_read(&field->difference, positions, rows);
    if (pc_field_open(field, positions))
        return false;
    for (int32_t row = 0; row < pc_height(positions); row++)
        rows[row] = UINT64_MAX;
    return true;
}

#endif
