/* Flips, scales and rotates masks, as core/mask/pose.h describes.
 *
 * In Python, a pose is the five arguments angle, scale, flip_x, flip_y and pivot, which may be
 * None. An affine map is a tuple of the six numbers of a pc_affine.
 */
#ifndef PIXCOL_MASK_POSES_H
#define PIXCOL_MASK_POSES_H

#include "python/mask/mask_type.h"

#include "core/mask/pose.h"

/* Reads those five arguments. */
bool parse_pose(PyObject *const *arguments, pc_pose *pose);
/* Finds the box that `map` takes `source` to, and the sampler that fills it. `source` must not be
 * empty. Raises ValueError if the result, which errors call `what`, is beyond a mask's limits. */
bool make_sampler(pc_rect source, pc_affine map, const char *what, pc_rect *result,
                  pc_sampler *sampler);

/* pose(angle, scale, flip_x, flip_y, pivot): the affine map from the source to the result. */
PyObject *pose(PyObject *module, FAST_ARGS);
/* _flip_scale_rotate(angle, scale, flip_x, flip_y, pivot): a new Mask in that pose. */
PyObject *mask_flip_scale_rotate(MaskObject *self, FAST_ARGS);
/* _transform(map): a new Mask, transformed by that affine map. */
PyObject *mask_transform(MaskObject *self, PyObject *map);

#endif
