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

PyObject *level_from_tiles(PyObject *type, PyObject *args)
{
    int columns, rows;
    PyObject *tiles;
    unsigned walls;
    if (!PyArg_ParseTuple(args, "(ii)O!I", &columns, &rows, &PyTuple_Type, &tiles, &walls))
        return NULL;
    Py_ssize_t count = PyTuple_GET_SIZE(tiles);
    pc_mask *cores = PyMem_New(pc_mask, (size_t)count);
    if (!cores)
        return PyErr_NoMemory();
    bool fits = count > 0 && count < INT32_MAX && columns >= 0 && rows >= 0;
    for (Py_ssize_t i = 0; fits && i < count; i++) {
        fits = PyObject_TypeCheck(PyTuple_GET_ITEM(tiles, i), &MaskBase_Type);
        if (fits) {
            cores[i] = ((MaskObject *)PyTuple_GET_ITEM(tiles, i))->core;
            fits = !pc_rect_empty(cores[i].box) && pc_rect_covers(cores[i].box, cores[0].box) &&
                   pc_rect_covers(cores[0].box, cores[i].box);
        }
    }
    fits = fits && (int64_t)columns * pc_width(cores[0].box) <= PC_MAX_COORDINATE &&
           (int64_t)rows * pc_height(cores[0].box) <= PC_MAX_COORDINATE;
    pc_level core;
    bool made =
        fits && pc_level_from_tiles(&core, (pc_point){columns, rows}, cores, (int32_t)count, walls);
    PyMem_Free(cores);
    return fits ? new_level(type, made, &core) : raise_mismatch();
}

static pc_rect all_cells(const pc_level *level)
{
    return (pc_rect){0, 0, level->solid.grid.columns, level->solid.grid.rows};
}

PyObject *level_put_slots(LevelObject *self, PyObject *args)
{
    pc_point corner;
    PyArrayObject *slots;
    if (!PyArg_ParseTuple(args, "(ii)O!", &corner.x, &corner.y, &PyArray_Type, &slots))
        return NULL;
    const pc_level *level = &self->snapshot->core;
    pc_rect grid = all_cells(level);
    if (PyArray_NDIM(slots) != 2 || !PyArray_EquivTypenums(PyArray_TYPE(slots), NPY_INT32) ||
        !PyArray_ISCARRAY_RO(slots) || !pc_rect_has(grid, corner) ||
        PyArray_DIM(slots, 1) > grid.x1 - corner.x || PyArray_DIM(slots, 0) > grid.y1 - corner.y)
        return raise_mismatch();
    const int32_t *slot = PyArray_DATA(slots);
    for (npy_intp i = 0, count = PyArray_SIZE(slots); i < count; i++)
        if (slot[i] < 0 || slot[i] > level->tile_count)
            return raise_mismatch();
    pc_editor editor;
    if (!begin_edit(self, &editor))
        return NULL;
    pc_rect cells = pc_rect_at(
        corner, (pc_point){(int32_t)PyArray_DIM(slots, 1), (int32_t)PyArray_DIM(slots, 0)});
    PC_EACH_CELL(cell, cells)
        pc_set_tile(&editor, cell, *slot++);
    end_edit(&editor);
    Py_RETURN_NONE;
}

PyObject *level_slot_in(LevelObject *self, PyObject *object)
{
    pc_point cell;
    if (!parse_point(object, "cell", WHOLE, &cell))
        return NULL;
    const pc_level *level = &self->snapshot->core;
    return pc_rect_has(all_cells(level), cell) ? PyLong_FromLong(pc_level_tile(level, cell))
                                               : raise_mismatch();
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

PyObject *level_tile_state(LevelObject *self, PyObject *Py_UNUSED(none))
{
    /* Allocating objects can run Python code, and so let another thread edit the level. */
    pinned_snapshots pinned = pin_snapshots(self->snapshot, NULL);
    const pc_level *level = &pinned.level->core;
    const pc_layer *solid = &level->solid;
    npy_intp shape[2] = {solid->grid.rows, solid->grid.columns};
    PyObject *slots = PyArray_SimpleNew(2, shape, NPY_INT32);
    PyObject *tiles = PyList_New(0), *edited = PyList_New(0);
    bool done = slots && tiles && edited;

    pc_rect first =
        pc_rect_at((pc_point){solid->bitmap.box.x0, solid->bitmap.box.y0}, solid->tile_size);
    for (int32_t slot = 1; done && slot <= level->tile_count; slot++)
        done = append_tile(tiles, (pc_mask){first, solid->tiles[slot]});
    int32_t *out = done ? PyArray_DATA((PyArrayObject *)slots) : NULL;
    pc_rect cells = all_cells(level);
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
