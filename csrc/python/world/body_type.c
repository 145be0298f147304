/* BodyBase: a body's field, rule and other attributes. Its moves are in motion.c. */
#include "python/world/body_type.h"

#include "core/query/nearby.h"
#include "python/common/arguments.h"
#include "python/common/free_threading.h"
#include "python/rule/rules_type.h"

FieldObject *view_for(BodyObject *body, FieldObject *field)
{
    if (!body->member.world)
        return (FieldObject *)Py_NewRef(field);
    FieldObject *view = secure_world(body->member.world) ? new_view(field) : NULL;
    if (view && body->member.world) { /* A finaliser may have taken it out. */
        view->world = (WorldObject *)Py_NewRef(body->member.world);
        view->viewer = (MemberObject *)Py_NewRef(body);
    }
    return view;
}

static void forget_view(BodyObject *body)
{
    if (body->view)
        body->view->remembered_at = NULL;
    body->view = NULL;
}

/* Returns `body.field`, which is the same object for as long as the game holds it. */
PyObject *body_get_field(BodyObject *body)
{
    if (body->view && new_reference_if_alive((PyObject *)body->view))
        return (PyObject *)body->view;
    FieldObject *field = (FieldObject *)Py_NewRef(body->field), *view = view_for(body, field);
    if (view && view->world && field == body->field) {
        forget_view(body);
        view->remembered_at = &body->view;
        body->view = (FieldObject *)allow_borrowing((PyObject *)view);
    }
    Py_DECREF(field);
    return (PyObject *)view;
}

/* Takes areas to the world that their body has gone to. One that cannot go is left in none. */
static bool bring_along(const member_list *areas, WorldObject *world)
{
    bool done = true;
    for (size_t i = areas->count; i-- > 0;) {
        MemberObject *area = areas->items[i];
        if (!(done = done && set_world(area, world, *member_state(area))))
            set_world(area, NULL, *member_state(area));
    }
    return done;
}

/* Gives a body a field that knows of no world, and puts it at `position` in `world`, or in none. */
static bool give_field(BodyObject *body, FieldObject *field, WorldObject *world, pc_point position)
{
    MemberObject *member = &body->member;
    if (!await_world(world) || !await_member(member))
        return false;
    WorldObject *old = (WorldObject *)Py_XNewRef(member->world);
    pc_member state = *member_state(member);
    state.position = position;
    state.mask = pc_mask_moved(&field->collider->core, position);
    state.down = field->down;
    state.field = base_field(field);
    if (body->field && body->field->level != field->level)
        state.touched = 0;
    member_list followers = {0};
    bool done = true;
    if (old && old != world)
        PC_EACH_FOLLOWER(area, world_members(old), member->slot)
            done = done && add_member(&followers, world_members(old)->slots[area].owner);
    if ((done = done && set_world(member, world, state))) {
        forget_view(body);
        Py_XSETREF(member->mask, (MaskObject *)Py_NewRef(field->collider));
        Py_XSETREF(body->field, (FieldObject *)Py_NewRef(field));
        done = bring_along(&followers, world);
    }
    clear_members(&followers);
    Py_XDECREF(old);
    return done;
}

/* Returns the field of the same level, collider and down, with nothing else added. */
static FieldObject *plain_field(FieldObject *field)
{
    FieldObject *base = base_field(field);
    if (pc_same(field->down, PC_DOWN))
        return (FieldObject *)Py_NewRef(base);
    FieldObject *view = new_view(base);
    if (view)
        view->down = field->down;
    return view;
}

static bool give_field_like(BodyObject *body, FieldObject *model, WorldObject *world)
{
    Py_INCREF(model);
    FieldObject *field =
        world || model->world ? plain_field(model) : (FieldObject *)Py_NewRef(model);
    const bool done =
        field && give_field(body, field, world, member_state(&body->member)->position);
    Py_XDECREF(field);
    Py_DECREF(model);
    return done;
}

bool move_body_to_world(BodyObject *body, WorldObject *world)
{
    return give_field_like(body, body->field, world);
}

bool body_set_field(BodyObject *self, FieldObject *field)
{
    return give_field_like(self, field, field->world);
}

/* Moves the body to where the collider of `field` fits, and gives it that field, if it can. `old`
 * and `view` are the body's views of its present field and of that one. */
