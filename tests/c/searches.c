/* Finds paths and flows in random levels, using only the C core, and prints a hash of the results.
 * Any difference in how a compiler or a processor breaks a tie changes the hash.
 *
 * Built with FAILING defined, it instead makes each allocation of each search fail in turn, checks
 * that the search reports it, and prints the number of failures.
 */
#include "scripted.h"

#include "core/query/sweep.h"
#include "core/search/flow_search.h"
#include "core/search/path_find.h"
#include "core/search/reach_walk.h"
#include "core/simd/kernels.h"

enum { SIDE = 150, PATHS = 12 };

/* Sets `status` to the result of the call `search`. */
#ifdef FAILING
#define SEARCH(status, search)                                                    \
    do {                                                                          \
        for (long nth = 1; countdown = nth, status = search, !countdown; nth++) { \
            require(status == PC_SEARCH_FAILED);                                  \
            failures++;                                                           \
        }                                                                         \
        countdown = 0;                                                            \
    } while (0)
#else
#define SEARCH(status, search) status = search
#endif

static int bent_paths, cut_off;

/* Makes a level of `count` thin walls, each up to `longest` in width and height. */
static void make_level(pc_level *level, int count, pc_point longest, unsigned walls)
{
    pc_mask mask;
    require(pc_mask_new(&mask, (pc_rect){0, 0, SIDE, SIDE}));
    for (int i = 0; i < count; i++) {
        pc_point size = {1, 1};
        if (i % 2)
            size.x += random_below(longest.x);
        else
            size.y += random_below(longest.y);
        pc_mask_fill(&mask, pc_rect_at(random_point(0, SIDE), size), true);
    }
    require(pc_level_from_mask(level, &mask, walls));
    pc_mask_free(&mask);
}

static pc_search_status find_path(pc_path *path, const pc_field *field, pc_path_cache **cache,
                                  pc_point start, pc_point goal, bool nearest)
{
    const pc_rect region = pc_default_path_region(field, start, goal);
    return pc_find_path(path, field, cache, 0, region, start, goal, nearest);
}

/* Records a path, and returns whether it reaches `goal`. */
static bool record_path(const pc_field *field, pc_path_cache **cache, pc_point start, pc_point goal,
                        bool nearest)
{
    pc_path path, afresh;
    pc_path_cache *unused = NULL;
    pc_search_status status;
    SEARCH(status, find_path(&path, field, cache, start, goal, nearest));
    require(find_path(&afresh, field, &unused, start, goal, nearest) == status);
    pc_path_cache_free(unused);
    record(status);
    if (status != PC_SEARCH_OK)
        return false;
    require(afresh.count == path.count &&
            !memcmp(afresh.points, path.points, path.count * sizeof *path.points));
    free(afresh.points);
    for (size_t i = 1; i < path.count; i++) {
        require(!pc_field_sweep(field, path.points[i - 1], path.points[i]).hit);
        record_point(path.points[i]);
    }
    bool arrived = pc_same(path.points[path.count - 1], goal);
    bent_paths += path.count > 2;
    cut_off += !arrived;
    free(path.points);
    return arrived;
}

/* Records a flow and some paths to one goal, and checks that they agree on which starts reach it.
 */
static void record_searches(const pc_field *field)
{
    const pc_point goal = random_point(0, SIDE);
    const pc_flow_goals goals = {&goal, 1, PC_FLOW_UNBOUNDED, NULL};
    const pc_rect region = pc_flow_region(field, pc_default_flow_region(field, goals), goals);
    pc_flow flow;
    pc_search_status status;
    SEARCH(status, pc_flow_new(&flow, field, region, goals));
    require(status == PC_SEARCH_OK);
    PC_EACH_CELL(at, region) {
        record(pc_flow_distance(&flow, at));
        record_point(pc_flow_direction(&flow, at));
    }
    pc_path_cache *cache = NULL;
    for (int i = 0; i < PATHS; i++) {
        pc_point start = random_point(0, SIDE);
        require(record_path(field, &cache, start, goal, i % 2) ==
                (pc_flow_distance(&flow, start) >= 0));
    }
    pc_path_cache_free(cache);
    pc_flow_free(&flow);
}

static void search_levels(int count)
{
    const pc_point downs[] = {PC_DOWN, PC_LEFT, {0, 0}, PC_UP, PC_RIGHT};
    for (int i = 0; i < count; i++) {
        pc_level level, platforms;
        unsigned walls = (unsigned)random_below(16);
        make_level(&level, 10 + random_below(60), (pc_point){60, 60}, walls);
        make_level(&platforms, 12, (pc_point){40, 40}, 0);
        level.one_way = i % 2 ? &platforms.solid : NULL;
        pc_mask collider = random_mask(random_point(1, 6), 1, 99);
        pc_field field;
        require(pc_field_new(&field, &level, &collider, true));
        /* Building a block survives a failed allocation, so keep that out of the searches. */
        pc_layer_bitmap(&field.difference, field.difference.bitmap.box);
        pc_field turned = field;
        turned.down = downs[i % 5];
        record_searches(&turned);
        pc_field_free(&field);
        pc_mask_free(&collider);
        pc_level_free(&level);
        pc_level_free(&platforms);
    }
    require(bent_paths > count && cut_off > count / 2);
}

#ifndef FAILING
typedef struct {
    int32_t dx;
    uint32_t answered;
} gap_test;

static bool move_by_dx(void *context, const pc_question *question, pc_point position,
                       pc_probe_outcome *found)
{
    (void)question, (void)position;
    found->moved.x = ((gap_test *)context)->dx;
    return true;
}

static bool answer_one_state(void *context, const pc_gap *gap, pc_transition *answer)
{
    require(gap->answered == ((gap_test *)context)->answered++);
    answer->bits = 1;
    return true;
}

/* The tree knows only a move that goes 9 pixels, so each state comes to the gap for `dx`. */
static void check_that_a_gap_counts_its_states(int32_t dx)
{
    enum { MOVE = PC_FROM_START + 1 };
    pc_trees trees = {.input_count = 1};
    const pc_question_kind kinds[] = {PC_MOVE, PC_READ, PC_RESULT};
    for (int i = 0; i < 3; i++)
        require(pc_trees_add_question(
            &trees,
            (pc_question){kinds[i], PC_FROM_START, PC_FROM_START, MOVE, PC_READ_DX, {0, 0}}));
    require(pc_trees_add_path(&trees, 0, 0, (int32_t[]){1, 0, 2, 9, 3, 0}, 3) == PC_PATH_ADDED);
    gap_test test = {dx, 0};
    pc_walker walker = {
        .trees = &trees, .probe = move_by_dx, .learn = answer_one_state, .context = &test};
    pc_transitions found;
    for (int32_t x = 0; x < 200; x++)
        require(pc_walk(&walker, pc_cell_of(0, (pc_point){x, 0}), 0, &found));
    require(test.answered == 200);
    pc_walker_free(&walker);
    pc_trees_free(&trees);
}
#endif

int main(int count, char **arguments)
{
    require(pc_choose_kernels(count > 1 ? arguments[1] : NULL));
#ifdef FAILING
    search_levels(10);
    printf("%ld\n", failures);
#else
    for (int32_t dx = -2; dx <= 2; dx++)
        check_that_a_gap_counts_its_states(dx);
    search_levels(40);
    printf("%s %016llx\n", pc_simd->name, (unsigned long long)hash);
#endif
    return 0;
}
