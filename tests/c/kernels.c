/* Checks the SIMD kernels against slow, obvious code, without Python, so that it can run under an
 * emulator. It checks every instruction set that the processor supports, and prints their names. */
#include <stdio.h>
#include <stdlib.h>

#include "core/base/line.h"
#include "core/mask/minkowski.h"
#include "core/mask/overlap.h"
#include "core/motion/move.h"
#include "core/motion/rules.h"
#include "core/simd/kernels.h"

#define REQUIRE(condition) ((condition) ? (void)0 : fail(#condition))

static uint64_t seed;

static void fail(const char *condition)
{
    fprintf(stderr, "%s, at seed %llu: %s\n", pc_simd->name, (unsigned long long)seed, condition);
    exit(1);
}

/* A random number from 0 to limit - 1. */
static int32_t random_below(int32_t limit)
{
    seed = seed * 6364136223846793005u + 1442695040888963407u;
    return (int32_t)((seed >> 33) % (uint64_t)limit);
}

static pc_point random_point(pc_rect in)
{
    int32_t x = in.x0 + random_below(pc_width(in));
    return (pc_point){x, in.y0 + random_below(pc_height(in))};
}

static pc_point random_size(int32_t max_width, int32_t max_height)
{
    return random_point((pc_rect){1, 1, max_width + 1, max_height + 1});
}

/* A mask of `size` in which `count` rectangles, of up to `side` pixels a side, are set. */
static pc_mask random_mask(pc_point size, int count, int32_t side)
{
    pc_mask mask;
    REQUIRE(pc_mask_new(&mask, pc_rect_at(random_point((pc_rect){-40, -40, 40, 40}), size)));
    while (count-- > 0) {
        pc_point corner = random_point(mask.box);
        pc_mask_fill(&mask, pc_rect_at(corner, random_size(side, side)), true);
    }
    return mask;
}

#define EACH_POINT(p, box)                                  \
    for (pc_point p = {0, (box).y0}; p.y < (box).y1; p.y++) \
        for (p.x = (box).x0; p.x < (box).x1; p.x++)

static void check_overlap(void)
{
    pc_mask a = random_mask(random_size(150, 40), 9, 30);
    pc_mask b = random_mask(random_size(150, 70), 9, 30);
    int64_t area = 0;
    EACH_POINT(p, a.box)
        area += pc_mask_has(&a, p) && pc_mask_has(&b, p);
    REQUIRE(pc_overlap_area(&a, &b) == area);
    REQUIRE(pc_overlaps(&a, &b) == (area > 0));
    pc_mask_free(&a);
    pc_mask_free(&b);
}

static void check_minkowski_sum(pc_point size, pc_point shape_size, bool box)
{
    pc_mask source = random_mask(size, 12, 1 << random_below(9));
    pc_mask shape = random_mask(shape_size, 20 + 5 * shape_size.x, 1 << random_below(4)), sum,
            expected;
    if (box)
        pc_mask_fill(&shape, shape.box, true);
    REQUIRE(pc_minkowski_sum(&sum, &source, &shape));
    REQUIRE(pc_mask_new(&expected, pc_rect_sum(source.box, shape.box)));
    EACH_POINT(p, shape.box) {
        pc_mask moved = pc_mask_moved(&source, p);
        if (pc_mask_has(&shape, p))
            pc_mask_blend(&expected, &moved, PC_DRAW);
    }
    REQUIRE(pc_mask_equal(&sum, &expected));
    pc_mask_free(&source);
    pc_mask_free(&shape);
    pc_mask_free(&sum);
    pc_mask_free(&expected);
}

/* Sweeps one batch, and returns the number of its lines that the kernel handled. */
static int check_sweep_batch(const pc_mask *bitmap, int32_t reach)
{
    enum { COUNT = PC_SWEEP_BATCH_SIZE };
    pc_point starts[COUNT], ends[COUNT], position[COUNT], normal[COUNT];
    int64_t steps[COUNT];
    bool hit[COUNT], start_blocked[COUNT];
    for (int i = 0; i < COUNT; i++) {
        pc_point delta = random_point((pc_rect){-reach, -reach, reach + 1, reach + 1});
        pc_point special[] = {{delta.x, 0}, {0, delta.y}, {delta.x, -delta.x}, {delta.x, 1}};
        starts[i] = random_point(bitmap->box);
        ends[i] = pc_add(starts[i], i < 12 ? special[i % 4] : delta);
    }
    uint64_t handled =
        ~pc_simd->sweep_batch(&(pc_lazy_bitmap){.bitmap = *bitmap}, starts, ends,
                              &(pc_sweeps){position, normal, steps, hit, start_blocked});
    PC_EACH_BIT(i, handled) {
        pc_line line = pc_line_between(starts[i], ends[i]), next = line;
        pc_point step = {0, 0};
        bool blocked = pc_mask_has(bitmap, line.at);
        REQUIRE(start_blocked[i] == blocked);
        while (!blocked && line.remaining > 0) {
            step = pc_line_step(&next);
            if (!(blocked = pc_mask_has(bitmap, next.at)))
                line = next;
        }
        REQUIRE(hit[i] == blocked && pc_same(position[i], line.at));
        REQUIRE(pc_same(normal[i], blocked ? (pc_point){-step.x, -step.y} : (pc_point){0, 0}));
        REQUIRE(steps[i] == line.nx + line.ny - line.remaining);
    }
    return pc_popcount(handled);
}

