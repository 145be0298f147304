/* What the stages of a path search share. path_find.c runs the stages in turn.
 *
 * A search reads the field in blocks, each when it first needs it. So its cost depends on how far
 * it goes, and not on the size of the level. The blocks are laid out from the level's corner, so a
 * path stays the same when the whole scene is shifted.
 *
 * A cache numbers its searches from 1. Each "time" here is such a number, or 0 for never.
 */
#ifndef PC_PATH_SEARCH_H
#define PC_PATH_SEARCH_H

#include "core/base/cancel.h"
#include "core/search/block_table.h"
#include "core/search/path_find.h"
#include "core/search/path_queues.h"

/* The two floods: from the start along the moves, and from the goal against them. */
enum { PC_FORWARDS, PC_BACKWARDS };

/* One square of the field, and what searches have learned about it. */
typedef struct pc_block {
    pc_point corner;          /* the position of the square's top left bit */
    uint32_t read, changed;   /* the times at which it was last read, and last found to differ */
    uint32_t flooded, joined; /* the times at which `flood` and `joined_rows` were last cleared */
    bool has_barred, has_columns;
    struct pc_block *next[9];     /* the neighbouring blocks by move number, once looked up */
    uint32_t cells_changed[8][8]; /* `changed`, for each 8x8 positions */
    uint32_t pages[16][16];       /* for each 4x4 positions, the index plus 1 of its page, or 0 */
    pc_square rows;
    pc_square columns; /* `rows`, transposed, for path_scan.c */

    /* For path_flood.c. */
    struct {
        uint32_t number; /* its index among the blocks that this search has flooded */
        bool listed;     /* whether the search for the nearest position has queued it */
        /* By PC_FORWARDS and PC_BACKWARDS. */
        uint64_t pending_rows[2]; /* a bit for each row of `reached` that has yet to spread */
        uint64_t reached[2][64];
    } flood;
    uint64_t joined_rows[64]; /* its part of the joined positions */
} pc_block;

/* A node is a position at which a shortest path may turn. Nodes are numbered as they are found. */

/* For each of 4x4 positions, its node's number plus 1, or 0. */
typedef struct {
    uint32_t numbers[4][4];
} pc_node_page;

/* Where a pc_scan or a pc_jump is: its offset in pc_path_cache.scans plus 1, or 0 for none. */
typedef uint32_t pc_link;

/* A way to a node: a diagonal run and then a straight one. Either may be empty. */
typedef struct {
    uint32_t node;
    pc_link scan; /* the one that last followed it, which saves looking through the node's list */
    int16_t dx, dy;
} pc_jump;

/* The jumps that may follow one move onto one node. */
typedef struct {
    pc_link next;     /* in its node's list */
    uint32_t checked; /* the last time at which it was known to be right */
    uint16_t count;
    uint16_t reach; /* the least `reach` for which pc_scan_after gives these jumps */
    int16_t left, top, right, bottom; /* the offsets of the furthest positions that it passed */
    uint8_t last_move;
    bool cut_short; /* whether a greater `reach` might give other jumps */
    pc_jump jumps[];
} pc_scan;

struct pc_path_cache {
    uint32_t now;
    uint32_t since;  /* The field has been the same from this time on. */
    uint32_t turned; /* when `down` last changed */
    /* What the last search was for. */
    uint64_t version;
    pc_rect region;
    pc_point down, origin; /* `origin` is the first interior position of some block. */
    bool drop, had_members;

    pc_block_table blocks; /* Its slots own them. */
    size_t block_count;

    /* A path leads from each of the joined positions to every other. */
    size_t joined_blocks;  /* how many blocks have some */
    uint32_t joined_since; /* Rows that were cleared before this time are no part of them. */

    PC_LIST(pc_link) nodes; /* the first of each node's scans */
    /* For each node, the cost of the shortest way to it that the current search knows, or else
     * UINT64_MAX. */
    PC_LIST(uint64_t) costs;
    PC_LIST(pc_node_page) pages;
    PC_LIST(char) scans; /* one pc_scan after another, so that each is read from one place */
    size_t wasted_bytes; /* of the scans that are unlikely to be used again */
};

typedef struct {
    const pc_field *field;
    pc_path_cache *cache;
    pc_rect region;
    pc_point start;
    pc_search_status status; /* Once this is not PC_SEARCH_OK, every stage stops. */
    int64_t elapsed_ns;      /* for pc_poll_cancel */
} pc_search;

/* Ends the search with `status`, unless it has ended already. Always returns false. */
static inline bool pc_stop_search(pc_search *search, pc_search_status status)
{
    if (search->status == PC_SEARCH_OK)
        search->status = status;
    return false;
}

/* Counts `cost_ns` of work, and returns whether the search may go on. */
static inline bool pc_search_goes_on(pc_search *search, int64_t cost_ns)
{
    return search->status == PC_SEARCH_OK && (pc_poll_cancel(&search->elapsed_ns, cost_ns) ||
                                              pc_stop_search(search, PC_SEARCH_FAILED));
}

/* From path_cache.c. A function that returns a block returns NULL if the search has stopped. */

/* Gives the search `*cache`, or a new one in its place, and works out whether the field may have
 * changed. Returns false if the search has stopped. */
bool pc_begin_search(pc_search *search, pc_path_cache **cache, uint64_t version);
/* The block whose interior has `position`. */
pc_block *pc_block_at(pc_search *search, pc_point position);
/* The slow path of pc_up_to_date. */
pc_block *pc_read_block(pc_search *search, pc_block *block);
/* True only if none of `positions` or their neighbours that had been read by `time` has changed
 * since. */
bool pc_unchanged_since(pc_search *search, pc_rect positions, uint32_t time);

static inline pc_block *pc_up_to_date(pc_search *search, pc_block *block)
{
    return block->read >= search->cache->since ? block : pc_read_block(search, block);
}

/* The next block in the direction of `move`. */
static inline pc_block *pc_next_block(pc_search *search, pc_block *block, int move)
{
    if (block->next[move])
        return pc_up_to_date(search, block->next[move]);
    const pc_point offset = pc_move_offset(move);
    const pc_point inside = {1 + PC_INTERIOR * offset.x, 1 + PC_INTERIOR * offset.y};
    return block->next[move] = pc_block_at(search, pc_add(block->corner, inside));
}

/* What a link leads to. It moves when a scan is added. */
static inline void *pc_linked(const pc_path_cache *cache, pc_link link)
{
    return cache->scans.items + link - 1;
}

static inline pc_link pc_link_to(const pc_path_cache *cache, const void *item)
{
    return (pc_link)((const char *)item - cache->scans.items) + 1;
}

/* Bounds the positions that a scan from `position` has passed. */
static inline pc_rect pc_scanned_positions(const pc_scan *scan, pc_point position)
{
    return pc_rect_moved((pc_rect){scan->left, scan->top, scan->right + 1, scan->bottom + 1},
                         position);
}

/* From path_scan.c. */

enum { PC_MAX_REACH = 512 };

/* Adds a jump of no length to the start. Returns 0 if the search has stopped. */
pc_link pc_first_jump(pc_search *search);
/* Finds the jumps that may follow `jump`, which ends at `position`. A straight run that has gone
 * `reach`, at most PC_MAX_REACH, ends at the next edge of a block. Returns NULL if the search has
 * stopped. */
const pc_scan *pc_scan_after(pc_search *search, pc_link jump, pc_point position, int reach);
/* Whether a diagonal run and then a straight one lead from a free position to `to`. */
bool pc_can_jump(pc_search *search, pc_point from, pc_point to);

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
