/* Reads a shortest route out of an exploration, whose frames do not say where a state came from.
 *
 * 1. Find the first frame that has states at the goal, and mark those states.
 * 2. Go back frame by frame, and mark each state that has a marked successor.
 * 3. Go forward from the start, always to a marked state.
 */
#include "core/search/reach_search.h"

#include <stdlib.h>

typedef struct {
    const pc_exploration *found;
    pc_problem *problem;
    pc_state_set marked;
    pc_cells list; /* the marked states again, the last frame's first */
    size_t *ends;  /* for each frame, where its part of `list` ends */
} route_finder;

static bool report(route_finder *self)
{
    size_t bytes = self->found->bytes + self->marked.bytes + PC_LIST_BYTES(self->list);
    return pc_report_work(self->problem, self->found->states, bytes);
}

/* Lists the goal's states in the first frame that has any, and sets `last` to that frame. */
static bool list_targets(route_finder *self, pc_walker *goal, const pc_state_set *targets,
                         size_t *last)
{
    for (size_t frame = 0; frame < self->found->frames.count && !self->list.count; frame++) {
        *last = frame;
        for (size_t i = 0; i < self->found->frames.items[frame].count; i++) {
            pc_state_cell cell = self->found->frames.items[frame].cells[i];
            if (!goal)
                cell.bits &= pc_states_at(targets, pc_cell_mode(cell), pc_cell_corner(cell));
            if (!report(self) || (goal && !pc_walk_condition(goal, cell, &cell.bits)) ||
                (cell.bits && !PC_APPEND(self->list, cell)))
                return false;
        }
    }
    return true;
}

/* Sets `leading` to those of the cell's bits that `input` takes to a marked state. */
static bool leading_to_marked(route_finder *self, pc_state_cell cell, uint32_t input,
                              uint64_t *leading, pc_transitions *found)
{
    if (!pc_walk(self->problem->steps, cell, input, found))
        return false;
    *leading = 0;
    for (int i = 0; i < found->count; i++)
        *leading |= pc_leading_into(&self->marked, pc_cell_corner(cell), &found->items[i]);
    return true;
}

static pc_rect block_of(pc_state_cell cell)
{
    return pc_rect_at(pc_cell_corner(cell), (pc_point){8, 8});
}

/* Lists the frame's states that have a marked successor. `near` contains all such successors. */
static bool list_predecessors(route_finder *self, const pc_frame *frame, pc_rect near)
{
    near = pc_rect_grown(near, pc_min(frame->farthest, PC_MAX_REGION_SIDE));
    pc_transitions found;
    for (size_t i = 0; i < frame->count; i++) {
        pc_state_cell rest = frame->cells[i];
        if (!pc_rects_meet(block_of(rest), near))
            continue;
        for (uint32_t input = 0; rest.bits && input < self->problem->steps->trees->input_count;
             input++) {
            uint64_t leading;
            if (!leading_to_marked(self, rest, input, &leading, &found))
                return false;
            rest.bits &= ~leading;
        }
        rest.bits ^= frame->cells[i].bits;
        if (!report(self) || (rest.bits && !PC_APPEND(self->list, rest)))
            return false;
    }
    return true;
}

static bool mark_backwards(route_finder *self, size_t last)
{
    for (size_t frame = last, first = 0;; frame--) {
        if (!pc_add_states(&self->marked, self->list.items + first, self->list.count - first))
            return false;
        pc_rect near = {0};
        for (; first < self->list.count; first++)
            near = pc_rect_join(near, block_of(self->list.items[first]));
        self->ends[frame] = first;
        if (!frame)
            return true;
        if (!list_predecessors(self, &self->found->frames.items[frame - 1], near))
            return false;
    }
}

static bool go_forwards(route_finder *self, pc_route *route)
{
    pc_route_step at = {0, self->problem->start_mode, self->problem->start};
    pc_transitions found;
    for (size_t frame = 0; frame < route->count; frame++) {
        /* With this frame unmarked too, a marked successor can only be in the next one. */
        for (size_t i = self->ends[frame + 1]; i < self->ends[frame]; i++)
            pc_remove_states(&self->marked, self->list.items[i]);
        uint64_t leading = 0;
        for (uint32_t next = 0;; at.input = next++) {
            if (at.input == self->problem->steps->trees->input_count ||
                !leading_to_marked(self, pc_cell_of(at.mode, at.position), at.input, &leading,
                                   &found))
                return false;
            if (leading)
                break;
        }
        at.mode = found.items[0].mode;
        at.position = pc_add(at.position, found.items[0].offset);
        route->steps[frame] = at;
    }
    return true;
}

bool pc_shortest_route(pc_route *route, const pc_exploration *found, pc_problem *problem,
                       pc_walker *goal, const pc_state_set *targets)
{
    route_finder self = {.found = found, .problem = problem};
    size_t last = 0;
    bool done = list_targets(&self, goal, targets, &last);
    if (done && self.list.count) {
        *route = (pc_route){true, calloc(last + 1, sizeof(pc_route_step)), last};
        self.ends = calloc(last + 1, sizeof *self.ends);
        done =
            route->steps && self.ends && mark_backwards(&self, last) && go_forwards(&self, route);
    }
    free(self.ends);
    pc_cells_free(&self.list);
    pc_block_table_free(&self.marked, false);
    return done;
}
