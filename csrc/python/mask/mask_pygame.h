/* Reads and writes pygame's surfaces and masks directly, through the buffer protocol.
 *
 * These are fast paths for the usual formats. pixcol/_image/pixels.py handles every format, gives
 * the same results, and raises the errors. So where a function here "declines", it returns NULL
 * without raising.
 */
#ifndef PIXCOL_MASK_PYGAME_H
#define PIXCOL_MASK_PYGAME_H

#include "python/mask/mask_type.h"

/* The names of the attributes that are read from pygame's objects, as interned strings. */
typedef struct {
    PyObject *a, *get_colorkey, *get_masks, *get_size, *get_view, *image, *mask, *rect;
} interned_names;

extern interned_names pygame_names;

/* Fills in pygame_names, when the module is imported. */
bool intern_pygame_names(void);

/* Whether an object is a pygame.Surface, or a pygame.Mask. Neither imports pygame, or raises. */
bool is_surface(PyObject *object);
bool is_pygame_mask(PyObject *object);

/* Returns pygame.mask.<name>, importing pygame if need be. */
PyObject *pygame_mask_attribute(const char *name);

/* Mask(surface, threshold=threshold, origin=origin). Declines unless the surface has bytes for its
 * channels, and either alpha or a colour key but not both. */
PyObject *mask_from_surface(PyObject *surface, uint8_t threshold, PyObject *origin);
/* Mask(pygame_mask, origin=origin). */
PyObject *mask_from_pygame_mask(PyObject *pygame_mask, PyObject *origin);

/* Points `mask` at a pygame.Mask's own words. The caller has set its box, which must not be empty,
 * and releases `view` afterwards. Returns false without raising if the words do not have 64 bits.
 */
bool borrow_pygame_mask(PyObject *pygame_mask, Py_buffer *view, pc_mask *mask);
/* Reads the size of a pygame.Surface or pygame.Mask, as a mask's box with that origin. */
bool parse_pygame_box(PyObject *object, PyObject *origin, pc_rect *box);

#endif
