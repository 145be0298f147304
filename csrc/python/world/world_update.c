/* The functions that the core calls during an update, and World.step. */
#include "python/world/world_update.h"

#include "core/motion/world_step.h"
#include "python/common/arguments.h"

static const pc_field *field_of_body(void *Py_UNUSED(context), const pc_member *body)
{
    return field_core(((BodyObject *)body->owner)->field);
}

/* A rule written in Python cannot run in the middle of a push, so Rules() takes its place. */
static pc_rule rule_of_body(void *context, const pc_member *state)
{
    world_update *update = context;
    const BodyObject *body = state->owner;
    if (!body->rule || !is_compiled_rule(body->rule))
        return built_in_rule(body->rule);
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

/* A signal handler may do anything, and may let other threads run. */
static bool run_signal_handlers(void *context)
{
    world_update *update = context;
    if (update->rule) {
        release_field(update->rule);
        const bool no_exception = PyErr_CheckSignals() == 0;
        return refresh_field(update->rule) && no_exception;
    }
    update->world->stepping = true;
    const bool no_exception = PyErr_CheckSignals() == 0;
    update->world->stepping = false;
    return no_exception && (update->core.members = change_world(update->world));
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
    pc_update_begin(&update->core, &world->snapshot->core, &host, update);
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

bool note_crossed(area_record *record, MemberObject *area)
{
    member_list *crossed = &record->crossed;
    if (crossed->count == crossed->capacity) {
        /* Drop the repeats before growing, or a body that never moves would gather them for ever.
         * If that frees little, grow all the same, so that this is not done at every call. */
        keep_distinct(crossed, NULL);
        if (2 * crossed->count > crossed->capacity)
            crossed->items = pc_list_grown(crossed->items, &crossed->capacity,
                                           crossed->capacity + 1, sizeof *crossed->items);
    }
    return add_member(crossed, area);
}

/* Brings the members' objects up to date with a step that has succeeded. No Python code runs. */
static bool apply_step(const world_update *update)
{
    bool done = true;
    for (size_t i = 0; i < update->events.count; i++) {
        const world_event event = update->events.items[i];
        if (event.event == PC_RESHAPED)
            Py_DECREF(adopt_next_mask((MoverObject *)event.member));
        else if (event.event != PC_CRUSHED)
            done = done && note_crossed(&((BodyObject *)event.body)->areas, event.member);
    }
    return done;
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

PyObject *world_step(WorldObject *self, PyObject *Py_UNUSED(none))
{
    world_update *update = change_world(self) ? begin_update(self, NULL) : NULL;
    if (!update)
        return NULL;
    PyObject *crushes = NULL;
    if (!pc_world_step(&update->core))
        undo_update(update);
    else if (apply_step(update))
        crushes = list_crushes(update);
    end_update(update);
    return crushes;
}
