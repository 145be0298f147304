/* Creates, reads and reuses occlusion queries. See queries.h. */
#include "gpu/queries.h"

pc_query *pc_queries_take(const pc_gl *gl, pc_query_pool *pool, pc_query_list *list, size_t count)
{
    if (!PC_RESERVE_TOTAL(*list, list->count + count) || !PC_RESERVE_TOTAL(*pool, count))
        return NULL;
    if (pool->count < count) {
        gl->GenQueries((int)(count - pool->count), pool->items + pool->count);
        pool->count = count;
    }
    pc_query *taken = list->items + list->count;
    for (size_t i = 0; i < count; i++)
        taken[i].name = pool->items[--pool->count];
    list->count += count;
    return taken;
}

/* OpenGL finishes queries of one kind in order, so the last one stands for them all. */
bool pc_queries_ready(const pc_gl *gl, const pc_query_list *list)
{
    uint32_t ready = 1;
    if (list->count)
        gl->GetQueryObjectuiv(list->items[list->count - 1].name, GL_QUERY_RESULT_AVAILABLE, &ready);
    return ready;
}

void pc_queries_read(const pc_gl *gl, const pc_query_list *list, int64_t *areas)
{
    /* Read the last query first. Once it has finished, no other read has to wait. */
    for (size_t i = list->count; i-- > 0;) {
        uint32_t samples = 0;
        gl->GetQueryObjectuiv(list->items[i].name, GL_QUERY_RESULT, &samples);
        areas[list->items[i].row] += samples;
    }
}

void pc_queries_recycle(const pc_gl *gl, pc_query_pool *pool, pc_query_list *list)
{
    if (!PC_RESERVE_TOTAL(*pool, pool->count + list->count))
        pc_queries_delete(gl, list);
    while (list->count)
        pool->items[pool->count++] = list->items[--list->count].name;
}

void pc_queries_delete(const pc_gl *gl, pc_query_list *list)
{
    while (list->count)
        gl->DeleteQueries(1, &list->items[--list->count].name);
}

void pc_queries_trim(const pc_gl *gl, pc_query_pool *pool, size_t keep)
{
    while (pool->count > keep)
        gl->DeleteQueries(1, &pool->items[--pool->count]);
}
