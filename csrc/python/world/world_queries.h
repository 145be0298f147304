/* What stops a sweep that has no Field. */
#ifndef PIXCOL_WORLD_QUERIES_H
#define PIXCOL_WORLD_QUERIES_H

#include "python/world/world_groups.h"

/* A level, or a world and its level, held unchanged for the length of a query. */
typedef struct {
    pinned_snapshots level;
    members_snapshot *members; /* NULL for a level */
    member_choice ignored, included;
    pc_obstacles core;
} query_obstacles;

/* Pins `place` if it is a Level or a World, and otherwise leaves `query->core.level` NULL.
 * `ignores` and `includes` are the query's arguments, or NULL. If this succeeds, call end_query. */
bool begin_query(query_obstacles *query, PyObject *place, PyObject *ignores, PyObject *includes);
void end_query(query_obstacles *query);

#endif
