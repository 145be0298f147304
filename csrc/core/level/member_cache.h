/* The members of a world that are within one rectangle, as a short list.
 *
 * A move searches the same few pixels many times, for the mover and for the bodies that it pushes
 * or carries. Reading this list is several times faster than asking the broad phase each time.
 * field_members.c fills it, and keeps it up to date.
 */
#ifndef PC_MEMBER_CACHE_H
#define PC_MEMBER_CACHE_H

#include "core/level/members.h"

enum { PC_MAX_CACHED = 24 };

typedef struct {
    /* It lists every member of `categories` that meets `groups` and whose box overlaps `region`,
     * and maybe a few others, as long as `version` is that of the table. */
    pc_rect region;
    pc_groups groups;
    unsigned categories;
    int64_t version;

    int count;
    struct {
        pc_rect box;
        int32_t slot;
        unsigned category;
    } entries[PC_MAX_CACHED];
} pc_member_cache;

/* Does pc_members_place, and keeps the cache up to date if it can. `cache` may be NULL. */
void pc_cache_place(pc_member_cache *cache, pc_members *members, int32_t slot, pc_point position);

/* Whether the cache can stand in for a search of the table. `cache` may be NULL. */
static inline bool pc_cache_answers(const pc_member_cache *cache, const pc_members *members,
                                    pc_groups groups, unsigned categories, pc_rect rect)
{
    return cache && cache->version == members->version && !(categories & ~cache->categories) &&
           pc_rect_covers(cache->region, rect) &&
           (!members->index.has_runs || pc_same_groups(groups, cache->groups));
}

/* A bit for each entry of `categories` whose box overlaps `rect`, except that of the slot `self`.
 * The loop has no branch, since the processor could not predict it. */
static inline uint32_t pc_cache_search(const pc_member_cache *cache, unsigned categories,
                                       pc_rect rect, int32_t self)
{
    uint32_t found = 0;
    for (int i = cache->count - 1; i >= 0; i--)
        found = 2 * found +
                (pc_boxes_meet(cache->entries[i].box, rect) & (cache->entries[i].slot != self) &
                 ((cache->entries[i].category & categories) != 0));
    return found;
}

#endif
