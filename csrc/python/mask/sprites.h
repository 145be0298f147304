/* The module functions that test sprites against each other. A sprite is a mask at a position. */
#ifndef PIXCOL_SPRITES_H
#define PIXCOL_SPRITES_H

#include "python/common/binding.h"

#include "core/base/bitmap.h"

enum { MAX_SPRITES = 1 << 26 };

/* Returns the sorted (N, 2) int64 array of the indices of the masks that overlap. Each mask is at
 * its position. With `b` NULL, this finds the pairs within `a`. */
PyObject *find_pairs(const pc_mask *a, int32_t a_count, const pc_mask *b, int32_t b_count);

/* The public functions of the same names. */
PyObject *collide(PyObject *module, FAST_ARGS);
PyObject *collide_swept(PyObject *module, FAST_ARGS);
PyObject *colliding_pairs(PyObject *module, FAST_ARGS);
PyObject *first_hits(PyObject *module, FAST_ARGS);

/* From pygame_sprites.c, the C part of pixcol.pygame. */

/* The public function of the same name. */
PyObject *collide_mask(PyObject *module, FAST_ARGS);
/* overlapping_sprites(first, second): both are tuples of sprites. Returns a dict that gives, for
 * each of `first` that overlaps any of `second`, a list of those. Both keep their order. */
PyObject *overlapping_sprites(PyObject *module, FAST_ARGS);

#endif
