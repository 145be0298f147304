/* Collision queries between sprites: one pair, all pairs of two groups, and bullets against
 * targets. */
#include "python/mask/sprites.h"

#include <math.h>

#include "core/mask/overlap.h"
#include "core/query/crowd.h"
#include "python/common/batch.h"
#include "python/world/world_queries.h"

/* A group of sprites. Their positions are rows.first; for bullets, rows.second holds the ends. */
typedef struct {
    batch rows;
    PyObject *masks; /* a tuple of Masks: one for each row, or one for all rows */
    int32_t count;
} sprite_group;

/* Converts each of a tuple's items to a Mask. With `many`, an error names the item's index. */
static PyObject *convert_to_masks(PyObject *items, const char *name, bool many)
{
    PyObject *masks = PyTuple_New(PyTuple_GET_SIZE(items));
    for (Py_ssize_t i = 0; masks && i < PyTuple_GET_SIZE(items); i++) {
        char label[64];
        PyOS_snprintf(label, sizeof label, many ? "%s[%zd]" : "%s", name, i);
        PyObject *mask = (PyObject *)as_mask(PyTuple_GET_ITEM(items, i), label);
        if (mask)
            PyTuple_SET_ITEM(masks, i, mask);
        else
            Py_CLEAR(masks);
    }
    return masks;
}

/* A list or tuple is taken to hold a mask for each sprite, and anything else to be one mask. */
static bool is_list_of_masks(PyObject *given)
{
    return PyList_Check(given) || PyTuple_Check(given);
}

/* Returns a group's masks as a tuple of Masks. */
static PyObject *mask_tuple(PyObject *given, const char *name)
{
    bool many = is_list_of_masks(given);
    PyObject *items = many ? PySequence_Tuple(given) : PyTuple_Pack(1, given);
    for (Py_ssize_t i = 0; items && i < PyTuple_GET_SIZE(items); i++)
        if (!Py_IS_TYPE(PyTuple_GET_ITEM(items, i), (PyTypeObject *)registered.mask_class)) {
            Py_SETREF(items, convert_to_masks(items, name, many));
            break;
        }
    return items;
}

/* Converts and checks a group's masks and positions. Call free_group afterwards, even if this
 * fails. */
static bool parse_group(sprite_group *group, PyObject *masks, const char *name, batch_input first,
                        batch_input second)
{
    if (!batch_start(&group->rows, first, second, NULL) ||
        !(group->masks = mask_tuple(masks, name)))
        return false;
    Py_ssize_t count = group->rows.count, given = PyTuple_GET_SIZE(group->masks);
    group->count = (int32_t)count;
    if (count > MAX_SPRITES)
        PyErr_Format(PyExc_ValueError, "%s has %zd rows, but the limit is 2^%d", first.name, count,
                     EXPONENT_OF(MAX_SPRITES));
    else if (given != count && given != 1)
        PyErr_Format(PyExc_ValueError,
                     "%s must be one mask, or a list of one for each of the %zd %s, not of %zd",
                     name, count, first.name, given);
    return !PyErr_Occurred();
}

static void free_group(sprite_group *group)
{
    batch_free(&group->rows);
    Py_XDECREF(group->masks);
}

static const pc_mask *mask_in_row(const sprite_group *group, int32_t row)
{
    return &((MaskObject *)PyTuple_GET_ITEM(group->masks,
                                            PyTuple_GET_SIZE(group->masks) == 1 ? 0 : row))
                ->core;
}

/* Returns an array of each sprite's mask at its position, for the caller to PyMem_Free. The masks
 * share the group's pixels. Returns NULL, without raising, if memory runs out. */
static pc_mask *placed_masks(const sprite_group *group)
{
    pc_mask *placed = PyMem_New(pc_mask, (size_t)group->count);
    for (int32_t row = 0; placed && row < group->count; row++)
        placed[row] = pc_mask_moved(mask_in_row(group, row), point_in_row(&group->rows.first, row));
    return placed;
}

/* Sorts the pairs, and returns them as an (N, 2) array. Each key is i << 32 | j. */
static PyObject *sorted_pairs(const pc_pairs *pairs)
{
    npy_intp shape[2] = {(npy_intp)pairs->count, 2};
    bool sorted = true;
    for (size_t k = 1; sorted && k < pairs->count; k++)
        sorted = pairs->items[k - 1] < pairs->items[k];
    if (!sorted) {
        PyObject *keys = PyArray_SimpleNewFromData(1, shape, NPY_INT64, pairs->items);
        sorted = keys && PyArray_Sort((PyArrayObject *)keys, 0, NPY_QUICKSORT) == 0;
        Py_XDECREF(keys);
    }
    PyObject *array = sorted ? PyArray_SimpleNew(2, shape, NPY_INT64) : NULL;
    int64_t *out = array ? PyArray_DATA((PyArrayObject *)array) : NULL;
    for (size_t k = 0; out && k < pairs->count; k++) {
        *out++ = pairs->items[k] >> 32;
        *out++ = pairs->items[k] & INT32_MAX;
    }
    return array;
}

