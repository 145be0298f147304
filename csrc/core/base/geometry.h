/* Points, rectangles and the limits that keep their arithmetic from overflowing. */
#ifndef PC_GEOMETRY_H
#define PC_GEOMETRY_H

#include <stdlib.h>

#include "core/base/portable.h"

/* The core does not check these limits; its caller must. Within them, a sum of three coordinates
 * and a few side lengths fits 32 bits, and the products in line.h fit 64. */
#define PC_MAX_COORDINATE (1 << 29)      /* the magnitude of x or y */
#define PC_MAX_SIDE (1 << 20)            /* a mask's width or height */
#define PC_MAX_PIXELS ((int64_t)1 << 32) /* a mask's area */
#define PC_MAX_DELTA 65536               /* a move's delta along either axis */
#define PC_MAX_STEP 1024                 /* each distance in pc_rules */

/* A point or an offset, in pixels. y grows downwards. */
typedef struct {
    int32_t x, y;
} pc_point;

/* The same with fractions. Pixel (x, y) is the square from (x, y) to (x + 1, y + 1). */
typedef struct {
    double x, y;
} pc_vector;

/* The points with x0 <= x < x1 and y0 <= y < y1. */
typedef struct {
    int32_t x0, y0, x1, y1;
} pc_rect;

#define PC_LEFT ((pc_point){-1, 0})
#define PC_RIGHT ((pc_point){1, 0})
#define PC_UP ((pc_point){0, -1})
#define PC_DOWN ((pc_point){0, 1})

static inline int32_t pc_min(int32_t a, int32_t b)
{
    return a < b ? a : b;
}

static inline int32_t pc_max(int32_t a, int32_t b)
{
    return a > b ? a : b;
}

static inline int32_t pc_sign(int64_t number)
{
    return (number > 0) - (number < 0);
}

/* a / b, rounded down. `b` must be positive. */
static inline int32_t pc_divide_down(int32_t a, int32_t b)
{
    return a / b - (a % b < 0);
}

static inline pc_point pc_add(pc_point a, pc_point b)
{
    return (pc_point){a.x + b.x, a.y + b.y};
}

static inline pc_point pc_subtract(pc_point a, pc_point b)
{
    return (pc_point){a.x - b.x, a.y - b.y};
}

static inline pc_point pc_negate(pc_point p)
{
    return (pc_point){-p.x, -p.y};
}

/* How far `offset` goes in `direction`, which is a unit step or (0, 0). */
static inline int32_t pc_along(pc_point offset, pc_point direction)
{
    return offset.x * direction.x + offset.y * direction.y;
}

/* On each axis, -1, 0 or 1. */
static inline pc_point pc_direction_between(pc_point from, pc_point to)
{
    return (pc_point){(to.x > from.x) - (to.x < from.x), (to.y > from.y) - (to.y < from.y)};
}

/* How far `offset` goes along the axis on which it goes further. */
static inline int32_t pc_longer_side(pc_point offset)
{
    return pc_max(abs(offset.x), abs(offset.y));
}

/* The number of unit steps between two points. */
static inline int64_t pc_steps_between(pc_point a, pc_point b)
{
    return (int64_t)abs(a.x - b.x) + abs(a.y - b.y);
}

/* Whether two points are equal. */
static inline bool pc_same(pc_point a, pc_point b)
{
    return a.x == b.x && a.y == b.y;
}

static inline int32_t pc_width(pc_rect r)
{
    return r.x1 - r.x0;
}

static inline int32_t pc_height(pc_rect r)
{
    return r.y1 - r.y0;
}

/* Whether `r` contains no point. */
static inline bool pc_rect_empty(pc_rect r)
{
    return r.x0 >= r.x1 || r.y0 >= r.y1;
}

/* Whether `r` contains `p`. */
static inline bool pc_rect_has(pc_rect r, pc_point p)
{
    return p.x >= r.x0 && p.x < r.x1 && p.y >= r.y0 && p.y < r.y1;
}

