/* Sweeps 64 points through a bitmap, finding the first set pixel on each one's line.
 *
 * This is `sweep_batch` of kernels.h, which has its contract. The bitmap is a field's blocked
 * positions, and query/sweep_batch.c redoes, one at a time, the lines that this file cannot handle.
 *
 * It is a template with no intrinsics. An instruction set's file defines the names that kernels.h
 * lists, includes this, and then defines the four functions that are only declared here.
 *
 * Walking a line costs a test and a branch for each pixel. This kernel instead draws 32x32 pixels
 * of the line as a bit mask, ANDs that with the same patch of the bitmap, and branches once. A
 * patch is 32 rows of 32 bits. Patches follow the line until one has a hit:
 *
 *     +-------+
 *     |##     |            Each patch has a corner on the line,
 *     | ###   |            and overlaps the one before.
 *     |   ##+-|-----+
 *     +-----|##     |
 *           | ###   |
 *
 * The stages are:
 *
 *     load_lines         rejects the lines that the kernel cannot handle
 *     find_short_misses  finishes the short lines with no set pixel in their bounding box
 *     prepare_lines      computes the slopes of the others
 *     place_patches      \ repeat until every line has
 *     test_patches       / a hit or has reached its end
 *     locate_hits        finds the first pixel hit within each patch
 *     write_results      turns those pixels into positions, normals and step counts
 *
 * Drawing the line. In each row, a line covers one horizontal run of pixels. As in base/line.h, let
 * nx and ny be the distances that the line covers in x and y, and let i and j count columns and
 * rows from its start. The line stays in row j until its Bresenham error turns negative, so that
 * row's run ends, and the next row's begins, at
 *
 *     i = floor((2 j nx + error) / (2 ny)) + 1,        where `error` is the error at the start.
 *
 * Before the floor, this is linear in j. So one vector addition advances the runs of several rows.
 *
 * Exactness. The runs are computed in fixed point, but match line.h exactly. The numerator above is
 * an integer, so adding anything from 0 up to, but not including, 1 / (2 ny) to the quotient never
 * changes its floor. Call the lowest bit of a fixed-point number one unit. Each line gets enough
 * fraction bits that 1 / (2 ny) is more than 256 units. All rounding errors together come to less
 * than 40 units either way, so adding MARGIN, which is 128 units, keeps the result in that range.
 *
 * The EACH_LINE loops have no branches, so that the compiler can vectorise them. They also run on
 * finished and rejected lines, whose values are meaningless but never overflow.
 */
#include "core/simd/kernels.h"

enum {
    MAX_LENGTH = 16383, /* along either axis, so that values fit 32 bits; must be 2^k - 1 */
    SHORT_SIDE = 16,    /* A line is short if it fits a square of this side, within one strip. */
    PATCH = 32,         /* the side of a patch */
    /* The distance between patches, along the line's longer axis. They overlap by two pixels,
     * because rounding can move both a patch's corner and the line by a pixel. */
    STRIDE = PATCH - 2,
    ONE = 1 << 16, /* 1.0 in 16.16 fixed point */
    MARGIN = 128,  /* see "Exactness" above */
};

#define EACH_LINE(n) for (int n = 0; n < PC_SWEEP_BATCH_SIZE; n++)
typedef int32_t line_ints[PC_SWEEP_BATCH_SIZE];
typedef int32_t line_flags[PC_SWEEP_BATCH_SIZE]; /* 0 or -1 */

