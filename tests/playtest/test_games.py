"""Whole games, unchanged. Each route is checked by playing it on the user's own object."""

import pickle
from itertools import groupby, pairwise

import pytest
from games import harbour, meadow, summit, warehouse

from pixcol.reach import Controller

slow = pytest.mark.slow


def won(game):
    return game.won


def played(game, route):
    for input in route.inputs:
        game.update(input)
    return game


@slow
def test_a_ferry_is_waited_for():
    tester, game = Controller(harbour.Game.update, harbour.INPUTS, player="hero"), harbour.Game()
    route = tester.find_route(game, won, avoid=lambda game: game.dead, progress=False)
    assert game.frame == 0
    assert played(game, route).won and not game.dead
    # Whatever random play did while the ferry was away, the route only waits.
    assert sum(max(a[0] - b[0], 0) for a, b in pairwise(route.positions)) < 3 * harbour.TILE
    assert len([*groupby(route.inputs)]) <= 8


@slow
@pytest.mark.parametrize("text", [meadow.HILLS, meadow.LOCKED], ids=["hills", "locked"])
def test_sprites_and_groups(text):
    tester, game = Controller(meadow.Game.update, meadow.INPUTS, player="player"), meadow.Game(text)
    route = pickle.loads(pickle.dumps(tester.find_route(game, won, progress=False)))
    assert played(game, route).won and route.states[-1].won
    assert len(route.inputs) < 300 and len([*groupby(route.inputs)]) <= 6
    assert {"walls", "exits"} <= {layer.label for layer in route._picture().start.layers}


@slow
@pytest.mark.parametrize("name", ["CHASM", "CRYSTALS", "CHIMNEY"])
def test_precision_platforming_with_a_dash(name):
    tester = Controller(summit.Game.update, summit.INPUTS, player="climber")
    game = summit.Game(getattr(summit, name))
    route = tester.find_route(game, "exit", avoid="spikes", progress=False)
    assert "dash" in {button for _, _, button in route.inputs}
    climber = played(game, route).climber
    assert climber.field.touching(climber.position) == {"exit"}


@slow
def test_a_crate_in_a_corner_is_a_trap():
    game = warehouse.Game("\n".join(["######", "#S   #", "# C  #", "#   .#", "######"]))
    tester = Controller(warehouse.Game.update, warehouse.INPUTS)
    run = tester.playtest(game, warehouse.Game.is_solved, progress=False)
    ((x, y),) = run.route_to_trap.states[-1].crates
    assert x == 1 or y == 1
    assert played(game, run.route).is_solved()


@slow
def test_every_coin_can_be_collected():
    rows = ["#" * 30, "#" + " " * 28 + "#", "#o o o o o o o  o o o o o o o#", "#" + " " * 28 + "#"]
    game = harbour.Game("\n".join([*rows, "# o o o o o o S  o o o o o o #", "#" * 30]))
    tester = Controller(harbour.Game.update, harbour.INPUTS, player="hero")
    route = tester.find_route(game, lambda game: game.coins == 26, max_steps=300_000)
    assert played(game, route).coins == 26
