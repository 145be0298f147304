/* Takes one lock around every call into the binding. See free_threading.h.
 *
 * Python reaches the binding in two ways. Functions, methods and attributes are objects in a dict,
 * so each is put inside a `Locked` object. Slots are C pointers, so each kind of slot has one
 * function here, which takes the lock and calls the type's own.
 */
#include "python/common/free_threading.h"

#if FREE_THREADED

#ifdef HAVE_FORK
#include <pthread.h>
#endif

static PyMutex first_lock, *lock = &first_lock;

/* Python stops the other threads when it exits or forks. One of them may be given the lock just as
 * it is stopped, and never release it. So an exiting Python takes no lock, and a forked child gets
 * a new one. */
#define WITH_LOCK(statement)                       \
    do {                                           \
        if (Py_IsFinalizing()) {                   \
            statement;                             \
        } else {                                   \
            Py_BEGIN_CRITICAL_SECTION_MUTEX(lock); \
            statement;                             \
            Py_END_CRITICAL_SECTION();             \
        }                                          \
    } while (0)

#ifdef HAVE_FORK
static void replace_lock(void)
{
    PyMutex *unlocked = calloc(1, sizeof *unlocked);
    if (unlocked)
        lock = unlocked;
}
#endif

/* Stands for a function, method or attribute, and uses it with the lock held. */
typedef struct {
    PyObject_HEAD
    PyObject *original; /* Neither object is ever freed. */
    vectorcallfunc call;
} LockedObject;

static PyObject *original_of(PyObject *self)
{
    return ((LockedObject *)self)->original;
}

static PyObject *locked_call(PyObject *self, PyObject *const *args, size_t flags, PyObject *kwnames)
{
    PyObject *result;
    WITH_LOCK(result = PyObject_Vectorcall(original_of(self), args, flags, kwnames));
    return result;
}

static PyObject *locked_get(PyObject *self, PyObject *instance, PyObject *type)
{
    PyObject *original = original_of(self), *value;
    PyTypeObject *kind = Py_TYPE(original);
    if (kind == &PyClassMethodDescr_Type)
        return PyMethod_New(self, type ? type : (PyObject *)Py_TYPE(instance));
    if (!instance || !kind->tp_descr_get)
        return Py_NewRef(self);
    if (kind == &PyMethodDescr_Type)
        return PyMethod_New(self, instance);
    WITH_LOCK(value = kind->tp_descr_get(original, instance, type));
    return value;
}

static int locked_set(PyObject *self, PyObject *instance, PyObject *value)
{
    descrsetfunc set = Py_TYPE(original_of(self))->tp_descr_set;
    int status = -1;
    if (set)
        WITH_LOCK(status = set(original_of(self), instance, value));
    else
        PyErr_Format(PyExc_AttributeError, "%R cannot be replaced", original_of(self));
    return status;
}

/* help(), inspect and pickle see the original's name, docstring and signature. */
static PyObject *locked_getattr(PyObject *self, PyObject *name)
{
    return PyUnicode_EqualToUTF8(name, "__wrapped__") ? Py_NewRef(original_of(self))
                                                      : PyObject_GetAttr(original_of(self), name);
}

static PyTypeObject Locked_Type = {
    .ob_base = TYPE_HEAD,
    .tp_name = "pixcol._core.Locked",
    .tp_basicsize = sizeof(LockedObject),
    .tp_flags = Py_TPFLAGS_DEFAULT | Py_TPFLAGS_HAVE_VECTORCALL,
    .tp_vectorcall_offset = offsetof(LockedObject, call),
    .tp_call = PyVectorcall_Call,
    .tp_getattro = locked_getattr,
    .tp_descr_get = locked_get,
    .tp_descr_set = locked_set,
};

static bool runs_our_code(PyObject *value)
{
    PyTypeObject *kind = Py_TYPE(value);
    return kind == &PyCFunction_Type || kind == &PyMethodDescr_Type ||
           kind == &PyStaticMethod_Type || kind == &PyClassMethodDescr_Type ||
           kind == &PyGetSetDescr_Type || kind == &PyMemberDescr_Type;
}

