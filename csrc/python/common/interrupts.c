/* Connects the core's cancellation checks to Python's signal handling. See interrupts.h. */
#include "python/common/interrupts.h"

#include <signal.h>

#include "core/base/portable.h"

/* OFF outside run_atomically. Inside it, POLLING until Ctrl-C is pressed, and then INTERRUPTED. */
static PC_THREAD_LOCAL enum { OFF, POLLING, INTERRUPTED } ctrl_c;

bool no_signal_raised(void)
{
    if (ctrl_c == POLLING && PyOS_InterruptOccurred())
        ctrl_c = INTERRUPTED;
    if (ctrl_c != OFF || PyGILState_Check())
        return ctrl_c != INTERRUPTED;
    PyGILState_STATE state = PyGILState_Ensure();
    bool no_exception = PyErr_CheckSignals() == 0;
    PyGILState_Release(state);
    return no_exception;
}

/* PyOS_InterruptOccurred cleared SIGINT, so call its handler directly. Raising the signal again
 * would deliver it twice to an asyncio loop. */
static bool call_sigint_handler(void)
{
    PyObject *module = PyImport_ImportModule("signal");
    PyObject *handler = module ? PyObject_CallMethod(module, "getsignal", "i", SIGINT) : NULL;
    PyObject *frame = PyEval_GetFrame() ? (PyObject *)PyEval_GetFrame() : Py_None;
    PyObject *result = handler ? PyObject_CallFunction(handler, "iO", SIGINT, frame) : NULL;
    bool no_exception = result != NULL;
    Py_XDECREF(result);
    Py_XDECREF(handler);
    Py_XDECREF(module);
    return no_exception;
}

bool run_atomically(bool (*work)(void *context), void *context)
{
    for (;;) {
        ctrl_c = POLLING;
        bool done = work(context), interrupted = ctrl_c == INTERRUPTED;
        ctrl_c = OFF;
        if (!interrupted)
            return done || no_memory();
        if (!call_sigint_handler())
            return false;
    }
}
