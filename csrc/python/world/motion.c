/* Body.move, Body.bounce and Field.move, called from the entry points that write_entry_points.py
 * generates. Each checks its arguments, runs a pc_motion in the core (see core/motion/motion.h),
 * stores where that ended, and has field/results.c make the result. */
#include "python/world/motion.h"

#include "core/motion/rules.h"
#include "python/common/arguments.h"

typedef struct {
    const pc_motion *motion;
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
    pc_member *state = place_member(member, end);
    if (!state)
        return false;
    call->move->touched |= state->touched;
    state->touched = 0;
    member->settled_in = member->world ? member->world->frame : 0;
    return true;
}

/* These two set `failed_in_rule` if it was the moving collider's own rule that failed. */

static bool move_in_level(const motion_call *call, bound_rule *rule, bool *failed_in_rule)
{
    pc_body body = start_of(call);
    *failed_in_rule = !pc_run_motion(call->motion, rule->use.core, rule->core, &body, call->move);
    return !*failed_in_rule && store_end(call, body) && list_contacts(call->body, NULL, call->met);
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
    const bool moved = pc_run_motion_in_world(call->motion, &update->core, slot, &rule->use.view,
                                              rule->core, &body, call->move);
    bool done = moved && store_end(call, body);
    *failed_in_rule = !moved && !update->core.failure;
    if (done)
        done = list_contacts(call->body, update, call->met);
    else
        undo_update(update);
    rule->update = NULL;
    end_update(update);
    return done;
}

static bool run_call(const motion_call *call, FieldObject *field, PyObject *given, bool drop)
{
    bound_rule rule;
    const unsigned flags =
        ALL_MEMBERS | (call->body ? CHANGES_WORLD : 0) | (drop ? DROP_THROUGH : 0);
    if (!bind_rule(&rule, given, field, flags))
        return false;
    bool done, failed_in_rule;
    do {
        failed_in_rule = false;
        done = (field->world ? move_in_world : move_in_level)(call, &rule, &failed_in_rule);
    } while (failed_in_rule && retry_in_python(&rule));
    unbind_rule(&rule);
    return done;
}

/* Whether a move may be simple enough for pc_walk_from_above. */
static bool walks_from_above(const BodyObject *body, const pc_motion *motion)
{
    const pc_member *state = member_state(&body->member);
    return motion->kind == PC_WALK && !state->down.x && !state->down.y && body->rule &&
           Py_IS_TYPE(body->rule, &Rules_Type) && state->enabled &&
           !((const pc_rules *)built_in_rule(body->rule).context)->diagonal_slide;
}

/* Tries that short cut, which needs no view and no bound rule. Sets `taken` if it was. */
static bool try_short_cut(const motion_call *call, bool *taken)
{
    world_update *update = begin_update(call->body->member.world, NULL);
    if (!update)
        return false;
    pc_body body = start_of(call);
    *taken = pc_walk_from_above(&update->core, call->body->member.slot, &body,
                                call->motion->velocity, call->move);
    const bool done = !*taken || ((!update->core.failure || no_memory()) && store_end(call, body) &&
                                  list_contacts(call->body, update, call->met));
    end_update(update);
    return done;
}

bool move_body(BodyObject *body, const pc_motion *motion, bool drop, pc_move *move, contacts *met)
{
    const motion_call call = {.motion = motion, .body = body, .move = move, .met = met};
    bool taken = false;
    if (!change_state(&body->member) ||
        (body->member.world && !drop && walks_from_above(body, motion) &&
         !try_short_cut(&call, &taken)))
        return false;
    if (taken)
        return true;
    FieldObject *field = view_for(body, body->field);
    const bool done =
        field && run_call(&call, field, motion->kind == PC_BOUNCE ? NULL : body->rule, drop);
    Py_XDECREF(field);
    return done;
}

PyObject *field_move(FieldObject *field, pc_point position, pc_point delta, PyObject *rule,
                     bool drop)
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

PyObject *logged(BodyObject *body, PyObject *result)
{
    PyObject *log = body->member.log;
    if (result && log && PyList_Append(log, result) < 0)
        Py_CLEAR(result);
    return result;
}

PyObject *body_move(BodyObject *self, pc_vector velocity, bool drop)
{
    pc_move move;
    contacts met = {0};
    const pc_motion walk = {.kind = PC_WALK, .velocity = pc_to_fixed(velocity)};
    LevelObject *level = (LevelObject *)Py_NewRef(self->field->level);
    PyObject *result =
        move_body(self, &walk, drop, &move, &met) ? new_move(move, level, &met) : NULL;
    clear_contacts(&met);
    Py_DECREF(level);
    return logged(self, result);
}

PyObject *body_bounce(BodyObject *self, pc_vector velocity, PyObject *restitution,
                      PyObject *friction)
{
    pc_bounce bounce = {.velocity = velocity, .restitution = 0.5};
    if ((restitution && !parse_real(restitution, "restitution", 0, 1, &bounce.restitution)) ||
        (friction && !parse_real(friction, "friction", 0, 1, &bounce.friction)))
        return NULL;
    pc_move move = {0};
    contacts met = {0};
    bounce.flight = self->flight;
    LevelObject *level = (LevelObject *)Py_NewRef(self->field->level);
    PyObject *result = NULL;
    if (move_body(self, &(pc_motion){.kind = PC_BOUNCE, .bounce = &bounce}, false, &move, &met)) {
        self->flight = bounce.flight;
        result = new_bounce(&bounce, move, level, &met);
    }
    clear_contacts(&met);
    Py_DECREF(level);
    return logged(self, result);
}

PyObject *module_advance(pc_point remainder, pc_vector velocity)
{
    if (!check_remainder(remainder))
        return NULL;
    pc_point delta = pc_advance(&remainder, pc_to_fixed(velocity));
    return Py_BuildValue("(NN)", new_point(delta), new_point(remainder));
}
