/* A field: the positions at which one collider is blocked in one level.
 *
 * A precomputed field stores the Minkowski difference of the level and the collider. That is the
 * level grown by the collider's shape, so the collider shrinks to a point and a collision test is
 * one bit lookup. For a 3x2 box whose position is its top left pixel:
 *
 *     level            blocked positions
 *     . . . . . .      . # # # . .
 *     . . . # . .      . # # # . .
 *
 * On a bitmap level, each part of that is computed when it is first read: see field_blocks.h.
 *
 * Walls, one-way platforms, sensors and the members of a world are not in that bitmap. They are
 * tested on each call.
 *
 * Sweeps and moves ask about a level through the functions here. So one sweep and one move loop
 * serve bitmaps and tiles, precomputed or not, with or without platforms and members.
 */
#ifndef PC_FIELD_H
#define PC_FIELD_H

#include "core/level/level.h"
#include "core/level/member_cache.h"

/* Members that a body passes through while its rule decides a step, since they may make way. */
enum {
    PC_PASS_RIDERS = 1,      /* the bodies that stand on it */
    PC_PASS_PUSHABLE = 2,    /* pushable bodies */
    PC_PASS_BODIES = 4,      /* all bodies */
    PC_PASS_OVERLAPPING = 8, /* the solids that overlap it, and so are pushing it */
};

/* Members that are picked out one by one: the `owner` of each, in order of address. */
typedef struct {
    const uintptr_t *owners;
    size_t count;
} pc_member_set;

static inline bool pc_member_set_has(const pc_member_set *set, const pc_member *member)
{
    const uintptr_t wanted = (uintptr_t)member->owner;
    size_t low = 0, high = set->count;
    while (low < high) {
        const size_t middle = low + (high - low) / 2;
        if (set->owners[middle] < wanted)
            low = middle + 1;
        else
            high = middle;
    }
    return low < set->count && set->owners[low] == wanted;
}

/* Whose view of a world's members a field has. */
typedef struct {
    pc_groups groups;
    int32_t self;                 /* the body that the field belongs to, or 0. The rest need one. */
    unsigned passes;              /* PC_PASS_* flags */
    int32_t carrier;              /* a body that blocks it in spite of those flags, or 0 */
    int32_t reshaped;             /* a solid that it passes through, or 0 */
    const pc_member_set *ignored; /* members that it never meets; may be NULL */
} pc_viewer;

typedef struct {
    const pc_level *level;
    pc_mask collider;       /* cropped to its solid pixels */
    pc_rect allowed_bounds; /* the positions that keep the collider within the level's walls */
    bool precomputed;
    pc_layer difference; /* the blocked positions; only `bitmap.box` is set if not precomputed */
    /* The unit step towards the ground, or (0, 0) in a game seen from above, which has no ground
     * and no platforms. It starts as PC_DOWN, and is changed in a copy, like the members below. */
    pc_point down;

    /* The members below start as zero. To use them, set them in a plain copy of the struct. Such a
     * copy shares the original's memory, and must not be freed. */
    bool drop;                 /* whether the collider falls through one-way platforms */
    const pc_members *members; /* the world that the collider is in, or NULL */
    pc_viewer viewer;
    const pc_member_cache *cache; /* may be NULL; it only makes searches faster */
    /* If not NULL, this is called with `watcher` and each result of pc_field_can_step. It returns
     * the result to use. */
    bool (*watch)(void *watcher, pc_point position, pc_point direction, bool allowed);
    void *watcher;
} pc_field;

/* Makes the field of `collider`, which must have a solid pixel. `level` must outlive the field.
 * Without `precompute` the field is cheap to make, but each query tests the collider's pixels
 * against the level's. Returns false if memory ran out or the work was cancelled. */
bool pc_field_new(pc_field *field, const pc_level *level, const pc_mask *collider, bool precompute);
/* Copies a precomputed field. The copy belongs to `level`, which must be a pc_level_copy of the
 * original's level. The copy of a lazy field has nothing built. Returns false if memory ran out. */
bool pc_field_copy(pc_field *copy, const pc_field *field, const pc_level *level);
/* Sets `view` to the same field for `level`, which shares the solid layer of the field's own level
 * but may have other walls, platforms and sensors. It shares the field's memory: do not free it. */
void pc_field_in_level(pc_field *view, const pc_field *field, const pc_level *level);
/* Frees a field made by pc_field_new or pc_field_copy, but not its level. */
void pc_field_free(pc_field *field);

/* Sets `contact` to the topmost, then leftmost solid point that the collider covers at `position`,
 * which must be blocked. Returns false if memory ran out. */
bool pc_field_contact(const pc_field *field, pc_point position, pc_point *contact);
/* Returns a word in which bit i is set if the collider at `position` overlaps sensor i. */
uint32_t pc_field_touching(const pc_field *field, pc_point position);
/* Whether that word would have any of the bits of `sensors`. Only those sensors are tested. */
bool pc_field_touches(const pc_field *field, pc_point position, uint32_t sensors);

