/* Turns the overlaps that updates report into what a game asks for: the areas that a body has
 * entered and exited since its last move, and the bodies that an area has met since it was asked.
 *
 * A body exits an area that was removed, so these lists outlast slots. They name members by their
 * `owner`, and hold a reference to each.
 */
#ifndef PC_CONTACTS_H
#define PC_CONTACTS_H

#include "core/base/list.h"

typedef PC_LIST(void *) pc_owners;

/* What these functions need to know about the caller's owners. */
typedef struct {
    void (*retain)(void *owner);
    void (*release)(void *owner); /* never called for the last reference to an owner */
    size_t mark_offset;           /* of a bool in each owner, which is false between calls */
} pc_owner_type;

/* The areas of a body, or the bodies of an area. All zeros is an empty record. */
typedef struct {
    pc_owners inside;  /* those that it overlapped when the record was last settled */
    pc_owners crossed; /* those that it has overlapped since then; there may be repeats */
} pc_contacts;

/* Keeps only the first mention of each owner, and none of those in `unwanted`, which may be NULL.
 */
void pc_keep_distinct(const pc_owner_type *type, pc_owners *list, const pc_owners *unwanted);

/* The functions below return false if memory ran out. Their results must be released even then. */

bool pc_note_crossed(const pc_owner_type *type, pc_contacts *contacts, void *owner);

/* Starts a body's record afresh, inside the areas `now`, which it takes over. Gives the areas that
 * the body has come into, and those that it has left. One that it passed through is in both. */
bool pc_settle_body(const pc_owner_type *type, pc_contacts *contacts, pc_owners now,
                    pc_owners *entered, pc_owners *exited);
/* The same for an area's record. `met` is the bodies that have come into it or are in it `now`, and
 * `exited` is those that it held before and holds no longer. */
bool pc_settle_area(const pc_owner_type *type, pc_contacts *contacts, pc_owners now, pc_owners *met,
                    pc_owners *exited);

#endif
