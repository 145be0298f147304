/* New masks from old. The Python layer gives these their public names. */
#include "mask_type.h"

#include <math.h>

#include "../core/transform.h"
#include "arguments.h"

static bool parse_region(PyObject *region, pc_rect *box)
{
    return parse_rect(region, box) && check_mask_box(*box, "the result");
}

PyObject *mask_crop(MaskObject *self, PyObject *region)
{
    pc_rect box;
    pc_mask part;
    return parse_region(region, &box) ? adopt_mask(pc_mask_crop(&part, &self->core, box), &part)
                                      : NULL;
}

static int64_t fixed(double number)
{
    return llround(ldexp(number, PC_SAMPLE_BITS));
}

/* _resample(region, (xx, xy, yx, yy, x0, y0)): the map takes the result's points to this mask's. */
PyObject *mask_resample(MaskObject *self, PyObject *args)
{
    PyObject *region;
    double xx, xy, yx, yy, x0, y0;
    pc_rect box;
    if (!PyArg_ParseTuple(args, "O(dddddd)", &region, &xx, &xy, &yx, &yy, &x0, &y0) ||
        !parse_region(region, &box))
        return NULL;
    double x = box.x0 + 0.5, y = box.y0 + 0.5;
    double u = xx * x + xy * y + x0 - self->core.box.x0,
           v = yx * x + yy * y + y0 - self->core.box.y0;
    double farthest = fabs(u) + fabs(v) + (fabs(xx) + fabs(yx)) * (pc_width(box) + 1) +
                      (fabs(xy) + fabs(yy)) * (pc_height(box) + 1);
    if (!(farthest < ldexp(1, 62 - PC_SAMPLE_BITS)))
        return PyErr_Format(PyExc_ValueError, "the scale is too extreme for a mask of this size");
    pc_sampler sampler = {{fixed(u), fixed(v)}, {fixed(xx), fixed(yx)}, {fixed(xy), fixed(yy)}};
    pc_mask result;
    bool made = pc_mask_new(&result, box);
    if (made)
        WITHOUT_GIL_IF(is_slow(box), pc_mask_resample(&result, &self->core, &sampler));
    return adopt_mask(made, &result);
}
