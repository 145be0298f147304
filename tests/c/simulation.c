/* Plays a long scripted game using only the C core, and prints a hash of all of its results.
 *
 * tests/test_c_core.py checks that the hash is the same for every compiler and processor. An
 * argument, such as "scalar", names the kernels to use.
 *
 * Built with FAILING defined, it instead makes each allocation of each edit fail in turn, checks
 * that the level and its fields are unchanged, and prints the number of failures. It also
 * checks that a field whose blocks are built without memory is right.
 */
#include "scripted.h"

#include "core/level/edit.h"
#include "core/mask/overlap.h"
#include "core/mask/transform.h"
#include "core/motion/body.h"
#include "core/motion/rules.h"
#include "core/motion/update.h"
#include "core/query/crowd.h"
#include "core/query/nearby.h"
#include "core/query/sweep.h"

enum { SIDE = 320, BODIES = 24, SOLIDS = 4, FIELDS = 3, TILE = 16 };

typedef struct {
    pc_level level;
    pc_field fields[FIELDS], *pointers[FIELDS];
    pc_editor editor;
} scene;

static void make_scene(scene *s, bool tiled, const pc_mask *shapes)
{
    pc_mask tiles[3];
    for (int i = 0; i < 3; i++)
        tiles[i] = random_mask(tiled ? (pc_point){TILE, TILE} : (pc_point){SIDE, SIDE}, 1,
                               tiled ? 90 : 254);
    require(tiled
                ? pc_level_from_tiles(&s->level, (pc_point){SIDE / TILE, SIDE / TILE}, tiles, 3, 15)
                : pc_level_from_mask(&s->level, tiles, PC_WALL_BOTTOM));
    for (int i = 0; i < FIELDS; i++) {
        require(pc_field_new(s->pointers[i] = &s->fields[i], &s->level, &shapes[i], true));
        pc_mask_free(&tiles[i]);
    }
    if (!tiled) { /* One field is a whole bitmap, as a huge collider's is. Edits patch it. */
        pc_layer *lazy = &s->fields[0].difference, whole = {0};
        require(pc_layer_crop(&whole.bitmap, lazy, lazy->bitmap.box));
        pc_layer_free(lazy);
        *lazy = whole;
    }
    s->editor = (pc_editor){&s->level, s->pointers, FIELDS};
    for (int i = 0; tiled && i < 50; i++) {
        pc_point cell = random_point(0, SIDE / TILE);
        pc_set_tile(&s->editor, cell, 1 + random_below(3));
    }
}

/* A hash of the level and all of its fields. */
static uint64_t hash_scene(const scene *s)
{
    uint64_t state = 0;
    for (int i = 0; i <= FIELDS; i++) {
        const pc_layer *layer = i < FIELDS ? &s->fields[i].difference : &s->level.solid;
        pc_mask flat;
        require(pc_layer_crop(&flat, layer, layer->bitmap.box));
        state = 31 * state + pc_mask_hash(&flat);
        pc_mask_free(&flat);
    }
    return state;
}

#ifdef FAILING
/* Makes each allocation fail in turn while a lazy field rebuilds what an edit made stale. */
static void read_without_memory(const pc_field *field, pc_rect changed)
{
    const pc_rect positions = pc_rect_difference(changed, field->collider.box);
    for (long nth = 1; !countdown; nth++) {
        pc_blocks_invalidate(field->difference.lazy, changed);
        countdown = nth;
        pc_layer_any(&field->difference, positions);
        failures += !countdown;
        PC_EACH_CELL(at, positions) {
            const pc_mask placed = pc_mask_moved(&field->collider, at);
            require(pc_layer_has(&field->difference, at) ==
                    pc_layer_overlaps(&field->level->solid, &placed));
        }
    }
    countdown = 0;
}
#endif

static void paint(scene *s, const pc_mask *shape)
{
    pc_mask brush = pc_mask_moved(shape, random_point(-SIDE / 2, SIDE));
    bool solid = random_below(3) == 0;
    pc_rect changed;
#ifdef FAILING
    uint64_t before = hash_scene(s);
    for (long nth = 1; countdown = nth, !pc_paint(&s->editor, &brush, solid, &changed); nth++) {
        require(countdown == 0 && hash_scene(s) == before);
        failures++;
    }
    countdown = 0;
    for (int i = 0; i < FIELDS; i++)
        if (s->fields[i].difference.lazy && !pc_rect_empty(changed))
            read_without_memory(&s->fields[i], changed);
#else
    require(pc_paint(&s->editor, &brush, solid, &changed));
#endif
}

