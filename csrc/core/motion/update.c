/* The bookkeeping of an update: undoing, failures, and searches whose results are in order. */
#include "core/motion/update.h"

enum { POLL_NS = 10000000, SEARCH_NS = 100 };

void pc_update_begin(pc_update *update, pc_members *members, const unsigned long long *edits,
                     const pc_host *host, void *context)
{
    update->members = members, update->edits = edits, update->host = host,
    update->context = context;
    update->failure = PC_NO_FAILURE;
    update->cache = NULL;
    update->has_crushed = false;
    update->stamp = update->save_stamp = update->round = update->elapsed_ns = 0;
    update->saved.count = update->found.count = 0;
    update->plan.count = update->riders.count = update->moved.count = 0;
}

void pc_update_free(pc_update *update)
{
    free(update->saved.items);
    free(update->found.items);
    free(update->plan.items);
    free(update->riders.items);
    free(update->moved.items);
    free(update->squeezed.items);
}

size_t pc_save_point(pc_update *update)
{
    update->save_stamp = ++update->members->clock;
    return update->saved.count;
}

bool pc_save(pc_update *update, int32_t slot)
{
    pc_member *member = pc_member_in(update, slot);
    if (!update->save_stamp)
        pc_save_point(update);
    if (member->marks.saved == update->save_stamp)
        return true;
    member->marks.saved = update->save_stamp;
    return PC_UPDATE_APPEND(update, saved,
                            (pc_saved_member){.order = member->order,
                                              .slot = slot,
                                              .touched = member->touched,
                                              .position = member->position});
}

void pc_undo(pc_update *update, size_t save_point)
{
    while (update->saved.count > save_point) {
        const pc_saved_member *saved = &update->saved.items[--update->saved.count];
        pc_member *member = pc_member_in(update, saved->slot);
        if (member->order != saved->order)
            continue;
        pc_members_place(update->members, saved->slot, saved->position);
        member->touched = saved->touched;
        if (saved->reshaped) {
            pc_member before = *member;
            before.mask = pc_mask_moved(&saved->old_shape, saved->position);
            before.reshaping = true;
            pc_members_replace(update->members, saved->slot, &before);
        }
    }
    update->save_stamp = 0;
}

bool pc_fail(pc_update *update, pc_failure failure, int32_t culprit)
{
    if (!update->failure) {
        update->failure = failure;
        update->culprit = culprit;
    }
    return false;
}

bool pc_update_poll(pc_update *update)
{
    if (update->failure)
        return false;
    if ((update->elapsed_ns += SEARCH_NS) < POLL_NS || !update->host->poll)
        return true;
    update->elapsed_ns = 0;
    return update->host->poll(update->context) || pc_fail(update, PC_HOST_FAILED, 0);
}

pc_field pc_body_field(const pc_update *update, int32_t slot)
{
    const pc_member *body = pc_member_in(update, slot);
    pc_field field = *update->host->field_of(update->context, body);
    field.down = body->down;
    field.members = update->members;
    field.viewer = (pc_viewer){.groups = body->groups, .self = slot};
    field.cache = update->cache;
    return field;
}

size_t pc_collect(pc_update *update, const pc_field *field, unsigned categories, pc_rect rect)
{
    const size_t first = update->found.count;
    update->elapsed_ns += SEARCH_NS;
    PC_EACH_IN(slot, field, categories, rect) {
        const pc_member *member = pc_member_in(update, slot);
        update->elapsed_ns += SEARCH_NS + pc_height(member->mask.box);
        if (!PC_UPDATE_APPEND(update, found, (pc_found){member->order, slot}))
            break;
    }
    if (update->found.count > first + 1)
        pc_sort_found(update->found.items + first, update->found.count - first);
    return first;
}

size_t pc_collect_around(pc_update *update, int32_t self, unsigned categories, pc_rect rect)
{
    pc_field field; /* A search reads only these three members. */
    field.members = update->members;
    field.viewer = (pc_viewer){.groups = pc_member_in(update, self)->groups, .self = self};
    field.cache = update->cache;
    return pc_collect(update, &field, categories, rect);
}

void pc_report_areas(pc_update *update, pc_event event, const pc_field *field, pc_point position,
                     const pc_point *before)
{
    const pc_mask now = pc_mask_moved(&field->collider, position);
    const pc_mask then = pc_mask_moved(&field->collider, before ? *before : position);
    PC_EACH_MET(slot, update, field, PC_AREAS, now.box) {
        const pc_member *area = pc_member_in(update, slot);
        if ((!area->leader || area->leader != field->viewer.self) &&
            pc_overlaps(&now, &area->mask) && !(before && pc_overlaps(&then, &area->mask)))
            pc_report(update, event, field->viewer.self, slot);
    }
}

void pc_report_bodies(pc_update *update, pc_event event, int32_t slot)
{
    const pc_member *area = pc_member_in(update, slot);
    if (!area->category)
        return;
    PC_EACH_NEAR(body, update, slot, PC_BODIES, area->mask.box)
        if (body != area->leader && pc_overlaps(&area->mask, &pc_member_in(update, body)->mask))
            pc_report(update, event, body, slot);
}