/* The state of all 64 lines, as a structure of arrays. */
typedef struct {
    /* For each line, its last patch of the bitmap AND the line. hit_index gives the rows' order. */
    _Alignas(64) uint32_t hits[PC_SWEEP_BATCH_SIZE][PATCH];
    /* The start, relative to the bitmap's corner; the delta; and the delta's absolute value. All
     * are 0 for a rejected line. */
    line_ints x, y, dx, dy, nx, ny;
    /* The runs, in fixed point with `fraction_bits` bits. In the row that is r below the start, the
     * run's left edge is `left_edge + r * slope` to the right of the start. So `slope` is in
     * columns per row. `slope_low` holds 16 more of its fraction bits. */
    struct {
        line_ints fraction_bits, left_edge, slope, slope_low, length;
    } run;
    /* In 16.16 fixed point. `next` is the offset from the line's start to the next patch's top left
     * corner, and `next.fraction` is how much of the line the patches so far have covered, from 0
     * to ONE. `stride` is what each patch adds to `next`. */
    struct {
        line_ints x, y, fraction;
    } next, stride;
    /* Each line's current patch. */
    struct {
        line_ints x, y; /* the top left corner */
        /* The patch's top row is read from two 32-bit halves of the bitmap's words, which have
         * these indices, counted in halves. The row starts at bit `shift` of the left one. */
        line_ints left_half, right_half, shift;
        line_ints left_edge; /* of the top row's run, in fixed point, from the patch's left side */
        line_flags line_continues; /* whether the line needs another patch if this has no hit */
    } patch;
    line_ints hit_x, hit_y; /* the corner of the last patch tested; later, the pixel hit */
    const pc_lazy_bitmap *lazy;
    const uint64_t *words;
    int32_t width, height;
    bool is_large; /* whether the bitmap outgrows a typical L2 cache, so more prefetching pays */
} batch;

/* Packs the flags into a word, with bit n for line n. */
KERNEL uint64_t to_bitmask(const line_flags set);
/* Fills in `hits` for line `n` and its current patch. Returns whether there is any hit. */
KERNEL bool test_patch(batch *b, uint64_t n);
/* A bit for each row of a patch that has a hit. */
KERNEL uint32_t rows_hit(const uint32_t *hits);
/* The index in `hits` of a row of the patch. */
KERNEL int32_t hit_index(int32_t row);

/* Returns -number if `flag` is -1, and number if it is 0. */
KERNEL int32_t negated_if(int32_t flag, int32_t number)
{
    return (number ^ flag) - flag;
}

/* Returns 1 if 0 <= number <= limit, and 0 otherwise. */
KERNEL int32_t within(int32_t number, int32_t limit)
{
    return (uint32_t)number <= (uint32_t)limit;
}

/* The index of the lowest set bit, or of the highest if `backwards` is -1. */
KERNEL int32_t first_bit(uint32_t bits, int32_t backwards)
{
    return pc_highest_bit(bits & ((0 - bits) | (uint32_t)backwards));
}

INLINE_KERNEL void prefetch_words(const uint64_t *words, int count)
{
    for (int word = 0; word < count; word += 8)
        pc_prefetch(words + word);
    pc_prefetch(words + count - 1);
}

/* Loads the lines. Returns a bit for each one that is accepted: it starts inside the bitmap, and is
 * no longer than MAX_LENGTH. The stages below pass sets of lines in the same form. */
KERNEL uint64_t load_lines(batch *restrict b, pc_rect box, const pc_point *starts,
                           const pc_point *ends)
{
    line_flags accepted;
    EACH_LINE(n) {
        int32_t x = starts[n].x - box.x0, dx = ends[n].x - starts[n].x, nx = pc_max(dx, -dx);
        int32_t y = starts[n].y - box.y0, dy = ends[n].y - starts[n].y, ny = pc_max(dy, -dy);
        accepted[n] =
            -(within(x, b->width - 1) & within(y, b->height - 1) & within(nx | ny, MAX_LENGTH));
        b->x[n] = x & accepted[n], b->dx[n] = dx & accepted[n], b->nx[n] = nx & accepted[n];
        b->y[n] = y & accepted[n], b->dy[n] = dy & accepted[n], b->ny[n] = ny & accepted[n];
        b->hit_x[n] = b->hit_y[n] = b->run.fraction_bits[n] = b->run.slope[n] =
            b->run.slope_low[n] = 0;
        b->stride.fraction[n] = 0;
    }
    return to_bitmask(accepted);
}