/* The solids are in the first slots of the table, and the bodies in the rest. */
typedef struct {
    scene *scene;
    pc_members members;
    pc_rules rules[BODIES];
    int32_t crushers[BODIES];
} world;

static int index_of(const world *w, const pc_member *body)
{
    return (int)(body - w->members.slots) - 1 - SOLIDS;
}

static const pc_field *field_of(void *w, const pc_member *body)
{
    return &((world *)w)->scene->fields[index_of(w, body) % FIELDS];
}

static pc_rule rule_of(void *w, const pc_member *body)
{
    return pc_rule_from(&((world *)w)->rules[index_of(w, body)]);
}

static bool note_crush(void *w, pc_event event, int32_t body, int32_t solid)
{
    ((world *)w)->crushers[body - 1 - SOLIDS] = solid - 1;
    return event == PC_CRUSHED;
}

static void make_world(world *w, scene *s, const pc_mask *shapes)
{
    *w = (world){.scene = s};
    for (int i = 0; i < SOLIDS; i++) {
        const pc_point at = random_point(0, SIDE);
        const pc_member solid = {.mask = pc_mask_moved(&shapes[3], at),
                                 .position = at,
                                 .enabled = true,
                                 .one_way = i % 2,
                                 .moving = true};
        require(pc_members_add(&w->members, &solid));
    }
    for (int i = 0; i < BODIES; i++) {
        w->rules[i] = (pc_rules){i % 4, i % 3, i % 5, i % 2, i % 7 == 0, false};
        const pc_member body = {
            .mask = shapes[i % FIELDS], .kind = PC_BODY, .enabled = true, .down = PC_DOWN};
        require(pc_members_add(&w->members, &body));
    }
}

static void step_world(world *w, pc_body *bodies)
{
    static const pc_host host = {field_of, rule_of, note_crush, NULL};
    for (int i = 0; i < SOLIDS; i++) {
        const pc_point delta = random_point(-3, 4);
        w->members.slots[1 + i].velocity = (pc_velocity){delta.x * PC_ONE, delta.y * PC_ONE};
    }
    for (int i = 0; i < BODIES; i++) {
        pc_members_place(&w->members, 1 + SOLIDS + i, bodies[i].position);
        w->crushers[i] = -1;
    }
    pc_update update = {0};
    pc_update_begin(&update, &w->members, &(unsigned long long){0}, &host, w);
    require(pc_world_step(&update));
    pc_update_free(&update);
    for (int i = 0; i < BODIES; i++)
        bodies[i].position = w->members.slots[1 + SOLIDS + i].position;
}

static void move_bodies(world *w, pc_body *bodies)
{
    step_world(w, bodies);
    for (int i = 0; i < BODIES; i++) {
        const pc_rules rules = w->rules[i];
        pc_field field = w->scene->fields[i % FIELDS];
        field.members = &w->members;
        record(w->crushers[i]);
        pc_point speed = random_point(-3 * PC_ONE, 3 * PC_ONE);
        pc_move move;
        pc_body_move(&field, &bodies[i], (pc_velocity){speed.x, speed.y}, pc_rule_from(&rules),
                     &move);
        record(move.on_ground + 2 * move.on_wall_left + 4 * move.blocked_y);
        if (move.start_blocked)
            record(pc_nearest_free(&field, random_point(0, SIDE / 2), 12, NULL,
                                   &bodies[i].position) == PC_FOUND);
        record_point(bodies[i].position);
        record(pc_surface_normal(&field, bodies[i].position, 3).x);
        record(pc_field_sweep(&field, bodies[i].position, random_point(-SIDE, 2 * SIDE)).steps);
    }
}

