/* A short cut for the commonest move of a large crowd: a few pixels, in a game seen from above.
 *
 * With no down and no `diagonal_slide`, the built-in rule takes a step if it is free, and otherwise
 * stays. If nothing near can be shoved or carried either, one search of the broad phase finds all
 * that matters. The result and the events are exactly those of world_move.c, for less.
 */
#include "core/base/line.h"
#include "core/motion/leap.h"
#include "core/motion/motion.h"

enum { MAX_NEAR = 16 };

/* The blockers and the areas that the body may meet, in the order in which they were added. A set
 * of them has a bit for each. */
typedef struct {
    pc_update *update;
    const pc_field *field;
    int count;
    uint32_t blockers, areas;
    bool is_open;         /* None of the positions is in the terrain. */
    pc_point corner;      /* of the positions that the move may ask about */
    uint64_t terrain[64]; /* a bit for each of those, as from pc_layer_read */
    struct {
        pc_rect close; /* the positions at which the two boxes overlap */
        const pc_member *member;
        int32_t slot;
    } near[MAX_NEAR];
} surroundings;

/* Lists a member if it matters. Returns false if the short cut cannot be taken. */
static bool note_member(surroundings *around, int32_t slot)
{
    const pc_field *field = around->field;
    const pc_member *member = pc_field_member(field, slot);
    if (!pc_field_meets(field, slot) || member->one_way)
        return true;
    if (member->kind == PC_BODY && (member->pushable || member->down.x || member->down.y))
        return false;
    if (member->kind == PC_BODY && !member->solid)
        return true;
    if (around->count == MAX_NEAR)
        return false;
    int at = around->count++;
    for (; at && around->near[at - 1].member->order > member->order; at--)
        around->near[at] = around->near[at - 1];
    around->near[at].close = pc_rect_difference(member->mask.box, field->collider.box);
    around->near[at].member = member;
    around->near[at].slot = slot;
    return true;
}

/* Those of `candidates` that the collider overlaps at `position`. */
static inline uint32_t overlapping(const surroundings *around, uint32_t candidates,
                                   pc_point position)
{
    uint32_t found = 0;
    PC_EACH_BIT(i, candidates)
        if (pc_rect_has(around->near[i].close, position)) {
            const pc_mask placed = pc_mask_moved(&around->field->collider, position);
            found |= (uint32_t)pc_members_overlap(&placed, &around->near[i].member->mask) << i;
        }
    return found;
}

static inline void report(const surroundings *around, pc_event event, uint32_t members)
{
    PC_EACH_BIT(i, members)
        pc_report(around->update, event, around->field->viewer.self, around->near[i].slot);
}

static inline bool in_terrain(const surroundings *around, pc_point position)
{
    return !around->is_open &&
           around->terrain[position.y - around->corner.y] >> (position.x - around->corner.x) & 1;
}

static inline bool is_blocked(const surroundings *around, pc_point position)
{
    return overlapping(around, around->blockers, position) || in_terrain(around, position);
}

/* Lists what is near `positions`. Returns false if the short cut cannot be taken. */
static bool look_around(surroundings *around, pc_rect positions)
{
    const pc_field *field = around->field;
    /* A solid body would carry one that is not solid. */
    const bool carries = pc_field_member(field, field->viewer.self)->category == PC_SOLID_BODIES;
    const unsigned categories = carries ? PC_ALL_MEMBERS : PC_BLOCKERS | PC_AREAS;
    around->count = 0;
    around->blockers = around->areas = 0;
    if (!pc_rect_covers(field->allowed_bounds, positions) ||
        !pc_clear_of_sensors_and_limits(field, positions))
        return false;
    const pc_rect covered = pc_rect_sum(positions, field->collider.box);
    PC_EACH_BOX(slot, &field->members->index, &field->viewer.groups, categories, covered)
        if (!note_member(around, slot))
            return false;
    around->corner = (pc_point){positions.x0, positions.y0};
    around->is_open = !pc_layer_read(&field->difference, positions, around->terrain);
    for (int i = 0; i < around->count; i++)
        *(around->near[i].member->kind == PC_AREA ? &around->areas : &around->blockers) |= 1u << i;
    return true;
}

/* Takes the steps of `delta`, and reports what they hit and cross. */
static void walk(const surroundings *around, pc_point delta, pc_move *move)
{
    uint32_t inside = overlapping(around, around->areas, move->position);
    report(around, PC_WAS_INSIDE, inside);
    for (pc_line line = pc_line_between((pc_point){0, 0}, delta); line.remaining > 0;) {
        const pc_point step = pc_line_step(&line), to = pc_add(move->position, step);
        const uint32_t hits = overlapping(around, around->blockers, to);
        if (hits || in_terrain(around, to)) {
            *(step.x ? &move->blocked_x : &move->blocked_y) = true;
            report(around, PC_HIT, hits);
            continue;
        }
        const uint32_t before = inside;
        inside = overlapping(around, around->areas, move->position = to);
        report(around, PC_CROSSED, inside & ~before);
    }
    report(around, PC_IS_INSIDE, inside);
}

/* An obstacle has cleared the fraction on one axis. If the body had no whole step on that axis to
 * be refused, this reports what it is pressing against. */
static void report_slow_hits(const surroundings *around, pc_point position, pc_point heading,
                             pc_point delta, pc_point fraction)
{
    if (!pc_along(delta, heading) && pc_along(fraction, heading) > 0)
        report(around, PC_HIT, overlapping(around, around->blockers, pc_add(position, heading)));
}

bool pc_walk_from_above(pc_update *update, int32_t slot, pc_body *body, pc_velocity velocity,
                        pc_move *move)
{
    if (pc_member_in(update, slot)->last_follower)
        return false;
    const pc_field field = pc_body_field(update, slot);
    pc_point fraction = body->remainder;
    const pc_point start = body->position, delta = pc_advance(&fraction, velocity);
    surroundings around;
    around.update = update;
    around.field = &field;
    /* A body that stands still, as each does after steering, asks only about its left and right. */
    const pc_rect positions =
        delta.x || delta.y || fraction.y
            ? pc_rect_grown(pc_rect_between(start, pc_add(start, delta)), 1)
            : pc_rect_between(pc_add(start, PC_LEFT), pc_add(start, PC_RIGHT));
    if (!pc_is_short_move(delta) || !look_around(&around, positions) || is_blocked(&around, start))
        return false;

    if (around.is_open && !around.count) {
        *body = (pc_body){pc_add(start, delta), fraction};
        *move = (pc_move){.position = body->position};
        return true;
    }
    *move = (pc_move){.position = start};
    walk(&around, delta, move);
    const pc_point end = move->position;
    move->on_wall_left = is_blocked(&around, pc_add(end, PC_LEFT));
    move->on_wall_right = is_blocked(&around, pc_add(end, PC_RIGHT));
    *body = (pc_body){end, fraction};
    if (fraction.x < 0 ? move->on_wall_left : move->on_wall_right) {
        body->remainder.x = 0;
        report_slow_hits(&around, end, (pc_point){pc_sign(velocity.x), 0}, delta, fraction);
    }
    if (fraction.y && is_blocked(&around, pc_add(end, (pc_point){0, pc_sign(fraction.y)}))) {
        body->remainder.y = 0;
        report_slow_hits(&around, end, (pc_point){0, pc_sign(velocity.y)}, delta, fraction);
    }
    return true;
}
