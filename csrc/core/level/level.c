/* Making, copying and freeing levels. edit.c changes them. */
#include "core/level/level.h"

#include <stdlib.h>
#include <string.h>

/* The bound on a side with no wall. It is beyond any position, but small enough that adding a
 * coordinate and a side length does not overflow. */
#define FAR_AWAY (PC_MAX_COORDINATE * 2 + PC_MAX_COORDINATE / 2)

/* Allocates `cells` and `level->links`. On failure the caller must still free both. */
static bool allocate_grid(pc_level *level, int32_t **cells, pc_point size, int32_t slot_count)
{
    size_t count = (size_t)size.x * (size_t)size.y;
    *cells = calloc(count ? count : 1, sizeof **cells);
    level->links = calloc((size_t)slot_count, sizeof *level->links);
    return *cells && level->links;
}

/* Frees a partly made level and its cells. Always returns false, for the caller to pass on. */
static bool free_and_fail(pc_level *level, int32_t *cells)
{
    level->solid.grid.cells = cells;
    pc_level_free(level);
    return false;
}

bool pc_level_from_mask(pc_level *level, const pc_mask *solid, unsigned walls)
{
    *level = (pc_level){.walls = walls};
    return pc_mask_copy(&level->solid.bitmap, solid);
}

bool pc_level_from_tiles(pc_level *level, pc_point size, const pc_mask *tiles, int32_t tile_count,
                         unsigned walls)
{
    *level = (pc_level){.walls = walls, .tile_count = tile_count};
    pc_layer *solid = &level->solid;
    pc_rect first = tiles[0].box;
    pc_point tile_size = {pc_width(first), pc_height(first)};
    solid->bitmap.box = pc_rect_at((pc_point){first.x0, first.y0},
                                   (pc_point){size.x * tile_size.x, size.y * tile_size.y});
    solid->tile_size = tile_size;
    solid->slot_count = tile_count + 1;
    solid->tiles = calloc((size_t)solid->slot_count, sizeof *solid->tiles);
    int32_t *cells = NULL;
    if (!solid->tiles || !allocate_grid(level, &cells, size, solid->slot_count))
        return free_and_fail(level, cells);
    solid->grid = (pc_grid){cells, size.x, size.y, pc_cell_side_of(tile_size.x),
                            pc_cell_side_of(tile_size.y)};
    for (int32_t i = 0; i < tile_count; i++) {
        pc_mask tile = {0};
        if (pc_mask_any(&tiles[i], first) && !pc_mask_copy(&tile, &tiles[i]))
            return free_and_fail(level, cells);
        solid->tiles[i + 1] = tile.words;
    }
    return true;
}

bool pc_level_copy(pc_level *copy, const pc_level *level)
{
    const pc_grid *grid = &level->solid.grid;
    int32_t *cells = NULL, slot_count = level->solid.slot_count;
    *copy = *level;
    copy->solid = (pc_layer){0};
    if (grid->cells) {
        if (!allocate_grid(copy, &cells, (pc_point){grid->columns, grid->rows}, slot_count))
            return free_and_fail(copy, cells);
        memcpy(cells, grid->cells, (size_t)grid->columns * (size_t)grid->rows * sizeof *cells);
        memcpy(copy->links, level->links, (size_t)slot_count * sizeof *copy->links);
    }
    return pc_layer_copy(&copy->solid, &level->solid, cells) || free_and_fail(copy, cells);
}

void pc_level_free(pc_level *level)
{
    free(level->solid.grid.cells);
    free(level->links);
    pc_layer_free(&level->solid);
    *level = (pc_level){0};
}

pc_rect pc_level_allowed_bounds(const pc_level *level)
{
    pc_rect box = pc_level_box(level);
    return (pc_rect){level->walls & PC_WALL_LEFT ? box.x0 : -FAR_AWAY,
                     level->walls & PC_WALL_TOP ? box.y0 : -FAR_AWAY,
                     level->walls & PC_WALL_RIGHT ? box.x1 : FAR_AWAY,
                     level->walls & PC_WALL_BOTTOM ? box.y1 : FAR_AWAY};
}

bool pc_level_crop(pc_mask *part, const pc_level *level, pc_rect box)
{
    if (!pc_layer_crop(part, &level->solid, box))
        return false;
    pc_rect inside = pc_level_allowed_bounds(level);
    pc_mask_fill(part, (pc_rect){box.x0, box.y0, inside.x0, box.y1}, true);
    pc_mask_fill(part, (pc_rect){box.x0, box.y0, box.x1, inside.y0}, true);
    pc_mask_fill(part, (pc_rect){inside.x1, box.y0, box.x1, box.y1}, true);
    pc_mask_fill(part, (pc_rect){box.x0, inside.y1, box.x1, box.y1}, true);
    return true;
}
