/* What has been learned about a controller: a decision tree for each mode and input.
 *
 * A tree starts empty, and gains one path each time that the tracer runs the controller. It names
 * its questions about the level only by number, so it holds for every level. For example:
 *
 *     MOVE by (1, 2) from the start
 *       READ on_ground -- 1 --> RESULT: mode 4, where the move ended
 *                      -- 0 --> READ on_wall_right -- 0 --> RESULT: mode 9, where the move ended
 *                                                  -- 1 --> (not learned yet)
 *
 * A goal or a death is a controller with one input, whose resulting mode is 1 for yes and 0 for no.
 */
#ifndef PC_REACH_TREES_H
#define PC_REACH_TREES_H

#include "core/search/reach_cells.h"

/* What a coordinate is counted from. PC_FROM_START + n is the end of the path's nth move. */
enum { PC_FROM_ZERO, PC_FROM_START, PC_MAX_TRACED_MOVES = 14 };

typedef enum {
    PC_ASK,    /* Runs the probe at the place. The answer is the outcome's value. */
    PC_MOVE,   /* Runs the probe at the place, and keeps the outcome. The answer is always 0. */
    PC_READ,   /* The answer is an attribute of an outcome that was kept. */
    PC_RESULT, /* The path ends: the next state is at the place. The answer is its mode. */
    PC_QUESTION_KINDS
} pc_question_kind;

/* What PC_READ can read. The numbers below these three are the bits of pc_probe_outcome.flags. */
enum { PC_READ_VALUE = 7, PC_READ_DX, PC_READ_DY };

typedef struct {
    uint8_t kind;
    uint8_t from_x, from_y; /* with `offset`, these make up the place */
    uint8_t move;           /* which move a PC_MOVE makes or a PC_READ reads, as for `from_x` */
    uint32_t operand;       /* the probe, or for PC_READ the attribute */
    pc_point offset;
} pc_question;

/* A node is an index into its mode's array. Node 0 is no node, and node 1 + i is the root for
 * input i. Each of a node's children stands for one answer to its question. */
typedef struct {
    int32_t answer;    /* to the parent's question */
    uint32_t sibling;  /* the parent's next child */
    uint32_t question; /* an index into the questions, where 0 means that none has been learned */
    uint32_t child;    /* the first child; or for PC_RESULT, the mode */
} pc_tree_node;

typedef PC_LIST(pc_tree_node) pc_mode_trees;

/* Start with zero, and set `input_count`. */
typedef struct {
    uint32_t input_count;
    PC_LIST(pc_mode_trees) modes;
    PC_LIST(pc_question) questions; /* Question 0 is no question. */
    size_t bytes;
} pc_trees;

/* Returns the number of a new question, or 0 if memory ran out. */
uint32_t pc_trees_add_question(pc_trees *trees, pc_question question);

typedef enum { PC_PATH_ADDED, PC_PATH_CONFLICTS, PC_PATH_NO_MEMORY } pc_path_status;

/* Adds a path of `length` questions to a tree. `path` holds each question followed by its answer,
 * and only its last question is a PC_RESULT. It conflicts if the tree already goes on differently
 * after the same answers. */
pc_path_status pc_trees_add_path(pc_trees *trees, uint32_t mode, uint32_t input,
                                 const int32_t *path, size_t length);

void pc_trees_free(pc_trees *trees);

/* The child of `parent` for this answer, or 0 if it has not been learned. The root for an input
 * counts as the child of node 0 whose answer is that input. */
static inline uint32_t pc_tree_child(const pc_trees *trees, uint32_t mode, uint32_t parent,
                                     int32_t answer)
{
    if (!parent && (mode >= trees->modes.count || !trees->modes.items[mode].count))
        return 0;
    const pc_tree_node *nodes = trees->modes.items[mode].items;
    if (!parent)
        return nodes[1 + answer].question ? 1 + (uint32_t)answer : 0;
    uint32_t child = nodes[parent].child;
    while (child && nodes[child].answer != answer)
        child = nodes[child].sibling;
    return child;
}

#endif
