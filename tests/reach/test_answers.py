"""Verdicts, limits and errors."""

import _thread
import threading
from queue import SimpleQueue
from typing import NamedTuple

import numpy as np
import pytest
from controllers import JUMPS, WAYS, Jumper, Walker, jump, walk

from pixcol import Field, Level, Mask
from pixcol.platformer import State, Tuning
from pixcol.reach import Controller, Undecided
from pixcol.reach._exact import checks, search, stops


def pit(depth):
    """A floor with a pit in the middle. A Jumper rises 6 pixels, and steps up 1 more."""
    solid = np.zeros((10 + depth + 1, 30), bool)
    solid[10:] = True
    solid[10:-1, 12:16] = False
    return Level(solid, outside="solid", sensors={"exit": Mask.box(1, 10).shift((29, 0))})


def explore(level, **options):
    return Controller(jump, JUMPS).explore(Jumper(level.field([[1]]), (0, 9)), **options)


def room(side):
    return Walker(Level(np.zeros((side, side), bool), outside="solid").field([[1]]), (0, 0))


def test_a_pit_one_pixel_too_deep_is_a_trap():
    explore(pit(7)).assert_finishable("exit")
    with pytest.raises(
        AssertionError, match=r"can get stuck at \d+ positions within \(12, \d+, 4, "
    ):
        explore(pit(8)).assert_finishable("exit")


def test_a_pit_that_kills_is_no_trap():
    explore(pit(8), avoid=Mask.box(4, 1).shift((12, 17))).assert_finishable("exit")


def test_a_goal_out_of_reach_fails():
    level = pit(1)
    level.draw(Mask.box(1, 8), (20, 2))
    with pytest.raises(AssertionError, match=r"'exit' cannot be reached from \(0, 9\)"):
        explore(level).assert_finishable("exit")


def test_a_death_meets_no_goal():
    assert explore(pit(1), avoid="exit").route("exit") is None


def test_a_start_that_is_a_death_is_refused():
    with pytest.raises(ValueError, match=r"start \(0, 9\) is outside the region"):
        explore(pit(1), region=(5, 0, 20, 20))
    lava = Level([[0, 0]], outside="solid", sensors={"lava": [[1]]}).field([[1]])
    for avoid in "lava", Mask([[1]]), lambda state: state.position == (0, 0):
        with pytest.raises(ValueError, match="already a death"):
            Controller().explore(State(lava, (0, 0)), avoid=avoid)


def test_max_states_is_exact_and_leaves_every_no_undecided():
    player = Controller(walk, WAYS)
    assert player.explore(room(10), max_states=100).complete
    found = player.explore(room(10), max_states=99)
    assert (found.complete, found.states) == (False, 99)
    assert len(found.route(Mask([[1]]).shift((4, 4))).inputs) == 8
    corner = Mask([[1]]).shift((9, 9))
    for ask in found.route, found.traps, found.route_to_trap, found.assert_finishable:
        with pytest.raises(Undecided, match="more than 99 states. Raise max_states="):
            ask(corner)


def test_the_memory_limit_ends_a_search(monkeypatch):
    monkeypatch.setattr(stops, "MAX_BYTES", 1 << 16)
    found = Controller(walk, WAYS).explore(room(600))
    assert not found.complete
    with pytest.raises(Undecided, match="GiB"):
        found.route(lambda state: False)


def test_too_many_modes_gets_advice_and_a_route_can_still_be_found(monkeypatch):
    class Timed(NamedTuple):
        field: Field
        position: tuple
        clock: int = 0

    def step(state, way):
        return walk(state, way)._replace(clock=state.clock + 1)

    monkeypatch.setattr(stops, "MAX_MODES", 100)
    start, player = Timed(*room(5)[:2]), Controller(step, WAYS)
    with pytest.raises(Undecided, match=r"`clock` has 100 values.*simplify.*playtest"):
        player.explore(start).route(lambda state: False)
    assert player.explore(start).route(lambda state: state.position == (4, 4))
    assert Controller(step, WAYS, lambda state: state._replace(clock=0)).explore(start).states == 25


def test_a_long_solid_level_costs_only_what_is_reached():
    grid = np.zeros((64, 60_000), np.int8)
    grid[30, 50_000:50_004] = -1
    field = Level.from_tiles(grid, {0: Mask.box(16, 16)}).field(Mask.box(8, 8))
    found = Controller(jump, JUMPS).explore(Jumper(field, (800_000, 488)))
    assert found.positions.bounds() == (800_000, 482, 57, 7)


def test_progress_and_ctrl_c():
    counts, player = [], Controller(walk, WAYS)
    player.explore(room(150), progress=lambda states, _: counts.append(states))
    assert counts == sorted(counts)
    assert (len(counts) > 3, counts[-1]) == (True, 22_500)
    start = room(1)._replace(field=Level([[0]]).field([[1]]))

    def explore_until_interrupted():
        threading.Timer(0.05, _thread.interrupt_main).start()
        player.explore(start, region=(0, 0, 1 << 20, 1 << 20))

    with pytest.raises(KeyboardInterrupt):
        explore_until_interrupted()
    assert player.explore(room(4)).states == 16


