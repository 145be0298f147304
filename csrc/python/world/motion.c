/* Runs one move, and turns what the core reports into its `hits`, `ground`, `entered` and `exited`.
 */
#include "python/world/motion.h"

#include "python/common/arguments.h"
#include "python/field/results.h"
#include "python/world/world_update.h"

/* What a move has done. */
typedef struct {
    pc_body end;
    pc_move move;
    member_list hits, areas_now;
    MemberObject *ground; /* borrowed from the update's events */
    area_record areas;    /* taken from the body, or new for Field.move */
} outcome;

/* `in_world` is NULL for a move in no world. */
static bool call_core(const motion *request, const bound_rule *rule, pc_world_move *in_world,
                      outcome *result)
{
    const pc_field *field = rule->use.core;
    pc_body *body = &result->end;
    if (request->body) {
        const pc_member *state = member_state(&request->body->member);
        *body = (pc_body){state->position, state->remainder};
    }
    if (request->bounce)
        return pc_body_bounce(field, body, request->bounce, in_world, &result->move);
    const pc_point delta = request->delta,
                   start = request->body ? body->position : request->position;
    const int64_t steps =
        request->body ? pc_most_steps(request->velocity) : abs(delta.x) + abs(delta.y);
    if (in_world && !pc_world_move_begin(in_world, start, steps, rule->core))
        return false;
    if (request->body)
        return pc_world_move_body(in_world, field, body, request->velocity, rule->core,
                                  &result->move);
    return pc_field_move(field, start, delta, delta, pc_world_move_rule(in_world, rule->core),
                         &result->move);
}

/* Checks where the move ended, and puts the body there. */
static bool store_end(const motion *request, outcome *result)
{
    if (!check_result(result->move.position, "the position after the move"))
        return false;
    if (!request->body)
        return true;
    BodyObject *body = request->body;
    result->move.touched |= member_state(&body->member)->touched;
    if (!place_member(&body->member, result->end, UINT32_MAX))
        return false;
    result->areas = body->areas;
    body->areas = (area_record){0};
    return true;
}

static bool read_events(const motion *request, const world_update *update, outcome *result)
{
    bool done = true;
    for (size_t i = 0; done && i < update->events.count; i++) {
        const world_event event = update->events.items[i];
        BodyObject *body = (BodyObject *)event.body;
        if (event.event == PC_HIT)
            done = add_member(&result->hits, event.member);
        else if (event.event == PC_GROUND)
            result->ground = event.member;
        else if (event.event == PC_IS_INSIDE)
            done = add_member(&result->areas_now, event.member) &&
                   note_crossed(&result->areas, event.member);
        else if (!request->body && event.event == PC_WAS_INSIDE)
            done = add_member(&result->areas.inside, event.member);
        else if (!request->body || !body || body == request->body)
            done = note_crossed(&result->areas, event.member);
        else
            done = note_crossed(&body->areas, event.member);
    }
    return done;
}

/* Sets `tuple` to a tuple of a list's members, unless there are none. It clears the list. */
static bool finish_unless_empty(member_list *list, bool done, PyObject **tuple)
{
    if (list->count)
        return (*tuple = finish_tuple(list, done)) != NULL;
    clear_members(list);
    return done;
}

/* Works out the members of a result, and gives the body its new record. It empties `result`. */
static bool list_contacts(const motion *request, outcome *result, bool done, contacts *met)
{
    member_list *entered = &result->areas.crossed, *exited = &result->areas.inside;
    keep_distinct(&result->hits, NULL);
    keep_distinct(entered, exited);
    for (size_t i = 0; done && i < entered->count; i++)
        done = add_member(exited, entered->items[i]);
    keep_distinct(exited, &result->areas_now);
    if (request->body)
        request->body->areas.inside = result->areas_now;
    else
        clear_members(&result->areas_now);
    met->ground = Py_XNewRef(result->ground);
    done = finish_unless_empty(&result->hits, done, &met->hits);
    done = finish_unless_empty(entered, done, &met->entered);
    return finish_unless_empty(exited, done, &met->exited);
}

/* `update` is NULL for a move in no world. */
static PyObject *make_result(const motion *request, const LevelObject *level,
                             const world_update *update, outcome *result)
{
    contacts met = {0};
    bool done = true;
    if ((update && update->events.count) || result->areas.inside.items ||
        result->areas.crossed.items)
        done =
            list_contacts(request, result, !update || read_events(request, update, result), &met);
    PyObject *object = !done             ? NULL
                       : request->bounce ? new_bounce(request->bounce, result->move, level, &met)
                                         : new_move(result->move, level, &met);
    clear_contacts(&met);
    return object;
}

static int32_t sign(int64_t number)
{
    return (number > 0) - (number < 0);
}

/* Sets `failed_in_rule` if it was the moving collider's own rule that failed. */
static PyObject *move_in_world(const motion *request, bound_rule *rule, bool *failed_in_rule)
{
    world_update *update = begin_update(rule->field->world, rule);
    if (!update)
        return NULL;
    rule->update = &update->core;
    pc_world_move in_world;
    in_world.update = &update->core;
    in_world.field = &rule->use.view;
    in_world.moves_body = request->body != NULL;
    in_world.shoves = !request->bounce;
    in_world.heading = (pc_point){sign(request->velocity.x), sign(request->velocity.y)};

    outcome result = {0};
    PyObject *object = NULL;
    const bool moved = call_core(request, rule, &in_world, &result);
    if (moved && pc_world_move_end(&in_world, &result.move) && store_end(request, &result)) {
        object = make_result(request, rule->field->level, update, &result);
    } else {
        *failed_in_rule = !moved && !update->core.failure;
        undo_update(update);
    }
    rule->update = NULL;
    end_update(update);
    return object;
}

static PyObject *move_in_level(const motion *request, bound_rule *rule, bool *failed_in_rule)
{
    outcome result = {0};
    *failed_in_rule = !call_core(request, rule, NULL, &result);
    if (*failed_in_rule || !store_end(request, &result))
        return NULL;
    return make_result(request, rule->field->level, NULL, &result);
}

PyObject *run_motion(const motion *request, FieldObject *field, PyObject *argument, PyObject *drop)
{
    bound_rule rule;
    if (!bind_rule(&rule, argument, field, drop,
                   request->body ? ALL_MEMBERS | CHANGES_WORLD : ALL_MEMBERS))
        return NULL;
    PyObject *result;
    bool failed_in_rule;
    do {
        failed_in_rule = false;
        result =
            (rule.field->world ? move_in_world : move_in_level)(request, &rule, &failed_in_rule);
    } while (failed_in_rule && retry_in_python(&rule));
    unbind_rule(&rule);
    return result;
}
