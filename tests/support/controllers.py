"""Controllers as users write them, each with few enough states for a plain search."""

import dataclasses
import math
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from plain_search import went

from pixcol import Field, Level, Mask, Rules
from pixcol.platformer import State, Tuning
from pixcol.reach import Controller

WAYS = (1, 0), (-1, 0), (0, 1), (0, -1)
JUMPS = [(dx, jump) for dx in (0, 1, -1) for jump in (False, True)]
COARSE = Tuning(
    jump_speed=3,
    rising_gravity=1,
    gravity=1,
    released_rise=1,
    most_fall=2,
    slide_speed=2,
    slide_frames=2,
    wall_jump_frames=2,
    coyote_frames=2,
)


class Walker(NamedTuple):
    field: Field
    position: tuple[int, int]
    cooldown: int = 0


def walk(state, way):
    return state._replace(position=went(state.field.move(state.position, way)).position)


def dash(state, input):
    (dx, dy), dashes = input
    if dashes and not state.cooldown:
        x, y = state.position
        sweep = state.field.sweep((x, y), (x + 5 * dx, y + 5 * dy))
        for n in range(sweep.steps):
            went(state.field, (x + n * dx, y + n * dy))
        return Walker(state.field, sweep.position, 3)
    return walk(state, (dx, dy))._replace(cooldown=max(state.cooldown - 1, 0))


@dataclass(frozen=True, slots=True)
class Jumper:
    field: Field = dataclasses.field(compare=False)
    position: tuple[int, int]
    vy: int = 0


def jump(state, input, rule=Rules()):  # noqa: B008
    dx, jumps = input
    on_ground = not state.field.can_step(state.position, (0, 1))
    vy = -3 if jumps and on_ground else min(state.vy + 1, 2)
    move = went(state.field.move(state.position, (dx, vy), rule=rule))
    return replace(state, position=move.position, vy=0 if move.blocked_y else vy)


@dataclass(frozen=True)
class Adventurer:
    field: Field = dataclasses.field(compare=False)
    position: tuple[int, int]
    vy: int = 0
    touched: frozenset = frozenset()


def key_and_door(level, collider):
    """The door is a wall across the level. Only the field tells that the key has been taken."""
    door = Mask.box(1, level.height).shift((level.width * 2 // 3, 0))
    layers = {name: level.to_mask(layer=name) for name in level.sensors}
    shut = Level(level.to_mask().union(door), outside=level.outside, sensors=layers)
    opened = level.field(collider)

    def step(state, input):
        state = jump(state, input)
        touched = state.field.touching(state.position)
        return replace(state, touched=touched, field=opened if "key" in touched else state.field)

    return step, shut.field(collider)


def windy(state, input):
    """It compares its position, measures how far it went, and teleports."""
    (dx, jumps), (x, y) = input, state.position
    if x % 8 == 3 and y > 9 and jumps and not state.field.blocked((4, 1)):
        return replace(state, position=(4, 1), vy=0)
    if x >= 18 and not state.field.blocked((0, y)):
        return replace(state, position=(0, y))
    after = jump(state, (dx + (y < 5), jumps))
    if after.position[1] - y >= 2 and after.position[0] + after.position[1] > 20:
        return replace(after, vy=0)
    return after


def wavy(state, input):
    """The tracer cannot follow the sine of a coordinate."""
    dx, jumps = input
    return jump(state, (dx + (jumps and math.sin(state.position[0] * 1.5) > 0.5), jumps))


def exact_type(state, input):
    """None of this one can be traced, because `type` tells a stand-in from an int."""
    return jump(state, input) if type(state.position[0]) is int else state


TALL, SHORT = Mask.box(1, 2), Mask.box(1, 1).shift((0, 1))


def duck(state, input):
    dx, jumps = input
    field = state.field.level.field(SHORT if jumps and not dx else TALL)
    return jump(state if field.blocked(state.position) else replace(state, field=field), input)


def climb_ladders(field, position, direction, delta):
    if direction == (0, 1) and "key" in field.touching(position):
        return position
    return Rules(step_up=2)(field, position, direction, delta)


def own_rule(state, input):
    return jump(state, input, rule=climb_ladders)


def pixel_loop(state, input):
    """It uses no `move`, and does its sums with NumPy."""
    dx, jumps = input
    position = np.array(state.position)
    vy = -3 if jumps and state.field.blocked(position + (0, 1)) else min(state.vy + 1, 2)  # noqa: RUF005
    for way in [(dx, 0)] + [(0, 1 if vy > 0 else -1)] * abs(vy):
        if not state.field.blocked(position + way):
            position = position + way
            went(state.field, position)
    return Jumper(state.field, (position[0], position[1]), vy)


def random_level(rng, size=(20, 14)):
    shape = size[::-1]
    solid = rng.random(shape) < rng.choice([0.03, 0.1])
    for _ in range(6):
        x, y = rng.integers(size)
        solid[y : y + rng.integers(1, 7), x : x + rng.integers(1, 5)] = True
    solid[-1] |= rng.random(size[0]) < 0.8
    solid[:3, :3] = False
    sensors = {name: rng.random(shape) < 0.012 for name in ("key", "spikes", "exit")}
    outside = rng.choice(["solid", "empty"], p=[0.7, 0.3]).item()
    return Level(solid, outside=outside, one_way=rng.random(shape) < 0.04, sensors=sensors)


def _fixed(controller, make_state, **field_options):
    return lambda level: (controller, make_state(level.field(TALL, **field_options), (0, 0)))


def _with_door(level):
    step, field = key_and_door(level, TALL)
    return Controller(step, JUMPS), Adventurer(field, (0, 0))


# Each gives a Controller and a start for a level. Most share one Controller among all levels.
GAMES = {
    "platformer": _fixed(Controller(), lambda *given: State(*given, tuning=COARSE)),
    "dash": _fixed(Controller(dash, [(w, d) for w in WAYS for d in (0, 1)]), Walker, down=None),
    "key and door": _with_door,
    **{
        step.__name__: _fixed(Controller(step, JUMPS, reuse=index % 2), Jumper)
        for index, step in enumerate((windy, jump, wavy, exact_type, own_rule, duck, pixel_loop))
    },
}
