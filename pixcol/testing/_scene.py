"""Scene: a test case that is drawn in text."""

from __future__ import annotations

import copy
from collections.abc import Mapping, Sequence
from dataclasses import replace
from numbers import Real
from typing import Any, final

import numpy as np

from pixcol import Body, Field, Mask, Move
from pixcol._base.checks import real_pair
from pixcol._base.rects import box_of
from pixcol._base.types import Point, PointLike, Rule, Vector
from pixcol._core import MAX_DELTA, advance, to_point
from pixcol._model.level import Outside
from pixcol._trace.stand_ins import DEFAULT_RULE
from pixcol.testing._explain import CONTACT_FLAGS, Explanation, explain_sweep, record_move
from pixcol.testing._mirror import mirror_outside, mirror_point, walking_axis
from pixcol.testing._parse import parse, parse_legend
from pixcol.testing._properties import Checker, with_advice
from pixcol.testing._scene_level import BLOCKER, PATH, SceneLevel, titled

__tracebackhide__ = True

_MOVE_FLAGS = ("start_blocked", "blocked_x", "blocked_y", *CONTACT_FLAGS, "touched")
_SWEEP_FLAGS = ("start_blocked", "hit", "normal", "steps")
_MIRRORED_FLAG = {"on_wall_left": "on_wall_right", "on_wall_right": "on_wall_left"}


