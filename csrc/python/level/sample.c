/* Downsamples a mask, level or field, so that a large one can be drawn without copying it. */
#include "python/field/field_type.h"

#include "python/common/arguments.h"

PyObject *module_sample(PyObject *source, PyObject *top_left, pc_point size, PyObject *block_side)
{
    pc_point corner;
    int32_t factor;
    if (!parse_corner(top_left, &corner) ||
        !parse_integer(block_side, "factor", 1, INT32_MAX, &factor))
        return NULL;
    if (size.x < 0 || size.y < 0 ||
        pc_max(corner.x, corner.y) + (int64_t)factor * pc_max(size.x, size.y) > INT32_MAX)
        return PyErr_Format(PyExc_ValueError, "the region is too large to draw");
    npy_intp shape[2] = {size.y, size.x};
    PyObject *array = PyArray_SimpleNew(2, shape, NPY_BOOL);
    if (!array)
        return NULL;

    pc_layer layer = {0};
    pc_rect allowed_bounds = {INT32_MIN, INT32_MIN, INT32_MAX, INT32_MAX};
    if (PyObject_TypeCheck(source, &MaskBase_Type)) {
        layer.bitmap = ((MaskObject *)source)->core;
    } else if (PyObject_TypeCheck(source, &LevelBase_Type)) {
        layer = ((LevelObject *)source)->snapshot->core.solid;
    } else if (Py_IS_TYPE(source, &Field_Type)) {
        layer = field_core((FieldObject *)source)->difference;
        allowed_bounds = field_core((FieldObject *)source)->allowed_bounds;
    }
    npy_bool *out = PyArray_DATA((PyArrayObject *)array);
    pc_rect blocks = {0, 0, size.x, size.y};
    PC_EACH_CELL(cell, blocks) {
        pc_point at = {(int32_t)(corner.x + (int64_t)cell.x * factor),
                       (int32_t)(corner.y + (int64_t)cell.y * factor)};
        pc_rect block = pc_rect_at(at, (pc_point){factor, factor});
        *out++ = !pc_rect_covers(allowed_bounds, block) || pc_layer_any(&layer, block);
    }
    return array;
}
