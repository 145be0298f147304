/* Fills a polygon in two passes. The first toggles a pixel wherever an edge crosses a row. The
 * second replaces each pixel by the XOR of itself and all those on its left.
 *
 * No product here is added to anything, so no compiler can fuse the two and round differently. */
#include "core/mask/mask.h"

#include "core/base/cancel.h"

static int32_t round_down(double number)
{
    int32_t whole = (int32_t)number;
    return whole - (whole > number);
}

/* The first column, or row, whose centre is at or after `coordinate`. */
static int32_t first_centre_from(double coordinate)
{
    int32_t whole = round_down(coordinate);
    return whole + (coordinate > whole + 0.5);
}

pc_rect pc_polygon_box(const pc_vector *corners, size_t count)
{
    pc_rect box = {0, 0, 0, 0};
    for (size_t i = 0; i < count; i++) {
        pc_rect around = {round_down(corners[i].x), round_down(corners[i].y),
                          -round_down(-corners[i].x), -round_down(-corners[i].y)};
        box = i == 0 ? around
                     : (pc_rect){pc_min(box.x0, around.x0), pc_min(box.y0, around.y0),
                                 pc_max(box.x1, around.x1), pc_max(box.y1, around.y1)};
    }
    return box;
}

/* `top` is not below `bottom`. So two polygons that share an edge find the same crossings. */
static void toggle_crossings(pc_mask *mask, pc_vector top, pc_vector bottom)
{
    for (int32_t y = first_centre_from(top.y), end = first_centre_from(bottom.y); y < end; y++) {
        double x = top.x + (y + 0.5 - top.y) * (bottom.x - top.x) / (bottom.y - top.y);
        int32_t column = first_centre_from(x) - mask->box.x0;
        if (column < pc_width(mask->box))
            *pc_mask_word(mask, column >> 6, y) ^= (uint64_t)1 << (column & 63);
    }
}

static void fill_between_crossings(pc_mask *mask)
{
    for (int32_t strip = 0; strip < pc_strip_count(mask->box); strip++) {
        const uint64_t inside = pc_strip_bits(mask, strip, mask->box);
        for (int32_t y = mask->box.y0; y < mask->box.y1; y++) {
            uint64_t word = *pc_mask_word(mask, strip, y);
            word ^= strip > 0 ? *pc_mask_word(mask, strip - 1, y) >> 63 : 0;
            for (int by = 1; by < 64; by *= 2)
                word ^= word << by;
            *pc_mask_word(mask, strip, y) = word & inside;
        }
    }
}

bool pc_mask_polygon(pc_mask *mask, const pc_vector *corners, size_t count)
{
    int64_t elapsed_ns = 0;
    if (!pc_mask_new(mask, pc_polygon_box(corners, count)))
        return false;
    for (size_t i = 0; i < count; i++) {
        pc_vector a = corners[i], b = corners[(i + 1) % count];
        pc_vector top = a.y < b.y ? a : b, bottom = a.y < b.y ? b : a;
        toggle_crossings(mask, top, bottom);
        if (!pc_poll_cancel(&elapsed_ns, 5 * (int64_t)(bottom.y - top.y) + 5)) {
            pc_mask_free(mask);
            return false;
        }
    }
    fill_between_crossings(mask);
    return true;
}
