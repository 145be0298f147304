/* The arrays of a Moves, which Field.move_many and a world's batches fill in. */
#ifndef PIXCOL_MOVE_COLUMNS_H
#define PIXCOL_MOVE_COLUMNS_H

#include "python/common/batch.h"
#include "python/level/level_type.h"

#include "core/motion/move.h"

typedef struct {
    pc_point *position;
    bool *start_blocked, *blocked_x, *blocked_y;
    bool *on_ground, *on_ceiling, *on_wall_left, *on_wall_right;
} plain_columns;

typedef struct {
    plain_columns plain;
    bool *touched[PC_MAX_SENSORS]; /* a column for each of the level's sensors */
    int sensor_count;
} move_columns;

/* Makes rows->result a new Moves, and points `columns` at its arrays. */
bool new_moves(batch *rows, move_columns *columns, const LevelObject *level);
/* Writes `count` moves to the rows from `start` on. It does not need the GIL. */
void store_moves(const move_columns *columns, Py_ssize_t start, const pc_move *moves, int count);

#endif
