/* GpuSprite: a source and a pose, ready for the renderer. pixcol/gpu/_sprite.py checks the source.
 */
#include "python/gpu/gpu_sprite_type.h"

#include <structmember.h>

#include <float.h>

#include "docstrings.h"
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

static bool parse_sprite(GpuSpriteObject *sprite, PyObject *args)
{
    static const signature wanted = {
        "GpuSprite", 6, 6, {"source", "texture", "region", "bottom_up", "origin", "pose"}};
    PyObject *found[6] = {0};
    pc_gpu_source *source = &sprite->core.source;
    if (!unpack_tuple(&wanted, args, NULL, found) || !parse_rect(found[2], &source->region) ||
        !parse_source(sprite->source = found[0], found[1], source) ||
        !parse_flag(found[3], &source->bottom_up))
        return false;
    pc_point origin, size = {pc_width(source->region), pc_height(source->region)};
    PyObject *const *pose = tuple_items(found[5], "pose", 5);
    if (!pose || !parse_origin(found[4], size, &origin) || !parse_pose(pose, &sprite->options))
        return false;
    sprite->unposed_box = pc_rect_at((pc_point){-origin.x, -origin.y}, size);
    return compute_gpu_pose(sprite->unposed_box, &sprite->options, &sprite->core.pose);
}

static int sprite_init(GpuSpriteObject *self, PyObject *args, PyObject *Py_UNUSED(keywords))
{
    GpuSpriteObject parsed = {0};
    if (!parse_sprite(&parsed, args))
        return -1;
    if (self->source) {
        PyErr_SetString(PyExc_TypeError, "a Sprite cannot be changed");
        return -1;
    }
    self->source = Py_NewRef(parsed.source);
    self->core = parsed.core;
    self->options = parsed.options;
    self->unposed_box = parsed.unposed_box;
    return 0;
}

/* A texture can refer back to a sprite, through its attribute `extra`. */
static int sprite_traverse(GpuSpriteObject *self, visitproc visit, void *arg)
{
    Py_VISIT(self->source);
    return 0;
}

static void sprite_dealloc(GpuSpriteObject *self)
{
    PyObject_GC_UnTrack(self);
    Py_XDECREF(self->source);
    Py_TYPE(self)->tp_free(self);
}

static PyObject *sprite_bounds(GpuSpriteObject *self, void *Py_UNUSED(closure))
{
    return new_rect(self->core.pose.box);
}

static PyObject *sprite_options(GpuSpriteObject *self, void *Py_UNUSED(closure))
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

static PyGetSetDef sprite_attributes[] = {
    {"_bounds", (getter)sprite_bounds, NULL, DOC_GpuSprite__bounds, NULL},
    {"_options", (getter)sprite_options, NULL, DOC_GpuSprite__options, NULL},
    {0}};

PyTypeObject GpuSprite_Type = {
    .ob_base = TYPE_HEAD,
    .tp_name = "pixcol._core.GpuSprite",
    .tp_doc = DOC_GpuSprite,
    .tp_basicsize = sizeof(GpuSpriteObject),
    .tp_flags = Py_TPFLAGS_DEFAULT | Py_TPFLAGS_BASETYPE | Py_TPFLAGS_HAVE_GC,
    .tp_new = PyType_GenericNew,
    .tp_init = (initproc)sprite_init,
    .tp_dealloc = (destructor)sprite_dealloc,
    .tp_traverse = (traverseproc)sprite_traverse,
    .tp_members = sprite_members,
    .tp_getset = sprite_attributes,
};
