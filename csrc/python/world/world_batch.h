/* The calls that move many of a world's bodies at once. */
#ifndef PIXCOL_WORLD_BATCH_H
#define PIXCOL_WORLD_BATCH_H

#include "python/field/move_columns.h"
#include "python/field/results.h"
#include "python/world/body_type.h"

/* The argument `bodies`, and the Moves that has a row for each. */
typedef struct {
    PyObject *bodies; /* a tuple */
    batch rows;
    move_columns columns;
    PyObject **hits, **ground, **entered, **exited; /* the items of the columns of objects */
} body_batch;

/* Checks that `bodies` are bodies of `world`, and makes the result. Call finish_body_batch
 * afterwards, even if this fails. */
bool start_body_batch(body_batch *batch, WorldObject *world, PyObject *bodies);
/* Raises unless the body of a row is in `world`. */
bool check_body_in_row(const body_batch *batch, Py_ssize_t row, const WorldObject *world);
/* Does Body.move for a row, and stores its result there. `drop` may be NULL. */
bool move_row(body_batch *batch, Py_ssize_t row, pc_velocity velocity, PyObject *drop);
/* Returns the Moves, or NULL if `done` is false. */
PyObject *finish_body_batch(body_batch *batch, bool done);

static inline BodyObject *body_in_row(const body_batch *batch, Py_ssize_t row)
{
    return (BodyObject *)PyTuple_GET_ITEM(batch->bodies, row);
}

/* The public methods of the same names. */
PyObject *world_move_many(WorldObject *self, FAST_ARGS);
PyObject *world_steer(WorldObject *self, FAST_ARGS);

/* From world_steer.c: Body._steering, which is a body's pc_steering as a tuple of ints, or None. */
PyObject *get_steering(MemberObject *self, void *closure);
int set_steering(MemberObject *self, PyObject *value, void *closure);

#endif
