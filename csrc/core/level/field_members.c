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

typedef struct {
    const pc_field *field;
    pc_slot_visitor visit;
    void *context;
} filtered_search;

static bool visit_if_met(void *context, int32_t slot)
{
    const filtered_search *search = context;
    return pc_field_meets(search->field, slot) && search->visit(search->context, slot);
}

/* pc_field_search. It is inline so that the compiler can inline this file's visitors too. */
static inline bool search(const pc_field *field, unsigned categories, pc_rect rect,
                          pc_slot_visitor visit, void *context)
{
    const pc_members *members = field->members;
    if (!members || !(categories &= members->index.categories))
        return false;
    if (!pc_cache_answers(field->cache, members, field->viewer.groups, categories, rect))
        return pc_box_index_search(&members->index, &field->viewer.groups, categories, rect,
                                   visit_if_met, &(filtered_search){field, visit, context});
    PC_EACH_BIT(i, pc_cache_search(field->cache, categories, rect, field->viewer.self)) {
        const int32_t slot = field->cache->entries[i].slot;
        if (pc_field_meets(field, slot) && visit(context, slot))
            return true;
    }
    return false;
}

bool pc_field_search(const pc_field *field, unsigned categories, pc_rect rect,
                     pc_slot_visitor visit, void *context)
{
    return search(field, categories, rect, visit, context);
}

static bool store_entry(pc_member_cache *cache, int index, const pc_members *members, int32_t slot)
{
    if (index == PC_MAX_CACHED)
        return false;
    cache->entries[index].box = members->slots[slot].mask.box;
    cache->entries[index].slot = slot;
    cache->entries[index].category = pc_category(&members->slots[slot]);
    cache->count = pc_max(cache->count, index + 1);
    return true;
}

static bool add_until_full(void *context, int32_t slot)
{
    const pc_field *field = context;
    return !store_entry((pc_member_cache *)field->cache, field->cache->count, field->members, slot);
}

unsigned pc_field_use_cache(pc_field *field, pc_member_cache *cache, unsigned categories,
                            pc_rect region)
{
    cache->region = region;
    cache->groups = field->viewer.groups;
    cache->categories = categories;
    cache->version = field->members->version;
    cache->count = 0;
    field->cache = cache;
    if (pc_box_index_search(&field->members->index, &cache->groups, categories, region,
                            add_until_full, field))
        field->cache = NULL;
    unsigned met = field->cache ? 0 : categories & field->members->index.categories;
    for (int i = 0; i < cache->count; i++)
        met |= pc_field_meets(field, cache->entries[i].slot) ? cache->entries[i].category : 0;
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

/* A question about one step. With a `direction` of (0, 0), it is about `position` itself. */
typedef struct {
    const pc_field *field;
    pc_point position, direction;
    int32_t first; /* the member that was added first, of those found so far */
} step_query;

static pc_rect box_after(const step_query *step)
{
    return pc_rect_moved(step->field->collider.box, pc_add(step->position, step->direction));
}

static bool refuses(void *context, int32_t slot)
{
    const step_query *step = context;
    return pc_field_member_refuses(step->field, step->position, step->direction, slot);
}

bool pc_field_members_refuse(const pc_field *field, pc_point position, pc_point direction)
{
    step_query step = {field, position, direction, 0};
    return search(field, PC_BLOCKERS, box_after(&step), refuses, &step);
}

static bool keep_if_first(void *context, int32_t slot)
{
    step_query *step = context;
    if (pc_added_before(step->field->members, slot, step->first) && refuses(step, slot))
        step->first = slot;
    return false;
}

int32_t pc_field_first_to_refuse(const pc_field *field, pc_point position, pc_point direction,
                                 unsigned categories)
{
    step_query step = {field, position, direction, 0};
    search(field, categories, box_after(&step), keep_if_first, &step);
    return step.first;
}
