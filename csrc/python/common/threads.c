/* Runs a batch's rows on several threads.
 *
 * The rows are run in rounds, and signals such as Ctrl-C are checked between rounds. The first
 * round is short and uses one thread. Each round's time sets the size of the next.
 *
 * The threads are started and joined in each round. There is no thread pool, so a forked child
 * process can run batches without having to rebuild one.
 */
#include "python/common/batch.h"

#include <time.h>

#include "core/query/sweep.h"

#if defined(HAVE_FORK) && !defined(__EMSCRIPTEN__)
#define USE_POSIX_THREADS
#include <pthread.h>
#endif

enum {
    MAX_THREADS = 64,
    CHUNKS_PER_THREAD = 32, /* in each round */
    /* This many rows take several times as long as starting a thread. */
    MIN_ROWS_PER_THREAD = 8192,
    FIRST_ROUND_ROWS = 256,
    MAX_ROUND_ROWS_PER_THREAD = 1 << 19,
    ROUND_NANOSECONDS = 50000000, /* the time that each later round aims to take */
};

/* The rows of one round. Each thread takes the next chunk of rows when it has finished its last, so
 * a slow chunk does not hold up the other threads. */
typedef struct {
    batch_work work;
    const void *context;
    const batch *rows;
    Py_ssize_t next, end, chunk_size;
    PyThread_type_lock lock; /* guards `next` */
} work_queue;

static void work_until_empty(work_queue *queue)
{
    for (;;) {
        PyThread_acquire_lock(queue->lock, WAIT_LOCK);
        Py_ssize_t start = queue->next, end = Py_MIN(start + queue->chunk_size, queue->end);
        queue->next = end;
        PyThread_release_lock(queue->lock);
        if (start == end)
            return;
        queue->work(queue->context, queue->rows, start, end);
    }
}

/* The threads of Python's C API are detached: each is still shutting down for a moment after its
 * function returns. If the process forks in that moment, the child can inherit a lock that the
 * thread holds, such as the memory allocator's, and wait on it for ever. So POSIX threads, which
 * can be joined, are used wherever a process can fork. Windows and Pyodide use Python's threads.
 *
 * start_worker needs the GIL, and returns false without raising. join_worker does not need it. */
#ifdef USE_POSIX_THREADS

typedef pthread_t worker;

static void *worker_main(void *queue)
{
    work_until_empty(queue);
    return NULL;
}

static bool start_worker(worker *thread, work_queue *queue)
{
    /* The default size differs between systems, and is only 128 KB with musl. */
    const size_t stack_bytes = Py_MAX(PyThread_get_stacksize(), (size_t)2 << 20);
    pthread_attr_t options;
    if (pthread_attr_init(&options) != 0)
        return false;
    const bool started = pthread_attr_setstacksize(&options, stack_bytes) == 0 &&
                         pthread_create(thread, &options, worker_main, queue) == 0;
    pthread_attr_destroy(&options);
    return started;
}

static void join_worker(worker *thread)
{
    pthread_join(*thread, NULL);
}

#else

typedef struct {
    work_queue *queue;
    PyThread_type_lock running; /* held until the queue is empty */
} worker;

static void worker_main(void *argument)
{
    worker *thread = argument;
    work_until_empty(thread->queue);
    PyThread_release_lock(thread->running);
}

static void join_worker(worker *thread)
{
    PyThread_acquire_lock(thread->running, WAIT_LOCK);
    PyThread_release_lock(thread->running);
    PyThread_free_lock(thread->running);
}

static bool start_worker(worker *thread, work_queue *queue)
{
    *thread = (worker){queue, PyThread_allocate_lock()};
    if (!thread->running)
        return false;
    PyThread_acquire_lock(thread->running, WAIT_LOCK);
    if (PyThread_start_new_thread(worker_main, thread) != PYTHREAD_INVALID_THREAD_ID)
        return true;
    PyThread_release_lock(thread->running);
    PyThread_free_lock(thread->running);
    return false;
}

#endif

/* Runs the queue's rows without the GIL. The calling thread counts as one of `threads`. */
static void run_round(work_queue *queue, int threads)
{
    /* A chunk is a multiple of the core's sweep batch, unless there are too few rows for that. */
    Py_ssize_t rows_per_thread = (queue->end - queue->next + threads - 1) / threads;
    queue->chunk_size =
        rows_per_thread < PC_SWEEP_BATCH_SIZE
            ? rows_per_thread
            : (rows_per_thread / CHUNKS_PER_THREAD / PC_SWEEP_BATCH_SIZE + 1) * PC_SWEEP_BATCH_SIZE;
    /* If a thread cannot be started, the others do its share of the rows. */
    worker workers[MAX_THREADS];
    int started = 0;
    while (started < threads - 1 && start_worker(&workers[started], queue))
        started++;
    PyThreadState *saved = PyEval_SaveThread();
    work_until_empty(queue);
    for (int i = 0; i < started; i++)
        join_worker(&workers[i]);
    PyEval_RestoreThread(saved);
}

static double nanoseconds(void)
{
    struct timespec now = {0};
    timespec_get(&now, TIME_UTC);
    return (double)now.tv_sec * 1e9 + (double)now.tv_nsec;
}

/* How many threads the rows are worth, up to one for each processor. Returns -1 on failure. */
static Py_ssize_t default_threads(Py_ssize_t row_count)
{
    if (row_count < 2 * MIN_ROWS_PER_THREAD)
        return 1;
    PyObject *answer = PyObject_CallNoArgs(registered.processors);
    Py_ssize_t processors = answer ? PyLong_AsSsize_t(answer) : -1;
    Py_XDECREF(answer);
    return Py_MIN(processors, row_count / MIN_ROWS_PER_THREAD);
}

bool batch_run(const batch *rows, batch_work work, const void *context)
{
    Py_ssize_t threads =
        rows->threads ? Py_MIN(rows->threads, rows->count) : default_threads(rows->count);
    if (threads < 0)
        return false;
    threads = Py_MAX(1, Py_MIN(threads, MAX_THREADS));
    work_queue queue = {
        .work = work, .context = context, .rows = rows, .lock = PyThread_allocate_lock()};
    if (!queue.lock)
        return no_memory();
    bool uninterrupted = true;
    for (Py_ssize_t size = FIRST_ROUND_ROWS; uninterrupted && queue.next < rows->count;) {
        queue.end = Py_MIN(rows->count, queue.next + size);
        double began = nanoseconds();
        run_round(&queue, queue.next ? (int)threads : 1);
        uninterrupted = PyErr_CheckSignals() == 0;
        double rows_that_fit =
            (double)size * ROUND_NANOSECONDS / Py_MAX(nanoseconds() - began, 1.0);
        size = threads +
               (Py_ssize_t)Py_MIN(rows_that_fit, (double)(threads * MAX_ROUND_ROWS_PER_THREAD));
    }
    PyThread_free_lock(queue.lock);
    return uninterrupted;
}
