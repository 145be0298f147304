/* Finds a shortest path of moves, by A* over the jumps of path_scan.c.
 *
 * The queue does not order the nodes within a bucket. The result is exact all the same: a node is
 * expanded again if a shorter way to it turns up, and the search finishes the goal's bucket. */
#include "core/search/path_search.h"

/* The costs of moves. Their ratio is a convergent of the square root of 2, close enough that it
 * orders all paths within PC_MAX_PATH_POSITIONS exactly as their true lengths do. */
#define STRAIGHT_COST UINT64_C(1311738121)
#define DIAGONAL_COST UINT64_C(1855077841)

enum {
    BUCKET_BITS = 26, /* A bucket spans about a twentieth of a pixel. */
    MAX_WAYS = 2 * PC_MAX_PATH_NODES,
};

/* A way from the start to a node. The first is the start's own. */
typedef struct {
    uint64_t cost;
    pc_point position;
    uint32_t node;
    uint32_t before; /* the index of the way that this one extends */
    pc_link jump;    /* what it adds to that way */
} way;

typedef struct {
    pc_search *search;
    pc_point goal;
    uint64_t shortest; /* the cost of the shortest path found so far */
    uint32_t last;     /* the way from whose end that path jumps to the goal */
    PC_LIST(way) ways;
    pc_buckets *open;
} jumper;

/* The cost of the shortest path between two positions if nothing is in the way. */
static uint64_t open_cost(pc_point a, pc_point b)
{
    int32_t dx = abs(a.x - b.x), dy = abs(a.y - b.y);
    return (uint64_t)pc_min(dx, dy) * DIAGONAL_COST + (uint64_t)abs(dx - dy) * STRAIGHT_COST;
}

/* Queues the way that adds `jump` to the way `before`, unless one as short is known. */
static inline void add_way(jumper *jumps, uint32_t before, pc_point from, uint64_t cost,
                           const pc_jump *jump)
{
    const pc_path_cache *cache = jumps->search->cache;
    const pc_point position = pc_add(from, (pc_point){jump->dx, jump->dy});
    cost += open_cost(from, position);
    if (cost >= cache->costs.items[jump->node])
        return;
    pc_prefetch(cache->scans.items + jump->scan);
    const uint64_t promised = cost + open_cost(position, jumps->goal);
    if (pc_buckets_push(jumps->open, promised >> BUCKET_BITS, (uint32_t)jumps->ways.count) &&
        PC_APPEND(jumps->ways, (way){cost, position, jump->node, before, pc_link_to(cache, jump)}))
        cache->costs.items[jump->node] = cost;
    else
        pc_stop_search(jumps->search, PC_SEARCH_FAILED);
}

static void extend(jumper *jumps, uint32_t index)
{
    pc_search *search = jumps->search;
    const way from = jumps->ways.items[index];
    const uint64_t promised = from.cost + open_cost(from.position, jumps->goal);
    if (from.cost > search->cache->costs.items[from.node] || promised >= jumps->shortest)
        return;
    const uint64_t pixels = 1 + promised / STRAIGHT_COST;
    const pc_scan *scan = pc_scan_after(search, from.jump, from.position,
                                        pixels < PC_MAX_REACH ? (int)pixels : PC_MAX_REACH);
    if (!scan)
        return;
    if (pc_rect_has(pc_scanned_positions(scan, from.position), jumps->goal) &&
        pc_can_jump(search, from.position, jumps->goal)) {
        jumps->shortest = promised;
        jumps->last = index;
        return;
    }
    for (int i = 0; i < scan->count; i++)
        add_way(jumps, index, from.position, from.cost, &scan->jumps[i]);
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

/* Makes the shortest path that was found, by following its ways back to the start. */
static bool trace_back(const jumper *jumps, pc_path *path)
{
    pc_search *search = jumps->search;
    const way *ways = jumps->ways.items;
    pc_point to = jumps->goal;
    size_t capacity = 3;
    for (uint32_t i = jumps->last; i; i = ways[i].before)
        capacity += 2;
    *path = (pc_path){malloc(capacity * sizeof *path->points), 0};
    if (!path->points)
        return pc_stop_search(search, PC_SEARCH_FAILED);
    append(path, to);
    for (uint32_t i = jumps->last; !pc_same(to, search->start); i = ways[i].before) {
        const pc_point from = ways[i].position, sign = pc_direction_between(from, to);
        const int32_t diagonal = pc_min(abs(to.x - from.x), abs(to.y - from.y));
        append(path, (pc_point){from.x + sign.x * diagonal, from.y + sign.y * diagonal});
        append(path, from);
        to = from;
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
    const pc_link first = pc_first_jump(search);
    if (!first)
        return false;
    pc_buckets open;
    uint64_t bucket = open_cost(search->start, goal) >> BUCKET_BITS;
    pc_buckets_start(&open, bucket);
    jumper jumps = {.search = search, .goal = goal, .shortest = UINT64_MAX, .open = &open};
    add_way(&jumps, 0, search->start, 0, pc_linked(search->cache, first));
    while (!pc_buckets_empty(&open) && bucket <= jumps.shortest >> BUCKET_BITS &&
           pc_search_goes_on(search, 500)) {
        uint32_t index;
        if (jumps.ways.count > MAX_WAYS)
            pc_stop_search(search, PC_SEARCH_TOO_LARGE);
        else if (pc_buckets_pop(&open, &bucket, &index))
            extend(&jumps, index);
        else
            pc_stop_search(search, PC_SEARCH_FAILED);
    }
    if (jumps.shortest == UINT64_MAX)
        pc_stop_search(search, PC_SEARCH_NO_PATH);
    const bool found = search->status == PC_SEARCH_OK && trace_back(&jumps, path);
    for (size_t i = 0; i < jumps.ways.count; i++)
        search->cache->costs.items[jumps.ways.items[i].node] = UINT64_MAX;
    free(jumps.ways.items);
    pc_buckets_free(&open);
    return found;
}
