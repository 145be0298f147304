/* A layer: a set of points, stored either as one bitmap or as a grid of tiles.
 *
 * The functions here work on both kinds, so the code above them rarely needs to know which it has.
 * A level's solid pixels are a layer, and so are its one-way platforms, each of its sensors, and a
 * field's blocked positions.
 *
 * In a tile layer, each cell of the grid holds a slot, which is an index into the array `tiles`.
 * A field shares its level's grid, but has its own array, with the Minkowski difference of each of
 * the level's tiles. Those are larger than a cell, so the tiles of several cells may cover a point.
 *
 * A bitmap level's field is usually lazy: see field_blocks.h. The functions here build what they
 * read of it. Its `bitmap.words` is NULL, so code that bypasses them cannot read a stale block.
 */
#ifndef PC_LAYER_H
#define PC_LAYER_H

#include "core/base/list.h"
#include "core/level/field_blocks.h"
#include "core/mask/mask.h"
#include "core/simd/kernels.h"

/* The width or the height of a cell. Dividing by `pixels` is slow, so queries multiply by
 * `reciprocal` and shift right by `shift` instead. */
typedef struct {
    int32_t pixels;
    int shift;
    uint64_t reciprocal;
} pc_cell_side;

typedef struct {
    int32_t *cells; /* each cell's slot, row by row; NULL for a bitmap. The level owns it. */
    int32_t columns, rows;
    pc_cell_side cell_width, cell_height;
} pc_grid;

typedef struct {
    pc_mask bitmap;       /* A tile layer or a lazy one uses only `bitmap.box`, which bounds it. */
    pc_lazy_bitmap *lazy; /* NULL unless it is lazy */
    pc_grid grid;
    pc_point tile_size; /* In a level, this is the size of a cell. In a field, it is larger. */
    PC_LIST(uint64_t *) tiles; /* each slot's mask words; NULL for an empty tile, such as slot 0 */
} pc_layer;

/* Whether the layer is a grid of tiles, and not one bitmap. */
static inline bool pc_is_tile_layer(const pc_layer *layer)
{
    return layer->grid.cells != NULL;
}

/* Works out the constants for dividing by `pixels`, which must be at least 1. */
pc_cell_side pc_cell_side_of(int32_t pixels);

/* Copies a layer that is not lazy. The copy shares the grid. Returns false if memory ran out. */
bool pc_layer_copy(pc_layer *copy, const pc_layer *layer);
/* Makes the layer of the positions at which `shape` overlaps `layer`. The box of `shape` must not
 * be empty. Both must outlive the result, which shares the layer's grid or may be lazy. Returns
 * false if memory ran out or the call was cancelled. */
bool pc_layer_difference(pc_layer *difference, const pc_layer *layer, const pc_mask *shape);
/* Does the same for one tile of `size`, setting `difference` to newly allocated words, or to NULL
 * if `tile` is NULL. `elapsed_ns` is the caller's counter for pc_poll_cancel. */
bool pc_tile_difference(uint64_t **difference, uint64_t *tile, pc_point size, const pc_mask *shape,
                        int64_t *elapsed_ns);
/* Frees a layer's bitmap or tiles, but not its grid's cells. */
void pc_layer_free(pc_layer *layer);
/* The memory that a layer's bits take so far, counting every slot as a full tile. */
size_t pc_layer_bytes(const pc_layer *layer);

/* Makes a mask of the points of `layer` that are in `box`. `box` may extend beyond the layer.
 * Returns false if memory ran out. */
bool pc_layer_crop(pc_mask *part, const pc_layer *layer, pc_rect box);
/* Whether some point is set in both `layer`, which must not be lazy, and `mask`. */
bool pc_layer_overlaps(const pc_layer *layer, const pc_mask *mask);

/* A copy of a tile layer as one bitmap, on which queries are faster. It starts as all zeros. */
typedef struct {
    pc_mask bitmap;           /* Its words are NULL until the copy is made. */
    double missed_savings_ns; /* the time that the copy would have saved since the last reset */
} pc_flat_copy;

/* Roughly the nanoseconds that a flat copy saves, with a small collider, on testing one position
 * and on one sweep or move. */
enum { PC_FLAT_POINT_SAVING_NS = 10, PC_FLAT_SWEEP_SAVING_NS = 170 };

/* Records a batch of queries that a flat copy would speed up by `saving_ns` in all, and makes the
 * copy once such savings exceed the time to draw it. Returns whether there is a copy. */
bool pc_flat_copy_for_batch(pc_flat_copy *copy, const pc_layer *layer, int64_t saving_ns);

