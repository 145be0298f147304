/* Takes a move's steps without asking the rule about those whose result is already known.
 *
 * As in query/sweep.c, the line is cut into segments, and the positions round each are read into a
 * small bitmap, the *patch*. There are three short cuts:
 *
 * 1. If nothing in the patch is blocked, the move leaps to the segment's end.
 * 2. Otherwise each step is looked up in the rule's table (see step_table.h). A move that slides
 *    along a wall takes an irregular series of steps, so this is done without branches.
 * 3. Once a step on each axis has been refused at one position, the rest would be too.
 */
#include "core/motion/leap.h"

enum {
    SEGMENT_STEPS = 40,
    /* The patch extends this far beyond the segment. A step's cells need 2 pixels, and the rest
     * lets the collider climb a little without leaving the patch. */
    MARGIN = 3,
    CELL_REACH = 2,
};

/* Takes the next step by asking the rule. Returns false if the rule failed. */
static bool ask_rule(pc_stepper *s)
{
    const pc_point step = pc_line_step(&s->line), from = s->move->position;
    const unsigned axis = step.x ? PC_X_AXIS : PC_Y_AXIS;
    if (s->refused & axis)
        return true;
    bool blocked = false;
    if (!pc_try_step(s->field, *s->rule, &s->move->position, step, s->intent, &blocked))
        return false;
    const bool moved = !pc_same(s->move->position, from);
    s->blocked |= blocked ? axis : 0;
    s->refused = moved ? s->unused : s->refused | axis;
    if (s->field->level->sensor_count && moved)
        s->move->touched |= pc_field_touching(s->field, s->move->position);
    return true;
}

/* Which case of a table holds at column `x` of `row`. `ahead` is the column of the cells ahead. */
static inline unsigned case_at(const uint64_t *row, int32_t x, int32_t ahead)
{
    return (unsigned)((row[-1] >> x & 1) << PC_ABOVE | (row[1] >> x & 1) << PC_BELOW |
                      (row[-1] >> ahead & 1) << PC_AHEAD_ABOVE | (row[0] >> ahead & 1) << PC_AHEAD |
                      (row[1] >> ahead & 1) << PC_AHEAD_BELOW |
                      (row[2] >> ahead & 1) << PC_AHEAD_TWO_BELOW);
}

/* Takes steps from the tables, until the line ends, the collider is stuck, or a cell lies outside
 * `patch`, whose rows are `rows`. Returns false if it stopped because the rule must be asked. The
 * tables' down must be PC_DOWN. */
static bool follow_tables(pc_stepper *s, const uint64_t *rows, pc_rect patch)
{
    const uint32_t inner_width = (uint32_t)(pc_width(patch) - 2 * CELL_REACH);
    const uint32_t inner_height = (uint32_t)(pc_height(patch) - 2 * CELL_REACH);
    const pc_line line = s->line;
    /* The line is followed as by pc_line_step, but with only what this loop needs in registers. */
    int32_t x = s->move->position.x - patch.x0, y = s->move->position.y - patch.y0;
    int64_t error = line.error, remaining = line.remaining;
    unsigned refused = s->refused, blocked = 0;
    bool known = true;
    for (; remaining > 0 && refused != (PC_X_AXIS | PC_Y_AXIS) &&
           (uint32_t)(x - CELL_REACH) < inner_width && (uint32_t)(y - CELL_REACH) < inner_height;
         remaining--) {
        const uint64_t *row = rows + y;
        const int32_t in_y = -(error < 0);
        /* A quicker test for a step in the open. The branch is easy to predict. */
        if (!((row[-1] | row[0] | row[1] | row[2]) >> (x - 1) & 7) && s->plain) {
            x += line.sign.x & ~in_y;
            y += line.sign.y & in_y;
            refused = s->unused;
        } else {
            const pc_step_table *table = &s->tables[in_y & 1];
            const unsigned found = case_at(row, x, x + line.sign.x);
            if (!(known = table->known >> found & 1))
                break;
            const int32_t advances = -(int32_t)(table->advances >> found & 1);
            x += line.sign.x & ~in_y & advances;
            y += (line.sign.y & in_y & advances) + (int32_t)(table->falls >> found & 1) -
                 (int32_t)(table->rises >> found & 1);
            refused = ((refused | (unsigned)(PC_X_AXIS - in_y)) & ~(unsigned)advances) | s->unused;
            blocked |= refused;
        }
        error += (2 * (line.nx + line.ny) & in_y) - 2 * line.ny;
    }
    s->move->position = (pc_point){patch.x0 + x, patch.y0 + y};
    if (remaining < line.remaining)
        s->line = pc_line_after(line, line.remaining - remaining);
    s->refused = refused;
    s->blocked |= blocked & ~s->unused;
    return known;
}