/* Whether rows 0 to `last_row` of `words` have one of `bits` set. `last_row` is below SHORT_SIDE.
 * The last vector is moved back to end at that row. If there are fewer rows than lanes, the other
 * lanes are masked out. */
KERNEL bool rows_any(const uint64_t *words, int32_t last_row, uint64_t bits)
{
    static const int64_t ones_then_zeros[SHORT_SIDE + 8] = {-1, -1, -1, -1, -1, -1, -1, -1,
                                                            -1, -1, -1, -1, -1, -1, -1, -1};
    const int32_t last_vector = pc_max(last_row + 1 - LANES, 0);
    vector seen = vec_or(load(words), load(words + last_vector));
    for (int row = LANES; row < SHORT_SIDE - LANES; row += LANES)
        seen = vec_or(seen, load(words + pc_min(row, last_vector)));
    vector in_range = load((const uint64_t *)ones_then_zeros + SHORT_SIDE - 1 - last_row);
    return any_set(vec_and(vec_and(seen, in_range), splat(bits)));
}

/* Returns the short lines whose bounding box has no set pixel. Those need no patch. */
KERNEL uint64_t find_short_misses(const batch *b)
{
    line_flags is_short;
    line_ints first_word, block;
    uint64_t columns[PC_SWEEP_BATCH_SIZE];
    const int32_t blocks_per_strip = b->lazy->blocks_per_strip;
    EACH_LINE(n) {
        int32_t x = b->x[n] + pc_min(b->dx[n], 0), y = b->y[n] + pc_min(b->dy[n], 0);
        is_short[n] = -(((b->nx[n] | b->ny[n]) < SHORT_SIDE) & ((x & 63) + b->nx[n] < 64) &
                        within(x, b->width - 1) & within(y, b->height - SHORT_SIDE));
        block[n] = pc_block_index(blocks_per_strip, x, y);
        first_word[n] = (x >> 6) * b->height + y;
        uint64_t run = (2u << (b->nx[n] & is_short[n])) - 1;
        columns[n] = run << (uint64_t)(x & 63);
    }
    const uint64_t *words = b->words;
    const uint8_t *flags = b->lazy->flags;
    uint64_t which = to_bitmask(is_short), clear = 0;
    PC_EACH_BIT(n, b->is_large ? which : 0)
        prefetch_words(b->words + first_word[n], SHORT_SIDE / 2);
    PC_EACH_BIT(n, which) {
        if (flags)
            pc_need_block(b->lazy, flags, block[n]);
        clear |= (uint64_t)!rows_any(words + first_word[n], b->ny[n], columns[n]) << n;
    }
    return clear;
}

/* Fills in `run`, `stride` and `next` for the lines in `which`. */
KERNEL void prepare_lines(batch *b, uint64_t which)
{
    PC_EACH_BIT(n, which) {
        /* To avoid dividing by 0, a horizontal line is given a slope so shallow that it leaves its
         * row only after its end. The 9 extra fraction bits give the 256 units of "Exactness". */
        uint32_t rise = (uint32_t)pc_max(2 * b->ny[n], 1);
        int32_t nx = pc_max(b->nx[n], !b->ny[n]), fraction_bits = pc_highest_bit(rise) + 9;
        uint64_t slope = ((uint64_t)(2 * nx) << (fraction_bits + 16)) / rise;
        b->run.fraction_bits[n] = fraction_bits;
        b->run.slope[n] = (int32_t)(slope >> 16);
        b->run.slope_low[n] = (int32_t)(slope & 0xffff);
        b->stride.fraction[n] = STRIDE * ONE / pc_max(nx, b->ny[n]);
    }
    EACH_LINE(n) {
        int32_t goes_left = b->dx[n] >> 31, goes_up = b->dy[n] >> 31;
        int32_t one = 1 << b->run.fraction_bits[n], slope = b->run.slope[n];
        /* Where the line leaves row 0. The starting error of a steep line (nx < ny) includes a -1.
         * Leaving that out makes the quotient 1 / (2 ny) too high, so for those lines MARGIN is
         * subtracted instead of added. */
        int32_t run_end =
            b->nx[n] >= b->ny[n] ? one + slope / 2 + MARGIN : one / 2 + slope - MARGIN;
        b->run.left_edge[n] = goes_left ? one - run_end : run_end - slope;
        b->run.length[n] = slope + one;
        b->run.slope[n] = negated_if(goes_left ^ goes_up, slope);
        b->run.slope_low[n] = negated_if(goes_left ^ goes_up, b->run.slope_low[n]);
        b->stride.x[n] = b->dx[n] * b->stride.fraction[n];
        b->stride.y[n] = b->dy[n] * b->stride.fraction[n];
        /* A line that goes left or up enters a patch by its right or bottom edge. Offset the corner
         * to match, and round it up instead of down. */
        b->next.x[n] = goes_left & ((1 - PATCH) * ONE + ONE - 1);
        b->next.y[n] = goes_up & ((1 - PATCH) * ONE + ONE - 1);
        b->next.fraction[n] = 0;
    }
}