/* Whether no edge of `inner` lies outside `outer`. */
static inline bool pc_rect_covers(pc_rect outer, pc_rect inner)
{
    return inner.x0 >= outer.x0 && inner.x1 <= outer.x1 && inner.y0 >= outer.y0 &&
           inner.y1 <= outer.y1;
}

/* The rectangle with this top left corner and this size. */
static inline pc_rect pc_rect_at(pc_point corner, pc_point size)
{
    return (pc_rect){corner.x, corner.y, corner.x + size.x, corner.y + size.y};
}

/* `r`, translated by `by`. */
static inline pc_rect pc_rect_moved(pc_rect r, pc_point by)
{
    return (pc_rect){r.x0 + by.x, r.y0 + by.y, r.x1 + by.x, r.y1 + by.y};
}

/* `r`, with each of its four edges moved outwards by `by` pixels. */
static inline pc_rect pc_rect_grown(pc_rect r, int32_t by)
{
    return (pc_rect){r.x0 - by, r.y0 - by, r.x1 + by, r.y1 + by};
}

/* The intersection. If it is empty, its width or height may be negative: check pc_rect_empty. */
static inline pc_rect pc_rect_clip(pc_rect a, pc_rect b)
{
    return (pc_rect){pc_max(a.x0, b.x0), pc_max(a.y0, b.y0), pc_min(a.x1, b.x1),
                     pc_min(a.y1, b.y1)};
}

/* pc_rects_meet for rectangles that are not empty. It has no branch. */
static inline bool pc_boxes_meet(pc_rect a, pc_rect b)
{
    return (a.x0 < b.x1) & (b.x0 < a.x1) & (a.y0 < b.y1) & (b.y0 < a.y1);
}

/* Whether two rectangles have a point in common. */
static inline bool pc_rects_meet(pc_rect a, pc_rect b)
{
    return a.x0 < b.x1 && b.x0 < a.x1 && a.y0 < b.y1 && b.y0 < a.y1 && !pc_rect_empty(a) &&
           !pc_rect_empty(b);
}

/* The smallest rectangle that contains both rectangles. An empty one is ignored. */
static inline pc_rect pc_rect_join(pc_rect a, pc_rect b)
{
    if (pc_rect_empty(a) || pc_rect_empty(b))
        return pc_rect_empty(a) ? b : a;
    return (pc_rect){pc_min(a.x0, b.x0), pc_min(a.y0, b.y0), pc_max(a.x1, b.x1),
                     pc_max(a.y1, b.y1)};
}

/* The smallest rectangle that contains both points. */
static inline pc_rect pc_rect_between(pc_point a, pc_point b)
{
    return (pc_rect){pc_min(a.x, b.x), pc_min(a.y, b.y), pc_max(a.x, b.x) + 1,
                     pc_max(a.y, b.y) + 1};
}

/* The rectangle of the points -p, for each p in `r`. */
static inline pc_rect pc_rect_mirrored(pc_rect r)
{
    return (pc_rect){1 - r.x1, 1 - r.y1, 1 - r.x0, 1 - r.y0};
}

/* The Minkowski sum: every p + q with p in `a` and q in `b`. Neither may be empty. */
static inline pc_rect pc_rect_sum(pc_rect a, pc_rect b)
{
    return (pc_rect){a.x0 + b.x0, a.y0 + b.y0, a.x1 + b.x1 - 1, a.y1 + b.y1 - 1};
}

/* The Minkowski difference: every p - q with p in `a` and q in `b`. These are the offsets by which
 * `b` can be moved to overlap `a`. Neither may be empty. */
static inline pc_rect pc_rect_difference(pc_rect a, pc_rect b)
{
    return pc_rect_sum(a, pc_rect_mirrored(b));
}

/* Runs a statement for each point `cell` of the rectangle `range`, row by row. */
#define PC_EACH_CELL(cell, range)                                                 \
    for (pc_point cell = {(range).x0, (range).y0}; cell.y < (range).y1; cell.y++) \
        for (cell.x = (range).x0; cell.x < (range).x1; cell.x++)

#endif
