"""What each kind of goal means, and what is crossed between two frames."""

import math
import operator
from itertools import product
from typing import NamedTuple

import numpy as np
import pytest
from controllers import Walker

from pixcol import Area, Body, Level, Mask, World, load_objects
from pixcol.platformer import Buttons, State
from pixcol.reach import Controller, Undecided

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


def moves_many(field, x):
    field.can_step((x, 0), (0, 1))
    return tuple(field.move_many([(x, 0)], (8, 0)).position[0].tolist())


def hops(field, x):
    return (x, 0) if field.blocked((x + 8, 0)) else (x + 8, 0)


def moves_and_hops(field, x):
    return hops(field, field.move((x, 0), (1, 0)).position[0] - 1)


def borrows_a_body(field, x):
    field.can_step((x, 0), (0, 1))
    return Body(field, (x, 0)).move((8, 0)).position


def player_of(advance, is_traceable=True):
    def step(state, _):
        x, _ = state.position
        return Walker(state.field, advance(state.field, x if is_traceable else int(math.fabs(x))))

    return Controller(step, [0])


EITHER_WAY = pytest.mark.parametrize("is_traceable", [True, False])
BEAMS = "beam", BEAM, Area([[1]], (12, 0))


@pytest.mark.parametrize(
    ("advance", "is_traceable"),
    [
        *product([moves, moves_twice, measures, clamps, sweeps, steps, moves_many], [True, False]),
        (holds_its_field, True),
    ],
)
def test_a_thin_place_is_met_by_crossing_it(advance, is_traceable):
    player, start = player_of(advance, is_traceable), Walker(FIELD, (0, 0))
    found = player.explore(start)
    for beam in BEAMS:
        assert (found.states, len(found.route(beam).inputs)) == (6, 2)
        assert player.explore(start, avoid=beam).states == 2


@EITHER_WAY
def test_looking_ahead_or_a_long_teleport_crosses_nothing(is_traceable):
    def step(state, teleports):
        x, y = state.position
        at = (x if is_traceable else int(math.fabs(x))), y
        state.field.move(at, (0 if teleports else 20, 0))
        return Walker(
            hall, (90, 0) if teleports else state.field.move(at, (8 * (x < 8), 0)).position
        )

    hall = Level(np.zeros((1, 99), bool), outside="solid", sensors={"beam": BEAM}).field([[1]])
    for teleports in False, True:
        player, start = Controller(step, [teleports]), Walker(hall, (0, 0))
        for beam in BEAMS:
            assert player.explore(start).route(beam) is None
            assert player.explore(start, avoid=beam).route(lambda it: it.position[0] > 0)


@pytest.mark.parametrize(
    ("advance", "is_traceable"),
    [*product([hops, moves_and_hops, borrows_a_body], [True, False]), (holds_its_field, False)],
)
def test_a_verdict_that_depends_on_a_hop_is_undecided(advance, is_traceable):
    player, start = player_of(advance, is_traceable), Walker(FIELD, (0, 0))
    found, before, beyond = player.explore(start), BEAM.shift((-4, 0)), BEAM.shift((4, 0))
    for beam in BEAMS if advance is hops else BEAMS[:1]:
        careful = player.explore(start, avoid=beam)
        for ask, goal in (found.route, beam), (found.traps, beam), (careful.route, beyond):
            with pytest.raises(Undecided, match=r"past .* a walk or a teleport.*field\.move"):
                ask(goal)
        careful.assert_finishable(before)
        assert careful.route(BEAM.shift((0, -1))) is None
    with pytest.raises(Undecided, match="past 'beam'"):
        player.explore(start, avoid="beam").traps(BEAM.shift((0, -1)))
    assert found.route(lambda state: "beam" in state.field.touching(state.position)) is None


def test_a_route_goes_round_a_death_that_a_hop_may_cross():
    def step(state, way):
        to = state.position[0] + way[0], state.position[1] + way[1]
        return state if state.field.blocked(to) else Walker(state.field, to)

    room = Level(np.zeros((2, 17), bool), outside="solid", sensors={"beam": BEAM}).field([[1]])
    found = Controller(step, [(8, 0), (0, 1), (0, -1)]).explore(Walker(room, (8, 0)), avoid="beam")
    assert found.route(BEAM.shift((4, 0))).positions == ((8, 0), (8, 1), (16, 1), (16, 0))


@EITHER_WAY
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


@EITHER_WAY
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


@pytest.mark.filterwarnings("ignore:.*is called for each state")
@pytest.mark.parametrize("whole", [operator.pos, int], ids=["traced", "untraced"])
def test_to_stand_up_and_dash_in_one_frame_does_not_skip_a_laser(whole):
    sensors = {"laser": Mask.box(1, 1).shift((10, 0)), "exit": Mask.box(1, 2).shift((19, 0))}
    level = Level(Mask.box(20, 2).invert(), outside="solid", sensors=sensors)
    tall, low = (level.field(Mask.box(1, height, origin="bottomleft")) for height in (2, 1))

    def step(state, dx):
        field = tall if dx else low
        x, y = state.position
        return Walker(field, field.move((whole(x), y), (dx, 0)).position)

    player, start = Controller(step, [0, 1, 4]), Walker(tall, (0, 2))
    assert player.playtest(start, "exit", avoid="laser").route is None
    found = player.explore(start, avoid="laser")
    if whole is int:  # Without a trace, the move in the other field is not seen.
        with pytest.raises(Undecided, match="walk or a teleport"):
            found.route("exit")
    else:
        assert found.route("exit") is None
