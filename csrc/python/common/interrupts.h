/* Lets Ctrl-C stop long work in the core, such as building a field or editing a level.
 *
 * The core's side of this is in core/base/cancel.h. Batches such as sweep_many work differently:
 * batch_run, in threads.c, checks for signals between groups of rows.
 */
#ifndef PIXCOL_INTERRUPTS_H
#define PIXCOL_INTERRUPTS_H

#include "python/common/binding.h"

/* The binding's pc_should_continue, which the core polls during long work. If the GIL has been
 * released, this takes it, runs any pending signal handlers, and returns false if one raised.
 * Inside run_atomically it returns false on Ctrl-C. For any other work that holds the GIL it
 * returns true, so that work is never cancelled. */
bool no_signal_raised(void);

/* Runs `work` with the GIL held, and lets no signal handler run until it returns, because a handler
 * could see a half-edited level. `work` must leave nothing changed if it fails. On Ctrl-C it is
 * cancelled, and then the SIGINT handler runs. If the handler does not raise, `work` restarts. */
bool run_atomically(bool (*work)(void *context), void *context);

#endif