/* Checks that a batch of sweeps between the bodies gives the same results as single sweeps. */
static void check_sweep_batch(const pc_field *field, const pc_body *bodies)
{
    pc_point starts[PC_SWEEP_BATCH_SIZE], ends[PC_SWEEP_BATCH_SIZE], position[PC_SWEEP_BATCH_SIZE],
        normal[PC_SWEEP_BATCH_SIZE];
    int64_t steps[PC_SWEEP_BATCH_SIZE];
    bool hit[PC_SWEEP_BATCH_SIZE], start_blocked[PC_SWEEP_BATCH_SIZE];
    for (int i = 0; i < PC_SWEEP_BATCH_SIZE; i++) {
        starts[i] = bodies[i % BODIES].position;
        ends[i] = bodies[i * 7 / 3 % BODIES].position;
    }
    pc_field_sweep_batch(field, starts, ends, PC_SWEEP_BATCH_SIZE,
                         &(pc_sweeps){position, normal, steps, hit, start_blocked});
    for (int i = 0; i < PC_SWEEP_BATCH_SIZE; i++) {
        pc_sweep one = pc_field_sweep(field, starts[i], ends[i]);
        require(pc_same(one.position, position[i]) && pc_same(one.normal, normal[i]) &&
                one.steps == steps[i] && one.hit == hit[i] &&
                one.start_blocked == start_blocked[i]);
    }
}

/* Adds the results of overlap queries and of a resampling to the hash. */
static void record_mask_queries(const pc_mask *big, const pc_mask *small, const pc_body *bodies)
{
    pc_mask placed[BODIES], turned;
    for (int i = 0; i < BODIES; i++) {
        placed[i] = pc_mask_moved(i % 2 ? big : small, bodies[i].position);
        record(pc_overlap_area(big, &placed[i]));
    }
    pc_pairs pairs;
    require(pc_mask_pairs(&pairs, placed, BODIES, NULL, 0));
    record((int64_t)pairs.count);
    free(pairs.items);
    pc_point across = random_point(-(1 << 29), 1 << 29);
    pc_sampler sampler = {{1 << 30, 1 << 30}, {across.x, across.y}, {-across.y, across.x}};
    require(pc_mask_resample(&turned, (pc_rect){0, 0, 70, 9}, big, &sampler));
    record(pc_mask_moments(&turned).columns + pc_mask_count(&turned));
    pc_mask_free(&turned);
}

static void play(bool tiled, int frames)
{
    pc_mask shapes[] = {random_mask((pc_point){3, 4}, 1, 9), random_mask((pc_point){7, 5}, 1, 99),
                        random_mask((pc_point){9, 2}, 4, 50),
                        random_mask((pc_point){133, 21}, 4, 20)};
    scene s;
    make_scene(&s, tiled, shapes);
    pc_body bodies[BODIES] = {0};
    world w;
    make_world(&w, &s, shapes);
    for (int frame = 0; frame < frames; frame++) {
        if (frame % 10 == 0)
            paint(&s, &shapes[random_below(4)]);
        move_bodies(&w, bodies);
        if (frame % 10 == 0)
            check_sweep_batch(&s.fields[frame % FIELDS], bodies);
        record_mask_queries(&shapes[3], &shapes[1], bodies);
    }
    record((int64_t)hash_scene(&s));
    for (int i = 0; i < 4; i++) {
        pc_mask_free(&shapes[i]);
        if (i < FIELDS)
            pc_field_free(&s.fields[i]);
    }
    pc_members_free(&w.members);
    pc_level_free(&s.level);
}

/* pygame's masks have 32-bit words on Windows, so no test in Python writes those elsewhere. */
static void check_32_bit_strips(void)
{
    uint32_t words[3 * 2];
    pc_mask mask, copy;
    require(pc_mask_new(&mask, (pc_rect){0, 0, 70, 2}) && pc_mask_new(&copy, mask.box));
    pc_mask_fill(&mask, (pc_rect){31, 1, 66, 2}, true);
    pc_write_strips(&mask, words, 32);
    require(memcmp(words, (uint32_t[]){0, 1u << 31, 0, UINT32_MAX, 0, 3}, sizeof words) == 0);
    pc_read_strips(&copy, words, 32);
    require(pc_mask_equal(&mask, &copy));
    pc_mask_free(&mask);
    pc_mask_free(&copy);
}

int main(int count, char **arguments)
{
    require(pc_choose_kernels(count > 1 ? arguments[1] : NULL));
    check_32_bit_strips();
#ifdef FAILING
    play(false, 150);
    play(true, 150);
    printf("%ld\n", failures);
#else
    play(false, 1500);
    play(true, 1500);
    printf("%s %016llx\n", pc_simd->name, (unsigned long long)hash);
#endif
    return 0;
}
