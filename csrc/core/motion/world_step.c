/* Moves a world's solids and areas through one frame.
 *
 * In each round, every solid and area that has not yet arrived moves one pixel, so that none can
 * jump over a body. Nothing stops a solid. A body that it cannot push out of its way is crushed,
 * as are the bodies that it squeezes through that one. They stay put for the rest of the step.
 */
#include "core/base/line.h"
#include "core/motion/push.h"
#include "core/motion/track.h"

/* Where a solid or an area ends this frame. */
typedef struct {
    int32_t slot;
    pc_point end;
} destination;

/* The progress of a solid or an area through the frame. */
typedef struct {
    int32_t slot;
    pc_line line;       /* the straight leg that it is on */
    pc_track_legs legs; /* those that come after it */
} mover;

typedef struct {
    int32_t body, solid;
} push;

typedef struct {
    pc_update *update;
    PC_LIST(destination) destinations;
    PC_LIST(mover) movers;     /* those that have not yet arrived */
    PC_LIST(pc_found) touched; /* the bodies that they may push or carry in this round */
    PC_LIST(push) pushed;      /* the solid bodies that solids have pushed in this round */
} world_step;

static bool moves_bodies(const pc_member *member)
{
    return member->category == PC_SOLIDS || (member->category == PC_AREAS && member->carries);
}

static bool is_crushed(const pc_update *update, int32_t slot)
{
    return pc_is_crushed(update, pc_member_in(update, slot));
}

/* Marks a body as crushed if it overlaps a member that blocks it. */
static void check_for_crush(pc_update *update, int32_t slot, unsigned categories)
{
    const pc_member *body = pc_member_in(update, slot);
    PC_EACH_NEAR(crusher, update, slot, categories, body->mask.box) {
        const pc_member *other = pc_member_in(update, crusher);
        if (!is_crushed(update, slot) && !other->one_way && pc_overlaps(&body->mask, &other->mask))
            pc_crush(update, slot, crusher);
    }
}

/* Finds the bodies that start the step crushed, or in an area. */
static void check_bodies(pc_update *update)
{
    const bool has_areas = pc_box_index_has(&update->members->index, PC_AREAS);
    PC_EACH_MEMBER(slot, update->members) {
        const pc_member *body = pc_member_in(update, slot);
        if (!(body->category & PC_BODIES))
            continue;
        check_for_crush(update, slot, body->category == PC_SOLID_BODIES ? PC_BLOCKERS : PC_SOLIDS);
        if (has_areas)
            PC_EACH_NEAR(found, update, slot, PC_AREAS, body->mask.box) {
                const pc_member *area = pc_member_in(update, found);
                if (area->leader != slot && pc_overlaps(&body->mask, &area->mask))
                    pc_report(update, PC_WAS_INSIDE, slot, found);
            }
        if (!pc_update_poll(update))
            return;
    }
}

/* Puts a mover that has finished a leg on its next one. Returns false if it has arrived. */
static bool has_further_to_go(mover *going)
{
    for (pc_point to; !going->line.remaining && pc_next_leg(&going->legs, &to);)
        going->line = pc_line_between(going->line.at, to);
    return going->line.remaining > 0;
}

/* Returns where a member ends this frame, and grows `covered`, its box, round all of its way. */
static pc_point find_end(pc_member *member, pc_rect *covered)
{
    pc_point to = member->position, remainder = member->remainder;
    if (!member->track) {
        to = pc_add(to, pc_advance(&remainder, member->velocity));
        if (!pc_same(to, member->position))
            *covered = pc_rect_join(*covered, pc_member_at(member, to).box);
        return to;
    }
    member->velocity = pc_track_velocity(member->track, member->track_time);
    member->moving = member->velocity.x || member->velocity.y;
    pc_track_legs legs = pc_legs_of_step(member->track, member->track_time);
    while (pc_next_leg(&legs, &to)) {
        *covered = pc_rect_join(*covered, pc_member_at(member, to).box);
        member->moving |= !pc_same(to, member->position);
    }
    return to;
}

static bool is_near_a_body(const pc_update *update, pc_rect rect)
{
    pc_box_search search;
    return pc_next_box(
        pc_search_boxes(&search, &update->members->index, NULL, PC_BODIES, pc_rect_grown(rect, 1)));
}

