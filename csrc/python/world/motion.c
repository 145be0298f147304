/* Runs one move in the core, stores where it ended, and lists the members that it met. */
#include "python/world/motion.h"

#include "core/motion/rules.h"
#include "python/common/arguments.h"
#include "python/world/world_update.h"

typedef struct {
    const pc_motion *request;
    BodyObject *body; /* NULL for Field.move */
    pc_point start;   /* for Field.move */
    pc_move *move;
    contacts *met;
} motion_call;

static pc_body start_of(const motion_call *call)
{
    if (!call->body)
        return (pc_body){.position = call->start};
    const pc_member *state = member_state(&call->body->member);
    return (pc_body){state->position, state->remainder};
}

/* Checks where the move ended, and puts the body there. */
static bool store_end(const motion_call *call, pc_body end)
{
    if (!check_result(call->move->position, "the position after the move"))
        return false;
    if (!call->body)
        return true;
    MemberObject *member = &call->body->member;
    call->move->touched |= member_state(member)->touched;
    member->settled_in = member->world ? member->world->frame : 0;
    return place_member(member, end, UINT32_MAX);
}

/* Sets `tuple` to a tuple of a list's members, unless there are none. It clears the list. */
static bool finish_unless_empty(member_list *list, bool done, PyObject **tuple)
{
    if (list->count)
        return (*tuple = finish_tuple(list, done)) != NULL;
    clear_members(list);
    return done;
}

/* Fills in the call's `met`, from an update's events. `update` is NULL for a move in no world. */
static bool list_contacts(const motion_call *call, const world_update *update)
{
    pc_contacts unnamed = {0}, *record = call->body ? &call->body->member.contacts : &unnamed;
    const size_t count = update ? update->events.count : 0;
    if (!count && !record->inside.items && !record->crossed.items)
        return true;
    member_list hits = {0}, now = {0}, entered, exited;
    bool done = !update || !call->body || keep_events(update);
    for (size_t i = 0; done && i < count; i++) {
        MemberObject *member = update->events.items[i].member;
        const pc_event event = update->events.items[i].event;
        if (event == PC_GROUND)
            call->met->ground = Py_NewRef(member);
        else if (event == PC_HIT || event == PC_IS_INSIDE)
            done = add_member(event == PC_HIT ? &hits : &now, member);
        else if (!call->body)
            done = add_member(event == PC_WAS_INSIDE ? &record->inside : &record->crossed, member);
    }
    pc_keep_distinct(&member_owners, &hits, NULL);
    done = (pc_settle_body(&member_owners, record, now, &entered, &exited) || no_memory()) && done;
    clear_members(&unnamed.inside);
    done = finish_unless_empty(&hits, done, &call->met->hits);
    done = finish_unless_empty(&entered, done, &call->met->entered);
    return finish_unless_empty(&exited, done, &call->met->exited);
}

/* These two set `failed_in_rule` if it was the moving collider's own rule that failed. */

static bool move_in_level(const motion_call *call, bound_rule *rule, bool *failed_in_rule)
{
    pc_body body = start_of(call);
    *failed_in_rule = !pc_run_motion(call->request, rule->use.core, rule->core, &body, call->move);
    return !*failed_in_rule && store_end(call, body) && list_contacts(call, NULL);
}

static bool move_in_world(const motion_call *call, bound_rule *rule, bool *failed_in_rule)
{
    WorldObject *world = rule->field->world;
    world_update *update = begin_update(world, rule);
    if (!update)
        return false;
    rule->update = &update->core;
    pc_body body = start_of(call);
    const int32_t slot =
        call->body && call->body->member.world == world ? call->body->member.slot : 0;
    const bool moved = pc_run_motion_in_world(call->request, &update->core, slot, &rule->use.view,
                                              rule->core, &body, call->move);
    bool done = moved && store_end(call, body);
    *failed_in_rule = !moved && !update->core.failure;
    if (done)
        done = list_contacts(call, update);
    else
        undo_update(update);
    rule->update = NULL;
    end_update(update);
    return done;
}

static bool run_call(const motion_call *call, FieldObject *field, PyObject *given, PyObject *drop)
{
    bound_rule rule;
    if (!bind_rule(&rule, given, field, drop,
                   call->body ? ALL_MEMBERS | CHANGES_WORLD : ALL_MEMBERS))
        return false;
    bool done, failed_in_rule;
    do {
        failed_in_rule = false;
        done = (field->world ? move_in_world : move_in_level)(call, &rule, &failed_in_rule);
    } while (failed_in_rule && retry_in_python(&rule));
    unbind_rule(&rule);
    return done;
}

/* Whether a body's walks may be simple enough for pc_walk_from_above. */
static bool walks_from_above(const BodyObject *body)
{
    return body->member.world && !body->field->down.x && !body->field->down.y && body->rule &&
           Py_IS_TYPE(body->rule, &Rules_Type) && member_state(&body->member)->enabled &&
           !((const pc_rules *)built_in_rule(body->rule).context)->diagonal_slide;
}

/* Tries that short cut, which needs no view and no bound rule. Sets `taken` if it was. */
static bool take_short_cut(const motion_call *call, bool *taken)
{
    WorldObject *world = call->body->member.world;
    /* A world that another thread is using is left to the long way, which waits for it. */
    if (world->frozen_by || world->snapshot->references > 1)
        return true;
    world_update *update = begin_update(world, NULL);
    if (!update)
        return false;
    const pc_field field = pc_body_field(&update->core, call->body->member.slot);
    pc_body body = start_of(call);
    *taken = pc_walk_from_above(&update->core, &field, &body, call->request->velocity, call->move);
    const bool done = !*taken || ((!update->core.failure || no_memory()) && store_end(call, body) &&
                                  list_contacts(call, update));
    end_update(update);
    return done;
}

bool move_body(BodyObject *body, const pc_motion *request, PyObject *drop, pc_move *move,
               contacts *met)
{
    const motion_call call = {.request = request, .body = body, .move = move, .met = met};
    if (request->kind == PC_WALK && !drop && walks_from_above(body)) {
        bool taken = false;
        const bool done = take_short_cut(&call, &taken);
        if (taken || !done)
            return done;
    }
    FieldObject *field =
        body->member.world ? borrow_view(body) : (FieldObject *)Py_NewRef(body->field);
    if (!field)
        return false;
    const bool done = run_call(&call, field, request->kind == PC_BOUNCE ? NULL : body->rule, drop);
    return_view(field);
    return done;
}

PyObject *move_collider(FieldObject *field, pc_point position, pc_point delta, PyObject *rule,
                        PyObject *drop)
{
    pc_move move;
    contacts met = {0};
    const pc_motion shift = {.kind = PC_SHIFT, .delta = delta};
    const motion_call call = {&shift, NULL, position, &move, &met};
    PyObject *result =
        run_call(&call, field, rule, drop) ? new_move(move, field->level, &met) : NULL;
    clear_contacts(&met);
    return result;
}
