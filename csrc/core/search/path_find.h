/* Finds a path for a field's collider from one position to another. */
#ifndef PC_PATH_FIND_H
#define PC_PATH_FIND_H

#include "core/search/path_moves.h"

#define PC_MAX_PATH_POSITIONS (1 << 29) /* how many positions a search may read */
#define PC_MAX_PATH_NODES (1 << 24)     /* how many possible turning points it may store */

/* Waypoints, from the start to the end. The caller frees `points`. */
typedef struct {
    pc_point *points;
    size_t count;
} pc_path;

/* What path searches in one field have found out. It only saves time: no result depends on it. */
typedef struct pc_path_cache pc_path_cache;

/* Both allow NULL. */
size_t pc_path_cache_bytes(const pc_path_cache *cache);
void pc_path_cache_free(pc_path_cache *cache);

/* A region outside which no path from `start` to `goal` needs to go. It has those two, the field's
 * surroundings, and the positions around the field's moving solids. */
pc_rect pc_default_path_region(const pc_field *field, pc_point start, pc_point goal);

/* Finds a path within `region`, in a precomputed field. A sweep along each leg hits nothing, and
 * the path is no longer than the shortest one made of the moves of path_moves.h.
 *
 * `*cache` starts as NULL, and this may replace it. One search at a time can use it. `version` must
 * differ from that of the cache's last search if the field's level does.
 *
 * With `nearest`, the path ends at the reachable position nearest to `goal`, with ties going to the
 * topmost and then the leftmost. `path` is set only if the result is PC_SEARCH_OK. */
pc_search_status pc_find_path(pc_path *path, const pc_field *field, pc_path_cache **cache,
                              uint64_t version, pc_rect region, pc_point start, pc_point goal,
                              bool nearest);

#endif
