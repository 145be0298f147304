/* The extension module pixcol._core: its types, functions, limits and SIMD kernels. The functions
 * that are written here belong to no subject. Most of them check arguments for the Python layer. */
#define IMPORTS_NUMPY
#include "python/common/binding.h"

#include "core/base/cancel.h"
#include "core/query/nearby.h"
#include "core/search/reach_trees.h"
#include "core/simd/kernels.h"
#include "gpu/pairs.h"
#include "gpu/quad.h"
#include "python/common/batch.h"
#include "python/common/free_threading.h"
#include "python/common/interrupts.h"
#include "python/mask/mask_pygame.h"
#include "python/rule/rules_type.h"
#include "python/rule/stand_ins.h"

#include "entry_points.h"

#if FREE_THREADED && defined(HAVE_FORK)
#include <pthread.h>
#endif

python_layer registered;

PyObject *module_register(PyObject *object)
{
    static const struct {
        const char *name;
        void *slot;
    } slots[] = {
        {"Bounce", &registered.bounce_class},   {"Crush", &registered.crush_class},
        {"Hits", &registered.hits_class},       {"Impact", &registered.impact_class},
        {"Moves", &registered.moves_class},     {"Sweeps", &registered.sweeps_class},
        {"processors", &registered.processors}, {"to_mask", &registered.to_mask},
        {"to_png", &registered.to_png},         {"Track", &registered.track_class},
    };
    PyObject *name = PyObject_GetAttrString(object, "__name__");
    size_t i = 0, count = Py_ARRAY_LENGTH(slots);
    while (name && i < count && PyUnicode_CompareWithASCIIString(name, slots[i].name) != 0)
        i++;
    Py_XDECREF(name);
    if (!name || i == count)
        return PyErr_Format(PyExc_SystemError, "the binding has no use for %R", object);
    Py_INCREF(object); /* It is never released. */
    memcpy(slots[i].slot, &object, sizeof object);
    return Py_NewRef(object);
}

/* Picks the SIMD kernels that PIXCOL_SIMD names, or else the fastest for this processor. */
static bool choose_kernels(void)
{
    const char *requested = getenv("PIXCOL_SIMD");
    if (pc_choose_kernels(requested))
        return true;
    char names[64] = "";
    for (const pc_kernels *const *kernels = pc_supported_kernels(); *kernels; kernels++)
        PyOS_snprintf(names + strlen(names), sizeof names - strlen(names), "'%s'%s",
                      (*kernels)->name, kernels[1] ? ", " : "");
    return PyErr_WarnFormat(
               PyExc_RuntimeWarning, 1,
               "on this processor, PIXCOL_SIMD must be %s or unset, not '%.40s'; using '%s'", names,
               requested, pc_simd->name) == 0;
}

/* The Python layer reads these, so that each limit is written down once. */
static bool export_limits(PyObject *module)
{
    return PyModule_AddIntConstant(module, "MAX_CELLS", PC_MAX_CELLS) == 0 &&
           PyModule_AddIntConstant(module, "MAX_COORDINATE", PC_MAX_COORDINATE) == 0 &&
           PyModule_AddIntConstant(module, "MAX_DELTA", PC_MAX_DELTA) == 0 &&
           PyModule_AddIntConstant(module, "MAX_PAIRS", PC_MAX_PAIRS) == 0 &&
           PyModule_AddIntConstant(module, "MAX_SENSORS", PC_MAX_SENSORS) == 0 &&
           PyModule_AddIntConstant(module, "MAX_SIDE", PC_MAX_SIDE) == 0 &&
           PyModule_AddIntConstant(module, "MAX_STEP", PC_MAX_STEP) == 0 &&
           PyModule_AddIntConstant(module, "MAX_TRACED_MOVES", PC_MAX_TRACED_MOVES) == 0 &&
           PyModule_AddIntConstant(module, "MAX_WITHIN", PC_MAX_WITHIN) == 0 &&
           PyModule_AddIntConstant(module, "QUAD_LOW_BITS", PC_QUAD_LOW_BITS) == 0 &&
           PyModule_AddIntConstant(module, "SAMPLE_BITS", PC_SAMPLE_BITS) == 0 &&
           PyModule_AddIntConstant(module, "STENCIL_SIDE", PC_STENCIL_SIDE) == 0 &&
           PyModule_AddIntConstant(module, "FIXED_ONE", PC_ONE) == 0;
}

PyObject *module_simd(void)
{
    return PyUnicode_FromString(pc_simd->name);
}

PyObject *module_check_rule(PyObject *rule)
{
    return check_rule(rule) ? Py_NewRef(Py_None) : NULL;
}

/* This and the next two functions let the Python layer accept exactly the same points, with the
 * same errors, as the binding does. */
PyObject *module_to_point(PyObject *point, PyObject *name, bool whole)
{
    const char *text;
    pc_point parsed;
    if (!parse_text(name, "name", &text) ||
        !parse_point(point, text, whole ? WHOLE : POSITION, &parsed))
        return NULL;
    return new_point(parsed);
}

PyObject *module_to_origin(PyObject *origin, pc_point size)
{
    pc_point parsed;
    return parse_origin(origin, size, &parsed) ? new_point(parsed) : NULL;
}

PyObject *module_to_points(PyObject *points, PyObject *name)
{
    batch_input input = {.object = points, .kind = POSITION};
    if (!parse_text(name, "name", &input.name))
        return NULL;
    batch rows;
    PyObject *array =
        batch_start(&rows, input, NO_INPUT, NULL) ? new_column(&rows, POINT_COLUMN) : NULL;
    if (array)
        memcpy(column_data(array), rows.first.points, (size_t)rows.count * sizeof(pc_point));
    batch_free(&rows);
    return array;
}

#if FREE_THREADED
static PyMutex first_lock;
PyMutex *binding_lock = &first_lock;

#ifdef HAVE_FORK
/* A thread that a forked child lacks may have been given the lock, so the child gets a new one. */
static void replace_lock(void)
{
    PyMutex *unlocked = calloc(1, sizeof *unlocked);
    if (unlocked)
        binding_lock = unlocked;
}
#endif
#endif

/* Tells a free-threaded Python that the module has a lock of its own. */
static bool do_without_gil(PyObject *module)
{
#if FREE_THREADED && defined(HAVE_FORK)
    if (pthread_atfork(NULL, NULL, replace_lock) != 0)
        return no_memory();
#endif
#if FREE_THREADED
    return PyUnstable_Module_SetGIL(module, Py_MOD_GIL_NOT_USED) == 0;
#else
    (void)module;
    return true;
#endif
}

static PyModuleDef definition = {
    .m_base = PyModuleDef_HEAD_INIT,
    .m_name = "pixcol._core",
    .m_doc = "pixcol's C core. Import its names from pixcol.",
    .m_size = -1,
    .m_methods = module_functions,
};

PyMODINIT_FUNC PyInit__core(void); /* for -Wmissing-prototypes, which finds a call with no stub */

PyMODINIT_FUNC PyInit__core(void)
{
    import_array();
    pc_should_continue = no_signal_raised;
    set_page_hooks();
    if (!choose_kernels() || !intern_pygame_names() || !intern_column_names())
        return NULL;
    PyObject *module = PyModule_Create(&definition);
    for (size_t i = 0; module && i < Py_ARRAY_LENGTH(all_types); i++)
        if (PyModule_AddType(module, all_types[i]) < 0)
            Py_CLEAR(module);
    if (module && !(export_limits(module) && do_without_gil(module)))
        Py_CLEAR(module);
    return module;
}
