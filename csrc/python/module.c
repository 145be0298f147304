/* Initialises the extension module pixcol._core: its types, limits and SIMD kernels. */
#define IMPORTS_NUMPY
#include "python/common/binding.h"

#include "core/base/cancel.h"
#include "core/query/nearby.h"
#include "core/simd/kernels.h"
#include "docstrings.h"
#include "gpu/quad.h"
#include "python/common/batch.h"
#include "python/common/free_threading.h"
#include "python/common/interrupts.h"
#include "python/common/pages.h"
#include "python/field/results.h"
#include "python/gpu/gpu_pairs_type.h"
#include "python/gpu/gpu_renderer_type.h"
#include "python/gpu/gpu_sprite_type.h"
#include "python/level/level_type.h"
#include "python/mask/mask_pygame.h"
#include "python/rule/compiled_rule_type.h"
#include "python/rule/rules_type.h"
#include "python/search/flow_type.h"
#include "python/search/reach_search_type.h"
#include "python/search/reach_trees_type.h"
#include "python/world/body_type.h"

python_layer registered;

static PyObject *register_object(PyObject *Py_UNUSED(module), PyObject *object)
{
    static const struct {
        const char *name;
        void *slot;
    } slots[] = {
        {"Bounce", &registered.bounce_class},   {"Crush", &registered.crush_class},
        {"Hits", &registered.hits_class},       {"Impact", &registered.impact_class},
        {"Moves", &registered.moves_class},     {"Sweeps", &registered.sweeps_class},
        {"processors", &registered.processors}, {"to_mask", &registered.to_mask},
        {"to_png", &registered.to_png},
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

static PyMethodDef setup_functions[] = {METHOD("register", register_object, METH_O, DOC_register),
                                        {0}};

static PyModuleDef definition = {
    .m_base = PyModuleDef_HEAD_INIT,
    .m_name = "pixcol._core",
    .m_doc = "pixcol's C core. Import its names from pixcol.",
    .m_size = -1,
    .m_methods = module_functions,
};

PyMODINIT_FUNC PyInit__core(void)
{
    import_array();
    pc_should_continue = no_signal_raised;
    set_page_hooks();
    PyObject *module = choose_kernels() && intern_pygame_names() && intern_column_names()
                           ? PyModule_Create(&definition)
                           : NULL;
    if (module && (PyModule_AddFunctions(module, setup_functions) < 0 || !export_limits(module)))
        Py_CLEAR(module);
    PyTypeObject *types[] = {
        &MaskBase_Type,   &LevelBase_Type,        &Field_Type,    &Flow_Type,   &WorldBase_Type,
        &MemberBase_Type, &MoverBase_Type,        &BodyBase_Type, &Rules_Type,  &Sweep_Type,
        &Move_Type,       &CompiledRuleBase_Type, &Trees_Type,    &Search_Type, &GpuSprite_Type,
        &GpuPairs_Type,   &GpuRenderer_Type};
    for (size_t i = 0; module && i < sizeof types / sizeof *types; i++)
        if (!add_locked_type(module, types[i]))
            Py_CLEAR(module);
    if (module && !lock_module(module))
        Py_CLEAR(module);
    return module;
}
