/* Finds where a flying body first hits something, and reflects its velocity there. */
#include "core/motion/bounce.h"

#include "core/base/line.h"
#include "core/motion/rules.h"
#include "core/query/nearby.h"
#include "core/query/sweep.h"

/* A bouncing body never climbs. After a hit, it may need to shift aside to leave a stepped slope.
 */
static const pc_rules in_flight = {0}, after_hit = {.diagonal_slide = 2};

static int32_t sign_if_same(int64_t a, int64_t b)
{
    return (a > 0 && b > 0) - (a < 0 && b < 0);
}

/* Makes `sweep` a hit if the fraction of a pixel that is left over leads into a surface. Otherwise
 * a resting body would gather speed until it had a whole pixel to fall, and then hop. */
static void hit_by_fraction(const pc_field *field, pc_velocity velocity, pc_point left_over,
                            pc_sweep *sweep)
{
    const pc_point steps[2] = {{sign_if_same(velocity.x, left_over.x), 0},
                               {0, sign_if_same(velocity.y, left_over.y)}};
    const int faster = llabs(velocity.y) >= llabs(velocity.x);
    for (int i = 0; i < 2 && !sweep->hit; i++) {
        const pc_point step = steps[faster ^ i];
        if ((step.x || step.y) && !pc_field_can_step(field, sweep->position, step)) {
            sweep->hit = true;
            sweep->normal = pc_negate(step);
            sweep->member = pc_field_first_to_refuse(field, sweep->position, step, PC_BLOCKERS);
        }
    }
}

static pc_vector normal_at(const pc_field *field, pc_sweep sweep)
{
    const pc_direction normal =
        pc_contact_normal(field, sweep.position, pc_negate(sweep.normal), sweep.member);
    const double length = sqrt((double)(normal.x * normal.x + normal.y * normal.y));
    return (pc_vector){(double)normal.x / length, (double)normal.y / length};
}

/* How fast the surface that `sweep` hit moves along its own normal. A surface's motion along itself
 * is left out, because a step already carries the bodies on it. */
static double surface_speed(const pc_field *field, pc_sweep sweep, pc_vector normal)
{
    return sweep.member
               ? pc_dot(pc_from_fixed(pc_field_member(field, sweep.member)->velocity), normal)
               : 0;
}

/* Whether a solid that touches the body is catching up with it. If so, that is a hit at once. */
static bool is_knocked(const pc_field *field, pc_point start, pc_vector velocity, pc_sweep *sweep)
{
    const pc_point steps[4] = {PC_UP, PC_LEFT, PC_RIGHT, PC_DOWN};
    for (int i = 0; i < 4; i++) {
        const pc_sweep touch = {.position = start,
                                .normal = pc_negate(steps[i]),
                                .hit = true,
                                .member =
                                    pc_field_first_to_refuse(field, start, steps[i], PC_SOLIDS)};
        if (!touch.member || !pc_field_member(field, touch.member)->moving)
            continue;
        const pc_vector normal = normal_at(field, touch);
        const double speed = surface_speed(field, touch, normal);
        if (speed > 0 && speed > pc_dot(velocity, normal)) {
            *sweep = touch;
            return true;
        }
    }
    return false;
}

/* Does what a sweep does, but a step at a time by `rule`, so that the world and the sensors learn
 * of each step, and the riders that the body carries are met where they really are. */
static bool fly(const pc_field *field, pc_point start, pc_point delta, pc_rule rule,
                pc_sweep *sweep, uint32_t *touched)
{
    *sweep = (pc_sweep){.position = start};
    *touched |= pc_field_touching(field, start);
    for (pc_line line = pc_line_between((pc_point){0, 0}, delta); line.remaining > 0;) {
        const pc_point step = pc_line_step(&line);
        if (!pc_try_step(field, rule, &sweep->position, step, delta, &sweep->hit))
            return false;
        if (sweep->hit) {
            sweep->normal = pc_negate(step);
            sweep->member = pc_field_first_to_refuse(field, sweep->position, step, PC_BLOCKERS);
            break;
        }
        sweep->steps++;
        *touched |= pc_field_touching(field, sweep->position);
    }
    return true;
}

