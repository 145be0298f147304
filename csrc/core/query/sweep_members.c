/* The part of a sweep that concerns the members of a world.
 *
 * The line is cut into segments, and the broad phase finds the members near each. The segment is
 * walked once for each of them, and pixels are compared only where the two boxes overlap. While no
 * member is near, the segment length doubles each time.
 */
#include "core/query/crowd.h"

#include "core/base/cancel.h"
#include "core/base/line.h"

enum { SEGMENT_STEPS = 64 };

typedef struct {
    const pc_field *field;
    const pc_choice *only; /* if not NULL, no other member counts */
    pc_line line;          /* at the start of the segment */
    int64_t done;          /* the steps before the segment */
    int64_t length;        /* the steps in the segment */
    int64_t latest;  /* the number of the last step that still matters; 0 stands for the start */
    int64_t cost_ns; /* a rough time for the segment */
    pc_sweep *sweep;
} member_sweep;

static void record_hit(member_sweep *search, int32_t slot, int64_t number, pc_point from,
                       pc_point step)
{
    if (number == search->latest &&
        !pc_added_before(search->field->members, slot, search->sweep->member))
        return;
    search->latest = number;
    *search->sweep = (pc_sweep){.position = from,
                                .normal = pc_negate(step),
                                .steps = number ? number - 1 : 0,
                                .hit = true,
                                .start_blocked = !number,
                                .member = slot};
}

static bool counts(const member_sweep *search, int32_t slot)
{
    const pc_member *member = pc_field_member(search->field, slot);
    return !search->only || member->groups.own & search->only->groups ||
           pc_member_set_has(&search->only->members, member);
}

static bool any_counts(const member_sweep *search, unsigned categories, pc_rect rect)
{
    PC_EACH_IN(slot, search->field, categories, rect)
        if (counts(search, slot))
            return true;
    return false;
}

static void walk_past_member(member_sweep *search, int32_t slot)
{
    const pc_field *field = search->field;
    const pc_rect close =
        pc_rect_difference(pc_field_member(field, slot)->mask.box, field->collider.box);
    pc_line line = search->line;
    if (!search->done && pc_rect_has(close, line.at) &&
        pc_field_overlaps_member(field, line.at, slot)) {
        record_hit(search, slot, 0, line.at, (pc_point){0, 0});
        return;
    }
    const int64_t end = search->done + search->length;
    const int64_t last = end < search->latest ? end : search->latest;
    for (int64_t number = search->done + 1; number <= last; number++) {
        const pc_point from = line.at, step = pc_line_step(&line);
        if (!((line.at.x >= close.x0) & (line.at.x < close.x1) & (line.at.y >= close.y0) &
              (line.at.y < close.y1)))
            continue;
        search->cost_ns += 10 + (int64_t)pc_word_count(field->collider.box);
        if (pc_field_member_refuses(field, from, step, slot)) {
            record_hit(search, slot, number, from, step);
            return;
        }
    }
}

static void sweep_among(const pc_field *field, unsigned categories, const pc_choice *only,
                        pc_point start, pc_point end, pc_sweep *sweep)
{
    member_sweep search = {.field = field,
                           .only = only,
                           .line = pc_line_between(start, end),
                           .latest = sweep->steps + (sweep->hit && !sweep->start_blocked),
                           .sweep = sweep};
    for (int64_t length = SEGMENT_STEPS, elapsed_ns = 0;;) {
        const int64_t left = search.latest - search.done;
        search.length = length < left ? length : left;
        pc_line ahead = search.line;
        if (search.length == search.line.remaining)
            ahead.at = end;
        else if (search.length)
            ahead = pc_line_after(search.line, search.length);
        const pc_rect covered =
            pc_rect_sum(pc_rect_between(search.line.at, ahead.at), field->collider.box);
        if (search.length <= SEGMENT_STEPS) {
            search.cost_ns = 0;
            PC_EACH_IN(slot, field, categories, covered)
                if (counts(&search, slot))
                    walk_past_member(&search, slot);
            length = search.cost_ns ? SEGMENT_STEPS : 2 * SEGMENT_STEPS;
        } else if (any_counts(&search, categories, covered)) {
            length = search.length / 2; /* Too long to examine: retry from the same point. */
            continue;
        } else {
            length *= 2;
        }
        search.done += search.length;
        search.line = ahead;
        if (search.done >= search.latest)
            return;
        if (!field->precomputed && !pc_poll_cancel(&elapsed_ns, 100 + search.cost_ns)) {
            sweep->cancelled = true;
            return;
        }
    }
}

void pc_sweep_members(const pc_field *field, pc_point start, pc_point end, pc_sweep *sweep)
{
    sweep_among(field, PC_BLOCKERS, NULL, start, end, sweep);
}

pc_sweep pc_sweep_obstacles(pc_field *field, const pc_obstacles *obstacles, pc_point start,
                            pc_point end)
{
    const pc_choice *ignored = &obstacles->ignored, *included = &obstacles->included;
    field->members = obstacles->members;
    field->viewer = (pc_viewer){.groups = {obstacles->own_group, ignored->groups},
                                .ignored = ignored->members.count ? &ignored->members : NULL};
    pc_sweep sweep = pc_field_sweep(field, start, end);
    if (!sweep.cancelled && (included->groups || included->members.count)) {
        field->viewer.groups.own = 0; /* Nothing ignores a shot that is in no group. */
        sweep_among(field, PC_ALL_MEMBERS, included, start, end, &sweep);
        field->viewer.groups.own = obstacles->own_group;
    }
    return sweep;
}
