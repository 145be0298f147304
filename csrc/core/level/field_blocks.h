/* The blocked positions of a bitmap level's field, computed a few blocks at a time as they are
 * read.
 *
 * They are a pc_lazy_bitmap. It has address space for all of its words from the start, but the
 * operating system supplies memory only for the pages that are written.
 *
 * Threads may read and measure one at the same time. The other functions need it to
 * themselves.
 */
#ifndef PC_FIELD_BLOCKS_H
#define PC_FIELD_BLOCKS_H

#include "core/base/lazy_bitmap.h"

/* Whether a few blocks for `collider` take so little time that any query may stop to build them.
 * If not, its field is computed whole, by calls that can be cancelled. */
bool pc_suits_blocks(const pc_mask *collider);

/* Returns the positions at which `collider` overlaps `solid`, or NULL if memory ran out. Neither
 * box may be empty. The result goes on reading the words of both, so those must outlive it. */
pc_lazy_bitmap *pc_blocks_new(const pc_mask *solid, const pc_mask *collider);
/* Exchanges the blocks that two have built. They must have been made from equal masks. */
void pc_blocks_swap(pc_lazy_bitmap *a, pc_lazy_bitmap *b);
/* NULL is allowed. */
void pc_blocks_free(pc_lazy_bitmap *lazy);

/* Makes `rect` valid, and the rest of the pc_mask_window at its left edge. */
void pc_need_rect(const pc_lazy_bitmap *lazy, pc_rect rect);
/* Call this when pixels in `changed` were edited. The blocks that they affect become stale. */
void pc_blocks_invalidate(pc_lazy_bitmap *lazy, pc_rect changed);
/* The memory that it takes so far. */
size_t pc_blocks_bytes(const pc_lazy_bitmap *lazy);
/* For tests: fills each block that is not built with noise, so that reading one shows. */
void pc_blocks_poison(pc_lazy_bitmap *lazy);

#endif
