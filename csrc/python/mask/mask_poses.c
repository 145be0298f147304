/* Reads poses, and makes Masks in them. See mask_poses.h. */
#include "python/mask/mask_poses.h"

#include <float.h>

#include "python/common/arguments.h"

bool parse_pose(PyObject *angle, PyObject *scale, PyObject *pivot, pc_pose *pose)
{
    const bool per_axis = PySequence_Check(scale);
    if (!parse_real(angle, "angle", -PC_MAX_ANGLE, PC_MAX_ANGLE, &pose->angle) ||
        !(per_axis ? parse_real_pair : parse_real)(scale, "scale", 1 / PC_MAX_SCALE, PC_MAX_SCALE,
                                                   pose->scale))
        return false;
    pose->scale[1] = pose->scale[per_axis];
    pose->has_pivot = pivot != Py_None;
    return !pose->has_pivot ||
           parse_real_pair(pivot, "pivot", -PC_MAX_COORDINATE, PC_MAX_COORDINATE, pose->pivot);
}

PyObject *module_pose(PyObject *angle, PyObject *scale, bool flip_x, bool flip_y, PyObject *pivot)
{
    pc_pose options = {.flip_x = flip_x, .flip_y = flip_y};
    if (!parse_pose(angle, scale, pivot, &options))
        return NULL;
    const pc_affine m = pc_pose_map(&options, (pc_rect){0, 0, 0, 0});
    return Py_BuildValue("(dddddd)", m.xx, m.xy, m.yx, m.yy, m.x0, m.y0);
}

bool make_sampler(pc_rect source, pc_affine map, const char *what, pc_rect *result,
                  pc_sampler *sampler)
{
    if (!pc_transformed_box(result, source, map))
        PyErr_Format(PyExc_ValueError, "%s would lie beyond +-2^%d", what,
                     EXPONENT_OF(PC_MAX_COORDINATE));
    else if (!check_mask_box(*result, what))
        return false;
    else if (!pc_sampler_of_map(sampler, *result, source, map))
        PyErr_SetString(PyExc_ValueError, "the scale is too extreme for a mask of this size");
    else
        return true;
    return false;
}

static PyObject *transform_mask(const pc_mask *source, pc_affine map)
{
    pc_rect box = {0, 0, 0, 0};
    pc_sampler sampler;
    pc_mask result;
    if (pc_rect_empty(source->box))
        return adopt_mask(pc_mask_new(&result, box), &result);
    if (!make_sampler(source->box, map, "the result", &box, &sampler))
        return NULL;
    bool made;
    WITHOUT_GIL_IF(is_large(box), made = pc_mask_resample(&result, box, source, &sampler));
    return adopt_mask(made, &result);
}

PyObject *mask_flip_scale_rotate(MaskObject *self, PyObject *angle, PyObject *scale, bool flip_x,
                                 bool flip_y, PyObject *pivot)
{
    pc_pose options = {.flip_x = flip_x, .flip_y = flip_y};
    if (!parse_pose(angle, scale, pivot, &options))
        return NULL;
    return transform_mask(&self->core, pc_pose_map(&options, self->core.box));
}

PyObject *mask_transform(MaskObject *self, PyObject *map)
{
    PyObject *const *items = tuple_items(map, "map", 6);
    double m[6];
    for (int i = 0; i < 6; i++)
        if (!items || !parse_real(items[i], "each number of a transform", -DBL_MAX, DBL_MAX, &m[i]))
            return NULL;
    return transform_mask(&self->core, (pc_affine){m[0], m[1], m[2], m[3], m[4], m[5]});
}
