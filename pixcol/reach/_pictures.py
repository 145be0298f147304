"""Paints what was reached, traps and routes, for notebooks, pixcol.viz and the command line."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from typing import Any, NamedTuple

from PIL import Image

from pixcol import Area, Level, Mask, minkowski_sum
from pixcol._base.errors import counted
from pixcol._base.rects import box_of, clip, grow, join
from pixcol._base.types import Point, Rect
from pixcol._draw import canvas as colors
from pixcol._draw.background import to_background
from pixcol._draw.canvas import REACHED, Canvas, Layer, Palette, figure
from pixcol._draw.figures import (
    CELL_SIZE,
    between_teleports,
    extent,
    level_layers,
    member_layers,
    members_of,
    middles,
)
from pixcol._draw.gif import animate
from pixcol.reach._goals import pixels_of
from pixcol.reach._region import position_of
from pixcol.reach._undecided import Undecided

_SMALL_LEVEL = 480, 320  # A level up to this size is always drawn whole.
_LARGEST_GIF = 1280, 800  # A level up to this size is not reduced.
_SAMPLES = 240  # of a route's frames, for the tracks of what moves


class Scene(NamedTuple):
    """One frame of a game."""

    position: Point
    collider: Mask
    level: Level | None
    things: Mapping[int, Layer]  # all else but the player, by a number that stays with each

    @property
    def layers(self) -> list[Layer]:
        """Everything but the player, from back to front."""
        return [*(level_layers(self.level) if self.level else ()), *self.things.values()]

    @property
    def box(self) -> Rect:
        boxes = (box_of(thing.shape, thing.position) for thing in self.things.values())  # type: ignore[arg-type]
        return join(*([extent(self.level)] if self.level else []), *boxes)


def things_of(members: Iterable[Any], palette: Palette) -> dict[int, Layer]:
    return {id(member): layer for member in members for layer in member_layers([member], palette)}


def scene_of(state: Any) -> Scene:
    field = state.field
    things = things_of(members_of(field), Palette())
    return Scene(position_of(state), field.collider, field.level, things)


class Mark(NamedTuple):
    """A ring round the player's middle at a position."""

    label: str
    position: Point
    color: str


