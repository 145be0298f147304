/* Querying, copying and freeing layers, and making a field's layer from a level's.
 *
 * A layer is a set of points, stored as one bitmap or as a grid of tiles (see layer.h). On a
 * bitmap, each query is one mask operation. On tiles, it finds the cells whose tiles reach the area
 * in question, and does that operation on each of those tiles.
 */
#include "core/level/layer.h"

#include <string.h>

#include "core/base/cancel.h"
#include "core/mask/minkowski.h"
#include "core/mask/overlap.h"

/* The method is Granlund and Montgomery's. `shift` is 31 plus log2(pixels) rounded up, which makes
 * whole_cells exact for every distance below 2^31. */
pc_cell_side pc_cell_side_of(int32_t pixels)
{
    int shift = 31 + pc_highest_bit(2 * (uint64_t)pixels - 1);
    return (pc_cell_side){pixels, shift, ((uint64_t)1 << shift) / (uint64_t)pixels + 1};
}

/* Returns distance / side->pixels, rounded down. `distance` must not be negative. */
static int32_t whole_cells(int32_t distance, const pc_cell_side *side)
{
    return (int32_t)(((uint64_t)distance * side->reciprocal) >> side->shift);
}

/* The range of columns and rows of the cells whose tile's box overlaps `rect`. This is a separate
 * function from pc_cells_reaching so that the queries below can inline it. */
static inline pc_rect cells_reaching(const pc_layer *layer, pc_rect rect)
{
    const pc_grid *grid = &layer->grid;
    pc_rect box = layer->bitmap.box;
    rect = pc_rect_clip(rect, box);
    if (pc_rect_empty(rect))
        return (pc_rect){0, 0, 0, 0};
    rect = pc_rect_moved(rect, (pc_point){-box.x0, -box.y0});
    /* A field's tiles extend this far past the right and bottom of their cells. */
    pc_point overhang = {layer->tile_size.x - grid->cell_width.pixels,
                         layer->tile_size.y - grid->cell_height.pixels};
    return (pc_rect){whole_cells(pc_max(rect.x0 - overhang.x, 0), &grid->cell_width),
                     whole_cells(pc_max(rect.y0 - overhang.y, 0), &grid->cell_height),
                     pc_min(whole_cells(rect.x1 - 1, &grid->cell_width) + 1, grid->columns),
                     pc_min(whole_cells(rect.y1 - 1, &grid->cell_height) + 1, grid->rows)};
}

pc_rect pc_cells_reaching(const pc_layer *layer, pc_rect rect)
{
    return cells_reaching(layer, rect);
}

bool pc_tile_layer_has(const pc_layer *layer, pc_point p)
{
    pc_rect cells = cells_reaching(layer, pc_rect_between(p, p));
    PC_EACH_CELL(cell, cells) {
        pc_mask tile = pc_tile_in(layer, cell);
        if (tile.words && pc_mask_has(&tile, p))
            return true;
    }
    return false;
}

bool pc_tile_layer_any(const pc_layer *layer, pc_rect rect)
{
    pc_rect cells = cells_reaching(layer, rect);
    PC_EACH_CELL(cell, cells) {
        pc_mask tile = pc_tile_in(layer, cell);
        if (tile.words && pc_mask_any(&tile, rect))
            return true;
    }
    return false;
}

/* Adds the points of `mask` that are in `rect` to `rows`, which is laid out as by pc_layer_read.
 * The mask's box must overlap `rect`. Returns whether any row that the mask spans has a point set.
 */
static inline bool or_into_rows(const pc_mask *mask, pc_rect rect, uint64_t *rows)
{
    int32_t top = pc_max(rect.y0, mask->box.y0), bottom = pc_min(rect.y1, mask->box.y1);
    pc_window window = pc_mask_window(mask, rect.x0, top);
    rows += top - rect.y0;
    return pc_simd->or_window(rows, rows, &window, bottom - top,
                              UINT64_MAX >> (64 - pc_width(rect)));
}

bool pc_layer_read_general(const pc_layer *layer, pc_rect rect, uint64_t *rows)
{
    memset(rows, 0, (size_t)pc_height(rect) * sizeof *rows);
    if (!pc_is_tile_layer(layer))
        return pc_rects_meet(layer->bitmap.box, rect) &&
               or_into_rows(pc_layer_bitmap(layer, rect), rect, rows);
    pc_rect cells = cells_reaching(layer, rect);
    bool any = false;
    PC_EACH_CELL(cell, cells)
        if (*pc_cell(layer, cell)) {
            pc_mask tile = pc_tile_in(layer, cell);
            any |= tile.words && or_into_rows(&tile, rect, rows);
        }
    return any;
}

bool pc_layer_overlaps(const pc_layer *layer, const pc_mask *mask)
{
    if (!pc_is_tile_layer(layer))
        return pc_overlaps(mask, &layer->bitmap);
    pc_rect cells = cells_reaching(layer, mask->box);
    PC_EACH_CELL(cell, cells) {
        pc_mask tile = pc_tile_in(layer, cell);
        if (tile.words && pc_overlaps(&tile, mask))
            return true;
    }
    return false;
}

bool pc_layer_crop(pc_mask *part, const pc_layer *layer, pc_rect box)
{
    if (!pc_is_tile_layer(layer))
        return pc_mask_crop(part, pc_layer_bitmap(layer, box), box);
    if (!pc_mask_new(part, box))
        return false;
    pc_rect cells = cells_reaching(layer, box);
    PC_EACH_CELL(cell, cells) {
        pc_mask tile = pc_tile_in(layer, cell);
        if (tile.words)
            pc_mask_blend(part, &tile, PC_DRAW);
    }
    return true;
}

