/* Converts pygame's surfaces and masks to Masks, and Masks to pygame's masks. See mask_pygame.h. */
#include "python/mask/mask_pygame.h"

#include "core/mask/pack.h"
#include "python/common/arguments.h"

interned_names pygame_names;

bool intern_pygame_names(void)
{
#define INTERN(name) (pygame_names.name = PyUnicode_InternFromString(#name))
    return INTERN(a) && INTERN(get_colorkey) && INTERN(get_masks) && INTERN(get_size) &&
           INTERN(get_view) && INTERN(image) && INTERN(mask) && INTERN(rect);
#undef INTERN
}

static bool derives_from(PyObject *object, const char *type_name)
{
    for (PyTypeObject *type = Py_TYPE(object); type; type = type->tp_base)
        if (strcmp(type->tp_name, type_name) == 0)
            return true;
    return false;
}

bool is_surface(PyObject *object)
{
    return derives_from(object, "pygame.surface.Surface");
}

bool is_pygame_mask(PyObject *object)
{
    return derives_from(object, "pygame.mask.Mask");
}

PyObject *pygame_mask_attribute(const char *name)
{
    PyObject *module = PyImport_ImportModule("pygame.mask");
    PyObject *attribute = module ? PyObject_GetAttrString(module, name) : NULL;
    Py_XDECREF(module);
    return attribute;
}

/* Calls a method of pygame's that has no argument, or one. Declines if that raises. */
static PyObject *try_method(PyObject *object, PyObject *name, PyObject *argument)
{
    PyObject *args[] = {object, argument};
    PyObject *result = PyObject_VectorcallMethod(name, args, argument ? 2 : 1, NULL);
    if (!result)
        PyErr_Clear();
    return result;
}

/* Copies a tuple of `minimum` to 4 ints, each from 0 to `maximum`, and returns how many there are.
 * Returns 0, without raising, for anything else. */
static int read_channels(PyObject *tuple, int minimum, uint32_t maximum, uint32_t *values)
{
    if (!tuple || !PyTuple_Check(tuple) || Py_SIZE(tuple) < minimum || Py_SIZE(tuple) > 4)
        return 0;
    for (int i = 0; i < Py_SIZE(tuple); i++) {
        int overflow;
        PyObject *item = PyTuple_GET_ITEM(tuple, i);
        long long value = PyLong_Check(item) ? PyLong_AsLongLongAndOverflow(item, &overflow) : -1;
        if (value < 0 || value > maximum)
            return 0;
        values[i] = (uint32_t)value;
    }
    return (int)Py_SIZE(tuple);
}

enum { ALPHA = 3 };

/* The pixels of a 24-bit or 32-bit surface. */
typedef struct {
    Py_buffer view; /* indexed [x, y] */
    pc_picture picture;
    int offsets[4]; /* the byte of a pixel that holds red, green, blue and alpha; -1 for no alpha */
} surface_pixels;

/* Finds the byte that each channel's bit mask selects. Returns false if one selects other bits. */
static bool find_offsets(surface_pixels *pixels, const uint32_t *masks)
{
    for (int i = 0; i < 4; i++) {
        int byte = masks[i] ? pc_lowest_bit(masks[i]) / 8 : -1;
        if (byte < 0 ? i != ALPHA : masks[i] != 0xffu << 8 * byte || byte >= pixels->picture.depth)
            return false;
        pixels->offsets[i] = PY_LITTLE_ENDIAN || byte < 0 ? byte : pixels->picture.depth - 1 - byte;
    }
    return true;
}

/* Locks a surface until `pixels->view` is released. Returns false, without raising, if the surface
 * is empty or has another format. */
static bool lock_pixels(PyObject *surface, surface_pixels *pixels)
{
    uint32_t masks[4];
    PyObject *tuple = try_method(surface, pygame_names.get_masks, NULL);
    PyObject *view = read_channels(tuple, 4, UINT32_MAX, masks)
                         ? try_method(surface, pygame_names.get_view, NULL)
                         : NULL;
    bool locked = view && PyObject_GetBuffer(view, &pixels->view, PyBUF_STRIDES) == 0;
    Py_XDECREF(tuple);
    Py_XDECREF(view);
    PyErr_Clear();
    if (!locked)
        return false;
    const Py_buffer *buffer = &pixels->view;
    if (buffer->ndim == 2 && buffer->len > 0 && buffer->itemsize <= 4) {
        pixels->picture = (pc_picture){buffer->buf, buffer->strides[1], (int)buffer->itemsize};
        if (buffer->strides[0] == buffer->itemsize && find_offsets(pixels, masks))
            return true;
    }
    PyBuffer_Release(&pixels->view);
    return false;
}

