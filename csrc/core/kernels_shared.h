/* The kernels that are the same on every vector unit. Each kernels_*.c includes this after defining
 *
 *     KERNEL                 what to put before a function
 *     vector, LANES          a type of LANES 64-bit words
 *     load, store, splat     unaligned memory access; one word in every lane
 *     either, both, differ   OR; AND; XOR
 *     any_set, any_clear     whether some bit is 1; whether some bit is 0
 *     shift_up, shift_down   each lane shifted by 0 to 64, the count being a splat
 *     tally                  adds each lane's set bits to a lane of totals
 *     word_count             the set bits of one word
 */

KERNEL vector window_rows(const pc_window *window, int32_t row, vector by_down, vector by_up)
{
    return either(shift_down(load(window->left + row), by_down),
                  shift_up(load(window->right + row), by_up));
}

KERNEL bool meet(const uint64_t *strip, const pc_window *window, int32_t rows)
{
    if (rows < LANES) {
        uint64_t common = 0;
        for (int32_t row = 0; row < rows; row++)
            common |= strip[row] & pc_window_row(window, row);
        return common != 0;
    }
    vector by_down = splat((uint64_t)window->down), by_up = splat((uint64_t)window->up);
    int32_t last = rows - LANES; /* The last vector may repeat some rows, which does no harm. */
    for (int32_t row = 0; row < last; row += LANES)
        if (any_set(both(load(strip + row), window_rows(window, row, by_down, by_up))))
            return true;
    return any_set(both(load(strip + last), window_rows(window, last, by_down, by_up)));
}

KERNEL int64_t count(const uint64_t *strip, const pc_window *window, int32_t rows)
{
    vector by_down = splat((uint64_t)window->down), by_up = splat((uint64_t)window->up);
    vector totals = splat(0), ones = splat(0);
    int32_t row = 0;
    /* A full adder a bit: `ones` keeps the odd counts, so only the carries are tallied. */
    for (; row + 2 * LANES <= rows; row += 2 * LANES) {
        vector a = both(load(strip + row), window_rows(window, row, by_down, by_up));
        vector b =
            both(load(strip + row + LANES), window_rows(window, row + LANES, by_down, by_up));
        vector odd = differ(a, b);
        totals = tally(totals, either(both(a, b), both(odd, ones)));
        ones = differ(odd, ones);
    }
    totals = tally(shift_up(totals, splat(1)), ones);
    if (row + LANES <= rows) {
        totals = tally(totals, both(load(strip + row), window_rows(window, row, by_down, by_up)));
        row += LANES;
    }
    uint64_t lanes[LANES];
    store(lanes, totals);
    int64_t total = 0;
    for (int lane = 0; lane < LANES; lane++)
        total += (int64_t)lanes[lane];
    for (; row < rows; row++)
        total += word_count(strip[row] & pc_window_row(window, row));
    return total;
}

KERNEL bool draw(uint64_t *out, const uint64_t *under, const pc_window *from, int32_t rows,
                 uint64_t bits)
{
    const pc_window window = *from; /* The stores cannot change a copy. */
    if (rows < LANES) {
        uint64_t seen = 0;
        for (int32_t row = 0; row < rows; row++)
            seen |= out[row] = under[row] | pc_window_row(&window, row);
        return (seen & bits) != 0;
    }
    vector by_down = splat((uint64_t)window.down), by_up = splat((uint64_t)window.up);
    int32_t last = rows - LANES;
    vector tail = either(load(under + last), window_rows(&window, last, by_down, by_up)),
           seen = tail;
    for (int32_t row = 0; row < last; row += LANES) {
        vector drawn = either(load(under + row), window_rows(&window, row, by_down, by_up));
        seen = either(seen, drawn);
        store(out + row, drawn);
    }
    store(out + last, tail);
    return any_set(both(seen, splat(bits)));
}

KERNEL void survey(const uint64_t *words, int blocks, uint8_t *seen)
{
    for (int block = 0; block < blocks; block++, words += PC_BLOCK_ROWS) {
        vector some = load(words), all = some;
        for (int row = LANES; row < PC_BLOCK_ROWS; row += LANES) {
            some = either(some, load(words + row));
            all = both(all, load(words + row));
        }
        seen[block] = (uint8_t)(any_set(some) * PC_SOME_SET + any_clear(all) * PC_SOME_CLEAR);
    }
}

KERNEL void unite(uint64_t *out, const uint64_t *a, const uint64_t *b, int blocks)
{
    for (int row = 0; row < blocks * PC_BLOCK_ROWS; row += LANES)
        store(out + row, either(load(a + row), load(b + row)));
}

/* `stamp` works on this many vectors at once, which with their sums just fill the registers. */
enum { ABREAST = 4 };
#define EACH(i) for (int i = 0; i < ABREAST; i++)

KERNEL void stamp_rows(const pc_stamp *stamp, const uint64_t *tables, uint64_t *left,
                       uint64_t *right)
{
    vector stays[ABREAST], spills[ABREAST];
    EACH(i) {
        stays[i] = load(left + i * LANES);
        spills[i] = load(right + i * LANES);
    }
    const uint16_t *term = stamp->terms;
    for (int group = 0; group < stamp->group_count; group++) {
        vector column[ABREAST];
        EACH(i)
            column[i] = splat(0);
        for (const uint16_t *end = term + stamp->groups[group].term_count; term < end; term++)
            EACH(i)
                column[i] = either(column[i], load(tables + *term + i * LANES));

        /* Shift by every amount from x to x + width - 1, doubling the span covered each time. */
        int x = stamp->groups[group].x, width = stamp->groups[group].width;
        vector least = splat((uint64_t)x), most = splat((uint64_t)(64 - (x + width - 1)));
        vector spill[ABREAST];
        EACH(i) {
            spill[i] = shift_down(column[i], most);
            column[i] = shift_up(column[i], least);
        }
        for (int span = 1; span < width; span *= 2) {
            vector by = splat((uint64_t)pc_min(span, width - span));
            EACH(i) {
                column[i] = either(column[i], shift_up(column[i], by));
                spill[i] = either(spill[i], shift_down(spill[i], by));
            }
        }
        EACH(i) {
            stays[i] = either(stays[i], column[i]);
            spills[i] = either(spills[i], spill[i]);
        }
    }
    EACH(i) {
        store(left + i * LANES, stays[i]);
        store(right + i * LANES, spills[i]);
    }
}

KERNEL void stamp(const pc_stamp *piece, const uint64_t *tables, uint64_t *left, uint64_t *right)
{
    for (int row = 0; row < PC_BLOCK_ROWS; row += ABREAST * LANES)
        stamp_rows(piece, tables + row, left + row, right + row);
}
