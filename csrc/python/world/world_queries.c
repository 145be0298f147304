/* Reading a world without a Field: listing its members, finding those at a place, and pinning it
 * for a sweep. */
#include "python/world/world_type.h"

#include "core/mask/overlap.h"
#include "python/common/arguments.h"
#include "python/world/member_list.h"

/* The bits of the groups that a query's `ignores` names. A name that no member uses has none. */
static bool ignored_bits(const WorldObject *world, PyObject *ignores, uint64_t *bits)
{
    PyObject *names = parse_ignores(ignores), *name, *index;
    for (Py_ssize_t at = 0; names && world && PyDict_Next(world->group_bits, &at, &name, &index);)
        *bits |= (uint64_t)(PySet_Contains(names, name) > 0) << PyLong_AsLong(index);
    Py_XDECREF(names);
    return names != NULL;
}

bool pin_obstacles(pinned_obstacles *pinned, PyObject *place, PyObject *ignores)
{
    *pinned = (pinned_obstacles){.core.groups = DEFAULT_GROUPS};
    const bool is_level = PyObject_TypeCheck(place, &LevelBase_Type);
    WorldObject *world = !is_level && is_world(place) ? (WorldObject *)place : NULL;
    if ((world && !check_world(world)) ||
        (ignores && !ignored_bits(world, ignores, &pinned->core.groups.ignored)))
        return false;
    if (world) {
        pinned->members = pin_members(world);
        pinned->core.members = &pinned->members->core;
    }
    if (world || is_level) {
        pinned->level =
            pin_snapshots((world ? world->level : (LevelObject *)place)->snapshot, NULL);
        pinned->core.level = &pinned->level.level->core;
    }
    return true;
}

void unpin_obstacles(pinned_obstacles *pinned)
{
    unpin_snapshots(pinned->level);
    unpin_members(pinned->members);
}

PyObject *list_members(WorldObject *world, unsigned kinds)
{
    const pc_members *members = world_members(world);
    member_list list = {0};
    bool done = true;
    PC_EACH_MEMBER(slot, members)
        if (done && kinds >> members->slots[slot].kind & 1)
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
    bool done = !pc_box_index_search(&search.members->index, PC_ALL_MEMBERS, mask.box,
                                     keep_if_overlapping, &search) ||
                no_memory();
    pc_sort_found(search.found.items, search.found.count);
    member_list list = {0};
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
