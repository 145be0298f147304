/* MaskBase, the C base class of pixcol.Mask. A mask is immutable, so threads may share it. */
#ifndef PIXCOL_MASK_TYPE_H
#define PIXCOL_MASK_TYPE_H

#include "python/common/binding.h"

#include "core/mask/mask.h"

typedef struct MaskObject {
    PyObject_HEAD
    pc_mask core;
    Py_hash_t hash;           /* -1 until it is first computed */
    uint64_t gpu_id;          /* identifies the mask in a GPU atlas; 0 until it is first needed */
    PyObject *width, *height; /* as ints, because Python reads a slot faster than a property */
} MaskObject;

/* Raises ValueError if this size is beyond a mask's limits. `what` names it in the message. */
bool check_mask_size(int64_t width, int64_t height, const char *what);
/* Like check_mask_size for the box's size. It also checks the origin that the box implies. */
bool check_mask_box(pc_rect box, const char *what);

/* Returns a Mask that owns the pixels of `core`. `made` is the result of the call that initialised
 * `core`; if it is false, this raises as no_memory does. */
PyObject *adopt_mask(bool made, pc_mask *core);

/* The hash of the mask's pixels and box. It is computed once, and cannot fail. */
static inline Py_hash_t mask_hash(MaskObject *mask)
{
    if (mask->hash == -1)
        mask->hash = (Py_hash_t)((size_t)pc_mask_hash(&mask->core) >> 1);
    return mask->hash;
}

/* Returns the argument as a Mask, converting it as Mask(...) would. Errors call it `name`. */
static inline MaskObject *as_mask(PyObject *object, const char *name)
{
    if (Py_IS_TYPE(object, (PyTypeObject *)registered.mask_class) ||
        PyObject_TypeCheck(object, &MaskBase_Type))
        return (MaskObject *)Py_NewRef(object);
    return (MaskObject *)PyObject_CallFunction(registered.to_mask, "Os", object, name);
}

/* Like as_mask, but raises ValueError if the mask has no solid pixel. */
MaskObject *as_collider(PyObject *object);

/* Whether a mask with this box is large enough to release the GIL for. */
static inline bool is_large(pc_rect box)
{
    return pc_word_count(box) >= RELEASE_GIL_BYTES / 8;
}

/* From mask_pixels.c. */

/* Checks a mask's size and origin, which may be None, and sets `box` to the rectangle they give. */
bool parse_box(int64_t width, int64_t height, PyObject *origin, pc_rect *box);
/* Makes a Mask that is solid where a byte of the 2-D buffer `pixels` is above `threshold`. `x_axis`
 * is 1 for an array, which is indexed [y, x], and 0 for a pygame view, indexed [x, y]. */
PyObject *mask_from_buffer(PyObject *pixels, int x_axis, uint8_t threshold, PyObject *origin);

#endif
