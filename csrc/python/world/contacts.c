/* Lists of members, and each member's record of those that it has met. See core/motion/contacts.h.
 */
#include "python/common/arguments.h"
#include "python/world/motion.h"

bool add_member(member_list *list, MemberObject *member)
{
    if (!PC_APPEND(*list, member))
        return no_memory();
    Py_INCREF(member);
    return true;
}

static void retain(void *member)
{
    Py_INCREF((PyObject *)member);
}

static void release(void *member)
{
    Py_DECREF((PyObject *)member);
}

/* The core tells members apart by identity, whatever their __eq__ does. */
static const pc_owner_type member_owners = {retain, release, offsetof(MemberObject, marked)};

void clear_members(member_list *list)
{
    if (!list->items)
        return;
    const member_list old = *list;
    *list = (member_list){0};
    for (size_t i = 0; i < old.count; i++)
        release(old.items[i]);
    free(old.items);
}

PyObject *finish_tuple(member_list *list, bool done)
{
    PyObject *tuple = done ? PyTuple_New((Py_ssize_t)list->count) : NULL;
    for (size_t i = 0; tuple && i < list->count; i++)
        PyTuple_SET_ITEM(tuple, (Py_ssize_t)i, Py_NewRef((PyObject *)list->items[i]));
    clear_members(list);
    return tuple;
}

static PyObject *get_contacts(MemberObject *self, const member_list *list)
{
    /* Making the tuple may run a finaliser that changes the list, so copy it first. */
    member_list copy = {0};
    bool done = secure_world(self->world);
    for (size_t i = 0; done && i < list->count; i++)
        done = add_member(&copy, list->items[i]);
    return finish_tuple(&copy, done);
}

static bool set_contacts(MemberObject *self, member_list *list, PyObject *value)
{
    member_list given = {0};
    bool done = change_state(self) != NULL;
    for (Py_ssize_t i = 0; done && i < PyTuple_GET_SIZE(value); i++)
        done = check_type(PyTuple_GET_ITEM(value, i), "a contact", &MemberBase_Type) &&
               add_member(&given, (MemberObject *)PyTuple_GET_ITEM(value, i));
    if (done) {
        const member_list old = *list;
        *list = given;
        given = old;
        if (self->world)
            self->world->steps_to_tidy = 2;
    }
    clear_members(&given);
    return done;
}

PyObject *member_get_inside(MemberObject *self)
{
    return get_contacts(self, &self->contacts.inside);
}

bool member_set_inside(MemberObject *self, PyObject *inside)
{
    return set_contacts(self, &self->contacts.inside, inside);
}

PyObject *member_get_crossed(MemberObject *self)
{
    return get_contacts(self, &self->contacts.crossed);
}

bool member_set_crossed(MemberObject *self, PyObject *crossed)
{
    return set_contacts(self, &self->contacts.crossed, crossed);
}

bool note_crossings(const world_update *update)
{
    bool done = true;
    for (size_t i = 0; done && i < update->events.count; i++) {
        const world_event event = update->events.items[i];
        if (event.body && (event.event == PC_WAS_INSIDE || event.event == PC_CROSSED))
            done = pc_note_crossed(&member_owners, &event.body->contacts, event.member) &&
                   (!event.member->world ||
                    pc_note_crossed(&member_owners, &event.member->contacts, event.body));
    }
    return done || no_memory();
}

/* Sets `tuple` to a tuple of a list's members, unless there are none. It clears the list. */
static bool finish_unless_empty(member_list *list, bool done, PyObject **tuple)
{
    if (list->count)
        return (*tuple = finish_tuple(list, done)) != NULL;
    clear_members(list);
    return done;
}

bool list_contacts(BodyObject *body, const world_update *update, contacts *met)
{
    pc_contacts unnamed = {0}, *record = body ? &body->member.contacts : &unnamed;
    const size_t count = update ? update->events.count : 0;
    if (!count && !record->inside.items && !record->crossed.items)
        return true;
    member_list hits = {0}, now = {0}, entered, exited;
    bool done = !update || !body || note_crossings(update);
    for (size_t i = 0; done && i < count; i++) {
        MemberObject *member = update->events.items[i].member;
        const pc_event event = update->events.items[i].event;
        if (event == PC_GROUND)
            met->ground = Py_NewRef(member);
        else if (event == PC_HIT || event == PC_IS_INSIDE)
            done = add_member(event == PC_HIT ? &hits : &now, member);
        else if (!body)
            done = add_member(event == PC_WAS_INSIDE ? &record->inside : &record->crossed, member);
    }
    pc_keep_distinct(&member_owners, &hits, NULL);
    done = (pc_settle_body(&member_owners, record, now, &entered, &exited) || no_memory()) && done;
    clear_members(&unnamed.inside);
    done = finish_unless_empty(&hits, done, &met->hits);
    done = finish_unless_empty(&entered, done, &met->entered);
    return finish_unless_empty(&exited, done, &met->exited);
}

PyObject *mover_bodies_met(MoverObject *self)
{
    MemberObject *area = &self->member;
    if (!await_member(area))
        return NULL;
    WorldObject *world = area->world;
    if (!world)
        return PyTuple_New(0);
    world_update *update = change_world(world) ? begin_update(world, NULL) : NULL;
    if (!update)
        return NULL;
    member_list now = {0}, met = {0}, exited = {0}, present = {0};
    pc_report_bodies(&update->core, PC_IS_INSIDE, area->slot);
    bool done = !update->core.failure || no_memory();
    for (size_t i = 0; done && i < update->events.count; i++)
        done = add_member(&now, update->events.items[i].body);
    area->settled_in = world->frame;
    done = (pc_settle_area(&member_owners, &area->contacts, now, &met, &exited) || no_memory()) &&
           done;
    for (size_t i = 0; done && i < met.count; i++)
        if (((MemberObject *)met.items[i])->world == world)
            done = add_member(&present, met.items[i]);
    clear_members(&met);
    clear_members(&exited);
    end_update(update);
    return finish_tuple(&present, done);
}

/* Drops from `list` the members that have left `world`, or with `all`, every member. Releasing one
 * that has left may run Python code, so those are moved to `dropped`. */
static inline void drop_contacts(member_list *list, const WorldObject *world, bool all,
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
bool update_contacts(const world_update *update)
{
    WorldObject *world = update->world;
    const pc_members *members = world_members(world);
    const bool tidy_bodies = world->steps_to_tidy > 0;
    world->steps_to_tidy -= tidy_bodies;
    member_list dropped = {0};
    PC_EACH_MEMBER(slot, members) {
        const pc_member_kind kind = members->slots[slot].kind;
        MemberObject *member = members->slots[slot].owner;
        if (!(kind == PC_AREA || (kind == PC_BODY && tidy_bodies)) ||
            member->settled_in == world->frame - 1)
            continue;
        drop_contacts(&member->contacts.crossed, world, kind == PC_AREA, &dropped);
        if (kind == PC_AREA)
            drop_contacts(&member->contacts.inside, world, true, &dropped);
    }
    const bool done = note_crossings(update);
    clear_members(&dropped);
    return done;
}
