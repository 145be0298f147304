/* Gives a solid a new mask, as when a platform turns, and moves the bodies out of its way.
 *
 * Nothing says how one mask became the other, so the direction of a push is worked out from the
 * two. A body is pushed away from where the solid was, by the shortest way that is open. It may
 * pass through pixels that only one of the masks has, but never through those that both have.
 */
#include "core/motion/push.h"

enum { MAX_DISTANCE = PC_MAX_STEP };

typedef struct {
    pc_update *update;
    int32_t solid;
    bool one_way;
    pc_mask before, after;
    pc_mask kept; /* the pixels that both have */
} reshaping;

/* A straight push that frees a body. */
typedef struct {
    pc_point step;
    int32_t distance;
    bool drops_rider; /* The body stood on the solid, and would no longer do so. */
} way_out;

static pc_point times(pc_point step, int32_t count)
{
    return (pc_point){step.x * count, step.y * count};
}

static bool overlaps(const pc_field *field, pc_point position, const pc_mask *mask)
{
    const pc_mask placed = pc_mask_moved(&field->collider, position);
    return pc_rects_meet(placed.box, mask->box) && pc_overlaps(&placed, mask);
}

static bool stands_on(const reshaping *change, const pc_field *field, pc_point position,
                      const pc_mask *mask)
{
    if (!pc_field_has_down(field))
        return false;
    if (change->one_way)
        return pc_field_lands_on(field, position, &(pc_layer){.bitmap = *mask});
    return overlaps(field, pc_add(position, field->down), mask) && !overlaps(field, position, mask);
}

/* How many steps take a collider past both masks, up to MAX_DISTANCE. */
static int32_t steps_to_pass(const reshaping *change, const pc_field *field, pc_point from,
                             pc_point step)
{
    const pc_rect close = pc_rect_difference(pc_rect_join(change->before.box, change->after.box),
                                             field->collider.box);
    const pc_point beyond = {step.x > 0 ? close.x1 : close.x0 - 1,
                             step.y > 0 ? close.y1 : close.y0 - 1};
    const int32_t steps = pc_min(pc_along(pc_subtract(beyond, from), step), MAX_DISTANCE);
    change->update->elapsed_ns += (int64_t)steps * (10 + pc_height(field->collider.box));
    return steps;
}

/* Consecutive heights, in steps up, at which a body stands on a mask. There are several only on a
 * one-way slope, where each pixel of the feet meets the top edge at a height of its own. */
typedef struct {
    bool exists;
    int32_t low, high;
} surface;

/* The first such heights, counting from `lowest`. */
static surface next_surface(const reshaping *change, const pc_field *field, pc_point from,
                            const pc_mask *mask, int32_t lowest)
{
    const pc_point up = pc_negate(field->down);
    surface found = {false, 0, 0};
    for (int32_t k = lowest, limit = steps_to_pass(change, field, from, up); k <= limit; k++) {
        if (stands_on(change, field, pc_add(from, times(up, k)), mask))
            found = (surface){true, found.exists ? found.low : k, k};
        else if (found.exists)
            break;
    }
    return found;
}

/* The fewest steps after which the body overlaps `mask`, or with `!overlapping`, is clear of it.
 * 0 if that never happens. */
static int32_t steps_until(const reshaping *change, const pc_field *field, pc_point from,
                           pc_point step, const pc_mask *mask, bool overlapping)
{
    for (int32_t k = 1, limit = steps_to_pass(change, field, from, step); k <= limit; k++)
        if (overlaps(field, pc_add(from, times(step, k)), mask) == overlapping)
            return k;
    return 0;
}

/* Pushes a body along `way`. If `lifting`, it goes straight, and the whole distance. Otherwise it
 * may climb, and stops as soon as it is free. Returns whether it got there. */
static bool push_along(const reshaping *change, int32_t slot, way_out way, bool lifting, bool trial)
{
    pc_update *update = change->update;
    for (int32_t k = 0; k < way.distance && pc_update_poll(update); k++) {
        pc_begin_round(update);
        if (!pc_push_by_solid(update, slot, way.step, !lifting, change->solid))
            return false;
        pc_end_round(update, trial);
        const pc_mask *body = &pc_member_in(update, slot)->mask;
        if (!change->one_way && pc_overlaps(body, &change->kept))
            return false;
        if (!lifting && !pc_overlaps(body, &change->after))
            return true;
    }
    return lifting;
}

/* Makes the push if all of it is possible, and otherwise changes nothing. */
static bool try_way(const reshaping *change, int32_t slot, way_out way, bool lifting)
{
    const size_t save_point = pc_save_point(change->update);
    const bool possible = push_along(change, slot, way, lifting, true);
    if (change->update->failure)
        return false;
    pc_undo(change->update, save_point);
    return possible && push_along(change, slot, way, lifting, false);
}

