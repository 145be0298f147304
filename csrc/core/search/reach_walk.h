/* Follows a controller's decision trees in one level, for all the states of a cell at once.
 *
 * A *probe* is one question to the level, such as "move by (1, 2)". It is run once at each position
 * where it is needed, and its outcome is kept. Positions of a block that have the same outcome go
 * down the tree together.
 *
 * Where a tree has a *gap*, the walker asks its owner. The owner either adds the missing path, or
 * answers for that one state. The second is for code that cannot be traced, or is not worth it.
 * Such an answer stands even once the path is added, so that every pass sees the same successors.
 */
#ifndef PC_REACH_WALK_H
#define PC_REACH_WALK_H

#include "core/search/reach_trees.h"

typedef struct {
    pc_point moved; /* how far a move went */
    uint32_t flags; /* a move's flags */
    int32_t value;  /* the number of the sensors that a move touched, or of any other answer */
} pc_probe_outcome;

/* Some of a cell's states, which all move by the same offset and get the same mode. */
typedef struct {
    uint64_t bits;
    pc_point offset;
    uint32_t mode;
} pc_transition;

/* A state and an input for which the trees have no path. */
typedef struct {
    uint32_t mode, input;
    pc_point position;
    uint32_t answered; /* how many states have had an answer of their own at this gap */
    int waiting;       /* how many are at it now */
} pc_gap;

/* An entry of the walker's hash table: the answer for one state and input, or a gap's count. */
typedef struct {
    uint64_t key;
    uint32_t detail; /* the rest of the key; 0 if the entry is unused */
    uint32_t number; /* the next mode, or the count */
    pc_point offset;
} pc_note;

/* Start with zero, and set the members up to `context`. The callbacks get level coordinates, and
 * return false to stop the search. They may add to `trees`. */
typedef struct {
    const pc_trees *trees;
    pc_point origin; /* the region's top left corner, in level coordinates */
    bool (*probe)(void *context, const pc_question *question, pc_point position,
                  pc_probe_outcome *found);
    /* Adds the state's path to the trees, or else fills in `answer`, with any bits but 0. */
    bool (*learn)(void *context, const pc_gap *gap, pc_transition *answer);
    void *context;
    pc_block_table outcomes; /* a row for each probe */
    pc_state_set answered;   /* the states that have a note for some input */
    pc_note *notes;
    size_t note_count, note_capacity; /* The capacity is 0 or a power of two. */
    bool inconsistent; /* A walk failed because `learn` added a path other than the state's. */
} pc_walker;

static inline size_t pc_walker_bytes(const pc_walker *walker)
{
    return walker->trees->bytes + walker->outcomes.bytes + walker->answered.bytes +
           walker->note_capacity * sizeof(pc_note);
}

typedef struct {
    int count;
    pc_transition items[64];
} pc_transitions;

/* Finds what `input` does to each state of `cell`. Like every reach_ function that takes a walker
 * or a search, it returns false if memory ran out or a callback returned false. */
bool pc_walk(pc_walker *walker, pc_state_cell cell, uint32_t input, pc_transitions *found);

/* For a goal or a death: sets `met` to those of the cell's bits that meet it. */
bool pc_walk_condition(pc_walker *walker, pc_state_cell cell, uint64_t *met);

/* Frees what the walker has kept, but not the trees. */
void pc_walker_free(pc_walker *walker);

#endif
