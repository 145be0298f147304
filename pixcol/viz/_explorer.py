"""The Python half of the explorer widget, which does all of its collision work.

explorer.js draws, and sends a message for each user action. A message's "type" is "drag", "paint",
"view" (pan or zoom at the mouse), "zoom" or "fit" (the buttons), "difference" (its checkbox),
"choose" (a menu or a rule option), "step" or "copy". Python replies by setting three synchronised
dicts:

- `_backdrop`: a PNG of the visible part of the level, with its position and scale.
- `_controls`: the values of the menus, the collider's shape, and the legend.
- `_scene`: the start, the target, the path and the result's text. Its "reply_to" is the id of the
  message that it answers.
"""

from __future__ import annotations

import copy
import inspect
import math
from collections.abc import Mapping
from itertools import pairwise
from pathlib import Path
from typing import Any, Literal

import anywidget
import numpy as np
import traitlets

from pixcol import Field, Level, Mask, Rules, line
from pixcol._base.rects import box_of, grow, join
from pixcol._base.types import MaskLike, Point, PointArray, PointLike, Rect, Rule
from pixcol._core import MAX_STEP, to_point
from pixcol._draw import canvas as colors
from pixcol._draw.figures import extent, sweep_figure, terrain, walk_figure
from pixcol._model.mask import to_mask
from pixcol.testing import Explanation, explain_move, explain_sweep
from pixcol.testing._explain import DEFAULT_RULE
from pixcol.viz._camera import View
from pixcol.viz._explorer_copy import scene_test
from pixcol.viz._paths import describe_path

_RULE_OPTIONS = list(inspect.signature(Rules).parameters)
_MAX_SHOWN_DELTA = 8192  # Longer moves are clipped, to keep dragging fast.
_BUILT_IN_COLLIDERS = {
    "box 8x8": Mask.box(8, 8),
    "box 6x14": Mask.box(6, 14),
    "disc 11": Mask.disc(11, origin=(5, 5)),
}


