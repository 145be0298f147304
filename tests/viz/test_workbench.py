"""The workbench, driven by the messages that its browser half sends."""

import copy
import inspect
import random
import re
import time
from dataclasses import dataclass, replace
from itertools import accumulate
from types import SimpleNamespace

import numpy as np
import pytest
from widgets import View, stroke

from pixcol import Area, Body, Level, Mask, Solid, World, platformer, viz
from pixcol._draw import canvas as colors
from pixcol.platformer import Buttons, State, Tuning, step
from pixcol.reach import Controller

GRID = np.full((12, 30), -1)
GRID[10:, :14] = GRID[10:, 17:] = 0
EXIT = Mask.box(8, 16).shift((224, 64))
LEVEL = Level.from_tiles(GRID, [Mask.box(8, 8)], sensors={"exit": EXIT})
START = State(LEVEL.field(Mask.box(8, 8)), (20, 72))
INPUTS = [(dx, jump) for dx in (0, 1, -1) for jump in (False, True)]
CONSTANTS = SimpleNamespace(SPEED=2)


@dataclass
class Physics:
    gravity: float = 0.5
    jump: int = 5


class Game:
    """A mutable game, with settings of its own and others that all its copies share."""

    def __init__(self):
        self.world, self.settings, self.vy = World(copy.deepcopy(LEVEL)), Physics(), 0
        self.held = False
        self.flag = self.world.add(Area(Mask.box(8, 80), (200, 0)))
        self.hero = Body(self.world.field(Mask.box(8, 8)), (20, 72))

    def update(self, input):
        dx, jump, self.held = input[0], input[1] and not self.held, input[1]
        on_ground = not self.hero.field.can_step(self.hero.position, (0, 1))
        self.vy = -self.settings.jump if jump and on_ground else self.vy + self.settings.gravity
        if self.hero.move((dx * CONSTANTS.SPEED, self.vy)).on_ground:
            self.vy = 0
        if self.hero.position[0] < 4:
            raise IndexError("<b>off the map</b>")


OWN = Controller(Game.update, INPUTS, player="hero")


class Bench(View):
    def __init__(self, *arguments, **options):
        super().__init__(viz.Workbench(*arguments, **options))

    def play(self, keys, frames):
        return self.send(type="play", frames=[keys.split()] * frames, run=1)

    def set(self, name, value):
        return self.send(type="set", index=list(self.widget.settings).index(name), value=value)

    def playtest(self):
        self.send(type="playtest")
        while self.widget._controls["searching"]:
            time.sleep(0.01)
            self.send(type="poll")
        return self.widget._controls["report"]

    @property
    def position(self):
        return self.widget._timeline.play.position

    @property
    def labels(self):
        return [command[-1] for command in self.commands("arc") + self.commands("ring")]

    def copied_test(self):
        exec(self.send(type="copy")["source"], names := {})
        return names["test_what_was_played"]


def test_keys_play_the_controller_and_scrubbing_shows_each_frame():
    bench = Bench(Controller(), START)
    bench.play("right", 50), bench.play("right z", 30), bench.play("", 170)
    inputs = [Buttons.RIGHT] * 50 + [Buttons.RIGHT | Buttons.JUMP] * 30 + [Buttons.NONE] * 170
    states = list(accumulate(inputs, step, initial=START))
    assert bench.widget.inputs == tuple(inputs)
    for frame in 250, 60, 130, 0, 121, 10:
        assert f"at {states[frame].position}" in bench.send(type="seek", frame=frame)["text"]
    assert bench.widget._scene["text"].endswith("input Buttons.RIGHT, on_ground")
    assert bench.color_at(*states[10].position) == colors.STOP
    bench.play("left", 5)
    assert (len(bench.widget.inputs), bench.position) == (15, (25, 72))


