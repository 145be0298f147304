/* The Minkowski sum of a mask and a solid box, which is the most common collider.
 *
 * A box is one group of columns with one run (see minkowski.c), so it needs only one table. Each
 * output word then takes so few operations that skipping uniform blocks would not pay. The words
 * are written once each, from left to right, so the output needs no clearing.
 */
#include "core/base/cancel.h"
#include "core/mask/minkowski_parts.h"

enum {
    BAND_ROWS = 1024,
    /* Each pass over the table is rounded up to whole blocks, and there are at most three. */
    PADDING_ROWS = 4 * PC_BLOCK_ROWS,
    TABLE_ROWS = BAND_ROWS + PC_STAMP_ROWS + PADDING_ROWS,
};

/* The span of the table for a box of `height`: the smallest for which four lookups are enough. */
static int table_span(int height)
{
    int span = 1;
    while (4 * span < height)
        span *= 2;
    return span;
}

/* Returns a table in which each of `rows` rows is the OR of `span` rows of `in`. It is built in
 * `table`, which may be `in`. */
static const uint64_t *build_table(uint64_t *table, const uint64_t *in, int rows, int span)
{
    for (int done = 1, count; done < span; done *= count, in = table) {
        count = 4 * done <= span ? 4 : 2;
        pc_simd->or_rows(table, in, done, count, pc_blocks_in(rows + span - done * count));
    }
    return in;
}

/* The height of the band that starts at row `top` of the sum. A band that needs rows from beyond
 * the source has to copy its rows, so in a tall source the first and last bands are kept short. */
static int band_rows(int32_t top, int32_t source_height, int32_t box_height)
{
    const int32_t inside = source_height - PADDING_ROWS - top;
    if (top == 0 && source_height > BAND_ROWS / 2)
        return PC_BLOCK_ROWS * pc_blocks_in(box_height);
    return top > 0 && inside > 0 ? pc_min(inside, BAND_ROWS) : source_height + box_height - 1 - top;
}

bool pc_sum_with_box(pc_mask *sum, const pc_mask *source, pc_point size)
{
    const int32_t height = pc_height(source->box), strips = pc_strip_count(source->box);
    const int span = table_span(size.y);
    pc_box_stamp box = {.shr = (uint64_t)(65 - size.x)};
    for (int i = 0; 1 << i < size.x; i++)
        box.smears[i] = (uint64_t)pc_min(1 << i, size.x - (1 << i));
    for (int i = 0; i < 4; i++)
        box.lookups[i] = pc_min(i * span, size.y - span);

    uint64_t storage[BAND_ROWS + TABLE_ROWS + 7];
    uint64_t *carry = pc_aligned_words(storage), *table = carry + BAND_ROWS;
    int64_t elapsed_ns = 0;
    for (int32_t top = 0, rows; top < pc_height(sum->box); top += rows) {
        rows = band_rows(top, height, size.y);
        const int32_t first = top - (size.y - 1), needed = rows + size.y - 1 + PADDING_ROWS;
        memset(carry, 0, 8 * PC_BLOCK_ROWS * (size_t)pc_blocks_in(rows));
        for (int32_t strip = 0; strip < strips; strip++) {
            const uint64_t *in = pc_mask_word(source, strip, source->box.y0);
            if (first >= 0 && first + needed <= height) {
                in += first;
            } else {
                pc_load_rows(table, in, height, first, needed);
                in = table;
            }
            pc_simd->stamp_box(&box, build_table(table, in, rows + size.y - span, span), carry,
                               pc_mask_word(sum, strip, sum->box.y0 + top), rows);
        }
        if (strips < pc_strip_count(sum->box))
            memcpy(pc_mask_word(sum, strips, sum->box.y0 + top), carry, 8 * (size_t)rows);
        if (!pc_poll_cancel(&elapsed_ns, 2 * (int64_t)strips * rows))
            return false;
    }
    return true;
}
