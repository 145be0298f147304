"""Timing windows, against a count of the take-off frames that clear a gap."""

from typing import NamedTuple

import pygame
import pytest

from pixcol import Body, Field, Level, Mask, Rules
from pixcol.platformer import Buttons, State
from pixcol.reach import Controller


class Hopper(NamedTuple):
    field: Field
    position: tuple
    vy: float = 0


def hop(player, input):
    """A held button jumps again on landing."""
    dx, jumps = input
    on_ground = not player.field.can_step(player.position, (0, 1))
    vy = -4 if jumps and on_ground else min(player.vy + 0.5, 4)
    move = player.field.move(player.position, (dx, int(vy)))
    return Hopper(player.field, move.position, 0 if move.blocked_y else vy)


hopper = Controller(hop, [(dx, jumps) for dx in (0, 2, -2) for jumps in (False, True)])
PLAYERS = {
    "hopper": (hopper, Hopper, (2, False), (2, True)),
    "platformer": (Controller(), State, Buttons.RIGHT, Buttons.RIGHT | Buttons.JUMP),
}
REGION = 0, -60, 200, 75


def level_with(gap, *more):
    """Two thin ledges, so that nobody can jump off a wall."""
    ground = Mask.box(90 + gap, 1).difference(Mask.box(gap, 1), (70, 0)).shift((0, 8))
    for mask in more:
        ground = ground.union(mask)
    return Level(ground, sensors={"exit": Mask.box(2, 8).shift((86 + gap, 0))})


def take_off_frames(controller, start, run, jump):
    frames = []
    for frame in range(80):
        positions = controller.replay(start, [run] * frame + [jump] * 70).positions[frame + 1 :]
        x, y = next(position for position in positions if position[1] >= 0)
        if positions[0][1] < 0 and x > 70 and y == 0 and not start.field.can_step((x, y), (0, 1)):
            frames.append(frame)
    return frames


