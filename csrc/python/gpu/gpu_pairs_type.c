/* Builds a GpuPairs from rows (a, b, offset), or from a column for each of those. */
#include "python/gpu/gpu_pairs_type.h"

#include <structmember.h>

#include "core/base/list.h"
#include "python/common/arguments.h"
#include "python/gpu/gpu_sprite_type.h"

enum { RECENT_BITS = 7 };

typedef struct {
    GpuPairsObject *pairs;
    PyObject *to_sprite; /* (object, argument name) -> Sprite */
    /* The arrays that `pairs` owns, while they grow. It keeps the counts itself. */
    PC_LIST(pc_gpu_sprite) sprites;
    PC_LIST(pc_gpu_pair) rows;
    /* The sprites added lately, by address, so that most repeats are not added again. */
    struct {
        PyObject *object;
        int32_t index;
    } recent[1 << RECENT_BITS];
} builder;

static bool start(builder *b, PyObject *to_sprite)
{
    *b =
        (builder){(GpuPairsObject *)PyType_GenericAlloc(&GpuPairs_Type, 0), .to_sprite = to_sprite};
    return b->pairs && (b->pairs->owners = PyList_New(0)) && (b->pairs->textures = PyList_New(0));
}

static PyObject *finish(builder *b, bool done)
{
    if (!done)
        Py_CLEAR(b->pairs);
    return (PyObject *)b->pairs;
}

/* Appends a Mask or a Sprite to the table of sprites. Returns its index, or -1. */
static int32_t append_sprite(builder *b, PyObject *object)
{
    GpuPairsObject *pairs = b->pairs;
    Py_ssize_t index = PyList_GET_SIZE(pairs->owners);
    if (!PC_RESERVE_TOTAL(b->sprites, index + 1)) {
        no_memory();
        return -1;
    }
    pc_gpu_sprite *sprites = pairs->core.sprites = b->sprites.items;
    bool is_sprite = is_gpu_sprite(object);
    GpuSpriteObject *sprite = (GpuSpriteObject *)object;
    sprites[index] = is_sprite ? sprite->core : sprite_of_mask((MaskObject *)object);
    if (is_sprite && !sprite->source) {
        PyErr_SetString(PyExc_TypeError, "the Sprite has not been initialised");
        return -1;
    }
    if (!sprites[index].source.mask && PyList_Append(pairs->textures, sprite->source) < 0)
        return -1;
    return PyList_Append(pairs->owners, object) < 0 ? -1 : (int32_t)index;
}

static GpuSpriteObject *convert(builder *b, PyObject *object, const char *name, Py_ssize_t row)
{
    PyObject *sprite = PyObject_CallFunction(
        b->to_sprite, "ON", object,
        row < 0 ? PyUnicode_FromString(name) : PyUnicode_FromFormat("%s row %zd", name, row));
    if (sprite && !is_gpu_sprite(sprite)) {
        PyErr_SetString(PyExc_TypeError, "to_sprite must return a GpuSprite");
        Py_CLEAR(sprite);
    }
    return (GpuSpriteObject *)sprite;
}

/* Finds or adds a sprite, which may be anything that Sprite() accepts. Returns its index, or -1.
 * Errors call it `name`, and give its `row` unless that is negative. */
static int32_t sprite_index(builder *b, PyObject *object, const char *name, Py_ssize_t row)
{
    size_t slot = (size_t)((uint64_t)(uintptr_t)object * 0x9e3779b97f4a7c15u >> (64 - RECENT_BITS));
    if (b->recent[slot].object == object)
        return b->recent[slot].index;
    int32_t index;
    if (is_gpu_sprite(object) || PyObject_TypeCheck(object, &MaskBase_Type)) {
        index = append_sprite(b, object);
    } else {
        GpuSpriteObject *sprite = convert(b, object, name, row);
        index = sprite ? append_sprite(b, (PyObject *)sprite) : -1;
        /* Only a texture stays alive in its sprite. An array may be freed, or changed and reused.
         */
        bool is_texture = sprite && sprite->source == object;
        Py_XDECREF(sprite);
        if (!is_texture)
            return index;
    }
    b->recent[slot].object = index < 0 ? NULL : object;
    return b->recent[slot].index = index;
}

static bool reserve_rows(builder *b, Py_ssize_t count)
{
    if (count > PC_MAX_PAIRS) {
        PyErr_Format(PyExc_ValueError, "a call is limited to 2^%d pairs",
                     EXPONENT_OF(PC_MAX_PAIRS));
        return false;
    }
    bool reserved = PC_RESERVE_TOTAL(b->rows, count);
    b->pairs->core.rows = b->rows.items;
    return reserved || no_memory();
}

