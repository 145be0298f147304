"""Makes a Route by playing its inputs on a fresh copy of the game."""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from typing import Any

from pixcol._base.types import Point
from pixcol._storage import State, store, store_keywords
from pixcol.reach._pictures import Scene
from pixcol.reach._playtest.game import EVERYWHERE, Game, Outcome, Play
from pixcol.reach._playtest.media import storable
from pixcol.reach._playtest.player import Player
from pixcol.reach._route import PlayedStates, Route


class Beginning:
    """What the routes of one search share: a copy of the start that is never played."""

    def __init__(self, step: Callable[[Any, Any], Any], player: Player, start: Any) -> None:
        self.step, self.player, self.start = step, player, start

    @cached_property
    def game(self) -> Game:
        return Game(self.step, (), self.player, self.start)

    def _save(self) -> State:
        return {"step": self.step, "player": self.player, "start": storable(self.start)}


class Replay(PlayedStates):
    def __init__(
        self, beginning: Beginning, inputs: Sequence[Any], positions: Sequence[Point]
    ) -> None:
        self.beginning, self.inputs, self.positions = beginning, tuple(inputs), tuple(positions)
        self._cursor: list[Play] = []  # where the last look-up ended, since the next often follows

    def _advance(self, play: Play, frame: int) -> Play:
        for input in self.inputs[play.frame : frame]:
            play.advance(input)
        if play.position != self.positions[frame]:
            raise ValueError(
                f"the game no longer plays this route as it did: after {frame:,} frames, the "
                f"player is at {play.position} and not at {self.positions[frame]}"
            )
        return play

    def viewer(self) -> Callable[[int], Scene]:
        play = self.beginning.game.begin()
        return lambda frame: self._advance(play, frame).scene()

    def __len__(self) -> int:
        return len(self.positions)

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice):
            frames = range(len(self))[index]
            states = {frame: self[frame] for frame in sorted(frames)}
            return tuple(states[frame] for frame in frames)
        frame = range(len(self))[operator.index(index)]
        taken, self._cursor = self._cursor, []
        play = taken[0] if taken and taken[0].frame <= frame else self.beginning.game.begin()
        state = self._advance(play, frame).copy().state
        self._cursor = [play]
        return state

    def __iter__(self) -> Iterator[Any]:
        return map(self.__getitem__, range(len(self)))

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Replay):
            return NotImplemented
        return (self.inputs, self.positions) == (other.inputs, other.positions)

    def __hash__(self) -> int:
        return hash(self.positions)

    def __repr__(self) -> str:
        return f"<{len(self):,} states, which are played when you ask for them>"


def play_through(
    game: Game, beginning: Beginning, inputs: Sequence[Any], each: Callable[[Play, Outcome], object]
) -> Route:
    """Calls `each` after every frame."""
    play = game.begin()
    positions, states = [play.position], [play.state]
    for input in inputs:
        each(play, play.advance(input))
        positions.append(play.position)
        states += [play.state] if game.is_plain else []
    if game.is_plain and all(
        tuple(state.position) == at for state, at in zip(states, positions, strict=True)
    ):
        return Route(tuple(inputs), tuple(states))
    return Route(tuple(inputs), Replay(beginning, inputs, positions))


def replay(game: Game, inputs: Sequence[Any]) -> Route:
    """The player must meet the game's goal, if it has one, and nothing to avoid before that."""
    game.region = EVERYWHERE  # Only a search needs bounds.
    has_won = bool(game.goal) and game.begin().outcome() == "goal"

    def judge(play: Play, outcome: Outcome) -> None:
        nonlocal has_won
        if outcome == "crash" and play.error:
            raise play.error
        if outcome == "death" and game.avoid and not has_won:
            raise AssertionError(f"the player dies in frame {play.frame}, at {play.position}")
        has_won |= outcome == "goal"

    route = play_through(game, beginning_of(game), inputs, judge)
    if game.is_built_in or not game.has_touched:  # A game may have names that it met nowhere.
        game.check_sensors()
    game.check_areas()
    if game.goal and not has_won:
        raise AssertionError(f"the player ends at {route.positions[-1]} without meeting the goal")
    return route


def beginning_of(game: Game) -> Beginning:
    return Beginning(game.step, game.player, game.begin().state)


store(Beginning, 1, Beginning._save, lambda state: Beginning(**state))
store_keywords(Replay, 1, "beginning", "inputs", "positions")