@pytest.mark.parametrize(
    ("name", "gap", "seed"),
    [
        ("hopper", 20, 0),
        *(pytest.param("hopper", 30, seed, marks=pytest.mark.slow) for seed in range(3)),
        pytest.param("platformer", 50, 0, marks=pytest.mark.slow),
        pytest.param("platformer", 56, 1, marks=pytest.mark.slow),
    ],
)
def test_the_narrowest_window_is_that_of_the_gap(name, gap, seed):
    controller, make, run, jump = PLAYERS[name]
    start = make(level_with(gap).field(Mask.box(8, 8)), (10, 0))
    frames = take_off_frames(controller, start, run, jump)
    options = {"region": REGION, "max_steps": 30_000, "seed": seed, "progress": False}
    result = controller.playtest(start, "exit", **options)
    narrowest = min(result.windows, key=lambda window: window.frames)
    assert 1 < len(frames) < 15 and abs(narrowest.frames - len(frames)) <= 2
    middle = controller.replay(start, [run] * frames[len(frames) // 2]).positions[-1]
    assert abs(narrowest.position[0] - middle[0]) <= 2
    assert narrowest.position == result.route.positions[narrowest.frame]
    inputs = result.route.inputs
    changes = [frame for frame in range(1, len(inputs)) if inputs[frame] != inputs[frame - 1]]
    assert [window.frame for window in result.windows] == changes
    with pytest.raises(AssertionError, match=rf"about \d+ at \({narrowest.position[0]}, 0\)"):
        result.assert_finishable(min_window=narrowest.frames + 1)


@pytest.mark.slow
def test_a_tight_short_cut_does_not_count_if_there_is_an_easy_way_round():
    stairs = [Mask.box(30 - 8 * i, 1).shift((70 + 8 * i, 40 - 8 * i)) for i in (0, 2, 3)]
    start = Hopper(
        level_with(30, Mask.box(30, 1).shift((70, 40)), *stairs).field(Mask.box(8, 8)), (10, 0)
    )
    hopper.playtest(start, "exit", region=(0, -60, 200, 120)).assert_finishable(min_window=6)


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(3))
def test_a_stepping_stone_is_used_whether_or_not_random_play_jumped_over_it(seed):
    """The whole gap has a window of two or three frames."""
    start = Hopper(level_with(34, Mask.box(6, 1).shift((84, 0))).field(Mask.box(8, 8)), (10, 0))
    run = hopper.playtest(start, "exit", region=REGION, max_steps=30_000, seed=seed)
    assert min(window.frames for window in run.windows) >= 6


class Runner:
    """It cannot stop. A key hangs at the very top of a jump, and the gate kills without it."""

    def __init__(self):
        self.hero = Body(Level(Mask.box(160, 4).shift((0, 40))).field(Mask.box(4, 6)), (0, 34))
        self.vy, self.has_key, self.held = 0, False, False

    def update(self, jump):
        on_ground = not self.hero.field.can_step(self.hero.position, (0, 1))
        self.vy, self.held = -5 if jump and on_ground and not self.held else self.vy + 1, jump
        if self.hero.move((2, self.vy)).blocked_y:
            self.vy = 0
        self.has_key |= self.hero.position == (60, 19)


class Racer:
    """Seen from above, it must turn one corner at about the right frame to beat the clock."""

    def __init__(self):
        walls = Mask.box(60, 100).shift((0, 4))
        level = Level(Mask.box(64, 104).invert().union(walls), outside="solid")
        self.hero, self.frame = Body(level.field(Mask.box(4, 4), down=None), (0, 0)), 0

    def update(self, way):
        self.hero.move(way)
        self.frame += 1


@pytest.mark.slow
def test_a_miss_that_lands_safely_but_without_the_key_is_a_miss():
    def is_at_the_gate(game):
        return game.hero.position[0] >= 120

    run = Controller(Runner.update, [False, True], player="hero").playtest(
        Runner(), is_at_the_gate, avoid=lambda game: is_at_the_gate(game) and not game.has_key
    )
    assert min(window.frames for window in run.windows) == 2


@pytest.mark.slow
def test_a_miss_that_loses_a_race_is_a_miss():
    racer = Controller(Racer.update, [(0, 0), (2, 0), (-2, 0), (0, 2), (0, -2)], player="hero")
    run = racer.playtest(
        Racer(), lambda game: game.hero.position[1] >= 100, avoid=lambda game: game.frame > 85
    )
    assert [window.frames for window in run.windows] == [6]  # It has five frames to spare.


@pytest.mark.slow
@pytest.mark.parametrize("seed", [1, 3])
def test_hopping_all_the_way_does_not_hide_a_tight_jump(seed):
    """It has no field. Take-offs on frames 18 and 19 clear the spikes."""

    class Flea:
        x = y = vy = 0

        def update(self, input):
            self.vy = -5 if input[1] and self.y == 0 else self.vy + 1
            self.x, self.y = max(self.x + input[0], 0), min(self.y + self.vy, 0)
            self.vy *= self.y < 0

    def is_spiked(flea):
        return flea.y > -4 and 40 <= flea.x < 58

    flea = Controller(Flea.update, hopper.inputs)
    run = flea.playtest(Flea(), lambda flea: flea.x >= 120, avoid=is_spiked, seed=seed)
    assert min(window.frames for window in run.windows) == 2


class Respawns:
    """It has a gap that few take-offs clear, and a fall into that sends the player back."""

    def __init__(self):
        ground = Mask.box(160, 20).difference(Mask.box(47, 20), (60, 0)).shift((0, 40))
        level = Level(ground, outside={"left": "solid", "right": "solid"})
        self.hero = Body(level.field(Mask.box(8, 12)), (10, 28), rule=Rules(step_up=0))
        self.vy = 0

    def update(self, input):
        on_ground = not self.hero.field.can_step(self.hero.position, (0, 1))
        self.vy = -3.5 if input[1] and on_ground else self.vy + 0.35
        if self.hero.move((2 * input[0], self.vy)).blocked_y:
            self.vy = 0
        if self.hero.position[1] > 60:
            self.hero.position, self.vy = (10, 28), 0


class IsPlacedByItsFirstUpdate(Respawns):
    def __init__(self):
        super().__init__()
        self.hero.position = 10, -200

    def update(self, input):
        if self.hero.position == (10, -200):
            self.hero.position = 10, 28
        super().update(input)


@pytest.mark.slow
@pytest.mark.parametrize("cls", [Respawns, IsPlacedByItsFirstUpdate])
def test_a_respawn_is_no_safe_landing(cls):
    def is_across(game):
        return game.hero.position[0] > 140

    def clears(take_off):
        game = cls()
        return any(game.update((1, frame == take_off)) or is_across(game) for frame in range(80))

    inputs = [(way, jump) for way in (0, 1, -1) for jump in (False, True)]
    run = Controller(cls.update, inputs, player="hero").playtest(cls(), is_across)
    truth = sum(map(clears, range(40)))
    assert 0 < truth < 4 and abs(min(window.frames for window in run.windows) - truth) <= 1


class FlipsScreens:
    """A miss of its tight gap drops to the screen below, from which a ladder leads back."""

    def __init__(self):
        self.player, self.screen, self.vy = pygame.Rect(20, 252, 32, 48), 0, 0

    def update(self, input):
        rect, feet = self.player, self.player.bottom + 320 * self.screen
        floor = 300 if feet <= 300 and (rect.left < 200 or rect.right > 372) else 620
        self.vy = -15 if input[1] and feet == floor else min(self.vy + 1, 15) * (feet < floor)
        rect.x, feet = min(max(rect.x + 5 * input[0], 0), 500), min(feet + self.vy, floor)
        feet = 300 if (rect.x, feet) == (0, 620) else feet
        self.screen = int(feet > 340)
        rect.bottom = feet - 320 * self.screen


def test_a_fall_to_the_screen_below_is_no_respawn():
    inputs = [(way, jump) for way in (0, 1, -1) for jump in (False, True)]
    run = Controller(FlipsScreens.update, inputs, player="player").playtest(
        FlipsScreens(), lambda game: (game.player.bottomleft, game.screen) == ((450, 300), 0)
    )
    assert min(window.frames for window in run.windows) > 10
