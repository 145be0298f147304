/* On a free-threaded Python, one lock does for the binding what the GIL does elsewhere.
 *
 * Every function, method and attribute takes the lock when Python calls it. The lock is
 * held in a critical section, so Python releases it whenever it would release the GIL: in
 * WITHOUT_GIL_IF, and while the thread waits for anything. So read "the GIL" in the binding's
 * comments as this lock.
 *
 * The lock does not stop Python code in other threads, as the GIL does. That adds two rules:
 *
 * - Another thread may change a caller's list or dict at any time. Never borrow an item from one.
 * - Another thread may release an object's last reference at any time, and then wait for the lock
 *   to free it. So use new_reference_if_alive on a pointer that does not own a reference.
 */
#ifndef PIXCOL_FREE_THREADING_H
#define PIXCOL_FREE_THREADING_H

#include "python/common/binding.h"

/* Python 3.13 lacks PyUnstable_TryIncRef, so there importing pixcol turns the GIL back on. */
#if defined(Py_GIL_DISABLED) && PY_VERSION_HEX >= 0x030E0000
#define FREE_THREADED 1
#else
#define FREE_THREADED 0
#endif

#if FREE_THREADED
/* PyModule_AddType, which also makes the type's methods, attributes and slots take the lock. */
bool add_locked_type(PyObject *module, PyTypeObject *type);
/* Makes the module's functions take the lock, and tells Python that it does not need the GIL. Call
 * this once, after adding every function. */
bool lock_module(PyObject *module);
#else
#define add_locked_type(module, type) (PyModule_AddType(module, type) == 0)
#define lock_module(module) true
#endif

/* Call this on an object before storing a pointer to it for new_reference_if_alive. */
static inline PyObject *allow_borrowing(PyObject *object)
{
#if FREE_THREADED
    PyUnstable_EnableTryIncRef(object);
#endif
    return object;
}

/* Returns NULL, without raising, if the object is about to be freed. */
static inline PyObject *new_reference_if_alive(PyObject *object)
{
#if FREE_THREADED
    return PyUnstable_TryIncRef(object) ? object : NULL;
#else
    return Py_NewRef(object);
#endif
}

#endif
