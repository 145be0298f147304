"""Controller: a user's step function, ready to search levels with."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable
from itertools import islice
from typing import Any, final

from pixcol import platformer
from pixcol._base.checks import integer
from pixcol._base.progress import Progress
from pixcol._base.types import Rect
from pixcol._storage import store
from pixcol._trace.refusal import name_of
from pixcol.reach._exact.knowledge import PLATFORMER_INPUTS, Steps, simplify_platformer
from pixcol.reach._exact.stops import MAX_STATES
from pixcol.reach._exploration import Exploration, explore
from pixcol.reach._goals import Goal, parts_of
from pixcol.reach._playtest.game import Game
from pixcol.reach._playtest.replay import replay
from pixcol.reach._playtest.result import Playtest
from pixcol.reach._playtest.session import MAX_STEPS, session
from pixcol.reach._playtest.source import as_source
from pixcol.reach._route import Route

_MAX_INPUTS = 4096


@final
class Controller:
    """A game's code for one frame, with which to playtest levels or to search them exactly.

    Parameters
    ----------
    step : function, optional
        `step(state, input)` plays one frame. It either changes a game in place, as a method such
        as `Game.update` does, or returns the next state. It must be deterministic. For `explore`,
        it must be a pure function, and a state must be a frozen dataclass or a NamedTuple with a
        `field`, a `position` in whole pixels, and other attributes that are hashable. The default
        is `pixcol.platformer.step`.
    inputs : iterable, optional
        Every input that a player can give in one frame. It may be left out only if `step` is. It
        is then the 12 useful combinations of `pixcol.platformer.Buttons`.
    simplify : function, optional
        Maps a state to an equivalent one, so that `explore` has fewer states to tell apart. The two
        must act alike for all later inputs. If `step` is left out, the default forgets what the
        platformer never reads again, such as the last frame's horizontal velocity.
    player : str or function, optional
        The name of the game's attribute that holds the player, such as "hero" or "scene.hero", or
        a function that takes the game and returns the player. That is a `Body`, an object with a
        `position`, a `body`, or an `x` and a `y`, or a pygame sprite or rectangle. Its shape is
        that of its `field`, `collider`, `mask` or `rect`. By default the state is the player.
    reuse : bool, default False
        If true, `explore` keeps what it learns about `step`, which makes later searches of any
        level several times faster. You promise that nothing that `step` reads will change, other
        than its arguments. `pixcol.platformer` needs no promise, unless its rule is in Python.

    Raises
    ------
    TypeError, ValueError
        If `step` or `simplify` cannot be called, or there are no inputs, or more than 4,096.

    Examples
    --------
    >>> from typing import NamedTuple
    >>> from pixcol import Field, Level, Mask
    >>> from pixcol.reach import Controller
    >>> class Walker(NamedTuple):
    ...     field: Field
    ...     position: tuple[int, int]
    >>> def step(state, way):
    ...     return state._replace(position=state.field.move(state.position, way).position)
    >>> player = Controller(step, [(1, 0), (-1, 0), (0, 1), (0, -1)])
    >>> maze = Level(Mask.from_text(".#.#.\\n...#."), outside="solid")
    >>> player.explore(Walker(maze.field([[1]], down=None), (0, 0))).states
    5
    """

    def __init__(
        self,
        step: Callable[[Any, Any], Any] | None = None,
        inputs: Iterable[Any] | None = None,
        simplify: Callable[[Any], Any] | None = None,
        *,
        player: str | Callable[[Any], Any] | None = None,
        reuse: bool = False,
    ) -> None:
        if step is None:
            step, simplify = platformer.step, simplify or simplify_platformer
            inputs = PLATFORMER_INPUTS if inputs is None else inputs
        if not callable(step):
            raise TypeError(f"step must be a function (state, input), not {step!r:.80}")
        if not (simplify is None or callable(simplify)):
            raise TypeError(f"simplify must be a function of the state, not {simplify!r:.80}")
        if not (player is None or isinstance(player, str) or callable(player)):
            raise TypeError(
                f"player must be an attribute's name or a function of the game, not {player!r:.80}"
            )
        if not isinstance(inputs, Iterable):
            raise TypeError(f"inputs must list all that step can be given, not {inputs!r:.80}")
        listed = tuple(islice(inputs, _MAX_INPUTS + 1))
        if not 0 < len(listed) <= _MAX_INPUTS:
            raise ValueError(f"inputs must have from 1 to {_MAX_INPUTS:,} items")
        self._steps = Steps(step, listed, simplify, bool(reuse))
        self._player = player

    @property
    def step(self) -> Callable[[Any, Any], Any]:
        """The function that advances a state by one frame."""
        return self._steps.step

    @property
    def inputs(self) -> tuple[Any, ...]:
        """The inputs that are tried in each frame."""
        return self._steps.inputs

    @property
    def simplify(self) -> Callable[[Any], Any] | None:
        """The function that maps a state to an equivalent one, or None."""
        return self._steps.simplify

    def playtest(
        self,
        start: Any,
        goal: Goal | None = None,
        *,
        avoid: Goal | Iterable[Goal] | None = None,
        check: Callable[[Any], object] | None = None,
        key: Callable[[Any], Hashable] | None = None,
        region: Rect | None = None,
        max_steps: int = MAX_STEPS,
        seed: int = 0,
        progress: Progress = True,
    ) -> Playtest:
        """Play a level at random, to find a route, places to get stuck in, and faults.

        It plays copies of `start`, which itself never changes. The copies share the game's
        pictures, sounds and fonts. It stops when new places have dried up, and uses at most about
        1 GiB for what it keeps.

        Parameters
        ----------
        start : object
            The game or state at the start of the level.
        goal : str, Mask, Area, MapObject or function, optional
            A sensor's name, a shape in level coordinates to overlap, or a function that takes the
            game. A sensor or a shape is met even if the player crosses it between two frames.
            Where pixcol cannot see the player's moves, because it has no `Body` and the state is
            not one for `explore`, it takes a step of up to 64 pixels to be a straight line.
            An area of a world is met only there, and one that the game adds later only then.
            If the game loads its level again, the new area of that name and shape takes its place.
            Without a goal, there is no route and no trap.
        avoid : goal, or a list of goals, optional
            What kills the player. A frame that meets both this and the goal is a death.
        check : function, optional
            It is called with the game after each frame that the player survives. What it raises is
            a fault. So is a result of False, if it gives True for the start.
        key : function, optional
            Takes the game, and returns something hashable that counts as progress, besides what
            pixcol finds by itself. States at one place are all followed up if their keys differ.
        region : (x, y, width, height), optional
            The positions to search; any other is a death. By default they are those of the level,
            with room on every side, or with no level, those within 16,384 pixels of the start. A
            fall out of that is a death, as is a fall of 1,200 frames below all known ground.
        max_steps : int, default 3,000,000
            The search stops after this many calls of `step`. Tidying, timing and replaying the
            routes that it found come on top.
        seed : int, default 0
            The same seed gives the same result.
        progress : bool or function, default True
            Whether to show a progress bar after a second; or a function to call with
            `(steps, max_steps)`, which can stop the search by raising.

        Returns
        -------
        Playtest
            What was found. It is no proof that there is nothing else.

        Raises
        ------
        TypeError
            If the game has no player that can be found, or holds something that cannot be copied,
            such as a generator.
        ValueError
            If the game does not repeat, the start is blocked or is a death, the level lacks a
            sensor that is named, or an area is never in the player's world. What `goal`, `avoid`
            or `key` raises is passed on, as is an exception that `step` raises in the first frame
            whatever the input.

        Examples
        --------
        >>> from pixcol import Body, Level, Mask
        >>> from pixcol.reach import Controller
        >>> class Game:
        ...     def __init__(self):
        ...         level = Level(Mask.from_text("....\\n##.#"), outside="solid")
        ...         self.hero = Body(level.field([[1]]), (1, 0))
        ...     def update(self, dx):
        ...         self.hero.move((dx, 0), drop=True)
        ...         self.hero.move((0, 1))
        >>> tester = Controller(Game.update, [0, -1, 1], player="hero")
        >>> run = tester.playtest(Game(), lambda game: game.hero.position == (0, 0))
        >>> run.route.inputs, run.faults
        ((-1,), ())
        """
        with session(self._game(start, goal, avoid, region), key, max_steps, seed, progress) as run:
            return run.playtest(check)

    def explore(
        self,
        start: Any,
        *,
        avoid: Goal | Iterable[Goal] | None = None,
        region: Rect | None = None,
        max_states: int = MAX_STATES,
        progress: Progress = True,
    ) -> Exploration:
        """Find every state that the player can reach from `start`.

        `step`, `simplify` and `avoid` must be pure functions: they change nothing but a `functools`
        cache, and read no clock, keys or random numbers. A state that meets `avoid`, or has fallen
        out of the level, is a death. It is not counted, meets no goal and leads nowhere.

        Parameters
        ----------
        start : state
            The first state. Its field may be a world's, if nothing in it moves or can be pushed.
        avoid : goal, or a list of goals, optional
            What kills the player. `Exploration` lists the kinds of goal.
        region : (x, y, width, height), optional
            The positions to search; any other is a death. By default they are those of the level,
            its world's members and any other level that `step` leads to, with room on every side.
            Only a fall out of that is a death, and an answer that depends on another way out of it
            raises `Undecided`. A sample of falls is played on, and the region grows if `step` ends
            one, as with a floor or a warp. Those go on for 16,384 pixels. Give a region that covers
            any warp or goal which only some falls meet, if it is over 512 pixels below or under 8
            wide.
        max_states : int, default 200,000,000
            The search stops when it has found this many states. It also stops at 2 GiB of memory,
            at 250,000 combinations of the attributes other than the position, or when it is clear
            that one of those attributes will never run out of values.
        progress : bool or function, default True
            Whether to show a progress bar after a second; or a function to call with
            `(states, max_states)`.

        Returns
        -------
        Exploration
            Ask it for routes and traps. Its `complete` says whether every state was found.

        Raises
        ------
        TypeError
            If `start`, or what `step` returns, is not a state.
        ValueError
            If the start is blocked or is a death, the level lacks a sensor that `avoid` names, the
            world has a crate or a member that moves, or a function is not pure. The message
            names what it changed, which is not put back.

        Examples
        --------
        >>> from pixcol import Level, Mask
        >>> from pixcol.platformer import State
        >>> from pixcol.reach import Controller
        >>> level = Level([[0, 0, 0, 0, 0]], outside="solid", sensors={"lava": [[0, 0, 0, 1]]})
        >>> found = Controller().explore(State(level.field([[1]]), (0, 0)), avoid="lava")
        >>> found.positions.bounds()
        (0, 0, 3, 1)
        """
        return explore(self._steps, start, avoid, region, max_states, progress)

    def find_route(
        self,
        start: Any,
        goal: Goal,
        *,
        avoid: Goal | Iterable[Goal] | None = None,
        key: Callable[[Any], Hashable] | None = None,
        region: Rect | None = None,
        max_steps: int = MAX_STEPS,
        max_states: int = MAX_STATES,
        seed: int = 0,
        progress: Progress = True,
    ) -> Route | None:
        """Find any route from `start` to the goal.

        It plays as `playtest` does, and stops at the first route, which may not be the shortest.
        If that takes long and `explore` accepts the start, it tries that too.

        Parameters
        ----------
        start, goal, avoid, key, region, max_steps
            As for `playtest`.
        max_states : int, default 200,000,000
            As for `explore`.
        seed, progress
            As for `playtest`.

        Returns
        -------
        Route or None
            The route, which has been replayed from a fresh copy of the start. It is None only if
            `explore` has proved that there is no route.

        Raises
        ------
        Undecided
            If no route was found, and there is no such proof.
        TypeError, ValueError
            As for `playtest`. What `step` raises is passed on, with the inputs in a note.

        Examples
        --------
        >>> from pixcol import Level, Mask
        >>> from pixcol.platformer import State
        >>> from pixcol.reach import Controller
        >>> pit = Mask.box(60, 4).difference(Mask.box(20, 4), (20, 0)).shift((0, 8))
        >>> start = State(Level(pit).field(Mask.box(8, 8)), (0, 0))
        >>> Controller().find_route(start, lambda state: state.position == (50, 0)) is not None
        True
        """
        parts_of(goal, "goal")  # Unlike `playtest`, this needs one.
        limit, game = (
            integer(max_states, "max_states", 1, 1 << 62),
            self._game(start, goal, avoid, region),
        )

        def exactly() -> Route | None:
            return explore(self._steps, start, game.avoid or None, region, limit, progress).route(
                goal
            )

        with session(game, key, max_steps, seed, progress) as run:
            return run.find_route(exactly if game.is_plain else None)

    def replay(
        self,
        start: Any,
        inputs: Iterable[Any],
        *,
        goal: Goal | None = None,
        avoid: Goal | Iterable[Goal] | None = None,
    ) -> Route:
        """Play inputs on a copy of `start`, as a regression test does.

        Parameters
        ----------
        start : object
            The game or state to start from. It is not changed.
        inputs : iterable
            One input for each frame.
        goal, avoid : optional
            What the player must meet, and what it must not meet before that, as for `playtest`.

        Returns
        -------
        Route
            Its `states[-1]` is the game at the end. What `step` raises is passed on.

        Raises
        ------
        AssertionError
            If the player meets `avoid`, or never meets `goal`.

        Examples
        --------
        >>> from pixcol import Level, Mask
        >>> from pixcol.platformer import Buttons, State
        >>> from pixcol.reach import Controller
        >>> start = State(Level(Mask.box(60, 4).shift((0, 8))).field(Mask.box(8, 8)), (0, 0))
        >>> Controller().replay(start, [Buttons.RIGHT] * 20).positions[-1]
        (20, 0)
        """
        return replay(self._game(start, goal, avoid), tuple(inputs))

    def _game(
        self, start: Any, goal: object = None, avoid: object = None, region: Rect | None = None
    ) -> Game:
        return Game(self.step, self.inputs, self._player, start, goal, avoid, region)

    def _as_source(self, inputs: Iterable[Any]) -> str:
        return as_source([*inputs], self.inputs)

    def _save(self) -> dict[str, Any]:
        """What was learned is left out, since `step` may have changed when this is loaded."""
        return self._steps.stored() | {"player": self._player}

    @classmethod
    def _load(cls, stored: dict[str, Any]) -> Controller:
        steps, player = Steps.load(stored), stored.get("player")  # Version 1 has no player.
        return cls(steps.step, steps.inputs, steps.simplify, player=player, reuse=steps.reuse)

    def __repr__(self) -> str:
        return f"<Controller of {name_of(self.step)}, with {len(self.inputs)} inputs>"


store(Controller, 2, Controller._save, Controller._load)
