/* The field queries about the members of a world. */
#include "core/level/field.h"

bool pc_member_rests_on(const pc_member *body, const pc_member *other)
{
    const pc_mask lower = pc_mask_moved(&body->mask, body->down);
    return (body->down.x || body->down.y) && pc_rects_meet(lower.box, other->mask.box) &&
           pc_members_overlap(&lower, &other->mask);
}

bool pc_field_passes_through(const pc_field *field, int32_t slot)
{
    const pc_viewer *viewer = &field->viewer;
    if (!viewer->self)
        return false;
    const pc_member *self = pc_field_member(field, viewer->self);
    const pc_member *other = pc_field_member(field, slot);
    if (other->kind == PC_SOLID)
        return slot == viewer->reshaped ||
               (viewer->passes & PC_PASS_OVERLAPPING && !other->one_way &&
                pc_overlaps(&self->mask, &other->mask));
    const bool solid = self->solid || self->pushable;
    /* A solid body can walk into one that is not solid, which must be able to walk out again. */
    if (!solid && pc_overlaps(&self->mask, &other->mask))
        return true;
    return viewer->passes && slot != viewer->carrier &&
           (viewer->passes & PC_PASS_BODIES ||
            (viewer->passes & PC_PASS_PUSHABLE && other->pushable) ||
            (viewer->passes & PC_PASS_RIDERS && solid && pc_member_rests_on(other, self)));
}

bool pc_field_overlaps_member(const pc_field *field, pc_point position, int32_t slot)
{
    const pc_mask placed = pc_mask_moved(&field->collider, position);
    const pc_member *member = pc_field_member(field, slot);
    return !member->one_way && pc_members_overlap(&placed, &member->mask) &&
           !pc_field_passes_through(field, slot);
}

bool pc_field_member_refuses(const pc_field *field, pc_point position, pc_point direction,
                             int32_t slot)
{
    const pc_member *member = pc_field_member(field, slot);
    if (!member->one_way)
        return pc_field_overlaps_member(field, pc_add(position, direction), slot);
    return pc_same(direction, field->down) && pc_field_has_down(field) &&
           pc_field_lands_on(field, position, &(pc_layer){.bitmap = member->mask}) &&
           !pc_field_passes_through(field, slot);
}

static bool store_entry(pc_member_cache *cache, int index, const pc_members *members, int32_t slot)
{
    if (index == PC_MAX_CACHED)
        return false;
    cache->entries[index].box = members->slots[slot].mask.box;
    cache->entries[index].slot = slot;
    cache->entries[index].category = members->slots[slot].category;
    cache->count = pc_max(cache->count, index + 1);
    return true;
}

unsigned pc_field_use_cache(pc_field *field, pc_member_cache *cache, unsigned categories,
                            pc_rect region)
{
    cache->region = region;
    cache->groups = field->viewer.groups;
    cache->categories = categories;
    cache->version = field->members->version;
    cache->count = 0;
    field->cache = NULL;
    unsigned met = 0;
    PC_EACH_BOX(slot, &field->members->index, &cache->groups, categories, region) {
        if (!store_entry(cache, cache->count, field->members, slot))
            return categories & field->members->index.categories;
        if (pc_field_meets(field, slot))
            met |= pc_field_member(field, slot)->category;
    }
    field->cache = cache;
    return met;
}

/* Brings the entry of a member that has moved up to date. Returns false if there is no room. */
static bool refresh_entry(pc_member_cache *cache, const pc_members *members, int32_t slot)
{
    int index = 0;
    while (index < cache->count && cache->entries[index].slot != slot)
        index++;
    const bool belongs =
        index < cache->count || pc_rects_meet(members->slots[slot].mask.box, cache->region);
    return !belongs || store_entry(cache, index, members, slot);
}

void pc_cache_place(pc_member_cache *cache, pc_members *members, int32_t slot, pc_point position)
{
    bool current = cache && cache->version == members->version;
    pc_members_place(members, slot, position);
    current = current && refresh_entry(cache, members, slot);
    PC_EACH_FOLLOWER(area, members, slot)
        current = current && refresh_entry(cache, members, area);
    if (current)
        cache->version = members->version;
}

bool pc_field_members_refuse(const pc_field *field, pc_point position, pc_point direction)
{
    const pc_rect after = pc_rect_moved(field->collider.box, pc_add(position, direction));
    PC_EACH_IN(slot, field, PC_BLOCKERS, after)
        if (pc_field_member_refuses(field, position, direction, slot))
            return true;
    return false;
}

int32_t pc_field_first_to_refuse(const pc_field *field, pc_point position, pc_point direction,
                                 unsigned categories)
{
    const pc_rect after = pc_rect_moved(field->collider.box, pc_add(position, direction));
    int32_t first = 0;
    PC_EACH_IN(slot, field, categories, after)
        if (pc_added_before(field->members, slot, first) &&
            pc_field_member_refuses(field, position, direction, slot))
            first = slot;
    return first;
}