/* Moves each line's patch forwards. A patch is clamped so that it lies within the bitmap. */
KERNEL void place_patches(batch *b)
{
    EACH_LINE(n) {
        int32_t x = pc_max(0, pc_min(b->x[n] + (b->next.x[n] >> 16), b->width - PATCH));
        int32_t y = pc_max(0, pc_min(b->y[n] + (b->next.y[n] >> 16), b->height - PATCH));
        int32_t offset_x = x - b->x[n], offset_y = y - b->y[n];
        b->patch.x[n] = x;
        b->patch.y[n] = y;
        b->patch.shift[n] = x & 31;
        b->patch.left_half[n] = 2 * ((x >> 6) * b->height + y) + (x >> 5 & 1);
        b->patch.right_half[n] = b->patch.left_half[n] + (!(x & 31) ? 0
                                                          : x & 32  ? 2 * b->height - 1
                                                                    : 1);
        /* These terms may wrap around, but their sum is small. */
        b->patch.left_edge[n] =
            (int32_t)((uint32_t)(b->run.left_edge[n] + (offset_y * b->run.slope_low[n] >> 16)) +
                      (uint32_t)offset_y * (uint32_t)b->run.slope[n] -
                      ((uint32_t)offset_x << b->run.fraction_bits[n]));
        b->next.x[n] += b->stride.x[n];
        b->next.y[n] += b->stride.y[n];
        b->next.fraction[n] += b->stride.fraction[n];
        b->patch.line_continues[n] =
            -(within(b->next.fraction[n], ONE - 1) &
              within(b->x[n] + (b->next.x[n] >> 16) + PATCH, b->width + PATCH) &
              within(b->y[n] + (b->next.y[n] >> 16) + PATCH, b->height + PATCH));
    }
}

/* ANDs each line in `which` with its patch of the bitmap. Returns the lines that hit a pixel. */
KERNEL uint64_t test_patches(batch *b, uint64_t which)
{
    const uint64_t *words = b->words;
    /* `ahead` runs a few lines in front of the loop, to prefetch their patches. */
    uint64_t found = 0, ahead = which;
    for (int lead = 0; lead < 3; lead++)
        ahead &= ahead - 1;
    PC_EACH_BIT(n, which) {
        ahead &= ahead - 1;
        int upcoming = pc_lowest_bit(ahead | (uint64_t)1 << 63);
        prefetch_words(words + (b->patch.left_half[upcoming] >> 1), PATCH);
        if (b->is_large)
            prefetch_words(words + (b->patch.right_half[upcoming] >> 1), PATCH);

        if (b->lazy->flags)
            pc_need_window(b->lazy, b->patch.x[n], b->patch.y[n]);
        found |= (uint64_t)test_patch(b, n) << n;
        b->hit_x[n] = b->patch.x[n];
        b->hit_y[n] = b->patch.y[n];
    }
    return found;
}

/* Sets `hit_x` and `hit_y` to the first pixel hit: the first row in the line's direction, then the
 * first column. Two short loops pipeline better than one long one. */
