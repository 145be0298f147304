/* Who has the right of way in a crowd, what is in a body's way, and taking a step. */
#include "core/search/steer_crowd.h"

#include "core/motion/push.h"

/* A body that this many calls for other crowds have met is no longer being steered itself. */
enum { MAX_ABSENCES = 24 };

pc_walker *pc_walker_of(pc_crowd *crowd, int32_t slot)
{
    pc_member *member = pc_member_in(crowd->update, slot);
    const int32_t index = member->marks.walker;
    if (index < crowd->count && crowd->walkers[index].slot == slot)
        return &crowd->walkers[index];
    if (member->steering.mode == PC_NOT_STEERED || member->steering.absences >= MAX_ABSENCES)
        return NULL;
    pc_walker *walker = &crowd->walkers[member->marks.walker = crowd->count++];
    *walker = (pc_walker){.state = member->steering,
                          .slot = slot,
                          .size = pc_max(pc_width(member->mask.box), pc_height(member->mask.box))};
    return walker;
}

bool pc_are_strangers(const pc_walker *a, const pc_walker *b)
{
    const int64_t apart = llabs((int64_t)a->state.distance - b->state.distance);
    return a->own != b->own && apart > ((int64_t)a->size + b->size) * PC_FLOW_STRAIGHT;
}

bool pc_has_right_of_way(const pc_crowd *crowd, const pc_walker *walker, const pc_walker *other)
{
    const int64_t own = pc_place_in_line(walker), others = pc_place_in_line(other);
    if (own != others)
        return own < others;
    return pc_added_before(crowd->update->members, walker->slot, other->slot);
}

void pc_look_from(pc_lookout *view, pc_crowd *crowd, pc_walker *walker)
{
    view->crowd = crowd;
    view->walker = walker;
    view->saw_moving = false;
    view->field = pc_body_field(crowd->update, walker->slot);
}

bool pc_terrain_allows(const pc_lookout *view, pc_point from, int heading)
{
    const pc_point step = pc_step_of(heading), to = pc_add(from, step);
    if (pc_field_level_refuses(&view->field, from, step))
        return false;
    return !view->walker->own || view->walker->state.distance == PC_NO_WAY ||
           pc_way_from(view->crowd, to) != PC_NO_WAY;
}

/* What a member is to a step from `from`. */
static pc_obstacle note_obstacle(pc_lookout *view, pc_point from, int heading, int32_t slot)
{
    if (!pc_field_member_refuses(&view->field, from, pc_step_of(heading), slot))
        return PC_NOTHING;
    pc_walker *other = pc_walker_of(view->crowd, slot);
    pc_obstacle found = PC_FIXED;
    if (other && other->state.mode == PC_RESTING) {
        found = PC_RESTS;
    } else if (other) {
        found = pc_has_right_of_way(view->crowd, view->walker, other) ? PC_GIVES_WAY : PC_HAS_WAY;
        /* Bodies that the game has put in one place leave it in turn. */
        if (found == PC_GIVES_WAY && pc_field_overlaps_member(&view->field, from, slot))
            return PC_NOTHING;
    }
    if (other && !other->own)
        other->met = view->other_crowd[heading & 3] = true;
    view->saw_walking |= other && other->state.mode == PC_WALKING;
    view->saw_moving |=
        other && other->state.mode != PC_RESTING && other->state.distance != PC_NO_WAY;
    return found;
}

pc_obstacle pc_look(pc_lookout *view, pc_point from, int heading)
{
    view->other_crowd[heading & 3] = view->saw_walking = false;
    if (!pc_terrain_allows(view, from, heading))
        return PC_FIXED;
    pc_field *field = &view->field;
    const pc_rect box = pc_rect_moved(field->collider.box, pc_add(from, pc_step_of(heading)));
    if (!pc_cache_answers(field->cache, field->members, field->viewer.groups, PC_BLOCKERS, box))
        pc_field_use_cache(field, &view->nearby, PC_BLOCKERS, pc_rect_grown(box, 2));
    pc_obstacle worst = PC_NOTHING; /* Ending early would let the order of the search matter. */
    PC_EACH_IN(slot, field, PC_BLOCKERS, box)
        worst = pc_max(worst, note_obstacle(view, from, heading, slot));
    return worst;
}

void pc_take_step(pc_crowd *crowd, pc_walker *walker, int heading, int64_t cost)
{
    pc_update *update = crowd->update;
    const pc_point to = pc_add(pc_body_of(crowd, walker)->position, pc_step_of(heading));
    pc_begin_round(update);
    pc_displace(update, walker->slot, to);
    pc_end_round(update, false);
    crowd->moves++;
    walker->state.credit -= cost;
    if (walker->own)
        walker->state.distance = pc_way_from(crowd, to);
    pc_update_rank(walker);
}
