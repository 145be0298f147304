/* The Flow type and its queries. field_search.c computes flows. */
#include "python/search/flow_type.h"

#include <math.h>

#include "docstrings.h"
#include "python/common/batch.h"

PyObject *adopt_flow(pc_flow *core)
{
    FlowObject *self = PyObject_New(FlowObject, &Flow_Type);
    if (self)
        self->core = *core;
    else
        pc_flow_free(core);
    return (PyObject *)self;
}

static void flow_dealloc(FlowObject *self)
{
    pc_flow_free(&self->core);
    Py_TYPE(self)->tp_free(self);
}

static double distance_in_pixels(const pc_flow *flow, pc_point position)
{
    int64_t distance = pc_flow_distance(flow, position);
    return distance < 0 ? INFINITY : (double)distance / PC_FLOW_STRAIGHT;
}

static bool parse_position(const signature *wanted, FAST_ARGS, pc_point *position)
{
    PyObject *found[1] = {0};
    return unpack(wanted, args, nargs, kwnames, found) &&
           parse_point(found[0], "position", POSITION, position);
}

static PyObject *flow_distance(FlowObject *self, FAST_ARGS)
{
    static const signature wanted = {"distance", 1, 1, {"position"}};
    pc_point position;
    if (!parse_position(&wanted, args, nargs, kwnames, &position))
        return NULL;
    return PyFloat_FromDouble(distance_in_pixels(&self->core, position));
}

static PyObject *flow_direction(FlowObject *self, FAST_ARGS)
{
    static const signature wanted = {"direction", 1, 1, {"position"}};
    pc_point position;
    if (!parse_position(&wanted, args, nargs, kwnames, &position))
        return NULL;
    return new_point(pc_flow_direction(&self->core, position));
}

/* What the threads of a batch read, and the column that they write. */
typedef struct {
    const pc_flow *flow;
    void *column;
} flow_job;

static void distance_rows(const void *context, const batch *rows, Py_ssize_t start, Py_ssize_t end)
{
    const flow_job *job = context;
    double *distances = job->column;
    for (Py_ssize_t row = start; row < end; row++)
        distances[row] = distance_in_pixels(job->flow, point_in_row(&rows->first, row));
}

static void direction_rows(const void *context, const batch *rows, Py_ssize_t start, Py_ssize_t end)
{
    const flow_job *job = context;
    pc_point *directions = job->column;
    for (Py_ssize_t row = start; row < end; row++)
        directions[row] = pc_flow_direction(job->flow, point_in_row(&rows->first, row));
}

/* Runs a batch whose result is one column. */
static PyObject *query_many(FlowObject *self, const signature *wanted, column_type type,
                            batch_work work, FAST_ARGS)
{
    PyObject *found[2] = {0}, *column = NULL;
    if (!unpack(wanted, args, nargs, kwnames, found))
        return NULL;
    batch rows;
    if (batch_start(&rows, (batch_input){found[0], "positions", POSITION}, NO_INPUT, found[1]) &&
        (column = new_column(&rows, type)) &&
        !batch_run(&rows, work, &(flow_job){&self->core, column_data(column)}))
        Py_CLEAR(column);
    batch_free(&rows);
    return column;
}

static PyObject *flow_distance_many(FlowObject *self, FAST_ARGS)
{
    static const signature wanted = {"distance_many", 1, 1, {"positions", "threads"}};
    return query_many(self, &wanted, REAL_COLUMN, distance_rows, args, nargs, kwnames);
}

static PyObject *flow_direction_many(FlowObject *self, FAST_ARGS)
{
    static const signature wanted = {"direction_many", 1, 1, {"positions", "threads"}};
    return query_many(self, &wanted, POINT_COLUMN, direction_rows, args, nargs, kwnames);
}

/* _state(): the arguments of _restore. The arrays have an item for each position of the region. */
static PyObject *flow_state(FlowObject *self, PyObject *Py_UNUSED(none))
{
    const pc_flow *flow = &self->core;
    npy_intp shape[2] = {pc_height(flow->region), pc_width(flow->region)};
    PyObject *cells = PyArray_SimpleNew(2, shape, NPY_UINT32);
    PyObject *barred = cells ? PyArray_SimpleNew(2, shape, NPY_BOOL) : NULL;
    if (!barred) {
        Py_XDECREF(cells);
        return NULL;
    }
    uint32_t *cell = column_data(cells);
    bool *is_barred = column_data(barred);
    PC_EACH_CELL(position, flow->region) {
        const ptrdiff_t index = pc_flow_index(flow, position);
        *cell++ = Py_MIN(flow->cells[index], PC_FLOW_UNREACHED);
        *is_barred++ = flow->barred && pc_flow_bit(flow->barred, index);
    }
    return Py_BuildValue("(NNNNN)", new_rect(flow->region), new_rect(flow->inside),
                         new_down(flow->barred_direction), cells, barred);
}

