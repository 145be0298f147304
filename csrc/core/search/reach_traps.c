/* Finds traps: states that can be reached without meeting the goal, and that have no way out.
 *
 * At first every state that does not meet the goal counts as *stuck*. A state is released if it has
 * a successor that is not stuck, which may be dead, outside the region, at the goal, or released.
 * What remains can reach neither the goal nor a death.
 *
 * A release can only matter to the state's predecessors. They are found through *links*. A link
 * says that somewhere a state of one mode goes to another mode by some offset. A longer step,
 * such as a teleport, has another offset from each start, so it is noted by its two cells instead.
 */
#include "core/search/reach_search.h"

#include <stdlib.h>
#include <string.h>

enum {
    MAX_LINK_OFFSET = 64,
    RECENT_LINKS = 1024,
};

typedef struct {
    const pc_exploration *found;
    pc_problem *problem;
    pc_state_set stuck;
    pc_cells released;    /* states whose predecessors have not been tested yet */
    pc_cells candidates;  /* states to test next */
    pc_cells links;       /* Only the keys are used. They sort by the mode that is reached. */
    size_t links_to_sort; /* the count at which repeated links are removed again */
    uint64_t recent_links[RECENT_LINKS];
    /* Each has the key of the cell that is reached, and as its bits, the key of the one that is
     * left. Once all are known, they are sorted. */
    pc_cells long_steps;
} trap_finder;

static uint64_t link_key(uint32_t from, uint32_t to, pc_point offset)
{
    return (uint64_t)to << 40 | (uint64_t)from << 16 | (uint64_t)(offset.y + 128) << 8 |
           (uint64_t)(offset.x + 128);
}

static size_t bytes_of(const trap_finder *self)
{
    return self->found->bytes + self->stuck.bytes + PC_LIST_BYTES(self->released) +
           PC_LIST_BYTES(self->candidates) + PC_LIST_BYTES(self->long_steps) +
           PC_LIST_BYTES(self->links);
}

static bool report(trap_finder *self)
{
    return pc_report_work(self->problem, self->found->states, bytes_of(self));
}

static bool add_long_step(trap_finder *self, pc_state_cell from, const pc_transition *transition,
                          uint64_t bits)
{
    pc_moved_bits parts;
    pc_split_bits(&parts, pc_add(pc_cell_corner(from), transition->offset), bits);
    for (int part = 0; part < parts.count; part++) {
        const pc_state_cell step = {pc_cell_key(transition->mode, parts.corners[part]), from.key};
        const size_t count = self->long_steps.count;
        if (count && !memcmp(&self->long_steps.items[count - 1], &step, sizeof step))
            continue;
        if (!PC_APPEND(self->long_steps, step))
            return false;
    }
    return true;
}

static int compare_long_steps(const void *a, const void *b)
{
    const uint64_t left = ((const pc_state_cell *)a)->key, right = ((const pc_state_cell *)b)->key;
    return (left > right) - (left < right);
}

/* `bits` are those of the transition's states that it takes to stuck ones. */
static bool add_link(trap_finder *self, pc_state_cell from, const pc_transition *transition,
                     uint64_t bits)
{
    if (pc_longer_side(transition->offset) > MAX_LINK_OFFSET)
        return add_long_step(self, from, transition, bits);
    const uint64_t key = link_key(pc_cell_mode(from), transition->mode, transition->offset);
    uint64_t *recent = &self->recent_links[(key * 0x9e3779b97f4a7c15u >> 40) % RECENT_LINKS];
    if (*recent == key)
        return true;
    *recent = key;
    if (self->links.count > self->links_to_sort) {
        if (!pc_cells_merge(&self->links))
            return false;
        self->links_to_sort = 2 * self->links.count;
    }
    return PC_APPEND(self->links, (pc_state_cell){key, 0});
}

/* Releases those of the candidates that have a successor which is not stuck, and empties the list.
 * With `linking`, it adds the links of those that stay stuck. */
static bool test_candidates(trap_finder *self, bool linking)
{
    pc_walker *steps = self->problem->steps;
    pc_transitions found;
    for (size_t i = 0; i < self->candidates.count; i++) {
        pc_state_cell cell = self->candidates.items[i];
        const pc_point corner = pc_cell_corner(cell);
        const uint64_t before = cell.bits &= pc_states_at(&self->stuck, pc_cell_mode(cell), corner);
        for (uint32_t input = 0; cell.bits && input < steps->trees->input_count; input++) {
            if (!pc_walk(steps, cell, input, &found))
                return false;
            for (const pc_transition *t = found.items; t < found.items + found.count; t++) {
                const uint64_t staying = pc_leading_into(&self->stuck, corner, t);
                cell.bits &= staying | ~t->bits;
                if (linking && staying && !add_link(self, cell, t, staying))
                    return false;
            }
        }
        cell.bits ^= before;
        pc_remove_states(&self->stuck, cell);
        if (!report(self) || (cell.bits && !PC_APPEND(self->released, cell)))
            return false;
    }
    self->candidates.count = 0;
    return true;
}

