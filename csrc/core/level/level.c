/* Making, copying and freeing levels. edit.c changes them. */
#include "core/level/level.h"

#include <stdlib.h>
#include <string.h>

/* The bound on a side with no wall. It is beyond any position, but small enough that adding a
 * coordinate and a side length does not overflow. */
#define FAR_AWAY (PC_MAX_COORDINATE * 2 + PC_MAX_COORDINATE / 2)

/* Gives a tile level, whose `solid` has its columns and rows, new cells and links of all zeros. */
static bool allocate_grid(pc_level *level, size_t slot_count)
{
    pc_grid *grid = &level->solid.grid;
    const size_t count = (size_t)grid->columns * (size_t)grid->rows;
    grid->cells = calloc(count ? count : 1, sizeof *grid->cells);
    level->links.items = calloc(slot_count, sizeof *level->links.items);
    level->links.count = level->links.capacity = slot_count;
    return grid->cells && level->links.items;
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
    solid->grid =
        (pc_grid){NULL, size.x, size.y, pc_cell_side_of(tile_size.x), pc_cell_side_of(tile_size.y)};
    bool ok = allocate_grid(level, (size_t)tile_count + 1) &&
              PC_RESERVE_TOTAL(solid->tiles, level->links.count) && PC_APPEND(solid->tiles, NULL);
    for (int32_t i = 0; ok && i < tile_count; i++) {
        pc_mask tile = {0};
        ok = !pc_mask_any(&tiles[i], first) || pc_mask_copy(&tile, &tiles[i]);
        solid->tiles.items[solid->tiles.count++] = tile.words;
    }
    if (!ok)
        pc_level_free(level);
    return ok;
}

bool pc_level_copy(pc_level *copy, const pc_level *level)
{
    *copy = *level;
    if (!pc_layer_copy(&copy->solid, &level->solid))
        return false;
    if (!pc_is_tile_layer(&level->solid))
        return true;
    if (!allocate_grid(copy, level->links.count)) {
        pc_level_free(copy);
        return false;
    }
    const pc_grid *grid = &level->solid.grid;
    memcpy(copy->solid.grid.cells, grid->cells,
           (size_t)grid->columns * (size_t)grid->rows * sizeof *grid->cells);
    memcpy(copy->links.items, level->links.items, level->links.count * sizeof(int32_t));
    return true;
}

void pc_level_free(pc_level *level)
{
    free(level->solid.grid.cells);
    free(level->links.items);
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
