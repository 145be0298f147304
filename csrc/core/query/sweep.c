/* Sweeps one collider along a line, without asking the field about every step.
 *
 * The result is that of calling pc_field_can_step for each step in turn. To get it faster, the line
 * is cut into segments of 48 steps, and each segment's bounding box is examined as a whole:
 *
 *     +-----+
 *     |S..  |               1. Nothing in the box is blocked: skip the segment.
 *     |  ...|
 *     +----+-----+
 *          |...  |          2. Something may be blocked: walk the segment over a bitmap of the box,
 *          |# ..X|             and call pc_field_can_step only for steps onto its set bits.
 *          +-----+
 *
 * While the line is outside the level, the segment length doubles each time. So a sweep that starts
 * or ends very far away takes only a few more iterations.
 *
 * The members of a world are left out of this, and tested afterwards by sweep_members.c.
 */
#include "core/query/sweep.h"

#include "core/base/cancel.h"
#include "core/base/line.h"
#include "core/mask/overlap.h"

enum {
    SEGMENT_STEPS = 48, /* under 64, the limit of pc_field_maybe_blocked */
    SHORT_STEPS = 16,   /* A sweep this short is first tested by its whole bounding box. */
};

/* Walks a segment, which runs from one corner of `positions` to the opposite one. If a step is
 * refused, records the hit in `sweep` and returns true. */
static bool walk_segment(const pc_field *field, pc_line line, pc_rect positions,
                         uint64_t *maybe_blocked, pc_sweep *sweep)
{
    const int32_t first = 64 * (line.at.y - positions.y0) + (line.at.x - positions.x0);
    const int32_t last = 64 * (pc_height(positions) - 1) + (pc_width(positions) - 1) - first;
    /* Mark the segment's end as a sentinel, so that the inner loop needs no other exit test. */
    maybe_blocked[last >> 6] |= (uint64_t)1 << (last & 63);
    for (pc_patch_line walk = pc_line_in_patch(line, first); pc_patch_index(walk) != last;) {
        bool in_y;
        do
            in_y = pc_patch_step(&walk);
        while (!pc_patch_has(maybe_blocked, walk));
        int32_t index = pc_patch_index(walk), y_mask = -(int32_t)in_y;
        pc_point step = {line.sign.x & ~y_mask, line.sign.y & y_mask};
        pc_point to = {positions.x0 + (index & 63), positions.y0 + (index >> 6)};
        if (!pc_field_can_step(field, pc_subtract(to, step), step)) {
            sweep->position = pc_subtract(to, step);
            sweep->normal = (pc_point){-step.x, -step.y};
            return sweep->hit = true;
        }
    }
    return false;
}

/* Follows the line segment by segment. `sweep` starts as a miss, and is updated on a hit. */
static void follow_line(const pc_field *field, pc_point start, pc_sweep *sweep)
{
    const pc_point end = sweep->position;
    pc_line line = pc_line_between(start, end);
    uint64_t maybe_blocked[SEGMENT_STEPS + 1];
    for (int64_t length = SEGMENT_STEPS, elapsed_ns = 0;;) {
        bool last = length >= line.remaining;
        pc_line ahead = last ? line : pc_line_after(line, length);
        pc_rect positions = pc_rect_between(line.at, last ? end : ahead.at);
        if (pc_field_off_level(field, positions)) {
            length *= 2;
        } else if (length > SEGMENT_STEPS) {
            length /= 2; /* Too long to examine: retry from the same point. */
            continue;
        } else if (pc_field_maybe_blocked(field, positions, maybe_blocked)) {
            if (pc_same(line.at, start) && pc_field_blocked(field, start)) {
                *sweep = (pc_sweep){.position = start, .hit = true, .start_blocked = true};
                return;
            }
            if (walk_segment(field, line, positions, maybe_blocked, sweep))
                return;
        }
        if (last)
            return;
        if (!field->precomputed &&
            !pc_poll_cancel(&elapsed_ns, 10 * (int64_t)pc_word_count(field->collider.box))) {
            sweep->cancelled = true;
            return;
        }
        line = ahead;
    }
}

static pc_sweep sweep_level(const pc_field *field, pc_point start, pc_point end)
{
    pc_sweep sweep = {.position = end, .steps = pc_steps_between(start, end)};
    if (sweep.steps <= SHORT_STEPS && pc_field_all_free(field, pc_rect_between(start, end)))
        return sweep;
    follow_line(field, start, &sweep);
    sweep.steps = pc_steps_between(start, sweep.position);
    return sweep;
}

pc_sweep pc_field_sweep(const pc_field *field, pc_point start, pc_point end)
{
    if (!field->members)
        return sweep_level(field, start, end);
    pc_field level_only = *field;
    level_only.members = NULL;
    pc_sweep sweep = sweep_level(&level_only, start, end);
    if (!sweep.cancelled)
        pc_sweep_members(field, start, end, &sweep);
    return sweep;
}

/* The target is treated as a level with no walls. */
pc_sweep pc_sweep_against_mask(const pc_mask *collider, pc_point start, pc_point end,
                               const pc_mask *target, pc_point *contact)
{
    const pc_rect path = pc_rect_between(start, end);
    if (pc_rect_empty(collider->box) ||
        !pc_rects_meet(pc_rect_sum(path, collider->box), target->box))
        return (pc_sweep){.position = end, .steps = pc_steps_between(start, end)};
    /* Unlike pc_field_new, this does not trim the collider. Only walls and platforms need that. */
    const pc_level level = {.solid.bitmap = *target};
    const pc_field field = {.level = &level,
                            .collider = *collider,
                            .allowed_bounds = path,
                            .difference.bitmap.box =
                                pc_rect_difference(target->box, collider->box)};
    const pc_sweep sweep = pc_field_sweep(&field, start, end);
    if (sweep.hit) {
        pc_mask placed = pc_mask_moved(collider, pc_subtract(sweep.position, sweep.normal));
        pc_overlap_point(target, &placed, contact);
    }
    return sweep;
}
