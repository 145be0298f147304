/* Making, changing and measuring masks. base/bitmap.h describes how a mask is stored.
 *
 * Throughout the core, a function that makes an object takes it as its first argument. It returns
 * false if memory runs out or the call is cancelled (see cancel.h), leaving nothing to free.
 */
#ifndef PC_MASK_H
#define PC_MASK_H

#include "core/base/bitmap.h"

/* How pc_mask_blend combines a mask with a brush. */
typedef enum {
    PC_DRAW,   /* mask OR brush */
    PC_ERASE,  /* mask AND NOT brush */
    PC_TOGGLE, /* mask XOR brush */
    PC_KEEP,   /* mask AND brush */
} pc_blend;

/* Makes a mask with nothing set. */
bool pc_mask_new(pc_mask *mask, pc_rect box);
/* Makes a mask with every point of the box set. */
bool pc_mask_new_solid(pc_mask *mask, pc_rect box);
/* Makes a mask whose words are uninitialised. The caller must write all of them. */
bool pc_mask_allocate(pc_mask *mask, pc_rect box);
/* Clears the bits of the last strip that lie outside the box, after whole words were written. */
void pc_mask_clear_padding(pc_mask *mask);
/* Makes a mask of the points in the box of `mask` that are not set in it. */
bool pc_mask_invert(pc_mask *inverse, const pc_mask *mask);
/* Makes a copy that has its own words. */
bool pc_mask_copy(pc_mask *copy, const pc_mask *mask);
/* Makes a mask of the points of `mask` that are in `box`. `box` may extend beyond the mask. */
bool pc_mask_crop(pc_mask *part, const pc_mask *mask, pc_rect box);
/* Makes a mask of the points of both masks. Its box is the pc_rect_join of theirs. */
bool pc_mask_union(pc_mask *result, const pc_mask *a, const pc_mask *b);
/* Makes a mask of the points -p, for each p in `mask`: a half turn around (0, 0). */
bool pc_mask_mirror(pc_mask *mirrored, const pc_mask *mask);
/* Frees the mask's words and sets them to NULL. They may already be NULL. */
void pc_mask_free(pc_mask *mask);

/* Sets, or if `solid` is false clears, the points of `rect` that are in the mask's box. */
void pc_mask_fill(pc_mask *mask, pc_rect rect, bool solid);
/* Draws the disc that fills a square mask of side d: the pixels in column x and row y for which
 * (2x + 1 - d)^2 + (2y + 1 - d)^2 <= d^2. */
void pc_mask_fill_disc(pc_mask *mask);
/* Combines `brush` into `mask` where their boxes overlap. The rest of `mask` is unchanged, so a
 * full intersection with PC_KEEP needs a brush whose box covers the mask's. */
void pc_mask_blend(pc_mask *mask, const pc_mask *brush, pc_blend blend);

/* The number of set points. */
int64_t pc_mask_count(const pc_mask *mask);

/* The number of set pixels, and the sums of their column and row numbers within the box. */
typedef struct {
    int64_t count, columns, rows;
} pc_moments;

/* Returns the sums from which the centroid is found. */
pc_moments pc_mask_moments(const pc_mask *mask);
/* The bounding box of the set points, or an empty rectangle if there are none. */
pc_rect pc_mask_bounds(const pc_mask *mask);
/* Whether two masks have the same box and the same points. */
bool pc_mask_equal(const pc_mask *a, const pc_mask *b);
/* A hash of the box and the points. Equal masks have equal hashes. */
uint64_t pc_mask_hash(const pc_mask *mask);

/* From polygon.c. */

/* The smallest rectangle of whole pixels around the corners, which must be within the coordinate
 * limit. It is all zeros if there are none. */
pc_rect pc_polygon_box(const pc_vector *corners, size_t count);
/* Makes a mask, with that box, of the pixels whose centres are in the polygon by the even-odd rule.
 * A centre on a left or top edge is inside, and one on a right or bottom edge is not. */
bool pc_mask_polygon(pc_mask *mask, const pc_vector *corners, size_t count);

#endif
