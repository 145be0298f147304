/* Poses, affine maps and samplers. See pose.h. */
#include "core/mask/pose.h"

#include <math.h>

static bool is_whole(double number)
{
    return number == floor(number);
}

/* The first test only saves time: fmod is slow, and most angles have a fraction. */
static bool is_right_angle(double angle)
{
    return is_whole(angle) && fmod(angle, 90) == 0;
}

/* The cosine and the sine, as x and y. The C library's differ in the last bit from one system to
 * another, so this sums their series, for what is left after the nearest right angle. */
static pc_vector unit_vector(double degrees)
{
    degrees = fmod(degrees, 360);
    const double quarters = floor(degrees / 90 + 0.5);
    const double x = (degrees - 90 * quarters) * (3.14159265358979323846 / 180), square = x * x;
    static const double inverse_products[] = {
        1.0 / (1 * 2),   1.0 / (2 * 3),   1.0 / (3 * 4),   1.0 / (4 * 5),
        1.0 / (5 * 6),   1.0 / (6 * 7),   1.0 / (7 * 8),   1.0 / (8 * 9),
        1.0 / (9 * 10),  1.0 / (10 * 11), 1.0 / (11 * 12), 1.0 / (12 * 13),
        1.0 / (13 * 14), 1.0 / (14 * 15), 1.0 / (15 * 16), 1.0 / (16 * 17)};
    double c = 1, s = 1;
    for (int i = 14; i >= 0; i -= 2) {
        c = 1 - square * inverse_products[i] * c;
        s = 1 - square * inverse_products[i + 1] * s;
    }
    s *= x;
    const pc_vector turned[] = {{c, s}, {-s, c}, {-c, -s}, {s, -c}};
    return turned[(unsigned)(int)quarters % 4];
}

/* The map with the matrix of `map` that takes `from` to `to`. */
static pc_affine taking(pc_affine map, pc_vector from, pc_vector to)
{
    map.x0 = to.x - map.xx * from.x - map.xy * from.y;
    map.y0 = to.y - map.yx * from.x - map.yy * from.y;
    return map;
}

/* The map that applies `first`, and then `m`. */
static pc_affine then(pc_affine first, pc_affine m)
{
    return (pc_affine){
        m.xx * first.xx + m.xy * first.yx,        m.xx * first.xy + m.xy * first.yy,
        m.yx * first.xx + m.yy * first.yx,        m.yx * first.xy + m.yy * first.yy,
        m.xx * first.x0 + m.xy * first.y0 + m.x0, m.yx * first.x0 + m.yy * first.y0 + m.y0};
}

static pc_affine scaling(double x, double y)
{
    return (pc_affine){x, 0, 0, y, 0, 0};
}

static pc_affine rotation(double degrees)
{
    const pc_vector unit = unit_vector(degrees);
    return (pc_affine){unit.x, unit.y, -unit.y, unit.x, 0, 0};
}

/* The same map, with its shift rounded down to whole pixels. */
static pc_affine on_whole_pixels(pc_affine map)
{
    map.x0 = floor(map.x0);
    map.y0 = floor(map.y0);
    return map;
}

static pc_affine map_about_pivot(const pc_pose *pose)
{
    const pc_vector pivot = {pose->pivot[0], pose->pivot[1]};
    const pc_affine turn = rotation(pose->angle),
                    scale = scaling(pose->flip_x ? -pose->scale[0] : pose->scale[0],
                                    pose->flip_y ? -pose->scale[1] : pose->scale[1]);
    if (!(is_right_angle(pose->angle) && is_whole(pose->scale[0]) && is_whole(pose->scale[1]) &&
          is_whole(2 * pivot.x) && is_whole(2 * pivot.y)))
        return taking(then(scale, turn), pivot, pivot);
    /* A shift of half a pixel would put every pixel centre on an edge, and leave rounding errors to
     * choose the side. So each step moves up or left by that half. */
    return then(on_whole_pixels(taking(scale, pivot, pivot)),
                on_whole_pixels(taking(turn, pivot, pivot)));
}

/* The default pivot on an axis along which the mask's centre is at `centre`. An odd side with its
 * middle pixel as the origin gives 0.5. Its mirror image, -0.5, must stay in place as well, or two
 * flips would not undo each other. */
static double pivot_near(double centre)
{
    return fabs(centre) == 0.5 ? centre : 0;
}

/* The default pivot of a scale or a turn. Across a line of pixels every origin is near the centre,
 * so that counts only if the origin is also halfway along the line. */
