/* See field_table.h. */
#include "python/level/field_table.h"

static field_entry **bucket_of(const field_table *table, const field_entry *entry)
{
    return &table->buckets[(size_t)entry->hash & (table->size - 1)];
}

field_entry *find_entry(const field_table *table, const field_entry *key)
{
    field_entry *entry = table->count ? *bucket_of(table, key) : NULL;
    while (entry && !(entry->hash == key->hash && pc_mask_equal(entry->collider, key->collider)))
        entry = entry->next;
    return entry;
}

static void link_entry(field_table *table, field_entry *entry)
{
    field_entry **bucket = bucket_of(table, entry);
    entry->next = *bucket;
    *bucket = entry;
    table->count++;
}

bool add_entry(field_table *table, field_entry *entry)
{
    if (table->count == table->size) {
        field_table larger = {.size = table->size ? 2 * table->size : 2};
        if (!(larger.buckets = PyMem_Calloc(larger.size, sizeof *larger.buckets)))
            return false;
        for (field_entry *old = next_entry(table, NULL), *next; old; old = next) {
            next = next_entry(table, old);
            link_entry(&larger, old);
        }
        PyMem_Free(table->buckets);
        *table = larger;
    }
    link_entry(table, entry);
    return true;
}

void remove_entry(field_table *table, field_entry *entry)
{
    field_entry **link = bucket_of(table, entry);
    while (*link != entry)
        link = &(*link)->next;
    *link = entry->next;
    table->count--;
}

field_entry *next_entry(const field_table *table, const field_entry *entry)
{
    if (entry && entry->next)
        return entry->next;
    size_t i = entry ? (size_t)(bucket_of(table, entry) - table->buckets) + 1 : 0;
    while (i < table->size && !table->buckets[i])
        i++;
    return i < table->size ? table->buckets[i] : NULL;
}
