/* The Search type: one controller, level and start, and the states that were found. */
#include "python/common/binding.h"

#include <math.h>

#include "core/search/reach_search.h"
#include "python/common/arguments.h"
#include "python/mask/mask_type.h"
#include "python/search/reach_trees_type.h"

typedef struct SearchObject {
    PyObject_HEAD
    python_walker steps, avoid;
    pc_problem problem; /* Each call uses a copy, with its own callbacks. */
    pc_exploration found;
    bool explored;
} SearchObject;

PyObject *search_new(PyTypeObject *type, PyObject *steps, PyObject *avoid, pc_rect region,
                     pc_point down, PyObject *start_mode, pc_point start)
{
    int32_t mode;
    if (!parse_integer(start_mode, "mode", 0, PC_MAX_MODES - 1, &mode))
        return NULL;
    const pc_point origin = {region.x0, region.y0},
                   size = {region.x1 - region.x0, region.y1 - region.y0};
    if (pc_max(size.x, size.y) > PC_MAX_REGION_SIDE)
        return PyErr_Format(PyExc_ValueError, "the region is %dx%d, but the limit is 2^%d a side",
                            size.x, size.y, EXPONENT_OF(PC_MAX_REGION_SIDE));
    SearchObject *self = (SearchObject *)type->tp_alloc(type, 0);
    if (!self)
        return NULL;
    self->problem = (pc_problem){.steps = &self->steps.core,
                                 .avoid = avoid == Py_None ? NULL : &self->avoid.core,
                                 .size = size,
                                 .down = down,
                                 .start_mode = (uint32_t)mode,
                                 .start = pc_subtract(start, origin)};
    if (!start_walker(&self->steps, steps, origin) ||
        (self->problem.avoid && !start_walker(&self->avoid, avoid, origin)))
        Py_CLEAR(self);
    return (PyObject *)self;
}

static int search_traverse(SearchObject *self, visitproc visit, void *arg)
{
    Py_VISIT(self->steps.parts);
    Py_VISIT(self->avoid.parts);
    return 0;
}

void search_dealloc(SearchObject *self)
{
    PyObject_GC_UnTrack(self);
    end_walker(&self->steps);
    end_walker(&self->avoid);
    pc_exploration_free(&self->found);
    Py_TYPE(self)->tp_free(self);
}

/* What one method works with. */
typedef struct {
    pc_problem problem;
    PyObject *report, *leaves;
    python_walker goal;
    pc_traps found; /* A method uses the members that it needs. */
} search_call;

static bool call_report(void *context, int64_t states, size_t bytes)
{
    /* On a free-threaded Python, nothing else would let other threads' calls run in a search. */
    WITHOUT_GIL_IF(true, (void)0);
    PyObject *result = PyObject_CallFunction(((search_call *)context)->report, "LK",
                                             (long long)states, (unsigned long long)bytes);
    Py_XDECREF(result);
    return result;
}

static bool call_leaves(void *context, uint32_t mode, pc_point position, bool *escaped)
{
    const search_call *call = context;
    PyObject *point = new_point(pc_add(position, call->problem.steps->origin));
    PyObject *result = PyObject_CallFunction(call->leaves, "IN", mode, point);
    bool done = result && parse_flag(result, escaped);
    Py_XDECREF(result);
    return done;
}

/* `leaves` may be None. Call end_call afterwards. */
static void begin_call(search_call *call, SearchObject *self, PyObject *report, PyObject *leaves)
{
    *call = (search_call){.problem = self->problem, .report = report, .leaves = leaves};
    call->problem.report = call_report;
    call->problem.leaves = leaves == Py_None ? NULL : call_leaves;
    call->problem.context = call;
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
    free(call->found.route.steps);
    pc_cells_free(&call->found.positions);
    return result;
}

