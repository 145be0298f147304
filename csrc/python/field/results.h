/* pixcol.Sweep and pixcol.Move, the immutable results of one sweep and one move, and
 * the making of a pixcol.Bounce. */
#ifndef PIXCOL_RESULTS_H
#define PIXCOL_RESULTS_H

#include "python/level/level_type.h"

#include "core/motion/bounce.h"
#include "core/query/sweep.h"

/* Returns a Sweep with the core's result. `members` is the table that the sweep read, or NULL. */
PyObject *new_sweep(pc_sweep sweep, const pc_members *members);

/* The members that a move met: three tuples and one member. NULL stands for empty, or None. */
typedef struct {
    PyObject *hits, *ground, *entered, *exited;
} contacts;

static inline void clear_contacts(contacts *met)
{
    Py_CLEAR(met->hits);
    Py_CLEAR(met->ground);
    Py_CLEAR(met->entered);
    Py_CLEAR(met->exited);
}

/* Each returns the result of a move. `level` supplies the names of the sensors that it touched. */
PyObject *new_move(pc_move move, const LevelObject *level, const contacts *met);
PyObject *new_bounce(const pc_bounce *bounce, pc_move move, const LevelObject *level,
                     const contacts *met);

#endif
