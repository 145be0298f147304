/* Flips, scales and rotates masks, as core/mask/pose.h describes. */
#ifndef PIXCOL_MASK_POSES_H
#define PIXCOL_MASK_POSES_H

#include "python/mask/mask_type.h"

#include "core/mask/pose.h"

/* Fills in all of `pose` but its flips. `pivot` may be None. */
bool parse_pose(PyObject *angle, PyObject *scale, PyObject *pivot, pc_pose *pose);
/* Finds the box that `map` takes `source` to, and the sampler that fills it. `source` must not be
 * empty. Raises ValueError if the result, which errors call `what`, is beyond a mask's limits. */
bool make_sampler(pc_rect source, pc_affine map, const char *what, pc_rect *result,
                  pc_sampler *sampler);

#endif