PyObject *find_pairs(const pc_mask *a, int32_t a_count, const pc_mask *b, int32_t b_count)
{
    pc_pairs pairs;
    bool done;
    WITHOUT_GIL_IF(true, done = pc_mask_pairs(&pairs, a, a_count, b, b_count));
    if (!done) {
        no_memory();
        return NULL;
    }
    PyObject *result = sorted_pairs(&pairs);
    free(pairs.items);
    return result;
}

/* With `b` NULL, this finds the pairs within `a`. */
static PyObject *pairs_of_groups(const sprite_group *a, const sprite_group *b)
{
    pc_mask *first = placed_masks(a), *second = b ? placed_masks(b) : NULL;
    PyObject *result = first && (second || !b)
                           ? find_pairs(first, a->count, second, b ? b->count : 0)
                           : PyErr_NoMemory();
    PyMem_Free(first);
    PyMem_Free(second);
    return result;
}

PyObject *module_colliding_pairs(PyObject *masks_a, PyObject *positions_a, PyObject *masks_b,
                                 PyObject *positions_b)
{
    const bool two_groups = masks_b != Py_None;
    if (two_groups != (positions_b != Py_None))
        return PyErr_Format(PyExc_TypeError, "give both masks_b and positions_b, or neither");
    sprite_group a = {0}, b = {0};
    PyObject *result = NULL;
    if (parse_group(&a, masks_a, "masks_a", (batch_input){positions_a, "positions_a", POSITION},
                    NO_INPUT) &&
        (!two_groups || parse_group(&b, masks_b, "masks_b",
                                    (batch_input){positions_b, "positions_b", POSITION}, NO_INPUT)))
        result = pairs_of_groups(&a, two_groups ? &b : NULL);
    free_group(&a);
    free_group(&b);
    return result;
}

static bool prepare_bullets(const sprite_group *bullets, pc_shot *shots)
{
    for (int32_t row = 0; row < bullets->count; row++) {
        const pc_mask *mask = mask_in_row(bullets, row);
        if (!pc_mask_any(mask, mask->box)) {
            PyErr_Format(PyExc_ValueError,
                         "masks must each have a solid pixel, but row %d has none", (int)row);
            return false;
        }
        shots[row] = (pc_shot){.collider = mask,
                               .start = point_in_row(&bullets->rows.first, row),
                               .end = point_in_row(&bullets->rows.second, row)};
    }
    return true;
}

/* Copies each bullet's result into new columns, which are named as the attributes of Hits. */
static bool add_hit_columns(batch *rows, const pc_shot *shots)
{
    struct {
        pc_point *position, *contact, *normal;
        bool *hit;
        int64_t *target, *steps;
    } hits;
    if (!ADD_COLUMN(rows, hits, position) || !ADD_COLUMN(rows, hits, hit) ||
        !ADD_COLUMN(rows, hits, target) || !ADD_COLUMN(rows, hits, contact) ||
        !ADD_COLUMN(rows, hits, normal) || !ADD_COLUMN(rows, hits, steps))
        return false;
    for (Py_ssize_t row = 0; row < rows->count; row++) {
        if (!check_result(shots[row].contact, "a contact"))
            return false;
        hits.position[row] = shots[row].sweep.position;
        hits.hit[row] = shots[row].sweep.hit;
        hits.target[row] = shots[row].target;
        hits.contact[row] = shots[row].contact;
        hits.normal[row] = shots[row].sweep.normal;
        hits.steps[row] = shots[row].sweep.steps;
    }
    return true;
}

/* Adds the column `member`, an array of objects. */
static bool add_member_column(batch *rows, const pc_shot *shots, const pc_members *members)
{
    npy_intp count = rows->count;
    PyObject *column = PyArray_SimpleNew(1, &count, NPY_OBJECT); /* NumPy fills it with NULL. */
    for (Py_ssize_t row = 0; column && row < count; row++)
        ((PyObject **)column_data(column))[row] =
            Py_NewRef(member_in_slot(members, shots[row].sweep.member));
    return batch_set_column(rows, column_names.member, column);
}

