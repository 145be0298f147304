/* Walks a decision tree with a cell's states, and keeps the outcomes of its probes. */
#include "core/search/reach_walk.h"

#include <stdlib.h>
#include <string.h>

/* The positions of a block at which a probe has the same outcome. */
typedef struct {
    uint64_t bits;
    pc_probe_outcome outcome;
} outcome_group;

typedef struct {
    uint8_t group_of[64]; /* 1 + the index of each position's group; 0 if it has not been probed */
    uint32_t count;
    outcome_group groups[];
} block_outcomes;

/* Runs the probe at `p`, and adds the position to the group for its outcome. */
static const outcome_group *run_probe(pc_walker *walker, pc_question question, pc_point p)
{
    pc_probe_outcome outcome = {0};
    pc_slot *slot;
    if (!walker->probe(walker->context, &question, pc_add(p, walker->origin), &outcome) ||
        !(slot = pc_make_slot(&walker->outcomes, question.operand, p)))
        return NULL;
    block_outcomes *block = slot->pointer;
    const uint32_t count = block ? block->count : 0;
    uint32_t group = 0;
    while (group < count && memcmp(&block->groups[group].outcome, &outcome, sizeof outcome))
        group++;
    if (group == count) {
        if (!(block = realloc(block, sizeof *block + (count + 1) * sizeof(outcome_group))))
            return NULL;
        if (!count)
            memset(block, 0, sizeof *block);
        block->groups[block->count++] = (outcome_group){0, outcome};
        slot->pointer = block;
        walker->outcomes.bytes += sizeof(outcome_group) + (count ? 0 : sizeof *block);
    }
    block->groups[group].bits |= (uint64_t)1 << pc_bit_index(p);
    block->group_of[pc_bit_index(p)] = (uint8_t)(group + 1);
    return &block->groups[group];
}

/* The group that `p` belongs to, which is valid until the next probe. NULL means failure. */
static inline const outcome_group *group_at(pc_walker *walker, pc_question question, pc_point p)
{
    const pc_slot *slot = pc_find_slot(&walker->outcomes, question.operand, p);
    const block_outcomes *block = slot ? slot->pointer : NULL;
    const int group = block ? block->group_of[pc_bit_index(p)] : 0;
    return group ? &block->groups[group - 1] : run_probe(walker, question, p);
}

/* The entry with this key, or else the unused one in which it belongs. */
static pc_note *find_note(pc_note *notes, size_t capacity, uint64_t key, uint32_t detail)
{
    uint64_t hash = (key ^ key >> 29) * 0x9e3779b97f4a7c15u + detail;
    for (hash = (hash ^ hash >> 32) * 0xbf58476d1ce4e5b9u >> 32;; hash++) {
        pc_note *note = &notes[hash & (capacity - 1)];
        if (!note->detail || (note->key == key && note->detail == detail))
            return note;
    }
}

/* Makes room for two more notes. */
static bool reserve_notes(pc_walker *walker)
{
    if (walker->note_count + 2 <= walker->note_capacity / 4 * 3)
        return true;
    const size_t capacity = walker->note_capacity ? 2 * walker->note_capacity : 64;
    pc_note *notes = calloc(capacity, sizeof *notes);
    if (!notes)
        return false;
    for (size_t i = 0; i < walker->note_capacity; i++) {
        const pc_note note = walker->notes[i];
        if (note.detail)
            *find_note(notes, capacity, note.key, note.detail) = note;
    }
    free(walker->notes);
    walker->notes = notes;
    walker->note_capacity = capacity;
    return true;
}

static void put_note(pc_walker *walker, pc_note note)
{
    pc_note *entry = find_note(walker->notes, walker->note_capacity, note.key, note.detail);
    walker->note_count += !entry->detail;
    *entry = note;
}

typedef struct {
    pc_walker *walker;
    uint32_t mode, input;
    pc_point corner;
    pc_transitions *found;
    /* By a question's `move`: each move's outcome, and its end as an offset from the start. */
    pc_probe_outcome moves[PC_FROM_START + 1 + PC_MAX_TRACED_MOVES];
    pc_point ends[PC_FROM_START + 1 + PC_MAX_TRACED_MOVES];
} cell_walk;

static inline int32_t attribute_of(const pc_probe_outcome *outcome, uint32_t attribute)
{
    if (attribute < PC_READ_VALUE)
        return outcome->flags >> attribute & 1;
    if (attribute == PC_READ_VALUE)
        return outcome->value;
    return attribute == PC_READ_DX ? outcome->moved.x : outcome->moved.y;
}

/* The `detail` of the note for the first state of `bits`. It is odd, while a gap's is even. */
static uint32_t detail_of(const cell_walk *walk, uint64_t bits)
{
    return (walk->input * 64 + (uint32_t)pc_lowest_bit(bits)) * 2 + 1;
}

static void add_own_transition(cell_walk *walk, uint64_t bits, pc_note note)
{
    walk->found->items[walk->found->count++] =
        (pc_transition){bits & (0 - bits), note.offset, note.number};
}

/* Deals with the cell's states that have an answer of their own, and returns the others. */
static uint64_t without_answered(cell_walk *walk, pc_state_cell cell)
{
    const pc_walker *walker = walk->walker;
    uint64_t bits = cell.bits & pc_states_at(&walker->answered, walk->mode, walk->corner);
    for (; bits; bits &= bits - 1) {
        const pc_note *note =
            find_note(walker->notes, walker->note_capacity, cell.key, detail_of(walk, bits));
        if (note->detail) {
            add_own_transition(walk, bits, *note);
            cell.bits ^= bits & (0 - bits);
        }
    }
    return cell.bits;
}

