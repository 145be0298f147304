"""Long seeded games with every kind of member, played by `World` and by a slow model of it."""

import copy
import pickle
from collections import Counter
from functools import partial
from itertools import combinations, cycle, islice

import model
import numpy as np
import pytest
import world_model

from pixcol import Area, Body, Level, Mask, Rules, Solid, Track, World, raycast

Y, X = np.mgrid[:44, :64]
GROUPS = "default", "red", "blue"
DOWNS = [(0, 1), (0, -1), (1, 0), (-1, 0), None]
OPTIONS = [{}, {"step_up": 0}, {"step_up": 2, "corner_correction": 2}, {"diagonal_slide": 1}]


def in_python(**options):
    return partial(Rules.__call__, Rules(**options))


class Game:
    """A real world and the model's. A real member's `data` is its index in `twins`."""

    def __init__(self, seed):
        self.rng = rng = np.random.default_rng(seed)
        hills = 41 - abs((X + rng.integers(40)) % 40 - 20) // rng.integers(2, 9) <= Y
        self.solid = Mask(hills | (rng.random(X.shape) < 0.003))
        self.layers = {"one_way": Mask((Y == 22) & (X % 32 < 12)), "outside": "solid"}
        self.layers["sensors"] = {"mud": Mask(X % 16 == 0)}
        self.world, self.slow = World(Level(self.solid, **self.layers)), world_model.World()
        self.down = DOWNS[seed // 2 % 5] if seed % 2 else DOWNS[0]
        self.twins, self.seen = [], Counter()
        for _ in range(32):
            self.add()

    def pick(self, choices):
        return choices[self.rng.integers(len(choices))]

    def chance(self, probability):
        return bool(self.rng.random() < probability)

    def mask(self, width, height):
        pixels = self.rng.random(self.rng.integers(2, [height, width])) < self.pick([1, 1, 0.7])
        pixels[0, 0] = True
        return Mask(pixels, origin=tuple(self.rng.integers(-2, 3, 2)))

    def point(self):
        return tuple(self.rng.integers(2, [58, 34]).tolist())

    def velocity(self, limit):
        return tuple((self.rng.integers(-4 * limit, 4 * limit + 1, 2) / 4).tolist())

    def add(self):
        hitbox = len(self.twins) % 8 == 7
        kind = "area" if hitbox else self.pick(["body"] * 7 + ["solid", "solid", "area"])
        mask, at = self.mask(7, 7) if kind == "body" else self.mask(16, 7), self.point()
        shared = {"group": self.pick(GROUPS), "ignores": {"red"} if self.chance(0.15) else set()}
        if kind == "body":
            down, options = self.pick(DOWNS) if self.chance(0.1) else self.down, self.pick(OPTIONS)
            shared |= {"solid": self.chance(0.5), "pushable": self.chance(0.5)}
            rule = in_python(**options) if self.chance(0.2) else Rules(**options)
            real = Body(self.world.field(mask, down=down), at, rule=rule, **shared)
            real.position = at = real.field.nearest_free(at, within=5) or at
            shared["terrain"] = model.Field(self.solid, mask, **self.layers, down=down)
            shared["rule"] = model.rules(**options)
        else:
            shared["velocity"] = self.velocity(1)
            shared["one_way" if kind == "solid" else "carries"] = self.chance(0.4) and not hitbox
            real = self.world.add((Solid if kind == "solid" else Area)(mask, at, **shared))
        real.data = len(self.twins)
        self.twins.append(world_model.Member(kind, frozenset(model.points(mask)), at, **shared))
        self.slow.members.append(twin := self.twins[-1])
        if hitbox:
            body = self.pick(self.world.bodies)
            real.velocity = twin.velocity = 0, 0
            real.position = twin.position = model.add(body.position, (-6, 1))
            real.follows = body
            twin.follow(self.twin(body))
        elif kind != "body" and self.chance(0.3):
            self.put_on_a_track(real, twin)

    def put_on_a_track(self, real, twin):
        """Round a rectangle, at a whole speed, so that the model can count off its pixels."""
        (x, y), (to_x, to_y), speed = self.point(), self.point(), self.pick([1, 2, 5])
        corners = [(x, y), (to_x + 60 * (x == to_x), y), (to_x + 60 * (x == to_x), to_y), (x, to_y)]
        real.track = Track(corners, speed=speed, loop=True)
        pixels = [(x, y)]
        for corner in [*corners[1:], (x, y)]:
            for step in model.steps(model.subtract(corner, pixels[-1])):
                pixels.append(model.add(pixels[-1], step))
        ahead = cycle(pixels[1:])
        twin.position, twin.track = (x, y), lambda: islice(ahead, speed)

    def twin(self, real):
        return self.twins[real.data]

    def remove(self, real):
        self.world.remove(real)
        self.slow.remove(self.twin(real))
        while len(self.slow.members) < 32:
            self.add()

    def change_something(self):
        real = self.pick(self.world._members)
        twin = self.twin(real)
        if self.chance(0.05):
            self.remove(real)
        elif self.chance(0.05) or not real.enabled:
            real.enabled = twin.enabled = not real.enabled
        elif self.chance(0.05) and not twin.track:
            real.position = twin.position = self.point()
            twin.remainder = 0, 0
        elif self.chance(0.05):
            real.group = twin.group = self.pick(GROUPS)
        elif twin.kind != "body" and self.chance(0.5):
            real.mask = self.mask(16, 7)
            name = "next_shape" if twin.kind == "solid" else "shape"
            setattr(twin, name, frozenset(model.points(real.mask)))
        elif twin.kind != "body" and not twin.track and not twin.follows:
            homewards = np.subtract((28, 24), real.position) // 12
            real.velocity = twin.velocity = tuple((homewards + self.velocity(2)).tolist())

    def check_positions(self):
        assert [m.position for m in self.world._members] == [m.position for m in self.slow.members]

    def overlapping_solid_bodies(self):
        bodies = [m for m in self.slow.members if m.kind == "body" and m.blocks]
        pairs = [(a, b) for a, b in combinations(bodies, 2) if a.overlaps(b)]
        return {(a, b) for a, b in pairs if b in self.slow.met_by(a, "body")}

    def step(self):
        crushes = self.world.step()
        assert [(self.twin(c.body), self.twin(c.solid)) for c in crushes] == self.slow.step()
        self.check_positions()
        self.seen["crushes"] += len(crushes)
        return crushes

    def move(self, body):
        gravity = world_model.times(body.field.down or (0, 0), 1.5)
        velocity = model.add(self.velocity(3 if self.chance(0.97) else 20), gravity)
        others = [member.position for member in self.slow.members if member is not self.twin(body)]
        move, (expected, members) = body.move(velocity), self.slow.move(self.twin(body), velocity)
        assert model.attributes(move, expected) == expected
        assert body.remainder == self.twin(body).remainder
        for name, twins in members.items():
            named = [move.ground] * bool(move.ground) if name == "ground" else getattr(move, name)
            assert [*map(self.twin, named)] == twins, name
            self.seen[name] += len(twins)
        self.check_positions()
        now = [member.position for member in self.slow.members if member is not self.twin(body)]
        self.seen["pushed"] += now != others

    def check_queries(self):
        start, end, mask = self.point(), self.point(), self.mask(9, 9)
        under = [m for m in self.slow.members if m.enabled and m.at() & model.points(mask, start)]
        assert [*map(self.twin, self.world.members_under(mask, start))] == under
        terrain = model.Field(self.solid, Mask.box(1, 1), **self.layers)
        dot = world_model.Member("body", frozenset([(0, 0)]), start, terrain=terrain, solid=True)
        dot.ignores = {"blue"}
        view, ray = (
            world_model.View(self.slow, dot),
            raycast(self.world, start, end, ignores="blue"),
        )
        expected = model.Field.sweep(view, start, end)
        assert model.attributes(ray, expected) == expected
        hit = view.refusing(ray.position, model.negate(ray.normal)) if ray.hit else []
        assert ([self.twin(ray.member)] if ray.member else []) == hit[:1]

    def play_frame(self):
        for _ in range(8):
            self.change_something()
        overlapping = self.overlapping_solid_bodies()
        crushes = self.step()
        reported = {self.twin(crush.body) for crush in crushes}
        assert {body for pair in self.overlapping_solid_bodies() for body in pair} <= reported
        for body in self.world.bodies:
            if self.chance(0.85):
                self.move(body)
        for area in self.world.areas:
            if self.chance(0.7):
                met = [*map(self.twin, area.bodies_met())]
                assert Counter(met) == Counter(self.slow.bodies_met(self.twin(area)))
                self.seen["met by a hitbox"] += bool(met and area.follows)
        assert self.overlapping_solid_bodies() <= overlapping
        for crush in crushes:
            if self.chance(0.5):
                self.remove(crush.body)
        self.check_queries()
        if self.chance(0.1):
            self.world = self.pick([copy.copy, copy.deepcopy, through_pickle])(self.world)


def through_pickle(value):
    return pickle.loads(pickle.dumps(value))


def play(seed, frames):
    game = Game(seed)
    for _ in range(frames):
        game.play_frame()
    kinds = {"crushes", "hits", "entered", "exited", "pushed", "met by a hitbox"} | (
        {"ground"} if game.down else set()
    )
    assert kinds <= set(+game.seen)


def test_a_short_game_agrees_with_the_model():
    play(0, 8)


@pytest.mark.slow
@pytest.mark.parametrize("seed", [1, 3, 5, 7, 9], ids=map(str, DOWNS))
def test_a_long_game_agrees_with_the_model(seed):
    play(seed, 30)
