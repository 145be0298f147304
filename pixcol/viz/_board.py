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
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import anywidget
import numpy as np
import traitlets
from numpy.typing import ArrayLike
from PIL import Image

from pixcol import Level
from pixcol._base.rects import box_of, clip
from pixcol._base.types import Rect
from pixcol._draw import canvas as colors
from pixcol._draw.background import Background
from pixcol._draw.canvas import Layer
from pixcol.viz._brush import paintable
from pixcol.viz._camera import Camera
from pixcol.viz._picture_cache import PictureCache

Message = Mapping[str, Any]
_FOLDER = Path(__file__).parent


def script(name: str) -> str:
    """A widget's JavaScript. anywidget takes one module, so board.js is put in front."""
    return "".join((_FOLDER / part).read_text("utf-8") for part in ("board.js", name))


class Board(anywidget.AnyWidget):
    _css = (_FOLDER / "board.css").read_text("utf-8")
    _controls = traitlets.Dict().tag(sync=True)
    _scene = traitlets.Dict().tag(sync=True)

    def __init__(self, camera: Camera, background: Background | None) -> None:
        self._camera, self._background = camera, background
        self._pictures = PictureCache(camera, background)
        super().__init__()
        self.on_msg(lambda _, message, __: self._handle(message))
        self._handle({"type": "hello"})

    def _current_controls(self) -> dict[str, Any]:
        raise NotImplementedError

    def _current_scene(self) -> dict[str, Any]:
        raise NotImplementedError

    def _still(self) -> Image.Image:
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
        self._pictures.clear()

    def _on_view(self, message: Message) -> None:
        """Pan and zoom, so that the level's `point` ends up at the screen position `at`."""
        self._camera.zoom(message["zoom"])
        self._camera.place(message["point"], message["at"])

    def _drawing(
        self, tiles: list[list[Any]], sprites: Iterable[Layer], marks: Sequence[Sequence[Any]]
    ) -> dict[str, Any]:
        """The camera, and the commands that draw these things from back to front."""
        region = self._camera.region
        seen = (one for one in sprites if clip(region, box_of(one.shape, one.position)))  # type: ignore[arg-type]
        commands = [*tiles, *map(self._pictures.sprite, seen), ["grid"], *marks]
        camera = {"corner": self._camera.corner, "scale": self._camera.scale}
        return camera | {"draw": json.dumps(commands, separators=(",", ":"))}

    def _legend(self, terrain: Sequence[Layer], sprites: Iterable[Layer]) -> dict[str, str]:
        painted = (layer.over(self._background) for layer in terrain[::-1])
        return {layer.label: layer.color for layer in (*painted, *sprites)}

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


def polyline(points: ArrayLike, color: str, width: float = 2, dashed: bool = False) -> list[Any]:
    """The command for a line through the centres of these pixels."""
    return ["line", color, width, dashed, (np.ravel(points) + 0.5).tolist()]


def outline(box: Rect | Sequence[float], color: str, dashed: bool = False) -> list[Any]:
    return ["box", color, dashed, *box]