bool pc_flat_copy_for_batch(pc_flat_copy *copy, const pc_layer *layer, int64_t saving_ns)
{
    /* Ctrl-C cannot interrupt the drawing, so a copy that would take longer is never made. */
    enum { MAX_DRAWING_NS = 100000000, MAX_BYTES = 40 << 20 };
    if (!pc_is_tile_layer(layer) || copy->bitmap.words)
        return copy->bitmap.words != NULL;
    const pc_grid *grid = &layer->grid;
    const pc_rect box = layer->bitmap.box;
    const double tile_width = layer->tile_size.x, tile_height = layer->tile_size.y;
    /* Drawing takes at most about 30 ns for a cell, and 0.5 for each word that its tile touches. */
    const double drawing_ns =
        (30 + tile_height * (64 + tile_width) / 128) * grid->columns * grid->rows;
    /* A larger collider puts more tiles over each point, and 16 of them double the saving. */
    const double tiles_per_point =
        tile_width * tile_height / grid->cell_width.pixels / grid->cell_height.pixels;
    copy->missed_savings_ns += (double)saving_ns * (1 + tiles_per_point / 16);
    return drawing_ns < MAX_DRAWING_NS && drawing_ns < copy->missed_savings_ns &&
           (int64_t)pc_strip_count(box) * pc_height(box) <= MAX_BYTES / 8 &&
           pc_layer_crop(&copy->bitmap, layer, box);
}

/* Wraps a tile's words in a mask at (0, 0), without copying them. */
static pc_mask tile_view(uint64_t *words, pc_point size)
{
    return (pc_mask){{0, 0, size.x, size.y}, words};
}

bool pc_tile_difference(uint64_t **difference, uint64_t *tile, pc_point size, const pc_mask *shape,
                        int64_t *elapsed_ns)
{
    pc_mask source = tile_view(tile, size), result = {0};
    bool ok = !tile || (pc_poll_cancel(elapsed_ns, pc_minkowski_cost_ns(source.box, shape->box)) &&
                        pc_minkowski_difference(&result, &source, shape));
    *difference = result.words;
    return ok;
}

/* Makes a tile layer on the same grid as `original`, with every slot empty. */
static bool new_on_same_grid(pc_layer *layer, const pc_layer *original)
{
    *layer = *original;
    layer->tiles.items = calloc(original->tiles.count, sizeof *layer->tiles.items);
    layer->tiles.count = layer->tiles.capacity = layer->tiles.items ? original->tiles.count : 0;
    return layer->tiles.items != NULL;
}

bool pc_layer_copy(pc_layer *copy, const pc_layer *layer)
{
    *copy = (pc_layer){0};
    if (!pc_is_tile_layer(layer))
        return pc_mask_copy(&copy->bitmap, &layer->bitmap);
    if (!new_on_same_grid(copy, layer))
        return false;
    for (size_t slot = 0; slot < layer->tiles.count; slot++) {
        pc_mask tile = tile_view(layer->tiles.items[slot], layer->tile_size), tile_copy = {0};
        if (tile.words && !pc_mask_copy(&tile_copy, &tile)) {
            pc_layer_free(copy);
            return false;
        }
        copy->tiles.items[slot] = tile_copy.words;
    }
    return true;
}

bool pc_layer_difference(pc_layer *difference, const pc_layer *layer, const pc_mask *shape)
{
    *difference = (pc_layer){0};
    if (!pc_is_tile_layer(layer) && !pc_rect_empty(layer->bitmap.box) && pc_suits_blocks(shape)) {
        difference->bitmap.box = pc_rect_difference(layer->bitmap.box, shape->box);
        return (difference->lazy = pc_blocks_new(&layer->bitmap, shape)) != NULL;
    }
    if (!pc_is_tile_layer(layer))
        return pc_minkowski_difference(&difference->bitmap, &layer->bitmap, shape);
    if (!new_on_same_grid(difference, layer))
        return false;
    if (!pc_rect_empty(layer->bitmap.box))
        difference->bitmap.box = pc_rect_difference(layer->bitmap.box, shape->box);
    difference->tile_size.x += pc_width(shape->box) - 1;
    difference->tile_size.y += pc_height(shape->box) - 1;
    int64_t elapsed_ns = 0;
    for (size_t slot = 0; slot < layer->tiles.count; slot++)
        if (!pc_tile_difference(&difference->tiles.items[slot], layer->tiles.items[slot],
                                layer->tile_size, shape, &elapsed_ns)) {
            pc_layer_free(difference);
            return false;
        }
    return true;
}

void pc_layer_free(pc_layer *layer)
{
    for (size_t slot = 0; slot < layer->tiles.count; slot++)
        free(layer->tiles.items[slot]);
    free(layer->tiles.items);
    pc_mask_free(&layer->bitmap);
    pc_blocks_free(layer->lazy);
    *layer = (pc_layer){0};
}

size_t pc_layer_bytes(const pc_layer *layer)
{
    if (layer->lazy)
        return pc_blocks_bytes(layer->lazy);
    if (!pc_is_tile_layer(layer))
        return sizeof(uint64_t) * pc_word_count(layer->bitmap.box);
    return sizeof(uint64_t) * layer->tiles.count *
           pc_word_count(tile_view(NULL, layer->tile_size).box);
}
