/* A body's methods that move it: move, bounce and set_collider. */
#include "python/world/body_type.h"

#include "core/query/fit.h"
#include "python/common/arguments.h"
#include "python/world/motion.h"

static bool parse_velocity(PyObject *object, pc_vector *velocity)
{
    double pair[2];
    if (!parse_real_pair(object, "velocity", -PC_MAX_DELTA, PC_MAX_DELTA, pair))
        return false;
    *velocity = (pc_vector){pair[0], pair[1]};
    return true;
}

PyObject *advance(PyObject *Py_UNUSED(module), PyObject *args)
{
    PyObject *given_remainder, *given_velocity;
    pc_point remainder;
    pc_vector velocity;
    if (!PyArg_ParseTuple(args, "OO", &given_remainder, &given_velocity) ||
        !parse_remainder(given_remainder, &remainder) || !parse_velocity(given_velocity, &velocity))
        return NULL;
    pc_point delta = pc_advance(&remainder, pc_to_fixed(velocity));
    return Py_BuildValue("(NN)", new_point(delta), new_point(remainder));
}

PyObject *body_move(BodyObject *self, FAST_ARGS)
{
    static const signature wanted = {"move", 1, 1, {"velocity", "drop"}};
    PyObject *found[2] = {0};
    pc_vector velocity;
    if (!unpack(&wanted, args, nargs, kwnames, found) || !parse_velocity(found[0], &velocity))
        return NULL;
    const motion request = {.body = self, .velocity = pc_to_fixed(velocity)};
    return run_motion(&request, self->field, self->rule, found[1]);
}

PyObject *body_bounce(BodyObject *self, FAST_ARGS)
{
    static const signature wanted = {"bounce", 1, 1, {"velocity", "restitution", "friction"}};
    PyObject *found[3] = {0};
    pc_bounce bounce = {.restitution = 0.5};
    if (!unpack(&wanted, args, nargs, kwnames, found) ||
        (found[1] && !parse_real(found[1], "restitution", 0, 1, &bounce.restitution)) ||
        (found[2] && !parse_real(found[2], "friction", 0, 1, &bounce.friction)) ||
        !parse_velocity(found[0], &bounce.velocity))
        return NULL;
    return run_motion(&(motion){.body = self, .bounce = &bounce}, self->field, NULL, NULL);
}

/* Moves the body to where the collider of `field` fits, and gives it that field, if it can. */
static PyObject *change_field(BodyObject *self, FieldObject *old, FieldObject *field,
                              int32_t within)
{
    const pc_point position = member_state(&self->member)->position;
    pc_point found;
    pc_outcome outcome;
    field_use before, after;
    begin_use(&before, old, WITHOUT_GIL);
    begin_use(&after, field, WITHOUT_GIL);
    SEARCH_WITHIN(within, radius, outcome,
                  pc_fit_collider(before.core, after.core, position, radius, &found));
    end_use(&before);
    end_use(&after);
    if (outcome != PC_FOUND)
        return outcome == PC_CANCELLED ? NULL : Py_NewRef(Py_False);
    return check_result(found, "the nearest free position") && give_field(self, field, found)
               ? Py_NewRef(Py_True)
               : NULL;
}

PyObject *body_set_collider(BodyObject *self, FAST_ARGS)
{
    static const signature wanted = {"set_collider", 1, 1, {"collider", "within"}};
    PyObject *found[2] = {0};
    int32_t within = 0;
    MaskObject *collider;
    if (!unpack(&wanted, args, nargs, kwnames, found) ||
        (found[1] && !parse_integer(found[1], "within", 0, PC_MAX_WITHIN, &within)) ||
        !(collider = as_collider(found[0])))
        return NULL;
    FieldObject *old = (FieldObject *)Py_NewRef(self->field);
    FieldObject *field = field_for_body(self, old->level, old->world, collider, old->down);
    PyObject *result = field ? change_field(self, old, field, within) : NULL;
    Py_XDECREF(field);
    Py_DECREF(old);
    Py_DECREF(collider);
    return result;
}
