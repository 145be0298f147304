/* Grows a level and its fields, so that they hold what is drawn outside them.
 *
 * A layer that outgrows its memory takes some spare room on that side (see pc_level). So a level
 * that grows a little in every frame, as in an endless runner, is rarely copied.
 *
 * A one-way or sensor layer grows in the same way, when it is held in a pc_level of its own.
 */
#include "core/level/edit.h"

#include <stdlib.h>
#include <string.h>

enum { SPARE_DIVISOR = 8 }; /* A side's spare room is the level's size divided by this. */

bool pc_box_to_hold(pc_rect *box, const pc_level *level, const pc_mask *brush)
{
    const pc_rect old = *box = pc_level_box(level);
    const pc_rect open = pc_rect_clip(brush->box, pc_level_allowed_bounds(level));
    if (pc_rect_empty(open) || pc_rect_covers(old, open))
        return true;
    pc_mask part;
    if (!pc_mask_crop(&part, brush, open))
        return false;
    const pc_rect drawn = pc_mask_bounds(&part);
    pc_mask_free(&part);
    if (pc_rect_empty(drawn))
        return true;
    /* A level with no width or no height can move to the brush, but not if that moves a wall. */
    const bool has_width = old.x0 < old.x1, has_height = old.y0 < old.y1;
    if (!(level->walls & PC_WALL_LEFT))
        box->x0 = has_width ? pc_min(old.x0, drawn.x0) : drawn.x0;
    if (!(level->walls & PC_WALL_TOP))
        box->y0 = has_height ? pc_min(old.y0, drawn.y0) : drawn.y0;
    if (!(level->walls & PC_WALL_RIGHT))
        box->x1 = has_width ? pc_max(old.x1, drawn.x1) : drawn.x1;
    if (!(level->walls & PC_WALL_BOTTOM))
        box->y1 = has_height ? pc_max(old.y1, drawn.y1) : drawn.y1;
    return true;
}

/* The smallest range of cells that covers `box`, if the grid of `tiles` went on for ever. */
static pc_rect cells_covering(const pc_layer *tiles, pc_rect box)
{
    const pc_point size = tiles->tile_size;
    box = pc_rect_moved(box, (pc_point){-tiles->bitmap.box.x0, -tiles->bitmap.box.y0});
    return (pc_rect){pc_divide_down(box.x0, size.x), pc_divide_down(box.y0, size.y),
                     pc_divide_down(box.x1 - 1, size.x) + 1,
                     pc_divide_down(box.y1 - 1, size.y) + 1};
}

/* The points of a range of cells. */
static pc_rect box_of_cells(const pc_layer *tiles, pc_rect cells)
{
    const pc_point size = tiles->tile_size;
    pc_rect box = {cells.x0 * size.x, cells.y0 * size.y, cells.x1 * size.x, cells.y1 * size.y};
    return pc_rect_moved(box, (pc_point){tiles->bitmap.box.x0, tiles->bitmap.box.y0});
}

/* `box`, rounded outwards to whole cells if the layer has any. */
static pc_rect rounded(const pc_layer *layer, pc_rect box)
{
    return pc_is_tile_layer(layer) ? box_of_cells(layer, cells_covering(layer, box)) : box;
}

bool pc_may_cover(const pc_layer *layer, pc_rect box)
{
    box = rounded(layer, box);
    const int64_t width = (int64_t)box.x1 - box.x0, height = (int64_t)box.y1 - box.y0;
    if (pc_max(abs(box.x0), abs(box.y0)) > PC_MAX_COORDINATE)
        return false;
    if (!pc_is_tile_layer(layer))
        return width <= PC_MAX_SIDE && height <= PC_MAX_SIDE && width * height <= PC_MAX_PIXELS;
    return width <= PC_MAX_COORDINATE && height <= PC_MAX_COORDINATE &&
           (width / layer->tile_size.x) * (height / layer->tile_size.y) <= PC_MAX_CELLS;
}

