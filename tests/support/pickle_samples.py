"""One of everything that pickles. The fixtures in tests/stored hold these as they were then."""

import copy
import pickle
import sys
from pathlib import Path

import faulty
import good_rules
import numpy as np
import pygame

import pixcol
from pixcol import Area, Body, Level, Mask, Poses, Rules, Solid, World, platformer, testing
from pixcol._model.file_contents import MapObject, SpriteInfo
from pixcol.reach import Controller, Window


def from_files():
    level = Level.from_tiles([[4, 5]], {4: [[1]], 5: [[1]]})
    level._tile_properties = {5: {"friction": 0.5}}
    names = {"name": "gate", "type": "Door", "layer": "Things", "level": "One", "id": 7}
    shape = {"position": (3, 4.5), "mask": Mask.box(2, 1), "points": ((3, 4.5), (4, 4.5))}
    slices = {"slices": {"hit": (Mask.box(1, 2),)}, "pivots": {"hit": ((0, 1),)}}
    door = MapObject(**names, **shape, rect=(3, 4, 2, 1), tile=7, properties={"locked": True})
    return [level, door, SpriteInfo(durations=(80,), tags={"idle": (0,)}, **slices)]


def explored():
    level = Level(Mask.from_text("...\n##.\n##."), outside="solid", sensors={"water": [[1]]})
    player = Controller(inputs=[platformer.Buttons.LEFT, platformer.Buttons.RIGHT])
    found = player.explore(platformer.State(level.field([[1]]), (1, 0)), progress=False)
    return [player, found, found.route("water")]


def crowded_world():
    """A world in the middle of a frame, and the results that name its members."""
    world = World(Level(Mask.box(60, 2, origin=(0, -10))))
    pond = world.add(Area(Mask.box(9, 9), (0, 0), velocity=(0.5, 0), carries=True, name="pond"))
    door = world.add(Solid(Mask.box(2, 10), (18, 0), data={"key": "red"}, group="doors"))
    world.add(Solid(Mask.box(2, 10), (15, 0), enabled=False))
    crate = Body(world.field(Mask.box(4, 4)), (10, 6), pushable=True, data=door)
    hero = Body(world.field(Mask.box(4, 4)), (0, 6), solid=True, ignores=["doors", "ghosts"])
    ball = Body(world.field([[1]]), (22, 0))
    results = [hero.move((20, 0)), pixcol.raycast(world, (30, 1), (0, 1)), ball.bounce((-9, 0))]
    results += [pixcol.first_hits(Mask.box(1, 1), (30, 8), [(0, 8), (40, 8)], level=world)]
    world.step()
    door.mask = Mask.box(9, 10)
    return {"world": world, "members": [pond, door, crate, hero], "results": results}


def tracked_world():
    """A world with a track and a hitbox, and copies of members, which are in no world."""
    world = World(Level(Mask.box(60, 2, origin=(0, -10))))
    track = pixcol.Track([(0, -20), (30, -25)], speed=1.5, pause=[2, 0])
    world.add(Solid(Mask.box(9, 2), (0, 0), track=track))
    hero, ball = Body(world.field(Mask.box(4, 4)), (0, 6)), Body(world.field([[1]]), (12, 0))
    sword = world.add(Area(Mask.box(3, 9), (4, 0), follows=hero))
    for speed in (0.5, 1, 1.5):
        world.step()
        hero.move((2, 0))
        ball.bounce((0, speed))
    return {"world": world, "outside": [*map(copy.copy, (hero, sword, world.solids[0]))]}


def steered_world():
    world = World(Level(Mask.box(0, 0)))
    field = world.field(Mask.box(8, 8), down=None, ignores="rats")
    rats = [Body(field, (x, 0), solid=True, group="rats") for x in (0, 8)]
    world.add(Area(Mask.box(4, 4), (16, 0)))
    flow = field.flow((40, 0), region=(0, -20, 60, 40))
    moves = world.steer(rats, flow, 2.5)
    return [world, flow, moves, world.field(Mask.box(8, 8), ignores=["rats", rats[0]])]


