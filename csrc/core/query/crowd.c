/* colliding_pairs and first_hits. A box index, or box_tree.c for long shots, finds the pairs
 * whose bounding boxes overlap, and this file, the narrow phase, tests their pixels. */
#include "core/query/crowd.h"

#include <stdlib.h>

#include "core/base/cancel.h"
#include "core/mask/overlap.h"
#include "core/query/box_tree.h"

enum {
    LONG_SHOT_STEPS = 128, /* A shot with more steps than this is long. */
    MAX_LONG_SHOTS_WITHOUT_TREE = 8,
    MAX_BOXES_WITHOUT_INDEX = 12, /* With a list this short, testing every pair is faster. */
    MAX_BOXES_IN_CACHE = 8191,
    BOX_COST_NS = 100, /* a rough time for one search or pair, for pc_poll_cancel */
};

typedef struct {
    pc_pair_visitor visit;
    void *context;
    bool first_is_indexed;
    int64_t elapsed_ns;
} pair_search;

static bool visit_pair(pair_search *search, int32_t i, int32_t j)
{
    return pc_poll_cancel(&search->elapsed_ns, BOX_COST_NS) && search->visit(search->context, i, j);
}

static void add_box(pc_box_index *index, const pc_mask *masks, int32_t i)
{
    if (!pc_rect_empty(masks[i].box))
        pc_box_index_add(index, i + 1, 0, masks[i].box);
}

static int32_t mean_side(const pc_mask *masks, int32_t count)
{
    int64_t sum = 0;
    for (int32_t i = 0; i < count; i++)
        sum += pc_max(pc_width(masks[i].box), pc_height(masks[i].box));
    return (int32_t)(sum / count);
}

/* One list of boxes is put in an index, and each box of the other, the probe, is looked up there.
 * With `indexed` NULL, each probe is paired with the probes before it. */
static bool search_index(pair_search *search, const pc_mask *indexed, int32_t indexed_count,
                         const pc_mask *probes, int32_t count)
{
    pc_box_index index;
    if (!pc_box_index_new(&index, indexed ? indexed_count : count, mean_side(probes, count)))
        return false;
    bool ok = true;
    for (int32_t i = 0; ok && indexed && i < indexed_count; i++) {
        add_box(&index, indexed, i);
        ok = pc_poll_cancel(&search->elapsed_ns, BOX_COST_NS);
    }
    for (int32_t probe = 0; ok && probe < count; probe++) {
        ok = pc_poll_cancel(&search->elapsed_ns, BOX_COST_NS);
        PC_EACH_BOX(slot, &index, NULL, 1, probes[probe].box)
            ok = ok && (search->first_is_indexed ? visit_pair(search, slot - 1, probe)
                                                 : visit_pair(search, probe, slot - 1));
        if (!indexed)
            add_box(&index, probes, probe);
    }
    pc_box_index_free(&index);
    return ok;
}

/* Calls `visit` once for each pair of masks whose boxes overlap, in no particular order. The lists
 * are as for pc_mask_pairs, but only their boxes are read. Those of `a` may be larger than any mask
 * if `a_is_swept`. Returns false if memory ran out, or the call was cancelled or stopped. */
static bool visit_box_pairs(const pc_mask *a, int32_t a_count, const pc_mask *b, int32_t b_count,
                            bool a_is_swept, pc_pair_visitor visit, void *context)
{
    /* Adding a box is quicker than looking one up, as long as the index fits in the cache. */
    const bool index_longer = pc_max(a_count, b_count) <= MAX_BOXES_IN_CACHE;
    const bool index_first = !b || (!a_is_swept && index_longer == (a_count > b_count));
    pair_search search = {visit, context, index_first, 0};
    if ((b ? pc_min(a_count, b_count) : a_count / 2) > MAX_BOXES_WITHOUT_INDEX) {
        if (!b)
            return search_index(&search, NULL, 0, a, a_count);
        return search.first_is_indexed ? search_index(&search, a, a_count, b, b_count)
                                       : search_index(&search, b, b_count, a, a_count);
    }
    const pc_mask *others = b ? b : a;
    for (int32_t i = 0; i < a_count; i++)
        for (int32_t j = b ? 0 : i + 1; j < (b ? b_count : a_count); j++)
            if (pc_rects_meet(a[i].box, others[j].box) && !visit_pair(&search, i, j))
                return false;
    return true;
}

typedef struct {
    const pc_mask *a, *b;
    pc_pairs *pairs;
} pair_context;

static bool keep_if_overlapping(void *context, int32_t i, int32_t j)
{
    const pair_context *masks = context;
    return (masks->a[i].words && !pc_overlaps(&masks->a[i], &masks->b[j])) ||
           PC_APPEND(*masks->pairs, (int64_t)i << 32 | j);
}

bool pc_mask_pairs(pc_pairs *pairs, const pc_mask *a, int32_t a_count, const pc_mask *b,
                   int32_t b_count)
{
    *pairs = (pc_pairs){0};
    bool ok = visit_box_pairs(a, a_count, b, b_count, false, keep_if_overlapping,
                              &(pair_context){a, b ? b : a, pairs});
    if (!ok)
        free(pairs->items);
    return ok;
}

