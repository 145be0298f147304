"""What game programmers do without thinking of playtests. None of it may give a wrong verdict."""

import copy
import functools
import gc
import itertools
import math
import operator
import pickle
import random
import sys
import time
import types
import weakref
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pygame
import pytest
from PIL import Image

from pixcol import Area, Body, Level, Mask, Rules, Solid, World
from pixcol.platformer import State
from pixcol.reach import Controller, Undecided
from pixcol.reach._playtest.outside import Outside
from pixcol.reach._playtest.values import changed_paths, reader, values_in

WAYS = 0, 1, -1


class Corridor:
    """The player starts at 3, between walls at 0 and 9."""

    def __init__(self):
        self.x, self.y, self.won, self.dead = 3, 0, False, False

    def walk(self, dx):
        self.x = min(max(self.x + dx, 0), 9)

    def update(self, dx):
        self.walk(dx)
        self.won = self.x == 9


def won(game):
    return game.won


def route_of(game, goal=won, **options):
    return Controller(type(game).update, WAYS).find_route(game, goal, progress=False, **options)


def run_of(game, goal=won, **options):
    return Controller(type(game).update, WAYS).playtest(game, goal, progress=False, **options)


VIA_THE_KEY = (-1,) * 3 + (1,) * 9


class Locked(Corridor):
    """The key is at 0. Each subclass keeps it somewhere else."""

    def update(self, dx):
        self.walk(dx)
        if self.x == 0:
            self.take()
        self.won = self.x == 9 and bool(self.has())


class InAClosure(Locked):
    def __init__(self):
        super().__init__()
        key = False

        def take():
            nonlocal key
            key = True

        self.take, self.has = take, lambda: key


class ByALambda(Locked):
    def __init__(self):
        super().__init__()
        self.key = False
        self.take, self.has = lambda: setattr(self, "key", True), lambda game=self: game.key


class ByBuiltInMethods(Locked):
    def __init__(self):
        super().__init__()
        self.bag = set()
        self.take, self.has = functools.partial(self.bag.add, "key"), self.bag.__len__


class Pocket:
    __slots__ = "__weakref__", "key"


class ByWeakReferences(Locked):
    def __init__(self):
        super().__init__()
        self.pocket = Pocket()
        self.proxy, self.reference = weakref.proxy(self.pocket), weakref.ref(self.pocket)

    def take(self):
        self.proxy.key = True

    def has(self):
        return hasattr(self.reference(), "key")


class InAnArray(Locked):
    def __init__(self):
        super().__init__()
        self.tiles = np.zeros((3, 10))

    def take(self):
        self.tiles[1, 0] = 1

    def has(self):
        return self.tiles.any()


class InALevel(Locked):
    def __init__(self):
        super().__init__()
        self.levels = [Level(Mask.box(4, 4))]

    def take(self):
        self.levels[0].erase([[1]])

    def has(self):
        return (0, 0) not in self.levels[0].to_mask()


class InAMembersData(Locked):
    def __init__(self):
        super().__init__()
        self.worlds = [World(Level(Mask.box(0, 0)))]
        door = self.worlds[0].add(Solid([[1]], (0, 0)))
        sprite = Pocket()
        sprite.key = door, lambda: setattr(door, "enabled", False), pygame.time.Clock()
        self.worlds[0].add(Area([[1]], (0, 0), data=sprite))

    def take(self):
        self.worlds[0].areas[0].data.key[1]()

    def has(self):
        return not self.worlds[0].solids[0].enabled


class Mode:
    pass


EMPTY_HANDED, ARMED = Mode(), Mode()


class ByConstants(Locked):
    def __init__(self):
        super().__init__()
        self.mode = EMPTY_HANDED

    def take(self):
        self.mode = ARMED

    def has(self):
        return self.mode is not EMPTY_HANDED


@pytest.mark.parametrize("cls", Locked.__subclasses__())
def test_each_copy_has_a_key_of_its_own(cls):
    game = cls()
    assert route_of(game).inputs == VIA_THE_KEY
    assert (game.x, bool(game.has())) == (3, False)


