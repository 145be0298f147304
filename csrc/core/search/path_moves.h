/* The graph that paths and flows search: a field's free positions, and the moves between them.
 *
 * A move goes to one of the eight neighbouring positions. A straight move is one step, as in
 * pc_field_can_step. A diagonal move cuts no corner: both ways of making it from two steps must be
 * allowed. So diagonal moves shorten a path, but never join positions that steps alone do not.
 *
 * Two bits describe a position. It is `blocked` if the collider does not fit there, or if it is
 * outside the region searched. It is `barred` if a one-way platform refuses the step onto it in the
 * *barred direction*, which is the field's down.
 */
#ifndef PC_PATH_MOVES_H
#define PC_PATH_MOVES_H

#include "core/level/field.h"

/* How a search ended. */
typedef enum {
    PC_SEARCH_OK,
    PC_SEARCH_NO_PATH,
    PC_SEARCH_TOO_LARGE, /* It passed a limit of path_find.h or flow_search.h. */
    PC_SEARCH_FAILED,    /* Memory ran out, or the search was cancelled. */
} pc_search_status;

/* The positions at which the collider overlaps the bounding box of the level and its platforms,
 * with a border of one position. Going round the level never needs a position further out. */
pc_rect pc_field_surroundings(const pc_field *field);

/* Sets `inside` to the positions that a way between `ends` may use without leaving the level. Those
 * keep the collider within that bounding box, or let it stick out as far as it does at an end.
 * Returns false, and sets nothing, if the collider is wholly outside that box at any end. */
bool pc_positions_in_level(pc_rect *inside, const pc_field *field, const pc_point *ends,
                           size_t count);

/* The positions of `region` that a search may use: those within the walls and the coordinate
 * limit. The result is (0, 0, 0, 0) if there are none. */
pc_rect pc_searchable(const pc_field *field, pc_rect region);

/* The bits of 64x64 positions, with a word for each row. Bit 0 is the leftmost column. */
typedef struct {
    uint64_t blocked[64], barred[64];
} pc_square;

/* Searches read squares that overlap, so that each position is in the *interior* of one square: in
 * its rows and columns 1 to PC_INTERIOR. All eight neighbours are then in the same square. */
enum { PC_INTERIOR = 62 };
#define PC_INTERIOR_BITS (UINT64_MAX >> 2 << 1)

/* Reads the square of a precomputed field whose top left position is `corner`. `region` must come
 * from pc_searchable. `elapsed_ns` is the caller's counter for pc_poll_cancel. Returns false if the
 * call was cancelled. */
bool pc_read_square(pc_square *square, const pc_field *field, pc_rect region, pc_point corner,
                    int64_t *elapsed_ns);

/* Makes a mask of the blocked positions in `box`, for a precomputed field. Returns false if memory
 * ran out or the call was cancelled. */
bool pc_field_to_mask(pc_mask *mask, const pc_field *field, pc_rect box);

/* A position and its neighbours are numbered in reading order. A move has the number of the
 * neighbour that it goes to, and a set of positions or moves has a bit for each number.
 *
 *     0 1 2
 *     3 4 5
 *     6 7 8
 */
enum { PC_NO_MOVE = 4, PC_ALL_MOVES = 0x1ef };

static inline int pc_move_number(pc_point offset)
{
    return PC_NO_MOVE + offset.x + 3 * offset.y;
}

static inline pc_point pc_move_offset(int move)
{
    static const pc_point offsets[9] = {{-1, -1}, {0, -1}, {1, -1}, {-1, 0}, {0, 0},
                                        {1, 0},   {-1, 1}, {0, 1},  {1, 1}};
    return offsets[move];
}

static inline bool pc_is_diagonal(int move)
{
    return !(move & 1);
}

/* The blocked and the barred positions among a free position and its neighbours. */
typedef struct {
    unsigned blocked, barred;
} pc_neighbours;

/* The moves that no blocked neighbour prevents. Without platforms, these work in both directions.
 */
static inline unsigned pc_unblocked_moves(unsigned blocked)
{
    /* A blocked side also rules out the two diagonals beside it. Octal digits are rows. */
    unsigned sides = (blocked >> 1 & 1) * 0007 | (blocked >> 3 & 1) * 0111 |
                     (blocked >> 5 & 1) * 0444 | (blocked >> 7 & 1) * 0700;
    return PC_ALL_MOVES & ~(blocked | sides);
}

/* The neighbours that the collider can move to. With `backwards`, those that it can come from. */
unsigned pc_allowed_moves(pc_neighbours around, pc_point barred_direction, bool backwards);

/* The positions in row `y` that have a barred position among themselves and their neighbours. */
static inline uint64_t pc_near_barred(const uint64_t *barred, int y)
{
    uint64_t rows = barred[y - 1] | barred[y] | barred[y + 1];
    return rows | rows << 1 | rows >> 1;
}

#endif
