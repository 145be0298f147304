/* MemberBase, which has what bodies, solids and areas share, and MoverBase, which adds what solids
 * and areas share. body_type.h has the base class of bodies. */
#ifndef PIXCOL_MEMBER_TYPE_H
#define PIXCOL_MEMBER_TYPE_H

#include "python/world/world_type.h"

#include "core/motion/body.h"

typedef struct {
    PyObject_HEAD
    /* In a world, the member's state is in that world's table. Otherwise it is in `own`. */
    WorldObject *world;
    int32_t slot;
    pc_member own;
    MaskObject *mask;          /* owns the words of the state's mask; NULL until __init__ has run */
    PyObject *group, *ignores; /* a str and a frozenset; NULL for the defaults */
    PyObject *data;            /* NULL for None */
    bool marked;               /* for keep_distinct; false outside it */
} MemberObject;

/* A solid or an area. */
typedef struct {
    MemberObject member;
    MaskObject *next_mask; /* while a solid's state is `reshaping`, and otherwise NULL */
    double velocity[2];    /* as it was given */
    PyObject *name;
} MoverObject;

extern PyTypeObject MemberBase_Type, MoverBase_Type;

static inline bool is_member(PyObject *object)
{
    return PyObject_TypeCheck(object, &MemberBase_Type);
}

/* Raises TypeError if the member's __init__ has not run. */
bool check_member(const MemberObject *member);

/* The pointer is valid until Python code runs, or the member's world changes. */
static inline const pc_member *member_state(const MemberObject *member)
{
    return member->world ? &world_members(member->world)->slots[member->slot] : &member->own;
}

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

/* For the subclasses' slots and _clone methods. The clone is in no world. */
MemberObject *clone_member(MemberObject *self);
int member_traverse(MemberObject *self, visitproc visit, void *arg);
int member_clear(MemberObject *self);
void member_dealloc(MemberObject *self);

/* From mover_type.c. Makes a solid's `next_mask` its mask, once its state has that shape. Returns
 * the old mask, for the caller to release. */
MaskObject *adopt_next_mask(MoverObject *solid);

#endif
