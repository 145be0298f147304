/* Trees, which holds a controller's decision trees, and the walker that asks Python to grow them.
 */
#ifndef PIXCOL_REACH_TREES_TYPE_H
#define PIXCOL_REACH_TREES_TYPE_H

#include "python/common/binding.h"

#include "core/search/reach_walk.h"

/* The core's walker for a Learner of pixcol/reach/_exact. It points into itself. */
typedef struct {
    pc_walker core;
    PyObject *parts; /* the Learner's parts(); NULL if not started */
} python_walker;

/* Fills in `walker`, which must be zero. `origin` is the region's top left corner. */
bool start_walker(python_walker *walker, PyObject *learner, pc_point origin);
/* Frees a walker, which may be zero. */
void end_walker(python_walker *walker);

#endif
