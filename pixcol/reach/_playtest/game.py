"""Plays a copy of the user's game frame by frame, and says when it meets the goal or dies."""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence
from math import floor
from typing import Any, Literal, NamedTuple, TypeAlias

from pixcol import Area, Field, Level, Mask, collide, collide_swept, platformer
from pixcol._base.checks import to_rect
from pixcol._base.errors import add_note
from pixcol._base.rects import box_of, grow, join
from pixcol._base.types import Point, Rect
from pixcol._draw.canvas import Palette
from pixcol._trace.stand_ins import DEFAULT_RULE
from pixcol.reach._crossing import (
    MAX_HOP,
    Crossings,
    Places,
    can_meet,
    hopped,
    is_over,
    shares_a_room,
)
from pixcol.reach._goals import (
    Part,
    check_sensors,
    never_in_the_world,
    parts_of,
    pixels_of,
    successor_of,
)
from pixcol.reach._pictures import Scene, things_of
from pixcol.reach._playtest.copying import Copier, is_media
from pixcol.reach._playtest.outside import constants_among
from pixcol.reach._playtest.parts import is_frozen, is_pure_state, parts_of_game
from pixcol.reach._playtest.player import Finder, Player
from pixcol.reach._playtest.scenery import is_pygame_rect, rectangles_of
from pixcol.reach._region import default_region, has_fallen, is_inside

# "outside" is any way out of the default region but a fall. "crash" is an exception in `step`.
Outcome: TypeAlias = Literal["goal", "death", "outside", "crash"] | None

GAME_ERRORS = Exception, SystemExit  # Many a game calls sys.exit when the player dies.
_WITHOUT_A_LEVEL = 1 << 14  # pixels of the default region, on each side of the start
_BYTES_A_COPY, _STEPS_A_REPORT = 1500, 2000
EVERYWHERE = -(1 << 40), -(1 << 40), 1 << 41, 1 << 41
_FALLS_TO_FOLLOW, _LONGEST_FALL = 3, 400  # and frames, beyond the default region


class Test(NamedTuple):
    is_met: Callable[[Any], object]
    outcome: Outcome
    takes_state: bool = False  # or else the Play


