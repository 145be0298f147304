/* Takes the steps of several moves at once, from their rule's tables.
 *
 * This is `follow_tables` of kernels.h, which has its contract. Within one move, each step depends
 * on the one before. So a vector holds several moves, one in each lane.
 *
 * Each move gets a *window*: 8x8 positions of the bitmap in one word, a byte for each row. The move
 * starts near the side that it is moving away from. Here it goes right and down:
 *
 *     . . . . . . . .
 *     a . . . . . . .      `cursor` is the index of the bit above the collider, here 8. The six
 *     @ . . . . . . .      cells of motion/step_table.h are then at fixed offsets from it.
 *     . . . . . . . .
 *     . . . . . . # #      ROUND_STEPS steps cannot take the cells out of the window sideways. A
 *     . . . . # # # #      move whose cells leave by the top or the bottom waits for the next call,
 *     # # # # # # # #      which gives it a new window.
 *     # # # # # # # #
 *
 * This is a template. Besides the names that kernels.h lists, it needs read_window and these:
 *
 *     vec_add, vec_subtract   arithmetic on each lane
 *     vec_unless(mask, v)     ~mask & v
 *     vec_negative            all ones in each lane that is negative, and 0 in the others
 *     negative_lanes          a word with a bit for each such lane
 */
#include "core/simd/kernels.h"

enum { ROUND_STEPS = 7, LAST_CURSOR = 8 * 4 + 7 };

/* Sets `window` from eight rows of two adjacent strips, starting at bit `shift` of the left one. */
KERNEL void read_window(uint64_t *window, const uint64_t *left, const uint64_t *right, int shift);

/* `a` in the lanes where `mask` is all ones, and `b` where it is 0. */
KERNEL vector choose(vector mask, vector a, vector b)
{
    return vec_xor(b, vec_and(mask, vec_xor(a, b)));
}

/* Bit `from` of each lane, moved to bit `to`. */
INLINE_KERNEL vector move_bit(vector v, int from, int to)
{
    return vec_and(from > to ? vec_shr(v, splat(from - to)) : vec_shl(v, splat(to - from)),
                   splat(1 << to));
}

/* The case of a table that holds at `cursor`, XOR 63. Shifting a table left by that much puts the
 * case's bit at the top. */
KERNEL vector shift_for_case(vector window, vector cursor, vector sign_x)
{
    const vector free = vec_xor(window, splat(-1));
    const vector own = vec_shr(free, cursor), ahead = vec_shr(free, vec_add(cursor, sign_x));
    vector bits = vec_or(move_bit(own, 0, 0), move_bit(own, 16, 1));
    for (int row = 0; row < 4; row++)
        bits = vec_or(bits, move_bit(ahead, 8 * row, 2 + row));
    return bits;
}

/* Takes the steps of the LANES moves from `first` on. Returns those that can go no further. */
KERNEL uint64_t take_round(pc_move_lanes *lanes, const uint64_t *windows, int first)
{
#define GET(member) load(lanes->member + first)
    const vector window = load(windows + first), sign_x = GET(sign_x), one = splat(1);
    const vector row_step = vec_shl(GET(sign_y), splat(3));
    const vector start =
        vec_add(vec_and(vec_negative(sign_x), splat(7)), vec_subtract(splat(16), row_step));
    vector cursor = start, error = GET(error), steps = GET(steps), blocked = splat(0);
    for (int i = 0; i < ROUND_STEPS; i++) {
        const vector in_y = vec_negative(error), shift = shift_for_case(window, cursor, sign_x);
        const vector known = vec_shl(choose(in_y, GET(known_y), GET(known_x)), shift);
        const vector inside = vec_unless(cursor, vec_subtract(cursor, splat(LAST_CURSOR + 1)));
        const vector taken =
            vec_negative(vec_and(vec_and(known, inside), vec_subtract(splat(0), steps)));
        const vector advances =
            vec_negative(vec_shl(choose(in_y, GET(advances_y), GET(advances_x)), shift));
        const vector rows_down = vec_subtract(vec_shr(vec_shl(GET(falls), shift), splat(63)),
                                              vec_shr(vec_shl(GET(rises), shift), splat(63)));
        const vector by = choose(in_y, row_step, vec_add(sign_x, vec_shl(rows_down, splat(3))));
        cursor = vec_add(cursor, vec_and(vec_and(taken, advances), by));
        error = vec_add(error, vec_and(taken, choose(in_y, GET(by_y), GET(by_x))));
        steps = vec_add(steps, taken);
        blocked = vec_or(blocked, vec_and(vec_unless(advances, taken), vec_subtract(one, in_y)));
    }
    /* The cursor can end one row above the window, so add a row before dividing it by 8. */
    const vector dx = vec_subtract(vec_and(cursor, splat(7)), vec_and(start, splat(7)));
    const vector dy = vec_subtract(vec_shr(vec_add(cursor, splat(8)), splat(3)),
                                   vec_shr(vec_add(start, splat(8)), splat(3)));
    const vector stayed =
        vec_negative(vec_subtract(vec_and(vec_xor(cursor, start), splat(63)), one));
    const vector refused = choose(stayed, vec_or(GET(refused), blocked), GET(unused));
    const vector no_steps = vec_subtract(steps, one), stuck = vec_subtract(splat(2), refused);
    const vector unknown = vec_subtract(vec_subtract(GET(steps), steps), one);
    store(lanes->x + first, vec_add(GET(x), dx));
    store(lanes->y + first, vec_add(GET(y), dy));
    store(lanes->error + first, error);
    store(lanes->steps + first, steps);
    store(lanes->refused + first, refused);
    store(lanes->blocked + first, vec_or(GET(blocked), blocked));
    return negative_lanes(vec_or(vec_or(no_steps, stuck), unknown));
#undef GET
}

KERNEL uint64_t follow_tables(const pc_lazy_bitmap *lazy, pc_move_lanes *lanes, uint64_t active)
{
    _Alignas(64) uint64_t windows[PC_MOVE_LANES] = {0};
    const pc_mask *bitmap = &lazy->bitmap;
    const uint64_t height = (uint64_t)pc_height(bitmap->box);
    PC_EACH_BIT(lane, active) {
        const uint64_t x = lanes->x[lane] - (lanes->sign_x[lane] >> 61);
        const uint64_t y = lanes->y[lane] - 3 + lanes->sign_y[lane];
        if (lazy->flags)
            pc_need_window(lazy, (int32_t)x, (int32_t)y);
        const uint64_t *row = bitmap->words + y;
        read_window(windows + lane, row + (x >> 6) * height, row + ((x + 7) >> 6) * height, x & 63);
    }
    uint64_t stopped = 0;
    for (int first = 0; first < PC_MOVE_LANES; first += LANES)
        if (active >> first & ((1 << LANES) - 1))
            stopped |= take_round(lanes, windows, first) << first;
    return stopped & active;
}
