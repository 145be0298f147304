/* BodyBase, the C base class of pixcol.Body. */
#ifndef PIXCOL_BODY_TYPE_H
#define PIXCOL_BODY_TYPE_H

#include "python/field/field_type.h"
#include "python/world/member_list.h"

/* What is needed to tell which areas a collider has entered and exited. */
typedef struct {
    member_list inside;  /* the areas that it was in at the end of its last move */
    member_list crossed; /* those that it has overlapped since then; there may be repeats */
} area_record;

typedef struct {
    MemberObject member;
    FieldObject *field; /* In a world, it is a view whose `viewer` is this body. */
    PyObject *rule;     /* a Rules, or a Python callable */
    area_record areas;
} BodyObject;

extern PyTypeObject BodyBase_Type;

static inline bool is_body(PyObject *object)
{
    return PyObject_TypeCheck(object, &BodyBase_Type);
}

/* Puts a body in `world`, or with NULL, takes it out of its own. It gets a field to match. */
bool move_body_to_world(BodyObject *body, WorldObject *world);
/* Returns the field that a body has with this collider and down, in `world` or with NULL, in none.
 */
FieldObject *field_for_body(BodyObject *body, LevelObject *level, WorldObject *world,
                            MaskObject *collider, pc_point down);
/* Gives a body a field of its own, and puts it at `position`. Its world becomes the field's. */
bool give_field(BodyObject *body, FieldObject *field, pc_point position);

/* From body_moves.c. */

/* advance(remainder, velocity): adds a velocity in pixels to a sub-pixel remainder, as Body.move
 * does. Returns (whole pixels, new remainder). Remainders are in 16.16 fixed point. */
PyObject *advance(PyObject *module, PyObject *args);
/* The public methods of the same names. */
PyObject *body_move(BodyObject *self, FAST_ARGS);
PyObject *body_bounce(BodyObject *self, FAST_ARGS);
PyObject *body_set_collider(BodyObject *self, FAST_ARGS);

#endif
