/* The Flow type and its queries. field_search.c computes flows. */
#include "python/search/flow_type.h"

#include <math.h>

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

void flow_dealloc(FlowObject *self)
{
    pc_flow_free(&self->core);
    Py_TYPE(self)->tp_free(self);
}

static double distance_in_pixels(const pc_flow *flow, pc_point position)
{
    int64_t distance = pc_flow_distance(flow, position);
    return distance < 0 ? INFINITY : (double)distance / PC_FLOW_STRAIGHT;
}

PyObject *flow_distance(FlowObject *self, pc_point position)
{
    return PyFloat_FromDouble(distance_in_pixels(&self->core, position));
}

PyObject *flow_direction(FlowObject *self, pc_point position)
{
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
static PyObject *query_many(FlowObject *self, PyObject *positions, PyObject *threads,
                            column_type type, batch_work work)
{
    PyObject *column = NULL;
    batch rows;
    if (batch_start(&rows, (batch_input){positions, "positions", POSITION}, NO_INPUT, threads) &&
        (column = new_column(&rows, type)) &&
        !batch_run(&rows, work, &(flow_job){&self->core, column_data(column)}))
        Py_CLEAR(column);
    batch_free(&rows);
    return column;
}

PyObject *flow_distance_many(FlowObject *self, PyObject *positions, PyObject *threads)
{
    return query_many(self, positions, threads, REAL_COLUMN, distance_rows);
}

PyObject *flow_direction_many(FlowObject *self, PyObject *positions, PyObject *threads)
{
    return query_many(self, positions, threads, POINT_COLUMN, direction_rows);
}

/* The arguments of _restore. The arrays have an item for each position of the region. */
PyObject *flow_state(FlowObject *self)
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

PyObject *flow_restore(pc_rect region, pc_rect inside, pc_point down, PyObject *cells,
                       PyObject *barred)
{
    const pc_flow flow = {.region = region, .inside = inside, .barred_direction = down};
    PyObject *numbers = array_for(region, cells, NPY_UINT32);
    PyObject *flags = numbers ? array_for(region, barred, NPY_BOOL) : NULL;
    PyObject *restored =
        flags ? flow_from_arrays(flow, column_data(numbers), column_data(flags)) : NULL;
    Py_XDECREF(numbers);
    Py_XDECREF(flags);
    return restored;
}

/* A flow never changes, so it is its own copy. */
PyObject *flow_copy(FlowObject *self)
{
    return Py_NewRef(self);
}

PyObject *flow_deepcopy(FlowObject *self, PyObject *Py_UNUSED(memo))
{
    return Py_NewRef(self);
}

PyObject *flow_get_region(FlowObject *self)
{
    return new_rect(self->core.region);
}

static PyObject *flow_repr(FlowObject *self)
{
    const pc_rect region = self->core.region;
    return PyUnicode_FromFormat("<Flow over %dx%d positions from (%d, %d)>", pc_width(region),
                                pc_height(region), region.x0, region.y0);
}

PyTypeObject Flow_Type = {
    SLOTS_OF_Flow,
    .tp_name = "pixcol.Flow",
    .tp_flags = Py_TPFLAGS_DEFAULT,
    .tp_repr = (reprfunc)flow_repr,
};
