/* An update of a world: one step of its solids, or one move of a body. It can be undone.
 *
 *     world_step.c   moves the solids and areas, which push, carry and crush bodies
 *     reshape.c      gives a solid its new mask, and moves bodies out of its way
 *     world_move.c   moves one body, which shoves and carries others
 *     push.c         what those three share: chains of pushed bodies, and their riders
 *     jams.c         remembers the chains that are stuck
 *
 * An update is made of rounds. In a round, a body takes one step of its move, or each solid moves
 * by one pixel. First the bodies in the way are pushed, and then the riders are carried.
 *
 * Each update, round and plan takes a new stamp from the table's clock, for use with pc_marks.
 */
#ifndef PC_UPDATE_H
#define PC_UPDATE_H

#include "core/base/list.h"
#include "core/motion/body.h"

/* What an update reports about a member. The same event may be reported more than once. */
typedef enum {
    PC_HIT,        /* It refused a step of the move. */
    PC_GROUND,     /* The move ended on it. */
    PC_WAS_INSIDE, /* The body started in this area. */
    PC_CROSSED,    /* The body came to overlap this area. */
    PC_IS_INSIDE,  /* The move ended in this area. */
    PC_CRUSHED,    /* It crushed the body. */
    PC_RESHAPED,   /* This solid took on its next shape. There is no body. */
} pc_event;

/* The functions through which an update reaches its caller. Each gets the update's `context`. */
typedef struct {
    /* The precomputed field of a body's collider. The update supplies `down` and the members. */
    const pc_field *(*field_of)(void *context, const pc_member *body);
    /* The rule by which a body is pushed. It need only stay valid until the next call. Unless its
     * `reach` is 0, it must be pure. Otherwise it may do what `poll` does, but change no member. */
    pc_rule (*rule_of)(void *context, const pc_member *body);
    /* `body` is 0 for the collider of a field that is not a body's. Returns false on an error. */
    bool (*report)(void *context, pc_event event, int32_t body, int32_t member);
    /* Called about every 10 ms, and may be NULL. Returns false to cancel the update. It may put a
     * copy of the table in `members`, and edit the level. */
    bool (*poll)(void *context);
} pc_host;

typedef enum {
    PC_NO_FAILURE,
    PC_HOST_FAILED,  /* A host function returned false, or memory ran out. */
    PC_RULE_FAILED,  /* The rule of the pushed body `culprit` failed. */
    PC_OUT_OF_RANGE, /* The member `culprit` would pass PC_MAX_COORDINATE. */
} pc_failure;

typedef struct {
    int64_t order; /* tells whether the slot still holds the same member */
    int32_t slot;
    uint32_t touched;
    pc_point position;
    bool reshaped;
    pc_mask old_shape; /* if it was reshaped; relative to the position */
} pc_saved_member;

typedef struct {
    pc_members *members;
    const pc_host *host;
    void *context;
    const unsigned long long *edits; /* a number that every edit of the level changes */
    /* After a failure, the functions here return as soon as they can. Call pc_undo then. */
    pc_failure failure;
    int32_t culprit;

    pc_member_cache *cache; /* that of a body's move, or NULL */
    int64_t stamp, save_stamp, round;
    bool has_crushed;
    int64_t elapsed_ns; /* a rough time since the last poll */
    PC_LIST(pc_saved_member) saved;
    PC_LIST(pc_found) found; /* a stack of the results of pc_collect */
    PC_LIST(int32_t) plan, riders, moved;
    PC_LIST(int32_t) squeezed; /* the bodies that made a solid's latest push fail; see push.h */
} pc_update;

/* Starts an update. `update` must be all zeros, or an earlier update, whose memory is then used
 * again. The table is only read, unless a body or the solids are moved. */
void pc_update_begin(pc_update *update, pc_members *members, const unsigned long long *edits,
                     const pc_host *host, void *context);
void pc_update_free(pc_update *update);

/* Returns a number to pass to pc_undo, to go back to the present state. */
size_t pc_save_point(pc_update *update);
/* Puts the members back as they were at a save point, or with 0, at the start of the update. */
void pc_undo(pc_update *update, size_t save_point);
/* Notes a member's state for pc_undo. Call this before changing it. Returns false on a failure. */
bool pc_save(pc_update *update, int32_t slot);

/* Records a failure, unless there already is one. Always returns false. */
bool pc_fail(pc_update *update, pc_failure failure, int32_t culprit);
/* Calls the host's `poll` if that is due. Returns false on a failure. Any pointer to a member or a
 * field is invalid afterwards. */
bool pc_update_poll(pc_update *update);

#define PC_UPDATE_APPEND(update, list, ...) \
    (PC_APPEND((update)->list, __VA_ARGS__) || pc_fail(update, PC_HOST_FAILED, 0))

static inline pc_member *pc_member_in(const pc_update *update, int32_t slot)
{
    return &update->members->slots[slot];
}

static inline void pc_report(pc_update *update, pc_event event, int32_t body, int32_t member)
{
    if (!update->failure && !update->host->report(update->context, event, body, member))
        pc_fail(update, PC_HOST_FAILED, 0);
}

/* The field in which a body moves. */
pc_field pc_body_field(const pc_update *update, int32_t slot);

/* Runs a statement for the slot of each member of `categories` that a field meets, and whose box
 * overlaps `rect`, in the order in which they were added. The statement may search again, move
 * members and `break`, but must not `return`. */
#define PC_EACH_MET(slot, update, field, categories, rect) \
    PC_EACH_FOUND(slot, update, pc_collect(update, field, categories, rect))
/* The same, for the members that the member in `self` meets. */
#define PC_EACH_NEAR(slot, update, self, categories, rect) \
    PC_EACH_FOUND(slot, update, pc_collect_around(update, self, categories, rect))

#define PC_EACH_FOUND(name, update, collect)                                                      \
    for (size_t name##_first = collect, name##_at = name##_first, name##_once = 1; name##_once;   \
         (update)->found.count = name##_first, name##_once = 0)                                   \
        for (int32_t name;                                                                        \
             name##_at < (update)->found.count && (name = (update)->found.items[name##_at].slot); \
             name##_at++)

/* For those loops. Each adds the members to `found`, and returns the index of the first. */
size_t pc_collect(pc_update *update, const pc_field *field, unsigned categories, pc_rect rect);
size_t pc_collect_around(pc_update *update, int32_t self, unsigned categories, pc_rect rect);

/* Reports each area that the field's collider overlaps at `position`. If `before` is not NULL,
 * those that it also overlaps there are left out. */
void pc_report_areas(pc_update *update, pc_event event, const pc_field *field, pc_point position,
                     const pc_point *before);
/* Reports each body that an area overlaps. Neither function reports the body that an area follows.
 */
void pc_report_bodies(pc_update *update, pc_event event, int32_t area);

/* From world_step.c. Moves each solid and area by its velocity, or along its track. Returns false
 * on a failure, after which the caller undoes the update. PC_CRUSHED is reported once for each
 * crushed body, in the bodies' order. */
bool pc_world_step(pc_update *update);
/* From reshape.c, the first part of a step: gives a solid its `next_shape`, and moves the bodies
 * out of its way where it can. */
void pc_reshape(pc_update *update, int32_t slot);

#endif
