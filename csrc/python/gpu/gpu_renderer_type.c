/* GpuRenderer's methods. Each checks that the renderer's context is current, and releases the GIL
 * while it draws or waits. Python holds a list of running queries as a bytearray of its items. */
#include "python/common/binding.h"

#include "gpu/draw.h"
#include "python/common/arguments.h"
#include "python/gpu/gpu_pairs_type.h"

enum { MAX_PIXELS_READ = 1 << 26 };

typedef struct GpuRendererObject {
    PyObject_HEAD
    enum { CLOSED, IDLE, BUSY } status;
    pc_renderer core;
} GpuRendererObject;

static bool refuse(const char *message)
{
    PyErr_SetString(PyExc_RuntimeError, message);
    return false;
}

static uintptr_t load_function(void *load, const char *name)
{
    PyObject *address = PyObject_CallFunction(load, "s", name);
    void *pointer = address ? PyLong_AsVoidPtr(address) : NULL;
    Py_XDECREF(address);
    return (uintptr_t)pointer;
}

static bool open_renderer(pc_renderer *r, PyObject *load, PyObject *compile, int atlas_words)
{
    const char *missing = pc_gl_load(&r->gl, load_function, load);
    if (missing) {
        if (!PyErr_Occurred())
            PyErr_Format(PyExc_RuntimeError, "the driver has no %s, or ctx is not current",
                         missing);
        return false;
    }
    if (PyErr_Occurred())
        return false;
    if (!pc_gl_has_context(&r->gl))
        return refuse("ctx must be the current context");
    PyObject *programs = PyObject_CallNoArgs(compile);
    PyObject *const *items = programs ? tuple_items(programs, "programs", 2) : NULL;
    int64_t names[2];
    bool compiled = items && parse_int64(items[0], "a program", &names[0]) &&
                    parse_int64(items[1], "a program", &names[1]);
    Py_XDECREF(programs);
    if (!compiled)
        return false;
    r->mask_program = (gl_name)names[0];
    r->texture_program = (gl_name)names[1];
    pc_open_status status = pc_renderer_open(r, atlas_words);
    if (status == PC_RENDERER_NO_STENCIL)
        return refuse("the driver refused a stencil buffer");
    return status == PC_RENDERER_OPENED || no_memory();
}

PyObject *gpu_renderer_new(PyTypeObject *type, PyObject *load, PyObject *compile,
                           PyObject *gl_version, PyObject *random_signature, PyObject *atlas_size)
{
    int32_t version, atlas_words;
    int64_t random;
    if (!parse_integer(gl_version, "version", 0, INT32_MAX, &version) ||
        !parse_int64(random_signature, "signature", &random) ||
        !parse_integer(atlas_size, "atlas_words", 0, INT32_MAX, &atlas_words))
        return NULL;
    GpuRendererObject *self = (GpuRendererObject *)type->tp_alloc(type, 0);
    if (!self)
        return NULL;
    self->core.gl.version = version;
    self->core.signature = (uint64_t)random;
    if (open_renderer(&self->core, load, compile, atlas_words))
        self->status = IDLE;
    else
        Py_CLEAR(self);
    return (PyObject *)self;
}

void gpu_renderer_dealloc(GpuRendererObject *self)
{
    pc_renderer_free(&self->core);
    Py_TYPE(self)->tp_free(self);
}

/* A signal handler can run in the middle of a long call, and might use the same tester. */
static bool check_idle(const GpuRendererObject *self)
{
    return self->status == IDLE ||
           refuse(self->status == BUSY ? "this OverlapTester is in the middle of a call"
                                       : "this OverlapTester is closed");
}

static bool enter(GpuRendererObject *self)
{
    if (!check_idle(self))
        return false;
    if (!pc_renderer_enter(&self->core))
        return refuse("the tester's context is not the current one");
    self->status = BUSY;
    return true;
}

static void leave(GpuRendererObject *self)
{
    pc_renderer_leave(&self->core);
    self->status = IDLE;
}

static bool enter_to_draw(GpuRendererObject *self)
{
    if (!enter(self))
        return false;
    if (!pc_renderer_is_inside_query(&self->core))
        return true;
    leave(self);
    return refuse("the tester cannot run inside another occlusion query");
}

/* Releases `result` and raises if the core has failed. */
static PyObject *result_if(bool done, PyObject *result)
{
    if (done || no_memory())
        return result;
    Py_XDECREF(result);
    return NULL;
}

static PyObject *new_areas(npy_intp count)
{
    return PyArray_ZEROS(1, &count, NPY_INT64, 0);
}

static void *data_of(PyObject *array)
{
    return PyArray_DATA((PyArrayObject *)array);
}

PyObject *gpu_renderer_count(GpuRendererObject *self, GpuPairsObject *given)
{
    const pc_gpu_pairs *pairs = &given->core;
    PyObject *areas = new_areas(pairs->count);
    bool done = areas && enter_to_draw(self);
    if (done) {
        WITHOUT_GIL_IF(true, done = pc_gpu_count(&self->core, pairs, data_of(areas)));
        leave(self);
    }
    return result_if(done, areas);
}