/* Returns a list of (input, position, mode) for each frame, or None if no route was found. */
static PyObject *new_route(const pc_route *route, const SearchObject *self)
{
    if (!route->found)
        Py_RETURN_NONE;
    PyObject *list = PyList_New((Py_ssize_t)route->count);
    for (size_t i = 0; list && i < route->count; i++) {
        pc_point position = pc_add(route->steps[i].position, self->steps.core.origin);
        PyObject *step =
            Py_BuildValue("INI", route->steps[i].input, new_point(position), route->steps[i].mode);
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

static PyObject *new_escape(pc_escape escape, const SearchObject *self)
{
    return escape.found ? new_point(pc_add(escape.position, self->steps.core.origin))
                        : Py_NewRef(Py_None);
}

PyObject *search_explore(SearchObject *self, PyObject *report, PyObject *leaves, PyObject *limit)
{
    if (self->explored)
        return PyErr_Format(PyExc_ValueError, "a Search can explore only once");
    self->explored = true;
    search_call call;
    int64_t max_states;
    begin_call(&call, self, report, leaves);
    bool done = parse_int64(limit, "max_states", &max_states) &&
                pc_explore(&self->found, &call.problem, NULL, Py_MAX(max_states, 0));
    return end_call(&call, self, done ? PyBool_FromLong(self->found.complete) : NULL);
}

PyObject *search_summary(SearchObject *self)
{
    search_call call = {0};
    PyObject *result = NULL;
    if (pc_list_positions(&call.found.positions, &self->found, NULL))
        result = Py_BuildValue("LNN", (long long)self->found.states,
                               new_positions(&call.found.positions, self),
                               new_escape(self->found.escape, self));
    return end_call(&call, self, result);
}

PyObject *search_count(SearchObject *self, PyObject *same_as)
{
    Py_buffer buffer;
    if (PyObject_GetBuffer(same_as, &buffer, PyBUF_SIMPLE) < 0)
        return NULL;
    int64_t count;
    bool done =
        pc_count_states(&count, &self->found, buffer.buf, (size_t)buffer.len / sizeof(uint32_t));
    PyBuffer_Release(&buffer);
    return done ? PyLong_FromLongLong(count) : PyErr_NoMemory();
}

PyObject *search_samples(SearchObject *self, PyObject *most)
{
    int32_t wanted;
    if (!parse_integer(most, "count", 0, 1 << 20, &wanted))
        return NULL;
    const size_t count =
        (size_t)Py_MIN(wanted, self->found.states * self->steps.core.trees->input_count);
    pc_sample *samples = calloc(count + 1, sizeof *samples);
    PyObject *list = NULL;
    if (samples && pc_take_samples(samples, count, &self->found, &self->steps.core))
        list = PyList_New((Py_ssize_t)count);
    for (size_t i = 0; list && i < count; i++) {
        const pc_sample one = samples[i];
        const pc_point origin = self->steps.core.origin;
        PyObject *item =
            Py_BuildValue("IINNI", one.mode, one.input, new_point(pc_add(one.position, origin)),
                          new_point(pc_add(one.next_position, origin)), one.next_mode);
        if (!item || PyList_SetItem(list, (Py_ssize_t)i, item) < 0)
            Py_CLEAR(list);
    }
    free(samples);
    return end_call(&(search_call){0}, self, list);
}

PyObject *search_route(SearchObject *self, PyObject *report, PyObject *leaves, PyObject *goal)
{
    search_call call;
    begin_call(&call, self, report, leaves);
    bool done =
        start_walker(&call.goal, goal, self->steps.core.origin) &&
        pc_shortest_route(&call.found.route, &self->found, &call.problem, &call.goal.core, NULL);
    return end_call(&call, self, done ? new_route(&call.found.route, self) : NULL);
}

PyObject *search_traps(SearchObject *self, PyObject *report, PyObject *leaves, PyObject *goal)
{
    search_call call;
    PyObject *positions = NULL, *result = NULL;
    begin_call(&call, self, report, leaves);
    if (start_walker(&call.goal, goal, self->steps.core.origin) &&
        pc_find_traps(&call.found, &self->found, &call.problem, &call.goal.core))
        positions = new_positions(&call.found.positions, self);
    if (positions)
        result = Py_BuildValue("NNN", positions, new_route(&call.found.route, self),
                               new_escape(call.found.escape, self));
    return end_call(&call, self, result);
}

enum { SAME, FORM, DIFFERENT }; /* See `compare` in pixcol/reach/_exact/states.py. */

static bool is_plain_number(PyObject *value)
{
    return PyLong_CheckExact(value) || PyFloat_CheckExact(value);
}

/* Compares numbers and plain tuples, and has `others` compare the rest. -1 means an error. */
static long difference(PyObject *a, PyObject *b, PyObject *others)
{
    if (a == b)
        return SAME;
    if (is_plain_number(a) && is_plain_number(b)) {
        const int equal = PyObject_RichCompareBool(a, b, Py_EQ);
        if (equal != 1)
            return equal ? -1 : DIFFERENT;
        if (Py_TYPE(a) != Py_TYPE(b))
            return FORM;
        const bool has_other_sign = PyFloat_CheckExact(a) && !signbit(PyFloat_AS_DOUBLE(a)) !=
                                                                 !signbit(PyFloat_AS_DOUBLE(b));
        return has_other_sign ? FORM : SAME;
    }
    if (!PyTuple_CheckExact(a) || !PyTuple_CheckExact(b)) {
        PyObject *result = PyObject_CallFunctionObjArgs(others, a, b, NULL);
        const long found = result ? PyLong_AsLong(result) : -1;
        Py_XDECREF(result);
        return found;
    }
    if (PyTuple_GET_SIZE(a) != PyTuple_GET_SIZE(b))
        return DIFFERENT;
    if (Py_EnterRecursiveCall(" while comparing states"))
        return -1;
    long greatest = SAME;
    for (Py_ssize_t i = 0; greatest >= 0 && i < PyTuple_GET_SIZE(a); i++) {
        const long found = difference(PyTuple_GET_ITEM(a, i), PyTuple_GET_ITEM(b, i), others);
        greatest = found < 0 ? -1 : Py_MAX(greatest, found);
    }
    Py_LeaveRecursiveCall();
    return greatest;
}

PyObject *search_compare(PyObject *others, PyObject *a, PyObject *b)
{
    const long result = difference(a, b, others);
    return result < 0 && PyErr_Occurred() ? NULL : PyLong_FromLong(result);
}

PyTypeObject Search_Type = {
    SLOTS_OF_Search,
    .tp_name = "pixcol._core.Search",
    .tp_flags = Py_TPFLAGS_DEFAULT | Py_TPFLAGS_HAVE_GC,
    .tp_traverse = (traverseproc)search_traverse,
};
