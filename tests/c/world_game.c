/* Plays a scripted game with every kind of member of a world, and prints a hash of its results.
 *
 * tests/test_c_core.py checks that the hash is the same for every compiler and processor. The game
 * fails unless every kind of event happens in it.
 *
 * Built with FAILING defined, it instead makes each allocation of each step fail in turn, checks
 * that undoing the step restores every member, and prints the number of failures.
 */
#include "scripted.h"

#include "core/mask/overlap.h"
#include "core/motion/motion.h"
#include "core/motion/rules.h"
#include "core/motion/track.h"
#include "core/motion/update.h"
#include "core/query/nearby.h"
#include "core/query/sweep.h"

enum { SIDE = 160, MEMBERS = 90, SHAPES = 4, EVENTS = PC_RESHAPED + 1 };

static pc_mask shapes[SHAPES], blocks[SHAPES];
static pc_level level;
static pc_field fields[SHAPES];
static pc_members members;
static const unsigned long long edits;
static pc_flight flights[MEMBERS + 1];
static pc_track *track;
static long events[EVENTS], bounces, shoves;

/* A body's `owner` is its field. */
static const pc_field *field_of(void *context, const pc_member *body)
{
    (void)context;
    return body->owner;
}

static pc_rule rule_of(void *context, const pc_member *body)
{
    static const pc_rules rules[3] = {{0}, {.step_up = 1, .step_down = 1}, {3, 2, 2, 1, 1, false}};
    (void)context;
    return pc_rule_from(&rules[(body - members.slots) % 3]);
}

static bool report(void *context, pc_event event, int32_t body, int32_t member)
{
    (void)context;
    events[event]++;
    record(event + EVENTS * (body + (MEMBERS + 1) * member));
    return true;
}

static const pc_host host = {field_of, rule_of, report, NULL};

static pc_mask box(int32_t width, int32_t height)
{
    pc_mask mask;
    require(pc_mask_new(&mask, (pc_rect){0, 0, width, height}));
    pc_mask_fill(&mask, mask.box, true);
    return mask;
}

/* A walled room with hills, and a few ledges. */
static void make_level(void)
{
    pc_mask terrain = box(SIDE, SIDE);
    for (int32_t x = 0; x < SIDE; x++)
        pc_mask_fill(&terrain, (pc_rect){x, 0, x + 1, SIDE - 1 - abs(x % 64 - 32) / 2}, false);
    for (int i = 0; i < 8; i++)
        pc_mask_fill(&terrain, pc_rect_at(random_point(0, SIDE - 20), (pc_point){20, 2}), true);
    require(pc_level_from_mask(&level, &terrain, 15));
    pc_mask_free(&terrain);
    const pc_stop stops[] = {{0, 10, 20}, {7.5, 10, 20}, {137.5, 130, 70}, {267.5, 10, 20}};
    require((track = malloc(sizeof *track + sizeof stops)) != NULL);
    track->speed = 1.7, track->count = 4;
    memcpy(track->stops, stops, sizeof stops);
    for (int i = 0; i < SHAPES; i++) {
        shapes[i] = i ? box(2 + 2 * i, 8 - i) : random_mask((pc_point){5, 5}, 1, 60);
        blocks[i] = i ? box(36 - 8 * i, 3 * i) : random_mask((pc_point){18, 9}, 1, 30);
        require(pc_field_new(&fields[i], &level, &shapes[i], true));
    }
}

static void add_member(void)
{
    static const pc_point downs[] = {{0, 1}, {0, 1}, {0, 1}, {0, 1}, {0, -1}, {1, 0}, {0, 0}};
    const int32_t kind = random_below(10), shape = random_below(SHAPES), flags = random_below(16);
    pc_member member = {.kind = kind < 1   ? PC_SOLID
                                : kind < 2 ? PC_AREA
                                           : PC_BODY,
                        .enabled = true};
    member.position = random_point(0, SIDE - 24);
    member.groups.own = 1u << random_below(3);
    member.groups.ignored = random_below(6) ? 0 : 2;
    if (member.kind == PC_BODY) {
        member.owner = &fields[shape];
        member.down = downs[random_below(7)];
        member.solid = flags & 1;
        member.pushable = flags & 2;
    }
    member.one_way = member.kind == PC_SOLID && flags & 4;
    member.carries = member.kind == PC_AREA && flags & 4;
    member.mask = pc_mask_moved(member.owner ? &shapes[shape] : &blocks[shape], member.position);
    const int32_t leader = 1 + random_below(MEMBERS);
    const bool follows = member.kind == PC_AREA && !member.carries && leader <= members.last_used &&
                         members.slots[leader].kind == PC_BODY;
    if (member.kind != PC_BODY && !follows && flags & 8) {
        member.track = track;
        member.track_time = random_below(1000);
    }
    const int32_t slot = pc_members_add(&members, &member);
    require(slot);
    if (follows)
        pc_members_follow(&members, slot, leader);
}