/* Makes a Mask with pc_pack_similar, or with `invert`, of the pixels that it leaves out. For
 * `invert`, `other` is one colour and the tolerances are 0. */
static PyObject *pack_similar(const surface_pixels *pixels, pc_picture other,
                              const uint8_t *tolerances, bool invert, PyObject *origin)
{
    pc_rect box;
    pc_mask similar;
    if (!parse_box(pixels->view.shape[0], pixels->view.shape[1], origin, &box))
        return NULL;
    bool made = pc_mask_allocate(&similar, box);
    if (made && invert && pixels->picture.depth == 4) {
        WITHOUT_GIL_IF(is_large(box), pc_pack_unequal(&similar, pixels->picture, other.bytes));
        return adopt_mask(true, &similar);
    }
    if (made)
        WITHOUT_GIL_IF(is_large(box),
                       pc_pack_similar(&similar, pixels->picture, other, tolerances));
    if (!made || !invert)
        return adopt_mask(made, &similar);
    pc_mask inverse;
    made = pc_mask_invert(&inverse, &similar);
    pc_mask_free(&similar);
    return adopt_mask(made, &inverse);
}

static PyObject *mask_from_color_key(PyObject *surface, PyObject *key, PyObject *origin)
{
    uint32_t channels[4];
    surface_pixels pixels;
    if (!read_channels(key, 3, 255, channels) || !lock_pixels(surface, &pixels))
        return NULL;
    /* Like SDL, compare the whole pixel, including any unused byte. */
    uint8_t pixel[4] = {0}, exact[4] = {0};
    for (int i = 0; i < ALPHA; i++)
        pixel[pixels.offsets[i]] = (uint8_t)channels[i];
    PyObject *mask = pixels.offsets[ALPHA] < 0
                         ? pack_similar(&pixels, (pc_picture){.bytes = pixel}, exact, true, origin)
                         : NULL;
    PyBuffer_Release(&pixels.view);
    return mask;
}

PyObject *mask_from_surface(PyObject *surface, uint8_t threshold, PyObject *origin)
{
    PyObject *key = try_method(surface, pygame_names.get_colorkey, NULL), *alpha = NULL,
             *mask = NULL;
    if (key == Py_None && (alpha = try_method(surface, pygame_names.get_view, pygame_names.a)))
        mask = mask_from_buffer(alpha, 0, threshold, origin);
    else if (key != Py_None && threshold < 255)
        mask = mask_from_color_key(surface, key, origin);
    Py_XDECREF(key);
    Py_XDECREF(alpha);
    return mask;
}

/* Reads one tolerance, or three or four, as four. Returns false, without raising, for any other. */
static bool read_tolerances(PyObject *tolerance, uint32_t *values)
{
    values[ALPHA] = 0;
    if (!PyLong_Check(tolerance))
        return read_channels(tolerance, 3, 255, values) > 0;
    int overflow;
    long value = PyLong_AsLongAndOverflow(tolerance, &overflow);
    for (int i = 0; i < 4; i++)
        values[i] = (uint32_t)value;
    return value >= 0 && value <= 255;
}

/* Puts the first `count` channels in the order of a pixel's bytes. The other bytes become 255. */
static void as_pixel(uint8_t *pixel, const surface_pixels *pixels, const uint32_t *channels,
                     int count)
{
    memset(pixel, 255, 4);
    for (int i = 0; i < count; i++)
        if (pixels->offsets[i] >= 0)
            pixel[pixels->offsets[i]] = (uint8_t)channels[i];
}

/* Declines unless the second surface has the size and the format of the first. */
static PyObject *compare_surfaces(const surface_pixels *pixels, PyObject *surface,
                                  const uint32_t *tolerances, PyObject *origin)
{
    surface_pixels other;
    if (!lock_pixels(surface, &other))
        return NULL;
    uint8_t limits[4];
    as_pixel(limits, pixels, tolerances, ALPHA);
    bool alike = other.picture.depth == pixels->picture.depth &&
                 memcmp(other.offsets, pixels->offsets, ALPHA * sizeof(int)) == 0 &&
                 memcmp(other.view.shape, pixels->view.shape, 2 * sizeof(Py_ssize_t)) == 0;
    PyObject *mask = alike ? pack_similar(pixels, other.picture, limits, false, origin) : NULL;
    PyBuffer_Release(&other.view);
    return mask;
}

