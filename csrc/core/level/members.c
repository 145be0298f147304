/* Adds, moves and removes the members of a world, and keeps its broad phase up to date. */
#include "core/level/members.h"

#include <stdlib.h>
#include <string.h>

static bool copy_with_capacity(pc_members *copy, const pc_members *members, int32_t capacity)
{
    *copy = *members;
    const size_t size = (size_t)capacity * sizeof *copy->slots;
    copy->slots = size / sizeof *copy->slots == (size_t)capacity ? malloc(size) : NULL;
    if (!copy->slots || !pc_box_index_copy(&copy->index, &members->index, capacity)) {
        free(copy->slots);
        return false;
    }
    if (members->slots)
        memcpy(copy->slots, members->slots, ((size_t)members->last_used + 1) * sizeof *copy->slots);
    else
        copy->slots[0] = (pc_member){0};
    return true;
}

bool pc_members_copy(pc_members *copy, const pc_members *members)
{
    return copy_with_capacity(copy, members, pc_max(members->index.capacity, 8));
}

void pc_members_free(pc_members *members)
{
    free(members->slots);
    pc_box_index_free(&members->index);
}

/* Returns a free slot, or 0 if memory ran out. */
static int32_t take_slot(pc_members *members)
{
    const int32_t slot = members->first_free;
    if (slot) {
        members->first_free = members->slots[slot].in_order.next;
        return slot;
    }
    if (members->last_used + 1 >= members->index.capacity) {
        pc_members larger;
        if (!copy_with_capacity(&larger, members, pc_max(2 * members->index.capacity, 8)))
            return 0;
        pc_members_free(members);
        *members = larger;
    }
    return ++members->last_used;
}

static uint8_t category_of(const pc_member *member)
{
    if (!member->enabled || pc_rect_empty(member->mask.box))
        return 0;
    if (member->kind == PC_BODY)
        return member->solid || member->pushable ? PC_SOLID_BODIES : PC_OTHER_BODIES;
    return member->kind == PC_SOLID ? PC_SOLIDS : PC_AREAS;
}

/* Call this before and after a member changes. */
static void note_change(pc_members *members, const pc_member *member)
{
    members->version++;
    if (PC_RARELY(members->jams.stamp) && member->category & PC_BLOCKERS &&
        pc_boxes_meet(member->mask.box, members->jams.region))
        members->jams.stamp = 0;
}

static void add_to_index(pc_members *members, int32_t slot)
{
    pc_member *member = &members->slots[slot];
    member->category = category_of(member);
    members->reshaping += member->reshaping;
    note_change(members, member);
    if (member->category)
        pc_box_index_add_grouped(&members->index, slot, pc_lowest_bit(member->category),
                                 member->mask.box, member->groups);
}

static void remove_from_index(pc_members *members, int32_t slot)
{
    members->reshaping -= members->slots[slot].reshaping;
    note_change(members, &members->slots[slot]);
    if (members->slots[slot].category)
        pc_box_index_remove(&members->index, slot);
}

int32_t pc_members_add(pc_members *members, const pc_member *member)
{
    const int32_t slot = take_slot(members);
    if (!slot)
        return 0;
    pc_member *added = &members->slots[slot];
    *added = *member;
    added->order = ++members->clock;
    added->marks = (pc_marks){0};
    added->jam = (pc_jam){0};
    added->leader = added->last_follower = 0;
    added->in_order = (pc_links){0, members->last};
    *(members->last ? &members->slots[members->last].in_order.next : &members->first) = slot;
    members->last = slot;
    members->count++;
    add_to_index(members, slot);
    return slot;
}

void pc_members_remove(pc_members *members, int32_t slot)
{
    remove_from_index(members, slot);
    pc_member *slots = members->slots;
    pc_members_follow(members, slot, 0);
    PC_EACH_FOLLOWER(area, members, slot)
        slots[area].leader = 0;
    const pc_links links = slots[slot].in_order;
    *(links.previous ? &slots[links.previous].in_order.next : &members->first) = links.next;
    *(links.next ? &slots[links.next].in_order.previous : &members->last) = links.previous;
    slots[slot] = (pc_member){.in_order.next = members->first_free};
    members->first_free = slot;
    members->count--;
}

static void shift(pc_members *members, int32_t slot, pc_point by)
{
    pc_member *member = &members->slots[slot];
    note_change(members, member);
    member->mask = pc_mask_moved(&member->mask, by);
    member->position = pc_add(member->position, by);
    note_change(members, member);
    if (member->category)
        pc_box_index_shift(&members->index, slot, by);
}

void pc_members_replace(pc_members *members, int32_t slot, const pc_member *changed)
{
    PC_EACH_FOLLOWER(area, members, slot)
        shift(members, area, pc_subtract(changed->position, members->slots[slot].position));
    remove_from_index(members, slot);
    members->slots[slot] = *changed;
    add_to_index(members, slot);
}

void pc_members_place(pc_members *members, int32_t slot, pc_point position)
{
    const pc_point by = pc_subtract(position, members->slots[slot].position);
    if (!by.x && !by.y)
        return;
    if (PC_RARELY(members->slots[slot].last_follower))
        PC_EACH_FOLLOWER(area, members, slot)
            shift(members, area, by);
    shift(members, slot, by);
}

/* The link that leads back from `next` among a body's followers, or with 0, from the body. */
static int32_t *link_back(pc_member *slots, int32_t leader, int32_t next)
{
    return next ? &slots[next].in_followers.previous : &slots[leader].last_follower;
}

void pc_members_follow(pc_members *members, int32_t area, int32_t leader)
{
    pc_member *slots = members->slots;
    pc_links links = slots[area].in_followers;
    if (slots[area].leader) {
        *link_back(slots, slots[area].leader, links.next) = links.previous;
        slots[links.previous].in_followers.next = links.next; /* Slot 0 takes writes for "none". */
    }
    if (!(slots[area].leader = leader))
        return;
    links = (pc_links){0, slots[leader].last_follower};
    while (links.previous && pc_added_before(members, area, links.previous))
        links = (pc_links){links.previous, slots[links.previous].in_followers.previous};
    slots[area].in_followers = links;
    slots[links.previous].in_followers.next = *link_back(slots, leader, links.next) = area;
}

static int compare_orders(const void *a, const void *b)
{
    const int64_t first = ((const pc_found *)a)->order, second = ((const pc_found *)b)->order;
    return (first > second) - (first < second);
}

void pc_sort_found(pc_found *found, size_t count)
{
    if (count == 2 && found[0].order > found[1].order) {
        const pc_found first = found[0];
        found[0] = found[1], found[1] = first;
    } else if (count > 2) {
        qsort(found, count, sizeof *found, compare_orders);
    }
}