static PyObject *change_field(BodyObject *self, FieldObject *old, FieldObject *view,
                              FieldObject *field, int32_t within)
{
    const pc_point position = member_state(&self->member)->position;
    pc_point found;
    pc_outcome outcome;
    field_use before, after;
    begin_use(&before, old, WITHOUT_GIL);
    begin_use(&after, view, WITHOUT_GIL);
    SEARCH_WITHIN(within, radius, outcome,
                  pc_fit_collider(before.core, after.core, position, radius, &found));
    end_use(&before);
    end_use(&after);
    if (outcome != PC_FOUND)
        return outcome == PC_CANCELLED ? NULL : Py_NewRef(Py_False);
    return check_result(found, "the nearest free position") &&
                   give_field(self, field, view->world, found)
               ? Py_NewRef(Py_True)
               : NULL;
}

PyObject *body_set_collider(BodyObject *self, MaskObject *collider, PyObject *within)
{
    int32_t farthest = 0;
    if (within && !parse_integer(within, "within", 0, PC_MAX_WITHIN, &farthest))
        return NULL;
    FieldObject *old = view_for(self, self->field);
    FieldObject *field = old ? (FieldObject *)level_field(old->level, collider, old->down) : NULL;
    FieldObject *view = field ? view_for(self, field) : NULL;
    PyObject *result = view ? change_field(self, old, view, field, farthest) : NULL;
    Py_XDECREF(view);
    Py_XDECREF(field);
    Py_XDECREF(old);
    return result;
}

PyObject *body_get_rule(BodyObject *self)
{
    return Py_NewRef(self->rule ? self->rule : Py_None);
}

bool body_set_rule(BodyObject *self, PyObject *rule)
{
    if (!check_rule(rule) || !change_state(&self->member))
        return false;
    if (self->member.world)
        self->member.world->snapshot->core.jams.stamp = 0;
    Py_XSETREF(self->rule, Py_NewRef(rule));
    return true;
}

PyObject *body_get_solid(BodyObject *self)
{
    return PyBool_FromLong(member_state(&self->member)->solid);
}

bool body_set_solid(BodyObject *self, bool solid)
{
    return set_state_flag(&self->member, offsetof(pc_member, solid), solid);
}

PyObject *body_get_pushable(BodyObject *self)
{
    return PyBool_FromLong(member_state(&self->member)->pushable);
}

bool body_set_pushable(BodyObject *self, bool pushable)
{
    return set_state_flag(&self->member, offsetof(pc_member, pushable), pushable);
}

PyObject *body_get_areas(BodyObject *self)
{
    return member_get_inside(&self->member);
}

PyObject *body_get_log(BodyObject *self)
{
    return Py_NewRef(self->member.log ? self->member.log : Py_None);
}

bool body_set_log(BodyObject *self, PyObject *log)
{
    if (log != Py_None && !check_type(log, "_log", &PyList_Type))
        return false;
    Py_XSETREF(self->member.log, log == Py_None ? NULL : Py_NewRef(log));
    return true;
}

PyObject *body_get_flight(BodyObject *self)
{
    const pc_flight flight = self->flight;
    return Py_BuildValue("i(dd)(dd)", flight.bounces, flight.velocity.x, flight.velocity.y,
                         flight.acceleration.x, flight.acceleration.y);
}

bool body_set_flight(BodyObject *self, PyObject *flight)
{
    PyObject *const *items = tuple_items(flight, "flight", 3);
    int32_t bounces;
    double velocity[2], added[2];
    if (!items || !parse_integer(items[0], "bounces", 0, 2, &bounces) ||
        !parse_real_pair(items[1], "velocity", -PC_MAX_COORDINATE, PC_MAX_COORDINATE, velocity) ||
        !parse_real_pair(items[2], "acceleration", -PC_MAX_COORDINATE, PC_MAX_COORDINATE, added))
        return false;
    self->flight = (pc_flight){bounces, {velocity[0], velocity[1]}, {added[0], added[1]}};
    return true;
}

PyObject *body_get_touched(BodyObject *self)
{
    return sensor_set(self->field->level, member_state(&self->member)->touched);
}

bool body_set_touched(BodyObject *self, PyObject *names)
{
    uint32_t bits = 0;
    PyObject *sensors = Py_NewRef(self->field->level->sensor_names);
    int named = 0;
    for (Py_ssize_t i = 0; named >= 0 && i < PyTuple_GET_SIZE(sensors); i++)
        bits |= (uint32_t)((named = PySequence_Contains(names, PyTuple_GET_ITEM(sensors, i))) > 0)
                << i;
    Py_DECREF(sensors);
    pc_member *state = named >= 0 ? change_state(&self->member) : NULL;
    if (state)
        state->touched = bits;
    return state != NULL;
}

