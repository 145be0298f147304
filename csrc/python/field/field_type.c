/* Creates, pins and frees Fields and their views. The methods are in field_queries.c. */
#include "python/field/field_type.h"

#include <structmember.h>

#include "python/common/arguments.h"
#include "python/common/free_threading.h"

static FieldObject *allocate(LevelObject *level, MaskObject *collider)
{
    FieldObject *field = (FieldObject *)PyType_GenericAlloc(&Field_Type, 0);
    if (field) {
        field->level = (LevelObject *)Py_NewRef(level);
        field->collider = (MaskObject *)Py_NewRef(collider);
        field->down = PC_DOWN;
    }
    return field;
}

/* Returns the collider's field in the level's cache, or NULL. If it has to make one, and that may
 * take long, it releases the GIL. */
static cached_field *find_or_make(LevelObject *level, MaskObject *collider, bool may_release_gil)
{
    layer_snapshot *layer = solid_layer(level);
    cached_field *field = find_entry(&layer->fields.table, collider);
    if (field)
        return field;
    const pc_layer *solid = &layer->core.solid;
    const bool slow = may_release_gil &&
                      (pc_is_tile_layer(solid) || !pc_suits_blocks(&collider->core)) &&
                      (pc_layer_bytes(solid) >= RELEASE_GIL_BYTES || is_large(collider->core.box));
    pc_field core;
    bool made;
    layer->references++;
    WITHOUT_GIL_IF(slow, made = pc_field_new(&core, &layer->core, &collider->core, true));
    /* Another thread may have edited the level meanwhile, or added the same field. */
    const bool wanted = solid_layer(level) == layer && !find_entry(&layer->fields.table, collider);
    if (made && !wanted)
        pc_field_free(&core);
    release_layer_snapshot(layer);
    if (!made)
        return NULL;
    return wanted ? add_field(&layer->fields, collider, &core)
                  : find_or_make(level, collider, false);
}

static void leave_level(FieldObject *base)
{
    remove_entry(&base->level->fields, &base->own.entry);
    stop_using(&solid_layer(base->level)->fields, base->own.cached);
    base->live = NULL;
}

/* Returns a new reference to the collider's base Field, or NULL, without raising, if it has none.
 */
static PyObject *existing_field(LevelObject *level, MaskObject *collider)
{
    char *live = find_entry(&level->fields, collider);
    if (!live)
        return NULL;
    FieldObject *base = (FieldObject *)(live - offsetof(FieldObject, own));
    PyObject *reference = new_reference_if_alive((PyObject *)base);
    if (!reference) /* Another thread is waiting to free it. */
        leave_level(base);
    return reference;
}

static PyObject *base_field_of(LevelObject *level, MaskObject *collider)
{
    PyObject *existing = existing_field(level, collider);
    FieldObject *field = existing ? NULL : allocate(level, collider);
    if (!field)
        return existing;
    cached_field *cached = find_or_make(level, collider, true);
    if (!cached) {
        Py_DECREF(field);
        no_memory();
        return NULL;
    }
    field_cache *cache = &solid_layer(level)->fields;
    start_using(cache, cached);
    field->own.entry.collider = collider;
    field->own.cached = cached;
    /* The garbage collector or another thread may have run, and made the same Field. */
    if (!(cached->users > 1 && (existing = existing_field(level, collider))) &&
        (add_entry(&level->fields, &field->own.entry) || no_memory())) {
        field->live = &field->own;
        return allow_borrowing((PyObject *)field);
    }
    stop_using(cache, cached);
    Py_DECREF(field);
    return existing;
}

/* Returns the collider's base Field, making it if there is none. For a `down` other than PC_DOWN,
 * it returns a new view of that Field. */
PyObject *level_field(LevelObject *level, MaskObject *collider, pc_point down)
{
    PyObject *base = base_field_of(level, collider);
    if (!base || pc_same(down, PC_DOWN))
        return base;
    FieldObject *view = new_view((FieldObject *)base);
    Py_DECREF(base);
    if (view)
        view->down = down;
    return (PyObject *)view;
}

bool check_field(PyObject *field)
{
    if (Py_IS_TYPE(field, &Field_Type))
        return true;
    PyErr_Format(PyExc_TypeError, "field must be a Field, from level.field(collider), not %.80s",
                 Py_TYPE(field)->tp_name);
    return false;
}

