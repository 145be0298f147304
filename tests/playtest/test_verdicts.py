"""Routes, traps and faults on small levels whose answers are known."""

import pickle
import re
from concurrent.futures import ProcessPoolExecutor
from io import BytesIO
from itertools import groupby
from types import SimpleNamespace
from typing import NamedTuple

import controllers
import numpy as np
import pytest
from PIL import Image

from pixcol import Area, Body, Field, Level, MapObject, Mask, Solid, World
from pixcol.reach import Controller, Undecided

JUMPS = [(dx, jump) for dx in (0, 1, -1) for jump in (False, True)]


class Game:
    """The hero is one pixel, and jumps three high. E is the exit, ^ spikes and K a key for D."""

    def __init__(self, text, outside="solid"):
        grid = np.array([list(row) for row in text.split()])
        sensors = {"exit": grid == "E", "spikes": grid == "^", "key": grid == "K"}
        self.world = World(Level(grid == "#", outside=outside, sensors=sensors))
        self.door = self.world.add(Solid(grid == "D", (0, 0)))
        self.hero = Body(self.world.field([[1]]), np.argwhere(grid == "S")[0, ::-1])
        self.vy = self.frame = 0

    def update(self, input):
        dx, jump = input
        self.frame += 1
        self.world.step()
        on_ground = not self.hero.field.can_step(self.hero.position, (0, 1))
        self.vy = -2 if jump and on_ground else min(self.vy + 1, 2)
        move = self.hero.move((dx, self.vy))
        self.door.enabled &= "key" not in move.touched


tester = Controller(Game.update, JUMPS, player="hero")
PIT = "........ S......E ###..### ###..### ###..### ###..### ###..###"


def playtest(game, goal="exit", **options):
    return tester.playtest(game, goal, progress=False, **options)


@pytest.fixture(scope="module")
def pit():
    return playtest(Game(PIT))


def test_a_pit_is_a_trap_and_the_ledges_are_not(pit):
    assert {(3, 6), (4, 6)} <= {(x, y) for x in range(8) for y in range(7) if (x, y) in pit.traps}
    assert (
        not pit.traps.overlaps(Mask.box(8, 2)) and not pit.traps.difference(pit.positions).count()
    )
    assert pit.route_to_trap.positions[-1] in pit.traps
    assert len(pit.route.inputs) < 10 and not (pit.faults or pit.stopped_early)


def test_a_failure_gives_the_place_and_inputs_to_paste(pit):
    with pytest.raises(
        AssertionError, match=r"stuck at \([34], \d\).*not found in [\d,]+ steps"
    ) as it:
        pit.assert_finishable()
    names = {"controller": tester, "start": Game(PIT)}
    exec(str(it.value).partition("To play it again:")[2], names)
    assert names["route"] == pit.route_to_trap


@pytest.mark.slow
def test_a_pit_with_spikes_is_no_trap():
    playtest(Game(PIT[:-8] + "###^^###"), avoid="spikes").assert_finishable()


@pytest.mark.slow
def test_a_pit_is_a_trap_only_without_the_key():
    run = playtest(Game("KS.... ####.# ####.# ####.# ####.# E.D..#"))
    assert not run.route.states[-1].door.enabled and run.route_to_trap.states[-1].door.enabled
    assert run.route.positions[1] == (0, 0)


@pytest.mark.slow
def test_a_door_that_shuts_by_itself_is_a_trap():
    class Timed(Game):
        def update(self, input):
            super().update(input)
            self.door.enabled = self.frame > 500 and self.hero.position[0] < 3

    game = Timed("S..D.E")
    game.door.enabled = False
    run = Controller(Timed.update, JUMPS, player="hero").playtest(game, "exit", progress=False)
    assert (len(run.route.inputs), len(run.route_to_trap.inputs)) == (5, 501)


@pytest.mark.slow
def test_only_a_fall_out_of_the_default_region_is_a_death():
    cliff = "ES.. ##.. ##.. ##.. ##.. ##.."
    playtest(Game(cliff, {"left": "solid", "right": "solid"})).assert_finishable()
    endless_floor = playtest(Game(cliff, {"left": "solid", "bottom": "solid"}), max_steps=20_000)
    with pytest.raises((AssertionError, Undecided)):
        endless_floor.assert_finishable()
    playtest(Game(cliff, {"bottom": "solid"}), region=(0, -5, 4, 20)).assert_finishable()