has_key, bag, tiles, canvas = False, [], np.zeros(3), pygame.Surface((1, 1))


class Shared(Corridor):
    """The key lies over a pit, so the level cannot be finished. But the copies share the key."""

    key = False

    def update(self, dx):
        self.walk(dx)
        if self.x == 2:
            self.take()
            self.dead = True
        self.won = self.x == 9 and bool(self.has())


class InAGlobal(Shared):
    def take(self):
        global has_key
        has_key = True

    def has(self):
        return has_key


class InAGlobalList(Shared):
    def take(self):
        bag[:] = ["key"]

    def has(self):
        return bag


class InAGlobalArray(Shared):
    def take(self):
        tiles[1] = 1

    def has(self):
        return tiles[1]


class OnASurface(Shared):
    def take(self):
        canvas.fill("red")

    def has(self):
        return canvas.get_at((0, 0)).r


class InTheClass(Shared):
    def take(self):
        Shared.key = True

    def has(self):
        return self.key


class InADefault(Shared):
    def take(self, keys={}):  # noqa: B006
        keys["red"] = True

    def has(self):
        return self.take.__defaults__[0]


@pytest.mark.parametrize("cls", Shared.__subclasses__())
@pytest.mark.parametrize("search", [route_of, pytest.param(run_of, marks=pytest.mark.slow)])
def test_state_that_the_copies_share_is_noticed_every_time(cls, search):
    for _ in range(2):
        with pytest.raises(ValueError, match="does not repeat.*These changed.*global or a class"):
            search(cls(), avoid=lambda game: game.dead)


def test_a_level_outside_the_game_may_not_be_edited():
    level = Level([[1]])

    def step(game, dx):
        game.update(dx)
        level.erase([[1]], (game.x - 4, 0))

    with pytest.raises(ValueError, match="does not repeat: it changes a level"):
        Controller(step, WAYS).find_route(Corridor(), won)


def test_a_cache_and_a_counter_outside_the_game_are_harmless():
    calls, cache = 0, {}

    def step(game, dx):
        nonlocal calls
        calls += 1
        game.update(cache.setdefault(dx, dx))

    run = Controller(step, WAYS).playtest(Corridor(), won, progress=False)
    assert (run.route.inputs, run.steps) == ((1,) * 6, calls)


@pytest.mark.parametrize(
    "luck", [random.random, np.random.default_rng(0).random, lambda: time.time_ns() % 997 / 997]
)
def test_a_game_that_does_not_repeat_is_refused(luck):
    def step(game, dx):
        game.update(dx if luck() < 0.6 else -dx)

    with pytest.raises(ValueError, match="does not repeat.*random module.*clock"):
        Controller(step, WAYS).playtest(Corridor(), won, progress=False)


def test_luck_is_fine_if_it_is_the_games_own_or_only_for_show():
    class Windy(Corridor):
        def update(self, dx):
            self.sparkle = random.random()
            super().update(dx - (self.rng.random() < 0.3))

    game = Windy()
    game.rng = random.Random(1)
    for input in route_of(game).inputs:
        game.update(input)
    assert game.won


the_game = Corridor()


def test_functions_that_use_the_original_in_place_of_the_copy_are_refused():
    game = Corridor()
    with pytest.raises(ValueError, match="uses 'game' in place of its argument"):
        route_of(game, avoid=lambda _: game.dead)
    with pytest.raises(ValueError, match="uses the global 'the_game'"):
        Controller(lambda _, dx: the_game.update(dx), WAYS).find_route(the_game, won)
    with pytest.raises(ValueError, match="has changed the game that was given"):
        Controller(lambda _, dx: game.update(dx or 1), WAYS).find_route(game, won)
    with pytest.raises(TypeError, match="takes 2 positional arguments but 3"):
        Controller(game.update, WAYS).playtest(game, won)
    assert game.x == the_game.x == 3
    assert route_of(the_game, lambda game: game.x > the_game.x + 1).inputs == (1, 1)


