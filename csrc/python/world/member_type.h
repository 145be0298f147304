/* MemberBase, which has what bodies, solids and areas share, and MoverBase, which adds what solids
 * and areas share. body_type.h has the base class of bodies. */
#ifndef PIXCOL_MEMBER_TYPE_H
#define PIXCOL_MEMBER_TYPE_H

#include "python/world/world_type.h"

#include "core/motion/contacts.h"
#include "core/motion/vector.h"

typedef struct MemberObject {
    PyObject_HEAD
    /* In a world, the member's state is in that world's table. Otherwise it is in `own`. */
    WorldObject *world;           /* ownership.c says when this is a reference */
    struct MemberObject *follows; /* the body that an area follows, or NULL */
    PyObject *log; /* of a body: NULL, or a list that gets each move's result, and (from, to)
                      when `position` is set */
    pc_member *own;
    int32_t slot; /* 0 outside a world, unless `own` is that slot of a world that is being freed */
    bool marked;  /* for core/motion/contacts.h */
    Py_ssize_t found;          /* for ownership.c; 0 outside it */
    Py_ssize_t uncounted;      /* see the same */
    MaskObject *mask;          /* owns the words of the state's mask; NULL until __init__ has run */
    PyObject *group, *ignores; /* a str and a frozenset; NULL for the defaults */
    PyObject *data;            /* NULL for None */
    pc_contacts contacts;      /* a body's areas, or an area's bodies */
    long long settled_in;      /* the world's frame when `contacts` was last settled */
} MemberObject;

/* A solid or an area. */
typedef struct MoverObject {
    MemberObject member;
    MaskObject *next_mask; /* while a solid's state is `reshaping`, and otherwise NULL */
    pc_vector velocity;    /* as it was given */
    PyObject *name;
    PyObject *track; /* a Track, a function, or NULL */
    PyObject *stops; /* for a Track, the bytes of its pc_track */
    pc_point offset; /* from the body that it follows */
} MoverObject;

static inline bool is_member(PyObject *object)
{
    return PyObject_TypeCheck(object, &MemberBase_Type);
}

/* Returns a member of this class that is in no world, and has no mask. */
MemberObject *new_member(PyTypeObject *type);
/* Raises TypeError if the member's __init__ has not run. */
bool check_member(const MemberObject *member);

/* The pointer is valid until Python code runs, or the member's world changes. */
static inline const pc_member *member_state(const MemberObject *member)
{
    return member->world ? &world_members(member->world)->slots[member->slot] : member->own;
}

/* Where a member is. For an area that follows a body, this holds even outside a world. */
static inline pc_point position_of(const MemberObject *member)
{
    return member->follows ? pc_add(member_state(member->follows)->position,
                                    ((const MoverObject *)member)->offset)
                           : member_state(member)->position;
}

/* Does await_world for the member's world. Call it before copying a state that will be stored. */
bool await_member(MemberObject *member);
/* Returns member_state, to change any part of it that the broad phase does not depend on. */
pc_member *change_state(MemberObject *member);
/* Stores a changed copy of member_state. No Python code may have run since that was read. */
bool store_state(MemberObject *member, const pc_member *state);
/* Sets a member's position and remainder. Returns what change_state does. */
pc_member *place_member(MemberObject *member, pc_body place);
/* Stores `state`, and moves the member to the end of `world`, or with NULL, out of its world. If it
 * is already in `world`, it keeps its place. On a failure, nothing changes. */
bool set_world(MemberObject *member, WorldObject *world, pc_member state);

/* Sets the bool at this offset in the member's state. */
bool set_state_flag(MemberObject *member, size_t offset, bool flag);

/* Raises ValueError unless a remainder, in fixed point, is under one pixel. */
bool check_remainder(pc_point remainder);

/* For the subclasses' slots. */
int member_traverse(MemberObject *self, visitproc visit, void *arg);
int member_clear(MemberObject *self);

/* From ownership.c: tp_finalize. */
void member_finalize(MemberObject *member);

/* Py_VISIT for a reference to a member from `world`, or from a member whose world that is. */
#define VISIT_MEMBER(world_of_holder, target)                                        \
    do {                                                                             \
        MemberObject *visited = (target);                                            \
        if (visited && !(visited->uncounted && visited->world == (world_of_holder))) \
            Py_VISIT(visited);                                                       \
    } while (0)

/* From contacts.c. */

/* A list of MemberObjects that holds a reference to each. Unlike a Python list, it can be made and
 * added to in the middle of a call to the core, because that never runs the garbage collector. */
typedef pc_owners member_list;

bool add_member(member_list *list, MemberObject *member);
/* Empties the list. This may run Python code. */
void clear_members(member_list *list);
/* Returns a tuple of the list's members, or NULL if `done` is false. It clears the list. */
PyObject *finish_tuple(member_list *list, bool done);

/* From mover_type.c. */

/* Makes a solid's `next_mask` its mask, once its state has that shape. */
void adopt_next_mask(MoverObject *solid);
/* Finds the offset that an area at `position` has from `body`. Raises if that is too far. */
bool offset_from(const MemberObject *body, pc_point position, pc_point *offset);
/* Puts a member whose track is a function where that says for the world's frame. */
bool start_track_function(MoverObject *mover, const WorldObject *world);
/* Gives each such member the velocity for the world's next step. */
bool follow_track_functions(WorldObject *world);

static inline bool has_track_function(const MoverObject *mover)
{
    return mover->track && !mover->stops;
}

#endif
