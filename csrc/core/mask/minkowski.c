/* The Minkowski sum of two masks.
 *
 * Call the larger mask the source (usually a level) and the smaller one the shape (a collider). The
 * obvious method ORs in one shifted copy of the source for each pixel of the shape. This file gets
 * the same result from far fewer operations, in four ways.
 *
 * 1. Vertical runs. A column of the shape consists of runs of set pixels. For a run of n pixels,
 *    each output row is the OR of n consecutive source rows. So tables are precomputed: row r of
 *    table k is the OR of the 2^k source rows from r on. Each table takes one pass over the one
 *    before. Any run then needs at most two table rows, called lookups, whose source rows may
 *    overlap. This is the "sparse table" method for range queries. For a run of 6 pixels:
 *
 *        source rows needed    0 1 2 3 4 5
 *        table 2, row 0        0 1 2 3
 *        table 2, row 2            2 3 4 5
 *
 * 2. Equal columns. Adjacent columns of the shape that are identical form a group, and share their
 *    lookups. The result is then smeared across the group's width by ORing it with itself shifted
 *    by 1, 2, 4, ... pixels. All groups share that work; minkowski_stamp.c shows how. A solid box
 *    is a single group, and minkowski_box.c has a faster path for it.
 *
 * 3. Uniform blocks. A mask is stored in vertical strips 64 pixels wide (see base/bitmap.h), and
 *    the output is made in blocks of 16 rows of one strip. If the source rows that affect a block
 *    are all clear or all set, its result is known without any table. Most of a typical level is
 *    open air or solid ground.
 *
 * 4. Filled gaps. Where the source has few thin parts, the short gaps in a ragged shape's columns
 *    make no difference, and filling them leaves fewer runs. minkowski_filled.c does this.
 *
 * A large shape is cut into pieces of at most 64x256 pixels. To "compile" a piece is to list its
 * groups and their lookups, in a pc_stamp. To "stamp" is to OR the sum of that piece and a part of
 * the source into the output. The loops, from the outside in, are:
 *
 *     for each piece of the shape                    compile_piece makes its list of lookups
 *       for each strip of the source                 stamp_source
 *         for each band of 512 rows                  stamp_band builds tables that fit the L1 cache
 *           for each series of mixed blocks          stamp_rows runs the SIMD kernel
 *
 * A piece moves source pixels up to 63 columns to the right. So each source strip contributes to
 * two adjacent strips of the sum, called `left` and `right` below.
 */
#include "core/mask/minkowski.h"

#include <stdlib.h>
#include <string.h>

#include "core/base/cancel.h"
#include "core/base/memory.h"
#include "core/mask/minkowski_parts.h"

enum {
    TABLE_COUNT = 9, /* for runs of 1, 2, 4, ... PC_STAMP_ROWS pixels */
    /* For a source of fewer words, filling a piece would take longer than it saves. */
    MIN_WORDS_TO_FILL = 2048,
};

/* The compiled piece of the shape, and the tables for the current band of the source. */
typedef struct {
    pc_stamp stamp;
    pc_filled_piece filled;
    int rows;           /* the piece's height */
    int64_t elapsed_ns; /* for pc_poll_cancel */
    /* The words that the piece adds to the two output strips where the source is all set. */
    uint64_t solid_left, solid_right;
    uint64_t discarded[PC_BAND_ROWS]; /* stands for the strip beyond the output's last */
    uint64_t *tables;                 /* points into `storage`, aligned to a cache line */
    uint64_t storage[TABLE_COUNT * PC_TABLE_ROWS + 7];
} workspace;

/* Compiles a piece, which is `rows` rows of one strip of the shape, into `work`. Returns false if
 * the piece has no set pixel. */
static bool compile_piece(workspace *work, const uint64_t *piece, int rows, bool fill)
{
    uint64_t used = 0;
    for (int row = 0; row < rows; row++)
        used |= piece[row];
    if (!used)
        return false;
    work->rows = rows;
    work->solid_left = UINT64_MAX << pc_lowest_bit(used);
    work->solid_right = ~(UINT64_MAX << pc_highest_bit(used));
    pc_compile_stamp(&work->stamp, piece, rows);
    work->filled.saving = 0;
    if (fill)
        pc_fill_piece(&work->filled, piece, rows, work->stamp.lookup_count);
    return true;
}

