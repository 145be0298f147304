"""The Workbench class, which answers the messages of workbench.js."""

from __future__ import annotations

import copy
import threading
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from operator import attrgetter
from types import MappingProxyType
from typing import Any

import numpy as np

from pixcol import Area, Level, MapObject, Mask, World
from pixcol._base.checks import real
from pixcol._base.rects import box_of, join, moved
from pixcol._base.types import Point, Rect
from pixcol._core import to_point
from pixcol._draw import canvas as colors
from pixcol._draw.background import BackgroundLike, to_background
from pixcol._draw.canvas import Layer
from pixcol._draw.figures import between_teleports, middles
from pixcol._formats.options import to_size
from pixcol._play.keyboard import Keyboard
from pixcol.platformer import Game
from pixcol.reach import Controller, Playtest
from pixcol.viz._board import Board, Mark, Message, brush_controls, describe_error, script
from pixcol.viz._brush import stroke_of
from pixcol.viz._camera import Camera
from pixcol.viz._workbench import paths
from pixcol.viz._workbench.arcs import Arc, jump_arcs
from pixcol.viz._workbench.clock import Clock
from pixcol.viz._workbench.one_line import set_up
from pixcol.viz._workbench.search import Findings, Search
from pixcol.viz._workbench.settings import find_settings
from pixcol.viz._workbench.source import source_of
from pixcol.viz._workbench.timeline import Change, Edit, Play, Timeline, edited, private_copy

_PLAYED = "what was played"
_FIRST_VIEW = 28, 15  # at most, in sizes of the player
_MIN_PLAYER_SIZE = 10  # pixels, for that purpose
_TRAIL_FRAMES = 120
_IDLE_FRAMES = 20  # A player who has stood for this long is shown the arcs.
_MAX_FRAMES = 60 * 60 * 60  # an hour at 60 frames a second
_ARC_COLORS = colors.INK, "#8a2fb8"  # Neither is the colour of a route, or of what was reached.
# Each flag of a Move, with its side of the player's box, as shares of its width and height.
_CONTACTS = {
    "on_ground": ((0, 1), (1, 1)),
    "on_ceiling": ((0, 0), (1, 0)),
    "on_wall_left": ((0, 0), (0, 1)),
    "on_wall_right": ((1, 0), (1, 1)),
}