def test_functions_that_name_a_member_of_the_original_are_refused():
    game = Corridor()
    game.saw = saw = Area([[1]], (5, 0))
    for option in "goal", "avoid", "check", "key":
        with pytest.raises(ValueError, match="uses 'saw' in place of its argument"):
            run_of(game, **{option: lambda it: it.x == 5 and it.saw is saw})
    with pytest.raises(ValueError, match="uses 'self' in place of its argument"):
        run_of(game, avoid=game.walk)


@pytest.mark.parametrize("result", [lambda game: game, copy.copy, lambda game: True, id])
def test_a_step_may_change_the_game_and_also_return_something(result):
    game = Corridor()
    route = Controller(lambda it, dx: it.update(dx) or result(it), WAYS).find_route(game, won)
    assert [state.x for state in route.states] == [3, 4, 5, 6, 7, 8, 9]
    assert game.x == 3


def test_a_frozen_state_may_hold_what_changes():
    class Frame(NamedTuple):
        hero: Body
        number: int = 0

    def step(frame, dx):
        frame.hero.move((dx, 0))
        return frame._replace(number=frame.number + 1)

    start = Frame(Body(Level([[0] * 5], outside="solid").field([[1]]), (0, 0)))
    route = Controller(step, WAYS, player="hero").find_route(start, Mask.box(1, 1).shift((4, 0)))
    assert (route.states[-1].number, start.hero.position) == (4, (0, 0))


def test_an_immutable_state_needs_a_pure_step():
    @dataclass(frozen=True)
    class Dot:
        position: tuple

    with pytest.raises(TypeError, match="step must return the next state, not None"):
        Controller(lambda dot, dx: None, WAYS).playtest(Dot((0, 0)))
    start = State(Level(Mask.box(9, 9).shift((0, 1))).field([[1]]), (0, 0))

    def dig(state, dx):
        state.field.level.erase([[1]], (5, 5))
        return state

    with pytest.raises(ValueError, match="must not edit its level"):
        Controller(dig, WAYS).playtest(start)


@pytest.mark.parametrize("number", [math.nan, math.inf])
def test_a_position_that_is_no_number_is_a_fault(number):
    class Broken(Corridor):
        def update(self, dx):
            super().update(dx)
            self.y = number if self.x == 1 else 0

    (fault,) = run_of(Broken()).faults
    assert fault.route.inputs == (-1, -1)
    assert str(fault.error) == f"the player's position is (1, {number})"
    game = Corridor()
    game.x = number
    with pytest.raises(ValueError, match="two finite numbers"):
        run_of(game)


def test_an_exception_in_the_goal_is_not_taken_for_a_fault_or_a_miss():
    for option in "goal", "avoid", "key":
        with pytest.raises(ZeroDivisionError):
            run_of(Corridor(), **{option: lambda game: 1 / (game.x - 1) > 5})
    with pytest.raises(TypeError, match="key must return something hashable"):
        run_of(Corridor(), key=lambda game: [game.x])


def test_a_game_may_exit_or_drop_its_player():
    class Abrupt:
        def __init__(self):
            self.hero = Corridor()

        def update(self, dx):
            self.hero.update(dx)
            if self.hero.x == 1:
                sys.exit("game over")
            self.hero = None if self.hero.x == 6 else self.hero

    tester = Controller(Abrupt.update, WAYS, player="hero")
    run = tester.playtest(Abrupt(), lambda game: game.hero is None)
    assert run.route.inputs == (1, 1, 1)
    assert [type(fault.error) for fault in run.faults] == [SystemExit]


def test_a_step_that_drops_its_input_is_refused():
    with pytest.raises(ValueError, match="Does step pass its input on"):
        Controller(lambda game, dx: game.update(0), WAYS).playtest(Corridor(), won)


def test_the_player_may_be_in_a_group_of_its_own():
    class Walker(pygame.sprite.Sprite):
        def update(self, dx):
            self.rect.x += dx

    game = Corridor()
    game.player = pygame.sprite.GroupSingle(Walker())
    game.player.sprite.rect = pygame.Rect(0, 0, 2, 2)
    tester = Controller(lambda game, dx: game.player.update(dx), WAYS, player="player")
    assert tester.find_route(game, Mask.box(1, 1).shift((4, 0))).positions[-1] == (3, 0)


