/* Flips, scales and rotates masks. The CPU and the GPU sample by the same rule, which is this:
 *
 * Pixel (x, y) is the unit square from (x, y) to (x + 1, y + 1). A pixel of the result is solid if
 * the inverse transform takes its centre into a solid pixel of the source.
 *
 * A pose is the five arguments angle, scale, flip_x, flip_y and pivot. An affine map is a tuple
 * (xx, xy, yx, yy, x0, y0), which takes (x, y) to (xx * x + xy * y + x0, yx * x + yy * y + y0).
 */
#ifndef PIXCOL_POSE_H
#define PIXCOL_POSE_H

#include "python/mask/mask_type.h"

#include "core/mask/transform.h"

#define MAX_ANGLE 1e15
#define MAX_SCALE 1024.0

typedef struct {
    double angle, scale[2], pivot[2];
    bool flip_x, flip_y;
} pose_options;

typedef struct {
    double xx, xy, yx, yy, x0, y0;
} affine;

/* Reads the tuple (angle, scale, flip_x, flip_y, pivot). */
bool parse_pose(PyObject *args, pose_options *pose);
/* Whether the pose has a right angle, whole scales, and a pivot on a whole or half pixel. Such a
 * pose can map every pixel centre exactly onto a pixel edge. */
bool pose_can_tie(const pose_options *pose);
/* The map that flips, then scales, then rotates anticlockwise as seen on the screen. */
affine pose_map(const pose_options *pose);
/* Finds the box that `map` takes `source` to, and the sampler that fills it. `source` must not be
 * empty. Raises ValueError if the result, which errors call `what`, is beyond a mask's limits. */
bool make_sampler(pc_rect source, affine map, const char *what, pc_rect *result,
                  pc_sampler *sampler);

/* pose(angle, scale, flip_x, flip_y, pivot): the affine map from the source to the result. */
PyObject *pose(PyObject *module, PyObject *args);
/* _flip_scale_rotate(angle, scale, flip_x, flip_y, pivot): a new Mask in that pose. */
PyObject *mask_flip_scale_rotate(MaskObject *self, PyObject *args);
/* _transform(map): a new Mask, transformed by that affine map. */
PyObject *mask_transform(MaskObject *self, PyObject *args);

#endif
