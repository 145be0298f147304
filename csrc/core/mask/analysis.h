/* Analyses a mask's shape: its connected pieces, its outline and its orientation. */
#ifndef PC_ANALYSIS_H
#define PC_ANALYSIS_H

#include "core/mask/mask.h"

typedef struct {
    pc_mask *masks; /* The caller frees each of these, and then the array. */
    int32_t count;
} pc_pieces;

/* Splits a mask into its connected pieces, each trimmed to its bounding box. They are in the order
 * of their topmost, then leftmost points. With `diagonal`, points that touch at a corner are
 * connected. Returns false if memory ran out or the call was cancelled. */
bool pc_mask_pieces(pc_pieces *pieces, const pc_mask *mask, bool diagonal);

/* A clockwise walk round the outer edge of a mask's topmost piece. */
typedef struct {
    const pc_mask *mask;
    pc_point at; /* the current point */
    pc_point start;
    int heading, first_heading; /* in eighths of a turn, clockwise from the right */
} pc_outline;

/* Starts at the mask's topmost, then leftmost point. Returns false if it has none. */
bool pc_outline_start(pc_outline *outline, const pc_mask *mask);
/* Moves to the next point. Returns false instead if that would start the second lap. */
bool pc_outline_next(pc_outline *outline);

/* The angle of the mask's long axis, in degrees anticlockwise from horizontal: above -90, and at
 * most 90. It is 0 for a shape that has no such axis. */
double pc_mask_orientation(const pc_mask *mask);

#endif