def test_what_cannot_be_copied_is_named():
    game = Corridor()
    game.script = (frame for frame in itertools.count())
    with pytest.raises(TypeError, match="cannot be copied, because it holds <generator"):
        run_of(game)


def test_pictures_sounds_and_fonts_are_shared_and_do_not_stop_a_pickle(monkeypatch):
    monkeypatch.setenv("SDL_AUDIODRIVER", "dummy")
    pygame.font.init()
    pygame.mixer.init()
    game = Corridor()
    game.art = [pygame.Surface((2, 1)), pygame.Font(), pygame.mixer.Sound(buffer=bytes(64))]
    game.art[0].fill("red")
    game.mask = pygame.Mask((1, 1), fill=True)
    route = route_of(game)
    assert all(map(operator.is_, route.states[-1].art, game.art))
    last = pickle.loads(pickle.dumps(route)).states[-1]
    pygame.mixer.quit()
    last.art[2].play()
    assert last.won and last.art[0].get_at((1, 0)) == pygame.Color("red") and last.mask.count()


def test_a_game_that_was_not_won_is_undecided_and_never_none():
    with pytest.raises(Undecided, match=r"not found in [\d,]+ steps"):
        route_of(Corridor(), lambda game: game.x > 9)


class Door(pygame.Rect):
    locked = False

    def __init__(self, x):
        super().__init__(x, 0, 1, 1)
        self.locked = True


class BehindARect(Corridor):
    def __init__(self):
        super().__init__()
        self.door = Door(6)

    def update(self, dx):
        super().update(0 if self.door.locked and self.x + dx == self.door.x else dx)
        self.door.locked &= self.x > 0


class BehindAView(Corridor):
    def __init__(self):
        super().__init__()
        self.grid = np.asfortranarray(np.eye(10)[::-1])
        self.row = self.grid[3]

    def update(self, dx):
        super().update(0 if self.row[self.x + dx] else dx)
        self.grid[:, 6] *= self.x > 0


class BehindARecord(Corridor):
    def __init__(self):
        super().__init__()
        self.doors = np.array([(20,), (6,)], dtype=[("x", int)])
        self.door = self.doors[1]

    def update(self, dx):
        super().update(0 if 0 < self.x + dx == self.door["x"] else dx)
        self.doors["x"] *= self.x > 0


class BehindARecordArray(BehindARecord):
    def __init__(self):
        super().__init__()
        self.doors = np.rec.array(self.doors)
        self.door = self.doors[1:]


@pytest.mark.parametrize("cls", [BehindARect, BehindAView, BehindARecord, BehindARecordArray])
def test_a_copy_keeps_a_rects_attributes_and_an_arrays_views(cls):
    game = cls()
    assert route_of(game).inputs == route_of(game).inputs == VIA_THE_KEY


def test_where_a_subclass_of_rect_stands_is_a_value_of_the_game():
    game = BehindARect()
    before = values_in(game)
    game.door.x += 1
    assert changed_paths(before, values_in(game)) == [((".", "door"), (".", "topleft"))]


def test_a_subsurface_is_read_and_put_back_through_its_sheet():
    """Its own buffer runs past the end of the sheet's pixels."""
    sheet = pygame.Surface((8, 2))
    outside = Outside(Corridor.update, [sheet.subsurface(6, 0, 2, 2)])
    sheet.fill("red", (0, 0, 1, 1))
    outside.put_back()
    assert sheet.get_at((0, 0)) == pygame.Color("black")


SAVED_GAME = """
flags = set()
def set_flag(name): flags.add(name)
def has_flag(name): return name in flags
"""
IMPORTS_ITS_FLAGS = """
from saved_game import has_flag, set_flag
def update(game, dx):
    game.walk(dx)
    if game.x == 0:
        set_flag("key")
    game.won = game.x == 9 and has_flag("key")
"""