def test_the_clock_plays_a_tap_and_waits_for_the_page():
    bench = viz.Workbench(Controller(), START, fps=240)
    run = {"type": "run", "mode": "play", "run": 1, "seen": -355}  # It may run 360 ticks ahead.
    with bench._lock:
        bench._handle(run | {"keys": ["right", "z"]})
        bench._handle(run | {"keys": ["right"]})
        thread = bench._clock.thread
    thread.join(30)
    assert (thread.is_alive(), bench._scene["tick"]) == (False, 5)
    assert bench.inputs[:2] == (Buttons.RIGHT | Buttons.JUMP, Buttons.RIGHT)


def test_a_death_ends_the_run_and_a_restart_keeps_the_changes():
    bench = Bench(Controller(), START)
    bench.play("right", 10), bench.set("walk_speed", 2), bench.play("right", 42)
    scene = bench.play("", 500)
    assert (scene["ends_run"], "died" in scene["text"], scene["frames"] < 500) == (1, True, True)
    bench.send(type="restart"), bench.play("right", 10)
    assert bench.position == (40, 72)


@pytest.mark.parametrize("speed", [2.125, 3])
def test_the_arcs_are_those_of_real_jumps(speed):
    bench = Bench(Controller(), replace(START, position=(2, 60)))  # It lands first.
    bench.set("jump_speed", speed)
    for label, held in zip(bench.labels, (200, 1), strict=True):
        inputs = [Buttons.RIGHT | Buttons.JUMP] * held + [Buttons.RIGHT] * 200
        first = replace(START, position=(2, 72), tuning=Tuning(jump_speed=speed))
        path = [state.position for state in accumulate(inputs, step, initial=first)]
        high, far = 72 - min(y for _, y in path), next(x for x, y in path[5:] if y == 72) - 2
        assert label.endswith(
            f"{high} px high, {far} px far ({high / 8:.1f} and {far / 8:.1f} tiles)"
        )


def test_painting_changes_a_copy_that_can_be_taken_away():
    bench = Bench(Controller(), START)
    bench.send(**stroke((43, 75), (43, 66), tiles=True))
    bench.send(**stroke((60, 30), (70, 30), layer=1, tiles=True))
    bench.send(**stroke((226, 66), (226, 66), layer=2, solid=False, tiles=True))
    bench.play("right", 30)
    assert (bench.position, bench.color_at(41, 65)) == ((32, 72), colors.SOLID)
    bench.send(type="seek", frame=3)
    level = bench.widget.level
    assert level.to_mask().difference(LEVEL.to_mask()).bounds() == (40, 64, 8, 16)
    assert level.to_mask(layer="one_way").bounds() == (56, 24, 16, 2)
    assert (level.to_mask(layer="exit").count(), LEVEL.to_mask(layer="exit").count()) == (64, 128)


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("kind", ["pure", "mutable", "shared"])
def test_any_session_can_be_scrubbed_and_copied_as_a_test(kind, seed, monkeypatch):
    monkeypatch.setattr(CONSTANTS, "SPEED", 2)
    controller, start = (Controller(), START) if kind == "pure" else (OWN, Game())
    bench = Bench(controller, start, settings=CONSTANTS if kind == "shared" else None)
    bench.send(type="arcs", shown=False)
    rng, seen = random.Random(seed), [bench.position]
    for _ in range(24):
        action = rng.random()
        if action < 0.6:
            keys = rng.choice(["right", "right z", "z", "", "left" if seen[-1][0] > 70 else ""])
            for _ in range(rng.randrange(1, 20)):
                frame = bench.play(keys, 1)["frame"]
                seen[frame:] = [bench.position]
        elif action < 0.8:
            bench.set(rng.choice(list(bench.widget.settings)[:2]), rng.choice([1, 2, 3]))
        elif action < 0.9:
            bench.send(**stroke(*[(rng.randrange(100, 140), 82)] * 2))
        else:
            frame = bench.send(type="seek", frame=rng.randrange(len(seen)))["frame"]
            assert bench.position == seen[frame]
            frame = bench.play("", 1)["frame"]
            seen[frame:] = [bench.position]
    test = bench.copied_test()
    CONSTANTS.SPEED = 2
    shared = (CONSTANTS, monkeypatch) if "settings" in test.__code__.co_varnames else ()
    test(controller, start, *shared)
    assert (START.field.level.to_mask().count(), Physics()) == (54 * 64, Game().settings)
    if kind != "pure":
        assert (start.hero.position, start.settings) == ((20, 72), Physics())
        assert start.world.level.to_mask() == LEVEL.to_mask()


