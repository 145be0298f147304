/* Who keeps whom alive, among a world and its members.
 *
 * A world keeps its members alive, and a member that the game holds must keep its world alive. If
 * both were references, a dropped world and its level would wait for the garbage collector. So a
 * world goes through up to three stages:
 *
 * 1. The game holds the world. It owns its members, whose `world` is a borrowed pointer.
 * 2. The game drops it, and its finaliser runs. If the game holds no member, the world is freed.
 *    Otherwise each member takes a reference to it, and those that the game holds are watched: the
 *    references that the world and its members have to them are not counted, so their own
 *    finalisers run when the game drops them. The last one frees the world.
 * 3. If the game goes on changing the world through a member, the watch ends. The world and its
 *    members are then an ordinary cycle, which the collector frees.
 *
 * A world starts at stage 3 if its class has a __del__, which replaces the finaliser, and on a
 * free-threaded Python, where another thread could follow a borrowed pointer to a dying world.
 */
#ifndef PIXCOL_OWNERSHIP_H
#define PIXCOL_OWNERSHIP_H

#include "python/world/member_type.h"

/* Sets the first stage of a new world. */
void begin_ownership(WorldObject *world);
/* Goes from stage 2 to stage 3. change_world calls this. */
void stop_watching(WorldObject *world);
/* Takes every member out of a world that nothing will use again. */
void release_members(WorldObject *world);

/* The tp_finalize slots. */
void world_finalize(WorldObject *world);
void member_finalize(MemberObject *member);

/* Py_VISIT for a reference to a member from `world`, or from a member whose world that is. */
#define VISIT_MEMBER(world_of_holder, target)                                        \
    do {                                                                             \
        MemberObject *visited = (target);                                            \
        if (visited && !(visited->uncounted && visited->world == (world_of_holder))) \
            Py_VISIT(visited);                                                       \
    } while (0)

#endif
