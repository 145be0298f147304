/* Grows a controller's decision trees, one path at a time. */
#include "core/search/reach_trees.h"

#include <stdlib.h>

uint32_t pc_trees_add_question(pc_trees *trees, pc_question question)
{
    if (!trees->questions.count && !PC_APPEND(trees->questions, (pc_question){0}))
        return 0;
    if (trees->questions.count > INT32_MAX || !PC_APPEND(trees->questions, question))
        return 0;
    trees->bytes += sizeof question;
    return (uint32_t)trees->questions.count - 1;
}

/* Returns the mode's nodes, with its roots and room for `length` more; or NULL. */
static pc_mode_trees *with_room(pc_trees *trees, uint32_t mode, size_t length)
{
    while (trees->modes.count <= mode)
        if (!PC_APPEND(trees->modes, (pc_mode_trees){0}))
            return NULL;
    pc_mode_trees *own = &trees->modes.items[mode];
    const size_t used = own->count ? own->count : 1 + (size_t)trees->input_count;
    const size_t before = own->capacity;
    if (used + length > UINT32_MAX || !PC_RESERVE_TOTAL(*own, used + length))
        return NULL;
    trees->bytes += (own->capacity - before) * sizeof(pc_tree_node);
    while (own->count < used)
        own->items[own->count++] = (pc_tree_node){0};
    return own;
}

pc_path_status pc_trees_add_path(pc_trees *trees, uint32_t mode, uint32_t input,
                                 const int32_t *path, size_t length)
{
    pc_mode_trees *own = with_room(trees, mode, length);
    if (!own)
        return PC_PATH_NO_MEMORY;
    for (uint32_t index = 1 + input;; path += 2) {
        pc_tree_node *node = &own->items[index];
        const uint32_t question = (uint32_t)path[0];
        const bool is_new = !node->question;
        if (!is_new && node->question != question)
            return PC_PATH_CONFLICTS;
        node->question = question;
        if (trees->questions.items[question].kind == PC_RESULT) {
            node->child = is_new ? (uint32_t)path[1] : node->child;
            return node->child == (uint32_t)path[1] ? PC_PATH_ADDED : PC_PATH_CONFLICTS;
        }
        if (!(index = pc_tree_child(trees, mode, index, path[1]))) {
            /* It goes last, as the answer that was met first is usually the commonest. */
            uint32_t *link = &node->child;
            while (*link)
                link = &own->items[*link].sibling;
            *link = index = (uint32_t)own->count++;
            own->items[index] = (pc_tree_node){.answer = path[1]};
        }
    }
}

void pc_trees_free(pc_trees *trees)
{
    for (size_t mode = 0; mode < trees->modes.count; mode++)
        free(trees->modes.items[mode].items);
    free(trees->modes.items);
    free(trees->questions.items);
}
