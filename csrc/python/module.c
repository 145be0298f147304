/* The extension module pixcol._core: its types, functions, limits and SIMD kernels. The functions
 * that are written here belong to no subject. Most of them check arguments for the Python layer. */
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
#include "python/field/results.h"
#include "python/gpu/gpu_pairs_type.h"
#include "python/gpu/gpu_renderer_type.h"
#include "python/gpu/gpu_sprite_type.h"
#include "python/level/level_type.h"
#include "python/mask/mask_poses.h"
#include "python/mask/mask_pygame.h"
#include "python/mask/sprites.h"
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

static PyObject *simd(PyObject *Py_UNUSED(module), PyObject *Py_UNUSED(none))
{
    return PyUnicode_FromString(pc_simd->name);
}

static PyObject *check_rule_function(PyObject *Py_UNUSED(module), PyObject *rule)
{
    return check_rule(rule) ? Py_NewRef(Py_None) : NULL;
}

/* to_point(point, name, whole=False). This and the next two functions let the Python layer accept
 * exactly the same points, with the same errors, as the binding does. */
static PyObject *to_point(PyObject *Py_UNUSED(module), FAST_ARGS)
{
    static const signature wanted = {"to_point", 2, 3, {"point", "name", "whole"}};
    PyObject *found[3] = {0};
    const char *name;
    bool whole = false;
    pc_point point;
    if (!unpack(&wanted, args, nargs, kwnames, found) || !parse_text(found[1], "name", &name) ||
        !parse_flag(found[2], &whole) ||
        !parse_point(found[0], name, whole ? WHOLE : POSITION, &point))
        return NULL;
    return new_point(point);
}

static PyObject *to_origin(PyObject *Py_UNUSED(module), FAST_ARGS)
{
    static const signature wanted = {"to_origin", 2, 2, {"origin", "size"}};
    PyObject *found[2] = {0};
    pc_point size, origin;
    if (!unpack(&wanted, args, nargs, kwnames, found) ||
        !parse_point(found[1], "size", WHOLE, &size) || !parse_origin(found[0], size, &origin))
        return NULL;
    return new_point(origin);
}

static PyObject *to_points(PyObject *Py_UNUSED(module), FAST_ARGS)
{
    static const signature wanted = {"to_points", 2, 2, {"points", "name"}};
    PyObject *found[2] = {0};
    batch_input input = {.kind = POSITION};
    if (!unpack(&wanted, args, nargs, kwnames, found) || !parse_text(found[1], "name", &input.name))
        return NULL;
    input.object = found[0];
    batch rows;
    PyObject *points =
        batch_start(&rows, input, NO_INPUT, NULL) ? new_column(&rows, POINT_COLUMN) : NULL;
    if (points)
        memcpy(column_data(points), rows.first.points, (size_t)rows.count * sizeof(pc_point));
    batch_free(&rows);
    return points;
}

static PyMethodDef module_functions[] = {
    METHOD("register", register_object, METH_O, DOC_register),
    FAST_METHOD("minkowski_sum", minkowski_sum, "minkowski_sum(a, b)\n--\n\n" DOC_minkowski_sum),
    FAST_METHOD("minkowski_difference", minkowski_difference,
                "minkowski_difference(a, b)\n--\n\n" DOC_minkowski_difference),
    FAST_METHOD("line", line, "line(start, end)\n--\n\n" DOC_line),
    FAST_METHOD("sweep", sweep,
                "sweep(solid, collider, start, end, *, ignores=(), includes=())\n--\n\n" DOC_sweep),
    FAST_METHOD("raycast", raycast,
                "raycast(solid, start, end, *, ignores=(), includes=())\n--\n\n" DOC_raycast),
    FAST_METHOD("collide", collide, "collide(a, position_a, b, position_b)\n--\n\n" DOC_collide),
    FAST_METHOD("colliding_pairs", colliding_pairs,
                "colliding_pairs(masks_a, positions_a, masks_b=None, "
                "positions_b=None)\n--\n\n" DOC_colliding_pairs),
    FAST_METHOD("collide_swept", collide_swept,
                "collide_swept(a, start_a, end_a, b, start_b, end_b)\n--\n\n" DOC_collide_swept),
    FAST_METHOD("collide_mask", collide_mask, "collide_mask(left, right)\n--\n\n" DOC_collide_mask),
    FAST_METHOD("overlapping_sprites", overlapping_sprites, DOC_overlapping_sprites),
    FAST_METHOD("first_hits", first_hits,
                "first_hits(masks, starts, ends, target_masks=(), target_positions=(), *, "
                "level=None, ignores=(), includes=())\n--\n\n" DOC_first_hits),
    METHOD("check_rule", check_rule_function, METH_O, DOC_check_rule),
    FAST_METHOD("pose", pose, DOC_pose),
    FAST_METHOD("to_origin", to_origin, DOC_to_origin),
    METHOD("simd", simd, METH_NOARGS, "simd()\n--\n\n" DOC_simd),
    FAST_METHOD("advance", advance_remainder, DOC_advance),
    FAST_METHOD("sample", sample, DOC_sample),
    FAST_METHOD("to_point", to_point, DOC_to_point),
    FAST_METHOD("to_points", to_points, DOC_to_points),
    {0},
};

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
    if (!choose_kernels() || !intern_pygame_names() || !intern_column_names())
        return NULL;
    PyObject *module = PyModule_Create(&definition);
    PyTypeObject *types[] = {
        &MaskBase_Type,   &LevelBase_Type,        &Field_Type,    &Flow_Type,   &WorldBase_Type,
        &MemberBase_Type, &MoverBase_Type,        &BodyBase_Type, &Rules_Type,  &Sweep_Type,
        &Move_Type,       &CompiledRuleBase_Type, &Trees_Type,    &Search_Type, &GpuSprite_Type,
        &GpuPairs_Type,   &GpuRenderer_Type};
    for (size_t i = 0; module && i < sizeof types / sizeof *types; i++)
        if (!add_locked_type(module, types[i]))
            Py_CLEAR(module);
    if (module && !(export_limits(module) && lock_module(module)))
        Py_CLEAR(module);
    return module;
}
