/* Sweeps that need no Field, and the line that they follow. */
#include "python/field/field_type.h"

#include "core/base/line.h"
#include "python/common/arguments.h"
#include "python/field/results.h"
#include "python/world/world_queries.h"

enum { MAX_LINE_POINTS = 1 << 26 };

PyObject *module_line(pc_point start, pc_point end)
{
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

/* Sweeps through a World, a Level or a mask without precomputing a field. */
static PyObject *sweep_once(PyObject *solid, const pc_mask *collider, pc_point start, pc_point end,
                            PyObject *ignores, PyObject *includes)
{
    query_obstacles query;
    if (!begin_query(&query, solid, ignores, includes))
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

PyObject *module_sweep(PyObject *solid, MaskObject *collider, pc_point start, pc_point end,
                       PyObject *ignores, PyObject *includes)
{
    return sweep_once(solid, &collider->core, start, end, ignores, includes);
}

PyObject *module_raycast(PyObject *solid, pc_point start, pc_point end, PyObject *ignores,
                         PyObject *includes)
{
    uint64_t pixel = 1;
    return sweep_once(solid, &(pc_mask){{0, 0, 1, 1}, &pixel}, start, end, ignores, includes);
}
