/* What the stages of a path search share. path_find.c runs the stages in turn.
 *
 * A search reads the field in blocks, each when it first needs it. So its cost depends on how far
 * it goes, and not on the size of the level. The blocks are laid out from the start position, so a
 * path stays the same when the whole scene is shifted.
 */
#ifndef PC_PATH_SEARCH_H
#define PC_PATH_SEARCH_H

#include "core/search/path_containers.h"
#include "core/search/path_find.h"

/* The two floods: from the start along the moves, and from the goal against them. */
enum { PC_FORWARDS, PC_BACKWARDS };

/* One square of the field, and what the search has learned about it. */
typedef struct pc_block {
    pc_point corner;          /* the position of the square's top left bit */
    uint32_t number;          /* its index in pc_search.blocks */
    struct pc_block *next[9]; /* the neighbouring blocks by move number, once looked up */
    pc_square rows;

    /* For path_flood.c, by PC_FORWARDS and PC_BACKWARDS. */
    uint64_t pending_rows[2]; /* a bit for each row of `reached` that has yet to spread */
    bool listed;              /* whether the search for the nearest position has queued it */
    uint64_t reached[2][64];

    /* For path_jump.c. */
    bool has_columns, has_barred;
    pc_square columns; /* `rows`, transposed */
} pc_block;

typedef struct {
    const pc_field *field;
    pc_rect region;
    pc_point start;
    pc_search_status status; /* Once this is not PC_SEARCH_OK, every stage stops. */
    int64_t elapsed_ns;      /* for pc_poll_cancel */
    PC_LIST(pc_block *) blocks;
    pc_table block_numbers; /* from a block's corner to its number plus 1 */
} pc_search;

/* Ends the search with `status`, unless it has ended already. Always returns false. */
static inline bool pc_stop_search(pc_search *search, pc_search_status status)
{
    if (search->status == PC_SEARCH_OK)
        search->status = status;
    return false;
}

/* Counts `cost_ns` of work, and returns whether the search may go on. */
bool pc_search_goes_on(pc_search *search, int64_t cost_ns);

/* The block whose interior has `position`. Returns NULL, having stopped the search, on failure. */
pc_block *pc_block_at(pc_search *search, pc_point position);
/* Frees the search's blocks. */
void pc_free_blocks(pc_search *search);

/* The next block in the direction of `move`, or NULL as for pc_block_at. */
static inline pc_block *pc_next_block(pc_search *search, pc_block *block, int move)
{
    if (!block->next[move]) {
        pc_point offset = pc_move_offset(move);
        pc_point inside = {1 + PC_INTERIOR * offset.x, 1 + PC_INTERIOR * offset.y};
        block->next[move] = pc_block_at(search, pc_add(block->corner, inside));
    }
    return block->next[move];
}

/* The stages. The start must be free and in the region. Each returns false if the search stopped.
 */

/* Decides whether `*goal` can be reached. If not, it moves `*goal` to the nearest position that can
 * if `nearest` is set, and otherwise stops the search with PC_SEARCH_NO_PATH. */
bool pc_flood_to_goal(pc_search *search, pc_point *goal, bool nearest);
/* Makes a shortest path of moves to a goal that can be reached, with a waypoint at each turn. */
bool pc_jump_to_goal(pc_search *search, pc_point goal, pc_path *path);
/* Shortens a path by giving its legs any angle. */
bool pc_straighten_path(pc_search *search, pc_path *path);

#endif
