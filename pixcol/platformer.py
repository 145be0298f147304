"""A small platformer controller, meant to be copied and changed. It uses only pixcol's public API.

Make a `State`, and call `step(state, buttons)` once in each frame. The player can walk, jump,
wall-jump, slide, and drop through one-way platforms. In a world whose solids move, use `Game`.

Speeds are in pixels per frame, and the defaults suit 60 frames per second. They are multiples of
1/16, so floats hold them exactly and no rounding error builds up.
"""

from __future__ import annotations

import dataclasses
import enum
import math
from dataclasses import dataclass, replace

from pixcol import Body, Field, Mask, Rule, Rules, World

__all__ = ["Buttons", "Game", "State", "Tuning", "step"]


class Buttons(enum.Flag):
    """The buttons that are held down in one frame. Combine them with `|`.

    Attributes
    ----------
    NONE
        No button is held.
    LEFT
        Walk left.
    RIGHT
        Walk right.
    DOWN
        On the ground, make `JUMP` drop through a one-way platform, or else slide.
    JUMP
        Jump from the ground or off a wall. Holding it longer jumps higher.

    Examples
    --------
    >>> from pixcol.platformer import Buttons
    >>> Buttons.JUMP in (Buttons.RIGHT | Buttons.JUMP)
    True
    """

    NONE = 0
    LEFT = 1
    RIGHT = 2
    DOWN = 4
    JUMP = 8


class _Versioned:
    """Marks a pickle with its format, so that a later one can add attributes and still read it."""

    def __getstate__(self) -> dict[str, object]:
        return vars(self) | {"version": 1}

    def __setstate__(self, stored: dict[str, object]) -> None:
        vars(self).update({name: value for name, value in stored.items() if name != "version"})


@dataclass(frozen=True, kw_only=True)
class Tuning(_Versioned):
    """The speeds and timings that decide how the player moves.

    Speeds are in pixels per frame. Gravity is the speed that is gained in each frame.

    Parameters
    ----------
    walk_speed : float, default 1
        The horizontal speed while `LEFT` or `RIGHT` is held. There is no acceleration.
    jump_speed : float, default 2.125
        The upward speed at the start of a jump.
    rising_gravity : float, default 0.0625
        The gravity while the player rises faster than `released_rise`.
    gravity : float, default 0.125
        The gravity at all other times.
    released_rise : float, default 0.5
        The greatest upward speed while `JUMP` is not held. It makes a short press a low jump.
    most_fall : float, default 4
        The greatest falling speed.
    slide_speed : float, default 1.5
        The horizontal speed during a slide.
    slide_frames : int, default 21
        How many frames a slide lasts, unless the player jumps or leaves the ground.
    wall_jump_speed : float, default 1
        The horizontal speed away from the wall at the start of a wall jump.
    wall_jump_frames : int, default 6
        How many frames that speed lasts, during which the player cannot steer.
    coyote_frames : int, default 0
        For how many frames after walking off a ledge the player can still jump.
    buffer_frames : int, default 0
        For how many frames a press of `JUMP` is remembered if the player cannot jump yet.
    rule : Rule, default Rules()
        How to treat slopes, ledges and corners: a `Rules`, or a function of your own.

    Examples
    --------
    >>> from pixcol import Level, Mask, Rules
    >>> from pixcol.platformer import Buttons, State, Tuning, step
    >>> tuning = Tuning(walk_speed=2, coyote_frames=5, rule=Rules(corner_correction=2))
    >>> field = Level(Mask.box(100, 10).shift((0, 50))).field(Mask.box(8, 8))
    >>> step(State(field, (10, 42), tuning=tuning), Buttons.RIGHT).position
    (12, 42)
    """

    walk_speed: float = 1
    jump_speed: float = 2.125
    rising_gravity: float = 0.0625
    gravity: float = 0.125
    released_rise: float = 0.5
    most_fall: float = 4
    slide_speed: float = 1.5
    slide_frames: int = 21
    wall_jump_speed: float = 1
    wall_jump_frames: int = 6
    coyote_frames: int = 0
    buffer_frames: int = 0
    rule: Rule = dataclasses.field(default_factory=Rules)


