#include "python/common/joinable_thread.h"

#ifdef USE_POSIX_THREADS

/* The default size differs between systems, and is only 128 KB with musl. */
#define MIN_STACK_BYTES ((size_t)2 << 20)

static void *thread_main(void *argument)
{
    joinable_thread *thread = argument;
    thread->function(thread->argument);
    return NULL;
}

bool start_thread(joinable_thread *thread, void (*function)(void *), void *argument)
{
    *thread = (joinable_thread){.function = function, .argument = argument};
    size_t requested = PyThread_get_stacksize(); /* the value of threading.stack_size() */
    pthread_attr_t options;
    if (pthread_attr_init(&options) != 0)
        return false;
    bool started = pthread_attr_setstacksize(&options, Py_MAX(requested, MIN_STACK_BYTES)) == 0 &&
                   pthread_create(&thread->id, &options, thread_main, thread) == 0;
    pthread_attr_destroy(&options);
    return started;
}

void join_thread(joinable_thread *thread)
{
    pthread_join(thread->id, NULL);
}

#else

static void thread_main(void *argument)
{
    joinable_thread *thread = argument;
    thread->function(thread->argument);
    PyThread_release_lock(thread->running);
}

bool start_thread(joinable_thread *thread, void (*function)(void *), void *argument)
{
    *thread = (joinable_thread){function, argument, PyThread_allocate_lock()};
    if (!thread->running)
        return false;
    PyThread_acquire_lock(thread->running, WAIT_LOCK);
    if (PyThread_start_new_thread(thread_main, thread) != PYTHREAD_INVALID_THREAD_ID)
        return true;
    PyThread_release_lock(thread->running);
    PyThread_free_lock(thread->running);
    return false;
}

void join_thread(joinable_thread *thread)
{
    PyThread_acquire_lock(thread->running, WAIT_LOCK);
    PyThread_release_lock(thread->running);
    PyThread_free_lock(thread->running);
}

#endif
