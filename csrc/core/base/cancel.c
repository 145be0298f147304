/* See cancel.h. */
#include "core/base/cancel.h"

bool (*pc_should_continue)(void);
PC_THREAD_LOCAL bool pc_uncancellable;
