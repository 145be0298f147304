/* GpuPairs: a call's pairs of sprites, converted and checked. It is immutable, so the thread that
 * owns a headless context can draw the pairs that another thread made. */
#ifndef PIXCOL_GPU_PAIRS_TYPE_H
#define PIXCOL_GPU_PAIRS_TYPE_H

#include "python/common/binding.h"

#include "gpu/pairs.h"

typedef struct GpuPairsObject {
    PyObject_HEAD
    pc_gpu_pairs core;
    PyObject *owners;   /* a list with the Mask or Sprite that owns each of core.sprites' pixels */
    PyObject *textures; /* a list of the sprites' moderngl.Textures, which may repeat */
} GpuPairsObject;

#endif
