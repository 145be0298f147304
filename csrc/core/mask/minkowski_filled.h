/* A faster way to stamp a ragged piece, where the source is mostly thick. See the .c file. */
#ifndef PC_MINKOWSKI_FILLED_H
#define PC_MINKOWSKI_FILLED_H

#include "core/mask/minkowski_parts.h"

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