def test_a_wrong_simplify_is_caught_whatever_the_answer():
    def forgetful(state):
        return Jumper(state.field, state.position, min(state.vy, 0) and -3)

    start = Jumper(pit(1).field([[1]]), (0, 9))
    found = Controller(jump, JUMPS, forgetful).explore(start)
    with pytest.raises(ValueError, match=r"diverged.*simplify"):
        found.route(lambda state: state.position[1] == 0)
    with pytest.raises(ValueError, match="simplify must give an equivalent state"):
        found.route(lambda state: False)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("change", "words"),
    [
        (lambda speed, way: speed + 1, "`cooldown` keeps taking new values.*simplify"),
        (lambda speed, way: (speed + 0.1 * way[0] + 0.03 * way[1]) * 0.9, "multiples of 1/16"),
    ],
)
def test_it_gives_up_early_on_values_that_never_run_out(monkeypatch, change, words):
    def step(state, way):
        calls.put(1)
        return walk(state, way)._replace(cooldown=change(state.cooldown, way))

    monkeypatch.setattr(search, "_CALLS_BEFORE_DOUBT", 2000)
    monkeypatch.setattr(checks, "_LONG_GAME", 1500)
    monkeypatch.setattr(stops, "_MAX_VALUES", 500)
    calls = SimpleQueue()  # The check that step changes nothing does not look into this.
    with pytest.raises(Undecided, match=words):
        Controller(step, WAYS).explore(room(3)).route(lambda state: False)
    assert calls.qsize() < 15_000  # The limit on modes would take a million.


@pytest.mark.slow
def test_rounding_errors_are_noticed_before_the_search_has_met_most_of_them(monkeypatch):
    monkeypatch.setattr(search, "_CALLS_BEFORE_DOUBT", 2000)
    field = Level(np.zeros((60, 200), bool), outside="solid").field([[1]])
    tuning = Tuning(walk_speed=1.2, jump_speed=2.3, gravity=0.1)
    found = Controller().explore(State(field, (100, 59), tuning=tuning), progress=False)
    with pytest.raises(Undecided, match=r"rounding errors keep giving `remainder"):
        found.route(lambda state: False)
    assert len(found._searches[0].learner.modes.all) < 2000


def test_it_does_not_give_up_on_many_values_that_do_run_out(monkeypatch):
    def step(state, way):
        return walk(state, way)._replace(cooldown=(state.cooldown + 1) % 375)

    monkeypatch.setattr(search, "_CALLS_BEFORE_DOUBT", 500)
    monkeypatch.setattr(checks, "_LONG_GAME", 1500)
    monkeypatch.setattr(stops, "_MAX_VALUES", 500)
    assert Controller(step, WAYS).explore(room(1)).states == 375


def test_a_misspelt_sensor_is_no_proof():
    with pytest.raises(ValueError, match=r"goal is 'exti'.*\['exit'\]"):
        explore(pit(1)).route("exti")
    with pytest.raises(ValueError, match="avoid is 'lava'"):
        explore(pit(1), avoid="lava")


def test_an_error_in_step_names_the_state():
    with pytest.raises(ZeroDivisionError) as caught:
        Controller(lambda state, input: 1 / input, [0]).explore(room(2))
    assert "position=(0, 0)" in caught.value.__notes__[0]


@pytest.mark.parametrize(
    ("call", "error", "words"),
    [
        (lambda: Controller(walk), TypeError, "inputs must list"),
        (lambda: Controller(walk, []), ValueError, "from 1 to 4,096"),
        (lambda: Controller(walk, iter(int, 1)), ValueError, "from 1 to 4,096"),
        (lambda: Controller(3, WAYS), TypeError, "step must be"),
        (lambda: Controller().explore((0, 0)), TypeError, "frozen dataclass or a NamedTuple"),
        (lambda: Controller().explore(State(Level([[0]]), (0, 0))), TypeError, "must be a Field"),
        (lambda: Controller().explore(State(room(2).field, (5, 5))), ValueError, "is blocked"),
        (lambda: Controller().explore(State(room(2).field, (0.5, 0))), ValueError, "position"),
        (lambda: Controller(lambda *_: None, [0]).explore(room(2)), TypeError, "NoneType is not"),
        (lambda: Controller(walk, WAYS).explore(room(2)._replace(cooldown=[])), TypeError, "hash"),
        (lambda: Controller(walk, WAYS).explore(room(2)).route((1, 1)), TypeError, "one position"),
        (lambda: Controller().explore(room(2), max_states=0), ValueError, "max_states"),
    ],
)
def test_bad_arguments(call, error, words):
    with pytest.raises(error, match=words):
        call()


@pytest.mark.parametrize("question", ["route", "traps", "route_to_trap", "assert_finishable"])
def test_an_answer_is_not_repeated_once_the_level_has_been_edited(question):
    level = Level([[0, 0, 0]], outside="solid", sensors={"exit": [[0, 0, 1]]})
    found = Controller(walk, WAYS).explore(Walker(level.field([[1]]), (0, 0)))
    found.assert_finishable("exit")
    level.draw([[1]], (1, 0))
    with pytest.raises(ValueError, match="explore again"):
        getattr(found, question)("exit")
