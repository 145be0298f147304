/* Finds the jumps of jump point search (Harabor and Grastien) on packed bits, and keeps them.
 *
 * That search follows only one of each set of equally short paths: the one that makes its diagonal
 * moves first. A diagonal move is followed by the same move or by one of its two straight parts. A
 * straight move is followed by the same move, unless it has just passed a corner:
 *
 *     # # # a b        After the moves from s to n, the search also turns to a and b,
 *     s . . n .        because the wall prevented a diagonal move to them.
 *
 * Only such positions become nodes. A straight run looks for them a word at a time, in a block's
 * rows or in its transposed copy. This file differs from the published method in three ways:
 *
 * - The rules above assume that moves can be reversed. So a position beside a one-way platform is
 *   always a node, and all of its moves are tried.
 * - A long run ends with a node at a block's edge, from which it goes on if A* finds that
 *   worthwhile. Otherwise a short path in a large empty level would scan all of it.
 * - A run does not look for the goal, so its jumps serve later searches too.
 */
#include "core/search/path_search.h"

/* A scan has up to four straight runs, and four diagonal ones that each cross a block. */
enum { MAX_SCAN_BYTES = sizeof(pc_scan) + (4 + 4 * 2 * PC_INTERIOR) * sizeof(pc_jump) };

/* A position, as a column and row in a block's interior. */
typedef struct {
    pc_block *block;
    pc_point at;
} place;

typedef struct {
    pc_search *search;
    pc_point origin;
    int reach;
    pc_jump *jumps;
    int count;
    int longest;  /* the most moves of any straight run */
    pc_rect seen; /* how far the runs have gone towards each side; none is negative */
} scanner;

/* Swaps the two off-diagonal quarters of every square of side 2 * `half`. `low` has a bit for each
 * column in the left half of a square. */
static inline PC_ALWAYS_INLINE void swap_quarters(uint64_t *rows, int half, uint64_t low)
{
    for (uint64_t *row = rows; row < rows + 64; row += 2 * half)
        for (int i = 0; i < half; i++) {
            const uint64_t swapped = (row[i] >> half ^ row[i + half]) & low;
            row[i] ^= swapped << half;
            row[i + half] ^= swapped;
        }
}

/* With constant arguments, the compiler unrolls and vectorises each round. */
static void transpose(uint64_t *columns, const uint64_t *rows)
{
    memcpy(columns, rows, 64 * sizeof *rows);
    swap_quarters(columns, 32, 0x00000000ffffffffu);
    swap_quarters(columns, 16, 0x0000ffff0000ffffu);
    swap_quarters(columns, 8, 0x00ff00ff00ff00ffu);
    swap_quarters(columns, 4, 0x0f0f0f0f0f0f0f0fu);
    swap_quarters(columns, 2, 0x3333333333333333u);
    swap_quarters(columns, 1, 0x5555555555555555u);
}

/* Fills in the columns of `block`, which may be NULL. */
static inline pc_block *with_columns(pc_block *block)
{
    if (block && !block->has_columns) {
        block->has_columns = true;
        transpose(block->columns.blocked, block->rows.blocked);
        if (block->has_barred)
            transpose(block->columns.barred, block->rows.barred);
    }
    return block;
}

static place place_of(pc_search *search, pc_point position)
{
    pc_block *block = with_columns(pc_block_at(search, position));
    return (place){block, block ? pc_subtract(position, block->corner) : position};
}

/* Makes a move, and returns whether that left the block. The block is NULL if the search stopped.
 */
static inline bool advance(pc_search *search, place *p, pc_point offset)
{
    p->at = pc_add(p->at, offset);
    if (pc_rect_has((pc_rect){1, 1, 1 + PC_INTERIOR, 1 + PC_INTERIOR}, p->at))
        return false;
    *p = place_of(search, pc_add(p->block->corner, p->at));
    return true;
}