/* Appends the pair in a tuple (a, b, offset), for which a row must have been reserved. */
static bool append_row(builder *b, PyObject *tuple)
{
    if (!PyTuple_CheckExact(tuple) || PyTuple_GET_SIZE(tuple) != 3) {
        PyErr_SetString(PyExc_TypeError, "a pair must be a tuple (a, b, offset)");
        return false;
    }
    pc_gpu_pair *row = &b->pairs->core.rows[b->pairs->core.count];
    bool valid = (row->a = sprite_index(b, PyTuple_GET_ITEM(tuple, 0), "a", -1)) >= 0 &&
                 (row->b = sprite_index(b, PyTuple_GET_ITEM(tuple, 1), "b", -1)) >= 0 &&
                 parse_point(PyTuple_GET_ITEM(tuple, 2), "offset", POSITION, &row->offset);
    b->pairs->core.count += valid;
    return valid;
}

PyObject *gpu_pairs_from_one(PyObject *pair, PyObject *to_sprite)
{
    builder b;
    return finish(&b, start(&b, to_sprite) && reserve_rows(&b, 1) && append_row(&b, pair));
}

/* Like append_row, but `check_row` gets any row that it refuses, to convert it or to raise. */
static bool append_any_row(builder *b, PyObject *row, PyObject *check_row)
{
    if (append_row(b, row))
        return true;
    if (!PyErr_ExceptionMatches(PyExc_TypeError) && !PyErr_ExceptionMatches(PyExc_ValueError))
        return false;
    PyErr_Clear();
    PyObject *tuple = PyObject_CallFunction(check_row, "iO", (int)b->pairs->core.count, row);
    bool valid = tuple && append_row(b, tuple);
    Py_XDECREF(tuple);
    return valid;
}

PyObject *gpu_pairs_from_rows(PyObject *rows, PyObject *to_sprite, PyObject *check_row)
{
    PyObject *iterator = PyObject_GetIter(rows), *row;
    builder b;
    if (!iterator)
        return NULL;
    bool valid = start(&b, to_sprite);
    while (valid && (row = PyIter_Next(iterator))) {
        valid = reserve_rows(&b, b.pairs->core.count + 1) && append_any_row(&b, row, check_row);
        Py_DECREF(row);
    }
    Py_DECREF(iterator);
    return finish(&b, !PyErr_Occurred());
}

/* The arguments of from_columns. Each has an item for each row, or one for all rows. */
typedef struct {
    PyObject *a, *b;                          /* tuples */
    PyArrayObject *offsets, *angles, *scales; /* two-dimensional; the last two may be NULL */
} columns;

static bool read_column(PyObject *object, int dtype, int min_width, PyArrayObject **column)
{
    if (object == Py_None && dtype == NPY_DOUBLE)
        return true;
    *column = (PyArrayObject *)object;
    if (PyArray_Check(object) && PyArray_NDIM(*column) == 2 && PyArray_ISBEHAVED_RO(*column) &&
        PyArray_EquivTypenums(PyArray_TYPE(*column), dtype) && PyArray_DIM(*column, 1) >= min_width)
        return true;
    PyErr_SetString(PyExc_TypeError, "a column has the wrong shape or dtype");
    return false;
}

static void *item_in_row(PyArrayObject *column, Py_ssize_t row, int axis)
{
    return PyArray_GETPTR2(column, PyArray_DIM(column, 0) == 1 ? 0 : row,
                           PyArray_DIM(column, 1) == 1 ? 0 : axis);
}

/* Returns the number of rows, or -1 if the columns disagree about it. */
static Py_ssize_t count_rows(const columns *given)
{
    const char *names[] = {"offsets", "a", "b", "angles", "scales"};
    Py_ssize_t lengths[] = {PyArray_DIM(given->offsets, 0), PyTuple_GET_SIZE(given->a),
                            PyTuple_GET_SIZE(given->b),
                            given->angles ? PyArray_DIM(given->angles, 0) : 1,
                            given->scales ? PyArray_DIM(given->scales, 0) : 1};
    int longest = 0;
    for (int i = 1; i < 5; i++) {
        if (lengths[longest] == 1)
            longest = i;
        if (lengths[i] != 1 && lengths[i] != lengths[longest]) {
            PyErr_Format(PyExc_ValueError, "%s and %s must be equally long, not %zd and %zd rows",
                         names[longest], names[i], lengths[longest], lengths[i]);
            return -1;
        }
    }
    return lengths[longest];
}

/* The index of the sprite that a column has in `row`. `previous` is that of the row before. */
static int32_t sprite_in_row(builder *b, PyObject *column, const char *name, Py_ssize_t row,
                             int32_t previous)
{
    if (PyTuple_GET_SIZE(column) > 1)
        return sprite_index(b, PyTuple_GET_ITEM(column, row), name, row);
    return row ? previous : sprite_index(b, PyTuple_GET_ITEM(column, 0), name, -1);
}

