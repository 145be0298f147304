/* A track: a closed way through points of the level, which a solid or an area goes round for ever.
 *
 * Its position is worked out afresh from the number of steps, so no error builds up. A way there
 * and back lists its points twice. A pause is two stops at one point, some distance apart.
 */
#ifndef PC_TRACK_H
#define PC_TRACK_H

#include <stddef.h>

#include "core/motion/body.h"

typedef struct {
    double distance; /* from the first stop; each is greater than the one before */
    double x, y;     /* whole numbers */
} pc_stop;

/* It is all doubles, so that a caller can build one as a plain array. */
typedef struct pc_track {
    double speed; /* the distance for each step */
    double count; /* of the stops, at least 2. The last is at the point of the first. */
    pc_stop stops[];
} pc_track;

/* The position after `time` steps, to the nearest pixel. */
pc_point pc_track_position(const pc_track *track, int64_t time);
/* How far the step that starts at `time` goes, with its fractions. */
pc_velocity pc_track_velocity(const pc_track *track, int64_t time);

/* The straight legs of one step, which turns at each stop that it passes. */
typedef struct {
    const pc_track *track; /* NULL after the last leg */
    size_t next;           /* the stop ahead */
    double end;            /* the distance at which the step ends, from the start of this lap */
    pc_point goal;
} pc_track_legs;

pc_track_legs pc_legs_of_step(const pc_track *track, int64_t time);
/* Sets `to` to the end of the next leg. Returns false if there is none. */
bool pc_next_leg(pc_track_legs *legs, pc_point *to);

#endif
