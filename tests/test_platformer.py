import pickle
from itertools import accumulate

import numpy as np
import pytest

from pixcol import Level, Mask, Rules, Solid, World
from pixcol.platformer import Buttons, Game, State, Tuning, step

Y, X = np.mgrid[:300, :300]
NONE, LEFT, RIGHT, DOWN, JUMP = (
    Buttons[name] for name in ("NONE", "LEFT", "RIGHT", "DOWN", "JUMP")
)


def player(solid=Y >= 108, at=(100, 100), one_way=None, **tuning):
    return State(Level(solid, one_way=one_way).field(Mask.box(8, 8)), at, tuning=Tuning(**tuning))


def play(state, *runs):
    inputs = [buttons for buttons, frames in runs for _ in range(frames)]
    return list(accumulate(inputs, step, initial=state))


def rise(states):
    return states[0].position[1] - min(state.position[1] for state in states)


@pytest.mark.parametrize(("held", "height"), [(1, 4), (5, 11), (10, 20), (20, 31), (60, 35)])
def test_jumps_rise_as_the_reference_demos_do(held, height):
    for waited in range(9):
        states = play(player(), (NONE, waited), (JUMP, held), (NONE, 80))
        assert abs(rise(states) - height) <= 1
        assert states[-1].position == (100, 100)


def test_walking():
    assert play(player(), (RIGHT, 10), (LEFT, 3), (LEFT | RIGHT, 5))[-1].position == (107, 100)


@pytest.mark.parametrize("sign", [-1, 1])
def test_a_slide(sign):
    states = play(player(), (RIGHT if sign > 0 else LEFT, 1), (DOWN | JUMP, 1), (NONE, 40))
    assert (states[-1].position[0] + states[-1].remainder[0]) - states[1].position[0] == 31.5 * sign


def test_a_jump_or_a_ledge_ends_a_slide():
    jumped = play(player(), (DOWN | JUMP, 1), (NONE, 3), (JUMP, 60))
    assert (jumped[-1].position[0], rise(jumped) > 30) == (106, True)
    assert play(player((Y >= 108) & (X < 106)), (DOWN | JUMP, 1), (NONE, 30))[-1].position[0] == 106


@pytest.mark.parametrize(("wall", "into", "out"), [(X >= 108, RIGHT, -6), (X < 100, LEFT, 6)])
def test_a_wall_jump(wall, into, out):
    states = play(player(wall), (JUMP | into, 6), (JUMP, 50))
    assert abs(rise(states) - 34) <= 1
    assert states[-1].position[0] == 100 + out


@pytest.mark.parametrize("frames", [0, 3])
def test_coyote_time(frames):
    start = player((Y >= 108) & (X < 101), coyote_frames=frames)
    jumps = [rise(play(start, (RIGHT, 1 + late), (JUMP | RIGHT, 40))) > 9 for late in range(6)]
    assert jumps == [late < frames for late in range(6)]


@pytest.mark.parametrize("frames", [0, 3])
def test_jump_buffer(frames):
    start = player(at=(100, 90), buffer_frames=frames)
    landing = [state.position[1] for state in play(start, (NONE, 30))].index(100)
    jumps = [rise(play(start, (NONE, landing - early), (JUMP, 40))) > 9 for early in range(6)]
    assert jumps == [early <= frames for early in range(6)]


def test_holding_jump_does_not_jump_again():
    assert rise(play(player(), (JUMP, 200))[100:]) == 0


def test_down_and_jump_drops_through_a_platform():
    states = play(player(Y >= 150, one_way=Y == 108), (DOWN | JUMP, 1), (NONE, 60))
    assert states[-1].position == (100, 142)


def test_a_ceiling_ends_a_jump_but_a_corrected_corner_does_not():
    for gap in range(6, 12):
        solid = (Y >= 108) | ((100 - gap > Y) & (X < 102))
        assert rise(play(player(solid), (JUMP, 60))) == gap
        assert rise(play(player(solid, rule=Rules(corner_correction=2)), (JUMP, 60))) > 30


def test_states_are_values():
    start = player()
    assert len({step(start, JUMP), step(start, JUMP), step(start, LEFT), start}) == 3


@pytest.mark.parametrize("down", [(0, -1), (1, 0), None])
def test_a_field_with_another_down_is_refused(down):
    with pytest.raises(ValueError, match=r"needs a field with down=\(0, 1\)"):
        step(State(Level([[0]]).field([[1]], down=down), (0, 0)), Buttons.NONE)


def test_the_version_of_a_pickle_is_stored_but_is_no_attribute():
    start = player(gravity=0.25)
    data = pickle.dumps(start)
    loaded = pickle.loads(data)
    assert (loaded, b"version" in data) == (start, True)
    assert not any(hasattr(value, "version") for value in (loaded, loaded.tuning))


def test_in_a_game_solids_carry_push_and_crush_the_player():
    world = World(Level(Y >= 108, outside="solid"))
    world.add(Solid(Mask.box(8, 8), (280, 100), velocity=(1, 0)))
    game, seen = Game(world, Mask.box(8, 8), (290, 100)), []
    for _ in range(5):
        game.update(NONE)
        seen.append((game.state.position[0], game.crushed))
    assert seen == [(290, False), (290, False), (291, False), (292, False), (292, True)]
