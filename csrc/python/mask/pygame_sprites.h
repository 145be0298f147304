/* The C part of pixcol.pygame, which tests pygame's sprites against each other. */
#ifndef PIXCOL_PYGAME_SPRITES_H
#define PIXCOL_PYGAME_SPRITES_H

#include "python/common/binding.h"

/* The public function of the same name. */
PyObject *collide_mask(PyObject *module, FAST_ARGS);
/* overlapping_sprites(first, second): both are tuples of sprites. Returns a dict that gives, for
 * each of `first` that overlaps any of `second`, a list of those. Both keep their order. */
PyObject *overlapping_sprites(PyObject *module, FAST_ARGS);

#endif