/* Builds the higher tables from table 0, as needed by the blocks from `first` up to `end`. A table
 * that has no bit in `used` is left out if the next one can be built without it. */
static void build_tables(workspace *work, unsigned used, int first, int end)
{
    int rows = (end - first) * PC_BLOCK_ROWS + work->rows;
    uint64_t *tables = work->tables + first * PC_BLOCK_ROWS;
    for (int from = 0, to; used >> from > 1; from = to) {
        to = from + (used >> from & 2 ? 1 : 2);
        pc_simd->or_rows(tables + to * PC_TABLE_ROWS, tables + from * PC_TABLE_ROWS, 1 << from,
                         1 << (to - from), pc_blocks_in(rows - (1 << to)));
    }
}

/* ORs the result for `rows` rows into `left` and `right`. The kernel writes only whole blocks, so a
 * last part of one goes through a temporary. */
static void stamp_rows(const pc_stamp *stamp, const uint64_t *tables, int rows, uint64_t *left,
                       uint64_t *right)
{
    const int whole = rows - rows % PC_BLOCK_ROWS;
    pc_simd->stamp(stamp, tables, left, right, whole / PC_BLOCK_ROWS);
    if (whole == rows)
        return;
    uint64_t to_left[PC_BLOCK_ROWS] = {0}, to_right[PC_BLOCK_ROWS] = {0};
    pc_simd->stamp(stamp, tables + whole, to_left, to_right, 1);
    for (int row = whole; row < rows; row++) {
        left[row] |= to_left[row - whole];
        right[row] |= to_right[row - whole];
    }
}

/* ORs `bits` into each of `rows` words. */
static void fill_rows(uint64_t *words, int rows, uint64_t bits)
{
    for (int row = 0; row < rows; row++)
        words[row] |= bits;
}

/* Computes one band of the sum of a source strip and the piece, and ORs it into `left` and `right`,
 * which point to the band's first row in the output. The band is `rows` rows from row `top` on.
 * `height` is the source's height. */
static void stamp_band(workspace *work, const uint64_t *strip, int32_t height, int32_t top,
                       int rows, uint64_t *left, uint64_t *right)
{
    int blocks = pc_blocks_in(rows), extra_blocks = pc_blocks_in(work->rows - 1);
    pc_load_rows(work->tables, strip, height, top - (work->rows - 1),
                 (blocks + extra_blocks + PC_PADDING_BLOCKS) * PC_BLOCK_ROWS);

    /* Classify each output block by all of the source blocks that affect it. */
    pc_block_kinds kinds = pc_simd->classify_blocks(work->tables, blocks + extra_blocks);
    for (int below = 0; below < extra_blocks; below++) {
        kinds.some_set |= kinds.some_set >> 1;
        kinds.some_clear |= kinds.some_clear >> 1;
    }
    /* Take each series of blocks of one kind together. An all-clear block adds nothing. */
    for (uint64_t pending = kinds.some_set & ~(UINT64_MAX << blocks); pending;) {
        int first = pc_lowest_bit(pending), at = first * PC_BLOCK_ROWS;
        bool mixed = kinds.some_clear >> first & 1;
        uint64_t alike = pending & (mixed ? kinds.some_clear : ~kinds.some_clear);
        int end = first + pc_lowest_bit(~(alike >> first));
        int count = pc_min(end * PC_BLOCK_ROWS, rows) - at;
        if (mixed) {
            /* A uniform block follows the series, so no later one reads the thin runs removed. */
            bool filled =
                pc_stamp_thin_runs(&work->filled, work->tables + at, work->tables + PC_TABLE_ROWS,
                                   count, left + at, right + at);
            const pc_stamp *stamp = filled ? &work->filled.stamp : &work->stamp;
            build_tables(work, stamp->tables_used, first, end);
            stamp_rows(stamp, work->tables + at, count, left + at, right + at);
        } else {
            fill_rows(left + at, count, work->solid_left);
            fill_rows(right + at, count, work->solid_right);
        }
        pending &= UINT64_MAX << end;
    }
}

