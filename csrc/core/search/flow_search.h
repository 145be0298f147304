/* A flow: for every position of a region, the length of the shortest way to the nearest goal.
 *
 * The ways are made of the moves of path_moves.h. A flow holds all that its queries need, so it
 * does not change with the field that it was made from.
 */
#ifndef PC_FLOW_SEARCH_H
#define PC_FLOW_SEARCH_H

#include <stdlib.h>

#include "core/search/path_moves.h"

#define PC_MAX_FLOW_POSITIONS (1 << 27) /* a flow's area, counting a border of one position */
#define PC_MAX_FLOW_DISTANCE (1 << 22)  /* in pixels */

/* The lengths of moves. Their ratio is the square root of 2 to within 3 parts in 10 million. */
enum { PC_FLOW_STRAIGHT = 985, PC_FLOW_DIAGONAL = 1393 };

/* The values of a cell. Those between PC_FLOW_GOAL and PC_FLOW_UNREACHED are PC_FLOW_GOAL plus the
 * length of the way. Those from PC_FLOW_UNREACHED up are free positions with no way.
 * Pickles store these values, so their meaning must not change. */
#define PC_FLOW_BLOCKED 0u
#define PC_FLOW_GOAL 1u
#define PC_FLOW_UNREACHED (UINT32_MAX - 1)

typedef struct {
    pc_rect region;
    pc_rect inside;   /* No move leaves this rectangle, or goes further from it on either axis. */
    uint32_t *cells;  /* row by row, for the region and a border of one blocked position */
    ptrdiff_t stride; /* the number of cells in a row */
    uint64_t *barred; /* a bit for each cell; NULL if no position is barred */
    pc_point barred_direction;
} pc_flow;

/* No bound on the length of a way, apart from PC_MAX_FLOW_DISTANCE. */
#define PC_FLOW_UNBOUNDED UINT32_MAX

/* What a flow is asked for. */
typedef struct {
    const pc_point *positions;
    size_t count;
    uint32_t bound; /* the length of the longest way wanted, in the units of PC_FLOW_STRAIGHT */
    const pc_rect *inside; /* as in pc_flow; NULL to allow any move within the region */
} pc_flow_goals;

/* The field's surroundings, enlarged to include the goals. */
pc_rect pc_default_flow_region(const pc_field *field, pc_flow_goals goals);
/* The part of `region` that a flow covers. */
pc_rect pc_flow_region(const pc_field *field, pc_rect region, pc_flow_goals goals);

/* Whether a region from pc_flow_region is within PC_MAX_FLOW_POSITIONS. */
static inline bool pc_flow_fits(pc_rect region)
{
    return ((int64_t)pc_width(region) + 2) * ((int64_t)pc_height(region) + 2) <=
           PC_MAX_FLOW_POSITIONS;
}

/* Makes the flow of a precomputed field, over a region from pc_flow_region that fits. It ignores
 * goals that are blocked or outside the region. PC_SEARCH_TOO_LARGE means that a way was longer
 * than PC_MAX_FLOW_DISTANCE. There is nothing to free unless the result is PC_SEARCH_OK. */
pc_search_status pc_flow_new(pc_flow *flow, const pc_field *field, pc_rect region,
                             pc_flow_goals goals);
void pc_flow_free(pc_flow *flow);

/* The length of the way from `position`, in the units of PC_FLOW_STRAIGHT, or -1 if it has none. */
int64_t pc_flow_distance(const pc_flow *flow, pc_point position);
/* The first move of that way, or (0, 0) if there is none. Of several, it is the one to the topmost
 * and then the leftmost neighbour. */
pc_point pc_flow_direction(const pc_flow *flow, pc_point position);

/* The length of `cells`. */
static inline size_t pc_flow_cell_count(const pc_flow *flow)
{
    return (size_t)flow->stride * ((size_t)pc_height(flow->region) + 2);
}

/* Allocates an array with a clear bit for each cell, and a spare word after them. */
static inline uint64_t *pc_flow_new_bits(const pc_flow *flow)
{
    return calloc(pc_flow_cell_count(flow) / 64 + 2, sizeof(uint64_t));
}

/* The index in `cells` of a position in the region. */
static inline ptrdiff_t pc_flow_index(const pc_flow *flow, pc_point position)
{
    return (position.y - flow->region.y0 + 1) * flow->stride + (position.x - flow->region.x0 + 1);
}

/* What `move` adds to an index. */
static inline ptrdiff_t pc_flow_offset(const pc_flow *flow, int move)
{
    return pc_move_offset(move).y * flow->stride + pc_move_offset(move).x;
}

static inline uint32_t pc_flow_length(int move)
{
    return pc_is_diagonal(move) ? PC_FLOW_DIAGONAL : PC_FLOW_STRAIGHT;
}

/* Reads an array that has a bit for each cell. */
static inline bool pc_flow_bit(const uint64_t *bits, ptrdiff_t index)
{
    return bits[index >> 6] >> (index & 63) & 1;
}

/* pc_allowed_moves for the free position at `index`, without those that go out from `inside`. */
unsigned pc_flow_moves(const pc_flow *flow, ptrdiff_t index, bool backwards);

#endif
