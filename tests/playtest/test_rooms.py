"""Games with several rooms, and areas that are not always where the player is."""

from typing import NamedTuple

import numpy as np
import pygame
import pytest

from pixcol import Area, Body, Field, Level, Mask, World, platformer
from pixcol.platformer import Buttons
from pixcol.reach import Controller

WAYS, DOT = (0, 1, -1), Mask.box(1, 1)


def room(**sensors):
    shapes = {name: DOT.shift((x, 0)) for name, x in sensors.items()}
    return Level(Mask.from_text("........."), outside="solid", sensors=shapes)


class LoadsALevel:
    """The door leads to a cellar that has the hall's size, and no exit."""

    def __init__(self):
        self.rooms = [room(exit=8, door=0).field(DOT)]
        self.hero = Body(self.rooms[0], (4, 0))

    def cellar(self):
        return room().field(DOT)

    def update(self, dx):
        if "door" in self.hero.move((dx, 0)).touched:
            self.hero.field, self.hero.position = self.cellar(), (4, 0)


class KeepsItsLevels(LoadsALevel):
    def __init__(self):
        super().__init__()
        self.rooms.append(room().field(DOT))

    def cellar(self):
        return self.rooms[1]


class Thing:
    def __init__(self, **attributes):
        vars(self).update(attributes)


class PointsAtARoom:
    def __init__(self):
        self.rooms = [Thing(doors={0: 1, 8: "exit"}), Thing(doors={})]
        self.hero = Thing(x=4, y=0, room=self.rooms[0])

    def update(self, dx):
        self.hero.x = min(max(self.hero.x + dx, 0), 8)
        if self.hero.room.doors.get(self.hero.x) == 1:
            self.hero.room, self.hero.x = self.rooms[1], 4


@pytest.mark.parametrize("cls", [LoadsALevel, KeepsItsLevels, PointsAtARoom])
def test_a_trap_in_a_room_of_the_same_size_is_found(cls):
    def at_the_exit(game):
        return game.hero.room.doors.get(game.hero.x) == "exit"

    goal = at_the_exit if cls is PointsAtARoom else "exit"
    run = Controller(cls.update, WAYS, player="hero").playtest(cls(), goal)
    assert (len(run.route.inputs), run.route_to_trap.inputs) == (4, (-1,) * 4)


class KnowsItsRoomByAPicture:
    def __init__(self, wrap):
        pictures = [pygame.Surface((9, 1)), pygame.Surface((9, 1))]
        pictures[0].set_at((8, 0), "green")
        self.rooms = [*map(wrap, pictures)]
        self.room, self.x, self.y = self.rooms[0], 4, 0

    def update(self, dx):
        self.x = min(max(self.x + dx, 0), 8)
        if self.x == 0:
            self.room, self.x = self.rooms[1], 4

    def has_won(self):
        return getattr(self.room, "picture", self.room).get_at((self.x, 0)).g > 0


@pytest.mark.parametrize("wrap", [lambda it: it, lambda it: Thing(picture=it)])
def test_a_trap_in_a_room_that_differs_only_in_its_picture_is_found(wrap):
    game = KnowsItsRoomByAPicture(wrap)
    run = Controller(type(game).update, WAYS).playtest(game, type(game).has_won)
    assert run.route_to_trap.inputs == (-1,) * 4


class TwoWorlds:
    def __init__(self, door):
        self.worlds, self.door = [World(room()), World(room())], door
        self.exit = self.worlds[1].add(Area(DOT, (3, 0)))
        self.lava = self.worlds[1].add(Area(DOT, (5, 0)))
        self.hero = Body(self.worlds[0].field(DOT), (0, 0))

    def update(self, dx):
        if self.hero.move((dx, 0)).position[0] == self.door:
            self.hero.field, self.hero.position = self.worlds[1].field(DOT), (0, 0)


@pytest.mark.parametrize(("door", "frames"), [(8, 11), (None, None)])
def test_an_area_is_met_only_in_its_own_world(door, frames):
    game = TwoWorlds(door)
    tester = Controller(TwoWorlds.update, WAYS, player="hero")
    route = tester.playtest(game, game.exit, avoid=game.lava).route
    assert (route and len(route.inputs)) == frames


class Walker(NamedTuple):
    field: Field
    position: tuple[int, int]


@pytest.mark.parametrize("door", [8, None])
def test_the_exact_search_also_meets_an_area_only_in_its_own_world(door):
    game = TwoWorlds(door)
    first, second = (world.field(DOT) for world in game.worlds)

    def step(state, dx):
        position = state.field.move(state.position, (dx, 0)).position
        return Walker(second, (0, 0)) if position[0] == door else Walker(state.field, position)

    player, start = Controller(step, WAYS), Walker(first, (0, 0))
    if door:
        assert len(player.explore(start, avoid=game.lava).route(game.exit).inputs) == 11
    else:
        with pytest.raises(ValueError, match="never in the player's world"):
            player.explore(start).route(game.exit)