/* Each member of pc_steering, in the stored order, with its least and its greatest value. */
#define EACH_STORED_NUMBER(DO)                                \
    DO(credit, -PC_ONE, (int64_t)(PC_MAX_DELTA + 1) * PC_ONE) \
    DO(claim, 0, INT64_MAX)                                   \
    DO(distance, 0, UINT32_MAX)                               \
    DO(rank, 0, UINT32_MAX)                                   \
    DO(arrival, 0, UINT32_MAX)                                \
    DO(waited, 0, UINT16_MAX)                                 \
    DO(steps_left, 0, UINT16_MAX)                             \
    DO(passing, 0, UINT16_MAX)                                \
    DO(outline.heading, 0, 3)                                 \
    DO(outline.left_handed, 0, 1)                             \
    DO(outline.turned, 0, 1)                                  \
    DO(mode, PC_WALKING, PC_OVERTAKING)                       \
    DO(failures, 0, UINT8_MAX)                                \
    DO(absences, 0, UINT8_MAX)                                \
    DO(held, 0, 2)

#define COUNT(name, least, greatest) +1
enum { STORED_NUMBERS = 0 EACH_STORED_NUMBER(COUNT) };

PyObject *body_get_steering(BodyObject *self)
{
    const pc_steering state = member_state(&self->member)->steering;
    if (state.mode == PC_NOT_STEERED)
        Py_RETURN_NONE;
#define FORMAT(name, least, greatest) "L"
#define VALUE(name, least, greatest) , (long long)state.name
    return Py_BuildValue("(" EACH_STORED_NUMBER(FORMAT) ")" EACH_STORED_NUMBER(VALUE));
}

static bool parse_stored_number(PyObject *object, int64_t least, int64_t greatest, int64_t *number)
{
    if (!parse_int64(object, "a body's steering", number))
        return false;
    if (*number < least || *number > greatest)
        PyErr_SetString(PyExc_ValueError, "a number of a body's steering is out of range");
    return !PyErr_Occurred();
}

bool body_set_steering(BodyObject *self, PyObject *value)
{
    pc_steering steering = {0};
    if (value != Py_None) {
        PyObject *const *item = tuple_items(value, "a body's steering", STORED_NUMBERS);
        int64_t number;
#define PARSE(name, least, greatest)                                      \
    if (!item || !parse_stored_number(*item++, least, greatest, &number)) \
        return false;                                                     \
    steering.name = number;
        EACH_STORED_NUMBER(PARSE)
    }
    pc_member *state = change_state(&self->member);
    if (state)
        state->steering = steering;
    return state != NULL;
}

/* Returns a body at (0, 0) that is in no world yet, even if its field is a world's. */
PyObject *body_make(PyTypeObject *type, FieldObject *field)
{
    BodyObject *self = (BodyObject *)new_member(type);
    if (self) {
        self->member.own->kind = PC_BODY;
        if (!give_field_like(self, field, NULL))
            Py_CLEAR(self);
    }
    return (PyObject *)self;
}

static int body_traverse(BodyObject *self, visitproc visit, void *arg)
{
    Py_VISIT(self->field);
    Py_VISIT(self->rule);
    Py_VISIT(self->member.log);
    return member_traverse(&self->member, visit, arg);
}

static int body_clear(BodyObject *self)
{
    BEGIN_LOCK();
    Py_CLEAR(self->rule);
    Py_CLEAR(self->member.log);
    END_LOCK();
    return member_clear(&self->member);
}

void body_dealloc(BodyObject *self)
{
    PyObject_GC_UnTrack(self);
    forget_view(self);
    Py_CLEAR(self->rule);
    Py_CLEAR(self->member.log);
    Py_XDECREF(self->field);
    member_dealloc(&self->member);
}

PyTypeObject BodyBase_Type = {
    SLOTS_OF_BodyBase,
    .tp_name = "pixcol._core.BodyBase",
    .tp_flags = Py_TPFLAGS_DEFAULT | Py_TPFLAGS_BASETYPE | Py_TPFLAGS_HAVE_GC,
    .tp_traverse = (traverseproc)body_traverse,
    .tp_clear = (inquiry)body_clear,
};
