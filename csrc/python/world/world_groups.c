/* Turns the names of groups into the bits of pc_groups. Each world numbers the names for itself. */
#include "python/world/world_groups.h"

#include "python/world/member_type.h"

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

/* The bit of a group, or 0 if the world has none for it. */
static uint64_t bit_of(const WorldObject *world, PyObject *name)
{
    PyObject *index = PyDict_GetItem(world->group_bits, name);
    return index ? (uint64_t)1 << PyLong_AsLong(index) : 0;
}

/* Sets the bit of the group `name` in `bits`, giving it one if it is new. */
static bool add_bit(WorldObject *world, PyObject *name, uint64_t *bits)
{
    const uint64_t known = bit_of(world, name);
    const Py_ssize_t next = PyDict_GET_SIZE(world->group_bits);
    if (!known && next == PC_MAX_GROUPS) {
        PyErr_Format(PyExc_ValueError,
                     "the group %R is one too many: a world's members may use %d names in all",
                     name, PC_MAX_GROUPS);
        return false;
    }
    *bits |= known ? known : (uint64_t)1 << next;
    PyObject *number = known ? NULL : PyLong_FromSsize_t(next);
    const bool done = known || (number && PyDict_SetItem(world->group_bits, name, number) == 0);
    Py_XDECREF(number);
    return done;
}

/* Takes back the bits that were given out after the first `count`. It always returns false. */
static bool forget_new_names(WorldObject *world, Py_ssize_t count)
{
    PyObject *names[PC_MAX_GROUPS], *name, *index;
    int found = 0;
    for (Py_ssize_t at = 0; PyDict_Next(world->group_bits, &at, &name, &index);)
        if (PyLong_AsSsize_t(index) >= count)
            names[found++] = name;
    while (found)
        PyDict_DelItem(world->group_bits, names[--found]); /* A str that is there cannot fail. */
    return false;
}

bool member_groups(WorldObject *world, PyObject *group, PyObject *ignores, pc_groups *groups)
{
    *groups = group ? (pc_groups){0} : DEFAULT_GROUPS;
    PyObject *names = ignores ? PyObject_GetIter(ignores) : NULL;
    const Py_ssize_t known = PyDict_GET_SIZE(world->group_bits);
    bool done = (names || !ignores) && (!group || add_bit(world, group, &groups->own));
    for (PyObject *name; done && names && (name = PyIter_Next(names)); Py_DECREF(name))
        done = add_bit(world, name, &groups->ignored);
    Py_XDECREF(names);
    return done || forget_new_names(world, known);
}

/* Returns a tuple of what an argument picks out, in which each name is an exact str. */
static PyObject *chosen_items(PyObject *object, const char *name)
{
    const bool collection = !PyUnicode_Check(object) && !is_member(object) &&
                            (Py_TYPE(object)->tp_iter || PySequence_Check(object));
    PyObject *given = collection ? PySequence_Tuple(object) : PyTuple_Pack(1, object);
    PyObject *items = given ? PyTuple_New(PyTuple_GET_SIZE(given)) : NULL;
    for (Py_ssize_t i = 0; items && i < PyTuple_GET_SIZE(given); i++) {
        PyObject *item = PyTuple_GET_ITEM(given, i);
        if (PyUnicode_Check(item))
            item = PyUnicode_FromObject(item);
        else if (is_member(item))
            Py_INCREF(item);
        else
            item =
                PyErr_Format(PyExc_TypeError,
                             "%s must be a group's name, a member of a world, or a collection of "
                             "those, not %.80R",
                             name, item);
        if (item)
            PyTuple_SET_ITEM(items, i, item);
        else
            Py_CLEAR(items);
    }
    Py_XDECREF(given);
    return items;
}

static int compare_addresses(const void *a, const void *b)
{
    const uintptr_t first = *(const uintptr_t *)a, second = *(const uintptr_t *)b;
    return (first > second) - (first < second);
}

/* Fills in `core.members` from `items`. */
static bool list_owners(member_choice *choice)
{
    uintptr_t *owners = NULL;
    size_t count = 0;
    for (Py_ssize_t i = 0; i < PyTuple_GET_SIZE(choice->items); i++) {
        PyObject *item = PyTuple_GET_ITEM(choice->items, i);
        if (PyUnicode_Check(item))
            continue;
        if (!owners && !(owners = PyMem_New(uintptr_t, (size_t)PyTuple_GET_SIZE(choice->items))))
            return no_memory();
        owners[count++] = (uintptr_t)item;
    }
    if (count > 1)
        qsort(owners, count, sizeof *owners, compare_addresses);
    choice->core.members = (pc_member_set){owners, count};
    return true;
}

bool parse_choice(member_choice *choice, WorldObject *world, PyObject *object, const char *name,
                  bool lasting)
{
    *choice = (member_choice){0};
    if (!object || (PyTuple_CheckExact(object) && !PyTuple_GET_SIZE(object)))
        return true;
    if (!(choice->items = chosen_items(object, name)) || !list_owners(choice))
        return false;
    const Py_ssize_t known = world ? PyDict_GET_SIZE(world->group_bits) : 0;
    for (Py_ssize_t i = 0; world && i < PyTuple_GET_SIZE(choice->items); i++) {
        PyObject *item = PyTuple_GET_ITEM(choice->items, i);
        if (!PyUnicode_Check(item))
            continue;
        if (!lasting)
            choice->core.groups |= bit_of(world, item);
        else if (!add_bit(world, item, &choice->core.groups))
            return forget_new_names(world, known);
    }
    return true;
}

bool check_choice(const member_choice *choice, const WorldObject *world, const char *name)
{
    for (Py_ssize_t i = 0; world && choice->items && i < PyTuple_GET_SIZE(choice->items); i++) {
        PyObject *item = PyTuple_GET_ITEM(choice->items, i);
        const WorldObject *own = is_member(item) ? ((MemberObject *)item)->world : NULL;
        if (own && own != world)
            return PyErr_Format(PyExc_ValueError,
                                "%s has %R, which is in another world. After a rollback, use the "
                                "members of the copy",
                                name, item) != NULL;
    }
    return true;
}

bool copy_choice(member_choice *copy, const member_choice *choice)
{
    *copy = (member_choice){Py_XNewRef(choice->items), {.groups = choice->core.groups}};
    return !copy->items || list_owners(copy);
}

void clear_choice(member_choice *choice)
{
    const member_choice old = *choice;
    *choice = (member_choice){0};
    PyMem_Free((void *)old.core.members.owners);
    Py_XDECREF(old.items);
}
