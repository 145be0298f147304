/* New masks from old, and measures of one. */
#include "mask_type.h"

#include "arguments.h"

PyObject *mask_crop(MaskObject *self, PyObject *region)
{
    pc_rect box;
    pc_mask part;
    if (!parse_rect(region, &box) || !check_mask_box(box, "region"))
        return NULL;
    return adopt_mask(pc_mask_crop(&part, &self->core, box), &part);
}

static pc_rect box_after(pc_rect a, pc_rect b, pc_blend blend)
{
    if (blend != PC_KEEP)
        return blend == PC_DRAW ? pc_rect_join(a, b) : a;
    return pc_rects_meet(a, b) ? pc_rect_clip(a, b) : (pc_rect){0, 0, 0, 0};
}

static PyObject *combine(MaskObject *self, const char *function, pc_blend blend, FAST_ARGS)
{
    const signature wanted = {function, 1, 2, {"other", "offset"}};
    PyObject *found[2] = {0}, *result = NULL;
    pc_point offset = {0, 0};
    MaskObject *other;
    if (!unpack(&wanted, args, nargs, kwnames, found) ||
        (found[1] && !parse_point(found[1], "offset", POSITION, &offset)) ||
        !(other = as_mask(found[0], "other")))
        return NULL;
    pc_mask brush = pc_mask_moved(&other->core, offset), both;
    pc_rect box = box_after(self->core.box, brush.box, blend);
    if (check_mask_box(box, "the result")) {
        bool made = pc_mask_crop(&both, &self->core, box);
        if (made)
            pc_mask_blend(&both, &brush, blend);
        result = adopt_mask(made, &both);
    }
    Py_DECREF(other);
    return result;
}

PyObject *mask_union(MaskObject *self, FAST_ARGS)
{
    return combine(self, "union", PC_DRAW, args, nargs, kwnames);
}

PyObject *mask_intersection(MaskObject *self, FAST_ARGS)
{
    return combine(self, "intersection", PC_KEEP, args, nargs, kwnames);
}

PyObject *mask_difference(MaskObject *self, FAST_ARGS)
{
    return combine(self, "difference", PC_ERASE, args, nargs, kwnames);
}

PyObject *mask_centroid(MaskObject *self, PyObject *Py_UNUSED(none))
{
    pc_moments sums = pc_mask_moments(&self->core);
    if (!sums.count)
        Py_RETURN_NONE;
    return Py_BuildValue("(dd)", self->core.box.x0 + (double)sums.columns / (double)sums.count,
                         self->core.box.y0 + (double)sums.rows / (double)sums.count);
}
