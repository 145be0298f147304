"""The Python half of the explorer widget, which does all of its collision work."""

from __future__ import annotations

import copy
import inspect
import math
from collections.abc import Mapping
from dataclasses import replace
from typing import Any, Literal, NamedTuple

import numpy as np

from pixcol import Field, Level, Mask, Rules, World
from pixcol._base.rects import box_of, grow, join
from pixcol._base.types import MaskLike, Point, PointLike, Rect, Rule
from pixcol._core import MAX_STEP, to_point
from pixcol._draw import canvas as colors
from pixcol._draw import figures
from pixcol._draw.background import BackgroundLike, to_background
from pixcol._draw.canvas import Layer
from pixcol._model.mask import to_mask
from pixcol.testing import Explanation, explain_move, explain_sweep
from pixcol.viz._board import Board, Mark, Message, brush_controls, describe_error, script
from pixcol.viz._brush import stroke_of
from pixcol.viz._camera import Camera, centre_of
from pixcol.viz._motion import DEFAULT_RULE
from pixcol.viz._paths import describe_path

_RULE_OPTIONS = list(inspect.signature(Rules).parameters)
_MAX_SHOWN_DELTA = 8192  # Longer moves are clipped, to keep dragging fast.
_BUILT_IN_COLLIDERS = {
    "box 8x8": Mask.box(8, 8),
    "box 6x14": Mask.box(6, 14),
    "disc 11": Mask.disc(11, origin=(5, 5)),
}
# A scene has a character for each pixel, so a case of many steps is cut down to this range.
_MAX_STEPS, _MIN_STEPS = 48, 6
_MAX_COLUMNS = 100


class _Case(NamedTuple):
    """What is shown of a sweep, move or path: the collider at `stop`, after `step` of its steps."""

    path: list[Point]
    steps: int
    step: int
    stop: Point
    contact: Point | None
    text: str

    @classmethod
    def whole(cls, path: list[Point], steps: int, contact: Point | None, text: str) -> _Case:
        return cls(path, steps, steps, path[-1], contact, text)