/* Lists the destinations. Returns whether any body is near the way to one. */
static bool find_destinations(world_step *step)
{
    pc_update *update = step->update;
    bool near_a_body = false;
    PC_EACH_MEMBER(slot, update->members) {
        pc_member *member = pc_member_in(update, slot);
        if (!member->moving && !member->track)
            continue;
        pc_rect covered = member->mask.box;
        const pc_point end = find_end(member, &covered);
        if (pc_longer_side(end) > PC_MAX_COORDINATE)
            return pc_fail(update, PC_OUT_OF_RANGE, slot);
        if (member->track ? !member->moving : pc_same(end, member->position))
            continue;
        if (!PC_APPEND(step->destinations, (destination){slot, end}))
            return pc_fail(update, PC_HOST_FAILED, 0);
        near_a_body = near_a_body || is_near_a_body(update, covered);
    }
    return near_a_body;
}

static bool start_movers(world_step *step)
{
    if (!PC_RESERVE_TOTAL(step->movers, step->destinations.count))
        return pc_fail(step->update, PC_HOST_FAILED, 0);
    for (size_t i = 0; i < step->destinations.count; i++) {
        const destination to = step->destinations.items[i];
        const pc_member *member = pc_member_in(step->update, to.slot);
        mover *going = &step->movers.items[step->movers.count];
        going->slot = to.slot;
        going->line = pc_line_between(member->position, member->track ? member->position : to.end);
        going->legs =
            member->track ? pc_legs_of_step(member->track, member->track_time) : (pc_track_legs){0};
        step->movers.count += has_further_to_go(going);
    }
    return true;
}

static void find_touched_bodies(world_step *step)
{
    pc_update *update = step->update;
    step->touched.count = 0;
    for (size_t i = 0; i < step->movers.count; i++) {
        const int32_t slot = step->movers.items[i].slot;
        const pc_member *member = pc_member_in(update, slot);
        if (!moves_bodies(member))
            continue;
        PC_EACH_NEAR(found, update, slot, PC_BODIES, pc_rect_grown(member->mask.box, 1)) {
            pc_member *body = pc_member_in(update, found);
            if (body->marks.listed != update->round && !pc_is_crushed(update, body) &&
                !PC_APPEND(step->touched, (pc_found){body->order, found}))
                pc_fail(update, PC_HOST_FAILED, 0);
            body->marks.listed = update->round;
        }
    }
    if (step->movers.count > 1)
        pc_sort_found(step->touched.items, step->touched.count);
}

/* Returns the first moving solid that a body stands on, or carrying area that it is in, or 0. A
 * body on several is carried by only one, so that it does not move twice. */
static int32_t find_carrier(pc_update *update, int32_t slot)
{
    const pc_field field = pc_body_field(update, slot);
    const pc_member *body = pc_member_in(update, slot);
    int32_t carrier = 0;
    PC_EACH_MET(candidate, update, &field, PC_SOLIDS | PC_AREAS, pc_rect_grown(body->mask.box, 1)) {
        const pc_member *other = pc_member_in(update, candidate);
        if (!carrier && other->moving &&
            (other->kind == PC_AREA
                 ? other->carries && pc_overlaps(&body->mask, &other->mask)
                 : pc_field_has_down(&field) &&
                       pc_field_member_refuses(&field, body->position, field.down, candidate)))
            carrier = candidate;
    }
    return carrier;
}

/* Returns the first solid, of those added after the order `after`, that has just moved into a body
 * or is lifting it. Returns 0 if there is none. */
static int32_t find_pusher(pc_update *update, int32_t slot, int64_t after)
{
    const pc_field field = pc_body_field(update, slot);
    const pc_member *body = pc_member_in(update, slot);
    const pc_point up = pc_negate(field.down);
    int32_t pusher = 0;
    PC_EACH_MET(solid, update, &field, PC_SOLIDS, body->mask.box) {
        const pc_point step = pc_displacement(update, solid);
        if (pusher || pc_member_in(update, solid)->order <= after || (!step.x && !step.y))
            continue;
        /* A rising one-way platform lifts only a body that stood on it before it rose. */
        if (pc_member_in(update, solid)->one_way
                ? pc_same(step, up) &&
                      pc_field_member_refuses(&field, pc_add(body->position, up), field.down, solid)
                : pc_field_overlaps_member(&field, body->position, solid))
            pusher = solid;
    }
    return pusher;
}

