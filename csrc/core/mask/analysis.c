/* Analyses a mask's shape. See analysis.h. A run is a stretch of set points within one row. */
#include "core/mask/analysis.h"

#include <math.h>

#include "core/base/cancel.h"
#include "core/base/list.h"
#include "core/mask/overlap.h"

typedef struct {
    int32_t x0, x1, y;
    int32_t link; /* an earlier run of the same piece, or this run itself if none is known */
} run;

typedef PC_LIST(run) run_list; /* row by row, and from left to right */

/* Makes room for `extra` more runs. Their indices must fit a link. */
static bool reserve_runs(run_list *list, int32_t extra)
{
    const size_t total = list->count + (size_t)extra;
    return total <= INT32_MAX && PC_RESERVE_TOTAL(*list, total);
}

static void append_runs_of_row(run_list *list, const pc_mask *mask, int32_t y)
{
    bool in_run = false;
    for (int32_t strip = 0; strip < pc_strip_count(mask->box); strip++) {
        uint64_t word = *pc_mask_word(mask, strip, y);
        /* Visit each column that differs from the one on its left. */
        PC_EACH_BIT(column, word ^ (word << 1 | in_run)) {
            int32_t x = pc_strip_x(mask, strip) + (int32_t)column;
            if (in_run)
                list->items[list->count++].x1 = x;
            else
                list->items[list->count] = (run){x, mask->box.x1, y, (int32_t)list->count};
            in_run = !in_run;
        }
    }
    list->count += in_run;
}

/* The first run of the piece that run `i` is in, as far as is known. This is union-find. */
static int32_t first_of_piece(run *runs, int32_t i)
{
    while (runs[i].link != i)
        i = runs[i].link = runs[runs[i].link].link;
    return i;
}

/* Joins each run of one row to the runs that it touches in the row above. The rows are the ranges
 * from `above` to `row`, and from `row` to `end`. */
static void join_rows(run *runs, int32_t above, int32_t row, int32_t end, bool diagonal)
{
    for (int32_t i = above, j = row; i < row && j < end;) {
        if (runs[i].x0 < runs[j].x1 + diagonal && runs[j].x0 < runs[i].x1 + diagonal) {
            int32_t a = first_of_piece(runs, i), b = first_of_piece(runs, j);
            runs[pc_max(a, b)].link = pc_min(a, b);
        }
        if (runs[i].x1 < runs[j].x1)
            i++;
        else
            j++;
    }
}

static bool find_runs(run_list *list, const pc_mask *mask, bool diagonal)
{
    int64_t elapsed_ns = 0;
    for (int32_t y = mask->box.y0, above = 0; y < mask->box.y1; y++) {
        int32_t row = (int32_t)list->count;
        if (!reserve_runs(list, pc_width(mask->box) / 2 + 1) ||
            !pc_poll_cancel(&elapsed_ns, pc_width(mask->box)))
            return false;
        append_runs_of_row(list, mask, y);
        join_rows(list->items, above, row, (int32_t)list->count, diagonal);
        above = row;
    }
    return true;
}

/* Replaces each run's link by the number of its piece. Returns the number of pieces. */
static int32_t number_pieces(const run_list *list)
{
    int32_t count = 0;
    for (int32_t i = 0; i < (int32_t)list->count; i++) {
        int32_t link = list->items[i].link;
        list->items[i].link = link == i ? count++ : list->items[link].link;
    }
    return count;
}

static pc_rect rect_of(run r)
{
    return (pc_rect){r.x0, r.y, r.x1, r.y + 1};
}

/* Makes the masks of `pieces`, which start as all zeros. On failure the caller frees them. */
static bool draw_pieces(const pc_pieces *pieces, const run_list *list)
{
    int64_t elapsed_ns = 0;
    for (int32_t i = 0; i < (int32_t)list->count; i++) {
        pc_mask *piece = &pieces->masks[list->items[i].link];
        piece->box = pc_rect_join(piece->box, rect_of(list->items[i]));
    }
    for (int32_t i = 0; i < (int32_t)list->count; i++) {
        pc_mask *piece = &pieces->masks[list->items[i].link];
        if (!(piece->words || pc_mask_new(piece, piece->box)) || !pc_poll_cancel(&elapsed_ns, 20))
            return false;
        pc_rect rect = rect_of(list->items[i]);
        for (int32_t strip = pc_first_strip(piece, rect); strip <= pc_last_strip(piece, rect);
             strip++)
            *pc_mask_word(piece, strip, rect.y0) |= pc_strip_bits(piece, strip, rect);
    }
    return true;
}

bool pc_mask_pieces(pc_pieces *pieces, const pc_mask *mask, bool diagonal)
{
    run_list list = {0};
    *pieces = (pc_pieces){0};
    if (find_runs(&list, mask, diagonal)) {
        pieces->count = number_pieces(&list);
        pieces->masks = calloc((size_t)pieces->count + 1, sizeof *pieces->masks);
    }
    bool ok = pieces->masks && draw_pieces(pieces, &list);
    for (int32_t i = 0; !ok && pieces->masks && i < pieces->count; i++)
        pc_mask_free(&pieces->masks[i]);
    if (!ok)
        free(pieces->masks);
    free(list.items);
    return ok;
}

