/* The module functions that sweep without a Field. */
#ifndef PIXCOL_ONE_OFF_SWEEPS_H
#define PIXCOL_ONE_OFF_SWEEPS_H

#include "python/common/binding.h"

/* The public functions of the same names. */
PyObject *line(PyObject *module, FAST_ARGS);
PyObject *sweep(PyObject *module, FAST_ARGS);
PyObject *raycast(PyObject *module, FAST_ARGS);

#endif
