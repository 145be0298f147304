/* The module's function table, and the functions that have no file of their own: Minkowski sums,
 * lines, one-off sweeps, and argument conversion for the Python layer. */
#include "python/level/level_type.h"

#include "core/base/line.h"
#include "core/mask/minkowski.h"
#include "core/simd/kernels.h"
#include "docstrings.h"
#include "python/common/batch.h"
#include "python/field/results.h"
#include "python/level/sample.h"
#include "python/mask/mask_poses.h"
#include "python/mask/pygame_sprites.h"
#include "python/mask/sprites.h"
#include "python/rule/rules_type.h"
#include "python/world/body_type.h"

enum { MAX_LINE_POINTS = 1 << 26 };

static PyObject *compute_minkowski(const pc_mask *a, const pc_mask *b, bool subtract)
{
    pc_rect box = subtract ? pc_rect_difference(a->box, b->box) : pc_rect_sum(a->box, b->box);
    bool empty = pc_rect_empty(a->box) || pc_rect_empty(b->box), made;
    if (!empty && !check_mask_box(box, "the result"))
        return NULL;
    pc_mask result;
    WITHOUT_GIL_IF(!empty && is_large(box),
                   made = (subtract ? pc_minkowski_difference : pc_minkowski_sum)(&result, a, b));
    return adopt_mask(made, &result);
}

static PyObject *minkowski(const char *function, bool subtract, FAST_ARGS)
{
    const signature wanted = {function, 2, 2, {"a", "b"}};
    PyObject *found[2] = {0};
    if (!unpack(&wanted, args, nargs, kwnames, found))
        return NULL;
    MaskObject *a = as_mask(found[0], "a"), *b = a ? as_mask(found[1], "b") : NULL;
    PyObject *result = b ? compute_minkowski(&a->core, &b->core, subtract) : NULL;
    Py_XDECREF(a);
    Py_XDECREF(b);
    return result;
}

static PyObject *minkowski_sum(PyObject *Py_UNUSED(module), FAST_ARGS)
{
    return minkowski("minkowski_sum", false, args, nargs, kwnames);
}

static PyObject *minkowski_difference(PyObject *Py_UNUSED(module), FAST_ARGS)
{
    return minkowski("minkowski_difference", true, args, nargs, kwnames);
}

static bool parse_start_and_end(PyObject *const *found, pc_point *start, pc_point *end)
{
    return parse_point(found[0], "start", POSITION, start) &&
           parse_point(found[1], "end", POSITION, end);
}

static PyObject *line(PyObject *Py_UNUSED(module), FAST_ARGS)
{
    static const signature wanted = {"line", 2, 2, {"start", "end"}};
    PyObject *found[2] = {0};
    pc_point start, end;
    if (!unpack(&wanted, args, nargs, kwnames, found) || !parse_start_and_end(found, &start, &end))
        return NULL;
    pc_line stepper = pc_line_between(start, end);
    if (stepper.remaining >= MAX_LINE_POINTS)
        return PyErr_Format(
            PyExc_ValueError,
            "the line from start to end has %lld points, but the limit is 2^%d (%d)",
            (long long)stepper.remaining + 1, EXPONENT_OF(MAX_LINE_POINTS), MAX_LINE_POINTS);
    npy_intp shape[2] = {(npy_intp)stepper.remaining + 1, 2};
    PyObject *array = PyArray_SimpleNew(2, shape, NPY_INT32);
    if (!array)
        return NULL;
    pc_point *point = PyArray_DATA((PyArrayObject *)array);
    for (*point = start; stepper.remaining > 0; *++point = stepper.at)
        pc_line_step(&stepper);
    return array;
}

/* Sweeps through a World, a Level or a mask without precomputing a field. `rest` holds the
 * arguments `start`, `end` and `ignores`. */
static PyObject *sweep_once(PyObject *solid, const pc_mask *collider, PyObject *const *rest)
{
    pc_point start, end;
    pinned_obstacles pinned;
    if (!parse_start_and_end(rest, &start, &end) || !pin_obstacles(&pinned, solid, rest[2]))
        return NULL;
    MaskObject *mask = NULL;
    pc_level mask_level = {0};
    if (!pinned.core.level) {
        if (!(mask = as_mask(solid, "solid")))
            return NULL;
        mask_level.solid.bitmap = mask->core;
    }
    pc_field field;
    PyObject *result = NULL;
    if (pc_field_new(&field, mask ? &mask_level : pinned.core.level, collider, false) ||
        no_memory()) {
        field.members = pinned.core.members;
        field.viewer.groups = pinned.core.groups;
        pc_sweep swept;
        pc_rect span = pc_rect_between(start, end);
        /* Each step may test the whole collider, so a large collider or a long line is slow. */
        WITHOUT_GIL_IF(8 * pc_word_count(collider->box) >= RELEASE_GIL_BYTES / 16 ||
                           pc_max(pc_width(span), pc_height(span)) >= 1 << 16,
                       swept = pc_field_sweep(&field, start, end));
        result = swept.cancelled ? NULL : new_sweep(swept, field.members);
        pc_field_free(&field);
    }
    unpin_obstacles(&pinned);
    Py_XDECREF(mask);
    return result;
}