@pytest.mark.slow
def test_a_floor_that_the_game_keeps_below_its_level_is_no_death():
    def step(game, input):
        game.update(input)
        x, y = game.hero.position
        game.hero.position = min(x, 3), min(y, 150)

    game = Game("ES.. ##..", {"left": "solid"})
    run = Controller(step, JUMPS, player="hero").playtest(game, "exit", progress=False)
    assert run.route_to_trap.positions[-1][1] == 150


@pytest.mark.slow
def test_a_lift_that_leaves_for_good_makes_a_trap():
    def step(game, input):
        if game.hero.position == (2, 8) and game.door.position == (0, 0):
            game.door.velocity = 0, -1
        game.update(input)
        if game.door.position == (0, -7):
            game.door.velocity = 0, 0

    game = Game("S...E " + "#...# " * 8 + "#.D.# #####")
    run = Controller(step, JUMPS, player="hero").playtest(game, "exit", progress=False)
    assert run.route_to_trap.states[-1].door.position != (0, 0)


@pytest.mark.slow
def test_a_key_that_is_spent_on_the_wrong_door_is_a_trap():
    def step(game, input):
        for door in game.hero.move((input, 0)).hits[: game.keys]:
            game.keys = 0
            game.world.remove(door)

    game = Game("...S...E")
    game.keys, _ = 1, [game.world.add(Solid([[1]], (x, 0))) for x in (1, 5)]
    run = Controller(step, [1, -1], player="hero").playtest(game, "exit", progress=False)
    assert run.route_to_trap.inputs == (-1, -1)


@pytest.mark.slow
def test_running_out_of_fuel_is_a_trap():
    class Car:
        x, y, fuel = 0, 0, 200.0

        def update(self, dx):
            self.fuel = max(self.fuel - 0.5 * abs(dx), 0)
            self.x = max(self.x + dx * bool(self.fuel), 0)

    run = Controller(Car.update, [0, 1, -1]).playtest(Car(), lambda car: car.x == 60)
    assert run.route and run.route_to_trap.states[-1].fuel < 30


def test_running_out_of_steps_is_never_a_verdict():
    run = playtest(Game("S...#E"), max_steps=300)
    assert (run.route, run.traps.count(), run.steps, run.stopped_early) == (None, 0, 300, True)
    with pytest.raises(AssertionError, match="to 'exit' was not found in 300 steps"):
        run.assert_finishable()
    with pytest.raises(Undecided, match="raise max_steps"):
        tester.find_route(Game("S...#E"), "exit", max_steps=300)
    with pytest.raises(Undecided, match="before it could tell whether the player can get stuck"):
        playtest(Game(PIT), max_steps=2500).assert_finishable()


def test_find_route_gives_none_only_with_a_proof():
    start = controllers.Walker(Level(Mask.from_text("..#."), outside="solid").field([[1]]), (0, 0))
    walker, goal = Controller(controllers.walk, controllers.WAYS), Mask.from_text("...#")
    assert walker.find_route(start, goal) is None
    with pytest.raises(Undecided, match="not found in.*An exact search gave no answer"):
        walker.find_route(start, goal, max_states=1)


def test_bad_arguments():
    game = Game("S^.E")
    for options, error, message in [
        ({"goal": "exot"}, ValueError, "goal is 'exot', which the level lacks"),
        ({"goal": (3, 0)}, TypeError, "goal must be a sensor's name"),
        ({"avoid": Mask.box(1, 1)}, ValueError, "already a death"),
        ({"region": (1, 0, 3, 1)}, ValueError, "already a death"),
        ({"check": 1}, TypeError, "check must be a function"),
        ({"key": "coins"}, TypeError, "key must be a function"),
        ({"max_steps": 0}, ValueError, "max_steps must be from 1"),
    ]:
        with pytest.raises(error, match=message):
            playtest(game, **options)
    with pytest.raises(TypeError, match="such as player='hero'"):
        Controller(Game.update, JUMPS).playtest(game)
    with pytest.raises(ValueError, match="player is 'heroine', which the game lacks"):
        Controller(Game.update, JUMPS, player="heroine").playtest(game)
    game.hero.position = 9, 9
    with pytest.raises(ValueError, match=r"the start \(9, 9\) is blocked"):
        playtest(game)


class Faller(NamedTuple):
    field: Field
    position: tuple


