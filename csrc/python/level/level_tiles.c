/* The private methods of tile levels.
 *
 * A cell holds a slot, which is an index into the level's tiles: 0 is empty, and 1 to tile_count
 * are the tile set. The Python layer checks the user's arguments and maps tile numbers to slots.
 * The checks here only keep a bug in that layer from becoming a crash.
 */
#include "python/level/level_type.h"

#include "python/common/arguments.h"

static PyObject *raise_mismatch(void)
{
    return PyErr_Format(PyExc_ValueError, "the cells, slots or tiles do not fit the level");
}

/* Returns a level whose cells are all empty. The tiles are Masks with one size and origin. */
PyObject *level_from_tiles(PyTypeObject *type, pc_point size, PyObject *tiles)
{
    Py_ssize_t count = PyTuple_GET_SIZE(tiles);
    pc_mask *cores = PyMem_New(pc_mask, (size_t)count);
    if (!cores)
        return PyErr_NoMemory();
    bool fits = count > 0 && count < INT32_MAX && size.x >= 0 && size.y >= 0;
    for (Py_ssize_t i = 0; fits && i < count; i++) {
        fits = PyObject_TypeCheck(PyTuple_GET_ITEM(tiles, i), &MaskBase_Type);
        if (fits) {
            cores[i] = ((MaskObject *)PyTuple_GET_ITEM(tiles, i))->core;
            fits = !pc_rect_empty(cores[i].box) && pc_rect_covers(cores[i].box, cores[0].box) &&
                   pc_rect_covers(cores[0].box, cores[i].box);
        }
    }
    fits = fits && (int64_t)size.x * pc_width(cores[0].box) <= PC_MAX_COORDINATE &&
           (int64_t)size.y * pc_height(cores[0].box) <= PC_MAX_COORDINATE;
    pc_level core;
    bool made = fits && pc_level_from_tiles(&core, size, cores, (int32_t)count, 0);
    PyMem_Free(cores);
    return fits ? new_level(type, made, &core) : raise_mismatch();
}

/* Finds the cell that holds `point`. Returns false, without raising, if there is none. */
static bool find_cell(const pc_level *level, pc_point point, pc_point *cell)
{
    if (!pc_is_tile_layer(&level->solid) || !pc_rect_has(pc_level_box(level), point))
        return false;
    const pc_rect cells = pc_cells_reaching(&level->solid, pc_rect_between(point, point));
    *cell = (pc_point){cells.x0, cells.y0};
    return true;
}

/* Sets a block of cells, from the one at the pixel `first` on, to a 2-D int32 array. */
PyObject *level_put_slots(LevelObject *self, PyObject *first, PyObject *array)
{
    pc_point point, corner;
    if (!parse_corner(first, &point) || !check_type(array, "slots", &PyArray_Type))
        return NULL;
    PyArrayObject *slots = (PyArrayObject *)array;
    const pc_level *level = &self->snapshot->core;
    if (!find_cell(level, point, &corner))
        return raise_mismatch();
    const pc_rect grid = pc_level_cells(level);
    if (PyArray_NDIM(slots) != 2 || !PyArray_EquivTypenums(PyArray_TYPE(slots), NPY_INT32) ||
        !PyArray_ISCARRAY_RO(slots) || PyArray_DIM(slots, 1) > grid.x1 - corner.x ||
        PyArray_DIM(slots, 0) > grid.y1 - corner.y)
        return raise_mismatch();
    const int32_t *slot = PyArray_DATA(slots);
    for (npy_intp i = 0, count = PyArray_SIZE(slots); i < count; i++)
        if (slot[i] < 0 || slot[i] > level->tile_count)
            return raise_mismatch();
    pc_editor editor;
    if (!begin_edit(self, false, &editor))
        return NULL;
    pc_rect cells = pc_rect_at(
        corner, (pc_point){(int32_t)PyArray_DIM(slots, 1), (int32_t)PyArray_DIM(slots, 0)});
    PC_EACH_CELL(cell, cells)
        pc_set_tile(&editor, cell, *slot++);
    end_edit(self, &editor, (pc_rect){0}); /* A tile level has no lazy field. */
    Py_RETURN_NONE;
}

/* Returns the slot of the tile there, or 0. Drawing on the cell does not change that. */
PyObject *level_slot_at(LevelObject *self, pc_point point)
{
    pc_point cell;
    const pc_level *level = &self->snapshot->core;
    return PyLong_FromLong(find_cell(level, point, &cell) ? pc_level_tile(level, cell) : 0);
}

/* Appends a copy of a tile to a list, as a Mask. An empty tile has NULL for its words. */
static bool append_tile(PyObject *list, pc_mask tile)
{
    pc_mask copy;
    PyObject *mask =
        adopt_mask(tile.words ? pc_mask_copy(&copy, &tile) : pc_mask_new(&copy, tile.box), &copy);
    bool done = mask && PyList_Append(list, mask) == 0;
    Py_XDECREF(mask);
    return done;
}

/* Returns what a pickle stores: the slots as an array, the tile set, and a Mask of each cell that
 * has been drawn on, in the level's coordinates. */
PyObject *level_tile_state(LevelObject *self)
{
    if (!pc_is_tile_layer(&self->snapshot->core.solid))
        return raise_mismatch();
    /* Allocating objects can run Python code, and so let another thread edit the level. */
    pinned_snapshots pinned = pin_snapshots(self->snapshot, NULL);
    const pc_level *level = &pinned.level->core;
    const pc_layer *solid = &level->solid;
    const pc_rect box = pc_level_box(level), cells = pc_level_cells(level);
    npy_intp shape[2] = {pc_height(box) / solid->tile_size.y, pc_width(box) / solid->tile_size.x};
    PyObject *slots = PyArray_SimpleNew(2, shape, NPY_INT32);
    PyObject *tiles = PyList_New(0), *edited = PyList_New(0);
    bool done = slots && tiles && edited;

    const pc_rect first = pc_rect_at((pc_point){box.x0, box.y0}, solid->tile_size);
    for (int32_t slot = 1; done && slot <= level->tile_count; slot++)
        done = append_tile(tiles, (pc_mask){first, solid->tiles.items[slot]});
    int32_t *out = done ? PyArray_DATA((PyArrayObject *)slots) : NULL;
    PC_EACH_CELL(cell, cells) {
        if (done)
            *out++ = pc_level_tile(level, cell);
        if (done && *pc_cell(solid, cell) > level->tile_count)
            done = append_tile(edited, pc_tile_in(solid, cell));
    }
    unpin_snapshots(pinned);

    PyObject *state = done ? PyTuple_Pack(3, slots, tiles, edited) : NULL;
    Py_XDECREF(slots);
    Py_XDECREF(tiles);
    Py_XDECREF(edited);
    return state;
}
