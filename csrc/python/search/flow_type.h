/* pixcol.Flow, the result of Field.flow. It is immutable, so threads may share it. */
#ifndef PIXCOL_FLOW_TYPE_H
#define PIXCOL_FLOW_TYPE_H

#include "python/common/binding.h"

#include "core/search/flow_search.h"

typedef struct FlowObject {
    PyObject_HEAD
    pc_flow core;
} FlowObject;

/* Returns a Flow that owns `core`. If this fails, it frees `core`. */
PyObject *adopt_flow(pc_flow *core);

#endif