/* The box to store for a layer that has outgrown its own, and must now cover `box`. */
static pc_rect with_spare_room(const pc_layer *layer, pc_rect box)
{
    const pc_rect old = layer->bitmap.box;
    if (pc_rect_empty(old))
        return box;
    const int32_t x = pc_width(box) / SPARE_DIVISOR, y = pc_height(box) / SPARE_DIVISOR;
    const pc_rect roomy = {box.x0 < old.x0 ? box.x0 - x : old.x0, //
                           box.y0 < old.y0 ? box.y0 - y : old.y0,
                           box.x1 > old.x1 ? box.x1 + x : old.x1,
                           box.y1 > old.y1 ? box.y1 + y : old.y1};
    return pc_may_cover(layer, roomy) ? rounded(layer, roomy) : box;
}

/* Moves a tile level to a grid that covers `box`. Its fields share the grid, and keep their tiles.
 */
static bool store_tiles_in(const pc_editor *editor, pc_rect box)
{
    pc_layer *layer = &editor->level->solid;
    const pc_layer old = *layer;
    const pc_rect cells = cells_covering(&old, box), kept = pc_level_cells(editor->level);
    int32_t *slots = calloc((size_t)pc_width(cells) * (size_t)pc_height(cells), sizeof *slots);
    if (!slots)
        return false;
    layer->bitmap.box = box;
    layer->grid.cells = slots;
    layer->grid.columns = pc_width(cells);
    layer->grid.rows = pc_height(cells);
    for (int32_t row = kept.y0; row < kept.y1; row++)
        memcpy(pc_cell(layer, (pc_point){kept.x0 - cells.x0, row - cells.y0}),
               pc_cell(&old, (pc_point){kept.x0, row}), (size_t)pc_width(kept) * sizeof *slots);
    free(old.grid.cells);
    for (size_t i = 0; i < editor->field_count; i++) {
        pc_field *field = editor->fields[i];
        field->difference.grid = layer->grid;
        field->difference.bitmap.box = pc_rect_difference(box, field->collider.box);
    }
    return true;
}

/* Moves a bitmap level to a bitmap that covers `box`, and each field to one that matches. */
static bool store_bitmaps_in(const pc_editor *editor, pc_rect box)
{
    const size_t count = pc_edited_layer_count(editor);
    pc_layer *larger = calloc(count, sizeof *larger);
    if (!larger)
        return false;
    bool ok = pc_layer_crop(&larger[0].bitmap, &editor->level->solid, box);
    for (size_t i = 1; ok && i < count; i++) {
        const pc_field *field = editor->fields[i - 1];
        ok = pc_suits_blocks(&field->collider) /* A lazy field starts again, with nothing built. */
                 ? pc_layer_difference(&larger[i], &larger[0], &field->collider)
                 : pc_layer_crop(&larger[i].bitmap, &field->difference,
                                 pc_rect_difference(box, field->collider.box));
    }
    for (size_t i = 0; i < count; i++) {
        pc_layer *layer = pc_edited_layer(editor, i);
        pc_layer_free(ok ? layer : &larger[i]);
        if (ok)
            *layer = larger[i];
    }
    free(larger);
    return ok;
}

bool pc_grow(const pc_editor *editor, pc_rect box)
{
    const pc_layer *layer = &editor->level->solid;
    if (pc_rect_empty(box))
        return true;
    box = rounded(layer, box);
    if (!pc_rect_covers(layer->bitmap.box, box)) {
        const pc_rect stored = with_spare_room(layer, box);
        if (!(pc_is_tile_layer(layer) ? store_tiles_in : store_bitmaps_in)(editor, stored))
            return false;
    }
    pc_shrink_back(editor->level, box);
    return true;
}

void pc_shrink_back(pc_level *level, pc_rect box)
{
    const pc_rect stored = level->solid.bitmap.box;
    level->spare = (pc_margins){box.x0 - stored.x0, box.y0 - stored.y0, stored.x1 - box.x1,
                                stored.y1 - box.y1};
}

bool pc_level_on_grid(pc_level *level, const pc_mask *bitmap, const pc_layer *tiles)
{
    pc_mask tile;
    const bool made = pc_mask_new(&tile, box_of_cells(tiles, (pc_rect){0, 0, 1, 1})) &&
                      pc_level_from_tiles(level, (pc_point){0, 0}, &tile, 1, 0);
    pc_mask_free(&tile);
    if (!made)
        return false;
    const pc_editor editor = {.level = level};
    pc_rect changed;
    if (pc_grow(&editor, bitmap->box) && pc_paint(&editor, bitmap, true, &changed))
        return true;
    pc_level_free(level);
    return false;
}