class Workbench(Board):
    """A notebook widget in which you play a level, tune the player, paint, and playtest.

    Click the picture and play with the arrow keys, Z or Space, X and C. The game runs in the
    notebook's kernel, on a copy, so `start` and its level never change. Where widgets cannot run,
    a still picture appears instead.

    A change of a slider or a stroke of the brush applies from the frame that is shown. When you go
    back and play on from an earlier frame, your changes come along.

    Parameters
    ----------
    controller : Controller
        The game's step function and inputs, as for `Controller.playtest`.
    start : state, game, Level or World
        The first state of a pure controller, or a mutable game. With `Controller()`, it may be a
        level or a world. The platformer then starts at the leftmost place where it can stand, with
        its size and speeds scaled to the level's tiles. In a world it is a `platformer.Game`,
        which may also be given, and being crushed is a death.
    goal : str, Mask, Area, map object or function, optional
        What ends the level, as for `Controller.playtest`.
    avoid, region : optional
        What kills the player, as for `Controller.playtest`.
    settings : str, list of str, or object, optional
        Which numbers get a slider. Give the names of attributes of `start`, such as "hero.speed",
        each a number or an object that holds some. Or give a dict, module or object that your game
        reads: unless it is part of `start`, the sliders change that very object. The default is
        the attribute called `tuning` or `settings`, if there is one.
    controls : function, optional
        Turns a frozenset of the held keys, among "left", "right", "up", "down", "z", "x" and "c",
        into one of the controller's inputs. By default, the first number in the inputs that can be
        negative is left and right, and the second is up and down. Buttons named left, right, up,
        down and jump get those keys, with Z for jump, and the others get Z, X and C in order.
    fps : float, default 60
        The game's frames per second, from 1 to 240.
    tile_size : int or (width, height), optional
        The size of a tile, for the measures of a jump. The default is the level's, if it has one.
    background : path, Pillow image or array, optional
        A picture of the level to draw behind it, as for `level`.
    check, key, max_steps, seed : optional
        Passed on to `Controller.playtest`, when you press the button.

    Raises
    ------
    TypeError, ValueError
        As for `Controller.playtest`, or if `settings` names no numbers. Also for a platformer's
        `State` in a world whose members move, which needs a `pixcol.platformer.Game`.

    Examples
    --------
    >>> from pixcol import Level, Mask, viz
    >>> from pixcol.reach import Controller
    >>> bench = viz.Workbench(Controller(), Level(Mask.box(200, 8).shift((0, 80))))
    >>> bench
    <Workbench at frame 0, at (6, 72)>
    >>> bench.settings["jump_speed"], bench.level.width
    (2.125, 200)
    """

    _esm = script("_workbench/workbench.js")
    _still_title = "A still of the workbench: run this cell to play"

    def __init__(
        self,
        controller: Controller,
        start: Any,
        goal: Any = None,
        *,
        avoid: Any = None,
        region: Rect | None = None,
        settings: Any = None,
        controls: Callable[[frozenset[str]], Any] | None = None,
        fps: float = 60,
        tile_size: int | Point | None = None,
        background: BackgroundLike | None = None,
        check: Callable[[Any], object] | None = None,
        key: Callable[[Any], Any] | None = None,
        max_steps: int | None = None,
        seed: int | None = None,
    ) -> None:
        if not (controls is None or callable(controls)):
            raise TypeError(f"controls must be a function of the held keys, not {controls!r:.80}")
        if isinstance(avoid, Iterable) and not isinstance(avoid, str | Mask):
            avoid = [*avoid]
        if isinstance(start, World):  # The player joins a copy, whose areas are the ones that move.
            start, goal, avoid = copy.deepcopy((start, goal, avoid))
        self._setup = setup = set_up(controller, start)
        self._avoid = avoid
        self._lock = threading.RLock()
        self._clock = Clock(real(fps, "fps", 1, 240), self._tick, self._lock)
        self._run: Message = {"keys": []}  # the browser's last "run" message
        self._tapped: set[str] = set()  # A key that is let go between two frames counts for one.
        given = {"region": region, "check": check, "key": key, "max_steps": max_steps, "seed": seed}
        self._options = {name: value for name, value in given.items() if value is not None}
        self._keyboard = Keyboard(setup.controller.inputs, controls)
        self._input_for()  # Raises now for a bad `controls`.

        if isinstance(setup.start, Game):
            listed = avoid if isinstance(avoid, list) else [] if avoid is None else [avoid]
            avoid = [*listed, attrgetter("crushed")]
        first = private_copy(setup.controller._game(setup.start, goal, avoid, region).begin())
        self._places = _layers(goal, "goal", colors.START) + _layers(avoid, "avoid", colors.CONTACT)
        self._settings = find_settings(settings, setup.start, first.state)
        self._values = [setting.first for setting in self._settings]
        level = first.field and first.field.level
        self._level_path = level and _path_to_own_level(level, first.state, setup.start)
        own_size = level and level.tile_size
        self._tile_size = own_size if tile_size is None else to_size(tile_size, "tile_size")
        self._brush_controls = brush_controls(level if self._level_path else None)
        self._played = self._timeline = Timeline(first)
        self._earlier: dict[str, Timeline] = {}  # the runs that were left for another, by name
        self._choice, self._way, self._idle_frames = _PLAYED, "right", _IDLE_FRAMES
        self._shows_arcs = True
        self._arcs: tuple[object, list[Arc]] = None, []  # with what they were measured for
        self._edit_count = 0
        self._search: Search | None = None
        self._findings: Findings | None = None
        self._report = ""

        behind = to_background(background, level)
        self._bounds = join(first.scene().box, *([behind.box] if behind else []), self._player_box)
        super().__init__(Camera(self._first_view()), behind)

    @property
    def level(self) -> Level | None:
        """A copy of the start's level with all your painting. None if the game has no `Level`."""
        with self._lock:
            field = self._edited_start().field
        return copy.deepcopy(field.level) if field else None

    @property
    def settings(self) -> Mapping[str, float]:
        """Each slider's value, by name, read-only. For the platformer, use `Tuning(**settings)`."""
        names = (setting.name for setting in self._settings)
        return MappingProxyType(dict(zip(names, self._values, strict=True)))

    @property
    def inputs(self) -> tuple[Any, ...]:
        """The input of each frame that was played."""
        return tuple(self._played.inputs)

    @property
    def playtest(self) -> Playtest | None:
        """The result of the last playtest that the button ran, or None."""
        with self._lock:
            self._collect_search()
        return self._findings.run if self._findings else None

    def close(self) -> None:
        """Close the widget, and stop its playtest if one is running."""
        if search := getattr(self, "_search", None):
            search.stop()
        super().close()

    def __repr__(self) -> str:
        return f"<Workbench at frame {self._timeline.frame}, at {self._timeline.play.position}>"

    # Playing and scrubbing

    def _handle(self, message: Message) -> None:
        """A "run" message starts the clock or keeps it going, and has no reply but the frames."""
        with self._lock:
            if message["type"] == "run":
                self._run = message
                self._tapped.update(message["keys"])
                self._clock.go_on(message["seen"])
            else:
                super()._handle(message)

    def _tick(self, frames: int) -> None:
        held = self._run["keys"]
        keys = [[*self._tapped.union(held)], *[held] * (frames - 1)]
        self._tapped.clear()
        self._handle({"type": self._run["mode"], "frames": keys, "run": self._run["run"]})

    def _end_run(self, message: Message) -> dict[str, Any]:
        self._clock.stop()
        return {"ends_run": message["run"]}

    def _input_for(self, *keys: str) -> Any:
        return self._setup.controller.inputs[self._keyboard.number(frozenset(keys))]

    def _take_over(self) -> Timeline:
        if self._timeline is not self._played and self._played.inputs:
            self._earlier[f"earlier run {len(self._earlier) + 1}"] = self._played
        if self._choice in self._earlier:
            self._timeline = copy.copy(self._timeline)
        self._played, self._choice = self._timeline, _PLAYED
        return self._played

    def _on_play(self, message: Message) -> dict[str, Any] | None:
        timeline = self._take_over()
        for keys in message["frames"]:
            before = timeline.play.position
            timeline.play_on(self._input_for(*keys))
            self._way = next((key for key in keys if key in ("left", "right")), self._way)
            is_idle = not keys and timeline.play.position == before
            self._idle_frames = self._idle_frames + 1 if is_idle else 0
        self._follow()
        is_over = timeline.outcome or timeline.frame >= _MAX_FRAMES
        return self._end_run(message) if is_over else None

    def _on_replay(self, message: Message) -> dict[str, Any] | None:
        self._on_seek({"frame": self._timeline.frame + len(message["frames"])})
        self._idle_frames = 0
        return self._end_run(message) if self._is_at_the_end else None

    def _on_pause(self, message: Message) -> None:
        self._clock.stop()
        self._tapped.clear()
        self._idle_frames = _IDLE_FRAMES

    def _on_seek(self, message: Message) -> None:
        self._timeline.seek(message["frame"])
        self._follow()

    def _on_restart(self, message: Message) -> None:
        self._on_seek({"frame": 0})
        self._take_over().take_over()

    def _on_show(self, message: Message) -> None:
        self._choice = self._choices[message["index"]]
        self._timeline = self._earlier.get(self._choice, self._played)
        if (findings := self._findings) and (route := findings.routes.get(self._choice)):
            self._timeline = Timeline(self._played.start, self._played.all_edits, route.inputs)
            self._timeline.seek(len(route.inputs))  # That finds its whole path.
            self._timeline.seek(findings.first_frames.get(self._choice, 0))
        self._follow()

    @property
    def _choices(self) -> list[str]:
        return [_PLAYED, *(self._findings.routes if self._findings else ()), *self._earlier]

    @property
    def _is_at_the_end(self) -> bool:
        return bool(self._timeline.outcome) or self._timeline.frame == len(self._timeline.inputs)

    def _on_copy(self, message: Message) -> dict[str, str]:
        return {"source": source_of(self._timeline, self._setup, self._level_path, self._avoid)}

    # Editing

    def _on_set(self, message: Message) -> None:
        setting = self._settings[message["index"]]
        value = real(message["value"], setting.name, -1e15, 1e15)
        value = round(value) if setting.is_whole else value
        self._edit(Change(setting, value))
        self._values[message["index"]] = value

    def _on_paint(self, message: Message) -> None:
        self._edit(stroke_of(message, self._timeline.play.field.level, self._camera.scale))
        self._bounds = join(self._bounds, self._timeline.play.scene().box)

    def _edit(self, edit: Edit) -> None:
        self._collect_search()
        if self._search:
            self._on_playtest({})
        hidden = {self._played, *self._earlier.values()} - {self._timeline}
        for timeline in hidden:  # At its end, the edit cannot change a run.
            timeline.seek(len(timeline.inputs))
        for timeline in *hidden, self._timeline:
            timeline.edit(edit)
        self._edit_count += 1
        if self._findings:
            self._report = f"From before your last change:\n{self._findings.report}"

    def _edited_start(self) -> Play:
        return edited(self._played.start, self._played.all_edits)

    # Playtesting

    def _on_playtest(self, message: Message) -> None:
        """Start a playtest, or stop the one that is running."""
        if self._search:
            self._search.stop()
            found, self._search = self._search.findings, None
            self._report = "The playtest was stopped."
            if found and found is self._findings:
                self._report = found.report
            return
        if self._played.changes_shared_settings_midway():
            self._on_restart({})  # Scrubbing would put their old values back under the search.
        play = self._edited_start()
        goals, avoid = play.own(play.game.goal), play.own(play.game.avoid)
        playtest = partial(self._setup.controller.playtest, play.state, *goals, avoid=avoid)
        self._search = Search(partial(playtest, **self._options), has_goal=bool(goals))

    def _on_poll(self, message: Message) -> None:
        """Every reply says how the playtest stands."""

    def _collect_search(self) -> None:
        if (search := self._search) is None:
            return
        is_running, findings = search.is_running, search.findings  # in that order, to miss none
        if findings and findings is not self._findings:
            self._findings = findings
            if self._choice not in self._choices:
                self._choice, self._timeline = _PLAYED, self._played
        lines = [findings.so_far if is_running else findings.report] if findings else []
        if is_running:
            lines.append(f"{'Searching on' if findings else 'Playtesting'}: {search.steps:,} steps")
        elif search.error:
            lines.append(f"The playtest failed with {describe_error(search.error)}")
        self._search, self._report = search if is_running else None, "\n".join(lines)

    # The camera

    @property
    def _player_box(self) -> Rect:
        return box_of(self._timeline.play.collider, self._timeline.play.position)

    def _first_view(self) -> Rect:
        """The whole level, unless the player would be too small in it. There is room to jump."""
        size = max(*self._player_box[2:], _MIN_PLAYER_SIZE)
        self._bounds = join(self._bounds, moved(self._player_box, (0, -4 * size)))
        corner, sides = np.reshape(self._bounds, (2, 2))
        view = np.minimum(sides, np.multiply(_FIRST_VIEW, size))
        wanted = middles(self._timeline.play.collider, self._timeline.play.position) - view // 2
        x, y, width, height = np.r_[wanted.clip(corner, corner + sides - view), view].tolist()
        return x, y, width, height

    def _follow(self) -> None:
        self._camera.follow(self._player_box, self._bounds)

    def _on_zoom(self, message: Message) -> None:
        self._camera.zoom(message["zoom"])
        self._follow()

    def _on_fit(self, message: Message) -> None:
        self._camera.fit(self._bounds)

    # What is shown

    def _on_arcs(self, message: Message) -> None:
        self._shows_arcs = message["shown"]

    def _current_arcs(self) -> list[Arc]:
        timeline = self._timeline
        is_at_rest = self._idle_frames >= _IDLE_FRAMES and not timeline.outcome
        if not (self._shows_arcs and is_at_rest and timeline is self._played):
            return []
        wanted = timeline.play.position, self._way, self._edit_count
        if self._arcs[0] != wanted:
            self._arcs = wanted, []  # If the game raises an exception, that is shown once.
            self._arcs = wanted, jump_arcs(timeline.latest(), self._input_for, self._way)
        return self._arcs[1]

    def _current_controls(self) -> dict[str, Any]:
        return self._brush_controls | {
            "fps": self._clock.fps,
            "sliders": [setting.slider for setting in self._settings],
            "values": list(self._values),
            "choices": self._choices,
            "choice": self._choices.index(self._choice),
            "searching": bool(self._search),
            "report": self._report,
        }

    def _current_scene(self) -> dict[str, Any]:
        self._collect_search()
        timeline, findings = self._timeline, self._findings
        play, scene = timeline.play, timeline.play.scene()
        layers = scene.layers
        terrain = [*(findings.layers if findings else ())]
        terrain += [layer for layer in layers if not isinstance(layer.shape, Mask)]
        sprites = [layer for layer in layers if isinstance(layer.shape, Mask)]
        sprites += [*self._places, Layer("player", play.collider, colors.STOP, play.position)]
        contacts, touched = _contacts(play)
        marks = [*self._trail(), *self._contact_marks(contacts)]
        for arc, color in zip(self._current_arcs(), _ARC_COLORS, strict=False):
            text = arc.describe(self._tile_size)
            marks.append(Mark("arc", color, middles(play.collider, arc.path), text=text))
        version = scene.level, scene.level and scene.level._edits, findings
        drawing = self._draw(
            terrain, version, sprites, marks + (findings.marks if findings else [])
        )
        self._pictures.look_ahead(terrain)
        return drawing | {
            "tick": self._clock.ticks,
            "frame": timeline.frame,
            "frames": len(timeline.inputs),
            "is_last": self._is_at_the_end,
            "text": _status(timeline, [*contacts, *(f"touching {name}" for name in touched)]),
        }

    def _trail(self) -> list[Mark]:
        """Where the player has just been, or all of a route."""
        timeline = self._timeline
        color, path, frame = colors.PATH, timeline.path, timeline.frame
        if timeline is self._played:
            color, path = colors.FAINT, path[max(frame - _TRAIL_FRAMES, 0) : frame + 1]
        stretches = between_teleports(middles(timeline.play.collider, path))
        return [Mark("line", color, stretch[:: len(path) // 1000 + 1]) for stretch in stretches]

    def _contact_marks(self, contacts: list[str]) -> list[Mark]:
        field = self._timeline.play.field
        if not (field and field.down == (0, 1)):  # The sides would be other ones.
            return []
        box = self._player_box
        sides = [np.multiply(_CONTACTS[name], box[2:]) + box[:2] - 0.5 for name in contacts]
        # The legend keeps its entry in mid-air, so that the page is not laid out again.
        return [Mark("line", colors.CONTACT, side, "contact") for side in sides or [()]]


def _layers(given: Any, label: str, color: str) -> list[Layer]:
    """The goals or deaths that are shapes. A sensor and a world's area are drawn anyway."""
    if isinstance(given, Mask):
        return [Layer(label, given, color, alpha=0.5)]
    if isinstance(given, MapObject) or (isinstance(given, Area) and not given.world):
        return [Layer(label, given.mask, color, to_point(given.position, label), 0.5)]
    parts = given if isinstance(given, Iterable) and not isinstance(given, str) else ()
    return [layer for part in parts for layer in _layers(part, label, color)]


def _path_to_own_level(level: Level, state: Any, start: Any) -> paths.Path | None:
    """None if `state` shares its level with `start`, so that it cannot be painted."""
    path = paths.find(state, lambda _, part: part is level)
    return path if path and paths.part_at(start, path) is not level else None


def _contacts(play: Play) -> tuple[list[str], list[str]]:
    """The flags of a move that goes nowhere, and the sensors that the player overlaps."""
    if (field := play.field) is None:
        return [], []
    here = field.move(play.position, (0, 0))
    return [name for name in _CONTACTS if getattr(here, name)], sorted(here.touched)


def _status(timeline: Timeline, contacts: list[str]) -> str:
    frame, outcome = timeline.frame, timeline.outcome
    parts = [f"frame {frame} of {len(timeline.inputs)}", f"at {timeline.play.position}"]
    if frame:
        parts.append(f"input {timeline.inputs[frame - 1]!s:.80}")
    text = ", ".join(parts + contacts)
    if isinstance(outcome, BaseException):
        return f"{text}\nThe game raised {describe_error(outcome)}"
    endings = {"goal": "The player reached the goal.", "death": "The player died."}
    return f"{text}\n{endings[outcome]} Press R, or go back some frames." if outcome else text
