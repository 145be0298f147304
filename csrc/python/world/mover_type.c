/* MoverBase, the C base class of Solid and Area. These members move by a velocity, along a track,
 * or with a body that they follow. */
#include "python/world/body_type.h"

#include <structmember.h>

#include "core/motion/track.h"
#include "docstrings.h"
#include "python/common/arguments.h"

void adopt_next_mask(MoverObject *solid)
{
    MaskObject *next = solid->next_mask;
    solid->next_mask = NULL;
    Py_SETREF(solid->member.mask, next);
}

static PyObject *get_mask(MoverObject *self, void *Py_UNUSED(closure))
{
    if (!check_member(&self->member))
        return NULL;
    return Py_NewRef(self->next_mask ? self->next_mask : self->member.mask);
}

/* The closure is not NULL for _next_mask, which waits for a step even outside a world. */
static int set_mask(MoverObject *self, PyObject *value, void *wait)
{
    MaskObject *mask = check_not_deleted(value) ? as_mask(value, "mask") : NULL;
    if (!mask || !await_member(&self->member)) {
        Py_XDECREF(mask);
        return -1;
    }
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
    Py_DECREF(mask);
    return done ? 0 : -1;
}

static PyObject *get_velocity(MoverObject *self, void *Py_UNUSED(closure))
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

static int set_velocity(MoverObject *self, PyObject *value, void *Py_UNUSED(closure))
{
    pc_vector velocity;
    if (!check_not_deleted(value) || !parse_velocity(value, "velocity", &velocity))
        return -1;
    if (self->track) {
        PyErr_SetString(PyExc_ValueError,
                        "a member's track sets its velocity; set its track to None first");
        return -1;
    }
    const bool moving = velocity.x != 0 || velocity.y != 0;
    pc_member *state =
        !moving || check_not_following(self, "a velocity") ? change_state(&self->member) : NULL;
    if (!state)
        return -1;
    state->velocity = pc_to_fixed(velocity);
    state->moving = moving;
    self->velocity = velocity;
    return 0;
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

static PyObject *mover_track_position(PyObject *Py_UNUSED(none), FAST_ARGS)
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

static PyObject *get_track(MoverObject *self, void *Py_UNUSED(closure))
{
    return Py_NewRef(self->track ? self->track : Py_None);
}

static int set_track(MoverObject *self, PyObject *value, void *Py_UNUSED(closure))
{
    if (value && value != Py_None && !PyCallable_Check(value)) {
        PyErr_Format(
            PyExc_TypeError,
            "track must be Track(points, speed=...), a function of the frame, or None, not %.80s",
            Py_TYPE(value)->tp_name);
        return -1;
    }
    return check_not_deleted(value) && give_track(self, value, NULL) ? 0 : -1;
}

static PyObject *get_track_time(MoverObject *self, void *Py_UNUSED(closure))
{
    return PyLong_FromLongLong(member_state(&self->member)->track_time);
}

static PyObject *mover_resume_track(MoverObject *self, FAST_ARGS)
{
    static const signature wanted = {"_resume_track", 2, 2, {"track", "time"}};
    PyObject *found[2] = {0};
    int64_t time;
    if (!unpack(&wanted, args, nargs, kwnames, found) || !parse_int64(found[1], "time", &time))
        return NULL;
    return give_track(self, found[0], &time) ? Py_NewRef(Py_None) : NULL;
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

static PyObject *get_follows(MoverObject *self, void *Py_UNUSED(closure))
{
    PyObject *body = (PyObject *)self->member.follows;
    return secure_world(self->member.world) ? Py_NewRef(body ? body : Py_None) : NULL;
}

static int set_follows(MoverObject *self, PyObject *value, void *Py_UNUSED(closure))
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
        !place_member(area, (pc_body){.position = position}))
        return -1;
    if (area->world)
        pc_members_follow(&area->world->snapshot->core, area->slot, body ? body->slot : 0);
    self->offset = offset;
    Py_XSETREF(area->follows, (MemberObject *)Py_XNewRef(body));
    return 0;
}

static PyObject *mover_set_kind(MoverObject *self, FAST_ARGS)
{
    static const signature wanted = {"_set_kind", 2, 2, {"is_area", "flag"}};
    PyObject *found[2] = {0};
    bool is_area = false, flag = false;
    if (!unpack(&wanted, args, nargs, kwnames, found) || !parse_flag(found[0], &is_area) ||
        !parse_flag(found[1], &flag) || !give_track(self, Py_None, NULL) ||
        !await_member(&self->member))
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
    Py_CLEAR(self->name);
    Py_CLEAR(self->track);
    return member_clear(&self->member);
}

static void mover_dealloc(MoverObject *self)
{
    PyObject_GC_UnTrack(self);
    mover_clear(self);
    Py_XDECREF(self->stops);
    Py_XDECREF(self->next_mask);
    member_dealloc(&self->member);
}

static PyGetSetDef mover_attributes[] = {
    {"mask", (getter)get_mask, (setter)set_mask, DOC_MoverBase_mask, NULL},
    {"_next_mask", (getter)get_mask, (setter)set_mask, NULL, "wait"},
    {"velocity", (getter)get_velocity, (setter)set_velocity, DOC_MoverBase_velocity, NULL},
    {"track", (getter)get_track, (setter)set_track, DOC_MoverBase_track, NULL},
    {"_follows", (getter)get_follows, (setter)set_follows, NULL, NULL},
    {"_track_time", (getter)get_track_time, NULL, NULL, NULL},
    STATE_FLAG("_one_way", one_way, NULL, NULL),
    STATE_FLAG("_carries", carries, NULL, NULL),
    {0},
};

static PyMemberDef mover_fields[] = {
    {"name", T_OBJECT_EX, offsetof(MoverObject, name), 0, DOC_MoverBase_name},
    {0},
};

static PyMethodDef mover_methods[] = {
    FAST_METHOD("_set_kind", mover_set_kind, NULL),
    FAST_METHOD("_resume_track", mover_resume_track, NULL),
    FAST_METHOD_WITH("_track_position", mover_track_position, METH_STATIC, NULL),
    METHOD("_bodies_met", area_bodies_met, METH_NOARGS, NULL),
    {0},
};

PyTypeObject MoverBase_Type = {
    .ob_base = TYPE_HEAD,
    .tp_name = "pixcol._core.MoverBase",
    .tp_doc = DOC_MoverBase,
    .tp_basicsize = sizeof(MoverObject),
    .tp_flags = Py_TPFLAGS_DEFAULT | Py_TPFLAGS_BASETYPE | Py_TPFLAGS_HAVE_GC,
    .tp_base = &MemberBase_Type,
    .tp_new = mover_new,
    .tp_dealloc = (destructor)mover_dealloc,
    .tp_traverse = (traverseproc)mover_traverse,
    .tp_clear = (inquiry)mover_clear,
    .tp_methods = mover_methods,
    .tp_members = mover_fields,
    .tp_getset = mover_attributes,
};