class Walk:
    """A game with a picture, a clock and a bug."""

    def __init__(self):
        self.x, self.y, self.art = 0, 0, [pygame.Surface((1, 1)), pygame.time.Clock()]

    def update(self, dx):
        self.x = max(self.x + dx, -2)
        self.y += self.x == 1 and self.y == 0
        assert self.x > -2


def playtested():
    walker = Controller(Walk.update, [0, 1, -1])
    run = walker.playtest(Walk(), lambda game: game.x == 3, max_steps=3000, progress=False)
    return [Controller(Walk.update, [1], player="hero"), run, Window(3, (1, 2), 4)]


def grown_level():
    level = Level.from_tiles([[4, -1]], {4: np.ones((2, 2))})
    level.draw(Mask.box(2, 2), (-6, -6))
    return level


def pickle_samples():
    ball = Mask.disc(5, origin=(2, 3))
    tiles = {3: np.ones((8, 8)), 70: np.tri(8)}
    layers = {"one_way": [[-1, -1, 3], [-1, -1, -1]], "sensors": {"water": Mask.box(9, 9)}}
    level = Level.from_tiles([[-1, -1, -1], [70, 3, 3]], tiles, outside={"left": "solid"}, **layers)
    level.erase(ball, (12, 9))
    world, field = World(level), level.field(ball)
    world.add(Solid(Mask.box(9, 2), (1, -9), velocity=(0.25, 0), one_way=True, name="lift"))
    body = Body(world.field(ball), (4, -11), rule=Rules(step_up=2, corner_correction=1))
    world.step()
    body.move((0.5, 0))
    starts = [(4, -4), (20, -9)]
    slow = {"max_speed": 1, "region": (-2, -1, 28, 20)}
    return {
        "mask": ball,
        "bitmap": Level(np.eye(3), outside="solid"),
        "field": field,
        "world": world,
        "body": body,
        "down": [level.field(ball, down=None), Body(level.field(ball, down=(0, -1)), (4, 30))],
        "rules": Rules(step_up=2, one_way_slopes=True),
        "flow": field.flow((14, -3), within=12),
        "crush": pixcol.Crush(body, world.solids[0]),
        "poses": Poses([ball, np.tri(4)], step=45),
        "values": [
            body.rule,
            field.sweep(starts[0], (9, 30)),
            field.move(starts[0], (3, 30)),
            field.sweep_many(starts, (9, 30)),
            field.move_many(starts, (3, 30)),
            Body(field, starts[0]).bounce((0, 12)),
            pixcol.first_hits(ball, starts, (9, 30), level=level),
            pixcol.collide_swept(ball, (0, 0), (30, 0), ball, (20, 0), (10, 0)),
            platformer.step(platformer.State(field, (4, -4)), platformer.Buttons.RIGHT),
            testing.explain_move(field, starts[0], (3, 30)).steps,
        ],
        "compiled": [*map(pixcol.compile_rule, (good_rules.dash, good_rules.ladder))],
        "reach": explored(),
        "crowded": crowded_world(),
        "tracked": tracked_world(),
        "steered": steered_world(),
        "playtested": playtested(),
        "grown": grown_level(),
        "inner flow": Level(np.zeros((6, 9))).field(Mask.box(2, 2)).flow((1, 1)),
        "from files": from_files(),
        "explanation": testing.explain_sweep(field, starts[0], (9, 30)),
        "report": testing.verify(field, rule=Rules(step_down=0), keeps_ground=True, **slow),
        "proof": testing.prove(faulty.hops_thin_walls, max_speed=2, fail_fast=True),
        "comparison": testing.compare(field, Rules(), Rules(step_up=0), cases=1, **slow),
    }


if __name__ == "__main__":
    import pickle_samples as module  # so that the pickle does not name __main__

    with Path(sys.argv[1]).open("xb") as file:  # A fixture is never written twice.
        pickle.dump(module.pickle_samples(), file, protocol=4)
