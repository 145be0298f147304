/* Frees a world as soon as the game has dropped it and its members. See ownership.h. */
#include "python/world/ownership.h"

#include "python/world/member_list.h"

#define EACH(member, world)                                        \
    for (MemberObject *member = member_after(world, NULL); member; \
         member = member_after(world, member))

static MemberObject *member_after(const WorldObject *world, const MemberObject *member)
{
    const pc_members *members = world_members(world);
    const int32_t slot = member ? members->slots[member->slot].in_order.next : members->first;
    return slot ? members->slots[slot].owner : NULL;
}

void begin_ownership(WorldObject *world)
{
#ifdef Py_GIL_DISABLED
    world->kept_by_members = true;
#else
    world->kept_by_members = Py_TYPE(world)->tp_finalize != WorldBase_Type.tp_finalize;
#endif
}

static void count_reference(const WorldObject *world, MemberObject *target)
{
    if (target && target->world == world)
        target->uncounted++;
}

/* Sets each member's `uncounted` to the number of references that the world and its members have to
 * it. Returns whether anything else refers to one. `dying` has a reference for its finaliser. */
static bool count_inner_references(const WorldObject *world, const MemberObject *dying)
{
    EACH(member, world) {
        member->uncounted++;
        count_reference(world, member->follows);
        for (size_t i = 0; i < member->contacts.inside.count; i++)
            count_reference(world, member->contacts.inside.items[i]);
        for (size_t i = 0; i < member->contacts.crossed.count; i++)
            count_reference(world, member->contacts.crossed.items[i]);
    }
    EACH(member, world)
        if (Py_REFCNT(member) > member->uncounted + (member == dying))
            return true;
    return false;
}

static void forget_counts(const WorldObject *world)
{
    EACH(member, world)
        member->uncounted = 0;
}

static bool can_be_watched(MemberObject *member)
{
    return Py_REFCNT(member) > member->uncounted &&
           Py_TYPE(member)->tp_finalize == MemberBase_Type.tp_finalize &&
           !PyObject_GC_IsFinalized((PyObject *)member);
}

void world_finalize(WorldObject *world)
{
    if (world->kept_by_members)
        return;
    /* Otherwise the collector has called this, and it decides what is still in use. */
    const bool dropped = Py_REFCNT(world) == 1;
    if (dropped && !count_inner_references(world, NULL)) {
        forget_counts(world);
        release_members(world);
        return;
    }
    world->kept_by_members = true;
    EACH(member, world) {
        Py_INCREF(world);
        if (dropped && can_be_watched(member)) {
            Py_SET_REFCNT(member, Py_REFCNT(member) - member->uncounted);
            world->watched++;
        } else {
            member->uncounted = 0;
        }
    }
}

static void count_again(MemberObject *member)
{
    Py_SET_REFCNT(member, Py_REFCNT(member) + member->uncounted);
    member->uncounted = 0;
    member->world->watched--;
}

void stop_watching(WorldObject *world)
{
    EACH(member, world)
        if (member->uncounted)
            count_again(member);
}

void member_finalize(MemberObject *member)
{
    if (!member->uncounted)
        return;
    WorldObject *world = member->world;
    count_again(member);
    if (world->watched || Py_REFCNT(world) > world_members(world)->count)
        return;
    const bool in_use = count_inner_references(world, member);
    forget_counts(world);
    if (!in_use)
        release_members(world);
}

/* Gives a member that may outlive its world a state of its own. Returns false if memory ran out. */
static bool keep_state(MemberObject *member)
{
    if (!member->in_last_table ||
        (Py_REFCNT(member) == 1 && Py_TYPE(member)->tp_finalize == MemberBase_Type.tp_finalize))
        return true;
    pc_member *own = PyMem_Malloc(sizeof *own);
    if (own) {
        *own = *member->own;
        member->own = own;
        member->in_last_table = false;
    }
    return own != NULL;
}

void release_members(WorldObject *world)
{
    /* The world gets an empty table, since freeing a member may run any Python code. */
    pc_members members = world->snapshot->core;
    world->snapshot->core = (pc_members){0};
    PC_EACH_MEMBER(slot, &members) {
        MemberObject *member = members.slots[slot].owner;
        member->world = NULL;
        member->own = &members.slots[slot];
        member->in_last_table = true;
    }
    const Py_ssize_t references = world->kept_by_members ? members.count : 0;
    bool table_in_use = false;
    PC_EACH_MEMBER(slot, &members) {
        MemberObject *member = members.slots[slot].owner;
        clear_members(&member->contacts.inside);
        clear_members(&member->contacts.crossed);
        table_in_use |= !keep_state(member);
        Py_DECREF(member);
    }
    if (!table_in_use)
        pc_members_free(&members);
    for (Py_ssize_t i = 0; i < references; i++)
        Py_DECREF(world);
}
