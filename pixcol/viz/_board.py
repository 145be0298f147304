"""What the explorer and the workbench share: a canvas on a level, its camera, and a brush.

The browser half (board.js, and a script for each widget) knows nothing of collisions. It sends a
message for each action of the user, and the method `_on_<type>` handles it. Python replies by
setting two synchronised dicts:

- `_controls`: what the menus offer, and what is chosen.
- `_scene`: the camera, the legend, a line of text, and in "draw" a JSON list of drawing commands,
  which board.js defines. Its "reply_to" is the id of the message that it answers.
"""

from __future__ import annotations

import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import anywidget
import numpy as np
import traitlets
from numpy.typing import ArrayLike
from PIL import Image

from pixcol import Level
from pixcol._base.rects import box_of, clip
from pixcol._core import to_point
from pixcol._draw import canvas as colors
from pixcol._draw.background import Background
from pixcol._draw.canvas import Canvas, Layer, figure
from pixcol.viz._brush import paintable
from pixcol.viz._camera import Camera
from pixcol.viz._picture_cache import PictureCache

Message = Mapping[str, Any]
_FOLDER = Path(__file__).parent


class Mark(NamedTuple):
    """Something that is drawn over the pictures, at the same size at any zoom."""

    kind: str  # the name of a command in board.js
    color: str
    pixels: ArrayLike  # the level's pixels through whose centres it passes
    label: str = ""  # for the legend
    text: str = ""  # to write on the canvas

    def command(self) -> list[Any]:
        return [self.kind, self.color, (np.ravel(self.pixels) + 0.5).tolist(), self.text]


def script(name: str) -> str:
    """A widget's JavaScript. anywidget takes one module, so board.js is put in front."""
    return "".join((_FOLDER / part).read_text("utf-8") for part in ("board.js", name))


class Board(anywidget.AnyWidget):
    _still_title: str
    _css = (_FOLDER / "board.css").read_text("utf-8")
    _controls = traitlets.Dict().tag(sync=True)
    _scene = traitlets.Dict().tag(sync=True)

    def __init__(self, camera: Camera, background: Background | None) -> None:
        self._camera, self._background = camera, background
        self._pictures = PictureCache(camera, background)
        self._shown: tuple[Sequence[Layer], Sequence[Layer], Sequence[Mark]] = (), (), ()
        super().__init__()
        self.on_msg(lambda _, message, __: self._handle(message))
        self._handle({"type": "hello"})

    def _current_controls(self) -> dict[str, Any]:
        raise NotImplementedError

    def _current_scene(self) -> dict[str, Any]:
        raise NotImplementedError

    def _handle(self, message: Message) -> None:
        """Apply one message, and reply."""
        reply: dict[str, Any] = {"source": "", "reply_to": message.get("id", 0)}
        scene = self._scene
        # The user's rule or game may raise anything. That is shown in the widget.
        try:
            reply |= getattr(self, f"_on_{message['type']}")(message) or {}
        except Exception as error:
            reply["text"] = describe_error(error)
        try:
            scene = self._current_scene()
        except (Exception, SystemExit) as error:
            reply.setdefault("text", describe_error(error))
        with self.hold_sync():
            self._controls = {"size": self._camera.size} | self._current_controls()
            self._scene = scene | reply | self._pictures.changes()

    def _on_hello(self, message: Message) -> None:
        """A new view of the widget has none of the pictures."""
        self._pictures.send_again()

    def _on_view(self, message: Message) -> None:
        """Pan and zoom, so that the level's `point` ends up at the screen position `at`."""
        self._camera.zoom(message["zoom"])
        self._camera.place(message["point"], message["at"])

    def _draw(
        self, terrain: list[Layer], version: object, sprites: list[Layer], marks: list[Mark]
    ) -> dict[str, Any]:
        """The scene that shows these, from back to front. `version` changes when `terrain` does."""
        self._shown, camera = (terrain, sprites, marks), self._camera
        tiles, region = self._pictures.tiles(terrain, version), camera.region
        seen = (one for one in sprites if clip(region, box_of(one.shape, one.position)))  # type: ignore[arg-type]
        commands = [*tiles, *map(self._pictures.sprite, seen), ["grid"], *map(Mark.command, marks)]
        entries: list[Layer | Mark] = [layer.over(self._background) for layer in terrain[::-1]]
        legend = {one.label: one.color for one in entries + sprites + marks if one.label}
        return {
            "corner": camera.corner,
            "scale": camera.scale,
            "draw": json.dumps(commands, separators=(",", ":")),
            "legend": [*legend.items()],
        }

    def _still(self) -> Image.Image:
        terrain, sprites, marks = self._shown
        canvas = Canvas(self._camera.region, self._camera.size, background=self._background)
        canvas.paint(terrain)
        canvas.paint(sprites, opaque=True)
        for kind, color, pixels, label, text in marks:
            if not np.size(pixels) or kind.endswith("frame"):
                continue
            if kind in ("pixel", "ring"):
                canvas.ring(to_point(pixels, kind), color, label)
            else:
                canvas.path(pixels, color, label or text, 1 if kind == "dashes" else 2)
        return figure(canvas, self._still_title)

    def _repr_mimebundle_(self, **options: Any) -> Any:
        """Add a still picture to the widget's output, for viewers that cannot run widgets."""
        data, metadata = super()._repr_mimebundle_(**options) or ({}, {})
        still = colors.png_bytes(self._still())
        return data | {"image/png": still, "text/plain": repr(self)}, metadata


def describe_error(error: BaseException) -> str:
    return f"{type(error).__name__}: {error}"


def brush_controls(level: Level | None) -> dict[str, Any]:
    """The controls for painting on `level`. With None, there is no painting."""
    return {
        "layers": [*paintable(level)] if level else [],
        "tiles": bool(level and level.tile_size),
    }