FieldObject *new_view(FieldObject *field)
{
    FieldObject *view = allocate(field->level, field->collider);
    if (view) {
        view->live = field->live;
        view->base = (FieldObject *)Py_NewRef(field->base ? field->base : field);
        view->world = (WorldObject *)Py_XNewRef(field->world);
        view->viewer = (MemberObject *)Py_XNewRef(field->viewer);
        view->passes = field->passes;
        view->carrier = field->carrier;
        view->reshaped = field->reshaped;
        view->log = Py_XNewRef(field->log);
        view->down = field->down;
        view->drop = field->drop;
        if (field->ignored.items && !copy_choice(&view->ignored, &field->ignored))
            Py_CLEAR(view);
    }
    return view;
}

void refresh_core(const FieldObject *field)
{
    live_field *live = field->live;
    catch_up(&solid_layer(field->level)->fields, live->cached);
    pc_field_in_level(&live->core, &live->cached->core, &field->level->snapshot->core);
    live->version = field->level->snapshot->version;
}

static int field_traverse(FieldObject *self, visitproc visit, void *arg)
{
    Py_VISIT(self->level);
    Py_VISIT(self->collider);
    Py_VISIT(self->base);
    Py_VISIT(self->world);
    Py_VISIT(self->viewer);
    Py_VISIT(self->ignored.items);
    Py_VISIT(self->log);
    return 0;
}

void field_dealloc(FieldObject *self)
{
    PyObject_GC_UnTrack(self);
    if (self->remembered_at)
        *self->remembered_at = NULL;
    if (self->live && !self->base)
        leave_level(self);
    Py_XDECREF(self->base);
    Py_XDECREF(self->world);
    Py_XDECREF(self->viewer);
    if (self->ignored.items)
        clear_choice(&self->ignored);
    Py_XDECREF(self->log);
    Py_DECREF(self->level);
    Py_DECREF(self->collider);
    Py_TYPE(self)->tp_free(self);
}

/* The core calls this with each result of can_step on a view that has a log. */
static bool log_step(void *log, pc_point position, pc_point direction, bool allowed)
{
    PyObject *entry = Py_BuildValue("(NNO)", new_point(position), new_point(direction),
                                    allowed ? Py_True : Py_False);
    if (!entry || PyList_Append(log, entry) < 0)
        PyErr_WriteUnraisable(log);
    Py_XDECREF(entry);
    return allowed;
}

static void add_members(field_use *use, const FieldObject *field, unsigned flags)
{
    const pc_members *members = world_members(field->world);
    const pc_choice *ignored = &field->ignored.core;
    pc_viewer viewer = {.groups = {DEFAULT_GROUPS.own, ignored->groups},
                        .ignored = ignored->members.count ? &ignored->members : NULL};
    /* A body that has left the world is no longer the viewer of its old field. */
    if (field->viewer && field->viewer->world == field->world) {
        const pc_member *body = member_state(field->viewer);
        if (!body->enabled)
            return;
        viewer = (pc_viewer){.groups = body->groups,
                             .self = field->viewer->slot,
                             .passes = field->passes,
                             .carrier = field->carrier,
                             .reshaped = field->reshaped};
    }
    if (!(flags & ALL_MEMBERS) && !pc_box_index_has(&members->index, PC_BLOCKERS))
        return;
    use->view.members = members;
    use->view.viewer = viewer;
    if (!(flags & CHANGES_WORLD))
        use->members = pin_members(field->world);
}

void begin_use(field_use *use, const FieldObject *field, unsigned flags)
{
    use->pinned = pin_snapshots(field->level->snapshot, field->live->cached);
    use->view = *field_core(field);
    use->core = &use->view;
    use->members = NULL;
    if (!field->base && !(flags & DROP_THROUGH))
        return;
    use->view.down = field->down;
    use->view.drop = field->drop || flags & DROP_THROUGH;
    if (field->log && !(flags & WITHOUT_GIL)) {
        use->view.watch = log_step;
        use->view.watcher = field->log;
    }
    if (field->world)
        add_members(use, field, flags);
}

void end_use(field_use *use)
{
    unpin_snapshots(use->pinned);
    if (use->members)
        unpin_members(use->members);
}

