/* Reads a field in the form that searches use. No other search code asks a field about positions,
 * apart from sweeps. */
#include "core/search/path_moves.h"

#include <string.h>

#include "core/base/cancel.h"

static pc_rect box_with_platforms(const pc_level *level)
{
    const pc_rect box = pc_level_box(level);
    return level->one_way ? pc_rect_join(box, level->one_way_box) : box;
}

pc_rect pc_field_surroundings(const pc_field *field)
{
    const pc_rect box = box_with_platforms(field->level);
    return pc_rect_grown(pc_rect_difference(box, field->collider.box), 1);
}

bool pc_positions_in_level(pc_rect *inside, const pc_field *field, const pc_point *ends,
                           size_t count)
{
    const pc_rect box = box_with_platforms(field->level), shape = field->collider.box;
    /* The edges cross if the collider is larger than the level, until an end is added. */
    pc_rect found = {box.x0 - shape.x0, box.y0 - shape.y0, box.x1 - shape.x1 + 1,
                     box.y1 - shape.y1 + 1};
    for (const pc_point *end = ends; end < ends + count; end++) {
        if (!pc_rects_meet(box, pc_rect_moved(shape, *end)))
            return false;
        found = (pc_rect){pc_min(found.x0, end->x), pc_min(found.y0, end->y),
                          pc_max(found.x1, end->x + 1), pc_max(found.y1, end->y + 1)};
    }
    *inside = found;
    return true;
}

pc_rect pc_searchable(const pc_field *field, pc_rect region)
{
    pc_rect valid = pc_rect_grown((pc_rect){0, 0, 1, 1}, PC_MAX_COORDINATE);
    region = pc_rect_clip(pc_rect_clip(region, valid), field->allowed_bounds);
    return pc_rect_empty(region) ? (pc_rect){0, 0, 0, 0} : region;
}

typedef struct {
    pc_square *square;
    const pc_field *field;
    pc_point corner;
    bool wants_barred;
    int64_t *elapsed_ns;
} square_reader;

/* Asks the field about each of `positions` that the terrain leaves free. */
static bool ask_each_position(const square_reader *reader, pc_rect positions)
{
    const pc_field *field = reader->field;
    const pc_point direction = field->down;
    const int64_t cost_ns = 100 + (int64_t)pc_word_count(field->collider.box);
    PC_EACH_CELL(at, positions) {
        int32_t row = at.y - reader->corner.y;
        uint64_t bit = (uint64_t)1 << (at.x - reader->corner.x);
        if (reader->square->blocked[row] & bit)
            continue;
        if (pc_field_blocked(field, at))
            reader->square->blocked[row] |= bit;
        else if (reader->wants_barred &&
                 !pc_field_can_step(field, pc_subtract(at, direction), direction))
            reader->square->barred[row] |= bit;
        if (!pc_poll_cancel(reader->elapsed_ns, cost_ns))
            return false;
    }
    return true;
}

/* Halves `positions` until each part is either small or clear of platforms and moving solids. */
static bool add_platforms_and_solids(const square_reader *reader, pc_rect positions)
{
    if (!pc_field_platforms_or_solids_near(reader->field, positions, false))
        return true;
    int32_t width = pc_width(positions), height = pc_height(positions);
    if (width * height <= 16)
        return ask_each_position(reader, positions);
    pc_rect first = positions, second = positions;
    if (width > height)
        first.x1 = second.x0 = positions.x0 + width / 2;
    else
        first.y1 = second.y0 = positions.y0 + height / 2;
    return add_platforms_and_solids(reader, first) && add_platforms_and_solids(reader, second);
}

/* A rough time for reading `rect`. In a tile layer it grows with the number of tiles there. */
static int64_t reading_ns(const pc_layer *layer, pc_rect rect)
{
    pc_rect cells = layer->grid.cells ? pc_cells_reaching(layer, rect) : (pc_rect){0, 0, 0, 0};
    return 1000 + 20 * (int64_t)pc_width(cells) * pc_height(cells);
}

static bool read_square(const square_reader *reader, pc_rect region)
{
    const pc_field *field = reader->field;
    pc_square *square = reader->square;
    const pc_rect whole = pc_rect_at(reader->corner, (pc_point){64, 64});
    const pc_rect inside = pc_rect_clip(whole, region);
    memset(square->blocked, 0xff, sizeof square->blocked);
    memset(square->barred, 0, sizeof square->barred);
    if (pc_rect_empty(inside))
        return true;

    uint64_t *rows = square->blocked + (inside.y0 - whole.y0);
    pc_layer_read(&field->difference, inside, rows);
    if (pc_width(inside) < 64) {
        int shift = inside.x0 - whole.x0;
        uint64_t outside = ~(UINT64_MAX >> (64 - pc_width(inside)) << shift);
        for (int32_t row = 0; row < pc_height(inside); row++)
            rows[row] = rows[row] << shift | outside;
    }
    return pc_poll_cancel(reader->elapsed_ns, reading_ns(&field->difference, inside)) &&
           (!pc_field_has_platforms_or_solids(field) || add_platforms_and_solids(reader, inside));
}

bool pc_read_square(pc_square *square, const pc_field *field, pc_rect region, pc_point corner,
                    int64_t *elapsed_ns)
{
    square_reader reader = {square, field, corner, pc_field_has_down(field), elapsed_ns};
    return read_square(&reader, region);
}

bool pc_field_to_mask(pc_mask *mask, const pc_field *field, pc_rect box)
{
    if (!pc_mask_new(mask, box))
        return false;
    const pc_rect region = pc_rect_clip(box, field->allowed_bounds);
    int64_t elapsed_ns = 0;
    pc_square square;
    for (int32_t strip = 0; strip < pc_strip_count(box); strip++)
        for (int32_t y = box.y0; y < box.y1; y += 64) {
            pc_point corner = {pc_strip_x(mask, strip), y};
            if (!read_square(&(square_reader){&square, field, corner, false, &elapsed_ns},
                             region)) {
                pc_mask_free(mask);
                return false;
            }
            uint64_t *words = pc_mask_word(mask, strip, y), bits = pc_strip_bits(mask, strip, box);
            for (int32_t row = 0; row < pc_min(64, box.y1 - y); row++)
                words[row] = square.blocked[row] & bits;
        }
    return true;
}

unsigned pc_allowed_moves(pc_neighbours around, pc_point barred_direction, bool backwards)
{
    unsigned moves = pc_unblocked_moves(around.blocked);
    if (!around.barred)
        return moves;
    PC_EACH_BIT(move, moves) {
        pc_point neighbour = pc_move_offset((int)move), centre = {0, 0};
        pc_point from = backwards ? neighbour : centre, to = backwards ? centre : neighbour;
        if (pc_along(pc_subtract(to, from), barred_direction) <= 0)
            continue;
        /* The step in the barred direction comes either first or last in the move. */
        unsigned entered =
            1u << pc_move_number(pc_add(from, barred_direction)) | 1u << pc_move_number(to);
        if (around.barred & entered)
            moves &= ~(1u << move);
    }
    return moves;
}
