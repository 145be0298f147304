/* GpuSprite: a source and a pose, ready for the renderer. pixcol/gpu/_sprite.py checks the source.
 */
#include "python/gpu/gpu_sprite_type.h"

#include <structmember.h>

#include <float.h>

#include "python/common/arguments.h"

bool compute_gpu_pose(pc_rect box, const pc_pose *options, pc_gpu_pose *pose)
{
    if (!pc_rect_empty(box))
        return make_sampler(box, pc_pose_map(options, box), "the posed sprite", &pose->box,
                            &pose->sampler);
    *pose = pc_gpu_unposed((pc_rect){0, 0, 0, 0});
    return true;
}

pc_gpu_sprite sprite_of_mask(MaskObject *mask)
{
    static uint64_t last_id; /* The GIL protects it. */
    if (!mask->gpu_id)
        mask->gpu_id = ++last_id;
    pc_rect box = mask->core.box, region = {0, 0, pc_width(box), pc_height(box)};
    return (pc_gpu_sprite){{.mask = &mask->core, .mask_id = mask->gpu_id, .region = region},
                           pc_gpu_unposed(box)};
}

/* Reads (name, channels, alpha cutoff). */
static bool parse_texture(PyObject *texture, pc_gpu_source *source)
{
    PyObject *const *items = tuple_items(texture, "texture", 3);
    int64_t name;
    double cutoff;
    if (!items || !parse_int64(items[0], "name", &name) ||
        !parse_integer(items[1], "channels", 1, 4, &source->channels) ||
        !parse_real(items[2], "cutoff", -FLT_MAX, FLT_MAX, &cutoff))
        return false;
    source->texture = (gl_name)name;
    source->alpha_cutoff = (float)cutoff;
    return true;
}

static bool parse_source(PyObject *object, PyObject *texture, pc_gpu_source *source)
{
    if (!PyObject_TypeCheck(object, &MaskBase_Type))
        return parse_texture(texture, source);
    pc_gpu_source whole = sprite_of_mask((MaskObject *)object).source;
    source->mask = whole.mask;
    source->mask_id = whole.mask_id;
    if (pc_rect_covers(whole.region, source->region))
        return true;
    PyErr_SetString(PyExc_ValueError, "region must lie within the source");
    return false;
}

bool gpu_sprite_init(GpuSpriteObject *self, PyObject *source, PyObject *texture, pc_rect region,
                     bool bottom_up, PyObject *origin, PyObject *angle, PyObject *scale,
                     bool flip_x, bool flip_y, PyObject *pivot)
{
    pc_gpu_sprite core = {.source = {.region = region, .bottom_up = bottom_up}};
    pc_pose options = {.flip_x = flip_x, .flip_y = flip_y};
    pc_point at, size = {pc_width(region), pc_height(region)};
    if (!parse_source(source, texture, &core.source) || !parse_origin(origin, size, &at) ||
        !parse_pose(angle, scale, pivot, &options))
        return false;
    const pc_rect box = pc_rect_at((pc_point){-at.x, -at.y}, size);
    if (!compute_gpu_pose(box, &options, &core.pose))
        return false;
    if (self->source) {
        PyErr_SetString(PyExc_TypeError, "a Sprite cannot be changed");
        return false;
    }
    self->source = Py_NewRef(source);
    self->core = core;
    self->options = options;
    self->unposed_box = box;
    return true;
}

/* A texture can refer back to a sprite, through its attribute `extra`. */
static int sprite_traverse(GpuSpriteObject *self, visitproc visit, void *arg)
{
    Py_VISIT(self->source);
    return 0;
}

void gpu_sprite_dealloc(GpuSpriteObject *self)
{
    PyObject_GC_UnTrack(self);
    Py_XDECREF(self->source);
    Py_TYPE(self)->tp_free(self);
}

PyObject *gpu_sprite_get_bounds(GpuSpriteObject *self)
{
    return new_rect(self->core.pose.box);
}

PyObject *gpu_sprite_get_options(GpuSpriteObject *self)
{
    const pc_pose *pose = &self->options;
    PyObject *pivot = pose->has_pivot ? Py_BuildValue("(dd)", pose->pivot[0], pose->pivot[1])
                                      : Py_NewRef(Py_None);
    return Py_BuildValue(
        "{sN s(ii) sN sd s(dd) sN sN sN}", "region", new_rect(self->core.source.region), "origin",
        -self->unposed_box.x0, -self->unposed_box.y0, "bottom_up",
        PyBool_FromLong(self->core.source.bottom_up), "angle", pose->angle, "scale", pose->scale[0],
        pose->scale[1], "flip_x", PyBool_FromLong(pose->flip_x), "flip_y",
        PyBool_FromLong(pose->flip_y), "pivot", pivot);
}

static PyMemberDef sprite_members[] = {
    {"_source", T_OBJECT, offsetof(GpuSpriteObject, source), READONLY, NULL}, {0}};

PyTypeObject GpuSprite_Type = {
    SLOTS_OF_GpuSprite,
    .tp_name = "pixcol._core.GpuSprite",
    .tp_flags = Py_TPFLAGS_DEFAULT | Py_TPFLAGS_BASETYPE | Py_TPFLAGS_HAVE_GC,
    .tp_new = PyType_GenericNew,
    .tp_traverse = (traverseproc)sprite_traverse,
    .tp_members = sprite_members,
};