static bool lock_values(PyObject *dict)
{
    PyObject *name, *value;
    bool done = PyType_Ready(&Locked_Type) == 0;
    for (Py_ssize_t at = 0; done && PyDict_Next(dict, &at, &name, &value);) {
        if (!runs_our_code(value) ||
            PyUnicode_EqualToUTF8(name, "__new__")) /* That calls a slot. */
            continue;
        LockedObject *locked = PyObject_New(LockedObject, &Locked_Type);
        if (locked) {
            locked->original = Py_IS_TYPE(value, &PyStaticMethod_Type)
                                   ? PyObject_GetAttrString(value, "__func__")
                                   : Py_NewRef(value);
            locked->call = locked_call;
        }
        done = locked && locked->original && PyDict_SetItem(dict, name, (PyObject *)locked) == 0;
    }
    return done;
}

/* Each of the binding's types, beside a copy that has its slots as they were written. */
static struct {
    PyTypeObject *type, written;
} types[32];
static size_t type_count;

/* The slots of the nearest of the binding's types that `type` derives from. */
static const PyTypeObject *written(PyTypeObject *type)
{
    for (;; type = type->tp_base)
        for (size_t i = 0; i < type_count; i++)
            if (types[i].type == type)
                return &types[i].written;
}

static PyObject *new_slot(PyTypeObject *type, PyObject *args, PyObject *keywords)
{
    PyObject *result;
    WITH_LOCK(result = written(type)->tp_new(type, args, keywords));
    return result;
}

/* Defines `name`_slot, which takes the lock and calls the tp_`name` that the type was written with.
 */
#define LOCKED_SLOT(Result, name, parameters, ...)                          \
    static Result name##_slot parameters                                    \
    {                                                                       \
        Result result;                                                      \
        WITH_LOCK(result = written(Py_TYPE(self))->tp_##name(__VA_ARGS__)); \
        return result;                                                      \
    }

LOCKED_SLOT(int, init, (PyObject * self, PyObject *args, PyObject *keywords), self, args, keywords)
LOCKED_SLOT(PyObject *, call, (PyObject * self, PyObject *args, PyObject *keywords), self, args,
            keywords)
LOCKED_SLOT(PyObject *, repr, (PyObject * self), self)
LOCKED_SLOT(Py_hash_t, hash, (PyObject * self), self)
LOCKED_SLOT(int, clear, (PyObject * self), self)

static void dealloc_slot(PyObject *self)
{
    /* The garbage collector may run while this waits for the lock, and must not find the object. */
    if (PyObject_IS_GC(self))
        PyObject_GC_UnTrack(self);
    WITH_LOCK(written(Py_TYPE(self))->tp_dealloc(self));
}

/* Comparisons, `in` and truth read only values that never change, and tp_traverse runs while every
 * other thread is stopped, so those need no lock. Nor does tp_finalize, which does nothing here.
 * tests/binding/test_threads.py fails if a type has any other slot. A type must be added after its
 * base, and have each of these that its base has. */
bool add_locked_type(PyObject *module, PyTypeObject *type)
{
    if (type_count == Py_ARRAY_LENGTH(types))
        return no_memory();
    types[type_count].type = type;
    types[type_count++].written = *type;
#define LOCK_SLOT(name) type->tp_##name = type->tp_##name ? name##_slot : NULL
    LOCK_SLOT(new);
    LOCK_SLOT(init);
    LOCK_SLOT(call);
    LOCK_SLOT(repr);
    LOCK_SLOT(hash);
    LOCK_SLOT(clear);
    LOCK_SLOT(dealloc);
    bool done = PyModule_AddType(module, type) == 0 && lock_values(type->tp_dict);
    PyType_Modified(type);
    return done;
}

bool lock_module(PyObject *module)
{
#ifdef HAVE_FORK
    if (pthread_atfork(NULL, NULL, replace_lock) != 0)
        return no_memory();
#endif
    return lock_values(PyModule_GetDict(module)) &&
           PyUnstable_Module_SetGIL(module, Py_MOD_GIL_NOT_USED) == 0;
}

#endif
