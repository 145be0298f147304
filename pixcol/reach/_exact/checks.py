"""Checks the search's short cuts against real calls of the user's own functions."""

from __future__ import annotations

import random
from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import suppress
from itertools import islice, product, repeat, starmap
from typing import Any, TypeVar

from pixcol._base.types import Point, Rect
from pixcol._trace.purity import Watch
from pixcol._trace.refusal import ImpureError
from pixcol.reach._exact.conditions import Condition
from pixcol.reach._exact.learner import StepLearner, TwoResultsError, impure
from pixcol.reach._exact.states import DIFFERENT, NOTHING, Mode, compare, differing
from pixcol.reach._exact.stops import Keyed, StartAgain
from pixcol.reach._region import DEEPEST_WARP, SQUARE, has_fallen, position_of
from pixcol.reach._route import Route

T = TypeVar("T")

_MAX_CALLS = 2000  # of each kind of check
_SIMPLIFY_TRIALS, _FRAMES_A_TRIAL = 200, 20
_LONG_GAME = 12_000  # frames
_FEW_FALLS, _MANY_FALLS, _FRAMES_AT_THE_BOTTOM = 3, 32, 300
_SHORT_FALL, _LONG_FALL = 2048, 16_384  # pixels


def if_pure(name: str, roots: Sequence[object], action: Callable[[], T]) -> T:
    """Returns `action()`, or raises ValueError if the code that the roots lead to is not pure.

    To watch each call is slow, so that is done only for code that looks as if it might not be.
    """
    if not roots:
        return action()
    watch = Watch(*roots)
    try:
        try:
            if watch.looks_impure:
                return watch.run(action, trusts_compiled=True)
            result = action()
        except TwoResultsError:
            watch.check()  # This names the cause.
            raise
        watch.check()
    except ImpureError as error:
        where = f"\n{error.line}" if error.line else ""
        raise ValueError(impure(name, error.reason) + where) from None
    return result


def replay(
    learner: StepLearner,
    start: Any,
    frames: Sequence[tuple[int, Point, int]],
    avoid: Condition | None,
    goal: Condition | None,
) -> Route:
    """`frames` has each input's index, and the position and mode that the search expects of it."""
    steps, states, crossed = learner.steps, [start], NOTHING

    def diverged(how: str) -> ValueError:
        cause = "step is not a pure function of the state, or has changed since the search"
        if steps.simplify:
            cause = f"simplify changes what a state does later, or {cause}"
        return ValueError(
            f"the route diverged when it was replayed through step: after {len(states) - 1} of "
            f"{len(frames)} frames, {how}. The cause is that {cause}"
        )

    for input, expected, mode in frames:
        states.append(steps.step(states[-1], steps.inputs[input]))
        crossed = learner.modes.all[mode].crossed
        if (position := position_of(learner.simplified(states[-1]))) != expected:
            raise diverged(f"the player is at {position} and not at {expected}")
        if avoid and avoid.is_met(states[-1], crossed):
            raise diverged("the player meets avoid")
    if goal and not goal.is_met(states[-1], crossed):
        raise diverged("the player does not meet the goal")
    return Route(tuple(steps.inputs[input] for input, *_ in frames), tuple(states))


def check_samples(
    learner: StepLearner, samples: Sequence[tuple[int, int, Point, Point, int]]
) -> None:
    """Each sample is a mode, an input and a position, and where the search says that they lead."""
    modes = learner.modes
    for mode, input, position, end, to in samples:
        _, after, field = learner.call(modes.all[mode], input, position)
        if (position_of(after), modes.number(after, field, modes.all[to].crossed)) != (end, to):
            if not learner.refusal:  # This starts again if the tracer is to blame.
                learner.add_trace(mode, input, position)
            raise learner.two_results()
        made = learner.state(modes.all[to], end)
        for name in modes.all[to].state_class.derived:
            value = getattr(after, name, None)
            has_equality = type(value).__eq__ is not object.__eq__  # type: ignore[comparison-overlap]
            if has_equality and compare(value, getattr(made, name, None)) == DIFFERENT:
                raise ValueError(
                    f"the state's `{name}` changes, but __post_init__ does not work it out from "
                    "the other attributes. To explore, declare it as an ordinary attribute"
                )


def check_variants(learner: StepLearner) -> None:
    """Starts again if the form of a number matters, as the sign of 0.0 does to `math.copysign`."""
    modes, checked, calls = learner.modes, learner.knowledge.checked_variants, _MAX_CALLS
    while calls:  # These calls may find more variants.
        pairs = [
            (modes.all[number], variant)
            for number, variants in modes.variants.items()
            for variant in variants
            if variant not in checked and modes.all[number].examples
        ]
        if not pairs:
            return
        trials = [(*pair, example) for pair in _some(pairs, calls) for example in pair[0].examples]
        for mode, variant, example in _some(trials, calls):
            calls -= 1
            results = (learner.call(one, *example) for one in (mode, variant))
            if len({(position_of(it), modes.number(it, field)) for _, it, field in results}) > 1:
                raise StartAgain(exact=differing(mode, variant.key))
        checked.update(variant for _, variant in pairs)