static bool has_no_color_key(PyObject *surface)
{
    PyObject *key = try_method(surface, pygame_names.get_colorkey, NULL);
    Py_XDECREF(key);
    return key == Py_None;
}

/* Returns None unless the picture is a surface with bytes for its channels, and the other arguments
 * are plain. */
PyObject *mask_from_surface_color(PyObject *picture, PyObject *color, PyObject *tolerance,
                                  PyObject *origin)
{
    uint32_t channels[4], tolerances[4];
    surface_pixels pixels;
    if (!is_surface(picture) || !read_tolerances(tolerance, tolerances) ||
        !lock_pixels(picture, &pixels))
        Py_RETURN_NONE;
    PyObject *mask = NULL;
    int count = read_channels(color, 3, 255, channels);
    if (count == 3 || (count == 4 && has_no_color_key(picture))) {
        uint8_t pixel[4], limits[4];
        as_pixel(pixel, &pixels, channels, count);
        as_pixel(limits, &pixels, tolerances, count);
        mask = pack_similar(&pixels, (pc_picture){.bytes = pixel}, limits, false, origin);
    } else if (is_surface(color)) {
        mask = compare_surfaces(&pixels, color, tolerances, origin);
    }
    PyBuffer_Release(&pixels.view);
    return mask || PyErr_Occurred() ? mask : Py_NewRef(Py_None);
}

/* Gets the words of a pygame.Mask, and checks that they are those of a mask with this box. The box
 * must not be empty: for a width of 0, pygame describes a strip that it has not allocated. */
static bool lock_words(PyObject *pygame_mask, pc_rect box, int flags, Py_buffer *view)
{
    if (PyObject_GetBuffer(pygame_mask, view, flags | PyBUF_STRIDES) < 0)
        return false;
    const Py_ssize_t bits = 8 * view->itemsize;
    if (view->ndim == 2 && (bits == 32 || bits == 64) && view->shape[1] == pc_height(box) &&
        view->shape[0] == (pc_width(box) + bits - 1) / bits)
        return true;
    PyBuffer_Release(view);
    PyErr_SetString(PyExc_TypeError, "this pygame.Mask's buffer does not match its size");
    return false;
}

bool parse_pygame_box(PyObject *object, PyObject *origin, pc_rect *box)
{
    PyObject *pair = PyObject_CallMethodNoArgs(object, pygame_names.get_size);
    pc_point size;
    bool valid = pair && parse_point(pair, "the size", WHOLE, &size) &&
                 parse_box(size.x, size.y, origin, box);
    Py_XDECREF(pair);
    return valid;
}

PyObject *mask_from_pygame_mask(PyObject *pygame_mask, PyObject *origin)
{
    pc_rect box;
    bool valid = parse_pygame_box(pygame_mask, origin, &box);
    pc_mask core;
    Py_buffer view;
    if (valid && pc_rect_empty(box))
        return adopt_mask(pc_mask_new(&core, box), &core);
    if (!valid || !lock_words(pygame_mask, box, 0, &view))
        return NULL;
    bool made = pc_mask_allocate(&core, box);
    if (made)
        pc_read_strips(&core, view.buf, 8 * (int)view.itemsize);
    PyBuffer_Release(&view);
    return adopt_mask(made, &core);
}

bool borrow_pygame_mask(PyObject *pygame_mask, Py_buffer *view, pc_mask *mask)
{
    if (!lock_words(pygame_mask, mask->box, 0, view))
        PyErr_Clear();
    else if (view->itemsize == 8)
        mask->words = view->buf;
    else
        PyBuffer_Release(view);
    return mask->words != NULL;
}

PyObject *mask_to_pygame(MaskObject *self)
{
    static PyObject *mask_class;
    if (!mask_class && !(mask_class = pygame_mask_attribute("Mask")))
        return NULL;
    const pc_rect box = self->core.box;
    PyObject *size = new_point((pc_point){pc_width(box), pc_height(box)});
    PyObject *pygame_mask = size ? PyObject_CallOneArg(mask_class, size) : NULL;
    Py_XDECREF(size);
    Py_buffer view;
    if (!pygame_mask || pc_rect_empty(box))
        return pygame_mask;
    if (!lock_words(pygame_mask, box, PyBUF_WRITABLE, &view)) {
        Py_DECREF(pygame_mask);
        return NULL;
    }
    pc_write_strips(&self->core, view.buf, 8 * (int)view.itemsize);
    PyBuffer_Release(&view);
    return pygame_mask;
}
