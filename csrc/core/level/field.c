/* Making, copying and freeing fields, and finding the point of contact. */
#include "core/level/field.h"

#include "core/mask/overlap.h"

/* The positions that keep a collider whose pixels span `shape` within the level's walls. */
static pc_rect allowed_positions(const pc_level *level, pc_rect shape)
{
    const pc_rect inside = pc_level_allowed_bounds(level);
    return (pc_rect){inside.x0 - shape.x0, inside.y0 - shape.y0, inside.x1 - shape.x1 + 1,
                     inside.y1 - shape.y1 + 1};
}

void pc_field_in_level(pc_field *view, const pc_field *field, const pc_level *level)
{
    *view = *field;
    view->level = level;
    view->allowed_bounds = allowed_positions(level, field->collider.box);
}

bool pc_field_new(pc_field *field, const pc_level *level, const pc_mask *collider, bool precompute)
{
    const pc_rect shape = pc_mask_bounds(collider);
    *field = (pc_field){.level = level, .precomputed = precompute, .down = PC_DOWN};
    field->allowed_bounds = allowed_positions(level, shape);
    if (!pc_mask_crop(&field->collider, collider, shape))
        return false;
    if (!precompute) {
        field->difference.bitmap.box = pc_rect_difference(level->solid.bitmap.box, shape);
    } else if (!pc_layer_difference(&field->difference, &level->solid, &field->collider)) {
        pc_mask_free(&field->collider);
        return false;
    }
    return true;
}

bool pc_field_copy(pc_field *copy, const pc_field *field, const pc_level *level)
{
    *copy = *field;
    copy->level = level;
    if (!pc_mask_copy(&copy->collider, &field->collider))
        return false;
    if (field->difference.lazy
            ? pc_layer_difference(&copy->difference, &level->solid, &copy->collider)
            : pc_layer_copy(&copy->difference, &field->difference)) {
        copy->difference.grid = level->solid.grid;
        return true;
    }
    pc_mask_free(&copy->collider);
    return false;
}

void pc_field_free(pc_field *field)
{
    pc_mask_free(&field->collider);
    pc_layer_free(&field->difference);
}

bool pc_field_contact(const pc_field *field, pc_point position, pc_point *contact)
{
    pc_mask placed = pc_mask_moved(&field->collider, position), solid_here;
    if (!pc_level_crop(&solid_here, field->level, placed.box))
        return false;
    PC_EACH_IN(slot, field, PC_BLOCKERS, placed.box)
        if (pc_field_overlaps_member(field, position, slot))
            pc_mask_blend(&solid_here, &pc_field_member(field, slot)->mask, PC_DRAW);
    pc_overlap_point(&solid_here, &placed, contact);
    pc_mask_free(&solid_here);
    return true;
}