def test_the_copied_test_fails_when_the_level_changes():
    bench = Bench(Controller(), LEVEL)
    bench.play("right", 40)
    test, walled = bench.copied_test(), copy.deepcopy(LEVEL)
    test(LEVEL)
    walled.draw(Mask.box(2, 40), (30, 40))
    with pytest.raises(AssertionError):
        test(walled)


def places(kind, game, deadly_x, exit_x):
    """A goal and a death of each kind, which do not change how the player moves."""
    found = []
    for name, x in ("flag", exit_x), ("saw", deadly_x):
        mask = Mask.box(2, 80).shift((x, 0))
        game.world.level.draw(mask, (0, 0), layer=name)
        area = game.world.add(Area(Mask.box(2, 80), (x - 30, 0), velocity=(1, 0)))
        choices = {"sensor": name, "mask": mask, "area": area}
        found.append(choices.get(kind, lambda game, x=x: game.hero.position[0] in (x, x + 1)))
    return {"goal": found[0], "avoid": found[1]}


class Sawmill(Game):
    def __init__(self):
        super().__init__()
        sensors = {"flag": Mask.box(1, 1), "saw": Mask.box(1, 1)}
        self.world = World(
            Level(Mask.box(240, 8).shift((0, 80)).crop((0, 0, 240, 88)), sensors=sensors)
        )
        self.hero = Body(self.world.field(Mask.box(8, 8)), (20, 72))

    def update(self, input):
        self.world.step()
        super().update(input)


@pytest.mark.parametrize("kind", ["sensor", "mask", "area", "function"])
def test_the_copied_test_fails_if_the_run_ends_otherwise(kind):
    def copied(*xs):
        controller, start = Controller(Sawmill.update, INPUTS, player="hero"), Sawmill()
        bench = Bench(controller, start, **places(kind, start, *xs))
        bench.play("right", 9), bench.set("jump", 4), bench.play("right", 90)
        test = bench.copied_test()

        def run(*xs):
            given = places(kind, start := Sawmill(), *xs)
            test(controller, start, **{name: given[name] for name in given if name in wanted})

        wanted = inspect.signature(test).parameters
        return run

    winning, dying = copied(200, 100), copied(70, 100)
    winning(200, 100), dying(70, 100)
    with pytest.raises(AssertionError, match="the player dies in frame"):
        winning(70, 100)
    with pytest.raises(AssertionError, match="without meeting the goal"):
        winning(200, 180)
    with pytest.raises(pytest.fail.Exception, match="DID NOT RAISE"):
        dying(200, 100)


def test_the_platformer_meets_the_moving_areas_of_its_world():
    world = World(LEVEL)
    saw = world.add(Area(Mask.box(4, 80), (60, 0), velocity=(-2, 0)))
    bench = Bench(Controller(), world, avoid=[saw])
    bench.play("", 5), bench.set("gravity", 1)
    assert "died" in bench.play("", 60)["text"]
    bench.copied_test()(world, [saw])
    assert (saw.position, len(world.bodies)) == ((60, 0), 0)


def test_the_copied_test_takes_a_game_with_a_font():
    font = pytest.importorskip("pygame.font")
    font.init()
    game = Game()
    game.font = font.Font(None, 12)
    bench = Bench(OWN, game)
    bench.play("right", 3)
    bench.copied_test()(OWN, game)


