/* Builds and searches the tree of box_tree.h. */
#include "core/query/box_tree.h"

#include <stdlib.h>

#include "core/base/cancel.h"

enum { BUILD_COST_NS = 5, NODE_COST_NS = 20 }; /* rough times, for pc_poll_cancel */

#define NEVER 1e18 /* more steps than any sweep has */

typedef struct {
    pc_point centre;
    int32_t index;
} item;

typedef struct {
    const pc_mask *masks;
    pc_box_node *nodes;
    int32_t used;
    int64_t elapsed_ns;
} builder;

/* Cuts the rectangle around the centres in half across its longer side, and moves the items of the
 * first half to the front. Returns their number. Each cut halves a side, or the count if all the
 * centres are the same, so the tree is under 100 levels deep. */
static int32_t partition(item *items, int32_t count)
{
    pc_point low = items[0].centre, high = low;
    for (int32_t i = 1; i < count; i++) {
        low = (pc_point){pc_min(low.x, items[i].centre.x), pc_min(low.y, items[i].centre.y)};
        high = (pc_point){pc_max(high.x, items[i].centre.x), pc_max(high.y, items[i].centre.y)};
    }
    if (pc_same(low, high))
        return count / 2;
    const int64_t width = (int64_t)high.x - low.x, height = (int64_t)high.y - low.y;
    const pc_point axis = width >= height ? PC_RIGHT : PC_DOWN;
    const int64_t middle = width >= height ? low.x + width / 2 : low.y + height / 2;
    int32_t front = 0;
    for (int32_t i = 0; i < count; i++) { /* Always swap, to avoid an unpredictable branch. */
        const item next = items[i];
        items[i] = items[front];
        items[front] = next;
        front += pc_along(next.centre, axis) <= middle;
    }
    return front;
}

static bool build_node(builder *tree, pc_box_node *node, item *items, int32_t count)
{
    if (count == 1) {
        *node = (pc_box_node){tree->masks[items->index].box, ~items->index};
        return true;
    }
    pc_box_node *children = &tree->nodes[node->link = tree->used];
    tree->used += 2;
    const int32_t front = partition(items, count);
    if (!pc_poll_cancel(&tree->elapsed_ns, (int64_t)count * BUILD_COST_NS) ||
        !build_node(tree, &children[0], items, front) ||
        !build_node(tree, &children[1], items + front, count - front))
        return false;
    node->box = pc_rect_join(children[0].box, children[1].box);
    return true;
}

pc_box_node *pc_box_tree_new(const pc_mask *masks, int32_t count)
{
    builder tree = {masks, calloc(2 * (size_t)count + 1, sizeof *tree.nodes), 1, 0};
    item *items = malloc(((size_t)count + 1) * sizeof *items);
    int32_t kept = 0;
    for (int32_t i = 0; items && i < count; i++) {
        const pc_rect box = masks[i].box;
        if (!pc_rect_empty(box))
            items[kept++] = (item){{box.x0 + pc_width(box) / 2, box.y0 + pc_height(box) / 2}, i};
    }
    const bool ok = tree.nodes && items && (!kept || build_node(&tree, tree.nodes, items, kept));
    free(items);
    if (!ok)
        free(tree.nodes);
    return ok ? tree.nodes : NULL;
}

/* A shot's motion along one axis. After s steps, its position is less than a pixel from
 * start + s / steps_per_pixel: see base/line.h. */
typedef struct {
    double low, high; /* The collider stays between these at the start, with a margin of a pixel. */
    double steps_per_pixel;
} axis_motion;

static axis_motion motion_along(int32_t start, int32_t end, int32_t low, int32_t high, double steps)
{
    /* An axis with no motion counts as one with too little to reach the next pixel. */
    return (axis_motion){(double)start + low - 1, (double)start + high + 1,
                         start == end ? NEVER : steps / ((double)end - start)};
}

typedef struct {
    const pc_box_node *tree;
    const pc_sweep *sweep;
    axis_motion x, y;
    int32_t shot;
    pc_pair_visitor visit;
    void *context;
    int64_t *elapsed_ns;
} line_search;

/* Narrows the range of steps to those at which the collider may be between `low` and `high`. */
static inline void clip_steps(axis_motion motion, int32_t low, int32_t high, double *first,
                              double *last)
{
    const double a = (low - motion.high) * motion.steps_per_pixel,
                 b = (high - motion.low) * motion.steps_per_pixel;
    const double enter = a < b ? a : b, leave = a < b ? b : a;
    *first = enter > *first ? enter : *first;
    *last = leave < *last ? leave : *last;
}

/* A step no later than the first at which the collider touches `box`, or NEVER if there is none.
 * The margin is far greater than any rounding error, so rounding cannot change what is hit. */
static inline double entry_step(const line_search *search, pc_rect box)
{
    double first = 0, last = NEVER;
    clip_steps(search->x, box.x0, box.x1, &first, &last);
    clip_steps(search->y, box.y0, box.y1, &first, &last);
    return first <= last ? first : NEVER;
}

static bool search_node(const line_search *search, const pc_box_node *node, double entry)
{
    if (entry > (double)search->sweep->steps + 1) /* The step that hits is not counted. */
        return true;
    if (!pc_poll_cancel(search->elapsed_ns, NODE_COST_NS))
        return false;
    if (node->link < 0)
        return search->visit(search->context, search->shot, ~node->link);
    const pc_box_node *children = &search->tree[node->link];
    const double entries[2] = {entry_step(search, children[0].box),
                               entry_step(search, children[1].box)};
    const int nearer = entries[1] < entries[0];
    return search_node(search, &children[nearer], entries[nearer]) &&
           search_node(search, &children[!nearer], entries[!nearer]);
}

bool pc_box_tree_follow(const pc_box_node *tree, const pc_shot *shots, int32_t i,
                        pc_pair_visitor visit, void *context, int64_t *elapsed_ns)
{
    const pc_point start = shots[i].start, end = shots[i].end;
    const pc_rect box = shots[i].collider->box;
    const double steps = (double)pc_steps_between(start, end);
    const line_search search = {tree,
                                &shots[i].sweep,
                                motion_along(start.x, end.x, box.x0, box.x1, steps),
                                motion_along(start.y, end.y, box.y0, box.y1, steps),
                                i,
                                visit,
                                context,
                                elapsed_ns};
    return pc_rect_empty(tree->box) || search_node(&search, tree, entry_step(&search, tree->box));
}
