/* Reading a world without a Field: listing its members, finding those at a place, and pinning it
 * for a sweep. */
#include "python/world/world_queries.h"

#include "core/mask/overlap.h"
#include "python/world/member_type.h"

bool begin_query(query_obstacles *query, PyObject *place, PyObject *ignores, PyObject *includes)
{
    *query = (query_obstacles){0};
    const bool is_level = PyObject_TypeCheck(place, &LevelBase_Type);
    WorldObject *world = !is_level && is_world(place) ? (WorldObject *)place : NULL;
    if ((world && !check_world(world)) ||
        !parse_choice(&query->ignored, world, ignores, "ignores", false) ||
        !parse_choice(&query->included, world, includes, "includes", false) ||
        !check_choice(&query->ignored, world, "ignores") ||
        !check_choice(&query->included, world, "includes")) {
        end_query(query);
        return false;
    }
    if (world) {
        query->members = pin_members(world);
        query->core.members = &query->members->core;
        query->core.own_group = DEFAULT_GROUPS.own;
        query->core.ignored = query->ignored.core;
        query->core.included = query->included.core;
    }
    if (world || is_level) {
        query->level = pin_snapshots((world ? world->level : (LevelObject *)place)->snapshot, NULL);
        query->core.level = &query->level.level->core;
    }
    return true;
}

void end_query(query_obstacles *query)
{
    unpin_snapshots(query->level);
    unpin_members(query->members);
    clear_choice(&query->ignored);
    clear_choice(&query->included);
}

/* `kinds` has a bit for each pc_member_kind. */
static PyObject *list_members(WorldObject *world, unsigned kinds)
{
    const pc_members *members = world_members(world);
    member_list list = {0};
    bool done = secure_world(world);
    PC_EACH_MEMBER(slot, members)
        if (done && kinds >> members->slots[slot].kind & 1)
            done = add_member(&list, members->slots[slot].owner);
    return finish_tuple(&list, done);
}

PyObject *world_get_bodies(WorldObject *self)
{
    return list_members(self, 1 << PC_BODY);
}

PyObject *world_get_solids(WorldObject *self)
{
    return list_members(self, 1 << PC_SOLID);
}

PyObject *world_get_areas(WorldObject *self)
{
    return list_members(self, 1 << PC_AREA);
}

PyObject *world_get_members(WorldObject *self)
{
    return list_members(self, ~0u);
}

static PyObject *members_overlapping(WorldObject *world, pc_mask mask)
{
    const pc_members *members = world_members(world);
    PC_LIST(pc_found) found = {0};
    bool done = true;
    PC_EACH_BOX(slot, &members->index, NULL, PC_ALL_MEMBERS, mask.box)
        if (done && pc_overlaps(&mask, &members->slots[slot].mask))
            done = PC_APPEND(found, (pc_found){members->slots[slot].order, slot}) || no_memory();
    pc_sort_found(found.items, found.count);
    member_list list = {0};
    done = done && secure_world(world);
    for (size_t i = 0; done && i < found.count; i++)
        done = add_member(&list, members->slots[found.items[i].slot].owner);
    free(found.items);
    return finish_tuple(&list, done);
}

PyObject *world_members_at(WorldObject *self, pc_point point)
{
    uint64_t pixel = 1;
    return members_overlapping(self, (pc_mask){pc_rect_between(point, point), &pixel});
}

PyObject *world_members_under(WorldObject *self, MaskObject *mask, pc_point position)
{
    return members_overlapping(self, pc_mask_moved(&mask->core, position));
}