static inline unsigned bits_around(const uint64_t *rows, pc_point at)
{
    const int shift = at.x - 1;
    return (unsigned)((rows[at.y - 1] >> shift & 7) | (rows[at.y] >> shift & 7) << 3 |
                      (rows[at.y + 1] >> shift & 7) << 6);
}

static inline pc_neighbours neighbours_of(place p)
{
    return (pc_neighbours){bits_around(p.block->rows.blocked, p.at),
                           p.block->has_barred ? bits_around(p.block->rows.barred, p.at) : 0};
}

static inline unsigned moves_from(const pc_search *search, pc_neighbours around)
{
    return around.barred ? pc_allowed_moves(around, search->field->down, false)
                         : pc_unblocked_moves(around.blocked);
}

static uint32_t node_at(pc_search *search, place p)
{
    pc_path_cache *cache = search->cache;
    uint32_t *page = &p.block->pages[p.at.y >> 2][p.at.x >> 2];
    if (!*page) {
        if (!PC_APPEND(cache->pages, (pc_node_page){0}))
            return pc_stop_search(search, PC_SEARCH_FAILED);
        *page = (uint32_t)cache->pages.count;
    }
    uint32_t *number = &cache->pages.items[*page - 1].numbers[p.at.y & 3][p.at.x & 3];
    if (!*number) {
        if (cache->nodes.count == PC_MAX_PATH_NODES)
            return pc_stop_search(search, PC_SEARCH_TOO_LARGE);
        if (!PC_APPEND(cache->nodes, 0) || !PC_APPEND(cache->costs, UINT64_MAX))
            return pc_stop_search(search, PC_SEARCH_FAILED);
        *number = (uint32_t)cache->nodes.count;
    }
    return *number - 1;
}

static void add_jump(scanner *scan, place to)
{
    const pc_point offset = pc_subtract(pc_add(to.block->corner, to.at), scan->origin);
    scan->jumps[scan->count++] =
        (pc_jump){node_at(scan->search, to), 0, (int16_t)offset.x, (int16_t)offset.y};
}

/* Runs along a row, or a column if `vertical`, in the direction `sign`, until it finds a node or a
 * blocked position. It follows `diagonal` moves. No platform may refuse the first step. */
static inline PC_ALWAYS_INLINE void run_straight(scanner *scan, place from, int diagonal,
                                                 bool vertical, int sign)
{
    const int move = pc_move_number(vertical ? (pc_point){0, sign} : (pc_point){sign, 0});
    const int line = vertical ? from.at.x : from.at.y, last = sign > 0 ? PC_INTERIOR : 1;
    int along = vertical ? from.at.y : from.at.x, steps = 0;
    for (pc_block *block = from.block; block;) {
        const pc_square *square = vertical ? &block->columns : &block->rows;
        const uint64_t blocked = square->blocked[line];
        const uint64_t before = square->blocked[line - 1], after = square->blocked[line + 1];
        uint64_t stops = blocked | (sign > 0 ? (before << 1 & ~before) | (after << 1 & ~after)
                                             : (before >> 1 & ~before) | (after >> 1 & ~after));
        if (block->has_barred)
            stops |= pc_near_barred(square->barred, line);
        stops &= PC_INTERIOR_BITS & (sign > 0 ? ~UINT64_C(1) << along : ~(UINT64_MAX << along));

        const int end = !stops ? last : sign > 0 ? pc_lowest_bit(stops) : pc_highest_bit(stops);
        steps += sign * (end - along);
        if (blocked >> (stops ? end : end + sign) & 1)
            break;
        if (stops || steps >= scan->reach) {
            place to = {block, vertical ? (pc_point){line, end} : (pc_point){end, line}};
            add_jump(scan, to);
            break;
        }
        block = with_columns(pc_next_block(scan->search, block, move));
        along = last - sign * PC_INTERIOR;
    }
    int32_t *furthest = vertical ? (sign > 0 ? &scan->seen.y1 : &scan->seen.y0)
                                 : (sign > 0 ? &scan->seen.x1 : &scan->seen.x0);
    *furthest = pc_max(*furthest, diagonal + steps);
    scan->longest = pc_max(scan->longest, steps);
}

