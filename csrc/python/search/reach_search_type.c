/* The Search type: one controller, level and start, and the states that were found. */
#include "python/search/reach_search_type.h"

#include "core/search/reach_search.h"
#include "docstrings.h"
#include "python/common/arguments.h"
#include "python/mask/mask_type.h"
#include "python/search/reach_trees_type.h"

typedef struct {
    PyObject_HEAD
    python_walker steps, avoid;
    pc_problem problem; /* Each call uses a copy, with its own `report`. */
    pc_exploration found;
    bool explored;
} SearchObject;

static PyObject *search_new(PyTypeObject *type, PyObject *args, PyObject *Py_UNUSED(kwargs))
{
    PyObject *steps, *avoid;
    pc_point origin, size, start;
    int mode;
    if (!PyArg_ParseTuple(args, "OO(iiii)i(ii)", &steps, &avoid, &origin.x, &origin.y, &size.x,
                          &size.y, &mode, &start.x, &start.y))
        return NULL;
    if (pc_min(size.x, size.y) < 0 || pc_max(size.x, size.y) > PC_MAX_REGION_SIDE)
        return PyErr_Format(PyExc_ValueError, "the region is %dx%d, but the limit is 2^%d a side",
                            size.x, size.y, EXPONENT_OF(PC_MAX_REGION_SIDE));
    if (!check_result(origin, "the region's corner") || !check_result(start, "the start"))
        return NULL;
    if (mode < 0 || mode >= PC_MAX_MODES)
        return PyErr_Format(PyExc_ValueError, "there is no mode %d", mode);
    SearchObject *self = (SearchObject *)type->tp_alloc(type, 0);
    if (!self)
        return NULL;
    self->problem = (pc_problem){.steps = &self->steps.core,
                                 .avoid = avoid == Py_None ? NULL : &self->avoid.core,
                                 .size = size,
                                 .start_mode = (uint32_t)mode,
                                 .start = pc_subtract(start, origin)};
    if (!start_walker(&self->steps, steps, origin) ||
        (avoid != Py_None && !start_walker(&self->avoid, avoid, origin)))
        Py_CLEAR(self);
    return (PyObject *)self;
}

static int search_traverse(SearchObject *self, visitproc visit, void *arg)
{
    Py_VISIT(self->steps.parts);
    Py_VISIT(self->avoid.parts);
    return 0;
}

static void search_dealloc(SearchObject *self)
{
    PyObject_GC_UnTrack(self);
    end_walker(&self->steps);
    end_walker(&self->avoid);
    pc_exploration_free(&self->found);
    Py_TYPE(self)->tp_free(self);
}

static bool call_report(void *report, int64_t states, size_t bytes)
{
    /* On a free-threaded Python, nothing else would let other threads' calls run in a search. */
    WITHOUT_GIL_IF(true, (void)0);
    PyObject *result =
        PyObject_CallFunction(report, "LK", (long long)states, (unsigned long long)bytes);
    Py_XDECREF(result);
    return result;
}

/* What one method works with. */
typedef struct {
    pc_problem problem;
    python_walker goal;
    long long max_states;
    pc_route route;
    pc_cells positions;
} search_call;

/* Reads (report, goal or None, max_states). Call end_call afterwards, even if this fails. */
static bool begin_call(search_call *call, SearchObject *self, PyObject *args, bool needs_goal)
{
    PyObject *report, *goal;
    *call = (search_call){.problem = self->problem};
    if (!PyArg_ParseTuple(args, "OO|L", &report, &goal, &call->max_states))
        return false;
    call->problem.report = call_report;
    call->problem.context = report;
    return !needs_goal || start_walker(&call->goal, goal, self->steps.core.origin);
}

/* Frees the call, and returns `result`. If that is NULL, it makes sure that an error is set. */
static PyObject *end_call(search_call *call, SearchObject *self, PyObject *result)
{
    if (!result && !PyErr_Occurred() &&
        (self->steps.core.inconsistent || self->avoid.core.inconsistent ||
         call->goal.core.inconsistent))
        PyErr_SetString(PyExc_ValueError,
                        "the controller, its rule or a goal gave two different results for the "
                        "same arguments. They must be pure functions, and a state's attributes "
                        "must compare by value, which NaN and most plain classes do not");
    else if (!result)
        no_memory();
    end_walker(&call->goal);
    free(call->route.steps);
    pc_cells_free(&call->positions);
    return result;
}

