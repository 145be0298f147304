/* collide_mask, and the search behind groupcollide. A sprite's shape is its `mask`, or else its
 * `image`. The shape's top left pixel lies at the corner of the sprite's `rect`. */
#include "python/mask/sprites.h"

#include <float.h>
#include <math.h>

#include "core/mask/overlap.h"
#include "core/query/crowd.h"
#include "python/common/arguments.h"
#include "python/mask/mask_pygame.h"

/* A shape's pixels, and what keeps them alive. Start with all zeros, and call release_pixels. */
typedef struct {
    pc_mask mask; /* with its top left pixel at (0, 0) */
    PyObject *owner;
    Py_buffer view;
    double corner[2]; /* of the sprite's rect */
} shape_pixels;

static void release_pixels(shape_pixels *pixels)
{
    Py_XDECREF(pixels->owner);
    if (pixels->view.obj)
        PyBuffer_Release(&pixels->view);
}

static PyObject *shape_of(PyObject *sprite)
{
    PyObject *mask = PyObject_GetAttr(sprite, pygame_names.mask);
    if (mask ? mask != Py_None : !PyErr_ExceptionMatches(PyExc_AttributeError))
        return mask;
    Py_XDECREF(mask);
    PyErr_Clear();
    return PyObject_GetAttr(sprite, pygame_names.image);
}

static bool read_corner(PyObject *sprite, double *corner)
{
    PyObject *rect = PyObject_GetAttr(sprite, pygame_names.rect);
    bool valid = rect != NULL;
    for (int axis = 0; valid && axis < 2; axis++) {
        PyObject *item = PySequence_GetItem(rect, axis);
        valid = item && parse_real(item, "a sprite's position", -DBL_MAX, DBL_MAX, &corner[axis]);
        Py_XDECREF(item);
    }
    Py_XDECREF(rect);
    return valid;
}

/* Converts an image to a Mask or a pygame.Mask, with the pixels that pygame would choose. In
 * particular, an image with no transparency is solid all over. */
static PyObject *convert_image(PyObject *surface)
{
    PyObject *mask = mask_from_surface(surface, 127, Py_None);
    if (mask || PyErr_Occurred())
        return mask;
    PyObject *from_surface = pygame_mask_attribute("from_surface");
    mask = from_surface ? PyObject_CallOneArg(from_surface, surface) : NULL;
    Py_XDECREF(from_surface);
    return mask;
}

static bool is_mask(PyObject *shape)
{
    return Py_IS_TYPE(shape, (PyTypeObject *)registered.mask_class);
}

/* Reads a Mask, or anything that Mask() accepts. */
static bool read_as_mask(PyObject *shape, shape_pixels *pixels)
{
    MaskObject *mask = as_mask(shape, "a sprite's mask");
    if (!mask)
        return false;
    pixels->owner = (PyObject *)mask;
    pixels->mask = pc_mask_moved(&mask->core, (pc_point){-mask->core.box.x0, -mask->core.box.y0});
    return true;
}

/* Sets the box of `pixels`. For a pygame.Mask or an image, the words stay NULL until read_words. So
 * an image that is too far away to matter is never converted. */
static bool read_box(PyObject *shape, shape_pixels *pixels)
{
    if (!is_mask(shape) && (is_pygame_mask(shape) || is_surface(shape)))
        return parse_pygame_box(shape, Py_None, &pixels->mask.box);
    return read_as_mask(shape, pixels);
}

static bool read_words(PyObject *shape, shape_pixels *pixels)
{
    if (pixels->mask.words || pc_rect_empty(pixels->mask.box))
        return true;
    PyObject *mask = is_pygame_mask(shape) ? Py_NewRef(shape) : convert_image(shape);
    bool done =
        mask && ((!is_mask(mask) && borrow_pygame_mask(mask, &pixels->view, &pixels->mask)) ||
                 read_as_mask(mask, pixels));
    Py_XDECREF(mask);
    return done;
}

/* Returns collide_mask's result for two shapes, of which the second is at `offset`. */
static PyObject *overlap_point(PyObject *const *shapes, shape_pixels *pixels, pc_point offset)
{
    if (!read_box(shapes[0], &pixels[0]) || !read_box(shapes[1], &pixels[1]))
        return NULL;
    if (!pc_rects_meet(pixels[0].mask.box, pc_rect_moved(pixels[1].mask.box, offset)))
        Py_RETURN_NONE;
    if (!read_words(shapes[0], &pixels[0]) || !read_words(shapes[1], &pixels[1]))
        return NULL;
    pc_mask placed = pc_mask_moved(&pixels[1].mask, offset);
    pc_point point;
    return pc_overlap_point(&pixels[0].mask, &placed, &point) ? new_point(point)
                                                              : Py_NewRef(Py_None);
}

/* How far `b` is from `a`. As pygame does, this subtracts the corners and then drops the fraction.
 * The corners must be near enough for that to fit. */
static pc_point offset_between(const shape_pixels *a, const shape_pixels *b)
{
    return (pc_point){(int32_t)(b->corner[0] - a->corner[0]),
                      (int32_t)(b->corner[1] - a->corner[1])};
}

PyObject *module_collide_mask(PyObject *left, PyObject *right)
{
    PyObject *shapes[2] = {0}, *result = NULL;
    shape_pixels pixels[2] = {0};
    double *a = pixels[0].corner, *b = pixels[1].corner;
    if (!read_corner(left, a) || !read_corner(right, b))
        return NULL;
    if (fabs(b[0] - a[0]) > PC_MAX_SIDE || fabs(b[1] - a[1]) > PC_MAX_SIDE)
        Py_RETURN_NONE;
    if ((shapes[0] = shape_of(left)) && (shapes[1] = shape_of(right))) {
        result = overlap_point(shapes, pixels, offset_between(&pixels[0], &pixels[1]));
        release_pixels(&pixels[0]);
        release_pixels(&pixels[1]);
    }
    Py_XDECREF(shapes[0]);
    Py_XDECREF(shapes[1]);
    return result;
}