def falling_games(world):
    """Each falls 20 pixels a frame, and lands at y = 60."""

    class WithABody:
        def __init__(self):
            self.body = Body(world.field([[1]]), (0, 0))

    class WithAField:
        def __init__(self):
            self.field, self.position = world.field([[1]]), (0, 0)

    def fall(it):
        return it.field.move(it.position, (0, 20)).position

    yield lambda game, _: game.body.move((0, 20)), WithABody()
    yield lambda game, _: setattr(game, "position", fall(game)), WithAField()
    yield lambda state, _: Faller(state.field, fall(state)), Faller(world.field([[1]]), (0, 0))


def test_what_is_crossed_between_two_frames_is_met():
    beam = Mask.box(1, 1).shift((0, 30))
    world = World(Level(Mask.box(1, 1).shift((0, 61)), sensors={"beam": beam}))
    area = world.add(Area(beam, (0, 0)))
    for step, start in falling_games(world):
        falls = Controller(step, [None])
        for place in "beam", area:
            assert len(falls.find_route(start, place).inputs) == 2
            floor = Mask.box(1, 1).shift((0, 60))
            assert falls.playtest(start, floor, avoid=place, max_steps=99).route is None


@pytest.mark.parametrize("kind", ["sensor", "mask", "area"])
def test_a_body_that_is_placed_and_then_moved_does_not_skip_a_thin_death(kind):
    def step(game, _):
        game.hero.position = game.hero.field.move(game.hero.position, (4, 0)).position
        game.hero.move((0, 1))

    beam = Mask.box(1, 1).shift((6, 0))
    world = World(Level(Mask.box(20, 1).shift((0, 1)), sensors={"beam": beam}))
    game = SimpleNamespace(hero=Body(world.field([[1]]), (0, 0)), world=world)
    avoid = {"sensor": "beam", "mask": beam, "area": world.add(Area(beam, (0, 0)))}[kind]
    runner, exit = Controller(step, [0], player="hero"), Mask.box(9, 1).shift((11, 0))
    assert runner.playtest(game, exit, max_steps=500).route is not None
    assert runner.playtest(game, exit, avoid=avoid, max_steps=500).route is None


def test_a_teleport_crosses_nothing():
    def step(game, _):
        game.hero.position = 4, 0

    assert Controller(step, [0], player="hero").playtest(Game("S.E.."), "exit").route is None


def test_a_goal_may_be_a_moving_area_or_a_map_object():
    game = Game("S.........")
    bird = game.world.add(Area([[1]], (9, 0), velocity=(-1, 0)))
    waiter = Controller(Game.update, [(0, False)], player="hero")
    assert len(waiter.find_route(game, bird).inputs) == 9 and bird.position == (9, 0)
    names = {"name": "", "type": "", "layer": "", "level": None, "id": 1, "properties": {}}
    flag = MapObject(
        **names, position=(3, 0), mask=Mask.box(2, 1), points=(), rect=(3, 0, 2, 1), tile=None
    )
    assert tester.find_route(game, flag).positions[-1] == (3, 0)


class Buggy(Game):
    def update(self, input):
        super().update(input)
        x, y = self.hero.position
        if x == 5 and input == (0, True):
            self.hero.position = 6, y
        if x == 0:
            raise LookupError(f"no tile at frame {self.frame}")


class Odd(Exception):
    def __init__(self, what, where):
        super().__init__(f"{what} at {where}")


def check(game):
    if game.hero.position == (1, 0):
        raise Odd("draught", 1)


def test_each_kind_of_fault_comes_once_with_a_short_route():
    buggy = Controller(Buggy.update, JUMPS, player="hero")
    run = buggy.playtest(Buggy("..S...#"), check=check, progress=False)
    for result in run, pickle.loads(pickle.dumps(run)):
        assert [(type(fault.error), len(fault.route.inputs)) for fault in result.faults] == [
            (Odd, 1),
            (LookupError, 2),
            (AssertionError, 4),
        ]
        texts = "draught at 1", "no tile at frame 2", "the player is inside the terrain at (6, 0)"
        assert tuple(str(fault.error) for fault in result.faults) == texts
    with pytest.raises(LookupError):
        buggy.replay(Buggy("..S...#"), run.faults[1].route.inputs)
    with pytest.raises(LookupError):
        buggy.find_route(Buggy("..S...#E"), "exit")
    with pytest.raises(AssertionError, match=r"fault at \(6, 0\), after 3 frames"):
        buggy.playtest(Buggy("#..S..#E"), Mask.box(1, 1).shift((1, 0))).assert_finishable()