/* ORs in the sum of the whole source and the compiled piece, which starts at row `piece_row` of
 * strip `piece_strip` of the shape. Returns false if the call was cancelled. */
static bool stamp_source(workspace *work, pc_mask *sum, const pc_mask *source, int32_t piece_strip,
                         int32_t piece_row)
{
    int32_t height = pc_height(source->box), rows = height + work->rows - 1;
    for (int32_t strip = 0; strip < pc_strip_count(source->box); strip++) {
        uint64_t *left = pc_mask_word(sum, strip + piece_strip, sum->box.y0 + piece_row);
        bool last = strip + piece_strip + 1 == pc_strip_count(sum->box);
        for (int32_t top = 0; top < rows; top += PC_BAND_ROWS) {
            stamp_band(work, pc_mask_word(source, strip, source->box.y0), height, top,
                       pc_min(PC_BAND_ROWS, rows - top), left + top,
                       last ? work->discarded : left + top + pc_height(sum->box));
            if (!pc_poll_cancel(&work->elapsed_ns,
                                PC_BAND_ROWS * (work->stamp.lookup_count / 8 + 2)))
                return false;
        }
    }
    return true;
}

/* Writes every word of `sum`, for a shape of any kind. Returns false if memory ran out or the call
 * was cancelled. */
static bool sum_with_pieces(pc_mask *sum, const pc_mask *source, const pc_mask *shape)
{
    workspace *work = malloc(sizeof *work);
    if (!work)
        return false;
    work->tables = pc_aligned_words(work->storage);
    work->elapsed_ns = 0;
    memset(sum->words, 0, 8 * pc_word_count(sum->box));
    int32_t height = pc_height(shape->box);
    const bool fill = pc_word_count(source->box) >= MIN_WORDS_TO_FILL;
    bool ok = true;
    for (int32_t piece_strip = 0; piece_strip < pc_strip_count(shape->box); piece_strip++)
        for (int32_t piece_row = 0; ok && piece_row < height; piece_row += PC_STAMP_ROWS)
            if (compile_piece(work, pc_mask_word(shape, piece_strip, shape->box.y0 + piece_row),
                              pc_min(PC_STAMP_ROWS, height - piece_row), fill))
                ok = stamp_source(work, sum, source, piece_strip, piece_row);
    free(work);
    return ok;
}

/* Whether the shape is one piece, with every pixel set. */
static bool is_small_box(const pc_mask *shape)
{
    pc_rect box = shape->box;
    return pc_width(box) <= 64 && pc_height(box) <= PC_STAMP_ROWS &&
           pc_mask_count(shape) == pc_width(box) * pc_height(box);
}

bool pc_minkowski_sum(pc_mask *sum, const pc_mask *a, const pc_mask *b)
{
    if (pc_rect_empty(a->box) || pc_rect_empty(b->box))
        return pc_mask_new(sum, (pc_rect){0, 0, 0, 0});
    const bool b_is_smaller = pc_word_count(b->box) <= pc_word_count(a->box);
    const pc_mask *source = b_is_smaller ? a : b, *shape = b_is_smaller ? b : a;
    if (!pc_mask_allocate(sum, pc_rect_sum(a->box, b->box)))
        return false;
    if (pc_make_resident)
        pc_make_resident(sum->words, 8 * pc_word_count(sum->box));
    pc_point size = {pc_width(shape->box), pc_height(shape->box)};
    bool ok = is_small_box(shape) ? pc_sum_with_box(sum, source, size)
                                  : sum_with_pieces(sum, source, shape);
    if (!ok)
        pc_mask_free(sum);
    return ok;
}

bool pc_minkowski_difference(pc_mask *difference, const pc_mask *a, const pc_mask *b)
{
    pc_mask mirrored;
    if (!pc_mask_mirror(&mirrored, b))
        return false;
    bool ok = pc_minkowski_sum(difference, a, &mirrored);
    pc_mask_free(&mirrored);
    return ok;
}
