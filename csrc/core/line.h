/* Bresenham's line with each diagonal split into two axis steps, x first.
 *
 * The textbook loop keeps err = nx - ny and may step along both axes in one turn. This is the same
 * line, one unit step a turn: after i steps in x and j in y, the next is in x exactly when
 *
 *     lean = 2 j nx - 2 i ny + (nx >= ny ? nx : 2 nx - ny - 1)
 *
 * is not negative. Since lean never leaves [-2 ny, 2 nx), one division finds any later point.
 */
#ifndef PC_LINE_H
#define PC_LINE_H

#include "geometry.h"

typedef struct {
    pc_point at, sign;
    int64_t nx, ny, lean;
    int64_t remaining; /* unit steps to the end */
} pc_line;

static inline pc_line pc_line_between(pc_point start, pc_point end)
{
    pc_point sign = {end.x < start.x ? -1 : 1, end.y < start.y ? -1 : 1};
    int64_t nx = (int64_t)(end.x - start.x) * sign.x, ny = (int64_t)(end.y - start.y) * sign.y;
    return (pc_line){start, sign, nx, ny, nx >= ny ? nx : 2 * nx - ny - 1, nx + ny};
}

/* Decides the next step, and changes only `lean`. Returns all ones for a step in y, and 0 for one
 * in x: a bit mask, since a branch here cannot be predicted. */
static inline int64_t pc_line_turn(pc_line *line)
{
    int64_t in_y = -(int64_t)((uint64_t)line->lean >> 63);
    line->lean = (line->lean - 2 * line->ny) + (2 * (line->nx + line->ny) & in_y);
    return in_y;
}

/* Takes the next of the remaining steps, and returns it. */
static inline pc_point pc_line_step(pc_line *line)
{
    int32_t in_y = (int32_t)pc_line_turn(line);
    pc_point step = {line->sign.x & ~in_y, line->sign.y & in_y};
    line->at = pc_add(line->at, step);
    line->remaining--;
    return step;
}

/* The line as it will be after 1 to `remaining` more steps. */
static inline pc_line pc_line_after(pc_line line, int64_t steps)
{
    int64_t period = 2 * (line.nx + line.ny), lean = line.lean + 2 * line.nx * steps;
    int64_t in_x = pc_divide(lean + 2 * line.ny, period);
    line.at.x += (int32_t)in_x * line.sign.x;
    line.at.y += (int32_t)(steps - in_x) * line.sign.y;
    line.lean = lean - period * in_x;
    line.remaining -= steps;
    return line;
}

#endif
