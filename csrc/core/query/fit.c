/* The search for a position at which a new collider fits. */
#include "core/query/nearby.h"

#include "core/query/sweep.h"

/* How far along `down` the collider's lowest row lies, when the collider is at `position`. */
static int32_t depth_of_feet(const pc_field *field, pc_point position)
{
    const pc_rect box = pc_rect_moved(field->collider.box, position);
    return pc_max(pc_along((pc_point){box.x0, box.y0}, field->down),
                  pc_along((pc_point){box.x1 - 1, box.y1 - 1}, field->down));
}

static bool stands_on_platform(const pc_field *field, pc_point position)
{
    const pc_layer *platforms = field->level->one_way;
    const pc_rect below = pc_rect_moved(field->collider.box, pc_add(position, field->down));
    PC_EACH_IN(slot, field, PC_SOLIDS, below)
        if (pc_field_member(field, slot)->one_way &&
            pc_field_member_refuses(field, position, field->down, slot))
            return true;
    return platforms && pc_field_lands_on(field, position, platforms);
}

/* Whether the collider's feet get from the depth `*context` to `position` past no platform. */
static bool stays_above_platforms(const void *context, const pc_field *field, pc_point position)
{
    const pc_point down = field->down;
    for (int32_t k = depth_of_feet(field, position) - *(const int32_t *)context; k > 0; k--)
        if (stands_on_platform(field, (pc_point){position.x - k * down.x, position.y - k * down.y}))
            return false;
    return true;
}

pc_outcome pc_fit_collider(const pc_field *before, const pc_field *after, pc_point position,
                           int32_t within, pc_point *found)
{
    const int32_t old_depth = depth_of_feet(before, position);
    const pc_position_test test = {stays_above_platforms, &old_depth};
    const bool has_platforms = pc_field_has_platforms_or_solids(after);
    const pc_outcome outcome =
        pc_nearest_free(after, position, within, has_platforms ? &test : NULL, found);
    if (outcome != PC_FOUND || pc_same(*found, position))
        return outcome;
    /* The old shape must be able to get there, or growing could take it through a thin wall. A line
     * and its reverse may differ, and either will do. */
    const pc_sweep there = pc_field_sweep(before, position, *found);
    return there.start_blocked || !there.hit || !pc_field_sweep(before, *found, position).hit
               ? PC_FOUND
               : PC_NOT_FOUND;
}
