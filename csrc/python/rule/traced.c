/* Reads the tracer's tables, and passes calls with stand-in arguments back to it. */
#include "python/rule/traced.h"

#include "python/common/arguments.h"

/* pc_evaluate recurses, and repeats a term that is used twice, so an expression's size is limited.
 */
enum { MAX_TERM_SIZE = 1000 };

int parse_kind(const char *name, const char *const *names, int count)
{
    for (int kind = 0; kind < count; kind++)
        if (strcmp(name, names[kind]) == 0)
            return kind;
    PyErr_Format(PyExc_ValueError, "a traced table has the unknown kind '%.40s'", name);
    return -1;
}

/* Reads row `index`, and puts the number of nodes of its expression in sizes[index]. */
static bool parse_term(PyObject *row, pc_term *terms, int *sizes, Py_ssize_t index)
{
    static const char *const names[PC_TERM_KINDS] = {"x", "y", "dx", "dy", "number",
                                                     "+", "*", "//", "%"};
    const char *name;
    long long left, right;
    int kind;
    if (!PyArg_Parse(row, "(sLL)", &name, &left, &right) ||
        (kind = parse_kind(name, names, PC_TERM_KINDS)) < 0)
        return false;
    terms[index] = (pc_term){kind, left, right};
    sizes[index] = 1;
    if (kind <= PC_TERM_NUMBER)
        return true;
    bool valid = left >= 0 && left < index && right >= 0 && right < index &&
                 (sizes[index] += sizes[left] + sizes[right]) <= MAX_TERM_SIZE;
    if (valid && kind >= PC_TERM_FLOOR_DIVIDE)
        valid = terms[right].kind == PC_TERM_NUMBER && terms[right].left > 0;
    if (!valid)
        PyErr_SetString(PyExc_ValueError, "a traced expression is malformed or too long");
    return valid;
}

pc_term *parse_terms(PyObject *rows)
{
    Py_ssize_t count = PyTuple_Size(rows);
    if (count < 0)
        return NULL;
    pc_term *terms = PyMem_New(pc_term, (size_t)count);
    int *sizes = PyMem_New(int, (size_t)count);
    bool done = (terms && sizes) || no_memory();
    for (Py_ssize_t i = 0; done && i < count; i++)
        done = parse_term(PyTuple_GET_ITEM(rows, i), terms, sizes, i);
    PyMem_Free(sizes);
    if (!done)
        PyMem_Free(terms);
    return done ? terms : NULL;
}

int parse_place(PyObject *object, void *place)
{
    int x, y, fixed_x, fixed_y;
    if (!PyArg_Parse(object, "(iipp)", &x, &y, &fixed_x, &fixed_y))
        return false;
    *(pc_place *)place = (pc_place){{x, y}, {fixed_x - 1, fixed_y - 1}};
    /* An offset is added to a position, so it gets a lower limit than a fixed coordinate. */
    bool valid = llabs(x) <= (fixed_x ? PC_MAX_COORDINATE + 1 : PC_MAX_DELTA) &&
                 llabs(y) <= (fixed_y ? PC_MAX_COORDINATE + 1 : PC_MAX_DELTA);
    if (!valid)
        PyErr_SetString(PyExc_ValueError, "a traced position is out of range");
    return valid;
}

/* Returns the stand-in for `field` in the run that `position` belongs to. */
static PyObject *stand_in_for(PyObject *field, PyObject *position)
{
    return PyObject_CallMethod(registered.stand_in_class, "_for", "OO", field, position);
}

PyObject *trace_rule_call(PyObject *rule, PyObject *const arguments[4])
{
    PyObject *stand_in = stand_in_for(arguments[0], arguments[1]);
    PyObject *result = stand_in ? PyObject_CallMethod(stand_in, "_call_rule", "OOOO", rule,
                                                      arguments[1], arguments[2], arguments[3])
                                : NULL;
    Py_XDECREF(stand_in);
    return result;
}

PyObject *trace_field_call(PyObject *field, const char *method, PyObject *position, FAST_ARGS)
{
    PyObject *stand_in = stand_in_for(field, position);
    PyObject *bound = stand_in ? PyObject_GetAttrString(stand_in, method) : NULL;
    PyObject *result = bound ? PyObject_Vectorcall(bound, args, (size_t)nargs, kwnames) : NULL;
    Py_XDECREF(bound);
    Py_XDECREF(stand_in);
    return result;
}
