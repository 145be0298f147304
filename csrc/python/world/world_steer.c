/* World.steer, and the stored form of what a steered body remembers. */
#include "python/world/world_batch.h"

#include "core/search/steer.h"
#include "python/search/flow_type.h"
#include "python/world/world_update.h"

/* Fills in the slot of each row's body. No Python code runs unless this fails. */
static bool list_slots(const body_batch *batch, WorldObject *world, int32_t *slots)
{
    Py_ssize_t row = 0;
    for (; row < batch->rows.count; row++) {
        MemberObject *body = &body_in_row(batch, row)->member;
        if (body->marked || body->world != world)
            break;
        body->marked = true;
        slots[row] = body->slot;
    }
    for (Py_ssize_t i = 0; i < row; i++)
        body_in_row(batch, i)->member.marked = false;
    if (row < batch->rows.count && check_body_in_row(batch, row, world))
        PyErr_Format(PyExc_ValueError, "bodies[%zd], %R, is in the list twice", row,
                     body_in_row(batch, row));
    return row == batch->rows.count;
}

/* Moves the crowd. `hits` gets what each body has hit, with the hits of one body side by side. */
static bool run_steering(body_batch *batch, WorldObject *world, const pc_flow *flow, int64_t speed,
                         member_list *hits, pc_hits *found)
{
    int32_t *slots = PyMem_New(int32_t, (size_t)batch->rows.count);
    world_update *update =
        (slots || no_memory()) && change_world(world) && list_slots(batch, world, slots)
            ? begin_update(world, NULL)
            : NULL;
    bool done =
        update && pc_steer(&update->core, slots, (int32_t)batch->rows.count, flow, speed, found);
    if (update && !done)
        undo_update(update);
    for (size_t i = 0; done && i < found->count; i++)
        done = add_member(hits, world_members(world)->slots[found->items[i].slot].owner);
    done = done && keep_events(update);
    if (update)
        end_update(update);
    PyMem_Free(slots);
    return done;
}

static bool store_hits(body_batch *batch, const member_list *hits, const pc_hits *found)
{
    for (size_t first = 0, end = 0; first < found->count; first = end) {
        const int32_t row = found->items[first].row;
        while (end < found->count && found->items[end].row == row)
            end++;
        PyObject *tuple =
            members_as_tuple(&(member_list){.items = hits->items + first, .count = end - first});
        if (!tuple)
            return false;
        Py_SETREF(batch->hits[row], tuple);
    }
    return true;
}

PyObject *world_steer(WorldObject *self, FAST_ARGS)
{
    static const signature wanted = {"steer", 3, 3, {"bodies", "flow", "speed"}};
    PyObject *found[3] = {0};
    double speed;
    if (!unpack(&wanted, args, nargs, kwnames, found) ||
        !check_type(found[1], "flow", &Flow_Type) ||
        !parse_real(found[2], "speed", 0, PC_MAX_DELTA, &speed))
        return NULL;
    body_batch batch;
    member_list hits = {0};
    pc_hits hit_rows = {0};
    bool done = start_body_batch(&batch, self, found[0]) &&
                run_steering(&batch, self, &((FlowObject *)found[1])->core,
                             pc_to_fixed((pc_vector){speed, 0}).x, &hits, &hit_rows);
    /* A move that goes nowhere tells each body of the areas and sensors that it has crossed. */
    for (Py_ssize_t row = 0; done && row < batch.rows.count; row++)
        done = move_row(&batch, row, (pc_velocity){0, 0}, NULL);
    done = done && store_hits(&batch, &hits, &hit_rows);
    clear_members(&hits);
    free(hit_rows.items);
    return finish_body_batch(&batch, done);
}

/* Each member of pc_steering, in the stored order, with its least and its greatest value. */
#define EACH_STORED_NUMBER(DO)                                \
    DO(credit, -PC_ONE, (int64_t)(PC_MAX_DELTA + 1) * PC_ONE) \
    DO(claim, 0, INT64_MAX)                                   \
    DO(distance, 0, UINT32_MAX)                               \
    DO(rank, 0, UINT32_MAX)                                   \
    DO(arrival, 0, UINT32_MAX)                                \
    DO(waited, 0, UINT16_MAX)                                 \
    DO(steps_left, 0, UINT16_MAX)                             \
    DO(passing, 0, UINT16_MAX)                                \
    DO(outline.heading, 0, 3)                                 \
    DO(outline.left_handed, 0, 1)                             \
    DO(outline.turned, 0, 1)                                  \
    DO(mode, PC_WALKING, PC_OVERTAKING)                       \
    DO(failures, 0, UINT8_MAX)                                \
    DO(absences, 0, UINT8_MAX)                                \
    DO(held, 0, 2)

#define COUNT(name, least, greatest) +1
enum { STORED_NUMBERS = 0 EACH_STORED_NUMBER(COUNT) };

PyObject *get_steering(MemberObject *self, void *Py_UNUSED(closure))
{
    const pc_steering state = member_state(self)->steering;
    if (state.mode == PC_NOT_STEERED)
        Py_RETURN_NONE;
#define FORMAT(name, least, greatest) "L"
#define VALUE(name, least, greatest) , (long long)state.name
    return Py_BuildValue("(" EACH_STORED_NUMBER(FORMAT) ")" EACH_STORED_NUMBER(VALUE));
}

static bool parse_stored_number(PyObject *object, int64_t least, int64_t greatest, int64_t *number)
{
    if (!parse_int64(object, "a body's steering", number))
        return false;
    if (*number < least || *number > greatest)
        PyErr_SetString(PyExc_ValueError, "a number of a body's steering is out of range");
    return !PyErr_Occurred();
}

int set_steering(MemberObject *self, PyObject *value, void *Py_UNUSED(closure))
{
    pc_steering steering = {0};
    if (!check_not_deleted(value))
        return -1;
    if (value != Py_None) {
        PyObject *const *item = tuple_items(value, "a body's steering", STORED_NUMBERS);
        int64_t number;
#define PARSE(name, least, greatest)                                      \
    if (!item || !parse_stored_number(*item++, least, greatest, &number)) \
        return -1;                                                        \
    steering.name = number;
        EACH_STORED_NUMBER(PARSE)
    }
    pc_member state = *member_state(self);
    state.steering = steering;
    return store_state(self, &state) ? 0 : -1;
}
