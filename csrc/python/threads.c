/* Shares a batch among threads. They are started for each call and keep no state between calls, so
 * a forked child has nothing to repair. */
#include "batch.h"

#include <time.h>

enum {
    MOST_THREADS = 64,
    WORTH_A_THREAD = 8192, /* rows that take several times as long as starting one */
    /* Ctrl-C is looked for between rounds. The first is a short trial that times the rows. */
    TRIAL_ROWS = 256,
    MOST_ROUND_ROWS = 1 << 19, /* a thread */
    ROUND_NANOSECONDS = 50000000,
};

typedef struct {
    batch_work work;
    const void *context;
    const batch *rows;
    Py_ssize_t start, end;
    PyThread_type_lock running; /* NULL if the calling thread is to do this share */
} share;

static void run_share(void *argument)
{
    share *mine = argument;
    mine->work(mine->context, mine->rows, mine->start, mine->end);
    if (mine->running)
        PyThread_release_lock(mine->running);
}

/* If no thread can be had, the share is left to the caller. */
static void hand_over(share *theirs)
{
    theirs->running = PyThread_allocate_lock();
    if (!theirs->running)
        return;
    PyThread_acquire_lock(theirs->running, WAIT_LOCK);
    if (PyThread_start_new_thread(run_share, theirs) == PYTHREAD_INVALID_THREAD_ID) {
        PyThread_release_lock(theirs->running);
        PyThread_free_lock(theirs->running);
        theirs->running = NULL;
    }
}

static void run_round(share whole, int threads)
{
    share shares[MOST_THREADS];
    for (int i = 0; i < threads; i++) {
        shares[i] = whole;
        shares[i].start = whole.start + (whole.end - whole.start) * i / threads;
        shares[i].end = whole.start + (whole.end - whole.start) * (i + 1) / threads;
        if (i > 0)
            hand_over(&shares[i]);
    }
    PyThreadState *saved = PyEval_SaveThread();
    for (int i = 0; i < threads; i++) {
        if (shares[i].running) {
            PyThread_acquire_lock(shares[i].running, WAIT_LOCK);
            PyThread_release_lock(shares[i].running);
            PyThread_free_lock(shares[i].running);
        } else {
            run_share(&shares[i]);
        }
    }
    PyEval_RestoreThread(saved);
}

static double nanoseconds(void)
{
    struct timespec now = {0};
    timespec_get(&now, TIME_UTC);
    return (double)now.tv_sec * 1e9 + (double)now.tv_nsec;
}

bool batch_run(const batch *rows, batch_work work, const void *context)
{
    Py_ssize_t threads = rows->threads ? Py_MIN(rows->threads, rows->count)
                                       : Py_MIN(lent.processors, rows->count / WORTH_A_THREAD);
    threads = Py_MAX(1, Py_MIN(threads, MOST_THREADS));
    for (Py_ssize_t start = 0, size = TRIAL_ROWS; start < rows->count;) {
        Py_ssize_t end = Py_MIN(rows->count, start + size);
        double began = nanoseconds();
        run_round((share){work, context, rows, start, end, NULL}, start ? (int)threads : 1);
        if (PyErr_CheckSignals() < 0)
            return false;
        double fitting = (double)size * ROUND_NANOSECONDS / Py_MAX(nanoseconds() - began, 1.0);
        size = threads + (Py_ssize_t)Py_MIN(fitting, (double)(threads * MOST_ROUND_ROWS));
        start = end;
    }
    return true;
}
