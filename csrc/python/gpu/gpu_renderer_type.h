/* GpuRenderer, which draws a GpuPairs with OpenGL. pixcol/gpu/_renderer.py is its Python side. */
#ifndef PIXCOL_GPU_RENDERER_TYPE_H
#define PIXCOL_GPU_RENDERER_TYPE_H

#include "python/common/binding.h"

extern PyTypeObject GpuRenderer_Type;

#endif
