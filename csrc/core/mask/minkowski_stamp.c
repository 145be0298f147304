/* Compiles a piece of a shape to a stamp. minkowski.c explains the terms.
 *
 * The kernel places each group as if it were one column wide, and then smears all that it has
 * placed so far. So the widest groups go first, and each round of smearing serves every group that
 * is wide enough. For groups of widths 8, 3 and 1:
 *
 *     stage    places the groups of width    then smears by
 *       0                  8                       2
 *       1                                          3
 *       2                  3                       1
 *       3                                          1
 *       4                  1
 */
#include "core/mask/minkowski_parts.h"

/* Writes the table lookups for column `x` of the piece to `lookups`, and returns their number.
 * Each is an offset in words from table 0, for the first output row of a band. The piece's bottom
 * pixel reads the earliest source row, so the offsets count up from the bottom of the piece. */
static int compile_column(pc_stamp *stamp, const uint64_t *piece, int rows, int x,
                          uint16_t *lookups)
{
    int count = 0;
    for (int end = 0; end < rows; end++) {
        int start = end;
        while (end < rows && ((piece[end] >> x) & 1))
            end++;
        if (end == start)
            continue;
        int table = pc_highest_bit((uint64_t)(end - start)), span = 1 << table;
        stamp->tables_used |= 1u << table;
        lookups[count++] = (uint16_t)(table * PC_TABLE_ROWS + rows - end);
        if (span < end - start)
            lookups[count++] = (uint16_t)(table * PC_TABLE_ROWS + rows - start - span);
    }
    return count;
}

static bool columns_equal(const uint64_t *piece, int rows, int a, int b)
{
    uint64_t differences = 0;
    for (int row = 0; row < rows; row++)
        differences |= piece[row] >> a ^ piece[row] >> b;
    return !(differences & 1);
}

/* Appends the groups of `width` columns that start at the bits of `starts`, and returns their
 * number. The first and last go next to each other, since in a symmetric shape they are equal. */
static int add_groups(pc_stamp *stamp, pc_stamp_group *groups, const uint64_t *piece, int rows,
                      uint64_t starts, int width)
{
    int count = 0;
    for (int x = 0; starts; count++, starts ^= UINT64_C(1) << x) {
        const int previous = x;
        x = count % 2 ? pc_highest_bit(starts) : pc_lowest_bit(starts);
        groups[count] = (pc_stamp_group){.shl = (uint64_t)x, .shr = (uint64_t)(65 - x - width)};
        if (count % 2 && columns_equal(piece, rows, previous, x))
            continue;
        const int lookups =
            compile_column(stamp, piece, rows, x, stamp->lookups + stamp->lookup_count);
        groups[count].lookup_count = (size_t)lookups;
        stamp->lookup_count += lookups;
    }
    return count;
}

void pc_compile_stamp(pc_stamp *stamp, const uint64_t *piece, int rows)
{
    /* `used` has a bit for each column that has a set pixel. `group_ends` has a bit for each column
     * that differs from the column to its right. */
    uint64_t used = 0, group_ends = 0;
    for (int row = 0; row < rows; row++) {
        used |= piece[row];
        group_ends |= piece[row] ^ (piece[row] >> 1);
    }
    /* Bit w - 1 of `widths` says that starts[w - 1] has the first columns of groups of width w. */
    uint64_t widths = 0, starts[64];
    while (used) {
        const int x = pc_lowest_bit(used), extra = pc_lowest_bit(group_ends >> x);
        starts[extra] = (widths >> extra & 1 ? starts[extra] : 0) | UINT64_C(1) << x;
        widths |= UINT64_C(1) << extra;
        used &= pc_shl(UINT64_MAX, x + extra + 1);
    }
    stamp->stage_count = stamp->lookup_count = 0;
    stamp->tables_used = 0;
    pc_stamp_group *groups = stamp->groups;
    for (int width = widths ? pc_highest_bit(widths) + 1 : 0, next; width > 0; width = next) {
        const uint64_t bit = UINT64_C(1) << (width - 1), narrower = widths & (bit - 1);
        const int count =
            widths & bit ? add_groups(stamp, groups, piece, rows, starts[width - 1], width) : 0;
        /* A round of smearing can at most double the width that the later rounds give. */
        next = width == 1 ? 0 : pc_max((width + 1) / 2, pc_highest_bit(narrower | 1) + 1);
        stamp->stages[stamp->stage_count].group_count = count;
        stamp->stages[stamp->stage_count++].smear = (uint64_t)(next ? width - next : 0);
        groups += count;
    }
}
