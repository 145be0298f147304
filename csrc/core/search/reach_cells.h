/* How the search for reachable states stores its states.
 *
 * A state is a position and a *mode*, which is a number that stands for all its other attributes.
 * Positions are grouped into *blocks* of 8x8, and a block's positions are the bits of one word:
 * bit 8 * y + x. A *cell* is a mode, a block and such a word. So the search handles up to 64 states
 * at a time.
 *
 * All the reach_ files count positions from the top left corner of the region that is searched.
 */
#ifndef PC_REACH_CELLS_H
#define PC_REACH_CELLS_H

#include "core/search/block_table.h"

#define PC_MAX_MODES (1 << 24)
#define PC_MAX_REGION_SIDE (1 << 23)

typedef struct {
    uint64_t key; /* from the highest bits down: the mode, the block's row and its column */
    uint64_t bits;
} pc_state_cell;

/* The key of the cell that holds a state. `p` must be inside the region. */
static inline uint64_t pc_cell_key(uint32_t mode, pc_point p)
{
    return (uint64_t)mode << 40 | (uint64_t)(p.y >> 3) << 20 | (uint64_t)(p.x >> 3);
}

static inline uint32_t pc_cell_mode(pc_state_cell cell)
{
    return (uint32_t)(cell.key >> 40);
}

/* The top left position of the cell's block. */
static inline pc_point pc_cell_corner(pc_state_cell cell)
{
    return (pc_point){(int32_t)(cell.key & 0xfffff) << 3, (int32_t)(cell.key >> 20 & 0xfffff) << 3};
}

/* The index of a position's bit in its block's word. */
static inline int pc_bit_index(pc_point p)
{
    return (p.y & 7) * 8 + (p.x & 7);
}

/* The cell that holds one state. */
static inline pc_state_cell pc_cell_of(uint32_t mode, pc_point p)
{
    return (pc_state_cell){pc_cell_key(mode, p), (uint64_t)1 << pc_bit_index(p)};
}

/* The topmost, then leftmost position of `bits`, which is not 0, in the block at `corner`. */
static inline pc_point pc_first_position(pc_point corner, uint64_t bits)
{
    int bit = pc_lowest_bit(bits);
    return (pc_point){corner.x + (bit & 7), corner.y + (bit >> 3)};
}

/* Moves a block's positions by up to 8 pixels on each axis. Those that leave the block are lost. */
static inline uint64_t pc_bits_moved(uint64_t bits, int dx, int dy)
{
    const uint64_t each_row = 0x0101010101010101u;
    bits =
        dx >= 0 ? (bits & each_row * (0xffu >> dx)) << dx : bits >> -dx & each_row * (0xffu >> -dx);
    return dy >= 0 ? pc_shl(bits, 8 * dy) : pc_shr(bits, -8 * dy);
}

/* The positions of a block that has been moved by any distance. They lie in up to four blocks. */
typedef struct {
    int count;
    pc_point corners[4];
    uint64_t bits[4];
} pc_moved_bits;

/* Splits `bits`, whose block's top left position has been moved to `to`, among real blocks. */
static inline void pc_split_bits(pc_moved_bits *parts, pc_point to, uint64_t bits)
{
    parts->count = 0;
    for (int row = 0; row <= 8; row += 8)
        for (int column = 0; column <= 8; column += 8) {
            uint64_t part = pc_bits_moved(bits, (to.x & 7) - column, (to.y & 7) - row);
            parts->corners[parts->count] = (pc_point){(to.x & ~7) + column, (to.y & ~7) + row};
            parts->bits[parts->count] = part;
            parts->count += part != 0;
        }
}

/* Every function below that returns bool returns false if memory ran out. */

typedef PC_LIST(pc_state_cell) pc_cells;

/* Sorts the list by key, and joins cells with equal keys. */
bool pc_cells_merge(pc_cells *list);
/* Frees the list's memory, and leaves it empty. */
void pc_cells_free(pc_cells *list);

/* A set of states is a table with a row for each mode, whose slots hold bits. */
typedef pc_block_table pc_state_set;

/* The set's positions that have this mode, in the block that contains `p`. */
static inline uint64_t pc_states_at(const pc_state_set *set, uint32_t mode, pc_point p)
{
    const pc_slot *slot = pc_find_slot(set, mode, p);
    return slot ? slot->bits : 0;
}

/* Adds the states of `count` cells to the set. */
bool pc_add_states(pc_state_set *set, const pc_state_cell *cells, size_t count);
/* Removes the states of one cell from the set. */
void pc_remove_states(pc_state_set *set, pc_state_cell cell);
/* Appends a cell to `list` for each block in which the set has states of this mode. */
bool pc_list_states(pc_cells *list, const pc_state_set *set, uint32_t mode);

#endif
