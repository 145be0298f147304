"""States, levels and goals that a mode's number does not fully describe."""

import dataclasses
import math
import pickle
from dataclasses import dataclass, replace
from enum import IntEnum
from typing import NamedTuple

import numpy as np
import pytest

from pixcol import Field, Level, Mask
from pixcol.platformer import Buttons, State
from pixcol.reach import Controller
from pixcol.reach._exact.states import StateClass


class Runner(NamedTuple):
    field: Field
    position: tuple
    extra: object = 0


def corridor(length=20, **options):
    return Level(np.zeros((1, length), bool), outside="solid", **options).field([[1]])


def moved(state, dx):
    return state.field.move(state.position, (dx, 0)).position


def run(state, dx):
    return state._replace(position=moved(state, dx))


def at(x):
    return Mask([[1]]).shift((x, 0))


def reached(controller, start, **options):
    return controller.explore(start, **options).positions.count()


@dataclass(frozen=True)
class WithAttribute:
    field: Field
    position: tuple

    def __post_init__(self):
        object.__setattr__(self, "right", self.position[0] + 1)


@dataclass(frozen=True, slots=True)
class WithField:
    field: Field
    position: tuple
    right: int = dataclasses.field(init=False, compare=False)

    def __post_init__(self):
        object.__setattr__(self, "right", self.position[0] + 1)


def stop_at_ten(state, _):
    return replace(state, position=moved(state, int(state.right <= 10)))


@pytest.mark.parametrize("cls", [WithAttribute, WithField])
def test_an_attribute_that_is_derived_from_the_position_follows_it(cls):
    found = Controller(stop_at_ten, [0]).explore(cls(corridor(), (0, 0)))
    assert found.positions.count() == 11
    assert len(pickle.loads(pickle.dumps(found)).route(lambda state: state.right == 8).inputs) == 7


def test_a_counter_that_equality_leaves_out_is_followed_only_if_it_decides_something():
    @dataclass(frozen=True)
    class Timed:
        field: Field
        position: tuple
        frame: int = dataclasses.field(default=0, compare=False)

    def step(state, wait):
        dx = 1 if wait is None else int(state.frame >= wait)
        return replace(state, position=moved(state, dx), frame=(state.frame + 1) % 100)

    start = Timed(corridor(), (0, 0))
    found = Controller(step, [None]).explore(start)
    assert (found.states, found.route(at(25))) == (20, None)
    assert len(found.route(lambda state: state.frame == 30).inputs) == 30
    assert len(Controller(step, [60]).explore(start).route(at(5)).inputs) == 65


class Dash(NamedTuple):
    frames: int


class Stun(NamedTuple):
    frames: int


@pytest.mark.parametrize(
    ("slow", "fast"),
    [
        (Stun(1), Dash(1)),
        ((Stun(1),), (Dash(1),)),
        (frozenset([Stun(1)]), frozenset([Dash(1)])),
        (IntEnum("Weapon", "SWORD").SWORD, IntEnum("Boots", "FAST").FAST),
        (1, True),
        (1, 1.0),
        (0.0, -0.0),
    ],
)
def test_values_that_are_equal_but_act_differently_are_told_apart(slow, fast):
    def step(state, _):
        x, _ = position = moved(state, 4 if repr(state.extra) == repr(fast) else 1)
        return Runner(state.field, position, slow if x == 2 else fast if x == 10 else None)

    start = Runner(corridor(), (0, 0), None)
    found = Controller(step, [0]).explore(start, avoid=lambda state: state.position[0] == 11)
    assert len(found.route(at(19)).inputs) == 16


def test_what_equality_leaves_out_of_a_tuning_is_seen():
    @dataclass(frozen=True)
    class Tuning:
        stride: int = dataclasses.field(compare=False)

    player = Controller(lambda state, _: run(state, state.extra.stride), [0])
    assert [reached(player, Runner(corridor(), (0, 0), Tuning(n))) for n in (1, 3)] == [20, 8]


class Bag:
    def __init__(self, has_key):
        self.owner, self.items = "me", {"key": has_key}

    def __eq__(self, other):
        return self.owner == other.owner

    def __hash__(self):
        return hash(self.owner)


class Pouch(Bag, tuple):
    def __new__(cls, has_key):
        return super().__new__(cls)


@pytest.mark.parametrize("bag", [Bag, Pouch])
def test_a_flag_that_an_eq_leaves_out_is_seen(bag):
    def step(state, dx):
        x, _ = position = moved(state, dx)
        if x == 9 and not state.extra.items["key"]:
            return state
        return Runner(state.field, position, bag(True) if x == 0 else state.extra)

    found = Controller(step, [1, -1]).explore(Runner(corridor(), (4, 0), bag(False)))
    assert len(found.route(at(12)).inputs) == 16


def test_zeros_of_either_sign_that_act_differently_give_no_wrong_no():
    def step(state, way):
        return run(state, math.copysign(1, state.extra))._replace(extra=0.0 * way)

    assert Controller(step, [1, -1]).explore(Runner(corridor(), (0, 0), -0.0)).route(at(5))


class Vector(tuple):
    def __add__(self, other):
        return Vector((self[0] + other[0], self[1] + other[1]))


@pytest.mark.parametrize("make", [Vector, np.array])
def test_a_position_keeps_its_class(make):
    def step(state, dx):
        to = state.position + (dx, 0)  # noqa: RUF005
        return state if state.field.blocked(to) else state._replace(position=to)

    player = Controller(step, [1, -1], lambda state: state._replace(extra=0))
    assert reached(player, Runner(corridor(), make((0, 0)))) == 20


def open_the_door(state, dx):
    return Runner(corridor() if state.position[0] == 3 else state.field, moved(state, dx))