static void note_pushed(world_step *step, int32_t solid)
{
    pc_update *update = step->update;
    for (size_t i = 0; i < update->plan.count; i++) {
        const int32_t slot = update->plan.items[i];
        if (pc_member_in(update, slot)->category == PC_SOLID_BODIES &&
            !PC_APPEND(step->pushed, (push){slot, solid}))
            pc_fail(update, PC_HOST_FAILED, 0);
    }
}

static void push_body(world_step *step, int32_t slot)
{
    pc_update *update = step->update;
    int64_t after = 0;
    int32_t crusher = 0;
    for (int32_t pusher; (pusher = find_pusher(update, slot, after));) {
        after = pc_member_in(update, pusher)->order;
        crusher = pc_member_in(update, pusher)->one_way ? 0 : pusher;
        if (pc_push_by_solid(update, slot, pc_displacement(update, pusher), crusher, 0) && crusher)
            note_pushed(step, crusher);
        /* A body that is pushed is not also carried, even if the push could not move it. */
        pc_member_in(update, slot)->marks.riding = update->round;
        pc_member_in(update, slot)->marks.carrier = 0;
    }
    if (after)
        check_for_crush(update, slot, PC_SOLIDS);
    if (crusher && is_crushed(update, slot))
        pc_crush_squeezed(update, crusher);
}

/* A rider that is not solid does not stop its carrier. It is crushed if a solid has pushed the
 * carrier into it, as it had no room to go along. */
static void crush_riders_left_behind(pc_update *update, push pushed)
{
    const pc_member *carrier = pc_member_in(update, pushed.body);
    PC_EACH_NEAR(slot, update, pushed.body, PC_OTHER_BODIES, carrier->mask.box) {
        const pc_member *body = pc_member_in(update, slot);
        if (body->marks.riding == update->round && body->marks.carrier == pushed.body &&
            pc_overlaps(&body->mask, &carrier->mask))
            pc_crush(update, slot, pushed.solid);
    }
}

static void run_round(world_step *step)
{
    pc_update *update = step->update;
    pc_begin_round(update);
    find_touched_bodies(step);
    for (size_t i = 0; i < step->touched.count; i++) {
        const int32_t slot = step->touched.items[i].slot, carrier = find_carrier(update, slot);
        if (carrier)
            pc_add_rider(update, slot, carrier);
    }
    pc_add_riders_of_riders(update, 0);

    size_t left = 0;
    for (size_t i = 0; i < step->movers.count; i++) {
        mover *going = &step->movers.items[i];
        pc_line_step(&going->line);
        pc_displace(update, going->slot, going->line.at);
        if (has_further_to_go(going))
            step->movers.items[left++] = *going;
    }
    step->movers.count = left;

    for (size_t i = 0; i < step->touched.count && pc_update_poll(update); i++)
        push_body(step, step->touched.items[i].slot);
    pc_end_round(update, false);
    for (size_t i = 0; i < step->pushed.count; i++)
        crush_riders_left_behind(update, step->pushed.items[i]);
    step->pushed.count = 0;
}

/* Puts each solid and area at the end of its path, and reports the crushes. */
static void finish(pc_update *update, const world_step *step)
{
    if (update->has_crushed)
        PC_EACH_MEMBER(slot, update->members)
            if (is_crushed(update, slot))
                pc_report(update, PC_CRUSHED, slot, pc_member_in(update, slot)->marks.crusher);
    if (update->failure)
        return;
    for (size_t i = 0; i < step->destinations.count; i++)
        pc_members_place(update->members, step->destinations.items[i].slot,
                         step->destinations.items[i].end);
    PC_EACH_MEMBER(slot, update->members) {
        pc_member *member = pc_member_in(update, slot);
        if (member->track)
            member->track_time++;
        else if (member->moving)
            pc_advance(&member->remainder, member->velocity);
    }
}

bool pc_world_step(pc_update *update)
{
    world_step step = {.update = update};
    update->stamp = ++update->members->clock;
    if (update->members->reshaping)
        PC_EACH_MEMBER(slot, update->members)
            if (pc_member_in(update, slot)->reshaping && pc_update_poll(update))
                pc_reshape(update, slot);
    check_bodies(update);
    if (find_destinations(&step) && start_movers(&step))
        while (step.movers.count && pc_update_poll(update))
            run_round(&step);
    finish(update, &step);
    free(step.destinations.items);
    free(step.movers.items);
    free(step.touched.items);
    free(step.pushed.items);
    return !update->failure;
}