static PyObject *sweep(PyObject *Py_UNUSED(module), FAST_ARGS)
{
    static const signature wanted = {
        "sweep", 4, 4, {"solid", "collider", "start", "end", "ignores"}};
    PyObject *found[5] = {0};
    MaskObject *collider;
    if (!unpack(&wanted, args, nargs, kwnames, found) || !(collider = as_collider(found[1])))
        return NULL;
    PyObject *result = sweep_once(found[0], &collider->core, found + 2);
    Py_DECREF(collider);
    return result;
}

static PyObject *raycast(PyObject *Py_UNUSED(module), FAST_ARGS)
{
    static const signature wanted = {"raycast", 3, 3, {"solid", "start", "end", "ignores"}};
    PyObject *found[4] = {0};
    if (!unpack(&wanted, args, nargs, kwnames, found))
        return NULL;
    uint64_t pixel = 1;
    return sweep_once(found[0], &(pc_mask){{0, 0, 1, 1}, &pixel}, found + 1);
}

static PyObject *simd(PyObject *Py_UNUSED(module), PyObject *Py_UNUSED(none))
{
    return PyUnicode_FromString(pc_simd->name);
}

static PyObject *check_rule_function(PyObject *Py_UNUSED(module), PyObject *rule)
{
    return check_rule(rule) ? Py_NewRef(Py_None) : NULL;
}

/* to_point(point, name, whole=False). This and the next two functions let the Python layer accept
 * exactly the same points, with the same errors, as the binding does. */
static PyObject *to_point(PyObject *Py_UNUSED(module), FAST_ARGS)
{
    static const signature wanted = {"to_point", 2, 3, {"point", "name", "whole"}};
    PyObject *found[3] = {0};
    const char *name;
    bool whole = false;
    pc_point point;
    if (!unpack(&wanted, args, nargs, kwnames, found) || !parse_text(found[1], "name", &name) ||
        !parse_flag(found[2], &whole) ||
        !parse_point(found[0], name, whole ? WHOLE : POSITION, &point))
        return NULL;
    return new_point(point);
}

static PyObject *to_origin(PyObject *Py_UNUSED(module), FAST_ARGS)
{
    static const signature wanted = {"to_origin", 2, 2, {"origin", "size"}};
    PyObject *found[2] = {0};
    pc_point size, origin;
    if (!unpack(&wanted, args, nargs, kwnames, found) ||
        !parse_point(found[1], "size", WHOLE, &size) || !parse_origin(found[0], size, &origin))
        return NULL;
    return new_point(origin);
}

static PyObject *to_points(PyObject *Py_UNUSED(module), FAST_ARGS)
{
    static const signature wanted = {"to_points", 2, 2, {"points", "name"}};
    PyObject *found[2] = {0};
    batch_input input = {.kind = POSITION};
    if (!unpack(&wanted, args, nargs, kwnames, found) || !parse_text(found[1], "name", &input.name))
        return NULL;
    input.object = found[0];
    batch rows;
    PyObject *points =
        batch_start(&rows, input, NO_INPUT, NULL) ? new_column(&rows, POINT_COLUMN) : NULL;
    if (points)
        memcpy(column_data(points), rows.first.points, (size_t)rows.count * sizeof(pc_point));
    batch_free(&rows);
    return points;
}

PyMethodDef module_functions[] = {
    FAST_METHOD("minkowski_sum", minkowski_sum, "minkowski_sum(a, b)\n--\n\n" DOC_minkowski_sum),
    FAST_METHOD("minkowski_difference", minkowski_difference,
                "minkowski_difference(a, b)\n--\n\n" DOC_minkowski_difference),
    FAST_METHOD("line", line, "line(start, end)\n--\n\n" DOC_line),
    FAST_METHOD("sweep", sweep,
                "sweep(solid, collider, start, end, *, ignores=())\n--\n\n" DOC_sweep),
    FAST_METHOD("raycast", raycast,
                "raycast(solid, start, end, *, ignores=())\n--\n\n" DOC_raycast),
    FAST_METHOD("collide", collide, "collide(a, position_a, b, position_b)\n--\n\n" DOC_collide),
    FAST_METHOD("colliding_pairs", colliding_pairs,
                "colliding_pairs(masks_a, positions_a, masks_b=None, "
                "positions_b=None)\n--\n\n" DOC_colliding_pairs),
    FAST_METHOD("collide_swept", collide_swept,
                "collide_swept(a, start_a, end_a, b, start_b, end_b)\n--\n\n" DOC_collide_swept),
    FAST_METHOD("collide_mask", collide_mask, "collide_mask(left, right)\n--\n\n" DOC_collide_mask),
    METHOD("overlapping_sprites", overlapping_sprites, METH_VARARGS, DOC_overlapping_sprites),
    METHOD("first_hits", first_hits, METH_VARARGS, DOC_first_hits),
    METHOD("check_rule", check_rule_function, METH_O, DOC_check_rule),
    FAST_METHOD("pose", pose, DOC_pose),
    FAST_METHOD("to_origin", to_origin, DOC_to_origin),
    METHOD("simd", simd, METH_NOARGS, "simd()\n--\n\n" DOC_simd),
    METHOD("advance", advance, METH_VARARGS, DOC_advance),
    FAST_METHOD("sample", sample, DOC_sample),
    FAST_METHOD("to_point", to_point, DOC_to_point),
    FAST_METHOD("to_points", to_points, DOC_to_points),
    {0},
};