/* Finds what each bullet hits first, and adds that as columns to the bullets' result. */
static bool sweep_bullets(sprite_group *bullets, const sprite_group *targets, PyObject *level,
                          PyObject *ignores, PyObject *includes)
{
    pc_shot *shots = PyMem_New(pc_shot, (size_t)bullets->count);
    pc_mask *placed = placed_masks(targets);
    query_obstacles query;
    bool done = ((shots && placed) || no_memory()) && prepare_bullets(bullets, shots) &&
                begin_query(&query, level, ignores, includes);
    if (done) {
        WITHOUT_GIL_IF(
            true, done = pc_first_hits(shots, bullets->count, placed, targets->count, &query.core));
        done = (done || no_memory()) && add_hit_columns(&bullets->rows, shots) &&
               add_member_column(&bullets->rows, shots, query.core.members);
        end_query(&query);
    }
    PyMem_Free(shots);
    PyMem_Free(placed);
    return done;
}

PyObject *module_first_hits(PyObject *masks, PyObject *starts, PyObject *ends,
                            PyObject *target_masks, PyObject *target_positions, PyObject *level,
                            PyObject *ignores, PyObject *includes)
{
    if (level != Py_None && !PyObject_TypeCheck(level, &LevelBase_Type) && !is_world(level))
        return PyErr_Format(PyExc_TypeError, "level must be a Level, a World or None, not %.80s",
                            Py_TYPE(level)->tp_name);
    if (target_masks && !target_positions &&
        (!is_list_of_masks(target_masks) || PySequence_Fast_GET_SIZE(target_masks)))
        return PyErr_Format(PyExc_TypeError, "give target_positions along with target_masks");
    sprite_group bullets = {0}, targets = {0};
    PyObject *result = NULL, *empty = PyTuple_New(0);
    if (empty &&
        parse_group(&bullets, masks, "masks", (batch_input){starts, "starts", POSITION},
                    (batch_input){ends, "ends", POSITION}) &&
        parse_group(&targets, target_masks ? target_masks : empty, "target_masks",
                    (batch_input){target_positions ? target_positions : empty, "target_positions",
                                  POSITION},
                    NO_INPUT) &&
        batch_new_result(&bullets.rows, registered.hits_class) &&
        sweep_bullets(&bullets, &targets, level, ignores, includes))
        result = Py_NewRef(bullets.rows.result);
    free_group(&bullets);
    free_group(&targets);
    Py_XDECREF(empty);
    return result;
}

PyObject *module_collide(MaskObject *a, pc_point position_a, MaskObject *b, pc_point position_b)
{
    const pc_mask first = pc_mask_moved(&a->core, position_a);
    const pc_mask second = pc_mask_moved(&b->core, position_b);
    pc_point point;
    if (!pc_rects_meet(first.box, second.box) || !pc_overlap_point(&first, &second, &point))
        Py_RETURN_NONE;
    return check_result(point, "the point") ? new_point(point) : NULL;
}

/* Returns an Impact. It is a frozen dataclass, so this sets its attributes as its __init__ would.
 */
static PyObject *new_impact(double time, const pc_point points[4])
{
    static const char *const texts[] = {"time", "position_a", "position_b", "contact", "normal"};
    static PyObject *names[5];
    PyObject *impact = PyType_GenericAlloc(registered.impact_class, 0);
    for (int i = 0; impact && i < 5; i++) {
        PyObject *value = i == 0 ? PyFloat_FromDouble(time) : new_point(points[i - 1]);
        if (!value || !(names[i] || (names[i] = PyUnicode_InternFromString(texts[i]))) ||
            PyObject_GenericSetAttr(impact, names[i], value) < 0)
            Py_CLEAR(impact);
        Py_XDECREF(value);
    }
    return impact;
}

PyObject *module_collide_swept(MaskObject *a, pc_point start_a, pc_point end_a, MaskObject *b,
                               pc_point start_b, pc_point end_b)
{
    const pc_point start = pc_subtract(start_a, start_b), end = pc_subtract(end_a, end_b);
    if (!check_result(start, "start_a - start_b") || !check_result(end, "end_a - end_b"))
        return NULL;
    const pc_rect path = pc_rect_between(start, end);
    const int64_t steps = (int64_t)pc_width(path) + pc_height(path) - 2;
    pc_sweep sweep;
    pc_point contact = {0, 0};
    WITHOUT_GIL_IF(steps * (int64_t)pc_word_count(a->core.box) >= RELEASE_GIL_BYTES,
                   sweep = pc_sweep_against_mask(&a->core, start, end, &b->core, &contact));
    if (sweep.cancelled || !sweep.hit)
        return sweep.cancelled ? NULL : Py_NewRef(Py_None);
    const double time = steps ? (double)sweep.steps / (double)steps : 0;
    const pc_point at_b = {start_b.x + (int32_t)nearbyint(time * (end_b.x - start_b.x)),
                           start_b.y + (int32_t)nearbyint(time * (end_b.y - start_b.y))};
    return new_impact(time, (pc_point[]){pc_add(at_b, sweep.position), at_b, pc_add(at_b, contact),
                                         sweep.normal});
}
