/* The module functions that test sprites against each other. A sprite is a mask at a position. */
#ifndef PIXCOL_SPRITES_H
#define PIXCOL_SPRITES_H

#include "python/common/binding.h"

#include "core/base/bitmap.h"

enum { MAX_SPRITES = 1 << 26 };

/* Returns the sorted (N, 2) int64 array of the indices of the masks that overlap. Each mask is at
 * its position. With `b` NULL, this finds the pairs within `a`. */
PyObject *find_pairs(const pc_mask *a, int32_t a_count, const pc_mask *b, int32_t b_count);

#endif
