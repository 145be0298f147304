/* An area's `follows` and `bodies_met`. */
#include "python/common/arguments.h"
#include "python/world/world_update.h"

pc_point position_of(const MemberObject *member)
{
    return member->follows ? pc_add(member_state(member->follows)->position,
                                    ((const MoverObject *)member)->offset)
                           : member_state(member)->position;
}

bool offset_from(const MemberObject *body, pc_point position, pc_point *offset)
{
    *offset = pc_subtract(position, member_state(body)->position);
    if (pc_max(abs(offset->x), abs(offset->y)) <= PC_MAX_SIDE)
        return true;
    PyErr_Format(PyExc_ValueError, "an area must be within 2^%d pixels of the body that it follows",
                 EXPONENT_OF(PC_MAX_SIDE));
    return false;
}

static bool check_can_follow(const MoverObject *area, PyObject *body)
{
    const pc_member *state = member_state(&area->member);
    if (!is_body(body))
        PyErr_Format(PyExc_TypeError, "follows must be a Body or None, not %.80s",
                     Py_TYPE(body)->tp_name);
    else if (state->kind != PC_AREA || state->moving || state->carries || area->track)
        PyErr_SetString(
            PyExc_ValueError,
            "an area that has a velocity or a track, or that carries, cannot follow a body");
    else if (area->member.world && area->member.world != ((MemberObject *)body)->world)
        PyErr_Format(PyExc_ValueError, "%R is not in this area's world; add it first", body);
    else
        return true;
    return false;
}

int set_follows(MoverObject *self, PyObject *value, void *Py_UNUSED(closure))
{
    MemberObject *area = &self->member, *body = value == Py_None ? NULL : (MemberObject *)value;
    if (!body && !area->follows)
        return check_not_deleted(value) ? 0 : -1;
    if (!await_member(area))
        return -1;
    const pc_point position = position_of(area);
    pc_point offset = {0, 0};
    if (!check_not_deleted(value) ||
        (body && !(check_can_follow(self, value) && offset_from(body, position, &offset))) ||
        !place_member(area, (pc_body){.position = position}, 0))
        return -1;
    if (area->world)
        pc_members_follow(&area->world->snapshot->core, area->slot, body ? body->slot : 0);
    self->offset = offset;
    Py_XSETREF(area->follows, (MemberObject *)Py_XNewRef(body));
    return 0;
}

PyObject *area_bodies_met(MoverObject *self, PyObject *Py_UNUSED(none))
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
