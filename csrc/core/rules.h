/* The built-in rule: slide along walls, climb low ledges, follow the ground down. */
#ifndef PC_RULES_H
#define PC_RULES_H

#include "move.h"

typedef struct {
    int32_t step_up, step_down; /* 0 to PC_MAX_STEP */
} pc_rules;

/* The rule for pc_field_move. It points to `rules`, and never abandons a move. */
pc_rule pc_rule_from(const pc_rules *rules);

#endif
