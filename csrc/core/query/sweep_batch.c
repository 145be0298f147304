/* Runs a batch of sweeps through the SIMD kernel, if there is one, and the rest one at a time.
 *
 * The kernel sees only the field's bitmap. So a sweep is redone with pc_field_sweep if the kernel
 * could not handle it, or if a wall or a one-way platform might have stopped it sooner. The
 * members of a world are tested afterwards.
 */
#include "core/query/sweep.h"

/* The kernel needs a full batch, and a field that is one precomputed bitmap. */
static bool can_use_kernel(const pc_field *field, int count)
{
    return pc_simd->sweep_batch && count == PC_SWEEP_BATCH_SIZE && field->precomputed &&
           !pc_is_tile_layer(&field->difference) && !field->watch;
}

/* Whether no wall or platform can affect a sweep that the kernel took from `start` to `last`. */
static bool kernel_result_holds(const pc_field *field, pc_point start, pc_point last)
{
    pc_rect positions = pc_rect_between(start, last);
    return pc_rect_covers(field->allowed_bounds, positions) &&
           !(field->level->one_way && pc_along(pc_subtract(last, start), field->down) > 0);
}

/* Prefetches the cells in the first few rows that a sweep will cross. In a grid too large for the
 * cache, each row would otherwise be a separate cache miss. */
static void prefetch_cells(const pc_layer *layer, pc_point start, pc_point end)
{
    enum { MAX_ROWS = 16 };
    pc_rect from = pc_cells_reaching(layer, pc_rect_between(start, start));
    pc_rect all = pc_cells_reaching(layer, pc_rect_between(start, end));
    if (pc_rect_empty(from))
        return;
    int32_t columns = end.x < start.x ? all.x0 - from.x0 : all.x1 - 1 - from.x0;
    /* The columns crossed for each row, in 256ths. */
    int32_t slope = 256 * pc_max(-256, pc_min(columns, 256)) / pc_height(all);
    for (int32_t row = 0; row < pc_min(pc_height(all), MAX_ROWS); row++) {
        int32_t y = end.y < start.y ? all.y1 - 1 - row : all.y0 + row;
        pc_prefetch(pc_cell(layer, (pc_point){from.x0 + slope * row / 256, y}));
    }
}

static void store(const pc_sweeps *sweeps, uint64_t i, pc_sweep sweep)
{
    sweeps->position[i] = sweep.position;
    sweeps->normal[i] = sweep.normal;
    sweeps->steps[i] = sweep.steps;
    sweeps->hit[i] = sweep.hit;
    sweeps->start_blocked[i] = sweep.start_blocked;
}

void pc_field_sweep_batch(const pc_field *field, const pc_point *starts, const pc_point *ends,
                          int count, const pc_sweeps *sweeps)
{
    uint64_t pending = ~pc_shl(UINT64_MAX, count);
    if (can_use_kernel(field, count)) {
        pc_lazy_bitmap storage;
        pending = pc_simd->sweep_batch(pc_layer_for_kernel(&field->difference, &storage), starts,
                                       ends, sweeps);
        PC_EACH_BIT(i, field->level->walls || field->level->one_way ? ~pending : 0)
            pending |= (uint64_t)!kernel_result_holds(field, starts[i], sweeps->position[i]) << i;
        PC_EACH_BIT(i, field->members ? ~pending : 0) {
            pc_sweep sweep = {.position = sweeps->position[i],
                              .steps = sweeps->steps[i],
                              .hit = sweeps->hit[i],
                              .start_blocked = sweeps->start_blocked[i]};
            pc_sweep_members(field, starts[i], ends[i], &sweep);
            if (sweep.member)
                store(sweeps, i, sweep);
        }
    }
    const pc_grid *grid = &field->difference.grid;
    const bool huge_grid = (int64_t)grid->columns * grid->rows > 1 << 20;
    PC_EACH_BIT(i, pending) {
        if (huge_grid && i + 2 < (uint64_t)count)
            prefetch_cells(&field->difference, starts[i + 2], ends[i + 2]);
        store(sweeps, i, pc_field_sweep(field, starts[i], ends[i]));
    }
}