class Explorer(anywidget.AnyWidget):
    """A notebook widget in which you drag a sweep, a move or a path around a level.

    You can also change the collider and the options of `Rules`, paint and erase terrain, step
    through the result, and copy the case as a pytest scene. The widget appears when it is the last
    expression in a cell. Where widgets cannot run, a still picture appears instead.

    Parameters
    ----------
    level : Level
        The level. The explorer works on a copy, so painting does not change yours. Anything that
        `Level()` accepts also works.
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

    _esm = Path(__file__).with_name("explorer.js")
    _css = Path(__file__).with_name("board.css")
    # Each dict is sent only when it changes, so dragging does not resend the picture of the level.
    _backdrop = traitlets.Dict().tag(sync=True)
    _controls = traitlets.Dict().tag(sync=True)
    _scene = traitlets.Dict().tag(sync=True)

    def __init__(
        self,
        level: Level | MaskLike,
        collider: MaskLike | Mapping[str, MaskLike],
        start: PointLike | None = None,
        target: PointLike | None = None,
        *,
        mode: Literal["sweep", "move", "path"] = "sweep",
        rule: Rule = DEFAULT_RULE,
        down: PointLike | None = (0, 1),
        difference: bool = True,
    ) -> None:
        if mode not in ("sweep", "move", "path"):
            raise ValueError(f"mode must be 'sweep', 'move' or 'path', not {mode!r}")
        given = collider if isinstance(collider, Mapping) else {"yours": collider}
        self._colliders = {str(name): to_mask(mask, "collider") for name, mask in given.items()}
        self._colliders |= {
            name: _BUILT_IN_COLLIDERS[name] for name in _BUILT_IN_COLLIDERS if name not in given
        }
        self._level = copy.deepcopy(level) if isinstance(level, Level) else Level(level)
        self._collider_name, self._mode, self._rule = next(iter(self._colliders)), mode, rule
        self._down = down
        self._difference = bool(difference)
        self.field.move_many([], (0, 0), rule=rule)  # Raises now for a bad collider or rule.
        left, top, width, height = extent(self._level)
        guess = left + width // 4, top + height // 4
        self._start = (
            self.field.nearest_free(guess, within=256) or guess
            if start is None
            else to_point(start, "start")
        )
        far = left + 3 * width // 4, top + 3 * height // 4
        if mode == "path":
            far = self.field.nearest_free(far, within=256) or far
        self._target = far if target is None else to_point(target, "target")
        self._view = View(extent(self._level))
        self._explanation: Explanation | None = None
        self._step: int | None = None  # the step that the slider has chosen, if any
        super().__init__()
        self.on_msg(lambda _, message, __: self._handle(message))
        self._handle({"type": "view"})

    @property
    def field(self) -> Field:
        """The `Field` of the selected collider, in the explorer's level with any painting on it."""
        return self._level.field(self._colliders[self._collider_name], down=self._down)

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
        x, y = np.clip(
            np.subtract(self._target, self._start), -_MAX_SHOWN_DELTA, _MAX_SHOWN_DELTA
        ).tolist()
        return x, y

    def _handle(self, message: Mapping[str, Any]) -> None:
        """Apply one message from explorer.js, and send back whatever it changed."""
        kind, scene = message["type"], dict(self._scene)
        with self.hold_sync():
            try:
                if kind != "copy":
                    getattr(self, f"_on_{kind}")(message)
                if kind in ("drag", "paint", "choose"):
                    self._explanation = self._step = None
                if kind not in ("drag", "step", "copy"):
                    self._draw_backdrop()
                scene = self._current_scene() | {"source": ""}
                if kind == "copy":
                    scene["source"] = scene_test(self.explanation, self._step)
            except Exception as error:  # A user's rule may raise anything. Show it in the widget.
                scene |= {"text": f"{type(error).__name__}: {error}", "source": ""}
            ends = {"start": self._start, "target": self._target}
            self._scene = scene | ends | {"reply_to": message.get("id", 0)}

    def _on_drag(self, message: Mapping[str, Any]) -> None:
        point = to_point(message["point"], "point")
        self._start, self._target = (
            (point, self._target) if message["end"] == "start" else (self._start, point)
        )

    def _on_paint(self, message: Mapping[str, Any]) -> None:
        size = max(1, round(14 / self._view.scale))
        brush = Mask.disc(size, origin=(size // 2, size // 2))
        for point in line(message["from"], message["point"])[:: max(1, size // 4)]:
            (self._level.draw if message["solid"] else self._level.erase)(brush, point)

    def _on_view(self, message: Mapping[str, Any]) -> None:
        """Pan and zoom, so that the level's `point` ends up at the screen position `at`."""
        if "point" in message:
            self._view.zoom(message["zoom"])
            self._view.place(message["point"], message["at"])

    def _on_zoom(self, message: Mapping[str, Any]) -> None:
        """Zoom, keeping in view as much of the case as there is room for."""
        self._view.zoom(message["zoom"])
        case = self._case_bounds(self._target)
        self._centre_on_first_to_fit(
            self._scene, join(extent(self._level), case), case, self._case_bounds()
        )

    def _on_difference(self, message: Mapping[str, Any]) -> None:
        self._difference = message["shown"]

    def _on_fit(self, message: Mapping[str, Any]) -> None:
        case = grow(self._case_bounds(self._target), 4)
        self._view.fit(extent(self._level) if message["level"] else case)

    def _on_step(self, message: Mapping[str, Any]) -> None:
        """Go to a step, and pan if the collider would be out of view there."""
        self._step = message["number"]
        scene = self._current_scene()
        if not self._view.shows(box_of(self.field.collider, scene["stop"])):
            self._centre_on_first_to_fit(scene)
            self._draw_backdrop()

    def _centre_on_first_to_fit(self, scene: Mapping[str, Any], *rects: Rect) -> None:
        """Centre on one of `rects`, or else the collider, or else the pixel hit or the origin."""
        x, y = scene.get("stop", self._start)
        choices = *rects, box_of(self.field.collider, (x, y))
        x, y = scene.get("contact") or (x, y)
        self._view.centre_on(next(filter(self._view.has_room_for, choices), (x, y, 1, 1)))

    def _case_bounds(self, *others: Point) -> Rect:
        """The rectangle that the collider covers along the path shown, and at `others`."""
        path = np.frombuffer(self._scene.get("path", b""), "<i4").reshape(-1, 2).tolist()
        return join(*(box_of(self.field.collider, at) for at in (self._start, *path, *others)))

    def _on_choose(self, message: Mapping[str, Any]) -> None:
        if isinstance(self._rule, Rules):
            self._rule = Rules(**message["options"])
        self._mode, self._collider_name = (
            message["mode"],
            list(self._colliders)[message["collider"]],
        )

    def _draw_backdrop(self) -> None:
        """Redraw the visible part of the level, and update the controls."""
        canvas = self._view.canvas()
        legend = terrain(canvas, self.field, self._difference)
        legend |= {"start": colors.START, "stop": colors.STOP}
        # Outline the level's bounds, because painting has no effect outside them.
        x, y, level_width, level_height = box_of(self._level)
        frame = [
            (x - 1, y - 1),
            (x + level_width, y - 1),
            (x + level_width, y + level_height),
            (x - 1, y + level_height),
        ]
        for side in zip(frame, frame[1:] + frame[:1], strict=True):
            canvas.line(*side, colors.FAINT)
        self._backdrop = {
            "png": colors.png_bytes(canvas.image),
            "corner": canvas.corner,
            "factor": canvas.factor,
            "scale": self._view.scale,
        }
        collider = self.field.collider
        # explorer.js draws the collider as horizontal runs of solid pixels.
        edges = np.argwhere(np.diff(np.pad(collider, ((0, 0), (1, 1))))) - collider.origin[::-1]
        self._controls = {
            "size": self._view.size,
            "mode": self._mode,
            "difference": self._difference,
            "colliders": list(self._colliders),
            "collider": list(self._colliders).index(self._collider_name),
            "box": collider._bounds(),
            "runs": edges.reshape(-1, 4)[:, [0, 1, 3]].tolist(),  # y, first x, last x + 1
            "options": {
                name: getattr(self._rule, name)
                for name in _RULE_OPTIONS
                if isinstance(self._rule, Rules)
            },
            "option_max": MAX_STEP,
            "legend": list((legend | {"path": colors.PATH, "pixel hit": colors.CONTACT}).items()),
            "colors": {
                name: getattr(colors, name) for name in ("START", "STOP", "PATH", "CONTACT", "INK")
            },
        }

    def _current_scene(self) -> dict[str, Any]:
        if self._mode == "path":
            return self._path_scene()
        return self._full_scene() | ({} if self._step is None else self._scene_at_step(self._step))

    def _waypoints(self) -> PointArray | None:
        return self.field.path(self._start, self._target, nearest=True)

    def _path_scene(self) -> dict[str, Any]:
        """Describe the path to the target. Each of its legs counts as a step."""
        waypoints = self._waypoints()
        path = [self._start] if waypoints is None else [(x, y) for x, y in waypoints.tolist()]
        legs, text = len(path) - 1, describe_path(waypoints, self._start, self._target)
        step = legs if self._step is None else min(self._step, legs)
        if waypoints is None:
            text += ": the collider does not fit at the start"
        elif self._step is not None and step:
            begin, end = path[step - 1 : step + 1]
            text = f"leg {step} of {legs}, {math.dist(begin, end):.0f} pixels from {begin} to {end}"
        return {
            "path": np.array(path, "<i4").tobytes(),
            "stop": path[step],
            "contact": self.field.contact(self._start),
            "steps": legs,
            "step": step,
            "text": text,
        }

    def _full_scene(self) -> dict[str, Any]:
        """Describe the whole sweep or move. This builds no Explanation, to keep dragging fast."""
        field, start, path = self.field, self._start, [self._start]
        if self._mode == "sweep":
            sweep = field.sweep(start, self._target)
            short = sweep.steps <= 2 * _MAX_SHOWN_DELTA and self._delta == tuple(
                np.subtract(self._target, start)
            )
            path = (
                line(start, self._target)[: sweep.steps + 1].tolist()
                if short
                else [start, sweep.position]
            )
            contact, steps, text = (
                field.contact(sweep.blocked_at),
                sweep.steps + any(sweep.normal),
                repr(sweep),
            )
        else:

            def recording_rule(*step: Any) -> PointLike:
                path.append(to_point(self._rule(*step), "the rule's answer", True))
                return path[-1]

            move = field.move(start, self._delta, rule=recording_rule)
            steps = 0 if move.start_blocked else sum(map(abs, self._delta))
            path, contact = path[: steps + 1], field.contact(move.position)
            flags = [name for name in dir(move) if getattr(move, name) is True]
            text = ", ".join([f"A move by {self._delta} ends at {move.position}", *flags])
        thinned = [*path[:: max(1, len(path) // 400)], path[-1]]
        return {
            "path": np.array(thinned, "<i4").tobytes(),
            "stop": path[-1],
            "contact": contact,
            "steps": steps,
            "step": steps,
            "text": text,
        }

    def _scene_at_step(self, number: int) -> dict[str, Any]:
        """Describe the state after step `number`, counted from 1. Step 0 is the start."""
        explanation = self.explanation
        if not 1 <= number <= len(explanation.steps):
            return {
                "step": 0,
                "stop": explanation.start,
                "contact": None,
                "text": f"start at {explanation.start}",
            }
        step = explanation.steps[number - 1]
        return {
            "step": number,
            "stop": step.result,
            "contact": step.blocked_by,
            "text": explanation._line(number - 1),
        }

    def _repr_mimebundle_(self, **options: Any) -> Any:
        """Add a still picture to the widget's output, for viewers that cannot run widgets."""
        data, metadata = super()._repr_mimebundle_(**options) or ({}, {})
        title = "A still of the explorer: run this cell to drag it"
        if self._mode == "sweep":
            still = sweep_figure(self.field, self._start, self._target, title, self._difference)
        elif self._mode == "path":
            waypoints = self._waypoints()
            legs = [] if waypoints is None else [line(*leg)[1:] for leg in pairwise(waypoints)]
            steps = np.vstack([self._start, *legs]).tolist()
            still = walk_figure(self.field, [(x, y) for x, y in steps], title, self._difference)
        else:
            still = walk_figure(self.field, self.explanation.path, title, self._difference)
        return data | {"image/png": colors.png_bytes(still), "text/plain": repr(self)}, metadata

    def __repr__(self) -> str:
        return f"<Explorer of a {self._mode} from {self._start} to {self._target}>"
