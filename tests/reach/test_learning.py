"""What is traced, what a Controller keeps between searches, and functions that are not pure."""

import dataclasses
import functools
import random
import time
from dataclasses import dataclass, replace
from queue import SimpleQueue

import numpy as np
import pytest
from controllers import WAYS, Walker, walk
from PIL import Image
from plain_search import PlainSearch

from pixcol import Area, Body, Field, Level, Mask, Rules, Solid, World
from pixcol._trace.symbols import Symbol
from pixcol.platformer import Buttons, State, Tuning
from pixcol.reach import Controller


def corridor(length=10, **options):
    return Level(np.zeros((1, length), bool), outside="solid", **options)


def tally():
    """For real calls and for traces. The check that step changes nothing cannot see into these."""
    return {int: SimpleQueue(), Symbol: SimpleQueue()}


def reached(controller, start):
    found = controller.explore(start, progress=False)
    assert found.states == len(PlainSearch(controller, start, found.region).states)
    return found.states


def test_with_reuse_nothing_is_traced_twice():
    def step(state, way):
        calls[type(state.position[0])].put(1)
        return walk(state, way)

    player, level, calls = Controller(step, WAYS, reuse=True), corridor(), tally()
    assert reached(player, Walker(level.field([[1]]), (0, 0))) == 10
    level.draw([[1]], (4, 0))
    assert reached(player, Walker(level.field([[1]]), (0, 0))) == 4
    assert reached(player, Walker(corridor(30).field([[1, 1]]), (0, 0))) == 29
    assert calls[Symbol].qsize() == len(WAYS)


def test_the_platformer_needs_no_promise_unless_its_rule_is_in_python():
    def rule(field, position, direction, delta):
        return position if position[0] >= wall[0] else Rules()(field, position, direction, delta)

    player, field, wall = Controller(inputs=[Buttons.RIGHT]), corridor().field([[1]]), [3]
    player.explore(State(field, (0, 0)))
    learned = player._steps.knowledge
    player.explore(State(corridor(5).field([[1]]), (0, 0)))
    assert player._steps.knowledge is learned is not None
    start = State(field, (0, 0), tuning=Tuning(rule=rule))
    assert player.explore(start).positions.count() == 4
    wall[0] = 6
    assert player.explore(start).positions.count() == 7


def test_a_controller_with_ever_new_modes_is_seldom_traced():
    def step(state, way):
        calls[type(state.position[0])].put(1)
        return walk(state, way)._replace(cooldown=4 * state.cooldown + 1 + WAYS.index(way))

    calls = tally()
    Controller(step, WAYS).explore(Walker(corridor().field([[1]]), (0, 0)), max_states=4000)
    assert calls[Symbol].qsize() < calls[int].qsize() / 5


@pytest.mark.parametrize("reuse", [False, True])
def test_a_changed_variable_is_seen(reuse):
    settings = {"stride": 1}
    player = Controller(
        lambda state, way: walk(state, (way * settings["stride"], 0)), [1], reuse=reuse
    )
    start = Walker(corridor().field([[1]]), (0, 0))
    assert reached(player, start) == 10
    settings["stride"] = 3
    assert reached(player, start) == 4


def test_a_cache_keeps_no_stand_in():
    @functools.cache
    def stride(column):
        return column + 1

    player = Controller(lambda state, _: walk(state, (stride(state.position[0] % 2), 0)), [0])
    for _ in range(2):
        assert reached(player, Walker(corridor().field([[1]]), (0, 0))) == 6


def test_a_trace_that_asks_other_questions_than_a_real_call_is_not_trusted():
    def step(state, dx):  # In the shaft, both speeds give the same result.
        speed = 2 if type(state.position[0]) is int else 1
        across = state.field.move(state.position, (dx * speed, 0), rule=Rules(step_up=0))
        return Walker(state.field, state.field.move(across.position, (0, 1)).position)

    shaft = Level(Mask.from_text(".#####\n" * 3000 + "......"), outside="solid")
    with pytest.warns(UserWarning, match="acts differently on real numbers"):
        found = Controller(step, [1]).explore(Walker(shaft.field([[1]]), (0, 0)))
    assert found.route(lambda state: state.position == (1, 3000)) is None


def test_a_rule_that_is_made_in_each_call_may_read_the_state():
    def step(state, dx):
        def rule(field, position, direction, delta):
            return (
                position if state.position[0] == 4 else Rules()(field, position, direction, delta)
            )

        return state._replace(
            position=state.field.move(state.position, (dx, 0), rule=rule).position
        )

    assert reached(Controller(step, [1, 2]), Walker(corridor().field([[1]]), (0, 0))) == 10
    assert reached(Controller(step, [1]), Walker(corridor().field([[1]]), (0, 0))) == 5


