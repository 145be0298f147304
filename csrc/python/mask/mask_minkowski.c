/* The functions minkowski_sum and minkowski_difference. */
#include "python/mask/mask_type.h"

#include "core/mask/minkowski.h"
#include "python/common/arguments.h"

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

PyObject *minkowski_sum(PyObject *Py_UNUSED(module), FAST_ARGS)
{
    return minkowski("minkowski_sum", false, args, nargs, kwnames);
}

PyObject *minkowski_difference(PyObject *Py_UNUSED(module), FAST_ARGS)
{
    return minkowski("minkowski_difference", true, args, nargs, kwnames);
}