bool pc_outline_start(pc_outline *outline, const pc_mask *mask)
{
    *outline = (pc_outline){.mask = mask, .first_heading = -1};
    bool found = pc_overlap_point(mask, mask, &outline->start);
    outline->at = outline->start;
    return found;
}

/* The heading of the outline's next step: that of the first set neighbour, clockwise from the one
 * on the left of the last step. Headings count clockwise from 0 for right. Returns -1 for none. */
static inline int next_heading(const pc_outline *outline)
{
    const pc_mask *mask = outline->mask;
    const pc_point at = outline->at;
    const int32_t column = at.x - 1 - mask->box.x0, shift = column & 63;
    uint64_t above, beside, below;
    if (shift < 62 && at.y > mask->box.y0 && at.y + 1 < mask->box.y1) {
        const uint64_t *word = pc_mask_word(mask, column >> 6, at.y); /* All are in one strip. */
        above = word[-1] >> shift, beside = word[0] >> shift, below = word[1] >> shift;
    } else {
        const pc_window window = pc_mask_window(mask, at.x - 1, at.y);
        above = at.y > mask->box.y0 ? pc_window_row(&window, -1) : 0;
        beside = pc_window_row(&window, 0);
        below = at.y + 1 < mask->box.y1 ? pc_window_row(&window, 1) : 0;
    }
    const uint64_t by_heading = (beside >> 2 & 1) | (below >> 1 & 2) | (below << 1 & 4) |
                                (below << 3 & 8) | (beside << 4 & 16) | (above & 7) << 5;
    const int first = (outline->heading + 6) & 7;
    return by_heading ? (first + pc_lowest_bit((by_heading | by_heading << 8) >> first)) & 7 : -1;
}

/* Moore-neighbour tracing. An outline can pass through its first point twice, so the lap ends only
 * when the first step would be repeated. */
bool pc_outline_next(pc_outline *outline)
{
    static const pc_point steps[8] = {{1, 0},  {1, 1},   {0, 1},  {-1, 1},
                                      {-1, 0}, {-1, -1}, {0, -1}, {1, -1}};
    const int heading = next_heading(outline);
    if (heading < 0)
        return false; /* The piece is a single point. */
    if (outline->first_heading < 0)
        outline->first_heading = heading;
    outline->at = pc_add(outline->at, steps[heading]);
    outline->heading = heading;
    return !pc_same(outline->at, outline->start) || next_heading(outline) != outline->first_heading;
}

/* The sums of dx * dx, dx * dy and dy * dy over a mask's points, measured from their centroid. */
typedef struct {
    double xx, xy, yy;
} second_moments;

static second_moments second_moments_of(const pc_mask *mask)
{
    const pc_moments first = pc_mask_moments(mask);
    second_moments sums = {0, 0, 0};
    if (!first.count)
        return sums;
    const double mean_column = (double)first.columns / (double)first.count,
                 mean_row = (double)first.rows / (double)first.count;
    const uint64_t *word = mask->words;
    for (int32_t strip = 0; strip < pc_strip_count(mask->box); strip++)
        for (int32_t row = 0; row < pc_height(mask->box); row++, word++) {
            /* The sums of 1, 2x and 6x^2 over the word's set bits x. Those for the bits below e are
             * e, e(e - 1) and e(e - 1)(2e - 1), so add them at each run's end and subtract them at
             * its start. */
            int64_t count = 0, twice_x = 0, six_xx = 0;
            uint64_t starts = *word & ~(*word << 1), lasts = *word & ~(*word >> 1);
            for (; starts; starts &= starts - 1, lasts &= lasts - 1) {
                int64_t s = pc_lowest_bit(starts), e = pc_lowest_bit(lasts) + 1;
                count += e - s;
                twice_x += e * (e - 1) - s * (s - 1);
                six_xx += e * (e - 1) * (2 * e - 1) - s * (s - 1) * (2 * s - 1);
            }
            double n = (double)count, dx = 64.0 * strip - mean_column, dy = row - mean_row;
            sums.xx += (n * dx + (double)twice_x) * dx + (double)(six_xx / 6);
            sums.xy += (n * dx + (double)(twice_x / 2)) * dy;
            sums.yy += n * dy * dy;
        }
    return sums;
}

double pc_mask_orientation(const pc_mask *mask)
{
    const second_moments sums = second_moments_of(mask);
    /* For a symmetric shape these are zero but for rounding error, which must not set the angle.
     * y grows downwards, so an anticlockwise slant makes xy negative. */
    const double sine = -2 * sums.xy, cosine = sums.xx - sums.yy,
                 noise = 1e-9 * (sums.xx + sums.yy);
    const double radians = atan2(fabs(sine) > noise ? sine : 0, fabs(cosine) > noise ? cosine : 0);
    return radians * (90 / 3.14159265358979323846);
}
