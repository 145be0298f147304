/* Turns a pose into an affine map, and that into the core's fixed-point sampler. See pose.h. */
#include "python/mask/pose.h"

#include <math.h>

#include "python/common/arguments.h"

static bool is_whole(double number)
{
    return number == floor(number);
}

bool parse_pose(PyObject *args, pose_options *pose)
{
    PyObject *angle, *scale, *pivot;
    int flip_x, flip_y;
    if (!PyArg_ParseTuple(args, "OOppO", &angle, &scale, &flip_x, &flip_y, &pivot) ||
        !parse_real(angle, "angle", -MAX_ANGLE, MAX_ANGLE, &pose->angle) ||
        !parse_real_pair(pivot, "pivot", -PC_MAX_COORDINATE, PC_MAX_COORDINATE, pose->pivot))
        return false;
    bool per_axis = PySequence_Check(scale);
    if (!(per_axis ? parse_real_pair : parse_real)(scale, "scale", 1 / MAX_SCALE, MAX_SCALE,
                                                   pose->scale))
        return false;
    pose->scale[1] = pose->scale[per_axis];
    pose->flip_x = flip_x;
    pose->flip_y = flip_y;
    return true;
}

/* The first test only saves time: fmod is slow, and most angles have a fraction. */
static bool is_right_angle(double angle)
{
    return is_whole(angle) && fmod(angle, 90) == 0;
}

bool pose_can_tie(const pose_options *pose)
{
    return is_right_angle(pose->angle) && is_whole(pose->scale[0]) && is_whole(pose->scale[1]) &&
           is_whole(2 * pose->pivot[0]) && is_whole(2 * pose->pivot[1]);
}

affine pose_map(const pose_options *pose)
{
    const double angle = fmod(pose->angle, 360), *scale = pose->scale, *pivot = pose->pivot;
    double radians = angle * (3.14159265358979323846 / 180), c = cos(radians), s = sin(radians);
    bool right_angle = is_right_angle(angle);
    c = right_angle ? round(c) : c;
    s = right_angle ? round(s) : s;
    /* In a tie, rounding errors would choose the side. A shift of a quarter pixel breaks all ties
     * the same way, and is too small to change any other pixel. */
    double nudge = pose_can_tie(pose) ? -0.25 : 0;
    double sx = pose->flip_x ? -scale[0] : scale[0], sy = pose->flip_y ? -scale[1] : scale[1];
    affine map = {c * sx, s * sy, -s * sx, c * sy, 0, 0};
    map.x0 = pivot[0] - map.xx * pivot[0] - map.xy * pivot[1] + nudge;
    map.y0 = pivot[1] - map.yx * pivot[0] - map.yy * pivot[1] + nudge;
    return map;
}

PyObject *pose(PyObject *Py_UNUSED(module), PyObject *args)
{
    pose_options options;
    if (!parse_pose(args, &options))
        return NULL;
    affine m = pose_map(&options);
    return Py_BuildValue("(dddddd)", m.xx, m.xy, m.yx, m.yy, m.x0, m.y0);
}

/* On one axis, finds the range of pixels whose centres may lie in the transformed `box`. That
 * axis's coordinate is by_x * x + by_y * y + shift, and `end` is exclusive. Returns false, without
 * raising, if the range is beyond the coordinate limit. */
static bool transformed_range(double by_x, double by_y, double shift, pc_rect box, int32_t *first,
                              int32_t *end)
{
    double low = fmin(by_x * box.x0, by_x * box.x1) + fmin(by_y * box.y0, by_y * box.y1) + shift;
    double high = fmax(by_x * box.x0, by_x * box.x1) + fmax(by_y * box.y0, by_y * box.y1) + shift;
    if (!(fabs(low) <= PC_MAX_COORDINATE && fabs(high) <= PC_MAX_COORDINATE + PC_MAX_SIDE))
        return false;
    *first = (int32_t)ceil(low - 0.5);
    *end = (int32_t)floor(high + 0.5);
    return true;
}

static int64_t to_fixed(double number)
{
    return llround(number * (1 << PC_SAMPLE_BITS));
}

bool make_sampler(pc_rect source, affine m, const char *what, pc_rect *result, pc_sampler *sampler)
{
    pc_rect box;
    if (!transformed_range(m.xx, m.xy, m.x0, source, &box.x0, &box.x1) ||
        !transformed_range(m.yx, m.yy, m.y0, source, &box.y0, &box.y1)) {
        PyErr_Format(PyExc_ValueError, "%s would lie beyond +-2^%d", what,
                     EXPONENT_OF(PC_MAX_COORDINATE));
        return false;
    }
    if (!check_mask_box(box, what))
        return false;

    /* (u, v) is where the centre of the result's first pixel falls in the source. */
    double det = m.xx * m.yy - m.xy * m.yx, x = box.x0 + 0.5 - m.x0, y = box.y0 + 0.5 - m.y0;
    affine inverse = {m.yy / det, -m.xy / det, -m.yx / det, m.xx / det, 0, 0};
    double u = inverse.xx * x + inverse.xy * y - source.x0,
           v = inverse.yx * x + inverse.yy * y - source.y0;
    /* Every sample position must fit the sampler's 62-bit fixed-point numbers. */
    double farthest = fabs(u) + fabs(v) +
                      (fabs(inverse.xx) + fabs(inverse.yx)) * (pc_width(box) + 1) +
                      (fabs(inverse.xy) + fabs(inverse.yy)) * (pc_height(box) + 1);
    if (!(farthest < ldexp(1, 62 - PC_SAMPLE_BITS))) {
        PyErr_SetString(PyExc_ValueError, "the scale is too extreme for a mask of this size");
        return false;
    }
    *result = box;
    *sampler = (pc_sampler){{to_fixed(u), to_fixed(v)},
                            {to_fixed(inverse.xx), to_fixed(inverse.yx)},
                            {to_fixed(inverse.xy), to_fixed(inverse.yy)}};
    return true;
}

static PyObject *transform_mask(const pc_mask *source, affine map)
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

PyObject *mask_flip_scale_rotate(MaskObject *self, PyObject *args)
{
    pose_options options;
    return parse_pose(args, &options) ? transform_mask(&self->core, pose_map(&options)) : NULL;
}

PyObject *mask_transform(MaskObject *self, PyObject *args)
{
    affine m;
    return PyArg_ParseTuple(args, "(dddddd)", &m.xx, &m.xy, &m.yx, &m.yy, &m.x0, &m.y0)
               ? transform_mask(&self->core, m)
               : NULL;
}
