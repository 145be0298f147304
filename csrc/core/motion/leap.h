/* Takes a move's steps without asking the rule about those whose result is already known. */
#ifndef PC_LEAP_H
#define PC_LEAP_H

#include "core/base/line.h"
#include "core/motion/move.h"

/* Whether a rule is sure to meet no sensor and no coordinate limit at any of `positions`. */
static inline bool pc_clear_of_sensors_and_limits(const pc_field *field, pc_rect positions)
{
    enum { LIMIT = PC_MAX_COORDINATE };
    for (int i = 0; i < field->level->sensor_count; i++)
        if (pc_layer_any(field->level->sensors[i], pc_rect_sum(positions, field->collider.box)))
            return false;
    return pc_rect_covers((pc_rect){-LIMIT, -LIMIT, LIMIT + 1, LIMIT + 1}, positions);
}

/* Whether the field's bitmap holds all that a rule could find at `positions`, as tables assume. */
static inline bool pc_tables_hold(const pc_field *field, pc_rect positions)
{
    return field->precomputed && pc_field_only_pixels_matter(field, positions) &&
           pc_clear_of_sensors_and_limits(field, positions);
}

enum { PC_X_AXIS = 1, PC_Y_AXIS = 2 };

/* A move whose steps are being taken. */
typedef struct {
    const pc_field *field;
    const pc_rule *rule;
    pc_point delta, intent;
    pc_move *move;
    pc_line line;            /* the steps, from (0, 0) */
    pc_step_table tables[2]; /* for the line's steps in x and in y */
    bool plain;              /* whether both tables take a step if no cell is blocked */
    /* Sets of axes: those on which the line has no steps; those, and the ones on which a step from
     * the current position has been refused; and those on which any step has made no progress. */
    unsigned unused, refused, blocked;
} pc_stepper;

/* Starts to take the steps of `delta` from `move->position`, which must be free. The rule must have
 * a `table` function, and the field no `watch`. */
void pc_stepper_start(pc_stepper *stepper, const pc_field *field, pc_point delta, pc_point intent,
                      const pc_rule *rule, pc_move *move);
/* Takes the remaining steps. The move's `position`, `blocked_x`, `blocked_y` and `touched` are then
 * exactly as if the rule had been asked about every step. Returns false if the rule failed. */
bool pc_stepper_finish(pc_stepper *stepper);

/* Whether no step remains, or all that remain would be refused. */
static inline bool pc_stepper_is_over(const pc_stepper *stepper)
{
    return stepper->line.remaining <= 0 || stepper->refused == (PC_X_AXIS | PC_Y_AXIS);
}

/* The next two take part of a move that is not over. */

/* Takes the next segment's steps if nothing is near them. Returns whether it did. */
bool pc_stepper_leap(pc_stepper *stepper);
/* Takes at least one step, and usually the next segment's. Returns false if the rule failed. */
bool pc_stepper_segment(pc_stepper *stepper);

#endif