class Picture(NamedTuple):
    """What to draw. `areas` gives a label, positions and a colour for each, from back to front."""

    title: str
    start: Scene
    areas: tuple[tuple[str, Mask, str], ...] = ()
    route: Any = None
    route_label: str = "route"
    goal: Mask | None = None
    avoid: tuple[Mask, ...] = ()
    marks: tuple[Mark, ...] = ()

    @property
    def level(self) -> Level | None:
        return self.start.level

    @property
    def states(self) -> tuple[Point, ...]:
        return self.route.positions if self.route else ()

    @property
    def path(self) -> list[Point]:
        """The middle of the collider in each of the route's frames."""
        if self.route and isinstance(self.route.states, tuple):
            return [
                _middle(state.field.collider, position_of(state)) for state in self.route.states
            ]
        return [_middle(self.start.collider, position) for position in self.states]

    @property
    def region(self) -> Rect:
        """The whole level, unless what the player did covers a small part of it."""
        played = [self.start.position, *self.states, *(mark.position for mark in self.marks)]
        boxes = [box_of(self.start.collider, position) for position in played]
        whole = join(self.start.box, *boxes)
        for _, positions, _ in self.areas:
            if positions.count():
                left, top, width, height = positions._solid_box()
                corners = (left, top), (left + width - 1, top + height - 1)
                reached = join(*(box_of(self.start.collider, corner) for corner in corners))
                # Leave out most of the empty space through which the player can fall.
                boxes.append(clip(reached, grow(whole, max(whole[2:]) // 16 + 8)) or boxes[0])
        visited = join(*boxes)
        near = grow(visited, 48 + max(visited[2:]) // 20)
        is_small = whole[2] <= _SMALL_LEVEL[0] and whole[3] <= _SMALL_LEVEL[1]
        if is_small or max(whole[2:]) <= (4 if self.areas else 2) * max(near[2:]):
            near = join(whole, visited)
        return join(near, grow(box_of(self.goal), 1)) if self.goal else near

    @property
    def area_layers(self) -> list[Layer]:
        """What the collider covers in each area, which is easier to read than its positions."""
        layers, in_front = [], Mask.box(0, 0)
        for label, positions, color in reversed(self.areas):
            if positions.count():  # Over a background, one area would show through another.
                covered = minkowski_sum(positions, self.start.collider)
                layers.append(Layer(label, covered.difference(in_front), color))
                in_front = in_front.union(covered)
        return layers[::-1]

    def draw(self, canvas: Canvas) -> None:
        start = self.start
        canvas.paint(self.area_layers + start.layers)
        canvas.paint(Layer("avoid", mask, colors.CONTACT) for mask in self.avoid)
        if self.goal:
            canvas.fill(self.goal, colors.INK, alpha=0.35)
            canvas.legend["goal"] = colors.FAINT
        last = self._draw_tracks(canvas) if len(self.states) > 1 else None
        canvas.fill(start.collider, colors.START, start.position, label="start")
        if last:
            canvas.fill(last.collider, colors.STOP, last.position, label="end")
        if self.route:
            _draw_line(canvas, self.path, colors.PATH, self.route_label)
        for label, position, color in self.marks:
            canvas.ring(_middle(start.collider, position), color, label)

    def _draw_tracks(self, canvas: Canvas) -> Scene:
        """Shows where each thing that moves goes, and ends. Returns the route's last scene."""
        view, last = _viewer(self.route), len(self.states) - 1
        tracks: dict[tuple[int, str], list[Point]] = defaultdict(list)
        for frame in [*range(0, last, last // _SAMPLES + 1), last]:
            scene = view(frame)
            for number, (_, shape, color, position, _) in scene.things.items():
                tracks[number, color].append(_middle(shape, position))  # type: ignore[arg-type]
        for (number, color), points in tracks.items():
            if len(set(points)) > 1:
                _draw_line(canvas, points, color, width=1)
                if thing := scene.things.get(number):
                    canvas.fill(thing.shape, color, thing.position, 0.35)
        return scene

    def image(self, size: Point = CELL_SIZE) -> Image.Image:
        self.draw(canvas := Canvas(self.region, size))
        return figure(canvas, self.title)


def _draw_line(
    canvas: Canvas, path: list[Point], color: str, label: str = "", width: int = 2
) -> None:
    for stretch in between_teleports(path):
        canvas.path(stretch, color, label, width)


def _middle(mask: Mask, position: Point) -> Point:
    x, y = middles(mask, position).tolist()
    return x, y


def _viewer(route: Any) -> Callable[[int], Scene]:
    if isinstance(route.states, tuple):
        return lambda frame: scene_of(route.states[frame])
    return route.states.viewer()  # type: ignore[no-any-return]


def of_route(route: Any) -> Picture:
    return Picture(repr(route).strip("<>"), _viewer(route)(0), route=route)


def gif_of(route: Any, fps: float, background: object = None) -> bytes:
    """Each picture shows its own frame's level, members and collider."""
    picture, view = of_route(route), _viewer(route)
    region, path, behind = picture.region, picture.path, to_background(background, picture.level)
    legend: dict[str, str] = {}
    width, height = (min(max(region[2 + i], CELL_SIZE[i]), _LARGEST_GIF[i]) for i in (0, 1))

    def draw(frame: int) -> Image.Image:
        scene, canvas = view(frame), Canvas(region, (width, height), background=behind)
        canvas.paint(scene.layers)
        _draw_line(canvas, path[: frame + 1], colors.PATH, "route")
        canvas.fill(scene.collider, colors.STOP, scene.position, label="player")
        legend.update(() if legend else canvas.legend)
        canvas.legend = legend  # All pictures must have the same size.
        return figure(canvas, picture.title)

    return animate(draw, len(path), len(path) / fps)


def with_goals(picture: Picture, goal: object, avoid: Iterable[object]) -> Picture:
    """Adds the goal and the deaths that are shapes, and are not drawn as members of a world."""

    def shapes(parts: Iterable[Any]) -> list[Mask]:
        drawn = (part for part in parts if not (isinstance(part, str) or callable(part)))
        return [pixels_of(part) for part in drawn if not (isinstance(part, Area) and part.world)]

    goals = [] if goal is None else shapes([goal])
    return picture._replace(goal=goals[0] if goals else None, avoid=tuple(shapes(avoid)))


def of_exploration(found: Any, goal: object = None) -> Picture:
    """With a goal, it shows the traps and a route to one; or if there is none, one to the goal."""
    return with_goals(_of_verdict(found, goal), goal, found._avoid)


def _of_verdict(found: Any, goal: object) -> Picture:
    start, reached = scene_of(found.start), ("can be reached", found.positions, REACHED)
    if goal is None:
        return Picture(repr(found).strip("<>"), start, (reached,))
    name = repr(goal) if isinstance(goal, str) else "The goal"
    route = found.route(goal)
    if route is None:
        return Picture(f"{name} cannot be reached", start, (reached,))
    title = f"{name} can be reached in {counted(len(route.inputs), 'frame')}"
    try:
        traps, to_trap, doubt = found._known_traps(goal)
    except Undecided:
        traps, to_trap, doubt = None, None, True
    if to_trap is None:
        title += "; not complete" if doubt else ", with no trap"
        return Picture(title, start, (reached,), route)
    areas = reached, ("traps", traps, colors.TRAP)
    title += ", but the player can get stuck"
    return Picture(title, start, areas, to_trap, "route to a trap")