PyObject *sensor_set(const LevelObject *level, uint32_t bits)
{
    static PyObject *empty;
    if (!bits)
        return Py_XNewRef(empty ? empty : (empty = PyFrozenSet_New(NULL)));
    PyObject *names = PyFrozenSet_New(NULL);
    for (; names && bits; bits &= bits - 1)
        if (PySet_Add(names, PyTuple_GET_ITEM(level->sensor_names, pc_lowest_bit(bits))) < 0)
            Py_CLEAR(names);
    return names;
}

PyObject *deep_copy(PyObject *object, PyObject *memo, PyTypeObject *type)
{
    static PyObject *deepcopy;
    if (!deepcopy) {
        PyObject *module = PyImport_ImportModule("copy");
        deepcopy = module ? PyObject_GetAttrString(module, "deepcopy") : NULL;
        Py_XDECREF(module);
    }
    PyObject *copy = deepcopy ? PyObject_CallFunctionObjArgs(deepcopy, object, memo, NULL) : NULL;
    if (copy && !PyObject_TypeCheck(copy, type)) {
        PyErr_Format(PyExc_TypeError, "the copy of a %.80s is a %.80s", Py_TYPE(object)->tp_name,
                     Py_TYPE(copy)->tp_name);
        Py_CLEAR(copy);
    }
    return copy;
}

PyObject *field_deepcopy(FieldObject *self, PyObject *memo)
{
    PyObject *level = deep_copy((PyObject *)self->level, memo, &LevelBase_Type);
    PyObject *copy = level ? level_field((LevelObject *)level, self->collider, self->down) : NULL;
    Py_XDECREF(level);
    if (!copy || !(self->world || self->drop))
        return copy;
    FieldObject *view = new_view((FieldObject *)copy);
    Py_DECREF(copy);
    if (!view)
        return NULL;
    view->drop = self->drop;
    if ((self->world && !(view->world = (WorldObject *)deep_copy((PyObject *)self->world, memo,
                                                                 &WorldBase_Type))) ||
        (self->viewer && !(view->viewer = (MemberObject *)deep_copy((PyObject *)self->viewer, memo,
                                                                    Py_TYPE(self->viewer)))))
        Py_CLEAR(view);
    if (view && self->ignored.items) {
        PyObject *items = deep_copy(self->ignored.items, memo, &PyTuple_Type);
        if (!items || !parse_choice(&view->ignored, view->world, items, "ignores", true))
            Py_CLEAR(view);
        Py_XDECREF(items);
    }
    return (PyObject *)view;
}

static PyObject *field_repr(FieldObject *self)
{
    PyObject *place = self->world ? (PyObject *)self->world : (PyObject *)self->level;
    if (pc_same(self->down, PC_DOWN))
        return PyUnicode_FromFormat("<Field of %R in %R>", self->collider, place);
    PyObject *down = new_down(self->down);
    PyObject *text =
        down ? PyUnicode_FromFormat("<Field of %R in %R, down=%R>", self->collider, place, down)
             : NULL;
    Py_XDECREF(down);
    return text;
}

PyObject *field_get_down(FieldObject *self)
{
    return new_down(self->down);
}

static PyMemberDef field_members[] = {
    {"level", T_OBJECT_EX, offsetof(FieldObject, level), READONLY, DOC_Field_level},
    {"collider", T_OBJECT_EX, offsetof(FieldObject, collider), READONLY, DOC_Field_collider},
    {"_world", T_OBJECT, offsetof(FieldObject, world), READONLY, NULL},
    {"_viewer", T_OBJECT, offsetof(FieldObject, viewer), READONLY, NULL},
    {"_ignores", T_OBJECT, offsetof(FieldObject, ignored.items), READONLY, NULL},
    {"_drop", T_BOOL, offsetof(FieldObject, drop), READONLY, NULL},
    {0},
};

PyTypeObject Field_Type = {
    SLOTS_OF_Field,
    .tp_name = "pixcol.Field",
    .tp_flags = Py_TPFLAGS_DEFAULT | Py_TPFLAGS_HAVE_GC,
    .tp_traverse = (traverseproc)field_traverse,
    .tp_repr = (reprfunc)field_repr,
    .tp_members = field_members,
};
