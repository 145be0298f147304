/* Finds the states that a controller can reach, routes to a goal, and traps.
 *
 * reach_cells.h explains modes and cells, and reach_walk.h how a state's successors are found.
 */
#ifndef PC_REACH_SEARCH_H
#define PC_REACH_SEARCH_H

#include "core/mask/mask.h"
#include "core/search/reach_walk.h"

/* What is searched. A state is dead if it meets `avoid`. None outside the region is followed. */
typedef struct {
    pc_walker *steps;
    pc_walker *avoid; /* may be NULL */
    pc_point size;    /* of the region; at most PC_MAX_REGION_SIDE */
    uint32_t start_mode;
    pc_point start;
    /* Called now and then with the states found so far, and the bytes in use. False stops. */
    bool (*report)(void *context, int64_t states, size_t bytes);
    /* May be NULL. Called for states outside the region until it sets `escaped`, but beyond
     * the side that `down` points to, only for the first in each block and the first in each mode.
     * Those never escape. False stops. */
    bool (*leaves)(void *context, uint32_t mode, pc_point position, bool *escaped);
    pc_point down;
    void *context;
    size_t other_bytes;        /* in use by a calling function */
    size_t cells, next_report; /* for deciding when to report */
} pc_problem;

/* The living states whose shortest route takes some number of frames. */
typedef struct {
    pc_state_cell *cells; /* sorted by key */
    size_t count;
    int32_t farthest; /* the longest offset, on either axis, that any input gives any of them */
} pc_frame;

/* A state outside the region that is not dead, so that what can follow it is not known. */
typedef struct {
    bool found;
    pc_point position;
} pc_escape;

/* The result of a breadth-first search. Start with zero. */
typedef struct {
    PC_LIST(pc_frame) frames;
    int64_t states;
    size_t bytes;
    bool complete; /* within the region */
    pc_escape escape;
} pc_exploration;

/* One frame of a route: the input, and the state that it leads to. */
typedef struct {
    uint32_t input, mode;
    pc_point position;
} pc_route_step;

/* Start with zero, and free `steps` afterwards. */
typedef struct {
    bool found;
    pc_route_step *steps;
    size_t count;
} pc_route;

/* Finds up to `max_states` states. Those that meet `stop`, which may be NULL, count as dead too.
 * If this fails, `found` still holds every frame that was finished. */
bool pc_explore(pc_exploration *found, pc_problem *problem, pc_walker *stop, int64_t max_states);
void pc_exploration_free(pc_exploration *found);

/* Counts the states, taking each mode below `length` for `same_as[mode]`. */
bool pc_count_states(int64_t *count, const pc_exploration *found, const uint32_t *same_as,
                     size_t length);

/* A state and an input, and where they lead. */
typedef struct {
    uint32_t mode, input, next_mode;
    pc_point position, next_position;
} pc_sample;

/* Takes `count` samples, spread evenly over the states and inputs, of which there must be as many.
 */
bool pc_take_samples(pc_sample *samples, size_t count, const pc_exploration *found,
                     pc_walker *steps);

/* Appends a cell of mode 0 to `list` for each block in which states were found. With `within`, only
 * states of that set count. */
bool pc_list_positions(pc_cells *list, const pc_exploration *found, const pc_state_set *within);
/* The bounding box of a list's positions. */
pc_rect pc_cells_bounds(const pc_cells *list);
/* Sets the list's positions, moved by `origin`, in a mask whose box contains them. */
void pc_draw_cells(pc_mask *mask, const pc_cells *list, pc_point origin);

/* Finds a route with the fewest frames to a state that meets `goal`; or if that is NULL, to a state
 * of `targets`. Among those routes, it keeps to each input as long as it can, and otherwise takes
 * the first input that will do. So the result does not depend on how modes are numbered. */
bool pc_shortest_route(pc_route *route, const pc_exploration *found, pc_problem *problem,
                       pc_walker *goal, const pc_state_set *targets);

/* Start with zero, and free `positions` and `route.steps` afterwards. */
typedef struct {
    pc_cells positions; /* as from pc_list_positions */
    pc_route route;     /* a shortest one to a trap that does not meet the goal */
    pc_escape escape;   /* one that comes before the goal. Then there may be more traps. */
} pc_traps;

/* `found` must be complete. */
bool pc_find_traps(pc_traps *traps, const pc_exploration *found, pc_problem *problem,
                   pc_walker *goal);

/* For the reach_ files: call this for each cell of work, with the bytes that the caller holds. */
static inline bool pc_report_work(pc_problem *problem, int64_t states, size_t bytes)
{
    /* An answer for one state takes about as long as a whole cell does in the trees. */
    const size_t work = problem->cells++ + problem->steps->note_count;
    if (work < problem->next_report)
        return true;
    problem->next_report = work + 1024;
    bytes += problem->other_bytes + pc_walker_bytes(problem->steps);
    if (problem->avoid)
        bytes += pc_walker_bytes(problem->avoid);
    return problem->report(problem->context, states, bytes);
}

/* Those of a transition's bits that lead to a state of `set`. `corner` is that of their block. */
static inline uint64_t pc_leading_into(const pc_state_set *set, pc_point corner,
                                       const pc_transition *transition)
{
    const pc_point to = pc_add(corner, transition->offset);
    pc_moved_bits parts;
    pc_split_bits(&parts, to, transition->bits);
    uint64_t bits = 0;
    for (int i = 0; i < parts.count; i++) {
        const pc_point at = parts.corners[i];
        bits |= pc_bits_moved(parts.bits[i] & pc_states_at(set, transition->mode, at), at.x - to.x,
                              at.y - to.y);
    }
    return bits;
}

#endif
