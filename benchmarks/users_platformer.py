"""A user's own controller, for reach.py: a plain copy of the example platformer."""

from __future__ import annotations

import dataclasses
import enum
import math
from dataclasses import dataclass, replace

from pixcol import Field, Rules

__all__ = ["Buttons", "State", "Tuning", "step"]


class Buttons(enum.Flag):
    """What is held in one frame. Combine them with |."""

    NONE = 0
    LEFT = 1
    RIGHT = 2
    DOWN = 4
    JUMP = 8


@dataclass(frozen=True, kw_only=True)
class Tuning:
    """How the player feels."""

    walk_speed: float = 1
    jump_speed: float = 2.125
    rising_gravity: float = 0.0625
    gravity: float = 0.125
    released_rise: float = 0.5
    """Letting go of jump caps the rise at this. Below it, `gravity` takes over."""
    most_fall: float = 4
    slide_speed: float = 1.5
    slide_frames: int = 21
    wall_jump_speed: float = 1
    wall_jump_frames: int = 6
    coyote_frames: int = 0
    """For how long after leaving the ground a jump still works."""
    buffer_frames: int = 0
    """For how long a press of jump that came too early is kept."""
    rule: Rules = dataclasses.field(default_factory=Rules)
    version: int = dataclasses.field(default=1, repr=False)  # of its pickled form


@dataclass(frozen=True)
class State:
    """Everything about the player. Equality and the hash leave the field out."""

    field: Field = dataclasses.field(compare=False, repr=False)
    position: tuple[int, int]
    _: dataclasses.KW_ONLY
    tuning: Tuning = dataclasses.field(default_factory=Tuning, repr=False)
    velocity: tuple[float, float] = (0, 0)
    remainder: tuple[float, float] = (0, 0)
    facing: int = 1
    held: Buttons = Buttons.NONE
    touched: frozenset[str] = frozenset()
    """The sensors met in the last frame."""
    # Frames left of each:
    sliding: int = 0
    wall_jumping: int = 0
    coyote: int = 0
    buffered: int = 0
    version: int = dataclasses.field(default=1, repr=False)  # of its pickled form


def step(state: State, buttons: Buttons) -> State:
    """The state one frame later."""
    tuning = state.tuning
    here = state.field.move(state.position, (0, 0), rule=tuning.rule)
    pressed = Buttons.JUMP in buttons and Buttons.JUMP not in state.held
    state = replace(
        state,
        held=buttons,
        sliding=max(state.sliding - 1, 0) if here.on_ground else 0,
        wall_jumping=max(state.wall_jumping - 1, 0),
        coyote=1 + tuning.coyote_frames if here.on_ground else max(state.coyote - 1, 0),
        buffered=1 + tuning.buffer_frames if pressed else max(state.buffered - 1, 0),
    )
    if state.buffered:
        state = _act(state, here.on_ground, away=here.on_wall_left - here.on_wall_right)
    return _move(_accelerate(state))


def _act(state: State, on_ground: bool, away: int) -> State:
    """What a press of jump does. `away` points from the wall beside the player, if there is one."""
    tuning, used = state.tuning, replace(state, buffered=0, coyote=0, sliding=0)
    leaping = replace(used, velocity=(0, -tuning.jump_speed), remainder=(state.remainder[0], 0))
    if on_ground and Buttons.DOWN in state.held:
        below = state.field.move(state.position, (0, 1), drop=True).position
        if below != state.position:
            return replace(used, position=below)
        return replace(used, sliding=tuning.slide_frames)
    if state.coyote:
        return leaping
    if away:
        return replace(leaping, facing=away, wall_jumping=tuning.wall_jump_frames)
    return state


def _accelerate(state: State) -> State:
    tuning, facing = state.tuning, state.facing
    if state.wall_jumping:
        vx = facing * tuning.wall_jump_speed
    elif state.sliding:
        vx = facing * tuning.slide_speed
    else:
        steering = (Buttons.RIGHT in state.held) - (Buttons.LEFT in state.held)
        vx, facing = steering * tuning.walk_speed, steering or facing

    vy = state.velocity[1]
    vy += tuning.rising_gravity if vy < -tuning.released_rise else tuning.gravity
    if Buttons.JUMP not in state.held:
        vy = max(vy, -tuning.released_rise)
    return replace(state, velocity=(vx, min(vy, tuning.most_fall)), facing=facing)


def _move(state: State) -> State:
    vx, vy = state.velocity
    rest_x, dx = math.modf(state.remainder[0] + vx)
    rest_y, dy = math.modf(state.remainder[1] + vy)
    move = state.field.move(state.position, (dx, dy), rule=state.tuning.rule)
    # A ceiling ends a jump only once it has refused a step, so corner correction gets its turn.
    if move.on_ground if vy >= 0 else move.on_ceiling and move.blocked_y:
        vy = rest_y = 0
    if move.on_wall_left if vx < 0 else move.on_wall_right:
        rest_x = 0
    return replace(
        state,
        position=move.position,
        velocity=(vx, vy),
        remainder=(rest_x, rest_y),
        touched=move.touched,
    )
