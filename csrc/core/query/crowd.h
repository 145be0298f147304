/* Collisions among many sprites: which pairs overlap, and what each projectile hits first.
 *
 * Except for a shot's collider, every mask here is already at its position (see pc_mask_moved).
 */
#ifndef PC_CROWD_H
#define PC_CROWD_H

#include "core/base/list.h"
#include "core/query/sweep.h"

/* Called with index i in the first list and j in the second. Returns false to stop the search. */
typedef bool (*pc_pair_visitor)(void *context, int32_t i, int32_t j);

/* Pairs of indices. Each is i << 32 | j. */
typedef PC_LIST(int64_t) pc_pairs;

/* Collects the pairs whose pixels overlap, in no particular order. If `b` is NULL, the pairs
 * are within `a`, and i < j. On success the caller frees `pairs->items`. Returns false if memory
 * ran out or the call was cancelled. A mask of `a` that has no words is paired with every box that
 * its own overlaps. */
bool pc_mask_pairs(pc_pairs *pairs, const pc_mask *a, int32_t a_count, const pc_mask *b,
                   int32_t b_count);

/* One projectile's movement, and the first thing that it hits. */
typedef struct {
    const pc_mask *collider; /* relative to the position; must have a solid pixel */
    pc_point start, end;
    /* The results: */
    pc_sweep sweep;
    int32_t target;   /* the index of the target hit; -1 for an obstacle or a miss */
    pc_point contact; /* the point hit, as pc_field_contact finds it; (0, 0) for a miss */
} pc_shot;

/* Some of a world's members: those of whole groups, and single ones. */
typedef struct {
    uint64_t groups;
    pc_member_set members;
} pc_choice;

/* What stops a shot, apart from the targets. */
typedef struct {
    const pc_level *level;     /* may be NULL */
    const pc_members *members; /* may be NULL, and needs a level */
    uint64_t own_group;        /* that of the shots */
    pc_choice ignored;         /* what never stops them */
    /* What else stops them, even if it is not solid or ignores their group. Of a group, only the
     * bodies count. */
    pc_choice included;
} pc_obstacles;

/* From sweep_members.c. Does pc_field_sweep in a field of the obstacles' level, and leaves that
 * field with their members. */
pc_sweep pc_sweep_obstacles(pc_field *field, const pc_obstacles *obstacles, pc_point start,
                            pc_point end);

/* Sweeps each shot against `targets` and `obstacles`, and fills in its results. One-way platforms
 * are ignored. In a tie, a target wins over the obstacles, and a lower index over a higher one.
 * Returns false if memory ran out or the call was cancelled. */
bool pc_first_hits(pc_shot *shots, int32_t count, const pc_mask *targets, int32_t target_count,
                   const pc_obstacles *obstacles);

#endif
