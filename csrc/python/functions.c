/* The module's function table, and the functions that belong to no subject. Most of those check
 * arguments for the Python layer. */
#include "python/common/binding.h"

#include "core/simd/kernels.h"
#include "docstrings.h"
#include "python/common/batch.h"
#include "python/field/one_off_sweeps.h"
#include "python/level/sample.h"
#include "python/mask/mask_poses.h"
#include "python/mask/pygame_sprites.h"
#include "python/mask/sprites.h"
#include "python/rule/rules_type.h"
#include "python/world/body_type.h"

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
                "sweep(solid, collider, start, end, *, ignores=(), includes=())\n--\n\n" DOC_sweep),
    FAST_METHOD("raycast", raycast,
                "raycast(solid, start, end, *, ignores=(), includes=())\n--\n\n" DOC_raycast),
    FAST_METHOD("collide", collide, "collide(a, position_a, b, position_b)\n--\n\n" DOC_collide),
    FAST_METHOD("colliding_pairs", colliding_pairs,
                "colliding_pairs(masks_a, positions_a, masks_b=None, "
                "positions_b=None)\n--\n\n" DOC_colliding_pairs),
    FAST_METHOD("collide_swept", collide_swept,
                "collide_swept(a, start_a, end_a, b, start_b, end_b)\n--\n\n" DOC_collide_swept),
    FAST_METHOD("collide_mask", collide_mask, "collide_mask(left, right)\n--\n\n" DOC_collide_mask),
    FAST_METHOD("overlapping_sprites", overlapping_sprites, DOC_overlapping_sprites),
    FAST_METHOD("first_hits", first_hits, DOC_first_hits),
    METHOD("check_rule", check_rule_function, METH_O, DOC_check_rule),
    FAST_METHOD("pose", pose, DOC_pose),
    FAST_METHOD("to_origin", to_origin, DOC_to_origin),
    METHOD("simd", simd, METH_NOARGS, "simd()\n--\n\n" DOC_simd),
    FAST_METHOD("advance", advance_remainder, DOC_advance),
    FAST_METHOD("sample", sample, DOC_sample),
    FAST_METHOD("to_point", to_point, DOC_to_point),
    FAST_METHOD("to_points", to_points, DOC_to_points),
    {0},
};
