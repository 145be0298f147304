/* The core's inner loops ("kernels"), as a table of function pointers.
 *
 * There is a table for each instruction set: scalar, AVX2, AVX-512 and NEON. All give the same
 * results. The rest of the core calls the current one through pc_simd.
 *
 * Most of the code is in templates, such as kernels_minkowski.h. An instruction set's file defines
 * the names below and then includes a template, which compiles its loops for that instruction set.
 *
 *     KERNEL                    the specifiers to put before each function
 *     vector, LANES             a type that holds LANES 64-bit words
 *     load, store               read and write a vector at any alignment
 *     splat                     a vector with the same word in every lane
 *     vec_or, vec_and, vec_xor  bitwise operations
 *     vec_shl, vec_shr          shift each lane by 0 to 64 bits; the count is a splat
 *     any_set, any_clear        whether some bit of a vector is 1; whether some bit is 0
 */
#ifndef PC_KERNELS_H
#define PC_KERNELS_H

#include "core/base/lazy_bitmap.h"

/* Marks a function whose constant arguments must be compiled into each of its callers. */
#define INLINE_KERNEL KERNEL PC_ALWAYS_INLINE

/* The height of a block: the rows of one strip that the Minkowski kernels process together. */
#define PC_BLOCK_ROWS 16
/* The tallest piece of a shape that one stamp describes. */
#define PC_STAMP_ROWS 256

/* A vertical run of fewer pixels than this is thin. See mask/minkowski_filled.c. */
#define PC_THICK_ROWS 16

/* Bit i of each word says whether block i has a set pixel, and whether it has a clear one. */
typedef struct {
    uint64_t some_set, some_clear;
} pc_block_kinds;

/* Adjacent columns of a piece that are identical. */
typedef struct {
    uint64_t shl, shr; /* the first column's x, and 64 minus the last one's */
    /* How many of the stamp's lookups it uses next, or 0 if it equals the group before it. */
    size_t lookup_count;
} pc_stamp_group;

/* A piece of a shape, at most 64 pixels wide, compiled to table lookups. See
 * mask/minkowski_stamp.c. */
typedef struct {
    int stage_count, lookup_count;
    unsigned tables_used; /* a bit for each table that has a lookup */
    /* A stage places the next `group_count` groups, and then widens the result by `smear`. */
    struct {
        int group_count;
        uint64_t smear;
    } stages[64];
    pc_stamp_group groups[64];
    /* Offsets, in words, into the tables. A column needs at most one for every two rows. */
    uint16_t lookups[64 * PC_STAMP_ROWS / 2];
} pc_stamp;

/* A solid box, at most 64 pixels wide, compiled to four lookups. See mask/minkowski_box.c. */
typedef struct {
    int lookups[4];
    uint64_t shr;       /* as in pc_stamp_group */
    uint64_t smears[7]; /* the shifts that widen one column to the box's width, and then 0 */
} pc_box_stamp;

/* The number of sweeps in a full batch: one for each bit of a word. */
#define PC_SWEEP_BATCH_SIZE 64

/* Where a batch's results go: one array for each member of pc_sweep (see query/sweep.h). */
typedef struct {
    pc_point *position, *normal;
    int64_t *steps;
    bool *hit, *start_blocked;
} pc_sweeps;

/* The number of moves that `follow_tables` takes steps of at once. */
#define PC_MOVE_LANES 32
/* No window of `follow_tables` has a point further than this from the collider, on either axis. */
#define PC_WINDOW_REACH 7

/* Moves in progress, each in one lane. Every member is an array with a word for each lane, so that
 * a vector holds the same member of several moves. Negative numbers are in two's complement. */
typedef struct {
    _Alignas(64) uint64_t x[PC_MOVE_LANES]; /* the position, relative to the bitmap's corner */
    uint64_t y[PC_MOVE_LANES];
    uint64_t steps[PC_MOVE_LANES]; /* how many more it may take; 0 in an unused lane */
    /* Its line, as in base/line.h, and what a step on each axis adds to the error. */
    uint64_t sign_x[PC_MOVE_LANES], sign_y[PC_MOVE_LANES];
    uint64_t error[PC_MOVE_LANES], by_x[PC_MOVE_LANES], by_y[PC_MOVE_LANES];
    /* The tables for its steps in x and in y, as in motion/step_table.h. */
    uint64_t known_x[PC_MOVE_LANES], advances_x[PC_MOVE_LANES];
    uint64_t rises[PC_MOVE_LANES], falls[PC_MOVE_LANES];
    uint64_t known_y[PC_MOVE_LANES], advances_y[PC_MOVE_LANES];
    /* Sets of axes, as in motion/leap.h. */
    uint64_t unused[PC_MOVE_LANES], refused[PC_MOVE_LANES], blocked[PC_MOVE_LANES];
} pc_move_lanes;

