"""Checks that a game repeats, and that playing its copies has nothing to do with the original."""

from __future__ import annotations

import random
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from types import FunctionType
from typing import Any

from pixcol import Area, Body, Solid, World
from pixcol._trace.refusal import name_of
from pixcol.reach._playtest.copying import contents_of
from pixcol.reach._playtest.game import Game
from pixcol.reach._playtest.outside import Outside
from pixcol.reach._playtest.values import values_in

_USUAL_CAUSES = (
    "The usual causes are the random module (give the game a random.Random of its own), the "
    "clock (count frames, and use a fixed dt), state in a global or a class attribute, a loop over "
    "a set of objects, and drawing on a picture that the game then reads"
)
_COPIES = "pixcol plays copies of the game, while that variable stays with your own"


class Watch:
    """Make it before the game is played at all."""

    def __init__(self, game: Game) -> None:
        self._game, self._random_state = game, random.getstate()
        self._outside = Outside(game.step, game.parts)
        self._values = values_in(game.start)
        self._engine = self._engine_state()
        # In another thread, the variables of a notebook may be in use.
        self._owns_variables = threading.current_thread() is threading.main_thread()
        player = game.finder.player(game.start)
        groups = player.groups() if hasattr(player, "kill") and hasattr(player, "groups") else ()
        members = (part for part in game.parts if isinstance(part, World | Body | Solid | Area))
        self._live = set() if game.is_pure else {*map(id, (game.start, player, *groups, *members))}
        for function in (game.player, *game.goal, *game.avoid):
            self.check_function(function)
        self.check_globals([input for input in game.inputs[:8] for _ in range(2)])

    def check_function(self, function: Any) -> None:
        """With `lambda g: game.dead`, or `lambda g: saw in g.hero.areas`, nothing would kill."""
        if not callable(function):
            return
        name = "self" if id(getattr(function, "__self__", None)) in self._live else None
        if isinstance(function, FunctionType):
            name = self._original_used_by(function)
        if name:
            raise ValueError(
                f"{name_of(function)} uses {name!r} in place of its argument. {_COPIES}. Reach "
                "that object through the argument, or read what you need from it beforehand"
            )

    def _original_used_by(self, function: FunctionType) -> str | None:
        """It may compare its argument with the start itself, as in `g.coins > game.coins`."""
        game, parts = self._game, self._live - {id(self._game.start)}
        cells = zip(function.__code__.co_freevars, function.__closure__ or (), strict=True)
        enclosed = {name: id(value) for name, cell in cells for value in contents_of(cell)}
        if name := next((name for name in enclosed if enclosed[name] in parts), None):
            return name
        named = {name: id(function.__globals__.get(name)) for name in function.__code__.co_names}
        name = next((name for name, it in (named | enclosed).items() if it in self._live), None)
        if name is None:
            return None
        with suppress(Exception):
            function(None)
            return name  # It has no need of its argument.
        with self._outside.hiding(parts if self._owns_variables else ()) as names:
            try:
                function(game.begin().state)
            except Exception as error:
                if isinstance(error, NameError) and error.name in names:
                    return error.name
        return None

    def check_globals(self, inputs: Sequence[Any]) -> None:
        """Plays without the globals that hold the game or its player, to see if they are missed."""
        with self._outside.hiding(self._live if self._owns_variables else ()) as names:
            game, state = self._game, self._game.begin().state
            try:
                for input in inputs if names else ():
                    result = game.counted_step(state, input)
                    state = result if type(result) is type(state) else state
            except Exception as error:
                if isinstance(error, NameError | AttributeError) and error.name in names:
                    raise ValueError(
                        f"the game's code uses the global {error.name!r}. {_COPIES}. Reach that "
                        "object through self"
                    ) from error

    def check_untouched(self) -> None:
        game = self._game
        if values_in(game.start) != self._values:
            self._put_back()
            cause = "Its code must reach its parts through self, and not through a variable"
            if game.is_pure:
                cause = "An immutable state is not copied, so step must not edit its level or world"
            raise ValueError(f"playing has changed the game that was given as the start. {cause}")
        for (name, _), then, now in zip(
            self._outside.engine, self._engine, self._engine_state(), strict=True
        ):
            if then != now and self._owns_variables:
                raise self.diverged(
                    f"it changes a level, world or body in {name!r}, outside itself"
                )

    def _engine_state(self) -> list[object]:
        return [values_in(part) for _, part in self._outside.engine]

    def _uses_random(self) -> bool:
        return random.getstate() != self._random_state

    def again(self, replay: Callable[[], object]) -> None:
        """Repeats a replay that has gone well, if the search has raised a suspicion."""
        for _ in range(3 if self._uses_random() else 0):
            replay()
        if self._outside.changes():
            steps = self._game.steps
            try:
                with self._outside.as_it_was():
                    replay()
            except ValueError as error:
                raise self.diverged(
                    "some inputs play otherwise with the variables outside it as they were at first"
                ) from error
            self._game.steps = steps  # If the user counts them too, that count was put back.

    def _put_back(self) -> None:
        """Otherwise, a second search would start where this one left off, and see no change."""
        if self._owns_variables:
            self._outside.put_back()

    def finish(self) -> None:
        if self._owns_variables:
            self._outside.put_back_the_game()

    def diverged(self, how: str) -> ValueError:
        changes = self._outside.changes()[:8]
        if self._uses_random():
            changes.append("the state of the random module")
        self._put_back()
        seen = f" These changed during the search: {', '.join(changes)}." if changes else ""
        return ValueError(f"the game does not repeat: {how}.{seen} {_USUAL_CAUSES}")
