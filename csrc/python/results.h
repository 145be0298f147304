/* pixcol.Sweep and pixcol.Move. */
#ifndef PIXCOL_RESULTS_H
#define PIXCOL_RESULTS_H

#include "binding.h"

#include "../core/move.h"
#include "../core/sweep.h"

extern PyTypeObject Sweep_Type, Move_Type;

PyObject *new_sweep(pc_sweep sweep);
PyObject *new_move(pc_move move);

#endif