static pc_vector turning_pivot(pc_vector centre, pc_vector size)
{
    if ((size.x == 1 && fabs(centre.y) > 0.5) || (size.y == 1 && fabs(centre.x) > 0.5))
        return (pc_vector){0, 0};
    return (pc_vector){pivot_near(centre.x), pivot_near(centre.y)};
}

/* The shift of a scale along one axis. It keeps the middle pixel in the middle, and an even factor,
 * which leaves no middle pixel, puts the origin there. */
static double shift_of_scale(double pivot, double factor)
{
    return pivot > 0 ? (is_whole(factor / 2) ? 0 : pivot) - factor * pivot : 0;
}

static pc_vector applied(pc_affine m, pc_vector p)
{
    return (pc_vector){m.xx * p.x + m.xy * p.y + m.x0, m.yx * p.x + m.yy * p.y + m.y0};
}

static pc_affine map_in_place(const pc_pose *pose, pc_rect box)
{
    const pc_vector size = {pc_width(box), pc_height(box)},
                    factor = {pose->scale[0], pose->scale[1]};
    const pc_vector centre = {box.x0 + size.x / 2, box.y0 + size.y / 2};
    pc_vector pivot = {pivot_near(centre.x), pivot_near(centre.y)};
    pc_affine map = taking(scaling(pose->flip_x ? -1 : 1, pose->flip_y ? -1 : 1), pivot, pivot);

    /* A single pixel grows from its corner, as any other mask with its origin at the top left. */
    pivot = size.x * size.y > 1 ? turning_pivot(centre, size) : (pc_vector){0, 0};
    map = then(map, (pc_affine){factor.x, 0, 0, factor.y, shift_of_scale(pivot.x, factor.x),
                                shift_of_scale(pivot.y, factor.y)});

    /* A quarter turn swaps an odd side and an even one, and so the pivot's half pixel too. */
    const pc_affine turn = rotation(pose->angle);
    pivot = turning_pivot(applied(map, centre), (pc_vector){size.x * factor.x, size.y * factor.y});
    return then(map, taking(turn, pivot, turn.xx == 0 ? (pc_vector){pivot.y, pivot.x} : pivot));
}

pc_affine pc_pose_map(const pc_pose *pose, pc_rect box)
{
    return pose->has_pivot ? map_about_pivot(pose) : map_in_place(pose, box);
}

/* pc_transformed_box on one axis, whose coordinate is by_x * x + by_y * y + shift. */
static bool transformed_range(double by_x, double by_y, double shift, pc_rect box, int32_t *first,
                              int32_t *end)
{
    double low = fmin(by_x * box.x0, by_x * box.x1) + fmin(by_y * box.y0, by_y * box.y1) + shift;
    double high = fmax(by_x * box.x0, by_x * box.x1) + fmax(by_y * box.y0, by_y * box.y1) + shift;
    if (!(fabs(low) <= PC_MAX_COORDINATE && fabs(high) <= PC_MAX_COORDINATE + PC_MAX_SIDE))
        return false;
    *first = (int32_t)ceil(low - 0.5);
    *end = (int32_t)floor(high + 0.5);
    return true;
}

bool pc_transformed_box(pc_rect *result, pc_rect source, pc_affine m)
{
    return transformed_range(m.xx, m.xy, m.x0, source, &result->x0, &result->x1) &&
           transformed_range(m.yx, m.yy, m.y0, source, &result->y0, &result->y1);
}

static int64_t to_fixed(double number)
{
    return llround(number * (1 << PC_SAMPLE_BITS));
}

bool pc_sampler_of_map(pc_sampler *sampler, pc_rect result, pc_rect source, pc_affine m)
{
    /* (u, v) is where the centre of the result's first pixel falls in the source. */
    double det = m.xx * m.yy - m.xy * m.yx, x = result.x0 + 0.5 - m.x0, y = result.y0 + 0.5 - m.y0;
    pc_affine inverse = {m.yy / det, -m.xy / det, -m.yx / det, m.xx / det, 0, 0};
    double u = inverse.xx * x + inverse.xy * y - source.x0,
           v = inverse.yx * x + inverse.yy * y - source.y0;
    double farthest = fabs(u) + fabs(v) +
                      (fabs(inverse.xx) + fabs(inverse.yx)) * (pc_width(result) + 1) +
                      (fabs(inverse.xy) + fabs(inverse.yy)) * (pc_height(result) + 1);
    if (!(farthest < ldexp(1, 62 - PC_SAMPLE_BITS)))
        return false;
    *sampler = (pc_sampler){{to_fixed(u), to_fixed(v)},
                            {to_fixed(inverse.xx), to_fixed(inverse.yx)},
                            {to_fixed(inverse.xy), to_fixed(inverse.yy)}};
    return true;
}