/* The states of `bits` have come to a gap: `parent` has no child for `answer`. This removes them
 * one by one, each with an answer of its own, until none is left or the child has been learned. */
static bool cross_gap(cell_walk *walk, uint32_t parent, int32_t answer, uint64_t *bits)
{
    pc_walker *walker = walk->walker;
    /* The detail is even, and never 0, even for a negative answer. */
    pc_note count = {.key = (uint64_t)walk->mode << 32 | parent,
                     .detail = (uint32_t)answer << 2 | 2};
    for (; *bits; *bits &= *bits - 1) {
        if (!reserve_notes(walker))
            return false;
        count.number =
            find_note(walker->notes, walker->note_capacity, count.key, count.detail)->number;
        const pc_point at = pc_first_position(walk->corner, *bits);
        const pc_gap gap = {walk->mode, walk->input, pc_add(at, walker->origin), count.number++,
                            pc_popcount(*bits)};
        pc_transition own = {0};
        if (!walker->learn(walker->context, &gap, &own))
            return false;
        if (!own.bits) {
            walker->inconsistent = !pc_tree_child(walker->trees, walk->mode, parent, answer);
            return !walker->inconsistent;
        }
        const pc_state_cell state = pc_cell_of(walk->mode, at);
        const pc_note note = {state.key, detail_of(walk, *bits), own.mode, own.offset};
        if (!pc_add_states(&walker->answered, &state, 1))
            return false;
        put_note(walker, note);
        put_note(walker, count);
        add_own_transition(walk, *bits, note);
    }
    return true;
}

/* Follows the first state of `bits` from the node `index` to a result. States that part from it on
 * the way are left to a recursive call, so the depth is less than 64. */
static bool follow(cell_walk *walk, uint32_t index, uint64_t bits)
{
    pc_walker *walker = walk->walker;
    const pc_trees *trees = walker->trees;
    pc_point first = pc_first_position(walk->corner, bits);
    for (;;) {
        /* These are copies, as learning may move the nodes and the questions. */
        const pc_tree_node node = trees->modes.items[walk->mode].items[index];
        const pc_question question = trees->questions.items[node.question];
        int32_t answer = 0;
        if (question.kind == PC_READ) {
            answer = attribute_of(&walk->moves[question.move], question.operand);
        } else {
            /* A fixed coordinate is at another offset from each state, so they go one by one. */
            const bool is_fixed = !question.from_x || !question.from_y;
            uint64_t together = is_fixed ? bits & (0 - bits) : bits;
            pc_point offset = question.offset;
            offset.x +=
                question.from_x ? walk->ends[question.from_x].x : -walker->origin.x - first.x;
            offset.y +=
                question.from_y ? walk->ends[question.from_y].y : -walker->origin.y - first.y;
            pc_probe_outcome outcome = {0};
            if (question.kind != PC_RESULT) {
                const pc_point at = pc_add(first, offset);
                const outcome_group *group = group_at(walker, question, at);
                if (!group)
                    return false;
                outcome = group->outcome;
                together &= offset.x | offset.y
                                ? pc_bits_moved(group->bits, (first.x & 7) - (at.x & 7),
                                                (first.y & 7) - (at.y & 7))
                                : group->bits;
            }
            if (together != bits && !follow(walk, index, bits & ~together))
                return false;
            bits = together;
            if (question.kind == PC_RESULT) {
                walk->found->items[walk->found->count++] =
                    (pc_transition){bits, offset, node.child};
                return true;
            }
            if (question.kind == PC_MOVE) {
                walk->moves[question.move] = outcome;
                walk->ends[question.move] = pc_add(offset, outcome.moved);
            } else {
                answer = outcome.value;
            }
        }
        uint32_t child = pc_tree_child(trees, walk->mode, index, answer);
        if (!child) {
            if (!cross_gap(walk, index, answer, &bits))
                return false;
            if (!bits)
                return true;
            first = pc_first_position(walk->corner, bits);
            child = pc_tree_child(trees, walk->mode, index, answer);
        }
        index = child;
    }
}

bool pc_walk(pc_walker *walker, pc_state_cell cell, uint32_t input, pc_transitions *found)
{
    cell_walk walk; /* Each move is written before it is read, so most of this is left as it is. */
    walk.walker = walker;
    walk.mode = pc_cell_mode(cell);
    walk.input = input;
    walk.corner = pc_cell_corner(cell);
    walk.found = found;
    walk.ends[PC_FROM_START] = (pc_point){0, 0};
    found->count = 0;
    cell.bits = without_answered(&walk, cell);
    if (!pc_tree_child(walker->trees, walk.mode, 0, (int32_t)input) &&
        !cross_gap(&walk, 0, (int32_t)input, &cell.bits))
        return false;
    return !cell.bits || follow(&walk, 1 + input, cell.bits);
}

bool pc_walk_condition(pc_walker *walker, pc_state_cell cell, uint64_t *met)
{
    pc_transitions found;
    if (!pc_walk(walker, cell, 0, &found))
        return false;
    *met = 0;
    for (int i = 0; i < found.count; i++)
        *met |= found.items[i].mode ? found.items[i].bits : 0;
    return true;
}

void pc_walker_free(pc_walker *walker)
{
    pc_block_table_free(&walker->outcomes, true);
    pc_block_table_free(&walker->answered, false);
    free(walker->notes);
}
