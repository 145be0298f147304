/* Shows which functions some Python code calls. A hook that is written in Python would make that
 * code several times slower. */
#ifndef PIXCOL_WATCH_CALLS_H
#define PIXCOL_WATCH_CALLS_H

#include "python/common/binding.h"

/* _watch_calls(note, action), which rule.pyi describes. */
PyObject *watch_calls(PyObject *unused, FAST_ARGS);

#endif
