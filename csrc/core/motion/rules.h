/* The built-in movement rule: slides along walls, climbs low ledges and follows slopes down. */
#ifndef PC_RULES_H
#define PC_RULES_H

#include "core/motion/move.h"

/* The options of the built-in rule. Each number is a distance from 0 to PC_MAX_STEP pixels. Up,
 * down and horizontal follow the field's down. If it has none, only `diagonal_slide` applies. */
typedef struct {
    int32_t step_up;   /* how high a blocked horizontal step may climb; at most 1 in the air */
    int32_t step_down; /* how far a horizontal step on the ground may snap down to stay on it */
    int32_t corner_correction; /* how far a blocked upward step may shift sideways */
    int32_t ceiling_slide;     /* how far a blocked horizontal step may shift down */
    int32_t diagonal_slide;    /* how far any blocked step may shift at right angles to itself */
    bool one_way_slopes;       /* whether `step_up` also climbs onto one-way platforms */
} pc_rules;

/* Returns the rule with these options. `rules` must outlive it. Its `step` never fails.
 * Callers may rely on two things: the rule asks the field only through pc_field_can_step, and of
 * the delta it reads only the sign on the axis at right angles to the step. */
pc_rule pc_rule_from(const pc_rules *rules);

#endif
