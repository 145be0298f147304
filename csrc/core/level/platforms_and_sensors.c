/* The field queries that are never precomputed: one-way platforms and sensors. */
#include "core/level/field.h"

/* The row or column of `box` that is farthest in the direction `down`. */
static pc_rect feet_of(pc_rect box, pc_point down)
{
    return (pc_rect){down.x > 0 ? box.x1 - 1 : box.x0, down.y > 0 ? box.y1 - 1 : box.y0,
                     down.x < 0 ? box.x0 + 1 : box.x1, down.y < 0 ? box.y0 + 1 : box.y1};
}

/* pc_field_lands_on, for feet that are row `y` of `placed`, and a step of `dy`. */
static bool row_lands_on(const pc_mask *placed, int32_t y, int32_t dy, const pc_layer *platforms)
{
    const int below = dy > 0; /* which of the two rows the feet step into */
    for (int32_t strip = 0; strip < pc_strip_count(placed->box); strip++) {
        int32_t x = pc_strip_x(placed, strip), top = y - !below;
        uint64_t rows[2], feet = *pc_mask_word(placed, strip, y);
        pc_rect two_rows = {x, top, pc_min(x + 64, placed->box.x1), top + 2};
        if (pc_layer_read(platforms, two_rows, rows) && feet & rows[below] & ~rows[!below])
            return true;
    }
    return false;
}

/* pc_field_lands_on, for feet that are column `x` of `placed`, and a step of `dx`. */
static bool column_lands_on(const pc_mask *placed, int32_t x, int32_t dx, const pc_layer *platforms)
{
    const int below = dx > 0; /* which of the two columns the feet step into */
    for (int32_t top = placed->box.y0; top < placed->box.y1; top += 64) {
        uint64_t rows[64];
        pc_rect two_columns = {x - !below, top, x + 1 + below, pc_min(top + 64, placed->box.y1)};
        if (!pc_layer_read(platforms, two_columns, rows))
            continue;
        for (int32_t row = 0; row < pc_height(two_columns); row++)
            if ((rows[row] & 3) == 1u << below && pc_mask_has(placed, (pc_point){x, top + row}))
                return true;
    }
    return false;
}

/* A top edge is a platform pixel with no platform pixel directly above it. "Lowest", "top" and
 * "above" all follow the field's down. */
bool pc_field_lands_on(const pc_field *field, pc_point position, const pc_layer *platforms)
{
    const pc_point down = field->down;
    const pc_mask placed = pc_mask_moved(&field->collider, position);
    const pc_rect feet = feet_of(placed.box, down);
    if (field->drop || !pc_rects_meet(pc_rect_moved(feet, down), platforms->bitmap.box))
        return false;
    return down.y ? row_lands_on(&placed, feet.y0, down.y, platforms)
                  : column_lands_on(&placed, feet.x0, down.x, platforms);
}

bool pc_field_can_step_general(const pc_field *field, pc_point position, pc_point direction)
{
    bool allowed = !pc_field_level_refuses(field, position, direction) &&
                   !(field->members && pc_field_members_refuse(field, position, direction));
    return field->watch ? field->watch(field->watcher, position, direction, allowed) : allowed;
}

bool pc_field_platforms_or_solids_near(const pc_field *field, pc_rect positions, bool boxes_only)
{
    if (field->members &&
        pc_field_any_in(field, PC_BLOCKERS, pc_rect_sum(positions, field->collider.box)))
        return true;
    const pc_layer *platforms = field->level->one_way;
    if (!platforms || !pc_field_has_down(field))
        return false;
    pc_rect feet = pc_rect_sum(positions, feet_of(field->collider.box, field->down));
    return boxes_only ? pc_rects_meet(platforms->bitmap.box, feet) : pc_layer_any(platforms, feet);
}

uint32_t pc_field_touching(const pc_field *field, pc_point position)
{
    pc_mask placed = pc_mask_moved(&field->collider, position);
    uint32_t touching = 0;
    for (int i = 0; i < field->level->sensor_count; i++)
        touching |= (uint32_t)pc_layer_overlaps(field->level->sensors[i], &placed) << i;
    return touching;
}

bool pc_field_touches(const pc_field *field, pc_point position, uint32_t sensors)
{
    pc_mask placed = pc_mask_moved(&field->collider, position);
    for (; sensors; sensors &= sensors - 1)
        if (pc_layer_overlaps(field->level->sensors[pc_lowest_bit(sensors)], &placed))
            return true;
    return false;
}