/* Whether a step down from `position` would take the collider's lowest row into a top edge of
 * `platforms`. The field must have a down. */
bool pc_field_lands_on(const pc_field *field, pc_point position, const pc_layer *platforms);

/* From field_members.c. */

/* Fills `cache` with the members of `categories` in `region`, and lets the field use it, unless
 * there are too many. Returns the categories of which the field may meet a member there. */
unsigned pc_field_use_cache(pc_field *field, pc_member_cache *cache, unsigned categories,
                            pc_rect region);
/* Whether the field is a body's, and for now that body passes through a solid or a solid body. */
bool pc_field_passes_through(const pc_field *field, int32_t slot);
/* Whether a solid or a solid body that the field meets blocks `position`. A one-way solid never
 * does. */
bool pc_field_overlaps_member(const pc_field *field, pc_point position, int32_t slot);
/* Whether such a member, one-way or not, refuses a step from `position`. Here and in the next two
 * functions, a `direction` of (0, 0) asks whether it blocks `position` itself. */
bool pc_field_member_refuses(const pc_field *field, pc_point position, pc_point direction,
                             int32_t slot);
/* Whether any member refuses the step. */
bool pc_field_members_refuse(const pc_field *field, pc_point position, pc_point direction);
/* Of the members in `categories` that refuse the step, the one that was added first, or 0. */
int32_t pc_field_first_to_refuse(const pc_field *field, pc_point position, pc_point direction,
                                 unsigned categories);
/* Whether a step along its own down would make `body` overlap `other`. */
bool pc_member_rests_on(const pc_member *body, const pc_member *other);

/* The next two are the slow paths of the inline functions below. */

/* pc_field_can_step for a field that has platforms, moving solids or a `watch` function. */
bool pc_field_can_step_general(const pc_field *field, pc_point position, pc_point direction);
/* Whether a one-way platform or a moving solid might stop a step onto any of `positions`. False
 * positives are allowed. With `boxes_only`, only bounding boxes are compared, so the time taken
 * does not depend on the size of `positions`. */
bool pc_field_platforms_or_solids_near(const pc_field *field, pc_rect positions, bool boxes_only);

static inline const pc_member *pc_field_member(const pc_field *field, int32_t slot)
{
    return &field->members->slots[slot];
}

/* Whether a member is another than the field's own body, their groups meet, and it is not ignored.
 */
static inline bool pc_field_meets(const pc_field *field, int32_t slot)
{
    const pc_viewer *viewer = &field->viewer;
    const pc_member *member = pc_field_member(field, slot);
    return slot != viewer->self && pc_groups_meet(viewer->groups, member->groups) &&
           !(viewer->ignored && pc_member_set_has(viewer->ignored, member));
}

/* Runs a statement for the slot of each member of `categories` that the field meets, and whose box
 * overlaps `rect`, in no particular order. The statement must not add, move or remove a member, or
 * refill the cache. */
#define PC_EACH_IN(slot, field, categories, rect) \
    PC_EACH_SLOT(slot, pc_member_search, pc_search_members, pc_next_member, field, categories, rect)

typedef struct {
    const pc_field *field;
    uint32_t cached; /* a bit for each entry of the field's cache that is still to come */
    bool by_index;
    pc_box_search boxes; /* only if `by_index` */
} pc_member_search;

static inline pc_member_search *pc_search_members(pc_member_search *search, const pc_field *field,
                                                  unsigned categories, pc_rect rect)
{
    const pc_members *members = field->members;
    search->field = field;
    search->cached = 0;
    search->by_index = false;
    if (!members || !(categories &= members->index.categories))
        return search;
    search->by_index =
        !pc_cache_answers(field->cache, members, field->viewer.groups, categories, rect);
    if (search->by_index)
        pc_search_boxes(&search->boxes, &members->index, &field->viewer.groups, categories, rect);
    else
        search->cached = pc_cache_search(field->cache, categories, rect, field->viewer.self);
    return search;
}

static inline int32_t pc_next_member(pc_member_search *search)
{
    for (;;) {
        int32_t slot = 0;
        if (search->cached) {
            slot = search->field->cache->entries[pc_lowest_bit(search->cached)].slot;
            search->cached &= search->cached - 1;
        } else if (search->by_index) {
            slot = pc_next_box(&search->boxes);
        }
        if (!slot || pc_field_meets(search->field, slot))
            return slot;
    }
}

/* Whether that loop would find any member. */
static inline bool pc_field_any_in(const pc_field *field, unsigned categories, pc_rect rect)
{
    pc_member_search search;
    return pc_next_member(pc_search_members(&search, field, categories, rect));
}

/* Whether the field has a direction that is down. */
static inline bool pc_field_has_down(const pc_field *field)
{
    return field->down.x || field->down.y;
}

/* The step that a move's flags call right: the positive direction at right angles to down. */
static inline pc_point pc_field_right(const pc_field *field)
{
    return field->down.x ? (pc_point){0, 1} : PC_RIGHT;
}

