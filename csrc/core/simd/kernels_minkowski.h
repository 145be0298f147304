/* The kernels of the Minkowski sum, written once for all instruction sets.
 *
 * kernels.h has their contracts, and lists the names that a file must define before including this.
 */

/* The loops work on UNROLL vectors at once. With their results, these fill the registers. */
enum { UNROLL = 4, BLOCK_VECTORS = PC_BLOCK_ROWS / LANES };
#define EACH(i, count) for (int i = 0; i < (count); i++)

KERNEL pc_block_kinds classify_blocks(const uint64_t *words, int blocks)
{
    pc_block_kinds kinds = {0, 0};
    for (int block = 0; block < blocks; block++, words += PC_BLOCK_ROWS) {
        vector some = load(words), all = some;
        for (int row = LANES; row < PC_BLOCK_ROWS; row += LANES) {
            some = vec_or(some, load(words + row));
            all = vec_and(all, load(words + row));
        }
        kinds.some_set |= (uint64_t)any_set(some) << block;
        kinds.some_clear |= (uint64_t)any_clear(all) << block;
    }
    return kinds;
}

/* The OR of the vectors at the first `count` of `offsets`, which is 2 or 4. */
INLINE_KERNEL vector or_of(const uint64_t *in, const int *offsets, int count)
{
    vector two = vec_or(load(in + offsets[0]), load(in + offsets[1]));
    if (count == 2)
        return two;
    return vec_or(two, vec_or(load(in + offsets[2]), load(in + offsets[3])));
}

INLINE_KERNEL void or_rows_of(uint64_t *out, const uint64_t *in, int span, int count, int blocks)
{
    const int offsets[] = {0, span, 2 * span, 3 * span};
    for (; blocks > 0; blocks--, out += PC_BLOCK_ROWS, in += PC_BLOCK_ROWS)
        EACH(i, BLOCK_VECTORS)
            store(out + i * LANES, or_of(in + i * LANES, offsets, count));
}

KERNEL void or_rows(uint64_t *out, const uint64_t *in, int span, int count, int blocks)
{
    if (count == 2)
        or_rows_of(out, in, span, 2, blocks);
    else
        or_rows_of(out, in, span, 4, blocks);
}

/* The AND of four vectors, `span` rows apart. */
INLINE_KERNEL vector and_of_four(const uint64_t *in, int span)
{
    return vec_and(vec_and(load(in), load(in + span)),
                   vec_and(load(in + 2 * span), load(in + 3 * span)));
}

KERNEL uint64_t find_thin_runs(uint64_t *out, const uint64_t *in, int blocks)
{
    _Static_assert(PC_THICK_ROWS == 4 * 4, "two passes of and_of_four cover a thick run");
    for (int row = 0; row < (blocks + 1) * PC_BLOCK_ROWS; row += LANES)
        store(out + row, and_of_four(in + row + 1, 1));
    uint64_t found = 0;
    for (int block = 0; block < blocks; block++, in += PC_BLOCK_ROWS, out += PC_BLOCK_ROWS) {
        vector seen = splat(0);
        for (int row = 0; row < PC_BLOCK_ROWS; row += LANES) {
            vector set = load(in + row + 1),
                   excluded = vec_or(load(in + row), and_of_four(out + row, 4));
            vector starts = vec_xor(set, vec_and(set, excluded));
            store(out + row, starts);
            seen = vec_or(seen, starts);
        }
        found |= (uint64_t)any_set(seen) << block;
    }
    return found;
}

/* Widens `count` vectors of a sum by `by` pixels. `left` holds the leftmost copy of what has been
 * placed, so it is smeared to the right. `right` holds the bits that the rightmost copy shifted
 * out, so it is smeared to the left. Neither then needs bits from the other. */
INLINE_KERNEL void smear(vector *left, vector *right, int count, uint64_t by)
{
    EACH(i, count) {
        left[i] = vec_or(left[i], vec_shl(left[i], splat(by)));
        right[i] = vec_or(right[i], vec_shr(right[i], splat(by)));
    }
}

