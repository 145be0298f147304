/* One call of Field.move, Body.move or Body.bounce, in a world or in none. */
#ifndef PIXCOL_MOTION_H
#define PIXCOL_MOTION_H

#include "python/world/body_type.h"

#include "core/motion/bounce.h"

typedef struct {
    BodyObject *body;         /* NULL for Field.move */
    pc_point position, delta; /* for Field.move */
    pc_velocity velocity;     /* for Body.move */
    pc_bounce *bounce;        /* for Body.bounce, and otherwise NULL */
} motion;

/* Returns a Move, or a Bounce. `rule` and `drop` are the call's arguments, or NULL. On an error, no
 * body has moved. */
PyObject *run_motion(const motion *request, FieldObject *field, PyObject *rule, PyObject *drop);

#endif
