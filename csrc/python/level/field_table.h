/* A hash table of fields, by collider. An entry is the first member of a larger struct, which the
 * table does not own. A table of all zeros is empty. Nothing here raises. */
#ifndef PIXCOL_FIELD_TABLE_H
#define PIXCOL_FIELD_TABLE_H

#include "python/common/binding.h"

#include "core/mask/mask.h"

typedef struct field_entry {
    struct field_entry *next; /* in the same bucket */
    const pc_mask *collider;  /* as the user gave it, before it was cropped */
    Py_hash_t hash;           /* of the collider */
} field_entry;

typedef struct {
    field_entry **buckets; /* The owner frees this with PyMem_Free. */
    size_t size, count;    /* of the buckets, a power of two or 0, and of the entries */
} field_table;

/* Returns the entry with the same collider as `key`, or NULL. */
field_entry *find_entry(const field_table *table, const field_entry *key);
/* Returns false if memory ran out. */
bool add_entry(field_table *table, field_entry *entry);
/* The entry must be in the table. */
void remove_entry(field_table *table, field_entry *entry);
/* Returns the entry after `entry` in no particular order, the first if that is NULL, or NULL. */
field_entry *next_entry(const field_table *table, const field_entry *entry);

/* Runs a statement with `name` pointing to each `type` in a table, which must not change. */
#define EACH_ENTRY(type, name, table)                        \
    for (type *name = (type *)next_entry(table, NULL); name; \
         name = (type *)next_entry(table, &name->entry))

#endif
