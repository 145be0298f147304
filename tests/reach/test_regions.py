"""The default region gives no wrong answer: only a fall out of it is a death."""

import math
import operator
import pickle

import pytest
from controllers import JUMPS, Jumper, Walker, jump, walk

from pixcol import Area, Level, Mask, Solid, World
from pixcol.reach import Controller, Undecided
from pixcol.reach._exact import checks

JUMPER = Controller(jump, JUMPS)


def box(x, y, width=1, height=1):
    return Mask.box(width, height).shift((x, y))


def test_stepping_round_the_end_of_a_ledge_is_no_death():
    field = Level(box(0, 0, 9).union(box(0, 30, 9))).field([[1]])
    found = Controller(jump, [(3, False), (-3, False)]).explore(Jumper(field, (4, -1)))
    assert found.route(box(4, 29))
    assert (found.complete, found.route(box(4, -5))) == (True, None)


def test_it_covers_a_worlds_members_and_the_goal():
    world = World(Level(box(0, 0)))
    start, player = Walker(world.field([[1]], down=None), (1, 0)), Controller(walk, [(9, 0)])
    assert len(player.explore(start).route(box(901, 0)).inputs) == 100
    wall = world.add(Solid(Mask.box(1, 9), (500, -4)))
    assert player.explore(start).complete
    world.remove(wall)
    world.add(Area([[1]], (901, 0)))
    assert (901, 0) in player.explore(start).positions


def test_a_fall_is_followed_to_where_step_or_the_goal_looks_out_for_it():
    def wraps(state, way):
        x, y = state.position
        return walk(state._replace(position=(x + 1, -9) if y > 400 else (x, y)), way)

    start = Walker(Level(box(3, 0)).field([[1]]), (0, 0))
    assert Controller(wraps, [(0, 4)]).explore(start).route(box(3, -1))
    found = Controller(walk, [(0, 4)]).explore(start)
    assert len(found.route(lambda state: state.position[1] > 500).inputs) == 126


def test_a_no_that_depends_on_another_way_out_is_undecided():
    level = Level(box(0, 0, 9, 20), outside={"bottom": "solid"}, sensors={"exit": box(5, -1)})
    start = Jumper(level.field([[1]]), (2, -1))
    found = JUMPER.explore(start)
    assert (found.complete, len(found.route("exit").inputs)) == (False, 3)
    for one in found, pickle.loads(pickle.dumps(found)):
        for ask in one.traps, one.route_to_trap, one.assert_finishable:
            with pytest.raises(Undecided, match=r"leave the searched region at \(-65, 1\d\)"):
                ask("exit")
        with pytest.raises(Undecided, match="not a fall"):
            one.route(lambda state: state.position[0] > 200)
    JUMPER.explore(start, region=(-9, -9, 30, 40)).assert_finishable("exit")
    JUMPER.explore(start, avoid=lambda s: abs(s.position[0]) > 30).assert_finishable("exit")


def test_a_way_out_beyond_the_goal_does_not_matter():
    outside = {"left": "solid", "bottom": "solid"}
    level = Level(box(0, 9, 9), outside=outside, sensors={"exit": box(5, -9, 1, 18)})
    JUMPER.explore(Jumper(level.field([[1]]), (0, 8))).assert_finishable("exit")


def test_a_trap_is_reported_although_there_is_a_way_out():
    ground = box(0, 0, 9, 20).difference(box(3, 0, 1, 19))
    level = Level(ground, outside={"bottom": "solid"}, sensors={"exit": box(8, -1)})
    with pytest.raises(AssertionError, match="can get stuck"):
        JUMPER.explore(Jumper(level.field([[1]]), (0, -1))).assert_finishable("exit")


@pytest.mark.parametrize("down", [(0, 1), (0, -1), (1, 0), (-1, 0)])
def test_a_fall_is_whichever_way_down_points(down):
    start = Walker(Level(box(5, 5)).field([[1]], down=down), (0, 0))
    assert Controller(walk, [down]).explore(start).complete
    for way in (-down[0], -down[1]), down[::-1]:
        assert not Controller(walk, [way]).explore(start).complete