/* Makes one of the changes that a game makes between steps. */
static void change_member(int32_t slot)
{
    pc_member member = members.slots[slot];
    const int32_t choice = random_below(8);
    if (choice == 0) {
        pc_members_remove(&members, slot);
        add_member();
        return;
    }
    if (choice == 1 || !member.enabled) {
        member.enabled = !member.enabled;
    } else if (member.kind == PC_BODY) {
        pc_update update = {0};
        pc_update_begin(&update, &members, &edits, &host, NULL);
        const pc_field before = pc_body_field(&update, slot);
        pc_field *plain = &fields[random_below(SHAPES)], after = *plain;
        after.down = before.down;
        after.members = before.members;
        after.viewer = before.viewer;
        pc_point found;
        if (pc_fit_collider(&before, &after, member.position, 6, &found) == PC_FOUND) {
            member.owner = plain;
            member.position = found;
            member.mask = pc_mask_moved(&plain->collider, found);
        }
    } else if (member.kind == PC_SOLID && choice < 5) {
        member.next_shape = blocks[random_below(SHAPES)];
        member.reshaping = true;
    } else if (!member.leader) {
        const pc_point speed = random_point(-2 * PC_ONE, 2 * PC_ONE);
        const pc_point home = pc_subtract((pc_point){SIDE / 2, SIDE / 2}, member.position);
        member.velocity = (pc_velocity){speed.x + home.x * 1000, speed.y + home.y * 1000};
        member.moving = true;
    }
    pc_members_replace(&members, slot, &member);
}

static uint64_t hash_members(int32_t except)
{
    uint64_t state = 0;
    PC_EACH_MEMBER(slot, &members) {
        const pc_member *member = &members.slots[slot];
        const int32_t parts[] = {member->position.x,  member->position.y,  member->remainder.x,
                                 member->remainder.y, member->mask.box.x1, member->mask.box.y1,
                                 member->reshaping};
        for (size_t i = 0; slot != except && i < sizeof parts / sizeof *parts; i++)
            state = 1000003 * state + (uint32_t)parts[i];
    }
    return state;
}

static bool try_step(void)
{
    pc_update update = {0};
    pc_update_begin(&update, &members, &edits, &host, NULL);
    const bool done = pc_world_step(&update);
    if (!done)
        pc_undo(&update, 0);
    pc_update_free(&update);
    return done;
}

static void step(void)
{
#ifdef FAILING
    const uint64_t before = hash_members(0);
    for (long nth = 1; countdown = nth, !try_step(); nth++) {
        require(countdown == 0 && hash_members(0) == before);
        failures++;
    }
    countdown = 0;
#else
    require(try_step());
#endif
}

static void move_body(int32_t slot)
{
    pc_update update = {0};
    pc_update_begin(&update, &members, &edits, &host, NULL);
    pc_field field = pc_body_field(&update, slot);
    const pc_member *member = &members.slots[slot];
    const pc_rule rule = rule_of(NULL, member);
    const pc_point drift = random_point(-3 * PC_ONE, 3 * PC_ONE);
    const pc_velocity velocity = {drift.x + 2 * PC_ONE * field.down.x,
                                  drift.y + 2 * PC_ONE * field.down.y};
    const bool bouncing = slot % 7 == 0;
    const pc_sweep sweep = pc_field_sweep(&field, member->position, random_point(0, SIDE));
    record(sweep.steps * (MEMBERS + 1) + sweep.member);

    const uint64_t others = bouncing || slot % 5 ? 0 : hash_members(slot);
    pc_body body = {member->position, member->remainder};
    pc_move move = {0};
    pc_bounce bounce = {.velocity = {(double)velocity.x / 30000, (double)velocity.y / 30000},
                        .restitution = 0.7,
                        .friction = 0.1,
                        .flight = flights[slot]};
    if (slot % 2) { /* an elastic body that falls freely */
        bounce.velocity = pc_plus(flights[slot].velocity, 0.3, (pc_vector){0, 1});
        bounce.restitution = fabs(bounce.velocity.x) + fabs(bounce.velocity.y) < 20;
        bounce.friction = 1 - bounce.restitution;
    }
    const pc_motion motion = bouncing ? (pc_motion){.kind = PC_BOUNCE, .bounce = &bounce}
                                      : (pc_motion){.kind = PC_WALK, .velocity = velocity};
    require(pc_run_motion_in_world(&motion, &update, slot, &field, rule, &body, &move));
    if (bouncing) {
        int64_t bits[2];
        memcpy(bits, &bounce.velocity, sizeof bits);
        record(bits[0] ^ bits[1]);
        bounces += bounce.hit;
        flights[slot] = bounce.flight;
    }
    record(move.on_ground + 2 * move.on_ceiling + 4 * move.on_wall_left + 8 * move.on_wall_right);
    pc_members_place(&members, slot, body.position);
    members.slots[slot].remainder = body.remainder;
    shoves += others && others != hash_members(slot);
    pc_update_free(&update);
}

static void play(int frames)
{
    make_level();
    for (int i = 0; i < MEMBERS; i++)
        add_member();
    for (int frame = 0; frame < frames; frame++) {
        for (int i = 0; i < 6; i++)
            change_member(1 + random_below(MEMBERS));
        step();
        PC_EACH_MEMBER(slot, &members)
            if (members.slots[slot].category & PC_BODIES)
                move_body(slot);
        record((int64_t)hash_members(0));
    }
    for (int event = 0; event < EVENTS; event++)
        require(events[event] > 10);
    require(bounces > 10 && shoves > 10);
    pc_members_free(&members);
    for (int i = 0; i < SHAPES; i++) {
        pc_field_free(&fields[i]);
        pc_mask_free(&shapes[i]);
        pc_mask_free(&blocks[i]);
    }
    pc_level_free(&level);
    free(track);
}

int main(int count, char **arguments)
{
    require(pc_choose_kernels(count > 1 ? arguments[1] : NULL));
#ifdef FAILING
    play(200);
    printf("%ld\n", failures);
#else
    play(1500);
    printf("%s %016llx\n", pc_simd->name, (unsigned long long)hash);
#endif
    return 0;
}