/* Returns a sprite's shape, with an image already converted. `images` is a dict of the conversions
 * so far, so that sprites which share an image convert it once. */
static PyObject *converted_shape_of(PyObject *sprite, PyObject *images)
{
    PyObject *shape = shape_of(sprite);
    if (!shape || is_mask(shape) || is_pygame_mask(shape) || !is_surface(shape))
        return shape;
    PyObject *mask = Py_XNewRef(PyDict_GetItemWithError(images, shape));
    if (!mask && !PyErr_Occurred() && (mask = convert_image(shape)) &&
        PyDict_SetItem(images, shape, mask) < 0)
        Py_CLEAR(mask);
    Py_DECREF(shape);
    return mask;
}

/* Reads a sprite's pixels, and sets `placed` to them at its position, which is rounded down. */
static bool place_sprite(PyObject *sprite, PyObject *images, shape_pixels *pixels, pc_mask *placed)
{
    double *corner = pixels->corner;
    pc_point at;
    if (!read_corner(sprite, corner))
        return false;
    if (!coordinate_from_double(corner[0], POSITION, &at.x) ||
        !coordinate_from_double(corner[1], POSITION, &at.y)) {
        PyErr_Format(PyExc_ValueError, "the rect of %R must be within +-2^%d", sprite,
                     EXPONENT_OF(PC_MAX_COORDINATE));
        return false;
    }
    PyObject *shape = converted_shape_of(sprite, images);
    bool done = shape && read_box(shape, pixels) && read_words(shape, pixels);
    Py_XDECREF(shape);
    *placed = pc_mask_moved(&pixels->mask, at);
    return done;
}

static bool has_fraction(const shape_pixels *sprite, pc_rect placed)
{
    return sprite->corner[0] != placed.x0 || sprite->corner[1] != placed.y0;
}

static bool sprites_overlap(const shape_pixels *a, const shape_pixels *b)
{
    const pc_mask placed = pc_mask_moved(&b->mask, offset_between(a, b));
    return pc_overlaps(&a->mask, &placed);
}

/* Turns the sorted (N, 2) array of index pairs into the dict that overlapping_sprites returns. If
 * the pairs are only candidates, `pixels` holds the sprites of `first` and then of `second`. */
static PyObject *group_by_first(PyObject *pairs, PyObject *first, PyObject *second,
                                const shape_pixels *pixels)
{
    int64_t last = -1;
    const int64_t (*pair)[2] = PyArray_DATA((PyArrayObject *)pairs);
    PyObject *result = PyDict_New(), *others = NULL;
    for (npy_intp i = 0; result && i < PyArray_DIM((PyArrayObject *)pairs, 0); i++) {
        if (pixels &&
            !sprites_overlap(&pixels[pair[i][0]], &pixels[PyTuple_GET_SIZE(first) + pair[i][1]]))
            continue;
        bool done = true;
        if (pair[i][0] != last) {
            last = pair[i][0];
            Py_XSETREF(others, PyList_New(0));
            done =
                others && PyDict_SetItem(result, PyTuple_GET_ITEM(first, pair[i][0]), others) == 0;
        }
        if (!done || PyList_Append(others, PyTuple_GET_ITEM(second, pair[i][1])) < 0)
            Py_CLEAR(result);
    }
    Py_XDECREF(others);
    return result;
}

PyObject *module_overlapping_sprites(PyObject *first, PyObject *second)
{
    const Py_ssize_t split = PyTuple_GET_SIZE(first), count = split + PyTuple_GET_SIZE(second);
    if (count > MAX_SPRITES)
        return PyErr_Format(PyExc_ValueError, "the groups have %zd sprites, but the limit is 2^%d",
                            count, EXPONENT_OF(MAX_SPRITES));
    shape_pixels *pixels = PyMem_Calloc((size_t)count, sizeof *pixels);
    pc_mask *placed = PyMem_New(pc_mask, (size_t)count);
    PyObject *images = PyDict_New(), *pairs = NULL, *result = NULL;
    bool done = (pixels && placed && images) || no_memory(), fractions = false;
    for (Py_ssize_t i = 0; done && i < count; i++) {
        PyObject *sprite =
            i < split ? PyTuple_GET_ITEM(first, i) : PyTuple_GET_ITEM(second, i - split);
        done = place_sprite(sprite, images, &pixels[i], &placed[i]);
        fractions |= done && has_fraction(&pixels[i], placed[i].box);
    }
    /* With fractions, a pair may be a pixel nearer than its rounded positions are. So search for
     * the boxes that come that near, and test each pair at its own offset. */
    for (Py_ssize_t i = 0; done && fractions && i < split; i++)
        if (!pc_rect_empty(placed[i].box))
            placed[i] = (pc_mask){pc_rect_grown(placed[i].box, 1), NULL};
    if (done &&
        (pairs = find_pairs(placed, (int32_t)split, placed + split, (int32_t)(count - split))))
        result = group_by_first(pairs, first, second, fractions ? pixels : NULL);
    for (Py_ssize_t i = 0; pixels && i < count; i++)
        release_pixels(&pixels[i]);
    PyMem_Free(pixels);
    PyMem_Free(placed);
    Py_XDECREF(images);
    Py_XDECREF(pairs);
    return result;
}
