/* How the built-in rule decides one step. */
#include "core/motion/rules.h"

#include <stdlib.h>

static bool grounded(const pc_field *field, pc_point position)
{
    return !pc_field_can_step(field, position, field->down);
}

/* Whether a step in `direction` is horizontal: at right angles to a down that exists. */
static bool is_horizontal(const pc_field *field, pc_point direction)
{
    return direction.x ? field->down.y : field->down.x;
}

/* Takes the fewest steps in direction `aside`, at most `max_steps`, after which a step in direction
 * `ahead` is possible, and takes that step too. Returns `from` if there is no such path.
 *
 *     2 3        Climbing a ledge: `aside` is up, and `ahead` is right.
 *     1 # #
 *     0 # #
 */
static pc_point detour(const pc_field *field, pc_point from, pc_point aside, pc_point ahead,
                       int32_t max_steps)
{
    for (pc_point at = from; max_steps > 0 && pc_field_can_step(field, at, aside); max_steps--) {
        at = pc_add(at, aside);
        if (pc_field_can_step(field, at, ahead))
            return pc_add(at, ahead);
    }
    return from;
}

/* A detour at right angles to `ahead`, on the side towards which `delta` points. If `delta` points
 * to neither side, takes the shorter detour, or none if the two are equally long. */
static pc_point sidestep(const pc_field *field, pc_point from, pc_point ahead, pc_point delta,
                         int32_t max_steps)
{
    int32_t sideways = ahead.x ? delta.y : delta.x;
    pc_point negative =
        detour(field, from, ahead.x ? PC_UP : PC_LEFT, ahead, sideways > 0 ? 0 : max_steps);
    pc_point positive =
        detour(field, from, ahead.x ? PC_DOWN : PC_RIGHT, ahead, sideways < 0 ? 0 : max_steps);
    const int64_t to_negative = pc_steps_between(from, negative);
    const int64_t to_positive = pc_steps_between(from, positive);
    if (to_negative == to_positive)
        return from;
    return to_negative && (!to_positive || to_negative < to_positive) ? negative : positive;
}

/* Returns the position on the ground at most `depth` pixels below `from`, or else `from`. */
static pc_point snap_to_ground(const pc_field *field, pc_point from, int32_t depth)
{
    for (pc_point at = from; depth-- >= 0; at = pc_add(at, field->down))
        if (grounded(field, at))
            return at;
    return from;
}

/* Returns where a blocked step leads instead, or `from`. Tries climbing, then ducking under a
 * ceiling, then shifting to one side. */
static pc_point resolve_blocked_step(const pc_rules *rules, const pc_field *field, pc_point from,
                                     pc_point ahead, pc_point delta)
{
    const pc_point up = pc_negate(field->down);
    pc_point to = from;
    if (is_horizontal(field, ahead)) {
        bool full_height = rules->step_up > 1 && grounded(field, from);
        to = detour(field, from, up, ahead,
                    full_height ? rules->step_up : pc_min(rules->step_up, 1));
        if (pc_same(to, from))
            to = detour(field, from, field->down, ahead, rules->ceiling_slide);
    }
    int32_t shift =
        pc_max(rules->diagonal_slide, pc_same(ahead, up) ? rules->corner_correction : 0);
    return shift && pc_same(to, from) ? sidestep(field, from, ahead, delta, shift) : to;
}

/* Whether the collider stands on a one-way platform, and on nothing solid. */
static bool on_platform_only(const pc_field *field, pc_point position)
{
    /* A step up is refused only by something solid, so it tests the position below. */
    const pc_point down = field->down;
    return grounded(field, position) &&
           pc_field_can_step(field, pc_add(position, pc_add(down, down)), pc_negate(down));
}

/* Whether a one-way platform's top edge is from 1 to `height` pixels above the collider's feet. */
static bool under_platform(const pc_field *field, pc_point position, int32_t height)
{
    const pc_point up = pc_negate(field->down);
    for (; height > 0 && pc_field_can_step(field, position, up); height--) {
        position = pc_add(position, up);
        if (grounded(field, position))
            return true;
    }
    return false;
}

/* Returns the position on a one-way platform that a step `ahead` would otherwise walk into, at most
 * `height` pixels up. Returns `from` if there is none.
 *
 *           = =
 *       = = . .      From A, a step right climbs the ramp. B is already under it, so a step left
 *     A = . B .      passes through the ramp's foot.
 *     # # # # #
 *
 * The ramp above B is at most `height` pixels higher than the edge that B meets. That test is left
 * out on a platform, where the edge above may be that of the next flight of stairs.
 */
