/* The breadth-first search for every state that can be reached. */
#include "core/search/reach_search.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    pc_exploration *found;
    pc_problem *problem;
    pc_state_set seen;   /* dead states too */
    pc_cells next;       /* the states that were first seen in this frame */
    pc_state_set fallen; /* Mode 0 marks the blocks below the region that states fell into. */
} explorer;

/* Those positions of the block at `corner` that are in the region. */
static inline uint64_t inside(pc_point size, pc_point corner)
{
    if (!pc_rect_has(pc_rect_at((pc_point){0, 0}, size), corner))
        return 0;
    if (corner.x + 8 <= size.x && corner.y + 8 <= size.y)
        return UINT64_MAX;
    return pc_bits_moved(UINT64_MAX, pc_min(size.x - corner.x - 8, 0),
                         pc_min(size.y - corner.y - 8, 0));
}

static bool has_fallen(const pc_problem *problem, pc_point p)
{
    const pc_point down = problem->down;
    return (down.x < 0 && p.x < 0) || (down.x > 0 && p.x >= problem->size.x) ||
           (down.y < 0 && p.y < 0) || (down.y > 0 && p.y >= problem->size.y);
}

/* Sets `is_new` if no fall had this key. */
static bool note_fall(explorer *self, uint32_t mode, pc_point corner, bool *is_new)
{
    pc_slot *slot = pc_make_slot(&self->fallen, mode, corner);
    if (slot && !slot->bits++)
        *is_new = true;
    return slot != NULL;
}

/* Looks for an escape among states that are outside the region. */
static bool leave(explorer *self, uint32_t mode, pc_point corner, uint64_t bits)
{
    const pc_problem *problem = self->problem;
    pc_escape *escape = &self->found->escape;
    for (; problem->leaves && bits && !escape->found; bits &= bits - 1) {
        escape->position = pc_first_position(corner, bits);
        bool ignored, *escaped = &escape->found;
        if (has_fallen(problem, escape->position)) {
            bool is_new = false;
            if (!note_fall(self, 0, corner, &is_new) ||
                !note_fall(self, mode, (pc_point){0, 0}, &is_new))
                return false;
            if (!is_new)
                continue;
            escaped = &ignored;
        }
        if (!problem->leaves(problem->context, mode, escape->position, escaped))
            return false;
    }
    return true;
}

static inline bool arrive(explorer *self, uint32_t mode, pc_point corner, uint64_t bits)
{
    const uint64_t outside = bits & ~inside(self->problem->size, corner);
    if (outside && !leave(self, mode, corner, outside))
        return false;
    if (!(bits ^= outside))
        return true;
    pc_slot *seen = pc_make_slot(&self->seen, mode, corner);
    if (!seen)
        return false;
    bits &= ~seen->bits;
    seen->bits |= bits;
    return !bits || PC_APPEND(self->next, (pc_state_cell){pc_cell_key(mode, corner), bits});
}

static bool report(explorer *self)
{
    size_t bytes = self->found->bytes + self->seen.bytes + PC_LIST_BYTES(self->next);
    return pc_report_work(self->problem, self->found->states, bytes);
}

/* Tries every input on every state of the frame. */
static bool expand(explorer *self, pc_frame *frame)
{
    pc_walker *steps = self->problem->steps;
    pc_transitions found;
    for (size_t i = 0; i < frame->count; i++) {
        const pc_state_cell cell = frame->cells[i];
        if (!report(self))
            return false;
        for (uint32_t input = 0; input < steps->trees->input_count; input++) {
            if (!pc_walk(steps, cell, input, &found))
                return false;
            for (const pc_transition *t = found.items; t < found.items + found.count; t++) {
                frame->farthest = pc_max(frame->farthest, pc_longer_side(t->offset));
                pc_moved_bits parts;
                pc_split_bits(&parts, pc_add(pc_cell_corner(cell), t->offset), t->bits);
                for (int part = 0; part < parts.count; part++)
                    if (!arrive(self, t->mode, parts.corners[part], parts.bits[part]))
                        return false;
            }
        }
    }
    return true;
}

/* Removes the new states that meet the condition, which may be NULL. */
static bool remove_dead(explorer *self, pc_walker *condition)
{
    if (!condition)
        return true;
    size_t kept = 0;
    for (size_t i = 0; i < self->next.count; i++) {
        pc_state_cell cell = self->next.items[i];
        uint64_t dead;
        if (!report(self) || !pc_walk_condition(condition, cell, &dead))
            return false;
        if (cell.bits &= ~dead)
            self->next.items[kept++] = cell;
    }
    self->next.count = kept;
    return true;
}

/* Keeps at most `allowed` of the list's states. Returns how many it had. */
static int64_t truncate_states(pc_cells *list, int64_t allowed)
{
    int64_t total = 0;
    size_t kept = 0;
    for (size_t i = 0; i < list->count; i++) {
        pc_state_cell *cell = &list->items[i];
        total += pc_popcount(cell->bits);
        for (int64_t extra = total - allowed; extra > 0 && cell->bits; extra--)
            cell->bits &= cell->bits - 1;
        kept += cell->bits != 0;
    }
    list->count = kept;
    return total;
}

static bool add_frame(pc_exploration *found, const pc_cells *cells)
{
    const size_t bytes = cells->count * sizeof(pc_state_cell);
    pc_frame frame = {.count = cells->count};
    if (!PC_RESERVE(found->frames) || !(frame.cells = malloc(bytes)))
        return false;
    memcpy(frame.cells, cells->items, bytes);
    found->frames.items[found->frames.count++] = frame;
    found->bytes += bytes + 2 * sizeof frame;
    return true;
}

