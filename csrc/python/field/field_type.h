/* pixcol.Field, and how C code reads one safely. */
#ifndef PIXCOL_FIELD_TYPE_H
#define PIXCOL_FIELD_TYPE_H

#include "python/level/level_type.h"
#include "python/world/member_type.h"
#include "python/world/world_groups.h"

#include "core/motion/move.h"

/* A level has one base Field for each collider. A view is another Field that shares the base's
 * bitmap and adds something to it: another down, a world's members, falling through one-way
 * platforms, or a log of the steps that a rule asks about. */
typedef struct FieldObject {
    PyObject_HEAD
    LevelObject *level;
    MaskObject *collider;
    live_field *live; /* the base Field's `own` */
    pc_point down;    /* as in pc_field; PC_DOWN in a base Field */
    live_field own;

    /* The rest are zero in a base Field. */
    struct FieldObject *base;
    WorldObject *world;
    member_choice ignored; /* what it passes through in the world, if it is no body's field */
    MemberObject *viewer;  /* the body whose field this is, in a world */
    unsigned passes;       /* this and the next two are as in pc_viewer */
    int32_t carrier, reshaped;
    /* Where its viewer keeps a borrowed pointer to this view, which is cleared when it is freed. */
    struct FieldObject **remembered_at;
    PyObject *log; /* a list that gets (position, direction, allowed) for each can_step */
    char drop;     /* whether the collider falls through one-way platforms */
} FieldObject;

/* Raises TypeError unless `field` is a Field. */
bool check_field(PyObject *field);
/* Returns a new view that behaves like `field`, for the caller to change. */
FieldObject *new_view(FieldObject *field);

/* The slow path of field_core, for a field whose level has been edited. */
void refresh_core(const FieldObject *field);

/* The core field, without anything that a view adds. It is not pinned, so the pointer is valid only
 * until Python code runs or the GIL is released. */
static inline const pc_field *field_core(const FieldObject *field)
{
    if (PC_RARELY(field->live->version != field->level->snapshot->version))
        refresh_core(field);
    return &field->live->core;
}

/* A field that stays unchanged from begin_use to end_use, even if its level is edited or its
 * world changes. The struct may point into itself, so it must not be copied. */
typedef struct {
    const pc_field *core; /* the field to query, with all that a view adds */
    pinned_snapshots pinned;
    members_snapshot *members; /* pinned; may be NULL */
    pc_field view;             /* what `core` points to; the caller may change it */
} field_use;

/* The flags of begin_use. */
enum {
    DROP_THROUGH = 1,  /* The collider falls through one-way platforms. */
    WITHOUT_GIL = 2,   /* The field will be read without the GIL, so its steps are not logged. */
    ALL_MEMBERS = 4,   /* The world's areas and all of its bodies matter, not only what blocks. */
    CHANGES_WORLD = 8, /* The caller has just called change_world, so the members are not pinned. */
};

/* Pins the field and fills in `use`. It cannot fail. Both this and end_use need the GIL. */
void begin_use(field_use *use, const FieldObject *field, unsigned flags);
/* Releases what begin_use pinned. */
void end_use(field_use *use);

/* Runs `search` with the variable `radius` set to `within`, and stores its pc_outcome. A wide
 * search may take long, so if nothing is found close by, it runs without the GIL and answers
 * Ctrl-C. */
#define SEARCH_WITHIN(within, radius, outcome, search)    \
    do {                                                  \
        int32_t radius = pc_min(within, 16);              \
        outcome = search;                                 \
        if (outcome == PC_NOT_FOUND && radius < within) { \
            radius = within;                              \
            WITHOUT_GIL_IF(true, outcome = search);       \
        }                                                 \
    } while (0)

/* Returns a frozenset with the name of sensor i for each bit i that is set. */
PyObject *sensor_set(const LevelObject *level, uint32_t bits);

/* Returns copy.deepcopy(object, memo), which must be an instance of `type`. */
PyObject *deep_copy(PyObject *object, PyObject *memo, PyTypeObject *type);

#endif
