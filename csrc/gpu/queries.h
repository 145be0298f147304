/* Occlusion queries: a pool of query objects to reuse, and lists of those that are counting. */
#ifndef PC_GPU_QUERIES_H
#define PC_GPU_QUERIES_H

#include "core/base/list.h"
#include "gpu/gl.h"

/* A query that counts the overlap of a pair, or a part of it if the pair is large. */
typedef struct {
    gl_name name;
    int32_t row; /* the pair's index */
} pc_query;

/* Queries in the order in which they were issued. */
typedef PC_LIST(pc_query) pc_query_list;

/* Query objects that the GPU has finished with. */
typedef PC_LIST(gl_name) pc_query_pool;

/* Moves `count` queries from the pool to the end of `list`, creating any that the pool lacks.
 * Returns the first of them, whose rows the caller must set, or NULL if memory ran out. */
pc_query *pc_queries_take(const pc_gl *gl, pc_query_pool *pool, pc_query_list *list, size_t count);

/* Whether the GPU has finished all the queries. It never waits. */
bool pc_queries_ready(const pc_gl *gl, const pc_query_list *list);

/* Waits for the queries, and adds each one's count to areas[row]. */
void pc_queries_read(const pc_gl *gl, const pc_query_list *list, int64_t *areas);

/* Moves the queries, which must have finished, from `list` to the pool. */
void pc_queries_recycle(const pc_gl *gl, pc_query_pool *pool, pc_query_list *list);

/* Deletes the queries, finished or not, and empties `list`. */
void pc_queries_delete(const pc_gl *gl, pc_query_list *list);

/* Deletes all but `keep` of the pool's queries. */
void pc_queries_trim(const pc_gl *gl, pc_query_pool *pool, size_t keep);

#endif
