/* MoverBase, the C base class of Solid and Area. These members move by a velocity, along a track,
 * or with a body that they follow. */
#include "python/world/body_type.h"

#include "core/motion/track.h"
#include "python/common/arguments.h"
#include "python/common/free_threading.h"

void adopt_next_mask(MoverObject *solid)
{
    MaskObject *next = solid->next_mask;
    solid->next_mask = NULL;
    Py_SETREF(solid->member.mask, next);
}

PyObject *mover_get_mask(MoverObject *self)
{
    if (!check_member(&self->member))
        return NULL;
    return Py_NewRef(self->next_mask ? self->next_mask : self->member.mask);
}

/* With `wait`, a solid's mask waits for a step even outside a world. */
static bool set_mask(MoverObject *self, MaskObject *mask, bool wait)
{
    if (!await_member(&self->member))
        return false;
    pc_member state = *member_state(&self->member);
    /* A solid in a world keeps its shape until the next step, which makes room for the new one. */
    const bool later =
        state.kind == PC_SOLID && (self->member.world || (wait && self->member.mask));
    state.reshaping = later && mask != self->member.mask;
    state.next_shape = mask->core;
    if (!later)
        state.mask = pc_mask_moved(&mask->core, state.position);
    const bool done = store_state(&self->member, &state);
    if (done)
        Py_XSETREF(self->next_mask, state.reshaping ? (MaskObject *)Py_NewRef(mask) : NULL);
    if (done && !later)
        Py_XSETREF(self->member.mask, (MaskObject *)Py_NewRef(mask));
    return done;
}

bool mover_set_mask(MoverObject *self, MaskObject *mask)
{
    return set_mask(self, mask, false);
}

PyObject *mover_restore_mask(MoverObject *self, MaskObject *mask)
{
    return set_mask(self, mask, true) ? Py_NewRef(Py_None) : NULL;
}

PyObject *mover_get_velocity(MoverObject *self)
{
    const pc_vector velocity =
        self->track ? pc_from_fixed(member_state(&self->member)->velocity) : self->velocity;
    return Py_BuildValue("(dd)", velocity.x, velocity.y);
}

static bool check_not_following(const MoverObject *mover, const char *what)
{
    if (mover->member.follows)
        PyErr_Format(
            PyExc_ValueError,
            "an area that follows a body cannot have %s too; set its position to change its offset",
            what);
    return !mover->member.follows;
}

bool mover_set_velocity(MoverObject *self, pc_vector velocity)
{
    if (self->track) {
        PyErr_SetString(PyExc_ValueError,
                        "a member's track sets its velocity; set its track to None first");
        return false;
    }
    const bool moving = velocity.x != 0 || velocity.y != 0;
    pc_member *state =
        !moving || check_not_following(self, "a velocity") ? change_state(&self->member) : NULL;
    if (!state)
        return false;
    state->velocity = pc_to_fixed(velocity);
    state->moving = moving;
    self->velocity = velocity;
    return true;
}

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

PyObject *mover_track_position(PyObject *stops, PyObject *frame)
{
    const pc_track *track = track_in(stops);
    int64_t time;
    return track && parse_int64(frame, "frame", &time) ? new_point(pc_track_position(track, time))
                                                       : NULL;
}

static bool ask_track(PyObject *function, long long frame, pc_point *position)
{
    Py_INCREF(function);
    PyObject *answer = PyObject_CallFunction(function, "L", frame);
    const bool done = answer && parse_point(answer, "a track's answer", POSITION, position);
    Py_XDECREF(answer);
    Py_DECREF(function);
    return done;
}

bool start_track_function(MoverObject *mover, const WorldObject *world)
{
    pc_point start;
    return ask_track(mover->track, world->frame, &start) &&
           place_member(&mover->member, (pc_body){.position = start});
}

/* Sets a member's track, which may be None. With a `time`, it goes on from there, and stays where
 * it is. */
static bool give_track(MoverObject *self, PyObject *given, const int64_t *time)
{
    MemberObject *member = &self->member;
    if (given == Py_None && !self->track)
        return true;
    PyObject *stops = NULL;
    const pc_track *track = NULL;
    bool done = !Py_IS_TYPE(given, registered.track_class) ||
                ((stops = PyObject_GetAttrString(given, "_stops")) && (track = track_in(stops)));
    const bool starts = given != Py_None && !time;
    pc_point start = track ? pc_track_position(track, 0) : member_state(member)->position;
    if (done && starts && !track && member->world)
        done = ask_track(given, member->world->frame, &start);
    pc_member *state = NULL;
    if (done && check_not_following(self, "a track"))
        state = starts ? place_member(member, (pc_body){.position = start}) : change_state(member);
    if (!state) {
        Py_XDECREF(stops);
        return false;
    }
    state->track = track;
    state->track_time = time ? *time : 0;
    if (!time) {
        state->velocity = (pc_velocity){0, 0};
        state->moving = false;
    }
    self->velocity = (pc_vector){0, 0};
    if (member->world && given != Py_None && !track)
        member->world->has_track_functions = true;
    Py_XSETREF(self->stops, stops);
    Py_XSETREF(self->track, given == Py_None ? NULL : Py_NewRef(given));
    return true;
}

