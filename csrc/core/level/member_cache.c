/* Fills the list of member_cache.h, and follows the members that move. */
#include "core/level/member_cache.h"

typedef struct {
    pc_member_cache *cache;
    const pc_members *members;
} filling;

static bool store_entry(pc_member_cache *cache, int index, const pc_members *members, int32_t slot)
{
    if (index == PC_MAX_CACHED)
        return false;
    cache->entries[index].box = members->slots[slot].mask.box;
    cache->entries[index].slot = slot;
    cache->entries[index].category = pc_category(&members->slots[slot]);
    cache->count = pc_max(cache->count, index + 1);
    return true;
}

static bool add_until_full(void *context, int32_t slot)
{
    const filling *fill = context;
    return !store_entry(fill->cache, fill->cache->count, fill->members, slot);
}

bool pc_cache_fill(pc_member_cache *cache, const pc_members *members, pc_groups groups,
                   unsigned categories, pc_rect region)
{
    cache->region = region;
    cache->groups = groups;
    cache->categories = categories;
    cache->version = members->version;
    cache->count = 0;
    return !pc_box_index_search(&members->index, &groups, categories, region, add_until_full,
                                &(filling){cache, members});
}

/* Brings the entry of a member that has moved up to date. Returns false if there is no room. */
static bool refresh_entry(pc_member_cache *cache, const pc_members *members, int32_t slot)
{
    int index = 0;
    while (index < cache->count && cache->entries[index].slot != slot)
        index++;
    const bool belongs =
        index < cache->count || pc_rects_meet(members->slots[slot].mask.box, cache->region);
    return !belongs || store_entry(cache, index, members, slot);
}

void pc_cache_place(pc_member_cache *cache, pc_members *members, int32_t slot, pc_point position)
{
    bool current = cache && cache->version == members->version;
    pc_members_place(members, slot, position);
    current = current && refresh_entry(cache, members, slot);
    PC_EACH_FOLLOWER(area, members, slot)
        current = current && refresh_entry(cache, members, area);
    if (current)
        cache->version = members->version;
}
