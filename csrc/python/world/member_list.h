/* A list of MemberObjects that holds a reference to each. Unlike a Python list, it can be made and
 * added to in the middle of a call to the core, because that never runs the garbage collector. */
#ifndef PIXCOL_MEMBER_LIST_H
#define PIXCOL_MEMBER_LIST_H

#include "python/world/member_type.h"

typedef pc_owners member_list;

/* For core/motion/contacts.h, which tells members apart by identity, whatever their __eq__ does. */
extern const pc_owner_type member_owners;

bool add_member(member_list *list, MemberObject *member);
/* Empties the list. This may run Python code. */
void clear_members(member_list *list);
/* Returns a tuple of the list's members, or NULL if `done` is false. It clears the list. */
PyObject *finish_tuple(member_list *list, bool done);
/* Returns a tuple of the list's members, and leaves the list as it is. */
PyObject *members_as_tuple(const member_list *list);

#endif
