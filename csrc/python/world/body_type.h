/* BodyBase, the C base class of pixcol.Body. */
#ifndef PIXCOL_BODY_TYPE_H
#define PIXCOL_BODY_TYPE_H

#include "python/field/field_type.h"

#include "core/motion/bounce.h"

/* A new field must also be copied in world_copy.c, and stored in pixcol/_model/body.py. */
typedef struct BodyObject {
    MemberObject member;
    /* Its field in the level, which knows of no world. In a world, `body.field` is a view that
     * refers to the world and to the body, so the body does not own that. */
    FieldObject *field;
    FieldObject *view; /* a borrowed pointer to that view while it exists, or NULL */
    PyObject *rule;    /* a Rules, or a Python callable */
    pc_flight flight;
} BodyObject;

static inline bool is_body(PyObject *object)
{
    return PyObject_TypeCheck(object, &BodyBase_Type);
}

/* What a body's state has as its `field`. A crowd shares it, so it is quicker to reach than a
 * body's own. */
static inline FieldObject *base_field(FieldObject *field)
{
    return field->base ? field->base : field;
}

/* Returns a field that sees the members of the body's world as the body does, or outside a world,
 * `field` itself. That must be in the body's level and in no world. */
FieldObject *view_for(BodyObject *body, FieldObject *field);
/* Puts a body in `world`, or with NULL, in none. The areas that follow it go too. */
bool move_body_to_world(BodyObject *body, WorldObject *world);

/* From motion.c. */

/* Returns the result of a body's move, which it steals, having added it to the body's log, if that
 * is a list. `result` may be NULL. */
PyObject *logged(BodyObject *body, PyObject *result);

#endif
