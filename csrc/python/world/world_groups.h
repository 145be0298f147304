/* An argument that picks out some of a world's members, by their groups or one by one. */
#ifndef PIXCOL_WORLD_GROUPS_H
#define PIXCOL_WORLD_GROUPS_H

#include "python/world/world_type.h"

/* All zeros picks out nothing. */
typedef struct {
    PyObject *items; /* a tuple of the names and members, which keeps those members alive */
    pc_choice core;
} member_choice;

/* Reads the argument `name`: a group's name, a member, or a collection of those. `world` and
 * `object` may be NULL. A choice that is `lasting` also covers the groups that no member is in yet.
 * Call clear_choice afterwards, even if this fails. */
bool parse_choice(member_choice *choice, WorldObject *world, PyObject *object, const char *name,
                  bool lasting);
/* Raises if the choice has a member of another world. */
bool check_choice(const member_choice *choice, const WorldObject *world, const char *name);
/* Makes a second choice like the first. Call clear_choice afterwards, even if this fails. */
bool copy_choice(member_choice *copy, const member_choice *choice);
/* This may run Python code. */
void clear_choice(member_choice *choice);

#endif
