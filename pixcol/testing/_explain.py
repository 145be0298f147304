"""Step by step accounts of moves and sweeps, recorded from the real move loop."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import groupby, pairwise
from typing import Any, final

import numpy as np

from pixcol import Field, Move, Rules, Sweep, line
from pixcol._base.checks import check_field
from pixcol._base.types import Point, PointLike, Rule
from pixcol._core import to_point
from pixcol._storage import State, attributes, store, store_keywords
from pixcol._trace.moves import gain
from pixcol._trace.questions import DOWN
from pixcol._trace.stand_ins import DEFAULT_RULE
from pixcol._trace.wording import action_of, direction_names
from pixcol.testing._mirror import along, walking_axis
from pixcol.testing._scene_level import SceneLevel
from pixcol.testing._shrink import at_origin, smallest_window

__tracebackhide__ = True

CONTACT_FLAGS = "on_ground", "on_ceiling", "on_wall_left", "on_wall_right"
_MIN_ZOOM_FOR_A_GRID = 6
_MAX_SWEEP_STEPS = 1 << 20


@final
@dataclass(frozen=True)
class Step:
    """One step of one pixel, in an `Explanation`. Print it to read it.

    Attributes
    ----------
    position : (int, int)
        Where the collider was before the step.
    direction : (int, int)
        The step that was asked for, such as (1, 0).
    result : (int, int)
        Where the collider was after the step.
    blocked_by : (int, int) or None
        The level pixel that was in the way of a straight step in `direction`.
    by_platform : bool
        Whether that pixel is the top edge of a one-way platform.
    tried : tuple
        Each call that the rule made to `field.can_step`, as `(position, direction, answer)`.
    down : (int, int) or None
        The field's down. The step is described as the collider meets it: "down" is towards the
        ground, and "left" and "right" are the sides of `on_wall_left` and `on_wall_right`.
    """

    position: Point
    direction: Point
    result: Point
    blocked_by: Point | None
    by_platform: bool
    tried: tuple[tuple[Point, Point, bool], ...]
    down: Point | None

    def __str__(self) -> str:
        kind = "platform pixel" if self.by_platform else "pixel"
        barred = f"blocked by {kind} {self.blocked_by}; " if self.blocked_by else ""
        return f"{direction_names(self.down)[self.direction]}: {barred}{self._action()}"

    @property
    def _plain(self) -> bool:
        return not self.blocked_by and self._action() == "moved"

    def _action(self) -> str:
        moved = self.result[0] - self.position[0], self.result[1] - self.position[1]
        action = action_of(self.direction, moved, self.down, bool(self.blocked_by))
        is_near = gain((0, 0), moved, self.direction) in (0, 1)
        return action if is_near else f"{action} to {self.result}"


@final
@dataclass(frozen=True)
class Explanation:
    """A move or a sweep, step by step. Print it, or put it last in a notebook cell to see it.

    Attributes
    ----------
    field : Field
        The field in which it happened.
    start : (int, int)
        Where the collider started.
    delta : (int, int)
        How far it was asked to go, in pixels.
    rule : Rule or None
        The move's rule. It is None for a sweep.
    drop : bool
        Whether the move fell through one-way platforms.
    steps : tuple of Step
        Each step of one pixel, in order.
    result : Move, Sweep or None
        What the call returned. It is None if the rule returned a position inside something solid.
        The last of `steps` is then the step at which it did.
    """

    field: Field
    start: Point
    delta: Point
    rule: Rule | None
    drop: bool
    steps: tuple[Step, ...]
    result: Move | Sweep | None

    @property
    def path(self) -> list[Point]:
        """The start position, followed by the position after each step."""
        return [self.start, *(step.result for step in self.steps)]

    def __str__(self) -> str:
        lines = [f"{'sweep' if self.rule is None else 'move'} from {self.start} by {self.delta}"]
        if (down := self.field.down) not in (DOWN, None):
            lines[0] += f", where down is {down} and right is {along(walking_axis(down), 1)}"
        for text, run in groupby(enumerate(self.steps), lambda item: self._summary(item[1])):
            first, *rest = (index for index, _ in run)
            span = f"steps {first + 1} to {rest[-1] + 1} of {self._count}" if rest else ""
            lines.append(f"{span}, {text}" if rest else self._line(first))
        return "\n  ".join([*lines, self._ending()])

    def as_test(self, name: str = "case") -> str:
        """Write a scene test that expects exactly what happened here.

        Parameters
        ----------
        name : str, default "case"
            The test function's name, without `test_`.

        Returns
        -------
        str
            Source code to paste into a pytest file.

        Raises
        ------
        ValueError
            If the move has no result, or depends on something that a scene cannot hold.

        Examples
        --------
        >>> from pixcol.testing import Scene, explain_move
        >>> explanation = explain_move(Scene("@.#").field, (0, 0), (1, 0))
        >>> explanation.as_test("walks").splitlines()[0]
        'def test_walks(scene):'
        """
        if not f"test_{name}".isidentifier():
            raise ValueError(f"name must be letters, digits and underscores, not {name!r}")
        if self.result is None:
            raise ValueError(f"there is no result to expect: {self._ending()}")

        def repeats(level: SceneLevel, start: Point) -> bool:
            return _outcome(self._again(level.field, start)) == _outcome(self)

        level = smallest_window(self.field, self.path, repeats)
        if level is None:
            raise ValueError("this cannot be drawn: the rule looks at something that a scene lacks")
        level, start = at_origin(level, self.start, repeats)
        (dx, dy), flags = _outcome(self)
        arguments: dict[str, object] = {"sweep" if self.rule is None else "move": self.delta}
        arguments |= {"rule": self.rule} if self.rule not in (None, DEFAULT_RULE) else {}
        arguments |= {"drop": True} if self.drop else {}
        arguments |= {} if isinstance(self.rule, Rules | None) else {"mirrored": False}
        return level.source(
            name, [start, (start[0] + dx, start[1] + dy)], "check", arguments | flags
        )

    def _again(self, field: Field, start: Point) -> Explanation:
        if self.rule is None:
            return explain_sweep(field, start, (start[0] + self.delta[0], start[1] + self.delta[1]))
        return explain_move(field, start, self.delta, rule=self.rule, drop=self.drop)

    @property
    def _count(self) -> int:
        return abs(self.delta[0]) + abs(self.delta[1])

    @property
    def _blockers(self) -> list[Point]:
        return [step.blocked_by for step in self.steps if step.blocked_by]

    def _line(self, index: int) -> str:
        if index >= self._count:
            return f"looking for a wall, {self.steps[index]}"
        return f"step {index + 1} of {self._count}, {self.steps[index]}"

    def _summary(self, step: Step) -> str:
        return "moved" if step._plain and all(self.delta) else str(step)

    def _ending(self) -> str:
        end = self.path[-1]
        if self.result is None:
            return f"the rule answered {end}, which is inside pixel {self.field.contact(end)}"
        if self.result.start_blocked:
            return f"started inside pixel {self.field.contact(end)}, and did not move"
        flags = (
            name if value is True else f"{name} {value}" for name, value in _flags(self).items()
        )
        return ", ".join([f"ended at {end}", *flags])

    def _repr_html_(self) -> str:
        from pixcol._draw import canvas as colors
        from pixcol._draw.canvas import Canvas, figure
        from pixcol._draw.figures import draw_ends, draw_place, html, region_to_draw

        field, path, blockers = self.field, self.path, set(self._blockers)
        canvas = Canvas(region_to_draw(field, path, close=True), (480, 320), max_zoom=32)
        draw_place(canvas, field)
        draw_ends(canvas, field.collider, path[0], path[-1])
        if blockers:
            canvas.points(list(blockers), colors.CONTACT, "blocking pixel")
        if canvas.zoom >= _MIN_ZOOM_FOR_A_GRID:
            canvas.grid()
        else:  # One pixel is too small to find by its colour alone.
            for pixel in blockers:
                canvas.ring(pixel, colors.CONTACT)
        canvas.path(path, colors.PATH, "path of the origin")
        title, _, text = str(self).partition("\n")
        return html(figure(canvas, title.capitalize()), title, text)


def _flags(explanation: Explanation) -> dict[str, Any]:
    names = "start_blocked", "hit", "normal", *CONTACT_FLAGS
    values = {name: getattr(explanation.result, name, False) for name in names}
    return {name: value for name, value in values.items() if value not in (False, (0, 0))}


def _outcome(explanation: Explanation) -> tuple[Point, dict[str, Any]]:
    (x, y), (end_x, end_y) = explanation.start, explanation.path[-1]
    return (end_x - x, end_y - y), _flags(explanation)


def explain_move(
    field: Field,
    position: PointLike,
    delta: PointLike,
    *,
    rule: Rule = DEFAULT_RULE,
    drop: bool = False,
) -> Explanation:
    """Run `field.move`, and record what happens at each step.

    Parameters
    ----------
    field : Field
        The level and the collider, from `level.field(collider)`.
    position : (int, int)
        Where the collider starts.
    delta : (int, int)
        How far to move, in pixels.
    rule : Rule, default Rules()
        The rule that decides each step.
    drop : bool, default False
        Whether the collider falls through one-way platforms.

    Returns
    -------
    Explanation
        Unlike `field.move`, this does not raise if the rule returns a position inside something.

    Examples
    --------
    >>> from pixcol.testing import Scene, explain_move
    >>> print(explain_move(Scene("...\\n@.#\\n###").field, (0, 1), (2, 0)))
    move from (0, 1) by (2, 0)
      step 1 of 2, right: moved
      step 2 of 2, right: blocked by pixel (2, 1); climbed 1 px
      ended at (2, 0), on_ground
    """
    check_field(field).move_many([], delta, rule=rule)  # checks the arguments
    return record_move(field, to_point(position, "position"), to_point(delta, "delta"), rule, drop)


class _InsideError(Exception):
    pass


def record_move(
    field: Field,
    start: Point,
    delta: Point,
    rule: Rule,
    drop: bool = False,
    *,
    logs: bool = True,
    move: Callable[[Rule], Move] | None = None,
) -> Explanation:
    """Makes a move with `field.move`, or else by calling `move` with the rule to use.

    The two steps that look for walls at the end are kept only if the rule answers one of them with
    a blocked position. With `logs`, the rule gets a twin of the field, which notes its questions.
    """
    steps: list[Step] = []

    def recorder(seen: Field, position: Point, direction: Point, delta: Point) -> Point:
        log: list[Any] = []
        answer = rule(seen._logging(log) if logs else seen, position, direction, delta)
        result = to_point(answer, "the rule's answer", True)
        steps.append(_step(seen, position, direction, result, log))
        if seen.blocked(result):
            raise _InsideError
        return result

    result = None
    with suppress(_InsideError):
        result = move(recorder) if move else field.move(start, delta, rule=recorder, drop=drop)
        del steps[abs(delta[0]) + abs(delta[1]) :]
    return Explanation(field, start, delta, rule, drop, tuple(steps), result)


def explain_sweep(field: Field, start: PointLike, end: PointLike) -> Explanation:
    """Run `field.sweep`, and list its steps up to the one that was blocked.

    Parameters
    ----------
    field : Field
        The level and the collider, from `level.field(collider)`.
    start, end : (int, int)
        The ends of the line, at most 2^20 steps apart.

    Returns
    -------
    Explanation

    Raises
    ------
    ValueError
        If the line is longer than that.

    Examples
    --------
    >>> from pixcol.testing import Scene, explain_sweep
    >>> print(explain_sweep(Scene("@.#").field, (0, 0), (5, 0)).steps[-1])
    right: blocked by pixel (2, 0); stayed
    """
    sweep = check_field(field).sweep(start, end)
    (x, y), (end_x, end_y) = to_point(start, "start"), to_point(end, "end")
    if abs(end_x - x) + abs(end_y - y) > _MAX_SWEEP_STEPS:
        raise ValueError("start and end must be within 2^20 steps of each other to be explained")
    count = sweep.steps + 1 if sweep.hit and not sweep.start_blocked else sweep.steps
    path, steps = [(x, y) for x, y in line(start, end)[: count + 1].tolist()], []
    for number, (at, to) in enumerate(pairwise(path)):
        direction, taken = (to[0] - at[0], to[1] - at[1]), number < sweep.steps
        steps.append(_step(field, at, direction, to if taken else at, [(at, direction, taken)]))
    return Explanation(field, (x, y), (end_x - x, end_y - y), None, False, tuple(steps), sweep)


def _step(
    field: Field, position: Point, direction: Point, result: Point, tried: Sequence[Any]
) -> Step:
    target = position[0] + direction[0], position[1] + direction[1]
    pixel = field.contact(target)
    by_platform = pixel is None and not field.can_step(position, direction)
    pixel = _platform_pixel(field, position, direction) if by_platform else pixel
    return Step(position, direction, result, pixel, by_platform, tuple(tried), field.down)


def _platform_pixel(field: Field, position: Point, down: Point) -> Point | None:
    """The first pixel of a platform's top edge that lies under the collider's lowest row."""
    dot = field.level.field([[1]], down=down)
    dot = dot._in_world(field._world, field._viewer, field._ignores) if field._world else dot
    pixels = np.argwhere(field.collider)[:, ::-1] - field.collider.origin + position
    depths = pixels @ down
    feet = pixels[depths == depths.max()].tolist()
    return next(
        ((x + down[0], y + down[1]) for x, y in feet if not dot.can_step((x, y), down)), None
    )


def _load_step(state: State) -> Step:
    return Step(**state) if "down" in state else Step(**state, down=DOWN)


_STEP_KEYS = "position", "direction", "result", "blocked_by", "by_platform", "tried", "down"
store(Step, 2, attributes(*_STEP_KEYS), _load_step)
store_keywords(Explanation, 1, "field", "start", "delta", "rule", "drop", "steps", "result")
