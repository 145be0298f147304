/* A collider moved step by step, with a rule deciding what each step does. */
#ifndef PC_MOVE_H
#define PC_MOVE_H

#include "field.h"

typedef struct {
    /* Changes `position` to the free position that a unit step leads to, or leaves it to refuse.
     * `delta` is the whole move's. Returning false abandons the move. */
    bool (*step)(const void *context, const pc_field *field, pc_point *position, pc_point direction,
                 pc_point delta);
    const void *context;
} pc_rule;

typedef struct {
    pc_point position;
    bool start_blocked, blocked_x, blocked_y;
    bool on_ground, on_ceiling, on_wall_left, on_wall_right;
} pc_move;

/* Returns false if the rule abandoned the move. */
bool pc_field_move(const pc_field *field, pc_point position, pc_point delta, pc_rule rule,
                   pc_move *move);

#endif
