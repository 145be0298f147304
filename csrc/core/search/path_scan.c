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
#include <string.h>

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
    int reach;
    pc_jump *jumps;
    int count;
    int longest;  /* the most moves of any straight run */
    pc_rect seen; /* how far the runs have gone towards each side; none is negative */
} scanner;

static void transpose(uint64_t *columns, const uint64_t *rows)
{
    memcpy(columns, rows, 64 * sizeof *rows);
    /* Swap the two off-diagonal quarters of every square of side 2 * half. */
    uint64_t low = UINT32_MAX;
    for (int half = 32; half; half /= 2, low ^= low << half)
        for (int first = 0; first < 64; first += 2 * half)
            for (int i = first; i < first + half; i++) {
                uint64_t swapped = (columns[i] >> half ^ columns[i + half]) & low;
                columns[i] ^= swapped << half;
                columns[i + half] ^= swapped;
            }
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
    return around.barred ? pc_allowed_moves(around, pc_barred_direction(search->field), false)
                         : pc_unblocked_moves(around.blocked);
}

uint32_t pc_node_at(pc_search *search, pc_point position)
{
    pc_path_cache *cache = search->cache;
    uint32_t *number = pc_table_entry(&cache->node_numbers, position);
    if (number && *number)
        return *number - 1;
    if (cache->nodes.count == PC_MAX_PATH_NODES)
        return pc_stop_search(search, PC_SEARCH_TOO_LARGE);
    if (!number || !PC_APPEND(cache->nodes, (pc_node){.position = position}))
        return pc_stop_search(search, PC_SEARCH_FAILED);
    *number = (uint32_t)cache->nodes.count;
    return *number - 1;
}

static void add_jump(scanner *scan, place to, int diagonal, int straight, int last_move)
{
    scan->jumps[scan->count++] =
        (pc_jump){pc_node_at(scan->search, pc_add(to.block->corner, to.at)), (uint16_t)straight,
                  (uint8_t)diagonal, (uint8_t)last_move};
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
            add_jump(scan, to, diagonal, steps, move);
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
            add_jump(scan, p, steps, 0, move);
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

static inline pc_scan *scan_at(const pc_path_cache *cache, uint32_t link)
{
    return (pc_scan *)(cache->scans.items + link - 1);
}

static size_t scan_bytes(const pc_scan *scan)
{
    return sizeof *scan + scan->count * sizeof *scan->jumps;
}

/* Runs in each direction that may follow a node's last move, and adds the scan to its list. */
static const pc_scan *add_scan(pc_search *search, uint32_t number, int reach)
{
    pc_path_cache *cache = search->cache;
    const pc_node node = cache->nodes.items[number];
    const place p = place_of(search, node.position);
    if (cache->scans.count > INT32_MAX)
        pc_stop_search(search, PC_SEARCH_TOO_LARGE);
    else if (!PC_RESERVE_TOTAL(cache->scans, cache->scans.count + MAX_SCAN_BYTES))
        pc_stop_search(search, PC_SEARCH_FAILED);
    if (search->status != PC_SEARCH_OK)
        return NULL;
    const uint32_t link = (uint32_t)cache->scans.count + 1;
    pc_scan *scan = scan_at(cache, link);
    scanner runs = {.search = search, .reach = reach, .jumps = scan->jumps};
    const pc_neighbours around = neighbours_of(p);
    unsigned moves = moves_from(search, around);
    if (node.last_move != PC_NO_MOVE && !around.barred)
        moves &= moves_after(node.last_move, around.blocked);
    PC_EACH_BIT(move, moves) {
        pc_point offset = pc_move_offset((int)move);
        if (!offset.y)
            run_across(&runs, p, 0, offset.x);
        else if (!offset.x)
            run_up_or_down(&runs, p, 0, offset.y);
        else
            run_diagonal(&runs, p, (int)move);
    }
    *scan = (pc_scan){.next = node.scans,
                      .checked = cache->now,
                      .count = (uint16_t)runs.count,
                      .reach = (uint16_t)pc_min(runs.longest + 1, reach),
                      .left = (int16_t)-runs.seen.x0,
                      .top = (int16_t)-runs.seen.y0,
                      .right = (int16_t)runs.seen.x1,
                      .bottom = (int16_t)runs.seen.y1,
                      .last_move = node.last_move,
                      .cut_short = runs.longest >= reach};
    cache->nodes.items[number].scans = link;
    cache->scans.count += scan_bytes(scan);
    if (node.last_move == PC_NO_MOVE)
        cache->wasted_bytes += scan_bytes(scan);
    return search->status == PC_SEARCH_OK ? scan : NULL;
}

/* Whether running again would give the jumps that `scan` has. */
static bool still_holds(pc_search *search, pc_scan *scan, pc_point position, int reach)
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

const pc_scan *pc_scan_from(pc_search *search, uint32_t number, int reach)
{
    pc_path_cache *cache = search->cache;
    pc_node *node = &cache->nodes.items[number];
    uint32_t *link = &node->scans;
    while (*link && scan_at(cache, *link)->last_move != node->last_move)
        link = &scan_at(cache, *link)->next;
    if (*link) {
        pc_scan *scan = scan_at(cache, *link);
        if (still_holds(search, scan, node->position, reach))
            return scan;
        *link = scan->next;
        cache->wasted_bytes += scan_bytes(scan);
    }
    return add_scan(search, number, reach);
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
