/* Sweeps that need no Field, and the line that they follow. */
#include "python/field/field_type.h"

#include "core/base/line.h"
#include "python/common/arguments.h"
#include "python/field/results.h"
#include "python/world/world_queries.h"

enum { MAX_LINE_POINTS = 1 << 26 };

static bool parse_start_and_end(PyObject *const *found, pc_point *start, pc_point *end)
{
    return parse_point(found[0], "start", POSITION, start) &&
           parse_point(found[1], "end", POSITION, end);
}

PyObject *line(PyObject *Py_UNUSED(module), FAST_ARGS)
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
 * arguments `start`, `end`, `ignores` and `includes`. */
static PyObject *sweep_once(PyObject *solid, const pc_mask *collider, PyObject *const *rest)
{
    pc_point start, end;
    query_obstacles query;
    if (!parse_start_and_end(rest, &start, &end) || !begin_query(&query, solid, rest[2], rest[3]))
        return NULL;
    MaskObject *mask = NULL;
    pc_level mask_level = {0};
    if (!query.core.level) {
        if (!(mask = as_mask(solid, "solid"))) {
            end_query(&query);
            return NULL;
        }
        mask_level.solid.bitmap = mask->core;
    }
    pc_field field;
    PyObject *result = NULL;
    if (pc_field_new(&field, mask ? &mask_level : query.core.level, collider, false) ||
        no_memory()) {
        pc_sweep swept;
        pc_rect span = pc_rect_between(start, end);
        /* Each step may test the whole collider, so a large collider or a long line is slow. */
        WITHOUT_GIL_IF(8 * pc_word_count(collider->box) >= RELEASE_GIL_BYTES / 16 ||
                           pc_max(pc_width(span), pc_height(span)) >= 1 << 16,
                       swept = pc_sweep_obstacles(&field, &query.core, start, end));
        result = swept.cancelled ? NULL : new_sweep(swept, field.members);
        pc_field_free(&field);
    }
    end_query(&query);
    Py_XDECREF(mask);
    return result;
}

PyObject *sweep(PyObject *Py_UNUSED(module), FAST_ARGS)
{
    static const signature wanted = {
        "sweep", 4, 4, {"solid", "collider", "start", "end", "ignores", "includes"}};
    PyObject *found[6] = {0};
    MaskObject *collider;
    if (!unpack(&wanted, args, nargs, kwnames, found) || !(collider = as_collider(found[1])))
        return NULL;
    PyObject *result = sweep_once(found[0], &collider->core, found + 2);
    Py_DECREF(collider);
    return result;
}

PyObject *raycast(PyObject *Py_UNUSED(module), FAST_ARGS)
{
    static const signature wanted = {
        "raycast", 3, 3, {"solid", "start", "end", "ignores", "includes"}};
    PyObject *found[5] = {0};
    if (!unpack(&wanted, args, nargs, kwnames, found))
        return NULL;
    uint64_t pixel = 1;
    return sweep_once(found[0], &(pc_mask){{0, 0, 1, 1}, &pixel}, found + 1);
}