def check_simplify(learner: StepLearner) -> None:
    """Looks for a state that acts unlike its simplified form, since a "no" has no replay."""
    rng, steps = random.Random(0), learner.steps
    modes = learner.modes.all if steps.simplify else ()
    calls = _some([(mode, *it) for mode in modes for it in mode.examples], _MAX_CALLS)
    results = (learner.call(*call) for call in calls)
    merged = [full for full, simple, _ in results if compare(full, simple) == DIFFERENT]
    for first in (merged * 10)[:_SIMPLIFY_TRIALS]:
        full, simple, played = first, learner.simplified(first), []
        for input in islice(_random_play(rng, steps.inputs), _FRAMES_A_TRIAL):
            played.append(input)
            full, simple = steps.step(full, input), learner.simplified(steps.step(simple, input))
            if position_of(learner.simplified(full)) != position_of(simple):
                raise ValueError(
                    f"simplify must give an equivalent state, but {first!r:.1000} and its "
                    f"simplified form diverge after the inputs {played!r:.1000}"
                )


def kinds_of(fallen: list[tuple[Mode, Point]], learner: StepLearner) -> Iterator[list[Any]]:
    """Groups falling states by what no input changes, such as the items that the player holds.

    Each group also has a state at each place where any fell, since the search lists only a few.
    """
    steps, changed = learner.steps, set[int]()
    for (mode, position), input in product(_some(fallen, _MANY_FALLS), steps.inputs[:32]):
        with suppress(Exception):  # A game need not allow for a player who is far below it.
            after = learner.simplified(steps.step(learner.state(mode, position), input))
            pairs = zip(mode.key, mode.state_class.key(after), strict=True)
            changed |= {index for index, pair in enumerate(pairs) if compare(*pair) == DIFFERENT}
    kinds = defaultdict[Hashable, list[tuple[Mode, Point]]](list)
    for mode, position in fallen:
        kept = (value for index, value in enumerate(mode.key) if index not in changed)
        kinds[(mode.field, *(it for it in kept if type(it) is not float))].append((mode, position))
    places = {(x // SQUARE, y // SQUARE): (x, y) for _, (x, y) in fallen}.values()
    for own in kinds.values():
        falls = [*_some(own, _MANY_FALLS), *product([own[0][0]], places)]
        yield [*starmap(learner.state, falls)]


class Falls:
    """Plays on from states that fell out of the region, to see whether `step` ends their falls."""

    def __init__(
        self, learner: StepLearner, start: Any, avoid: Condition | None, level: Rect
    ) -> None:
        self._steps, self._modes = learner.steps, learner.modes
        self._start, self._avoid, self._level = start, avoid, level
        self.end: Point | None = None  # the lowest point of a fall that ended alive
        # For each mode that a fall came to, where that fall began, and the first such state
        self.changes: dict[Hashable, tuple[Any, Any]] = {}

    def follow_some(self, fallen: list[Any], far: bool) -> None:
        """This finds a floor in the game's code, a screen that wraps round, or wings."""
        play = _random_play(random.Random(0), self._steps.inputs)
        for state in _some(fallen, _FEW_FALLS):
            deque(self._fall(state, 0, play, _LONG_FALL if far else _SHORT_FALL), 0)

    def spread(self, fallen: list[Any]) -> None:
        """This finds a warp, as it holds each input in each square that a fall can come to."""
        held: set[tuple[int, int, int]] = set()  # squares, with an input's index, or -1 for any
        starts = [(state, 0) for state in fallen]
        for start in starts:
            for index, input in enumerate(self._steps.inputs):
                last = None
                for state, depth in self._fall(*start, repeat(input), DEEPEST_WARP):
                    x, y = position_of(state)
                    if (square := (x // SQUARE, y // SQUARE)) != last:
                        if (*square, index) in held:
                            break
                        if last and (*square, -1) not in held:
                            starts.append((state, depth))
                        held |= {(*square, index), (*square, -1)}
                        last = square

    def _fall(
        self, state: Any, depth: int, inputs: Iterator[Any], deepest: int
    ) -> Iterator[tuple[Any, int]]:
        """Gives each state that is lower than those before it, with its depth."""
        first, (dx, dy), lowest, frames = state, state.field.down, position_of(state), 0
        yield state, depth
        with suppress(Exception):  # A game need not allow for a player who is far below it.
            while not (self.end or depth > deepest or (self._avoid and self._avoid.is_met(state))):
                state, frames = self._steps.step(state, next(inputs)), frames + 1
                if depth > _SHORT_FALL and compare(state, self._start) != DIFFERENT:
                    return  # To begin again is a death, and not worth so deep a search.
                self.changes.setdefault(self._modes.class_of(state).key(state), (first, state))
                x, y = position_of(state)
                if frames > _FRAMES_AT_THE_BOTTOM or not has_fallen((x, y), self._level, (dx, dy)):
                    self.end = lowest
                elif (further := (x - lowest[0]) * dx + (y - lowest[1]) * dy) > 0:
                    lowest, depth, frames = (x, y), depth + further, 0
                    yield state, depth


def play_long_game(
    learner: StepLearner, start: Any, is_dead: Callable[[Any], bool]
) -> Iterator[Keyed]:
    """Plays at random, and rewinds after each death. Gives each state's names and key."""
    rng, states = random.Random(0), [start]
    for input in islice(_random_play(rng, learner.steps.inputs), _LONG_GAME):
        after = learner.simplified(learner.steps.step(states[-1], input))
        if is_dead(after):
            del states[max(1, len(states) - rng.choice([1, 4, 16, 64, 256])) :]
        else:
            states.append(after)
            state_class = learner.modes.class_of(after)
            yield state_class.names, state_class.key(after)


def _some(items: list[Any], most: int) -> list[Any]:
    return random.Random(0).sample(items, min(len(items), most))


def _random_play(rng: random.Random, inputs: Sequence[Any]) -> Iterator[Any]:
    while True:
        input = rng.choice(inputs)
        yield input
        while rng.random() < 0.7:
            yield input