def test_a_check_may_be_a_condition():
    (fault,) = playtest(Game("S..."), None, check=lambda game: game.hero.position[0] < 2).faults
    assert fault.route.positions[-1] == (2, 0)


@pytest.mark.slow
def test_key_names_progress_that_looks_like_a_timer():
    class Diver:
        x = y = breath = 0

        def update(self, input):
            self.breath = self.breath + 1 if input == self.breath * 7 % 11 % 3 else 0

    diver, goal = Controller(Diver.update, [0, 1, 2]), lambda game: game.breath == 30
    assert diver.find_route(Diver(), goal, key=lambda game: game.breath).states[-1].breath == 30
    with pytest.raises(Undecided, match="give key="):
        diver.find_route(Diver(), goal)


@pytest.mark.slow
def test_routes_are_tidy():
    for seed in range(2):
        route = tester.find_route(Game("." * 9 + "S" + "." * 40 + "E"), "exit", seed=seed)
        assert [(dx, len([*same])) for (dx, _), same in groupby(route.inputs)] == [(1, 41)]


@pytest.mark.slow
def test_the_same_seed_gives_the_same_result(pit):
    again = playtest(Game(PIT))
    for name in "route", "route_to_trap", "positions", "traps", "windows", "steps":
        assert getattr(again, name) == getattr(pit, name)
    assert len({playtest(Game(PIT), max_steps=900, seed=seed).route for seed in range(4)}) > 1


def test_the_states_of_a_route_are_separate_copies(pit):
    states = pit.route.states
    states[2].update((0, True))
    assert [state.hero.position for state in states] == list(pit.route.positions)
    assert [state.frame for state in (states[-1], *states[3:1:-1])] == [len(pit.route.inputs), 3, 2]
    with pytest.raises(IndexError):
        states[len(states)]


def test_progress_is_reported_and_can_stop_the_search():
    def stop(steps, most):
        if steps > 3000:
            raise KeyboardInterrupt(most)

    with pytest.raises(KeyboardInterrupt, match="50000"):
        tester.playtest(Game(PIT), "exit", max_steps=50_000, progress=stop)


def test_pictures_show_what_moves(pit):
    game = Game("S.........E")
    game.world.add(Area([[1]], (0, 0), velocity=(0.5, 0)))
    route = tester.find_route(game, "exit")
    view = route.states.viewer()
    assert [view(frame).layers[-2].position for frame in (0, 8)] == [
        (0, 0),
        (4, 0),
    ]
    assert Image.open(BytesIO(route._gif(10))).n_frames == 11
    colors = {color for _, color in Image.open(BytesIO(pit._repr_png_())).getcolors(9999)}
    assert {(0xF2, 0xA5, 0x8A), (0xCD, 0xEA, 0xDF)} <= colors
    assert re.fullmatch(r"<Playtest of [\d,]+ steps: a route of \d frames, a trap>", repr(pit))


@pytest.mark.slow
def test_levels_spread_over_processes(pit):
    with ProcessPoolExecutor(1) as pool:
        run = pool.submit(tester.playtest, Game(PIT), "exit").result()
    assert (run.route, run.traps) == (pit.route, pit.traps)
    assert run.route.states[-1].hero.position == run.route.positions[-1]


@pytest.mark.slow
@pytest.mark.parametrize("way", [1, -1])
def test_an_endless_fall_or_climb_does_not_swallow_the_search(way):
    class Rocket:
        x = y = 0

        def update(self, dx):
            self.y += 3 * way * (self.x < -2)
            self.x = self.x if self.y else min(self.x + dx, 60)

    run = Controller(Rocket.update, [1, -1]).playtest(
        Rocket(), lambda it: it.x == 60, max_steps=40_000
    )
    assert len(run.route.inputs) == 60 and run.stopped_early == (way < 0)


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(("seed", "name"), [(54, "windy"), (2, "key and door")])
def test_it_agrees_with_the_exact_search(seed, name):
    controller, start = controllers.GAMES[name](
        controllers.random_level(np.random.default_rng(seed))
    )
    options = {"avoid": "spikes", "region": (-3, -8, 26, 25), "progress": False}
    exact, run = controller.explore(start, **options), controller.playtest(start, "exit", **options)
    assert (run.route is None) == (exact.route("exit") is None)
    assert (run.route_to_trap is None) == (exact.route_to_trap("exit") is None)
    assert not run.positions.difference(exact.positions).count()