/* Lifts a rider that the new mask does not overlap, by as much as its surface has risen. If there
 * is no room for that, it is lifted just enough to stand. */
static void lift_rider(const reshaping *change, const pc_field *field, pc_point from)
{
    const surface now = next_surface(change, field, from, &change->after, 0);
    const surface was = next_surface(change, field, from, &change->before, 0);
    const surface overhead = next_surface(change, field, from, &change->before, was.high + 1);
    /* A surface that is nearer to an old one overhead is that one, and not the rider's own. */
    if (!now.exists || (overhead.exists && 2 * now.low >= overhead.low))
        return;
    const int32_t slot = field->viewer.self, rise = pc_max(now.low, now.high - was.high);
    const pc_point up = pc_negate(field->down);
    if (!try_way(change, slot, (way_out){up, rise, false}, true))
        try_way(change, slot, (way_out){up, now.low, false}, true);
}

static bool is_better(way_out a, way_out b)
{
    return a.drops_rider != b.drops_rider ? b.drops_rider : a.distance < b.distance;
}

static void push_out(const reshaping *change, const pc_field *field, pc_point from, bool rider)
{
    const pc_point down = pc_field_has_down(field) ? field->down : PC_DOWN;
    const pc_point right = pc_field_right(field);
    const pc_point steps[4] = {pc_negate(down), pc_negate(right), right, down};
    bool behind[4], any_behind = false;
    for (int i = 0; i < 4; i++)
        any_behind |= behind[i] =
            steps_until(change, field, from, pc_negate(steps[i]), &change->before, true) > 0;

    way_out ways[4];
    int count = 0;
    for (int i = 0; i < 4; i++) {
        way_out way = {steps[i], 0, false};
        if (behind[i] || !any_behind)
            way.distance = steps_until(change, field, from, way.step, &change->after, false);
        if (!way.distance)
            continue;
        const pc_point end = pc_add(from, times(way.step, way.distance));
        way.drops_rider = rider && !stands_on(change, field, end, &change->after);
        int place = count++;
        for (; place > 0 && is_better(way, ways[place - 1]); place--)
            ways[place] = ways[place - 1];
        ways[place] = way;
    }
    const int32_t slot = field->viewer.self;
    for (int i = 0; i < count; i++) {
        ways[i].distance *= 2; /* Climbing a slope may lengthen the way. */
        if (try_way(change, slot, ways[i], false))
            return;
    }
    /* The body is crushed, and so are the bodies that closed its best way out. */
    change->update->squeezed.count = 0;
    if (count && !try_way(change, slot, ways[0], false))
        pc_crush_squeezed(change->update, change->solid);
}

static void make_room(const reshaping *change, int32_t slot)
{
    const pc_field field = pc_body_field(change->update, slot);
    const pc_point from = pc_member_in(change->update, slot)->position;
    const bool rider = stands_on(change, &field, from, &change->before);
    if (!change->one_way && overlaps(&field, from, &change->after)) {
        if (!overlaps(&field, from, &change->before))
            push_out(change, &field, from, rider);
    } else if (rider) {
        lift_rider(change, &field, from);
    }
}

void pc_reshape(pc_update *update, int32_t slot)
{
    pc_member solid = *pc_member_in(update, slot);
    reshaping change = {
        .update = update, .solid = slot, .one_way = solid.one_way, .before = solid.mask};
    change.after = pc_mask_moved(&solid.next_shape, solid.position);
    pc_save_point(update);
    if (!pc_save(update, slot))
        return;
    pc_saved_member *saved = &update->saved.items[update->saved.count - 1];
    saved->reshaped = true;
    saved->old_shape = pc_member_at(&solid, (pc_point){0, 0});
    solid.mask = change.after;
    solid.reshaping = false;
    pc_members_replace(update->members, slot, &solid);
    pc_report(update, PC_RESHAPED, 0, slot);
    if (!pc_member_in(update, slot)->category)
        return;

    const pc_rect around = pc_rect_grown(pc_rect_join(change.before.box, change.after.box), 1);
    bool has_kept = false;
    PC_EACH_NEAR(body, update, slot, PC_BODIES, around) {
        if (!has_kept && !(has_kept = pc_overlap_mask(&change.kept, &change.before, &change.after)))
            pc_fail(update, PC_HOST_FAILED, 0);
        if (pc_update_poll(update))
            make_room(&change, body);
    }
    pc_mask_free(&change.kept);
}