PyObject *gpu_renderer_submit(GpuRendererObject *self, GpuPairsObject *given)
{
    const pc_gpu_pairs *pairs = &given->core;
    if (!enter_to_draw(self))
        return NULL;
    pc_query_list queries = {0};
    bool done;
    WITHOUT_GIL_IF(true, done = pc_gpu_submit(&self->core, pairs, &queries));
    Py_ssize_t size = (Py_ssize_t)(queries.count * sizeof(pc_query));
    PyObject *bytes = done ? PyByteArray_FromStringAndSize((char *)queries.items, size) : NULL;
    if (!bytes)
        pc_queries_delete(&self->core.gl, &queries);
    leave(self);
    free(queries.items);
    return result_if(bytes != NULL, bytes);
}

/* The list borrows the bytearray's items. */
static pc_query_list queries_in(PyObject *bytearray)
{
    size_t count = (size_t)PyByteArray_GET_SIZE(bytearray) / sizeof(pc_query);
    return (pc_query_list){count ? (pc_query *)PyByteArray_AS_STRING(bytearray) : NULL, count,
                           count};
}

/* Forgets queries in the same call that ends them, so that Ctrl-C cannot have them used twice. */
static PyObject *forget_queries(PyObject *bytearray)
{
    return PyByteArray_Resize(bytearray, 0) < 0 ? NULL : Py_NewRef(Py_None);
}

PyObject *gpu_renderer_is_ready(GpuRendererObject *self, PyObject *object)
{
    pc_query_list queries = queries_in(object);
    if (!enter(self))
        return NULL;
    bool ready = pc_queries_ready(&self->core.gl, &queries);
    leave(self);
    return PyBool_FromLong(ready);
}

PyObject *gpu_renderer_read(GpuRendererObject *self, PyObject *object, PyObject *array)
{
    pc_query_list queries = queries_in(object);
    if (!check_type(array, "areas", &PyArray_Type))
        return NULL;
    PyArrayObject *areas = (PyArrayObject *)array;
    npy_intp rows = queries.count ? (npy_intp)queries.items[queries.count - 1].row + 1 : 0;
    if (PyArray_TYPE(areas) != NPY_INT64 || !PyArray_ISCARRAY(areas) || PyArray_SIZE(areas) < rows)
        return PyErr_Format(PyExc_ValueError, "areas must have an int64 for each pair");
    if (!enter(self))
        return NULL;
    WITHOUT_GIL_IF(true, pc_queries_read(&self->core.gl, &queries, PyArray_DATA(areas)));
    pc_queries_recycle(&self->core.gl, &self->core.pool, &queries);
    leave(self);
    return forget_queries(object);
}

PyObject *gpu_renderer_discard(GpuRendererObject *self, PyObject *object)
{
    pc_query_list queries = queries_in(object);
    if (!enter(self))
        return NULL;
    pc_queries_delete(&self->core.gl, &queries);
    leave(self);
    return forget_queries(object);
}

PyObject *gpu_renderer_passes(GpuRendererObject *self, GpuPairsObject *given)
{
    const pc_gpu_pairs *pairs = &given->core;
    pc_rect box = pairs->count ? pc_gpu_first_pair_box(pairs) : (pc_rect){0, 0, 0, 0};
    box = pc_rect_empty(box) ? (pc_rect){0, 0, 0, 0} : box;
    long long width = (long long)box.x1 - box.x0, height = (long long)box.y1 - box.y0;
    if (width * height > MAX_PIXELS_READ)
        return PyErr_Format(PyExc_ValueError,
                            "a and b span %lldx%lld, but passes is limited to 2^%d pixels", width,
                            height, EXPONENT_OF(MAX_PIXELS_READ));
    npy_intp shape[2] = {(npy_intp)height, (npy_intp)width};
    PyObject *pixels = PyArray_ZEROS(2, shape, NPY_UINT8, 0);
    bool done = pixels && enter_to_draw(self);
    if (done) {
        WITHOUT_GIL_IF(true,
                       done = !width || pc_gpu_read_passes(&self->core, pairs, data_of(pixels)));
        leave(self);
    }
    return result_if(done, pixels) ? Py_BuildValue("N(ii)", pixels, -box.x0, -box.y0) : NULL;
}

PyObject *gpu_renderer_is_current(GpuRendererObject *self)
{
    if (!check_idle(self))
        return NULL;
    bool current = pc_renderer_enter(&self->core);
    if (current)
        leave(self);
    return PyBool_FromLong(current);
}

PyObject *gpu_renderer_close(GpuRendererObject *self)
{
    if (!enter(self))
        return NULL;
    leave(self);
    pc_renderer_close(&self->core);
    self->status = CLOSED;
    Py_RETURN_NONE;
}

PyTypeObject GpuRenderer_Type = {
    SLOTS_OF_GpuRenderer,
    .tp_name = "pixcol._core.GpuRenderer",
    .tp_flags = Py_TPFLAGS_DEFAULT,
};
