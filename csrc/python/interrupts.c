#include "interrupts.h"

static enum { DEAF, LISTENING, HEARD } ctrl_c; /* guarded by the GIL */

bool no_signal_raised(void)
{
    if (PyGILState_Check()) {
        if (ctrl_c == LISTENING && PyOS_InterruptOccurred())
            ctrl_c = HEARD;
        return ctrl_c != HEARD;
    }
    PyGILState_STATE state = PyGILState_Ensure();
    bool quiet = PyErr_CheckSignals() == 0;
    PyGILState_Release(state);
    return quiet;
}

bool run_whole_or_not_at_all(bool (*work)(void *context), void *context)
{
    for (;;) {
        ctrl_c = LISTENING;
        bool done = work(context), heard = ctrl_c == HEARD;
        ctrl_c = DEAF;
        if (!heard)
            return done || no_memory();
        PyErr_SetInterrupt(); /* Hearing it took it away. */
        if (PyErr_CheckSignals() < 0)
            return false;
    }
}