has_key = False


def sets_a_global(found):
    global has_key
    has_key = has_key or found
    return has_key


def sets_a_cell():
    key = False

    def note(found):
        nonlocal key
        return (key := key or found)

    return note


class Bag:
    key = False

    def note(self, found):
        self.key = self.key or found
        return self.key

    def note_for_all(self, found):
        Bag.key = Bag.key or found
        return Bag.key


def fills_a_set():
    items = set()
    return lambda found: items.add("key") if found else items


@pytest.mark.parametrize(
    ("make", "name"),
    [
        (lambda: sets_a_global, "has_key"),
        (sets_a_cell, "key"),
        (lambda: Bag().note, "key"),
        (lambda: Bag().note_for_all, "key"),
        (fills_a_set, "items"),
    ],
)
@pytest.mark.parametrize("role", ["step", "avoid", "goal"])
def test_a_function_that_sets_a_shared_flag_is_refused(monkeypatch, make, name, role):
    """Once one branch of the search had the key, the door would be open to all."""
    monkeypatch.setitem(globals(), "has_key", False)
    monkeypatch.setattr(Bag, "key", False)
    note, start = make(), Walker(corridor(30).field([[1]]), (3, 0))

    def is_at_shut_door(state):
        return not note(state.position[0] == 0) and state.position[0] == 20

    def step(state, way):
        return state if is_at_shut_door(state) else walk(state, way)

    player = Controller(step if role == "step" else walk, WAYS)
    goal = is_at_shut_door if role == "goal" else Mask([[1]]).shift((25, 0))
    with pytest.raises(ValueError, match=rf"{role}.* pure .*changes `.*{name}`.*playtest"):
        player.explore(start, avoid=is_at_shut_door if role == "avoid" else None).route(goal)


def test_a_step_may_call_a_compiled_library():
    pixels = Image.new("L", (1, 1), 3).im
    player = Controller(lambda state, _: walk(state, (pixels.getpixel((0, 0)), 0)), [0])
    assert reached(player, Walker(corridor().field([[1]]), (0, 0))) == 4


@pytest.mark.filterwarnings("ignore:.*is called for each state")
@pytest.mark.parametrize("role", ["step", "avoid", "goal"])
def test_a_clock_that_is_read_in_only_one_place_is_refused(role):
    def is_at_shut_door(state):
        return state.position[0] == 900 and time.time() < 0

    def step(state, way):
        return state if is_at_shut_door(state) else walk(state, way)

    player = Controller(step if role == "step" else walk, WAYS)
    start, avoid = Walker(corridor(2000).field([[1]]), (0, 0)), None
    if role == "avoid":
        avoid = is_at_shut_door
    with pytest.raises(ValueError, match=rf"{role}.* pure function.*reads a clock"):
        player.explore(start, avoid=avoid, progress=lambda *_: time.time()).route(is_at_shut_door)


@pytest.mark.parametrize("kind", ["group", "sprite", "area"])
def test_a_key_that_is_kept_in_a_librarys_object_is_noticed(kind):
    pygame = pytest.importorskip("pygame")
    group, area = pygame.sprite.Group(sprite := pygame.sprite.Sprite()), Area([[1]], (0, 0))
    take = {
        "group": lambda: group.empty(),
        "sprite": lambda: sprite.kill(),
        "area": lambda: setattr(area, "enabled", False),
    }[kind]

    def step(state, way):
        if state.position[0] == 0:
            take()
        return walk(state, way)

    with pytest.raises(ValueError, match="must be a pure function, but it changes"):
        Controller(step, WAYS).explore(Walker(corridor().field([[1]]), (3, 0)))


@pytest.mark.filterwarnings("ignore:.*is called for each state")
def test_a_random_step_is_refused():
    player = Controller(lambda state, way: walk(state, (way * random.randint(1, 2), 0)), [1, -1])
    with pytest.raises(ValueError, match=r"(?s)must be a pure function.*playtest"):
        player.explore(Walker(corridor(60).field([[1]]), (0, 0)))


def test_rects_and_vectors_are_traced():
    pygame = pytest.importorskip("pygame")
    wind, stride = pygame.Vector2(1, 0), pygame.Rect(0, 0, 1, 1)

    def step(state, _):
        return walk(state, wind * pygame.math.clamp(stride.width, 0, 5))

    player, start = Controller(step, [0]), Walker(corridor().field([[1]]), (0, 0))
    assert reached(player, start) == 10
    wind.x = 2
    assert reached(player, start) == 6
    stride.width = 2
    assert reached(player, start) == 4
    flag = pygame.Rect(8, 0, 1, 1)
    route = player.explore(start).route(lambda state: flag.collidepoint(state.position))
    assert len(route.inputs) == 2


