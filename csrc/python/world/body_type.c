/* BodyBase: a body's field, rule and other attributes. Its moves are in body_moves.c. */
#include "python/world/body_type.h"

#include "docstrings.h"
#include "python/common/arguments.h"
#include "python/rule/rules_type.h"

FieldObject *field_for_body(BodyObject *body, LevelObject *level, WorldObject *world,
                            MaskObject *collider, pc_point down)
{
    FieldObject *field = (FieldObject *)field_of(level, collider, world ? PC_DOWN : down);
    if (!field || !world)
        return field;
    Py_SETREF(field, new_view(field));
    if (field) {
        field->down = down;
        field->world = (WorldObject *)Py_NewRef(world);
        field->viewer = (MemberObject *)Py_NewRef(body);
    }
    return field;
}

bool give_field(BodyObject *body, FieldObject *field, pc_point position)
{
    pc_member state = *member_state(&body->member);
    state.position = position;
    state.mask = pc_mask_moved(&field->collider->core, position);
    state.down = field->down;
    if (body->field && body->field->level != field->level)
        state.touched = 0;
    /* Until the body has its new field, the old one keeps the old world alive. */
    if (!set_world(&body->member, field->world, state))
        return false;
    Py_XSETREF(body->member.mask, (MaskObject *)Py_NewRef(field->collider));
    Py_XSETREF(body->field, (FieldObject *)Py_NewRef(field));
    return true;
}

/* Gives a body a field like `model`, but in `world`. */
static bool give_field_like(BodyObject *body, FieldObject *model, WorldObject *world)
{
    Py_INCREF(model);
    FieldObject *field = field_for_body(body, model->level, world, model->collider, model->down);
    const bool done = field && give_field(body, field, member_state(&body->member)->position);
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
    return Py_NewRef(self->field);
}

static int set_field(BodyObject *self, PyObject *value, void *Py_UNUSED(closure))
{
    if (!check_not_deleted(value) || !check_field(value))
        return -1;
    FieldObject *field = (FieldObject *)value;
    const bool done = field->world ? give_field_like(self, field, field->world)
                                   : give_field(self, field, member_state(&self->member)->position);
    return done ? 0 : -1;
}

static PyObject *get_rule(BodyObject *self, void *Py_UNUSED(closure))
{
    return Py_NewRef(self->rule ? self->rule : Py_None);
}

static int set_rule(BodyObject *self, PyObject *value, void *Py_UNUSED(closure))
{
    if (!check_not_deleted(value) || !check_rule(value))
        return -1;
    Py_XSETREF(self->rule, Py_NewRef(value));
    return 0;
}

/* The closure is the offset of a member_list in BodyObject. */
static PyObject *get_areas(BodyObject *self, void *offset)
{
    return members_as_tuple((member_list *)((char *)self + (size_t)offset));
}

static int set_areas(BodyObject *self, PyObject *value, void *offset)
{
    member_list *list = (member_list *)((char *)self + (size_t)offset), given = {0};
    bool done = check_not_deleted(value) && (PyTuple_Check(value) || PyErr_BadArgument());
    for (Py_ssize_t i = 0; done && i < PyTuple_GET_SIZE(value); i++)
        done = (is_member(PyTuple_GET_ITEM(value, i)) || PyErr_BadArgument()) &&
               add_member(&given, (MemberObject *)PyTuple_GET_ITEM(value, i));
    if (done) {
        const member_list old = *list;
        *list = given;
        given = old;
    }
    clear_members(&given);
    return done ? 0 : -1;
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
    pc_member state = *member_state(&self->member);
    state.touched = bits;
    return named >= 0 && store_state(&self->member, &state) ? 0 : -1;
}

/* _make(field): a body at (0, 0) that is in no world yet, even if its field is a world's. */
static PyObject *body_make(PyTypeObject *type, PyObject *given)
{
    if (!check_field(given))
        return NULL;
    FieldObject *field = (FieldObject *)given;
    field = field->world ? field_for_body(NULL, field->level, NULL, field->collider, field->down)
                         : (FieldObject *)Py_NewRef(field);
    BodyObject *self = field ? (BodyObject *)type->tp_alloc(type, 0) : NULL;
    if (self) {
        self->member.own.kind = PC_BODY;
        give_field(self, field, (pc_point){0, 0});
    }
    Py_XDECREF(field);
    return (PyObject *)self;
}

static PyObject *body_clone(BodyObject *self, PyObject *Py_UNUSED(none))
{
    const FieldObject *own = self->field;
    FieldObject *field = field_for_body(NULL, own->level, NULL, own->collider, own->down);
    BodyObject *clone = field ? (BodyObject *)clone_member(&self->member) : NULL;
    if (clone) {
        clone->rule = Py_XNewRef(self->rule);
        give_field(clone, field, clone->member.own.position);
    }
    Py_XDECREF(field);
    return (PyObject *)clone;
}

static int body_traverse(BodyObject *self, visitproc visit, void *arg)
{
    Py_VISIT(self->field);
    Py_VISIT(self->rule);
    for (size_t i = 0; i < self->areas.inside.count; i++)
        Py_VISIT(self->areas.inside.items[i]);
    for (size_t i = 0; i < self->areas.crossed.count; i++)
        Py_VISIT(self->areas.crossed.items[i]);
    return member_traverse(&self->member, visit, arg);
}

/* The field's tp_clear breaks the cycle between it and its body. */
static int body_clear(BodyObject *self)
{
    Py_CLEAR(self->rule);
    clear_members(&self->areas.inside);
    clear_members(&self->areas.crossed);
    return member_clear(&self->member);
}

static void body_dealloc(BodyObject *self)
{
    PyObject_GC_UnTrack(self);
    body_clear(self);
    Py_XDECREF(self->field);
    member_dealloc(&self->member);
}

#define AREA_LIST(name, list, set, doc) \
    {name, (getter)get_areas, (setter)set, doc, (void *)offsetof(BodyObject, areas.list)}

static PyGetSetDef body_attributes[] = {
    {"field", (getter)get_field, (setter)set_field, DOC_BodyBase_field, NULL},
    {"rule", (getter)get_rule, (setter)set_rule, DOC_BodyBase_rule, NULL},
    STATE_FLAG("solid", solid, set_state_flag, DOC_BodyBase_solid),
    STATE_FLAG("pushable", pushable, set_state_flag, DOC_BodyBase_pushable),
    AREA_LIST("areas", inside, NULL, DOC_BodyBase_areas),
    AREA_LIST("_inside", inside, set_areas, NULL),
    AREA_LIST("_crossed", crossed, set_areas, NULL),
    {"_touched", (getter)get_touched, (setter)set_touched, NULL, NULL},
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
    METHOD("_clone", body_clone, METH_NOARGS, NULL),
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
    .tp_getset = body_attributes,
};
