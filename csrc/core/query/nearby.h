/* Queries about the area around a position: the nearest free position, and surface normals. */
#ifndef PC_NEARBY_H
#define PC_NEARBY_H

#include "core/level/field.h"

#define PC_MAX_WITHIN 1024 /* the limit on `within` */
#define PC_MAX_RADIUS 64   /* the limit on `radius` */

typedef enum { PC_NOT_FOUND, PC_FOUND, PC_CANCELLED } pc_outcome;

/* A further condition on a free position. */
typedef struct {
    bool (*accepts)(const void *context, const pc_field *field, pc_point position);
    const void *context;
} pc_position_test;

/* Sets `found` to the free position nearest to `position`, at most `within` pixels away in a
 * straight line. A tie goes to the topmost, then leftmost. `test` may be NULL. */
pc_outcome pc_nearest_free(const pc_field *field, pc_point position, int32_t within,
                           const pc_position_test *test, pc_point *found);

/* A vector that is not normalised. */
typedef struct {
    int64_t x, y;
} pc_direction;

/* Estimates the surface normal at `position`: the direction away from the blocked positions within
 * about `radius` pixels. It is (0, 0) if there are none, or if they cancel out. */
pc_direction pc_surface_normal(const pc_field *field, pc_point position, int32_t radius);

/* From fit.c, for a body that stands up or changes its animation frame. It finds the position
 * nearest to `position` at which the collider of `after` fits: it is free there, and its feet are
 * not below a one-way platform that the feet of `before` were above. The answer is PC_NOT_FOUND if
 * the old collider cannot get there in a straight line, unless it is stuck. */
pc_outcome pc_fit_collider(const pc_field *before, const pc_field *after, pc_point position,
                           int32_t within, pc_point *found);

/* From contour.c. The slope of the surface that refuses `step` from `position`. Unlike
 * pc_surface_normal, this follows the outline of that one surface and stops at its corners, so a
 * wall nearby, or the end of a ledge, does not tilt it. `member` is the slot of what refuses the
 * step, or 0 for the level. The result always points against `step`. */
pc_direction pc_contact_normal(const pc_field *field, pc_point position, pc_point step,
                               int32_t member);

#endif
