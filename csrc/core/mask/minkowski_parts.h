/* What the files that compute a Minkowski sum share. minkowski.c explains the terms. */
#ifndef PC_MINKOWSKI_PARTS_H
#define PC_MINKOWSKI_PARTS_H

#include <string.h>

#include "core/simd/kernels.h"

enum {
    PC_BAND_ROWS = 512,
    /* Tables are built in whole blocks, and thin runs are found by reading ahead. */
    PC_PADDING_BLOCKS = 2,
    PC_TABLE_ROWS = PC_BAND_ROWS + PC_STAMP_ROWS + PC_PADDING_BLOCKS * PC_BLOCK_ROWS,
};

/* The number of blocks that hold `rows` rows. */
static inline int pc_blocks_in(int32_t rows)
{
    return (rows + PC_BLOCK_ROWS - 1) / PC_BLOCK_ROWS;
}

/* The first word of `storage` that starts a cache line. `storage` needs 7 spare words for this. */
static inline uint64_t *pc_aligned_words(uint64_t *storage)
{
    return storage + (0 - (uintptr_t)storage) % 64 / 8;
}

/* Copies `rows` rows of a strip of `height` rows to `out`, from row `first` on. Rows above or below
 * the strip are filled with 0. At least one of the rows must be in the strip. */
static inline void pc_load_rows(uint64_t *out, const uint64_t *strip, int32_t height, int32_t first,
                                int32_t rows)
{
    int32_t above = pc_max(-first, 0), inside = pc_min(first + rows, height) - (first + above);
    memset(out, 0, 8 * (size_t)above);
    memcpy(out + above, strip + (first + above), 8 * (size_t)inside);
    memset(out + above + inside, 0, 8 * (size_t)(rows - above - inside));
}

/* Compiles a piece, which is `rows` rows of one strip of a shape. */
void pc_compile_stamp(pc_stamp *stamp, const uint64_t *piece, int rows);

/* Writes every word of `sum`: the sum of `source` and a solid box of `size`, which is at most 64
 * by PC_STAMP_ROWS. Returns false if the call was cancelled. */
bool pc_sum_with_box(pc_mask *sum, const pc_mask *source, pc_point size);

/* From minkowski_filled.c. */

typedef struct {
    pc_stamp stamp; /* the piece with its short gaps filled */
    int rows;       /* the piece's height */
    int saving; /* how many fewer lookups `stamp` has than the piece's own; 0 if not worthwhile */
    int skips;  /* how many more times to decline without looking at the source */
    /* brushes[n - 1] is the sum of the piece and a vertical run of n pixels. */
    uint64_t brushes[PC_THICK_ROWS - 1][PC_STAMP_ROWS + PC_THICK_ROWS];
} pc_filled_piece;

/* Compiles `rows` rows of `piece`, whose own stamp has `lookup_count` lookups. */
void pc_fill_piece(pc_filled_piece *filled, const uint64_t *piece, int rows, int lookup_count);

/* Prepares `rows` rows of output for `filled->stamp`: ORs the sums with thin runs into `left` and
 * `right`, and takes those runs out of `source`. That is table 0 for those rows, and must be
 * followed by two more blocks. `scratch` is as long. Returns false, with no change, if the piece's
 * own stamp is cheaper. */
bool pc_stamp_thin_runs(pc_filled_piece *filled, uint64_t *source, uint64_t *scratch, int rows,
                        uint64_t *left, uint64_t *right);

#endif
