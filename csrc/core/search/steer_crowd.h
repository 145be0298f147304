/* What the files behind steer.h share: the crowd, and what one of its bodies can see and do. */
#ifndef PC_STEER_CROWD_H
#define PC_STEER_CROWD_H

#include "core/search/steer.h"

#define PC_NO_WAY UINT32_MAX /* the distance of a position from which the flow has no way */

enum { PC_SHORT_WAIT = 2 }; /* Most blockages clear within this many turns, with no search. */
enum { PC_MAX_FAILURES_TO_BACK_OFF = 16 };
enum { PC_HELD_FOR_A_TURN = 1, PC_HELD_FOR_A_FRAME = 2 };

/* A body of the crowd, or one of another crowd that it has met. */
typedef struct {
    pc_steering state; /* stored in the body's member once the frame has succeeded */
    int32_t slot;
    int32_t size;      /* the longer side of its box */
    bool own;          /* It is one of the bodies being steered. */
    bool sits_out;     /* for this whole frame */
    bool has_reported; /* what it has hit in this frame */
    bool met;          /* It is not one of those, and has been in the way of one. */
    bool asking;       /* A plan is looking for a way for it. */
    bool planned;      /* A plan has a step for it. */
} pc_walker;

typedef struct {
    pc_walker *walker;
    int heading;
} pc_planned_step;

typedef struct {
    pc_update *update;
    const pc_flow *flow;
    pc_walker *walkers; /* Its own come first. There is room for every member of the world. */
    int32_t count;
    int64_t effort; /* the steps that searches may still try in this round */
    int64_t
        effort_at_rest; /* the same for resting bodies, which must not keep the others waiting */
    int64_t moves;      /* the steps taken so far */
    pc_hits *hits;
    PC_LIST(pc_planned_step) plan;
} pc_crowd;

/* A walker's view of the world. It may point into itself, so it must not be copied. */
typedef struct {
    pc_crowd *crowd;
    pc_walker *walker;
    pc_field field;
    pc_member_cache nearby;
    bool saw_walking;    /* whether a body that follows its flow was in the way of the last look */
    bool saw_moving;     /* whether it has ever seen a walker that is not resting */
    bool other_crowd[4]; /* for each heading, whether it last saw a body of another crowd there */
} pc_lookout;

/* What is in the way of a step. Where several things are, the last in this list counts. */
typedef enum {
    PC_NOTHING,
    PC_GIVES_WAY, /* a walker that can be pushed */
    PC_HAS_WAY,   /* a walker that has the right of way */
    PC_RESTS,     /* a walker that is resting */
    PC_FIXED,     /* the terrain, or a member that is no walker */
} pc_obstacle;

/* The unit step of a heading. Adding 1 to a heading turns it to the right. */
static inline pc_point pc_step_of(int heading)
{
    static const pc_point steps[4] = {{1, 0}, {0, 1}, {-1, 0}, {0, -1}};
    return steps[heading & 3];
}

static inline pc_member *pc_body_of(const pc_crowd *crowd, const pc_walker *walker)
{
    return pc_member_in(crowd->update, walker->slot);
}

static inline uint32_t pc_way_from(const pc_crowd *crowd, pc_point position)
{
    return (uint32_t)pc_flow_distance(crowd->flow, position);
}

static inline bool pc_on_detour(const pc_walker *walker)
{
    return walker->state.mode >= PC_GOING_ROUND;
}

/* The lower number has the right of way. A body that has arrived once lets the others through. */
static inline int64_t pc_place_in_line(const pc_walker *walker)
{
    const bool has_time = walker->state.arrival || walker->state.distance == PC_NO_WAY;
    return (int64_t)has_time << 32 | walker->state.rank;
}

/* Sets the rank to the distance. But a body does not lose its rank by going round or aside. */
static inline void pc_update_rank(pc_walker *walker)
{
    if (!pc_on_detour(walker) &&
        !(walker->state.passing && walker->state.rank < walker->state.distance))
        walker->state.rank = walker->state.distance;
}

static inline bool pc_has_waited_long(const pc_walker *walker)
{
    return walker->state.waited > pc_min(4 * walker->size + 8, UINT16_MAX / 2);
}

/* Has a resting body look for a detour again, once those that are near it have had time to go. */
static inline void pc_look_again_soon(pc_walker *walker)
{
    walker->state.waited = (uint16_t)pc_min(2 * walker->size, UINT16_MAX);
}

static inline void pc_keep_lane(pc_walker *walker)
{
    walker->state.passing = (uint16_t)pc_min(4 * walker->size, UINT16_MAX);
}

/* From steer_crowd.c. */

/* The walker of a member, or NULL if that member is a fixed obstacle. */
pc_walker *pc_walker_of(pc_crowd *crowd, int32_t slot);
/* Whether two walkers that are side by side must be bound for different places. */
bool pc_are_strangers(const pc_walker *a, const pc_walker *b);
/* Whether `walker` goes before `other`, were both walking. */
bool pc_has_right_of_way(const pc_crowd *crowd, const pc_walker *walker, const pc_walker *other);

void pc_look_from(pc_lookout *view, pc_crowd *crowd, pc_walker *walker);
/* Whether the terrain allows a step, and it does not take the walker off its flow. */
bool pc_terrain_allows(const pc_lookout *view, pc_point from, int heading);
/* What would be in the way of a step from `from`. */
pc_obstacle pc_look(pc_lookout *view, pc_point from, int heading);
/* Takes a step that is free, and pays `cost` for it. */
void pc_take_step(pc_crowd *crowd, pc_walker *walker, int heading, int64_t cost);

/* From steer_turn.c. Returns whether the body may have more to do in this frame. */
bool pc_take_turn(pc_crowd *crowd, pc_walker *walker);

/* From steer_push.c. */

/* Has the bodies in the way of a step make way by a pixel, and takes the step if it is then free.
 * With `insist`, resting bodies must make way too. Returns false if they cannot make way. */
bool pc_push_through(pc_lookout *view, int heading, bool insist);
/* Whether a body is in a narrow gap, which opens out a little further along `heading`. */
bool pc_is_in_doorway(const pc_lookout *view, int heading);
/* Has a body that has met another crowd head on push towards its right, if there is a lane there.
 */
bool pc_keep_right(pc_lookout *view, int heading);

/* From steer_detour.c. */

/* Starts a detour of `mode` round what blocks a step, if that leads nearer to the goal. */
bool pc_start_detour(pc_lookout *view, int heading, pc_steering_mode mode);
/* Starts a short walk away from a jam, unless too many have been of no use. */
void pc_back_off(pc_lookout *view, int heading);
/* Takes a turn of a retreat, which pc_back_off may have begun. */
void pc_retreat(pc_lookout *view);
/* Has a body follow its flow again. A detour that has not led nearer to the goal has failed. */
void pc_end_detour(pc_walker *walker);
/* Takes a turn of a detour. Returns false if the detour has ended without using the turn. */
bool pc_follow_detour(pc_lookout *view);

#endif