static bool search(explorer *self, pc_walker *stop, int64_t max_states)
{
    pc_exploration *found = self->found;
    const pc_point start = self->problem->start, corner = {start.x & ~7, start.y & ~7};
    if (!arrive(self, self->problem->start_mode, corner, (uint64_t)1 << pc_bit_index(start)))
        return false;
    for (;;) {
        if (!pc_cells_merge(&self->next) || !remove_dead(self, self->problem->avoid) ||
            !remove_dead(self, stop))
            return false;
        const int64_t allowed = max_states - found->states;
        const int64_t count = truncate_states(&self->next, allowed);
        if (self->next.count && !add_frame(found, &self->next))
            return false;
        found->states += count < allowed ? count : allowed;
        found->complete = !count;
        if (!count || count > allowed)
            return true;
        self->next.count = 0;
        if (!expand(self, &found->frames.items[found->frames.count - 1]))
            return false;
    }
}

bool pc_explore(pc_exploration *found, pc_problem *problem, pc_walker *stop, int64_t max_states)
{
    explorer self = {.found = found, .problem = problem};
    bool done = search(&self, stop, max_states);
    pc_block_table_free(&self.seen, false);
    pc_block_table_free(&self.fallen, false);
    pc_cells_free(&self.next);
    return done;
}

void pc_exploration_free(pc_exploration *found)
{
    for (size_t i = 0; i < found->frames.count; i++)
        free(found->frames.items[i].cells);
    free(found->frames.items);
    *found = (pc_exploration){0};
}

bool pc_count_states(int64_t *count, const pc_exploration *found, const uint32_t *same_as,
                     size_t length)
{
    pc_state_set seen = {0};
    bool done = true;
    *count = 0;
    for (size_t frame = 0; frame < found->frames.count; frame++)
        for (size_t i = 0; done && i < found->frames.items[frame].count; i++) {
            const pc_state_cell cell = found->frames.items[frame].cells[i];
            const uint32_t mode = pc_cell_mode(cell);
            pc_slot *slot =
                pc_make_slot(&seen, mode < length ? same_as[mode] : mode, pc_cell_corner(cell));
            if ((done = slot != NULL)) {
                *count += pc_popcount(cell.bits & ~slot->bits);
                slot->bits |= cell.bits;
            }
        }
    pc_block_table_free(&seen, false);
    return done;
}

bool pc_take_samples(pc_sample *samples, size_t count, const pc_exploration *found,
                     pc_walker *steps)
{
    const uint64_t inputs = steps->trees->input_count, total = (uint64_t)found->states * inputs;
    uint64_t passed = 0; /* the states of the cells so far */
    size_t frame = 0, i = 0;
    for (size_t taken = 0; taken < count; taken++) {
        /* The second term keeps the samples from falling into step with the inputs. */
        const uint64_t gap = total / count, extra = total % count * taken / count;
        const uint64_t wanted = taken * gap + extra + (taken * 0x9e3779b97f4a7c15u >> 24) % gap;
        pc_state_cell cell = found->frames.items[frame].cells[i];
        while (passed + (uint64_t)pc_popcount(cell.bits) <= wanted / inputs) {
            passed += (uint64_t)pc_popcount(cell.bits);
            if (++i == found->frames.items[frame].count) {
                frame++;
                i = 0;
            }
            cell = found->frames.items[frame].cells[i];
        }
        for (uint64_t skipped = passed; skipped < wanted / inputs; skipped++)
            cell.bits &= cell.bits - 1;
        const pc_point at = pc_first_position(pc_cell_corner(cell), cell.bits);
        const uint32_t mode = pc_cell_mode(cell), input = (uint32_t)(wanted % inputs);
        pc_transitions next;
        if (!pc_walk(steps, pc_cell_of(mode, at), input, &next))
            return false;
        samples[taken] =
            (pc_sample){mode, input, next.items[0].mode, at, pc_add(at, next.items[0].offset)};
    }
    return true;
}

bool pc_list_positions(pc_cells *list, const pc_exploration *found, const pc_state_set *within)
{
    pc_state_set positions = {0};
    bool done = true;
    for (size_t frame = 0; frame < found->frames.count; frame++)
        for (size_t i = 0; done && i < found->frames.items[frame].count; i++) {
            pc_state_cell cell = found->frames.items[frame].cells[i];
            if (within)
                cell.bits &= pc_states_at(within, pc_cell_mode(cell), pc_cell_corner(cell));
            cell.key = pc_cell_key(0, pc_cell_corner(cell));
            done = pc_add_states(&positions, &cell, 1);
        }
    done = done && pc_list_states(list, &positions, 0);
    pc_block_table_free(&positions, false);
    return done;
}

pc_rect pc_cells_bounds(const pc_cells *list)
{
    pc_rect bounds = {0};
    for (size_t i = 0; i < list->count; i++)
        for (uint64_t bits = list->items[i].bits; bits; bits &= bits - 1) {
            pc_point p = pc_first_position(pc_cell_corner(list->items[i]), bits);
            bounds = pc_rect_join(bounds, pc_rect_between(p, p));
        }
    return bounds;
}

void pc_draw_cells(pc_mask *mask, const pc_cells *list, pc_point origin)
{
    for (size_t i = 0; i < list->count; i++)
        for (uint64_t bits = list->items[i].bits; bits; bits &= bits - 1) {
            pc_point p = pc_add(pc_first_position(pc_cell_corner(list->items[i]), bits), origin);
            int32_t column = p.x - mask->box.x0;
            *pc_mask_word(mask, column >> 6, p.y) |= (uint64_t)1 << (column & 63);
        }
}
