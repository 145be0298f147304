/* The members of a world: its solids, bodies and areas, and a broad phase for finding them.
 *
 * This table is all of a world's changing state. A field reads it, and the files that
 * motion/update.h lists change it. A member is named by its slot, its index in the table. Slot 0
 * stands for none.
 *
 * Slots are reused, and a search finds them in no particular order. So wherever order matters,
 * members are taken by `order`, and a copy of a world gives the same results as the original.
 */
#ifndef PC_MEMBERS_H
#define PC_MEMBERS_H

#include "core/base/bitmap.h"
#include "core/base/box_index.h"
#include "core/level/steering.h"
#include "core/mask/overlap.h"

#define PC_MAX_MEMBERS (1 << 24)
#define PC_MAX_GROUPS 64

typedef enum { PC_SOLID, PC_BODY, PC_AREA } pc_member_kind;

/* The categories of the broad phase, as bits. A member that is not enabled is in none. */
enum {
    PC_SOLIDS = 1,
    PC_SOLID_BODIES = 2,
    PC_OTHER_BODIES = 4,
    PC_AREAS = 8,
    PC_BLOCKERS = PC_SOLIDS | PC_SOLID_BODIES,
    PC_BODIES = PC_SOLID_BODIES | PC_OTHER_BODIES,
    PC_ALL_MEMBERS = PC_BLOCKERS | PC_OTHER_BODIES | PC_AREAS,
};

/* Pixels per frame, in the fixed point of motion/body.h. Each axis is within PC_MAX_DELTA pixels.
 */
typedef struct {
    int64_t x, y;
} pc_velocity;

/* What an update notes about a member while it runs. A mark is set if it equals the stamp of the
 * current update, round or plan, so marks never need clearing. See motion/update.h. */
typedef struct {
    int64_t saved, crushed, moved, riding, planned, listed, checked;
    pc_point from;   /* if moved: its position at the start of the round */
    pc_point to;     /* if planned: where the plan takes it */
    int32_t pusher;  /* if planned: the body that it makes way for, or 0 */
    int32_t walker;  /* if planned by steer.c: its index there */
    int32_t carrier; /* if riding */
    int32_t crusher; /* if crushed */
} pc_marks;

/* A body's place in a row of bodies that is known to be stuck. See motion/jams.c. */
typedef struct {
    int64_t stamp; /* It is in such a row if this is the table's `jams.stamp`. */
    int32_t ahead; /* how many bodies of the row are in front of it */
    int8_t x, y;   /* the direction in which the row cannot be shoved */
} pc_jam;

/* What placing a member needs comes first, and then what a search does, to touch less memory. */
typedef struct {
    pc_mask mask; /* at `position`. The caller owns its words. */
    pc_point position, remainder;
    uint32_t touched; /* the sensors that a body has been pushed over since its last move */
    /* An area may follow a body: whatever moves the body moves the area by as much. */
    int32_t last_follower; /* of a body: the one added last, from which `in_followers` leads back */
    uint8_t category;      /* its bit among the categories, or 0. The table sets it. */
    bool enabled;
    bool one_way;         /* a solid that is a one-way platform */
    bool solid, pushable; /* for a body. Either one makes it block other bodies. */
    bool carries;         /* an area that moves the bodies in it */
    bool moving;          /* It has a velocity, even one that rounds to 0. */
    bool reshaping;       /* a solid that takes on `next_shape` at the next step */
    pc_links in_order;

    pc_groups groups;
    pc_member_kind kind;
    int32_t leader;      /* of an area: the body that it follows, or 0 */
    pc_point down;       /* that of a body's field */
    int64_t order;       /* greater for a member that was added later; 0 in a free slot */
    void *owner, *field; /* for the caller's use */

    const struct pc_track *track; /* if not NULL, it sets `velocity`. The caller owns it. */
    pc_velocity velocity;         /* of a solid or an area */
    int64_t track_time;           /* the steps that it has taken along the track */
    pc_links in_followers;
    pc_mask next_shape;   /* relative to the position */
    pc_steering steering; /* of a body in a crowd */
    pc_jam jam;
    pc_marks marks;
} pc_member;

/* All zeros is an empty table. */
typedef struct {
    pc_member *slots;
    int32_t first, last;           /* the ends of the list `in_order` */
    int32_t count, reshaping;      /* of all the members, and of those that are `reshaping` */
    int32_t last_used, first_free; /* The free slots are linked by `in_order.next`. */
    int64_t clock;                 /* the last number given out as an `order` or a stamp */
    int64_t version;               /* grows whenever the broad phase changes */
    struct {
        int64_t stamp;            /* 0 if no row is known to be stuck */
        pc_rect region;           /* A blocker that moves here may free a row. */
        unsigned long long edits; /* the level's count of edits when they were found */
    } jams;
    pc_box_index index;
} pc_members;

/* Runs a statement for each member's slot, in the order in which they were added. */
#define PC_EACH_MEMBER(slot, members) \
    for (int32_t slot = (members)->first; slot; slot = (members)->slots[slot].in_order.next)

/* Runs a statement for the slot of each area that follows the body in `leader`. */
#define PC_EACH_FOLLOWER(slot, members, leader)                       \
    for (int32_t slot = (members)->slots[leader].last_follower; slot; \
         slot = (members)->slots[slot].in_followers.previous)

/* Makes a copy in which each member has the same slot. Returns false if memory ran out. */
bool pc_members_copy(pc_members *copy, const pc_members *members);
void pc_members_free(pc_members *members);

/* Adds a copy of `member`, and returns its slot, or 0 if memory ran out. There must be fewer than
 * PC_MAX_MEMBERS. */
int32_t pc_members_add(pc_members *members, const pc_member *member);
/* The areas that followed the member stay, and follow nothing. */
void pc_members_remove(pc_members *members, int32_t slot);
/* Overwrites a member with a changed copy of itself. Any change to a member's mask, `enabled`,
 * `solid`, `pushable` or `reshaping` must go through here, to keep the broad phase right. */
void pc_members_replace(pc_members *members, int32_t slot, const pc_member *changed);
/* Changes the position of a member and its followers, and nothing else. */
void pc_members_place(pc_members *members, int32_t slot, pc_point position);
/* Has an area follow the body in `leader`, or with 0, none. */
void pc_members_follow(pc_members *members, int32_t area, int32_t leader);

/* pc_overlaps, with a short cut for solid boxes, which most members are. */
static inline bool pc_members_overlap(const pc_mask *a, const pc_mask *b)
{
    const pc_point corner = {pc_max(a->box.x0, b->box.x0), pc_max(a->box.y0, b->box.y0)};
    return (pc_mask_has(a, corner) && pc_mask_has(b, corner)) || pc_overlaps(a, b);
}

/* The member's mask as it would be at `position`. */
static inline pc_mask pc_member_at(const pc_member *member, pc_point position)
{
    return pc_mask_moved(&member->mask, pc_subtract(position, member->position));
}

/* Whether `slot` was added before `other`, or `other` is 0. */
static inline bool pc_added_before(const pc_members *members, int32_t slot, int32_t other)
{
    return !other || members->slots[slot].order < members->slots[other].order;
}

/* A member that a search has found. Sort a list of these with pc_sort_found. */
typedef struct {
    int64_t order;
    int32_t slot;
} pc_found;

/* Puts members in the order in which they were added. */
void pc_sort_found(pc_found *found, size_t count);

#endif