@pytest.mark.filterwarnings("ignore:.*is called for each state")
def test_a_coordinate_that_is_given_to_pygame_is_answered_rightly():
    pygame = pytest.importorskip("pygame")
    zone, spot = pygame.Rect(6, 0, 2, 1), pygame.Vector2(6, 0)
    for stops in (
        lambda position: zone.collidepoint(position),
        lambda position: zone.colliderect((*position, 1, 1)),
        lambda position: spot == position,
        lambda position: zone == (*position, 2, 1),
        lambda position: position[0] in zone and position[0] > 2,
        lambda position: spot.distance_to(position) < 1,
    ):
        player = Controller(
            lambda s, _, stops=stops: s if stops(s.position) else walk(s, (1, 0)), [0]
        )
        assert reached(player, Walker(corridor().field([[1]]), (0, 0))) == 7


def test_what_depends_on_the_collider_level_or_down_is_not_reused():
    def by_width(state, _):
        return walk(state, (state.field.collider.width, 0))

    def by_level(state, _):
        return walk(state, (state.field.level.width // 5, 0))

    def downwards(state, _):
        return walk(state, state.field.down)

    for step, fields, counts in (
        (by_width, [corridor().field(Mask.box(n, 1)) for n in (1, 2)], [10, 5]),
        (by_level, [corridor(n).field([[1]]) for n in (5, 15)], [5, 6]),
        (downwards, [corridor().field([[1]], down=way) for way in ((0, 1), (1, 0))], [1, 10]),
    ):
        player = Controller(step, [0], reuse=True)
        assert [reached(player, Walker(field, (0, 0))) for field in fields] == counts


def test_an_attribute_that_equality_leaves_out_is_seen():
    @dataclass(frozen=True)
    class Strider:
        field: Field
        position: tuple
        stride: int = dataclasses.field(compare=False)

    def step(state, _):
        return replace(state, position=state.field.move(state.position, (state.stride, 0)).position)

    player, field = Controller(step, [0], reuse=True), corridor().field([[1]])
    assert [reached(player, Strider(field, (0, 0), stride)) for stride in (1, 3)] == [10, 4]


def test_an_edit_to_a_level_that_the_controller_holds_is_seen():
    other = corridor()
    barrier = other.field([[1]])

    def step(state, way):
        after = walk(state, way)
        return state if barrier.blocked(after.position) else after

    player, start = Controller(step, WAYS), Walker(corridor().field([[1]]), (0, 0))
    assert reached(player, start) == 10
    other.draw([[1]], (6, 0))
    assert reached(player, start) == 6


def test_standing_solids_are_seen_and_moving_ones_refused():
    world, player = World(corridor()), Controller(walk, WAYS)
    door = Solid([[1]], (5, 0), name="door")
    world.add(door)
    start = Walker(world.field([[1]]), (0, 0))
    found = player.explore(start)
    assert found.states == 5
    door.position = 8, 0
    assert reached(player, start) == 8
    with pytest.raises(ValueError, match="has changed since it was explored"):
        found.route(Mask([[1]]))
    door.velocity = 1, 0
    with pytest.raises(ValueError, match=r"door.* moves.*playtest"):
        player.explore(start)


def test_areas_and_the_data_of_members_are_seen():
    world = World(corridor(20))
    key, door = world.add(Area([[1]], (2, 0))), world.add(Solid([[1]], (10, 0), data="opens"))

    def step(state, way):
        move = state.field.move(state.position, way)
        has_key = state.cooldown or bool(move.entered)
        opens = has_key and any(member.data == "opens" for member in move.hits)
        return Walker(state.field, (11, 0) if opens else move.position, has_key)

    player, start = Controller(step, WAYS), Walker(world.field([[1]]), (5, 0))
    assert reached(player, start) == 7 + 19
    door.data = "stuck"
    assert reached(player, start) == 7 + 10
    key.enabled = False
    assert reached(player, start) == 10
    crate = Body(start.field, (8, 0), pushable=True)
    with pytest.raises(ValueError, match=r"can be pushed.*playtest"):
        player.explore(start)
    world.remove(crate)
    saw = Area([[1]], (7, 0), velocity=(1, 0))
    with pytest.raises(ValueError, match=r"Area.* moves"):
        player.explore(start, avoid=saw)
    world.add(saw)
    with pytest.raises(ValueError, match=r"Area.* moves"):
        player.explore(start)
