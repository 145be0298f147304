/* A solid's or an area's `track`: a Track, which the core follows, or a function of the frame. */
#include "python/world/member_list.h"

#include "core/motion/track.h"
#include "python/common/arguments.h"

/* Reads the bytes that pixcol/_model/track.py has built. */
static const pc_track *track_in(PyObject *stops)
{
    if (!check_type(stops, "stops", &PyBytes_Type))
        return NULL;
    const pc_track *track = (const void *)PyBytes_AS_STRING(stops);
    const size_t size = (size_t)PyBytes_GET_SIZE(stops);
    if (size > sizeof *track + sizeof(pc_stop) &&
        (double)(size - sizeof *track) == track->count * (double)sizeof(pc_stop))
        return track;
    PyErr_BadArgument();
    return NULL;
}

PyObject *mover_track_position(PyObject *Py_UNUSED(none), FAST_ARGS)
{
    static const signature wanted = {"_track_position", 2, 2, {"stops", "frame"}};
    PyObject *found[2] = {0};
    const pc_track *track;
    int64_t time;
    return unpack(&wanted, args, nargs, kwnames, found) && (track = track_in(found[0])) &&
                   parse_int64(found[1], "frame", &time)
               ? new_point(pc_track_position(track, time))
               : NULL;
}

bool ask_track(PyObject *function, long long frame, pc_point *position)
{
    Py_INCREF(function);
    PyObject *answer = PyObject_CallFunction(function, "L", frame);
    const bool done = answer && parse_point(answer, "a track's answer", POSITION, position);
    Py_XDECREF(answer);
    Py_DECREF(function);
    return done;
}

PyObject *mover_set_track(MoverObject *self, FAST_ARGS)
{
    static const signature wanted = {"_set_track", 2, 3, {"track", "stops", "time"}};
    PyObject *found[3] = {0};
    MemberObject *member = &self->member;
    const pc_track *track = NULL;
    int64_t time = 0;
    if (!unpack(&wanted, args, nargs, kwnames, found) ||
        (found[1] != Py_None && !(track = track_in(found[1]))) ||
        (found[2] && !parse_int64(found[2], "time", &time)))
        return NULL;
    PyObject *given = found[0] == Py_None ? NULL : found[0];
    if (!given && !self->track)
        Py_RETURN_NONE;

    const bool starts = given && !found[2];
    pc_point start = track ? pc_track_position(track, 0) : member_state(member)->position;
    if ((starts && !track && member->world && !ask_track(given, member->world->frame, &start)) ||
        !check_not_following(self, "a track") ||
        (starts && !place_member(member, (pc_body){.position = start}, 0)))
        return NULL;
    pc_member *state = change_state(member);
    if (!state)
        return NULL;
    state->track = track;
    state->track_time = time;
    if (!found[2]) {
        state->velocity = (pc_velocity){0, 0};
        state->moving = false;
    }
    self->velocity[0] = self->velocity[1] = 0;
    if (member->world && given && !track)
        member->world->has_track_functions = true;
    Py_XSETREF(self->stops, track ? Py_NewRef(found[1]) : NULL);
    Py_XSETREF(self->track, Py_XNewRef(given));
    Py_RETURN_NONE;
}

static bool head_for(MoverObject *mover, pc_point goal)
{
    pc_member *state = change_state(&mover->member);
    if (!state)
        return false;
    const pc_point way = pc_subtract(goal, state->position);
    if (pc_max(abs(way.x), abs(way.y)) > PC_MAX_DELTA) {
        PyErr_Format(PyExc_ValueError,
                     "the track of %R leads to (%d, %d), which is more than %d pixels in one step",
                     mover, (int)goal.x, (int)goal.y, PC_MAX_DELTA);
        return false;
    }
    state->velocity = (pc_velocity){(int64_t)way.x * PC_ONE, (int64_t)way.y * PC_ONE};
    state->moving = way.x || way.y;
    return true;
}

bool follow_track_functions(WorldObject *world)
{
    const pc_members *members = world_members(world);
    member_list movers = {0};
    bool done = true;
    PC_EACH_MEMBER(slot, members) {
        const pc_member *state = &members->slots[slot];
        if (done && state->kind != PC_BODY && has_track_function(state->owner))
            done = add_member(&movers, state->owner);
    }
    for (size_t i = 0; done && i < movers.count; i++) {
        MoverObject *mover = movers.items[i];
        pc_point goal;
        /* Any of the functions may change a member's track. */
        if (has_track_function(mover) &&
            (done = ask_track(mover->track, world->frame + 1, &goal)) && has_track_function(mover))
            done = head_for(mover, goal);
    }
    clear_members(&movers);
    return done;
}