/* The index in a sorted list of the first cell whose key is at least `key`. */
static size_t first_from(const pc_cells *list, uint64_t key)
{
    size_t low = 0, high = list->count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (list->items[middle].key < key)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* Makes a candidate of each stuck state that `link` would take to one of `count` released cells. */
static bool follow_link(trap_finder *self, uint64_t link, const pc_state_cell *cells, size_t count)
{
    const uint32_t mode = link >> 16 & (PC_MAX_MODES - 1);
    const pc_point offset = {(int32_t)(link & 255) - 128, (int32_t)(link >> 8 & 255) - 128};
    for (size_t i = 0; i < count; i++) {
        pc_moved_bits parts;
        pc_split_bits(&parts, pc_subtract(pc_cell_corner(cells[i]), offset), cells[i].bits);
        for (int part = 0; part < parts.count; part++) {
            const pc_point at = parts.corners[part];
            const uint64_t bits = parts.bits[part] & pc_states_at(&self->stuck, mode, at);
            if (bits && !PC_APPEND(self->candidates, (pc_state_cell){pc_cell_key(mode, at), bits}))
                return false;
        }
    }
    return report(self);
}

/* Makes a candidate of each cell that has a long step to the one with this key. */
static bool follow_long_steps(trap_finder *self, uint64_t key)
{
    const pc_cells *steps = &self->long_steps;
    for (size_t i = first_from(steps, key); i < steps->count && steps->items[i].key == key; i++)
        if (!PC_APPEND(self->candidates, (pc_state_cell){steps->items[i].bits, UINT64_MAX}))
            return false;
    return true;
}

/* Lists the candidates for all the released states, and empties that list. */
static bool list_candidates(trap_finder *self)
{
    if (!pc_cells_merge(&self->released))
        return false;
    const pc_state_cell *cells = self->released.items;
    for (size_t first = 0, end = 0; first < self->released.count; first = end) {
        const uint32_t mode = pc_cell_mode(cells[first]);
        while (end < self->released.count && pc_cell_mode(cells[end]) == mode)
            end++;
        for (size_t i = first_from(&self->links, pc_cell_key(mode, (pc_point){0, 0}));
             i < self->links.count && pc_cell_mode(self->links.items[i]) == mode; i++)
            if (!follow_link(self, self->links.items[i].key, cells + first, end - first))
                return false;
    }
    for (size_t i = 0; i < self->released.count; i++)
        if (!follow_long_steps(self, cells[i].key))
            return false;
    self->released.count = 0;
    return pc_cells_merge(&self->candidates);
}

/* Fills `stuck` with the states that do not meet the goal. */
static bool start_stuck(trap_finder *self, pc_walker *goal)
{
    for (size_t frame = 0; frame < self->found->frames.count; frame++)
        for (size_t i = 0; i < self->found->frames.items[frame].count; i++) {
            pc_state_cell cell = self->found->frames.items[frame].cells[i];
            uint64_t met;
            if (!report(self) || !pc_walk_condition(goal, cell, &met))
                return false;
            cell.bits &= ~met;
            if (!pc_add_states(&self->stuck, &cell, 1))
                return false;
        }
    return true;
}

static bool release_all(trap_finder *self)
{
    for (uint32_t mode = 0; mode < self->stuck.rows.count; mode++)
        if (!pc_list_states(&self->candidates, &self->stuck, mode) || !test_candidates(self, true))
            return false;
    if (!pc_cells_merge(&self->links))
        return false;
    if (self->long_steps.count)
        qsort(self->long_steps.items, self->long_steps.count, sizeof(pc_state_cell),
              compare_long_steps);
    while (self->released.count)
        if (!list_candidates(self) || !test_candidates(self, false))
            return false;
    return true;
}

/* A stuck state is no trap if it can be reached only through the goal, and such an escape does not
 * matter. So this searches again, and stops at the goal. */
static bool list_traps(trap_finder *self, pc_walker *goal, pc_traps *traps)
{
    for (uint32_t mode = 0; mode < self->stuck.rows.count && !self->candidates.count; mode++)
        if (!pc_list_states(&self->candidates, &self->stuck, mode))
            return false;
    if (!self->candidates.count && !self->found->escape.found)
        return true;
    pc_exploration before_goal = {0};
    self->problem->other_bytes = bytes_of(self);
    bool done = pc_explore(&before_goal, self->problem, goal, INT64_MAX) &&
                pc_list_positions(&traps->positions, &before_goal, &self->stuck) &&
                pc_shortest_route(&traps->route, &before_goal, self->problem, NULL, &self->stuck);
    traps->escape = before_goal.escape;
    self->problem->other_bytes = 0;
    pc_exploration_free(&before_goal);
    return done;
}

bool pc_find_traps(pc_traps *traps, const pc_exploration *found, pc_problem *problem,
                   pc_walker *goal)
{
    trap_finder self = {.found = found, .problem = problem};
    bool done = start_stuck(&self, goal) && release_all(&self);
    pc_cells_free(&self.released);
    pc_cells_free(&self.candidates);
    pc_cells_free(&self.links);
    pc_cells_free(&self.long_steps);
    done = done && list_traps(&self, goal, traps);
    pc_cells_free(&self.candidates);
    pc_block_table_free(&self.stuck, false);
    return done;
}
