/* BodyBase: a body's field, rule and other attributes. Its moves are in body_moves.c. */
#include "python/world/body_type.h"

#include <structmember.h>

#include "docstrings.h"
#include "python/common/arguments.h"
#include "python/common/free_threading.h"
#include "python/rule/rules_type.h"
#include "python/world/world_batch.h"

FieldObject *new_view_for(BodyObject *body, FieldObject *field)
{
    FieldObject *view = new_view(field);
    if (view && body->member.world) {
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

FieldObject *body_view(BodyObject *body)
{
    if (!body->member.world)
        return (FieldObject *)Py_NewRef(body->field);
    if (body->view && new_reference_if_alive((PyObject *)body->view))
        return body->view;
    FieldObject *field = (FieldObject *)Py_NewRef(body->field), *view = new_view_for(body, field);
    if (view && view->world && field == body->field) {
        forget_view(body);
        view->remembered_at = &body->view;
        body->view = (FieldObject *)allow_borrowing((PyObject *)view);
    }
    Py_DECREF(field);
    return view;
}

static FieldObject *base_of(FieldObject *field)
{
    return field->base ? field->base : field;
}

FieldObject *borrow_view(BodyObject *body)
{
    WorldObject *world = body->member.world;
    FieldObject *view = world->spare_view, *field = body->field, *base = base_of(field);
    if (!view || view->level != field->level)
        return new_view_for(body, field);
    world->spare_view = NULL;
    view->world = (WorldObject *)Py_NewRef(world);
    view->viewer = (MemberObject *)Py_NewRef(body);
    view->down = field->down;
    if (view->base != base) {
        view->live = field->live;
        Py_SETREF(view->collider, (MaskObject *)Py_NewRef(field->collider));
        Py_SETREF(view->base, (FieldObject *)Py_NewRef(base));
    }
    return view;
}

void return_view(FieldObject *view)
{
    WorldObject *world = view->world;
    /* A Python rule may have kept it. */
    if (!world || world->spare_view || Py_REFCNT(view) > 1) {
        Py_DECREF(view);
        return;
    }
    MemberObject *viewer = view->viewer;
    view->world = NULL;
    view->viewer = NULL;
    world->spare_view = view;
    Py_DECREF(viewer);
    Py_DECREF(world);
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

bool give_field(BodyObject *body, FieldObject *field, WorldObject *world, pc_point position)
{
    MemberObject *member = &body->member;
    if (!await_world(world) || !await_member(member))
        return false;
    WorldObject *old = (WorldObject *)Py_XNewRef(member->world);
    pc_member state = *member_state(member);
    state.position = position;
    state.mask = pc_mask_moved(&field->collider->core, position);
    state.down = field->down;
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
    if (pc_same(field->down, PC_DOWN))
        return (FieldObject *)Py_NewRef(base_of(field));
    FieldObject *view = new_view(base_of(field));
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

static PyObject *get_field(BodyObject *self, void *Py_UNUSED(closure))
{
    return (PyObject *)body_view(self);
}

static int set_field(BodyObject *self, PyObject *value, void *Py_UNUSED(closure))
{
    FieldObject *field = (FieldObject *)value;
    return check_not_deleted(value) && check_field(value) &&
                   give_field_like(self, field, field->world)
               ? 0
               : -1;
}

static PyObject *get_rule(BodyObject *self, void *Py_UNUSED(closure))
{
    return Py_NewRef(self->rule ? self->rule : Py_None);
}

static int set_rule(BodyObject *self, PyObject *value, void *Py_UNUSED(closure))
{
    if (!check_not_deleted(value) || !check_rule(value) || !change_state(&self->member))
        return -1;
    if (self->member.world)
        self->member.world->snapshot->core.jams.stamp = 0;
    Py_XSETREF(self->rule, Py_NewRef(value));
    return 0;
}

static PyObject *get_flight(BodyObject *self, void *Py_UNUSED(closure))
{
    const pc_flight flight = self->flight;
    return Py_BuildValue("i(dd)(dd)", flight.bounces, flight.velocity.x, flight.velocity.y,
                         flight.acceleration.x, flight.acceleration.y);
}

static int set_flight(BodyObject *self, PyObject *value, void *Py_UNUSED(closure))
{
    PyObject *const *items = check_not_deleted(value) ? tuple_items(value, "flight", 3) : NULL;
    int32_t bounces;
    double velocity[2], added[2];
    if (!items || !parse_integer(items[0], "bounces", 0, 2, &bounces) ||
        !parse_real_pair(items[1], "velocity", -PC_MAX_COORDINATE, PC_MAX_COORDINATE, velocity) ||
        !parse_real_pair(items[2], "acceleration", -PC_MAX_COORDINATE, PC_MAX_COORDINATE, added))
        return -1;
    self->flight = (pc_flight){bounces, {velocity[0], velocity[1]}, {added[0], added[1]}};
    return 0;
}

static PyObject *get_touched(BodyObject *self, void *Py_UNUSED(closure))
{
    return sensor_set(self->field->level, member_state(&self->member)->touched);
}

static int set_touched(BodyObject *self, PyObject *names, void *Py_UNUSED(closure))
{
    uint32_t bits = 0;
    if (!check_not_deleted(names))
        return -1;
    PyObject *sensors = Py_NewRef(self->field->level->sensor_names);
    int named = 0;
    for (Py_ssize_t i = 0; named >= 0 && i < PyTuple_GET_SIZE(sensors); i++)
        bits |= (uint32_t)((named = PySequence_Contains(names, PyTuple_GET_ITEM(sensors, i))) > 0)
                << i;
    Py_DECREF(sensors);
    pc_member *state = named >= 0 ? change_state(&self->member) : NULL;
    if (state)
        state->touched = bits;
    return state ? 0 : -1;
}

/* _make(field): a body at (0, 0) that is in no world yet, even if its field is a world's. */
static PyObject *body_make(PyTypeObject *type, PyObject *given)
{
    if (!check_field(given))
        return NULL;
    BodyObject *self = (BodyObject *)new_member(type);
    if (self) {
        self->member.own->kind = PC_BODY;
        if (!give_field_like(self, (FieldObject *)given, NULL))
            Py_CLEAR(self);
    }
    return (PyObject *)self;
}

static int body_traverse(BodyObject *self, visitproc visit, void *arg)
{
    Py_VISIT(self->field);
    Py_VISIT(self->rule);
    Py_VISIT(self->log);
    return member_traverse(&self->member, visit, arg);
}

static int body_clear(BodyObject *self)
{
    Py_CLEAR(self->rule);
    Py_CLEAR(self->log);
    return member_clear(&self->member);
}

static void body_dealloc(BodyObject *self)
{
    PyObject_GC_UnTrack(self);
    forget_view(self);
    Py_CLEAR(self->rule);
    Py_CLEAR(self->log);
    Py_XDECREF(self->field);
    member_dealloc(&self->member);
}

static PyGetSetDef body_attributes[] = {
    {"field", (getter)get_field, (setter)set_field, DOC_BodyBase_field, NULL},
    {"rule", (getter)get_rule, (setter)set_rule, DOC_BodyBase_rule, NULL},
    STATE_FLAG("solid", solid, set_state_flag, DOC_BodyBase_solid),
    STATE_FLAG("pushable", pushable, set_state_flag, DOC_BodyBase_pushable),
    {"areas", (getter)get_contacts, NULL, DOC_BodyBase_areas,
     (void *)offsetof(pc_contacts, inside)},
    {"_flight", (getter)get_flight, (setter)set_flight, NULL, NULL},
    {"_steering", (getter)get_steering, (setter)set_steering, NULL, NULL},
    {"_touched", (getter)get_touched, (setter)set_touched, NULL, NULL},
    {0},
};

static PyMemberDef body_fields[] = {
    {"_log", T_OBJECT, offsetof(BodyObject, log), 0, NULL},
    {0},
};

static PyMethodDef body_methods[] = {
    FAST_METHOD("move", body_move,
                "move($self, /, velocity, *, drop=False)\n--\n\n" DOC_BodyBase_move),
    FAST_METHOD(
        "bounce", body_bounce,
        "bounce($self, /, velocity, *, restitution=0.5, friction=0)\n--\n\n" DOC_BodyBase_bounce),
    FAST_METHOD("set_collider", body_set_collider,
                "set_collider($self, /, collider, *, within=0)\n--\n\n" DOC_BodyBase_set_collider),
    METHOD("_make", body_make, METH_O | METH_CLASS, NULL),
    {0},
};

PyTypeObject BodyBase_Type = {
    .ob_base = TYPE_HEAD,
    .tp_name = "pixcol._core.BodyBase",
    .tp_doc = DOC_BodyBase,
    .tp_basicsize = sizeof(BodyObject),
    .tp_flags = Py_TPFLAGS_DEFAULT | Py_TPFLAGS_BASETYPE | Py_TPFLAGS_HAVE_GC,
    .tp_base = &MemberBase_Type,
    .tp_dealloc = (destructor)body_dealloc,
    .tp_traverse = (traverseproc)body_traverse,
    .tp_clear = (inquiry)body_clear,
    .tp_methods = body_methods,
    .tp_members = body_fields,
    .tp_getset = body_attributes,
};