/* Returns a list of (input, position) for each frame, or None if no route was found. */
static PyObject *new_route(const pc_route *route, const SearchObject *self)
{
    if (!route->found)
        Py_RETURN_NONE;
    PyObject *list = PyList_New((Py_ssize_t)route->count);
    for (size_t i = 0; list && i < route->count; i++) {
        pc_point position = pc_add(route->steps[i].position, self->steps.core.origin);
        PyObject *step = Py_BuildValue("IN", route->steps[i].input, new_point(position));
        if (!step || PyList_SetItem(list, (Py_ssize_t)i, step) < 0)
            Py_CLEAR(list);
    }
    return list;
}

static PyObject *new_positions(const pc_cells *positions, const SearchObject *self)
{
    pc_rect box = pc_cells_bounds(positions);
    if (positions->count)
        box = pc_rect_moved(box, self->steps.core.origin);
    pc_mask mask;
    if (!check_mask_box(box, "the mask of those positions"))
        return NULL;
    bool made = pc_mask_new(&mask, box);
    if (made)
        pc_draw_cells(&mask, positions, self->steps.core.origin);
    return adopt_mask(made, &mask);
}

static PyObject *search_explore(SearchObject *self, PyObject *args)
{
    if (self->explored)
        return PyErr_Format(PyExc_ValueError, "a Search can explore only once");
    self->explored = true;
    search_call call;
    bool done = begin_call(&call, self, args, false) &&
                pc_explore(&self->found, &call.problem, NULL, Py_MAX(call.max_states, 0));
    return end_call(&call, self, done ? Py_NewRef(Py_None) : NULL);
}

static PyObject *search_summary(SearchObject *self, PyObject *Py_UNUSED(none))
{
    search_call call = {0};
    PyObject *result = NULL;
    if (pc_list_positions(&call.positions, &self->found, NULL))
        result = Py_BuildValue("NLN", PyBool_FromLong(self->found.complete),
                               (long long)self->found.states, new_positions(&call.positions, self));
    return end_call(&call, self, result);
}

static PyObject *search_route(SearchObject *self, PyObject *args)
{
    search_call call;
    bool done = begin_call(&call, self, args, true) &&
                pc_shortest_route(&call.route, &self->found, &call.problem, &call.goal.core, NULL);
    return end_call(&call, self, done ? new_route(&call.route, self) : NULL);
}

static PyObject *search_traps(SearchObject *self, PyObject *args)
{
    search_call call;
    PyObject *positions = NULL;
    if (begin_call(&call, self, args, true) &&
        pc_find_traps(&call.positions, &call.route, &self->found, &call.problem, &call.goal.core))
        positions = new_positions(&call.positions, self);
    return end_call(&call, self,
                    positions ? Py_BuildValue("NN", positions, new_route(&call.route, self))
                              : NULL);
}

static PyObject *search_any_route(SearchObject *self, PyObject *args)
{
    search_call call;
    bool complete;
    PyObject *result = NULL;
    if (begin_call(&call, self, args, true) &&
        pc_any_route(&call.route, &complete, &call.problem, &call.goal.core, call.max_states))
        result = Py_BuildValue("NN", PyBool_FromLong(complete), new_route(&call.route, self));
    return end_call(&call, self, result);
}

static PyMethodDef search_methods[] = {
    METHOD("_explore", search_explore, METH_VARARGS, NULL),
    METHOD("_summary", search_summary, METH_NOARGS, NULL),
    METHOD("_route", search_route, METH_VARARGS, NULL),
    METHOD("_traps", search_traps, METH_VARARGS, NULL),
    METHOD("_any_route", search_any_route, METH_VARARGS, NULL),
    {0},
};

PyTypeObject Search_Type = {
    .ob_base = TYPE_HEAD,
    .tp_name = "pixcol._core.Search",
    .tp_doc = DOC_Search,
    .tp_basicsize = sizeof(SearchObject),
    .tp_flags = Py_TPFLAGS_DEFAULT | Py_TPFLAGS_HAVE_GC,
    .tp_new = search_new,
    .tp_traverse = (traverseproc)search_traverse,
    .tp_dealloc = (destructor)search_dealloc,
    .tp_methods = search_methods,
};
