/* Flips, scaling and rotation, as one sampling rule for the CPU and the GPU.
 *
 * Pixel (x, y) is the unit square from (x, y) to (x + 1, y + 1). A posed pixel is solid when its
 * centre, taken back through the pose, falls in a solid pixel of the source.
 */
#ifndef PIXCOL_POSE_H
#define PIXCOL_POSE_H

#include "mask_type.h"

/* A pose is given as angle, scale, flip_x, flip_y, pivot. A map is (xx, xy, yx, yy, x0, y0), and
 * takes (x, y) to (xx x + xy y + x0, yx x + yy y + y0). */

/* pose(...) -> the map from the source to the result */
PyObject *pose(PyObject *module, PyObject *args);
/* _posed(...) */
PyObject *mask_posed(MaskObject *self, PyObject *args);
/* _mapped(map) */
PyObject *mask_mapped(MaskObject *self, PyObject *args);

#endif
