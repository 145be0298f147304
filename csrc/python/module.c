/* Initialises the extension module pixcol._core: its types, limits and SIMD kernels. */
#define IMPORTS_NUMPY
#include "python/common/binding.h"

#include "core/base/cancel.h"
#include "core/base/memory.h"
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

PyObject *reduce_object(PyObject *self, PyObject *Py_UNUSED(none))
{
    return PyObject_CallOneArg(registered.reduce, self);
}

/* Defines the base's public methods again on the subclass. CPython's fastest path for calling a C
 * method applies only if the object's exact type defines the method, not if it inherits it. */
static bool copy_public_methods(PyTypeObject *subclass, PyTypeObject *base)
{
    bool done = true;
    for (PyMethodDef *method = base->tp_methods; done && method->ml_name; method++)
        if (method->ml_name[0] != '_' && !(method->ml_flags & METH_STATIC)) {
            PyObject *descriptor = PyDescr_NewMethod(subclass, method);
            done = descriptor &&
                   PyObject_SetAttrString((PyObject *)subclass, method->ml_name, descriptor) == 0;
            Py_XDECREF(descriptor);
        }
    return done;
}

/* pixcol/_register.py calls this once, with the members of python_layer in order. */
static PyObject *register_types(PyObject *Py_UNUSED(module), PyObject *args)
{
    python_layer given;
    PyTypeObject *type = &PyType_Type;
    if (!PyArg_ParseTuple(
            args, "O!OO!O!O!O!O!O!O!OOOi", type, &given.mask_class, &given.crush_class, type,
            &given.sweeps_class, type, &given.moves_class, type, &given.hits_class, type,
            &given.impact_class, type, &given.bounce_class, type, &given.symbol_class, type,
            &given.stand_in_class, &given.to_mask, &given.reduce, &given.to_png, &given.processors))
        return NULL;
    if (!PyType_IsSubtype((PyTypeObject *)given.mask_class, &MaskBase_Type))
        return PyErr_Format(PyExc_TypeError, "the mask class must derive from MaskBase");
    if (!copy_public_methods((PyTypeObject *)given.mask_class, &MaskBase_Type))
        return NULL;
    /* This slot is not inherited. */
    ((PyTypeObject *)given.mask_class)->tp_vectorcall = locked_vectorcall(mask_vectorcall);
    Py_INCREF(args); /* The tuple is never freed, which keeps the registered objects alive. */
    registered = given;
    Py_RETURN_NONE;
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

static PyMethodDef setup_functions[] = {
    METHOD("register_types", register_types, METH_VARARGS, DOC_register_types), {0}};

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
    pc_make_resident = make_resident;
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
