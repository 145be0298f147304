/* Decides whether a goal can be reached, by flood fills that cover a row of a block at a time.
 *
 * One flood spreads from the start, and the other spreads backwards from the goal. They take turns,
 * and each fills first the block that is nearest to the other's source. If they meet, there is a
 * path. If either runs out of positions first, there is none. So a goal in a small closed room is
 * ruled out quickly, however large the rest of the level is.
 *
 * Floods that meet with no platform in their way have filled positions that are all joined to each
 * other. The cache collects the largest such set. Later floods count as having met once both have
 * touched it, which they soon do at their sources.
 *
 * To find the nearest position that can be reached, the free positions are tried as the goal in
 * order of their distance. A backward flood that runs out rules out every position that it filled.
 */
#include "core/search/path_search.h"

typedef struct {
    pc_search *search;
    pc_queue pending[2]; /* for each flood, the blocks that have pending rows */
    pc_point towards[2];
    PC_LIST(pc_block *) blocks; /* those that this search has flooded */
    bool touched[2];            /* whether each flood has reached one of the joined positions */
    bool met;
    bool ruled_out; /* whether some backward flood has ended without meeting the other */
} floods;

/* Prepares a block, which may be NULL, for this search's floods. */
static pc_block *flooded(floods *both, pc_block *block)
{
    const uint32_t now = both->search->cache->now;
    if (!block || block->flooded == now)
        return block;
    if (!PC_APPEND(both->blocks, block)) {
        pc_stop_search(both->search, PC_SEARCH_FAILED);
        return NULL;
    }
    memset(&block->flood, 0, sizeof block->flood);
    block->flood.number = (uint32_t)both->blocks.count - 1;
    block->flooded = now;
    return block;
}

static bool has_joined_rows(const pc_path_cache *cache, const pc_block *block)
{
    return cache->joined_blocks && block->joined >= cache->joined_since;
}

static uint64_t squared_distance(pc_point a, pc_point b)
{
    int64_t dx = a.x - b.x, dy = a.y - b.y;
    return (uint64_t)(dx * dx + dy * dy);
}

/* The point of `rect` that is nearest to `p`. */
static pc_point clamped(pc_point p, pc_rect rect)
{
    return (pc_point){pc_min(pc_max(p.x, rect.x0), rect.x1 - 1),
                      pc_min(pc_max(p.y, rect.y0), rect.y1 - 1)};
}

static pc_rect interior_of(const pc_block *block)
{
    return pc_rect_grown(pc_rect_at(block->corner, (pc_point){64, 64}), -1);
}

/* Adds free positions to row `y` of a flood. Returns a bit for the row if any of them is new. */
static uint64_t add_to_row(floods *both, int side, pc_block *block, int y, uint64_t bits)
{
    if (!(bits & ~block->flood.reached[side][y]))
        return 0;
    block->flood.reached[side][y] |= bits;
    both->met |= (bits & block->flood.reached[!side][y]) != 0;
    return (uint64_t)1 << y;
}

/* Queues a block so that the flood spreads from `rows`, which has a bit for each row. */
static void schedule(floods *both, int side, pc_block *block, uint64_t rows)
{
    if (rows && !block->flood.pending_rows[side]) {
        pc_point target = both->towards[side];
        pc_queued entry = {squared_distance(target, clamped(target, interior_of(block))),
                           block->flood.number, block->flood.number};
        if (!pc_queue_push(&both->pending[side], entry))
            pc_stop_search(both->search, PC_SEARCH_FAILED);
    }
    block->flood.pending_rows[side] |= rows;
    if (has_joined_rows(both->search->cache, block)) {
        PC_EACH_BIT(y, rows)
            both->touched[side] |= (block->flood.reached[side][y] & block->joined_rows[y]) != 0;
        both->met |= both->touched[PC_FORWARDS] && both->touched[PC_BACKWARDS];
    }
}

/* Starts a flood at `position`, unless that is blocked. */
static void add_source(floods *both, int side, pc_point position)
{
    pc_block *block = flooded(both, pc_block_at(both->search, position));
    if (!block)
        return;
    pc_point at = pc_subtract(position, block->corner);
    uint64_t bit = (uint64_t)1 << at.x & ~block->rows.blocked[at.y];
    schedule(both, side, block, add_to_row(both, side, block, at.y, bit));
}

/* The positions of row `y` that a flood can enter as it spreads in `direction`. */
static inline uint64_t enterable(const pc_square *square, int side, pc_point barred_direction,
                                 int y, pc_point direction)
{
    uint64_t open = ~square->blocked[y];
    if (side == PC_FORWARDS)
        return pc_same(direction, barred_direction) ? open & ~square->barred[y] : open;
    if (!pc_same(pc_add(direction, barred_direction), (pc_point){0, 0}))
        return open;
    /* The collider steps the other way, onto the position that the flood spreads from. */
    uint64_t barred = square->barred[y - direction.y];
    return open & ~(direction.x > 0 ? barred << 1 : direction.x < 0 ? barred >> 1 : barred);
}

