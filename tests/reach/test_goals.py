"""What each kind of goal means, and what is crossed between two frames."""

import math

import numpy as np
import pytest
from controllers import Walker

from pixcol import Area, Level, Mask, World, load_objects
from pixcol.reach import Controller

pytestmark = pytest.mark.filterwarnings("ignore:.*is called for each state")

BEAM = Mask([[1]]).shift((12, 0))
LEVEL = Level(np.zeros((1, 41), bool), outside="solid", sensors={"beam": BEAM})
FIELD = LEVEL.field([[1]])


def moves(field, x):
    return field.move((x, 0), (8, 0)).position


def moves_twice(field, x):
    return field.move(field.move((x, 0), (6, 0)).position, (2, 0)).position


def measures(field, x):
    return x + (field.move((x, 0), (8, 0)).position[0] - x), 0


def clamps(field, x):
    return moves(field, x)[0], 0


def sweeps(field, x):
    return field.sweep((x, 0), (x + 8, 0)).position


def steps(field, x):
    for _ in range(8):
        x += not field.blocked((x + 1, 0))
    return x, 0


def holds_its_field(_, x):
    return moves(FIELD, x)


def teleports(field, x):
    return (x, 0) if field.blocked((x + 8, 0)) else (x + 8, 0)


def looks_ahead(field, x):
    field.move((x, 0), (20, 0))
    return teleports(field, x)


def player_of(advance, is_traceable=True):
    def step(state, _):
        x, _ = state.position
        return Walker(state.field, advance(state.field, x if is_traceable else int(math.fabs(x))))

    return Controller(step, [0])


@pytest.mark.parametrize("is_traceable", [True, False])
@pytest.mark.parametrize(
    "advance",
    [moves, moves_twice, measures, clamps, sweeps, steps, holds_its_field, teleports, looks_ahead],
)
def test_a_sensor_is_met_by_crossing_it(advance, is_traceable):
    player, start = player_of(advance, is_traceable), Walker(FIELD, (0, 0))
    found, crosses = player.explore(start), advance not in (teleports, looks_ahead)
    route = found.route("beam")
    assert (found.states, route and len(route.inputs)) == (6, 2 if crosses else None)
    assert player.explore(start, avoid="beam").states == (2 if crosses else 6)


@pytest.mark.parametrize("is_traceable", [True, False])
@pytest.mark.parametrize("advance", [moves, steps])
def test_an_area_of_the_world_is_met_by_crossing_it(advance, is_traceable):
    world = World(Level(np.zeros((1, 41), bool), outside="solid"))
    beam = world.add(Area([[1]], (12, 0)))
    player, start = player_of(advance, is_traceable), Walker(world.field([[1]]), (0, 0))
    assert len(player.explore(start).route(beam).inputs) == 2
    assert player.explore(start, avoid=[beam]).states == 2


def test_a_mask_an_object_or_a_loose_area_is_met_by_overlapping_it(tmp_path):
    player, start = player_of(moves), Walker(FIELD, (0, 0))
    (tmp_path / "map.tmx").write_text(
        '<map width="8" height="8" tilewidth="8" tileheight="8"><objectgroup>'
        '<object x="23" y="0" width="2" height="1"/></objectgroup></map>'
    )
    (door,) = load_objects(tmp_path / "map.tmx")
    for goal in door, Area(door.mask, (23, 0)), door.mask.shift((23, 0)):
        assert len(player.explore(start).route(goal).inputs) == 3
        assert player.explore(start, avoid=goal).states == 3
    assert player.explore(start).route(BEAM) is None
