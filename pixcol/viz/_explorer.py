"""The Python half of the explorer widget, which does all of its collision work."""

from __future__ import annotations

import copy
import inspect
import math
from collections.abc import Mapping
from itertools import pairwise
from typing import Any, Literal

import numpy as np
from PIL import Image

from pixcol import Field, Level, Mask, Rules, World, line
from pixcol._base.rects import box_of, grow, join
from pixcol._base.types import MaskLike, Point, PointArray, PointLike, Rect, Rule
from pixcol._core import MAX_STEP, to_point
from pixcol._draw import canvas as colors
from pixcol._draw.background import BackgroundLike, to_background
from pixcol._draw.canvas import Layer
from pixcol._draw.figures import (
    difference_layer,
    extent,
    level_layers,
    level_of,
    member_layers,
    members_of,
    sweep_figure,
    walk_figure,
)
from pixcol._model.mask import to_mask
from pixcol.testing import Explanation, explain_move, explain_sweep
from pixcol.viz._board import (
    Board,
    Message,
    brush_controls,
    describe_error,
    outline,
    polyline,
    script,
)
from pixcol.viz._brush import stroke_of
from pixcol.viz._camera import Camera, centre_of
from pixcol.viz._explorer_copy import scene_test
from pixcol.viz._motion import DEFAULT_RULE
from pixcol.viz._paths import describe_path

