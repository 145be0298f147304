/* Shortens a path of moves into one with few legs, at any angle.
 *
 * Every change keeps the legs clear for a sweep, and none makes the path longer. The result is
 * close to the shortest path that passes each obstacle on the same side, but need not be exactly
 * that.
 */
#include <math.h>

#include "core/base/line.h"
#include "core/query/sweep.h"
#include "core/search/path_search.h"

enum {
    ROUNDS = 2,
    LONG_LEGS = 32,  /* steps, in two legs together */
    LENGTH_BITS = 6, /* Lengths are compared in units of 1/64 pixel. */
};

static bool is_clear(pc_search *search, pc_point from, pc_point to)
{
    if (search->status != PC_SEARCH_OK)
        return false;
    pc_sweep sweep = pc_field_sweep(search->field, from, to);
    return pc_search_goes_on(search, 50 + 10 * sweep.steps) && !sweep.hit;
}

/* Drops the waypoints that a straight leg can bypass. It tries legs that skip 1, 2, 4... waypoints,
 * and then bisects, so that a long leg costs only a few sweeps. */
static void skip_waypoints(pc_search *search, pc_path *path)
{
    pc_point *points = path->points;
    size_t kept = 1;
    for (size_t from = 0; from + 1 < path->count;) {
        size_t clear = from + 1, hit = path->count;
        for (size_t stride = 1; clear + 1 < hit; stride *= 2) {
            size_t half = (hit - clear) / 2, to = clear + (stride < half ? stride : half);
            if (is_clear(search, points[from], points[to]))
                clear = to;
            else
                hit = to;
            stride = stride < half ? stride : half;
        }
        points[kept++] = points[clear];
        from = clear;
    }
    path->count = kept;
}

/* The distance between two points, rounded down. A search's limit keeps it under 2^24 pixels. */
static uint64_t length_of(pc_point a, pc_point b)
{
    int64_t dx = a.x - b.x, dy = a.y - b.y;
    const uint64_t square = (uint64_t)(dx * dx + dy * dy) << 2 * LENGTH_BITS;
    const uint64_t nearest = (uint64_t)(sqrt((double)square) + 0.5);
    return nearest - (nearest * nearest > square);
}

/* Moves the waypoint `turn[0]` along its leg towards `turn[side]`, as far as the other leg stays
 * clear. This pulls the other leg against the obstacle that it goes round. */
static void slide_waypoint(pc_search *search, pc_point *turn, int side)
{
    const pc_line leg = pc_line_between(turn[0], turn[side]);
    uint64_t shortest = length_of(turn[-1], turn[0]) + length_of(turn[0], turn[1]);
    for (int64_t clear = 0, hit = leg.remaining; clear + 1 < hit;) {
        int64_t steps = (clear + hit) / 2;
        pc_point moved = pc_line_after(leg, steps).at;
        if (!(side > 0 ? is_clear(search, turn[-1], moved) : is_clear(search, moved, turn[1]))) {
            hit = steps;
            continue;
        }
        clear = steps;
        /* `moved` is up to a pixel off its leg, so that leg and the length need checking too. The 2
         * allows for the rounding of two lengths. */
        uint64_t length = length_of(turn[-1], moved) + length_of(moved, turn[1]);
        if (length + 2 <= shortest &&
            (side > 0 ? is_clear(search, moved, turn[1]) : is_clear(search, turn[-1], moved))) {
            turn[0] = moved;
            shortest = length;
        }
    }
}

static int64_t cross(pc_point a, pc_point b)
{
    return (int64_t)a.x * b.y - (int64_t)a.y * b.x;
}

/* Whether the path turns round a blocked neighbour of `turn[0]`, between long legs. Moving that
 * waypoint would then take many long sweeps, to save less than a pixel. */
static bool is_taut(const pc_search *search, const pc_point *turn)
{
    const pc_point a = pc_subtract(turn[-1], turn[0]), b = pc_subtract(turn[1], turn[0]);
    if (abs(a.x) + abs(a.y) + abs(b.x) + abs(b.y) < LONG_LEGS)
        return false;
    const int64_t bend = cross(a, b);
    PC_EACH_BIT(move, PC_ALL_MOVES) {
        const pc_point offset = pc_move_offset((int)move);
        const int64_t from_a = cross(a, offset), to_b = cross(offset, b);
        if ((bend > 0 ? from_a > 0 && to_b > 0 : bend < 0 && from_a < 0 && to_b < 0) &&
            pc_field_blocked(search->field, pc_add(turn[0], offset)))
            return true;
    }
    return false;
}

/* Drops or slides each waypoint at which the path is not taut. */
static void tighten(pc_search *search, pc_path *path)
{
    pc_point *points = path->points;
    size_t kept = 1;
    for (size_t i = 1; i + 1 < path->count; i++) {
        pc_point turn[3] = {points[kept - 1], points[i], points[i + 1]};
        if (!is_taut(search, &turn[1])) {
            if (is_clear(search, turn[0], turn[2]))
                continue;
            slide_waypoint(search, &turn[1], -1);
            slide_waypoint(search, &turn[1], 1);
        }
        points[kept++] = turn[1];
    }
    points[kept++] = points[path->count - 1];
    path->count = kept;
}

bool pc_straighten_path(pc_search *search, pc_path *path)
{
    skip_waypoints(search, path);
    for (int round = 0; round < ROUNDS && search->status == PC_SEARCH_OK; round++)
        tighten(search, path);
    return search->status == PC_SEARCH_OK;
}
