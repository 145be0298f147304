/* The sets of contacts.h. Each operation marks its owners, and so takes linear time. */
#include "core/motion/contacts.h"

static bool *mark_of(const pc_owner_type *type, void *owner)
{
    return (bool *)((char *)owner + type->mark_offset);
}

static void set_marks(const pc_owner_type *type, const pc_owners *list, bool marked)
{
    for (size_t i = 0; list && i < list->count; i++)
        *mark_of(type, list->items[i]) = marked;
}

void pc_keep_distinct(const pc_owner_type *type, pc_owners *list, const pc_owners *unwanted)
{
    set_marks(type, unwanted, true);
    size_t kept = 0;
    for (size_t i = 0; i < list->count; i++) {
        void *owner = list->items[i];
        if (*mark_of(type, owner)) {
            type->release(owner);
        } else {
            *mark_of(type, owner) = true;
            list->items[kept++] = owner;
        }
    }
    list->count = kept;
    set_marks(type, list, false);
    set_marks(type, unwanted, false);
}

static bool append(const pc_owner_type *type, pc_owners *list, void *owner)
{
    if (!PC_APPEND(*list, owner))
        return false;
    type->retain(owner);
    return true;
}

static bool append_all(const pc_owner_type *type, pc_owners *list, const pc_owners *more)
{
    bool done = true;
    for (size_t i = 0; done && i < more->count; i++)
        done = append(type, list, more->items[i]);
    return done;
}

bool pc_note_crossed(const pc_owner_type *type, pc_contacts *contacts, void *owner)
{
    pc_owners *crossed = &contacts->crossed;
    if (crossed->count == crossed->capacity) {
        /* Drop the repeats before growing, or a body that never moves would gather them for ever.
         * If that frees little, grow all the same, so that this is not done at every call. */
        pc_keep_distinct(type, crossed, NULL);
        (void)PC_RESERVE_TOTAL(*crossed, 2 * crossed->count);
    }
    return append(type, crossed, owner);
}

bool pc_settle_body(const pc_owner_type *type, pc_contacts *contacts, pc_owners now,
                    pc_owners *entered, pc_owners *exited)
{
    *entered = contacts->crossed;
    *exited = contacts->inside;
    *contacts = (pc_contacts){.inside = now};
    bool done = append_all(type, entered, &now);
    pc_keep_distinct(type, entered, exited);
    done = done && append_all(type, exited, entered);
    pc_keep_distinct(type, exited, &now);
    return done;
}

bool pc_settle_area(const pc_owner_type *type, pc_contacts *contacts, pc_owners now, pc_owners *met,
                    pc_owners *exited)
{
    const bool done =
        pc_settle_body(type, contacts, now, met, exited) && append_all(type, met, &now);
    pc_keep_distinct(type, met, NULL);
    return done;
}