/* Whether the field has one-way platforms or a world's members at all. */
static inline bool pc_field_has_platforms_or_solids(const pc_field *field)
{
    return field->level->one_way || field->members;
}

/* Whether the collider at `position` overlaps the level's solid pixels or is beyond a wall. */
static inline bool pc_field_in_terrain(const pc_field *field, pc_point position)
{
    if (!pc_rect_has(field->allowed_bounds, position))
        return true;
    if (field->difference.lazy || field->precomputed) /* The usual case needs only one test. */
        return pc_layer_has(&field->difference, position);
    pc_mask placed = pc_mask_moved(&field->collider, position);
    return pc_layer_overlaps(&field->level->solid, &placed);
}

/* Whether the terrain or one of the level's own platforms refuses a step. Only a step down looks at
 * one-way platforms, so a jump or a sideways step goes through. */
static inline bool pc_field_level_refuses(const pc_field *field, pc_point position,
                                          pc_point direction)
{
    const pc_layer *platforms = pc_same(direction, field->down) ? field->level->one_way : NULL;
    return pc_field_in_terrain(field, pc_add(position, direction)) ||
           (platforms && pc_field_lands_on(field, position, platforms));
}

/* Whether the collider at `position` overlaps the terrain or a blocking member. One-way platforms
 * never block a position; they only stop steps down. */
static inline bool pc_field_blocked(const pc_field *field, pc_point position)
{
    return pc_field_in_terrain(field, position) ||
           (field->members && pc_field_members_refuse(field, position, (pc_point){0, 0}));
}

/* Whether the collider can move one pixel from `position`. `direction` is PC_LEFT, PC_RIGHT, PC_UP
 * or PC_DOWN. Whether `position` itself is blocked is not checked. */
static inline bool pc_field_can_step(const pc_field *field, pc_point position, pc_point direction)
{
    if (pc_field_has_platforms_or_solids(field) || field->watch)
        return pc_field_can_step_general(field, position, direction);
    return !pc_field_in_terrain(field, pc_add(position, direction));
}

/* Hints that the field will soon be asked about positions within a few pixels of `position`.
 * Unless it is inlined, gcc sees a function with no effect, and removes the call. */
static inline PC_ALWAYS_INLINE void pc_field_prefetch(const pc_field *field, pc_point position)
{
    enum { ROWS = 6 };
    const pc_lazy_bitmap *lazy = field->difference.lazy;
    const pc_mask *bitmap = lazy ? &lazy->bitmap : &field->difference.bitmap;
    if (!bitmap->words || !pc_rect_has(pc_rect_grown(bitmap->box, -ROWS), position))
        return;
    const uint64_t *word = pc_mask_word(bitmap, (position.x - bitmap->box.x0) >> 6, position.y);
    for (int row = -ROWS; row <= ROWS; row += ROWS)
        pc_prefetch(word + row);
}

/* The functions below test a whole rectangle of positions, so that a sweep can skip many steps at
 * once. They are conservative: when in doubt, they report that something may be in the way. */

/* True only if the collider is clear of the level's bounding box at all of `positions`, and every
 * step onto them can be taken. The time taken does not depend on the rectangle's size. */
static inline bool pc_field_off_level(const pc_field *field, pc_rect positions)
{
    return !pc_rects_meet(field->difference.bitmap.box, positions) &&
           pc_rect_covers(field->allowed_bounds, positions) &&
           !(pc_field_has_platforms_or_solids(field) &&
             pc_field_platforms_or_solids_near(field, positions, true));
}

/* True only if no wall, platform or moving solid can stop a step onto any of `positions`. */
static inline bool pc_field_only_pixels_matter(const pc_field *field, pc_rect positions)
{
    return pc_rect_covers(field->allowed_bounds, positions) &&
           !(pc_field_has_platforms_or_solids(field) &&
             pc_field_platforms_or_solids_near(field, positions, false));
}

/* True only if all of `positions` are free, and every step onto them can be taken. The time taken
 * is proportional to the rectangle's area. */
static inline bool pc_field_all_free(const pc_field *field, pc_rect positions)
{
    if (!pc_field_only_pixels_matter(field, positions))
        return false;
    if (field->precomputed)
        return !pc_layer_any(&field->difference, positions);
    return !pc_layer_any(&field->level->solid, pc_rect_sum(positions, field->collider.box));
}

/* Sets a bit in `rows` for each of `positions` onto which a step may be refused. False positives
 * are allowed. `positions` is at most 64x64, and `rows` is laid out as by pc_layer_read. Returns
 * false, with `rows` unspecified, if there is no such position. */
static inline bool pc_field_maybe_blocked(const pc_field *field, pc_rect positions, uint64_t *rows)
{
    if (field->precomputed && pc_field_only_pixels_matter(field, positions))
        return pc_layer_read(&field->difference, positions, rows);
    if (pc_field_all_free(field, positions))
        return false;
    for (int32_t row = 0; row < pc_height(positions); row++)
        rows[row] = UINT64_MAX;
    return true;
}

#endif
