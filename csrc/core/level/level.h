/* A level: its solid pixels, the walls around them, and its one-way platforms and sensors. */
#ifndef PC_LEVEL_H
#define PC_LEVEL_H

#include "core/level/layer.h"

/* Flags for the level's edges. Everything beyond an edge that is a wall counts as solid. */
enum { PC_WALL_LEFT = 1, PC_WALL_TOP = 2, PC_WALL_RIGHT = 4, PC_WALL_BOTTOM = 8 };

#define PC_MAX_SENSORS 32
#define PC_MAX_CELLS (1 << 28) /* in a tile level's grid */

/* A distance for each side of a rectangle, in pixels. */
typedef struct {
    int32_t left, top, right, bottom;
} pc_margins;

/* A tile level uses its slots (see layer.h) like this:
 *
 *     0                     the empty tile
 *     1 to tile_count       the tile set, shared by any number of cells
 *     above tile_count      private tiles, each for one cell that has been painted on; or unused
 */
typedef struct {
    pc_layer solid;
    pc_margins spare; /* empty room in `solid` that the level may grow into; see pc_level_box */
    unsigned walls;   /* PC_WALL_* flags */
    int32_t tile_count;
    /* One entry for each slot. For a private slot, it is the slot that the cell had before it was
     * painted on. For an unused slot, it is the next in the free list, or 0. */
    PC_LIST(int32_t) links;
    int32_t first_free; /* the head of the free list of unused slots, or 0 */

    /* The caller sets and owns these layers. They must not change or go away during a query. */
    const pc_layer *one_way; /* may be NULL */
    pc_rect one_way_box; /* that layer's rectangle without its spare room; only searches read it */
    const pc_layer *const *sensors;
    int sensor_count;
} pc_level;

/* Makes a bitmap level from a copy of `solid`. Returns false if memory ran out. */
bool pc_level_from_mask(pc_level *level, const pc_mask *solid, unsigned walls);
/* Makes a tile level of `size.x` columns and `size.y` rows. Every cell starts empty; the caller
 * then stores slots in them, where tiles[i] is slot i + 1. There must be at least one tile, and all
 * must have the same box, which becomes that of the top left cell. Returns false if memory ran
 * out. */
bool pc_level_from_tiles(pc_level *level, pc_point size, const pc_mask *tiles, int32_t tile_count,
                         unsigned walls);
/* Copies a level. The copy shares `one_way` and `sensors`. Returns false if memory ran out. */
bool pc_level_copy(pc_level *copy, const pc_level *level);
/* Frees a level, but not its `one_way` and `sensors`. */
void pc_level_free(pc_level *level);

/* The level's rectangle. In a tile level, it is made of whole cells. */
static inline pc_rect pc_level_box(const pc_level *level)
{
    const pc_rect stored = level->solid.bitmap.box;
    return (pc_rect){stored.x0 + level->spare.left, stored.y0 + level->spare.top,
                     stored.x1 - level->spare.right, stored.y1 - level->spare.bottom};
}

/* The range of a tile level's columns and rows that is in that rectangle. */
static inline pc_rect pc_level_cells(const pc_level *level)
{
    return pc_cells_reaching(&level->solid, pc_level_box(level));
}

/* The rectangle inside the walls. On a side with no wall, it extends past any position. */
pc_rect pc_level_allowed_bounds(const pc_level *level);
/* Makes a mask of the solid points in `box`, including those beyond a wall. Returns false if memory
 * ran out. */
bool pc_level_crop(pc_mask *part, const pc_level *level, pc_rect box);

/* The tile set slot, or 0, that a cell holds, or held before it was painted on. */
static inline int32_t pc_level_tile(const pc_level *level, pc_point cell)
{
    int32_t slot = *pc_cell(&level->solid, cell);
    return slot > level->tile_count ? level->links.items[slot] : slot;
}

#endif
