/* Declarations that every file of the binding shares.
 *
 * The binding is the extension module pixcol._core. It converts and checks Python arguments, calls
 * the algorithms in csrc/core, and turns their results into Python objects or exceptions.
 *
 * Python calls a function such as body_move through an entry point that the build writes from the
 * stubs in pixcol/_stubs. write_entry_points.py says how, and the stub says what the function does.
 *
 * Unless its comment says otherwise, a function here needs the GIL, reports failure by returning
 * false or NULL with an exception set, and returns a new reference to any Python object.
 * free_threading.h says what takes the place of the GIL on a free-threaded Python.
 */
#ifndef PIXCOL_BINDING_H
#define PIXCOL_BINDING_H

#define PY_SSIZE_T_CLEAN
#include <Python.h>

#define NPY_NO_DEPRECATED_API NPY_1_23_API_VERSION
#define NPY_TARGET_VERSION NPY_1_23_API_VERSION
#define PY_ARRAY_UNIQUE_SYMBOL pixcol_numpy_api
#ifndef IMPORTS_NUMPY
#define NO_IMPORT_ARRAY
#endif
#include <numpy/arrayobject.h>

#include "core/base/geometry.h"
#include "core/motion/vector.h"

/* The parameters of a METH_FASTCALL function. */
#define FAST_ARGS PyObject *const *args, Py_ssize_t nargs, PyObject *kwnames

#include "stubs.h"

/* The Python classes that the binding makes, and the functions that it calls. Each is marked
 * `@register` where it is defined, except Mask, which is noted when it derives from MaskBase. */
typedef struct {
    PyObject *mask_class, *crush_class;
    PyTypeObject *sweeps_class, *moves_class, *hits_class, *impact_class, *bounce_class,
        *track_class;
    PyObject *to_mask;    /* (pixels, argument name) -> Mask */
    PyObject *to_png;     /* (object) -> the picture that a notebook shows */
    PyObject *processors; /* () -> how many this process may use */
} python_layer;

extern python_layer registered;

/* Runs `statement`, with the GIL released if `slow` is true. */
#define WITHOUT_GIL_IF(slow, statement)                             \
    do {                                                            \
        PyThreadState *saved = (slow) ? PyEval_SaveThread() : NULL; \
        statement;                                                  \
        if (saved)                                                  \
            PyEval_RestoreThread(saved);                            \
    } while (0)

/* From this size up, a pass over a mask takes longer than releasing and retaking the GIL. */
#define RELEASE_GIL_BYTES 65536

/* Call this when a core function fails. It raises MemoryError, unless the work was cancelled by a
 * signal handler, whose exception is already set. It always returns false. */
static inline bool no_memory(void)
{
    if (!PyErr_Occurred())
        PyErr_NoMemory();
    return false;
}

/* The result of the comparison `op`, which is == or !=, for operands that are `equal` or not. */
static inline PyObject *equality_result(bool equal, int op)
{
    return PyBool_FromLong(equal == (op == Py_EQ));
}

/* Whether a rich comparison's operator is == or !=. */
static inline bool is_equality(int op)
{
    return op == Py_EQ || op == Py_NE;
}

/* From pages.c: sets those hooks of core/base/memory.h that this system supports. */
void set_page_hooks(void);

#endif
