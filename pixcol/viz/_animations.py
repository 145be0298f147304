"""Animated GIFs of sweeps, paths and recorded games."""

from __future__ import annotations

import copy
from base64 import b64encode
from collections.abc import Sequence
from pathlib import Path
from typing import final

from PIL import Image

from pixcol import Field, Level, World, line
from pixcol._base.checks import file_name, real
from pixcol._base.errors import counted
from pixcol._base.files import write_files
from pixcol._base.types import FilePath, Point, PointLike, Points
from pixcol._draw import canvas as colors
from pixcol._draw.background import BackgroundLike, to_background
from pixcol._draw.canvas import Canvas, figure
from pixcol._draw.figures import CELL_SIZE, draw_place, region_to_draw
from pixcol._draw.gif import animate
from pixcol._play.recording import Recording, gif
from pixcol.reach import Route
from pixcol.viz._axes import field_of, path_of
from pixcol.viz._reach import check_route


@final
class Animation:
    """An animated GIF. A notebook plays it when it is the last expression in a cell.

    Each of the `animate_` functions returns one.

    Parameters
    ----------
    data : bytes
        The contents of a GIF file.
    """

    def __init__(self, data: bytes) -> None:
        self._data = data

    def save(self, path: FilePath) -> None:
        """Write the animation to a GIF file.

        Parameters
        ----------
        path : str or path-like
            The file to write. An existing file is replaced.

        Raises
        ------
        ValueError
            If `path` is a folder, or its folder does not exist.
        OSError
            If the file cannot be written.

        Examples
        --------
        >>> import tempfile
        >>> from pathlib import Path
        >>> from pixcol import Level, Mask, viz
        >>> field = Level(Mask.box(30, 4)).field(Mask.box(4, 4))
        >>> animation = viz.animate_sweep(field, (10, -12), (10, 0), seconds=0.2)
        >>> with tempfile.TemporaryDirectory() as folder:
        ...     animation.save(Path(folder, "sweep.gif"))
        ...     Path(folder, "sweep.gif").read_bytes()[:3]
        b'GIF'
        """
        write_files({Path(file_name(path)): self._data})

    def _repr_html_(self) -> str:
        """Return the HTML with which a notebook shows the GIF."""
        source = "data:image/gif;base64," + b64encode(self._data).decode()
        return f'<img src="{source}" alt="an animation" style="image-rendering:pixelated">'

    def __repr__(self) -> str:
        return f"<Animation of {len(self._data):,} bytes>"


def animate_sweep(
    field: Field | World,
    start: PointLike,
    end: PointLike,
    *,
    seconds: float = 2,
    difference: bool = True,
    background: BackgroundLike | None = None,
) -> Animation:
    """Animate a sweep: the collider moves along the line until it hits something or arrives.

    Parameters
    ----------
    field : Field or World
        The level and the collider, from `level.field(collider)` or `world.field(collider)`. If it
        is a world itself, the collider is one pixel.
    start, end : (x, y)
        Where the collider's origin starts and where it is heading, in pixels.
    seconds : float, default 2
        How long the movement takes, from 0.1 to 600. The last picture is then held for a moment.
    difference : bool, default True
        Whether to shade the Minkowski difference: the positions where the collider does not fit.
    background : path, Pillow image or array, optional
        A picture of the level to draw behind it, as for `level`.

    Returns
    -------
    Animation
        A looping GIF, which a notebook plays and `save` writes to a file.

    Raises
    ------
    TypeError
        If `field` is neither a `Field` nor a `World`.
    ValueError
        If `seconds` is out of range.

    Examples
    --------
    >>> import numpy as np
    >>> from pixcol import Level, Mask, viz
    >>> y, x = np.mgrid[:24, :60]
    >>> field = Level(y >= 20).field(Mask.box(4, 4))
    >>> animation = viz.animate_sweep(field, (5, 0), (50, 30), seconds=0.25)
    """
    place, field = field, field_of(field)
    sweep = field.sweep(start, end)
    path = line(start, end)[: sweep.steps + 1]
    contact = field.contact(sweep.blocked_at)
    seconds = real(seconds, "seconds", 0.1, 600)
    return _animate(place, path.tolist(), seconds, "A sweep", contact, difference, background)


