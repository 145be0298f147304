/* Finds a path for a field's collider from one position to another. */
#ifndef PC_PATH_FIND_H
#define PC_PATH_FIND_H

#include "core/search/path_cache.h"
#include "core/search/path_moves.h"

#define PC_MAX_PATH_POSITIONS (1 << 29) /* how many positions a search may read */
#define PC_MAX_PATH_NODES (1 << 24)     /* how many possible turning points it may store */

/* Waypoints, from the start to the end. The caller frees `points`. */
typedef struct {
    pc_point *points;
    size_t count;
} pc_path;

/* A region outside which no path from `start` to `goal` needs to go. It has those two, the field's
 * surroundings, and the positions around the field's moving solids. */
pc_rect pc_default_path_region(const pc_field *field, pc_point start, pc_point goal);

/* Finds a path within `region`, in a precomputed field. A sweep along each leg hits nothing, and
 * the path is no longer than the shortest one made of the moves of path_moves.h.
 *
 * `cache` comes from pc_take_path_cache, and is NULL if memory ran out there.
 *
 * With `nearest`, the path ends at the reachable position nearest to `goal`, with ties going to the
 * topmost and then the leftmost. `path` is set only if the result is PC_SEARCH_OK. */
pc_search_status pc_find_path(pc_path *path, const pc_field *field, pc_path_cache *cache,
                              pc_rect region, pc_point start, pc_point goal, bool nearest);

#endif
