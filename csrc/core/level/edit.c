/* Level.draw, erase and set_tile: changes a level, and updates the affected part of each field.
 *
 * Drawing and erasing are both called painting, and the mask that is drawn or erased is the brush.
 * Painting first finds the pixels under the brush that will change, and then toggles them.
 *
 * In a bitmap level, a field can change only at the positions where the collider's box overlaps a
 * toggled pixel. Those positions form a rectangle, the patch. A lazy field only marks its blocks
 * there as stale. For any other, the patch is computed afresh from the level pixels that the
 * collider can cover while it is in the patch:
 *
 *     +-------------------------+
 *     |  level pixels read      |
 *     |   +-----------------+   |
 *     |   |  patch          |   |      Each rectangle is the one inside it,
 *     |   |   +---------+   |   |      grown by the size of the collider.
 *     |   |   | toggled |   |   |
 *     |   |   +---------+   |   |
 *     |   +-----------------+   |
 *     +-------------------------+
 *
 * It would be wrong just to clear the positions that an erased pixel blocked, because other pixels
 * may still block them.
 *
 * In a tile level, each cell holds a slot, which is an index into an array of tiles. Many cells
 * share one slot, so painting is copy-on-write: a cell with a toggled pixel gets a private slot
 * (see level.h). The level stores the painted tile in that slot, and each field stores the painted
 * tile's Minkowski difference.
 *
 * An edit is all or nothing. All new patches or tiles are computed before any is stored, so that
 * running out of memory or being cancelled leaves the level and its fields as they were.
 */
#include "core/level/edit.h"

#include "core/base/cancel.h"
#include "core/mask/minkowski.h"

enum { CELL_COST_NS = 1000 }; /* roughly the time to paint one cell, for pc_poll_cancel */

/* Computes a bitmap field's patch for the level pixels in `changed`. Does not change the field. */
static bool compute_patch(pc_mask *patch, const pc_field *field, pc_rect changed)
{
    pc_rect positions = pc_rect_difference(changed, field->collider.box);
    pc_mask pixels, difference = {0};
    if (!pc_layer_crop(&pixels, &field->level->solid, pc_rect_sum(positions, field->collider.box)))
        return false;
    bool ok = pc_minkowski_difference(&difference, &pixels, &field->collider) &&
              pc_mask_crop(patch, &difference, positions);
    pc_mask_free(&pixels);
    pc_mask_free(&difference);
    return ok;
}

typedef struct {
    pc_mask *target, patch;
} field_patch;

/* Toggles the points of `toggled`, whose bounding box is `changed`, in a bitmap level. */
static bool toggle_in_bitmap(const pc_editor *editor, const pc_mask *toggled, pc_rect changed)
{
    PC_LIST(field_patch) patches = {0};
    pc_mask *solid = &editor->level->solid.bitmap;
    pc_mask_blend(solid, toggled, PC_TOGGLE);
    bool ok = true;
    int64_t elapsed_ns = 0;
    for (size_t i = 0; ok && i < editor->field_count; i++) {
        pc_field *field = editor->fields[i];
        if (field->difference.lazy) /* This does no harm if the edit is undone. */
            pc_blocks_invalidate(field->difference.lazy, changed);
        else
            ok = pc_poll_cancel(&elapsed_ns, pc_minkowski_cost_ns(changed, field->collider.box)) &&
                 PC_APPEND(patches, (field_patch){.target = &field->difference.bitmap}) &&
                 compute_patch(&patches.items[patches.count - 1].patch, field, changed);
    }
    if (!ok)
        pc_mask_blend(solid, toggled, PC_TOGGLE); /* Undo the edit. */
    for (size_t i = 0; i < patches.count; i++) {
        field_patch *each = &patches.items[i];
        if (ok) {
            pc_mask_fill(each->target, each->patch.box, false);
            pc_mask_blend(each->target, &each->patch, PC_DRAW);
        }
        pc_mask_free(&each->patch);
    }
    free(patches.items);
    return ok;
}

/* Makes room in every layer for `wanted` more slots. */
static bool reserve_slots(const pc_editor *editor, size_t wanted)
{
    const size_t total = editor->level->links.count + wanted;
    bool ok = total <= INT32_MAX && PC_RESERVE_TOTAL(editor->level->links, total);
    for (size_t i = 0; ok && i < pc_edited_layer_count(editor); i++)
        ok = PC_RESERVE_TOTAL(pc_edited_layer(editor, i)->tiles, total);
    return ok;
}

/* Returns an unused slot, whose tiles are empty. Call reserve_slots first. */
static int32_t take_slot(const pc_editor *editor)
{
    pc_level *level = editor->level;
    const int32_t slot = level->first_free;
    if (slot) {
        level->first_free = level->links.items[slot];
        return slot;
    }
    for (size_t i = 0; i < pc_edited_layer_count(editor); i++) {
        pc_layer *layer = pc_edited_layer(editor, i);
        layer->tiles.items[layer->tiles.count++] = NULL;
    }
    return (int32_t)level->links.count++;
}

