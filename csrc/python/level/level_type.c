/* LevelBase: its constructors, attributes and method table. Edits are in level_edits.c. */
#include "python/level/level_type.h"

#include <structmember.h>

#include "docstrings.h"
#include "python/common/arguments.h"
#include "python/field/field_type.h"

/* Returns an instance of `type`. It takes over the caller's reference to `snapshot`, which is NULL
 * if memory ran out. `names` is the tuple of the sensors' names, or NULL if there are none. */
static PyObject *adopt_snapshot(PyTypeObject *type, level_snapshot *snapshot, PyObject *names)
{
    LevelObject *level = (LevelObject *)(snapshot ? type->tp_alloc(type, 0) : NULL);
    if (!level) {
        release_level_snapshot(snapshot);
        no_memory();
        return NULL;
    }
    level->snapshot = snapshot;
    if (!(level->sensor_names = names ? Py_NewRef(names) : PyTuple_New(0)))
        Py_CLEAR(level);
    return (PyObject *)level;
}

/* Returns a level that shares `layer` as its solid pixels, and has no other layer. */
static PyObject *level_of_layer(PyTypeObject *type, layer_snapshot *layer)
{
    layer_snapshot *layers[MAX_LAYERS] = {layer};
    return adopt_snapshot(type, layer ? new_level_snapshot(layers, 0) : NULL, NULL);
}

PyObject *new_level(PyObject *type, bool made, pc_level *core)
{
    layer_snapshot *layer = new_layer_snapshot(made, core);
    PyObject *level = level_of_layer((PyTypeObject *)type, layer);
    release_layer_snapshot(layer);
    return level;
}

/* _from_mask(solid): a bitmap level with a copy of the mask's pixels. */
static PyObject *level_from_mask(PyObject *type, PyObject *solid)
{
    pc_level core;
    if (!check_type(solid, "solid", &MaskBase_Type))
        return NULL;
    return new_level(type, pc_level_from_mask(&core, &((MaskObject *)solid)->core, 0), &core);
}

/* _from_layers(layers, names, walls): a level that shares the solid pixels of each level in the
 * tuple `layers`. Those are its solid layer, its one-way layer or None, and the sensors `names`. */
static PyObject *level_from_layers(PyObject *type, FAST_ARGS)
{
    static const signature wanted = {"_from_layers", 3, 3, {"layers", "names", "walls"}};
    PyObject *found[3] = {0};
    int32_t walls;
    if (!unpack(&wanted, args, nargs, kwnames, found) ||
        !check_type(found[0], "layers", &PyTuple_Type) ||
        !check_type(found[1], "names", &PyTuple_Type) ||
        !parse_integer(found[2], "walls", 0, 15, &walls))
        return NULL;
    PyObject *sources = found[0], *names = found[1];
    layer_snapshot *layers[MAX_LAYERS] = {0};
    const Py_ssize_t count = PyTuple_GET_SIZE(sources);
    bool good = count == FIRST_SENSOR + PyTuple_GET_SIZE(names) && count <= MAX_LAYERS;
    for (Py_ssize_t i = 0; good && i < count; i++) {
        PyObject *source = PyTuple_GET_ITEM(sources, i);
        if (PyObject_TypeCheck(source, &LevelBase_Type))
            layers[i] = solid_layer((LevelObject *)source);
        good = (layers[i] || i == ONE_WAY_LAYER) &&
               (i < FIRST_SENSOR || PyUnicode_Check(PyTuple_GET_ITEM(names, i - FIRST_SENSOR)));
    }
    if (!good)
        return PyErr_Format(PyExc_ValueError, "the layers do not fit the level");
    return adopt_snapshot((PyTypeObject *)type, new_level_snapshot(layers, (unsigned)walls), names);
}

/* _share(): a copy. The two share their layers and fields until either is edited. */
static PyObject *level_share(LevelObject *self, PyObject *Py_UNUSED(none))
{
    const unsigned long long edits = self->edits;
    self->snapshot->references++;
    PyObject *copy = adopt_snapshot(Py_TYPE(self), self->snapshot, self->sensor_names);
    if (copy)
        ((LevelObject *)copy)->edits = edits;
    return copy;
}

bool parse_layer(const LevelObject *level, PyObject *name, int *index)
{
    if (PyUnicode_Check(name)) {
        bool solid = PyUnicode_CompareWithASCIIString(name, "solid") == 0;
        *index = solid ? SOLID_LAYER : ONE_WAY_LAYER;
        if (solid || PyUnicode_CompareWithASCIIString(name, "one_way") == 0)
            return true;
        for (int i = 0; i < level->snapshot->core.sensor_count; i++)
            if (PyUnicode_Compare(name, PyTuple_GET_ITEM(level->sensor_names, i)) == 0) {
                *index = FIRST_SENSOR + i;
                return true;
            }
    }
    PyObject *names = Py_BuildValue("[ss]", "solid", "one_way");
    if (names && PyList_SetSlice(names, 2, 2, level->sensor_names) == 0)
        PyErr_Format(PyExc_ValueError, "layer must be one of %R, not %.80R", names, name);
    Py_XDECREF(names);
    return false;
}

/* _share_layer(name): a new Level whose solid pixels are that layer as it is now, or None if there
 * are no platforms. The two share memory until either is edited. For "solid" it is this level. */
static PyObject *level_share_layer(LevelObject *self, PyObject *name)
{
    int index;
    if (!parse_layer(self, name, &index))
        return NULL;
    if (index == SOLID_LAYER || !self->snapshot->layers[index])
        return Py_NewRef(index == SOLID_LAYER ? (PyObject *)self : Py_None);
    return level_of_layer(Py_TYPE(self), self->snapshot->layers[index]);
}