/* Spreads `bits` leftwards through the bits of `left`, and rightwards through those of `right`. */
static uint64_t fill_row(uint64_t bits, uint64_t left, uint64_t right)
{
    uint64_t leftwards = bits, rightwards = bits;
    for (int by = 1; by < 64; by *= 2) {
        leftwards |= leftwards >> by & left;
        rightwards |= rightwards << by & right;
        left &= left >> by;
        right &= right << by;
    }
    return leftwards | rightwards;
}

static pc_block *flooded_neighbour(floods *both, pc_block *block, pc_point offset)
{
    return flooded(both, pc_next_block(both->search, block, pc_move_number(offset)));
}

/* Copies what a flood has reached in a block's first row and column, or with a `sign` of 1 its
 * last, to the blocks whose interiors those are in. `rows` has a bit for each row that changed, and
 * `at_edge` for those of them that have reached that column. */
static void pass_to_neighbours(floods *both, int side, pc_block *block, int sign, uint64_t rows,
                               uint64_t at_edge)
{
    const int edge = sign < 0 ? 0 : 63, inside = edge - sign * PC_INTERIOR;
    pc_block *next;
    if (rows >> edge & 1 && (next = flooded_neighbour(both, block, (pc_point){0, sign})))
        schedule(both, side, next,
                 add_to_row(both, side, next, inside, block->flood.reached[side][edge]));
    if (at_edge && (next = flooded_neighbour(both, block, (pc_point){sign, 0}))) {
        uint64_t added = 0;
        PC_EACH_BIT(y, at_edge)
            added |= add_to_row(both, side, next, (int)y, (uint64_t)1 << inside);
        schedule(both, side, next, added);
    }
}

/* Fills the first block in a flood's queue, if there is one. */
static void spread(floods *both, int side)
{
    if (!both->pending[side].count)
        return;
    pc_block *block = both->blocks.items[pc_queue_pop(&both->pending[side]).item];
    const pc_square *square = &block->rows;
    const pc_point barred = both->search->field->down;
    uint64_t pending = block->flood.pending_rows[side], changed = 0, at_left = 0, at_right = 0;
    block->flood.pending_rows[side] = 0;
    while (pending) {
        int y = pc_lowest_bit(pending);
        changed |= (uint64_t)1 << y;
        pending &= pending - 1;
        uint64_t row = block->flood.reached[side][y];
        if ((row << 1 | row >> 1) & ~(row | square->blocked[y])) {
            row = fill_row(row, enterable(square, side, barred, y, PC_LEFT),
                           enterable(square, side, barred, y, PC_RIGHT));
            add_to_row(both, side, block, y, row);
        }
        at_left |= (row & 1) << y;
        at_right |= row >> 63 << y;
        if (y > 0)
            pending |= add_to_row(both, side, block, y - 1,
                                  row & enterable(square, side, barred, y - 1, PC_UP));
        if (y < 63)
            pending |= add_to_row(both, side, block, y + 1,
                                  row & enterable(square, side, barred, y + 1, PC_DOWN));
    }
    pass_to_neighbours(both, side, block, -1, changed, at_left);
    pass_to_neighbours(both, side, block, 1, changed, at_right);
}

/* Floods backwards from `goal`, and returns whether that meets the flood from the start. */
static bool can_reach(floods *both, pc_point goal)
{
    both->touched[PC_BACKWARDS] = false;
    add_source(both, PC_BACKWARDS, goal);
    while (!both->met && both->pending[PC_FORWARDS].count && both->pending[PC_BACKWARDS].count &&
           pc_search_goes_on(both->search, 4000)) {
        spread(both, PC_BACKWARDS);
        if (!both->met)
            spread(both, PC_FORWARDS);
    }
    both->ruled_out |= !both->met;
    return both->met;
}

/* A position, with a rank that orders positions by distance from a goal, then by y, then by x. */
typedef struct {
    pc_queued rank;
    pc_point position;
} candidate;

static const candidate NO_CANDIDATE = {{UINT64_MAX, 0, 0}, {0, 0}};

static void keep_nearer(candidate *best, const pc_block *block, pc_point at, pc_point goal)
{
    pc_point position = pc_add(block->corner, at);
    /* Two positions in one row that are equally near lie on opposite sides of the goal. */
    uint32_t order = 2 * (uint32_t)(position.y + PC_MAX_COORDINATE) + (position.x > goal.x);
    pc_queued rank = {squared_distance(position, goal), 1 + order, block->flood.number};
    if (pc_comes_before(rank, best->rank))
        *best = (candidate){rank, position};
}

/* Improves `best` with the block's interior positions that have been reached from the start or,
 * without `reached_only`, that have not been ruled out. */
