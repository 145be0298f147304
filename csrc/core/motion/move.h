/* The move loop: moves a collider one pixel at a time, and lets a rule decide each step.
 *
 * The delta is split into unit steps along a line (see line.h). The rule may take a step, refuse
 * it, or go somewhere else, such as up a slope. A refused step does not end the move: the other
 * steps are still tried, which is what makes a collider slide along a wall.
 */
#ifndef PC_MOVE_H
#define PC_MOVE_H

#include <stdlib.h>

#include "core/motion/step_table.h"

enum { PC_SHORT_MOVE = 16 };

/* Whether a move is at most PC_SHORT_MOVE pixels on each axis, as most of a game's moves are. Such
 * a move is first tested as a whole (move.c), and has its step tables precomputed (tree_rule.h). */
static inline bool pc_is_short_move(pc_point delta)
{
    return pc_longer_side(delta) <= PC_SHORT_MOVE;
}

typedef bool (*pc_step_function)(const void *context, const pc_field *field, pc_point *position,
                                 pc_point direction, pc_point delta);

/* A movement rule. rules.h has the built-in one. */
typedef struct {
    /* Decides one unit step in `direction`: sets `position` to a free position, or leaves it
     * unchanged to refuse the step. `delta` is the delta of the whole move. Returns false on an
     * error, which aborts the move. */
    pc_step_function step;
    const void *context; /* passed to `step` and `probe` */
    /* The farthest that one step can move or test along either axis, in pixels; 0 if unknown. */
    int32_t reach;
    /* Like `step`, but it changes nothing else, and `position` need only show whether the step
     * would make progress. NULL if `step` serves for that too. */
    pc_step_function probe;
    /* The last two let a move skip steps. They must be left 0, so that `step` is called for every
     * step, unless it changes nothing but `position` and always gives the same answer. */
    /* Returns what `step` would do in each case that step_table.h describes. */
    pc_step_table (*table)(const void *context, const pc_field *field, pc_point direction,
                           pc_point delta);
    /* Whether `step` simply takes any step if no obstacle or sensor is within a pixel. */
    bool plain_in_the_open;
} pc_rule;

static inline pc_step_function pc_probe_of(pc_rule rule)
{
    return rule.probe ? rule.probe : rule.step;
}

/* The result of a move. Down is the field's, and right is pc_field_right. In a field that has no
 * down, `on_ground` and `on_ceiling` are false. */
typedef struct {
    pc_point position;
    bool start_blocked;         /* The start was blocked, so no step was tried. */
    bool blocked_x, blocked_y;  /* Some step along that axis made no progress. */
    bool on_ground, on_ceiling; /* At the end, the field refuses a step down, or up. */
    /* At the end, the rule makes no progress that way. So a slope that it climbs is not a wall. */
    bool on_wall_left, on_wall_right;
    uint32_t touched; /* a bit for each sensor overlapped at the start or after any step */
} pc_move;

/* Moves from `position` by `delta`, and fills in `move`. The rule receives `intent` as its `delta`.
 * Pass the same value for both, unless the move stands for a sub-pixel velocity (see body.c).
 * Returns false if the rule failed. */
bool pc_field_move(const pc_field *field, pc_point position, pc_point delta, pc_point intent,
                   pc_rule rule, pc_move *move);

/* From move_batch.c. Fills in `moves` exactly as pc_field_move would for each of `count` starts and
 * deltas. Returns false, with `moves` unspecified, if the rule failed in any of them. */
bool pc_field_move_batch(const pc_field *field, const pc_point *starts, const pc_point *deltas,
                         int count, const pc_rule *rule, pc_move *moves);

/* The first and the last stage of pc_field_move, for move_batch.c. */

/* Fills in `move` for its start. Returns false if that completes the move, because the start is
 * blocked or nothing is in the way. */
bool pc_move_start(const pc_field *field, pc_point position, pc_point delta, const pc_rule *rule,
                   pc_move *move);
/* Sets the move's four `on_` flags, for its position. Returns false if the rule failed. */
bool pc_move_find_contacts(const pc_field *field, const pc_rule *rule, pc_move *move);

/* Runs the rule for one step, updating `position`. Sets `blocked` if the step made no progress in
 * `direction`, and otherwise leaves it unchanged. Returns false if the rule failed. */
static inline bool pc_try_step(const pc_field *field, pc_rule rule, pc_point *position,
                               pc_point direction, pc_point delta, bool *blocked)
{
    pc_point from = *position;
    if (!rule.step(rule.context, field, position, direction, delta))
        return false;
    *blocked |= pc_along(pc_subtract(*position, from), direction) <= 0;
    return true;
}

/* Sets `blocked` if a step in `direction` would make no progress, but does not take the step.
 * Returns false if the rule failed. */
static inline bool pc_probe_step(const pc_field *field, pc_rule rule, pc_point position,
                                 pc_point direction, bool *blocked)
{
    rule.step = pc_probe_of(rule);
    return pc_try_step(field, rule, &position, direction, direction, blocked);
}

/* Returns a rectangle that contains every point that the collider can cover in `steps` steps from
 * `position`. `rule.reach` must not be 0. */
pc_rect pc_move_reach(const pc_field *field, pc_point position, int64_t steps, pc_rule rule);

#endif
