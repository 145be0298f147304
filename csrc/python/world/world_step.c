/* World.step. */
#include "python/world/world_update.h"

/* Drops from `list` the members that have left `world`, or with `all`, every member. Releasing one
 * that has left may run Python code, so those are moved to `dropped`. */
static void drop_contacts(member_list *list, const WorldObject *world, bool all,
                          member_list *dropped)
{
    size_t kept = 0;
    for (size_t i = 0; i < list->count; i++) {
        MemberObject *member = list->items[i];
        if (member->world == world ? !all : !PC_APPEND(*dropped, member))
            list->items[kept++] = member;
        else if (member->world == world)
            Py_DECREF(member);
    }
    list->count = kept;
}

/* A record that was not read during the last frame may never be. So an area forgets the bodies that
 * it has met, and a body forgets the areas that crossed it and have since left the world. */
static void forget_unread_contacts(WorldObject *world, member_list *dropped)
{
    const pc_members *members = world_members(world);
    const bool tidy_bodies = world->steps_to_tidy > 0;
    world->steps_to_tidy -= tidy_bodies;
    if (!tidy_bodies && !world->has_had_areas)
        return;
    PC_EACH_MEMBER(slot, members) {
        const pc_member_kind kind = members->slots[slot].kind;
        MemberObject *member = members->slots[slot].owner;
        if (!(kind == PC_AREA || (kind == PC_BODY && tidy_bodies)) ||
            member->settled_in == world->frame)
            continue;
        drop_contacts(&member->contacts.crossed, world, kind == PC_AREA, dropped);
        if (kind == PC_AREA)
            drop_contacts(&member->contacts.inside, world, true, dropped);
    }
}

static PyObject *list_crushes(const world_update *update)
{
    PyObject *crushes = PyList_New(0);
    for (size_t i = 0; crushes && i < update->events.count; i++) {
        const world_event event = update->events.items[i];
        if (event.event != PC_CRUSHED)
            continue;
        PyObject *crush =
            PyObject_CallFunctionObjArgs(registered.crush_class, event.body, event.member, NULL);
        if (!crush || PyList_Append(crushes, crush) < 0)
            Py_CLEAR(crushes);
        Py_XDECREF(crush);
    }
    return crushes;
}

PyObject *world_step(WorldObject *self, PyObject *Py_UNUSED(none))
{
    if (!check_world(self) || (self->has_track_functions && !follow_track_functions(self)))
        return NULL;
    world_update *update = change_world(self) ? begin_update(self, NULL) : NULL;
    if (!update)
        return NULL;
    PyObject *crushes = NULL;
    if (pc_world_step(&update->core)) {
        member_list dropped = {0};
        forget_unread_contacts(self, &dropped);
        self->frame++;
        if (keep_events(update))
            crushes = list_crushes(update);
        clear_members(&dropped);
    } else {
        undo_update(update);
    }
    end_update(update);
    return crushes;
}
