/* Downsampling for figures. */
#ifndef PIXCOL_SAMPLE_H
#define PIXCOL_SAMPLE_H

#include "python/common/binding.h"

/* sample(source, corner, (columns, rows), factor): returns a bool array with an item for each block
 * of factor x factor pixels, starting at `corner`. For a Mask or Level, an item is true if its
 * block has a solid pixel. For a Field, it is true if the block has a position that the level
 * blocks. */
PyObject *sample(PyObject *module, FAST_ARGS);

#endif
