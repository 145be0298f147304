/* Mask's cropping and set operations. Each returns a new Mask. */
#include "python/mask/mask_type.h"

#include "python/common/arguments.h"

PyObject *mask_invert(MaskObject *self, PyObject *Py_UNUSED(none))
{
    pc_mask inverse;
    return adopt_mask(pc_mask_invert(&inverse, &self->core), &inverse);
}

PyObject *mask_crop(MaskObject *self, FAST_ARGS)
{
    static const signature wanted = {"crop", 1, 1, {"region"}};
    PyObject *region = NULL;
    pc_rect box;
    pc_mask part;
    if (!unpack(&wanted, args, nargs, kwnames, &region) || !parse_rect(region, &box) ||
        !check_mask_box(box, "region"))
        return NULL;
    return adopt_mask(pc_mask_crop(&part, &self->core, box), &part);
}

/* The result's box: around both boxes for a union, their overlap for an intersection, and `a` for a
 * difference. */
static pc_rect result_box(pc_rect a, pc_rect b, pc_blend blend)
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
    pc_mask placed = pc_mask_moved(&other->core, offset), combined;
    pc_rect box = result_box(self->core.box, placed.box, blend);
    if (blend == PC_ERASE && other == self && pc_same(offset, (pc_point){0, 0})) {
        result = adopt_mask(pc_mask_new(&combined, box), &combined); /* the way to clear a mask */
    } else if (check_mask_box(box, "the result")) {
        const bool made = blend == PC_DRAW ? pc_mask_union(&combined, &self->core, &placed)
                                           : pc_mask_crop(&combined, &self->core, box);
        if (made && blend != PC_DRAW)
            pc_mask_blend(&combined, &placed, blend);
        result = adopt_mask(made, &combined);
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