KERNEL void locate_hits(batch *b, uint64_t which)
{
    line_ints first_row;
    PC_EACH_BIT(n, which)
        first_row[n] = first_bit(rows_hit(b->hits[n]), b->dy[n] >> 31);
    PC_EACH_BIT(n, which) {
        b->hit_x[n] += first_bit(b->hits[n][hit_index(first_row[n])], b->dx[n] >> 31);
        b->hit_y[n] += first_row[n];
    }
}

/* Writes the results. The runs extend past both ends of a line, so a hit may lie outside it. A hit
 * after the end is a miss. A hit before the start, which only a clamped patch can contain, hides
 * any real hit. Returns the lines with such a hit, for the caller to redo. */
KERNEL uint64_t write_results(const batch *restrict b, uint64_t found,
                              const pc_point *restrict starts, pc_point *restrict position,
                              pc_point *restrict normal, int64_t *restrict steps,
                              uint8_t *restrict hit, uint8_t *restrict start_blocked)
{
    line_flags has_hit, hit_before_start;
    for (int n = 0; n < 32; n++) {
        has_hit[n] = -(int32_t)((uint32_t)found >> n & 1);
        has_hit[n + 32] = -(int32_t)((uint32_t)(found >> 32) >> n & 1);
    }
    EACH_LINE(n) {
        int32_t nx = b->nx[n], ny = b->ny[n], goes_left = b->dx[n] >> 31, goes_up = b->dy[n] >> 31;
        int32_t i = negated_if(goes_left, b->hit_x[n] - b->x[n]) & has_hit[n];
        int32_t j = negated_if(goes_up, b->hit_y[n] - b->y[n]) & has_hit[n];
        int32_t stopped = has_hit[n] & -(i + j <= nx + ny), moved = stopped & -(i + j > 0);
        /* Find the step that entered the pixel hit. If the error at (i - 1, j - 1) is negative, the
         * line had already entered row j by column i - 1, so the step was in x. */
        int32_t error = (nx >= ny ? nx : 2 * nx - ny - 1) + 2 * (j - 1) * nx - 2 * (i - 1) * ny;
        int32_t back_x = moved & (error >> 31), back_y = moved & ~back_x;
        hit_before_start[n] = (i | j) >> 31;
        i = stopped ? i + back_x : nx;
        j = stopped ? j + back_y : ny;
        position[n].x = starts[n].x + negated_if(goes_left, i);
        position[n].y = starts[n].y + negated_if(goes_up, j);
        normal[n].x = negated_if(goes_left, back_x);
        normal[n].y = negated_if(goes_up, back_y);
        steps[n] = i + j;
        hit[n] = stopped & 1;
        start_blocked[n] = stopped & ~moved & 1;
    }
    return to_bitmask(hit_before_start);
}

KERNEL uint64_t sweep_batch(const pc_lazy_bitmap *lazy, const pc_point *starts,
                            const pc_point *ends, const pc_sweeps *sweeps)
{
    const pc_mask *bitmap = &lazy->bitmap;
    batch b;
    b.lazy = lazy;
    b.words = bitmap->words, b.width = pc_width(bitmap->box), b.height = pc_height(bitmap->box);
    if (b.width < PATCH || b.height < PATCH || pc_word_count(bitmap->box) > 1 << 28)
        return UINT64_MAX;
    b.is_large = pc_word_count(bitmap->box) > 1 << 17;
    uint64_t accepted = load_lines(&b, bitmap->box, starts, ends), found = 0;
    uint64_t active = accepted & ~find_short_misses(&b);
    prepare_lines(&b, active);
    for (; active; active &= ~found & to_bitmask(b.patch.line_continues)) {
        place_patches(&b);
        found |= test_patches(&b, active);
    }
    locate_hits(&b, found);
    return ~accepted | write_results(&b, found, starts, sweeps->position, sweeps->normal,
                                     sweeps->steps, (uint8_t *)sweeps->hit,
                                     (uint8_t *)sweeps->start_blocked);
}