/* Converts `object` to a contiguous array of `type` with an item for each position of `region`. */
static PyObject *array_for(pc_rect region, PyObject *object, int type)
{
    PyArrayObject *array = (PyArrayObject *)PyArray_FROMANY(object, type, 2, 2, NPY_ARRAY_IN_ARRAY);
    if (array && (PyArray_DIM(array, 0) != pc_height(region) ||
                  PyArray_DIM(array, 1) != pc_width(region) || !pc_flow_fits(region))) {
        PyErr_SetString(PyExc_ValueError, "the arrays of a flow must have the size of its region");
        Py_CLEAR(array);
    }
    return (PyObject *)array;
}

/* Returns a Flow like `flow`, which has no arrays yet. Its queries are safe whatever these hold. */
static PyObject *flow_from_arrays(pc_flow flow, const uint32_t *cells, const bool *barred)
{
    flow.stride = pc_width(flow.region) + 2;
    flow.cells = calloc(pc_flow_cell_count(&flow), sizeof *cells); /* The border stays blocked. */
    flow.barred = pc_flow_new_bits(&flow);
    if (!flow.cells || !flow.barred) {
        pc_flow_free(&flow);
        return PyErr_NoMemory();
    }
    PC_EACH_CELL(position, flow.region) {
        const ptrdiff_t index = pc_flow_index(&flow, position);
        flow.cells[index] = *cells++;
        flow.barred[index >> 6] |= (uint64_t)*barred++ << (index & 63);
    }
    return adopt_flow(&flow);
}

/* _restore(region, inside, down, cells, barred): rebuilds a pickled Flow. */
static PyObject *flow_restore(PyObject *Py_UNUSED(none), FAST_ARGS)
{
    static const signature wanted = {
        "_restore", 5, 5, {"region", "inside", "down", "cells", "barred"}};
    PyObject *given[5] = {0}, *cells = NULL, *barred = NULL, *restored = NULL;
    pc_flow flow = {0};
    if (unpack(&wanted, args, nargs, kwnames, given) && parse_rect(given[0], &flow.region) &&
        parse_rect(given[1], &flow.inside) && parse_down(given[2], &flow.barred_direction) &&
        (cells = array_for(flow.region, given[3], NPY_UINT32)) &&
        (barred = array_for(flow.region, given[4], NPY_BOOL)))
        restored = flow_from_arrays(flow, column_data(cells), column_data(barred));
    Py_XDECREF(cells);
    Py_XDECREF(barred);
    return restored;
}

/* __copy__() and __deepcopy__(memo). A flow never changes. */
static PyObject *flow_itself(PyObject *self, PyObject *Py_UNUSED(memo))
{
    return Py_NewRef(self);
}

static PyObject *flow_region(FlowObject *self, void *Py_UNUSED(closure))
{
    return new_rect(self->core.region);
}

static PyObject *flow_repr(FlowObject *self)
{
    const pc_rect region = self->core.region;
    return PyUnicode_FromFormat("<Flow over %dx%d positions from (%d, %d)>", pc_width(region),
                                pc_height(region), region.x0, region.y0);
}

static PyGetSetDef flow_attributes[] = {
    {"region", (getter)flow_region, NULL, DOC_Flow_region, NULL},
    {0},
};

static PyMethodDef flow_methods[] = {
    FAST_METHOD("distance", flow_distance,
                "distance($self, /, position)\n--\n\n" DOC_Flow_distance),
    FAST_METHOD("direction", flow_direction,
                "direction($self, /, position)\n--\n\n" DOC_Flow_direction),
    FAST_METHOD(
        "distance_many", flow_distance_many,
        "distance_many($self, /, positions, *, threads=None)\n--\n\n" DOC_Flow_distance_many),
    FAST_METHOD(
        "direction_many", flow_direction_many,
        "direction_many($self, /, positions, *, threads=None)\n--\n\n" DOC_Flow_direction_many),
    METHOD("_state", flow_state, METH_NOARGS, NULL),
    FAST_METHOD_WITH("_restore", flow_restore, METH_STATIC, NULL),
    METHOD("__copy__", flow_itself, METH_NOARGS, NULL),
    METHOD("__deepcopy__", flow_itself, METH_O, NULL),
    {0},
};

PyTypeObject Flow_Type = {
    .ob_base = TYPE_HEAD,
    .tp_name = "pixcol.Flow",
    .tp_doc = DOC_Flow,
    .tp_basicsize = sizeof(FlowObject),
    .tp_flags = Py_TPFLAGS_DEFAULT,
    .tp_dealloc = (destructor)flow_dealloc,
    .tp_repr = (reprfunc)flow_repr,
    .tp_methods = flow_methods,
    .tp_getset = flow_attributes,
};