PyObject *mover_get_track(MoverObject *self)
{
    return Py_NewRef(self->track ? self->track : Py_None);
}

bool mover_set_track(MoverObject *self, PyObject *value)
{
    if (value != Py_None && !PyCallable_Check(value)) {
        PyErr_Format(
            PyExc_TypeError,
            "track must be Track(points, speed=...), a function of the frame, or None, not %.80s",
            Py_TYPE(value)->tp_name);
        return false;
    }
    return give_track(self, value, NULL);
}

PyObject *mover_get_track_time(MoverObject *self)
{
    return PyLong_FromLongLong(member_state(&self->member)->track_time);
}

PyObject *mover_resume_track(MoverObject *self, PyObject *track, PyObject *time)
{
    int64_t frames;
    return parse_int64(time, "time", &frames) && give_track(self, track, &frames)
               ? Py_NewRef(Py_None)
               : NULL;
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

PyObject *mover_get_follows(MoverObject *self)
{
    PyObject *body = (PyObject *)self->member.follows;
    return secure_world(self->member.world) ? Py_NewRef(body ? body : Py_None) : NULL;
}

bool mover_set_follows(MoverObject *self, PyObject *value)
{
    MemberObject *area = &self->member, *body = value == Py_None ? NULL : (MemberObject *)value;
    if (!body && !area->follows)
        return true;
    if (!await_member(area))
        return false;
    const pc_point position = position_of(area);
    pc_point offset = {0, 0};
    if ((body && !(check_can_follow(self, value) && offset_from(body, position, &offset))) ||
        !place_member(area, (pc_body){.position = position}))
        return false;
    if (area->world)
        pc_members_follow(&area->world->snapshot->core, area->slot, body ? body->slot : 0);
    self->offset = offset;
    Py_XSETREF(area->follows, (MemberObject *)Py_XNewRef(body));
    return true;
}

PyObject *mover_get_name(MoverObject *self)
{
    return Py_NewRef(self->name ? self->name : Py_None);
}

bool mover_set_name(MoverObject *self, PyObject *name)
{
    Py_XSETREF(self->name, Py_NewRef(name));
    return true;
}

PyObject *mover_get_one_way(MoverObject *self)
{
    return PyBool_FromLong(member_state(&self->member)->one_way);
}

PyObject *mover_get_carries(MoverObject *self)
{
    return PyBool_FromLong(member_state(&self->member)->carries);
}

PyObject *mover_set_kind(MoverObject *self, bool is_area, bool flag)
{
    if (!give_track(self, Py_None, NULL) || !await_member(&self->member))
        return NULL;
    pc_member state = *member_state(&self->member);
    state.kind = is_area ? PC_AREA : PC_SOLID;
    state.one_way = !is_area && flag;
    state.carries = is_area && flag;
    return store_state(&self->member, &state) ? Py_NewRef(Py_None) : NULL;
}

static PyObject *mover_new(PyTypeObject *type, PyObject *Py_UNUSED(args),
                           PyObject *Py_UNUSED(kwargs))
{
    return (PyObject *)new_member(type);
}

static int mover_traverse(MoverObject *self, visitproc visit, void *arg)
{
    Py_VISIT(self->name);
    Py_VISIT(self->track);
    return member_traverse(&self->member, visit, arg);
}

static int mover_clear(MoverObject *self)
{
    BEGIN_LOCK();
    Py_CLEAR(self->name);
    Py_CLEAR(self->track);
    END_LOCK();
    return member_clear(&self->member);
}

void mover_dealloc(MoverObject *self)
{
    PyObject_GC_UnTrack(self);
    mover_clear(self);
    Py_XDECREF(self->stops);
    Py_XDECREF(self->next_mask);
    member_dealloc(&self->member);
}

PyTypeObject MoverBase_Type = {
    SLOTS_OF_MoverBase,
    .tp_name = "pixcol._core.MoverBase",
    .tp_flags = Py_TPFLAGS_DEFAULT | Py_TPFLAGS_BASETYPE | Py_TPFLAGS_HAVE_GC,
    .tp_new = mover_new,
    .tp_traverse = (traverseproc)mover_traverse,
    .tp_clear = (inquiry)mover_clear,
};