/* `stamp` for `count` vectors. For each group of equal columns, it ORs the group's lookups and
 * shifts the result into place. The bits that are shifted out of `left` go to `right`. */
INLINE_KERNEL void stamp_vectors(const pc_stamp *piece, const uint64_t *tables, uint64_t *left,
                                 uint64_t *right, int count)
{
    vector to_left[UNROLL], to_right[UNROLL], column[UNROLL];
    EACH(i, count)
        to_left[i] = to_right[i] = column[i] = splat(0);
    const uint16_t *lookup = piece->lookups;
    const pc_stamp_group *group = piece->groups;
    for (int stage = 0; stage < piece->stage_count; stage++) {
        for (int n = piece->stages[stage].group_count; n > 0; n--, group++) {
            if (group->lookup_count) {
                const uint64_t *row = tables + lookup[0];
                EACH(i, count)
                    column[i] = load(row + i * LANES);
                for (size_t next = 1; next < group->lookup_count; next++) {
                    row = tables + lookup[next];
                    EACH(i, count)
                        column[i] = vec_or(column[i], load(row + i * LANES));
                }
                lookup += group->lookup_count;
            }
            EACH(i, count) {
                to_left[i] = vec_or(to_left[i], vec_shl(column[i], splat(group->shl)));
                to_right[i] = vec_or(to_right[i], vec_shr(column[i], splat(group->shr)));
            }
        }
        if (piece->stages[stage].smear)
            smear(to_left, to_right, count, piece->stages[stage].smear);
    }
    EACH(i, count) {
        store(left + i * LANES, vec_or(to_left[i], load(left + i * LANES)));
        store(right + i * LANES, vec_or(to_right[i], load(right + i * LANES)));
    }
}

KERNEL void stamp(const pc_stamp *piece, const uint64_t *tables, uint64_t *left, uint64_t *right,
                  int blocks)
{
    size_t row = 0, rows = (size_t)blocks * PC_BLOCK_ROWS;
    for (; row + UNROLL * LANES <= rows; row += UNROLL * LANES)
        stamp_vectors(piece, tables + row, left + row, right + row, UNROLL);
    /* With eight lanes, UNROLL vectors are two blocks, so one block may be left. */
    if (BLOCK_VECTORS < UNROLL && row < rows)
        stamp_vectors(piece, tables + row, left + row, right + row, UNROLL / 2);
}

/* `stamp_box` for `count` vectors. */
INLINE_KERNEL void stamp_box_vectors(const pc_box_stamp *box, const uint64_t *table,
                                     uint64_t *carry, uint64_t *out, int count)
{
    vector column[UNROLL], overflow[UNROLL];
    EACH(i, count) {
        column[i] = or_of(table + i * LANES, box->lookups, 4);
        overflow[i] = vec_shr(column[i], splat(box->shr));
    }
    for (const uint64_t *by = box->smears; *by; by++)
        smear(column, overflow, count, *by);
    EACH(i, count) {
        store(out + i * LANES, vec_or(column[i], load(carry + i * LANES)));
        store(carry + i * LANES, overflow[i]);
    }
}

KERNEL void stamp_box(const pc_box_stamp *shape, const uint64_t *table, uint64_t *carry,
                      uint64_t *out, int rows)
{
    enum { STEP = UNROLL * LANES };
    const pc_box_stamp box = *shape; /* A local copy can stay in registers across the stores. */
    for (; rows >= STEP; rows -= STEP, table += STEP, carry += STEP, out += STEP)
        stamp_box_vectors(&box, table, carry, out, UNROLL);
    for (; rows >= LANES; rows -= LANES, table += LANES, carry += LANES, out += LANES)
        stamp_box_vectors(&box, table, carry, out, 1);
    if (rows > 0) {
        uint64_t last[LANES];
        stamp_box_vectors(&box, table, carry, last, 1);
        EACH(i, rows)
            out[i] = last[i];
    }
}
