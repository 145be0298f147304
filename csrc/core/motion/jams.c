/* Remembers rows of pushable bodies that are stuck, such as a queue that is walking into a wall.
 *
 * Each body of the row would otherwise plan a push of all those in front of it, in every frame.
 * What is remembered never changes a result. It holds until the level is edited, a body's rule
 * changes, or a solid or a solid body changes near a row (see level/members.c).
 *
 * A body that rests on no other body goes to the same place in every plan that shoves it, whoever
 * does the shoving. So a row of such bodies that has failed once fails in any plan that reaches it.
 * The exception is a plan for the move of one further along the row, which goes by its own choice.
 */
#include "core/motion/push.h"

/* A shorter row is planned again as quickly as it is remembered. */
enum { MIN_ROW = 4 };

static bool is_noted(const pc_update *update, const pc_member *body)
{
    const pc_members *members = update->members;
    return members->jams.stamp && body->jam.stamp == members->jams.stamp &&
           members->jams.edits == *update->edits;
}

static bool is_noted_for(const pc_update *update, const pc_member *body, pc_point direction)
{
    return is_noted(update, body) && body->jam.x == direction.x && body->jam.y == direction.y;
}

bool pc_is_jammed(const pc_update *update, int32_t first, int32_t slot, pc_point direction)
{
    const pc_member *body = pc_member_in(update, slot), *mover = pc_member_in(update, first);
    return is_noted_for(update, body, direction) && body->jam.ahead > 0 &&
           (!is_noted(update, mover) ||
            (is_noted_for(update, mover, direction) && mover->jam.ahead >= body->jam.ahead));
}

static bool is_simply_shoved(pc_update *update, int32_t slot, pc_point direction)
{
    const pc_member *body = pc_member_in(update, slot);
    bool rests = false;
    PC_EACH_NEAR(other, update, slot, PC_SOLID_BODIES, pc_rect_moved(body->mask.box, body->down))
        rests = rests || pc_member_rests_on(body, pc_member_in(update, other));
    return !rests && !pc_same(direction, body->down);
}

static int32_t pusher_of(const pc_update *update, int32_t slot)
{
    return pc_member_in(update, slot)->marks.pusher;
}

void pc_note_jam(pc_update *update, int32_t slot, pc_point direction, int32_t reach)
{
    pc_members *members = update->members;
    int32_t ahead = 0;
    if (pc_is_jammed(update, update->plan.items[0], slot, direction)) {
        ahead = pc_member_in(update, slot)->jam.ahead + 1;
        slot = pusher_of(update, slot);
    } else if (update->plan.count <= MIN_ROW) {
        return;
    } else if (!members->jams.stamp || members->jams.edits != *update->edits) {
        members->jams.stamp = ++members->clock;
        members->jams.region = (pc_rect){0, 0, 0, 0};
        members->jams.edits = *update->edits;
    }
    /* The body whose move this is has no pusher, and is not shoved. */
    for (; pusher_of(update, slot); slot = pusher_of(update, slot), ahead++) {
        pc_member *body = pc_member_in(update, slot);
        const bool known = is_noted(update, body);
        if ((known && (ahead || !is_noted_for(update, body, direction) || body->jam.ahead)) ||
            !is_simply_shoved(update, slot, direction))
            return;
        body->jam = (pc_jam){members->jams.stamp, ahead, (int8_t)direction.x, (int8_t)direction.y};
        members->jams.region =
            pc_rect_join(members->jams.region, pc_rect_grown(body->mask.box, reach + 2));
    }
}