typedef struct {
    const char *name;
    /* Whether `strip` and `window` have a set bit in common in their first `rows` rows. */
    bool (*overlaps)(const uint64_t *strip, const pc_window *window, int32_t rows);
    /* Counts the points set in both masks. `rect` is the non-empty intersection of their boxes. */
    int64_t (*overlap_area)(const pc_mask *a, const pc_mask *b, pc_rect rect);
    /* Sets out[i] = under[i] | row i of `window`, for `rows` rows. `out` may be `under`. Returns
     * whether any row of `out` then has one of `bits` set. */
    bool (*or_window)(uint64_t *out, const uint64_t *under, const pc_window *window, int32_t rows,
                      uint64_t bits);
    /* Packs 64 bytes into a word: bit i is set if pixels[i] > threshold. */
    uint64_t (*pack)(const uint8_t *pixels, uint8_t threshold);
    /* Packs `count` bytes, from 1 to 64, that lie four apart, like the alphas in RGBA. */
    uint64_t (*pack_stride4)(const uint8_t *pixels, int count, uint8_t threshold);
    /* Finds which of the first `blocks` blocks of `words`, at most 64, are uniform. */
    pc_block_kinds (*classify_blocks)(const uint64_t *words, int blocks);
    /* Sets out[i] = in[i] | in[i + span] | ..., with `count` terms, for every word of `blocks`
     * blocks. `count` is 2 or 4. `out` may be `in`. */
    void (*or_rows)(uint64_t *out, const uint64_t *in, int span, int count, int blocks);
    /* Sets a bit in out[i] for each column in which a thin run starts at in[i + 1], for `blocks`
     * blocks. Returns a bit for each block that has one. Two more blocks of `in` are read, and one
     * more of `out` is overwritten. */
    uint64_t (*find_thin_runs)(uint64_t *out, const uint64_t *in, int blocks);
    /* Computes `blocks` blocks of a Minkowski sum from `tables`, and ORs them into the two adjacent
     * output strips `left` and `right`. */
    void (*stamp)(const pc_stamp *piece, const uint64_t *tables, uint64_t *left, uint64_t *right,
                  int blocks);
    /* Writes `rows` rows of one strip of the sum with a box to `out`. `carry` holds the bits that
     * the strip to the left passed on, and is replaced by those for the strip to the right. `table`
     * and `carry` are accessed in whole blocks. */
    void (*stamp_box)(const pc_box_stamp *box, const uint64_t *table, uint64_t *carry,
                      uint64_t *out, int rows);
    /* Sweeps a point through `bitmap` along each of PC_SWEEP_BATCH_SIZE lines. Returns a bit for
     * each line that it could not handle; the caller must redo those. NULL if this instruction set
     * has no such kernel. */
    uint64_t (*sweep_batch)(const pc_lazy_bitmap *bitmap, const pc_point *starts,
                            const pc_point *ends, const pc_sweeps *sweeps);
    /* Takes a few steps of each move whose lane has a bit in `active`. Returns a bit for each that
     * can go no further: it has used its steps, both axes are refused, or its table does not know
     * the next step. `bitmap` must hold every point within `steps` + PC_WINDOW_REACH of each move.
     * NULL if this instruction set has no such kernel. */
    uint64_t (*follow_tables)(const pc_lazy_bitmap *bitmap, pc_move_lanes *lanes, uint64_t active);
} pc_kernels;

/* The scalar version of `pack_stride4`, which all instruction sets share. */
static inline uint64_t pc_pack_stride4(const uint8_t *pixels, int count, uint8_t threshold)
{
    uint64_t bits = 0;
    for (int x = count - 1; x >= 0; x--)
        bits = 2 * bits + (pixels[4 * x] > threshold);
    return bits;
}

/* The AVX2 kernels that the AVX-512 table uses too, since wider vectors do not speed them up. */
bool pc_or_window_avx2(uint64_t *out, const uint64_t *under, const pc_window *window, int32_t rows,
                       uint64_t bits);
uint64_t pc_pack_stride4_avx2(const uint8_t *pixels, int count, uint8_t threshold);

/* The AVX2 and AVX-512 tables exist only on x86-64, and the NEON table only on 64-bit ARM. */
extern const pc_kernels pc_scalar_kernels, pc_avx2_kernels, pc_avx512_kernels, pc_neon_kernels;

/* The kernels in use. They are the scalar ones until pc_choose_kernels is called. */
extern const pc_kernels *pc_simd;

/* The tables that this processor and operating system support, fastest first, and then NULL. */
const pc_kernels *const *pc_supported_kernels(void);

/* Sets pc_simd to the table called `name`, or to the fastest if `name` is NULL or empty. If no
 * supported table has that name, it chooses the fastest and returns false. Call it once, before
 * using the core. */
bool pc_choose_kernels(const char *name);

#endif