static pc_point climb_platform(const pc_field *field, pc_point from, pc_point ahead, int32_t height)
{
    const pc_point up = pc_negate(field->down);
    bool open_below = pc_field_can_step(field, from, ahead);
    pc_point at = from;
    for (int32_t rise = 1; rise <= height && pc_field_can_step(field, at, up); rise++) {
        at = pc_add(at, up);
        const bool open = pc_field_can_step(field, at, ahead);
        if (open_below && !open)
            break;
        /* Ground with a free position below it can only be a platform. */
        if (open_below && grounded(field, pc_add(at, ahead))) {
            bool passes = on_platform_only(field, from)
                              ? grounded(field, at)
                              : under_platform(field, from, rise + height);
            return passes ? from : pc_add(at, ahead);
        }
        open_below = open;
    }
    return from;
}

/* Whether a horizontal step on the ground snaps down to stay on it. */
static bool follows_ground(const pc_rules *rules, const pc_field *field, pc_point delta)
{
    return rules->step_down > 0 && pc_along(delta, field->down) >= 0;
}

static bool step(const void *context, const pc_field *field, pc_point *position, pc_point direction,
                 pc_point delta)
{
    const pc_rules *rules = context;
    pc_point from = *position, to = pc_add(from, direction);
    if (rules->one_way_slopes && is_horizontal(field, direction)) {
        *position = climb_platform(field, from, direction, rules->step_up);
        if (!pc_same(*position, from))
            return true;
    }
    if (!pc_field_can_step(field, from, direction))
        to = resolve_blocked_step(rules, field, from, direction, delta);
    else if (is_horizontal(field, direction) && follows_ground(rules, field, delta) &&
             grounded(field, from))
        to = snap_to_ground(field, to, rules->step_down);
    *position = to;
    return true;
}

/* A step that is possible always makes progress, so a probe need not follow the ground. */
static bool probe(const void *context, const pc_field *field, pc_point *position,
                  pc_point direction, pc_point delta)
{
    if (field->watch || !pc_field_can_step(field, *position, direction))
        return step(context, field, position, direction, delta);
    *position = pc_add(*position, direction);
    return true;
}

/* The cases of `step` that look no further than the cells of step_table.h. */
static pc_step_table table(const void *context, const pc_field *field, pc_point direction,
                           pc_point delta)
{
    const pc_rules *rules = context;
    const uint64_t above = pc_cases_with(PC_ABOVE), below = pc_cases_with(PC_BELOW);
    const uint64_t ahead = pc_cases_with(PC_AHEAD);
    if (!is_horizontal(field, direction)) {
        const int32_t depth = pc_along(direction, pc_table_down(field->down));
        const uint64_t free = ~(depth > 0 ? below : depth < 0 ? above : ahead);
        const bool may_shift = rules->diagonal_slide || (depth < 0 && rules->corner_correction);
        return (pc_step_table){.known = may_shift ? free : UINT64_MAX, .advances = free};
    }
    if (rules->one_way_slopes && pc_field_has_platforms_or_solids(field))
        return (pc_step_table){0};

    const uint64_t over_drop =
        follows_ground(rules, field, delta) ? ~ahead & below & ~pc_cases_with(PC_AHEAD_BELOW) : 0;
    const uint64_t falls = over_drop & pc_cases_with(PC_AHEAD_TWO_BELOW);
    const uint64_t under_air = rules->step_up > 0 ? ahead & ~above : 0;
    const uint64_t rises = under_air & ~pc_cases_with(PC_AHEAD_ABOVE);
    const uint64_t unknown = (rules->step_down > 1 ? over_drop & ~falls : 0) |
                             (rules->step_up > 1 ? under_air & below & ~rises : 0) |
                             (rules->ceiling_slide ? ahead & ~below & ~rises : 0) |
                             (rules->diagonal_slide ? ahead & ~rises : 0);
    return (pc_step_table){~unknown, (~ahead | rises) & ~unknown, rises, falls};
}

pc_rule pc_rule_from(const pc_rules *rules)
{
    int32_t upwards = rules->one_way_slopes ? 2 * rules->step_up : rules->step_up;
    int32_t vertical = pc_max(pc_max(upwards, rules->step_down), rules->ceiling_slide);
    int32_t sideways = pc_max(rules->corner_correction, rules->diagonal_slide);
    return (pc_rule){.step = step,
                     .context = rules,
                     .reach = 1 + pc_max(vertical, sideways),
                     .probe = probe,
                     .table = table,
                     .plain_in_the_open = !rules->one_way_slopes};
}