/* Sets tiles[i] to the tile that `cell` will have in layer i after the edit. Changes no layer. */
static bool compute_tiles(const pc_editor *editor, pc_point cell, const pc_mask *toggled,
                          uint64_t **tiles, int64_t *elapsed_ns)
{
    const pc_layer *solid = &editor->level->solid;
    pc_mask tile;
    if (!pc_layer_crop(&tile, solid, pc_tile_in(solid, cell).box))
        return false;
    pc_mask_blend(&tile, toggled, PC_TOGGLE);
    if (!pc_mask_any(&tile, tile.box))
        pc_mask_free(&tile); /* An empty tile is stored as NULL. */
    tiles[0] = tile.words;
    for (size_t i = 0; i < editor->field_count; i++)
        if (!pc_tile_difference(&tiles[i + 1], tile.words, solid->tile_size,
                                &editor->fields[i]->collider, elapsed_ns))
            return false;
    return true;
}

/* Gives `cell` a private slot if it has none, and swaps tiles[i] with that slot's tile in layer i.
 * Call reserve_slots first. */
static void swap_tiles(const pc_editor *editor, pc_point cell, uint64_t **tiles)
{
    pc_level *level = editor->level;
    int32_t *slot = pc_cell(&level->solid, cell);
    if (*slot <= level->tile_count) { /* a shared slot */
        const int32_t private_slot = take_slot(editor);
        level->links.items[private_slot] = *slot; /* so that Level.tile_at gives the same tile */
        *slot = private_slot;
    }
    for (size_t i = 0; i < pc_edited_layer_count(editor); i++) {
        uint64_t *old = pc_edited_layer(editor, i)->tiles.items[*slot];
        pc_edited_layer(editor, i)->tiles.items[*slot] = tiles[i];
        tiles[i] = old;
    }
}

/* Toggles the points of `toggled`, whose bounding box is `changed`, in a tile level. */
static bool toggle_in_tiles(const pc_editor *editor, const pc_mask *toggled, pc_rect changed)
{
    const pc_layer *solid = &editor->level->solid;
    pc_rect cells = pc_cells_reaching(solid, changed);
    size_t layers = pc_edited_layer_count(editor), count = 0;
    /* The new tiles: one for each layer, for each of the `count` cells that change. */
    uint64_t **tiles =
        calloc((size_t)pc_width(cells) * (size_t)pc_height(cells), layers * sizeof *tiles);
    if (!tiles)
        return false;
    bool ok = true;
    int64_t elapsed_ns = 0;
    PC_EACH_CELL(cell, cells)
        if (ok && pc_mask_any(toggled, pc_tile_in(solid, cell).box))
            ok = compute_tiles(editor, cell, toggled, tiles + layers * count++, &elapsed_ns) &&
                 pc_poll_cancel(&elapsed_ns, CELL_COST_NS);
    ok = ok && reserve_slots(editor, count);
    /* Nothing below can fail. If `ok`, swap the new tiles in and free the old ones. Otherwise
     * nothing is swapped, so the new ones are freed. */
    size_t swapped = 0;
    PC_EACH_CELL(cell, cells)
        if (ok && pc_mask_any(toggled, pc_tile_in(solid, cell).box))
            swap_tiles(editor, cell, tiles + layers * swapped++);
    for (size_t i = 0; i < layers * count; i++)
        free(tiles[i]);
    free(tiles);
    return ok;
}

/* Makes a mask of the points in `box` that painting with `brush` will change. */
static bool find_toggled(pc_mask *toggled, const pc_layer *layer, pc_rect box, const pc_mask *brush,
                         bool solid)
{
    pc_mask before;
    if (!pc_layer_crop(&before, layer, box))
        return false;
    bool ok = pc_mask_crop(toggled, brush, box);
    /* Drawing changes the brush's points that were empty; erasing changes those that were solid. */
    if (ok)
        pc_mask_blend(toggled, &before, solid ? PC_ERASE : PC_KEEP);
    pc_mask_free(&before);
    return ok;
}

bool pc_paint(const pc_editor *editor, const pc_mask *brush, bool solid, pc_rect *changed)
{
    const pc_layer *layer = &editor->level->solid;
    pc_rect box = pc_rect_clip(brush->box, pc_level_box(editor->level));
    *changed = (pc_rect){0, 0, 0, 0};
    if (pc_rect_empty(box))
        return true;
    pc_mask toggled;
    if (!find_toggled(&toggled, layer, box, brush, solid))
        return false;
    *changed = pc_mask_bounds(&toggled);
    bool ok = pc_rect_empty(*changed) ||
              (pc_is_tile_layer(layer) ? toggle_in_tiles(editor, &toggled, *changed)
                                       : toggle_in_bitmap(editor, &toggled, *changed));
    pc_mask_free(&toggled);
    return ok;
}

bool pc_paint_changes_nothing(const pc_level *level, const pc_mask *brush, bool solid)
{
    if (!solid)
        return !pc_layer_overlaps(&level->solid, brush);
    pc_mask toggled;
    if (pc_rect_empty(brush->box) ||
        !find_toggled(&toggled, &level->solid, brush->box, brush, true))
        return false;
    const bool nothing = !pc_mask_any(&toggled, toggled.box);
    pc_mask_free(&toggled);
    return nothing;
}

void pc_set_tile(const pc_editor *editor, pc_point cell, int32_t slot)
{
    int32_t *current = pc_cell(&editor->level->solid, cell);
    if (*current > editor->level->tile_count) { /* a private slot */
        for (size_t i = 0; i < pc_edited_layer_count(editor); i++) {
            free(pc_edited_layer(editor, i)->tiles.items[*current]);
            pc_edited_layer(editor, i)->tiles.items[*current] = NULL;
        }
        editor->level->links.items[*current] = editor->level->first_free;
        editor->level->first_free = *current;
    }
    *current = slot;
}
