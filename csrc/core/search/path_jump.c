/* Finds a shortest path of moves, by A* over the jumps of path_scan.c.
 *
 * The queue does not order the nodes within a bucket. The result is exact all the same: a node is
 * expanded again if a shorter way to it turns up, and the search finishes the goal's bucket. */
#include "core/search/path_buckets.h"
#include "core/search/path_search.h"

/* The costs of moves. Their ratio is a convergent of the square root of 2, close enough that it
 * orders all paths within PC_MAX_PATH_POSITIONS exactly as their true lengths do. */
#define STRAIGHT_COST UINT64_C(1311738121)
#define DIAGONAL_COST UINT64_C(1855077841)

enum { BUCKET_BITS = 26 }; /* A bucket spans about a twentieth of a pixel. */

typedef struct {
    pc_search *search;
    pc_point goal;
    uint64_t shortest; /* the cost of the shortest path found so far */
    uint32_t last;     /* the node from which that path jumps to the goal */
    pc_buckets open;
} jumper;

/* The cost of the shortest path between two positions if nothing is in the way. */
static uint64_t open_cost(pc_point a, pc_point b)
{
    int32_t dx = abs(a.x - b.x), dy = abs(a.y - b.y);
    return (uint64_t)pc_min(dx, dy) * DIAGONAL_COST + (uint64_t)abs(dx - dy) * STRAIGHT_COST;
}

/* Records the way through `parent` and `jump`, unless one as short is known. */
static inline void reach_node(jumper *jumps, uint32_t parent, uint64_t cost, pc_jump jump)
{
    const pc_path_cache *cache = jumps->search->cache;
    pc_node *node = &cache->nodes.items[jump.node];
    cost += jump.diagonal * DIAGONAL_COST + jump.straight * STRAIGHT_COST;
    if (node->reached == cache->now && node->cost <= cost)
        return;
    node->reached = cache->now;
    node->cost = cost;
    node->parent = parent;
    node->last_move = jump.last_move;
    node->expanded = false;
    const uint64_t promised = cost + open_cost(node->position, jumps->goal);
    if (!pc_buckets_push(&jumps->open, promised >> BUCKET_BITS, jump.node))
        pc_stop_search(jumps->search, PC_SEARCH_FAILED);
    if (node->scans)
        pc_prefetch(cache->scans.items + node->scans);
}

static void expand(jumper *jumps, uint32_t number)
{
    pc_search *search = jumps->search;
    pc_node *node = &search->cache->nodes.items[number];
    const pc_point position = node->position;
    const uint64_t cost = node->cost, promised = cost + open_cost(position, jumps->goal);
    if (node->expanded || promised >= jumps->shortest)
        return;
    node->expanded = true;
    const uint64_t pixels = 1 + promised / STRAIGHT_COST;
    const pc_scan *scan =
        pc_scan_from(search, number, pixels < PC_MAX_REACH ? (int)pixels : PC_MAX_REACH);
    if (!scan)
        return;
    if (pc_rect_has(pc_scanned_positions(scan, position), jumps->goal) &&
        pc_can_jump(search, position, jumps->goal)) {
        jumps->shortest = promised;
        jumps->last = number;
        return;
    }
    for (int i = 0; i < scan->count; i++)
        reach_node(jumps, number, cost, scan->jumps[i]);
}

/* Appends a waypoint, in place of the last one if the path does not turn there. */
static void append(pc_path *path, pc_point point)
{
    pc_point *end = path->points + path->count;
    if (path->count && pc_same(end[-1], point))
        return;
    if (path->count >= 2 &&
        pc_same(pc_direction_between(end[-2], end[-1]), pc_direction_between(end[-1], point)))
        path->count--;
    path->points[path->count++] = point;
}

/* Makes the path that ends with a jump from node `last` to `goal`, by following the parents back.
 * The start is its own parent. */
static bool trace_back(pc_search *search, uint32_t last, pc_point goal, pc_path *path)
{
    const pc_node *nodes = search->cache->nodes.items;
    size_t capacity = 3;
    for (uint32_t i = last; i != nodes[i].parent; i = nodes[i].parent)
        capacity += 2;
    *path = (pc_path){malloc(capacity * sizeof *path->points), 0};
    if (!path->points)
        return pc_stop_search(search, PC_SEARCH_FAILED);
    append(path, goal);
    for (uint32_t i = last; !pc_same(goal, search->start); i = nodes[i].parent) {
        const pc_point from = nodes[i].position, sign = pc_direction_between(from, goal);
        const int32_t diagonal = pc_min(abs(goal.x - from.x), abs(goal.y - from.y));
        append(path, (pc_point){from.x + sign.x * diagonal, from.y + sign.y * diagonal});
        append(path, goal = from);
    }
    for (pc_point *a = path->points, *b = a + path->count - 1; a < b; a++, b--) {
        pc_point swapped = *a;
        *a = *b;
        *b = swapped;
    }
    return true;
}

bool pc_jump_to_goal(pc_search *search, pc_point goal, pc_path *path)
{
    jumper jumps;
    jumps.search = search;
    jumps.goal = goal;
    jumps.shortest = UINT64_MAX;
    jumps.last = pc_node_at(search, search->start);
    uint64_t bucket = open_cost(search->start, goal) >> BUCKET_BITS;
    pc_buckets_start(&jumps.open, bucket);
    if (search->status == PC_SEARCH_OK)
        reach_node(&jumps, jumps.last, 0, (pc_jump){.node = jumps.last, .last_move = PC_NO_MOVE});
    while (!pc_buckets_empty(&jumps.open) && bucket <= jumps.shortest >> BUCKET_BITS &&
           pc_search_goes_on(search, 500)) {
        uint32_t number;
        if (pc_buckets_pop(&jumps.open, &bucket, &number))
            expand(&jumps, number);
        else
            pc_stop_search(search, PC_SEARCH_FAILED);
    }
    pc_buckets_free(&jumps.open);
    if (jumps.shortest == UINT64_MAX)
        pc_stop_search(search, PC_SEARCH_NO_PATH);
    return search->status == PC_SEARCH_OK && trace_back(search, jumps.last, goal, path);
}
