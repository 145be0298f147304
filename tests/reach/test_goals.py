"""What each kind of goal means, and what is crossed between two frames."""

import math
from typing import NamedTuple

import numpy as np
import pytest
from controllers import Walker

from pixcol import Area, Body, Level, Mask, World, load_objects
from pixcol.platformer import Buttons, State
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
@pytest.mark.parametrize("beam", ["beam", BEAM, Area([[1]], (12, 0))], ids=["name", "mask", "area"])
def test_a_thin_place_is_met_by_crossing_it(advance, is_traceable, beam):
    player, start = player_of(advance, is_traceable), Walker(FIELD, (0, 0))
    found, crosses = player.explore(start), advance not in (teleports, looks_ahead)
    route = found.route(beam)
    assert (found.states, route and len(route.inputs)) == (6, 2 if crosses else None)
    assert player.explore(start, avoid=beam).states == (2 if crosses else 6)


@pytest.mark.parametrize("is_traceable", [True, False])
@pytest.mark.parametrize("advance", [moves, steps])
def test_an_area_of_the_world_is_met_by_crossing_it(advance, is_traceable):
    world = World(Level(np.zeros((1, 41), bool), outside="solid"))
    beam = world.add(Area([[1]], (12, 0)))
    player, start = player_of(advance, is_traceable), Walker(world.field([[1]]), (0, 0))
    assert len(player.explore(start).route(beam).inputs) == 2
    assert player.explore(start, avoid=[beam]).states == 2


def test_a_map_object_is_met_by_crossing_it(tmp_path):
    player, start = player_of(moves), Walker(FIELD, (0, 0))
    (tmp_path / "map.tmx").write_text(
        '<map width="8" height="8" tilewidth="8" tileheight="8"><objectgroup>'
        '<object x="19" y="0" width="2" height="1"/></objectgroup></map>'
    )
    (door,) = load_objects(tmp_path / "map.tmx")
    assert len(player.explore(start).route(door).inputs) == 3
    assert player.explore(start, avoid=door).states == 3


@pytest.mark.parametrize("kind", ["mask", "loose", "member"])
def test_the_platformer_cannot_fall_through_a_laser(kind):
    player = Controller(inputs=[Buttons.NONE])
    for y in range(100, 104):
        world = World(Level(Mask.box(4, 2).shift((0, 120))))
        area = Area(Mask.box(4, 1), (0, y))
        laser = {"mask": area.mask.shift((0, y)), "loose": area}.get(kind) or world.add(area)
        start = State(world.field(Mask.box(4, 1)), (0, 0))
        before, after = player.explore(start).route(laser).positions[-2:]
        assert before[1] < y <= after[1]
        assert player.explore(start, avoid=laser).positions.count() < 100
        assert (0, 119) not in player.explore(start, avoid=laser).positions


def test_only_the_way_that_a_move_takes_counts():
    """It climbs a bump, and so passes over the middle of the straight line."""
    level = Level(Mask.from_text("......\n......\n..#...\n######"), outside="solid")
    player = Controller(
        lambda it, _: Walker(it.field, it.field.move(it.position, (4, 0)).position), [0]
    )
    found = player.explore(Walker(level.field([[1]]), (0, 2)))
    assert [bool(found.route(Mask([[1]]).shift((2, y)))) for y in (0, 1, 2)] == [False, True, False]


def test_an_area_that_is_off_or_ignored_meets_nothing():
    world, player = World(Level(np.zeros((1, 41), bool), outside="solid")), player_of(moves)
    saw, loose = world.add(Area([[1]], (16, 0), group="saws")), Area([[1]], (16, 0))
    ghost = Walker(world.field([[1]], ignores="saws"), (0, 0))
    assert player.explore(ghost, avoid=saw).states == 6
    found = player.explore(ghost)
    assert found.route(saw) is None
    assert len(found.route(loose).inputs) == 2
    loose.position = (20, 0)
    assert len(found.route(loose).inputs) == 3
    loose.enabled = False
    assert found.route(loose) is None


def enters_by_touched(field, x):
    move = field.move((x, 0), (4, 0))
    return (30, 0) if "beam" in move.touched else move.position


def enters_by_touching(field, x):
    end = field.move((x, 0), (4, 0)).position
    return (30, 0) if field.touching(end) else end


@pytest.mark.parametrize("is_traceable", [True, False])
@pytest.mark.parametrize("advance", [enters_by_touched, enters_by_touching])
def test_a_sensor_that_teleports_the_player_is_met(advance, is_traceable):
    found = player_of(advance, is_traceable).explore(Walker(FIELD, (0, 0)))
    for goal in "beam", BEAM:
        assert found.route(goal).positions[-2:] == ((8, 0), (30, 0))


class Collector(NamedTuple):
    field: object
    position: tuple
    touched: frozenset = frozenset()


def test_a_sensor_counts_even_if_the_states_own_touched_leaves_it_out():
    player = Controller(lambda it, _: it._replace(position=moves(it.field, it.position[0])), [0])
    assert len(player.explore(Collector(FIELD, (0, 0))).route("beam").inputs) == 2
    assert player.explore(Collector(FIELD, (0, 0)), avoid="beam").states == 2


class WithBody:
    def __init__(self):
        self.hero = Body(FIELD, (0, 0))

    def update(self, _):
        self.hero.move((8, 0))


@pytest.mark.parametrize("beam", [BEAM, Area([[1]], (12, 0))], ids=["mask", "area"])
@pytest.mark.parametrize(
    ("player", "start"),
    [
        (player_of(moves), Walker(FIELD, (0, 0))),
        (Controller(WithBody.update, [0], player="hero"), WithBody()),
    ],
    ids=["state", "body"],
)
def test_a_playtest_crosses_a_thin_place_too(player, start, beam):
    assert len(player.playtest(start, beam, max_steps=200).route.inputs) == 2
    assert player.playtest(start, BEAM.shift((20, 0)), avoid=beam, max_steps=200).route is None


def test_no_verdict_is_repeated_after_an_edit():
    level = Level(np.zeros((1, 41), bool), outside="solid", sensors={"beam": BEAM})
    found, above = player_of(moves).explore(Walker(level.field([[1]]), (0, 0))), BEAM.shift((0, -1))
    found.assert_finishable("beam")
    assert found.route(above) is None
    level.draw([[1]], (5, 0))
    for ask, goal in (found.assert_finishable, "beam"), (found.route, above):
        with pytest.raises(ValueError, match="has changed"):
            ask(goal)


def test_a_crate_is_refused_in_a_field_that_only_step_holds():
    field = World(LEVEL).field([[1]])
    Body(field, (5, 0), pushable=True)
    with pytest.raises(ValueError, match="can be pushed"):
        player_of(lambda _, x: moves(field, x)).explore(Walker(FIELD, (0, 0)))