@dataclass(frozen=True)
class State(_Versioned):
    """Everything about the player in one frame.

    To start a game, give `field`, `position` and perhaps `tuning`. `step` sets the rest. A state
    is immutable and hashable, so you can keep old states to rewind, and `pixcol.reach` can
    search all that a player can reach.

    Parameters
    ----------
    field : Field
        The player's level and shape. Equality and the hash ignore it.
    position : tuple of int
        The player's (x, y), in pixels. A player at a blocked position cannot move, so use
        `Field.nearest_free` if you are not sure that it fits.
    tuning : Tuning, default Tuning()
        The speeds and timings.
    velocity : tuple of float, default (0, 0)
        The (dx, dy) in pixels per frame.
    remainder : tuple of float, default (0, 0)
        The fraction of a pixel on each axis that is carried to the next frame.
    facing : int, default 1
        1 if the player faces right, and -1 if left.
    held : Buttons, default Buttons.NONE
        The buttons that were held in the last frame.
    touched : frozenset of str, default frozenset()
        The names of the sensors that the player overlapped in the last frame.
    sliding : int, default 0
        The frames left of a slide.
    wall_jumping : int, default 0
        The frames left of a wall jump's push away from the wall.
    coyote : int, default 0
        The frames left in which the player counts as on the ground for a jump.
    buffered : int, default 0
        The frames left in which a press of `JUMP` is remembered.

    Examples
    --------
    >>> from pixcol import Level, Mask
    >>> from pixcol.platformer import Buttons, State, step
    >>> field = Level(Mask.box(100, 10).shift((0, 50))).field(Mask.box(8, 8))
    >>> start = State(field, (10, 42))
    >>> later = step(start, Buttons.LEFT)
    >>> start.position, later.position, later.facing
    ((10, 42), (9, 42), -1)
    """

    field: Field = dataclasses.field(compare=False, repr=False)
    position: tuple[int, int]
    _: dataclasses.KW_ONLY
    tuning: Tuning = dataclasses.field(default_factory=Tuning, repr=False)
    velocity: tuple[float, float] = (0, 0)
    remainder: tuple[float, float] = (0, 0)
    facing: int = 1
    held: Buttons = Buttons.NONE
    touched: frozenset[str] = frozenset()
    sliding: int = 0
    wall_jumping: int = 0
    coyote: int = 0
    buffered: int = 0