static void find_nearer(candidate *best, const pc_block *block, pc_point goal, bool reached_only)
{
    const int column = pc_min(pc_max(goal.x - block->corner.x, 0), 63);
    const uint64_t right = UINT64_MAX << column;
    for (int y = 1; y <= PC_INTERIOR; y++) {
        uint64_t bits = reached_only
                            ? block->flood.reached[PC_FORWARDS][y]
                            : ~(block->rows.blocked[y] | block->flood.reached[PC_BACKWARDS][y]);
        bits &= PC_INTERIOR_BITS;
        if (bits & ~right)
            keep_nearer(best, block, (pc_point){pc_highest_bit(bits & ~right), y}, goal);
        if (bits & right)
            keep_nearer(best, block, (pc_point){pc_lowest_bit(bits & right), y}, goal);
    }
}

/* Queues a block that is not listed yet, with a rank before that of all of its positions. */
static void list_block(floods *both, pc_queue *queue, pc_block *block, pc_point goal)
{
    pc_search *search = both->search;
    if (!flooded(both, block) || block->flood.listed)
        return;
    block->flood.listed = true;
    pc_rect positions = pc_rect_clip(interior_of(block), search->region);
    if (!pc_rect_empty(positions) &&
        !pc_queue_push(queue, (pc_queued){squared_distance(goal, clamped(goal, positions)), 0,
                                          block->flood.number}))
        pc_stop_search(search, PC_SEARCH_FAILED);
}

/* Returns the reachable position that is nearest to `goal`, unless the search stops. */
static pc_point nearest_reachable(floods *both, pc_point goal)
{
    pc_search *search = both->search;
    pc_queue queue = {0}; /* blocks, each ranked no later than its nearest candidate */
    candidate best = NO_CANDIDATE;
    list_block(both, &queue, pc_block_at(search, clamped(goal, search->region)), goal);
    while (!both->met && both->pending[PC_FORWARDS].count && queue.count &&
           pc_search_goes_on(search, 4000)) {
        pc_queued first = pc_queue_pop(&queue);
        pc_block *block = both->blocks.items[first.item];
        for (int move = 1; move < 9; move += 2)
            list_block(both, &queue, pc_next_block(search, block, move), goal);
        best = NO_CANDIDATE;
        find_nearer(&best, block, goal, false);
        if (pc_comes_before(first, best.rank))
            spread(both, PC_FORWARDS); /* This ends the search early if the start is shut in. */
        else
            can_reach(both, best.position);
        if (best.rank.key != NO_CANDIDATE.rank.key && !pc_queue_push(&queue, best.rank))
            pc_stop_search(search, PC_SEARCH_FAILED);
    }
    free(queue.items);
    if (both->met)
        return best.position;
    /* The flood from the start has run out, so it holds every position that can be reached. */
    best = NO_CANDIDATE;
    for (size_t i = 0; i < both->blocks.count && pc_search_goes_on(search, 500); i++)
        find_nearer(&best, both->blocks.items[i], goal, true);
    return best.position;
}

/* Adds what two floods that met have filled to the joined positions. If they touched none of those,
 * the larger set is kept. */
static void keep_joined(const floods *both)
{
    pc_path_cache *cache = both->search->cache;
    for (size_t i = 0; i < both->blocks.count; i++)
        if (both->blocks.items[i]->has_barred)
            return;
    if (!both->touched[PC_FORWARDS] && !both->touched[PC_BACKWARDS]) {
        if (both->blocks.count < cache->joined_blocks)
            return;
        cache->joined_blocks = 0;
        cache->joined_since = cache->now;
    }
    for (size_t i = 0; i < both->blocks.count; i++) {
        pc_block *block = both->blocks.items[i];
        if (block->joined < cache->joined_since) {
            memset(block->joined_rows, 0, sizeof block->joined_rows);
            block->joined = cache->now;
            cache->joined_blocks++;
        }
        for (int y = 0; y < 64; y++)
            block->joined_rows[y] |=
                block->flood.reached[PC_FORWARDS][y] | block->flood.reached[PC_BACKWARDS][y];
    }
}

bool pc_flood_to_goal(pc_search *search, pc_point *goal, bool nearest)
{
    floods both = {.search = search, .towards = {*goal, search->start}};
    add_source(&both, PC_FORWARDS, search->start);
    if (nearest)
        *goal = nearest_reachable(&both, *goal);
    else if (!can_reach(&both, *goal))
        pc_stop_search(search, PC_SEARCH_NO_PATH);
    if (both.met && !both.ruled_out && search->status == PC_SEARCH_OK)
        keep_joined(&both);
    free(both.blocks.items);
    free(both.pending[PC_FORWARDS].items);
    free(both.pending[PC_BACKWARDS].items);
    return search->status == PC_SEARCH_OK;
}