@final
class Scene:
    """A test case drawn in text: a small level, with the collider before and after a move.

    The level is drawn once for each moment, with one character for each pixel. These panels stand
    side by side, with spaces between them. In pytest, the `scene` fixture is this class.

    Parameters
    ----------
    text : str
        The panels. `.` is empty, `#` is solid, `=` is a one-way platform and `@` is the collider.
        The terrain under an `@` is read from the other panels, or else is empty. `X` is the
        collider over solid, and `%` is the collider over a platform.
    outside : {"empty", "solid"} or dict, default "empty"
        What lies beyond the drawing, as for a `Level`.
    at : (int, int), default (0, 0)
        The level coordinates of the top-left character.
    origin : (int, int), default (0, 0)
        The collider's origin.
    legend : dict of str to str, optional
        Letters that draw sensors, such as `{"H": "ladder"}`. The letter's other case, here `h`, is
        the collider over it. A tuple of names puts several layers in one pixel, and may include
        "solid" and "one_way".
    down : (int, int) or None, default (0, 1)
        The direction of the ground, as for `Level.field`.

    Raises
    ------
    ValueError
        If the drawing has an unknown character, or its panels differ in size, terrain or collider.
        The message gives the row and the column.

    Examples
    --------
    >>> from pixcol.testing import Scene
    >>> scene = Scene('''
    ...     .H..    .H..
    ...     .h..    .H@.
    ...     ####    ####
    ... ''', legend={"H": "ladder"})
    >>> scene.positions, scene.field.touching((1, 1))
    ([(1, 1), (2, 1)], frozenset({'ladder'}))
    """

    def __init__(
        self,
        text: str,
        *,
        outside: Outside = "empty",
        at: PointLike = (0, 0),
        origin: PointLike = (0, 0),
        legend: Mapping[str, str | Sequence[str]] | None = None,
        down: PointLike | None = (0, 1),
    ) -> None:
        letters = parse_legend({} if legend is None else legend)
        layers, shape, corners = parse(text, letters)
        (x, y), collider = to_point(at, "at"), Mask(shape, origin=origin)
        step = None if down is None else to_point(down, "down", True)
        self._level = SceneLevel(layers, (x, y), collider, outside, step, letters)
        self._field = self._level.field
        dx, dy = x + collider.origin[0], y + collider.origin[1]
        self._positions = [(column + dx, row + dy) for column, row in corners]

    @property
    def field(self) -> Field:
        """The field of the drawn collider in the drawn level."""
        return self._field

    @property
    def positions(self) -> list[Point]:
        """The collider's position in each panel."""
        return list(self._positions)

    def check(
        self,
        *,
        move: PointLike | Sequence[PointLike] | None = None,
        sweep: PointLike | Sequence[PointLike] | None = None,
        rule: Rule = DEFAULT_RULE,
        drop: bool = False,
        mirrored: bool = True,
        **flags: Any,
    ) -> None:
        """Assert that a move, or a sweep, takes the collider from each panel to the next.

        With one panel, the collider must end where it started. With two, any number of frames may
        lead from the first to the second. With more, there is one frame between each two.

        Parameters
        ----------
        move : (float, float) or list of them, optional
            The velocity in pixels per frame: one for all frames, or one for each. The collider
            moves as a `Body`, so fractions are allowed.
        sweep : (int, int) or list of them, optional
            Deltas to sweep by, instead of `move`.
        rule : Rule, default Rules()
            The rule for the moves.
        drop : bool, default False
            Whether the moves fall through one-way platforms.
        mirrored : bool, default True
            Whether to run the scene a second time, mirrored left to right.
        **flags
            Attributes of the `Move` or `Sweep`, such as `on_ground=True`. Give the value that the
            last frame must report, or a list with a value for each frame.

        Raises
        ------
        AssertionError
            If the outcome differs. The message draws it, and names the step that went wrong.
        TypeError
            Unless exactly one of `move` and `sweep` is given, or if a flag is unknown.

        Examples
        --------
        >>> from pixcol.testing import Scene
        >>> Scene('''
        ...     ....    ..@.
        ...     @.##    ..##
        ...     ####    ####
        ... ''').check(move=(2, 0), on_ground=True)
        """
        if (move is None) == (sweep is None) or (
            sweep is not None and (drop or rule is not DEFAULT_RULE)
        ):
            raise TypeError("give either move=, with any rule= and drop=, or else sweep=")
        frames = self._frames(sweep if move is None else move, "sweep" if move is None else "move")
        known = _SWEEP_FLAGS if move is None else _MOVE_FLAGS
        for name, value in flags.items():
            if name not in known:
                raise TypeError(f"{name} is not a flag that can be checked; they are {known}")
            if isinstance(value, list) and len(value) != len(frames):
                raise ValueError(f"{name} must have one value for each of the {len(frames)} frames")
        chosen = None if move is None else rule
        self._run(frames, chosen, drop, flags, "")
        if mirrored:
            axis = walking_axis(self.field.down)
            mirrored_flags = {
                _MIRRORED_FLAG.get(name, name): _mirrored_flag(name, value, axis)
                for name, value in flags.items()
            }
            note = "mirrored left to right (mirrored=False leaves that out), "
            frames = [mirror_point(frame, axis) for frame in frames]
            self._mirrored(axis)._run(frames, chosen, drop, mirrored_flags, note)

    def verify(self, *, move: PointLike, **options: Any) -> None:
        """Assert the properties of `pixcol.testing.verify`, for one move from the first panel.

        The tests that `verify` and `prove` write for their failures call this.

        Parameters
        ----------
        move : (int, int)
            The delta, in pixels.
        **options
            `rule`, `properties`, `detour`, and the switch for each property, as for `verify`.

        Raises
        ------
        AssertionError
            If the move breaks a property.
        ValueError
            If the collider starts inside something solid.

        Examples
        --------
        >>> from pixcol import Rules
        >>> from pixcol.testing import Scene
        >>> Scene("..@.\\n..##\\n####").verify(move=(-2, 0), rule=Rules(), keeps_ground=True)
        """
        checker, delta = Checker(self.field, **options), to_point(move, "move", True)
        if self.field.blocked(self._positions[0]):
            raise ValueError("the collider must start at a free position to be verified")
        if broken := checker.broken_by(self._positions[0], delta):
            start = self._positions[0]
            stories = (with_advice(n, checker.story(n, self._level, start, delta)) for n in broken)
            raise AssertionError("\n\n".join(stories))

    def _frames(self, given: Any, name: str) -> list[Vector]:
        panels = len(self._positions)
        single = not hasattr(given, "__len__") or not len(given) or isinstance(given[0], Real)
        frames = [given] * max(panels - 1, 1) if single else list(given)
        if panels > 2 and len(frames) != panels - 1:
            raise ValueError(
                f"{name} must have {panels - 1} frames for {panels} panels, not {len(frames)}"
            )
        if name == "sweep":
            return [to_point(frame, name, True) for frame in frames]
        return [real_pair(frame, name, -MAX_DELTA, MAX_DELTA) for frame in frames]

    def _mirrored(self, axis: int) -> Scene:
        """The drawing flipped within its own rectangle."""
        old, mirrored = self._level, copy.copy(self)
        mirrored._level = replace(
            old,
            layers={name: np.flip(pixels, 1 - axis) for name, pixels in old.layers.items()},
            collider=Mask(np.flip(old.collider._to_array(), 1 - axis), origin=old.collider.origin),
            outside=mirror_outside(old.outside, axis),
        )
        mirrored._field = mirrored._level.field
        shape = box_of(old.collider)
        span = 2 * (old.corner[axis] - shape[axis]) + old.box[2 + axis] - shape[2 + axis]
        mirrored._positions = [(x, span - y) if axis else (span - x, y) for x, y in self._positions]
        return mirrored

    def _run(
        self,
        frames: list[Vector],
        rule: Rule | None,
        drop: bool,
        flags: Mapping[str, Any],
        note: str,
    ) -> None:
        body = Body(self.field, self._positions[0], rule=rule or DEFAULT_RULE)
        for number, velocity in enumerate(frames, 1):
            explanation = _frame(body, velocity, rule, drop)
            last, drawn = number == len(frames), len(self._positions) > 2
            expected = self._positions[number if drawn else -1] if drawn or last else body.position
            wrong = []
            if explanation.result is None:
                wrong.append(explanation._ending())
            else:
                if body.position != expected:
                    wrong.append(f"expected to end at {expected}, but ended at {body.position}")
                for name, value in flags.items():
                    wanted = value[number - 1] if isinstance(value, list) else value
                    found = getattr(explanation.result, name)
                    if (last or isinstance(value, list)) and found != wanted:
                        wrong.append(f"expected {name}={wanted}, but it is {found}")
            if wrong:
                frame = f"in frame {number} of {len(frames)}, " if len(frames) > 1 else ""
                raise AssertionError(
                    self._failure(note + frame + "; ".join(wrong), explanation, expected)
                )

    def _failure(self, headline: str, explanation: Explanation, expected: Point) -> str:
        level = self._level.widened(explanation.path)
        panels = {
            "before": level.panel(explanation.start),
            "expected": level.panel(expected),
            "actual": level.panel(explanation.path[-1], explanation.path, explanation._blockers),
        }
        key = f"({PATH} is the path of the collider's top left, and {BLOCKER} a blocking pixel)"
        parts = [headline, f"{titled(panels)}\n{key}", str(explanation)]
        if len(explanation.steps) > 1:
            parts.insert(2, explanation._line(_deciding(explanation, expected)))
        return "\n\n".join(parts)

    def __repr__(self) -> str:
        left, top, width, height = box_of(self.field.level)
        return f"<Scene {width}x{height} at {(left, top)}, of {len(self._positions)} panels>"


