"""Checks the search's short cuts against real calls of the user's own functions."""

from __future__ import annotations

import random
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from typing import Any

from pixcol._base.types import Point, Rect
from pixcol.reach._exact.caution import StartAgain
from pixcol.reach._exact.conditions import Condition
from pixcol.reach._exact.limits import MODES_FOR_ROUNDING_ERRORS, Keyed, keys_of
from pixcol.reach._exact.step_learner import StepLearner
from pixcol.reach._route import Route
from pixcol.reach._states import DIFFERENT, compare, position_of

_VARIANT_CALLS = 2000
_SIMPLIFY_TRIALS, _FRAMES_A_TRIAL = 200, 20
_LONG_GAME = 12_000  # frames
_FALLS, _LONGEST_FALL, _FRAMES_AT_THE_BOTTOM = 3, 2048, 300


def replay(
    learner: StepLearner,
    start: Any,
    frames: Sequence[tuple[int, Point, int]],
    avoid: Condition | None,
    goal: Condition | None,
) -> Route:
    """`frames` has each input's index, and the position and mode that the search expects of it."""
    steps, states, crossed = learner.steps, [start], frozenset[Any]()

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
        if (position := position_of(steps.simplified(states[-1]))) != expected:
            raise diverged(f"the player is at {position} and not at {expected}")
        if avoid and avoid.is_met(states[-1], crossed):
            raise diverged("the player meets avoid")
    if goal and not goal.is_met(states[-1], crossed):
        raise diverged("the player does not meet the goal")
    return Route(tuple(steps.inputs[input] for input, *_ in frames), tuple(states))


def check_samples(
    learner: StepLearner, samples: Sequence[tuple[int, int, Point, tuple[Point, int]]]
) -> None:
    """Each sample is a mode, an input and a position, and where the search says that they lead."""
    modes = learner.modes
    for mode, input, position, (end, to) in samples:
        _, after, field = learner.call(modes.all[mode], input, position)
        if (position_of(after), modes.number(after, field, modes.all[to].crossed)) != (end, to):
            if not learner.refusal:  # This starts again if the tracer is to blame.
                learner.add_trace(mode, input, position)
            raise learner.impure()
        _check_derived(after, learner.state(modes.all[to], end), modes.all[to].state_class.derived)


def _check_derived(real: Any, made: Any, names: set[str]) -> None:
    for name in names:
        value = getattr(real, name, None)
        has_equality = type(value).__eq__ is not object.__eq__  # type: ignore[comparison-overlap]
        if has_equality and compare(value, getattr(made, name, None)) == DIFFERENT:
            raise ValueError(
                f"the state's `{name}` changes, but __post_init__ does not work it out from the "
                "other attributes. To explore, declare it as an ordinary attribute"
            )


def check_variants(learner: StepLearner) -> None:
    """Starts again if the form of a number matters, as the sign of 0.0 does to `math.copysign`."""
    modes, checked, budget = learner.modes, set(), _VARIANT_CALLS
    while budget > 0:
        trials = [
            (number, index, example)
            for number, variants in modes.variants.items()
            for index in range(len(variants))
            for example in modes.all[number].examples
            if (number, index, example) not in checked
        ]
        if not trials:
            return
        trials = random.Random(0).sample(trials, min(len(trials), budget))
        checked.update(trials)
        budget -= len(trials)
        for number, index, (input, position) in trials:
            variant, results = modes.variants[number][index], set()
            for mode in modes.all[number], variant:
                _, after, field = learner.call(mode, input, position)
                results.add((position_of(after), modes.number(after, field)))
            if len(results) > 1:
                raise StartAgain(exact=modes.differing(number, variant.key))


def check_simplify(learner: StepLearner) -> None:
    """Looks for a state that acts unlike its simplified form, since a "no" has no replay."""
    rng, steps, merged = random.Random(0), learner.steps, learner.merged
    trials = min(_SIMPLIFY_TRIALS, 10 * len(merged))
    for call in [merged[trial * len(merged) // trials] for trial in range(trials)]:
        first, _, _ = learner.call(*call)
        full, simple, played = first, learner.simplified(first), []
        for _, input in zip(range(_FRAMES_A_TRIAL), _random_play(rng, steps.inputs), strict=False):
            played.append(input)
            full, simple = steps.step(full, input), learner.simplified(steps.step(simple, input))
            if position_of(learner.simplified(full)) != position_of(simple):
                raise ValueError(
                    f"simplify must give an equivalent state, but {first!r:.1000} and its "
                    f"simplified form diverge after the inputs {played!r:.1000}"
                )


def ends_of_falls(
    learner: StepLearner, fallen: Sequence[tuple[int, Point]], avoid: Condition | None
) -> Iterator[Rect]:
    """Follows a few falls out of the region, and gives the lowest point of each that ends alive.

    A game may have a floor in its code, or wrap round at the bottom of the screen.
    """
    rng, steps = random.Random(0), learner.steps
    for mode, first in rng.sample(fallen, min(len(fallen), _FALLS)):
        state = learner.state(learner.modes.all[mode], first)
        (dx, dy), lowest, depth, frames = state.field.down, first, 0, 0
        with suppress(Exception):  # A game need not allow for a player who is far below it.
            for input in _random_play(rng, steps.inputs):
                if depth > _LONGEST_FALL or (avoid and avoid.is_met(state)):
                    break
                state, frames = steps.step(state, input), frames + 1
                x, y = position_of(state)
                if (below := (x - first[0]) * dx + (y - first[1]) * dy) > depth:
                    lowest, depth, frames = (x, y), below, 0
                if frames > _FRAMES_AT_THE_BOTTOM:
                    yield *lowest, 1, 1
                    return


def play_long_game(
    learner: StepLearner, start: Any, is_dead: Callable[[Any], bool]
) -> Iterator[Keyed]:
    """Plays at random, and rewinds after each death. Gives each state's names and key."""
    rng, states = random.Random(0), [start]
    for _, input in zip(range(_LONG_GAME), _random_play(rng, learner.steps.inputs), strict=False):
        after = learner.simplified(learner.steps.step(states[-1], input))
        if is_dead(after):
            del states[max(1, len(states) - rng.choice([1, 4, 16, 64, 256])) :]
        else:
            states.append(after)
            state_class = learner.modes.class_of(after)
            yield state_class.names, state_class.key(after)


def modes_ahead(learner: StepLearner, start: Any, is_dead: Callable[[Any], bool]) -> set[Keyed]:
    """The known modes, and some that the search would find later, as this tries each only once."""
    found, tried, states = {*keys_of(learner.modes.all)}, set(), [start]
    for state in states:
        if len(found) >= MODES_FOR_ROUNDING_ERRORS:
            break
        for input in learner.steps.inputs:
            after = learner.simplified(learner.steps.step(state, input))
            state_class = learner.modes.class_of(after)
            mode = state_class.names, state_class.key(after)
            if mode not in tried and not is_dead(after):
                tried.add(mode)
                found.add(mode)
                states.append(after)
    return found


def _random_play(rng: random.Random, inputs: Sequence[Any]) -> Iterator[Any]:
    while True:
        input = rng.choice(inputs)
        yield input
        while rng.random() < 0.7:
            yield input