def animate_path(
    field: Field | World,
    positions: Points,
    *,
    fps: float = 60,
    difference: bool = True,
    background: BackgroundLike | None = None,
) -> Animation:
    """Animate a collider that follows the positions recorded in a game.

    The GIF has at most 20 pictures a second and 300 in all, so it may skip frames.

    Parameters
    ----------
    field : Field or World
        The level and the collider, from `level.field(collider)` or `world.field(collider)`. If it
        is a world itself, the collider is one pixel.
    positions : array_like, shape (N, 2)
        The position of the collider's origin in each frame, in pixels.
    fps : float, default 60
        The game's frames per second, from 0.1 to 1000. A lower value gives slow motion.
    difference : bool, default True
        Whether to shade the Minkowski difference: the positions where the collider does not fit.
    background : path, Pillow image or array, optional
        A picture of the level to draw behind it, as for `level`.

    Returns
    -------
    Animation
        A looping GIF, which a notebook plays and `save` writes to a file.

    Raises
    ------
    TypeError
        If `field` is neither a `Field` nor a `World`.
    ValueError
        If `positions` is empty, or `fps` is out of range.

    Examples
    --------
    >>> import numpy as np
    >>> from pixcol import Level, Mask, viz
    >>> y, x = np.mgrid[:24, :60]
    >>> field = Level(y >= 20).field(Mask.box(4, 4))
    >>> jump = [(5 + 3 * frame, (frame - 8) ** 2 // 4) for frame in range(17)]
    >>> animation = viz.animate_path(field, jump)
    """
    path = path_of(positions)
    seconds = len(path) / real(fps, "fps", 0.1, 1000)
    return _animate(field, path, seconds, counted(len(path), "frame"), None, difference, background)


def animate_route(
    route: Route, *, fps: float = 60, background: BackgroundLike | None = None
) -> Animation:
    """Animate a route from `pixcol.reach`. Each frame shows its own level, members and collider.

    The GIF has at most 20 pictures a second and 300 in all, so it may skip frames.

    Parameters
    ----------
    route : Route
        The route to play.
    fps : float, default 60
        The game's frames per second, from 0.1 to 1000. A lower value gives slow motion.
    background : path, Pillow image or array, optional
        A picture of the level to draw behind it, as for `level`.

    Returns
    -------
    Animation
        A looping GIF, which a notebook plays and `save` writes to a file.

    Raises
    ------
    TypeError
        If `route` is not a `Route`. A search gives None if there is no route.
    ValueError
        If `fps` is out of range.

    Examples
    --------
    >>> from pixcol import Level, viz
    >>> from pixcol.platformer import State
    >>> from pixcol.reach import Controller
    >>> level = Level([[0, 0, 0]], outside="solid", sensors={"exit": [[0, 0, 1]]})
    >>> route = Controller().find_route(State(level.field([[1]]), (0, 0)), "exit")
    >>> animation = viz.animate_route(route)
    """
    return Animation(check_route(route)._gif(real(fps, "fps", 0.1, 1000), background))


def animate_replay(path: FilePath, *, level: Level | None = None) -> Animation:
    """Animate a game that was recorded with `pixcol play --record`.

    Parameters
    ----------
    path : str or path-like
        The recording's JSON file.
    level : Level, optional
        The level on which the game was recorded. Leave it out for the built-in level. The replay
        runs on a copy, so digging does not change your level.

    Returns
    -------
    Animation
        A looping GIF, which a notebook plays and `save` writes to a file.

    Raises
    ------
    TypeError
        If `level` is not a `Level`.
    ValueError
        If the file is not a valid recording, or was recorded on a level of another size. Also if
        `level` is missing for a game on your own level, or given for one on the built-in level.
    OSError
        If the file cannot be read.

    Examples
    --------
    This small recording holds the right arrow key for nine frames.

    >>> import json, tempfile
    >>> from pathlib import Path
    >>> from pixcol import viz
    >>> recording = {
    ...     "format": "pixcol-inputs", "version": 1, "stage": "meadow",
    ...     "start": [28, 140], "end": [28, 140], "frames": [[9, "R", None, None]],
    ... }
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     path = Path(folder, "run.json")
    ...     _ = path.write_text(json.dumps(recording))
    ...     animation = viz.animate_replay(path)
    """
    if not isinstance(level, Level | None):
        raise TypeError(f"level must be a Level or None, not {level!r:.80}")
    recording = Recording.read(Path(file_name(path)))
    return Animation(gif(recording.game(level and copy.deepcopy(level)), recording.inputs))


def _animate(
    place: Field | World,
    path: Sequence[Point],
    seconds: float,
    title: str,
    contact: Point | None,
    difference: bool,
    background: BackgroundLike | None,
) -> Animation:
    """Draw the collider moving along `path`. `contact` is marked in the last picture."""
    field = field_of(place)
    region, behind = region_to_draw(field, path), to_background(background, field.level)

    def draw(index: int) -> Image.Image:
        canvas = Canvas(region, CELL_SIZE, background=behind)
        draw_place(canvas, place, difference)
        canvas.fill(field.collider, colors.STOP, path[index], label="collider")
        canvas.path(path[: index + 1], colors.PATH, "path of the origin")
        if contact:
            canvas.legend["pixel hit"] = colors.CONTACT  # All pictures must have the same size.
            if index == len(path) - 1:
                canvas.ring(contact, colors.CONTACT)
        return figure(canvas, title)

    return Animation(animate(draw, len(path), seconds))
