/* Turns a flip, a scale and a rotation into an affine map, and that into a pc_sampler.
 *
 * The CPU and the GPU sample by the same rule. Pixel (x, y) is the unit square from (x, y) to
 * (x + 1, y + 1). A pixel of the result is solid if the inverse map takes its centre into a solid
 * pixel of the source.
 */
#ifndef PC_POSE_H
#define PC_POSE_H

#include "core/mask/transform.h"

#define PC_MAX_ANGLE 1e15
#define PC_MAX_SCALE 1024.0 /* The smallest scale is its reciprocal. */

typedef struct {
    double angle; /* in degrees, anticlockwise as seen on the screen */
    double scale[2];
    bool flip_x, flip_y;
    /* The point that stays still. Without one it is (0, 0), except on an axis along which the
     * mask's centre is only half a pixel from there. On that axis it is the centre. */
    bool has_pivot;
    double pivot[2];
} pc_pose;

/* It takes (x, y) to (xx * x + xy * y + x0, yx * x + yy * y + y0). */
typedef struct {
    double xx, xy, yx, yy, x0, y0;
} pc_affine;

/* The map that flips, then scales, then rotates a mask that has this box. With whole scales and a
 * right angle, it gives the same pixels as three separate poses would. */
pc_affine pc_pose_map(const pc_pose *pose, pc_rect box);

/* Sets `result` to the box of the pixels whose centres may lie in the transformed `source`, which
 * must not be empty. Returns false if that is beyond the coordinate limit. */
bool pc_transformed_box(pc_rect *result, pc_rect source, pc_affine map);
/* Makes the sampler that fills that box. Returns false if its numbers would overflow. */
bool pc_sampler_of_map(pc_sampler *sampler, pc_rect result, pc_rect source, pc_affine map);

#endif
