#ifndef PIXCOL_SAMPLE_H
#define PIXCOL_SAMPLE_H

#include "binding.h"

/* sample(source, corner, (columns, rows), factor): whether each block of factor x factor points
 * holds a solid one, or in a field a blocked one. */
PyObject *sample(PyObject *module, PyObject *args);

#endif
