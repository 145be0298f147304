/* World.step, and the functions that the core calls during a step or a move. */
#include "python/world/motion.h"

#include "python/common/arguments.h"

static const pc_field *field_of_body(void *Py_UNUSED(context), const pc_member *body)
{
    return field_core(body->field);
}

/* Python code may edit the level, and may let other threads run. So in the middle of an update, it
 * runs between these two calls. Unless the world is `frozen`, it may change the members too. */
static void pause_update(world_update *update, bool frozen)
{
    if (update->rule)
        release_field(update->rule);
    if (frozen)
        update->world->frozen_by = PyThreadState_Get();
}

static bool resume_update(world_update *update, bool frozen)
{
    if (frozen)
        update->world->frozen_by = NULL;
    if (update->rule)
        return refresh_field(update->rule);
    const bool ready = change_world(update->world);
    update->core.members = &update->world->snapshot->core;
    return ready;
}

/* The pc_rule.step of a pushed body whose rule is written in Python. The rule gets a Field that
 * answers as the core's `field` does. */
static bool call_pushed_rule(const void *context, const pc_field *field, pc_point *position,
                             pc_point direction, pc_point delta)
{
    world_update *update = (world_update *)context;
    const pc_viewer viewer = field->viewer;
    BodyObject *body = pc_field_member(field, viewer.self)->owner;
    pause_update(update, true);
    FieldObject *view = view_for(body, body->field);
    bound_rule rule;
    bool done = false;
    if (view) {
        view->passes = viewer.passes;
        view->carrier = viewer.carrier;
        view->reshaped = viewer.reshaped;
        if (bind_rule(&rule, body->rule, view, 0)) {
            done = rule.core.step(rule.core.context, rule.use.core, position, direction, delta);
            unbind_rule(&rule);
        }
        Py_DECREF(view);
    }
    return resume_update(update, true) && done;
}

static pc_rule rule_of_body(void *context, const pc_member *state)
{
    world_update *update = context;
    const BodyObject *body = state->owner;
    if (!body->rule || Py_IS_TYPE(body->rule, &Rules_Type))
        return built_in_rule(body->rule);
    if (!is_compiled_rule(body->rule))
        return (pc_rule){.step = call_pushed_rule, .context = update};
    if (prepare_tree(&update->tree, body->rule, body->field->level))
        return pc_rule_from_tree(&update->tree);
    pc_fail(&update->core, PC_HOST_FAILED, 0);
    return built_in_rule(NULL);
}

static bool write_down(void *context, pc_event event, int32_t body, int32_t member)
{
    world_update *update = context;
    const pc_member *slots = update->core.members->slots;
    const world_event written = {event, body ? slots[body].owner : NULL, slots[member].owner};
    if (!PC_APPEND(update->events, written))
        return false;
    Py_XINCREF(written.body);
    Py_INCREF(written.member);
    return true;
}

static bool run_signal_handlers(void *context)
{
    world_update *update = context;
    pause_update(update, !update->rule);
    const bool no_exception = PyErr_CheckSignals() == 0;
    return resume_update(update, !update->rule) && no_exception;
}

world_update *begin_update(WorldObject *world, bound_rule *rule)
{
    static const pc_host host = {field_of_body, rule_of_body, write_down, run_signal_handlers};
    world_update *update = world->spare_update ? world->spare_update : calloc(1, sizeof *update);
    if (!update) {
        PyErr_NoMemory();
        return NULL;
    }
    world->spare_update = NULL;
    pc_update_begin(&update->core, &world->snapshot->core, &world->level->edits, &host, update);
    update->world = (WorldObject *)Py_NewRef(world);
    update->rule = rule;
    update->events.count = 0;
    return update;
}

void undo_update(world_update *update)
{
    pc_update *core = &update->core;
    if (core->saved.count && (core->members = change_world(update->world)))
        pc_undo(core, 0);
    if (!core->failure || PyErr_Occurred())
        return;
    PyObject *culprit = Py_NewRef(member_in_slot(world_members(update->world), core->culprit));
    if (core->failure == PC_OUT_OF_RANGE)
        PyErr_Format(PyExc_ValueError, "%R would move beyond the coordinate limit of 2^%d", culprit,
                     EXPONENT_OF(PC_MAX_COORDINATE));
    else if (core->failure == PC_RULE_FAILED)
        PyErr_Format(PyExc_ValueError,
                     "%R could not be pushed, because its rule raised an exception or returned a "
                     "blocked position; pixcol.testing.prove shows when it does that",
                     culprit);
    else
        PyErr_NoMemory();
    Py_DECREF(culprit);
}

void free_update(world_update *update)
{
    if (!update)
        return;
    pc_update_free(&update->core);
    free(update->events.items);
    free(update);
}

void end_update(world_update *update)
{
    for (size_t i = 0; i < update->events.count; i++) {
        Py_XDECREF(update->events.items[i].body);
        Py_DECREF(update->events.items[i].member);
    }
    WorldObject *world = update->world;
    free_update(world->spare_update); /* A rule or a finaliser may have run an update meanwhile. */
    world->spare_update = update;
    Py_DECREF(world);
}

static PyObject *list_crushes(const world_update *update)
{
    PyObject *crushes = PyList_New(0);
    for (size_t i = 0; crushes && i < update->events.count; i++) {
        const world_event event = update->events.items[i];
        if (event.event != PC_CRUSHED)
            continue;
        PyObject *crush =
            PyObject_CallFunctionObjArgs(registered.crush_class, event.body, event.member, NULL);
        if (!crush || PyList_Append(crushes, crush) < 0)
            Py_CLEAR(crushes);
        Py_XDECREF(crush);
    }
    return crushes;
}

PyObject *world_step(WorldObject *self)
{
    if (!check_world(self) || (self->has_track_functions && !follow_track_functions(self)))
        return NULL;
    world_update *update = change_world(self) ? begin_update(self, NULL) : NULL;
    if (!update)
        return NULL;
    PyObject *crushes = NULL;
    if (pc_world_step(&update->core)) {
        self->frame++;
        for (size_t i = 0; i < update->events.count; i++)
            if (update->events.items[i].event == PC_RESHAPED)
                adopt_next_mask((MoverObject *)update->events.items[i].member);
        crushes = update_contacts(update) ? list_crushes(update) : NULL;
    } else {
        undo_update(update);
    }
    end_update(update);
    return crushes;
}