def test_an_exception_is_shown_and_copied():
    bench = Bench(OWN, Game())
    assert bench.play("left", 50)["text"].endswith("raised IndexError: <b>off the map</b>")
    with pytest.raises(IndexError):
        bench.copied_test()(OWN, Game())
    bench.send(type="seek", frame=4), bench.play("right", 1)
    assert bench.position == (14, 72)


def test_the_platformer_rides_in_a_world_and_is_scaled_to_its_tiles():
    world = World(Level.from_tiles([[-1] * 9] * 3, [Mask.box(64, 64)]))
    world.add(Solid(Mask.box(200, 8), (0, 128), velocity=(1, 0)))
    bench = Bench(Controller(), world)
    bench.play("", 10), bench.set("gravity", 2), bench.play("right", 2)
    assert bench.position == (48 + 12 + 2 * 8, 64)
    assert (bench.color_at(205, 130), world.solids[0].position) == (colors.MOVING, (0, 128))
    bench.copied_test()(world)
    with pytest.raises(ValueError, match="does not move the members"):
        viz.Workbench(Controller(), State(world.field([[1]]), (0, 0)))


def test_the_platformer_starts_inside_a_cave():
    cave = Level(Mask.box(100, 60).difference(Mask.box(40, 30), (30, 10)))
    assert Bench(Controller(), cave).position == (30, 32)


def test_being_crushed_is_a_death_in_the_platformers_game():
    world = World(Level(np.zeros((8, 30)), outside="solid"))
    world.add(Solid(Mask.box(8, 8), (10, 0), velocity=(1, 0)))
    game = platformer.Game(world, Mask.box(8, 8), (20, 0))
    bench = Bench(Controller(), game, avoid=Mask.box(1, 1))
    assert re.search(r"frame 5 of 5.*died", bench.play("", 20)["text"], re.S)
    bench.copied_test()(game, Mask.box(1, 1))


def test_the_camera_follows_and_sends_at_most_a_few_tiles_a_frame():
    floor = Level(Mask.box(4000, 8).shift((0, 80)))
    bench = Bench(Controller(), replace(START, field=floor.field(Mask.box(8, 8))))
    bench.set("walk_speed", 3)
    for _ in range(200):
        scene = bench.play("right", 1)
        assert len(scene["added"]) <= 1
    assert 300 < (bench.position[0] - scene["corner"][0]) * scene["scale"] < 600
    assert bench.color_at(bench.position[0] + 30, 82) == colors.SOLID


@pytest.mark.slow
def test_a_playtest_sees_the_edits_and_its_routes_can_be_taken_over():
    game = Game()
    bench = Bench(OWN, game, game.flag, max_steps=20_000)
    assert re.match(r"A route of .*Fault 1: IndexError", bench.playtest(), re.S)
    assert bench.color_at(60, 70) == colors.REACHED
    assert "fault 1" in bench.labels
    assert bench.widget._controls["choices"][1:] == ["the route", "the route to fault 1"]
    bench.send(type="show", index=1)
    assert not bench.commands("arc")  # They would be mistaken for the route.
    assert "reached the goal" in bench.send(type="seek", frame=10_000)["text"]
    bench.send(type="seek", frame=5), bench.play("", 1)
    assert bench.widget.inputs[:5] == bench.widget.playtest.route.inputs[:5]
    bench.send(**stroke((90, 0), (90, 80), tiles=True))
    assert bench.widget._controls["report"].startswith("From before your last change")
    assert bench.playtest().startswith("The goal was not found in")


@pytest.mark.slow
def test_a_tight_jump_is_marked_with_its_window():
    bench = Bench(OWN, Game(), "exit", max_steps=60_000)
    bench.set("jump", 3), bench.play("right", 12)
    report = bench.playtest()
    narrowest = min(window.frames for window in bench.widget.playtest.windows)
    assert any(label.startswith(f"{narrowest} frame") for label in bench.labels)
    assert f"narrowest timing window is about {narrowest} frame" in report

    tight = [window for window in bench.widget.playtest.windows if window.frames < 6]
    assert report.count("Tight window") == len(tight)
    for index, window in enumerate(tight, 2):
        assert bench.widget._controls["choices"][index].endswith(f"at {window.position}")
        assert bench.send(type="show", index=index)["frame"] == max(window.frame - 45, 0)


