/* The binding's side of core/motion/motion.h: one move, in a world or in none. */
#ifndef PIXCOL_MOTION_H
#define PIXCOL_MOTION_H

#include "python/field/results.h"
#include "python/world/body_type.h"

#include "core/motion/motion.h"

/* Does Body.move or Body.bounce, without making the result. `drop` is the call's argument, or NULL.
 * `met` starts as zeros, and the caller clears it. On an error, no body has moved. */
bool move_body(BodyObject *body, const pc_motion *request, PyObject *drop, pc_move *move,
               contacts *met);

/* Does Field.move, and returns its Move. `rule` and `drop` are the call's arguments, or NULL. */
PyObject *move_collider(FieldObject *field, pc_point position, pc_point delta, PyObject *rule,
                        PyObject *drop);

#endif