class LateExit:
    def __init__(self, switch):
        self.world, self.switch, self.exit = World(room()), switch, Area(DOT, (3, 0))
        self.hero = Body(self.world.field(DOT), (0, 0))

    def update(self, dx):
        if self.hero.move((dx, 0)).position[0] == self.switch:
            self.world.add(self.exit)


def test_an_area_that_the_game_adds_later_is_met_only_then():
    tester = Controller(LateExit.update, WAYS, player="hero")
    game = LateExit(switch=6)
    assert tester.find_route(game, game.exit).inputs == (1,) * 6 + (-1,) * 3
    game = LateExit(switch=None)
    with pytest.raises(ValueError, match="goal is .* never in the player's world"):
        tester.playtest(game, game.exit)


def test_an_area_that_is_waiting_is_refused_only_if_the_player_comes_over_it():
    tester, game = Controller(LateExit.update, WAYS, player="hero"), LateExit(switch=None)
    assert tester.replay(game, [1, 1], avoid=game.exit).positions[-1] == (2, 0)
    with pytest.raises(ValueError, match="avoid is .* never in the player's world"):
        tester.replay(game, [1] * 5, avoid=game.exit)


def test_an_area_of_a_second_world_on_the_players_level_is_refused():
    game = LateExit(switch=None)
    game.hazards = World(game.world.level)
    lava = game.hazards.add(Area(DOT, (5, 0)))
    with pytest.raises(ValueError, match="avoid is .* never in the player's world"):
        Controller(LateExit.update, WAYS, player="hero").playtest(game, avoid=lava)


class Reloads:
    """A door at the left end loads `text`, in a new world."""

    def __init__(self, text):
        self.text = text
        self.load(".........")

    def load(self, text):
        self.world = World(Level(Mask.from_text(text), outside="solid"))
        self.area = self.world.add(Area(DOT, (5, 0)))
        self.hero = Body(self.world.field(DOT), (2, 0))

    def update(self, dx):
        if self.hero.move((dx, 0)).position[0] == 0:
            self.load(self.text)


def test_the_area_of_a_level_that_is_loaded_again_takes_the_old_ones_place():
    tester, game = Controller(Reloads.update, WAYS, player="hero"), Reloads(".........")
    tester.playtest(game, game.area).assert_finishable()
    assert tester.playtest(game, DOT.shift((8, 0)), avoid=game.area).route is None


def test_its_like_in_another_level_is_not_the_goal():
    tester, game = Controller(Reloads.update, WAYS, player="hero"), Reloads("#.......#")
    assert tester.playtest(game, game.area).route_to_trap.inputs == (-1, -1)


class ReloadsTiles(Reloads):
    """Its level has too many pixels for one mask. A reload sets a far cell to `tile`."""

    def __init__(self, tile):
        self.text = tile
        self.load(-1)

    def load(self, tile):
        grid = np.full((1, 1100), -1)
        grid[0, -1] = tile
        self.world = World(Level.from_tiles(grid, [Mask.box(1024, 1)], outside="solid"))
        self.area = self.world.add(Area(DOT, (5, 0)))
        self.hero = Body(self.world.field(DOT), (2, 0))


def test_a_tile_level_of_any_size_can_be_loaded_again():
    tester, inputs = Controller(ReloadsTiles.update, WAYS, player="hero"), [-1, -1, 1, 1, 1]
    same, other = ReloadsTiles(-1), ReloadsTiles(0)
    assert tester.replay(same, inputs, goal=same.area).positions[-1] == (5, 0)
    with pytest.raises(AssertionError, match="without meeting the goal"):
        tester.replay(other, inputs, goal=other.area)


def test_an_area_of_another_copy_of_the_game_is_refused():
    tester = Controller(TwoWorlds.update, WAYS, player="hero")
    game = TwoWorlds(8)
    with pytest.raises(ValueError, match="avoid is .* another copy of the game"):
        tester.playtest(game, game.exit, avoid=TwoWorlds(8).lava)
    with pytest.raises(ValueError, match="avoid is .* another copy of the game"):
        tester.replay(game, [1] * 16, avoid=TwoWorlds(8).lava)


@pytest.mark.slow
@pytest.mark.parametrize("ignores", [(), "default"])
def test_an_area_that_ignores_a_player_without_a_body_is_not_met(ignores):
    world = World(room())
    exit = world.add(Area(DOT, (5, 0), ignores=ignores))
    tester = Controller(platformer.Game.update, [Buttons.LEFT, Buttons.RIGHT], player="state")
    run = tester.playtest(platformer.Game(world, DOT, (0, 0)), exit)
    assert (run.route is None) == bool(ignores)
