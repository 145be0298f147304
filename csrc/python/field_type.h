/* pixcol.Field. */
#ifndef PIXCOL_FIELD_TYPE_H
#define PIXCOL_FIELD_TYPE_H

#include "versions.h"

#include "../core/move.h"

typedef struct {
    PyObject_HEAD
    LevelObject *level;
    MaskObject *collider;
    live_field *live;
} FieldObject;

extern PyTypeObject Field_Type;

PyObject *field_of(LevelObject *level, MaskObject *collider);

/* The field as it is now. Unless pinned, it is good only until Python code next runs. */
static inline const pc_field *field_core(const FieldObject *field)
{
    return &field->live->version->core;
}

static inline pin pin_field(const FieldObject *field)
{
    return pin_versions(field->level, field->live);
}

/* The `_many` methods, from field_batch.c. */
PyObject *field_blocked_many(FieldObject *self, FAST_ARGS);
PyObject *field_sweep_many(FieldObject *self, FAST_ARGS);
PyObject *field_move_many(FieldObject *self, FAST_ARGS);

#endif
