/* On a free-threaded Python, one lock does for the binding what the GIL does elsewhere.
 *
 * Every entry point takes the lock, and so does each hand-written slot that reads what can change.
 * The lock is held in a critical section, so Python releases it whenever it would release the GIL:
 * in WITHOUT_GIL_IF, and while the thread waits for anything. So read "the GIL" in the binding's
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
extern PyMutex *binding_lock;

/* These open and close a block. Python stops the other threads when it exits, and one of them may
 * be given the lock just then, and never release it. So an exiting Python does without it. */
#define BEGIN_LOCK()        \
    PyMutex unshared = {0}; \
    Py_BEGIN_CRITICAL_SECTION_MUTEX(Py_IsFinalizing() ? &unshared : binding_lock)
#define END_LOCK() Py_END_CRITICAL_SECTION()

/* The garbage collector may run while tp_dealloc waits for the lock, and must not find the object.
 */
#define BEGIN_LOCK_TO_FREE(object)   \
    if (PyObject_IS_GC(object))      \
        PyObject_GC_UnTrack(object); \
    BEGIN_LOCK()
#else
#define BEGIN_LOCK() {
#define END_LOCK() }
#define BEGIN_LOCK_TO_FREE(object) {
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
