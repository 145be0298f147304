/* LevelBase: its constructors and attributes. Edits are in level_edits.c. */
#include "python/level/level_type.h"

#include <structmember.h>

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

PyObject *new_level(PyTypeObject *type, bool made, pc_level *core)
{
    layer_snapshot *layer = new_layer_snapshot(made, core);
    PyObject *level = level_of_layer(type, layer);
    release_layer_snapshot(layer);
    return level;
}

PyObject *level_from_mask(PyTypeObject *type, MaskObject *solid)
{
    pc_level core;
    return new_level(type, pc_level_from_mask(&core, &solid->core, 0), &core);
}

/* Returns a level that shares the solid pixels of each level in `sources`. Those are its solid
 * layer, its one-way layer or None, and the sensors `names`. */
PyObject *level_from_layers(PyTypeObject *type, PyObject *sources, PyObject *names, PyObject *sides)
{
    int32_t walls;
    if (!parse_integer(sides, "walls", 0, 15, &walls))
        return NULL;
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
    return adopt_snapshot(type, new_level_snapshot(layers, (unsigned)walls), names);
}

/* A copy. The two share their layers and fields until either is edited. */
PyObject *level_share(LevelObject *self)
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

/* A new Level whose solid pixels are that layer as it is now, or None if there
 * are no platforms. The two share memory until either is edited. For "solid" it is this level. */
PyObject *level_share_layer(LevelObject *self, PyObject *name)
{
    int index;
    if (!parse_layer(self, name, &index))
        return NULL;
    if (index == SOLID_LAYER || !self->snapshot->layers[index])
        return Py_NewRef(index == SOLID_LAYER ? (PyObject *)self : Py_None);
    return level_of_layer(Py_TYPE(self), self->snapshot->layers[index]);
}

void level_dealloc(LevelObject *self)
{
    PyMem_Free(self->fields.buckets);
    release_level_snapshot(self->snapshot);
    Py_XDECREF(self->sensor_names);
    Py_TYPE(self)->tp_free(self);
}

PyObject *level_crop(LevelObject *self, pc_rect region)
{
    pc_mask part;
    if (!check_mask_box(region, "the region to flatten"))
        return NULL;
    return adopt_mask(pc_level_crop(&part, &self->snapshot->core, region), &part);
}

/* For tests, on one thread. Fills the unbuilt blocks of its fields with noise. */
PyObject *level_poison_fields(LevelObject *self)
{
    EACH_ENTRY(cached_field, field, &solid_layer(self)->fields.table)
        if (field->core.difference.lazy)
            pc_blocks_poison(field->core.difference.lazy);
    Py_RETURN_NONE;
}

/* For tests. A list of the memory that each of its fields takes, unused or not. */
PyObject *level_field_bytes(LevelObject *self)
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

PyObject *level_get_box(LevelObject *self)
{
    return new_rect(pc_level_box(&self->snapshot->core));
}

PyObject *level_get_walls(LevelObject *self)
{
    return PyLong_FromUnsignedLong(self->snapshot->core.walls);
}

PyObject *level_get_tile_size(LevelObject *self)
{
    const pc_layer *solid = &self->snapshot->core.solid;
    return solid->grid.cells ? new_point(solid->tile_size) : Py_NewRef(Py_None);
}

PyObject *level_get_version(LevelObject *self)
{
    return PyLong_FromUnsignedLongLong(self->snapshot->version);
}

PyObject *level_get_edits(LevelObject *self)
{
    return PyLong_FromUnsignedLongLong(self->edits);
}

static PyMemberDef level_members[] = {
    {"sensors", T_OBJECT_EX, offsetof(LevelObject, sensor_names), READONLY, DOC_LevelBase_sensors},
    {0},
};

PyTypeObject LevelBase_Type = {
    SLOTS_OF_LevelBase,
    .tp_name = "pixcol._core.LevelBase",
    .tp_flags = Py_TPFLAGS_DEFAULT | Py_TPFLAGS_BASETYPE,
    .tp_members = level_members,
};