def test_a_level_that_step_makes_in_each_call_counts_once():
    shut = corridor()
    shut.level.draw(at(8))
    found = Controller(open_the_door, [1, -1]).explore(Runner(shut, (0, 0)))
    assert (found.complete, found.states) == (True, 4 + 20)
    assert len(pickle.loads(pickle.dumps(found)).route(at(19)).inputs) == 19


HALL = corridor(60, sensors={"lava": at(50)})


def enter_the_hall(state, dx):
    return Runner(HALL if state.position[0] == 19 else state.field, moved(state, dx))


def test_another_level_widens_the_default_region_and_brings_its_sensors():
    player, start = Controller(enter_the_hall, [1]), Runner(corridor(), (0, 0))
    assert player.explore(start).route(at(59))
    assert reached(player, start) == 60
    assert reached(player, start, region=(0, 0, 30, 1)) == 30
    assert reached(player, start, avoid=iter(["lava"])) == 50
    with pytest.raises(ValueError, match="avoid is 'larva'"):
        player.explore(start, avoid="larva")


def test_a_sensor_of_an_earlier_level_is_not_taken_for_one_of_this():
    class Toucher(NamedTuple):
        field: Field
        position: tuple
        touched: frozenset = frozenset()

    def step(state, dx):
        return run(state, dx)._replace(touched=state.field.touching(state.position))

    player = Controller(step, [1], reuse=True)
    assert player.explore(Toucher(corridor(sensors={"exit": at(4)}), (0, 0))).route("exit")
    with pytest.raises(ValueError, match="which the level lacks"):
        player.explore(Toucher(corridor(), (0, 0))).route("exit")


def test_a_goal_or_a_death_may_read_what_simplify_drops():
    def step(state, dx):
        return run(state, dx)._replace(extra=(min(state.extra[0] + (dx < 0), 3), dx))

    player = Controller(step, [1, -1], lambda state: state._replace(extra=(0, state.extra[1])))
    start = Runner(corridor(), (0, 0), (0, 1))
    found = player.explore(start)
    assert len(found.route(lambda s: s.extra[1] < 0 and s.position[0] == 9).inputs) == 11
    assert len(found._searches) == 1
    for goal in (
        lambda s: s.position[0] == 9 and s.extra[0] == 3,
        lambda s: s[1:] == ((9, 0), (3, 1)),
    ):
        assert len(found.route(goal).inputs) == 12
    careful = player.explore(start, avoid=lambda state: state.extra[0] > 1)
    assert careful.route(lambda state: state.extra[0] == 2) is None


@pytest.mark.filterwarnings("ignore:.*is called for each state")
def test_the_default_simplify_hides_nothing_from_a_goal():
    inputs = [Buttons.LEFT, Buttons.RIGHT, Buttons.RIGHT | Buttons.DOWN]
    found = Controller(inputs=inputs).explore(State(corridor(6), (0, 0)))
    assert len(found.route(lambda state: state.velocity[0] < 0).inputs) == 1
    route = found.route(
        lambda s: not s.sliding and str(s.position[0]) == "3" and Buttons.DOWN in s.held
    )
    assert (len(route.inputs), Buttons.DOWN in route.inputs[-1]) == (3, True)


@pytest.mark.parametrize(
    "goal",
    [
        lambda s: type(s) is Runner and s.position[0] == 9 and s.extra == 1,
        lambda s: s.position[0] == 9 and s.extra is not None,
        lambda s: s.position[0] == 9 and getattr(s, "extra", None),
    ],
)
def test_a_goal_is_not_mistaken_for_one_that_reads_only_the_position(goal):
    player = Controller(lambda state, extra: run(state, 1)._replace(extra=extra), [None, 1])
    assert player.explore(Runner(corridor(), (0, 0), None)).route(goal).inputs[-1] == 1


def test_an_attribute_that_is_neither_declared_nor_derived_is_refused():
    class Keyed(Runner):
        pass

    def step(state, dx):
        after = Keyed(state.field, moved(state, dx))
        after.has_key = getattr(state, "has_key", False) or state.position[0] == 5
        return after

    start = Keyed(corridor(), (0, 0))
    start.has_key = False
    with pytest.raises(ValueError, match="`has_key` changes"):
        Controller(step, [1, -1]).explore(start)


def test_a_goal_may_use_properties_and_methods_of_the_state():
    class Labelled(Runner):
        @property
        def label(self):
            return str(self.position)  # A trace of this would be refused, with a warning.

        def is_at(self, label):
            return self.label == label

    found = Controller(run, [1]).explore(Labelled(corridor(), (0, 0)))
    assert len(found.route(lambda state: state.is_at("(7, 0)")).inputs) == 7


@pytest.mark.filterwarnings("ignore:.*is called for each state")
def test_a_step_that_changes_an_object_in_the_state_is_refused():
    class Inventory:
        has_key = False

    def step(state, dx):
        state.extra.has_key |= state.position[0] == 0
        return run(state, dx if dx < 0 or state.extra.has_key else 0)

    with pytest.raises(ValueError, match="must be a pure function"):
        Controller(step, [1, -1]).explore(Runner(corridor(), (3, 0), Inventory()))


def test_ctrl_c_while_a_mode_is_added_spoils_no_later_search(monkeypatch):
    def step(state, dx):
        return run(state, state.extra)._replace(extra=dx)

    def interrupt(self, state, attributes=StateClass.attributes):
        if state.extra == 2:
            raise KeyboardInterrupt
        return attributes(self, state)

    player, start = Controller(step, [2, 4], reuse=True), Runner(corridor(), (0, 0))
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(StateClass, "attributes", interrupt)
        player.explore(start)
    assert reached(player, start) == 11
