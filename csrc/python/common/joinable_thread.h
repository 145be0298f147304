/* Starts a thread that calls no Python code, and waits for it to end.
 *
 * The threads of Python's C API are detached: each is still shutting down for a moment after its
 * function returns. If the process forks in that moment, the child can inherit a lock that the
 * thread holds, such as the memory allocator's, and wait on it for ever. So POSIX threads, which
 * can be joined, are used wherever a process can fork. Windows and Pyodide use Python's threads.
 */
#ifndef PIXCOL_JOINABLE_THREAD_H
#define PIXCOL_JOINABLE_THREAD_H

#include "python/common/binding.h"

#if defined(HAVE_FORK) && !defined(__EMSCRIPTEN__)
#define USE_POSIX_THREADS
#include <pthread.h>
#endif

typedef struct {
    void (*function)(void *);
    void *argument;
#ifdef USE_POSIX_THREADS
    pthread_t id;
#else
    PyThread_type_lock running; /* held until `function` has returned */
#endif
} joinable_thread;

/* Calls function(argument) on a new thread. Returns false, without raising, if the thread cannot
 * be started. Otherwise `thread` must stay at its address until join_thread. This needs the GIL. */
bool start_thread(joinable_thread *thread, void (*function)(void *), void *argument);

/* Waits for the thread to end. This does not need the GIL. */
void join_thread(joinable_thread *thread);

#endif