/* Brings the flight's acceleration up to date. Returns the game's gravity: the acceleration, if
 * that was the same in the last two frames, and otherwise (0, 0). */
static pc_vector find_gravity(pc_flight *flight, pc_vector velocity)
{
    const pc_vector added = pc_plus(velocity, -1, flight->velocity);
    const pc_vector change = pc_plus(added, -1, flight->acceleration);
    const bool steady = flight->bounces == 2 && pc_dot(change, change) < 1e-12;
    flight->acceleration = added;
    flight->bounces = pc_min(flight->bounces + 1, 2);
    return steady ? added : (pc_vector){0, 0};
}

/* How fast `vector` goes into the surface; 0 if it leads away from it. */
static double speed_into(pc_vector vector, pc_vector normal)
{
    const double outwards = pc_dot(vector, normal);
    return outwards < 0 ? -outwards : 0;
}

/* Applies friction to `vector`, and replaces its part into the surface with `outwards`. */
static pc_vector rebound(const pc_bounce *bounce, pc_vector vector, double outwards)
{
    const pc_vector along = pc_plus(vector, speed_into(vector, bounce->normal), bounce->normal);
    const double kept = 1 - bounce->friction;
    return pc_plus((pc_vector){along.x * kept, along.y * kept}, outwards, bounce->normal);
}

/* Reflects the velocity, and returns the reflection of `unspent`, the rest of this frame's way. */
static pc_vector reflect(pc_bounce *bounce, pc_vector unspent, pc_vector gravity)
{
    const double restitution = bounce->restitution, pull = -pc_dot(gravity, bounce->normal);
    const double speed = speed_into(bounce->velocity, bounce->normal);
    double depth = speed_into(unspent, bounce->normal);
    const double fallen = speed > depth ? speed - depth : 0;
    /* A game adds a whole frame's gravity before each call, so a body keeps its energy only if it
     * rises in this frame by as much as it fell. An elastic body does just that. Any other rises no
     * further if the gain could outweigh what the bounce loses, so that it comes to rest. */
    if (restitution == 1
            ? pull != 0
            : depth > fallen && (1 - restitution * restitution) * speed < 2 * (pull > 1 ? pull : 1))
        depth = fallen;
    bounce->velocity = rebound(bounce, bounce->velocity, restitution * speed);
    return rebound(bounce, unspent, restitution * depth);
}

/* `reflect`, as a surface that moves along its normal at `speed` sees it. The surface has already
 * made this frame's move, so if it touched the body then, the body only parts from it. */
static pc_vector reflect_from_mover(pc_bounce *bounce, pc_vector unspent, pc_vector gravity,
                                    double speed, bool touched_at_start)
{
    const pc_vector normal = bounce->normal;
    if (pc_dot(bounce->velocity, normal) >= speed)
        return pc_plus(unspent, speed_into(unspent, normal), normal); /* It is getting away. */
    bounce->velocity = pc_plus(bounce->velocity, -speed, normal);
    const pc_vector rest =
        reflect(bounce, pc_plus(unspent, touched_at_start ? -speed : 0, normal), gravity);
    bounce->velocity = pc_plus(bounce->velocity, speed, normal);
    return rest;
}

/* The way from where a body is to where it would have been, with the fractions of both. */
static pc_vector way_between(pc_body from, pc_body to)
{
    const pc_point whole = pc_subtract(to.position, from.position);
    const pc_point fraction = pc_subtract(to.remainder, from.remainder);
    return (pc_vector){whole.x + (double)fraction.x / PC_ONE,
                       whole.y + (double)fraction.y / PC_ONE};
}

/* A slope made of pixels leaves a body a little higher or lower than a smooth one would. This
 * scales its velocity to make up for that, so that an elastic body keeps its energy. In free
 * flight, |velocity + gravity / 2|^2 / 2 - gravity . position is the same in every frame. */
