/* Computes a flow by Dijkstra's algorithm, searching backwards from the goals.
 *
 * As in path_jump.c, the search follows only the ways that make their diagonal moves first
 * (Sturtevant and Rabin's canonical ordering). So most positions are never queued. A straight run
 * writes their distances one after another, and a diagonal run starts two straight runs at each
 * position:
 *
 *     | | | /
 *     | | /---
 *     | /-----
 *     G-------
 *
 * A run stops where it cannot shorten a way. It is queued when it comes to a *junction*, which is a
 * position beside a corner or a one-way platform, and all moves are tried from there. It is also
 * queued after RUN_STEPS steps, which bounds the work that a shorter way can later overwrite.
 *
 * Only a run's first move is checked against `inside`. The search goes backwards, so a run that may
 * begin goes outwards or sideways, and may do so for ever.
 *
 * The queue has a bucket for each pixel of distance. No move is shorter than a pixel, so the
 * entries of one bucket cannot improve each other, and need no sorting.
 */
#include "core/search/flow_search.h"

#include <string.h>

#include "core/base/cancel.h"
#include "core/base/list.h"

enum {
    RUN_STEPS = 48,
    BUCKETS = 128, /* They are reused in turn. */
};
_Static_assert((PC_FLOW_DIAGONAL + PC_FLOW_STRAIGHT) * RUN_STEPS < (BUCKETS - 1) * PC_FLOW_STRAIGHT,
               "a run must end within one turn of the buckets");

/* Cells with no way yet. The two values spare most steps of a run from reading `junctions`. */
#define UNREACHED_JUNCTION PC_FLOW_UNREACHED
#define UNREACHED_ELSEWHERE UINT32_MAX

typedef struct {
    uint32_t index, value; /* a cell, and what it held when it was queued */
    int move;              /* the move to go on with, or PC_NO_MOVE for all of them */
} run_start;

typedef PC_LIST(run_start) bucket;

typedef struct {
    pc_flow *flow;
    uint64_t *junctions; /* a bit for each cell */
    uint32_t max_value;
    bucket buckets[BUCKETS];
    size_t queued;
    bool out_of_memory;
    int64_t elapsed_ns;
} flow_search;

/* ORs `word` into the bits from `index` on. */
static void set_bits(uint64_t *bits, ptrdiff_t index, uint64_t word)
{
    bits[index >> 6] |= word << (index & 63);
    bits[(index >> 6) + 1] |= pc_shr(word, 64 - (int)(index & 63));
}

/* The free positions of row `y` that have a blocked diagonal neighbour between two free ones. */
static uint64_t beside_corners(const uint64_t *blocked, int y)
{
    uint64_t above = blocked[y - 1], here = blocked[y], below = blocked[y + 1];
    uint64_t left = ((above << 1 & ~above) | (below << 1 & ~below)) & ~(here << 1);
    uint64_t right = ((above >> 1 & ~above) | (below >> 1 & ~below)) & ~(here >> 1);
    return (left | right) & ~here;
}

/* Sets up the `width` cells from `index` on, from row `y` of a square. */
static bool copy_row(flow_search *search, const pc_square *square, int y, ptrdiff_t index,
                     int width)
{
    pc_flow *flow = search->flow;
    uint32_t *cells = flow->cells + index;
    const uint64_t open = (~square->blocked[y] & PC_INTERIOR_BITS) >> 1;
    if (!open || open == PC_INTERIOR_BITS >> 1) {
        memset(cells, open ? 0xff : 0, (size_t)width * sizeof *cells);
    } else {
        memset(cells, 0, (size_t)width * sizeof *cells);
        for (uint64_t rest = open; rest;) {
            uint64_t after = rest + (rest & (0 - rest)); /* The carry ends after the first run. */
            int first = pc_lowest_bit(rest);
            memset(cells + first, 0xff, (size_t)(pc_lowest_bit(after) - first) * sizeof *cells);
            rest &= after;
        }
    }
    uint64_t junctions = beside_corners(square->blocked, y) | pc_near_barred(square->barred, y);
    if (!(junctions = junctions >> 1 & open))
        return true;
    set_bits(search->junctions, index, junctions);
    PC_EACH_BIT(x, junctions)
        cells[x] = UNREACHED_JUNCTION;
    uint64_t barred = square->barred[y] >> 1 & open;
    if (barred && !flow->barred && !(flow->barred = pc_flow_new_bits(flow)))
        return false;
    if (barred)
        set_bits(flow->barred, index, barred);
    return true;
}

