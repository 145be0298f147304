/* GpuSprite, the part of a pixcol.gpu.Sprite that is written in C. It is immutable. */
#ifndef PIXCOL_GPU_SPRITE_TYPE_H
#define PIXCOL_GPU_SPRITE_TYPE_H

#include "python/mask/mask_poses.h"

#include "gpu/pairs.h"

typedef struct GpuSpriteObject {
    PyObject_HEAD
    PyObject *source; /* the Mask or moderngl.Texture; NULL until __init__ has run */
    pc_gpu_sprite core;
    pc_pose options; /* what core.pose was computed from */
    pc_rect unposed_box;
} GpuSpriteObject;

static inline bool is_gpu_sprite(PyObject *object)
{
    /* The first test only saves time. */
    return !Py_IS_TYPE(object, (PyTypeObject *)registered.mask_class) &&
           PyObject_TypeCheck(object, &GpuSprite_Type);
}

/* The sprite that draws all of a mask, as it is. It borrows the mask's pixels. */
pc_gpu_sprite sprite_of_mask(MaskObject *mask);

/* Computes the pose of a sprite that has `box` when it is not posed. Raises ValueError if the
 * result is beyond a mask's limits. */
bool compute_gpu_pose(pc_rect box, const pc_pose *options, pc_gpu_pose *pose);

#endif
