/* The broad phase of worlds and of sprites: it finds the boxes that overlap a rectangle.
 *
 * Each box is listed in one grid cell, the one that holds its top left corner. There is a grid for
 * each size class, with cells at least as wide and as high as its boxes, so a search has to look
 * only one cell further left and up. All of the grids share one hash table of cells. Adding, moving
 * and removing a box therefore take constant time, and never allocate.
 *
 * A box belongs to one of four categories, each with its own grids. A search pays nothing for the
 * categories that it does not ask about. Once any box ignores a group, the boxes of a cell that
 * have the same groups are kept together in a run, so that a search passes over those that it
 * ignores at once.
 */
#ifndef PC_BOX_INDEX_H
#define PC_BOX_INDEX_H

#include "core/base/geometry.h"

enum { PC_CATEGORIES = 4, PC_SIZE_CLASSES = 64 /* 8 widths times 8 heights */ };

/* Two things meet unless one of them ignores the other's group. Each group is a bit. */
typedef struct {
    uint64_t own, ignored;
} pc_groups;

static inline bool pc_same_groups(pc_groups a, pc_groups b)
{
    return a.own == b.own && a.ignored == b.ignored;
}

static inline bool pc_groups_meet(pc_groups a, pc_groups b)
{
    return !((a.own & b.ignored) | (b.own & a.ignored));
}

/* The neighbours of a slot in a doubly linked list. 0 stands for none. */
typedef struct {
    int32_t next, previous;
} pc_links;

typedef struct {
    pc_rect box;
    pc_links in_bucket, in_grid;
    int32_t grid;    /* category * PC_SIZE_CLASSES + size class */
    uint32_t bucket; /* in the hash table */
} pc_indexed_box;

typedef struct {
    pc_groups groups;
    int32_t other_end; /* in the first and the last box of a run; 0 in those between */
} pc_grouped_box;

typedef struct {
    int32_t first, count; /* the list of all of its boxes */
    pc_point largest;     /* no box in the grid is wider or higher than this */
    pc_point cell_shift;  /* a cell's width and height, as powers of two */
} pc_box_grid;

/* All zeros is an empty index with no slots. */
typedef struct {
    pc_indexed_box *boxes;   /* by slot; slot 0 is never used */
    pc_grouped_box *grouped; /* by slot; NULL in an index from pc_box_index_new */
    bool has_runs;           /* whether any box has ever ignored a group */
    int32_t *buckets;        /* the first slot in each */
    int32_t capacity;        /* the number of slots: 0, or a power of two */
    int hash_shift;
    int halvings; /* The smallest cells have 32 pixels a side, halved this many times: 0 to 3. */
    unsigned categories;              /* a bit for each category that has a box */
    uint64_t occupied[PC_CATEGORIES]; /* a bit for each size class that has a box */
    pc_box_grid grids[PC_CATEGORIES * PC_SIZE_CLASSES];
} pc_box_index;

/* Makes an empty index with at least the slots 1 to `count`, for searches with rectangles that are
 * about `side` pixels across. Returns false if memory ran out. */
bool pc_box_index_new(pc_box_index *index, int32_t count, int32_t side);
/* Makes a copy of an index with groups, or of an empty one. `capacity` is a power of two, and no
 * less than the original's. Returns false if memory ran out. */
bool pc_box_index_copy(pc_box_index *copy, const pc_box_index *index, int32_t capacity);
void pc_box_index_free(pc_box_index *index);

/* Lists `box` under a slot that is not in the index. Neither side may exceed PC_MAX_SIDE. */
void pc_box_index_add(pc_box_index *index, int32_t slot, int category, pc_rect box);
/* The same, for an index that has groups. */
void pc_box_index_add_grouped(pc_box_index *index, int32_t slot, int category, pc_rect box,
                              pc_groups groups);
/* These two need a slot that is in the index. */
void pc_box_index_remove(pc_box_index *index, int32_t slot);
void pc_box_index_shift(pc_box_index *index, int32_t slot, pc_point by);

/* Runs a statement for the slot of each box that overlaps `rect`, in no particular order.
 * `categories` has a bit for each category to search. It may skip the boxes that do not meet
 * `groups`, unless that is NULL. The statement must not change the index. */
#define PC_EACH_BOX(slot, index, groups, categories, rect) \
    PC_EACH_SLOT(slot, pc_box_search, pc_search_boxes, pc_next_box, index, groups, categories, rect)

/* The loop over a search of any `type`. `start` fills one in and returns it, and `next` returns
 * each of its slots and then 0. The outer loop runs once, so the statement may `break`. */
#define PC_EACH_SLOT(slot, type, start, next, ...)                                             \
    for (type slot##_state, *slot##_search = start(&slot##_state, __VA_ARGS__); slot##_search; \
         slot##_search = NULL)                                                                 \
        for (int32_t slot; (slot = next(slot##_search));)

typedef struct {
    const pc_box_index *index;
    const pc_groups *groups; /* NULL to search every run */
    pc_rect rect;
    unsigned categories; /* those that it has not begun */
    int category;
    uint64_t size_classes; /* those of `category` that it has not begun */
    int32_t grid;
    bool by_cell;        /* If not, it reads the grid's whole list, which is shorter. */
    pc_point cell, last; /* It goes row by row to the `last` cell. */
    int32_t first_column;
    int32_t next; /* the slot to test next in the current list, or 0 */
} pc_box_search;

pc_box_search *pc_search_boxes(pc_box_search *search, const pc_box_index *index,
                               const pc_groups *groups, unsigned categories, pc_rect rect);
int32_t pc_next_box(pc_box_search *search);

/* Whether any of `categories` has a box. */
static inline bool pc_box_index_has(const pc_box_index *index, unsigned categories)
{
    return index->categories & categories;
}

#endif
