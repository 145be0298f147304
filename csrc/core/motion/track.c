/* Positions along a track. See track.h. */
#include "core/motion/track.h"

#include "core/motion/vector.h"

static size_t last_stop(const pc_track *track)
{
    return (size_t)track->count - 1;
}

static double lap_length(const pc_track *track)
{
    return track->stops[last_stop(track)].distance;
}

/* How far into its lap the track is after `time` steps. */
static double distance_at(const pc_track *track, int64_t time)
{
    const double distance = fmod((double)time * track->speed, lap_length(track));
    return distance < 0 ? distance + lap_length(track) : distance;
}

/* The first stop beyond `distance`, or else the last one. */
static size_t stop_beyond(const pc_track *track, double distance)
{
    size_t low = 1, high = last_stop(track);
    while (low < high) {
        const size_t middle = (low + high) / 2;
        if (track->stops[middle].distance > distance)
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

static pc_vector exact_position(const pc_track *track, int64_t time)
{
    const double distance = distance_at(track, time);
    const pc_stop *to = &track->stops[stop_beyond(track, distance)], *from = to - 1;
    const double gone = distance - from->distance, length = to->distance - from->distance;
    return (pc_vector){from->x + (to->x - from->x) * gone / length,
                       from->y + (to->y - from->y) * gone / length};
}

pc_point pc_track_position(const pc_track *track, int64_t time)
{
    const pc_vector exact = exact_position(track, time);
    return (pc_point){(int32_t)floor(exact.x + 0.5), (int32_t)floor(exact.y + 0.5)};
}

pc_velocity pc_track_velocity(const pc_track *track, int64_t time)
{
    return pc_to_fixed(pc_plus(exact_position(track, time + 1), -1, exact_position(track, time)));
}

pc_track_legs pc_legs_of_step(const pc_track *track, int64_t time)
{
    const double start = distance_at(track, time);
    return (pc_track_legs){track, stop_beyond(track, start), start + track->speed,
                           pc_track_position(track, time + 1)};
}

bool pc_next_leg(pc_track_legs *legs, pc_point *to)
{
    const pc_track *track = legs->track;
    if (!track)
        return false;
    const pc_stop stop = track->stops[legs->next];
    if (stop.distance >= legs->end) {
        *to = legs->goal;
        legs->track = NULL;
        return true;
    }
    *to = (pc_point){(int32_t)stop.x, (int32_t)stop.y};
    if (legs->next++ == last_stop(track)) {
        legs->next = 1;
        legs->end -= stop.distance;
    }
    return true;
}