/* The state of the line at the end of its next segment. */
static pc_line segment_end(const pc_stepper *s)
{
    return s->line.remaining > SEGMENT_STEPS ? pc_line_after(s->line, SEGMENT_STEPS)
                                             : (pc_line){.at = s->delta};
}

/* Where the collider is after the steps up to `end`, if nothing is in its way. */
static pc_point position_at(const pc_stepper *s, pc_line end)
{
    return pc_add(s->move->position, pc_subtract(end.at, s->line.at));
}

static pc_rect patch_up_to(const pc_stepper *s, pc_line end)
{
    return pc_rect_grown(pc_rect_between(s->move->position, position_at(s, end)), MARGIN);
}

static void leap_to(pc_stepper *s, pc_line end)
{
    s->move->position = position_at(s, end);
    s->line = end;
    s->refused = s->unused;
}

bool pc_stepper_leap(pc_stepper *s)
{
    const pc_line end = segment_end(s);
    const pc_rect patch = patch_up_to(s, end);
    const bool open =
        s->plain && pc_tables_hold(s->field, patch) && !pc_layer_any(&s->field->difference, patch);
    if (open)
        leap_to(s, end);
    return open;
}

bool pc_stepper_segment(pc_stepper *s)
{
    const pc_field *field = s->field;
    const pc_line end = segment_end(s);
    const pc_rect patch = patch_up_to(s, end);
    uint64_t rows[SEGMENT_STEPS + 1 + 2 * MARGIN];
    const bool exact = pc_tables_hold(field, patch);
    if (exact && !pc_layer_read(&field->difference, patch, rows) && s->plain) {
        leap_to(s, end);
        return true;
    }
    while (s->line.remaining > end.remaining && !pc_stepper_is_over(s)) {
        if (exact && pc_same(pc_table_down(field->down), PC_DOWN) && follow_tables(s, rows, patch))
            break;
        if (!ask_rule(s))
            return false;
    }
    return true;
}

/* Whether a table says that a step with no blocked cell is simply taken. */
static bool is_plain(const pc_step_table *table)
{
    return table->advances & ~(table->rises | table->falls) & 1;
}

void pc_stepper_start(pc_stepper *s, const pc_field *field, pc_point delta, pc_point intent,
                      const pc_rule *rule, pc_move *move)
{
    s->field = field, s->rule = rule, s->delta = delta, s->intent = intent, s->move = move;
    s->line = pc_line_between((pc_point){0, 0}, delta);
    s->refused = s->unused = (delta.x ? 0 : PC_X_AXIS) | (delta.y ? 0 : PC_Y_AXIS);
    s->blocked = 0;
    /* An axis with no steps gets a table that stands in the way of no short cut. */
    const pc_step_table plain = {.known = UINT64_MAX, .advances = UINT64_MAX};
    const pc_point in_x = {s->line.sign.x, 0}, in_y = {0, s->line.sign.y};
    s->tables[0] = delta.x ? rule->table(rule->context, field, in_x, intent) : plain;
    s->tables[1] = delta.y ? rule->table(rule->context, field, in_y, intent) : plain;
    s->plain = is_plain(&s->tables[0]) && is_plain(&s->tables[1]);
}

bool pc_stepper_finish(pc_stepper *s)
{
    while (!pc_stepper_is_over(s))
        if (!pc_stepper_segment(s))
            return false;
    s->move->blocked_x = s->blocked & PC_X_AXIS;
    s->move->blocked_y = s->blocked & PC_Y_AXIS;
    return true;
}