static void run_across(scanner *scan, place from, int diagonal, int sign)
{
    if (sign > 0)
        run_straight(scan, from, diagonal, false, 1);
    else
        run_straight(scan, from, diagonal, false, -1);
}

static void run_up_or_down(scanner *scan, place from, int diagonal, int sign)
{
    if (sign > 0)
        run_straight(scan, from, diagonal, true, 1);
    else
        run_straight(scan, from, diagonal, true, -1);
}

/* Runs diagonally, with two straight runs from each position. The first move must be allowed. */
static void run_diagonal(scanner *scan, place p, int move)
{
    const pc_point offset = pc_move_offset(move);
    int steps = 1;
    for (;; steps++) {
        const bool left_block = advance(scan->search, &p, offset);
        if (!p.block)
            return;
        const pc_neighbours around = neighbours_of(p);
        if (left_block || around.barred) {
            add_jump(scan, p);
            break;
        }
        run_across(scan, p, steps, offset.x);
        run_up_or_down(scan, p, steps, offset.y);
        if (!(pc_unblocked_moves(around.blocked) >> move & 1))
            break;
    }
    int32_t *x = offset.x > 0 ? &scan->seen.x1 : &scan->seen.x0;
    int32_t *y = offset.y > 0 ? &scan->seen.y1 : &scan->seen.y0;
    *x = pc_max(*x, steps);
    *y = pc_max(*y, steps);
}

/* The moves that may follow `last_move` on a path that makes its diagonal moves first. */
static unsigned moves_after(int last_move, unsigned blocked)
{
    const pc_point last = pc_move_offset(last_move);
    unsigned moves = 1u << last_move;
    if (pc_is_diagonal(last_move))
        return moves | 1u << pc_move_number((pc_point){last.x, 0}) |
               1u << pc_move_number((pc_point){0, last.y});
    for (int sign = -1; sign <= 1; sign += 2) {
        pc_point side = {sign * last.y, sign * last.x};
        if (blocked >> pc_move_number(pc_subtract(side, last)) & 1)
            moves |= 1u << pc_move_number(side) | 1u << pc_move_number(pc_add(side, last));
    }
    return moves;
}

/* Makes room for any scan after the last one. Returns false if the search has stopped. */
static bool make_room(pc_search *search)
{
    pc_path_cache *cache = search->cache;
    if (cache->scans.count > INT32_MAX)
        return pc_stop_search(search, PC_SEARCH_TOO_LARGE);
    if (!PC_RESERVE_TOTAL(cache->scans, cache->scans.count + MAX_SCAN_BYTES))
        return pc_stop_search(search, PC_SEARCH_FAILED);
    return search->status == PC_SEARCH_OK;
}

pc_link pc_first_jump(pc_search *search)
{
    pc_path_cache *cache = search->cache;
    const place start = place_of(search, search->start);
    if (!make_room(search))
        return 0;
    const pc_link link = (pc_link)cache->scans.count + 1;
    *(pc_jump *)pc_linked(cache, link) = (pc_jump){.node = node_at(search, start)};
    cache->scans.count += sizeof(pc_jump);
    cache->wasted_bytes += sizeof(pc_jump);
    return search->status == PC_SEARCH_OK ? link : 0;
}

static size_t scan_bytes(const pc_scan *scan)
{
    return sizeof *scan + scan->count * sizeof *scan->jumps;
}

/* Runs in each direction that may follow `last_move`, and adds the scan to the node's list. Returns
 * 0 if the search has stopped. */
