/* Turns the names of groups into the bits of pc_groups. Each world numbers the names for itself. */
#include "python/world/world_type.h"

PyObject *parse_group_name(PyObject *object, const char *name)
{
    if (PyUnicode_Check(object))
        return PyUnicode_FromObject(object);
    return PyErr_Format(PyExc_TypeError, "%s must be a string, not %.80R", name, object);
}

PyObject *parse_ignores(PyObject *object)
{
    PyObject *items =
        PyUnicode_Check(object)
            ? PyTuple_Pack(1, object)
            : PySequence_Fast(object, "ignores must be a group's name, or a collection of names");
    if (items) /* Another thread could change a list. */
        Py_SETREF(items, PySequence_Tuple(items));
    PyObject *names = items ? PyFrozenSet_New(NULL) : NULL;
    for (Py_ssize_t i = 0; names && i < PyTuple_GET_SIZE(items); i++) {
        PyObject *name = parse_group_name(PyTuple_GET_ITEM(items, i), "each name in ignores");
        if (!name || PySet_Add(names, name) < 0)
            Py_CLEAR(names);
        Py_XDECREF(name);
    }
    Py_XDECREF(items);
    return names;
}

/* Sets the bit of the group `name` in `bits`. */
static bool add_bit(WorldObject *world, PyObject *name, uint64_t *bits)
{
    PyObject *known = PyDict_GetItem(world->group_bits, name);
    const long index = known ? PyLong_AsLong(known) : (long)PyDict_GET_SIZE(world->group_bits);
    if (index == PC_MAX_GROUPS) {
        PyErr_Format(PyExc_ValueError,
                     "the group %R is one too many: a world's members may use %d names in all",
                     name, PC_MAX_GROUPS);
        return false;
    }
    *bits |= (uint64_t)1 << index;
    PyObject *number = known ? NULL : PyLong_FromLong(index);
    const bool done = known || (number && PyDict_SetItem(world->group_bits, name, number) == 0);
    Py_XDECREF(number);
    return done;
}

bool member_groups(WorldObject *world, PyObject *group, PyObject *ignores, pc_groups *groups)
{
    *groups = group ? (pc_groups){0} : DEFAULT_GROUPS;
    if (group && !add_bit(world, group, &groups->own))
        return false;
    PyObject *names = ignores ? PyObject_GetIter(ignores) : NULL;
    bool done = names || !ignores;
    for (PyObject *name; done && names && (name = PyIter_Next(names)); Py_DECREF(name))
        done = add_bit(world, name, &groups->ignored);
    Py_XDECREF(names);
    return done;
}