def test_neither_tuning_nor_taking_over_a_route_loses_what_was_played():
    bench = Bench(OWN, Game(), Mask.box(1, 80).shift((60, 0)), max_steps=3000)
    bench.play("z", 9), bench.send(type="seek", frame=2), bench.playtest()
    played = bench.widget.inputs
    bench.send(type="show", index=1), bench.set("gravity", 2)
    assert (bench.widget.inputs, bench.widget._controls["choice"]) == (played, 1)
    for _ in range(2):
        bench.play("right", 3)
        scene = bench.send(type="show", index=bench.widget._choices.index("earlier run 1"))
        assert (scene["frames"], bench.position) == (9, OWN.replay(Game(), played).positions[-1])
        assert bench.widget._timeline.play.state.settings.gravity == 2


@pytest.mark.parametrize("first_look", [300, 20_000])
@pytest.mark.slow
def test_a_long_playtest_follows_a_short_one_only_if_that_was_not_enough(first_look, monkeypatch):
    monkeypatch.setattr("pixcol.viz._workbench.search._FIRST_LOOK_STEPS", first_look)
    limits, reports, playtest = [], [], Controller.playtest

    def noting(*arguments, **options):
        limits.append(options["max_steps"])
        reports.append(bench.send(type="poll") and bench.widget._controls["report"])
        return playtest(*arguments, **options)

    monkeypatch.setattr(Controller, "playtest", noting)
    tunnel = Level(np.zeros((1, 60)), outside="solid", sensors={"exit": [[0] * 59 + [1]]})
    walker = Controller(inputs=[Buttons.LEFT, Buttons.RIGHT])
    bench = Bench(walker, State(tunnel.field([[1]]), (0, 0)), "exit", max_steps=50_000)
    assert bench.playtest().startswith("A route of")
    assert limits == ([300, 50_000] if first_look == 300 else [20_000])
    assert ("Searching on" in reports[-1], "limit" in reports[-1]) == (first_look == 300, False)


def test_a_change_stops_the_playtest():
    bench = Bench(Controller(), START, "exit")
    bench.send(type="playtest")
    search = bench.widget._search
    bench.set("gravity", 1)
    search._thread.join(30)
    assert (search.is_running, search.findings, bench.widget.playtest) == (False, None, None)


def test_a_game_without_pixcol():
    @dataclass
    class Dot:
        x: float = 0
        y: float = 0
        speed: float = 1.5

        def update(self, way):
            self.x += self.speed * {"idle": 0, "left": -1, "right": 1}[way]

    bench = Bench(Controller(Dot.update, ["idle", "left", "right"]), Dot(), settings="speed")
    bench.play("right", 2), bench.set("speed", 4), bench.play("right", 1)
    assert (bench.position, bench.widget.level, bench.widget._controls["layers"]) == (
        (7, 0),
        None,
        [],
    )
    assert bench.widget._repr_mimebundle_()[0]["image/png"].startswith(b"\x89PNG")


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"settings": "tunning"}, "names 'tunning', which the start lacks"),
        ({"settings": "held"}, "no number and holds none"),
        ({"settings": Tuning()}, "must be part of the start"),
        ({"controls": lambda held: 7}, "not one of the controller's inputs"),
        ({"fps": 0}, "fps must be"),
        ({"tile_size": (0, 8)}, "tile_size must be"),
        ({"tile_size": 0}, "tile_size must be"),
    ],
)
def test_bad_options(options, words):
    with pytest.raises((TypeError, ValueError), match=words):
        viz.Workbench(Controller(), START, **options)