@pytest.mark.filterwarnings("ignore:.*is called for each state")
@pytest.mark.parametrize(
    ("fall", "lowest", "is_stuck"),
    [(lambda y: (y + 4) % 240, 236, False), (lambda y: int(min(math.fabs(y + 4), 400)), 400, True)],
    ids=["wraps", "lands"],
)
def test_a_fall_that_step_itself_ends_is_no_death(fall, lowest, is_stuck):
    player = Controller(lambda it, _: it._replace(position=(0, fall(it.position[1]))), [0])
    found = player.explore(Walker(Level([[0]]).field([[1]]), (0, 8)))
    assert (0, lowest) in found.positions
    assert (found.route(lambda state: state.position == (0, 4)) is None) == is_stuck


@pytest.mark.filterwarnings("ignore:.*is called for each state")
@pytest.mark.parametrize(
    ("whole", "left"), [(int, 30), (operator.pos, -60)], ids=["untraced", "traced"]
)
def test_a_warp_far_below_that_only_some_falls_hit_is_found(monkeypatch, whole, left):
    def step(state, dx):
        x, y = state.position
        if (whole(x) - left) // 10 == 0 and whole(y) // 10 == 15:
            return state._replace(position=(0, -9))
        return walk(state, (dx, 6))

    start = Walker(Level(box(0, 0)).field([[1]]), (0, 1))
    monkeypatch.setattr(checks, "DEEPEST_WARP", 100)
    assert Controller(step, [0, 3, -3]).explore(start).route(box(0, -1))


@pytest.mark.filterwarnings("ignore:.*is called for each state")
@pytest.mark.parametrize("whole", [int, operator.pos], ids=["untraced", "traced"])
@pytest.mark.parametrize("to", [(0, -9), (0, 1)], ids=["wraps", "respawns"])
def test_a_fall_of_thousands_of_pixels_is_followed_unless_it_only_respawns(whole, to):
    def step(state, dy):
        return state._replace(position=to) if whole(state.position[1]) > 5000 else walk(state, dy)

    start = Walker(Level(box(0, 0)).field([[1]]), (0, 1))
    found = Controller(step, [(0, 8)]).explore(start)
    wraps = to != start.position
    assert (found.route(box(0, -1)) is not None, (0, 4001) in found.positions) == (wraps, wraps)


@pytest.mark.filterwarnings("ignore:.*is called for each state")
@pytest.mark.parametrize("by", ["the goal", "a flag", "a warp"])
def test_what_happens_far_down_only_with_an_item_is_found(monkeypatch, by):
    """The first player to fall has not fetched the item, which `cooldown` stands for."""

    def is_deep(state):
        return state.cooldown == 1 and state.position[1] // 16 >= 9

    def step(state, dx):
        if by != "the goal" and is_deep(state):
            return state._replace(
                cooldown=2, position=(0, -1) if by == "a warp" else state.position
            )
        state = walk(state, (dx, 6))
        return (
            state._replace(cooldown=1)
            if state.position == (0, -1) and not state.cooldown
            else state
        )

    monkeypatch.setattr(checks, "DEEPEST_WARP", 100)
    level = Level(box(0, 0, 20).union(box(21, 0)), outside={"left": "solid", "right": "solid"})
    found = Controller(step, [0, 1, -1]).explore(Walker(level.field([[1]]), (19, -1)))
    assert found.route(is_deep if by == "the goal" else lambda state: state.cooldown == 2)


def test_a_small_goal_below_and_beside_the_level_is_found():
    def is_there(state):
        return 100 < state.position[1] < 110 and 80 <= state.position[0] < 88

    found = Controller(walk, [(1, 1), (0, 1)]).explore(
        Walker(Level(box(0, 0)).field([[1]]), (0, 1))
    )
    assert is_there(found.route(is_there).states[-1])
    assert found.route(lambda state: state.position == (-1, 0)) is None


@pytest.mark.slow
def test_a_goal_below_is_tried_with_every_set_of_items():
    """`cooldown` stands for the items. The player picks them, and then falls."""

    def step(state, items):
        if state.position == (0, 1):
            state = state._replace(cooldown=items)
        return walk(state, (0, 8))

    found = Controller(step, range(70)).explore(Walker(Level(box(0, 0)).field([[1]]), (0, 1)))
    for items in range(0, 70, 15):
        assert found.route(lambda it, items=items: it.cooldown == items and it.position[1] > 120)


def test_a_player_who_can_fly_back_from_any_depth_leaves_it_undecided():
    player = Controller(walk, [(0, 2), (0, -2), (0, -4)])
    level = Level([[0]], outside={"left": "solid", "right": "solid", "top": "solid"})
    found = player.explore(Walker(level.field([[1]]), (0, 0)))
    with pytest.raises(Undecided, match="can leave the searched region"):
        found.traps(lambda state: False)
