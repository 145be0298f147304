/* Follows the outline of the blocked positions, in straight runs.
 *
 *     . . . . . . . . # #       The run that is touched is the tread, and those at its two ends are
 *     . . . . . P # # # #       risers. A tread is part of a slope only if the outline goes up at
 *     . . # # # # # # # #       one end and down at the other. Otherwise it is flat.
 */
#include "core/query/nearby.h"

enum {
    LONG_RUN = 16, /* A run is followed no further than this. A tread so long is flat. */
    SHORT_RUN = 3, /* Stairs whose treads and risers are both longer than this are not a slope. */
    MAX_RUNS = 6,  /* on each side */
};

typedef struct {
    const pc_field *field;
    int32_t member;
} surface;

static inline bool is_inside(surface hit, pc_point position)
{
    return hit.member ? pc_field_overlaps_member(hit.field, position, hit.member)
                      : pc_field_in_terrain(hit.field, position);
}

/* The outline to one side of the contact, for as long as it turns left and right by turns. */
typedef struct {
    int32_t runs[MAX_RUNS]; /* The first is the rest of the tread, and may be 0. */
    int count;
    int first_turn; /* 1 where the outline goes up, -1 where it goes down, and 0 if it goes on */
} outline;

/* `inwards` points from the free position `at` into the surface. */
static outline follow(surface hit, pc_point at, pc_point inwards, pc_point along)
{
    outline side = {{0}, 0, 0};
    for (int32_t length = 0, last_turn = 0; side.count < MAX_RUNS;) {
        const pc_point next = pc_add(at, along), was_along = along;
        const int turn = is_inside(hit, next) ? 1 : is_inside(hit, pc_add(next, inwards)) ? 0 : -1;
        if (!turn) {
            at = next;
            if (++length < LONG_RUN)
                continue;
        }
        side.first_turn = side.count ? side.first_turn : turn;
        side.runs[side.count++] = length;
        if (!turn || turn == last_turn)
            break;
        at = turn > 0 ? at : pc_add(next, inwards);
        along = turn > 0 ? pc_negate(inwards) : inwards;
        inwards = turn > 0 ? was_along : pc_negate(was_along);
        length = 1;
        last_turn = turn;
    }
    return side;
}

static bool similar(int32_t a, int32_t b)
{
    return a <= 2 * b && b <= 2 * a;
}

pc_direction pc_contact_normal(const pc_field *field, pc_point position, pc_point step,
                               int32_t member)
{
    const pc_direction flat = {-step.x, -step.y};
    const surface hit = {field, member};
    const pc_point along = {step.y, step.x};
    if (!is_inside(hit, pc_add(position, step))) /* a one-way platform */
        return flat;
    outline sides[2] = {follow(hit, position, step, along)};
    if (!sides[0].first_turn)
        return flat;
    sides[1] = follow(hit, position, step, pc_negate(along));
    const int32_t tread = sides[0].runs[0] + 1 + sides[1].runs[0];
    if (sides[1].first_turn != -sides[0].first_turn || tread >= LONG_RUN)
        return flat;
    const int32_t low = pc_min(sides[0].runs[1], sides[1].runs[1]);
    const int32_t high = pc_max(sides[0].runs[1], sides[1].runs[1]);
    if (tread > 1 && high > SHORT_RUN && (tread > SHORT_RUN || high == LONG_RUN))
        return flat;

    /* Each tread counts with half of the riser at each end. Both sums are doubled. */
    int32_t length = 2 * tread, rise = similar(low, high) ? low + high : 2 * low;
    for (int i = 0; i < 2 && similar(low, high); i++) {
        const int32_t *runs = sides[i].runs;
        for (int k = 2;
             k + 1 < sides[i].count && similar(runs[k], tread) && similar(runs[k + 1], runs[1]);
             k += 2) {
            length += 2 * runs[k];
            rise += runs[k - 1] + runs[k + 1];
        }
    }
    rise *= -sides[0].first_turn;
    return (pc_direction){flat.x * length + along.x * rise, flat.y * length + along.y * rise};
}