class Explorer(Board):
    """A notebook widget in which you drag a sweep, a move or a path around a level.

    You can also change the collider and the options of `Rules`, paint and erase terrain,
    platforms and sensors, step through the result, and copy the case as a pytest scene. The widget
    appears when it is the last expression in a cell. Where widgets cannot run, a still picture
    appears instead.

    A scene has one character for each pixel. If the whole case has more than 48 steps, or would
    need lines of more than 100 columns, only some steps are copied. They lead up to the step that
    the slider has chosen, or else to the last collision, and a comment says which they are. A
    collider that is wider than about 36 pixels still needs longer lines.

    Parameters
    ----------
    level : Level or World
        The level, or a world, whose members then stand where they are now. The explorer works on a
        copy, so painting does not change yours. Anything that `Level()` accepts also works.
    collider : Mask or dict of str to Mask
        The shape that moves, or several shapes by name. The first is selected at the start. The
        menu also offers two boxes and a disc.
    start : (x, y), optional
        Where the collider's origin starts, in pixels. By default the explorer looks for a free
        position in the upper left of the level.
    target : (x, y), optional
        Where the collider is heading, in pixels. The default is in the lower right of the level.
    mode : {"sweep", "move", "path"}, default "sweep"
        What to show first. A sweep stops at the first hit, and a move slides along it. A move is
        limited to 8,192 pixels on each axis. A path goes round walls, and ends as near to the
        target as it can.
    rule : Rule, default Rules()
        Decides what each one-pixel step of a move does, as in `Field.move`.
    down : (x, y) or None, default (0, 1)
        The direction of gravity, as in `Level.field`. The picture always has y pointing down.
    difference : bool, default True
        Whether to shade the Minkowski difference: the positions where the collider does not fit.
    background : path, Pillow image or array, optional
        A picture of the level to draw behind it, as for `level`.

    Raises
    ------
    ValueError
        If `mode` is not one of those three, or `down` is neither a unit step nor None.
    TypeError
        If `rule` is not callable.

    Examples
    --------
    >>> import numpy as np
    >>> from pixcol import Level, Mask, viz
    >>> y, x = np.mgrid[:24, :60]
    >>> explorer = viz.Explorer(Level(y >= 20), Mask.box(4, 4), (10, 0), (10, 30))
    >>> explorer
    <Explorer of a sweep from (10, 0) to (10, 30)>
    >>> explorer.explanation.path[-1]
    (10, 16)
    """

    _esm = script("explorer.js")
    _still_title = "A still of the explorer: run this cell to drag it"

    def __init__(
        self,
        level: Level | World | MaskLike,
        collider: MaskLike | Mapping[str, MaskLike],
        start: PointLike | None = None,
        target: PointLike | None = None,
        *,
        mode: Literal["sweep", "move", "path"] = "sweep",
        rule: Rule = DEFAULT_RULE,
        down: PointLike | None = (0, 1),
        difference: bool = True,
        background: BackgroundLike | None = None,
    ) -> None:
        if mode not in ("sweep", "move", "path"):
            raise ValueError(f"mode must be 'sweep', 'move' or 'path', not {mode!r}")
        given = collider if isinstance(collider, Mapping) else {"yours": collider}
        self._colliders = {str(name): to_mask(mask, "collider") for name, mask in given.items()}
        self._colliders |= {n: mask for n, mask in _BUILT_IN_COLLIDERS.items() if n not in given}
        self._place = copy.deepcopy(level) if isinstance(level, Level | World) else Level(level)
        self._level = figures.level_of(self._place)
        self._collider_name, self._mode, self._rule = next(iter(self._colliders)), mode, rule
        self._down = down
        self._difference = bool(difference)
        self.field.move_many([], (0, 0), rule=rule)  # Raises now for a bad collider or rule.
        left, top, width, height = whole = figures.extent(self._place)
        near = left + width // 4, top + height // 4
        far = left + 3 * width // 4, top + 3 * height // 4
        if start is None:
            start = self.field.nearest_free(near, within=256) or near
        if target is None:
            target = (mode == "path" and self.field.nearest_free(far, within=256)) or far
        self._start, self._target = to_point(start, "start"), to_point(target, "target")
        self._explanation: Explanation | None = None
        self._step: int | None = None  # the step that the slider has chosen, if any
        super().__init__(Camera(whole), to_background(background, self._level))

    @property
    def field(self) -> Field:
        """The `Field` of the selected collider, in the explorer's level with any painting on it."""
        return self._place.field(self._colliders[self._collider_name], down=self._down)

    @property
    def explanation(self) -> Explanation:
        """The step-by-step `pixcol.testing.Explanation` of the sweep or move that is shown.

        While a path is shown, it explains the straight sweep from the start to the target.
        """
        if self._explanation is None and self._mode != "move":
            self._explanation = explain_sweep(self.field, self._start, self._target)
        self._explanation = self._explanation or explain_move(
            self.field, self._start, self._delta, rule=self._rule
        )
        return self._explanation

    @property
    def _delta(self) -> Point:
        whole = np.subtract(self._target, self._start)
        x, y = whole.clip(-_MAX_SHOWN_DELTA, _MAX_SHOWN_DELTA).tolist()
        return x, y

    def _on_drag(self, message: Message) -> None:
        point = to_point(message["point"], "point")
        if message["end"] == "start":
            self._start = point
        else:
            self._target = point
        self._explanation = self._step = None

    def _on_paint(self, message: Message) -> None:
        self._explanation = self._step = None
        stroke_of(message, self._level, self._camera.scale).apply(self._level)

    def _on_copy(self, message: Message) -> dict[str, str]:
        return {"source": _scene_test(self.explanation, self._step)}

    def _on_zoom(self, message: Message) -> None:
        """Zoom, keeping in view as much of the case as there is room for."""
        self._camera.zoom(message["zoom"])
        case = self._case_bounds(self._target)
        self._centre_on_first_to_fit(
            join(figures.extent(self._place), case), case, self._case_bounds()
        )

    def _on_difference(self, message: Message) -> None:
        self._difference = message["shown"]

    def _on_fit(self, message: Message) -> None:
        case = grow(self._case_bounds(self._target), 4)
        self._camera.fit(figures.extent(self._place) if message["level"] else case)

    def _on_step(self, message: Message) -> None:
        """Go to a step, and pan if the collider would be out of view there."""
        self._step = message["number"]
        self._case = self._current_case()
        if not self._camera.shows(box_of(self.field.collider, self._case.stop)):
            self._centre_on_first_to_fit()

    def _centre_on_first_to_fit(self, *rects: Rect) -> None:
        """Centre on one of `rects`, or else the collider, or else the pixel hit or the origin."""
        choices = *rects, box_of(self.field.collider, self._case.stop)
        x, y = self._case.contact or self._case.stop
        self._camera.centre_on(next(filter(self._camera.has_room_for, choices), (x, y, 1, 1)))

    def _case_bounds(self, *others: Point) -> Rect:
        """The rectangle that the collider covers along the path shown, and at `others`."""
        collider = self.field.collider
        return join(*(box_of(collider, at) for at in (*self._case.path, *others)))

    def _on_choose(self, message: Message) -> None:
        self._explanation = self._step = None
        if isinstance(self._rule, Rules):
            self._rule = Rules(**message["options"])
        self._mode = message["mode"]
        self._collider_name = list(self._colliders)[message["collider"]]

    def _current_controls(self) -> dict[str, Any]:
        options = _RULE_OPTIONS if isinstance(self._rule, Rules) else []
        return brush_controls(self._level) | {
            "mode": self._mode,
            "difference": self._difference,
            "colliders": list(self._colliders),
            "collider": list(self._colliders).index(self._collider_name),
            "options": {name: getattr(self._rule, name) for name in options},
            "option_max": MAX_STEP,
        }

    def _current_scene(self) -> dict[str, Any]:
        self._case, field = self._current_case(), self.field
        path, steps, step, stop, contact, text = self._case
        terrain = figures.level_layers(field, self._difference)
        sprites = [
            *figures.member_layers(figures.members_of(self._place)),
            Layer("start", field.collider, colors.START, self._start),
            Layer("stop", field.collider, colors.STOP, stop),
        ]
        handles = [self._handle_at("start", self._start), self._handle_at("target", self._target)]
        rest = path[-1] if self._mode == "path" else self._start, self._target
        marks = [
            Mark("dashes", colors.FAINT, rest),
            Mark("frame", colors.START, handles[0]["corners"]),
            Mark("dashed_frame", colors.INK, handles[1]["corners"]),
            Mark("line", colors.PATH, path, "path"),
            Mark("pixel", colors.CONTACT, contact or (), "pixel hit"),
        ]
        version = self._level._edits, self._difference, self._collider_name
        status = {"stop": stop, "steps": steps, "step": step, "text": text, "handles": handles}
        return self._draw(terrain, version, sprites, marks) | status

    def _handle_at(self, end: str, point: Point) -> dict[str, Any]:
        """The frame by which an end is dragged. It is never too small to see."""
        box, scale = box_of(self.field.collider, point), self._camera.scale
        half = np.maximum(np.add(box[2:], 6 / scale), 14 / scale) / 2
        corners = np.add(centre_of(box), [-half, half]) - 0.5
        return {"end": end, "point": point, "corners": corners.tolist()}

    def _current_case(self) -> _Case:
        try:
            if self._mode == "path":
                return self._path_case()
            whole = self._sweep_case() if self._mode == "sweep" else self._move_case()
            return whole if self._step is None else self._at_step(whole, self._step)
        except Exception as error:  # The rule's. The user can still drag the case elsewhere.
            return _Case.whole([self._start], 0, None, describe_error(error))

    def _path_case(self) -> _Case:
        """Each leg of a path counts as a step."""
        waypoints = self.field.path(self._start, self._target, nearest=True)
        path = [self._start] if waypoints is None else [(x, y) for x, y in waypoints.tolist()]
        legs, text = len(path) - 1, describe_path(waypoints, self._start, self._target)
        step = legs if self._step is None else min(self._step, legs)
        if waypoints is None:
            text += ": the collider does not fit at the start"
        elif self._step is not None and step:
            begin, end = path[step - 1 : step + 1]
            text = f"leg {step} of {legs}, {math.dist(begin, end):.0f} pixels from {begin} to {end}"
        return _Case(path, legs, step, path[step], self.field.contact(self._start), text)

    # These two build no Explanation, to keep dragging fast.

    def _sweep_case(self) -> _Case:
        sweep = self.field.sweep(self._start, self._target)
        path = _thinned(figures.steps_taken(self._start, self._target, sweep))
        contact = self.field.contact(sweep.blocked_at)
        return _Case.whole(path, sweep.steps + any(sweep.normal), contact, repr(sweep))

    def _move_case(self) -> _Case:
        path = [self._start]

        def recording_rule(*step: Any) -> PointLike:
            path.append(to_point(self._rule(*step), "the rule's answer", True))
            return path[-1]

        move = self.field.move(self._start, self._delta, rule=recording_rule)
        steps = 0 if move.start_blocked else sum(map(abs, self._delta))
        flags = [name for name in dir(move) if getattr(move, name) is True]
        text = ", ".join([f"A move by {self._delta} ends at {move.position}", *flags])
        return _Case.whole(
            _thinned(path[: steps + 1]), steps, self.field.contact(move.position), text
        )

    def _at_step(self, whole: _Case, number: int) -> _Case:
        """Steps count from 1, and step 0 is the start."""
        if not 1 <= number <= len(self.explanation.steps):
            return _Case(whole.path, whole.steps, 0, self._start, None, f"start at {self._start}")
        step, text = self.explanation.steps[number - 1], self.explanation._line(number - 1)
        return _Case(whole.path, whole.steps, number, step.result, step.blocked_by, text)

    def __repr__(self) -> str:
        return f"<Explorer of a {self._mode} from {self._start} to {self._target}>"