def step(state: State, buttons: Buttons) -> State:
    """Advance the player by one frame.

    Parameters
    ----------
    state : State
        The player before the frame. It is not changed.
    buttons : Buttons
        The buttons that are held in this frame. To jump again, `JUMP` must be released first.

    Returns
    -------
    State
        The player after the frame.

    Raises
    ------
    ValueError
        If the field's `down` is not (0, 1).

    Examples
    --------
    >>> from pixcol import Level, Mask
    >>> from pixcol.platformer import Buttons, State, step
    >>> field = Level(Mask.box(100, 10).shift((0, 80))).field(Mask.box(8, 8))
    >>> state = State(field, (10, 72))
    >>> for frame in range(20):
    ...     state = step(state, Buttons.RIGHT | Buttons.JUMP)
    >>> state.position
    (30, 43)
    """
    field, position, tuning = state.field, state.position, state.tuning
    if field.down != (0, 1):
        raise ValueError(f"this controller needs a field with down=(0, 1), not {field.down}")
    vy, (rest_x, rest_y), facing = state.velocity[1], state.remainder, state.facing
    here = field.move(position, (0, 0), rule=tuning.rule)

    # Count the timers down, or start them again.
    holds_jump = Buttons.JUMP in buttons
    pressed = holds_jump and Buttons.JUMP not in state.held
    sliding = max(state.sliding - 1, 0) if here.on_ground else 0
    wall_jumping = max(state.wall_jumping - 1, 0)
    coyote = 1 + tuning.coyote_frames if here.on_ground else max(state.coyote - 1, 0)
    buffered = 1 + tuning.buffer_frames if pressed else max(state.buffered - 1, 0)

    # Respond to a press of JUMP: drop through a platform, slide, jump or wall-jump.
    if buffered and here.on_ground and Buttons.DOWN in buttons:
        below = field.move(position, (0, 1), drop=True).position
        sliding = tuning.slide_frames if below == position else 0
        position, buffered, coyote = below, 0, 0
    elif buffered and (coyote or here.on_wall_left != here.on_wall_right):
        if not coyote:
            facing, wall_jumping = 1 if here.on_wall_left else -1, tuning.wall_jump_frames
        vy, rest_y = -tuning.jump_speed, 0
        buffered = coyote = sliding = 0

    # Set this frame's velocity from the buttons and gravity.
    if wall_jumping:
        vx = facing * tuning.wall_jump_speed
    elif sliding:
        vx = facing * tuning.slide_speed
    else:
        steering = (Buttons.RIGHT in buttons) - (Buttons.LEFT in buttons)
        vx, facing = steering * tuning.walk_speed, steering or facing
    vy += tuning.rising_gravity if vy < -tuning.released_rise else tuning.gravity
    if not holds_jump:
        vy = max(vy, -tuning.released_rise)
    vy = min(vy, tuning.most_fall)

    # Move by the whole pixels of the velocity, and carry the fraction to the next frame.
    rest_x, dx = math.modf(rest_x + vx)
    rest_y, dy = math.modf(rest_y + vy)
    move = field.move(position, (dx, dy), rule=tuning.rule)
    # Touching a ceiling is not enough to end a jump: a step up must have been blocked. Otherwise
    # the jump could end just under a corner that corner correction would get past.
    if move.on_ground if vy >= 0 else move.on_ceiling and move.blocked_y:
        vy = rest_y = 0
    if move.on_wall_left if vx < 0 else move.on_wall_right:
        rest_x = 0

    # Making a state takes longer than all of the above, so it is done only once.
    return replace(
        state,
        position=move.position,
        velocity=(vx, vy),
        remainder=(rest_x, rest_y),
        facing=facing,
        held=buttons,
        touched=move.touched,
        sliding=sliding,
        wall_jumping=wall_jumping,
        coyote=coyote,
        buffered=buffered,
    )


class Game:
    """The player in a `World`, whose moving solids carry and push it.

    Parameters
    ----------
    world : World
        The level and its members. It is not copied, and gains a `Body` that stands for the player.
    collider : Mask
        The player's shape.
    position : tuple of int
        The player's first (x, y), in pixels.
    tuning : Tuning, default Tuning()
        The speeds and timings.

    Attributes
    ----------
    world : World
        The world that was given.
    state : State
        The player in this frame.
    crushed : bool
        Whether a solid crushed the player in the last frame.

    Examples
    --------
    >>> from pixcol import Level, Mask, Solid, World
    >>> from pixcol.platformer import Buttons, Game
    >>> world = World(Level(Mask.box(0, 0)))
    >>> ferry = world.add(Solid(Mask.box(30, 4), (0, 50), velocity=(2, 0)))
    >>> game = Game(world, Mask.box(8, 8), (10, 42))
    >>> for frame in range(10):
    ...     game.update(Buttons.NONE)
    >>> game.state.position
    (30, 42)
    """

    def __init__(
        self,
        world: World,
        collider: Mask,
        position: tuple[int, int],
        *,
        tuning: Tuning = Tuning(),
    ) -> None:
        self.world, self.crushed = world, False
        self.state = State(world.field(collider), position, tuning=tuning)
        # Solids carry and push only bodies, so this one stands in for the player while they move.
        self._body = Body(self.state.field, position, rule=tuning.rule)
        self._body.enabled = False

    def update(self, buttons: Buttons) -> None:
        """Advance one frame: move the world's solids and areas, and then the player.

        Parameters
        ----------
        buttons : Buttons
            The buttons that are held in this frame.

        Examples
        --------
        >>> from pixcol import Level, Mask, World
        >>> from pixcol.platformer import Buttons, Game
        >>> game = Game(World(Level(Mask.box(50, 4))), Mask.box(8, 8), (10, -8))
        >>> game.update(Buttons.RIGHT)
        >>> game.state.position
        (11, -8)
        """
        self._body.position, self._body.enabled = self.state.position, True
        self.crushed = any(crush.body is self._body for crush in self.world.step())
        self._body.enabled = False
        self.state = step(replace(self.state, position=self._body.position), buttons)