class Game:
    """The rules of one playtest. `start` is only ever read; `begin` gives a copy to play."""

    def __init__(
        self,
        step: Callable[[Any, Any], Any],
        inputs: Sequence[Any],
        player: Player,
        start: Any,
        goal: object = None,
        avoid: object = None,
        region: Rect | None = None,
    ) -> None:
        self.step, self.inputs, self.player, self.start = step, inputs, player, start
        self.steps = self.shown = 0
        self.palette = Palette()  # for its pictures
        self.show: Callable[[], object] = lambda: None  # the progress
        self.goal = [] if goal is None else parts_of(goal, "goal")
        self.avoid = [] if avoid is None else parts_of(avoid, "avoid")
        self.finder = Finder(player, start)
        self.is_pure, self.is_frozen = is_pure_state(start), is_frozen(start)
        # whether the states are of the kind that the exact search takes
        self.is_plain = (
            self.is_pure and player is None and type(getattr(start, "field", 0)) is Field
        )
        shapes = (part for part in (*self.avoid, *self.goal) if isinstance(part, Mask | Area))
        self.places = Places((part, part) for part in shapes)
        self.crossings = Crossings(self.counted_step, self.places)
        self.is_built_in = step is platformer.step  # Its `touched` has all that it crossed.
        self.parts = [*parts_of_game(start)]
        self.has_rects = any(map(is_pygame_rect, self.parts))
        self.edits = max((it._edits for it in self.parts if isinstance(it, Level)), default=0)
        self.shared = {id(part): part for part in self.parts if is_media(type(part))}
        self.shared |= constants_among(self.parts, step)
        self.shared.pop(id(self.finder.player(start)), None)
        self.areas = tuple(part for part in (*self.avoid, *self.goal) if isinstance(part, Area))
        self.needs_moves = any(not callable(part) for part in (*self.avoid, *self.goal))
        # A death goes before the goal.
        self.tests = [self._test(part, "death") for part in self.avoid]
        self.tests += [self._test(part, "goal") for part in self.goal]

        first = Play(self, start, self.areas)
        own = {*map(id, self.parts)}
        # An area that the game holds may be waiting to be added. Any other is a mere shape.
        has_world = bool(first.field and first.field._world)
        self.need_a_world = [bool(it.world or (has_world and id(it) in own)) for it in self.areas]
        self.own_areas = {area for area in self.areas if id(area) in own}
        self.field = field = first.field
        self.live: set[int] = set()  # the indices of the areas that have been in the player's world
        self.doubtful = {  # and of those that must come to be, or the verdict could be wrong
            index
            for index, area in enumerate(self.areas)
            if field
            and area.world
            and (id(area.world) not in own or area.world.level is field.level)
        }
        self.down = field.down if field else (0, 1)
        self._falls_to_follow = _FALLS_TO_FOLLOW if self.tests else 0
        self.has_region = region is not None
        self.region = self.region_for(first) if region is None else to_rect(region, "region")
        self.has_touched = isinstance(getattr(first.player, "touched", None), frozenset | set)
        # A misspelt name is refused at once, unless `step` may bring another level, or own names.
        self.sensors = set(field.level.sensors if field else ())
        if not (self.is_pure or self.has_touched):
            self.check_sensors()

    def counted_step(self, state: Any, input: Any) -> Any:
        self.steps += 1
        return self.step(state, input)

    def check_sensors(self) -> None:
        check_sensors(self.goal, "goal", self.sensors)
        check_sensors(self.avoid, "avoid", self.sensors)

    def check_areas(self) -> None:
        if strangers := self.doubtful - self.live:
            area = self.areas[min(strangers)]
            raise never_in_the_world(area, "avoid" if area in self.avoid else "goal")

    def _test(self, part: Part, outcome: Outcome) -> Test:
        if isinstance(part, str):
            return Test(lambda play: play.has_touched(part, outcome == "death"), outcome)
        if isinstance(part, Mask):
            return Test(lambda play: play.has_met_mask(part, outcome == "death"), outcome)
        if isinstance(part, Area):
            index = self.areas.index(part)
            return Test(lambda play: play.has_met(index), outcome)
        return Test(part, outcome, takes_state=True)

    def region_for(self, play: Play) -> Rect:
        if (field := play.field) is None:
            return grow((*play.position, 1, 1), _WITHOUT_A_LEVEL)
        goals = [box_of(part) for part in self.goal if isinstance(part, Mask)]
        goals += [box_of(part.mask, part.position) for part in self.goal if isinstance(part, Area)]
        inside = play.position if play.frame == 0 else box_of(field.level)[:2]
        return default_region(field, inside, *goals)

    def begin(self) -> Play:
        return Play(self, self.start, self.areas).copy()

    def exit_at(self, play: Play, input: Any) -> Outcome:
        """What it means that the player is not in the region."""
        if self.has_region or self.region is EVERYWHERE:
            return "death"
        if self.field:  # The game may have gone on to another level.
            self.region = join(self.region, self.region_for(play))
        if is_inside(play.position, self.region):
            return None
        if not has_fallen(play.position, self.region, self.down):
            return "outside"
        if self._falls_to_follow and self.field:
            self._falls_to_follow -= 1
            if bottom := self._end_of_fall(play.copy(), input):
                self.region = join(self.region, grow((*bottom, 1, 1), 64))
                return None
        return "death"

    def _end_of_fall(self, play: Play, input: Any) -> Point | None:
        """The game may have a floor below its level, such as the screen's, or may wrap round."""
        assert self.down
        region, self.region, axis = self.region, EVERYWHERE, self.down[0] == 0
        try:
            for _ in range(_LONGEST_FALL):
                if play.advance(input) in ("death", "crash"):
                    return None
                if (play.position[axis] - play.before[axis]) * self.down[axis] <= 0:
                    break
            else:
                return None
            for other in self.inputs[:32]:  # A game that is over stands still.
                twin = play.copy()
                if (
                    not any(twin.advance(other) for _ in range(8))
                    and twin.position != play.position
                ):
                    return play.before
            return None
        finally:
            self.region = region


