"""States, positions, routes and traps equal those of a plain search."""

import warnings

import numpy as np
import pytest
from controllers import GAMES, Walker, random_level
from plain_search import PlainSearch, advance, meets

from pixcol import Level, Mask, load
from pixcol.platformer import State
from pixcol.reach import Controller
from pixcol.reach._exact import learner

QUICK = "dash", "key and door", "windy", "wavy"
UNTRACEABLE = {"wavy", "exact_type"}


def points(mask):
    x, y = mask.origin
    return {(column - x, row - y) for row, column in np.argwhere(np.asarray(mask)).tolist()}


def length(route):
    return route and len(route.inputs)


def check_route(route, controller, start, avoid):
    assert route.states[0] is start
    assert list(route.states[1:]) == list(map(controller.step, route.states, route.inputs))
    assert avoid is None or not any(meets(state, avoid) for state in route.states)


def as_shape(given, level):
    """The plain search is given a sensor's name where `explore` is given only its pixels."""
    return level.to_mask(layer=given) if given in ("key", "spikes") else given


def check_game(name, seed):
    """Returns which kinds of answer it saw."""
    rng = np.random.default_rng(seed)
    controller, start = GAMES[name](level := random_level(rng))
    x, _ = rng.integers(12, size=2).tolist()
    avoid = [None, "spikes", ["spikes", lambda state: state.position == (x, 5)]][seed % 3]
    region = (-4, -8, 28, 25) if seed % 2 else (-1, -3, 18, 17)
    if avoid and meets(start, avoid):
        avoid = None
    deaths = as_shape(avoid, level) if seed % 4 > 1 else avoid
    found = controller.explore(start, avoid=deaths, region=region, progress=False)
    plain = PlainSearch(controller, start, found.region, avoid)
    assert (found.complete, found.states) == (True, len(plain.states))
    assert points(found.positions) == plain.positions

    def far_and_falling(state):
        speed = state.velocity[1] if isinstance(state, State) else getattr(state, "vy", 2)
        return state.position[0] > x + 4 and speed > 1

    seen = set()
    for goal in "exit", "key", far_and_falling:
        given = as_shape(goal, level)
        route, frames = found.route(given), plain.fewest_frames(goal)
        assert length(route) == frames
        if route:
            check_route(route, controller, start, avoid)
        if frames:
            last, crossed = advance(controller.step, route.states[-2], route.inputs[-1])
            assert meets(last, goal, crossed)
        traps, to_trap = points(found.traps(given)), found.route_to_trap(given)
        assert (traps, length(to_trap)) == plain.traps(goal)
        if to_trap:
            check_route(to_trap, controller, start, avoid)
            assert to_trap.states[-1].position in traps
            assert not any(meets(state, goal) for state in to_trap.states)
        seen.add((route is not None, bool(traps)))
    return seen


def check_games(name, seeds):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        seen = set().union(*(check_game(name, seed) for seed in seeds))
    assert bool(caught) == (name in UNTRACEABLE), [str(warning.message) for warning in caught]
    return seen


@pytest.mark.parametrize("name", QUICK)
def test_one_level(name):
    assert check_games(name, [1])


def test_a_state_that_was_answered_before_its_path_was_traced_keeps_its_successor(monkeypatch):
    monkeypatch.setattr(learner, "_FREE_TRACES", 0)
    assert (False, True) in check_games("dash", [3])


@pytest.mark.slow
@pytest.mark.parametrize("name", GAMES)
def test_many_levels(name):
    seen = check_games(
        name, [0, 2, 3] if name == "platformer" else [0, *range(2 if name in QUICK else 1, 11)]
    )
    assert {(True, False), (False, True)} <= seen


@pytest.mark.slow
def test_traps_behind_chains_of_long_steps():
    def leap(state, dx):
        x, y = state.position
        to = (x + dx, y) if dx else (300 if x % 50 == 7 else x, y)
        return state if state.field.blocked(to) else state._replace(position=to)

    player, goal = Controller(leap, [3, 71, 0]), lambda state: 900 <= state.position[0] < 930
    for seed in range(5):
        solid = np.random.default_rng(seed).random((1, 1000)) < 0.15
        solid[0, :4] = False
        start = Walker(Level(solid, outside="solid").field([[1]]), (0, 0))
        found = player.explore(start)
        traps, frames = PlainSearch(player, start, found.region).traps(goal)
        assert 0 < len(traps) < found.states
        assert (points(found.traps(goal)), length(found.route_to_trap(goal))) == (traps, frames)


@pytest.mark.slow
def test_the_reference_counts(shared):
    player = Controller()
    demo = load(shared / "reference-demo/level.png", outside="solid")
    found = player.explore(State(demo.field(Mask.box(8, 8)), (64, 112)), progress=False)
    assert (found.states, found.positions.count()) == (11_403_563, 7_040)
    assert length(found.route(lambda state: state.position == (29, 8))) == 85

    path = next(shared.rglob("Typical_2D_platformer_example.ldtk"))
    level = load(
        path,
        layer="Collisions",
        level="Your_typical_2D_platformer",
        values=["dirt", "stone"],
        outside="solid",
    )
    found = player.explore(State(level.field(Mask.box(12, 22)), (180, 186)), progress=False)
    assert (found.states, found.positions.count()) == (70_411_025, 70_966)
    assert length(found.route(lambda state: state.position == (836, 137))) == 503
