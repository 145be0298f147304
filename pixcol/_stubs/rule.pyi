"""The part of the C extension for movement rules."""

from collections.abc import Callable
from types import FrameType
from typing import Any, Final, final

from typing_extensions import Self, disjoint_base

from pixcol._base.types import Point, PointLike
from pixcol._stubs.field import Field

@final
class Rules:
    """The built-in movement rule: slide along walls, climb ledges and follow slopes down.

    Pass it as `rule=` to `Field.move` or `Body`. The defaults suit a platformer with slopes of up
    to 45 degrees. `Rules(step_up=0)` only slides, which suits projectiles.

    Every number is a distance from 0 to 1024 pixels. The collider passes only through free
    positions, and the extra pixels that these options move it do not count towards the move's
    `delta`. A `Rules` is immutable, and compares by value.

    A rule of your own can build on it: `rules(field, position, direction, delta)` returns the
    position after one step.

    Parameters
    ----------
    step_up : int, default 1
        The highest ledge that the collider walks up while it is on the ground. In the air it
        climbs at most one pixel.
    step_down : int, optional
        The deepest drop that the collider follows to stay on the ground, when it walks without
        moving upwards. By default it equals `step_up`.
    corner_correction : int, default 0
        How far the collider may shift sideways when a step up is blocked, so that a jump slips
        past the corner of a ceiling. It shifts as for `diagonal_slide`.
    ceiling_slide : int, default 0
        How far the collider may shift down when a sideways step is blocked and it cannot climb,
        so that it slides along a sloped ceiling.
    diagonal_slide : int, default 0
        How far the collider may shift at right angles to any blocked step, so that a top-down
        player slides along diagonal walls. It never shifts against the move's `delta`. If both
        sides are allowed it takes the shorter way, and if they are equal it stays.
    one_way_slopes : bool, default False
        If true, the collider also walks up sloped one-way platforms: a sideways step climbs onto a
        platform's top edge that is up to `step_up` pixels above its feet. It still passes through
        a platform that it is already under.

    Raises
    ------
    ValueError
        If an option is out of range.

    Notes
    -----
    The collider is *on the ground* if it cannot step down. Each step is one of three kinds:

    1. A vertical step is taken if nothing is in the way.
    2. A sideways step that is blocked tries to climb: the collider rises a pixel at a time, until
       it can step across. If it may not rise that far, it stays where it was.
    3. A sideways step that is clear is taken. If the collider was on the ground, and `delta` does
       not point upwards, it then drops to any ground that is at most `step_down` pixels below.

    So one move by `(n, 0)` ends where `n` moves by `(1, 0)` do, and a mirrored move in a mirrored
    level has the mirrored result. A round collider climbs higher ledges than a flat one, because
    its curve acts as a ramp. A slope that is too steep to climb is still ground, and the collider
    does not slide down it.

    Up, down and sideways follow `Field.down`. In a level that is turned to match, each step is
    exactly the turned step. A diagonal move still follows `line`, which takes its x step first, so
    with a sideways `down` its steps come in another order.

    With `one_way_slopes`, a step climbs onto the lowest edge in reach. It does so in the air too,
    so that a jump along a ramp cannot end inside it. Below, `=` is a platform:

    ```text
        . . . = =      From A, a step to the right climbs the ramp.
        . = = . .      B has a platform over it, at most step_up pixels higher than the edge that
        A = . B .      it meets, so it walks left through the ramp's foot.
        # # # # #
    ```

    A collider that stands on a platform passes through only if the edge over it is level with the
    one that it meets. So it can reach the next flight of stairs, but it steps onto the lowest
    pixels of a ramp that it walks under.

    Examples
    --------
    >>> from pixcol import Level, Mask, Rules
    >>> ceiling = Mask.box(10, 2)
    >>> field = Level(ceiling).field(Mask.box(4, 4))
    >>> field.move((9, 4), (0, -6)).position  # The jump clips the corner by one pixel.
    (9, 2)
    >>> field.move((9, 4), (0, -6), rule=Rules(corner_correction=2)).position
    (10, -2)
    """
    def __new__(
        cls,
        *,
        step_up: int = 1,
        step_down: int | None = None,
        corner_correction: int = 0,
        ceiling_slide: int = 0,
        diagonal_slide: int = 0,
        one_way_slopes: bool = False,
    ) -> Self: ...
    corner_correction: Final[int]
    """How many pixels the collider may shift sideways to get past a ceiling's corner."""
    ceiling_slide: Final[int]
    """How many pixels the collider may shift down to slide along a sloped ceiling."""
    diagonal_slide: Final[int]
    """How many pixels the collider may shift at right angles to any blocked step."""
    one_way_slopes: Final[bool]
    """Whether the collider walks up sloped one-way platforms."""
    step_up: Final[int]
    """The height in pixels of the highest ledge that the collider walks up."""
    step_down: Final[int]
    """The depth in pixels of the deepest drop that the collider follows down."""
    def _step_asking(
        self,
        can_step: Callable[[Point, Point], bool],
        direction: Point,
        delta: Point,
        down: Point | None,
        /,
    ) -> Point:
        """Take one step from (0, 0), in a level that only `can_step` knows."""
    def __call__(
        self, field: Field, position: PointLike, direction: PointLike, delta: PointLike
    ) -> Point:
        """Decide where one step leads. Call this from your own rule to build on the built-in one.

        Parameters
        ----------
        field : Field
            The field in which the collider moves.
        position : tuple of int
            The collider's (x, y) before the step, in pixels.
        direction : tuple of int
            The step to try: (1, 0), (-1, 0), (0, 1) or (0, -1).
        delta : tuple of int
            The (dx, dy) of the whole move, in whole pixels.

        Returns
        -------
        tuple of int
            The position after the step. It equals `position` if the step is refused.

        Raises
        ------
        ValueError
            If `direction` is not one of those four steps, or `delta` has a fraction.

        Examples
        --------
        >>> from pixcol import Level, Mask, Rules
        >>> field = Level(Mask.box(5, 1)).field(Mask.box(1, 1))
        >>> Rules()(field, (-1, 0), (1, 0), (3, 0))  # A step to the right climbs the ledge.
        (0, -1)
        """

@disjoint_base
class CompiledRuleBase:
    """The C half of what `compile_rule` returns."""

    @classmethod
    def _make(cls, trees: tuple[Any, ...], /) -> Self: ...
    @staticmethod
    def _watch_calls(note: Callable[[FrameType, Any], bool], action: Callable[[], Any], /) -> Any:
        """Return `action()`, and tell `note` of the calls that this thread makes meanwhile.

        It gets `(frame, function)` as a frame calls a C function, and `(frame, None)` as a frame
        returns. It hears of the same caller and callee again only if it returns True.
        """
    def __call__(
        self, field: Field, position: PointLike, direction: PointLike, delta: PointLike
    ) -> Point: ...

def check_rule(rule: object, /) -> None:
    """Raise the TypeError that `Field.move` would, unless `rule` can be a rule."""