/* Marks every cell as blocked or unreached, and finds the junctions. */
static bool read_field(flow_search *search, const pc_field *field)
{
    pc_flow *flow = search->flow;
    const pc_rect region = flow->region;
    const size_t stride = (size_t)flow->stride, last_row = pc_flow_cell_count(flow) - stride;
    memset(flow->cells, 0, stride * sizeof *flow->cells);
    memset(flow->cells + last_row, 0, stride * sizeof *flow->cells);
    for (size_t row = stride; row <= last_row; row += stride)
        flow->cells[row - 1] = flow->cells[row] = PC_FLOW_BLOCKED;

    pc_square square;
    for (int32_t top = region.y0; top < region.y1; top += PC_INTERIOR)
        for (int32_t left = region.x0; left < region.x1; left += PC_INTERIOR) {
            if (!pc_read_square(&square, field, region, (pc_point){left - 1, top - 1},
                                &search->elapsed_ns) ||
                !pc_poll_cancel(&search->elapsed_ns, 10000))
                return false;
            for (int32_t y = top; y < pc_min(top + PC_INTERIOR, region.y1); y++)
                if (!copy_row(search, &square, y - top + 1,
                              pc_flow_index(flow, (pc_point){left, y}),
                              pc_min(PC_INTERIOR, region.x1 - left)))
                    return false;
        }
    return true;
}

static void enqueue(flow_search *search, ptrdiff_t index, uint32_t value, int move)
{
    bucket *to = &search->buckets[value / PC_FLOW_STRAIGHT % BUCKETS];
    if (PC_APPEND(*to, (run_start){(uint32_t)index, value, move}))
        search->queued++;
    else
        search->out_of_memory = true;
}

/* Stores `value` in a cell if that shortens its way. Returns whether the run goes on from there. */
static inline bool visit(flow_search *search, uint32_t *cells, ptrdiff_t index, uint32_t value)
{
    uint32_t old = cells[index];
    if (old <= value)
        return false;
    cells[index] = value;
    if (old == UNREACHED_ELSEWHERE || !pc_flow_bit(search->junctions, index))
        return true;
    enqueue(search, index, value, PC_NO_MOVE);
    return false;
}

/* No platform may refuse the first step. */
static inline void run_straight(flow_search *search, ptrdiff_t index, uint32_t value, int move)
{
    uint32_t *const cells = search->flow->cells;
    const ptrdiff_t offset = pc_flow_offset(search->flow, move);
    const uint32_t within_bound = (search->max_value - value) / PC_FLOW_STRAIGHT;
    for (uint32_t steps = within_bound < RUN_STEPS ? within_bound : RUN_STEPS; steps; steps--)
        if (!visit(search, cells, index += offset, value += PC_FLOW_STRAIGHT))
            return;
    if (within_bound > RUN_STEPS)
        enqueue(search, index, value, move);
}

/* Goes on after a diagonal move to a position that is not a junction. Returns whether the next
 * diagonal move cuts no corner. */
static bool branch(flow_search *search, ptrdiff_t index, uint32_t value, int move)
{
    const pc_flow *flow = search->flow;
    const pc_point offset = pc_move_offset(move);
    run_straight(search, index, value, pc_move_number((pc_point){offset.x, 0}));
    run_straight(search, index, value, pc_move_number((pc_point){0, offset.y}));
    return flow->cells[index + offset.x] != PC_FLOW_BLOCKED &&
           flow->cells[index + offset.y * flow->stride] != PC_FLOW_BLOCKED;
}

/* The first move must cut no corner, and no platform may refuse it. */
static void run_diagonal(flow_search *search, ptrdiff_t index, uint32_t value, int move)
{
    const ptrdiff_t offset = pc_flow_offset(search->flow, move);
    for (int steps = 0; steps < RUN_STEPS; steps++)
        if ((value += PC_FLOW_DIAGONAL) > search->max_value ||
            !visit(search, search->flow->cells, index += offset, value) ||
            !branch(search, index, value, move))
            return;
    enqueue(search, index, value, move);
}

