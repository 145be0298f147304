/* A sweep: moves a collider along a line, and stops at the first step that cannot be taken. */
#ifndef PC_SWEEP_H
#define PC_SWEEP_H

#include "core/level/field.h"

/* The result of a sweep. */
typedef struct {
    pc_point position; /* where the collider stopped */
    pc_point normal;   /* the unit vector out of the surface hit; (0, 0) if no step was refused */
    int64_t steps;     /* the number of unit steps taken */
    bool hit;          /* whether a step was refused or the start was blocked */
    bool start_blocked;
    bool cancelled; /* If true, the other members are meaningless. */
    int32_t member; /* the slot of the world's member that was hit, or 0 */
} pc_sweep;

/* Sweeps the field's collider from `start` to `end`, along the line of base/line.h. Only a sweep in
 * a field that is not precomputed can be cancelled. */
pc_sweep pc_field_sweep(const pc_field *field, pc_point start, pc_point end);

/* Finishes a sweep that was made as if the field had no members: `sweep` is cut short if a member
 * stops the collider no later. A tie between members goes to the one that was added first. */
void pc_sweep_members(const pc_field *field, pc_point start, pc_point end, pc_sweep *sweep);

/* Sweeps `collider` from `start` to `end` against `target`, which is at its position. On a hit,
 * sets `contact` to the topmost, then leftmost point of `target` that the collider ran into. This
 * allocates nothing, but can be cancelled. */
pc_sweep pc_sweep_against_mask(const pc_mask *collider, pc_point start, pc_point end,
                               const pc_mask *target, pc_point *contact);

/* Sweeps from starts[i] to ends[i] for each i below `count`, which is at most PC_SWEEP_BATCH_SIZE.
 * Writes the results of pc_field_sweep to `sweeps`. Cancellation is not reported, so `field` should
 * be precomputed. */
void pc_field_sweep_batch(const pc_field *field, const pc_point *starts, const pc_point *ends,
                          int count, const pc_sweeps *sweeps);

#endif
