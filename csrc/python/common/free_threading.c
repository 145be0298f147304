/* Wraps every entry point of the binding in one lock. See free_threading.h.
 *
 * The wrapping is done on the method tables and type objects, when the module is imported, so that
 * a new method is covered without any code of its own.
 */
#include "python/common/free_threading.h"

#if !FREE_THREADED

bool add_locked_type(PyObject *module, PyTypeObject *type)
{
    return PyModule_AddType(module, type) == 0;
}

vectorcallfunc locked_vectorcall(vectorcallfunc function)
{
    return function;
}

bool lock_module(PyObject *Py_UNUSED(module))
{
    return true;
}

#else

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

/* Python tells a C function nothing about which method it was called as. So each function needs a
 * wrapper of its own, and each signature has a pool of them: wrapper n calls originals[n]. */
enum { POOL_SIZE = 128 };

typedef void (*any_function)(void);

typedef struct {
    any_function *originals, wrappers[POOL_SIZE];
    int used;
} wrapper_pool;

/* clang-format off */
/* Expands X(n, ...) for each n below POOL_SIZE, written in octal. */
#define EIGHT(X, n, ...)                                                                    \
    X(n##0, __VA_ARGS__) X(n##1, __VA_ARGS__) X(n##2, __VA_ARGS__) X(n##3, __VA_ARGS__)     \
    X(n##4, __VA_ARGS__) X(n##5, __VA_ARGS__) X(n##6, __VA_ARGS__) X(n##7, __VA_ARGS__)
#define SIXTY_FOUR(X, n, ...)                                                               \
    EIGHT(X, n##0, __VA_ARGS__) EIGHT(X, n##1, __VA_ARGS__) EIGHT(X, n##2, __VA_ARGS__)     \
    EIGHT(X, n##3, __VA_ARGS__) EIGHT(X, n##4, __VA_ARGS__) EIGHT(X, n##5, __VA_ARGS__)     \
    EIGHT(X, n##6, __VA_ARGS__) EIGHT(X, n##7, __VA_ARGS__)
#define EACH_WRAPPER(X, ...) SIXTY_FOUR(X, 00, __VA_ARGS__) SIXTY_FOUR(X, 01, __VA_ARGS__)

#define UNPACK(...) __VA_ARGS__
#define WRAPPER_ADDRESS(n, pool) (any_function)pool##_##n,
#define DEFINE_WRAPPER(n, pool, type, parameters, arguments)                                \
    static type pool##_##n parameters { return call_##pool(UNPACK arguments, n); }

/* Defines `pool`, for functions that take `parameters` and return `type`. */
#define DEFINE_POOL(pool, type, parameters, arguments)                                      \
    static any_function pool##_originals[POOL_SIZE];                                        \
    static Py_NO_INLINE type call_##pool(UNPACK parameters, int n)                          \
    {                                                                                       \
        type result;                                                                        \
        WITH_LOCK(result = ((type (*) parameters)pool##_originals[n]) arguments);           \
        return result;                                                                      \
    }                                                                                       \
    EACH_WRAPPER(DEFINE_WRAPPER, pool, type, parameters, arguments)                         \
    static wrapper_pool pool = {pool##_originals, {EACH_WRAPPER(WRAPPER_ADDRESS, pool)}, 0};

DEFINE_POOL(unary, PyObject *, (PyObject *a), (a))
DEFINE_POOL(binary, PyObject *, (PyObject *a, PyObject *b), (a, b))
DEFINE_POOL(ternary, PyObject *, (PyObject *a, PyObject *b, PyObject *c), (a, b, c))
DEFINE_POOL(fast, PyObject *, (PyObject *a, FAST_ARGS), (a, args, nargs, kwnames))
DEFINE_POOL(vector, PyObject *, (PyObject *a, PyObject *const *b, size_t c, PyObject *d),
            (a, b, c, d))
DEFINE_POOL(comparison, PyObject *, (PyObject *a, PyObject *b, int op), (a, b, op))
DEFINE_POOL(unary_to_size, Py_ssize_t, (PyObject *a), (a))
DEFINE_POOL(unary_to_int, int, (PyObject *a), (a))
DEFINE_POOL(binary_to_int, int, (PyObject *a, PyObject *b), (a, b))
DEFINE_POOL(ternary_to_int, int, (PyObject *a, PyObject *b, PyObject *c), (a, b, c))

static any_function deallocator_originals[POOL_SIZE];
static void call_deallocator(PyObject *self, int n);
#define DEFINE_DEALLOCATOR(n, pool) static void pool##_##n(PyObject *a) { call_##pool(a, n); }
EACH_WRAPPER(DEFINE_DEALLOCATOR, deallocator)
static wrapper_pool deallocator = {
    deallocator_originals, {EACH_WRAPPER(WRAPPER_ADDRESS, deallocator)}, 0};
/* clang-format on */

static Py_NO_INLINE void call_deallocator(PyObject *self, int n)
{
    /* The garbage collector may run while this waits for the lock, and must not find the object. */
    if (PyObject_IS_GC(self))
        PyObject_GC_UnTrack(self);
    WITH_LOCK(((destructor)deallocator_originals[n])(self));
}

/* Returns a wrapper of `function`, which may be NULL. If the pool is used up, this sets an
 * exception, and returns the function itself. */
static any_function wrap(wrapper_pool *pool, any_function function)
{
    if (!function)
        return NULL;
    if (pool->used == POOL_SIZE) {
        PyErr_SetString(PyExc_SystemError, "POOL_SIZE in free_threading.c is too small");
        return function;
    }
    pool->originals[pool->used] = function;
    return pool->wrappers[pool->used++];
}

#define WRAP(pool, type, slot) ((slot) = (type)wrap(&pool, (any_function)(slot)))

static void lock_method(PyMethodDef *method)
{
    int convention = method->ml_flags & ~(METH_CLASS | METH_STATIC);
    if (convention == METH_NOARGS || convention == METH_O || convention == METH_VARARGS)
        WRAP(binary, PyCFunction, method->ml_meth);
    else if (convention == (METH_VARARGS | METH_KEYWORDS))
        WRAP(ternary, PyCFunction, method->ml_meth);
    else if (convention == (METH_FASTCALL | METH_KEYWORDS))
        WRAP(fast, PyCFunction, method->ml_meth);
    else
        PyErr_Format(PyExc_SystemError, "free_threading.c cannot wrap %s", method->ml_name);
}

/* tp_traverse is left alone, because it runs while every other thread is stopped.
 * tests/binding/test_threads.py fails if a type has a slot that is not listed here. */
static void lock_slots(PyTypeObject *type)
{
    WRAP(deallocator, destructor, type->tp_dealloc);
    WRAP(unary_to_int, inquiry, type->tp_clear);
    WRAP(ternary, newfunc, type->tp_new);
    WRAP(ternary_to_int, initproc, type->tp_init);
    WRAP(ternary, ternaryfunc, type->tp_call);
    WRAP(unary, reprfunc, type->tp_repr);
    WRAP(unary_to_size, hashfunc, type->tp_hash);
    WRAP(comparison, richcmpfunc, type->tp_richcompare);
    if (type->tp_as_number)
        WRAP(unary_to_int, inquiry, type->tp_as_number->nb_bool);
    if (type->tp_as_sequence)
        WRAP(binary_to_int, objobjproc, type->tp_as_sequence->sq_contains);
}

static PyObject *get_locked(PyObject *self, void *descriptor)
{
    PyObject *value;
    WITH_LOCK(value = Py_TYPE(descriptor)->tp_descr_get(descriptor, self, NULL));
    return value;
}

static int set_locked(PyObject *self, PyObject *value, void *descriptor)
{
    int status;
    WITH_LOCK(status = Py_TYPE(descriptor)->tp_descr_set(descriptor, self, value));
    return status;
}

/* Replaces an attribute's descriptor with one that calls it with the lock held. */
static bool lock_attribute(PyTypeObject *type, const char *name, const char *doc)
{
    PyObject *original;
    if (PyDict_GetItemStringRef(type->tp_dict, name, &original) < 0)
        return false;
    PyGetSetDef *definition = PyMem_RawMalloc(sizeof *definition); /* Neither is ever freed. */
    if (!definition)
        return no_memory();
    *definition = (PyGetSetDef){name, get_locked, set_locked, doc, original};
    PyObject *locked = PyDescr_NewGetSet(type, definition);
    bool done = locked && PyDict_SetItemString(type->tp_dict, name, locked) == 0;
    Py_XDECREF(locked);
    return done;
}

/* Slots must be wrapped before PyType_Ready copies them to the type's dict and to its subtypes. */
static bool lock_type(PyTypeObject *type)
{
    if (!type || PyType_HasFeature(type, Py_TPFLAGS_READY))
        return true;
    lock_slots(type);
    for (PyMethodDef *method = type->tp_methods; method && method->ml_name; method++)
        lock_method(method);
    bool done = !PyErr_Occurred() && lock_type(type->tp_base) && PyType_Ready(type) == 0;
    for (PyGetSetDef *getset = type->tp_getset; done && getset && getset->name; getset++)
        done = lock_attribute(type, getset->name, getset->doc);
    for (PyMemberDef *member = type->tp_members; done && member && member->name; member++)
        done = lock_attribute(type, member->name, member->doc);
    if (done)
        PyType_Modified(type);
    return done;
}

bool add_locked_type(PyObject *module, PyTypeObject *type)
{
    return lock_type(type) && PyModule_AddType(module, type) == 0;
}

vectorcallfunc locked_vectorcall(vectorcallfunc function)
{
    return (vectorcallfunc)wrap(&vector, (any_function)function);
}

bool lock_module(PyObject *module)
{
    PyObject *value;
    for (Py_ssize_t at = 0; PyDict_Next(PyModule_GetDict(module), &at, NULL, &value);)
        if (PyCFunction_Check(value))
            lock_method(((PyCFunctionObject *)value)->m_ml);
#ifdef HAVE_FORK
    if (pthread_atfork(NULL, NULL, replace_lock) != 0)
        return no_memory();
#endif
    return !PyErr_Occurred() && PyUnstable_Module_SetGIL(module, Py_MOD_GIL_NOT_USED) == 0;
}

#endif