def _mirrored_flag(name: str, value: Any, axis: int) -> Any:
    if isinstance(value, list):
        return [_mirrored_flag(name, item, axis) for item in value]
    return mirror_point(value, axis) if name == "normal" else value


def _frame(body: Body, velocity: Vector, rule: Rule | None, drop: bool) -> Explanation:
    """Moves the body for one frame, or sweeps it if `rule` is None, and explains that."""
    start, (delta, _) = body.position, advance(body._remainder, velocity)
    if rule is None:
        explanation = explain_sweep(body.field, start, (start[0] + delta[0], start[1] + delta[1]))
        body.position = explanation.path[-1]
        return explanation

    def move(recorder: Rule) -> Move:
        body.rule = recorder
        return body.move(velocity, drop=drop)

    return record_move(body.field, start, delta, rule, drop, move=move)


def _deciding(explanation: Explanation, expected: Point) -> int:
    """The index of the step to blame: the first unusual one after the collider came closest."""
    if explanation.result is None:
        return len(explanation.steps) - 1
    distances = [abs(x - expected[0]) + abs(y - expected[1]) for x, y in explanation.path]
    closest = distances.index(min(distances))
    odd = [index for index, step in enumerate(explanation.steps) if not step._plain]
    if explanation.path[closest] == expected and closest < len(explanation.steps):
        return closest
    return min(
        odd or [len(explanation.steps) - 1],
        key=lambda index: (index < closest, abs(index - closest)),
    )