/* Orders sweeps by when they hit. A blocked start is earlier than a refused first step. */
static int64_t time_of_impact(pc_sweep sweep)
{
    return !sweep.hit ? INT64_MAX : sweep.start_blocked ? -1 : sweep.steps;
}

/* Sweeps a shot, which has hit nothing yet, through the obstacles. They must have a level. */
static bool sweep_against_obstacles(pc_shot *shot, const pc_obstacles *obstacles)
{
    pc_field field;
    if (!pc_field_new(&field, obstacles->level, shot->collider, false))
        return false;
    field.drop = true;
    const pc_sweep sweep = shot->sweep =
        pc_sweep_obstacles(&field, obstacles, shot->start, shot->end);
    const pc_point blocked_at = pc_subtract(sweep.position, sweep.normal);
    bool ok = !sweep.cancelled;
    const pc_member *member = ok && sweep.member ? pc_field_member(&field, sweep.member) : NULL;
    if (member && !(member->category & PC_BLOCKERS && pc_field_meets(&field, sweep.member))) {
        const pc_mask placed = pc_mask_moved(&field.collider, blocked_at);
        pc_overlap_point(&member->mask, &placed, &shot->contact);
    } else if (ok && sweep.hit) {
        ok = pc_field_contact(&field, blocked_at, &shot->contact);
    }
    pc_field_free(&field);
    return ok;
}

typedef struct {
    pc_shot *shots;
    const pc_mask *targets;
} shot_context;

/* Sweeps shot i against target j, and keeps the result if it is the earliest hit so far. */
static bool sweep_against_target(void *context, int32_t i, int32_t j)
{
    const shot_context *all = context;
    pc_shot *shot = &all->shots[i];
    pc_point contact;
    const pc_sweep sweep =
        pc_sweep_against_mask(shot->collider, shot->start, shot->end, &all->targets[j], &contact);
    const int64_t time = time_of_impact(sweep), best = time_of_impact(shot->sweep);
    if (sweep.hit && (time < best || (time == best && (shot->target < 0 || j < shot->target)))) {
        shot->sweep = sweep;
        shot->target = j;
        shot->contact = contact;
    }
    return !sweep.cancelled;
}

/* If enough shots are long to pay for a tree of the targets, finishes those shots, and empties
 * their boxes in `swept`. */
static bool sweep_long_shots(shot_context *all, pc_mask *swept, int32_t count, int32_t target_count)
{
    int32_t long_shots = 0;
    for (int32_t i = 0; i < count; i++)
        long_shots += all->shots[i].sweep.steps > LONG_SHOT_STEPS;
    if (long_shots <= MAX_LONG_SHOTS_WITHOUT_TREE)
        return true;
    pc_box_node *tree = pc_box_tree_new(all->targets, target_count);
    bool ok = tree != NULL;
    int64_t elapsed_ns = 0;
    for (int32_t i = 0; ok && i < count; i++)
        if (all->shots[i].sweep.steps > LONG_SHOT_STEPS) {
            swept[i].box = (pc_rect){0, 0, 0, 0};
            ok = pc_box_tree_follow(tree, all->shots, i, sweep_against_target, all, &elapsed_ns);
        }
    free(tree);
    return ok;
}

bool pc_first_hits(pc_shot *shots, int32_t count, const pc_mask *targets, int32_t target_count,
                   const pc_obstacles *obstacles)
{
    /* For the broad phase: the box that each shot covers on its way. These masks have no words. */
    pc_mask *swept = calloc((size_t)count + 1, sizeof *swept);
    bool ok = swept != NULL;
    int64_t elapsed_ns = 0;
    for (int32_t i = 0; ok && i < count; i++) {
        pc_shot *shot = &shots[i];
        const int64_t steps = pc_steps_between(shot->start, shot->end);
        shot->sweep = (pc_sweep){.position = shot->end, .steps = steps};
        shot->target = -1;
        shot->contact = (pc_point){0, 0};
        /* The estimated cost is 200 ns for the shot, and 5 ns for each step. */
        ok = (!obstacles->level || sweep_against_obstacles(shot, obstacles)) &&
             pc_poll_cancel(&elapsed_ns,
                            200 + 20 * pc_min((int32_t)(shot->sweep.steps / 4), 1 << 20));
        /* A target beyond the point where the level stops the shot cannot be hit. The path is grown
         * by one pixel to include the step that the level refused. */
        const pc_rect path = pc_rect_grown(pc_rect_between(shot->start, shot->sweep.position), 1);
        swept[i].box = pc_rect_sum(path, shot->collider->box);
    }
    shot_context all = {shots, targets};
    ok = ok && sweep_long_shots(&all, swept, count, target_count) &&
         visit_box_pairs(swept, count, targets, target_count, true, sweep_against_target, &all);
    free(swept);
    return ok;
}
