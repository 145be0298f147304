/* What path searches in one field have found out, kept for the next search.
 *
 * A cache holds the blocks of the field that were read, the jumps that were found in them, and a
 * set of positions that are known to be joined. It only saves time: no result depends on it.
 *
 * Nothing tells a cache what an edit changed. Instead, whenever the field may be different, a
 * search reads each block again as it first needs it, and compares. It finds again only the jumps
 * that pass near what did change. That one check covers edits to any layer, the members of a
 * world, and another region or direction of down.
 *
 * One search at a time uses a cache. So a field has a list of them, which starts as NULL, and grows
 * to the number of threads that search at once. The caller guards the list, but needs no lock while
 * it searches with a cache that it has taken.
 */
#ifndef PC_PATH_CACHE_H
#define PC_PATH_CACHE_H

#include <stddef.h>
#include <stdint.h>

#define PC_MAX_PATH_CACHE_BYTES (32 << 20) /* what the caches of one list may keep in all */

typedef struct pc_path_cache pc_path_cache;

/* Takes a cache off a list, or makes one. `version` must differ from that of the list's earlier
 * searches if the field's level does. Returns NULL if memory ran out. */
pc_path_cache *pc_take_path_cache(pc_path_cache **list, uint64_t version);
/* Puts a cache back, or frees it if the list would pass the limit. NULL is allowed. */
void pc_return_path_cache(pc_path_cache **list, pc_path_cache *cache);
/* The memory that a list's caches take. */
size_t pc_path_cache_bytes(const pc_path_cache *list);
void pc_free_path_caches(pc_path_cache *list);

#endif