def _thinned(path: list[Point]) -> list[Point]:
    return [*path[:: max(1, len(path) // 400)], path[-1]]


def _scene_test(explanation: Explanation, shown: int | None) -> str:
    """The test of the whole case if that is small, and otherwise of the steps up to step `shown`.

    If `shown` is None, the part ends just after the last step that was blocked, or else at the end.
    A part is a new sweep or move, so its line and its delta differ from those of the whole. The
    longest part that still ends at the same position is preferred.
    """
    total = sum(map(abs, explanation.delta))
    steps = explanation.steps[:total]  # Any later ones only look for walls.
    if len(steps) <= _MAX_STEPS:
        whole = explanation.as_test()
        if _fits(whole) or len(steps) <= _MIN_STEPS:
            return whole
    if shown is None:
        blocked = [number for number, step in enumerate(steps, 1) if step.blocked_by]
        shown = blocked[-1] + _MIN_STEPS // 2 if blocked else len(steps)
    last = min(max(shown, _MIN_STEPS), len(steps))
    for first in range(max(last - _MAX_STEPS, 0), last - _MIN_STEPS + 1):
        delta = np.sum([step.direction for step in steps[first:last]], axis=0).tolist()
        shorter = replace(explanation, delta=tuple(delta))
        part = shorter._again(explanation.field, steps[first].position)
        if part.path[-1] == steps[last - 1].result and _fits(part.as_test()):
            break
    kind = "sweep" if explanation.rule is None else "move"
    span = f"steps {first + 1} to {last}"
    return f"# The whole {kind} is too long to draw. This one covers its {span}.\n{part.as_test()}"


def _fits(source: str) -> bool:
    return max(map(len, source.splitlines())) <= _MAX_COLUMNS
