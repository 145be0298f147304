/* The fields that have been made for one layer of solid pixels, one for each collider.
 *
 * A field stays for as long as a Field object uses it, in any level that shares the pixels. The
 * most recent unused fields are kept too, so that calling level.field(collider) in each frame does
 * not start the field again.
 *
 * An edit does not visit the lazy fields, of which a game may have hundreds. It notes its box in
 * the cache, and each field marks its blocks there as stale before it is next read.
 *
 * Nothing here raises.
 */
#ifndef PIXCOL_FIELD_CACHE_H
#define PIXCOL_FIELD_CACHE_H

#include "python/mask/mask_type.h"

#include "core/level/edit.h"
#include "core/search/path_find.h"

/* A hash table by collider. An entry is the first member of a larger struct, which the table does
 * not own. A table of all zeros is empty. */
typedef struct field_entry {
    struct field_entry *next; /* in the same bucket */
    MaskObject *collider;
} field_entry;

typedef struct {
    field_entry **buckets; /* The owner frees this with PyMem_Free. */
    size_t size, count;    /* of the buckets, a power of two or 0, and of the entries */
} field_table;

/* Returns the entry that has an equal collider, or NULL. */
void *find_entry(const field_table *table, MaskObject *collider);
/* Returns false if memory ran out. */
bool add_entry(field_table *table, field_entry *entry);
void remove_entry(field_table *table, field_entry *entry);

/* Runs a statement with `name` pointing to each `type` in a table. It may free that one. */
#define EACH_ENTRY(type, name, table)                                \
    for (size_t bucket_ = 0; bucket_ < (table)->size; bucket_++)     \
        for (type *name = (type *)(table)->buckets[bucket_], *next_; \
             name && (next_ = (type *)((field_entry *)name)->next, true); name = next_)

typedef struct cached_field {
    field_entry entry; /* It has a reference to its collider. */
    Py_ssize_t users;  /* the Field objects that use it, and the pins */
    Py_ssize_t pins;   /* the calls that are reading it, perhaps on other threads */
    /* While it has no users: its neighbours in the cache's list, and what it adds to the total. */
    struct cached_field *newer, *older;
    size_t cost;
    size_t edits_seen;         /* how many of the cache's `edits` it has caught up with */
    pc_field core;             /* Read it through pc_field_in_level. */
    pc_flat_copy flat;         /* of core.difference; it speeds up batches on a tile level */
    pc_path_cache *path_cache; /* NULL while a search has it */
} cached_field;

typedef struct {
    field_table table; /* of cached_field */
    /* The fields that have no users, in the order of their last use. */
    cached_field *newest, *oldest;
    size_t unused_count, unused_cost;
    PC_LIST(pc_rect) edits;    /* the boxes of the latest edits */
    PC_LIST(pc_field *) cores; /* where cache_editor lists the fields */
} field_cache;

/* Adds `core`, which the cache owns or frees, as an unused field. NULL if memory ran out. */
cached_field *add_field(field_cache *cache, MaskObject *collider, pc_field *core);
/* Returns the cache's copy of a field of `from`, for `level`, which is a copy of that field's.
 * The copy is about to be edited, so it takes what has been built. NULL if memory ran out. */
cached_field *copy_field(field_cache *cache, const field_cache *from, cached_field *field,
                         const pc_level *level);
/* Calls copy_field for the most recent unused fields of `from`. */
bool copy_recent_fields(field_cache *cache, const field_cache *from, const pc_level *level);
/* Frees every field. None may have a user. */
void clear_field_cache(field_cache *cache);

void start_using(field_cache *cache, cached_field *field);
/* This may evict the oldest unused fields. */
void stop_using(field_cache *cache, cached_field *field);

/* Brings a field up to date with the edits. Call it before the field is read. */
void catch_up(const field_cache *cache, cached_field *field);
/* Prepares for an edit to `level`, and lists in `editor` the fields that the edit must change. */
bool cache_editor(field_cache *cache, pc_level *level, bool grows, pc_editor *editor);
/* Call this after that edit, even if it failed. `changed` bounds the pixels that it changed. */
void note_edit(field_cache *cache, const pc_editor *editor, pc_rect changed);

#endif