static void run_from(flow_search *search, run_start start)
{
    unsigned moves = start.move == PC_NO_MOVE ? pc_flow_moves(search->flow, start.index, true)
                                              : 1u << start.move;
    PC_EACH_BIT(move, moves)
        if (pc_is_diagonal((int)move))
            run_diagonal(search, start.index, start.value, (int)move);
        else
            run_straight(search, start.index, start.value, (int)move);
}

static pc_search_status empty_queue(flow_search *search)
{
    for (uint32_t pixels = 0; search->queued; pixels++) {
        bucket *next = &search->buckets[pixels % BUCKETS];
        for (size_t i = 0; i < next->count; i++) {
            run_start start = next->items[i];
            if (search->flow->cells[start.index] != start.value)
                continue; /* A shorter way has been found since. */
            if (pixels > PC_MAX_FLOW_DISTANCE)
                return PC_SEARCH_TOO_LARGE;
            run_from(search, start);
            if (search->out_of_memory || !pc_poll_cancel(&search->elapsed_ns, 300))
                return PC_SEARCH_FAILED;
        }
        search->queued -= next->count;
        next->count = 0;
    }
    return search->out_of_memory ? PC_SEARCH_FAILED : PC_SEARCH_OK;
}

pc_rect pc_default_flow_region(const pc_field *field, pc_flow_goals goals)
{
    pc_rect region = pc_field_surroundings(field);
    for (size_t i = 0; i < goals.count; i++)
        region = pc_rect_join(region, pc_rect_between(goals.positions[i], goals.positions[i]));
    return region;
}

pc_rect pc_flow_region(const pc_field *field, pc_rect region, pc_flow_goals goals)
{
    region = pc_searchable(field, region);
    if (goals.bound == PC_FLOW_UNBOUNDED)
        return region;
    pc_rect box = {0, 0, 0, 0};
    for (size_t i = 0; i < goals.count; i++)
        if (pc_rect_has(region, goals.positions[i]))
            box = pc_rect_join(box, pc_rect_between(goals.positions[i], goals.positions[i]));
    if (pc_rect_empty(box))
        return box;
    return pc_rect_clip(region, pc_rect_grown(box, (int32_t)(goals.bound / PC_FLOW_STRAIGHT)));
}

pc_search_status pc_flow_new(pc_flow *flow, const pc_field *field, pc_rect region,
                             pc_flow_goals goals)
{
    *flow = (pc_flow){.region = region,
                      .inside = goals.inside && pc_rects_meet(*goals.inside, region)
                                    ? pc_rect_clip(*goals.inside, region)
                                    : region,
                      .stride = pc_width(region) + 2,
                      .barred_direction = field->down};
    flow->cells = malloc(pc_flow_cell_count(flow) * sizeof *flow->cells);
    flow_search search = {.flow = flow,
                          .junctions = pc_flow_new_bits(flow),
                          .max_value = goals.bound == PC_FLOW_UNBOUNDED
                                           ? PC_FLOW_UNREACHED - 1
                                           : PC_FLOW_GOAL + goals.bound};
    pc_search_status status = PC_SEARCH_FAILED;
    if (flow->cells && search.junctions && read_field(&search, field)) {
        for (size_t i = 0; i < goals.count; i++) {
            const pc_point goal = goals.positions[i];
            ptrdiff_t index = pc_rect_has(region, goal) ? pc_flow_index(flow, goal) : 0;
            if (flow->cells[index] > PC_FLOW_GOAL) { /* Cell 0 is in the border, so blocked. */
                flow->cells[index] = PC_FLOW_GOAL;
                enqueue(&search, index, PC_FLOW_GOAL, PC_NO_MOVE);
            }
        }
        status = empty_queue(&search);
    }
    for (int i = 0; i < BUCKETS; i++)
        free(search.buckets[i].items);
    free(search.junctions);
    if (status != PC_SEARCH_OK)
        pc_flow_free(flow);
    return status;
}

void pc_flow_free(pc_flow *flow)
{
    free(flow->cells);
    free(flow->barred);
    *flow = (pc_flow){0};
}
