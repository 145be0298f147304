/* Cancelling long calls, for example on Ctrl-C.
 *
 * A long loop adds up an estimate of the time that it has spent, and asks pc_should_continue after
 * about every 30 ms of it. A cancelled function cleans up and returns false, exactly as it does
 * when memory runs out.
 */
#ifndef PC_CANCEL_H
#define PC_CANCEL_H

#include "core/base/portable.h"

/* Returns false to cancel the current call. Set it once, before using the core. If it is NULL,
 * nothing is ever cancelled. */
extern bool (*pc_should_continue)(void);
/* While a thread sets this, nothing that it calls is cancelled. */
extern PC_THREAD_LOCAL bool pc_uncancellable;

/* Adds `cost_ns`, a rough time in nanoseconds, to the caller's counter, which starts at 0. Asks
 * pc_should_continue if that is due. Returns false if the caller must stop. */
static inline bool pc_poll_cancel(int64_t *elapsed_ns, int64_t cost_ns)
{
    if ((*elapsed_ns += cost_ns) < 30000000)
        return true;
    *elapsed_ns = 0;
    return !pc_should_continue || pc_uncancellable || pc_should_continue();
}

#endif
