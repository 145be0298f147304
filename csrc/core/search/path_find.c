/* Runs the stages of a path search: a sweep, the floods, jump point search and straightening. */
#include "core/query/sweep.h"
#include "core/search/path_search.h"

/* The positions of `all` that are at least `distance` out from the edge of `region` on `side`. */
static pc_rect beyond(pc_rect all, pc_rect region, pc_point side, int32_t distance)
{
    const pc_rect inner = pc_rect_grown(region, distance - 1);
    return (pc_rect){side.x > 0 ? inner.x1 : all.x0, side.y > 0 ? inner.y1 : all.y0,
                     side.x < 0 ? inner.x0 : all.x1, side.y < 0 ? inner.y0 : all.y1};
}

/* How far an edge of `region` must move out, so that no moving solid is at or beyond it. */
static int32_t margin_for_solids(const pc_field *field, pc_rect all, pc_rect region, pc_point side)
{
    int32_t low = 0, high = 2 * PC_MAX_COORDINATE + 1; /* Nothing of `all` is as far as `high`. */
    for (int32_t distance = 0; low < high; distance = low + (high - low) / 2) {
        pc_rect outer = beyond(all, region, side, distance);
        if (!pc_rect_empty(outer) && pc_field_platforms_or_solids_near(field, outer, true))
            low = distance + 1;
        else
            high = distance;
    }
    return low;
}

pc_rect pc_default_path_region(const pc_field *field, pc_point start, pc_point goal)
{
    const pc_rect all = pc_rect_grown((pc_rect){0, 0, 1, 1}, PC_MAX_COORDINATE);
    const pc_rect region =
        pc_rect_clip(pc_rect_join(pc_field_surroundings(field), pc_rect_between(start, goal)), all);
    return (pc_rect){region.x0 - margin_for_solids(field, all, region, PC_LEFT),
                     region.y0 - margin_for_solids(field, all, region, PC_UP),
                     region.x1 + margin_for_solids(field, all, region, PC_RIGHT),
                     region.y1 + margin_for_solids(field, all, region, PC_DOWN)};
}

/* Makes the path of at most one leg from the start to `goal`, if that leg is clear. */
static bool go_straight(pc_search *search, pc_point goal, pc_path *path)
{
    if (!pc_rect_has(search->region, goal) ||
        pc_field_sweep(search->field, search->start, goal).hit)
        return false;
    *path = (pc_path){malloc(2 * sizeof goal), pc_same(search->start, goal) ? 1 : 2};
    if (!path->points)
        return pc_stop_search(search, PC_SEARCH_FAILED);
    path->points[0] = search->start;
    path->points[1] = goal;
    return true;
}

/* Whether the rectangle between the start and `goal` is within the limit. Its sides are rounded up
 * to a block, since a search reads no less. */
static bool near_enough(const pc_search *search, pc_point goal)
{
    pc_rect span = pc_rect_clip(pc_rect_between(search->start, goal), search->region);
    return (int64_t)pc_max(pc_width(span), PC_INTERIOR) * pc_max(pc_height(span), PC_INTERIOR) <=
           PC_MAX_PATH_POSITIONS;
}

static pc_search_status run_stages(pc_search search, pc_path_cache **cache, uint64_t version,
                                   pc_point goal, bool nearest, pc_path *path)
{
    enum { MAX_CACHE_BYTES = 32 << 20 };
    pc_point end = goal;
    if (pc_begin_search(&search, cache, version) && pc_flood_to_goal(&search, &end, nearest) &&
        (pc_same(end, goal) || !go_straight(&search, end, path)) &&
        pc_jump_to_goal(&search, end, path) && !pc_straighten_path(&search, path))
        free(path->points);
    /* A search that was cut short may have left the cache half written. */
    if (search.status == PC_SEARCH_FAILED || search.status == PC_SEARCH_TOO_LARGE ||
        pc_path_cache_bytes(*cache) > MAX_CACHE_BYTES) {
        pc_path_cache_free(*cache);
        *cache = NULL;
    }
    return search.status;
}

pc_search_status pc_find_path(pc_path *path, const pc_field *field, pc_path_cache **cache,
                              uint64_t version, pc_rect region, pc_point start, pc_point goal,
                              bool nearest)
{
    pc_search search = {.field = field, .region = pc_searchable(field, region), .start = start};
    if (!pc_rect_has(search.region, start) || pc_field_blocked(field, start) ||
        (!nearest && (!pc_rect_has(search.region, goal) || pc_field_blocked(field, goal))))
        return PC_SEARCH_NO_PATH;
    if (go_straight(&search, goal, path) || search.status != PC_SEARCH_OK)
        return search.status;
    if (!near_enough(&search, goal))
        return PC_SEARCH_TOO_LARGE;

    const bool was_empty = !*cache;
    const pc_search_status status = run_stages(search, cache, version, goal, nearest, path);
    /* What earlier searches left must not count towards the limits. */
    if (status == PC_SEARCH_TOO_LARGE && !was_empty)
        return run_stages(search, cache, version, goal, nearest, path);
    return status;
}