static void check_sweeps(void)
{
    int handled = 0, total = 0;
    for (int round = 0; round < 60; round++) {
        pc_point size = pc_add(random_size(1500, 1500), (pc_point){31, 31});
        pc_mask bitmap = random_mask(size, 1 << random_below(12), 1 << random_below(6));
        for (int32_t reach = 2; reach <= 8192; reach *= 2, total += PC_SWEEP_BATCH_SIZE)
            handled += check_sweep_batch(&bitmap, reach);
        pc_mask_free(&bitmap);
    }
    REQUIRE(handled > total / 10 * 9);
}

/* Compares a batch of moves with the same moves by a rule that is asked about every step. */
static void check_move_batch(const pc_field *field, int32_t reach)
{
    enum { COUNT = 150 };
    int32_t options[5];
    for (int i = 0; i < 5; i++)
        options[i] = i < 2 || random_below(3) == 0 ? random_below(3) : 0;
    const pc_rules rules = {options[0], options[1], options[2], options[3], options[4], false};
    const pc_rule rule = pc_rule_from(&rules), slow = {.step = rule.step, .context = &rules};
    pc_point starts[COUNT], deltas[COUNT];
    pc_move moves[COUNT], one;
    for (int i = 0; i < COUNT; i++) {
        pc_point delta = random_point((pc_rect){-reach, -reach, reach + 1, reach + 1});
        pc_point special[] = {{delta.x, 0}, {0, delta.y}, {delta.x, -delta.x}, {delta.x, 1}};
        starts[i] = random_point(pc_rect_grown(field->difference.bitmap.box, 4));
        deltas[i] = i < 40 ? special[i % 4] : delta;
    }
    REQUIRE(pc_field_move_batch(field, starts, deltas, COUNT, &rule, moves));
    for (int i = 0; i < COUNT; i++) {
        const pc_move got = moves[i];
        REQUIRE(pc_field_move(field, starts[i], deltas[i], deltas[i], slow, &one));
        REQUIRE(pc_same(got.position, one.position) && got.start_blocked == one.start_blocked);
        REQUIRE(got.blocked_x == one.blocked_x && got.blocked_y == one.blocked_y);
        REQUIRE(got.on_ground == one.on_ground && got.on_ceiling == one.on_ceiling);
        REQUIRE(got.on_wall_left == one.on_wall_left && got.on_wall_right == one.on_wall_right);
    }
}

static void check_moves(void)
{
    const pc_point size = random_size(400, 400);
    const int32_t side = 1 << random_below(5);
    pc_mask solid = random_mask(size, size.x * size.y / (side * side + 3) >> random_below(7), side);
    pc_mask collider;
    pc_level level;
    pc_field field;
    REQUIRE(pc_mask_new_solid(&collider, pc_rect_at((pc_point){0, 0}, random_size(2, 2))));
    REQUIRE(pc_level_from_mask(&level, &solid, (unsigned)random_below(16)));
    REQUIRE(pc_field_new(&field, &level, &collider, true));
    field.down = random_below(4) ? PC_DOWN : (pc_point){0, 0};
    for (int32_t reach = 2; reach <= 512; reach *= 4)
        check_move_batch(&field, reach);
    pc_field_free(&field);
    pc_level_free(&level);
    pc_mask_free(&collider);
    pc_mask_free(&solid);
}

int main(void)
{
    for (const pc_kernels *const *kernels = pc_supported_kernels(); *kernels; kernels++) {
        pc_simd = *kernels;
        seed = 1;
        for (int round = 0; round < 500; round++)
            check_overlap();
        for (int round = 0; round < 24; round++) {
            check_minkowski_sum(random_size(140, 60), random_size(70, 20), round % 2);
            check_minkowski_sum(random_size(200, 2600), random_size(9, 40), round % 2);
            check_minkowski_sum(random_size(130, 900), random_size(3, 270), round % 2);
        }
        for (int round = 0; round < 6; round++)
            check_minkowski_sum((pc_point){150, 700}, (pc_point){40, 40 + 17 * round}, false);
        if (pc_simd->sweep_batch)
            check_sweeps();
        for (int round = 0; round < 60; round++)
            check_moves();
        puts(pc_simd->name);
    }
    return 0;
}
