/* A bitmap whose words are computed when they are first read. This file is the reader's side;
 * level/field_blocks.h makes such bitmaps.
 *
 * The bitmap is cut into blocks of 64 rows of one strip. A block is *ready* if its words are valid,
 * and so are those of the blocks to its right, below it, and diagonally between those two. So one
 * test covers any window of up to 64x64 points, wherever in the block its top left corner is:
 *
 *     +-------+-------+
 *     | ready |       |
 *     |    +--|----+  |
 *     +----|--+----|--+
 *     |    | window|  |
 *     |    +--|----+  |
 *     +-------+-------+
 *
 * Any number of threads may read at once. Making a block ready cannot fail.
 */
#ifndef PC_LAZY_BITMAP_H
#define PC_LAZY_BITMAP_H

#include "core/base/atomic.h"
#include "core/base/bitmap.h"

enum { PC_BLOCK_READY = 1 };

typedef struct pc_lazy_bitmap {
    pc_mask bitmap; /* Make a block ready before reading any of its words. */
    /* Each block's flags, in the order of the words. NULL if all of the words are valid. */
    uint8_t *flags;
    int32_t blocks_per_strip;
    void (*make_ready)(const struct pc_lazy_bitmap *lazy, int32_t index);
} pc_lazy_bitmap;

/* The index in `flags` of the block that holds (x, y), which is relative to the bitmap's corner. */
static inline int32_t pc_block_index(int32_t blocks_per_strip, int32_t x, int32_t y)
{
    return (x >> 6) * blocks_per_strip + (y >> 6);
}

/* Makes a block ready. `flags` is `lazy->flags`, which a loop can then keep in a register. */
static inline void pc_need_block(const pc_lazy_bitmap *lazy, const uint8_t *flags, int32_t index)
{
    if (PC_RARELY(!(pc_read_flags(flags + index) & PC_BLOCK_READY)))
        lazy->make_ready(lazy, index);
}

/* Makes the window at (x, y) valid. That point is relative to the bitmap's corner, and inside it.
 */
static inline void pc_need_window(const pc_lazy_bitmap *lazy, int32_t x, int32_t y)
{
    pc_need_block(lazy, lazy->flags, pc_block_index(lazy->blocks_per_strip, x, y));
}

/* Whether `p` is set, in a bitmap that has flags. `p` may lie outside the box. */
static inline bool pc_lazy_has(const pc_lazy_bitmap *lazy, pc_point p)
{
    const pc_rect box = lazy->bitmap.box;
    const uint32_t x = (uint32_t)p.x - (uint32_t)box.x0, y = (uint32_t)p.y - (uint32_t)box.y0;
    if (x >= (uint32_t)pc_width(box) || y >= (uint32_t)pc_height(box))
        return false;
    const uint64_t *word = lazy->bitmap.words + (size_t)(x >> 6) * (uint32_t)pc_height(box) + y;
    pc_need_window(lazy, (int32_t)x, (int32_t)y);
    return *word >> (x & 63) & 1;
}

#endif
