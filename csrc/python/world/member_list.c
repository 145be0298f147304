/* The functions of member_list.h. */
#include "python/world/member_list.h"

bool add_member(member_list *list, MemberObject *member)
{
    if (!PC_APPEND(*list, member))
        return no_memory();
    Py_INCREF(member);
    return true;
}

static void retain(void *member)
{
    Py_INCREF((PyObject *)member);
}

static void release(void *member)
{
    Py_DECREF((PyObject *)member);
}

const pc_owner_type member_owners = {retain, release, offsetof(MemberObject, marked)};

void clear_members(member_list *list)
{
    if (!list->items)
        return;
    const member_list old = *list;
    *list = (member_list){0};
    for (size_t i = 0; i < old.count; i++)
        release(old.items[i]);
    free(old.items);
}

PyObject *finish_tuple(member_list *list, bool done)
{
    PyObject *tuple = done ? PyTuple_New((Py_ssize_t)list->count) : NULL;
    for (size_t i = 0; tuple && i < list->count; i++)
        PyTuple_SET_ITEM(tuple, (Py_ssize_t)i, Py_NewRef((PyObject *)list->items[i]));
    clear_members(list);
    return tuple;
}

PyObject *members_as_tuple(const member_list *list)
{
    /* Making the tuple may run a finaliser that changes `list`, so copy it first. */
    member_list copy = {0};
    bool done = true;
    for (size_t i = 0; done && i < list->count; i++)
        done = add_member(&copy, list->items[i]);
    return finish_tuple(&copy, done);
}