static void keep_energy(pc_bounce *bounce, pc_vector before, pc_vector gravity, pc_vector unflown)
{
    const pc_vector was = pc_plus(before, 0.5, gravity),
                    is = pc_plus(bounce->velocity, 0.5, gravity);
    const double wanted = pc_dot(was, was) - 2 * pc_dot(gravity, unflown), actual = pc_dot(is, is);
    if (actual == 0 || fabs(wanted - actual) <= 1e-3 * sqrt(pc_dot(gravity, gravity)))
        return;
    const double scale = wanted > 0 ? sqrt(wanted / actual) : 0;
    bounce->velocity = pc_plus((pc_vector){scale * is.x, scale * is.y}, -0.5, gravity);
}

/* Moves a body that has hit something by the rest of its frame. `unhindered` is where it would have
 * ended with nothing in its way. */
static bool leave_surface(const pc_field *field, pc_body *body, pc_bounce *bounce,
                          pc_world_move *in_world, pc_move *move, pc_sweep sweep,
                          pc_body unhindered, pc_vector gravity)
{
    const pc_rule sliding = pc_rule_from(&after_hit);
    const pc_vector before = bounce->velocity;
    *body = (pc_body){.position = sweep.position};
    if (in_world)
        pc_world_move_look_everywhere(in_world);
    bounce->normal = normal_at(field, sweep);
    const double speed = surface_speed(field, sweep, bounce->normal);
    const pc_vector unspent = way_between(*body, unhindered);
    const pc_velocity rest =
        pc_to_fixed(speed != 0 ? reflect_from_mover(bounce, unspent, gravity, speed, !sweep.steps)
                               : reflect(bounce, unspent, gravity));
    if (!pc_world_move_begin(in_world, body->position, pc_most_steps(rest), sliding) ||
        !pc_body_move(field, body, rest, pc_world_move_rule(in_world, sliding), move))
        return false;
    if (speed == 0 && bounce->restitution == 1 && bounce->friction == 0 &&
        pc_dot(gravity, gravity) > 0)
        keep_energy(bounce, before, gravity, way_between(*body, unhindered));
    return true;
}

bool pc_body_bounce(const pc_field *field, pc_body *body, pc_bounce *bounce,
                    pc_world_move *in_world, pc_move *move)
{
    const pc_vector gravity = find_gravity(&bounce->flight, bounce->velocity);
    const pc_velocity velocity = pc_to_fixed(bounce->velocity);
    const pc_point start = body->position;
    pc_body unhindered = *body;
    const pc_point delta = pc_advance(&unhindered.remainder, velocity);
    unhindered.position = pc_add(start, delta);

    const pc_rule plain = pc_rule_from(&in_flight);
    if (!pc_world_move_begin(in_world, start, pc_most_steps(velocity), plain))
        return false;
    const pc_rule rule = pc_world_move_rule(in_world, plain);
    const bool stepwise =
        (rule.step != plain.step || field->level->sensor_count) && !pc_field_blocked(field, start);
    pc_sweep sweep;
    uint32_t touched = 0;
    if (!stepwise)
        sweep = pc_field_sweep(field, start, unhindered.position);
    else if (!is_knocked(field, start, bounce->velocity, &sweep) &&
             !fly(field, start, delta, rule, &sweep, &touched))
        return false;
    hit_by_fraction(field, velocity, unhindered.remainder, &sweep);

    bool done;
    if ((bounce->hit = sweep.hit && !sweep.start_blocked)) {
        /* Trying the step that is refused reports the members that refuse it. */
        done = (!sweep.member ||
                rule.step(rule.context, field, &(pc_point){sweep.position.x, sweep.position.y},
                          pc_negate(sweep.normal), delta)) &&
               leave_surface(field, body, bounce, in_world, move, sweep, unhindered, gravity);
    } else if (stepwise) {
        *body = unhindered;
        done = pc_body_move(field, body, (pc_velocity){0, 0}, rule, move);
    } else {
        done = pc_body_move(field, body, velocity, rule, move);
    }
    move->touched |= touched;
    bounce->flight.velocity = bounce->velocity;
    return done;
}