class Play:
    """One copy of the game, at one frame. `areas` are its own copies of `game.areas`."""

    __slots__ = (
        *("game", "state", "areas", "frame", "player", "position", "before", "error"),
        *("_log", "_last", "_crossed", "_areas_before", "size"),
    )

    def __init__(self, game: Game, state: Any, areas: tuple[Area, ...]) -> None:
        self.game, self.state, self.areas, self.frame = game, state, areas, 0
        self.player = game.finder.player(state)
        self.position = self.before = _to_pixels(game.finder.position_of(self.player))
        self.error: BaseException | None = None
        self.size = 0  # roughly, the bytes that this copy holds
        self._log: list[Any] = []  # what the player's Body did in the last frame
        self._last: tuple[Any, Any] = state, None  # the state before, and the input
        self._crossed: frozenset[Any] | None = frozenset()
        self._areas_before: list[Point | None] = [area.position for area in areas]

    def copy(self) -> Play:
        game, twin = self.game, object.__new__(Play)
        if game.steps >= game.shown + _STEPS_A_REPORT:  # No part of a search goes long without one.
            game.shown = game.steps
            game.show()
        twin.game, twin.frame, twin.error, twin.size = game, self.frame, None, _BYTES_A_COPY
        twin.position, twin.before, twin._areas_before = self.position, self.before, []
        twin._log, twin._crossed = [], frozenset()
        if game.is_pure:
            twin.state, twin.areas, twin.player = self.state, self.areas, self.player
        else:
            copier = Copier(game.shared, game.edits)
            twin.state, twin.areas = copier.copy(self.state), tuple(map(copier.copy, self.areas))
            twin.player, twin.size = game.finder.player(twin.state), copier.size + _BYTES_A_COPY
        return twin

    def replace(self, state: Any) -> None:
        """Goes on with another state. The areas stay as they are."""
        self.state, self.player = state, self.game.finder.player(state)
        self.position = self.before = _to_pixels(self.game.finder.position_of(self.player))

    def own(self, parts: Sequence[Part]) -> list[Part]:
        """`game.goal` or `game.avoid`, with this copy's areas in place of the user's."""
        areas = self.game.areas
        return [self.areas[areas.index(part)] if isinstance(part, Area) else part for part in parts]

    def advance(self, input: Any) -> Outcome:
        """Plays one frame. After a crash, `error` has the exception."""
        game, state, finder = self.game, self.state, self.game.finder
        game.steps += 1
        self.frame += 1
        if game.needs_moves:
            self._begin_frame(input)
        room = self._room if game.own_areas else None
        try:
            result = game.step(state, input)
        except MemoryError:
            raise
        except GAME_ERRORS as error:
            self.error = error
            return "crash"
        if result is not None or game.is_frozen:
            self.state = state = self._next_state(result)
        self.before = self.position
        try:
            self.player = player = finder.player(state)
            x, y = finder.position_of(player)
            self.position = x, y = floor(x), floor(y)
        except Exception as error:
            return self._without_a_position(error)
        if room and self._room is not room:
            self._follow_areas()
        left, top, width, height = game.region
        exit = (
            None
            if left <= x < left + width and top <= y < top + height
            else game.exit_at(self, input)
        )
        if exit == "death":
            return exit
        for is_met, outcome, takes_state in game.tests:
            if is_met(state if takes_state else self):
                return outcome
        return exit

    def step(self, input: Any) -> Outcome:
        """Like `advance`, but it raises the game's exceptions."""
        outcome = self.advance(input)
        if outcome == "crash":
            assert self.error
            raise self.error
        return outcome

    def outcome(self) -> Outcome:
        """That of the start."""
        if not is_inside(self.position, self.game.region):
            return "death"
        met = (it for it in self.game.tests if it.is_met(self.state if it.takes_state else self))
        return next((test.outcome for test in met), None)

    def _next_state(self, result: Any) -> Any:
        """A step that changes the game in place may return anything else, such as True."""
        if type(result) is type(self.state) or isinstance(result, type(self.game.start)):
            return result
        if not self.game.is_frozen:
            return self.state
        if is_frozen(result) and hasattr(result, "position"):  # a state of another class
            return result
        if self.game.is_pure:
            raise TypeError(f"step must return the next state, not {result!r:.80}")
        return self.state

    def _without_a_position(self, error: Exception) -> Outcome:
        """A game may drop its player when it ends. Otherwise this is a fault, such as a NaN."""
        if isinstance(error, ValueError | OverflowError):
            position = self.game.finder.position_of(self.player)
            error = ValueError(f"the player's position is {position!r:.80}")
        else:
            for is_met, outcome, takes_state in self.game.tests:
                if takes_state and is_met(self.state):
                    return outcome
            add_note(error, "This happened when pixcol read the player's position.")
        self.error = error
        return "crash"

    # What the player met on its way through the last frame

    def _begin_frame(self, input: Any) -> None:
        self._log, self._last, self._crossed = [], (self.state, input), None
        if body_of := self.game.finder.body_of:
            body_of(self.player)._log = self._log
        self._areas_before = [
            area.position if self._is_live(index) else None for index, area in enumerate(self.areas)
        ]

    @property
    def _moves(self) -> list[Any]:
        return [entry for entry in self._log if type(entry) is not tuple]

    def _placings(self, kills: bool) -> list[tuple[Point, Point]]:
        """From where to where the game set its body's position.

        That may be the result of a field's move, so the straight line counts for a death. It may
        be a teleport, so it is no way to win.
        """
        return [entry for entry in self._log if type(entry) is tuple] if kills else []

    def _has_crossed(self, part: str | Mask | Area, kills: bool) -> bool:
        """As the exact search judges it, by calling `step` again with a field that takes notes."""
        if self._crossed is None:
            self._crossed = self.game.crossings.between(*self._last, self.state)[0]
        return part in self._crossed or (kills and hopped(part) in self._crossed)

    def has_touched(self, sensor: str, kills: bool) -> bool:
        field = self.field
        if sensor not in self.game.sensors:
            self.game.sensors.update(field.level.sensors if field else ())
            self.game.sensors.update(self.player.touched if self.game.has_touched else ())
        if self.game.has_touched and sensor in self.player.touched:
            return True
        if field is None:
            return False
        if sensor in field.touching(self.position):
            return True  # A game's `touched` may list only some sensors, such as its coins.
        if self.game.finder.body_of:
            return any(sensor in move.touched for move in self._moves) or any(
                self._passes(sensor, *ends, kills) for ends in self._placings(kills)
            )
        if self.game.is_plain:
            return not self.game.is_built_in and self._has_crossed(sensor, kills)
        return not self.game.has_touched and self._passes(sensor, self.before, self.position, kills)

    def has_met_mask(self, mask: Mask, kills: bool) -> bool:
        if mask.overlaps(self.collider, self.position):
            return True
        if self.game.is_plain:
            return self._has_crossed(mask, kills)
        if not self.game.finder.body_of:
            return self._passes(mask, self.before, self.position, kills)
        ways, at = self._placings(kills), self.before
        for entry in self._log:
            if type(entry) is tuple:
                ways.append((at, entry[0]))  # It may have been carried there.
                at = entry[1]
            else:
                ways.append((at, at := getattr(entry, "position", at)))
        return any(self._passes(mask, *ends, kills) for ends in (*ways, (at, self.position)))

    def _passes(self, place: str | Mask, start: Point, end: Point, kills: bool) -> bool:
        """Whether the player meets a sensor or mask if it goes as straight as the level allows.

        If that leads elsewhere, the game has rules of its own, and the straight line may kill.
        """
        delta = end[0] - start[0], end[1] - start[1]
        if not _is_short(start, end):
            return False
        if (field := self.field) is None:
            assert isinstance(place, Mask)
            return collide_swept(self.collider, start, end, place, (0, 0), (0, 0)) is not None
        if isinstance(place, str):
            move = field.move(start, delta, drop=True)
        else:
            move = self.game.places.move(field, start, delta, DEFAULT_RULE, True)
        if move.position != end:
            return kills and place in self.game.places.between(field, start, end)
        return place in move.touched

    @property
    def _room(self) -> object:
        return (field := self.field) and (field._world or field.level)

    def _follow_areas(self) -> None:
        """A game that loads its level again has new areas in place of those that it has dropped."""
        game, held = self.game, [it for it in parts_of_game(self.state) if isinstance(it, Area)]
        self.areas = tuple(
            area
            if area in held or first not in game.own_areas or game.is_pure
            else successor_of(first, held, first in game.avoid) or area
            for area, first in zip(self.areas, game.areas, strict=True)
        )

    def _is_live(self, index: int) -> bool:
        """An area meets nothing if it is switched off, or is not in the player's world."""
        area = self.areas[index]
        if not self.game.need_a_world[index]:
            return area.enabled
        if area.world is None or ((field := self.field) and not shares_a_room(area, field)):
            return False
        self.game.live.add(index)
        return area.enabled

    def has_met(self, index: int) -> bool:
        area, kills = self.areas[index], self.game.areas[index] in self.game.avoid
        before = self._areas_before[index] if self._areas_before else None
        if before is None and not self._is_live(index):
            is_waiting = area.enabled and not area.world and index not in self.game.live
            if is_waiting and self.has_met_mask(pixels_of(area), kills):
                self.game.doubtful.add(index)  # If the game never adds it, it was meant as a shape.
            return False
        body_of, ways = self.game.finder.body_of, [(self.before, self.position)]
        if body_of and self.game.need_a_world[index] and (body := body_of(self.player)).world:
            if area in body.areas or any(area in move.entered for move in self._moves):
                return True
            ways, before = self._placings(kills), before and area.position
        elif self.game.is_plain:
            return is_over(area, self.state.field, self.position) or self._has_crossed(area, kills)
        if before is None or not (before == area.position or _is_short(before, area.position)):
            ways, before = [], area.position
        meets = collide(self.collider, self.position, area.mask, area.position) or any(
            collide_swept(self.collider, start, end, area.mask, before, area.position)
            for start, end in ways
            if start == end or _is_short(start, end)
        )
        if meets and area.world and area.enabled and (field := self.field):
            return can_meet(area, field)
        return bool(meets)

    # What is where

    @property
    def collider(self) -> Mask:
        return self.game.finder.collider(self.state, self.player)

    @property
    def field(self) -> Field | None:
        return self.game.finder.field(self.state, self.player)

    def scene(self) -> Scene:
        field, body_of = self.field, self.game.finder.body_of
        level, world = (field.level, field._world) if field else (None, None)
        palette, own = self.game.palette, body_of and body_of(self.player)
        things, player_box = {}, box_of(self.collider, self.position)
        if field is None or self.game.has_rects:  # To look for them takes time in every frame.
            things = rectangles_of(self.state, self.player, player_box, level, palette)
        members: Collection[Any] = (*world.areas, *world.solids, *world.bodies) if world else ()
        things |= things_of((member for member in members if member is not own), palette)
        return Scene(self.position, self.collider, level, things)


def _is_short(start: Point, end: Point) -> bool:
    return 0 < max(abs(end[0] - start[0]), abs(end[1] - start[1])) <= MAX_HOP


def _to_pixels(position: Any) -> Point:
    try:
        x, y = position
        return floor(x), floor(y)
    except (TypeError, ValueError, OverflowError):
        raise ValueError(
            f"the player's position must be two finite numbers, not {position!r:.80}"
        ) from None
