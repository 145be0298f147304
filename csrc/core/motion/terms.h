/* Whole-number expressions of a position and a delta, such as `y` or `(x + 3) % 16`.
 *
 * A rule's decision tree may compare such an expression with a number. Each is a few rows of a
 * table. Whoever builds the tree checks that no value in it can overflow 64 bits.
 */
#ifndef PC_TERMS_H
#define PC_TERMS_H

#include "core/base/geometry.h"

typedef enum {
    PC_TERM_X, /* The four variables come first, in the order of pc_variables. */
    PC_TERM_Y,
    PC_TERM_DX,
    PC_TERM_DY,
    PC_TERM_NUMBER,
    PC_TERM_ADD,
    PC_TERM_MULTIPLY,
    PC_TERM_FLOOR_DIVIDE, /* These two round down, as Python does. The divisor is positive. */
    PC_TERM_MODULO,
    PC_TERM_KINDS
} pc_term_kind;

typedef struct {
    pc_term_kind kind;
    /* A number's value is `left`. An operator's operands are the rows with these indices. */
    int64_t left, right;
} pc_term;

typedef int32_t pc_variables[4]; /* x, y, dx, dy */

/* pc_evaluate for a term that is not a variable. */
int64_t pc_evaluate_operator(const pc_term *terms, int64_t index, const pc_variables variables);

/* Returns the value of the term in row `index`. */
static inline int64_t pc_evaluate(const pc_term *terms, int64_t index, const pc_variables variables)
{
    return terms[index].kind < PC_TERM_NUMBER ? variables[terms[index].kind]
                                              : pc_evaluate_operator(terms, index, variables);
}

/* A position that a decision tree names. On each axis it is either an offset from the position
 * at which the step started, or a fixed coordinate. */
typedef struct {
    pc_point offset;
    pc_point follows; /* all bits set on an axis that follows the start, and 0 on a fixed one */
} pc_place;

static inline pc_point pc_place_from(pc_place place, pc_point start)
{
    return (pc_point){(start.x & place.follows.x) + place.offset.x,
                      (start.y & place.follows.y) + place.offset.y};
}

static inline bool pc_place_is_relative(pc_place place)
{
    return place.follows.x && place.follows.y;
}

#endif
