/* BodyBase, the C base class of pixcol.Body. */
#ifndef PIXCOL_BODY_TYPE_H
#define PIXCOL_BODY_TYPE_H

#include "python/field/field_type.h"
#include "python/world/member_list.h"

#include "core/motion/bounce.h"

typedef struct {
    MemberObject member;
    /* Its field in the level, which knows of no world. In a world, `body.field` is a view that
     * refers to the world and to the body, so the body does not own that. */
    FieldObject *field;
    FieldObject *view; /* a borrowed pointer to that view while it exists, or NULL */
    PyObject *rule;    /* a Rules, or a Python callable */
    PyObject *log;     /* NULL, None, or a list that gets each move's result, and (from, to) when
                          `position` is set */
    pc_flight flight;
} BodyObject;

extern PyTypeObject BodyBase_Type;

static inline bool is_body(PyObject *object)
{
    return PyObject_TypeCheck(object, &BodyBase_Type);
}

/* Returns `body.field`, which in a world sees the members as the body does. */
FieldObject *body_view(BodyObject *body);
/* Returns a new view like that, of any `field` that is in the body's level and in no world. */
FieldObject *new_view_for(BodyObject *body, FieldObject *field);
/* A body's view for the length of a move. The world keeps it for the next, to save making one. */
FieldObject *borrow_view(BodyObject *body);
void return_view(FieldObject *view);

/* Puts a body in `world`, or with NULL, takes it out of its own. The areas that follow it go too.
 */
bool move_body_to_world(BodyObject *body, WorldObject *world);
/* The same, and it gives the body a field that knows of no world, and puts it at `position`. */
bool give_field(BodyObject *body, FieldObject *field, WorldObject *world, pc_point position);

/* From body_moves.c. */

/* Returns the result of a body's move, which it steals, having added it to the body's log, if that
 * is a list. `result` may be NULL. */
PyObject *logged(BodyObject *body, PyObject *result);

/* advance(remainder, velocity): adds a velocity in pixels to a sub-pixel remainder, as Body.move
 * does. Returns (whole pixels, new remainder). Remainders are in 16.16 fixed point. */
PyObject *advance_remainder(PyObject *module, FAST_ARGS);
/* The public methods of the same names. */
PyObject *body_move(BodyObject *self, FAST_ARGS);
PyObject *body_bounce(BodyObject *self, FAST_ARGS);
PyObject *body_set_collider(BodyObject *self, FAST_ARGS);

#endif