/* Reads a number from a column, unless that is NULL. */
static bool read_real(PyArrayObject *column, const char *name, Py_ssize_t row, int axis,
                      double minimum, double maximum, double *number)
{
    if (!column)
        return true;
    *number = *(double *)item_in_row(column, row, axis);
    if (*number >= minimum && *number <= maximum)
        return true;
    char name_and_row[48];
    PyOS_snprintf(name_and_row, sizeof name_and_row, "%s row %zd", name, row);
    PyObject *object = PyFloat_FromDouble(*number);
    if (object) /* This raises the error that a single number would get. */
        parse_real(object, name_and_row, minimum, maximum, number);
    Py_XDECREF(object);
    return false;
}

/* Poses a row's second sprite with the angle and scale from the columns, in place of its own. */
static bool pose_row(GpuPairsObject *pairs, const columns *given, Py_ssize_t row)
{
    int32_t index = pairs->core.rows[row].b;
    PyObject *owner = PyList_GET_ITEM(pairs->owners, index);
    pc_pose options = {.scale = {1, 1}};
    pc_rect box = pairs->core.sprites[index].pose.box;
    if (is_gpu_sprite(owner)) {
        options = ((GpuSpriteObject *)owner)->options;
        box = ((GpuSpriteObject *)owner)->unposed_box;
    }
    return read_real(given->angles, "angles", row, 0, -PC_MAX_ANGLE, PC_MAX_ANGLE,
                     &options.angle) &&
           read_real(given->scales, "scales", row, 0, 1 / PC_MAX_SCALE, PC_MAX_SCALE,
                     &options.scale[0]) &&
           read_real(given->scales, "scales", row, 1, 1 / PC_MAX_SCALE, PC_MAX_SCALE,
                     &options.scale[1]) &&
           compute_gpu_pose(box, &options, &pairs->core.poses_of_b[row]);
}

static bool append_columns(builder *b, const columns *given)
{
    pc_gpu_pairs *core = &b->pairs->core;
    Py_ssize_t count = count_rows(given);
    bool posed = count > 0 && (given->angles || given->scales);
    if (count < 0 || !reserve_rows(b, count))
        return false;
    if (posed && !(core->poses_of_b = PyMem_New(pc_gpu_pose, (size_t)count)))
        return no_memory();
    pc_gpu_pair pair = {0};
    for (Py_ssize_t row = 0; row < count; row++) {
        if ((pair.a = sprite_in_row(b, given->a, "a", row, pair.a)) < 0 ||
            (pair.b = sprite_in_row(b, given->b, "b", row, pair.b)) < 0)
            return false;
        pair.offset = (pc_point){*(int32_t *)item_in_row(given->offsets, row, 0),
                                 *(int32_t *)item_in_row(given->offsets, row, 1)};
        core->rows[core->count++] = pair;
        if (!check_result(pair.offset, "an offset") || (posed && !pose_row(b->pairs, given, row)) ||
            (row % 65536 == 65535 && PyErr_CheckSignals() < 0))
            return false;
    }
    return true;
}

PyObject *gpu_pairs_from_columns(PyObject *a, PyObject *b, PyObject *offsets, PyObject *angles,
                                 PyObject *scales, PyObject *to_sprite)
{
    columns given = {.a = a, .b = b};
    builder built;
    if (!read_column(offsets, NPY_INT32, 2, &given.offsets) ||
        !read_column(angles, NPY_DOUBLE, 1, &given.angles) ||
        !read_column(scales, NPY_DOUBLE, 1, &given.scales))
        return NULL;
    return finish(&built, start(&built, to_sprite) && append_columns(&built, &given));
}

void gpu_pairs_dealloc(GpuPairsObject *self)
{
    free(self->core.sprites);
    free(self->core.rows);
    PyMem_Free(self->core.poses_of_b);
    Py_XDECREF(self->owners);
    Py_XDECREF(self->textures);
    Py_TYPE(self)->tp_free(self);
}

static PyMemberDef pairs_members[] = {
    {"count", T_INT, offsetof(GpuPairsObject, core.count), READONLY, NULL},
    {"textures", T_OBJECT, offsetof(GpuPairsObject, textures), READONLY, NULL},
    {0},
};

PyTypeObject GpuPairs_Type = {
    SLOTS_OF_GpuPairs,
    .tp_name = "pixcol._core.GpuPairs",
    .tp_flags = Py_TPFLAGS_DEFAULT,
    .tp_members = pairs_members,
};
