/* Runs the stages of a path search: a sweep, the floods, jump point search and straightening. */
#include "core/query/sweep.h"
#include "core/search/path_search.h"

pc_rect pc_default_path_region(const pc_field *field, pc_point start, pc_point goal)
{
    const pc_rect all = pc_rect_grown((pc_rect){0, 0, 1, 1}, PC_MAX_COORDINATE);
    pc_rect region = pc_rect_join(pc_field_surroundings(field), pc_rect_between(start, goal));
    PC_EACH_IN(slot, field, PC_BLOCKERS, pc_rect_sum(all, field->collider.box)) {
        const pc_rect blocked =
            pc_rect_difference(pc_field_member(field, slot)->mask.box, field->collider.box);
        region = pc_rect_join(region, pc_rect_grown(blocked, 1));
    }
    return region;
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
