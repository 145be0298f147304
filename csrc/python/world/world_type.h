/* WorldBase, the C base class of pixcol.World.
 *
 * A world's changing state is one table of members (see core/level/members.h). It is shared as a
 * level is (see snapshots.h), and there are only three ways to it:
 *
 *     world_members   to read it while no Python code runs and the GIL is held
 *     pin_members     to read it for longer
 *     change_world    to change it, which first replaces it with a copy if it is pinned
 */
#ifndef PIXCOL_WORLD_TYPE_H
#define PIXCOL_WORLD_TYPE_H

#include "python/level/level_type.h"

#include "core/query/crowd.h"

typedef struct {
    Py_ssize_t references;
    pc_members core; /* Each member's `owner` is its MemberObject. */
    /* The world keeps the current snapshot's members alive. One that has been replaced holds
     * references to its members and their masks here. The array ends with NULL. */
    PyObject **kept;
} members_snapshot;

typedef struct WorldObject {
    PyObject_HEAD
    LevelObject *level; /* NULL until __init__ has run */
    members_snapshot *snapshot;
    PyObject *group_bits; /* a dict from a group's name to the index of its bit */
    int64_t frame;        /* the steps that it has taken */
    /* While Python code runs in the middle of a step or a push, the world must not change. This is
     * then the thread that runs it, and otherwise NULL. */
    PyThreadState *frozen_by;
    bool has_track_functions; /* whether a member has ever had a function for its track */
    int steps_to_tidy;    /* for how many more steps a body may remember an area that has left */
    bool kept_by_members; /* whether each member has a reference to it; see ownership.c */
    Py_ssize_t watched;   /* how many members are watched; see the same */
    /* The last update, or NULL. The next one takes it over, and so rarely has to allocate. */
    struct world_update *spare_update;
} WorldObject;

static inline bool is_world(PyObject *object)
{
    return PyObject_TypeCheck(object, &WorldBase_Type);
}

/* Does secure_world, and raises TypeError if the world's __init__ has not run. */
bool check_world(WorldObject *world);

static inline const pc_members *world_members(const WorldObject *world)
{
    return &world->snapshot->core;
}

/* Keeps the table as it is, and its members alive, until unpin_members. The caller must hold a
 * reference to the world meanwhile. */
members_snapshot *pin_members(WorldObject *world);
/* NULL is allowed. This may run Python code. */
void unpin_members(members_snapshot *snapshot);

/* Waits while another thread has the world frozen. NULL is allowed. */
bool await_world(WorldObject *world);
/* The slow path of the next function. */
bool prepare_change(WorldObject *world);

/* Does secure_world and await_world, and returns the table, to be changed before any Python code
 * runs or the GIL is released. */
static inline pc_members *change_world(WorldObject *world)
{
    const bool ready = Py_REFCNT(world) && !world->watched && !world->frozen_by &&
                       world->snapshot->references == 1;
    return ready || prepare_change(world) ? &world->snapshot->core : NULL;
}

/* The object in a slot, or None for slot 0, as a borrowed reference. */
static inline PyObject *member_in_slot(const pc_members *members, int32_t slot)
{
    return slot ? members->slots[slot].owner : Py_None;
}

/* Returns a world of this class that has no level and no members. */
WorldObject *new_world(PyTypeObject *type);

/* From ownership.c. */

/* The slow path of the next function. */
bool stop_watching(WorldObject *world);

/* Call this before taking a reference to a world or to its members, or changing them. It raises if
 * Python is in the middle of freeing one of them. NULL is allowed. */
static inline bool secure_world(WorldObject *world)
{
    return !world || (Py_REFCNT(world) && !world->watched) || stop_watching(world);
}

/* Takes every member out of a world that nothing will use again. */
void release_members(WorldObject *world);
/* tp_finalize. */
void world_finalize(WorldObject *world);

/* From world_groups.c. */

/* The group of whatever has not been given one. */
#define DEFAULT_GROUP "default"
#define DEFAULT_GROUPS ((pc_groups){.own = 1})

/* Reads a group's name. Returns it as an exact str. */
PyObject *parse_group_name(PyObject *object, const char *name);
/* Reads the argument `ignores`, a name or a collection of names. Returns a frozenset. */
PyObject *parse_ignores(PyObject *object);
/* Finds the bits of a member's groups in a world, giving a bit to each name that is new. `group`
 * and `ignores` are from the functions above, or NULL for the defaults. No Python code runs. */
bool member_groups(WorldObject *world, PyObject *group, PyObject *ignores, pc_groups *groups);

#endif
