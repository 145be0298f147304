/* The C half of pixcol.Level. */
#ifndef PIXCOL_LEVEL_TYPE_H
#define PIXCOL_LEVEL_TYPE_H

#include "versions.h"

extern PyTypeObject LevelBase_Type;

/* An instance of `type` that takes over `core`, or MemoryError if that was not `made`. */
PyObject *new_level(PyObject *type, bool made, pc_level *core);

/* The methods that only tile levels have, from level_tiles.c. */
PyObject *level_from_tiles(PyObject *type, PyObject *args);
PyObject *level_put_slots(LevelObject *self, PyObject *args);
PyObject *level_slot_in(LevelObject *self, PyObject *cell);
PyObject *level_tile_state(LevelObject *self, PyObject *unused);

#endif
