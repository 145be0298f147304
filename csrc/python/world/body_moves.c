/* A body's methods that move it: move, bounce and set_collider. */
#include "python/world/body_type.h"

#include "core/query/nearby.h"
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

PyObject *advance_remainder(PyObject *Py_UNUSED(module), FAST_ARGS)
{
    static const signature wanted = {"advance", 2, 2, {"remainder", "velocity"}};
    PyObject *found[2] = {0};
    pc_point remainder;
    pc_vector velocity;
    if (!unpack(&wanted, args, nargs, kwnames, found) || !parse_remainder(found[0], &remainder) ||
        !parse_velocity(found[1], &velocity))
        return NULL;
    pc_point delta = pc_advance(&remainder, pc_to_fixed(velocity));
    return Py_BuildValue("(NN)", new_point(delta), new_point(remainder));
}

PyObject *logged(BodyObject *body, PyObject *result)
{
    if (result && body->log && PyList_Check(body->log) && PyList_Append(body->log, result) < 0)
        Py_CLEAR(result);
    return result;
}

PyObject *body_move(BodyObject *self, FAST_ARGS)
{
    static const signature wanted = {"move", 1, 1, {"velocity", "drop"}};
    PyObject *found[2] = {0};
    pc_vector velocity;
    pc_move move;
    contacts met = {0};
    if (!unpack(&wanted, args, nargs, kwnames, found) || !parse_velocity(found[0], &velocity))
        return NULL;
    const pc_motion walk = {.kind = PC_WALK, .velocity = pc_to_fixed(velocity)};
    LevelObject *level = (LevelObject *)Py_NewRef(self->field->level);
    PyObject *result =
        move_body(self, &walk, found[1], &move, &met) ? new_move(move, level, &met) : NULL;
    clear_contacts(&met);
    Py_DECREF(level);
    return logged(self, result);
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
    pc_move move = {0};
    contacts met = {0};
    bounce.flight = self->flight;
    LevelObject *level = (LevelObject *)Py_NewRef(self->field->level);
    PyObject *result = NULL;
    if (move_body(self, &(pc_motion){.kind = PC_BOUNCE, .bounce = &bounce}, NULL, &move, &met)) {
        self->flight = bounce.flight;
        result = new_bounce(&bounce, move, level, &met);
    }
    clear_contacts(&met);
    Py_DECREF(level);
    return logged(self, result);
}

/* Moves the body to where the collider of `field` fits, and gives it that field, if it can. `old`
 * and `view` are the body's views of its present field and of that one. */
static PyObject *change_field(BodyObject *self, FieldObject *old, FieldObject *view,
                              FieldObject *field, int32_t within)
{
    const pc_point position = member_state(&self->member)->position;
    pc_point found;
    pc_outcome outcome;
    field_use before, after;
    begin_use(&before, old, WITHOUT_GIL);
    begin_use(&after, view, WITHOUT_GIL);
    SEARCH_WITHIN(within, radius, outcome,
                  pc_fit_collider(before.core, after.core, position, radius, &found));
    end_use(&before);
    end_use(&after);
    if (outcome != PC_FOUND)
        return outcome == PC_CANCELLED ? NULL : Py_NewRef(Py_False);
    return check_result(found, "the nearest free position") &&
                   give_field(self, field, view->world, found)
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
    FieldObject *old = body_view(self);
    FieldObject *field = old ? (FieldObject *)field_of(old->level, collider, old->down) : NULL;
    FieldObject *view = field ? new_view_for(self, field) : NULL;
    PyObject *result = view ? change_field(self, old, view, field, within) : NULL;
    Py_XDECREF(view);
    Py_XDECREF(field);
    Py_XDECREF(old);
    Py_DECREF(collider);
    return result;
}
