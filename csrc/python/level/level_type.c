/* LevelBase: its constructors, attributes and method table. Edits are in level_edits.c. */
#include "python/level/level_type.h"

#include <structmember.h>

#include "docstrings.h"
#include "python/common/arguments.h"
#include "python/field/field_type.h"
#include "python/level/field_cache.h"

PyObject *new_level(PyObject *type, bool made, pc_level *core)
{
    LevelObject *level = (LevelObject *)PyType_GenericAlloc((PyTypeObject *)type, 0);
    if (!level && made)
        pc_level_free(core);
    if (level && !(level->snapshot = new_level_snapshot(made, core))) {
        no_memory();
        Py_CLEAR(level);
    }
    return (PyObject *)level;
}

/* _from_mask(solid, walls): a bitmap level with a copy of the mask's pixels. */
static PyObject *level_from_mask(PyObject *type, PyObject *args)
{
    MaskObject *solid;
    unsigned walls;
    pc_level core;
    if (!PyArg_ParseTuple(args, "O!I", &MaskBase_Type, &solid, &walls))
        return NULL;
    return new_level(type, pc_level_from_mask(&core, &solid->core, walls), &core);
}

/* _copy(source, walls): a copy of a level's solid layer, without its one-way or sensor layers. */
static PyObject *level_copy(PyObject *type, PyObject *args)
{
    LevelObject *source;
    unsigned walls;
    pc_level core;
    if (!PyArg_ParseTuple(args, "O!I", &LevelBase_Type, &source, &walls))
        return NULL;
    bool made = pc_level_copy(&core, &source->snapshot->core);
    core.walls = walls;
    core.one_way = NULL;
    core.sensor_count = 0;
    return new_level(type, made, &core);
}

/* Whether `object` is a Level that can be a layer of `level`. It must not have layers itself. */
static bool can_be_layer(PyObject *object, const LevelObject *level)
{
    return PyObject_TypeCheck(object, &LevelBase_Type) && object != (PyObject *)level &&
           !((LevelObject *)object)->sensor_names;
}

static void share_layer(LevelObject *self, int index, PyObject *source)
{
    level_snapshot *layer = ((LevelObject *)source)->snapshot;
    layer->references++;
    set_layer(self->snapshot, index, layer);
}

/* _attach(one_way, names, sensors): gives a new level the solid pixels of other new levels as its
 * one-way and sensor layers. It may be called only once. */
static PyObject *level_attach(LevelObject *self, PyObject *args)
{
    PyObject *one_way, *names, *sensors;
    if (!PyArg_ParseTuple(args, "OO!O!", &one_way, &PyTuple_Type, &names, &PyTuple_Type, &sensors))
        return NULL;
    Py_ssize_t count = PyTuple_GET_SIZE(sensors);
    bool good = !self->sensor_names && count == PyTuple_GET_SIZE(names) &&
                count <= PC_MAX_SENSORS && (one_way == Py_None || can_be_layer(one_way, self));
    for (Py_ssize_t i = 0; good && i < count; i++)
        good = can_be_layer(PyTuple_GET_ITEM(sensors, i), self) &&
               PyUnicode_Check(PyTuple_GET_ITEM(names, i));
    if (!good)
        return PyErr_Format(PyExc_ValueError, "the layers do not fit the level");
    self->sensor_names = Py_NewRef(names);
    if (one_way != Py_None)
        share_layer(self, ONE_WAY_LAYER, one_way);
    for (int i = 0; i < count; i++)
        share_layer(self, FIRST_SENSOR + i, PyTuple_GET_ITEM(sensors, i));
    Py_RETURN_NONE;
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
    LevelObject *layer = (LevelObject *)PyType_GenericAlloc(Py_TYPE(self), 0);
    if (layer) {
        layer->snapshot = self->snapshot->layers[index];
        layer->snapshot->references++;
        if (!(layer->sensor_names = PyTuple_New(0)))
            Py_CLEAR(layer);
    }
    return (PyObject *)layer;
}

static void level_dealloc(LevelObject *self)
{
    clear_field_cache(self);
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

static PyObject *level_box(LevelObject *self, void *Py_UNUSED(closure))
{
    return new_rect(self->snapshot->core.solid.bitmap.box);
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
    METHOD("_from_mask", level_from_mask, METH_VARARGS | METH_CLASS, NULL),
    METHOD("_copy", level_copy, METH_VARARGS | METH_CLASS, NULL),
    METHOD("_attach", level_attach, METH_VARARGS, NULL),
    METHOD("_share_layer", level_share_layer, METH_O, NULL),
    METHOD("_from_tiles", level_from_tiles, METH_VARARGS | METH_CLASS, NULL),
    METHOD("_put_slots", level_put_slots, METH_VARARGS, NULL),
    METHOD("_slot_in", level_slot_in, METH_O, NULL),
    METHOD("_tile_state", level_tile_state, METH_NOARGS, NULL),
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
