/* Reading a world without a Field: listing its members, finding those at a place, and pinning it
 * for a sweep. */
#include "python/world/world_queries.h"

#include "core/mask/overlap.h"
#include "python/common/arguments.h"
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

PyObject *get_members(WorldObject *world, void *kinds)
{
    const pc_members *members = world_members(world);
    member_list list = {0};
    bool done = secure_world(world);
    PC_EACH_MEMBER(slot, members)
        if (done && (uintptr_t)kinds >> members->slots[slot].kind & 1)
            done = add_member(&list, members->slots[slot].owner);
    return finish_tuple(&list, done);
}

typedef struct {
    const pc_members *members;
    pc_mask mask;
    PC_LIST(pc_found) found;
} overlap_search;

static bool keep_if_overlapping(void *context, int32_t slot)
{
    overlap_search *search = context;
    const pc_member *member = &search->members->slots[slot];
    return pc_overlaps(&search->mask, &member->mask) &&
           !PC_APPEND(search->found, (pc_found){member->order, slot});
}

static PyObject *members_overlapping(WorldObject *world, pc_mask mask)
{
    overlap_search search = {.members = world_members(world), .mask = mask};
    bool done = !pc_box_index_search(&search.members->index, NULL, PC_ALL_MEMBERS, mask.box,
                                     keep_if_overlapping, &search) ||
                no_memory();
    pc_sort_found(search.found.items, search.found.count);
    member_list list = {0};
    done = done && secure_world(world);
    for (size_t i = 0; done && i < search.found.count; i++)
        done = add_member(&list, search.members->slots[search.found.items[i].slot].owner);
    free(search.found.items);
    return finish_tuple(&list, done);
}

PyObject *world_members_at(WorldObject *self, FAST_ARGS)
{
    static const signature wanted = {"members_at", 1, 1, {"point"}};
    PyObject *found[1] = {0};
    pc_point point;
    uint64_t pixel = 1;
    if (!unpack(&wanted, args, nargs, kwnames, found) ||
        !parse_point(found[0], "point", POSITION, &point))
        return NULL;
    return members_overlapping(self, (pc_mask){pc_rect_between(point, point), &pixel});
}

PyObject *world_members_under(WorldObject *self, FAST_ARGS)
{
    static const signature wanted = {"members_under", 1, 2, {"mask", "position"}};
    PyObject *found[2] = {0};
    pc_point position = {0, 0};
    MaskObject *mask;
    if (!unpack(&wanted, args, nargs, kwnames, found) ||
        (found[1] && !parse_point(found[1], "position", POSITION, &position)) ||
        !(mask = as_mask(found[0], "mask")))
        return NULL;
    PyObject *result = members_overlapping(self, pc_mask_moved(&mask->core, position));
    Py_DECREF(mask);
    return result;
}
