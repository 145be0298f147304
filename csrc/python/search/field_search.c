/* Field's methods that read a whole region of positions: to_mask, path and flow. */
#include "python/field/field_type.h"

#include "core/search/path_find.h"
#include "python/common/batch.h"
#include "python/search/flow_type.h"

_Static_assert(IS_POWER_OF_TWO(PC_MAX_PATH_POSITIONS) && IS_POWER_OF_TWO(PC_MAX_PATH_NODES) &&
                   IS_POWER_OF_TWO(PC_MAX_FLOW_POSITIONS) && IS_POWER_OF_TWO(PC_MAX_FLOW_DISTANCE),
               "error messages write these limits as 2^n");

PyObject *field_to_mask(FieldObject *self, PyObject *given)
{
    pc_rect region = pc_field_surroundings(field_core(self));
    if ((given != Py_None && !parse_rect(given, &region)) ||
        !check_mask_box(region, given != Py_None ? "region" : "the default region"))
        return NULL;
    field_use use;
    pc_mask mask;
    bool made;
    begin_use(&use, self, WITHOUT_GIL);
    WITHOUT_GIL_IF(true, made = pc_field_to_mask(&mask, use.core, region));
    end_use(&use);
    return adopt_mask(made, &mask);
}

/* Returns the waypoints as an (N, 2) array, and frees them. */
static PyObject *adopt_path(pc_path path)
{
    PyObject *array = PyArray_SimpleNew(2, ((npy_intp[]){(npy_intp)path.count, 2}), NPY_INT32);
    if (array)
        memcpy(column_data(array), path.points, path.count * sizeof *path.points);
    free(path.points);
    return array;
}

PyObject *field_path(FieldObject *self, pc_point start, pc_point goal, bool nearest,
                     PyObject *given)
{
    pc_rect region;
    if (given != Py_None && !parse_rect(given, &region))
        return NULL;
    field_use use;
    pc_path path;
    pc_search_status status;
    begin_use(&use, self, WITHOUT_GIL);
    if (given == Py_None && !pc_positions_in_level(&region, use.core, (pc_point[]){start, goal}, 2))
        region = pc_default_path_region(use.core, start, goal);
    /* Another thread that searches meanwhile starts a cache of its own. The last one is kept. */
    cached_field *cached = use.pinned.field;
    pc_path_cache *cache = cached->path_cache;
    cached->path_cache = NULL;
    WITHOUT_GIL_IF(true, status = pc_find_path(&path, use.core, &cache, use.pinned.level->version,
                                               region, start, goal, nearest));
    pc_path_cache_free(cached->path_cache);
    cached->path_cache = cache;
    end_use(&use);
    if (status == PC_SEARCH_OK)
        return adopt_path(path);
    if (status == PC_SEARCH_NO_PATH)
        Py_RETURN_NONE;
    if (status == PC_SEARCH_TOO_LARGE)
        return PyErr_Format(PyExc_ValueError,
                            "the search from (%d, %d) to (%d, %d) is past the limit of 2^%d "
                            "positions and 2^%d turns; give a nearer goal or a smaller region",
                            start.x, start.y, goal.x, goal.y, EXPONENT_OF(PC_MAX_PATH_POSITIONS),
                            EXPONENT_OF(PC_MAX_PATH_NODES));
    no_memory();
    return NULL;
}

/* Reads `within` as the bound of pc_flow_new. */
static bool parse_bound(PyObject *within, uint32_t *bound)
{
    double pixels;
    *bound = PC_FLOW_UNBOUNDED;
    if (within == Py_None)
        return true;
    if (!parse_real(within, "within", 0, PC_MAX_FLOW_DISTANCE, &pixels))
        return false;
    /* The product may round either way, so compare as Flow.distance would. */
    *bound = (uint32_t)(pixels * PC_FLOW_STRAIGHT + 0.5);
    *bound -= (double)*bound / PC_FLOW_STRAIGHT > pixels;
    return true;
}

static PyObject *search_flow(const pc_field *field, pc_rect region, pc_flow_goals goals)
{
    region = pc_flow_region(field, region, goals);
    if (!pc_flow_fits(region))
        return PyErr_Format(PyExc_ValueError,
                            "the flow would cover %dx%d positions, but the limit is 2^%d; give a "
                            "smaller region, or a distance as within",
                            pc_width(region), pc_height(region),
                            EXPONENT_OF(PC_MAX_FLOW_POSITIONS));
    pc_flow flow;
    pc_search_status status;
    WITHOUT_GIL_IF(true, status = pc_flow_new(&flow, field, region, goals));
    if (status == PC_SEARCH_OK)
        return adopt_flow(&flow);
    if (status == PC_SEARCH_TOO_LARGE)
        return PyErr_Format(PyExc_ValueError,
                            "a way to the goal is longer than the limit of 2^%d pixels; give a "
                            "distance as within",
                            EXPONENT_OF(PC_MAX_FLOW_DISTANCE));
    no_memory();
    return NULL;
}

PyObject *field_flow(FieldObject *self, PyObject *goal, PyObject *within, PyObject *given)
{
    PyObject *flow = NULL;
    uint32_t bound;
    pc_rect region, inside;
    if (!parse_bound(within, &bound) || (given != Py_None && !parse_rect(given, &region)))
        return NULL;
    batch rows;
    if (batch_start(&rows, (batch_input){goal, "goal", POSITION}, NO_INPUT, NULL)) {
        pc_flow_goals goals = {rows.first.points, (size_t)rows.count, bound, NULL};
        field_use use;
        begin_use(&use, self, WITHOUT_GIL);
        if (given == Py_None) {
            region = pc_default_flow_region(use.core, goals);
            if (goals.count &&
                pc_positions_in_level(&inside, use.core, goals.positions, goals.count))
                goals.inside = &inside;
        }
        flow = search_flow(use.core, region, goals);
        end_use(&use);
    }
    batch_free(&rows);
    return flow;
}