static void level_dealloc(LevelObject *self)
{
    PyMem_Free(self->fields.buckets);
    release_level_snapshot(self->snapshot);
    Py_XDECREF(self->sensor_names);
    Py_TYPE(self)->tp_free(self);
}

static PyObject *level_field(LevelObject *self, FAST_ARGS)
{
    static const signature wanted = {"field", 1, 1, {"collider", "down"}};
    PyObject *found[2] = {0};
    pc_point down = PC_DOWN;
    MaskObject *collider;
    if (!unpack(&wanted, args, nargs, kwnames, found) ||
        (found[1] && !parse_down(found[1], &down)) || !(collider = as_collider(found[0])))
        return NULL;
    PyObject *field = field_of(self, collider, down);
    Py_DECREF(collider);
    return field;
}

/* _crop(region): the solid pixels in a rectangle, as a Mask. */
static PyObject *level_crop(LevelObject *self, PyObject *region)
{
    pc_rect box;
    pc_mask part;
    if (!parse_rect(region, &box) || !check_mask_box(box, "the region to flatten"))
        return NULL;
    return adopt_mask(pc_level_crop(&part, &self->snapshot->core, box), &part);
}

/* _poison_fields(): for tests, on one thread. Fills the unbuilt blocks of its fields with noise. */
static PyObject *level_poison_fields(LevelObject *self, PyObject *Py_UNUSED(none))
{
    EACH_ENTRY(cached_field, field, &solid_layer(self)->fields.table)
        if (field->core.difference.lazy)
            pc_blocks_poison(field->core.difference.lazy);
    Py_RETURN_NONE;
}

/* _field_bytes(): for tests. A list of the memory that each of its fields takes, unused or not. */
static PyObject *level_field_bytes(LevelObject *self, PyObject *Py_UNUSED(none))
{
    PyObject *list = PyList_New(0);
    EACH_ENTRY(cached_field, field, &solid_layer(self)->fields.table) {
        PyObject *bytes = list ? PyLong_FromSize_t(pc_layer_bytes(&field->core.difference)) : NULL;
        if (!bytes || PyList_Append(list, bytes) < 0)
            Py_CLEAR(list);
        Py_XDECREF(bytes);
    }
    return list;
}

static PyObject *level_box(LevelObject *self, void *Py_UNUSED(closure))
{
    return new_rect(pc_level_box(&self->snapshot->core));
}

static PyObject *level_walls(LevelObject *self, void *Py_UNUSED(closure))
{
    return PyLong_FromUnsignedLong(self->snapshot->core.walls);
}

static PyObject *level_tile_size(LevelObject *self, void *Py_UNUSED(closure))
{
    const pc_layer *solid = &self->snapshot->core.solid;
    return solid->grid.cells ? new_point(solid->tile_size) : Py_NewRef(Py_None);
}

static PyGetSetDef level_attributes[] = {
    {"tile_size", (getter)level_tile_size, NULL, DOC_LevelBase_tile_size, NULL},
    {"_box", (getter)level_box, NULL, NULL, NULL},
    {"_walls", (getter)level_walls, NULL, NULL, NULL},
    {0},
};

static PyMemberDef level_members[] = {
    {"sensors", T_OBJECT_EX, offsetof(LevelObject, sensor_names), READONLY, DOC_LevelBase_sensors},
    {"_edits", T_ULONGLONG, offsetof(LevelObject, edits), READONLY, NULL},
    {0},
};

static PyMethodDef level_methods[] = {
    FAST_METHOD("field", level_field,
                "field($self, /, collider, *, down=(0, 1))\n--\n\n" DOC_LevelBase_field),
    FAST_METHOD(
        "draw", level_draw,
        "draw($self, /, mask, position=(0, 0), *, layer='solid')\n--\n\n" DOC_LevelBase_draw),
    FAST_METHOD(
        "erase", level_erase,
        "erase($self, /, mask, position=(0, 0), *, layer='solid')\n--\n\n" DOC_LevelBase_erase),
    METHOD("_from_mask", level_from_mask, METH_O | METH_CLASS, NULL),
    FAST_METHOD_WITH("_from_layers", level_from_layers, METH_CLASS, NULL),
    METHOD("_share", level_share, METH_NOARGS, NULL),
    METHOD("_share_layer", level_share_layer, METH_O, NULL),
    FAST_METHOD_WITH("_from_tiles", level_from_tiles, METH_CLASS, NULL),
    FAST_METHOD("_put_slots", level_put_slots, NULL),
    METHOD("_slot_at", level_slot_at, METH_O, NULL),
    METHOD("_tile_state", level_tile_state, METH_NOARGS, NULL),
    METHOD("_poison_fields", level_poison_fields, METH_NOARGS, NULL),
    METHOD("_field_bytes", level_field_bytes, METH_NOARGS, NULL),
    METHOD("_crop", level_crop, METH_O, NULL),
    {0},
};

PyTypeObject LevelBase_Type = {
    .ob_base = TYPE_HEAD,
    .tp_name = "pixcol._core.LevelBase",
    .tp_doc = DOC_LevelBase,
    .tp_basicsize = sizeof(LevelObject),
    .tp_flags = Py_TPFLAGS_DEFAULT | Py_TPFLAGS_BASETYPE,
    .tp_dealloc = (destructor)level_dealloc,
    .tp_methods = level_methods,
    .tp_members = level_members,
    .tp_getset = level_attributes,
};