static pc_link add_scan(pc_search *search, uint32_t node, pc_point position, int last_move,
                        int reach)
{
    pc_path_cache *cache = search->cache;
    const place p = place_of(search, position);
    if (!make_room(search))
        return 0;
    const pc_link link = (pc_link)cache->scans.count + 1;
    pc_scan *scan = pc_linked(cache, link);
    scanner runs = {.search = search, .origin = position, .reach = reach, .jumps = scan->jumps};
    const pc_neighbours around = neighbours_of(p);
    unsigned moves = moves_from(search, around);
    if (last_move != PC_NO_MOVE && !around.barred)
        moves &= moves_after(last_move, around.blocked);
    PC_EACH_BIT(move, moves) {
        pc_point offset = pc_move_offset((int)move);
        if (!offset.y)
            run_across(&runs, p, 0, offset.x);
        else if (!offset.x)
            run_up_or_down(&runs, p, 0, offset.y);
        else
            run_diagonal(&runs, p, (int)move);
    }
    *scan = (pc_scan){.next = cache->nodes.items[node],
                      .checked = cache->now,
                      .count = (uint16_t)runs.count,
                      .reach = (uint16_t)pc_min(runs.longest + 1, reach),
                      .left = (int16_t)-runs.seen.x0,
                      .top = (int16_t)-runs.seen.y0,
                      .right = (int16_t)runs.seen.x1,
                      .bottom = (int16_t)runs.seen.y1,
                      .last_move = (uint8_t)last_move,
                      .cut_short = runs.longest >= reach};
    cache->nodes.items[node] = link;
    cache->scans.count += scan_bytes(scan);
    if (last_move == PC_NO_MOVE)
        cache->wasted_bytes += scan_bytes(scan);
    return search->status == PC_SEARCH_OK ? link : 0;
}

/* Whether running again would give the jumps that `scan` has. */
static inline bool still_holds(pc_search *search, pc_scan *scan, pc_point position, int reach)
{
    if (scan->cut_short ? reach != scan->reach : reach < scan->reach)
        return false;
    if (scan->checked >= search->cache->since)
        return true;
    if (!pc_unchanged_since(search, pc_scanned_positions(scan, position), scan->checked))
        return false;
    scan->checked = search->cache->now;
    return true;
}

static int last_move_of(pc_jump jump)
{
    const pc_point sign = {pc_sign(jump.dx), pc_sign(jump.dy)};
    const int wider = abs(jump.dx) - abs(jump.dy);
    return pc_move_number((pc_point){wider >= 0 ? sign.x : 0, wider <= 0 ? sign.y : 0});
}

/* Looks in a node's list for the scan that follows `jump`, and replaces one that is out of date. */
static pc_link find_scan(pc_search *search, pc_jump jump, pc_point position, int reach)
{
    pc_path_cache *cache = search->cache;
    const int last_move = last_move_of(jump);
    for (pc_link *link = &cache->nodes.items[jump.node]; *link;) {
        pc_scan *scan = pc_linked(cache, *link);
        if (scan->last_move != last_move) {
            link = &scan->next;
        } else if (still_holds(search, scan, position, reach)) {
            return *link;
        } else {
            *link = scan->next;
            scan->reach = PC_MAX_REACH + 1; /* No jump that still leads here will use it. */
            cache->wasted_bytes += scan_bytes(scan);
        }
    }
    return add_scan(search, jump.node, position, last_move, reach);
}

const pc_scan *pc_scan_after(pc_search *search, pc_link link, pc_point position, int reach)
{
    const pc_path_cache *cache = search->cache;
    const pc_jump jump = *(pc_jump *)pc_linked(cache, link);
    if (jump.scan && still_holds(search, pc_linked(cache, jump.scan), position, reach))
        return pc_linked(cache, jump.scan);
    const pc_link found = find_scan(search, jump, position, reach);
    ((pc_jump *)pc_linked(cache, link))->scan = found;
    return found ? pc_linked(cache, found) : NULL;
}

bool pc_can_jump(pc_search *search, pc_point from, pc_point to)
{
    for (place p = place_of(search, from); p.block;) {
        const pc_point offset = pc_direction_between(pc_add(p.block->corner, p.at), to);
        const int move = pc_move_number(offset);
        if (move == PC_NO_MOVE || !(moves_from(search, neighbours_of(p)) >> move & 1))
            return move == PC_NO_MOVE;
        advance(search, &p, offset);
    }
    return false;
}