def test_state_behind_an_imported_function_is_noticed(monkeypatch):
    for name, source in ("saved_game", SAVED_GAME), ("imports_its_flags", IMPORTS_ITS_FLAGS):
        monkeypatch.setitem(sys.modules, name, module := types.ModuleType(name))
        exec(source, vars(module))
    with pytest.raises(ValueError, match="does not repeat.*flags"):
        Controller(module.update, WAYS).playtest(Corridor(), won)
    assert sys.modules["saved_game"].flags == set()


def test_state_in_a_functions_attribute_is_noticed():
    def update(game, dx):
        game.walk(dx)
        update.has_key |= game.x == 0
        game.won = game.x == 9 and update.has_key

    update.has_key = False
    with pytest.raises(ValueError, match="does not repeat"):
        Controller(update, WAYS).playtest(Corridor(), won)


class OnAPicture(Corridor):
    def __init__(self, needs_the_coin):
        super().__init__()
        self.map, self.needs_the_coin = Image.new("L", (10, 1)), needs_the_coin
        self.map.putpixel((0, 0), 1)

    def update(self, dx):
        self.walk(dx)
        self.map.putpixel((self.x, 0), 0)
        self.won = self.x == 9 and not (self.needs_the_coin and self.map.getbbox())


def test_a_picture_that_the_game_edits_is_noticed_if_it_matters_and_is_put_back():
    needed, optional = OnAPicture(True), OnAPicture(False)
    with pytest.raises(ValueError, match="does not repeat.*a picture"):
        run_of(needed)
    run_of(optional).assert_finishable()
    assert needed.map.getbbox() == optional.map.getbbox() == (0, 0, 1, 1)


LOOSE_COINS, FRAMES_PLAYED = pygame.sprite.Group(), []


class KillsGlobalSprites(Corridor):
    def update(self, dx):
        super().update(dx)
        FRAMES_PLAYED.append(dx)
        for coin in LOOSE_COINS:
            coin.kill()


def test_global_sprites_are_put_back_but_a_log_is_not():
    coin = pygame.sprite.Sprite(LOOSE_COINS)
    run = run_of(KillsGlobalSprites())
    assert (coin.groups(), LOOSE_COINS.sprites()) == ([LOOSE_COINS], [coin])
    assert len(FRAMES_PLAYED) == run.steps
    coin.kill()
    FRAMES_PLAYED.clear()


class OnStairs:
    def __init__(self):
        ground = Mask(np.arange(40)[:, None] >= 36 - np.arange(64) // 8 * 4)
        field = Level(ground, outside="solid").field(Mask.box(4, 4))
        self.hero = Body(field, (2, 32), rule=Rules(step_up=4))

    def update(self, dx):
        self.hero.move((8 * dx, 1))


def test_a_thin_mask_kills_a_body_that_has_a_rule_of_its_own():
    tester, beam = Controller(OnStairs.update, WAYS, player="hero"), Mask.box(1, 40).shift((24, 0))
    for avoid in None, beam:
        run = tester.playtest(OnStairs(), lambda game: game.hero.position[0] > 40, avoid=avoid)
        assert (run.route is None) == (avoid is beam)


def test_a_search_frees_its_copies_without_the_collector():
    class Long(Corridor):
        def update(self, dx):
            self.x = min(max(self.x + dx, 0), 300)
            self.won = self.x == 300

    gc.disable()
    try:
        assert run_of(Long()).route
        assert sum(type(it) is Long for it in gc.get_objects()) < 20
    finally:
        gc.enable()


def test_the_pixels_of_a_tile_level_of_any_size_are_a_value_of_the_game():
    wall, blank = Mask.box(1024, 1), Mask(np.zeros((1, 1024)))
    level = Level.from_tiles([[0] + [-1] * 1100], [wall, wall, blank])
    read = reader((("pixels", None),))
    before = read(level)
    level.set_tile((0, 0), 1)
    level.set_tile((1, 0), 2)
    assert read(level) == before  # Only the tiles' numbers differ.
    level.set_tile((0, 0), -1)
    assert read(level) != before