/* Call this when the layer changes or is freed. */
static inline void pc_flat_copy_reset(pc_flat_copy *copy)
{
    free(copy->bitmap.words);
    *copy = (pc_flat_copy){0};
}

/* The range of columns and rows of the cells whose tile's box overlaps `rect`. */
pc_rect pc_cells_reaching(const pc_layer *layer, pc_rect rect);

/* The address of a cell's slot number. `cell` is (column, row), and must be within the grid. */
static inline int32_t *pc_cell(const pc_layer *layer, pc_point cell)
{
    return layer->grid.cells + (size_t)cell.y * (size_t)layer->grid.columns + cell.x;
}

/* A cell's tile, as a mask placed at that cell. The mask shares the layer's words, and must not be
 * freed. Its words are NULL if the tile is empty. */
static inline pc_mask pc_tile_in(const pc_layer *layer, pc_point cell)
{
    pc_point corner = {layer->bitmap.box.x0 + cell.x * layer->grid.cell_width.pixels,
                       layer->bitmap.box.y0 + cell.y * layer->grid.cell_height.pixels};
    return (pc_mask){pc_rect_at(corner, layer->tile_size),
                     layer->tiles.items[*pc_cell(layer, cell)]};
}

/* The slow paths of pc_layer_read, pc_layer_has and pc_layer_any. */
bool pc_layer_read_general(const pc_layer *layer, pc_rect rect, uint64_t *rows);
bool pc_tile_layer_has(const pc_layer *layer, pc_point p);
bool pc_tile_layer_any(const pc_layer *layer, pc_rect rect);

/* The bitmap of a layer that has no tiles. Only `rect` of it may be read. */
static inline const pc_mask *pc_layer_bitmap(const pc_layer *layer, pc_rect rect)
{
    if (!layer->lazy)
        return &layer->bitmap;
    pc_need_rect(layer->lazy, rect);
    return &layer->lazy->bitmap;
}

/* The same, for the window of up to 64x64 points at `corner`, which must be in the layer's box. */
static inline const pc_mask *pc_layer_bitmap_at(const pc_layer *layer, pc_point corner)
{
    if (!layer->lazy)
        return &layer->bitmap;
    pc_need_window(layer->lazy, corner.x - layer->bitmap.box.x0, corner.y - layer->bitmap.box.y0);
    return &layer->lazy->bitmap;
}

/* The same, for a SIMD kernel, which asks for each window itself. The result may be `storage`. */
static inline const pc_lazy_bitmap *pc_layer_for_kernel(const pc_layer *layer,
                                                        pc_lazy_bitmap *storage)
{
    *storage = (pc_lazy_bitmap){.bitmap = layer->bitmap};
    return layer->lazy ? layer->lazy : storage;
}

/* Whether `p` is set. */
static inline bool pc_layer_has(const pc_layer *layer, pc_point p)
{
    if (layer->lazy)
        return pc_lazy_has(layer->lazy, p);
    return pc_is_tile_layer(layer) ? pc_tile_layer_has(layer, p) : pc_mask_has(&layer->bitmap, p);
}

/* Reads `rect`, which is from 1x1 to 64x64, into one word of `rows` for each of its rows. Bit 0 is
 * its leftmost column, and the bits beyond its width are unspecified. Returns whether any point of
 * `rect` is set. */
static inline bool pc_layer_read(const pc_layer *layer, pc_rect rect, uint64_t *rows)
{
    static const uint64_t zeros[64];
    if (pc_is_tile_layer(layer) || !pc_rect_covers(layer->bitmap.box, rect))
        return pc_layer_read_general(layer, rect, rows);
    const pc_mask *bitmap = pc_layer_bitmap_at(layer, (pc_point){rect.x0, rect.y0});
    pc_window window = pc_mask_window(bitmap, rect.x0, rect.y0);
    return pc_simd->or_window(rows, zeros, &window, pc_height(rect),
                              UINT64_MAX >> (64 - pc_width(rect)));
}

/* Whether any point of the rectangle is set. */
static inline bool pc_layer_any(const pc_layer *layer, pc_rect rect)
{
    if (pc_is_tile_layer(layer))
        return pc_tile_layer_any(layer, rect);
    const pc_rect box = layer->bitmap.box;
    rect = pc_rect_clip(rect, box);
    if (pc_rect_empty(rect))
        return false;
    const bool one_window = (pc_width(rect) | pc_height(rect)) < 64;
    const pc_mask *bitmap = one_window ? pc_layer_bitmap_at(layer, (pc_point){rect.x0, rect.y0})
                                       : pc_layer_bitmap(layer, rect);
    return pc_mask_any(&(pc_mask){box, bitmap->words}, rect);
}

#endif
