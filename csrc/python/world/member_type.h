/* MemberBase, which has what bodies, solids and areas share, and MoverBase, which adds what solids
 * and areas share. body_type.h has the base class of bodies. */
#ifndef PIXCOL_MEMBER_TYPE_H
#define PIXCOL_MEMBER_TYPE_H

#include "python/world/world_type.h"

#include "core/motion/body.h"
#include "core/motion/contacts.h"

typedef struct MemberObject {
    PyObject_HEAD
    /* In a world, the member's state is in that world's table. Otherwise it is in `own`. */
    WorldObject *world; /* ownership.h says when this is a reference */
    pc_member *own;
    int32_t slot;
    bool in_last_table;        /* `own` points into the table of a world that is being freed */
    bool marked;               /* for core/motion/contacts.h */
    Py_ssize_t found;          /* for ownership.c; 0 outside it */
    Py_ssize_t uncounted;      /* see ownership.h */
    MaskObject *mask;          /* owns the words of the state's mask; NULL until __init__ has run */
    PyObject *group, *ignores; /* a str and a frozenset; NULL for the defaults */
    PyObject *data;            /* NULL for None */
    struct MemberObject *follows; /* the body that an area follows, or NULL */
    pc_contacts contacts;         /* a body's areas, or an area's bodies */
    long long settled_in;         /* the world's frame when `contacts` was last settled */
} MemberObject;

/* A solid or an area. */
typedef struct {
    MemberObject member;
    MaskObject *next_mask; /* while a solid's state is `reshaping`, and otherwise NULL */
    double velocity[2];    /* as it was given */
    PyObject *name;
    PyObject *track; /* a Track, a function, or NULL */
    PyObject *stops; /* for a Track, the bytes of its pc_track */
    pc_point offset; /* from the body that it follows */
} MoverObject;

extern PyTypeObject MemberBase_Type, MoverBase_Type;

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

/* Does await_world for the member's world. Call it before copying a state that will be stored. */
bool await_member(MemberObject *member);
/* Returns member_state, to change any part of it that the broad phase does not depend on. */
pc_member *change_state(MemberObject *member);
/* Stores a changed copy of member_state. No Python code may have run since that was read. */
bool store_state(MemberObject *member, const pc_member *state);
/* Sets a member's position and remainder, and removes the sensors `reported` from its `touched`. */
bool place_member(MemberObject *member, pc_body place, uint32_t reported);
/* Stores `state`, and moves the member to the end of `world`, or with NULL, out of its world. If it
 * is already in `world`, it keeps its place. On a failure, nothing changes. */
bool set_world(MemberObject *member, WorldObject *world, pc_member state);

/* Raises AttributeError for NULL, which Python passes to a setter for `del member.attribute`. */
bool check_not_deleted(PyObject *value);
/* Reads a sub-pixel remainder, in fixed point. */
bool parse_remainder(PyObject *object, pc_point *remainder);

/* A getter and a setter for a bool in pc_member. The closure is its offset. */
PyObject *get_state_flag(MemberObject *self, void *offset);
int set_state_flag(MemberObject *self, PyObject *value, void *offset);
#define STATE_FLAG(name, flag, set, doc) \
    {name, (getter)get_state_flag, (setter)set, doc, (void *)offsetof(pc_member, flag)}
/* A getter for the members in `contacts`. The closure is the offset of one of its lists. */
PyObject *get_contacts(MemberObject *self, void *offset);

/* For the subclasses' slots. */
int member_traverse(MemberObject *self, visitproc visit, void *arg);
int member_clear(MemberObject *self);
void member_dealloc(MemberObject *self);

/* From world_copy.c. _clone(): a copy that is in no world. */
PyObject *member_clone(MemberObject *self, PyObject *unused);

/* From mover_type.c. */

/* Makes a solid's `next_mask` its mask, once its state has that shape. Returns the old mask, for
 * the caller to release. */
MaskObject *adopt_next_mask(MoverObject *solid);
/* Raises ValueError if an area follows a body, so that it cannot be given `what` too. */
bool check_not_following(const MoverObject *mover, const char *what);

/* From tracks.c. */

static inline bool has_track_function(const MoverObject *mover)
{
    return mover->track && !mover->stops;
}

/* Calls a track that is a function. */
bool ask_track(PyObject *function, long long frame, pc_point *position);
/* Gives each member whose track is a function the velocity for the world's next step. */
bool follow_track_functions(WorldObject *world);
/* The private methods of the same names, which the stub describes. */
PyObject *mover_set_track(MoverObject *self, FAST_ARGS);
PyObject *mover_track_position(PyObject *unused, FAST_ARGS);

/* From hitboxes.c. */

/* Where a member is. For an area that follows a body, this holds even outside a world. */
pc_point position_of(const MemberObject *member);
/* Finds the offset that an area at `position` has from `body`. Raises if that is too far. */
bool offset_from(const MemberObject *body, pc_point position, pc_point *offset);
int set_follows(MoverObject *self, PyObject *value, void *unused);
PyObject *area_bodies_met(MoverObject *self, PyObject *unused);

#endif