_RULE_OPTIONS = list(inspect.signature(Rules).parameters)
_MAX_SHOWN_DELTA = 8192  # Longer moves are clipped, to keep dragging fast.
_BUILT_IN_COLLIDERS = {
    "box 8x8": Mask.box(8, 8),
    "box 6x14": Mask.box(6, 14),
    "disc 11": Mask.disc(11, origin=(5, 5)),
}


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
        self._colliders |= {
            name: _BUILT_IN_COLLIDERS[name] for name in _BUILT_IN_COLLIDERS if name not in given
        }
        self._place = copy.deepcopy(level) if isinstance(level, Level | World) else Level(level)
        self._level = level_of(self._place)
        self._collider_name, self._mode, self._rule = next(iter(self._colliders)), mode, rule
        self._down = down
        self._difference = bool(difference)
        self.field.move_many([], (0, 0), rule=rule)  # Raises now for a bad collider or rule.
        left, top, width, height = extent(self._place)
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
        self._explanation: Explanation | None = None
        self._step: int | None = None  # the step that the slider has chosen, if any
        self._case: dict[str, Any] = {}  # what was last shown of the sweep, move or path
        super().__init__(Camera(extent(self._place)), to_background(background, self._level))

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
        x, y = np.clip(
            np.subtract(self._target, self._start), -_MAX_SHOWN_DELTA, _MAX_SHOWN_DELTA
        ).tolist()
        return x, y

    def _on_drag(self, message: Message) -> None:
        point = to_point(message["point"], "point")
        self._start, self._target = (
            (point, self._target) if message["end"] == "start" else (self._start, point)
        )
        self._explanation = self._step = None

    def _on_paint(self, message: Message) -> None:
        self._explanation = self._step = None
        stroke_of(message, self._level, self._camera.scale).apply(self._level)

    def _on_copy(self, message: Message) -> dict[str, str]:
        return {"source": scene_test(self.explanation, self._step)}

    def _on_zoom(self, message: Message) -> None:
        """Zoom, keeping in view as much of the case as there is room for."""
        self._camera.zoom(message["zoom"])
        case = self._case_bounds(self._target)
        self._centre_on_first_to_fit(
            self._case, join(extent(self._place), case), case, self._case_bounds()
        )

    def _on_difference(self, message: Message) -> None:
        self._difference = message["shown"]

    def _on_fit(self, message: Message) -> None:
        case = grow(self._case_bounds(self._target), 4)
        self._camera.fit(extent(self._place) if message["level"] else case)

    def _on_step(self, message: Message) -> None:
        """Go to a step, and pan if the collider would be out of view there."""
        self._step = message["number"]
        scene = self._current_case()
        if not self._camera.shows(box_of(self.field.collider, scene["stop"])):
            self._centre_on_first_to_fit(scene)

    def _centre_on_first_to_fit(self, scene: Mapping[str, Any], *rects: Rect) -> None:
        """Centre on one of `rects`, or else the collider, or else the pixel hit or the origin."""
        x, y = scene.get("stop", self._start)
        choices = *rects, box_of(self.field.collider, (x, y))
        x, y = scene.get("contact") or (x, y)
        self._camera.centre_on(next(filter(self._camera.has_room_for, choices), (x, y, 1, 1)))

    def _case_bounds(self, *others: Point) -> Rect:
        """The rectangle that the collider covers along the path shown, and at `others`."""
        path = self._case.get("path", ())
        return join(*(box_of(self.field.collider, at) for at in (self._start, *path, *others)))

    def _on_choose(self, message: Message) -> None:
        self._explanation = self._step = None
        if isinstance(self._rule, Rules):
            self._rule = Rules(**message["options"])
        self._mode, self._collider_name = (
            message["mode"],
            list(self._colliders)[message["collider"]],
        )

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
        try:
            case = self._current_case()
        except Exception as error:  # The rule's. The user can still drag the case elsewhere.
            case = _case([self._start], None, 0, describe_error(error))
        self._case, field = case, self.field
        band = [difference_layer(field)] if self._difference else []
        terrain = band + level_layers(self._level)
        sprites = [
            *member_layers(members_of(self._place)),
            Layer("start", field.collider, colors.START, self._start),
            Layer("stop", field.collider, colors.STOP, case["stop"]),
        ]
        handles = [self._handle_at("start", self._start), self._handle_at("target", self._target)]
        rest = case["path"][-1] if self._mode == "path" else self._start, self._target
        marks = [
            polyline(rest, colors.FAINT, 1.5, dashed=True),
            outline(handles[0]["box"], colors.START),
            outline(handles[1]["box"], colors.INK, dashed=True),
            polyline(case["path"], colors.PATH),
        ]
        if case["contact"]:
            marks.append(["pixel", colors.CONTACT, *case["contact"]])
        version = self._level._edits, self._difference, self._collider_name
        legend = self._legend(terrain, sprites)
        legend |= {"path": colors.PATH, "pixel hit": colors.CONTACT}
        return (
            self._drawing(self._pictures.tiles(terrain, version, ahead=False), sprites, marks)
            | {name: case[name] for name in ("stop", "steps", "step", "text")}
            | {"handles": handles, "legend": [*legend.items()]}
        )

    def _handle_at(self, end: str, point: Point) -> dict[str, Any]:
        """The frame by which an end is dragged. It is never too small to see."""
        box, scale = box_of(self.field.collider, point), self._camera.scale
        size = np.maximum(np.add(box[2:], 6 / scale), 14 / scale)
        frame = [*(centre_of(box) - size / 2).tolist(), *size.tolist()]
        return {"end": end, "point": point, "box": frame}

    def _current_case(self) -> dict[str, Any]:
        if self._mode == "path":
            return self._path_case()
        return self._full_case() | ({} if self._step is None else self._case_at_step(self._step))

    def _waypoints(self) -> PointArray | None:
        return self.field.path(self._start, self._target, nearest=True)

    def _path_case(self) -> dict[str, Any]:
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
        whole = _case(path, self.field.contact(self._start), legs, text)
        return whole | {"stop": path[step], "step": step}

    def _full_case(self) -> dict[str, Any]:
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
        return _case([*path[:: max(1, len(path) // 400)], path[-1]], contact, steps, text)

    def _case_at_step(self, number: int) -> dict[str, Any]:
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

    def _still(self) -> Image.Image:
        title = "A still of the explorer: run this cell to drag it"
        style = title, self._difference, self._background
        if self._mode == "sweep":
            return sweep_figure(self.field, self._start, self._target, *style)
        if self._mode == "move":
            return walk_figure(self.field, self.explanation.path, *style)
        waypoints = self._waypoints()
        legs = [] if waypoints is None else [line(*leg)[1:] for leg in pairwise(waypoints)]
        steps = np.vstack([self._start, *legs]).tolist()
        return walk_figure(self.field, [(x, y) for x, y in steps], *style)

    def __repr__(self) -> str:
        return f"<Explorer of a {self._mode} from {self._start} to {self._target}>"


def _case(path: list[Point], contact: Point | None, steps: int, text: str) -> dict[str, Any]:
    """A case that is shown at its end."""
    ending = {"stop": path[-1], "contact": contact, "step": steps}
    return {"path": path, "steps": steps, "text": text} | ending
