"""Results go between processes, and still answer questions."""

import multiprocessing
import pickle
from concurrent.futures import ProcessPoolExecutor
from functools import cache, partial

import numpy as np
import pytest
from controllers import GAMES, JUMPS, TALL, Jumper, jump, random_level

from pixcol import Mask
from pixcol.reach import Controller, Undecided

GOAL = Mask.box(3, 14).shift((12, 0))
SLOW = "windy", "wavy", "duck", "own_rule", "exact_type"


def answers(found):
    route, to_trap = found.route(GOAL), found.route_to_trap("exit")
    return found.states, found.positions, route and route.inputs, to_trap and to_trap.inputs


def starts():
    levels = (random_level(np.random.default_rng(seed)) for seed in range(4))
    return [Jumper(level.field(TALL), (0, 0)) for level in levels]


@pytest.mark.filterwarnings("ignore:.*is called for each state")
@pytest.mark.parametrize(
    "name", ["dash", *(pytest.param(it, marks=pytest.mark.slow) for it in SLOW)]
)
def test_a_pickled_result_gives_the_same_answers(name):
    player, start = GAMES[name](random_level(np.random.default_rng(1)))
    found = player.explore(start, avoid="spikes")
    again = pickle.loads(pickle.dumps(pickle.loads(pickle.dumps(found))))
    assert answers(again) == answers(found)
    assert found.route(GOAL)


def test_a_pickled_result_keeps_its_limit_and_notices_an_edit():
    found = Controller(jump, JUMPS).explore(starts()[0], max_states=5)
    with pytest.raises(Undecided, match="more than 5 states"):
        pickle.loads(pickle.dumps(found)).route(GOAL)
    found.start.field.level.draw([[1]], (0, 0))
    with pytest.raises(ValueError, match="has changed"):
        pickle.loads(pickle.dumps(found)).route(GOAL)


explore = partial(Controller(jump, JUMPS).explore, region=(-4, -8, 28, 25), progress=False)


@cache
def answers_in_one_process():
    return [answers(explore(start)) for start in starts()]


@pytest.mark.slow
def test_levels_can_be_spread_over_a_process_pool():
    with ProcessPoolExecutor(2, multiprocessing.get_context("spawn")) as pool:
        results = list(pool.map(explore, starts()))
    assert [*map(answers, results)] == answers_in_one_process()


@pytest.mark.slow
@pytest.mark.parametrize("scheduler", ["threads", "processes"])
def test_levels_can_be_spread_with_dask(scheduler):
    dask = pytest.importorskip("dask")
    tasks = [dask.delayed(explore)(start) for start in starts()]
    results = dask.compute(*tasks, scheduler=scheduler, num_workers=2)
    assert [*map(answers, results)] == answers_in_one_process()
