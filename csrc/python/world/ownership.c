/* Frees a world as soon as the game has dropped it and its members.
 *
 * A world keeps its members alive, and a member that the game holds must keep its world alive. If
 * both were references, a dropped snapshot and its level would wait for the garbage collector,
 * which knows nothing of their size. Python says that an object was dropped only when its count
 * reaches 0, so some references must go uncounted. A world goes through up to three stages:
 *
 * 1. The game holds the world. It owns its members, whose `world` is a borrowed pointer.
 * 2. The game drops it, and its finaliser runs. If the game holds no member, the world is freed.
 *    Otherwise each member takes a reference to it, and those that the game holds are watched: the
 *    references that the world and its members have to them are not counted, so their own
 *    finalisers run when the game drops them. The last one frees the world. This is what happens
 *    to a dropped object that has a world and then a player among its attributes.
 * 3. If the game uses the world again, through a member, the watch ends. The world and its members
 *    are then an ordinary cycle, which the collector frees.
 *
 * A world starts at stage 3 if its class has a __del__, which replaces the finaliser, and on a
 * free-threaded Python, where another thread could follow a borrowed pointer to a dying world.
 *
 * When frees are nested deeply, Python puts off the inner ones, and other finalisers may run
 * meanwhile. A reference to an object that is waiting like that would corrupt Python's list of
 * them. So nothing follows a pointer that is not counted without calling secure_world.
 */
#include "python/world/member_type.h"

#define EACH(member, world)                                        \
    for (MemberObject *member = member_after(world, NULL); member; \
         member = member_after(world, member))

static MemberObject *member_after(const WorldObject *world, const MemberObject *member)
{
    const pc_members *members = world_members(world);
    const int32_t slot = member ? members->slots[member->slot].in_order.next : members->first;
    return slot ? members->slots[slot].owner : NULL;
}

typedef struct {
    const WorldObject *world;
    int depth;
} reference_search;

/* Counts a reference to one of the world's members. It also looks into an object that has no other
 * owner, such as a list of enemies in an attribute of the world. */
static int find_references(PyObject *object, void *context)
{
    enum { MAX_DEPTH = 8 };
    const reference_search *search = context;
    if (is_member(object) && ((MemberObject *)object)->world == search->world)
        ((MemberObject *)object)->found++;
    else if (Py_REFCNT(object) == 1 && object != (PyObject *)search->world &&
             search->depth < MAX_DEPTH && PyObject_IS_GC(object))
        Py_TYPE(object)->tp_traverse(object, find_references,
                                     &(reference_search){search->world, search->depth + 1});
    return 0;
}

/* Sets `marked` in each member that the game holds, and returns whether there is one. `dying` has a
 * reference for its finaliser. No member may be watched. */
static bool mark_held_members(WorldObject *world, const MemberObject *dying)
{
    bool any = false;
    EACH(member, world)
        any |= Py_REFCNT(member) > 1;
    if (!any)
        return false;
    reference_search search = {world, 0};
    Py_TYPE(world)->tp_traverse((PyObject *)world, find_references, &search);
    EACH(member, world)
        Py_TYPE(member)->tp_traverse((PyObject *)member, find_references, &search);
    any = false;
    EACH(member, world) {
        any |= member->marked = Py_REFCNT(member) > member->found + (member == dying);
        member->found = 0;
    }
    return any;
}

static void count_if_marked(const WorldObject *world, MemberObject *target)
{
    if (target && target->world == world && target->marked)
        target->uncounted++;
}

/* Watches the marked members. Only references that cannot change without change_world go uncounted.
 */
static void start_watching(WorldObject *world)
{
    EACH(member, world)
        member->marked = member->marked && !PyObject_GC_IsFinalized((PyObject *)member) &&
                         Py_TYPE(member)->tp_finalize == MemberBase_Type.tp_finalize;
    EACH(member, world) {
        count_if_marked(world, member);
        count_if_marked(world, member->follows);
        for (size_t i = 0; i < member->contacts.inside.count; i++)
            count_if_marked(world, member->contacts.inside.items[i]);
        for (size_t i = 0; i < member->contacts.crossed.count; i++)
            count_if_marked(world, member->contacts.crossed.items[i]);
    }
    EACH(member, world) {
        Py_SET_REFCNT(member, Py_REFCNT(member) - member->uncounted);
        world->watched += member->marked;
        member->marked = false;
    }
}

void world_finalize(WorldObject *world)
{
    if (world->kept_by_members)
        return;
    /* Otherwise the collector has called this, and it decides what is still in use. */
    const bool dropped = Py_REFCNT(world) == 1;
    if (dropped && !mark_held_members(world, NULL)) {
        release_members(world);
        return;
    }
    world->kept_by_members = true;
    EACH(member, world) {
        Py_INCREF(world);
    }
    start_watching(world);
}

static void count_again(MemberObject *member)
{
    Py_SET_REFCNT(member, Py_REFCNT(member) + member->uncounted);
    member->uncounted = 0;
    member->world->watched--;
}

bool stop_watching(WorldObject *world)
{
    bool alive = Py_REFCNT(world) > 0;
    EACH(member, world)
        alive = alive && Py_REFCNT(member) > 0;
    if (!alive) {
        PyErr_SetString(PyExc_ReferenceError, "a finaliser used a world while Python was freeing "
                                              "that world or one of its members");
        return false;
    }
    EACH(member, world)
        if (member->uncounted)
            count_again(member);
    return true;
}

void member_finalize(MemberObject *member)
{
    if (!member->uncounted)
        return;
    WorldObject *world = member->world;
    count_again(member);
    if (world->watched || Py_REFCNT(world) > world_members(world)->count)
        return;
    if (!mark_held_members(world, member)) {
        release_members(world);
        return;
    }
    EACH(held, world)
        held->marked = false;
}

/* Gives a member that may outlive its world a state of its own. Returns false if memory ran out. */
static bool keep_state(MemberObject *member)
{
    if (member->world || !member->slot ||
        (Py_REFCNT(member) == 1 && Py_TYPE(member)->tp_finalize == MemberBase_Type.tp_finalize))
        return true;
    pc_member *own = PyMem_Malloc(sizeof *own);
    if (own) {
        *own = *member->own;
        member->own = own;
        member->slot = 0;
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
