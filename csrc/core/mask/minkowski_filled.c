/* A faster way to stamp a ragged piece, where the source is mostly thick.
 *
 * A ragged piece has many runs in each column, and so many lookups. But call a vertical run of the
 * source *thick* if it has at least 16 pixels. A thick run cannot fit in a shorter gap of a column,
 * so filling those gaps does not change the sum. The *filled* piece has few runs:
 *
 *     a column    # # . # # # . . # . # # # # . # # . # #
 *     filled      # # # # # # # # # # # # # # # # # # # #
 *
 * Terrain has few thin runs: only at the left and right tips of its shapes. Each of those is added
 * by itself, with the piece as it is, and taken out of the source. In speckled terrain that would
 * cost more than it saves, and the piece's own stamp is used.
 */
#include "core/mask/minkowski_parts.h"

enum {
    /* Rough costs, where 1 is the cost of a lookup for one block. */
    SEARCH_COST = 24,   /* finding the thin runs in a block */
    THIN_RUN_COST = 32, /* adding one thin run, besides 1 for each 4 rows of the piece */
    /* After the source has proved too speckled, this many searches are skipped. */
    SKIPS_AFTER_FAILURE = 7,
};

/* Writes `piece` to `filled`, with each vertical gap of fewer than PC_THICK_ROWS pixels filled. */
static void fill_gaps(uint64_t *filled, const uint64_t *piece, int rows)
{
    memcpy(filled, piece, 8 * (size_t)rows);
    for (int top = 0; top < rows; top++) {
        uint64_t below = 0;
        for (int row = pc_min(top + PC_THICK_ROWS, rows - 1); row > top; row--) {
            below |= piece[row];
            filled[row] |= piece[top] & below;
        }
    }
}

void pc_fill_piece(pc_filled_piece *filled, const uint64_t *piece, int rows, int lookup_count)
{
    filled->rows = rows;
    filled->saving = filled->skips = 0;
    if (lookup_count <= SEARCH_COST)
        return;
    uint64_t words[PC_STAMP_ROWS];
    fill_gaps(words, piece, rows);
    pc_compile_stamp(&filled->stamp, words, rows);
    const int count = filled->stamp.lookup_count;
    if (lookup_count - count <= SEARCH_COST)
        return;
    filled->saving = lookup_count - count;
    memset(filled->brushes[0], 0, sizeof filled->brushes[0]);
    memcpy(filled->brushes[0], piece, 8 * (size_t)rows);
    for (int n = 1; n < PC_THICK_ROWS - 1; n++) {
        memcpy(filled->brushes[n], filled->brushes[n - 1], sizeof filled->brushes[n]);
        for (int row = 0; row < rows; row++)
            filled->brushes[n][row + n] |= piece[row];
    }
}

/* ORs in the sum of the piece and the run that starts at column `x` of source row `start`, and
 * takes the run out of `source`. */
static void stamp_run(const pc_filled_piece *filled, uint64_t *source, int start, int x, int rows,
                      uint64_t *left, uint64_t *right)
{
    int length = 0;
    for (; source[start + length] >> x & 1; length++)
        source[start + length] ^= UINT64_C(1) << x;
    /* The brush's top row lands on output row `top`, which may be above the first. */
    const int top = start - (filled->rows - 1), first = pc_max(top, 0);
    const int count = pc_min(start + length, rows) - first;
    if (count <= 0)
        return;
    const uint64_t *brush = filled->brushes[length - 1] + (first - top);
    pc_simd->or_window(left + first, left + first, &(pc_window){brush, brush, 64, x}, count, 0);
    pc_simd->or_window(right + first, right + first, &(pc_window){brush, brush, 64 - x, 64}, count,
                       0);
}

bool pc_stamp_thin_runs(pc_filled_piece *filled, uint64_t *source, uint64_t *scratch, int rows,
                        uint64_t *left, uint64_t *right)
{
    if (!filled->saving || (filled->skips && filled->skips--))
        return false;
    const uint64_t blocks =
        pc_simd->find_thin_runs(scratch, source, pc_blocks_in(rows + filled->rows - 1));
    /* List the rows in which a thin run starts, without a branch that would be mispredicted. */
    uint16_t starts[PC_TABLE_ROWS];
    int start_count = 0, runs = 0;
    PC_EACH_BIT(block, blocks)
        for (size_t row = block * PC_BLOCK_ROWS; row < (block + 1) * PC_BLOCK_ROWS; row++) {
            starts[start_count] = (uint16_t)row;
            start_count += scratch[row] != 0;
        }
    for (int i = 0; i < start_count; i++)
        runs += pc_popcount(scratch[starts[i]]);
    if (runs * (THIN_RUN_COST + filled->rows / 4) > filled->saving * pc_blocks_in(rows)) {
        /* A few runs too many are only a ragged spot. */
        filled->skips = runs > rows ? SKIPS_AFTER_FAILURE : 0;
        return false;
    }
    for (int i = 0; i < start_count; i++)
        PC_EACH_BIT(x, scratch[starts[i]])
            stamp_run(filled, source, starts[i] + 1, (int)x, rows, left, right);
    return true;
}
